/* Coordinates in which the formula's steps are right and down. The outermost steps u and v become
 * (scale, 0) and (0, scale), where the scale is the least that makes a third step whole. */
#ifndef BW_PATHS_BASIS_H
#define BW_PATHS_BASIS_H

#include "board/question.h"

typedef struct {
    const char *obstacle; /* why the formula cannot apply; if NULL, the rest is set */
    bwi_vector u, v;      /* if all steps are parallel, v is no step but a right angle to u */
    bwi_vector axes[2];   /* the linear functions that give the coordinates, times `unit` */
    bwi_i128 unit;
    int64_t scale;
    bwi_vector third; /* in these coordinates; 0,0 if there is none */
    bool is_flat;
    bool is_forward; /* no step lowers x or y */
    bool is_unit;    /* 1,0 and 0,1, perhaps with 1,1 */
    /* If the diagonal can stop a path, what u adds to x - y and v takes from it; else 0. */
    int64_t diagonal_step;
} bwi_basis;

void bwi_basis_init(bwi_basis *basis, const bw_question *question);

static inline bool bwi_basis_has_third(const bwi_basis *basis)
{
    return basis->third.x != 0 || basis->third.y != 0;
}

/* Paths of i steps u, j steps v and k third steps number (i + j + k)! / (i! j! k!). A run is the
 * sum of `terms` of those, times `sign`. From one to the next k gains the scale, while i and j lose
 * the third step's coordinates. */
typedef struct {
    uint64_t i, j, k, terms;
    int sign;
} bwi_trinomial_run;

/* The paths that move by a, b >= 0. False if there is none. */
bool bwi_trinomial_run_init(bwi_trinomial_run *run, const bwi_basis *basis, int64_t a, int64_t b,
                            int sign);

/* The same run from a later term on. */
static inline bwi_trinomial_run bwi_trinomial_run_from(const bwi_basis *basis,
                                                       bwi_trinomial_run run, uint64_t term)
{
    return (bwi_trinomial_run){run.i - term * (uint64_t)basis->third.x,
                               run.j - term * (uint64_t)basis->third.y,
                               run.k + term * (uint64_t)basis->scale, run.terms - term, run.sign};
}

/* Sets the ratio of a run's second term to its first. */
void bwi_trinomial_run_ratio(mpz_t numerator, mpz_t denominator, const bwi_basis *basis,
                             bwi_trinomial_run run);
/* How many factors that multiplies. */
double bwi_trinomial_run_ratio_factors(const bwi_basis *basis);

#endif
