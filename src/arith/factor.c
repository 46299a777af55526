#include "arith/factor.h"

enum {
    TRIAL_BOUND = 1 << 15,
    QUICK_PRIME_BITS = 1024,
    PERFECT_POWER_MAX_BITS = 1 << 20,
    CURVE_FIRST_BITS = 24, /* the size of factor that elliptic curves look for first */
    CURVE_STEP_BITS = 8,
    CURVE_DOUBLING_LIMBS = 7 /* curves take twice as long on this size as on the smallest */
};
#define CURVE_SECONDS 1.0 /* the budget for one number */
#define CURVE_FIRST_SECONDS (1.5e6 * BWI_RATE(modular_product))
#define CURVE_STEP_GROWTH 4.6
#define WORD_FACTOR_SECONDS (1e4 * BWI_RATE(modular_product))
#define TRIAL_LIMB_SECONDS (2500 * BWI_RATE(modular_product))
#define PRIME_TEST_SECONDS (500 * BWI_RATE(modular_product)) /* times limbs^2.6 */

BWI_ALLOW_TEMPORARY(n_primes)

typedef struct {
    bwi_factors *factors;
    ulong prime_bits;    /* longer numbers are not tested */
    double seconds_left; /* predicted and not measured, so that every run gives the same split */
    bw_context *context;
} factoring;

bw_status bwi_factors_init(bwi_factors *factors, mpz_srcptr n, bwi_factor_effort effort,
                           bw_context *context)
{
    fmpz_factor_init(factors->primes);
    fmpz_init_set_ui(factors->cofactor, 1);
    if (n == NULL)
        return BW_OK;
    BWI_TEMPORARY(fmpz, number);
    fmpz_set_mpz(number, n);
    return bwi_factors_multiply(factors, number, effort, context);
}

void bwi_factors_clear(bwi_factors *factors)
{
    fmpz_factor_clear(factors->primes);
    fmpz_clear(factors->cofactor);
}

void bwi_factors_part(mpz_t part, const bwi_factors *factors, slong index)
{
    const bool is_prime = index < factors->primes->num;
    fmpz_get_mpz(part, is_prime ? factors->primes->p + index : factors->cofactor);
    mpz_pow_ui(part, part, is_prime ? factors->primes->exp[index] : 1);
}

void bwi_join_residue(mpz_t residue, const mpz_t modulus, const mpz_t value, const mpz_t part)
{
    BWI_TEMPORARY(mpz, rest);
    BWI_TEMPORARY(mpz, share);
    mpz_divexact(rest, modulus, part);
    (void)mpz_invert(share, rest, part);
    mpz_mul(share, share, value);
    mpz_addmul(residue, share, rest);
    mpz_mod(residue, residue, modulus);
}

bool bwi_is_prime(const fmpz_t n)
{
    if (fmpz_cmp_ui(n, 2) < 0 || fmpz_bits(n) > BWI_PRIME_MAX_BITS)
        return false;
    return fmpz_abs_fits_ui(n) ? n_is_prime(fmpz_get_ui(n)) : fmpz_is_probabprime_BPSW(n);
}

void bwi_factors_multiply_prime(bwi_factors *factors, const fmpz_t prime, ulong exponent)
{
    if (exponent == 0)
        return;
    fmpz_factor_struct *list = factors->primes;
    for (slong i = 0; i < list->num; i++)
        if (fmpz_equal(list->p + i, prime)) {
            list->exp[i] += exponent;
            return;
        }
    _fmpz_factor_append(list, prime, exponent);
    for (slong i = list->num - 1; i > 0 && fmpz_cmp(list->p + i - 1, prime) > 0; i--) {
        fmpz_swap(list->p + i, list->p + i - 1);
        list->exp[i] = list->exp[i - 1];
        list->exp[i - 1] = exponent;
    }
}

static void add_word(bwi_factors *factors, ulong n, ulong exponent)
{
    n_factor_t found;
    n_factor_init(&found);
    if (n_is_prime(n)) /* far sooner told than by trial division */
        n_factor_insert(&found, n, 1);
    else if (n > 1)
        n_factor(&found, n, 1);
    BWI_TEMPORARY(fmpz, prime);
    for (int i = 0; i < found.num; i++) {
        fmpz_set_ui(prime, found.p[i]);
        bwi_factors_multiply_prime(factors, prime, exponent * (ulong)found.exp[i]);
    }
}

static void divide_out_small_primes(bwi_factors *factors, fmpz_t n)
{
    BWI_TEMPORARY(n_primes, primes);
    BWI_TEMPORARY(fmpz, prime);
    for (ulong p = n_primes_next(primes); p < TRIAL_BOUND && !fmpz_abs_fits_ui(n);
         p = n_primes_next(primes))
        if (fmpz_fdiv_ui(n, p) == 0) {
            fmpz_set_ui(prime, p);
            bwi_factors_multiply_prime(factors, prime, (ulong)fmpz_remove(n, n, prime));
        }
}

static bw_status split(factoring *work, const fmpz_t n, ulong exponent);

static double curve_seconds(const fmpz_t n, slong factor_bits)
{
    const double size = (double)fmpz_size(n) / CURVE_DOUBLING_LIMBS;
    const double level = (double)(factor_bits - CURVE_FIRST_BITS) / CURVE_STEP_BITS;
    return CURVE_FIRST_SECONDS * pow(CURVE_STEP_GROWTH, level) * (1 + size * size);
}

/* Looks for ever larger factors, until one is found or the time is spent. */
static bw_status split_by_curves(factoring *work, const fmpz_t n, ulong exponent)
{
    for (slong bits = CURVE_FIRST_BITS; curve_seconds(n, bits) <= work->seconds_left;
         bits += CURVE_STEP_BITS) {
        work->seconds_left -= curve_seconds(n, bits);
        BWI_TEMPORARY(fmpz_factor, parts);
        fmpz_factor_smooth(parts, n, bits, 0);
        BWI_TRY(bwi_progress(work->context, "factoring", 1 - work->seconds_left / CURVE_SECONDS));
        if (parts->num > 1) {
            for (slong i = 0; i < parts->num; i++)
                BWI_TRY(split(work, parts->p + i, exponent * parts->exp[i]));
            return BW_OK;
        }
    }
    BWI_TEMPORARY(fmpz, power);
    fmpz_pow_ui(power, n, exponent);
    fmpz_mul(work->factors->cofactor, work->factors->cofactor, power);
    return BW_OK;
}

/* Adds n^exponent, where n fits a word or has no small factor. */
static bw_status split(factoring *work, const fmpz_t n, ulong exponent)
{
    if (fmpz_abs_fits_ui(n)) {
        add_word(work->factors, fmpz_get_ui(n), exponent);
        return BW_OK;
    }
    BWI_TEMPORARY(fmpz, root);
    const int power = fmpz_bits(n) <= PERFECT_POWER_MAX_BITS ? fmpz_is_perfect_power(root, n) : 0;
    if (power > 1)
        return split(work, root, exponent * (ulong)power);
    if (fmpz_bits(n) > work->prime_bits || !bwi_is_prime(n))
        return split_by_curves(work, n, exponent);
    bwi_factors_multiply_prime(work->factors, n, exponent);
    return BW_OK;
}

/* A prime found in one part may also divide a part that was not split. */
static bool move_known_primes(bwi_factors *factors)
{
    bool moved = false;
    for (slong i = 0; i < factors->primes->num; i++) {
        const slong times =
            fmpz_remove(factors->cofactor, factors->cofactor, factors->primes->p + i);
        factors->primes->exp[i] += (ulong)times;
        moved |= times > 0;
    }
    return moved;
}

static ulong prime_bits(bwi_factor_effort effort)
{
    return effort == BWI_FACTOR_THOROUGH ? BWI_PRIME_MAX_BITS : QUICK_PRIME_BITS;
}

bw_status bwi_factors_multiply(bwi_factors *factors, const fmpz_t n, bwi_factor_effort effort,
                               bw_context *context)
{
    factoring work = {factors, prime_bits(effort),
                      effort == BWI_FACTOR_THOROUGH ? CURVE_SECONDS : 0, context};
    BWI_TEMPORARY(fmpz, rest);
    fmpz_set(rest, n);
    divide_out_small_primes(factors, rest);
    BWI_TRY(split(&work, rest, 1));
    while (move_known_primes(factors)) {
        fmpz_swap(rest, factors->cofactor);
        fmpz_one(factors->cofactor);
        BWI_TRY(split(&work, rest, 1));
    }
    return BW_OK;
}

bwi_cost bwi_factors_cost(size_t bits, bwi_factor_effort effort)
{
    const double limbs = ceil((double)bits / FLINT_BITS);
    if (limbs <= 1)
        return (bwi_cost){WORD_FACTOR_SECONDS, 0};
    const double tested = bits <= prime_bits(effort) ? limbs : 0;
    const double quick = TRIAL_LIMB_SECONDS * (limbs + 10) + PRIME_TEST_SECONDS * pow(tested, 2.6);
    return (bwi_cost){quick + (effort == BWI_FACTOR_THOROUGH ? CURVE_SECONDS : 0), 128 * limbs};
}
