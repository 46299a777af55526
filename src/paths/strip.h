/* Paths on a long thin board, as powers of transfer matrices whose states are its short side.
 *
 * Here x runs along the strip and y across it; they are exchanged if need be. The clock is a linear
 * function t = p x + q y, with p not 0, that every move raises. So a row and a tick name at most
 * one square, and a path is a walk in time: a vertex is a row and how far a move has got, and a
 * step is one tick. All that differs from square to square is held in flags on the rows, which are
 * constant over stretches of ticks. */
#ifndef BW_PATHS_STRIP_H
#define BW_PATHS_STRIP_H

#include "board/instance.h"
#include "linear/system.h"

enum { BWI_MAX_LINE_SLIDES = 16 };

typedef struct {
    const char *obstacle;        /* why there is no strip; if NULL, the rest is set */
    double states, edges;        /* at least those of a transfer matrix */
    bwi_i128 first_tick, ticks;  /* the steps by such matrices */
    double events, open_seconds; /* at least the changes of a flag on a row, and their time */

    const bwi_board_instance *instance;
    bool is_transposed, wraps;
    bw_rectangle board, span, starts, ends;
    bw_rectangle box; /* holds every path */
    double rows;
    bwi_vector clock;
    double longest_rise;
    bool has_source; /* else there is just one start, and it is free */
} bwi_strip_layout;

/* For an instance of paths. It allocates nothing, and reads each rectangle only a few times. */
bwi_strip_layout bwi_strip_layout_of(const bwi_board_instance *instance);

static inline bwi_vector bwi_strip_oriented(const bwi_strip_layout *layout, bwi_vector v)
{
    return layout->is_transposed ? (bwi_vector){v.y, v.x} : v;
}

/* The slides in one direction and the steps that they offer too, as multiples of the shortest
 * vector in it. Past the longest step, what they offer depends only on the distance modulo the
 * period. */
typedef struct {
    bwi_vector unit;
    int64_t slides[BWI_MAX_LINE_SLIDES];
    uint32_t slide_count;
    int64_t longest_step; /* or 0 */
    uint32_t weight;      /* of them all, since they share displacements */
    int64_t period;       /* the least common multiple of the slides */
} bwi_slide_line;

/* The squares with one flag form disjoint intervals in each row, so an event toggles it. */
enum { BWI_BLOCKED = 1, BWI_START = 2, BWI_OFF_BOARD = 4, BWI_BEHIND_WALL = 8, BWI_END = 16 };

typedef struct {
    bwi_strip_layout layout;
    size_t rows;
    bwi_move *steps; /* those that no slide offers */
    bwi_slide_line *lines;
    size_t step_count, line_count;
    uint8_t *patterns; /* for each matrix, the flags of all rows */
    size_t pattern_count;
    bwi_stretch *stretches;
    size_t stretch_count;
    size_t longest;     /* of the stretches */
    bool is_one_system; /* all the others are short enough to be unrolled into the graph */
    double stages;      /* the copies of the states that it then has */
} bwi_strip;

/* For a layout with no obstacle, whose instance outlives the strip. Sets *strip unless the cost is
 * refused; free it even if this is cancelled. */
bw_status bwi_strip_open(bwi_strip **strip, const bwi_strip_layout *layout, bw_context *context);
void bwi_strip_free(bwi_strip *strip);

/* For a strip that is one system: the count is term k of this system, which has period 1 and is
 * trimmed but not shrunk. Ends that differ only in their distance along a uniform strip get equal
 * systems. `k` is initialised. Clear the system even after a failure. */
bw_status bwi_strip_system(bwi_system *system, bwi_term_index *k, const bwi_strip *strip,
                           bw_context *context);

/* True only if, for every j >= 0 that leaves N and M at least 0, the count for the end moved back
 * by j strides is term k - j step of that same system, and 0 <= j step <= k. */
bool bwi_strip_index_step(mpz_t step, const bwi_strip *strip, bwi_vector stride);

/* For any strip: the count is the value of this. Clear it even after a failure. */
bw_status bwi_strip_piecewise(bwi_piecewise *piecewise, const bwi_strip *strip,
                              bw_context *context);

#endif
