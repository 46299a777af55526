/* Paths past long borders, modulo anything, by divide and conquer.
 *
 * The steps lie on one line, so each is u + d w for some d from 0 to a degree D. After t steps a
 * path is on start + t u + c w, for a place c. The counts of one tick t are a polynomial, which a
 * step multiplies by P, the sum of the z^d. So counts that can meet no obstacle in the next s ticks
 * are multiplied by P^s at once. The others go s / 2 ticks twice, in the same way. Nothing is
 * divided, so any modulus serves. */
#ifndef BW_PATHS_STAIRCASES_H
#define BW_PATHS_STAIRCASES_H

#include "base/cost.h"
#include "board/instance.h"

typedef struct {
    const bwi_board_instance *instance;
    bwi_vector start, u, w;
    int64_t degree;
    int64_t ticks, place; /* of the end */
    bw_rectangle box;     /* holds every path */
    int cut_sides;        /* on how many a wall or an edge of the board may stop a path */
} bwi_staircases;

/* Gives NULL, or why the method cannot apply. */
const char *bwi_staircases_init(bwi_staircases *stairs, const bwi_board_instance *instance);

/* Pricing takes a time linear in the blocked rectangles, and the count takes at least this. */
double bwi_staircases_least_seconds(const bwi_staircases *stairs);
bwi_cost bwi_staircases_cost(const bwi_staircases *stairs, mpz_srcptr modulus);

/* The caller admits the cost. */
bw_status bwi_staircases_count(mpz_t count, const bwi_staircases *stairs, mpz_srcptr modulus,
                               bw_context *context);

/* ---- Shared by its files ---- */

/* A square that no path may land on. */
typedef struct {
    int32_t tick, place;
} bwi_trap;

typedef struct {
    bwi_trap *at;
    size_t count;
} bwi_traps;

/* The places of a tick that lie between the start and the end. */
static inline bwi_interval bwi_staircases_places(const bwi_staircases *stairs, int64_t tick)
{
    return (bwi_interval){FLINT_MAX(0, stairs->place - stairs->degree * (stairs->ticks - tick)),
                          FLINT_MIN(stairs->place, stairs->degree * tick)};
}

/* By rising place, some perhaps twice. Among them is the first square that any path goes wrong on.
 * Release them with bwi_free. */
bwi_traps bwi_staircases_traps(const bwi_staircases *stairs);

typedef struct {
    double traps;  /* at least their number */
    double length; /* about how many ticks they run along, all together */
    double chains; /* about how many separate lines they form */
    double area;   /* about how many free squares paths can visit */
} bwi_borders;

bwi_borders bwi_staircases_borders(const bwi_staircases *stairs);

#endif
