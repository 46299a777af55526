/* Only functions with components up to 2^20 are used, so the axes' are no larger, and a function
 * gains at most 2^41 by a row or a column. With those within 2^60, all else fits 128 bits. */
#include "paths/tables.h"

enum {
    LARGEST_COMPONENT = 1 << 20,
    SAMPLED_ROWS = 8,
    FEW_SQUARES = 1 << 18,
    MAX_SHARED_LINKS = 1 << 12,
    MAX_WRITTEN_LINKS = 1 << 18
};

static const int64_t LARGEST_INDEX = INT64_C(1) << 56;
static const bwi_i128 UNBOUNDED = (bwi_i128)1 << 126;

static bool is_gentle(bwi_vector f)
{
    return bwi_wide_abs(f.x) <= LARGEST_COMPONENT && bwi_wide_abs(f.y) <= LARGEST_COMPONENT;
}

/* A vector on which f is 1, by Euclid's algorithm. */
static bwi_vector unit_vector(bwi_vector f)
{
    if (f.y == 0)
        return (bwi_vector){f.x, 0};
    const bwi_vector inner = unit_vector((bwi_vector){f.y, f.x % f.y});
    return (bwi_vector){inner.y, inner.x - f.x / f.y * inner.y};
}

/* The moves that stay in their row are all outermost, and all go one way. */
static void set_axes(bwi_frame *frame, const bwi_cone *cone)
{
    const bwi_vector row_of = frame->row_of;
    frame->down = unit_vector(row_of);
    frame->across = (bwi_vector){row_of.y, -row_of.x};
    frame->column_of = (bwi_vector){frame->down.y, -frame->down.x};
    const bwi_vector level = bwi_dot(row_of, cone->first) == 0 ? cone->first : cone->last;
    if (bwi_dot(row_of, level) == 0 && bwi_dot(frame->column_of, level) < 0) {
        frame->across = (bwi_vector){-row_of.y, row_of.x};
        frame->column_of = (bwi_vector){-frame->down.y, frame->down.x};
    }
}

/* Those of a row's columns at which a linear function lies in a range. */
static inline bwi_interval cut(const bwi_frame *frame, bwi_vector f, bwi_interval range,
                               int64_t row, bwi_interval columns)
{
    return bwi_multiples_in(range, bwi_dot(f, frame->origin) + bwi_dot(f, frame->down) * row,
                            (int64_t)bwi_dot(f, frame->across), columns);
}

bwi_interval bwi_frame_crossing(const bwi_frame *frame, bw_rectangle squares, int64_t row,
                                bwi_interval columns)
{
    columns =
        cut(frame, (bwi_vector){1, 0}, (bwi_interval){squares.x_min, squares.x_max}, row, columns);
    return cut(frame, (bwi_vector){0, 1}, (bwi_interval){squares.y_min, squares.y_max}, row,
               columns);
}

bwi_interval bwi_frame_within_walls(const bwi_frame *frame, int64_t row, bwi_interval columns)
{
    return bwi_walls_cut(frame->instance->walls, frame->origin, frame->down, row, frame->across,
                         columns);
}

/* A rising function stays between its values at the starts and at the ends. The box sees to those
 * along the axes. */
static bwi_interval columns_of(const bwi_frame *frame, int64_t row)
{
    const bwi_board_instance *instance = frame->instance;
    const bwi_cone *cone = instance->cone;
    bwi_interval columns =
        bwi_frame_crossing(frame, frame->box, row, (bwi_interval){-UNBOUNDED, UNBOUNDED});
    if (frame->is_summed)
        return columns;
    for (const bwi_vector *f = cone->rising; f < cone->rising + cone->rising_count; f++)
        if (f->x != 0 && f->y != 0 && is_gentle(*f)) {
            const bwi_interval range = {bwi_least_on(*f, instance->start_box),
                                        bwi_greatest_on(*f, instance->end_box)};
            columns = cut(frame, *f, range, row, columns);
        }
    if (instance->walls.count > 0 && !instance->free_start && frame->period == 0)
        columns = bwi_frame_within_walls(frame, row, columns);
    return columns;
}

/* Running sums and a start that is free to leave need their blocked squares. */
static bool drops_blocked_sides(const bwi_frame *frame)
{
    return frame->instance->blocked.count > 0 && frame->row_of.x == 0 && frame->period == 0 &&
           !frame->is_summed && !frame->instance->free_start;
}

/* How many blocked squares a row has from a column on, toward later columns or earlier ones. */
static bwi_i128 blocked_run(const bwi_frame *frame, int64_t row, bwi_i128 column, int64_t sense)
{
    const bwi_vector square = bwi_frame_square(frame, row, (int64_t)column);
    const bw_rectangle *r = bwi_region_find(&frame->instance->blocked, square.x, square.y);
    if (r == NULL)
        return 0;
    return 1 + (sense == frame->across.x ? (bwi_i128)r->x_max - square.x
                                         : (bwi_i128)square.x - r->x_min);
}

bwi_interval bwi_frame_free_columns(const bwi_frame *frame, int64_t row)
{
    const bwi_interval columns = columns_of(frame, row);
    if (!drops_blocked_sides(frame) || columns.low > columns.high)
        return columns;
    return (bwi_interval){columns.low + blocked_run(frame, row, columns.low, 1),
                          columns.high - blocked_run(frame, row, columns.high, -1)};
}

/* What the blocked sides leave of the box. */
static void measure_free_part(bwi_frame *frame)
{
    double squares = 0;
    double widest = 0;
    bw_rectangle rest = frame->box;
    for (bwi_band band; bwi_region_take_band(&band, &frame->instance->blocked, &rest);) {
        bwi_interval x = {band.squares.x_min, band.squares.x_max};
        if (band.count > 0 && band.rectangles[0].x_min <= x.low)
            x.low = bwi_wide_max(x.low, (bwi_i128)band.rectangles[0].x_max + 1);
        if (band.count > 0 && band.rectangles[band.count - 1].x_max >= x.high)
            x.high = bwi_wide_min(x.high, (bwi_i128)band.rectangles[band.count - 1].x_min - 1);
        const double width = fmax(1, bwi_interval_size(x));
        squares += width * bwi_interval_size(bwi_range_on((bwi_vector){0, 1}, band.squares));
        widest = fmax(widest, width);
    }
    frame->squares = fmin(frame->squares, squares);
    frame->widest = fmin(frame->widest, widest);
}

/* The squares form a convex polygon, so a few rows tell its size. They bound all its columns too:
 * the right side is concave, so between two samples it stays below the line through the two before
 * or after, which is within three times the largest sample. The left side likewise. */
static bool measure(bwi_frame *frame)
{
    const int64_t span = frame->last_row - frame->first_row;
    const int64_t steps = span < SAMPLED_ROWS ? span : SAMPLED_ROWS;
    double total = 0;
    for (int64_t i = 0; i <= steps; i++) {
        const bwi_interval columns =
            columns_of(frame, frame->first_row + (i == 0 ? 0 : span * i / steps));
        if (columns.low < -LARGEST_INDEX || columns.high > LARGEST_INDEX)
            return false;
        const double width = fmax(0, (double)(columns.high - columns.low) + 1);
        total += width;
        frame->widest = fmax(frame->widest, width);
    }
    frame->squares = total / (double)(steps + 1) * (double)(span + 1);
    if (drops_blocked_sides(frame) && frame->squares > FEW_SQUARES)
        measure_free_part(frame);
    return true;
}

/* A step that a slide offers too must be taken back, which needs both its link and single counts.
 */
static bool slides_meet_ranges(const bw_question *question)
{
    for (size_t i = 0; i < question->move_count && question->has_slides; i++)
        for (size_t j = 0; j < question->range_count && question->moves[i].kind == BWI_SLIDE; j++)
            if (bwi_slides_into(question->moves[i], question->ranges[j].steps))
                return true;
    return false;
}

/* For running sums, a range must be a rectangle of rows and columns. */
static bool suits_moves(const bwi_frame *frame)
{
    const bw_question *question = frame->instance->question;
    if ((frame->is_summed || question->has_long_ranges) && slides_meet_ranges(question))
        return false;
    const bool can_sum = frame->period == 0 && (frame->row_of.x == 0 || frame->row_of.y == 0);
    if (frame->is_summed || !question->has_long_ranges)
        return can_sum || !frame->is_summed;
    return !can_sum && bwi_question_choices(question) <= MAX_WRITTEN_LINKS;
}

bool bwi_frame_init(bwi_frame *frame, const bwi_board_instance *instance, bwi_vector row_of,
                    bool is_summed)
{
    const bwi_vector periods = bwi_instance_periods(instance);
    *frame = (bwi_frame){.instance = instance,
                         .box = bwi_instance_path_box(instance),
                         .origin = bwi_corner(instance->start_box),
                         .row_of = row_of,
                         .period = periods.x != 0 ? periods.x : periods.y,
                         .is_summed = is_summed};
    if (!is_gentle(row_of) || !suits_moves(frame))
        return false;
    if (is_summed)
        frame->box = bwi_paths_clip(instance, frame->box, true);
    set_axes(frame, instance->cone);
    const bwi_i128 at_origin = bwi_dot(row_of, frame->origin);
    const bwi_i128 first = bwi_least_on(row_of, instance->start_box) - at_origin;
    const bwi_i128 last = bwi_greatest_on(row_of, instance->end_box) - at_origin;
    if (first < -LARGEST_INDEX || last > LARGEST_INDEX)
        return false;
    frame->first_row = (int64_t)first;
    frame->last_row = (int64_t)bwi_wide_max(last, first);
    if (is_summed && !bwi_rectangle_is_empty(frame->box)) {
        const bwi_interval rows = bwi_range_on(row_of, frame->box);
        frame->first_row = (int64_t)(rows.low - at_origin);
        frame->last_row = (int64_t)(rows.high - at_origin);
    }
    return measure(frame);
}

/* ---- Links ---- */

static bool fits_between(int64_t step, bwi_i128 multiple, int64_t low, int64_t high, bool wraps)
{
    return wraps || bwi_wide_abs(step) <= ((bwi_i128)high - low) / multiple;
}

/* Adds the link for `multiple` moves, unless that spans more than the board or the frame. */
static bool add_link(bwi_links *made, const bwi_frame *frame, bwi_move move, bwi_i128 multiple,
                     size_t others)
{
    const bwi_cone *cone = frame->instance->cone;
    const bw_rectangle board = frame->instance->board;
    if (!fits_between(move.dx, multiple, board.x_min, board.x_max, cone->wraps_x) ||
        !fits_between(move.dy, multiple, board.y_min, board.y_max, cone->wraps_y))
        return false;
    const bwi_vector vector = bwi_move_vector(move);
    const bwi_i128 rows = bwi_dot(frame->row_of, vector);
    bwi_i128 columns = bwi_dot(frame->column_of, vector);
    if (frame->period != 0)
        columns = bwi_floor_mod(columns, frame->period);
    if (rows > (frame->last_row - frame->first_row) / multiple ||
        (frame->period == 0 && bwi_wide_abs(columns) > BWI_MAX_COORDINATE / multiple))
        return false;
    columns = frame->period != 0 ? columns * multiple % frame->period : columns * multiple;
    const bwi_link link = {.rows = (int64_t)(rows * multiple),
                           .columns = (int64_t)columns,
                           .layer = move.kind == BWI_SLIDE ? made->layers++ : 0,
                           .subtracts = others != BWI_NO_LINK && !made->links[others].subtracts,
                           .weight = move.weight,
                           .move = vector,
                           .multiple = (int64_t)multiple,
                           .others = others};
    BWI_APPEND(made->links, made->count, made->capacity) = link;
    made->depth = link.rows > made->depth ? link.rows : made->depth;
    if (others != BWI_NO_LINK)
        made->guard_squares += (double)(multiple * bwi_vector_gcd(vector));
    return true;
}

/* Adds every set of the last link's slides and more: later slides, then perhaps a step. */
static bool add_larger_sets(bwi_links *made, const bwi_frame *frame, size_t next_slide)
{
    const bw_question *question = frame->instance->question;
    const size_t set = made->count - 1;
    const bwi_vector line = made->links[set].move;
    const bwi_i128 length = (bwi_i128)bwi_vector_gcd(line) * made->links[set].multiple;
    if (length > BWI_MAX_COORDINATE)
        return false;
    for (size_t i = 0; i < question->move_count; i++) {
        const bwi_move move = question->moves[i];
        if (bwi_cross(line, bwi_move_vector(move)) != 0)
            continue;
        if (made->count > question->move_count + MAX_SHARED_LINKS)
            return false;
        const bwi_i128 own = bwi_vector_gcd(bwi_move_vector(move));
        if (move.kind != BWI_SLIDE && own % length == 0)
            (void)add_link(made, frame, move, 1, set);
        else if (move.kind == BWI_SLIDE && i >= next_slide &&
                 add_link(made, frame, move, length / bwi_wide_gcd(length, own), set) &&
                 !add_larger_sets(made, frame, i + 1))
            return false;
    }
    return true;
}

/* The near corner comes first, and has a square to read whenever another has. */
static void add_corners(bwi_links *made, const bwi_frame *frame, bwi_step_range range)
{
    const bwi_interval rows = bwi_range_on(frame->row_of, range.steps);
    const bwi_interval columns = bwi_range_on(frame->column_of, range.steps);
    for (unsigned corner = 0; corner < 4; corner++) {
        const bwi_link link = {.rows = (int64_t)(corner & 2 ? rows.high + 1 : rows.low),
                               .columns = (int64_t)(corner & 1 ? columns.high + 1 : columns.low),
                               .subtracts = corner == 1 || corner == 2,
                               .weight = range.weight,
                               .others = BWI_NO_LINK};
        if (link.rows > frame->last_row - frame->first_row || (double)link.columns > frame->widest)
            continue;
        BWI_APPEND(made->links, made->count, made->capacity) = link;
        made->depth = FLINT_MAX(made->depth, link.rows);
    }
}

static void add_each_step(bwi_links *made, const bwi_frame *frame, bwi_step_range range)
{
    for (int64_t dx = range.steps.x_min; dx <= range.steps.x_max; dx++)
        for (int64_t dy = range.steps.y_min; dy <= range.steps.y_max; dy++)
            (void)add_link(made, frame, (bwi_move){dx, dy, BWI_STEP, range.weight}, 1, BWI_NO_LINK);
}

bool bwi_links_init(bwi_links *links, const bwi_frame *frame)
{
    *links =
        (bwi_links){.layers = 1, .depth = frame->is_summed && frame->last_row > frame->first_row};
    const bw_question *question = frame->instance->question;
    const bool by_ranges = frame->is_summed || question->has_long_ranges;
    for (size_t i = 0; i < question->move_count; i++) {
        const bwi_move move = question->moves[i];
        if ((move.kind == BWI_SLIDE || !by_ranges) &&
            add_link(links, frame, move, 1, BWI_NO_LINK) && move.kind == BWI_SLIDE &&
            !add_larger_sets(links, frame, i + 1))
            return false;
    }
    for (size_t i = 0; i < question->range_count && by_ranges; i++)
        (frame->is_summed ? add_corners : add_each_step)(links, frame, question->ranges[i]);
    return true;
}

void bwi_links_clear(bwi_links *links)
{
    bwi_free(links->links);
}

bool bwi_link_is_clear(const bwi_links *links, const bwi_link *link,
                       const bwi_board_instance *instance, bwi_vector landing)
{
    const bwi_i128 length = (bwi_i128)bwi_vector_gcd(link->move) * link->multiple;
    for (const bwi_link *member = link;; member = &links->links[member->others]) {
        const int64_t moves = (int64_t)(length / bwi_vector_gcd(member->move));
        for (int64_t back = 1; back < moves; back++) {
            bwi_vector passed;
            if (!bwi_instance_step(&passed, instance, landing, member->move, -back) ||
                bwi_instance_blocks(instance, passed))
                return false;
        }
        if (member->others == BWI_NO_LINK)
            return true;
    }
}
