#include "recurrence/exact/route.h"

#include <math.h>

#include <flint/fmpz_vec.h>

#include "arith/product.h"
#include "recurrence/exact/polynomial.h"
#include "recurrence/exact/thresholds.h"

/* d^2 products of a short number by a long one. */
static double classical_seconds(double order, double short_bits, double long_bits)
{
    return order * order * bwi_gmp_seconds(long_bits, short_bits);
}

/* The two products of Barrett's reduction. The inverse is about twice as long as the modulus. */
static double barrett_seconds(double order, double height, double bits, uint32_t threads)
{
    return 2 * bwi_poly_mul_cost(order, bits + 3 * height, threads).seconds;
}

static void reduce_classically(fmpz_poly_t value, const fmpz_poly_t modulus, bwi_job *crew)
{
    const slong order = fmpz_poly_degree(modulus);
    for (slong top = value->length - 1; top >= order && bwi_job_continues(crew, 0); top--)
        _fmpz_vec_scalar_submul_fmpz(value->coeffs + top - order, modulus->coeffs, order,
                                     value->coeffs + top);
    fmpz_poly_truncate(value, order);
}

/* `inverse` is x^2d / modulus, or 0 until it is needed. For a value of degree below 2d, the
 * quotient is exactly (value / x^d) inverse / x^d, with every remainder dropped. */
static void reduce_by_inverse(fmpz_poly_t value, const fmpz_poly_t modulus, fmpz_poly_t inverse,
                              bwi_job *crew)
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
    bwi_poly_mul(quotient, quotient, inverse, crew);
    fmpz_poly_shift_right(quotient, quotient, order);
    bwi_poly_mul(quotient, quotient, modulus, crew);
    fmpz_poly_truncate(quotient, order);
    fmpz_poly_sub(value, value, quotient);
    fmpz_poly_clear(quotient);
}

void bwi_power_of_x(fmpz_poly_t power, const fmpz_poly_t modulus, uint64_t exponent, double share,
                    bwi_job *crew)
{
    const slong order = fmpz_poly_degree(modulus);
    const double height = (double)bwi_height(modulus);
    int levels = 0;
    while (exponent >> levels >= (uint64_t)order)
        levels++;
    fmpz_poly_zero(power);
    fmpz_poly_set_coeff_ui(power, (slong)(exponent >> levels), 1);
    fmpz_poly_t inverse;
    fmpz_poly_init(inverse);
    while (levels-- > 0 && bwi_job_continues(crew, 0)) {
        bwi_poly_mul(power, power, power, crew);
        fmpz_poly_shift_left(power, power, (slong)(exponent >> levels & 1));
        const double bits = (double)bwi_height(power);
        if (classical_seconds((double)order, height, bits) <
            barrett_seconds((double)order, height, bits, crew->threads))
            reduce_classically(power, modulus, crew);
        else
            reduce_by_inverse(power, modulus, inverse, crew);
        crew->fraction += ldexp(share, -levels - 1);
    }
    fmpz_poly_clear(inverse);
}

bwi_cost bwi_power_of_x_cost(bwi_term_size size, uint32_t threads)
{
    bwi_cost cost = {0, bwi_poly_mul_cost(size.order, size.bits + 3 * size.height, threads).bytes};
    for (int level = 0; level < 64 && ldexp(size.index, -level) >= size.order; level++) {
        const double bits = ldexp(size.bits, -level) + size.height;
        cost.seconds += bwi_poly_mul_cost(size.order, bits, threads).seconds * BWI_SQUARE_SHARE +
                        fmin(classical_seconds(size.order, size.height, bits),
                             barrett_seconds(size.order, size.height, bits, threads));
    }
    return cost;
}

void bwi_shift_terms(fmpz *shifted, slong count, const fmpz_poly_t power, const fmpz *terms,
                     bwi_job *crew)
{
    const slong length = power->length;
    const double bits = (double)bwi_height(power);
    const double term_bits = length == 0 ? 0 : (double)fmpz_bits(terms + length - 1);
    if ((double)count * (double)length * bwi_gmp_seconds(bits, term_bits) <=
        2 * bwi_poly_mul_cost((double)length, bits + 2 * term_bits, crew->threads).seconds) {
        for (slong j = 0; j < count && bwi_job_continues(crew, 0); j++)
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
    bwi_poly_mul(series, series, reversed, crew);
    for (slong j = 0; j < count; j++)
        fmpz_poly_get_coeff_fmpz(shifted + j, series, length - 1 + j);
    fmpz_poly_clear(reversed);
    fmpz_poly_clear(series);
}

bwi_cost bwi_shift_terms_cost(bwi_term_size size, uint32_t threads)
{
    const double bits = size.bits + 2 * size.term_bits;
    const bwi_cost packed = bwi_poly_mul_cost(1.5 * size.order, bits, threads);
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

static void dot_by_gmp(mpz_t sum, const fmpz_poly_t left, const fmpz *right, bwi_job *crew)
{
    const double words = (double)left->length * (double)bwi_height(left) / GMP_NUMB_BITS;
    const uint32_t workers = bwi_useful_threads(crew->threads, BWI_GMP_WORD_WEIGHT * words);
    dot_product dot = {left->coeffs, right, _fmpz_vec_init(workers)};
    bwi_job_run(crew, workers, (size_t)left->length, add_product, &dot);
    for (uint32_t i = 1; i < workers; i++)
        fmpz_add(dot.sums, dot.sums, dot.sums + i);
    fmpz_get_mpz(sum, dot.sums);
    _fmpz_vec_clear(dot.sums, workers);
}

static void dot_by_transform(mpz_t sum, const fmpz_poly_t left, const fmpz *right, bwi_job *crew)
{
    mpz_t a;
    mpz_t b;
    mpz_inits(a, b, NULL);
    mpz_set_ui(sum, 0);
    for (slong i = 0; i < left->length; i++) {
        fmpz_get_mpz(a, left->coeffs + i);
        fmpz_get_mpz(b, right + i);
        bwi_job_mul(a, a, b, crew);
        mpz_add(sum, sum, a);
    }
    mpz_clears(a, b, NULL);
}

void bwi_binary_term(mpz_t term, const bwi_linear_recurrence *sequence, uint64_t n, double share,
                     bwi_job *crew)
{
    const slong order = bwi_recurrence_order(sequence);
    fmpz *terms = _fmpz_vec_init(3 * order);
    fmpz *shifted = terms + 2 * order;
    fmpz_poly_t power;
    fmpz_poly_init(power);
    bwi_recurrence_expand(terms, sequence, 2 * order);
    bwi_power_of_x(power, sequence->polynomial, n / 2, share * BWI_POWER_SHARE, crew);
    bwi_shift_terms(shifted, power->length, power, terms + n % 2, crew);
    if (bwi_transform_wins((double)bwi_height(power)))
        dot_by_transform(term, power, shifted, crew);
    else
        dot_by_gmp(term, power, shifted, crew);
    crew->fraction += share * (1 - BWI_POWER_SHARE);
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
            : fmin(size.order,
                   bwi_useful_threads(threads, BWI_GMP_WORD_WEIGHT * size.order * half.bits / 64));
    const double held = size.order * (size.bits + 4 * size.term_bits) / 8;
    return (bwi_cost){power.seconds + shift.seconds + size.order * product.seconds / workers,
                      fmax(fmax(power.bytes, shift.bytes), held + workers * product.bytes)};
}
