/* A count on its way from a lattice to a free count: its sides are walls like any other, and each
 * stage leaves fewer. A stage that can fail gives NULL, or a clause that says why. */
#ifndef BW_LATTICE_UNFOLD_WALLED_H
#define BW_LATTICE_UNFOLD_WALLED_H

#include "lattice/bounds.h"
#include "lattice/free_count.h"

enum { BWI_MOST_FREE_TERMS = 4096, BWI_MOST_COEFFICIENT_BITS = 1 << 16 };

#define BWI_TOO_MANY_TERMS "the starts, their images and the ends make too many terms"
#define BWI_TOO_FAR "the starts, ends and walls are too far apart"

#define BWI_TRY_STAGE(call)                                                                        \
    do {                                                                                           \
        const char *const stage_obstacle = (call);                                                 \
        if (stage_obstacle != NULL)                                                                \
            return stage_obstacle;                                                                 \
    } while (0)

typedef struct {
    bw_box box;
    const fmpq *weight; /* of a last move, or NULL */
} bwi_end;

typedef struct {
    size_t dimension;
    bool is_paths, closed, lags;
    bool keeps_axes;           /* an end is tied to its start, or may move */
    bwi_laurent steps, slides; /* their weights times the denominator */
    fmpz denominator;
    bw_point height; /* of paths */
    bwi_laurent starts;
    bwi_end *ends;
    size_t end_count, end_capacity;
    bwi_wall *walls;
    size_t wall_count, wall_capacity;
    bwi_extent extent;
} bwi_walled;

/* ---- reach.c: how far the walks go. A level is a value of normal . x ---- */

/* A level from about here on is no bound at all. */
#define BWI_NO_LEVEL ((bwi_i128)1 << 120)

bwi_i128 bwi_box_level(const bw_box *box, bw_point normal);
bwi_i128 bwi_starts_level(const bwi_walled *w, bw_point normal);
bwi_i128 bwi_ends_level(const bwi_walled *w, bw_point normal);
/* The most that so many moves can gain, which is at least 0. */
bwi_i128 bwi_walled_rise(const bwi_walled *w, bw_point normal, uint64_t moves);
/* The most moves from a square to an end. */
uint64_t bwi_moves_from(const bwi_walled *w, const bw_point *square);
/* Holds each square that a walk can come to within the walls, be it on its way to an end or not. */
bw_box bwi_walled_reach(const bwi_walled *w);
/* Drops the walls that change no count, and fails if a blocked box might. If `ends_matter`, only
 * walks that come to an end are considered. */
const char *bwi_drop_walls(bwi_walled *w, const bwi_boxes *blocked, bool ends_matter);

/* ---- The other stages, in their order. Walls are dropped after the first ---- */

const char *bwi_read_lattice(bwi_walled *w, const bwi_lattice *lattice);
/* Keeps only the coordinates that the walls and the ends depend on. */
const char *bwi_project(bwi_walled *w);
/* Cuts off what lies behind a wall. */
const char *bwi_clip_ends(bwi_walled *w);
/* Sets `images` to these starts and their signed images, times a number that `factor` is divided
 * by. If walks are closed, each image is taken from its start. */
const char *bwi_reflect_starts(bwi_laurent *images, fmpq *factor, const bwi_walled *w);
/* Sets the count's ends or tails. */
const char *bwi_sum_ends(bwi_free_count *count, const bwi_walled *w, const bwi_laurent *images);

#endif
