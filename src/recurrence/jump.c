#include "recurrence/jump.h"

#include <flint/fmpz_vec.h>

#include "base/context.h"
#include "recurrence/tuning.h"

bw_status bwi_jump_power(fmpz_poly_t power, const fmpz_t n, const fmpz_poly_t polynomial,
                         bw_context *context)
{
    const slong bits = (slong)fmpz_bits(n);
    fmpz_poly_one(power);
    for (slong bit = bits - 1; bit >= 0; bit--) {
        BWI_TRY(bwi_progress(context, "powering", 1 - (double)(bit + 1) / (double)bits));
        fmpz_poly_sqr(power, power);
        fmpz_poly_shift_left(power, power, fmpz_tstbit(n, (ulong)bit));
        fmpz_poly_rem_basecase(power, power, polynomial); /* its coefficients are the shorter */
    }
    return BW_OK;
}

void bwi_apply_power(fmpz_t value, const fmpz_poly_t power, const fmpz *terms)
{
    _fmpz_vec_dot(value, power->coeffs, terms, power->length);
}

/* With (x - 1)^d, the terms are a polynomial in n. */
static bool is_polynomial(const bwi_linear_recurrence *sequence)
{
    const slong order = bwi_recurrence_order(sequence);
    const fmpz *coefficients = sequence->polynomial->coeffs;
    fmpz_t expected;
    fmpz_init_set_ui(expected, 1);
    slong i = order;
    for (; i >= 0 && fmpz_equal(coefficients + i, expected); i--) {
        fmpz_mul_si(expected, expected, -i);
        fmpz_divexact_si(expected, expected, order - i + 1);
    }
    fmpz_clear(expected);
    return i < 0;
}

/* Newton's series: the sum of binomial(n, j) times the j-th difference at 0. */
static bw_status polynomial_term(fmpz_t term, const bwi_linear_recurrence *sequence, const fmpz_t n,
                                 bw_context *context)
{
    const slong order = bwi_recurrence_order(sequence);
    fmpz *differences = _fmpz_vec_init(order);
    fmpz_t binomial;
    fmpz_t factor;
    fmpz_init_set_ui(binomial, 1);
    fmpz_init(factor);
    _fmpz_vec_set(differences, sequence->terms, order);
    fmpz_set(term, differences);
    bw_status status = BW_OK;
    for (slong j = 1; j < order && status == BW_OK; j++) {
        for (slong i = order - 1; i >= j; i--)
            fmpz_sub(differences + i, differences + i, differences + i - 1);
        fmpz_sub_si(factor, n, j - 1);
        fmpz_mul(binomial, binomial, factor);
        fmpz_divexact_si(binomial, binomial, j);
        fmpz_addmul(term, binomial, differences + j);
        status = bwi_progress(context, "summing differences", (double)j / (double)order);
    }
    fmpz_clear(binomial);
    fmpz_clear(factor);
    _fmpz_vec_clear(differences, order);
    return status;
}

bw_status bwi_recurrence_jump(fmpz_t term, const bwi_linear_recurrence *sequence, const fmpz_t n,
                              bw_context *context)
{
    if (is_polynomial(sequence))
        return polynomial_term(term, sequence, n, context);
    fmpz_poly_t power;
    fmpz_poly_init(power);
    const bw_status status = bwi_jump_power(power, n, sequence->polynomial, context);
    bwi_apply_power(term, power, sequence->terms);
    fmpz_poly_clear(power);
    return status;
}

static double term_bits(const bwi_linear_recurrence *sequence, const fmpz_t n)
{
    const double index_bits = (double)fmpz_bits(n);
    return bwi_recurrence_term_bits(sequence, index_bits < 1000 ? fmpz_get_d(n) : INFINITY,
                                    index_bits);
}

/* Each squaring has half the size of the next, unless the growth is polynomial. */
static bwi_cost power_cost(const bwi_linear_recurrence *sequence, const fmpz_t n)
{
    const double order = (double)bwi_recurrence_order(sequence);
    const double height = fabs((double)fmpz_poly_max_bits(sequence->polynomial));
    const double bits = term_bits(sequence, n) + height;
    if (order * bits > BWI_MAX_BITS)
        return (bwi_cost){INFINITY, order * bits};
    const double steps = fmax(0, (double)fmpz_bits(n) - log2(order));
    const double last =
        bwi_gmp_seconds(order * bits, order * bits) + order * order * bwi_gmp_seconds(height, bits);
    return (bwi_cost){last * (bwi_recurrence_bits_per_term(sequence) > 0 ? fmin(2, steps) : steps),
                      2 * BWI_PRODUCT_SPACE * order * (bits / 8 + 16)};
}

bwi_cost bwi_recurrence_jump_cost(const bwi_linear_recurrence *sequence, const fmpz_t n)
{
    if (!is_polynomial(sequence))
        return power_cost(sequence, n);
    const double order = (double)bwi_recurrence_order(sequence);
    const double bits = term_bits(sequence, n);
    const double seconds = order * bwi_gmp_seconds(bits / 2, (double)fmpz_bits(n)) +
                           order * order * bwi_gmp_seconds(order, 0);
    return (bwi_cost){bits > BWI_MAX_BITS ? INFINITY : seconds, bits + order * order};
}

static void shift_by_expanding(bwi_linear_recurrence *sequence, slong skip)
{
    const slong order = bwi_recurrence_order(sequence);
    fmpz *terms = _fmpz_vec_init(skip + order);
    bwi_recurrence_expand(terms, sequence, skip + order);
    _fmpz_vec_swap(sequence->terms, terms + skip, order);
    _fmpz_vec_clear(terms, skip + order);
}

static bw_status shift_by_power(bwi_linear_recurrence *sequence, const fmpz_t skip,
                                bw_context *context)
{
    const slong order = bwi_recurrence_order(sequence);
    bwi_cost cost = power_cost(sequence, skip);
    cost.seconds *= 2;
    BWI_TRY(bwi_admit(context, cost, "reaching the first term"));
    fmpz *terms = _fmpz_vec_init(2 * order);
    fmpz_poly_t power;
    fmpz_poly_init(power);
    bwi_recurrence_expand(terms, sequence, 2 * order);
    bw_status status = bwi_jump_power(power, skip, sequence->polynomial, context);
    for (slong i = 0; i < order && status == BW_OK; i++) {
        bwi_apply_power(sequence->terms + i, power, terms + i);
        status = bwi_progress(context, "reaching the first term", (double)i / (double)order);
    }
    fmpz_poly_clear(power);
    _fmpz_vec_clear(terms, 2 * order);
    return status;
}

bw_status bwi_recurrence_shift(bwi_linear_recurrence *sequence, uint64_t skip, bw_context *context)
{
    const slong order = bwi_recurrence_order(sequence);
    if (skip == 0 || order == 0)
        return BW_OK;
    if (skip <= (uint64_t)order) {
        shift_by_expanding(sequence, (slong)skip);
        return BW_OK;
    }
    fmpz_t far;
    fmpz_init_set_ui(far, skip);
    const bw_status status = shift_by_power(sequence, far, context);
    fmpz_clear(far);
    return status;
}
