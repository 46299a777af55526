/* For the digits of many far terms of one sequence: the share of its dominant root, and a bound on
 * the rest. They are found once the queries have paid for them, and each term is then one power. */
#include "plan/methods/rows.h"
#include "recurrence/growth/growth.h"

/* The rest may take so many of a try's guard bits. */
enum { MOST_CLASSES = 64, YIELDED_BITS = 40 };

/* One for each class of k - preperiod modulo the cycle. */
typedef struct {
    uint64_t preperiod, cycle;
    bwi_term_law of_class[];
} laws;

static void free_laws(void *item)
{
    laws *all = item;
    for (uint64_t i = 0; i < all->cycle; i++)
        bwi_term_law_clear(&all->of_class[i]);
    bwi_free(all);
}

/* Sets the index within the class of k, and the term over base^n. False if that is too wide. */
static bool scaled_term(arb_t term, uint64_t *n, const bwi_term_law **law, const bwi_plan *plan)
{
    const laws *all = plan->data;
    const uint64_t k = bwi_index_word(plan->query->made.linear.k);
    if (k < all->preperiod)
        return false;
    *n = (k - all->preperiod) / all->cycle;
    *law = &all->of_class[(k - all->preperiod) % all->cycle];
    BWI_TEMPORARY(mag, rest);
    mag_pow_ui(rest, (*law)->decay, *n);
    mag_mul(rest, rest, (*law)->rest);
    arb_set(term, (*law)->share);
    arb_add_error_mag(term, rest);
    return mag_is_finite((*law)->rest) &&
           arb_rel_accuracy_bits(term) >= plan->goal->precision - YIELDED_BITS;
}

static bw_status plan_power(bwi_plan *plan)
{
    bwi_linear_term_find(plan->query);
    const bwi_linear_term *term = &plan->query->made.linear;
    bwi_linear_sequence *sequence = term->sequence;
    plan->obstacle = "no batch has paid for its root";
    if (sequence == NULL || term->is_strip || !plan->goal->may_gamble ||
        bwi_index_word(term->k) == BWI_UNLIMITED)
        return BW_OK;
    plan->data = bwi_memo_find(&sequence->laws, NULL, NULL);
    if (plan->data == NULL) {
        plan->rent = &sequence->law_rent;
        plan->setup.seconds = sequence->law_seconds;
        plan->is_provisional = bwi_rent_paid(plan->rent) > plan->setup.seconds;
        return BW_OK;
    }
    BWI_TEMPORARY(arb, ball);
    uint64_t n = 0;
    const bwi_term_law *law = NULL;
    plan->obstacle = scaled_term(ball, &n, &law, plan) ? NULL : "no one root is far enough ahead";
    const double bits = (double)plan->goal->precision;
    plan->is_gamble = true;
    plan->cost = (bwi_cost){
        (double)FLINT_BIT_COUNT(n) * (BWI_RATE(ball_call) + 2 * bwi_gmp_seconds(bits, bits)), bits};
    return BW_OK;
}

static bw_status find_laws(laws *all, const bwi_rational_recurrence *recurrence,
                           const bwi_plan *plan)
{
    for (uint64_t i = 0; i < all->cycle; i++) {
        BWI_LOCAL(bwi_rational_recurrence, part);
        BWI_TRY(bwi_rational_decimate(&part, recurrence, all->cycle, all->preperiod + i,
                                      plan->context));
        BWI_TRY(bwi_term_law_find(&all->of_class[i], &part, plan->goal->precision, plan->context));
    }
    return BW_OK;
}

/* Whether to pay this now. If not, records how much must have been paid before asking again. */
static bool is_due(bwi_linear_sequence *sequence, bwi_cost cost, const bw_context *context)
{
    if (!bwi_affordable(context, cost))
        return false;
    if (bwi_rent_owed(&sequence->law_rent, cost.seconds) > 0)
        sequence->law_seconds = cost.seconds;
    return isinf(sequence->law_seconds);
}

/* The price is infinite while one thread does this, and after it. */
static bw_status set_up_laws(const bwi_plan *plan)
{
    bwi_linear_sequence *sequence = plan->query->made.linear.sequence;
    bw_context *context = plan->context;
    if (isinf(atomic_exchange(&sequence->law_seconds, INFINITY)))
        return BW_OK;
    if (!bwi_sequence_is_solved(sequence, NULL)) {
        const bwi_table_plan finding = bwi_sequence_solve_plan(sequence, NULL, context->threads);
        if (!is_due(sequence, finding.cost, context))
            return BW_OK;
        BWI_TRY(bwi_sequence_solve(sequence, &finding, context));
    }
    const bwi_rational_recurrence *recurrence = bwi_sequence_recurrence(sequence);
    const uint64_t cycle = recurrence->integers.cycle;
    bwi_cost cost = bwi_estimate_cost(bwi_recurrence_order(&recurrence->integers), FLINT_BITS,
                                      (double)plan->goal->precision, context->threads);
    cost.seconds *= (double)cycle;
    if (cycle > MOST_CLASSES || !is_due(sequence, cost, context))
        return BW_OK;
    laws *all = bwi_new(1, sizeof *all + cycle * sizeof *all->of_class);
    all->preperiod = (uint64_t)recurrence->integers.preperiod;
    all->cycle = cycle;
    const bw_status status = find_laws(all, recurrence, plan);
    if (status == BW_OK)
        bwi_memo_add(&sequence->laws, all, free_laws);
    else
        free_laws(all);
    return status;
}

static bw_status run_power(const bwi_plan *plan, bwi_destination result)
{
    const slong precision = plan->goal->precision;
    BWI_TEMPORARY(arb, term);
    BWI_TEMPORARY(arb, power);
    uint64_t n = 0;
    const bwi_term_law *law = NULL;
    if (!scaled_term(term, &n, &law, plan))
        return BW_OK;
    arb_pow_ui(power, law->base, n, precision + (slong)FLINT_BIT_COUNT(n));
    arb_mul(term, term, power, precision);
    bwi_digits_read(result.digits, term, precision);
    return BW_OK;
}

const bwi_method BWI_DOMINANT_ROOT = {.name = "dominant-root",
                                      .phrase = "a power of the dominant root, kept for the batch",
                                      .algorithm = BW_ALGORITHM_RECURRENCE,
                                      .goals = BWI_DIGITS,
                                      .group = BWI_GROUP_RECURRENCE,
                                      .relies_on = BWI_GROUP_TABLE,
                                      .plan = plan_power,
                                      .set_up = set_up_laws,
                                      .run = run_power};
