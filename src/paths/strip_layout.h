/* Here x runs along the strip and y across it; they are exchanged if need be. The clock is a linear
 * function t = p x + q y, with p not 0, that every move raises. So a row and a tick name at most
 * one square, and a path is a walk in time: a vertex is a row and how far a move has got, and a
 * step is one tick. All that differs from square to square is held in flags on the rows, which are
 * constant over stretches of ticks. */
#ifndef BW_PATHS_STRIP_LAYOUT_H
#define BW_PATHS_STRIP_LAYOUT_H

#include "board/instance.h"
#include "linear/piecewise.h"

enum { BWI_MAX_STRIP_EDGES = 1 << 26, BWI_MAX_LINE_SLIDES = 16 };

typedef struct {
    const bwi_board_instance *instance;
    bool is_transposed, wraps;
    bw_rectangle board, span, starts, ends;
    bw_rectangle box; /* holds every path */
    double rows;
    bwi_vector clock;
    double longest_rise;
    bwi_i128 first_tick, ticks;
    bool has_source; /* else there is just one start, and it is free */
    double states, edges;
} bwi_strip_layout;

static inline bwi_vector bwi_strip_oriented(const bwi_strip_layout *layout, bwi_vector v)
{
    return layout->is_transposed ? (bwi_vector){v.y, v.x} : v;
}

/* The moves in the direction of a slide, as multiples of the shortest vector in it. Past the
 * longest step, what they offer depends only on the distance modulo the period. */
typedef struct {
    bwi_vector unit;
    int64_t slides[BWI_MAX_LINE_SLIDES];
    uint32_t slide_count;
    int64_t longest_step; /* or 0 */
    int64_t period;       /* the least common multiple of the slides */
} bwi_slide_line;

/* The squares with one flag form disjoint intervals in each row, so an event toggles it. */
enum { BWI_BLOCKED = 1, BWI_START = 2, BWI_OFF_BOARD = 4, BWI_ABOVE_DIAGONAL = 8 };

struct bwi_strip {
    bwi_strip_layout layout;
    size_t rows;
    bwi_vector *steps; /* the moves that lie on no line */
    bwi_slide_line *lines;
    size_t step_count, line_count;
    uint8_t *patterns; /* for each matrix, the flags of all rows */
    size_t pattern_count;
    bwi_stretch *stretches;
    size_t stretch_count;
    size_t longest; /* of the stretches */
};

#endif
