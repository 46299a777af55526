/* Digits from a ball, at a precision that doubles until they are certain. The terms of the formula
 * can cancel to any depth, and a count that is exactly round is certain at none. */
#include <math.h>

#include "arith/digits.h"
#include "paths/forms.h"

/* Each sum loses a rounding, and there are fewer than 2^GUARD_BITS of them. */
static double first_precision(bwi_path_task *task, uint64_t wanted)
{
    const double needed = (double)wanted * M_LN10 / M_LN2;
    return (bwi_instance_is_empty(&task->instance) ? 0 : fmin(needed, bwi_path_task_bits(task))) +
           BWI_GUARD_BITS;
}

static bwi_route route_at(bwi_path_task *task, double precision, const bw_context *context)
{
    if (precision > BWI_MAX_BITS)
        return (bwi_route){BWI_BY_BALLS, {INFINITY, 0}};
    return bwi_route_choose_ball(task, (slong)precision, context);
}

bwi_route bwi_paths_leading_route(bwi_path_task *task, uint64_t wanted, const bw_context *context)
{
    return route_at(task, first_precision(task, wanted), context);
}

static bw_status find_ball(arb_t ball, bwi_path_task *task, double precision, bw_context *context)
{
    const bwi_route route = route_at(task, precision, context);
    BWI_TRY(bwi_admit(context, route.cost, "certifying the digits"));
    arb_zero(ball);
    if (route.method == BWI_BY_SWEEP) {
        const bwi_vector end = bwi_corner(task->instance.end_box);
        return bwi_sweep_count(ball, &task->sweep, end, (bwi_vector){0, 0}, 1, context);
    }
    if (route.method == BWI_NO_PATH)
        return BW_OK;
    bwi_formula_place(&task->formula);
    return bwi_formula_ball(ball, &task->formula, (slong)precision, context);
}

static bool read_ball(mpz_t digit_count, mpz_t leading, const arb_t ball, uint64_t wanted,
                      slong precision)
{
    if (!arb_contains_zero(ball) || mag_cmp_2exp_si(arb_radref(ball), -1) >= 0)
        return bwi_digits_of_ball(digit_count, leading, ball, wanted, precision);
    mpz_set_ui(digit_count, 1);
    mpz_set_ui(leading, 0);
    return true;
}

bw_status bwi_paths_leading(mpz_t digit_count, mpz_t leading, bwi_path_task *task, uint64_t wanted,
                            bw_context *context)
{
    arb_t ball;
    arb_init(ball);
    double precision = first_precision(task, wanted);
    const double last = 2 * precision + BWI_DEEPEST_CANCELLATION;
    bw_status status = find_ball(ball, task, precision, context);
    while (status == BW_OK && !read_ball(digit_count, leading, ball, wanted, (slong)precision)) {
        if (2 * precision > last)
            status = BWI_FAIL(context, BW_LIMIT,
                              "the digits are still uncertain at %.0f bits: the count is 0, or "
                              "next to a round number; --mod still works",
                              precision);
        else
            status = find_ball(ball, task, precision *= 2, context);
    }
    arb_clear(ball);
    return status;
}
