/* The route in binary, on GMP's numbers and on all threads. */
#include "recurrence/exact/route.h"
#include "recurrence/tuning.h"

/* ---- Products of long numbers, and of polynomials with long coefficients ---- */

typedef struct {
    fmpz *left, *right;
    slong count;
    bwi_job *transform_job; /* NULL if the products are GMP's */
} pairs;

static void multiply_pair(void *data, size_t i, uint32_t worker)
{
    (void)worker;
    const pairs *p = data;
    mpz_ptr left = _fmpz_promote_val(p->left + i);
    mpz_srcptr right = _fmpz_promote_val(p->right + i);
    if (p->transform_job != NULL)
        bwi_job_mul(left, left, right, p->transform_job);
    else
        mpz_mul(left, left, right);
    _fmpz_demote_val(p->left + i);
    _fmpz_demote_val(p->right + i);
}

/* Our transform puts all threads on one product, and GMP one on each. */
static uint32_t pair_workers(double count, double bits, uint32_t threads)
{
    if (bwi_transform_wins(bits))
        return 1;
    return bwi_useful_workers((uint32_t)fmin(threads, count), count * bwi_gmp_seconds(bits, bits));
}

/* Multiplies each left[i] by right[i]. The two may be the same. */
static void multiply_pairs(pairs p, bwi_job *job)
{
    const double bits = fabs((double)_fmpz_vec_max_bits(p.left, p.count));
    const uint32_t workers = pair_workers((double)p.count, bits, job->threads);
    p.transform_job = bwi_transform_wins(bits) ? job : NULL;
    bwi_job_run(job, workers, (size_t)p.count, multiply_pair, &p);
}

/* The coefficients of one parity, 2h bits apart. */
static void pack(fmpz_t packed, const fmpz_poly_t polynomial, slong parity, flint_bitcnt_t h)
{
    BWI_TEMPORARY(fmpz_poly, half);
    for (slong i = parity; i < polynomial->length; i += 2)
        fmpz_poly_set_coeff_fmpz(half, i / 2, polynomial->coeffs + i);
    fmpz_poly_bit_pack(packed, half, 2 * h);
}

static void unpack(fmpz_poly_t polynomial, const fmpz_t packed, slong parity, flint_bitcnt_t h)
{
    BWI_TEMPORARY(fmpz_poly, half);
    fmpz_poly_bit_unpack(half, packed, 2 * h);
    for (slong i = half->length - 1; i >= 0; i--)
        fmpz_poly_set_coeff_fmpz(polynomial, 2 * i + parity, half->coeffs + i);
}

static void sum_and_difference(fmpz values[2])
{
    fmpz_add(values, values, values + 1);
    fmpz_mul_2exp(values + 1, values + 1, 1);
    fmpz_sub(values + 1, values, values + 1);
}

static void evaluate(fmpz values[2], const fmpz_poly_t polynomial, flint_bitcnt_t h)
{
    pack(values, polynomial, 0, h);
    pack(values + 1, polynomial, 1, h);
    fmpz_mul_2exp(values + 1, values + 1, h);
    sum_and_difference(values);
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
    BWI_TEMPORARY(bwi_fmpz_vec, values, 4);
    fmpz *left = values->at;
    fmpz *right = a == b ? left : left + 2;
    evaluate(left, a, h);
    if (right != left)
        evaluate(right, b, h);
    multiply_pairs((pairs){left, right, .count = 2}, job);
    _fmpz_vec_zero(left + 2, 2);
    fmpz_poly_zero(product);
    if (job->status != BW_OK)
        return;
    sum_and_difference(left);
    fmpz_fdiv_q_2exp(left, left, 1);
    fmpz_fdiv_q_2exp(left + 1, left + 1, h + 1);
    unpack(product, left, 0, h);
    unpack(product, left + 1, 1, h);
}

/* For operands of `length` coefficients, whose product's have `bits` bits. */
static bwi_cost poly_mul_cost(double length, double bits, uint32_t threads)
{
    const double packed = length * bits;
    const bwi_cost point = bwi_mul_cost(packed, threads);
    const uint32_t workers = pair_workers(2, packed / 2, threads);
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
                           .term_bits = fabs((double)_fmpz_vec_max_bits(terms, degree)),
                           .is_exponential = rate > 0};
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
    BWI_TEMPORARY(fmpz_poly, quotient);
    fmpz_poly_shift_right(quotient, value, order);
    fmpz_poly_truncate(value, order);
    bwi_poly_mul(quotient, quotient, inverse, job);
    fmpz_poly_shift_right(quotient, quotient, order);
    bwi_poly_mul(quotient, quotient, modulus, job);
    fmpz_poly_truncate(quotient, order);
    fmpz_poly_sub(value, value, quotient);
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
    BWI_TEMPORARY(fmpz_poly, inverse);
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
    BWI_TEMPORARY(fmpz_poly, reversed);
    BWI_TEMPORARY(fmpz_poly, series);
    fmpz_poly_reverse(reversed, power, length);
    for (slong i = length + count - 2; i >= 0; i--)
        fmpz_poly_set_coeff_fmpz(series, i, terms + i);
    bwi_poly_mul(series, series, reversed, job);
    for (slong j = 0; j < count; j++)
        fmpz_poly_get_coeff_fmpz(shifted + j, series, length - 1 + j);
}

bwi_cost bwi_shift_terms_cost(bwi_term_size size, uint32_t threads)
{
    const double bits = size.bits + 2 * size.term_bits;
    const bwi_cost packed = poly_mul_cost(1.5 * size.order, bits, threads);
    const double classical = classical_seconds(size.order, size.term_bits, size.bits);
    return classical <= packed.seconds ? (bwi_cost){classical, 3 * size.order * bits / 8} : packed;
}

void bwi_binary_term(mpz_t term, const bwi_linear_recurrence *sequence, uint64_t n, double share,
                     bwi_job *job)
{
    BWI_TEMPORARY(bwi_fmpz_vec, terms, 2 * bwi_recurrence_order(sequence));
    bwi_recurrence_expand(terms->at, sequence, terms->length);
    BWI_TEMPORARY(fmpz_poly, power);
    bwi_power_of_x(power, sequence->polynomial, n / 2, share * BWI_POWER_SHARE, job);
    BWI_TEMPORARY(bwi_fmpz_vec, shifted, power->length);
    bwi_shift_terms(shifted->at, power->length, power, terms->at + n % 2, job);
    multiply_pairs((pairs){power->coeffs, shifted->at, .count = power->length}, job);
    BWI_TEMPORARY(fmpz, sum);
    _fmpz_vec_sum(sum, power->coeffs, power->length);
    fmpz_get_mpz(term, sum);
    job->fraction += share * (1 - BWI_POWER_SHARE);
}

bwi_cost bwi_binary_term_cost(bwi_term_size size, uint32_t threads)
{
    const bwi_term_size half = bwi_term_size_halved(size, 1);
    const bwi_cost power = bwi_power_of_x_cost(half, threads);
    const bwi_cost shift = bwi_shift_terms_cost(half, threads);
    const bwi_cost product = bwi_mul_cost(size.bits + size.term_bits, threads);
    const double workers = pair_workers(size.order, half.bits, threads);
    const double held = size.order * (1.5 * size.bits + 4 * size.term_bits) / 8;
    return (bwi_cost){power.seconds + shift.seconds + size.order * product.seconds / workers,
                      fmax(fmax(power.bytes, shift.bytes), held + workers * product.bytes)};
}
