#include "recurrence/modular/cycle.h"

#include <math.h>

#include <flint/fmpz_mod.h>
#include <flint/fmpz_mod_poly.h>
#include <flint/fmpz_mod_poly_factor.h>
#include <flint/fmpz_poly.h>
#include <flint/fmpz_vec.h>
#include <flint/nmod_poly.h>
#include <flint/nmod_poly_factor.h>

#include "base/context.h"
#include "base/memory.h"
#include "recurrence/modular/finder.h"
#include "recurrence/tuning.h"

static void set_cyclotomic_value(fmpz_t value, ulong m, const fmpz_t prime)
{
    fmpz_poly_t cyclotomic;
    fmpz_poly_init(cyclotomic);
    fmpz_poly_cyclotomic(cyclotomic, m);
    fmpz_poly_evaluate_fmpz(value, cyclotomic, prime);
    fmpz_poly_clear(cyclotomic);
}

/* Notes the degrees of the irreducible factors of one squarefree part. */
static void note_part(bwi_splitting *splitting, const slong *degrees, slong count,
                      slong multiplicity, const fmpz_t prime)
{
    for (slong i = 0; i < count; i++)
        for (slong m = 1; m <= degrees[i]; m++)
            if (degrees[i] % m == 0 && fmpz_is_zero(splitting->values + m))
                set_cyclotomic_value(splitting->values + m, (ulong)m, prime);
    const ulong repetition = (ulong)fmpz_clog(&(fmpz){multiplicity}, prime);
    splitting->repetition = FLINT_MAX(splitting->repetition, repetition);
}

static void split_modulo_word(bwi_splitting *splitting, const fmpz_poly_t g, const fmpz_t prime,
                              slong *degrees)
{
    nmod_poly_t reduced;
    nmod_poly_init(reduced, fmpz_get_ui(prime));
    fmpz_poly_get_nmod_poly(reduced, g);
    nmod_poly_factor_t parts;
    nmod_poly_factor_init(parts);
    nmod_poly_factor_squarefree(parts, reduced);
    for (slong i = 0; i < parts->num; i++) {
        nmod_poly_factor_t by_degree;
        nmod_poly_factor_init(by_degree);
        nmod_poly_factor_distinct_deg(by_degree, parts->p + i, &degrees);
        note_part(splitting, degrees, by_degree->num, parts->exp[i], prime);
        nmod_poly_factor_clear(by_degree);
    }
    nmod_poly_factor_clear(parts);
    nmod_poly_clear(reduced);
}

static void split_modulo_integer(bwi_splitting *splitting, const fmpz_poly_t g, const fmpz_t prime,
                                 slong *degrees)
{
    fmpz_mod_ctx_t field;
    fmpz_mod_ctx_init(field, prime);
    fmpz_mod_poly_t reduced;
    fmpz_mod_poly_init(reduced, field);
    fmpz_mod_poly_set_fmpz_poly(reduced, g, field);
    fmpz_mod_poly_factor_t parts;
    fmpz_mod_poly_factor_init(parts, field);
    fmpz_mod_poly_factor_squarefree(parts, reduced, field);
    for (slong i = 0; i < parts->num; i++) {
        fmpz_mod_poly_factor_t by_degree;
        fmpz_mod_poly_factor_init(by_degree, field);
        fmpz_mod_poly_factor_distinct_deg(by_degree, parts->poly + i, &degrees, field);
        note_part(splitting, degrees, by_degree->num, parts->exp[i], prime);
        fmpz_mod_poly_factor_clear(by_degree, field);
    }
    fmpz_mod_poly_factor_clear(parts, field);
    fmpz_mod_poly_clear(reduced, field);
    fmpz_mod_ctx_clear(field);
}

void bwi_splitting_init(bwi_splitting *splitting, const bwi_quotient *quotient, const fmpz_t prime)
{
    const size_t order = quotient->order;
    const size_t width = quotient->ring.width;
    *splitting = (bwi_splitting){.order = order, .values = _fmpz_vec_init((slong)order + 1)};
    fmpz_poly_t g;
    fmpz_poly_init(g);
    fmpz_poly_set_coeff_ui(g, (slong)order, 1);
    for (size_t i = 0; i < order; i++) {
        fmpz_set_ui_array(g->coeffs + i, quotient->rule + i * width, (slong)width);
        fmpz_neg(g->coeffs + i, g->coeffs + i);
        fmpz_mod(g->coeffs + i, g->coeffs + i, prime);
    }
    while (fmpz_is_zero(g->coeffs + splitting->zero_roots))
        splitting->zero_roots++;
    fmpz_poly_shift_right(g, g, (slong)splitting->zero_roots);

    slong *degrees = bwi_new(order + 1, sizeof(slong));
    if (splitting->zero_roots < order)
        (fmpz_abs_fits_ui(prime) ? split_modulo_word : split_modulo_integer)(splitting, g, prime,
                                                                             degrees);
    bwi_free(degrees);
    fmpz_poly_clear(g);
}

void bwi_splitting_clear(bwi_splitting *splitting)
{
    _fmpz_vec_clear(splitting->values, (slong)splitting->order + 1);
}

/* One power x^p, then about sqrt(d) compositions, and a product for each possible degree. */
double bwi_splitting_seconds(const fmpz_t prime, double order)
{
    mpz_t modulus;
    flint_mpz_init_set_readonly(modulus, prime);
    const double products = (double)fmpz_bits(prime) + BWI_SPLITTING_PRODUCTS * order;
    const double seconds =
        products * BWI_PRODUCTS_PER_MULMOD * bwi_ring_integer_product_seconds(modulus, order);
    flint_mpz_clear_readonly(modulus);
    return seconds;
}

bw_status bwi_split_modulus(bwi_factors *factors, const mpz_t modulus, const char *work,
                            bw_context *context)
{
    fmpz_t n;
    fmpz_init_set_readonly(n, modulus);
    const bw_status status = bwi_factors_multiply(factors, n, BWI_FACTOR_THOROUGH, context);
    fmpz_clear_readonly(n);
    if (status != BW_OK || fmpz_is_one(factors->cofactor))
        return status;
    return BWI_FAIL(context, BW_LIMIT,
                    "%s needs the primes of the modulus, and bounded factoring cannot split a "
                    "factor of %lu bits",
                    work, (unsigned long)fmpz_bits(factors->cofactor));
}

/* Makes the cycle hold modulo this prime power too. */
static void include_prime(bwi_cycle *cycle, const bwi_quotient *quotient, const fmpz_t prime,
                          ulong exponent)
{
    bwi_splitting splitting;
    bwi_splitting_init(&splitting, quotient, prime);
    fmpz_t length;
    fmpz_init(length);
    fmpz_pow_ui(length, prime, splitting.repetition + exponent - 1);
    for (size_t m = 1; m <= splitting.order; m++)
        if (!fmpz_is_zero(splitting.values + m))
            fmpz_mul(length, length, splitting.values + m);
    mpz_t view;
    flint_mpz_init_set_readonly(view, length);
    mpz_lcm(cycle->length, cycle->length, view);
    flint_mpz_clear_readonly(view);
    cycle->start = FLINT_MAX(cycle->start, exponent * splitting.zero_roots);
    fmpz_clear(length);
    bwi_splitting_clear(&splitting);
}

bw_status bwi_cycle_find(bwi_cycle *cycle, const bwi_quotient *quotient, bw_context *context)
{
    bwi_factors factors;
    bwi_factors_init(&factors);
    mpz_init_set_ui(cycle->length, 1);
    cycle->start = 0;
    bw_status status =
        bwi_split_modulus(&factors, quotient->ring.modulus, "a k too large to write out", context);
    const fmpz_factor_struct *primes = factors.primes;
    for (slong i = 0; i < primes->num && status == BW_OK; i++) {
        include_prime(cycle, quotient, primes->p + i, primes->exp[i]);
        status =
            bwi_progress(context, "bounding the period", (double)(i + 1) / (double)primes->num);
    }
    if (status != BW_OK)
        mpz_clear(cycle->length);
    bwi_factors_clear(&factors);
    return status;
}

void bwi_cycle_shorten(mpz_t exponent, const bwi_cycle *cycle, const bwi_term_index *k,
                       uint64_t stride)
{
    mpz_t span;
    mpz_init(span);
    mpz_mul_ui(span, cycle->length, stride);
    bwi_index_residue(exponent, k, span);
    mpz_fdiv_q_ui(exponent, exponent, stride);
    mpz_sub_ui(exponent, exponent, cycle->start);
    mpz_mod(exponent, exponent, cycle->length);
    mpz_add_ui(exponent, exponent, cycle->start);
    mpz_clear(span);
}

/* A prime p^e adds at most (d + e) log2(p) bits to the length. */
bwi_cost bwi_cycle_power_cost(const mpz_t modulus, double order, const bwi_term_index *k)
{
    bwi_factors factors;
    bwi_finder_factors(&factors, modulus);
    double seconds = 0;
    double bits = (double)mpz_sizeinbase(modulus, 2);
    for (slong i = 0; i <= factors.primes->num; i++) {
        const fmpz *base = i < factors.primes->num ? factors.primes->p + i : factors.cofactor;
        if (fmpz_is_one(base))
            continue;
        seconds += bwi_splitting_seconds(base, order) +
                   bwi_factors_cost(base, base == factors.cofactor ? BWI_FACTOR_THOROUGH
                                                                   : BWI_FACTOR_QUICK)
                       .seconds;
        bits += order * (double)fmpz_bits(base);
    }
    bwi_factors_clear(&factors);
    if (k->is_power)
        seconds += (double)mpz_sizeinbase(k->exponent, 2) * BWI_SCALE_OVER_DOT *
                   bwi_gmp_seconds(bits, bits);
    const bwi_cost power = bwi_quotient_power_cost(modulus, order, bits);
    /* Compositions keep about 3 sqrt(d) polynomials. */
    return (bwi_cost){seconds + power.seconds,
                      power.bytes + 4 * pow(order, 1.5) * bwi_ring_element_bytes(modulus)};
}
