/* The inequalities that a question keeps within. */
#include "board/question.h"

void bw_question_keep_within(bw_question *question, bw_point normal, int64_t bound)
{
    BWI_APPEND(question->walls, question->wall_count, question->wall_capacity) =
        (bwi_wall){normal, bound};
}

/* Divides by the normal's gcd. On integer points the bound may then be rounded down. */
static bw_status reduce(bwi_wall *wall, size_t dimension, bw_context *context)
{
    bwi_i128 divisor = 0;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++) {
        if (axis >= dimension && wall->normal.at[axis] != 0)
            return BWI_FAIL(context, BW_INVALID,
                            "--within or --below-diagonal names an axis that the board lacks");
        divisor = bwi_wide_gcd(divisor, wall->normal.at[axis]);
    }
    if (divisor == 0)
        return BW_OK;
    for (size_t axis = 0; axis < dimension; axis++) {
        wall->normal.at[axis] = (int64_t)(wall->normal.at[axis] / divisor);
        if (bwi_magnitude(wall->normal.at[axis]) > BWI_MAX_WALL_SLOPE)
            return BWI_FAIL(context, BW_LIMIT,
                            "a coefficient of --within is past the limit of 2^30");
    }
    wall->bound = (int64_t)bwi_floor_div(wall->bound, divisor);
    return BW_OK;
}

/* Parallel ones together, the tightest first. */
static int compare_walls(const void *a, const void *b)
{
    const bwi_wall *first = a;
    const bwi_wall *second = b;
    const int order = bwi_point_compare(&first->normal, &second->normal);
    return order != 0 ? order : BWI_COMPARE(first->bound, second->bound);
}

bw_status bwi_question_prepare_walls(bw_question *question, bw_context *context)
{
    if (bwi_question_has(question, BW_BELOW_DIAGONAL))
        bw_question_keep_within(question, (bw_point){{-1, 1}}, 0);
    if (question->wall_count == 0)
        return BW_OK;
    bwi_wall *walls = question->walls;
    for (size_t i = 0; i < question->wall_count; i++)
        BWI_TRY(reduce(walls + i, bwi_question_dimension(question), context));
    qsort(walls, question->wall_count, sizeof *walls, compare_walls);
    size_t kept = 0;
    bool is_never_true = false;
    for (size_t i = 0; i < question->wall_count; i++)
        if (bwi_point_is_zero(&walls[i].normal))
            is_never_true |= walls[i].bound < 0;
        else if (kept == 0 || bwi_point_compare(&walls[i].normal, &walls[kept - 1].normal) != 0)
            walls[kept++] = walls[i];
    question->wall_count = is_never_true ? 0 : kept;
    if (is_never_true) {
        bw_question_keep_within(question, (bw_point){{-1}}, 0);
        bw_question_keep_within(question, (bw_point){{1}}, -1);
    }
    if (question->wall_count > BWI_MAX_WALLS)
        return BWI_FAIL(context, BW_LIMIT, "--within is limited to %d inequalities", BWI_MAX_WALLS);
    return BW_OK;
}

/* Blocks what lies behind a wall along an axis, and gives what is left of a rectangle. */
static bw_rectangle block_behind(bw_question *question, const bwi_wall *wall, bw_rectangle r)
{
    const bool is_y = wall->normal.at[0] == 0;
    const int64_t sign = wall->normal.at[is_y];
    const bwi_interval all = {INT64_MIN, INT64_MAX};
    const bwi_interval below = {(bwi_i128)INT64_MIN * 2, wall->bound};
    const bwi_interval above = {(bwi_i128)wall->bound + 1, (bwi_i128)INT64_MAX * 2};
    const bwi_interval kept = bwi_multiples_in(below, 0, sign, all);
    const bwi_interval behind = bwi_multiples_in(above, 0, sign, all);
    bwi_region_add(&question->blocked,
                   bwi_rectangle_with_sides(is_y ? all : behind, is_y ? behind : all));
    return bwi_rectangle_intersect(r,
                                   bwi_rectangle_with_sides(is_y ? all : kept, is_y ? kept : all));
}

void bwi_question_place_walls(bw_question *question)
{
    question->room = question->board;
    question->slanted_count = 0;
    for (bwi_wall *wall = question->walls; wall != question->walls + question->wall_count; wall++) {
        if (wall->normal.at[0] == 0 || wall->normal.at[1] == 0) {
            question->room = block_behind(question, wall, question->room);
            continue;
        }
        BWI_SWAP(bwi_wall, *wall, question->walls[question->slanted_count]);
        question->slanted_count++;
    }
    question->room = bwi_walls_hull(bwi_question_walls(question), question->room);
}
