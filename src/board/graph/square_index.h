/* Finds the number given to a square: through an array over a compact window, or else by hashing.
 */
#ifndef BW_BOARD_GRAPH_SQUARE_INDEX_H
#define BW_BOARD_GRAPH_SQUARE_INDEX_H

#include "board/instance.h"

/* A slot holds 0, or 1 plus the square's place in the caller's list. */
typedef struct {
    bw_rectangle window;
    uint32_t *slots;
    size_t width; /* of the window, or 0 when hashing */
    size_t mask;
} bwi_square_index;

void bwi_square_index_init(bwi_square_index *atlas, bw_rectangle window, double expected_squares);
void bwi_square_index_clear(bwi_square_index *atlas);

/* Makes room for a list of `count` squares. Slots found earlier are then stale. */
void bwi_square_index_reserve(bwi_square_index *atlas, const bwi_vector *list, size_t count);

uint32_t *bwi_square_index_probe(const bwi_square_index *atlas, const bwi_vector *list,
                                 bwi_vector square);

/* For a square inside the window. */
static inline uint32_t *bwi_square_index_slot(const bwi_square_index *atlas, const bwi_vector *list,
                                              bwi_vector square)
{
    if (atlas->width == 0)
        return bwi_square_index_probe(atlas, list, square);
    return &atlas->slots[(size_t)(square.y - atlas->window.y_min) * atlas->width +
                         (size_t)(square.x - atlas->window.x_min)];
}

/* Sorts places in a list of squares from `window` by row, then column. */
void bwi_sort_by_rows(uint32_t *places, size_t count, const bwi_vector *list, bw_rectangle window);

#endif
