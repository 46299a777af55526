/* Walks on a box whose moves factor along its axes. Each axis has a transfer matrix of its own, and
 * the board's is their sum or their product, plus a constant, all over a divisor. */
#ifndef BW_LATTICE_AXES_AXES_H
#define BW_LATTICE_AXES_AXES_H

#include "lattice/lattice.h"
#include "recurrence/modular/quotient.h"

enum { BWI_AXIS_DOWN, BWI_AXIS_STAY, BWI_AXIS_UP, BWI_AXIS_MOVES };

/* A line or a cycle with steps of -1, 0 and 1, or a rook's line. */
typedef struct {
    bwi_i128 low, length; /* an open side is a wall that no walk comes to */
    bool wraps, slides;
    bool is_even; /* the eigenvectors that a flip negates play no part */
    fmpz weights[BWI_AXIS_MOVES];
    double order; /* the eigenvalues that play a part */
    size_t kin;   /* the axes that have the same ones; 0 if an earlier axis does */
} bwi_axis_factor;

typedef struct {
    const bwi_lattice *lattice;
    bwi_axis_factor at[BW_MAX_DIMENSION];
    bool is_product;
    fmpz constant, divisor;
    double order;                /* of a recurrence */
    double start_bits, row_bits; /* term n has at most start_bits + n row_bits */
} bwi_axes;

/* Gives NULL, or a clause that says why the walks do not factor. Clear the result in any case. The
 * lattice outlives it. */
const char *bwi_axes_init(bwi_axes *axes, const bwi_lattice *lattice);
void bwi_axes_clear(bwi_axes *axes);

/* ---- Modulo M. Term n is the count times divisor^n, over the starts' weight ---- */

/* Whether M has the inverses for so many terms. */
bool bwi_axes_allow(const bwi_axes *axes, double count, const fmpz_t least_prime,
                    const mpz_t modulus);

/* The first `count` terms; and if `rule` is not NULL, the recurrence, whose order is then below
 * `count`. It does not admit its cost. */
bw_status bwi_axes_terms(ulong *terms, bwi_quotient *rule, const bwi_axes *axes, size_t count,
                         const bwi_ring *ring, bw_context *context);
bwi_cost bwi_axes_terms_cost(const bwi_axes *axes, double count, bool with_rule,
                             const mpz_t modulus);

#endif
