/* Three routes. Far out, the pole at the dominant root gives the term, and a contour integral
 * bounds the rest. Elsewhere (a moderate index, roots that are close or of equal modulus), the
 * index is halved down to 0 in balls, as Bostan and Mori do over a ring; or if it is too long for
 * that, all the poles are summed. */
#include "recurrence/growth/growth.h"
#include "recurrence/tuning.h"

enum {
    GUARD_BITS = 32,
    MOST_DOUBLINGS = 5,
    /* A law's decay has 30 bits, so a gap that takes more steps to see is of no use to it. */
    MOST_LAW_STEPS = 26,
    /* Each halving doubles the relative error, and balls overstate that. */
    BITS_LOST_PER_HALVING = 2,
    /* The size of a coefficient in the product that makes the numerator, for a usual piece. */
    PRODUCT_BITS_PER_ROOT = 10
};

static const char WORK[] = "finding the leading digits";

typedef struct {
    const bwi_linear_recurrence *sequence;
    const fmpz *n;
    const fmpz_poly_struct *numerator;
    bwi_dominant *dominant;
    bool is_onward; /* only a sign is wanted, for this and all later terms */
} far_term;

static void set_from_ball(bwi_estimate *estimate, arb_t ball, slong accuracy)
{
    estimate->sign = arb_is_positive(ball) - arb_is_negative(ball);
    if (estimate->sign == 0) {
        arb_get_abs_ubound_arf(arb_midref(ball), ball, GUARD_BITS);
        arf_add_ui(arb_midref(ball), arb_midref(ball), 1, GUARD_BITS, ARF_RND_UP);
        mag_zero(arb_radref(ball));
    }
    arb_abs(ball, ball);
    const slong whole_bits = (slong)fmpz_bits(ARF_EXPREF(arb_midref(ball)));
    arb_log(estimate->logarithm, ball, whole_bits + accuracy + GUARD_BITS);
}

/* The first `count` coefficients of f(x + t), by repeated division. */
static void taylor_series(acb_poly_t series, const fmpz_poly_t f, const acb_t x, slong count,
                          slong precision)
{
    acb_poly_set_fmpz_poly(series, f, precision);
    for (slong j = 0; j < count; j++)
        for (slong i = series->length - 2; i >= j; i--)
            acb_addmul(series->coeffs + i, series->coeffs + i + 1, x, precision);
    acb_poly_truncate(series, count);
}

/* The residue of z^n N(z) / P(z) at the root r, over r^n. With multiplicity m, and g the series
 * t^m N(r + t) / P(r + t), it is the sum of binomial(n, j) g[m - 1 - j] / r^j. If the highest j
 * outweighs all the others, it does so for every larger n. */
static void scaled_residue(acb_t sum, const far_term *far, const acb_t pole, slong m,
                           slong precision)
{
    BWI_TEMPORARY(acb, root);
    BWI_TEMPORARY(acb, factor);
    BWI_TEMPORARY(acb_poly, series);
    BWI_TEMPORARY(acb_poly, below);
    acb_set_round(root, pole, precision);
    taylor_series(series, far->numerator, root, m, precision);
    taylor_series(below, far->sequence->polynomial, root, 2 * m, precision);
    acb_poly_shift_right(below, below, m);
    acb_poly_div_series(series, series, below, m, precision);
    acb_poly_get_coeff_acb(sum, series, 0);
    for (slong j = m - 1; j >= 1; j--) {
        acb_set_round_fmpz(factor, far->n, precision);
        acb_sub_ui(factor, factor, (ulong)j - 1, precision);
        acb_div_si(factor, factor, j, precision);
        acb_div(factor, factor, root, precision);
        acb_mul(sum, sum, factor, precision);
        acb_poly_get_coeff_acb(factor, series, m - j);
        if (far->is_onward)
            arb_add_error(acb_realref(sum), acb_realref(factor));
        else
            acb_add(sum, sum, factor, precision);
    }
}

/* The other poles add up to the integral of z^n N(z) / P(z) round |z| = c, half way between them
 * and the root r. With h the half gap, every root is at least h from that circle, so the rest is at
 * most c^(n + 1) |N|(c) / h^d. Over r^n, that is size * ratio^n. `size` starts as 0. */
static void bound_rest(arb_t size, arb_t ratio, const far_term *far)
{
    const bwi_dominant *dominant = far->dominant;
    const slong precision = dominant->guard + GUARD_BITS;
    BWI_TEMPORARY(arb, circle);
    BWI_TEMPORARY(arb, part);
    arb_add(circle, dominant->root, dominant->others, precision);
    arb_mul_2exp_si(circle, circle, -1);
    for (slong i = far->numerator->length - 1; i >= 0; i--) {
        arb_set_round_fmpz(part, far->numerator->coeffs + i, GUARD_BITS);
        arb_abs(part, part);
        arb_add(size, size, part, GUARD_BITS);
        arb_mul(size, size, circle, GUARD_BITS);
    }
    arb_sub(part, dominant->root, circle, precision);
    arb_pow_ui(part, part, (ulong)bwi_recurrence_order(far->sequence), GUARD_BITS);
    arb_div(size, size, part, GUARD_BITS);
    arb_div(ratio, circle, dominant->root, precision);
}

static void add_scaled_rest(arb_t term, const far_term *far)
{
    BWI_TEMPORARY(arb, size);
    BWI_TEMPORARY(arb, part);
    bound_rest(size, part, far);
    arb_log(part, part, far->dominant->guard + GUARD_BITS);
    arb_mul_fmpz(part, part, far->n, GUARD_BITS);
    arb_get_ubound_arf(arb_midref(part), part, GUARD_BITS);
    mag_zero(arb_radref(part));
    arb_exp(part, part, GUARD_BITS);
    arb_mul(size, size, part, GUARD_BITS);
    arb_add_error(term, size);
}

static bwi_cost root_cost(slong order, double precision)
{
    bwi_cost cost = bwi_dominant_refine_cost(order, precision);
    cost.seconds += 2 * BWI_LOGARITHM_PRODUCTS * bwi_gmp_seconds(precision, precision);
    cost.bytes += 16 * precision;
    return cost;
}

static bw_status scaled_share(arb_t term, const far_term *far, slong accuracy, bw_context *context)
{
    bwi_dominant *dominant = far->dominant;
    const slong order = bwi_recurrence_order(far->sequence);
    const slong guard = FLINT_MAX(dominant->guard, bwi_graeffe_loss(order));
    BWI_TEMPORARY(acb, residue);
    for (int doubling = 0; doubling <= MOST_DOUBLINGS; doubling++) {
        const slong precision = accuracy + (guard << doubling);
        bwi_cost cost = bwi_dominant_refine_cost(order, (double)precision);
        cost.seconds += 3 * (double)(dominant->multiplicity * order) *
                        bwi_gmp_seconds((double)precision, (double)precision);
        cost.bytes += (double)(order + 4 * dominant->multiplicity) * (double)precision / 8;
        BWI_TRY(bwi_admit(context, cost, WORK));
        BWI_TRY(bwi_dominant_refine(dominant, precision, context));
        acb_set_arb(residue, dominant->root);
        scaled_residue(residue, far, residue, dominant->multiplicity, precision);
        arb_swap(term, acb_realref(residue));
        if (arb_rel_accuracy_bits(term) >= accuracy + 2)
            break;
    }
    return BW_OK;
}

static bw_status scaled_term(arb_t term, const far_term *far, slong accuracy, bw_context *context)
{
    BWI_TRY(scaled_share(term, far, accuracy, context));
    add_scaled_rest(term, far);
    return BW_OK;
}

static bw_status by_dominant_root(bwi_estimate *estimate, const far_term *far, slong accuracy,
                                  bw_context *context)
{
    const slong order = bwi_recurrence_order(far->sequence);
    const slong precision = (slong)fmpz_bits(far->n) + accuracy + GUARD_BITS;
    BWI_TEMPORARY(arb, term);
    BWI_TRY(scaled_term(term, far, accuracy, context));
    estimate->is_by_root = arb_rel_accuracy_bits(term) >= accuracy;
    if (!estimate->is_by_root)
        return BW_OK;
    BWI_TRY(bwi_admit(context, root_cost(order, (double)precision), WORK));
    BWI_TRY(bwi_dominant_refine(far->dominant, precision, context));
    set_from_ball(estimate, term, accuracy);
    arb_log(term, far->dominant->root, precision + GUARD_BITS);
    arb_addmul_fmpz(estimate->logarithm, term, far->n, precision + GUARD_BITS);
    return BW_OK;
}

/* Adds the residue at a root, over e^(n scale). The angle is taken in half turns, which Arb reduces
 * however many they are. */
static void add_pole(arb_t term, const far_term *far, const acb_t root, slong multiplicity,
                     const arb_t scale, slong precision)
{
    const slong long_precision = precision + (slong)fmpz_bits(far->n) + GUARD_BITS;
    BWI_TEMPORARY(acb, residue);
    BWI_TEMPORARY(acb, power);
    BWI_TEMPORARY(arb, pi);
    scaled_residue(residue, far, root, multiplicity, precision);
    acb_log(power, root, long_precision);
    acb_sub_arb(power, power, scale, long_precision);
    acb_mul_fmpz(power, power, far->n, long_precision);
    arb_const_pi(pi, long_precision);
    acb_div_arb(power, power, pi, long_precision);
    acb_div_onei(power, power);
    acb_exp_pi_i(power, power, long_precision);
    acb_mul(residue, residue, power, precision);
    arb_add(term, term, acb_realref(residue), precision);
}

static bwi_cost all_poles_cost(const far_term *far, double precision)
{
    const double bits = precision + (double)fmpz_bits(far->n);
    const double order = (double)bwi_recurrence_order(far->sequence);
    bwi_cost cost = bwi_all_roots_cost(far->sequence->polynomial, bits);
    cost.seconds += 3 * order * BWI_LOGARITHM_PRODUCTS * bwi_gmp_seconds(bits, bits);
    return cost;
}

static bw_status by_all_poles(bwi_estimate *estimate, const far_term *far, slong accuracy,
                              slong precision, bw_context *context)
{
    BWI_TRY(bwi_admit(context, all_poles_cost(far, (double)precision), WORK));
    const slong long_precision = precision + (slong)fmpz_bits(far->n) + GUARD_BITS;
    BWI_SCOPED(bwi_root_list_clear) bwi_root_list roots = {0};
    fmpz_poly_factor_squarefree(roots.factors, far->sequence->polynomial);
    BWI_TRY(bwi_locate_roots(&roots, (double)long_precision, context));
    BWI_TEMPORARY(arb, scale);
    BWI_TEMPORARY(arb, term);
    arb_log(scale, roots.largest, long_precision);
    for (slong i = 0; i < roots.count; i++) {
        BWI_TRY(bwi_progress(context, WORK, (double)i / (double)roots.count));
        add_pole(term, far, roots.values + i, bwi_root_multiplicity(&roots, i), scale, precision);
    }
    set_from_ball(estimate, term, accuracy);
    arb_addmul_fmpz(estimate->logarithm, scale, far->n, long_precision);
    return BW_OK;
}

static bwi_cost halving_cost(const far_term *far, slong precision, uint32_t threads)
{
    const bwi_cost cost = bwi_graeffe_cost((double)bwi_recurrence_order(far->sequence),
                                           (double)precision, (double)fmpz_bits(far->n), threads);
    return (bwi_cost){3 * cost.seconds, 2 * cost.bytes};
}

static bw_status halve(arb_t term, const far_term *far, slong precision, bw_context *context)
{
    const slong steps = (slong)fmpz_bits(far->n);
    BWI_TRY(bwi_admit(context, halving_cost(far, precision, context->threads), WORK));
    BWI_LOCAL(bwi_graeffe, series, far->sequence->polynomial, far->numerator, precision);
    for (slong step = 0; step < steps; step++)
        BWI_TRY(bwi_graeffe_step(&series, fmpz_tstbit(far->n, (ulong)step),
                                 (double)step / (double)steps, context));
    arb_mul_2exp_fmpz(term, series.numerator, &series.weight);
    return BW_OK;
}

static bw_status by_any_roots(bwi_estimate *estimate, const far_term *far, slong accuracy,
                              bool is_trial, bw_context *context)
{
    const slong loss = bwi_graeffe_loss(bwi_recurrence_order(far->sequence)) +
                       BITS_LOST_PER_HALVING * (slong)fmpz_bits(far->n);
    const slong summing = accuracy + 4 * bwi_graeffe_loss(bwi_recurrence_order(far->sequence));
    if (all_poles_cost(far, (double)summing).seconds <
        halving_cost(far, accuracy + loss, context->threads).seconds)
        return by_all_poles(estimate, far, accuracy, summing, context);
    BWI_TEMPORARY(arb, term);
    for (int doubling = 0; doubling <= (is_trial ? 0 : MOST_DOUBLINGS); doubling++) {
        BWI_TRY(halve(term, far, accuracy + (loss << doubling), context));
        if (arb_rel_accuracy_bits(term) >= accuracy)
            break;
    }
    set_from_ball(estimate, term, accuracy);
    return BW_OK;
}

bw_status bwi_estimate_term(bwi_estimate *estimate, const bwi_linear_recurrence *sequence,
                            const fmpz_t n, slong accuracy, bool is_trial, bw_context *context)
{
    BWI_TEMPORARY(fmpz_poly, numerator);
    bwi_pole_numerator(numerator, sequence->polynomial, sequence->terms);
    BWI_SCOPED(bwi_dominant_clear) bwi_dominant dominant = {0};
    const far_term far = {sequence, n, numerator, &dominant, false};
    /* The bound on the rest starts some bits a root above the term, and falls by a bit or so with
     * each 2^steps terms: a gap that needs more steps than this is of no use. */
    const slong order_bits = (slong)FLINT_BIT_COUNT((ulong)bwi_recurrence_order(sequence));
    const slong steps = (slong)fmpz_bits(n) - order_bits - 4;
    estimate->is_by_root = false;
    if (steps > order_bits)
        BWI_TRY(bwi_dominant_find(&dominant, &estimate->is_by_root, sequence->polynomial, steps,
                                  context));
    if (estimate->is_by_root)
        BWI_TRY(by_dominant_root(estimate, &far, accuracy, context));
    return estimate->is_by_root ? BW_OK : by_any_roots(estimate, &far, accuracy, is_trial, context);
}

bw_status bwi_estimate_class(bwi_estimate *estimate, const bwi_term_class *term, slong accuracy,
                             bool is_trial, bw_context *context)
{
    const double bits = bwi_index_bits(&term->k) + (double)(accuracy + 2 * GUARD_BITS);
    if (term->k.is_power)
        BWI_TRY(bwi_admit(context, root_cost(1, bits), "finding the digits at so large a length"));
    BWI_TEMPORARY(fmpz, n);
    BWI_TEMPORARY(arb, logarithm);
    bwi_term_class_index(n, term);
    BWI_TRY(bwi_estimate_term(estimate, &term->part.integers, n, accuracy, is_trial, context));
    const slong precision = (slong)bits + GUARD_BITS;
    arb_log_fmpz(logarithm, term->part.step, precision);
    arb_submul_fmpz(estimate->logarithm, logarithm, n, precision);
    arb_log_fmpz(logarithm, term->part.first, precision);
    arb_sub(estimate->logarithm, estimate->logarithm, logarithm, precision);
    return BW_OK;
}

/* The step is put in as one more root. If it is the dominant one, the whole term is the rest. */
bw_status bwi_enclose_onward(arb_t ball, const bwi_rational_recurrence *sequence, const fmpz_t n,
                             bw_context *context)
{
    const bwi_linear_recurrence *integers = &sequence->integers;
    BWI_TEMPORARY(fmpz_poly, polynomial);
    fmpz_poly_product_roots_fmpz_vec(polynomial, sequence->step, 1);
    fmpz_poly_mul(polynomial, polynomial, integers->polynomial);
    BWI_SCOPED(bwi_dominant_clear) bwi_dominant dominant = {0};
    bool found = false;
    BWI_TRY(bwi_dominant_find(&dominant, &found, polynomial, (slong)fmpz_bits(n), context));
    arb_set_fmpz(dominant.root, sequence->step);
    arb_zero_pm_inf(ball);
    if (!found || dominant.multiplicity > 1 || !arb_gt(dominant.root, dominant.others))
        return BW_OK;
    bwi_pole_numerator(polynomial, integers->polynomial, integers->terms);
    arb_zero(ball);
    add_scaled_rest(ball, &(far_term){integers, n, polynomial, &dominant, true});
    arb_div_fmpz(ball, ball, sequence->first, GUARD_BITS);
    return BW_OK;
}

bw_status bwi_sign_onward(int *sign, const bwi_linear_recurrence *sequence, const fmpz_t n,
                          bw_context *context)
{
    BWI_SCOPED(bwi_dominant_clear) bwi_dominant dominant = {0};
    BWI_TEMPORARY(fmpz_poly, numerator);
    BWI_TEMPORARY(arb, term);
    bool found = false;
    BWI_TRY(bwi_dominant_find(&dominant, &found, sequence->polynomial, WORD_MAX, context));
    bwi_pole_numerator(numerator, sequence->polynomial, sequence->terms);
    if (found)
        BWI_TRY(scaled_term(term, &(far_term){sequence, n, numerator, &dominant, true},
                            BWI_SIGN_ACCURACY, context));
    *sign = arb_is_positive(term) - arb_is_negative(term);
    return BW_OK;
}

void bwi_term_law_clear(bwi_term_law *law)
{
    arb_clear(law->share);
    arb_clear(law->base);
    mag_clear(law->rest);
    mag_clear(law->decay);
}

/* The share of a simple root does not depend on n. A power loses a bit for each one of n. */
bw_status bwi_term_law_find(bwi_term_law *law, const bwi_rational_recurrence *sequence,
                            slong accuracy, bw_context *context)
{
    const bwi_linear_recurrence *integers = &sequence->integers;
    const slong order = bwi_recurrence_order(integers);
    if (order == 0)
        return BW_OK;
    mag_inf(law->rest);
    BWI_SCOPED(bwi_dominant_clear) bwi_dominant dominant = {0};
    bool found = false;
    BWI_TRY(bwi_dominant_find(&dominant, &found, integers->polynomial, MOST_LAW_STEPS, context));
    if (!found || dominant.multiplicity > 1)
        return BW_OK;
    BWI_TEMPORARY(fmpz_poly, numerator);
    bwi_pole_numerator(numerator, integers->polynomial, integers->terms);
    const far_term far = {integers, NULL, numerator, &dominant, false};
    const slong precision = accuracy + FLINT_BITS;
    BWI_TRY(scaled_share(law->share, &far, precision, context));
    BWI_TRY(bwi_dominant_refine(&dominant, precision, context));
    BWI_TEMPORARY(arb, size);
    BWI_TEMPORARY(arb, ratio);
    bound_rest(size, ratio, &far);
    arb_div_fmpz(size, size, sequence->first, GUARD_BITS);
    arb_div_fmpz(law->share, law->share, sequence->first, precision);
    arb_div_fmpz(law->base, dominant.root, sequence->step, precision);
    arb_get_mag(law->rest, size);
    arb_get_mag(law->decay, ratio);
    return BW_OK;
}

bwi_cost bwi_estimate_cost(slong order, double index_bits, double accuracy, uint32_t threads)
{
    const bwi_cost isolating = bwi_dominant_find_cost(order, bwi_graeffe_loss(order), threads);
    const bwi_cost narrowing = root_cost(order, index_bits + accuracy);
    const double precision = accuracy + (double)bwi_graeffe_loss(order);
    const double residue = 3 * (double)order * bwi_gmp_seconds(precision, precision);
    const double numerator_bits = PRODUCT_BITS_PER_ROOT * (double)order * (double)order;
    return (bwi_cost){isolating.seconds + narrowing.seconds + residue +
                          bwi_gmp_seconds(numerator_bits, numerator_bits),
                      fmax(isolating.bytes, BWI_PRODUCT_SPACE * numerator_bits / 8) +
                          narrowing.bytes + (double)order * precision / 8};
}
