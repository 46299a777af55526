#include "arith/integer_matrix.h"

enum {
    /* Below this, the costs of a product are not compared. */
    LEAST_TRANSFORM_LIMBS = 32,
    /* From this length of the divisor and the quotients on, an inverse overtakes GMP's division. */
    SHARED_INVERSE_WORDS = 2 * BWI_TRANSFORM_WORDS
};

/* To or from the transform's digits, for each limb. */
#define REPACK_SECONDS (3 * BWI_RATE(operation))

void bwi_multiplier_init(bwi_multiplier *multiplier, bwi_job *job)
{
    multiplier->transform = (bwi_transform){.job = job, .radix = BWI_BINARY_RADIX};
}

void bwi_multiplier_clear(bwi_multiplier *multiplier)
{
    bwi_transform_clear(&multiplier->transform);
}

/* ---- Products ---- */

static bwi_cost transform_cost(bwi_product_shape shape, double a_bits, double b_bits)
{
    const double limbs = (a_bits + b_bits) / BWI_LIMB_BITS + 2;
    const double shorter = fmin(a_bits, b_bits) / BWI_LIMB_BITS + 1;
    if (shorter < LEAST_TRANSFORM_LIMBS || limbs >= BWI_MAX_TRANSFORM_LIMBS ||
        shorter * (double)shape.inner > BWI_MAX_SUMMED_PRODUCTS || !bwi_transform_usable())
        return BWI_OUT_OF_REACH;
    const double in = (double)(shape.inner * (shape.rows + shape.columns));
    const double out = (double)(shape.rows * shape.columns);
    const double seconds =
        bwi_transform_seconds((bwi_transform_work){limbs, in, out, out * (double)shape.inner});
    return (bwi_cost){seconds + (in / 2 + out) * limbs * REPACK_SECONDS,
                      bwi_transform_bytes(limbs, (BWI_PRIME_COUNT + 1) * (in + out), 1)};
}

bwi_cost bwi_integer_matrix_mul_cost(bwi_product_shape shape, double products, double a_bits,
                                     double b_bits)
{
    enum { GMP_SPACE = 6 }; /* in sizes of a product */
    const bwi_cost plain = {products * bwi_gmp_seconds(a_bits, b_bits) +
                                (double)(shape.rows * shape.inner) * BWI_RATE(operation),
                            GMP_SPACE * (a_bits + b_bits) / 8};
    const bwi_cost fast = transform_cost(shape, a_bits, b_bits);
    return fast.seconds < plain.seconds ? fast : plain;
}

static bool transform_wins(const fmpz *a, const fmpz *b, bwi_product_shape shape)
{
    const slong a_count = shape.rows * shape.inner, b_count = shape.inner * shape.columns;
    if (_fmpz_vec_max_limbs(a, a_count) < LEAST_TRANSFORM_LIMBS)
        return false;
    const double a_bits = bwi_longest_bits(a, a_count), b_bits = bwi_longest_bits(b, b_count);
    double products = 0;
    for (slong i = 0; i < a_count; i++)
        for (slong j = 0; j < shape.columns && !fmpz_is_zero(a + i); j++)
            products += !fmpz_is_zero(b + i % shape.inner * shape.columns + j);
    return transform_cost(shape, a_bits, b_bits).seconds <
           products * bwi_gmp_seconds(a_bits, b_bits);
}

#if BWI_HAVE_VECTORS
static void negate_digits(bwi_balanced number)
{
    for (size_t i = 0; i < number.length; i++)
        number.digits[i] = -number.digits[i];
}

/* The digits are those of a, of b and of the product, in turn. */
typedef struct {
    const fmpz *a, *b;
    fmpz *product;
    size_t a_count, factor_count;
    bwi_balanced *numbers;
} repacking;

static void make_digits(void *data, size_t index, uint32_t worker)
{
    (void)worker;
    const repacking *work = data;
    const fmpz value = index < work->a_count ? work->a[index] : work->b[index - work->a_count];
    mpz_t view;
    const mp_limb_t word = (mp_limb_t)FLINT_ABS(value);
    work->numbers[index] = bwi_balanced_from_mpz(
        COEFF_IS_MPZ(value) ? COEFF_TO_PTR(value) : mpz_roinit_n(view, &word, 1));
    if (fmpz_sgn(&value) < 0)
        negate_digits(work->numbers[index]);
}

static void take_digits(void *data, size_t index, uint32_t worker)
{
    (void)worker;
    const repacking *work = data;
    const bwi_balanced number = work->numbers[work->factor_count + index];
    const bool is_negative = number.length > 0 && number.digits[number.length - 1] < 0;
    mpz_ptr value = COEFF_TO_PTR(work->product[index]);
    if (is_negative)
        negate_digits(number);
    bwi_balanced_get_mpz(value, number);
    if (is_negative)
        mpz_neg(value, value);
}

/* A new thread would be slow to get its first long integer from FLINT, so this one gets them. */
static void multiply_by_transform(fmpz *product, const fmpz *a, const fmpz *b,
                                  bwi_product_shape shape, bwi_transform *transform)
{
    const size_t a_count = (size_t)(shape.rows * shape.inner);
    const size_t in = a_count + (size_t)(shape.inner * shape.columns);
    const size_t out = (size_t)(shape.rows * shape.columns);
    BWI_FREED bwi_balanced *numbers = bwi_new(in + out, sizeof *numbers);
    repacking work = {a, b, product, a_count, in, numbers};
    const double limbs = (double)_fmpz_vec_max_limbs(a, (slong)a_count);
    const uint32_t workers =
        bwi_useful_workers(transform->job->threads, (double)in * limbs * REPACK_SECONDS);
    bwi_parallel_for(workers, in, make_digits, &work);
    bwi_balanced_matrix_mul(transform, numbers + in, numbers, shape);
    for (size_t i = 0; i < in; i++)
        bwi_free(numbers[i].digits);
    if (transform->job->status != BW_OK)
        return;
    for (size_t i = 0; i < out; i++)
        (void)_fmpz_promote(product + i);
    bwi_parallel_for(workers, out, take_digits, &work);
    for (size_t i = 0; i < out; i++)
        _fmpz_demote_val(product + i);
}
#endif

void bwi_integer_matrix_mul(fmpz *product, const fmpz *a, const fmpz *b, bwi_product_shape shape,
                            bwi_multiplier *multiplier)
{
    if (transform_wins(a, b, shape)) {
#if BWI_HAVE_VECTORS
        multiply_by_transform(product, a, b, shape, &multiplier->transform);
        return;
#endif
    }
    (void)multiplier;
    for (slong i = 0; i < shape.rows; i++, a += shape.inner, product += shape.columns) {
        bool is_begun = false;
        for (slong k = 0; k < shape.inner; k++) {
            for (slong j = 0; j < shape.columns && !fmpz_is_zero(a + k); j++)
                (is_begun ? fmpz_addmul : fmpz_mul)(product + j, a + k, b + k * shape.columns + j);
            is_begun |= !fmpz_is_zero(a + k);
        }
        if (!is_begun)
            _fmpz_vec_zero(product, shape.columns);
    }
}

/* ---- Exact division, from the low end, by one inverse for all the dividends ---- */

/* Any of the three may be the same. */
static void multiply_low(fmpz_t product, const fmpz_t a, const fmpz_t b, ulong bits,
                         bwi_multiplier *multiplier)
{
    BWI_TEMPORARY(fmpz, left);
    BWI_TEMPORARY(fmpz, right);
    fmpz_tdiv_r_2exp(left, a, bits);
    fmpz_tdiv_r_2exp(right, b, bits);
    bwi_integer_matrix_mul(product, left, right, BWI_SCALARS, multiplier);
    fmpz_fdiv_r_2exp(product, product, bits);
}

/* Modulo 2^bits, by Newton's method: if d x = 1 + 2^h e, then d (x - 2^h e x) = 1 - 2^(2h) e^2. */
static void invert(fmpz_t inverse, const fmpz_t odd, ulong bits, bwi_multiplier *multiplier)
{
    fmpz_one(inverse);
    if (bits == 1)
        return;
    const ulong half = bits - bits / 2;
    invert(inverse, odd, half, multiplier);
    BWI_TEMPORARY(fmpz, error);
    multiply_low(error, odd, inverse, bits, multiplier);
    fmpz_fdiv_q_2exp(error, error, half);
    multiply_low(error, error, inverse, bits - half, multiplier);
    fmpz_mul_2exp(error, error, half);
    fmpz_sub(inverse, inverse, error);
}

/* A whole quotient is below 2^(bits - 1) in size, so its residue tells its sign too. */
static void divide_by_inverse(fmpz *quotients, const fmpz *dividends, slong count,
                              const fmpz_t divisor, ulong bits, bwi_multiplier *multiplier)
{
    const ulong twos = fmpz_val2(divisor);
    BWI_TEMPORARY(fmpz, inverse);
    BWI_TEMPORARY(bwi_fmpz_vec, low, count);
    fmpz_tdiv_q_2exp(low->at, divisor, twos);
    invert(inverse, low->at, bits, multiplier);
    for (slong i = 0; i < count; i++) {
        fmpz_tdiv_q_2exp(low->at + i, dividends + i, twos);
        fmpz_tdiv_r_2exp(low->at + i, low->at + i, bits);
    }
    bwi_integer_matrix_mul(quotients, low->at, inverse, (bwi_product_shape){count, 1, 1},
                           multiplier);
    for (slong i = 0; i < count; i++)
        (fmpz_tstbit(quotients + i, bits - 1) ? fmpz_cdiv_r_2exp : fmpz_fdiv_r_2exp)(
            quotients + i, quotients + i, bits);
}

static bool inverse_wins(double quotient_bits, double divisor_bits)
{
    return fmin(quotient_bits, divisor_bits) >= (double)FLINT_BITS * SHARED_INVERSE_WORDS &&
           bwi_transform_usable();
}

bool bwi_integer_matrix_divide(fmpz *quotients, const fmpz *dividends, slong count,
                               const fmpz_t divisor, bool is_known, bwi_multiplier *multiplier)
{
    const double divisor_bits = (double)fmpz_bits(divisor);
    const double bits = bwi_longest_bits(dividends, count) - divisor_bits + 2;
    const bool has_inverse = inverse_wins(bits, divisor_bits);
    if (has_inverse)
        divide_by_inverse(quotients, dividends, count, divisor, (ulong)bits, multiplier);
    else if (is_known)
        _fmpz_vec_scalar_divexact_fmpz(quotients, dividends, count, divisor);
    if (is_known)
        return true;
    BWI_TEMPORARY(bwi_fmpz_vec, rest, count);
    if (has_inverse) {
        bwi_integer_matrix_mul(rest->at, quotients, divisor, (bwi_product_shape){count, 1, 1},
                               multiplier);
        return _fmpz_vec_equal(rest->at, dividends, count);
    }
    for (slong i = 0; i < count && fmpz_is_zero(rest->at); i++)
        fmpz_tdiv_qr(quotients + i, rest->at, dividends + i, divisor);
    return fmpz_is_zero(rest->at);
}

double bwi_integer_matrix_divide_seconds(double count, double quotient_bits, double divisor_bits,
                                         bool is_known)
{
    /* Each in products of the same lengths. */
    static const double INVERSE = 2.5, GMP_EXACT = 2, GMP_WITH_REMAINDER = 3;
    if (!inverse_wins(quotient_bits, divisor_bits))
        return count * (is_known ? GMP_EXACT : GMP_WITH_REMAINDER) *
               bwi_gmp_seconds(quotient_bits, divisor_bits);
    const bwi_product_shape column = {(slong)count, 1, 1};
    return INVERSE * transform_cost(BWI_SCALARS, quotient_bits, quotient_bits).seconds +
           transform_cost(column, quotient_bits, quotient_bits).seconds +
           (is_known ? 0 : transform_cost(column, quotient_bits, divisor_bits).seconds);
}
