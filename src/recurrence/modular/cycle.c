#include "recurrence/modular/cycle.h"

#include <math.h>

#include "arith/ring/tuning.h"
#include "base/context.h"
#include "recurrence/modular/finder.h"
#include "recurrence/modular/splitting.h"
#include "recurrence/modular/tuning.h"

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
                    "factor of %lu bits; "
                    "give each prime power as a modulus of its own",
                    work, (unsigned long)fmpz_bits(factors->cofactor));
}

/* Makes the cycle hold modulo this prime power too. See splitting.h. */
static void include_prime(bwi_cycle *cycle, const bwi_quotient *quotient, const fmpz_t prime,
                          ulong exponent)
{
    bwi_splitting splitting;
    bwi_splitting_init(&splitting, quotient, prime);
    fmpz_t length, value;
    fmpz_init(length);
    fmpz_init(value);
    fmpz_pow_ui(length, prime, splitting.repetition + exponent - 1);
    for (size_t m = 1; m <= splitting.order; m++)
        if (splitting.divides_degree[m]) {
            bwi_cyclotomic_value(value, m, prime);
            fmpz_mul(length, length, value);
        }
    mpz_t view;
    flint_mpz_init_set_readonly(view, length);
    mpz_lcm(cycle->length, cycle->length, view);
    flint_mpz_clear_readonly(view);
    cycle->start = FLINT_MAX(cycle->start, exponent * splitting.zero_roots);
    fmpz_clear(length);
    fmpz_clear(value);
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
        bwi_cycle_clear(cycle);
    bwi_factors_clear(&factors);
    return status;
}

void bwi_cycle_clear(bwi_cycle *cycle)
{
    mpz_clear(cycle->length);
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
                   bwi_integer_product_seconds(bits / FLINT_BITS);
    const bwi_cost power = bwi_quotient_power_cost(modulus, order, bits);
    /* Compositions keep about 3 sqrt(d) polynomials. */
    return (bwi_cost){seconds + power.seconds,
                      power.bytes + 4 * pow(order, 1.5) * bwi_ring_element_bytes(modulus)};
}
