/* U modulo p^e with no table. Let G_k(t) be the product of p^k t + i over the i up to p^k that p
 * does not divide. Its coefficient of t^j is a multiple of p^(k j), so only the j below e / k
 * matter; and G_(k + 1)(t) is the product of G_k(p t + d) over the digits d. The integers up to n
 * fall into as many blocks of each length p^k as n's digit k says. */
#include <math.h>

#include <gmp.h>

#include <flint/fmpz.h>
#include <flint/fmpz_poly.h>
#include <flint/fmpz_vec.h>

#include "arith/binomial/integer.h"
#include "arith/binomial/prime_power.h"
#include "arith/binomial/tuning.h"
#include "base/context.h"
#include "base/memory.h"

enum { MAX_LEVELS = 64, FACTORS_PER_REPORT = 1 << 10 };

typedef struct {
    fmpz_t power;
    size_t levels;
    fmpz_poly_t blocks[MAX_LEVELS]; /* G_0(t) = t + 1 stands for any one integer */
} polynomials;

static size_t digit_count(uint64_t n, uint64_t prime)
{
    size_t digits = 1;
    for (; n >= prime; n /= prime)
        digits++;
    return digits;
}

static slong block_length(const bwi_prime_power *q, size_t level)
{
    return level == 0 ? 2 : (slong)((q->exponent + level - 1) / level);
}

static bwi_cost build_cost(const bwi_prime_power *q, bwi_demand demand, uint32_t threads)
{
    (void)threads;
    if (q->exponent == 1 || q->prime_word > BWI_MAX_BLOCK_PRIME)
        return (bwi_cost){INFINITY, 0};
    const double bits = (double)mpz_sizeinbase(q->power, 2);
    bwi_cost cost = {0, 0};
    for (size_t level = 1; level < digit_count(demand.limit, q->prime_word); level++) {
        const double length = (double)block_length(q, level);
        const double products = length * log2(length + 1) + BWI_BLOCK_FACTOR_PRODUCTS;
        cost.seconds += (double)q->prime_word * products * bwi_mul_mod_seconds(bits);
        cost.bytes += length * (2 * bits + BWI_BLOCK_COEFFICIENT_BYTES);
    }
    return cost;
}

static double call_seconds(const bwi_prime_power *q, bwi_demand demand)
{
    double coefficients = 0;
    for (size_t level = 0; level < digit_count(demand.limit, q->prime_word); level++)
        coefficients += (double)block_length(q, level);
    return coefficients * (double)q->prime_word / 2 *
           bwi_mul_mod_seconds((double)mpz_sizeinbase(q->power, 2));
}

static void reduce(fmpz_poly_t polynomial, const fmpz_t power)
{
    fmpz_poly_scalar_mod_fmpz(polynomial, polynomial, power);
}

/* Multiplies up G_k(x + d), cut short, and only then puts p t for x. */
static bw_status build_level(polynomials *made, size_t level, const bwi_prime_power *q,
                             bw_context *context)
{
    fmpz_poly_struct *block = made->blocks[level];
    const uint64_t factors = level == 1 ? q->prime_word - 1 : q->prime_word;
    fmpz_poly_t shifted;
    fmpz_t scale;
    fmpz_poly_init(shifted);
    fmpz_init_set_ui(scale, 1);
    fmpz_poly_set(shifted, made->blocks[level - 1]);
    fmpz_poly_one(block);
    bw_status status = BW_OK;
    for (uint64_t d = 0; d < factors && status == BW_OK; d++) {
        fmpz_poly_mullow(block, block, shifted, block_length(q, level));
        reduce(block, made->power);
        fmpz_poly_taylor_shift(shifted, shifted, scale);
        reduce(shifted, made->power);
        if (d % FACTORS_PER_REPORT == 0)
            status = bwi_progress(context, "factorials", (double)d / (double)factors);
    }
    for (slong j = 1; j < fmpz_poly_length(block); j++) {
        fmpz_mul_ui(scale, scale, q->prime_word);
        fmpz_mul(block->coeffs + j, block->coeffs + j, scale);
    }
    reduce(block, made->power);
    fmpz_poly_clear(shifted);
    fmpz_clear(scale);
    return status;
}

static bw_status build(void **built, const bwi_prime_power *q, bwi_demand demand,
                       bw_context *context)
{
    polynomials *made = bwi_new(1, sizeof *made);
    *built = made;
    fmpz_init(made->power);
    fmpz_set_mpz(made->power, q->power);
    made->levels = digit_count(demand.limit, q->prime_word);
    for (size_t level = 0; level < made->levels; level++)
        fmpz_poly_init(made->blocks[level]);
    fmpz_poly_set_coeff_ui(made->blocks[0], 0, 1);
    fmpz_poly_set_coeff_ui(made->blocks[0], 1, 1);
    for (size_t level = 1; level < made->levels; level++)
        BWI_TRY(build_level(made, level, q, context));
    return BW_OK;
}

static void release(void *built)
{
    polynomials *made = built;
    for (size_t level = 0; level < made->levels; level++)
        fmpz_poly_clear(made->blocks[level]);
    fmpz_clear(made->power);
    bwi_free(made);
}

static void get(mpz_t product, const void *built, const bwi_prime_power *q, uint64_t n)
{
    const polynomials *made = built;
    fmpz_t total;
    fmpz_t value;
    fmpz_init_set_ui(total, 1);
    fmpz_init(value);
    for (size_t level = 0; n > 0; level++, n /= q->prime_word) {
        const fmpz_poly_struct *block = made->blocks[level];
        for (uint64_t t = n - n % q->prime_word; t < n; t++) {
            fmpz_zero(value);
            for (slong j = fmpz_poly_degree(block); j >= 0; j--) {
                fmpz_mul_ui(value, value, t);
                fmpz_add(value, value, block->coeffs + j);
            }
            fmpz_mul(total, total, value);
            fmpz_mod(total, total, made->power);
        }
    }
    fmpz_get_mpz(product, total);
    fmpz_clear(total);
    fmpz_clear(value);
}

const bwi_factorial_method BWI_BLOCK_POLYNOMIALS = {build_cost, call_seconds, build, release, get};
