/* A scale's powers, in each kind of arithmetic. */
#include "arith/number.h"
#include "arith/weights.h"

void bwi_scale_clear(bwi_scale *scale)
{
    for (; scale->count > 0; scale->count--) {
        fmpq_clear(&scale->powers[scale->count - 1].base);
        fmpz_clear(&scale->powers[scale->count - 1].exponent);
        fmpz_clear(&scale->powers[scale->count - 1].stride);
    }
}

/* Powers with one exponent share a place, so that all constant factors take only one. */
static void add_power(bwi_scale *scale, const fmpq_t base, const fmpz_t exponent,
                      const fmpz_t stride)
{
    if (fmpq_is_one(base))
        return;
    size_t i = 0;
    while (i < scale->count && !(fmpz_equal(&scale->powers[i].exponent, exponent) &&
                                 fmpz_equal(&scale->powers[i].stride, stride)))
        i++;
    if (i == scale->count) {
        scale->count++;
        scale->powers[i].base = (fmpq){1, 1};
        fmpz_init_set(&scale->powers[i].exponent, exponent);
        fmpz_init_set(&scale->powers[i].stride, stride);
    }
    fmpq_mul(&scale->powers[i].base, &scale->powers[i].base, base);
}

void bwi_scale_multiply(bwi_scale *scale, const fmpq_t base, mpz_srcptr exponent, mpz_srcptr stride)
{
    BWI_TEMPORARY(fmpz, power);
    BWI_TEMPORARY(fmpz, gain);
    fmpz_one(power);
    if (exponent != NULL)
        fmpz_set_mpz(power, exponent);
    if (stride != NULL)
        fmpz_set_mpz(gain, stride);
    add_power(scale, base, power, gain);
}

void bwi_scale_divide(bwi_scale *scale, const fmpz_t base, mpz_srcptr exponent, mpz_srcptr stride)
{
    BWI_TEMPORARY(fmpq, inverse);
    fmpq_set_fmpz_frac(inverse, &(fmpz){1}, base);
    bwi_scale_multiply(scale, inverse, exponent, stride);
}

void bwi_scale_negate(bwi_scale *scale)
{
    bwi_scale_multiply(scale, &(fmpq){-1, 1}, NULL, NULL);
}

void bwi_scale_join(bwi_scale *scale, const bwi_scale *other)
{
    for (size_t i = 0; i < other->count; i++)
        add_power(scale, &other->powers[i].base, &other->powers[i].exponent,
                  &other->powers[i].stride);
}

void bwi_scale_advance(bwi_scale *scale)
{
    for (size_t i = 0; i < scale->count; i++)
        fmpz_add(&scale->powers[i].exponent, &scale->powers[i].exponent, &scale->powers[i].stride);
}

double bwi_scale_bits(const bwi_scale *scale)
{
    double bits = 0;
    BWI_TEMPORARY(fmpz, size);
    for (size_t i = 0; i < scale->count; i++) {
        const fmpz *exponent = &scale->powers[i].exponent;
        fmpz_mul(size, &scale->powers[i].base.num, &scale->powers[i].base.den);
        fmpz_abs(size, size);
        if (!fmpz_is_one(size))
            bits += fmpz_dlog(size) / M_LN2 *
                    (fmpz_bits(exponent) < DBL_MAX_EXP ? fabs(fmpz_get_d(exponent)) : INFINITY);
    }
    return bits;
}

bw_status bwi_scale_admit(const bwi_scale *scale, bw_context *context)
{
    const double bits = bwi_scale_bits(scale);
    if (bits > BWI_MAX_BITS)
        return BWI_FAIL(context, BW_LIMIT, "the exact value has a power of about %.4g digits",
                        bits * log10(2));
    return bwi_admit(context, bwi_conversion_cost(bits, context->threads), "the exact count");
}

/* A power as (above / below)^exponent, with no negative number but `above`. */
typedef struct {
    mpz_t above, below, exponent;
} power;

static void power_init(power *made, const bwi_scale *scale, size_t index)
{
    mpz_inits(made->above, made->below, made->exponent, NULL);
    BWI_TEMPORARY(fmpq, base);
    const fmpz *exponent = &scale->powers[index].exponent;
    (fmpz_sgn(exponent) < 0 ? fmpq_inv : fmpq_set)(base, &scale->powers[index].base);
    fmpz_get_mpz(made->above, fmpq_numref(base));
    fmpz_get_mpz(made->below, fmpq_denref(base));
    fmpz_get_mpz(made->exponent, exponent);
    mpz_abs(made->exponent, made->exponent);
}

static void power_clear(power *made)
{
    mpz_clears(made->above, made->below, made->exponent, NULL);
}

bool bwi_scale_residue(mpz_t residue, const bwi_scale *scale, const mpz_t modulus)
{
    for (size_t i = 0; i < scale->count && mpz_cmp_ui(modulus, 1) != 0; i++) {
        BWI_LOCAL(power, p, scale, i);
        if (mpz_sgn(p.exponent) != 0 && mpz_invert(p.below, p.below, modulus) == 0)
            return false;
        mpz_mul(p.above, p.above, p.below);
        mpz_powm(p.above, p.above, p.exponent, modulus);
        mpz_mul(residue, residue, p.above);
    }
    mpz_mod(residue, residue, modulus);
    return true;
}

void bwi_scale_ball(arb_t ball, const bwi_scale *scale, slong precision)
{
    BWI_TEMPORARY(arb, factor);
    for (size_t i = 0; i < scale->count; i++) {
        const slong working = precision + 2 * (slong)fmpz_bits(&scale->powers[i].exponent) + 8;
        arb_set_fmpq(factor, &scale->powers[i].base, working);
        arb_pow_fmpz(factor, factor, &scale->powers[i].exponent, working);
        arb_mul(ball, ball, factor, working);
    }
}

void bwi_scale_valuation(mpz_t exponent, const bwi_scale *scale, const mpz_t prime)
{
    for (size_t i = 0; i < scale->count; i++) {
        BWI_LOCAL(power, p, scale, i);
        mpz_addmul_ui(exponent, p.exponent, mpz_remove(p.above, p.above, prime));
        mpz_submul_ui(exponent, p.exponent, mpz_remove(p.below, p.below, prime));
    }
}

/* The exponent fits a word unless the base is 1 or -1. */
static void multiply_by_power(mpz_t product, const mpz_t base, const mpz_t exponent,
                              uint32_t threads)
{
    BWI_TEMPORARY(mpz, factor);
    mpz_pow_ui(factor, base,
               mpz_cmpabs_ui(base, 1) == 0 ? mpz_fdiv_ui(exponent, 2) : mpz_get_ui(exponent));
    bwi_mul(product, product, factor, threads);
}

/* Every prime of the denominator divides `bases`, which is short. So a common factor is found from
 * remainders by its powers, and most often takes one pass where a full gcd would take seconds. */
static void cancel(mpz_t numerator, mpz_t denominator, mpz_t bases)
{
    BWI_TEMPORARY(mpz, common);
    for (;;) {
        mpz_gcd(common, numerator, bases);
        mpz_gcd(common, denominator, common);
        if (mpz_cmp_ui(common, 1) == 0)
            return;
        mpz_divexact(numerator, numerator, common);
        mpz_divexact(denominator, denominator, common);
        mpz_mul(bases, common, common);
    }
}

void bwi_scale_integer(mpz_t numerator, mpz_t denominator, const bwi_scale *scale, uint32_t threads)
{
    BWI_TEMPORARY(mpz, bases);
    mpz_set_ui(bases, 1);
    mpz_set_ui(denominator, 1);
    for (size_t i = 0; i < scale->count && mpz_sgn(numerator) != 0; i++) {
        BWI_LOCAL(power, p, scale, i);
        multiply_by_power(numerator, p.above, p.exponent, threads);
        multiply_by_power(denominator, p.below, p.exponent, threads);
        mpz_mul(bases, bases, p.below);
    }
    cancel(numerator, denominator, bases);
}

bw_status bwi_scale_give(bwi_term_fn take, void *data, bwi_scale *scale, const fmpz *integers,
                         bwi_progression range, const bwi_scale *own, mpz_srcptr modulus)
{
    BWI_SCOPED(bwi_scale_clear) bwi_scale next = {0};
    BWI_TEMPORARY(mpz, value);
    bwi_scale_join(modulus == NULL ? scale : &next, own);
    for (uint64_t i = 0; i < range.count; i++, bwi_scale_advance(&next)) {
        fmpz_get_mpz(value, integers + range.first + i * range.stride);
        if (modulus != NULL)
            (void)bwi_scale_residue(value, &next, modulus);
        BWI_TRY(take(data, value));
    }
    return BW_OK;
}
