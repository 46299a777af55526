#include "paths/parts.h"

#include <stdio.h>

#include "base/cost.h"

enum { NAMED_DIGITS = 60, NAME_SIZE = 128 };

/* Word arithmetic straight from a table, or else integers from the units of some method. */
typedef struct {
    bool in_words;
    bwi_factorial_kind kind;
    bwi_factorial_need need;
    double use_seconds;
    bwi_cost cost;
} part_plan;

static part_plan plan_words(bwi_path_task *task, bwi_modulus_part *part, const bw_context *context)
{
    part_plan plan = {
        true, BWI_BY_WORD_TABLE, {bwi_formula_steps(&task->formula), 0}, 0, {INFINITY, 0}};
    if (bwi_power_is_word(&part->q))
        plan.cost = bwi_cost_sum(
            bwi_formula_word_cost(&task->formula, &part->q, context->threads),
            bwi_factorials_build_cost(task->modulus, part, plan.kind, plan.need, context->threads));
    return plan;
}

static part_plan plan_units(bwi_path_task *task, bwi_modulus_part *part, bwi_factorial_kind kind,
                            const bw_context *context)
{
    const bwi_formula *formula = &task->formula;
    const bool is_closed = bwi_path_task_has_closed_form(task);
    part_plan plan = {.kind = kind,
                      .need = is_closed ? bwi_binomial_sum_need(&task->closed_form)
                                        : bwi_formula_need(formula)};
    plan.cost = bwi_factorials_build_cost(task->modulus, part, kind, plan.need, context->threads);
    if (!isfinite(plan.cost.seconds))
        return plan;
    plan.use_seconds = bwi_factorials_use_seconds(part, kind, plan.need);
    const double weight_bytes =
        (double)mpz_sizeinbase(part->q.power, 2) / 4 + 2 * BWI_HEAP_BLOCK_BYTES;
    plan.cost = bwi_cost_sum(
        plan.cost, is_closed ? (bwi_cost){plan.use_seconds + bwi_formula_sum_seconds(formula), 0}
                             : bwi_formula_cost(formula, plan.use_seconds / formula->pairs,
                                                weight_bytes, context->threads));
    return plan;
}

static part_plan plan_part(bwi_path_task *task, bwi_modulus_part *part, bool needs_units,
                           const bw_context *context)
{
    part_plan best = plan_words(task, part, context);
    if (needs_units)
        best.cost.seconds = INFINITY;
    if (best.cost.seconds <= bwi_formula_sum_seconds(&task->formula) &&
        bwi_affordable(context, best.cost))
        return best;
    for (bwi_factorial_kind kind = 0; kind < BWI_FACTORIAL_KINDS; kind++) {
        const part_plan plan = plan_units(task, part, kind, context);
        if (bwi_is_better(plan.cost, best.cost, context))
            best = plan;
    }
    return best;
}

bwi_cost bwi_parts_cost(bwi_path_task *task, const bw_context *context)
{
    const bwi_modulus *modulus = task->modulus;
    bwi_cost cost = {mpz_cmp_ui(modulus->unsplit, 1) == 0 ? 0 : INFINITY, 0};
    for (size_t i = 0; i < modulus->part_count && isfinite(cost.seconds); i++)
        cost = bwi_cost_sum(cost, plan_part(task, &modulus->parts[i], false, context).cost);
    return cost;
}

static bw_status run_part(mpz_t residue, bwi_path_task *task, bwi_modulus_part *part,
                          const part_plan *plan, uint64_t shift, bw_context *context)
{
    const bwi_p_free_factorials *units = NULL;
    BWI_TRY(bwi_factorials_get(&units, task->modulus, part, plan->kind, plan->need, context));
    if (plan->in_words) {
        uint64_t word = 0;
        BWI_TRY(bwi_formula_word(&word, &task->formula, units->built, &part->q, context));
        mpz_set_ui(residue, word);
        return BW_OK;
    }
    bwi_rent_pay(&task->modulus->rent, plan->use_seconds + bwi_formula_sum_seconds(&task->formula));
    if (bwi_path_task_has_closed_form(task))
        return bwi_binomial_sum_by_factorials(residue, &task->closed_form, shift, units, context);
    return bwi_formula_by_factorials(residue, &task->formula, units,
                                     plan->use_seconds / plan->need.count, context);
}

bw_status bwi_parts_residue(mpz_t residue, bwi_path_task *task, uint64_t shift, bw_context *context)
{
    const bwi_modulus *modulus = task->modulus;
    /* The nodes are admitted as part of each factor's cost, and 1 has no factor. */
    if (modulus->part_count > 0)
        bwi_formula_place(&task->formula);
    if (modulus->part_count == 1) {
        const part_plan plan = plan_part(task, modulus->parts, shift > 0, context);
        return run_part(residue, task, modulus->parts, &plan, shift, context);
    }
    mpz_t share;
    mpz_init(share);
    mpz_set_ui(residue, 0);
    bw_status status = BW_OK;
    for (size_t i = 0; i < modulus->part_count && status == BW_OK; i++) {
        const part_plan plan = plan_part(task, &modulus->parts[i], false, context);
        status = run_part(share, task, &modulus->parts[i], &plan, 0, context);
        mpz_addmul(residue, share, modulus->parts[i].idempotent);
    }
    mpz_mod(residue, residue, modulus->value);
    mpz_clear(share);
    return status;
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

bw_status bwi_parts_blame(bwi_path_task *task, bw_context *context)
{
    static const char ADVICE[] =
        "primes up to 10^12 work at any size, and so do the powers of primes up to 10^6";
    const bwi_modulus *modulus = task->modulus;
    char name[NAME_SIZE];
    if (mpz_cmp_ui(modulus->unsplit, 1) != 0) {
        name_factor(name, modulus->unsplit, 1);
        return BWI_FAIL(
            context, BW_LIMIT,
            "the modulus's factor %s could not be split, and is too large for sides this long; %s",
            name, ADVICE);
    }
    for (size_t i = 0; i < modulus->part_count; i++) {
        const bwi_prime_power *q = &modulus->parts[i].q;
        char work[2 * NAME_SIZE];
        name_factor(name, q->prime, q->exponent);
        (void)snprintf(
            work, sizeof work,
            "the modulus's factor %s is too large for sides this long: the count modulo it", name);
        BWI_TRY(bwi_admit(context, plan_part(task, &modulus->parts[i], false, context).cost, work));
    }
    return BW_OK;
}
