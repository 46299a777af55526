#include "board/cone.h"

#include "base/context.h"
#include "base/memory.h"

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

/* On a cylinder a function must not see the way round. */
static bool never_falls(const bwi_cone *cone, bwi_vector f)
{
    return bwi_dot(f, cone->first) >= 0 && bwi_dot(f, cone->last) >= 0 &&
           !(cone->wraps_x && f.x != 0) && !(cone->wraps_y && f.y != 0);
}

static void add_rising(bwi_cone *cone, bwi_vector f)
{
    for (size_t i = 0; i < cone->rising_count; i++)
        if (bwi_vector_equal(cone->rising[i], f))
            return;
    if (never_falls(cone, f))
        cone->rising[cone->rising_count++] = f;
}

/* On a cylinder, moves that cancel along its axis can be repeated until they come round. So there
 * every move must advance along it. */
static bool find_edges(bwi_cone *cone)
{
    const bwi_vector sides[] = {bwi_primitive((bwi_vector){-cone->first.y, cone->first.x}),
                                bwi_primitive((bwi_vector){cone->last.y, -cone->last.x})};
    for (size_t i = 0; i < BWI_LENGTH(SIMPLE_FUNCTIONS); i++)
        add_rising(cone, SIMPLE_FUNCTIONS[i]);
    for (size_t i = 0; i < BWI_LENGTH(sides); i++) {
        add_rising(cone, sides[i]);
        cone->edges[i] = sides[i];
    }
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
    *cone = (bwi_cone){.first = bwi_move_vector(moves[0]),
                       .last = bwi_move_vector(moves[0]),
                       .wraps_x = (rules & BW_WRAP_X) != 0,
                       .wraps_y = (rules & BW_WRAP_Y) != 0};
    bool is_pointed = true;
    for (size_t i = 0; i < count && is_pointed; i++) {
        const bwi_move move = moves[i];
        is_pointed = bwi_widen_cone(&cone->first, &cone->last, bwi_move_vector(move));
        cone->span = bwi_hull(cone->span, bwi_square(move.dx, move.dy));
    }
    if (is_pointed && find_edges(cone))
        return BW_OK;
    return BWI_FAIL(context, BW_INVALID,
                    "these moves can form a cycle%s, so paths have no finite count: such moves "
                    "need a fixed length (`walk K`)",
                    is_pointed ? " round the wrapped board" : "");
}
