/* The rules of movement: which squares are one move from a square. */
#ifndef BW_BOARD_MOVE_GENERATOR_H
#define BW_BOARD_MOVE_GENERATOR_H

#include "board/instance.h"

/* How a search moves. A folded axis is one along which the question never changes within reach, so
 * that a walker may as well not move along it. */
typedef struct {
    bool backward, fold_x, fold_y;
} bwi_heading;

typedef struct bwi_ray bwi_ray;

typedef struct {
    const bwi_board_instance *instance;
    bw_rectangle window; /* the squares that matter; at first, the board */
    bool onto_blocked;   /* backward to a free start */
    bwi_ray *rays;
    /* What the last call found: a square for each legal displacement, and the moves that leave. */
    bwi_vector *landings;
    size_t count, capacity;
    uint32_t exits;
} bwi_move_generator;

void bwi_move_generator_init(bwi_move_generator *generator, const bwi_board_instance *instance,
                             bwi_heading heading);
void bwi_move_generator_clear(bwi_move_generator *generator);

/* False if there are more than `most` landings. */
bool bwi_move_generator_list(bwi_move_generator *generator, bwi_vector from, size_t most);

#endif
