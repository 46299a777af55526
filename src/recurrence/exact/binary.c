/* The route in binary, on GMP's numbers and on all threads. */
#include "recurrence/exact/route.h"

#include <math.h>

#include <flint/fmpz.h>
#include <flint/fmpz_vec.h>
#include <flint/ulong_extras.h>

#include "arith/product.h"
#include "recurrence/tuning.h"

/* ---- Products of polynomials with long coefficients ---- */

typedef struct {
    mpz_t left[2], right[2];
    bool square;
} point_values;

/* The coefficients of one parity, 2h bits apart. */
static void pack(mpz_t packed, const fmpz_poly_t polynomial, slong parity, flint_bitcnt_t h)
{
    fmpz_poly_t half;
    fmpz_t value;
    fmpz_poly_init(half);
    fmpz_init(value);
    for (slong i = parity; i < polynomial->length; i += 2)
        fmpz_poly_set_coeff_fmpz(half, i / 2, polynomial->coeffs + i);
    fmpz_poly_bit_pack(value, half, 2 * h);
    fmpz_get_mpz(packed, value);
    fmpz_clear(value);
    fmpz_poly_clear(half);
}

static void unpack(fmpz_poly_t polynomial, const mpz_t packed, slong parity, flint_bitcnt_t h)
{
    fmpz_poly_t half;
    fmpz_t value;
    fmpz_poly_init(half);
    fmpz_init_set_readonly(value, packed);
    fmpz_poly_bit_unpack(half, value, 2 * h);
    for (slong i = half->length - 1; i >= 0; i--)
        fmpz_poly_set_coeff_fmpz(polynomial, 2 * i + parity, half->coeffs + i);
    fmpz_clear_readonly(value);
    fmpz_poly_clear(half);
}

static void sum_and_difference(mpz_t values[2])
{
    mpz_add(values[0], values[0], values[1]);
    mpz_mul_2exp(values[1], values[1], 1);
    mpz_sub(values[1], values[0], values[1]);
}

static void evaluate(mpz_t values[2], const fmpz_poly_t polynomial, flint_bitcnt_t h)
{
    pack(values[0], polynomial, 0, h);
    pack(values[1], polynomial, 1, h);
    mpz_mul_2exp(values[1], values[1], h);
    sum_and_difference(values);
}

static void multiply_at_point(void *data, size_t i, uint32_t worker)
{
    (void)worker;
    point_values *at = data;
    mpz_mul(at->left[i], at->left[i], at->square ? at->left[i] : at->right[i]);
}

static uint32_t gmp_workers(uint32_t threads, double bits)
{
    return bwi_useful_workers(FLINT_MIN(threads, 2), 2 * bwi_gmp_seconds(bits, bits));
}

static void multiply_at_points(point_values *at, bwi_job *job)
{
    const double bits = (double)mpz_sizeinbase(at->left[0], 2);
    if (!bwi_transform_wins(bits)) {
        bwi_job_run(job, gmp_workers(job->threads, bits), 2, multiply_at_point, at);
        return;
    }
    for (int i = 0; i < 2; i++)
        bwi_job_mul(at->left[i], at->left[i], at->square ? at->left[i] : at->right[i], job);
}

/* Kronecker substitution at the two points 2^h and -2^h, where a coefficient of the product takes
 * 2h bits. The half sum of the two products holds the even coefficients and their half difference
 * the odd ones. That halves the memory of a product, and gives GMP work for two threads. */
void bwi_poly_mul(fmpz_poly_t product, const fmpz_poly_t a, const fmpz_poly_t b, bwi_job *job)
{
    /* A coefficient is a sum of `shorter` products, and has a sign. */
    const slong shorter = FLINT_MIN(a->length, b->length);
    const slong bits = bwi_height(a) + bwi_height(b) + (slong)FLINT_BIT_COUNT((ulong)shorter) + 1;
    if (shorter * bits < BWI_PACKED_PRODUCT_BITS) {
        fmpz_poly_mul(product, a, b);
        return;
    }
    const flint_bitcnt_t h = (flint_bitcnt_t)(bits + 1) / 2;
    point_values at = {.square = a == b};
    mpz_inits(at.left[0], at.left[1], at.right[0], at.right[1], NULL);
    evaluate(at.left, a, h);
    if (!at.square)
        evaluate(at.right, b, h);
    multiply_at_points(&at, job);
    mpz_clears(at.right[0], at.right[1], NULL);
    fmpz_poly_zero(product);
    if (job->status == BW_OK) {
        sum_and_difference(at.left);
        mpz_fdiv_q_2exp(at.left[0], at.left[0], 1);
        mpz_fdiv_q_2exp(at.left[1], at.left[1], h + 1);
        unpack(product, at.left[0], 0, h);
        unpack(product, at.left[1], 1, h);
    }
    mpz_clears(at.left[0], at.left[1], NULL);
}

/* For operands of `length` coefficients, whose product's have `bits` bits. */
static bwi_cost poly_mul_cost(double length, double bits, uint32_t threads)
{
    const double packed = length * bits;
    const bwi_cost point = bwi_mul_cost(packed, threads);
    const uint32_t workers = bwi_transform_wins(packed / 2) ? 1 : gmp_workers(threads, packed / 2);
    return (bwi_cost){packed > BWI_MAX_BITS
                          ? INFINITY
                          : 2 * point.seconds / bwi_speedup(workers) + packed * BWI_PACKING_SECONDS,
                      workers * point.bytes + BWI_PRODUCT_SPACE * packed / 8};
}

/* ---- Powers of x, and terms from them ---- */

bwi_term_size bwi_term_size_of(const bwi_linear_recurrence *sequence, const bwi_term_index *n)
{
    const slong degree = bwi_recurrence_order(sequence);
    const double stride = (double)bwi_stride_of(sequence->polynomial);
    const double index = bwi_index_estimate(n);
    const double rate = bwi_recurrence_bits_per_term(sequence);
    const double order = (double)degree / stride;
    const fmpz *terms = sequence->terms + sequence->preperiod;
    return (bwi_term_size){.order = order,
                           .index = index / stride,
                           .bits = rate > 0 ? rate * index : order * log2(index + 2),
                           .height = (double)bwi_height(sequence->polynomial),
                           .term_bits = fabs((double)_fmpz_vec_max_bits(terms, degree))};
}

/* d^2 products of a short number by a long one. */
static double classical_seconds(double order, double short_bits, double long_bits)
{
    return order * order * bwi_gmp_seconds(long_bits, short_bits);
}

/* The two products of Barrett's reduction. The inverse is about twice as long as the modulus. */
static double barrett_seconds(double order, double height, double bits, uint32_t threads)
{
    return 2 * poly_mul_cost(order, bits + 3 * height, threads).seconds;
}

static void reduce_classically(fmpz_poly_t value, const fmpz_poly_t modulus, bwi_job *job)
{
    const slong order = fmpz_poly_degree(modulus);
    for (slong top = value->length - 1; top >= order && bwi_job_continues(job, 0); top--)
        _fmpz_vec_scalar_submul_fmpz(value->coeffs + top - order, modulus->coeffs, order,
                                     value->coeffs + top);
    fmpz_poly_truncate(value, order);
}

/* `inverse` is x^2d / modulus, or 0 until it is needed. For a value of degree below 2d, the
 * quotient is exactly (value / x^d) inverse / x^d, with every remainder dropped. */
static void reduce_by_inverse(fmpz_poly_t value, const fmpz_poly_t modulus, fmpz_poly_t inverse,
                              bwi_job *job)
{
    const slong order = fmpz_poly_degree(modulus);
    if (fmpz_poly_is_zero(inverse)) {
        fmpz_poly_reverse(inverse, modulus, order + 1);
        fmpz_poly_inv_series(inverse, inverse, order + 1);
        fmpz_poly_reverse(inverse, inverse, order + 1);
    }
    fmpz_poly_t quotient;
    fmpz_poly_init(quotient);
    fmpz_poly_shift_right(quotient, value, order);
    fmpz_poly_truncate(value, order);
    bwi_poly_mul(quotient, quotient, inverse, job);
    fmpz_poly_shift_right(quotient, quotient, order);
    bwi_poly_mul(quotient, quotient, modulus, job);
    fmpz_poly_truncate(quotient, order);
    fmpz_poly_sub(value, value, quotient);
    fmpz_poly_clear(quotient);
}

void bwi_power_of_x(fmpz_poly_t power, const fmpz_poly_t modulus, uint64_t exponent, double share,
                    bwi_job *job)
{
    const slong order = fmpz_poly_degree(modulus);
    const double height = (double)bwi_height(modulus);
    int levels = 0;
    uint64_t top = exponent;
    for (; top >= (uint64_t)order; top /= 2)
        levels++;
    fmpz_poly_zero(power);
    fmpz_poly_set_coeff_ui(power, (slong)top, 1);
    fmpz_poly_t inverse;
    fmpz_poly_init(inverse);
    while (levels-- > 0 && bwi_job_continues(job, 0)) {
        bwi_poly_mul(power, power, power, job);
        fmpz_poly_shift_left(power, power, (slong)(exponent >> levels & 1));
        const double bits = (double)bwi_height(power);
        if (classical_seconds((double)order, height, bits) <
            barrett_seconds((double)order, height, bits, job->threads))
            reduce_classically(power, modulus, job);
        else
            reduce_by_inverse(power, modulus, inverse, job);
        job->fraction += ldexp(share, -levels - 1);
    }
    fmpz_poly_clear(inverse);
}

bwi_cost bwi_power_of_x_cost(bwi_term_size size, uint32_t threads)
{
    bwi_cost cost = {0, poly_mul_cost(size.order, size.bits + 3 * size.height, threads).bytes};
    for (int level = 0; level < 64 && ldexp(size.index, -level) >= size.order; level++) {
        const double bits = ldexp(size.bits, -level) + size.height;
        cost.seconds += poly_mul_cost(size.order, bits, threads).seconds * BWI_SQUARE_SHARE +
                        fmin(classical_seconds(size.order, size.height, bits),
                             barrett_seconds(size.order, size.height, bits, threads));
    }
    return cost;
}

void bwi_shift_terms(fmpz *shifted, slong count, const fmpz_poly_t power, const fmpz *terms,
                     bwi_job *job)
{
    const slong length = power->length;
    const double bits = (double)bwi_height(power);
    const double term_bits = length == 0 ? 0 : (double)fmpz_bits(terms + length - 1);
    if ((double)count * (double)length * bwi_gmp_seconds(bits, term_bits) <=
        2 * poly_mul_cost((double)length, bits + 2 * term_bits, job->threads).seconds) {
        for (slong j = 0; j < count && bwi_job_continues(job, 0); j++)
            _fmpz_vec_dot(shifted + j, power->coeffs, terms + j, length);
        return;
    }
    fmpz_poly_t reversed;
    fmpz_poly_t series;
    fmpz_poly_init(reversed);
    fmpz_poly_init(series);
    fmpz_poly_reverse(reversed, power, length);
    for (slong i = length + count - 2; i >= 0; i--)
        fmpz_poly_set_coeff_fmpz(series, i, terms + i);
    bwi_poly_mul(series, series, reversed, job);
    for (slong j = 0; j < count; j++)
        fmpz_poly_get_coeff_fmpz(shifted + j, series, length - 1 + j);
    fmpz_poly_clear(reversed);
    fmpz_poly_clear(series);
}

bwi_cost bwi_shift_terms_cost(bwi_term_size size, uint32_t threads)
{
    const double bits = size.bits + 2 * size.term_bits;
    const bwi_cost packed = poly_mul_cost(1.5 * size.order, bits, threads);
    const double classical = classical_seconds(size.order, size.term_bits, size.bits);
    return classical <= packed.seconds ? (bwi_cost){classical, 3 * size.order * bits / 8} : packed;
}

typedef struct {
    const fmpz *left;
    const fmpz *right;
    fmpz *sums; /* one for each worker */
} dot_product;

static void add_product(void *data, size_t i, uint32_t worker)
{
    const dot_product *dot = data;
    fmpz_addmul(dot->sums + worker, dot->left + i, dot->right + i);
}

static void dot_by_gmp(mpz_t sum, const fmpz_poly_t left, const fmpz *right, bwi_job *job)
{
    const double bits = (double)bwi_height(left);
    const uint32_t workers =
        bwi_useful_workers(job->threads, (double)left->length * bwi_gmp_seconds(bits, bits));
    dot_product dot = {left->coeffs, right, _fmpz_vec_init(workers)};
    bwi_job_run(job, workers, (size_t)left->length, add_product, &dot);
    for (uint32_t i = 1; i < workers; i++)
        fmpz_add(dot.sums, dot.sums, dot.sums + i);
    fmpz_get_mpz(sum, dot.sums);
    _fmpz_vec_clear(dot.sums, workers);
}

static void dot_by_transform(mpz_t sum, const fmpz_poly_t left, const fmpz *right, bwi_job *job)
{
    mpz_t a;
    mpz_t b;
    mpz_inits(a, b, NULL);
    mpz_set_ui(sum, 0);
    for (slong i = 0; i < left->length; i++) {
        fmpz_get_mpz(a, left->coeffs + i);
        fmpz_get_mpz(b, right + i);
        bwi_job_mul(a, a, b, job);
        mpz_add(sum, sum, a);
    }
    mpz_clears(a, b, NULL);
}

void bwi_binary_term(mpz_t term, const bwi_linear_recurrence *sequence, uint64_t n, double share,
                     bwi_job *job)
{
    const slong order = bwi_recurrence_order(sequence);
    fmpz *terms = _fmpz_vec_init(3 * order);
    fmpz *shifted = terms + 2 * order;
    fmpz_poly_t power;
    fmpz_poly_init(power);
    bwi_recurrence_expand(terms, sequence, 2 * order);
    bwi_power_of_x(power, sequence->polynomial, n / 2, share * BWI_POWER_SHARE, job);
    bwi_shift_terms(shifted, power->length, power, terms + n % 2, job);
    if (bwi_transform_wins((double)bwi_height(power)))
        dot_by_transform(term, power, shifted, job);
    else
        dot_by_gmp(term, power, shifted, job);
    job->fraction += share * (1 - BWI_POWER_SHARE);
    fmpz_poly_clear(power);
    _fmpz_vec_clear(terms, 3 * order);
}

bwi_cost bwi_binary_term_cost(bwi_term_size size, uint32_t threads)
{
    bwi_term_size half = size;
    half.index /= 2;
    half.bits /= 2;
    const bwi_cost power = bwi_power_of_x_cost(half, threads);
    const bwi_cost shift = bwi_shift_terms_cost(half, threads);
    const bwi_cost product = bwi_mul_cost(size.bits + size.term_bits, threads);
    const double workers =
        bwi_transform_wins(half.bits)
            ? 1
            : fmin(size.order, bwi_useful_workers(threads, size.order * product.seconds));
    const double held = size.order * (size.bits + 4 * size.term_bits) / 8;
    return (bwi_cost){power.seconds + shift.seconds + size.order * product.seconds / workers,
                      fmax(fmax(power.bytes, shift.bytes), held + workers * product.bytes)};
}
