#include "base/memory.h"
#include "walk/services.h"
#include "walk/subject.h"

static bw_status open_walks(void **state, const bw_question *question, bw_context *context)
{
    (void)context;
    bwi_walks *walks = bwi_new(1, sizeof *walks);
    walks->question = question;
    bwi_end_cache_init(&walks->cache);
    *state = walks;
    return BW_OK;
}

static void close_walks(void *state)
{
    bwi_walks *walks = state;
    bwi_layers_clear(&walks->layers);
    bwi_end_cache_clear(&walks->cache);
    bwi_free(walks);
}

const bwi_engine BWI_WALK_ENGINE = {
    .open = open_walks,
    .close = close_walks,
    .plan = bwi_walk_plan,
    .exact = bwi_walk_exact,
    .residue = bwi_walk_residue,
    .leading = bwi_walk_leading,
    .valuation = bwi_walk_valuation,
    .witness = bwi_walk_witness,
    .range = bwi_walk_range,
    .table = bwi_walk_table,
    .shortest = bwi_walk_shortest,
};
