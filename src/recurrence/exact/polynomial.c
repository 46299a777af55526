/* Kronecker substitution at the two points 2^h and -2^h, where a coefficient of the product takes
 * 2h bits. The half sum of the two products holds the even coefficients and their half difference
 * the odd ones. That halves the memory of a product, and gives GMP work for two threads. */
#include "recurrence/exact/polynomial.h"

#include <math.h>

#include <flint/fmpz.h>
#include <flint/ulong_extras.h>

#include "arith/product.h"
#include "recurrence/exact/thresholds.h"

typedef struct {
    mpz_t left[2], right[2];
    bool square;
} point_values;

slong bwi_height(const fmpz_poly_t polynomial)
{
    const slong bits = fmpz_poly_max_bits(polynomial);
    return FLINT_ABS(bits);
}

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

static uint32_t gmp_workers(uint32_t threads, double words)
{
    return bwi_useful_threads(FLINT_MIN(threads, 2), BWI_GMP_WORD_WEIGHT * words);
}

static void multiply_at_points(point_values *at, bwi_job *crew)
{
    const double words = (double)mpz_size(at->left[0]);
    if (!bwi_transform_wins(words * GMP_NUMB_BITS)) {
        bwi_job_run(crew, gmp_workers(crew->threads, words), 2, multiply_at_point, at);
        return;
    }
    for (int i = 0; i < 2; i++)
        bwi_job_mul(at->left[i], at->left[i], at->square ? at->left[i] : at->right[i], crew);
}

void bwi_poly_mul(fmpz_poly_t product, const fmpz_poly_t a, const fmpz_poly_t b, bwi_job *crew)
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
    multiply_at_points(&at, crew);
    mpz_clears(at.right[0], at.right[1], NULL);
    fmpz_poly_zero(product);
    if (crew->status == BW_OK) {
        sum_and_difference(at.left);
        mpz_fdiv_q_2exp(at.left[0], at.left[0], 1);
        mpz_fdiv_q_2exp(at.left[1], at.left[1], h + 1);
        unpack(product, at.left[0], 0, h);
        unpack(product, at.left[1], 1, h);
    }
    mpz_clears(at.left[0], at.left[1], NULL);
}

bwi_cost bwi_poly_mul_cost(double length, double bits, uint32_t threads)
{
    const double packed = length * bits;
    const bwi_cost point = bwi_mul_cost(packed, threads);
    const uint32_t workers =
        bwi_transform_wins(packed / 2) ? 1 : gmp_workers(threads, packed / 128);
    return (bwi_cost){packed > BWI_MAX_BITS
                          ? INFINITY
                          : 2 * point.seconds / bwi_speedup(workers) + packed * BWI_PACKING_SECONDS,
                      workers * point.bytes + BWI_PACKING_SPACE * packed / 8};
}
