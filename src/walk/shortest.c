#include "base/context.h"
#include "board/graph/search.h"
#include "walk/services.h"
#include "walk/subject.h"

bw_status bwi_walk_shortest(mpz_t moves, bool *found, void *state, const bw_query *query,
                            bw_context *context)
{
    const bwi_walks *walks = state;
    BWI_TRY(bwi_walks_accept(walks, query, context));
    bwi_board_instance instance;
    uint64_t fewest = BWI_UNLIMITED;
    bw_status status = bwi_instance_init(&instance, walks->question, query, context);
    context->notes |= instance.notes;
    if (status == BW_OK)
        status = bwi_fewest_moves(&fewest, &instance, context);
    *found = fewest != BWI_UNLIMITED;
    mpz_set_ui(moves, *found ? fewest : 0);
    bwi_instance_clear(&instance);
    return status;
}
