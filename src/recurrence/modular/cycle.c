#include "recurrence/modular/cycle.h"

#include <flint/fmpz_mod.h>
#include <flint/fmpz_mod_poly.h>
#include <flint/fmpz_mod_poly_factor.h>
#include <flint/nmod_poly_factor.h>

#include "recurrence/tuning.h"

BWI_ALLOW_TEMPORARY(nmod_poly_factor)

/* Both list the degrees of g's irreducible factors modulo the prime, and give the largest
 * multiplicity. */
static slong split_modulo_word(slong *degrees, const fmpz_poly_t g, const fmpz_t prime)
{
    BWI_TEMPORARY(nmod_poly, reduced, fmpz_get_ui(prime));
    BWI_TEMPORARY(nmod_poly_factor, parts);
    fmpz_poly_get_nmod_poly(reduced, g);
    nmod_poly_factor_squarefree(parts, reduced);
    slong multiplicity = 1;
    for (slong i = 0; i < parts->num; i++) {
        BWI_TEMPORARY(nmod_poly_factor, by_degree);
        nmod_poly_factor_distinct_deg(by_degree, parts->p + i, &degrees);
        degrees += by_degree->num;
        multiplicity = FLINT_MAX(multiplicity, parts->exp[i]);
    }
    return multiplicity;
}

static slong split_modulo_integer(slong *degrees, const fmpz_poly_t g, const fmpz_t prime)
{
    fmpz_mod_ctx_t field;
    fmpz_mod_ctx_init(field, prime);
    fmpz_mod_poly_t reduced;
    fmpz_mod_poly_init(reduced, field);
    fmpz_mod_poly_set_fmpz_poly(reduced, g, field);
    fmpz_mod_poly_factor_t parts;
    fmpz_mod_poly_factor_init(parts, field);
    fmpz_mod_poly_factor_squarefree(parts, reduced, field);
    slong multiplicity = 1;
    for (slong i = 0; i < parts->num; i++) {
        fmpz_mod_poly_factor_t by_degree;
        fmpz_mod_poly_factor_init(by_degree, field);
        fmpz_mod_poly_factor_distinct_deg(by_degree, parts->poly + i, &degrees, field);
        degrees += by_degree->num;
        multiplicity = FLINT_MAX(multiplicity, parts->exp[i]);
        fmpz_mod_poly_factor_clear(by_degree, field);
    }
    fmpz_mod_poly_factor_clear(parts, field);
    fmpz_mod_poly_clear(reduced, field);
    fmpz_mod_ctx_clear(field);
    return multiplicity;
}

/* The list ends with 0. */
static bool divides_any(ulong m, const slong *degrees)
{
    while (*degrees != 0 && (ulong)*degrees % m != 0)
        degrees++;
    return *degrees != 0;
}

uint64_t bwi_cycle_factors(fmpz_factor_t length, const bwi_quotient *quotient, const fmpz_t prime,
                           ulong exponent)
{
    const size_t order = quotient->order;
    const size_t width = quotient->ring->width;
    BWI_TEMPORARY(fmpz_poly, g);
    fmpz_poly_set_coeff_ui(g, (slong)order, 1);
    for (size_t i = 0; i < order; i++) {
        fmpz_set_ui_array(g->coeffs + i, quotient->rule + i * width, (slong)width);
        fmpz_neg(g->coeffs + i, g->coeffs + i);
    }
    size_t zero_roots = 0;
    while (fmpz_divisible(g->coeffs + zero_roots, prime))
        zero_roots++;
    fmpz_poly_shift_right(g, g, (slong)zero_roots);

    BWI_FREED slong *degrees = bwi_new(order + 1, sizeof *degrees);
    fmpz multiplicity = 1;
    if (zero_roots < order)
        multiplicity =
            (fmpz_abs_fits_ui(prime) ? split_modulo_word : split_modulo_integer)(degrees, g, prime);
    length->sign = 1;
    _fmpz_factor_append(length, prime, (ulong)fmpz_clog(&multiplicity, prime) + exponent - 1);
    BWI_TEMPORARY(fmpz_poly, cyclotomic);
    BWI_TEMPORARY(fmpz, value);
    for (ulong m = 1; m <= order; m++)
        if (divides_any(m, degrees)) {
            fmpz_poly_cyclotomic(cyclotomic, m);
            fmpz_poly_evaluate_fmpz(value, cyclotomic, prime);
            _fmpz_factor_append(length, value, 1);
        }
    return exponent * zero_roots;
}

/* One power x^p, then about sqrt(d) compositions, and a product for each possible degree. */
double bwi_cycle_factors_seconds(const fmpz_t prime, double order)
{
    BWI_TEMPORARY(mpz, modulus);
    fmpz_get_mpz(modulus, prime);
    const double products = (double)fmpz_bits(prime) + BWI_SPLITTING_PRODUCTS * order;
    return products * BWI_PRODUCTS_PER_MULMOD * bwi_ring_integer_product_seconds(modulus, order);
}

bw_status bwi_split_modulus(bwi_factors *factors, const mpz_t modulus, const char *work,
                            bw_context *context)
{
    bwi_factors_init(factors);
    BWI_TEMPORARY(fmpz, n);
    fmpz_set_mpz(n, modulus);
    BWI_TRY(bwi_factors_multiply(factors, n, BWI_FACTOR_THOROUGH, context));
    if (fmpz_is_one(factors->cofactor))
        return BW_OK;
    return BWI_FAIL(context, BW_LIMIT,
                    "%s needs the primes of the modulus, and bounded factoring cannot split a "
                    "factor of %lu bits",
                    work, (unsigned long)fmpz_bits(factors->cofactor));
}
