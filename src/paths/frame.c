/* Only functions with components up to 2^20 are used, so the axes' are no larger and a half-plane's
 * coefficients are at most 2^41. With rows and columns within 2^60, all else fits 128 bits. */
#include "paths/frame.h"

#include <math.h>

#include "base/memory.h"

enum { LARGEST_COMPONENT = 1 << 20, SAMPLED_ROWS = 8, MAX_SHARED_LINKS = 1 << 12 };

static const int64_t LARGEST_INDEX = INT64_C(1) << 56;

static bool is_gentle(bwi_vector f)
{
    return bwi_wide_abs(f.x) <= LARGEST_COMPONENT && bwi_wide_abs(f.y) <= LARGEST_COMPONENT;
}

static bwi_vector negated(bwi_vector v)
{
    return (bwi_vector){-v.x, -v.y};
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
static void set_axes(bwi_frame *frame, const bwi_cone *cone, bwi_vector row_of)
{
    frame->row_of = row_of;
    frame->down = unit_vector(row_of);
    frame->across = (bwi_vector){row_of.y, -row_of.x};
    frame->column_of = (bwi_vector){frame->down.y, -frame->down.x};
    const bwi_vector level = bwi_dot(row_of, cone->first) == 0 ? cone->first : cone->last;
    if (bwi_dot(row_of, level) == 0 && bwi_dot(frame->column_of, level) < 0) {
        frame->across = negated(frame->across);
        frame->column_of = negated(frame->column_of);
    }
}

static bwi_half_plane at_most(const bwi_frame *frame, bwi_vector f, bwi_i128 bound)
{
    return (bwi_half_plane){{(int64_t)bwi_dot(f, frame->down), (int64_t)bwi_dot(f, frame->across)},
                            bound - bwi_dot(f, frame->origin)};
}

/* Writes up to four half-planes, and says how many. */
static size_t sides_of(bwi_half_plane *sides, const bwi_frame *frame, bw_rectangle r)
{
    size_t count = 0;
    if (r.x_min != INT64_MIN)
        sides[count++] = at_most(frame, (bwi_vector){-1, 0}, -r.x_min);
    if (r.x_max != INT64_MAX)
        sides[count++] = at_most(frame, (bwi_vector){1, 0}, r.x_max);
    if (r.y_min != INT64_MIN)
        sides[count++] = at_most(frame, (bwi_vector){0, -1}, -r.y_min);
    if (r.y_max != INT64_MAX)
        sides[count++] = at_most(frame, (bwi_vector){0, 1}, r.y_max);
    return count;
}

static bwi_interval cut(bwi_interval columns, const bwi_half_plane *sides, size_t count,
                        int64_t row)
{
    for (const bwi_half_plane *side = sides; side < sides + count; side++) {
        const bwi_i128 room = side->bound - (bwi_i128)side->normal.x * row;
        if (side->normal.y > 0)
            columns.high = bwi_wide_min(columns.high, bwi_floor_div(room, side->normal.y));
        else if (side->normal.y < 0)
            columns.low = bwi_wide_max(columns.low, -bwi_floor_div(room, -side->normal.y));
        else if (room < 0)
            return (bwi_interval){1, 0};
    }
    return columns;
}

bwi_interval bwi_frame_columns(const bwi_frame *frame, int64_t row)
{
    const bwi_i128 unbounded = (bwi_i128)1 << 126;
    return cut((bwi_interval){-unbounded, unbounded}, frame->bounds, frame->bound_count, row);
}

bwi_interval bwi_frame_crossing(const bwi_frame *frame, bw_rectangle squares, int64_t row,
                                bwi_interval columns)
{
    bwi_half_plane sides[4];
    return cut(columns, sides, sides_of(sides, frame, squares), row);
}

bwi_interval bwi_frame_above_diagonal(const bwi_frame *frame, int64_t row, bwi_interval columns)
{
    const bwi_half_plane above = at_most(frame, (bwi_vector){1, -1}, -1);
    return cut(columns, &above, 1, row);
}

static void set_bounds(bwi_frame *frame, const bwi_board_instance *instance)
{
    const bwi_cone *cone = instance->cone;
    size_t count = sides_of(frame->bounds, frame, instance->board);
    if (instance->leaves) /* on an unbounded board only `end_box` says how far paths go */
        count = sides_of(frame->bounds, frame, instance->end_box);
    for (const bwi_vector *f = cone->rising; f < cone->rising + cone->rising_count; f++) {
        if (!is_gentle(*f))
            continue;
        frame->bounds[count++] =
            at_most(frame, negated(*f), -bwi_least_on(*f, instance->start_box));
        frame->bounds[count++] = at_most(frame, *f, bwi_greatest_on(*f, instance->end_box));
    }
    if (instance->below_diagonal && !instance->free_start && frame->period == 0)
        frame->bounds[count++] = at_most(frame, (bwi_vector){-1, 1}, 0);
    frame->bound_count = count;
}

/* The squares form a convex polygon, so a few rows tell its size. They bound all its columns too:
 * the right side is concave, so between two samples it stays below the line through the two before
 * or after, which is within three times the largest sample. The left side likewise. */
static bool measure(bwi_frame *frame)
{
    const int64_t span = frame->last_row - frame->first_row;
    const int64_t steps = span < SAMPLED_ROWS ? span : SAMPLED_ROWS;
    double total = 0;
    frame->widest = 0;
    for (int64_t i = 0; i <= steps; i++) {
        const bwi_interval columns =
            bwi_frame_columns(frame, frame->first_row + (i == 0 ? 0 : span * i / steps));
        if (columns.low < -LARGEST_INDEX || columns.high > LARGEST_INDEX)
            return false;
        const double width = fmax(0, (double)(columns.high - columns.low) + 1);
        total += width;
        frame->widest = fmax(frame->widest, width);
    }
    frame->squares = total / (double)(steps + 1) * (double)(span + 1);
    return true;
}

bool bwi_frame_init(bwi_frame *frame, const bwi_board_instance *instance, bwi_vector row_of)
{
    if (!is_gentle(row_of))
        return false;
    frame->origin = bwi_corner(instance->start_box);
    set_axes(frame, instance->cone, row_of);
    const bwi_i128 at_origin = bwi_dot(row_of, frame->origin);
    const bwi_i128 first = bwi_least_on(row_of, instance->start_box) - at_origin;
    const bwi_i128 last = bwi_greatest_on(row_of, instance->end_box) - at_origin;
    if (first < -LARGEST_INDEX || last > LARGEST_INDEX)
        return false;
    frame->first_row = (int64_t)first;
    frame->last_row = (int64_t)bwi_wide_max(last, first);
    const bwi_vector periods = bwi_instance_periods(instance);
    frame->period = periods.x != 0 ? periods.x : periods.y;
    set_bounds(frame, instance);
    return measure(frame);
}

/* ---- Links ---- */

typedef struct {
    bwi_links *made;
    const bwi_board_instance *instance;
    const bwi_frame *frame;
} linking;

static bool fits_between(int64_t step, bwi_i128 multiple, int64_t low, int64_t high, bool wraps)
{
    return wraps || bwi_wide_abs(step) <= ((bwi_i128)high - low) / multiple;
}

/* Adds the link for `multiple` moves, unless that spans more than the board or the frame. */
static bool add_link(const linking *linker, bwi_move move, bwi_i128 multiple, size_t others)
{
    const bwi_frame *frame = linker->frame;
    const bw_rectangle board = linker->instance->board;
    if (!fits_between(move.dx, multiple, board.x_min, board.x_max,
                      linker->instance->cone->wraps_x) ||
        !fits_between(move.dy, multiple, board.y_min, board.y_max, linker->instance->cone->wraps_y))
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
    bwi_links *made = linker->made;
    const bwi_link link = {.rows = (int64_t)(rows * multiple),
                           .columns = (int64_t)columns,
                           .layer = move.kind == BWI_SLIDE ? made->layers++ : 0,
                           .subtracts = others != BWI_NO_LINK && !made->links[others].subtracts,
                           .move = vector,
                           .multiple = (int64_t)multiple,
                           .others = others};
    made->links = bwi_reserve(made->links, &made->capacity, made->count + 1, sizeof link);
    made->links[made->count++] = link;
    made->depth = link.rows > made->depth ? link.rows : made->depth;
    if (others != BWI_NO_LINK)
        made->guard_squares += (double)(multiple * bwi_vector_gcd(vector));
    return true;
}

/* Adds every set made of the slides of the last link and more: later slides, then perhaps a step.
 */
static bool add_larger_sets(const linking *linker, size_t next_slide)
{
    const bw_question *question = linker->instance->question;
    const size_t set = linker->made->count - 1;
    const bwi_vector line = linker->made->links[set].move;
    const bwi_i128 length = (bwi_i128)bwi_vector_gcd(line) * linker->made->links[set].multiple;
    if (length > BWI_MAX_COORDINATE)
        return false;
    for (size_t i = 0; i < question->move_count; i++) {
        const bwi_move move = question->moves[i];
        if (bwi_cross(line, bwi_move_vector(move)) != 0)
            continue;
        if (linker->made->count > question->move_count + MAX_SHARED_LINKS)
            return false;
        const bwi_i128 own = bwi_vector_gcd(bwi_move_vector(move));
        if (move.kind != BWI_SLIDE && own % length == 0)
            (void)add_link(linker, move, 1, set);
        else if (move.kind == BWI_SLIDE && i >= next_slide &&
                 add_link(linker, move, length / bwi_wide_gcd(length, own), set) &&
                 !add_larger_sets(linker, i + 1))
            return false;
    }
    return true;
}

bool bwi_links_init(bwi_links *links, const bwi_board_instance *instance, const bwi_frame *frame)
{
    *links = (bwi_links){.layers = 1};
    const linking linker = {links, instance, frame};
    for (size_t i = 0; i < instance->question->move_count; i++) {
        const bwi_move move = instance->question->moves[i];
        if (add_link(&linker, move, 1, BWI_NO_LINK) && move.kind == BWI_SLIDE &&
            !add_larger_sets(&linker, i + 1))
            return false;
    }
    return true;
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
