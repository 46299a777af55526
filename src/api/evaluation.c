#include "api/evaluation.h"

/* An exact count this quick is taken without planning another way. So is a form's own way, if it
 * also takes less than this for each bit of a long count. */
static const double TRIVIAL_SECONDS = 2e-4, LONG_COUNT_BITS = 2000;
#define LEAST_BIT_SECONDS (2 * BWI_RATE(operation))

enum {
    /* Up to a modulus of this many words, a residue is found without pricing the exact count. */
    SHORT_MODULUS_WORDS = 64,
    /* The size of a shorter walk's count is itself slow to estimate. */
    LONG_WALK = 1024,
    /* Any prime but 2 and 5 would do. This one is small enough for every method. */
    LENGTH_PROBE_PRIME = 99991,
    /* A table works as fast modulo a word as modulo anything less, but binomials do not. */
    FIRST_POWER_BITS = 62,
    FIRST_BINOMIAL_POWER_BITS = 16,
    /* A try at a valuation may cost this many times the first; or the first time below up to this
     * power, and the second past it. */
    TRY_GROWTH = 16,
    EARLY_POWER_BITS = 8192
};
static const double EARLY_TRY_SECONDS = 5, LATE_TRY_SECONDS = 0.5;

/* What a method that sees further than a residue may take, once a residue has failed. */
static const double FURTHER_SECONDS = 60;

/* The digits of k give a residue without a square ever being named. */
static bool has_residue_past_reach(bwi_evaluation *evaluation)
{
    if (!evaluation->query.made.is_past_reach || evaluation->form->kind != BW_FORM_RESIDUE)
        return false;
    bwi_goal goal;
    bwi_evaluation_goal(&goal, evaluation, BWI_COUNT, evaluation->form->modulus);
    BWI_LOCAL(bwi_choice, choice, BWI_OUT_OF_REACH);
    return bwi_choose(&choice, &evaluation->query, &goal) == BW_OK &&
           isfinite(choice.best.cost.seconds);
}

bw_status bwi_evaluation_init(bwi_evaluation *evaluation, bw_counter *counter, const bwi_form *form,
                              const bw_query *query, bw_context *context)
{
    evaluation->counter = counter;
    evaluation->form = form;
    evaluation->algorithm = context->algorithm;
    evaluation->is_dry_run = evaluation->has_exact = evaluation->has_own = false;
    evaluation->spares_exact = false;
    evaluation->used = 0;
    evaluation->second.is_ball = false;
    evaluation->scale.count = 0;
    evaluation->first_seconds = -1;
    mpz_init(evaluation->first_power);
    mpz_init(evaluation->second.modulus);
    mpz_init(evaluation->second.residue);
    const bw_status status =
        bwi_prepared_query_init(&evaluation->query, &counter->prepared, query, context);
    return status == BW_LIMIT && has_residue_past_reach(evaluation) ? BW_OK : status;
}

static void drop_own(bwi_evaluation *evaluation)
{
    if (evaluation->has_own)
        bwi_choice_clear(&evaluation->own);
    evaluation->has_own = false;
}

void bwi_evaluation_clear(bwi_evaluation *evaluation)
{
    drop_own(evaluation);
    if (evaluation->has_exact)
        bwi_choice_clear(&evaluation->exact);
    bwi_scale_clear(&evaluation->scale);
    mpz_clear(evaluation->first_power);
    mpz_clear(evaluation->second.modulus);
    mpz_clear(evaluation->second.residue);
    bwi_prepared_query_clear(&evaluation->query);
}

/* ---- Planning ---- */

/* As a rival to a form's own way, the count is not worth any long planning. */
bw_status bwi_evaluation_plan_exact(bwi_evaluation *evaluation)
{
    if (evaluation->has_exact && !evaluation->exact.best.is_estimate)
        return BW_OK;
    if (evaluation->has_exact)
        bwi_choice_clear(&evaluation->exact);
    bwi_goal goal;
    bwi_evaluation_goal(&goal, evaluation, BWI_COUNT, NULL);
    goal.is_dry_run |= evaluation->form->kind != BW_FORM_EXACT;
    bwi_choice_init(&evaluation->exact, BWI_OUT_OF_REACH);
    evaluation->has_exact = true;
    return bwi_choose(&evaluation->exact, &evaluation->query, &goal);
}

static bwi_cost exact_as_rival(const bwi_evaluation *evaluation)
{
    const bwi_choice *exact = &evaluation->exact;
    const bool stands =
        evaluation->has_exact && !exact->best.is_estimate && bwi_choice_is_allowed(exact);
    return stands ? exact->best.cost : BWI_OUT_OF_REACH;
}

/* The first goal may see further than the second, so it is taken if it is reasonable at all. */
static bw_status plan_against(bwi_evaluation *evaluation, bwi_cost rival, const bwi_goal *goals,
                              size_t count)
{
    drop_own(evaluation);
    bwi_choice *choice = &evaluation->own;
    bwi_choice_init(choice, rival);
    evaluation->has_own = true;
    const double reasonable = goals->is_retry ? FURTHER_SECONDS : BWI_REFUSAL_SECONDS;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || !bwi_choice_is_allowed(choice) || choice->best.cost.seconds > reasonable)
            BWI_TRY(bwi_choose(choice, &evaluation->query, &goals[i]));
    return BW_OK;
}

/* A try that follows a quick one may well lose to the exact count. */
static bw_status plan_own(bwi_evaluation *evaluation, const bwi_goal *goals, size_t count)
{
    if (evaluation->spares_exact && !evaluation->has_exact)
        BWI_TRY(bwi_evaluation_plan_exact(evaluation));
    return plan_against(evaluation, exact_as_rival(evaluation), goals, count);
}

static size_t first_power_bits(const bwi_evaluation *evaluation)
{
    return evaluation->counter->prepared.formula_obstacle == NULL ? FIRST_BINOMIAL_POWER_BITS
                                                                  : FIRST_POWER_BITS;
}

/* No move of a plain walk has 2^32 choices. */
static double most_bits(bwi_evaluation *evaluation)
{
    bwi_prepared_query *query = &evaluation->query;
    if (!bwi_question_is_plain(query->shared->question) || query->shared->question->space != NULL)
        return INFINITY;
    if (bwi_query_is_walk(query))
        return 32 * (bwi_index_estimate(&query->query->length) + 1);
    return bwi_offer_paths(query, NULL) == NULL ? 0 : bwi_query_path_bits(query);
}

size_t bwi_evaluation_own_goals(bwi_goal goals[2], bwi_evaluation *evaluation)
{
    const bwi_form *form = evaluation->form;
    if (form->kind == BW_FORM_DIGITS || form->kind == BW_FORM_LEADING ||
        (form->kind == BW_FORM_DECIMAL && evaluation->counter->may_be_fraction)) {
        bwi_evaluation_goal(&goals[0], evaluation, BWI_DIGITS, NULL);
        goals[0].precision = bwi_first_precision(form->wanted_digits, most_bits(evaluation));
        goals[0].may_gamble = true;
        return 1;
    }
    if (form->kind != BW_FORM_VALUATION) {
        bwi_evaluation_goal(&goals[0], evaluation, BWI_COUNT, form->modulus);
        return mpz_sgn(form->modulus) != 0;
    }
    bwi_prime_power_within(evaluation->first_power, form->parameter, first_power_bits(evaluation));
    bwi_evaluation_goal(&goals[0], evaluation, BWI_VALUATION, evaluation->first_power);
    bwi_evaluation_goal(&goals[1], evaluation, BWI_COUNT, evaluation->first_power);
    goals[0].is_retry = !evaluation->counter->has_residues;
    return evaluation->counter->has_residues ? 2 : 1;
}

/* Pricing a long count takes more time than many a first try does. */
static bw_status plan_quick_try(bwi_evaluation *evaluation)
{
    if (bwi_query_is_walk(&evaluation->query) && evaluation->query.horizon < LONG_WALK)
        return BW_OK;
    bwi_linear_term_find(&evaluation->query);
    const double bits = bwi_query_bits(&evaluation->query);
    if (bits < LONG_COUNT_BITS)
        return BW_OK;
    bwi_goal goals[2];
    const size_t count = bwi_evaluation_own_goals(goals, evaluation);
    const bwi_cost rival = {fmin(TRIVIAL_SECONDS, bits * LEAST_BIT_SECONDS), 0};
    BWI_TRY(plan_against(evaluation, rival, goals, count));
    evaluation->spares_exact = bwi_choice_is_allowed(&evaluation->own);
    if (evaluation->spares_exact)
        return BW_OK;
    BWI_TRY(bwi_evaluation_plan_exact(evaluation));
    bwi_choice_adopt_rents(&evaluation->exact, &evaluation->own);
    drop_own(evaluation);
    return BW_OK;
}

/* The exact count is planned again if the form's own way has built the graph that it only guessed.
 */
bw_status bwi_evaluation_plan(bwi_evaluation *evaluation)
{
    const bwi_form *form = evaluation->form;
    const bool is_short_residue =
        form->kind == BW_FORM_RESIDUE && mpz_size(form->modulus) <= SHORT_MODULUS_WORDS;
    if (!is_short_residue && form->kind != BW_FORM_EXACT && !evaluation->has_exact)
        BWI_TRY(plan_quick_try(evaluation));
    evaluation->by_exact_count = !is_short_residue && !evaluation->spares_exact;
    if (evaluation->spares_exact)
        return BW_OK;
    if (!is_short_residue && !evaluation->has_exact)
        BWI_TRY(bwi_evaluation_plan_exact(evaluation));
    if (form->kind == BW_FORM_EXACT || exact_as_rival(evaluation).seconds <= TRIVIAL_SECONDS)
        return BW_OK;
    bwi_goal goals[2];
    const size_t count = bwi_evaluation_own_goals(goals, evaluation);
    if (count > 0)
        BWI_TRY(plan_own(evaluation, goals, count));
    if (is_short_residue || count == 0)
        return BW_OK;
    BWI_TRY(bwi_evaluation_plan_exact(evaluation));
    evaluation->by_exact_count = bwi_choice_beats(&evaluation->exact, &evaluation->own);
    return BW_OK;
}

/* ---- The exact count ---- */

/* Work that only serves another answer is free to choose its method. But binary splitting
 * would only reduce the exact count that is to be checked. */
static bw_status residue_by_any_method(uint64_t *residue, bwi_evaluation *evaluation,
                                       mp_limb_t word)
{
    mpz_t modulus;
    const bwi_goal goal = {.kind = BWI_COUNT,
                           .modulus = mpz_roinit_n(modulus, &word, 1),
                           .avoided = BWI_GROUP_SPLITTING};
    BWI_TEMPORARY(mpz, count);
    BWI_TRY(bwi_reach_count(count, &evaluation->query, &goal));
    *residue = mpz_get_ui(count);
    return BW_OK;
}

bw_status bwi_evaluation_count(bw_answer *answer, bwi_evaluation *evaluation)
{
    bw_context *context = evaluation->query.context;
    if (!evaluation->has_exact)
        BWI_TRY(bwi_evaluation_plan_exact(evaluation));
    BWI_TRY(bwi_choice_run(&evaluation->exact, (bwi_destination){.count = &answer->number}));
    BWI_TRY(bwi_settle_count(answer, &evaluation->scale, evaluation->form, context));
    if (!bwi_needs_self_check(answer))
        return BW_OK;
    const uint64_t prime = bwi_counter_prime(evaluation->counter);
    uint64_t residue = 0;
    const bw_status status = residue_by_any_method(&residue, evaluation, prime);
    if (status != BW_OK)
        return BWI_FAIL(context, status, "the count cannot be checked: %s", context->message);
    return bwi_check_residue(answer, &evaluation->scale, prime, residue, context);
}

static bw_status by_exact_count(bw_answer *answer, bwi_evaluation *evaluation)
{
    BWI_TRY(bwi_evaluation_count(answer, evaluation));
    return bwi_answer_of_count(answer, &evaluation->scale, evaluation->form,
                               evaluation->query.context);
}

/* For the status of a form's own way. If that is past a limit and this is too, the first cause
 * stands. */
static bw_status fall_back_on_exact(bw_answer *answer, bwi_evaluation *evaluation, bw_status status)
{
    if (status != BW_LIMIT)
        return status;
    bw_context *context = evaluation->query.context;
    char cause[BWI_MESSAGE_SIZE];
    (void)snprintf(cause, sizeof cause, "%s", context->message);
    bwi_answer_reset(answer);
    status = by_exact_count(answer, evaluation);
    return status == BW_LIMIT || status == BW_INVALID ? BWI_FAIL(context, BW_LIMIT, "%s", cause)
                                                      : status;
}

/* ---- The forms' own ways ---- */

/* The first try has been planned. A later one gives BW_LIMIT if the exact count is cheaper. */
static bw_status run_own(bwi_evaluation *evaluation, bwi_destination result)
{
    const bw_status status =
        evaluation->own.best.method != NULL
            ? bwi_choice_run(&evaluation->own, result)
            : BWI_FAIL(evaluation->query.context, BW_LIMIT, "only the exact count can tell");
    drop_own(evaluation);
    return status;
}

/* With weights, any method may have made the ball that left doubt. But only the recurrence can
 * settle a round number, a tie or an exact 0, so it is asked first: at once if it is quick. */
static bw_status try_digits(void *data, bwi_digits *digits, slong precision)
{
    enum { PATIENT_SPARE_BITS = 1024 };
    bwi_evaluation *evaluation = data;
    if (evaluation->has_own && evaluation->own.best.is_gamble) {
        const uint32_t used = evaluation->used;
        BWI_TRY(run_own(evaluation, (bwi_destination){.digits = digits}));
        if (digits->is_certain)
            return BW_OK;
        evaluation->used = used;
    }
    bwi_goal goals[2];
    bwi_evaluation_goal(&goals[1], evaluation, BWI_DIGITS, NULL);
    goals[1].precision = precision;
    goals[0] = goals[1];
    const bool prefers = goals->algorithm == BW_ALGORITHM_AUTO &&
                         !bwi_question_is_plain(evaluation->query.shared->question);
    if (prefers) {
        goals->algorithm = BW_ALGORITHM_RECURRENCE;
        goals->is_retry = (double)(precision - bwi_first_precision(digits->wanted, INFINITY)) >
                          digits->whole_bits + PATIENT_SPARE_BITS;
    }
    if (!evaluation->has_own)
        BWI_TRY(plan_own(evaluation, goals, prefers ? 2 : 1));
    return run_own(evaluation, (bwi_destination){.digits = digits});
}

bw_status bwi_find_digits(bw_answer *answer, bwi_digits_try_fn attempt, bwi_evaluation *evaluation)
{
    BWI_LOCAL(bwi_digits, digits, evaluation->form->wanted_digits);
    digits.is_rounding = evaluation->form->kind == BW_FORM_DECIMAL;
    BWI_TRY(bwi_certify_digits(&digits, most_bits(evaluation), attempt, evaluation,
                               evaluation->query.context));
    const bwi_form *form = evaluation->form;
    bwi_answer_of_digits(answer, form->kind == BW_FORM_DIGITS ? digits.length : digits.leading,
                         form);
    return BW_OK;
}

/* No residue can tell that an integer is 0, but a ball can. */
static bw_status look_for_zero(bwi_valuation *valuation, bwi_evaluation *evaluation)
{
    bwi_goal goal;
    bwi_evaluation_goal(&goal, evaluation, BWI_DIGITS, NULL);
    goal.precision = bwi_first_precision(1, INFINITY);
    goal.is_dry_run = true;
    BWI_LOCAL(bwi_digits, digits, 1);
    bw_status status = plan_own(evaluation, &goal, 1);
    if (status == BW_OK && bwi_choice_is_allowed(&evaluation->own) &&
        evaluation->own.best.cost.seconds <=
            fmax(BWI_PLAN_SECONDS, TRY_GROWTH * evaluation->first_seconds))
        status = run_own(evaluation, (bwi_destination){.digits = &digits});
    drop_own(evaluation);
    valuation->is_certain = valuation->is_infinite =
        digits.is_certain && mpz_sgn(digits.leading) == 0;
    return status == BW_LIMIT ? BW_OK : status;
}

static bw_status plan_retry(bwi_evaluation *evaluation, const mpz_t power)
{
    bwi_goal goals[2];
    bwi_evaluation_goal(&goals[0], evaluation, BWI_VALUATION, power);
    bwi_evaluation_goal(&goals[1], evaluation, BWI_COUNT, power);
    goals[0].is_retry = true;
    BWI_TRY(plan_own(evaluation, goals, evaluation->counter->has_residues ? 2 : 1));
    const size_t bits = mpz_sizeinbase(power, 2);
    const bool sees_further = evaluation->own.goal.kind == BWI_VALUATION;
    const double patience = bits > EARLY_POWER_BITS ? LATE_TRY_SECONDS
                            : sees_further          ? FURTHER_SECONDS
                                                    : EARLY_TRY_SECONDS;
    if (evaluation->own.best.cost.seconds <= fmax(patience, TRY_GROWTH * evaluation->first_seconds))
        return BW_OK;
    return BWI_FAIL(
        evaluation->query.context, BW_LIMIT,
        "the count is 0 modulo a power of about %zu bits, and only the exact count can tell more",
        bits / 2);
}

static bw_status try_valuation(void *data, bwi_valuation *valuation, const mpz_t power)
{
    bwi_evaluation *evaluation = data;
    const bool is_first = evaluation->has_own;
    if (is_first)
        evaluation->first_seconds = evaluation->own.best.cost.seconds;
    else
        BWI_TRY(plan_retry(evaluation, power));
    const bool is_residue = evaluation->own.best.goal->kind == BWI_COUNT;
    BWI_LOCAL(bwi_number, residue);
    BWI_TRY(run_own(evaluation, (bwi_destination){.count = &residue, .valuation = valuation}));
    if (is_residue)
        bwi_valuation_read(valuation, residue.binary);
    const bool may_be_zero = is_first && !valuation->is_certain;
    return may_be_zero && !evaluation->counter->may_be_fraction
               ? look_for_zero(valuation, evaluation)
               : BW_OK;
}

static bw_status find_valuation(bw_answer *answer, bwi_evaluation *evaluation)
{
    BWI_LOCAL(bwi_valuation, valuation, evaluation->form->parameter);
    BWI_TRY(bwi_find_valuation(&valuation, first_power_bits(evaluation), try_valuation, evaluation,
                               evaluation->query.context));
    answer->is_infinite = valuation.is_infinite;
    mpz_swap(answer->number.binary, valuation.exponent);
    bwi_answer_take_sign(answer);
    return BW_OK;
}

static bool starts_with_zero(const bwi_form *form, const mpz_t trailing)
{
    return mpz_sgn(trailing) == 0 || bwi_digit_count(trailing) < form->wanted_digits;
}

bool bwi_trailing_is_settled(const bw_counter *counter, const mpz_t residue)
{
    return !counter->may_be_negative && !starts_with_zero(&counter->form, residue);
}

/* The count's number of digits, or its first digit, by any method. */
static bw_status ask_for_digits(mpz_t value, bw_form kind, const bwi_evaluation *asked)
{
    static const mp_limb_t ONE = 1;
    const bwi_prepared_query *query = &asked->query;
    mpz_t one;
    BWI_LOCAL(bwi_form, form, kind, mpz_roinit_n(one, &ONE, 1));
    BWI_TRY_LOCAL(bwi_evaluation, evaluation, asked->counter, &form, query->query, query->context);
    evaluation.algorithm = BW_ALGORITHM_AUTO;
    BWI_TRY(bwi_evaluation_plan(&evaluation));
    BWI_SCOPED(bwi_answer_clear) bw_answer answer = bwi_answer_zero();
    BWI_TRY(bwi_evaluation_run(&answer, &evaluation));
    return bwi_answer_get_mpz(value, &answer, query->context);
}

/* Zeros in front of trailing digits stand if the count is longer than they are. A count that
 * differs from them modulo some prime is; else its number of digits decides. */
bw_status bwi_settle_trailing(bw_answer *answer, bwi_evaluation *evaluation)
{
    const bwi_form *form = evaluation->form;
    mpz_ptr trailing = answer->number.binary;
    BWI_TEMPORARY(mpz, found);
    if (evaluation->counter->may_be_negative)
        BWI_TRY(ask_for_digits(found, BW_FORM_LEADING, evaluation));
    answer->is_negative = mpz_sgn(found) < 0;
    if (answer->is_negative && mpz_sgn(trailing) != 0)
        mpz_sub(trailing, form->modulus, trailing);
    if (!starts_with_zero(form, trailing))
        return BW_OK;
    uint64_t residue = 0;
    const bw_status status = residue_by_any_method(&residue, evaluation, LENGTH_PROBE_PRIME);
    answer->width = form->wanted_digits;
    if (status != BW_OK && status != BW_LIMIT)
        return status;
    if (status == BW_OK &&
        residue != bwi_answer_residue(answer, &(bwi_scale){0}, LENGTH_PROBE_PRIME))
        return BW_OK;
    BWI_TRY(ask_for_digits(found, BW_FORM_DIGITS, evaluation));
    if (mpz_cmp_ui(found, form->wanted_digits) <= 0)
        answer->width = 0;
    return BW_OK;
}

bw_status bwi_evaluation_run(bw_answer *answer, bwi_evaluation *evaluation)
{
    const bw_form kind = evaluation->form->kind;
    if (evaluation->by_exact_count)
        return by_exact_count(answer, evaluation);
    if (kind == BW_FORM_RESIDUE)
        return bwi_choice_run(&evaluation->own, (bwi_destination){.count = &answer->number});
    const bw_status status = kind == BW_FORM_VALUATION ? find_valuation(answer, evaluation)
                             : kind == BW_FORM_TRAILING
                                 ? run_own(evaluation, (bwi_destination){.count = &answer->number})
                                 : bwi_find_digits(answer, try_digits, evaluation);
    if (status == BW_OK && kind == BW_FORM_TRAILING &&
        !bwi_trailing_is_settled(evaluation->counter, answer->number.binary))
        return bwi_settle_trailing(answer, evaluation);
    return fall_back_on_exact(answer, evaluation, status);
}
