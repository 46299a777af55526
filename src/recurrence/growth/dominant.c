/* Graeffe's steps widen the gap below the largest root until Pellet's test sees it. Newton's method
 * then narrows the root. No other root is ever located. */
#include "recurrence/growth/growth.h"

enum {
    FIRST_ACCURACY = 64,
    /* With fewer bits left in the sum of the roots, the steps start again with more. */
    SPENT_ACCURACY = 6,
    MOST_DOUBLINGS = 8,
    /* Roots count as equal if they stay together for so many steps, this many more for each root,
     * and one for each bit of the largest coefficient. */
    LEAST_STEPS = 64,
    STEPS_PER_ROOT = 8,
    /* Far from the root, a Newton step may gain only one part in the degree. */
    SPARE_NEWTON_STEPS = 200
};

void bwi_dominant_clear(bwi_dominant *dominant)
{
    fmpz_poly_clear(dominant->simple);
    arb_clear(dominant->root);
    arb_clear(dominant->others);
}

/* Pellet: for x^d + v1 x^(d-1) + ..., let t be at most |v1| / 4. If the sum of |vi| / t^i over
 * i >= 2 is below 3, the second term outweighs the rest on |x| = t, so d - 1 roots lie inside. */
static bool one_root_stands_out(mag_t radius, const bwi_graeffe *series)
{
    arb_get_mag_lower(radius, series->denominator + 1);
    mag_mul_2exp_si(radius, radius, -2);
    BWI_TEMPORARY(mag, sum);
    BWI_TEMPORARY(mag, size);
    for (slong i = series->order; i >= 2; i--) {
        arb_get_mag(size, series->denominator + i);
        mag_add(sum, sum, size);
        mag_div(sum, sum, radius);
    }
    mag_div(sum, sum, radius);
    mag_set_ui(size, 3);
    return !mag_is_zero(radius) && mag_cmp(sum, size) < 0;
}

static void undo_steps(arb_t root, const mag_t power, ulong times, const fmpz_t scale, slong steps)
{
    const slong precision = steps + FIRST_ACCURACY;
    arb_zero(root);
    arf_set_mag(arb_midref(root), power);
    arb_mul_ui(root, root, times, precision);
    arb_mul_2exp_fmpz(root, root, scale);
    for (slong i = 0; i < steps; i++)
        arb_sqrt(root, root, precision);
}

static bool is_spent(const arb_t sum, slong step, slong precision)
{
    /* A sum that is 0, or nearly, is no sign of lost precision while the steps are few. */
    return arb_rel_accuracy_bits(sum) < SPENT_ACCURACY &&
           step > (slong)FLINT_BIT_COUNT((ulong)precision);
}

typedef enum { SEPARATED, OUT_OF_PRECISION, OUT_OF_STEPS } outcome;

/* Sets `others`, and `root` to a first guess just above the root. */
static bw_status separate(bwi_dominant *dominant, outcome *result, slong most_steps,
                          bw_context *context)
{
    BWI_LOCAL(bwi_graeffe, series, dominant->simple, NULL, dominant->guard);
    BWI_TEMPORARY(mag, radius);
    slong step = 0;
    for (; !one_root_stands_out(radius, &series); step++) {
        const bool spent = is_spent(series.denominator + 1, step, series.precision);
        if (spent || step >= most_steps) {
            *result = spent ? OUT_OF_PRECISION : OUT_OF_STEPS;
            return BW_OK;
        }
        BWI_TRY(bwi_graeffe_step(&series, false, (double)step / (double)(step + 4), context));
    }
    undo_steps(dominant->others, radius, 1, &series.scale, step);
    undo_steps(dominant->root, radius, 5, &series.scale, step);
    dominant->guard += step;
    *result = SEPARATED;
    return BW_OK;
}

/* Some root lies within d |S(x) / S'(x)| of any x. If that disc is outside the circle that holds
 * all roots but one, it holds that one, which is real since it has no conjugate to pair with. */
static bool enclose(bwi_dominant *dominant, const arb_t x, const arb_t correction, slong precision)
{
    arb_get_mag(arb_radref(dominant->root), correction);
    mag_mul_ui(arb_radref(dominant->root), arb_radref(dominant->root),
               (ulong)fmpz_poly_degree(dominant->simple));
    arf_set(arb_midref(dominant->root), arb_midref(x));
    BWI_TEMPORARY(arb, gap);
    arb_sub(gap, dominant->root, dominant->others, precision);
    return arb_is_positive(gap) && arb_rel_accuracy_bits(gap) >= SPENT_ACCURACY;
}

static bw_status newton(bwi_dominant *dominant, bool *converged, slong accuracy,
                        bw_context *context)
{
    BWI_TEMPORARY(fmpz_poly, derivative);
    BWI_TEMPORARY(arb, x);
    BWI_TEMPORARY(arb, correction);
    BWI_TEMPORARY(arb, slope);
    fmpz_poly_derivative(derivative, dominant->simple);
    arb_get_mid_arb(x, dominant->root);
    slong aim = FIRST_ACCURACY;
    for (slong left = derivative->length + SPARE_NEWTON_STEPS; left > 0; left--) {
        const slong precision = aim + dominant->guard;
        arb_fmpz_poly_evaluate_arb(correction, dominant->simple, x, precision);
        arb_fmpz_poly_evaluate_arb(slope, derivative, x, precision);
        arb_div(correction, correction, slope, precision);
        const bool is_outside = enclose(dominant, x, correction, precision);
        const slong reached = arb_rel_accuracy_bits(dominant->root);
        *converged = is_outside && reached >= accuracy;
        if (*converged || arb_le(x, dominant->others))
            break;
        if ((reached < aim || !is_outside) && arb_rel_accuracy_bits(correction) < SPENT_ACCURACY)
            dominant->guard *= 2;
        else if (arb_is_finite(correction))
            arf_sub(arb_midref(x), arb_midref(x), arb_midref(correction), precision, ARF_RND_NEAR);
        aim =
            FLINT_MAX(aim, FLINT_MIN(4 * FLINT_MIN(reached, accuracy), accuracy + FIRST_ACCURACY));
        const double fraction = fmin(1, (double)aim / (double)accuracy);
        BWI_TRY(bwi_progress(context, "narrowing the root", fraction));
    }
    return BW_OK;
}

bw_status bwi_dominant_refine(bwi_dominant *dominant, slong accuracy, bw_context *context)
{
    if (arb_rel_accuracy_bits(dominant->root) >= accuracy)
        return BW_OK;
    bool converged = false;
    BWI_TRY(newton(dominant, &converged, accuracy, context));
    return converged ? BW_OK : BWI_FAIL(context, BW_LIMIT, "the largest root cannot be narrowed");
}

bw_status bwi_dominant_base(arb_t base, bwi_dominant *dominant, uint64_t stride, slong accuracy,
                            bw_context *context)
{
    BWI_TRY(bwi_dominant_refine(dominant, accuracy, context));
    arb_root_ui(base, dominant->root, stride, accuracy);
    return BW_OK;
}

bwi_cost bwi_dominant_refine_cost(slong order, double accuracy)
{
    const double precision = accuracy + (double)bwi_graeffe_loss(order);
    const double blocks = 2 * sqrt((double)order);
    const double evaluation = blocks * bwi_gmp_seconds(precision, precision) +
                              (double)order * bwi_gmp_seconds(2 * (double)order, precision);
    return (bwi_cost){precision > BWI_MAX_BITS / 4 ? INFINITY : 8 * evaluation,
                      (blocks + 32) * precision / 8};
}

bwi_cost bwi_dominant_find_cost(slong order, slong precision, uint32_t threads)
{
    return bwi_graeffe_cost((double)order, (double)precision, 2 * log2((double)order + 1), threads);
}

static bw_status isolate(bwi_dominant *dominant, bool *found, slong most_steps, bw_context *context)
{
    const slong order = fmpz_poly_degree(dominant->simple);
    const slong steps =
        FLINT_MIN(most_steps, LEAST_STEPS + STEPS_PER_ROOT * order + bwi_height(dominant->simple));
    outcome result = OUT_OF_PRECISION;
    for (int doubling = 0; result == OUT_OF_PRECISION && doubling <= MOST_DOUBLINGS; doubling++) {
        dominant->guard = bwi_graeffe_loss(order) << doubling;
        const bwi_cost cost = bwi_dominant_find_cost(order, dominant->guard, context->threads);
        BWI_TRY(bwi_admit(context, cost, "isolating the largest root"));
        BWI_TRY(separate(dominant, &result, steps, context));
    }
    *found = false;
    return result == SEPARATED ? newton(dominant, found, FIRST_ACCURACY, context) : BW_OK;
}

slong bwi_vanishing_factor(const fmpz_poly_factor_t factors, const arb_t root, slong precision)
{
    BWI_TEMPORARY(arb, value);
    slong found = -1;
    slong candidates = 0;
    for (slong i = 0; i < factors->num; i++) {
        arb_fmpz_poly_evaluate_arb(value, factors->p + i, root, precision);
        if (arb_contains_zero(value)) {
            candidates++;
            found = i;
        }
    }
    return candidates == 1 ? found : -1;
}

/* The root is a root of exactly one of the square-free parts. */
static bw_status find_multiplicity(bwi_dominant *dominant, const fmpz_poly_factor_t parts,
                                   bw_context *context)
{
    slong part = parts->num == 1 ? 0 : -1;
    for (slong accuracy = dominant->guard; part < 0; accuracy *= 2) {
        BWI_TRY(bwi_dominant_refine(dominant, accuracy, context));
        part = bwi_vanishing_factor(parts, dominant->root, accuracy);
    }
    dominant->multiplicity = parts->exp[part];
    return BW_OK;
}

bw_status bwi_dominant_find(bwi_dominant *dominant, bool *found, const fmpz_poly_t polynomial,
                            slong most_steps, bw_context *context)
{
    BWI_TEMPORARY(fmpz_poly_factor, parts);
    fmpz_poly_factor_squarefree(parts, polynomial);
    fmpz_poly_one(dominant->simple);
    for (slong i = 0; i < parts->num; i++)
        fmpz_poly_mul(dominant->simple, dominant->simple, parts->p + i);
    fmpz_poly_primitive_part(dominant->simple, dominant->simple);
    BWI_TRY(isolate(dominant, found, most_steps, context));
    return *found ? find_multiplicity(dominant, parts, context) : BW_OK;
}
