/* A count with no walls left: a sum of coefficients of P^k for walks, or of 1/Q for paths. */
#ifndef BW_LATTICE_FREE_COUNT_H
#define BW_LATTICE_FREE_COUNT_H

#include "base/term_index.h"
#include "lattice/lattice.h"

/* ---- Laurent polynomials over the integers. All zeros is 0 ---- */

typedef struct {
    bw_point power;
    fmpz coefficient;
} bwi_monomial;

/* Tidy, its powers rise by bwi_point_compare, and no coefficient is 0. */
typedef struct {
    bwi_monomial *terms;
    size_t count, capacity;
} bwi_laurent;

void bwi_laurent_clear(bwi_laurent *polynomial);
void bwi_laurent_add(bwi_laurent *polynomial, bw_point power, const fmpz_t coefficient);
void bwi_laurent_tidy(bwi_laurent *polynomial);
/* The result is tidy, and may be an operand. */
void bwi_laurent_mul(bwi_laurent *product, const bwi_laurent *a, const bwi_laurent *b);

/* ---- The count ---- */

/* A step's coordinates are within this of 0. */
enum { BWI_LONGEST_FREE_STEP = 1 << 20 };

/* In one dimension: `coefficient` times the sum of c(m) for all m >= from. That is within
 * 2^62 of 0, or it is INT64_MIN, and the sum is P(1)^k. */
typedef struct {
    int64_t from;
    fmpz coefficient;
} bwi_tail;

/* Let c(m) be the coefficient of x^m in P^k, or in the power series 1/Q. The count is
 *
 *     factor / divisor^size * (the sum of e_m c(m) over the terms e_m x^m of `ends`, and the tails)
 *
 * where `size` is k for walks. For paths it is height . m for m = `end`. With no ends and no
 * tails it is 0. A modulus may share a prime with the factor's denominator, though with none of the
 * weights': that is no fault of the input. */
typedef struct {
    size_t dimension; /* 0 to 6: an axis over which the ends are summed may be gone */
    bool is_paths;
    /* Tidy. P is not 0. Q has the constant term 1, and `height` is at least 1 on its other powers.
     */
    bwi_laurent steps;
    bw_point height;
    bwi_laurent ends; /* tidy, and within 2^62 of 0 */
    bwi_tail *tails;  /* only for walks */
    size_t tail_count;
    bool at_most; /* walks: the counts for 0 to k moves are summed */
    bool lags;    /* walks: the last move is in `ends`, so k here is one less than the query's */
    bw_point end; /* paths: the highest of `ends`. They all move as the query's end does */
    fmpq factor;
    fmpz divisor;
} bwi_free_count;

/* With no step or end, and the factor and divisor 1. */
void bwi_free_count_init(bwi_free_count *count);
void bwi_free_count_clear(bwi_free_count *count);

/* Sets a fresh count. Takes a lattice's walls away, by reflection, or since they are out of reach.
 * Gives NULL, or a static clause that says why it cannot. For walks the result holds for every
 * length up to `horizon`, which may be BWI_UNLIMITED. For paths with one end, it holds too for the
 * `horizon` further ends that lie a `stride` apart, on a board that grows with them if
 * `board_grows`. */
typedef struct {
    uint64_t horizon;
    bw_point stride;
    bool board_grows;
    bool may_lag; /* no length is 0, and the caller heeds `lags` */
} bwi_extent;

const char *bwi_lattice_unfold(bwi_free_count *count, const bwi_lattice *lattice,
                               bwi_extent extent);

#endif
