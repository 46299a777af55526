/* Binomials modulo each prime power of the modulus, from factorials without their factors p, joined
 * by the Chinese remainder theorem. With a table of factorials at hand, nothing is faster. */
#include "plan/methods/rows.h"

/* A count is below this prime if two steps are taken at most this many times: C(67, 33) is. */
static const mp_limb_t WORD_PRIME = UINT64_C(18446744073709551557);
enum { MOST_STEPS_IN_A_WORD = 67, NAMED_DIGITS = 60, NAME_SIZE = 128 };

/* The short sum, or else the formula, from the factorials of some kind. */
typedef struct {
    bwi_factorial_kind kind;
    bwi_factorial_need need;
    const bwi_binomial_sum *sum;
    bwi_formula_plan formula;
    double rent_seconds; /* that words straight from a table would have saved */
    bwi_cost cost;
} part_plan;

typedef struct {
    bwi_modulus *modulus;
    bwi_formula *formula; /* NULL if there is only a short sum */
    uint64_t shift;       /* for a valuation: the count is divided by p to this power */
    part_plan parts[];
} split_plan;

static bool is_of(const void *modulus, const void *value)
{
    return mpz_cmp(((const bwi_modulus *)modulus)->value, value) == 0;
}

/* The tables belong to the modulus, so the threads of a batch must not each make their own. */
static bw_status split(const bwi_plan *plan, const mpz_t value, bwi_factor_effort effort)
{
    BWI_SCOPED(bwi_memo_unclaim) bwi_memo *const memo = bwi_memo_claim(plan->memo);
    bwi_modulus *known = bwi_memo_find(memo, is_of, value);
    if (known != NULL && known->effort >= effort)
        return BW_OK;
    BWI_TRY(bwi_modulus_new(&known, value, effort, plan->context));
    bwi_memo_add(memo, known, bwi_modulus_free);
    return BW_OK;
}

static bw_status split_thoroughly(const bwi_plan *plan)
{
    return split(plan, plan->goal->modulus, BWI_FACTOR_THOROUGH);
}

static part_plan plan_integers(const bwi_plan *plan, bwi_modulus_part *part,
                               bwi_factorial_kind kind)
{
    const split_plan *whole = plan->data;
    const uint32_t threads = plan->context->threads;
    const double forming = bwi_binomial_sum_seconds(plan->query);
    part_plan made = {.kind = kind, .sum = bwi_offer_binomial_sum(plan->query, NULL)};
    made.need =
        made.sum != NULL ? bwi_binomial_sum_need(made.sum) : bwi_formula_need(whole->formula);
    const bwi_factorial_price price =
        bwi_factorials_price(whole->modulus, part, kind, made.need, plan->context);
    made.cost = price.build;
    if (!isfinite(made.cost.seconds))
        return made;
    const double use = made.need.count * price.call_seconds;
    made.rent_seconds = use + BWI_QUICK_SECONDS;
    if (made.sum == NULL)
        made.formula = bwi_formula_by_factorials(whole->formula, &part->q, use, threads);
    made.cost = bwi_cost_sum(made.cost,
                             made.sum != NULL ? (bwi_cost){use + forming, 0} : made.formula.cost);
    return made;
}

/* For a plan that is all zeros. */
static void plan_part(part_plan *best, const bwi_plan *plan, bwi_modulus_part *part)
{
    const split_plan *whole = plan->data;
    const bwi_formula *formula = whole->formula;
    const bw_context *context = plan->context;
    best->cost = BWI_OUT_OF_REACH;
    if (formula != NULL && bwi_power_is_word(&part->q)) {
        best->kind = BWI_BY_WORD_TABLE;
        best->need.largest = bwi_formula_steps(formula);
        best->formula = bwi_formula_in_words(formula, &part->q, context->threads);
        const bwi_factorial_price table =
            bwi_factorials_price(whole->modulus, part, best->kind, best->need, context);
        best->cost = bwi_cost_sum(best->formula.cost, table.build);
        if (best->cost.seconds <= bwi_formula_sum_seconds(formula) &&
            bwi_affordable(context, best->cost))
            return;
    }
    for (bwi_factorial_kind kind = 0; kind < BWI_FACTORIAL_KINDS; kind++) {
        const part_plan other = plan_integers(plan, part, kind);
        if (bwi_is_better(other.cost, best->cost, context))
            *best = other;
    }
}

static bool fits_a_word(const bwi_formula *formula)
{
    return formula != NULL && bwi_formula_steps(formula) <= MOST_STEPS_IN_A_WORD &&
           formula->nodes != NULL && formula->start_count <= 1 &&
           !bwi_basis_has_third(formula->basis);
}

/* Sets what the count is taken from, or else completes the plan. */
static bool take_offer(split_plan *made, bwi_plan *plan)
{
    const bwi_goal *goal = plan->goal;
    const bool needs_sum = goal->kind == BWI_VALUATION || bwi_query_is_walk(plan->query) ||
                           plan->query->shared->question->space != NULL;
    const bwi_binomial_sum *sum = needs_sum ? bwi_plan_binomial_sum(plan) : NULL;
    if (sum != NULL && goal->kind == BWI_VALUATION) {
        bool ties = false;
        made->shift = bwi_binomial_sum_least_valuation(&ties, sum, goal->prime);
        plan->obstacle = made->shift == 0 ? "the terms have no power of the prime in common" : NULL;
    } else if (!needs_sum || (goal->kind == BWI_COUNT && plan->obstacle != NULL &&
                              bwi_offer_formula(plan->query, NULL) != NULL)) {
        plan->obstacle = NULL;
        made->formula = bwi_plan_formula(plan);
    }
    if (goal->modulus == NULL && (sum != NULL || made->formula != NULL) &&
        !fits_a_word(made->formula))
        plan->obstacle = "the exact count may not fit a word";
    return plan->obstacle == NULL && (sum != NULL || made->formula != NULL);
}

static bw_status plan_factorials(bwi_plan *plan)
{
    split_plan made = {.shift = 0};
    if (!take_offer(&made, plan))
        return BW_OK;
    mpz_t prime;
    mpz_srcptr value =
        plan->goal->modulus != NULL ? plan->goal->modulus : mpz_roinit_n(prime, &WORD_PRIME, 1);
    made.modulus = bwi_memo_find(plan->memo, is_of, value);
    if (made.modulus == NULL) {
        if (mpz_size(value) > 1 &&
            bwi_plan_defers(plan,
                            bwi_factors_cost(mpz_sizeinbase(value, 2), BWI_FACTOR_QUICK).seconds))
            return BW_OK;
        BWI_TRY(split(plan, value, BWI_FACTOR_QUICK));
        made.modulus = bwi_memo_find(plan->memo, is_of, value);
    }
    const size_t count = made.modulus->part_count;
    split_plan *whole = bwi_plan_data(plan, sizeof made + count * sizeof(part_plan));
    *whole = made;
    if (mpz_cmp_ui(made.modulus->unsplit, 1) != 0) {
        plan->is_provisional = made.modulus->effort == BWI_FACTOR_QUICK;
        plan->setup = bwi_factors_cost(mpz_sizeinbase(value, 2), BWI_FACTOR_THOROUGH);
        return BW_OK;
    }
    plan->cost.seconds = 0;
    for (size_t i = 0; i < count; i++) {
        plan_part(&whole->parts[i], plan, &made.modulus->parts[i]);
        plan->cost = bwi_cost_sum(plan->cost, whole->parts[i].cost);
        plan->rent = bwi_factorials_rent(made.modulus, whole->parts[i].need);
    }
    return BW_OK;
}

static bw_status run_part(mpz_t residue, const bwi_plan *plan, size_t index)
{
    const split_plan *whole = plan->data;
    const part_plan *chosen = &whole->parts[index];
    bwi_modulus_part *part = &whole->modulus->parts[index];
    const bwi_p_free_factorials *factorials = NULL;
    BWI_TRY(bwi_factorials_get(&factorials, whole->modulus, part, chosen->kind, chosen->need,
                               plan->context));
    if (chosen->rent_seconds > 0)
        bwi_rent_pay(plan->rent, chosen->rent_seconds);
    if (chosen->sum != NULL)
        return bwi_binomial_sum_by_factorials(residue, chosen->sum, whole->shift, factorials,
                                              plan->context);
    return bwi_formula_count(residue, whole->formula, &chosen->formula, factorials, plan->context);
}

static bw_status run_factorials(const bwi_plan *plan, bwi_destination result)
{
    const split_plan *whole = plan->data;
    const bwi_modulus *modulus = whole->modulus;
    if (plan->goal->kind == BWI_COUNT && modulus->part_count == 1)
        return run_part(result.count->binary, plan, 0);
    BWI_TEMPORARY(mpz, share);
    BWI_TEMPORARY(mpz, residue);
    for (size_t i = 0; i < modulus->part_count; i++) {
        BWI_TRY(run_part(share, plan, i));
        mpz_addmul(residue, share, modulus->parts[i].idempotent);
    }
    mpz_mod(residue, residue, modulus->value);
    if (plan->goal->kind == BWI_COUNT) {
        mpz_swap(result.count->binary, residue);
    } else {
        bwi_valuation_read(result.valuation, residue);
        mpz_add_ui(result.valuation->exponent, result.valuation->exponent, whole->shift);
    }
    return BW_OK;
}

/* Whether every count is one binomial: steps right and down from 0,0, with nothing in the way. */
static bool is_bare(const bwi_prepared_question *shared)
{
    const bw_question *question = shared->question;
    return question->family == BW_PATHS && shared->formula_obstacle == NULL &&
           bwi_question_is_board(question) && bwi_question_is_plain(question) &&
           shared->basis.is_unit && question->move_count == 2 &&
           question->board_kind == BWI_BOARD_UNSET && question->rules == 0 &&
           question->blocked.count == 0 && question->wall_count == 0 && !question->has_ends &&
           question->end_rule == BW_END_ANY && question->starts.count == 1 &&
           question->starts.rectangles->x_max == 0 && question->starts.rectangles->y_max == 0;
}

static bool recall_binomial(mpz_t count, const bwi_memo *memo, const bwi_prepared_question *shared,
                            const bw_query *query, mpz_srcptr modulus)
{
    const uint64_t i = (uint64_t)query->end.x;
    const uint64_t j = (uint64_t)query->end.y;
    if (!query->has_end || query->has_horse || FLINT_MAX(i, j) > BWI_MAX_COORDINATE ||
        !is_bare(shared))
        return false;
    bwi_modulus *known = bwi_memo_find(memo, is_of, modulus);
    uint64_t residue = 0;
    if (known == NULL || !bwi_modulus_look_up(&residue, known, i, j))
        return false;
    mpz_set_ui(count, residue);
    return true;
}

static void name_factor(char name[NAME_SIZE], const mpz_t base, uint64_t exponent)
{
    const size_t digits = mpz_sizeinbase(base, 10);
    if (digits > NAMED_DIGITS)
        (void)snprintf(name, NAME_SIZE, "of about %zu digits", digits);
    else
        (void)gmp_snprintf(name, NAME_SIZE, exponent > 1 ? "%Zd^%lu" : "%Zd", base,
                           (unsigned long)exponent);
}

/* The modulus is to blame unless the terms are too many even if binomials cost next to nothing. */
static bw_status blame_modulus(const bwi_plan *plan)
{
    const split_plan *whole = plan->data;
    const bwi_formula *formula = whole->formula;
    if (formula != NULL &&
        !bwi_affordable(plan->context,
                        bwi_formula_cost(formula, formula->run_terms * BWI_RATE(cache_miss),
                                         sizeof(uint64_t), 1)))
        return BW_OK;
    char name[NAME_SIZE];
    if (mpz_cmp_ui(whole->modulus->unsplit, 1) != 0) {
        name_factor(name, whole->modulus->unsplit, 1);
        return BWI_FAIL(
            plan->context, BW_LIMIT,
            "the modulus's factor %s could not be split, and is too large for binomials this long",
            name);
    }
    for (size_t i = 0; i < whole->modulus->part_count; i++) {
        const bwi_prime_power *q = &whole->modulus->parts[i].q;
        char work[2 * NAME_SIZE];
        name_factor(name, q->prime, q->exponent);
        (void)snprintf(
            work, sizeof work,
            "the modulus's factor %s is too large for binomials this long: the count modulo it",
            name);
        BWI_TRY(bwi_admit(plan->context, whole->parts[i].cost, work));
    }
    return BW_OK;
}

const bwi_method BWI_FACTORIALS = {.name = "factorials",
                                   .phrase =
                                       "inclusion-exclusion over factorials modulo prime powers",
                                   .algorithm = BW_ALGORITHM_FORMULA,
                                   .goals = BWI_COUNT | BWI_VALUATION,
                                   .group = BWI_GROUP_BINOMIALS,
                                   .plan = plan_factorials,
                                   .set_up = split_thoroughly,
                                   .run = run_factorials,
                                   .recall = recall_binomial,
                                   .blame = blame_modulus};
