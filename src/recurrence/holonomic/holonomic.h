/* Sequences with polynomial coefficients (holonomic, or P-recursive), as first-order systems. */
#ifndef BW_RECURRENCE_HOLONOMIC_HOLONOMIC_H
#define BW_RECURRENCE_HOLONOMIC_HOLONOMIC_H

#include "base/algebra.h"
#include "base/term_index.h"

#include <flint/fmpz_mat.h>
#include <flint/fmpz_poly_mat.h>

BWI_ALLOW_TEMPORARY(fmpz_mat)

/* ---- A matrix of rational functions of t, over one denominator ---- */

typedef struct {
    fmpz_poly_mat_t numerator;
    fmpz_poly_t denominator;
} bwi_rational_matrix;

/* Zeros over 1. */
void bwi_rational_matrix_init(bwi_rational_matrix *matrix, slong rows, slong columns);
void bwi_rational_matrix_clear(bwi_rational_matrix *matrix);
/* A new matrix, whose value at t is the other's at origin + t. */
bwi_rational_matrix bwi_rational_matrix_from(const bwi_rational_matrix *matrix, uint64_t origin);

static inline slong bwi_rows_of(const bwi_rational_matrix *matrix)
{
    return fmpz_poly_mat_nrows(matrix->numerator);
}

static inline slong bwi_columns_of(const bwi_rational_matrix *matrix)
{
    return fmpz_poly_mat_ncols(matrix->numerator);
}

/* Its parts are the numerator's entries by rows, and then the denominator. */
static inline slong bwi_parts_of(const bwi_rational_matrix *matrix)
{
    return bwi_rows_of(matrix) * bwi_columns_of(matrix) + 1;
}

const fmpz_poly_struct *bwi_part_of(const bwi_rational_matrix *matrix, slong i);
fmpz_poly_struct *bwi_part_to_set(bwi_rational_matrix *matrix, slong i);
/* Divides them by their gcd. */
void bwi_rational_matrix_cancel(bwi_rational_matrix *matrix);

/* The least integer root, from `from` on, of a polynomial that is not 0; or BWI_UNLIMITED. */
uint64_t bwi_next_root(const fmpz_poly_t polynomial, uint64_t from);
/* One more than the greatest such root below `end`, or 0 if none is from 0 on. */
uint64_t bwi_after_roots(const fmpz_poly_t polynomial, uint64_t end);

/* ---- A chain: one number, as products of such matrices ---- */

#define BWI_NO_SOURCE SIZE_MAX

/* Its vector is M(steps - 1) ... M(1) M(0) times that of an earlier leg, or times the vector (1) if
 * it has no source. M is square unless there is one step, and has no pole at any of them. */
typedef struct {
    bwi_rational_matrix matrix;
    uint64_t steps; /* at least 1, and below 2^62 */
    size_t source;
} bwi_leg;

/* The number is the sum of the legs that are the source of none. Each of those has one row. All
 * zeros is the number 0. */
typedef struct {
    bwi_leg *legs;
    size_t count, capacity;
    bool is_integral;   /* every vector on the way, after any step, is known to be of integers */
    bool has_fractions; /* they are known not to be */
    double bits;        /* an estimate for the longest entry of those, in lowest terms */
} bwi_chain;

void bwi_chain_clear(bwi_chain *chain);
/* Takes over the matrix, and gives the leg's number. */
size_t bwi_chain_add(bwi_chain *chain, bwi_rational_matrix matrix, uint64_t steps, size_t source);
/* The same for a square matrix, which goes by a smaller one if it sends a constant vector to 0. */
size_t bwi_chain_add_reduced(bwi_chain *chain, bwi_rational_matrix matrix, uint64_t steps,
                             size_t source);
/* Of all its legs. */
double bwi_chain_steps(const bwi_chain *chain);
/* A new array: for each leg, the last one that it is the source of, or 0. */
size_t *bwi_chain_last_uses(const bwi_chain *chain);

/* ---- A sequence ---- */

/* a(n) is initial[n] for n < count. After that, a(count + t) = reading(t) v(t), where v(0) is
 * `start`, a constant column, and v(t + 1) = step(t) v(t). */
typedef struct {
    fmpq *initial;
    size_t count;
    bwi_rational_matrix start, step, reading;
    /* The terms before this index meet no pole. Only a user's equation has such an end: for any
     * other sequence it is BWI_UNLIMITED. */
    uint64_t length;
    bool is_integral;     /* as in a chain */
    bool has_fractions;   /* among its first few hundred terms, if it is a user's equation */
    double bits_per_term; /* of v, or 0 if that is not known */
    double factorials;    /* v has this power of n! besides */
} bwi_holonomic;

/* Zeros, with no end. */
void bwi_holonomic_init(bwi_holonomic *sequence, size_t count, slong order);
void bwi_holonomic_clear(bwi_holonomic *sequence);

/* Sets an empty chain to a term before the end, whose index is below 2^62. */
void bwi_holonomic_term(bwi_chain *chain, const bwi_holonomic *sequence, uint64_t index);

#endif
