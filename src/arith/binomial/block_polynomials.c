/* U modulo p^e with no table. Let G_k(t) be the product of p^k t + i over the i up to p^k that p
 * does not divide. Its coefficient of t^j is a multiple of p^(k j), so only the j below e / k
 * matter; and G_(k + 1)(t) is the product of G_k(p t + d) over the digits d. The integers up to n
 * fall into as many blocks of each length p^k as n's digit k says. */
#include <gmp.h>

#include <flint/fmpz.h>
#include <flint/fmpz_poly.h>

#include "arith/binomial/prime_power.h"
#include "base/job.h"
#include "base/memory.h"

/* The work is in proportion to the prime. Each factor has an overhead, counted in products, and
 * each coefficient has one in bytes. */
enum { MAX_PRIME = 10000000, FACTOR_PRODUCTS = 4, COEFFICIENT_BYTES = 200, MAX_LEVELS = 64 };

typedef struct {
    fmpz_t power;
    size_t levels;
    fmpz_poly_t blocks[MAX_LEVELS]; /* G_0(t) = t + 1 stands for any one integer */
} polynomials;

static slong block_length(const bwi_prime_power *q, size_t level)
{
    return level == 0 ? 2 : (slong)((q->exponent + level - 1) / level);
}

static double factor_seconds(const bwi_prime_power *q, size_t level)
{
    const double length = (double)block_length(q, level);
    return (length * log2(length + 1) + FACTOR_PRODUCTS) * q->product_seconds;
}

static bwi_cost build_cost(const bwi_prime_power *q, bwi_demand demand, uint32_t threads)
{
    (void)threads;
    if (q->exponent == 1 || q->prime_word > MAX_PRIME)
        return (bwi_cost){INFINITY, 0};
    const double bits = (double)mpz_sizeinbase(q->power, 2);
    bwi_cost cost = {0, 0};
    for (size_t level = 1; level < bwi_prime_digits(q, demand.limit); level++) {
        cost.seconds += (double)q->prime_word * factor_seconds(q, level);
        cost.bytes += (double)block_length(q, level) * (2 * bits + COEFFICIENT_BYTES);
    }
    return cost;
}

static double call_seconds(const bwi_prime_power *q, bwi_demand demand)
{
    double coefficients = 0;
    for (size_t level = 0; level < bwi_prime_digits(q, demand.limit); level++)
        coefficients += (double)block_length(q, level);
    return coefficients * (double)q->prime_word / 2 * q->product_seconds;
}

/* Multiplies up G_k(x + d), cut short, and only then puts p t for x. */
static void build_level(polynomials *made, size_t level, const bwi_prime_power *q, bwi_job *job)
{
    fmpz_poly_struct *block = made->blocks[level];
    const uint64_t factors = level == 1 ? q->prime_word - 1 : q->prime_word;
    fmpz_poly_t shifted;
    fmpz_t scale;
    fmpz_poly_init(shifted);
    fmpz_init_set_ui(scale, 1);
    fmpz_poly_set(shifted, made->blocks[level - 1]);
    fmpz_poly_one(block);
    const double seconds = factor_seconds(q, level);
    for (uint64_t d = 0; d < factors && job->status == BW_OK; d++) {
        fmpz_poly_mullow(block, block, shifted, block_length(q, level));
        fmpz_poly_scalar_mod_fmpz(block, block, made->power);
        fmpz_poly_taylor_shift(shifted, shifted, scale);
        fmpz_poly_scalar_mod_fmpz(shifted, shifted, made->power);
        (void)bwi_job_advance(job, seconds, (double)d / (double)factors);
    }
    for (slong j = 1; j < fmpz_poly_length(block); j++) {
        fmpz_mul_ui(scale, scale, q->prime_word);
        fmpz_mul(block->coeffs + j, block->coeffs + j, scale);
    }
    fmpz_poly_scalar_mod_fmpz(block, block, made->power);
    fmpz_poly_clear(shifted);
    fmpz_clear(scale);
}

static bw_status build(void **built, const bwi_prime_power *q, bwi_demand demand,
                       bw_context *context)
{
    polynomials *made = bwi_new(1, sizeof *made);
    *built = made;
    fmpz_init(made->power);
    fmpz_set_mpz(made->power, q->power);
    made->levels = bwi_prime_digits(q, demand.limit);
    for (size_t level = 0; level < made->levels; level++)
        fmpz_poly_init(made->blocks[level]);
    fmpz_poly_set_coeff_ui(made->blocks[0], 0, 1);
    fmpz_poly_set_coeff_ui(made->blocks[0], 1, 1);
    bwi_job job = bwi_job_of(context, "factorials");
    for (size_t level = 1; level < made->levels; level++)
        build_level(made, level, q, &job);
    return job.status;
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
