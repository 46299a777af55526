/* The count for every end square. */
#include <flint/fmpz_vec.h>

#include "base/context.h"
#include "base/memory.h"
#include "board/impossible.h"
#include "walk/services.h"
#include "walk/subject.h"
#include "walk/tuning.h"
#include "walk/vector.h"

typedef struct {
    bwi_all_ends_system spread;
    fmpz *vector;
} part;

/* Its counts are the sum of its parts'. There is one part, but for first returns: each start then
 * has its own, since it stops only its own walks. */
typedef struct {
    const bwi_board_instance *instance;
    const bwi_term_index *k;
    mpz_srcptr modulus;
    part *parts;
    size_t count, capacity;
    bw_context *context;
    bw_status status;
} table;

static bw_status add_part(table *t, const bwi_board_instance *instance)
{
    const uint64_t horizon = bwi_index_word(t->k);
    bwi_walk_system_options options =
        bwi_options_for(instance->question, horizon, t->modulus, t->context);
    options.horizon = horizon;
    t->parts = bwi_reserve(t->parts, &t->capacity, t->count + 1, sizeof *t->parts);
    part *p = &t->parts[t->count++];
    p->vector = NULL;
    BWI_TRY(bwi_all_ends_build(&p->spread, instance, options, t->context));
    if (p->spread.count == 0)
        return BW_OK;
    p->vector = _fmpz_vec_init(p->spread.system.states);
    bwi_term_index settled;
    bwi_index_init(&settled);
    mpz_set_ui(settled.value, p->spread.settled);
    const bw_status status =
        bwi_choose_vector(p->vector, &p->spread.system,
                          horizon > p->spread.settled ? &settled : t->k, t->modulus, t->context);
    bwi_index_clear(&settled);
    return status;
}

static bool add_returns(void *data, bwi_vector square)
{
    table *t = data;
    bw_rectangle start = bwi_square(square.x, square.y);
    const bwi_board_instance loop = bwi_instance_loop(t->instance, &start);
    t->status = add_part(t, &loop);
    if (t->status == BW_OK)
        t->status = bwi_progress(t->context, "counting squares", 0);
    return t->status == BW_OK;
}

static bw_status add_parts(table *t)
{
    const bwi_board_instance *instance = t->instance;
    if (!instance->closed || !instance->first_arrival)
        return add_part(t, instance);
    const bwi_graph_estimate estimate =
        bwi_graph_estimate_of(instance, bwi_index_word(t->k), BWI_SEEK_PLAINLY);
    if (!bwi_graph_affordable(t->context, estimate.squares, estimate.edges))
        return bwi_graph_refuse(t->context, estimate.squares, estimate.edges);
    bwi_instance_visit(instance, false, instance->start_box, add_returns, t);
    return t->status;
}

static bw_rectangle frame_of(const table *t)
{
    const bw_rectangle board = t->instance->question->board;
    if (bwi_rectangle_area(board) <= BWI_MAX_TABLE_CELLS)
        return board;
    bw_rectangle frame = BWI_NO_SQUARES;
    for (size_t i = 0; i < t->count; i++)
        for (uint32_t j = 0; j < t->parts[i].spread.count; j++) {
            const bwi_vector square = t->parts[i].spread.squares[j];
            frame = bwi_hull(frame, bwi_square(square.x, square.y));
        }
    if (!bwi_rectangle_is_empty(frame))
        return frame;
    const bw_rectangle start = t->instance->question->starts.rectangles[0];
    return bwi_square(start.x_min, start.y_min);
}

static bw_status give_cell(bwi_cell_fn take, void *data, const table *t, bwi_vector square,
                           mpz_t count)
{
    fmpz_t sum;
    fmpz_init(sum);
    for (size_t i = 0; i < t->count; i++)
        bwi_all_ends_add_count(sum, &t->parts[i].spread, t->parts[i].vector, square);
    fmpz_get_mpz(count, sum);
    fmpz_clear(sum);
    if (t->modulus != NULL)
        mpz_mod(count, count, t->modulus);
    return take(data, square.x, square.y,
                bwi_question_is_blocked(t->instance->question, square.x, square.y), count);
}

static bw_status give_cells(bwi_cell_fn take, void *data, const table *t)
{
    const bw_rectangle frame = frame_of(t);
    const double cells = bwi_rectangle_area(frame);
    if (cells > BWI_MAX_TABLE_CELLS)
        return BWI_FAIL(t->context, BW_LIMIT,
                        "the table needs %.3g cells, and the limit is %.0f; fewer or shorter moves "
                        "would work, or --to X,Y",
                        cells, BWI_MAX_TABLE_CELLS);
    mpz_t count;
    mpz_init(count);
    bw_status status = BW_OK;
    uint64_t given = 0;
    for (int64_t y = frame.y_min; y <= frame.y_max && status == BW_OK; y++)
        for (int64_t x = frame.x_min; x <= frame.x_max && status == BW_OK; x++) {
            status = give_cell(take, data, t, (bwi_vector){x, y}, count);
            if (status == BW_OK && ++given % BWI_CELLS_PER_PROGRESS == 0)
                status = bwi_progress(t->context, "listing squares", (double)given / cells);
        }
    mpz_clear(count);
    return status;
}

bw_status bwi_walk_table(bwi_cell_fn take, void *data, void *state, const bw_query *query,
                         mpz_srcptr modulus, bw_context *context)
{
    const bwi_walks *walks = state;
    BWI_TRY(bwi_walks_accept(walks, query, context));
    bwi_board_instance instance;
    table t = {.instance = &instance, .k = &query->length, .modulus = modulus, .context = context};
    bw_status status = bwi_instance_init(&instance, walks->question, query, context);
    context->notes |= instance.notes & BW_NOTE_START_BLOCKED;
    if (status == BW_OK)
        status = add_parts(&t);
    if (status == BW_OK)
        status = give_cells(take, data, &t);
    for (size_t i = 0; i < t.count; i++) {
        if (t.parts[i].vector != NULL)
            _fmpz_vec_clear(t.parts[i].vector, t.parts[i].spread.system.states);
        bwi_all_ends_clear(&t.parts[i].spread);
    }
    bwi_free(t.parts);
    bwi_instance_clear(&instance);
    return status;
}
