/* U modulo p^e with no table. Let G_k(t) be the product of p^k t + i over the i up to p^k that p
 * does not divide. Its coefficient of t^j is a multiple of p^(k j), so only the j below e / k
 * matter; and G_(k + 1)(t) is the product of G_k(p t + d) over the digits d. The integers up to n
 * fall into as many blocks of each length p^k as n's digit k says. G_0(t) = t + 1 stands for any
 * one integer. What is built is the coefficients of each G_k in turn, each as long as p^e. */
#include "arith/binomial/factorials.h"

/* The work is in proportion to the prime. Each factor has an overhead, counted in products, and
 * each coefficient has one in bytes. */
enum { MAX_PRIME = 10000000, FACTOR_PRODUCTS = 4, COEFFICIENT_BYTES = 200 };

static slong block_length(const bwi_prime_power *q, size_t level)
{
    return level == 0 ? 2 : (slong)((q->exponent + level - 1) / level);
}

static double factor_seconds(const bwi_prime_power *q, size_t level)
{
    const double length = (double)block_length(q, level);
    return (length * log2(length + 1) + FACTOR_PRODUCTS) * q->product_seconds;
}

static size_t coefficient_count(const bwi_prime_power *q, size_t levels)
{
    size_t count = 0;
    for (size_t level = 0; level < levels; level++)
        count += (size_t)block_length(q, level);
    return count;
}

static bwi_factorial_price price(const bwi_prime_power *q, bwi_demand demand, uint32_t threads)
{
    (void)threads;
    if (q->exponent == 1 || q->prime_word > MAX_PRIME)
        return (bwi_factorial_price){.build = BWI_OUT_OF_REACH};
    const size_t levels = bwi_prime_digits(q, demand.limit);
    const double bits = (double)mpz_sizeinbase(q->power, 2);
    bwi_cost cost = {0, 0};
    for (size_t level = 1; level < levels; level++) {
        cost.seconds += (double)q->prime_word * factor_seconds(q, level);
        cost.bytes += (double)block_length(q, level) * (2 * bits + COEFFICIENT_BYTES);
    }
    const double products = (double)coefficient_count(q, levels) * (double)q->prime_word / 2;
    return (bwi_factorial_price){cost, products * q->product_seconds};
}

/* From the level below: multiplies up G_k(x + d), cut short, and only then puts p t for x. */
static void raise_block(fmpz_poly_t block, size_t level, const bwi_prime_power *q, bwi_job *job)
{
    const uint64_t factors = level == 1 ? q->prime_word - 1 : q->prime_word;
    BWI_TEMPORARY(fmpz_poly, shifted);
    BWI_TEMPORARY(fmpz, scale);
    BWI_TEMPORARY(fmpz, power);
    fmpz_one(scale);
    fmpz_set_mpz(power, q->power);
    fmpz_poly_swap(shifted, block);
    fmpz_poly_one(block);
    const double seconds = factor_seconds(q, level);
    for (uint64_t d = 0; d < factors && job->status == BW_OK; d++) {
        fmpz_poly_mullow(block, block, shifted, block_length(q, level));
        fmpz_poly_scalar_mod_fmpz(block, block, power);
        fmpz_poly_taylor_shift(shifted, shifted, scale);
        fmpz_poly_scalar_mod_fmpz(shifted, shifted, power);
        (void)bwi_job_advance(job, seconds, (double)d / (double)factors);
    }
    for (slong j = 1; j < fmpz_poly_length(block); j++) {
        fmpz_mul_ui(scale, scale, q->prime_word);
        fmpz_mul(block->coeffs + j, block->coeffs + j, scale);
    }
    fmpz_poly_scalar_mod_fmpz(block, block, power);
}

static void build(bwi_p_free_factorials *made, bwi_job *job)
{
    const bwi_prime_power *q = made->q;
    const size_t levels = bwi_prime_digits(q, made->demand.limit);
    const slong limbs = (slong)mpz_size(q->power);
    ulong *next = made->built = bwi_new(coefficient_count(q, levels), (size_t)limbs * sizeof *next);
    BWI_TEMPORARY(fmpz_poly, block);
    fmpz_poly_set_coeff_ui(block, 0, 1);
    fmpz_poly_set_coeff_ui(block, 1, 1);
    for (size_t level = 0; level < levels; next += block_length(q, level++) * limbs) {
        if (level > 0)
            raise_block(block, level, q, job);
        for (slong j = 0; j < fmpz_poly_length(block); j++)
            fmpz_get_ui_array(next + j * limbs, limbs, block->coeffs + j);
    }
}

/* Horner's rule, with no reduction: each step adds a limb at most. */
static void evaluate(mpz_t value, const ulong *block, slong length, slong limbs, uint64_t t)
{
    mp_limb_t *words = mpz_limbs_write(value, limbs + length);
    slong size = limbs;
    mpn_copyi(words, block + (length - 1) * limbs, limbs);
    for (slong j = length - 2; j >= 0; j--) {
        words[size] = mpn_mul_1(words, words, size, t);
        words[size] += mpn_add(words, words, size, block + j * limbs, limbs);
        size += words[size] != 0;
    }
    mpz_limbs_finish(value, size);
}

static void get(mpz_t product, const bwi_p_free_factorials *made, uint64_t n)
{
    const bwi_prime_power *q = made->q;
    const slong limbs = (slong)mpz_size(q->power);
    const ulong *block = made->built;
    BWI_TEMPORARY(mpz, value);
    mpz_set_ui(product, 1);
    for (size_t level = 0; n > 0; level++, n /= q->prime_word) {
        const slong length = block_length(q, level);
        for (uint64_t t = n - n % q->prime_word; t < n; t++) {
            evaluate(value, block, length, limbs, t);
            mpz_mul(value, value, product);
            mpz_tdiv_r(product, value, q->power);
        }
        block += length * limbs;
    }
}

const bwi_factorial_method BWI_BLOCK_POLYNOMIALS = {price, build, get};
