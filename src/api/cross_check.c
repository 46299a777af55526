/* A count is confirmed modulo a random prime, a residue by its own modulus, and a valuation v
 * modulo P^(v + 1). Digits go by way of the confirmed exact count, or with weights, by a second
 * ball. */
#include "api/evaluation.h"

/* Past this, a valuation is confirmed by way of the exact count. */
static const double MOST_POWER_BITS = 1 << 16;

/* A dry run only admits it. */
static bw_status take_second_route(bwi_destination result, const bwi_goal *goal,
                                   const bwi_evaluation *evaluation)
{
    const bwi_prepared_query *first = &evaluation->query;
    bw_context *context = first->context;
    const uint32_t notes = context->notes;
    BWI_SCOPED(bwi_prepared_query_clear) bwi_prepared_query second;
    bw_status status = bwi_prepared_query_init(&second, first->shared, first->query, context);
    second.is_cross_check = true;
    if (status == BW_OK)
        status = bwi_reach_goal(&second, goal, result);
    context->notes = notes;
    return status == BW_LIMIT ? BWI_FAIL(context, status, "--cross-check has no second route: %s",
                                         context->message)
                              : status;
}

static bw_status find_residue(bwi_evaluation *evaluation, const mpz_t modulus, uint32_t avoided)
{
    bwi_second_route *route = &evaluation->second;
    if (mpz_cmp(modulus, route->modulus) == 0 && (avoided & ~route->avoided) == 0)
        return BW_OK;
    mpz_set(route->modulus, modulus);
    route->avoided = avoided;
    const bwi_goal goal = {.kind = BWI_COUNT,
                           .modulus = route->modulus,
                           .avoided = avoided,
                           .is_dry_run = evaluation->is_dry_run};
    BWI_LOCAL(bwi_number, residue);
    BWI_TRY(take_second_route((bwi_destination){.count = &residue}, &goal, evaluation));
    mpz_swap(route->residue, residue.binary);
    return BW_OK;
}

static bwi_goal second_ball(const bwi_evaluation *evaluation, slong precision, uint32_t avoided)
{
    return (bwi_goal){.kind = BWI_DIGITS,
                      .precision = precision,
                      .is_rounding = evaluation->form->kind == BW_FORM_DECIMAL,
                      .avoided = avoided};
}

static bw_status try_second_ball(void *data, bwi_digits *digits, slong precision)
{
    const bwi_evaluation *evaluation = data;
    const bwi_goal goal = second_ball(evaluation, precision, evaluation->used);
    return take_second_route((bwi_destination){.digits = digits}, &goal, evaluation);
}

static bw_status find_prime_residue(bwi_evaluation *evaluation, uint32_t avoided)
{
    mpz_t prime;
    const mp_limb_t word = bwi_counter_prime(evaluation->counter);
    return find_residue(evaluation, mpz_roinit_n(prime, &word, 1), avoided);
}

static bw_status admit_exact_count(bwi_evaluation *evaluation)
{
    bw_context *context = evaluation->query.context;
    BWI_TRY(bwi_evaluation_plan_exact(evaluation));
    if (bwi_choice_admit(&evaluation->exact) == BW_OK)
        return BW_OK;
    return BWI_FAIL(context, BW_LIMIT, "--cross-check needs the exact count here: %s",
                    context->message);
}

static bool needs_second_ball(bwi_evaluation *evaluation)
{
    return bwi_form_is_of_a_ball(evaluation->form) &&
           !bwi_question_is_plain(evaluation->query.shared->question) &&
           (admit_exact_count(evaluation) != BW_OK ||
            evaluation->exact.best.cost.seconds > BWI_REFUSAL_SECONDS);
}

/* A valuation's modulus is known only afterwards. It may need the exact count, so a dry run takes
 * it that it does. */
bw_status bwi_cross_check_start(bwi_evaluation *evaluation)
{
    const bwi_form *form = evaluation->form;
    const bwi_choice *choice = bwi_evaluation_choice(evaluation);
    /* The answer itself will be refused, and say more. */
    if (!bwi_choice_is_allowed(choice))
        return BW_OK;
    if (form->kind == BW_FORM_VALUATION && !evaluation->is_dry_run)
        return BW_OK;
    if (mpz_sgn(form->modulus) != 0)
        return find_residue(evaluation, form->modulus, bwi_plan_groups(&choice->best));
    if (!evaluation->by_exact_count && needs_second_ball(evaluation)) {
        bwi_goal goal =
            second_ball(evaluation, choice->goal.precision, bwi_plan_groups(&choice->best));
        goal.is_dry_run = true;
        evaluation->second.is_ball =
            take_second_route((bwi_destination){0}, &goal, evaluation) == BW_OK;
    }
    if (evaluation->second.is_ball)
        return BW_OK;
    BWI_TRY(admit_exact_count(evaluation));
    return find_prime_residue(evaluation, bwi_plan_groups(&evaluation->exact.best));
}

bw_status bwi_cross_check_verdict(bool agrees, bw_context *context)
{
    if (agrees)
        return BW_OK;
    return BWI_FAIL(context, BW_MISMATCH,
                    "--cross-check failed: two independent methods disagree; this is a bug or "
                    "faulty hardware, so no answer is given");
}

static bw_status confirm_count(const bw_answer *count, bwi_evaluation *evaluation)
{
    bw_context *context = evaluation->query.context;
    BWI_TRY(find_prime_residue(evaluation, evaluation->used));
    const uint64_t residue =
        bwi_answer_residue(count, &evaluation->scale, mpz_get_ui(evaluation->second.modulus));
    return bwi_cross_check_verdict(mpz_cmp_ui(evaluation->second.residue, residue) == 0, context);
}

static bw_status recount(bw_answer *again, bwi_evaluation *evaluation)
{
    BWI_TRY(admit_exact_count(evaluation));
    evaluation->used = 0;
    BWI_TRY(bwi_evaluation_count(again, evaluation));
    BWI_TRY(confirm_count(again, evaluation));
    return bwi_answer_of_count(again, &evaluation->scale, evaluation->form,
                               evaluation->query.context);
}

/* For a form that is one short number. A ball cannot certify a tie. */
static bw_status confirm_number(const bw_answer *answer, bwi_evaluation *evaluation)
{
    BWI_SCOPED(bwi_answer_clear) bw_answer again = bwi_answer_zero();
    bw_status status = BW_LIMIT;
    if (evaluation->second.is_ball)
        status = bwi_find_digits(&again, try_second_ball, evaluation);
    BWI_TRY(status == BW_LIMIT ? recount(&again, evaluation) : status);
    return bwi_cross_check_verdict(
        answer->is_infinite == again.is_infinite && answer->is_negative == again.is_negative &&
            (again.is_infinite || mpz_cmp(answer->number.binary, again.number.binary) == 0),
        evaluation->query.context);
}

static bw_status confirm_valuation(const bw_answer *answer, bwi_evaluation *evaluation)
{
    bw_context *context = evaluation->query.context;
    mpz_srcptr prime = evaluation->form->parameter;
    mpz_srcptr claimed = answer->number.binary;
    mpz_ptr residue = evaluation->second.residue;
    if (answer->is_infinite) {
        BWI_TRY(find_prime_residue(evaluation, evaluation->used));
        return bwi_cross_check_verdict(mpz_sgn(residue) == 0, context);
    }
    if (!evaluation->counter->has_residues || answer->is_negative ||
        mpz_cmp_d(claimed, MOST_POWER_BITS / (double)mpz_sizeinbase(prime, 2)) > 0)
        return confirm_number(answer, evaluation);
    BWI_TEMPORARY(mpz, power);
    mpz_pow_ui(power, prime, mpz_get_ui(claimed) + 1);
    BWI_TRY(find_residue(evaluation, power, evaluation->used));
    return bwi_cross_check_verdict(mpz_sgn(residue) != 0 &&
                                       mpz_remove(residue, residue, prime) == mpz_get_ui(claimed),
                                   context);
}

bw_status bwi_cross_check(const bw_answer *answer, bwi_evaluation *evaluation)
{
    const bwi_form *form = evaluation->form;
    if (form->kind == BW_FORM_EXACT)
        return confirm_count(answer, evaluation);
    if (form->kind == BW_FORM_VALUATION)
        return confirm_valuation(answer, evaluation);
    if (mpz_sgn(form->modulus) == 0)
        return confirm_number(answer, evaluation);
    BWI_TRY(find_residue(evaluation, form->modulus, evaluation->used));
    BWI_TEMPORARY(mpz, residue);
    BWI_TRY(bwi_answer_get_mpz(residue, answer, evaluation->query.context));
    if (answer->is_negative)
        mpz_mod(residue, residue, form->modulus);
    return bwi_cross_check_verdict(mpz_cmp(evaluation->second.residue, residue) == 0,
                                   evaluation->query.context);
}
