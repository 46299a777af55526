#include "paths/cut_off.h"

#include <gmp.h>

#include <flint/fmpz.h>
#include <flint/fmpz_mat.h>

#include "base/memory.h"

enum { FLOODED_SQUARES = 256 };

static bool is_outside_cone(const bwi_board_instance *instance)
{
    for (size_t i = 0; i < instance->cone->rising_count; i++)
        if (bwi_instance_gain(instance, instance->cone->rising[i]) < 0)
            return true;
    return false;
}

/* Puts a vector in the last of three rows and reduces them, which leaves that row 0. */
static void add_to_lattice(fmpz_mat_t basis, bwi_vector added)
{
    fmpz_mat_t rows;
    fmpz_mat_init_set(rows, basis);
    fmpz_set_si(fmpz_mat_entry(rows, 2, 0), added.x);
    fmpz_set_si(fmpz_mat_entry(rows, 2, 1), added.y);
    fmpz_mat_hnf_xgcd(basis, rows);
    fmpz_mat_clear(rows);
}

/* As a bishop keeps its colour: the way to the end is no sum of moves, even with negative ones. */
static bool is_outside_lattice(const bwi_board_instance *instance, bwi_vector start, bwi_vector end)
{
    bwi_vector way;
    if (__builtin_sub_overflow(end.x, start.x, &way.x) ||
        __builtin_sub_overflow(end.y, start.y, &way.y))
        return false;
    fmpz_mat_t moves;
    fmpz_mat_t widened;
    fmpz_mat_init(moves, 3, 2);
    for (size_t i = 0; i < instance->question->move_count; i++)
        add_to_lattice(moves, bwi_move_vector(instance->question->moves[i]));
    add_to_lattice(moves, (bwi_vector){instance->cone->wraps_x ? instance->board.x_max + 1 : 0,
                                       instance->cone->wraps_y ? instance->board.y_max + 1 : 0});
    fmpz_mat_init_set(widened, moves);
    add_to_lattice(widened, way);
    const bool is_outside = !fmpz_mat_equal(moves, widened);
    fmpz_mat_clear(moves);
    fmpz_mat_clear(widened);
    return is_outside;
}

/* Whether the squares that `seed` leads to, or with a sense of -1 that lead to it, are few and miss
 * the goal. A slide reaches no square that its single steps do not. */
static bool is_enclosed(const bwi_board_instance *instance, bwi_vector seed, int64_t sense,
                        bw_rectangle goal)
{
    bwi_vector flooded[FLOODED_SQUARES] = {seed};
    size_t count = 1;
    if (bwi_rectangle_contains(goal, seed.x, seed.y))
        return false;
    for (size_t next = 0; next < count; next++)
        for (size_t m = 0; m < instance->question->move_count; m++) {
            bwi_vector square;
            if (!bwi_instance_step(&square, instance, flooded[next],
                                   bwi_move_vector(instance->question->moves[m]), sense))
                continue;
            if (bwi_rectangle_contains(goal, square.x, square.y) || count == FLOODED_SQUARES ||
                bwi_wide_max(bwi_wide_abs(square.x), bwi_wide_abs(square.y)) > BWI_MAX_COORDINATE)
                return false;
            bool is_new = !bwi_instance_blocks(instance, square);
            for (size_t i = 0; i < count && is_new; i++)
                is_new = flooded[i].x != square.x || flooded[i].y != square.y;
            if (is_new)
                flooded[count++] = square;
        }
    return true;
}

/* One rectangle that spans the way, and that is too thick to be stepped over. */
static bool has_wall(const bwi_board_instance *instance, bw_rectangle box)
{
    const bw_rectangle span = instance->cone->span;
    for (size_t i = 0; i < instance->blocked.count; i++) {
        const bw_rectangle r = bwi_rectangle_intersect(instance->blocked.rectangles[i], box);
        if (bwi_rectangle_is_empty(r))
            continue;
        if (r.y_min == box.y_min && r.y_max == box.y_max && r.x_min > instance->start_box.x_max &&
            (bwi_i128)r.x_max - r.x_min + 1 >= span.x_max)
            return true;
        if (r.x_min == box.x_min && r.x_max == box.x_max && r.y_min > instance->start_box.y_max &&
            (bwi_i128)r.y_max - r.y_min + 1 >= span.y_max)
            return true;
    }
    return false;
}

/* The columns reached in a row: stretches, from left to right. */
typedef struct {
    struct stretch {
        int64_t first, last;
    } * stretches;
    size_t count;
} reach;

/* In a band of like rows, each free stretch is reached from its first entry onward. */
static void cross_band(reach *next, const reach *above, const bw_rectangle *blocked, size_t count,
                       bw_rectangle box, int64_t slant)
{
    next->count = 0;
    size_t entry = 0;
    int64_t first = box.x_min;
    for (size_t i = 0; i <= count && first <= box.x_max; i++) {
        const int64_t last = i == count || blocked[i].x_min > box.x_max
                                 ? box.x_max
                                 : FLINT_MAX(blocked[i].x_min, first) - 1;
        while (entry < above->count && above->stretches[entry].last + slant < first)
            entry++;
        if (first <= last && entry < above->count && above->stretches[entry].first <= last)
            next->stretches[next->count++] =
                (struct stretch){FLINT_MAX(first, above->stretches[entry].first), last};
        if (i < count)
            first = FLINT_MAX(first, FLINT_MIN(blocked[i].x_max, box.x_max) + 1);
    }
}

/* For moves among 1,0 0,1 and 1,1: follows the reached columns down the bands of blocked squares.
 */
static bool is_fenced_off(const bwi_board_instance *instance, bw_rectangle box)
{
    const bwi_region *blocked = &instance->blocked;
    int64_t slant = 0;
    for (size_t i = 0; i < instance->question->move_count; i++)
        slant |= instance->question->moves[i].dx & instance->question->moves[i].dy;
    struct stretch *room = bwi_new(2 * (blocked->count + 1), sizeof *room);
    reach rows[] = {{room, 1}, {room + blocked->count + 1, 0}};
    room[0] = (struct stretch){box.x_min, box.x_min};
    size_t current = 0;
    size_t first = 0;
    for (int64_t y = box.y_min; y <= box.y_max; current = 1 - current) {
        while (first < blocked->count && blocked->rectangles[first].y_max < y)
            first++;
        size_t end = first;
        while (end < blocked->count && blocked->rectangles[end].y_min <= y)
            end++;
        cross_band(&rows[1 - current], &rows[current],
                   end > first ? blocked->rectangles + first : NULL, end - first, box, slant);
        if (first == blocked->count)
            y = box.y_max + 1;
        else
            y = end > first ? FLINT_MIN(blocked->rectangles[first].y_max, box.y_max) + 1
                            : blocked->rectangles[first].y_min;
    }
    const reach *last = &rows[current];
    const bool is_fenced = last->count == 0 || last->stretches[last->count - 1].last < box.x_max;
    bwi_free(room);
    return is_fenced;
}

bool bwi_paths_are_cut_off(const bwi_board_instance *instance)
{
    if (instance->leaves)
        return false;
    const bwi_cone *cone = instance->cone;
    const bwi_vector start = bwi_corner(instance->start_box);
    const bwi_vector end = bwi_corner(instance->end_box);
    const bool has_one_start = bwi_rectangle_is_square(instance->start_box);
    if (is_outside_cone(instance) || is_enclosed(instance, end, -1, instance->start_box) ||
        (has_one_start && (is_outside_lattice(instance, start, end) ||
                           is_enclosed(instance, start, 1, instance->end_box))))
        return true;
    if (cone->wraps_x || cone->wraps_y || cone->span.x_min < 0 || cone->span.y_min < 0)
        return false;
    const bw_rectangle box = {start.x, end.x, start.y, end.y};
    return has_wall(instance, box) ||
           (has_one_start && cone->span.x_max <= 1 && cone->span.y_max <= 1 &&
            !bwi_instance_blocks(instance, start) && is_fenced_off(instance, box));
}
