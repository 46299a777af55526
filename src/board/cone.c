#include "board/geometry.h"

static const bwi_vector SIMPLE_FUNCTIONS[] = {{0, 1}, {1, 0},  {0, -1}, {-1, 0},
                                              {1, 1}, {1, -1}, {-1, 1}, {-1, -1}};

bool bwi_widen_cone(bwi_vector *first, bwi_vector *last, bwi_vector added)
{
    const bwi_i128 after_first = bwi_cross(*first, added);
    const bwi_i128 before_last = bwi_cross(added, *last);
    if (after_first > 0 && before_last < 0)
        *last = added;
    else if (after_first < 0 && before_last > 0)
        *first = added;
    else if (after_first == 0 && before_last == 0)
        return bwi_dot(*first, added) > 0;
    else
        return after_first >= 0 && before_last >= 0;
    return true;
}

bool bwi_cone_span(bwi_cone *cone, const bwi_move *moves, size_t count)
{
    *cone = (bwi_cone){.first = bwi_move_vector(moves[0]), .last = bwi_move_vector(moves[0])};
    for (size_t i = 0; i < count; i++) {
        if (!bwi_widen_cone(&cone->first, &cone->last, bwi_move_vector(moves[i])))
            return false;
        cone->span = bwi_hull(cone->span, bwi_square(moves[i].dx, moves[i].dy));
    }
    return true;
}

/* On a cylinder a function must not see the way round. */
static void add_rising(bwi_cone *cone, bwi_vector f)
{
    for (size_t i = 0; i < cone->rising_count; i++)
        if (bwi_vector_equal(cone->rising[i], f))
            return;
    if (bwi_dot(f, cone->first) >= 0 && bwi_dot(f, cone->last) >= 0 &&
        !(cone->wraps_x && f.x != 0) && !(cone->wraps_y && f.y != 0))
        cone->rising[cone->rising_count++] = f;
}

/* On a cylinder, moves that cancel along its axis can be repeated until they come round. So there
 * every move must advance along it. */
static bool find_edges(bwi_cone *cone)
{
    cone->edges[0] = bwi_primitive((bwi_vector){-cone->first.y, cone->first.x});
    cone->edges[1] = bwi_primitive((bwi_vector){cone->last.y, -cone->last.x});
    for (size_t i = 0; i < BWI_LENGTH(SIMPLE_FUNCTIONS); i++)
        add_rising(cone, SIMPLE_FUNCTIONS[i]);
    add_rising(cone, cone->edges[0]);
    add_rising(cone, cone->edges[1]);
    if (!cone->wraps_x && !cone->wraps_y && bwi_cross(cone->first, cone->last) > 0)
        return true;
    for (size_t i = 0; i < cone->rising_count; i++)
        if (bwi_dot(cone->rising[i], cone->first) > 0 && bwi_dot(cone->rising[i], cone->last) > 0) {
            cone->edges[0] = cone->edges[1] = cone->rising[i];
            return true;
        }
    return false;
}

bw_status bwi_cone_init(bwi_cone *cone, const bwi_move *moves, size_t count, uint32_t rules,
                        bw_context *context)
{
    const bool is_pointed = bwi_cone_span(cone, moves, count);
    cone->wraps_x = (rules & BW_WRAP_X) != 0;
    cone->wraps_y = (rules & BW_WRAP_Y) != 0;
    if (is_pointed && find_edges(cone))
        return BW_OK;
    return BWI_FAIL(context, BW_INVALID,
                    "these moves can form a cycle%s, so paths have no finite count: such moves "
                    "need a fixed length (`walk K`)",
                    is_pointed ? " round the wrapped board" : "");
}
