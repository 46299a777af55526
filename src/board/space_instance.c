/* A query to a question in three to six dimensions, by the conventions of a board. */
#include "board/instance.h"
#include "lattice/graph.h"

/* The steps allowed for counting free squares: where a chance depends on it, and for a note. */
enum { STEPS_FOR_CHANCE = 1 << 20, STEPS_FOR_NOTE = 1 << 10 };

enum { FLOOD_DEPTH = 1 << 10, FLOODED_SQUARES = 1 << 17, FLOODED_MOVES = 1 << 21 };

/* A table of paths on a larger board lists only the part up to the query's end. */
static const double LARGEST_LISTED_BOARD = 1e7;

static void set_box(bwi_boxes *boxes, bw_box box)
{
    boxes->count = 0;
    bwi_boxes_add(boxes, box);
}

/* True only if they hold no free square. */
static bool are_blocked(const bwi_boxes *boxes, const bwi_lattice *lattice)
{
    BWI_TEMPORARY(fmpz, volume);
    for (size_t i = 0; i < boxes->count; i++)
        if (bwi_lattice_is_free(lattice, &boxes->at[i].low) ||
            !bwi_free_volume(volume, &(bwi_boxes){boxes->at + i, 1, 0}, lattice, STEPS_FOR_NOTE) ||
            !fmpz_is_zero(volume))
            return false;
    return true;
}

static bw_status settle_starts(bwi_board_instance *instance, bw_context *context)
{
    bwi_lattice *space = instance->space;
    if (!space->free_start && are_blocked(&space->starts, space))
        space->starts.count = 0;
    fmpz *starts = fmpq_denref(&space->start_weight);
    if (bwi_question_is_random(instance->question) &&
        !bwi_free_volume(starts, &space->starts, space->free_start ? NULL : space,
                         STEPS_FOR_CHANCE))
        return BWI_FAIL(context, BW_LIMIT, "there are too many starts to count the free ones");
    if (space->starts.count == 0 || fmpz_is_zero(starts)) {
        fmpz_one(starts);
        space->starts.count = 0;
        instance->notes |= BW_NOTE_START_BLOCKED;
    }
    return BW_OK;
}

static void settle_ends(bwi_board_instance *instance)
{
    bwi_lattice *space = instance->space;
    bwi_boxes_sort(&space->ends, space->board);
    if (space->ends.count == 0 && instance->question->end_rule != BW_END_START) {
        instance->notes |= BW_NOTE_END_OFF_BOARD;
    } else if (space->ends.count > 0 && are_blocked(&space->ends, space)) {
        instance->notes |= BW_NOTE_END_BLOCKED;
        space->ends.count = 0;
    }
}

static bw_status init_walks(bwi_board_instance *instance, const bw_point *end, bw_context *context)
{
    bwi_lattice *space = instance->space;
    BWI_TRY(settle_starts(instance, context));
    if (end != NULL) {
        set_box(&space->ends, (bw_box){*end, *end});
    } else if (instance->question->end_rule == BW_END_START) {
        for (size_t i = 0; i < space->starts.count; i++)
            bwi_boxes_add(&space->ends, space->starts.at[i]);
        const bw_box hull = bwi_boxes_hull(&space->starts);
        space->closed = instance->closed = space->starts.count > 0 && !bwi_box_is_square(&hull);
    } else if (!instance->question->has_ends) {
        set_box(&space->ends, space->board);
        space->ends_anywhere = instance->ends_anywhere = !space->leaves;
        return BW_OK;
    }
    settle_ends(instance);
    return BW_OK;
}

/* ---- Paths ---- */

/* Sets the corner to the query's end, or else to the board's. */
static bw_status set_path_board(bwi_lattice *space, bw_point *corner, const bw_question *question,
                                const bw_point *end, bw_context *context)
{
    *corner = end != NULL ? *end : space->board.high;
    if (end == NULL)
        return question->board_kind == BWI_BOARD_FINITE ||
                       (question->board_kind == BWI_BOARD_UNBOUNDED && space->leaves)
                   ? BW_OK
                   : BWI_FAIL(context, BW_INVALID,
                              "paths need their end, unless a finite board (--board) is given");
    if (bwi_point_has_negative(end))
        return BWI_FAIL(context, BW_INVALID, "the end of paths must not be negative");
    if (question->board_kind != BWI_BOARD_FINITE && !bwi_box_is_near(&(bw_box){*end, *end}))
        return BWI_FAIL(context, BW_LIMIT, "the end is past the limit of 2^62");
    if (question->board_kind != BWI_BOARD_UNSET)
        return BW_OK;
    space->board.high = *end;
    bool is_off = false;
    for (const bw_box *box = space->starts.at; box < space->starts.at + space->starts.count; box++)
        is_off |= bwi_box_is_square(box) && !bwi_box_contains(&space->board, &box->low);
    bwi_boxes_sort(&space->starts, space->board);
    bwi_boxes_sort(&space->blocked, space->board);
    if (is_off || space->starts.count == 0)
        return BWI_FAIL(context, BW_INVALID,
                        "a start is off the board, which stops at the end unless --board is given");
    return BW_OK;
}

/* Whether some move heads for a side of the board: a low one, or either. */
static bool heads_for_side(const bwi_lattice *space, bool is_either)
{
    for (size_t axis = 0; axis < space->dimension; axis++)
        for (size_t i = 0; i < space->move_count && (space->wraps >> axis & 1) == 0; i++) {
            const int64_t by = space->moves[i].by.at[axis];
            if ((by < 0 && space->board.low.at[axis] != INT64_MIN) ||
                (by > 0 && is_either && space->board.high.at[axis] != INT64_MAX))
                return true;
        }
    return false;
}

/* Blocked squares may shut the paths in. None is then longer than the squares in reach are many. */
static bw_status flood(uint64_t *longest, const bwi_lattice *space, bw_context *context)
{
    bwi_lattice_search search = {space, FLOOD_DEPTH, .is_anywhere = true};
    bwi_lattice_survey(&search);
    BWI_SCOPED(bwi_graph_clear) bwi_graph graph = {0};
    const bwi_search_limits limits = {FLOOD_DEPTH, FLOODED_SQUARES, FLOODED_MOVES, false};
    const bw_status status = bwi_lattice_graph(&graph, &search, limits, context);
    *longest = graph.system.states;
    if (status == BW_CANCELLED ||
        (status == BW_OK && (*longest == 0 || graph.depths[*longest - 1] < FLOOD_DEPTH)))
        return status;
    return BWI_FAIL(context, BW_INVALID,
                    space->leaves ? "these moves can go on without end, so --to off has no finite "
                                    "count: it needs a finite board (--board)"
                                  : "the ends (--to) go on without bound in a direction that these "
                                    "moves can keep up, so the paths have no finite count");
}

/* The paths are finitely many if each box of ends has a bound on their length. The last move of a
 * path that leaves is made from the board, which stands for its ends. */
static bw_status bound_paths(bwi_board_instance *instance, bw_context *context)
{
    bwi_lattice *space = instance->space;
    if (!bwi_box_is_near(&space->board) && !bwi_box_is_square(space->ends.at))
        bwi_boxes_sort(&space->ends, bwi_lattice_reach(space, BWI_UNLIMITED));
    bwi_boxes *ends = &space->ends;
    bw_box hull = bwi_boxes_hull(ends);
    const bool is_bounded = ends->count > 0 && bwi_box_is_near(&hull);
    const bwi_boxes parts = is_bounded ? (bwi_boxes){&hull, 1, 0} : *ends;
    for (size_t i = 0; i < parts.count; i++) {
        uint64_t moves = 0;
        if (!bwi_lattice_longest(&moves, space, parts.at + i)) {
            BWI_TRY(flood(&instance->longest, space, context));
            break;
        }
        instance->longest = FLINT_MAX(instance->longest, moves);
    }
    instance->longest += space->leaves && instance->longest != BWI_UNLIMITED;
    if (ends->count == 0 || (is_bounded && (!space->leaves || bwi_box_is_near(&space->board))))
        return BW_OK;
    const bw_box reach =
        bwi_box_intersect(space->board, bwi_lattice_reach(space, instance->longest));
    bwi_boxes_sort(ends, reach);
    if (space->leaves) {
        space->board = reach;
        set_box(ends, reach);
        bwi_boxes_sort(&space->blocked, reach);
    }
    const bw_box clipped = bwi_boxes_hull(ends);
    return bwi_box_is_near(&clipped)
               ? BW_OK
               : BWI_FAIL(context, BW_LIMIT, "the paths reach past the limit of 2^62");
}

/* From the starts to the corner, as far as that is not negative. */
static bw_box listed_box(const bwi_lattice *space, bw_point corner)
{
    bw_box parts[] = {{corner, corner}, bwi_boxes_hull(&space->starts)};
    const bw_box hull = bwi_boxes_hull(&(bwi_boxes){parts, 1 + (space->starts.count > 0), 0});
    return bwi_box_intersect(hull, bwi_box_intersect(space->board, (bw_box){.high = hull.high}));
}

static bw_status init_paths(bwi_board_instance *instance, const bw_point *end, bool is_table,
                            bw_context *context)
{
    const bw_question *question = instance->question;
    bwi_lattice *space = instance->space;
    const bool has_ends = question->has_ends && !is_table;
    if (has_ends && end != NULL)
        return BWI_FAIL(context, BW_INVALID,
                        "paths go to the query's end or to squares (--to), not to both");
    bw_point corner = {{0}};
    BWI_TRY(has_ends ? BW_OK : set_path_board(space, &corner, question, end, context));
    BWI_TRY(settle_starts(instance, context));
    if (question->board_kind == BWI_BOARD_UNSET && !space->leaves && heads_for_side(space, false))
        instance->notes |= BW_NOTE_BOARD_CUTS_MOVES;
    if (is_table && question->board_kind != BWI_BOARD_UNSET &&
        bwi_box_volume(&space->board) > LARGEST_LISTED_BOARD)
        set_box(&space->ends, listed_box(space, corner));
    else if (!has_ends)
        set_box(&space->ends, is_table || space->leaves ? space->board : (bw_box){corner, corner});
    if (!is_table && !space->leaves)
        settle_ends(instance);
    if (space->leaves && !heads_for_side(space, true))
        space->ends.count = 0;
    return space->starts.count == 0 || space->ends.count == 0 ? BW_OK
                                                              : bound_paths(instance, context);
}

/* ---- Both ---- */

/* A wall across an axis is then a side of the board, as other methods like to have it. */
static void make_sides(bwi_lattice *space)
{
    bw_box board = space->board;
    size_t kept = 0;
    for (const bwi_wall *wall = space->walls; wall < space->walls + space->wall_count; wall++) {
        size_t axes = 0, axis = 0;
        for (size_t i = 0; i < space->dimension; i++) {
            axes += wall->normal.at[i] != 0;
            axis = wall->normal.at[i] != 0 ? i : axis;
        }
        if (axes > 1 || (space->wraps >> axis & 1) != 0 ||
            bwi_magnitude(wall->bound) >= BWI_MAX_COORDINATE)
            space->walls[kept++] = *wall;
        else if (wall->normal.at[axis] > 0)
            board.high.at[axis] = FLINT_MIN(board.high.at[axis], wall->bound);
        else
            board.low.at[axis] = FLINT_MAX(board.low.at[axis], -wall->bound);
    }
    if (kept == space->wall_count)
        return;
    space->wall_count = kept;
    space->board = board;
    bwi_boxes_sort(&space->blocked, board);
    bwi_boxes_sort(&space->starts, board);
    bwi_boxes_sort(&space->ends, board);
}

bw_status bwi_space_instance(bwi_board_instance *instance, const bw_query *query, bool is_table,
                             bw_context *context)
{
    bwi_lattice *space = instance->space = bwi_lattice_duplicate(instance->question->space);
    instance->longest = 0;
    space->leaves = instance->leaves;
    space->first_arrival = instance->first_arrival;
    const bw_point point = query == NULL ? (bw_point){{0}} : bwi_query_end(query);
    const bw_point *end = query != NULL && query->has_end ? &point : NULL;
    BWI_TRY(space->is_paths ? init_paths(instance, end, is_table, context)
                            : init_walks(instance, end, context));
    if (!space->leaves && !space->free_start && space->starts.count > 0 && space->wall_count > 0)
        make_sides(space);
    instance->start_box = instance->end_box = bwi_square(0, 0);
    instance->starts = (bwi_region){&instance->start_box, space->starts.count > 0, 0};
    instance->ends = (bwi_region){&instance->end_box, space->ends.count > 0, 0};
    return BW_OK;
}
