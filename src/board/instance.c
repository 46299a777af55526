#include "board/instance.h"

/* Blocked rectangles may leave little of a huge board. With at most this many, a walk's room is
 * worked out. */
enum { MOST_BLOCKS_FOR_ROOM = 256 };

/* A table of paths on a larger board lists only the part up to N,M. */
static const double LARGEST_LISTED_BOARD = 1e8;

static bw_rectangle bounding_box(const bwi_region *region)
{
    bw_rectangle box = BWI_NO_SQUARES;
    for (size_t i = 0; i < region->count; i++)
        box = bwi_hull(box, region->rectangles[i]);
    return box;
}

bw_rectangle bwi_instance_free_part(bwi_region *pieces, const bwi_board_instance *instance,
                                    bw_rectangle rest)
{
    if (bwi_rectangle_is_square(rest)) {
        if (bwi_instance_blocks(instance, bwi_corner(rest)))
            return BWI_NO_SQUARES;
        if (pieces != NULL)
            bwi_region_add(pieces, rest);
        return rest;
    }
    bw_rectangle hull = BWI_NO_SQUARES;
    for (bwi_band band; bwi_region_take_band(&band, &instance->blocked, &rest);)
        for (size_t i = 0; i <= band.count; i++) {
            const bw_rectangle r = bwi_walls_hull(instance->walls, bwi_band_gap(&band, i));
            if (pieces != NULL && !bwi_rectangle_is_empty(r))
                bwi_region_add(pieces, r);
            hull = bwi_hull(hull, r);
        }
    return hull;
}

bw_rectangle bwi_instance_room(const bwi_board_instance *instance, bw_rectangle box)
{
    if (!bwi_instance_blocks(instance, bwi_corner(box)) &&
        !bwi_instance_blocks(instance, (bwi_vector){box.x_max, box.y_max}))
        return box;
    return bwi_hull(bwi_instance_free_part(NULL, instance, box),
                    bwi_rectangle_intersect(instance->start_box, box));
}

/* ---- Walks ---- */

static bw_status set_free_part(bwi_region *pieces, const bwi_board_instance *instance,
                               const bwi_region *squares, bw_context *context)
{
    for (size_t i = 0; i < squares->count; i++)
        (void)bwi_instance_free_part(pieces, instance, squares->rectangles[i]);
    return bwi_region_tidy(pieces, instance->board, context);
}

bw_status bwi_instance_check(const bw_question *question, const bw_query *query,
                             bw_context *context)
{
    const bool has_end =
        (query != NULL && query->has_end) || question->has_ends || question->end_rule != BW_END_ANY;
    if (bwi_question_has(question, BW_FIRST_ARRIVAL) && !has_end)
        return BWI_FAIL(context, BW_INVALID, "--first-arrival needs ends (--to) other than any");
    return BW_OK;
}

static bw_status set_free_ends(bwi_board_instance *instance, const bwi_region *given,
                               bw_context *context)
{
    BWI_TRY(set_free_part(&instance->ends, instance, given, context));
    if (given->count == 0 && instance->question->end_rule != BW_END_START)
        instance->notes |= BW_NOTE_END_OFF_BOARD;
    else if (given->count > 0 && instance->ends.count == 0)
        instance->notes |= BW_NOTE_END_BLOCKED;
    return BW_OK;
}

static bw_status set_walk_ends(bwi_board_instance *instance, const bw_query *query,
                               bw_context *context)
{
    const bw_question *question = instance->question;
    bwi_region given = question->end_rule == BW_END_START ? instance->starts : question->ends;
    bw_rectangle square;
    if (query != NULL && query->has_end) {
        square = bwi_square(query->end.x, query->end.y);
        const bool on_board = bwi_rectangle_contains(question->board, query->end.x, query->end.y);
        given = (bwi_region){&square, on_board ? 1 : 0, 0};
    } else if (!question->has_ends && question->end_rule != BW_END_START) {
        bwi_region_add(&instance->ends, question->board);
        instance->ends_anywhere = !instance->leaves;
        return BW_OK;
    }
    return set_free_ends(instance, &given, context);
}

static bw_status init_walks(bwi_board_instance *instance, const bw_query *query,
                            bw_context *context)
{
    const bw_question *question = instance->question;
    BWI_TRY(bwi_instance_check(question, query, context));
    if (instance->free_start)
        instance->starts = bwi_region_borrow(&question->starts);
    else
        BWI_TRY(set_free_part(&instance->starts, instance, &question->starts, context));
    if (instance->starts.count == 0)
        instance->notes |= BW_NOTE_START_BLOCKED;
    BWI_TRY(set_walk_ends(instance, query, context));
    instance->start_box = bounding_box(&instance->starts);
    instance->end_box = bounding_box(&instance->ends);
    if (instance->blocked.count > 0 && instance->blocked.count <= MOST_BLOCKS_FOR_ROOM)
        instance->room = bwi_instance_room(instance, instance->room);
    instance->closed =
        question->end_rule == BW_END_START && !bwi_rectangle_is_square(instance->start_box);
    return BW_OK;
}

/* ---- Paths ---- */

static bw_status set_path_board(bwi_board_instance *instance, const bw_query *query,
                                bw_context *context)
{
    const bw_question *question = instance->question;
    if (instance->sums_ends)
        return query == NULL || !query->has_end
                   ? BW_OK
                   : BWI_FAIL(context, BW_INVALID,
                              "paths end at N,M or at squares (--to), not at both");
    if (query == NULL || !query->has_end) {
        instance->end_box = bwi_square(question->board.x_max, question->board.y_max);
        if (question->board_kind == BWI_BOARD_FINITE ||
            (question->board_kind == BWI_BOARD_UNBOUNDED && instance->leaves))
            return BW_OK;
        return BWI_FAIL(context, BW_INVALID,
                        "paths need N and M, unless a finite board (--board WxH) is given");
    }
    if (query->end.x < 0 || query->end.y < 0)
        return BWI_FAIL(context, BW_INVALID, "N and M must not be negative");
    if (question->board_kind != BWI_BOARD_FINITE &&
        (query->end.x > BWI_MAX_COORDINATE || query->end.y > BWI_MAX_COORDINATE))
        return BWI_FAIL(context, BW_LIMIT, "N or M is past the limit of 2^62");
    instance->end_box = bwi_square(query->end.x, query->end.y);
    if (question->board_kind == BWI_BOARD_UNSET) {
        instance->board = bwi_rectangle_intersect(question->board,
                                                  (bw_rectangle){0, query->end.x, 0, query->end.y});
        instance->room = bwi_rectangle_intersect(instance->room, instance->board);
    }
    return BW_OK;
}

static bw_status set_path_starts(bwi_board_instance *instance, bw_context *context)
{
    const bwi_region *starts = &instance->question->starts;
    const bw_rectangle board = instance->board;
    bool is_clipped = false;
    for (const bw_rectangle *r = starts->rectangles; r < starts->rectangles + starts->count; r++) {
        if (bwi_rectangle_contains(board, r->x_max, r->y_max))
            continue;
        if (bwi_rectangle_is_square(*r))
            return BWI_FAIL(context, BW_INVALID,
                            "a start is off the board, which ends at N,M unless --board is given");
        is_clipped = true;
    }
    instance->starts = is_clipped ? bwi_region_copy(starts) : bwi_region_borrow(starts);
    if (is_clipped)
        bwi_region_clip(&instance->starts, board);
    if (instance->starts.count == 0)
        return BWI_FAIL(context, BW_INVALID,
                        "every start is off the board, which ends at N,M unless --board is given");
    instance->start_box = bounding_box(&instance->starts);
    return BW_OK;
}

/* The offsets are symmetric in x and y, so exchanged they are sorted as a tidy region is. */
static bw_status add_horse(bwi_board_instance *instance, const bw_query *query, bw_context *context)
{
    bwi_region horse = {.rectangles = instance->horse};
    for (size_t i = 0; i < BWI_HORSE_SQUARES; i++) {
        const int64_t x = query->horse.x + BWI_HORSE_OFFSETS[i][1];
        const int64_t y = query->horse.y + BWI_HORSE_OFFSETS[i][0];
        if (bwi_rectangle_contains(instance->board, x, y))
            horse.rectangles[horse.count++] = bwi_square(x, y);
    }
    if (instance->blocked.count == 0) {
        instance->blocked = horse;
        return BW_OK;
    }
    instance->blocked = bwi_region_copy(&instance->blocked);
    for (size_t i = 0; i < horse.count; i++)
        bwi_region_add(&instance->blocked, horse.rectangles[i]);
    return bwi_region_tidy(&instance->blocked, instance->board, context);
}

/* All but the ends, of which it sets the box to the query's end. */
static bw_status begin_paths(bwi_board_instance *instance, const bw_query *query,
                             bw_context *context)
{
    BWI_TRY(set_path_board(instance, query, context));
    BWI_TRY(set_path_starts(instance, context));
    if (query != NULL && query->has_horse)
        BWI_TRY(add_horse(instance, query, context));
    bool is_blocked = !instance->free_start;
    for (size_t i = 0; i < instance->starts.count && is_blocked; i++)
        is_blocked = bwi_rectangle_is_empty(
            bwi_instance_free_part(NULL, instance, instance->starts.rectangles[i]));
    if (is_blocked) {
        bwi_region_clear(&instance->starts);
        instance->notes |= BW_NOTE_START_BLOCKED;
    }
    const bwi_cone *cone = &instance->question->cone;
    const bool goes_back =
        (cone->span.x_min < 0 && !cone->wraps_x) || (cone->span.y_min < 0 && !cone->wraps_y);
    if (instance->question->board_kind == BWI_BOARD_UNSET && goes_back && !instance->leaves)
        instance->notes |= BW_NOTE_BOARD_CUTS_MOVES;
    return BW_OK;
}

static void set_path_ends(bwi_board_instance *instance, bw_rectangle ends)
{
    instance->end_box = ends;
    instance->ends = (bwi_region){&instance->end_box, bwi_rectangle_is_empty(ends) ? 0 : 1, 0};
}

/* On an unbounded board the paths are finitely many if the moves can keep up no course along it.
 * The box then holds them, and the squares level with their last moves. */
static bw_status bound_leaving(bwi_board_instance *instance, bw_context *context)
{
    const bwi_cone *cone = instance->cone;
    const bw_rectangle span = cone->span;
    const bw_rectangle board = instance->board;
    const bool leaves_x = (span.x_min < 0 && board.x_min != INT64_MIN) ||
                          (span.x_max > 0 && board.x_max != INT64_MAX);
    const bool leaves_y = (span.y_min < 0 && board.y_min != INT64_MIN) ||
                          (span.y_max > 0 && board.y_max != INT64_MAX);
    if ((!leaves_x || cone->wraps_x) && (!leaves_y || cone->wraps_y)) {
        instance->ends.count = 0;
        return BW_OK;
    }
    /* A free start may lie behind a wall, and nothing else. */
    const bw_rectangle r =
        bwi_hull(instance->start_box, bwi_paths_in_reach(instance, instance->room));
    if (bwi_rectangle_is_open(r))
        return BWI_FAIL(context, BW_INVALID,
                        "these moves can go on without end, so --to off has no finite count: it "
                        "needs a finite board (--board WxH)");
    const bwi_interval x = {(bwi_i128)r.x_min + span.x_min, (bwi_i128)r.x_max + span.x_max};
    const bwi_interval y = {(bwi_i128)r.y_min + span.y_min, (bwi_i128)r.y_max + span.y_max};
    instance->end_box =
        bwi_rectangle_with_sides(bwi_overlap(cone->wraps_x ? (bwi_interval){0, INT64_MAX} : x,
                                             (bwi_interval){board.x_min, board.x_max}),
                                 bwi_overlap(cone->wraps_y ? (bwi_interval){0, INT64_MAX} : y,
                                             (bwi_interval){board.y_min, board.y_max}));
    if (!bwi_rectangle_is_in_reach(instance->end_box))
        return BWI_FAIL(context, BW_LIMIT,
                        "the paths reach past the limit of 2^62 in a coordinate");
    return BW_OK;
}

static bw_status init_paths(bwi_board_instance *instance, const bw_query *query,
                            bw_context *context)
{
    instance->sums_ends = instance->question->has_ends;
    BWI_TRY(begin_paths(instance, query, context));
    if (instance->sums_ends)
        return set_free_ends(instance, &instance->question->ends, context);
    set_path_ends(instance, instance->leaves ? instance->board : instance->end_box);
    if (instance->leaves) {
        const bool is_unbounded = instance->question->board_kind == BWI_BOARD_UNBOUNDED;
        return is_unbounded && instance->starts.count > 0 ? bound_leaving(instance, context)
                                                          : BW_OK;
    }
    const uint32_t note = bwi_instance_end_note(instance, bwi_corner(instance->end_box));
    instance->notes |= note;
    if (note != 0)
        instance->ends.count = 0;
    return BW_OK;
}

bw_rectangle bwi_instance_path_box(const bwi_board_instance *instance)
{
    const bwi_cone *cone = instance->cone;
    const bw_rectangle s = instance->start_box;
    const bw_rectangle e = instance->end_box;
    bw_rectangle box = instance->leaves ? e : instance->board;
    if (cone->span.x_min == 0 && !cone->wraps_x)
        box = bwi_rectangle_intersect(box, (bw_rectangle){s.x_min, e.x_max, INT64_MIN, INT64_MAX});
    if (cone->span.x_max == 0 && !cone->wraps_x)
        box = bwi_rectangle_intersect(box, (bw_rectangle){e.x_min, s.x_max, INT64_MIN, INT64_MAX});
    if (cone->span.y_min == 0 && !cone->wraps_y)
        box = bwi_rectangle_intersect(box, (bw_rectangle){INT64_MIN, INT64_MAX, s.y_min, e.y_max});
    if (cone->span.y_max == 0 && !cone->wraps_y)
        box = bwi_rectangle_intersect(box, (bw_rectangle){INT64_MIN, INT64_MAX, e.y_min, s.y_max});
    return bwi_rectangle_is_empty(box) ? e : box;
}

/* ---- Both ---- */

/* Field by field, since zeroing the horse's squares would slow a batch of pawn queries. */
static void set_rules(bwi_board_instance *instance, const bw_question *question, bool leaves)
{
    instance->question = question;
    instance->cone = question->family == BW_PATHS ? &question->cone : NULL;
    instance->board = question->board;
    instance->room = question->room;
    instance->walls = bwi_question_walls(question);
    instance->blocked = bwi_region_borrow(&question->blocked);
    instance->starts = instance->ends = (bwi_region){0};
    instance->closed = instance->ends_anywhere = instance->sums_ends = false;
    instance->leaves = leaves;
    instance->first_arrival = bwi_question_has(question, BW_FIRST_ARRIVAL) && !leaves;
    instance->free_start =
        bwi_question_has(question, BW_FREE_START) && !bwi_question_has(question, BW_FROM_ANY);
    instance->notes = 0;
    instance->space = NULL;
}

bw_status bwi_instance_init(bwi_board_instance *instance, const bw_question *question,
                            const bw_query *query, bw_context *context)
{
    set_rules(instance, question, question->end_rule == BW_END_OFF);
    if (question->space != NULL) {
        BWI_TRY(bwi_instance_check(question, query, context));
        return bwi_space_instance(instance, query, false, context);
    }
    return instance->cone == NULL ? init_walks(instance, query, context)
                                  : init_paths(instance, query, context);
}

bw_status bwi_instance_init_table(bwi_board_instance *instance, const bw_question *question,
                                  const bw_query *query, bw_context *context)
{
    set_rules(instance, question, false);
    if (question->space != NULL)
        return bwi_space_instance(instance, query, true, context);
    BWI_TRY(begin_paths(instance, query, context));
    const bw_rectangle quadrant = {0, INT64_MAX, 0, INT64_MAX};
    bw_rectangle listed = instance->board;
    if (question->board_kind != BWI_BOARD_UNSET &&
        bwi_rectangle_area(listed) > LARGEST_LISTED_BOARD)
        listed = bwi_rectangle_intersect(bwi_hull(instance->start_box, instance->end_box),
                                         bwi_rectangle_intersect(listed, quadrant));
    set_path_ends(instance, listed);
    return BW_OK;
}

void bwi_instance_add_free_area(fmpz_t area, const bwi_board_instance *instance,
                                bw_rectangle squares)
{
    BWI_SCOPED(bwi_region_clear) bwi_region pieces = {0};
    (void)bwi_instance_free_part(&pieces, instance, squares);
    BWI_TEMPORARY(fmpz, size);
    for (size_t i = 0; i < pieces.count; i++) {
        if (instance->walls.count == 0) {
            bwi_rectangle_size(size, pieces.rectangles[i]);
        } else {
            const bwi_u128 count = bwi_walls_count(instance->walls, pieces.rectangles[i]);
            fmpz_set_uiui(size, (ulong)(count >> FLINT_BITS), (ulong)count);
        }
        fmpz_add(area, area, size);
    }
}

void bwi_instance_start_chance(fmpq_t chance, const bwi_board_instance *instance)
{
    if (instance->space != NULL) {
        fmpq_set(chance, &instance->space->start_weight);
        return;
    }
    fmpq_one(chance);
    if (!bwi_question_is_random(instance->question) || instance->starts.count == 0)
        return;
    const bwi_board_instance all_free = {.board = instance->board};
    fmpz_zero(fmpq_denref(chance));
    for (size_t i = 0; i < instance->starts.count; i++)
        bwi_instance_add_free_area(fmpq_denref(chance), instance->free_start ? &all_free : instance,
                                   instance->starts.rectangles[i]);
}

void bwi_instance_widen_ends(bwi_board_instance *instance, bwi_vector first_end)
{
    const bw_rectangle all = bwi_hull(instance->end_box, bwi_square(first_end.x, first_end.y));
    if (!instance->question->has_ends)
        set_path_ends(instance, bwi_rectangle_intersect(all, instance->board));
}

uint32_t bwi_instance_end_note(const bwi_board_instance *instance, bwi_vector end)
{
    if (!bwi_rectangle_contains(instance->board, end.x, end.y))
        return BW_NOTE_END_OFF_BOARD;
    return bwi_instance_blocks(instance, end) ? BW_NOTE_END_BLOCKED : 0;
}

void bwi_instance_clear(bwi_board_instance *instance)
{
    bwi_region_clear(&instance->blocked);
    bwi_region_clear(&instance->starts);
    bwi_region_clear(&instance->ends);
    if (instance->space != NULL)
        bwi_lattice_free(instance->space);
    instance->space = NULL;
}

bwi_board_instance bwi_instance_loop(const bwi_board_instance *instance, bw_rectangle *square)
{
    bwi_board_instance loop = *instance;
    loop.starts = loop.ends = (bwi_region){square, 1, 0};
    loop.start_box = loop.end_box = *square;
    loop.closed = false;
    return loop;
}

/* A coordinate past 64 bits on an open side becomes the last that fits, which is past any reach. */
static int64_t landing_along(bwi_i128 sum, int64_t period)
{
    if (period == 0 || (0 <= sum && sum < period))
        return (int64_t)bwi_wide_max(INT64_MIN, bwi_wide_min(sum, INT64_MAX));
    return bwi_floor_mod(sum, period);
}

bwi_vector bwi_instance_wrap(const bwi_board_instance *instance, bwi_i128 x, bwi_i128 y)
{
    const bwi_vector periods = bwi_instance_periods(instance);
    return (bwi_vector){landing_along(x, periods.x), landing_along(y, periods.y)};
}

double bwi_instance_area(const bwi_board_instance *instance, bool ends, bw_rectangle window)
{
    const bwi_region *region = ends ? &instance->ends : &instance->starts;
    const bwi_walls walls = ends || !instance->free_start ? instance->walls : (bwi_walls){0};
    double area = 0;
    for (size_t i = 0; i < region->count; i++)
        area += bwi_walls_area(walls, bwi_rectangle_intersect(region->rectangles[i], window));
    return area;
}

static inline bool visit_square(const bwi_board_instance *instance, bool free_only,
                                bwi_vector square, bwi_visit_fn visit, void *data)
{
    return (free_only && bwi_instance_blocks(instance, square)) || visit(data, square);
}

static bool visit_rows(const bwi_board_instance *instance, bool free_only, bw_rectangle r,
                       bwi_visit_fn visit, void *data)
{
    const bwi_walls walls = free_only ? instance->walls : (bwi_walls){0};
    r = bwi_walls_hull(walls, r);
    for (int64_t y = r.y_min; y <= r.y_max && r.x_min <= r.x_max; y++) {
        const bw_rectangle row = walls.count > 0 ? bwi_walls_row(walls, r, y) : r;
        for (int64_t x = row.x_min; x <= row.x_max; x++)
            if (!visit_square(instance, free_only, (bwi_vector){x, y}, visit, data))
                return false;
    }
    return true;
}

bool bwi_instance_visit(const bwi_board_instance *instance, bool ends, bw_rectangle window,
                        bwi_visit_fn visit, void *data)
{
    const bwi_region *region = ends ? &instance->ends : &instance->starts;
    const bool free_only = ends || !instance->free_start;
    for (size_t i = 0; i < region->count; i++) {
        const bw_rectangle r = bwi_rectangle_intersect(region->rectangles[i], window);
        if (!(bwi_rectangle_is_square(r)
                  ? visit_square(instance, free_only, bwi_corner(r), visit, data)
                  : visit_rows(instance, free_only, r, visit, data)))
            return false;
    }
    return true;
}
