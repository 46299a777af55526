#include "paths/inclusion_exclusion.h"

#include <math.h>

#include "base/memory.h"

enum { GATHERED = 64, TERMS_PER_REPORT = 1 << 18 };

typedef struct {
    bwi_inclusion_exclusion base;
    const bwi_word_table *table;
    const bwi_prime_power *q;
    uint64_t *values;
} word_weights;

/* For two steps and binomials below p. Look-ups in a large table miss the cache, so a batch of them
 * is asked for before any is used. */
static void subtract_plain(bwi_inclusion_exclusion *base, size_t target, size_t first, size_t end,
                           uint32_t worker)
{
    (void)worker;
    const word_weights *weights = (word_weights *)base;
    const bwi_word_table table = *weights->table;
    const bwi_node *nodes = base->formula->nodes;
    const bwi_vector approach = nodes[target].approach;
    uint64_t weight = weights->values[target];
    while (first < end) {
        struct {
            uint64_t i, j, weight;
        } pairs[GATHERED];
        size_t count = 0;
        for (; first < end && count < GATHERED; first++) {
            const int64_t a = nodes[first].square.x - approach.x;
            const int64_t b = nodes[first].square.y - approach.y;
            pairs[count].i = (uint64_t)a;
            pairs[count].j = (uint64_t)b;
            pairs[count].weight = weights->values[first];
            count += (a | b) >= 0;
        }
        for (size_t k = 0; k < count && end > GATHERED; k++)
            bwi_word_table_prefetch(&table, pairs[k].i, pairs[k].j);
        for (size_t k = 0; k < count; k++) {
            const uint64_t paths =
                bwi_word_table_quotient(&table, pairs[k].i + pairs[k].j, pairs[k].i, pairs[k].j);
            weight = nmod_sub(weight, bwi_word_mul(paths, pairs[k].weight, &table.modulus),
                              table.modulus.mod);
        }
    }
    weights->values[target] = weight;
}

static uint64_t sum_run(word_weights *weights, bwi_trinomial_run run, uint32_t worker)
{
    const bwi_prime_power *q = weights->q;
    uint64_t sum = 0;
    for (; run.terms > 0; run = bwi_trinomial_run_from(weights->base.formula->basis, run, 1)) {
        uint64_t term = bwi_word_binomial(weights->table, q, run.i, run.j);
        if (run.k > 0 && term != 0)
            term = bwi_word_mul(term, bwi_word_binomial(weights->table, q, run.i + run.j, run.k),
                                &q->word);
        sum = nmod_add(sum, term, q->word.mod);
        if (run.terms % TERMS_PER_REPORT == 0 && !bwi_watch_goes_on(&weights->base.watch, worker))
            break;
    }
    return run.sign > 0 ? sum : nmod_neg(sum, q->word.mod);
}

static void subtract_runs(bwi_inclusion_exclusion *base, size_t target, size_t first, size_t end,
                          uint32_t worker)
{
    word_weights *weights = (word_weights *)base;
    const bwi_word_modulus *modulus = &weights->q->word;
    uint64_t weight = weights->values[target];
    for (size_t source = first; source < end; source++) {
        bwi_trinomial_run runs[2];
        const size_t count = weights->values[source] == 0
                                 ? 0
                                 : bwi_formula_runs(runs, base->formula, source, target);
        for (size_t i = 0; i < count; i++)
            weight = nmod_sub(
                weight,
                bwi_word_mul(sum_run(weights, runs[i], worker), weights->values[source], modulus),
                modulus->mod);
    }
    weights->values[target] = weight;
}

static bool is_plain(const bwi_formula *formula, const bwi_prime_power *q)
{
    return !bwi_basis_has_third(formula->basis) && formula->basis->diagonal_step == 0 &&
           bwi_formula_steps(formula) < q->prime_word;
}

static double pair_seconds(const bwi_formula *formula, const bwi_prime_power *q)
{
    const uint64_t steps = bwi_formula_steps(formula);
    const bool is_cached = (double)FLINT_MIN(steps, q->power_word) <= BWI_CACHED_TABLE_ENTRIES;
    if (is_plain(formula, q))
        return is_cached ? BWI_NEAR_BINOMIAL_SECONDS : BWI_FAR_BINOMIAL_SECONDS;
    /* A binomial is 0 after `exponent` carries, and every other digit has one. */
    const double digits =
        fmin((double)FLINT_BIT_COUNT(steps) / (double)(FLINT_BIT_COUNT(q->prime_word) - 1),
             2.0 * (double)q->exponent);
    const double binomial = BWI_LUCAS_DIGIT_SECONDS * (steps < q->prime_word ? 0.5 : digits);
    if (bwi_basis_has_third(formula->basis)) /* a run reads the table in order */
        return 2 * binomial * formula->run_terms;
    return (binomial + (is_cached ? 0 : 2 * BWI_FAR_BINOMIAL_SECONDS)) * formula->run_terms;
}

/* The pairs of a horse's squares all lie near three binomials, whose misses can then overlap. */
static inline __attribute__((always_inline)) void prefetch_cluster(const bwi_formula *formula,
                                                                   const bwi_word_table *table)
{
    const bwi_vector start = formula->nodes[0].square;
    const bwi_vector middle = formula->nodes[formula->node_count / 2].square;
    bwi_word_table_prefetch(table, (uint64_t)start.x, (uint64_t)start.y);
    bwi_word_table_prefetch(table, (uint64_t)middle.x, (uint64_t)middle.y);
    if (start.x >= middle.x && start.y >= middle.y)
        bwi_word_table_prefetch(table, (uint64_t)(start.x - middle.x),
                                (uint64_t)(start.y - middle.y));
}

bw_status bwi_formula_word(uint64_t *residue, const bwi_formula *formula,
                           const bwi_word_table *table, const bwi_prime_power *q,
                           bw_context *context)
{
    uint64_t few[BWI_CLOSED_FORM_NODES];
    const size_t count = formula->node_count;
    if (is_plain(formula, q))
        prefetch_cluster(formula, table);
    word_weights weights = {
        .base = {.formula = formula,
                 .subtract = is_plain(formula, q) ? subtract_plain : subtract_runs,
                 .pair_seconds = pair_seconds(formula, q)},
        .table = table,
        .q = q,
        .values = count <= BWI_LENGTH(few) ? few : bwi_new(count, sizeof *few)};
    for (size_t i = 0; i < count; i++)
        weights.values[i] = i < formula->start_count;
    const bw_status status = bwi_inclusion_exclusion_solve(&weights.base, context);
    *residue = nmod_neg(weights.values[count - 1], q->word.mod);
    if (weights.values != few)
        bwi_free(weights.values);
    return status;
}

bwi_cost bwi_formula_word_cost(const bwi_formula *formula, const bwi_prime_power *q,
                               uint32_t threads)
{
    return bwi_formula_cost(formula, pair_seconds(formula, q), sizeof(uint64_t), threads);
}
