/* The sum of a(n) x^(-n-1) is U / P. With P = F G, the share of F is V / F, where V G = U modulo F.
 * The inverse of G has a resultant for its denominator, nearly all of which cancels in V when the
 * factors come from a symmetry. So V itself is found modulo primes, until an exact test passes. */
#include "recurrence/exact/fraction.h"

#include <flint/fmpq.h>
#include <flint/fmpz_vec.h>
#include <flint/nmod_poly.h>
#include <flint/ulong_extras.h>

#include "recurrence/exact/thresholds.h"

typedef struct {
    const fmpz_poly_struct *factor;
    fmpz_poly_t cofactor, numerator;
    fmpz_poly_t image; /* V modulo the primes so far */
    fmpz_t modulus;
} congruence;

/* A prime that divides the resultant is passed over. */
static void add_prime(congruence *problem, ulong prime)
{
    enum { FACTOR, COFACTOR, NUMERATOR, GCD, INVERSE, UNUSED, COUNT };
    nmod_poly_t images[COUNT];
    for (int i = 0; i < COUNT; i++)
        nmod_poly_init(images[i], prime);
    fmpz_poly_get_nmod_poly(images[FACTOR], problem->factor);
    fmpz_poly_get_nmod_poly(images[COFACTOR], problem->cofactor);
    fmpz_poly_get_nmod_poly(images[NUMERATOR], problem->numerator);
    nmod_poly_xgcd(images[GCD], images[INVERSE], images[UNUSED], images[COFACTOR], images[FACTOR]);
    if (nmod_poly_degree(images[GCD]) == 0) {
        nmod_poly_mul(images[NUMERATOR], images[NUMERATOR], images[INVERSE]);
        nmod_poly_rem(images[NUMERATOR], images[NUMERATOR], images[FACTOR]);
        if (fmpz_is_one(problem->modulus))
            fmpz_poly_set_nmod_poly_unsigned(problem->image, images[NUMERATOR]);
        else
            fmpz_poly_CRT_ui(problem->image, problem->image, problem->modulus, images[NUMERATOR],
                             0);
        fmpz_mul_ui(problem->modulus, problem->modulus, prime);
    }
    for (int i = 0; i < COUNT; i++)
        nmod_poly_clear(images[i]);
}

/* Guesses V = share / denominator from its image. */
static bool reconstruct(fmpz_poly_t share, fmpz_t denominator, const congruence *problem)
{
    fmpz_t residue;
    fmpq_t fraction;
    fmpz_init(residue);
    fmpq_init(fraction);
    fmpz_one(denominator);
    bool plausible = !fmpz_is_one(problem->modulus);
    for (slong i = 0; plausible && i < problem->image->length; i++) {
        fmpz_mul(residue, problem->image->coeffs + i, denominator);
        fmpz_mod(residue, residue, problem->modulus);
        plausible = fmpq_reconstruct_fmpz(fraction, residue, problem->modulus);
        fmpz_mul(denominator, denominator, fmpq_denref(fraction));
        plausible = plausible && 2 * fmpz_bits(denominator) < fmpz_bits(problem->modulus);
    }
    if (plausible) {
        fmpz_poly_scalar_mul_fmpz(share, problem->image, denominator);
        fmpz_poly_scalar_smod_fmpz(share, share, problem->modulus);
    }
    fmpz_clear(residue);
    fmpq_clear(fraction);
    return plausible;
}

static bool solves(const congruence *problem, const fmpz_poly_t share, const fmpz_t denominator)
{
    fmpz_poly_t error;
    fmpz_poly_init(error);
    fmpz_poly_mul(error, share, problem->cofactor);
    fmpz_poly_scalar_submul_fmpz(error, problem->numerator, denominator);
    fmpz_poly_rem(error, error, problem->factor);
    const bool exact = fmpz_poly_is_zero(error);
    fmpz_poly_clear(error);
    return exact;
}

static bool solve(fmpz_poly_t share, fmpz_t denominator, congruence *problem)
{
    const slong most_bits =
        BWI_FRACTION_BITS + 4 * FLINT_ABS(fmpz_poly_max_bits(problem->numerator));
    ulong prime = UWORD(1) << 58;
    for (slong used = 0, wanted = 2; (slong)fmpz_bits(problem->modulus) < most_bits;
         wanted += wanted / 2) {
        for (; used < wanted; used++) {
            prime = n_nextprime(prime, 1);
            add_prime(problem, prime);
        }
        if (reconstruct(share, denominator, problem) && solves(problem, share, denominator))
            return true;
    }
    return false;
}

/* Expands share / polynomial in powers of 1 / x. */
static void set_terms(bwi_linear_recurrence *part, fmpz_poly_t share)
{
    const slong order = bwi_recurrence_order(part);
    fmpz_poly_shift_left(share, share, order);
    fmpz_poly_div(share, share, part->polynomial);
    for (slong n = 0; n < order; n++)
        fmpz_poly_get_coeff_fmpz(part->terms + n, share, order - 1 - n);
}

bool bwi_partial_fraction(bwi_linear_recurrence *part, fmpz_t denominator,
                          const bwi_linear_recurrence *whole)
{
    congruence problem = {.factor = part->polynomial};
    fmpz_poly_t share;
    fmpz_poly_init(share);
    fmpz_poly_init(problem.cofactor);
    fmpz_poly_init(problem.numerator);
    fmpz_poly_init(problem.image);
    fmpz_init_set_ui(problem.modulus, 1);
    fmpz_poly_div(problem.cofactor, whole->polynomial, part->polynomial);
    bwi_pole_numerator(problem.numerator, whole->polynomial, whole->terms + whole->preperiod);

    const bool solved = solve(share, denominator, &problem);
    if (solved)
        set_terms(part, share);

    fmpz_poly_clear(share);
    fmpz_poly_clear(problem.cofactor);
    fmpz_poly_clear(problem.numerator);
    fmpz_poly_clear(problem.image);
    fmpz_clear(problem.modulus);
    return solved;
}
