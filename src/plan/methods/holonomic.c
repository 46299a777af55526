/* A system with polynomial coefficients: by products of its steps, exactly or in balls; or modulo
 * M, by steps or giant steps. The first serves residues too, and wins where the denominators hold
 * high powers of M's primes. */
#include "plan/methods/holonomic_term.h"
#include "plan/methods/rows.h"
#include "recurrence/holonomic/splitting.h"

/* One count has a chain, and a range a sequence. */
typedef struct {
    const bwi_chain *chain;
    const bwi_holonomic *sequence;
    bwi_progression range;
} offer;

/* Gives the plan its data, unless it is complete. */
static bw_status take_offer(bwi_plan *plan)
{
    offer made = {0};
    BWI_TRY(plan->goal->kind == BWI_PROGRESSION
                ? bwi_plan_holonomic(&made.sequence, &made.range, plan)
                : bwi_plan_chain(&made.chain, plan));
    if (made.chain != NULL || made.sequence != NULL)
        *(offer *)bwi_plan_data(plan, sizeof made) = made;
    return BW_OK;
}

static bwi_progression first_terms(const offer *made, uint64_t terms)
{
    return (bwi_progression){made->range.first, made->range.stride, terms};
}

/* ---- Giving terms ---- */

typedef struct {
    const bwi_plan *plan;
    bwi_destination result;
    bwi_scale weight; /* of the next term */
    mpz_t value;
} giver;

static void giver_init(giver *to, const bwi_plan *plan, bwi_destination result)
{
    *to = (giver){.plan = plan, .result = result};
    mpz_init(to->value);
    if (plan->common_weight != NULL)
        bwi_scale_join(&to->weight, plan->common_weight);
}

static void giver_clear(giver *to)
{
    bwi_scale_clear(&to->weight);
    mpz_clear(to->value);
}

/* Sets a residue; or an integer, and the goal's scale. `scale` is spoilt. */
static bw_status settle(mpz_t value, const fmpq_t fraction, bwi_scale *scale, const bwi_plan *plan)
{
    const bwi_goal *goal = plan->goal;
    fmpz_get_mpz(value, fmpq_numref(fraction));
    if (!fmpz_is_one(fmpq_denref(fraction)))
        bwi_scale_divide(scale, fmpq_denref(fraction), NULL, NULL);
    if (goal->modulus != NULL)
        return bwi_scale_residue(value, scale, goal->modulus) ? BW_OK
                                                              : bwi_fail_to_invert(plan->context);
    BWI_SWAP(bwi_scale, *goal->scale, *scale);
    return BW_OK;
}

/* Only a residue needs lowest terms: whoever writes a scale out cancels it. */
static bw_status give_fraction(void *data, const fmpz_t numerator, const fmpz_t denominator)
{
    giver *to = data;
    BWI_TEMPORARY(fmpq, term);
    if (to->plan->goal->modulus != NULL) {
        fmpq_set_fmpz_frac(term, numerator, denominator);
    } else {
        fmpz_mul_si(fmpq_numref(term), numerator, fmpz_sgn(denominator));
        fmpz_abs(fmpq_denref(term), denominator);
    }
    BWI_SCOPED(bwi_scale_clear) bwi_scale scale = {0};
    bwi_scale_join(&scale, &to->weight);
    bwi_scale_advance(&to->weight);
    BWI_TRY(settle(to->value, term, &scale, to->plan));
    return to->result.take_term(to->result.data, to->value);
}

static bw_status give_residue(void *data, const mpz_t residue)
{
    giver *to = data;
    mpz_set(to->value, residue);
    if (to->weight.count > 0 && !bwi_scale_residue(to->value, &to->weight, to->plan->goal->modulus))
        return bwi_fail_to_invert(to->plan->context);
    bwi_scale_advance(&to->weight);
    return to->result.take_term(to->result.data, to->value);
}

/* ---- Binary splitting ---- */

static bw_status plan_splitting(bwi_plan *plan)
{
    BWI_TRY(take_offer(plan));
    const offer *made = plan->data;
    const bwi_goal *goal = plan->goal;
    const uint32_t threads = plan->context->threads;
    if (made == NULL)
        return BW_OK;
    if (goal->kind == BWI_DIGITS) {
        plan->cost = bwi_chain_ball_cost(made->chain, goal->precision, threads);
    } else if (goal->kind == BWI_COUNT) {
        plan->cost = bwi_chain_value_cost(made->chain, threads);
    } else {
        plan->cost = bwi_holonomic_values_cost(made->sequence,
                                               first_terms(made, goal->judged_terms), threads);
        plan->streams =
            bwi_affordable(plan->context, bwi_holonomic_values_cost(made->sequence,
                                                                    first_terms(made, 1), threads));
    }
    return BW_OK;
}

/* Digits are read off a ball that holds an integer. An equation's term may be a fraction unseen, so
 * its ball is widened to hold the integer part. */
static bw_status run_balls(const bwi_plan *plan, const bwi_chain *chain, bwi_digits *digits)
{
    BWI_TEMPORARY(arb, ball);
    BWI_TRY(bwi_chain_ball(ball, chain, plan->goal->precision, plan->context));
    if (!digits->is_rounding && !chain->is_integral && bwi_query_equation(plan->query) != NULL)
        arb_add_error_2exp_si(ball, 0);
    bwi_digits_read(digits, ball, plan->goal->precision);
    return BW_OK;
}

static bw_status run_splitting(const bwi_plan *plan, bwi_destination result)
{
    const offer *made = plan->data;
    if (plan->goal->kind == BWI_DIGITS)
        return run_balls(plan, made->chain, result.digits);
    if (plan->goal->kind == BWI_PROGRESSION) {
        BWI_LOCAL(giver, to, plan, result);
        return bwi_holonomic_values(give_fraction, &to, made->sequence, made->range, plan->context);
    }
    BWI_TEMPORARY(fmpq, value);
    BWI_SCOPED(bwi_scale_clear) bwi_scale scale = {0};
    BWI_TRY(bwi_chain_value(value, made->chain, plan->context));
    return settle(result.count->binary, value, &scale, plan);
}

const bwi_method BWI_SPLITTING = {
    .name = "splitting",
    .phrase = "binary splitting of a recurrence with polynomial coefficients",
    .algorithm = BW_ALGORITHM_RECURRENCE,
    .goals = BWI_COUNT | BWI_DIGITS | BWI_PROGRESSION,
    .group = BWI_GROUP_SPLITTING,
    .plan = plan_splitting,
    .run = run_splitting};

/* ---- Residues ---- */

/* The powers that a range carries depend on its last term, however soon its reader stops. */
static bwi_cost residues_cost(const bwi_plan *plan, const offer *made)
{
    const bwi_goal *goal = plan->goal;
    const uint32_t threads = plan->context->threads;
    bwi_cost cost =
        bwi_holonomic_residues_cost(made->sequence, made->range, goal->modulus, threads);
    if (goal->judged_terms < goal->terms)
        cost.seconds =
            fmax(cost.seconds * (double)goal->judged_terms / (double)goal->terms,
                 bwi_holonomic_residues_cost(made->sequence, first_terms(made, goal->judged_terms),
                                             goal->modulus, threads)
                     .seconds);
    return cost;
}

static bw_status plan_residues(bwi_plan *plan)
{
    const bwi_goal *goal = plan->goal;
    if (goal->modulus == NULL) {
        plan->obstacle = "it gives only residues";
        return BW_OK;
    }
    BWI_TRY(take_offer(plan));
    const offer *made = plan->data;
    if (made != NULL)
        plan->cost = made->chain != NULL ? bwi_chain_residue_cost(made->chain, goal->modulus,
                                                                  plan->context->threads)
                                         : residues_cost(plan, made);
    return BW_OK;
}

static bw_status run_residues(const bwi_plan *plan, bwi_destination result)
{
    const offer *made = plan->data;
    mpz_srcptr modulus = plan->goal->modulus;
    if (made->chain != NULL)
        return bwi_chain_residue(result.count->binary, made->chain, modulus, plan->context);
    BWI_LOCAL(giver, to, plan, result);
    return bwi_holonomic_residues(give_residue, &to, made->sequence, made->range, modulus,
                                  plan->context);
}

const bwi_method BWI_GIANT_STEPS = {
    .name = "giant-steps",
    .phrase = "steps and giant steps of a recurrence with polynomial coefficients",
    .algorithm = BW_ALGORITHM_RECURRENCE,
    .goals = BWI_COUNT | BWI_PROGRESSION,
    .group = BWI_GROUP_GIANT_STEPS,
    .plan = plan_residues,
    .run = run_residues};
