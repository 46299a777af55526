/* Maps of the board that keep the moves, the blocked squares and the starts. Closed walks from
 * squares that they exchange are equally many. */
#ifndef BW_BOARD_GRAPH_SYMMETRY_H
#define BW_BOARD_GRAPH_SYMMETRY_H

#include "board/instance.h"

typedef struct {
    uint32_t turns;        /* a bit for each of the 8 rotations and reflections */
    bool shift_x, shift_y; /* every shift along an axis that wraps */
    bwi_vector corner;     /* the board's greatest x and y */
    double order;          /* the number of maps: no orbit is larger */
    bw_rectangle window;   /* holds the first square of each orbit */
} bwi_symmetry;

/* Whether each rectangle that meets the window runs right across it, along one axis. */
bool bwi_is_striped(const bwi_region *region, bw_rectangle window, bool is_y);

/* Only the identity if `is_plain`. */
bwi_symmetry bwi_symmetry_of(const bwi_board_instance *instance, bool is_plain);

/* For a square of the window: the size of its orbit if it is the first, and else 0. */
double bwi_symmetry_weight(const bwi_symmetry *symmetry, bwi_vector square);

#endif
