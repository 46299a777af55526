/* The directions that a question's moves span. They form no cycle just when they lie in an open
 * half-plane. A lame step comes only with a piece, and so with its opposite: no path has one. */
#ifndef BW_BOARD_CONE_H
#define BW_BOARD_CONE_H

#include "board/geometry.h"

enum { BWI_MAX_RISING = 10 };

typedef struct {
    bwi_vector first, last; /* the outermost moves: bwi_cross(first, last) >= 0 */
    /* Linear functions that no move lowers, each with coprime components. Those along the axes come
     * first. */
    bwi_vector rising[BWI_MAX_RISING];
    size_t rising_count;
    bwi_vector edges[2]; /* two of them, or one twice, whose sum every move raises */
    bw_rectangle span;   /* of the moves and 0,0 */
    bool wraps_x, wraps_y;
} bwi_cone;

/* Sets only `first`, `last` and `span`. False if the moves lie in no open half-plane. */
bool bwi_cone_span(bwi_cone *cone, const bwi_move *moves, size_t count);

/* BW_INVALID if the moves can form a cycle under these rules of a question. */
bw_status bwi_cone_init(bwi_cone *cone, const bwi_move *moves, size_t count, uint32_t rules,
                        bw_context *context);

/* Every move raises this. For coordinates within 2^62 of 0. */
static inline bwi_i128 bwi_cone_height(const bwi_cone *cone, bwi_vector square)
{
    return bwi_dot(cone->edges[0], square) + bwi_dot(cone->edges[1], square);
}

/* Widens first..last to hold a vector. False if they then lie in no open half-plane. */
bool bwi_widen_cone(bwi_vector *first, bwi_vector *last, bwi_vector added);

#endif
