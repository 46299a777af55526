#include "board/instance.h"

#include "base/context.h"
#include "board/graph/tuning.h"

bw_rectangle bwi_rectangle_span(bw_rectangle a, bw_rectangle b)
{
    if (bwi_rectangle_is_empty(a) || bwi_rectangle_is_empty(b))
        return bwi_rectangle_is_empty(a) ? b : a;
    return (bw_rectangle){
        a.x_min < b.x_min ? a.x_min : b.x_min, a.x_max > b.x_max ? a.x_max : b.x_max,
        a.y_min < b.y_min ? a.y_min : b.y_min, a.y_max > b.y_max ? a.y_max : b.y_max};
}

static bw_rectangle bounding_box(const bwi_region *region)
{
    bw_rectangle box = BWI_NO_SQUARES;
    for (size_t i = 0; i < region->count; i++)
        box = bwi_rectangle_span(box, region->rectangles[i]);
    return box;
}

/* Under the diagonal rule, cuts `r` down until each of its rows and columns has a free square. */
static void add_piece(bwi_region *pieces, const bw_question *question, bw_rectangle r)
{
    if (bwi_question_has(question, BW_BELOW_DIAGONAL))
        r = bwi_rectangle_intersect(r, (bw_rectangle){r.y_min, INT64_MAX, INT64_MIN, r.x_max});
    if (!bwi_rectangle_is_empty(r))
        bwi_region_add(pieces, r);
}

static size_t first_reaching_row(const bwi_region *region, int64_t y)
{
    size_t low = 0;
    size_t high = region->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (region->rectangles[middle].y_max < y)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Adds the gaps that the blocked rectangles from *next, which share their rows, leave in `band`. */
static void add_gaps(bwi_region *pieces, const bw_question *question, bw_rectangle band,
                     size_t *next)
{
    const bwi_region *blocked = &question->blocked;
    const int64_t row = blocked->rectangles[*next].y_min;
    for (; *next < blocked->count && blocked->rectangles[*next].y_min == row; ++*next) {
        const bw_rectangle hole = bwi_rectangle_intersect(blocked->rectangles[*next], band);
        if (bwi_rectangle_is_empty(hole))
            continue;
        if (hole.x_min > band.x_min)
            add_piece(pieces, question,
                      (bw_rectangle){band.x_min, hole.x_min - 1, band.y_min, band.y_max});
        if (hole.x_max == band.x_max)
            band = BWI_NO_SQUARES;
        else
            band.x_min = hole.x_max + 1;
    }
    add_piece(pieces, question, band);
}

static void add_free_part(bwi_region *pieces, const bw_question *question, bw_rectangle rest)
{
    const bwi_region *blocked = &question->blocked;
    if (bwi_rectangle_is_square(rest)) {
        if (!bwi_question_is_blocked(question, rest.x_min, rest.y_min))
            bwi_region_add(pieces, rest);
        return;
    }
    size_t next = first_reaching_row(blocked, rest.y_min);
    while (next < blocked->count && blocked->rectangles[next].y_min <= rest.y_max) {
        const bw_rectangle hole = blocked->rectangles[next];
        const bw_rectangle band = bwi_rectangle_intersect(
            rest, (bw_rectangle){INT64_MIN, INT64_MAX, hole.y_min, hole.y_max});
        if (band.y_min > rest.y_min)
            add_piece(pieces, question,
                      (bw_rectangle){rest.x_min, rest.x_max, rest.y_min, band.y_min - 1});
        add_gaps(pieces, question, band, &next);
        if (band.y_max == rest.y_max)
            return;
        rest.y_min = band.y_max + 1;
    }
    add_piece(pieces, question, rest);
}

static bw_status set_free_part(bwi_region *pieces, const bw_question *question,
                               const bwi_region *squares, bw_context *context)
{
    for (size_t i = 0; i < squares->count; i++)
        add_free_part(pieces, question, squares->rectangles[i]);
    return bwi_region_tidy(pieces, question->board, context);
}

bw_status bwi_instance_check(const bw_question *question, const bw_query *query,
                             bw_context *context)
{
    const bool query_has_end = query != NULL && query->has_end;
    const bool question_has_end = question->has_ends || question->end_rule != BW_END_ANY;
    if (query != NULL && query->has_horse)
        return BWI_FAIL(context, BW_INVALID, "only a query for paths may add a horse");
    if (query_has_end && question_has_end)
        return BWI_FAIL(context, BW_INVALID,
                        "the query gives an end, but the question has its own");
    if (bwi_question_has(question, BW_FIRST_ARRIVAL) && !query_has_end && !question_has_end)
        return BWI_FAIL(context, BW_INVALID,
                        "--first-arrival needs ends other than any; give --to");
    return BW_OK;
}

static bw_status set_starts(bwi_board_instance *instance, bw_context *context)
{
    const bw_question *question = instance->question;
    if (instance->free_start)
        instance->starts = bwi_region_copy(&question->starts);
    else
        BWI_TRY(set_free_part(&instance->starts, question, &question->starts, context));
    if (instance->starts.count == 0)
        instance->notes |= BW_NOTE_START_BLOCKED;
    return BW_OK;
}

static bw_status set_ends(bwi_board_instance *instance, const bw_query *query, bw_context *context)
{
    const bw_question *question = instance->question;
    bwi_region given = question->end_rule == BW_END_START ? instance->starts : question->ends;
    bw_rectangle square;
    if (query != NULL && query->has_end) {
        square = bwi_square(query->end_x, query->end_y);
        const bool on_board = bwi_rectangle_contains(question->board, query->end_x, query->end_y);
        given = (bwi_region){&square, on_board ? 1 : 0, 1};
    } else if (!question->has_ends && question->end_rule != BW_END_START) {
        bwi_region_add(&instance->ends, question->board);
        instance->ends_anywhere = !instance->leaves;
        return BW_OK;
    }
    BWI_TRY(set_free_part(&instance->ends, question, &given, context));
    if (given.count == 0 && question->end_rule != BW_END_START)
        instance->notes |= BW_NOTE_END_OFF_BOARD;
    else if (given.count > 0 && instance->ends.count == 0)
        instance->notes |= BW_NOTE_END_BLOCKED;
    return BW_OK;
}

/* Blocked rectangles may leave little of a huge board. */
static bw_rectangle find_room(const bwi_board_instance *instance)
{
    const bw_question *question = instance->question;
    if (question->blocked.count == 0 || question->blocked.count > BWI_FEW_BLOCKS)
        return question->board;
    bwi_region pieces = {0};
    add_free_part(&pieces, question, question->board);
    const bw_rectangle room = bwi_rectangle_span(bounding_box(&pieces), instance->start_box);
    bwi_region_clear(&pieces);
    return room;
}

bw_status bwi_instance_init(bwi_board_instance *instance, const bw_question *question,
                            const bw_query *query, bw_context *context)
{
    const bool leaves = question->end_rule == BW_END_OFF;
    *instance = (bwi_board_instance){
        .question = question,
        .leaves = leaves,
        .first_arrival = bwi_question_has(question, BW_FIRST_ARRIVAL) && !leaves,
        .free_start =
            bwi_question_has(question, BW_FREE_START) && !bwi_question_has(question, BW_FROM_ANY),
    };
    BWI_TRY(bwi_instance_check(question, query, context));
    BWI_TRY(set_starts(instance, context));
    BWI_TRY(set_ends(instance, query, context));
    instance->start_box = bounding_box(&instance->starts);
    instance->end_box = bounding_box(&instance->ends);
    instance->room = find_room(instance);
    instance->closed =
        question->end_rule == BW_END_START && !bwi_rectangle_is_square(instance->start_box);
    return BW_OK;
}

void bwi_instance_clear(bwi_board_instance *instance)
{
    bwi_region_clear(&instance->starts);
    bwi_region_clear(&instance->ends);
}

bwi_board_instance bwi_instance_loop(const bwi_board_instance *instance, bw_rectangle *square)
{
    bwi_board_instance loop = *instance;
    loop.starts = loop.ends = (bwi_region){square, 1, 1};
    loop.start_box = loop.end_box = *square;
    loop.closed = false;
    return loop;
}

bool bwi_instance_visit(const bwi_board_instance *instance, bool ends, bw_rectangle window,
                        bwi_visit_fn visit, void *data)
{
    const bwi_region *region = ends ? &instance->ends : &instance->starts;
    const bool free_only = ends || !instance->free_start;
    const bool diagonal = free_only && bwi_question_has(instance->question, BW_BELOW_DIAGONAL);
    for (size_t i = 0; i < region->count; i++) {
        const bw_rectangle r = bwi_rectangle_intersect(region->rectangles[i], window);
        for (int64_t y = r.y_min; y <= r.y_max && r.x_min <= r.x_max; y++) {
            if (diagonal && y > r.x_max)
                break;
            for (int64_t x = diagonal && y > r.x_min ? y : r.x_min; x <= r.x_max; x++)
                if (!(free_only && bwi_question_is_blocked(instance->question, x, y)) &&
                    !visit(data, (bwi_point){x, y}))
                    return false;
        }
    }
    return true;
}
