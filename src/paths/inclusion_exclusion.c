/* The coefficients are found in blocks. What earlier blocks take from each node is work for any
 * thread, which leaves only the pairs within a block to be done in order. */
#include "paths/inclusion_exclusion.h"

#include <math.h>

#include "arith/binomial/integer.h"
#include "arith/product.h"
#include "base/job.h"
#include "base/memory.h"
#include "paths/cells.h"
#include "paths/size.h"

enum { SHORTEST_BLOCK = 4, LONGEST_BLOCK = 256, GATHERED_PAIRS = 64 };

/* A long run, on any worker, asks whether to go on after so many terms. */
enum { WORD_TERMS = 1 << 18, BALL_TERMS = 1 << 12, INTEGER_TERMS = 1 << 10 };

typedef struct solver {
    const bwi_formula *formula;
    /* Takes from the target's coefficient the share of the sources from `first` up to `end`. Calls
     * for different targets may run at once. */
    void (*subtract)(struct solver *s, size_t target, size_t first, size_t end, uint32_t worker);
    double pair_seconds;
    bwi_job job;
    bwi_cells cells;
    void *coefficients;
    size_t block; /* the first node of the one in hand */
    /* For words: */
    const bwi_word_table *table;
    const bwi_prime_power *q;
    /* For integers: NULL if binomials are written out. */
    const bwi_p_free_factorials *factorials;
} solver;

/* All the paths from a node to the approach of a later one are none, a run, or below the diagonal a
 * run less the run of their reflections. Moves on to the next, from a run that is all zeros.
 *
 * A path that touches the first blocked diagonal is one with all its later steps u and v exchanged.
 * If that diagonal is h steps v away, that makes h more of u and h fewer of v. */
static inline bool next_run(bwi_trinomial_run *run, const bwi_formula *formula, size_t source,
                            size_t target)
{
    const bwi_basis *basis = formula->basis;
    const bwi_vector from = formula->nodes[source].square;
    const int64_t a = from.x - formula->nodes[target].approach.x;
    const int64_t b = from.y - formula->nodes[target].approach.y;
    if (run->sign == 0)
        return a >= 0 && b >= 0 && bwi_trinomial_run_init(run, basis, a, b, 1);
    if (run->sign < 0 || basis->diagonal_step == 0)
        return false;
    const bwi_i128 room_at_end = (formula->end.x - formula->end.y) / basis->diagonal_step;
    const bwi_i128 shift = (room_at_end + 1) * basis->scale - from.x + from.y;
    return shift <= b &&
           bwi_trinomial_run_init(run, basis, a + (int64_t)shift, b - (int64_t)shift, -1);
}

static void subtract_sources(solver *s, size_t target, size_t first, size_t end, uint32_t worker)
{
    const size_t piece = (size_t)(BWI_REPORT_SECONDS / s->pair_seconds) + 1;
    end = FLINT_MIN(end, s->formula->nodes[target].sources);
    for (; first < end && bwi_job_continues(&s->job, worker); first += piece)
        s->subtract(s, target, first, FLINT_MIN(end, first + piece), worker);
}

static void subtract_earlier_blocks(void *data, size_t index, uint32_t worker)
{
    solver *s = data;
    subtract_sources(s, s->block + index, 0, s->block, worker);
}

static size_t block_length(double pair_seconds)
{
    return (size_t)fmax(SHORTEST_BLOCK,
                        fmin(LONGEST_BLOCK, sqrt(BWI_BLOCK_SECONDS / pair_seconds)));
}

static void solve_in_blocks(solver *s)
{
    const bwi_formula *formula = s->formula;
    const size_t length = block_length(s->pair_seconds);
    for (size_t first = formula->start_count; first < formula->node_count && s->job.status == BW_OK;
         first += length) {
        const size_t count = FLINT_MIN(length, formula->node_count - first);
        const size_t sources = FLINT_MIN(first, formula->nodes[first + count - 1].sources);
        const double done = (double)first / (double)formula->node_count;
        const double seconds = (double)(count * sources) * s->pair_seconds;
        s->job.fraction = done * done;
        s->block = first;
        bwi_parallel_for(bwi_useful_workers(s->job.threads, seconds), count,
                         subtract_earlier_blocks, s);
        for (size_t target = first; target < first + count; target++)
            subtract_sources(s, target, first, target, 0);
    }
}

/* Sets a cell to the end's coefficient, which is minus the count. */
BWI_INLINE bw_status solve(void *last, solver *s, bw_context *context)
{
    const bwi_formula *formula = s->formula;
    const size_t count = formula->node_count;
    const bwi_cells cells = s->cells;
    uint64_t few[BWI_CLOSED_FORM_NODES];
    const bool is_few = cells.kind == BWI_WORD_CELLS && count <= BWI_LENGTH(few);
    void *coefficients = is_few ? few : bwi_cells_new(cells, count);
    for (size_t i = 0; i < count; i++)
        bwi_cell_set_bit(cells, bwi_cell_at(cells, coefficients, i), i < formula->start_count);
    s->coefficients = coefficients;
    s->job = bwi_job_of(context, "formula");
    if (formula->pairs * s->pair_seconds < BWI_BLOCK_SECONDS)
        for (size_t target = formula->start_count; target < count; target++)
            s->subtract(s, target, 0, formula->nodes[target].sources, 0);
    else
        solve_in_blocks(s);
    s->coefficients = NULL;
    bwi_cell_move(cells, last, bwi_cell_at(cells, coefficients, count - 1));
    if (!is_few)
        bwi_cells_free(cells, coefficients, count);
    return s->job.status;
}

bwi_cost bwi_formula_cost(const bwi_formula *formula, double pair_seconds, double coefficient_bytes,
                          uint32_t threads)
{
    double seconds = formula->pairs * pair_seconds;
    if (seconds > BWI_BLOCK_SECONDS) {
        const double in_order = fmin(1, (double)block_length(pair_seconds) / formula->node_bound);
        seconds *= in_order + (1 - in_order) / threads;
    }
    return (bwi_cost){seconds + formula->node_bound * BWI_NODE_SECONDS,
                      formula->node_bound * (sizeof(bwi_node) + coefficient_bytes)};
}

/* ---- A closed form ---- */

bool bwi_formula_binomial_sum(bwi_binomial_sum *form, const bwi_formula *formula)
{
    if (formula->node_bound > BWI_CLOSED_FORM_NODES || bwi_basis_has_third(formula->basis))
        return false;
    bwi_binomial_sum coefficients[BWI_CLOSED_FORM_NODES] = {0};
    const size_t end = formula->node_count - 1;
    for (size_t i = 0; i < formula->start_count; i++)
        bwi_binomial_sum_set_one(&coefficients[i]);
    bool overflowed = false;
    for (size_t target = formula->start_count; target <= end && !overflowed; target++) {
        bwi_binomial_sum *sum = target == end ? form : &coefficients[target];
        for (size_t source = 0; source < formula->nodes[target].sources; source++)
            for (bwi_trinomial_run run = {0}; next_run(&run, formula, source, target);)
                bwi_binomial_sum_add_multiple(sum, &coefficients[source],
                                              target == end ? run.sign : -run.sign, run.i, run.j);
        overflowed = sum->overflowed;
    }
    for (size_t i = 0; i < end; i++)
        bwi_binomial_sum_clear(&coefficients[i]);
    return !overflowed;
}

/* ---- Words ---- */

/* For two steps and binomials below p. Look-ups in a large table miss the cache, so a batch of them
 * is asked for before any is used. */
static void subtract_plain(solver *s, size_t target, size_t first, size_t end, uint32_t worker)
{
    (void)worker;
    const bwi_word_table table = *s->table;
    uint64_t *coefficients = s->coefficients;
    const bwi_node *nodes = s->formula->nodes;
    const bwi_vector approach = nodes[target].approach;
    uint64_t coefficient = coefficients[target];
    while (first < end) {
        struct {
            uint64_t i, j, coefficient;
        } pairs[GATHERED_PAIRS];
        size_t count = 0;
        for (; first < end && count < GATHERED_PAIRS; first++) {
            const int64_t a = nodes[first].square.x - approach.x;
            const int64_t b = nodes[first].square.y - approach.y;
            pairs[count].i = (uint64_t)a;
            pairs[count].j = (uint64_t)b;
            pairs[count].coefficient = coefficients[first];
            count += (a | b) >= 0;
        }
        for (size_t k = 0; k < count && end > GATHERED_PAIRS; k++)
            bwi_word_table_prefetch(&table, pairs[k].i, pairs[k].j);
        for (size_t k = 0; k < count; k++) {
            const uint64_t paths =
                bwi_word_table_quotient(&table, pairs[k].i + pairs[k].j, pairs[k].i, pairs[k].j);
            coefficient =
                nmod_sub(coefficient, bwi_word_mul(paths, pairs[k].coefficient, &table.modulus),
                         table.modulus.mod);
        }
    }
    coefficients[target] = coefficient;
}

static uint64_t sum_run_in_words(solver *s, bwi_trinomial_run run, uint32_t worker)
{
    const bwi_prime_power *q = s->q;
    uint64_t sum = 0;
    for (; run.terms > 0; run = bwi_trinomial_run_from(s->formula->basis, run, 1)) {
        uint64_t term = bwi_word_binomial(s->table, q, run.i, run.j);
        if (run.k > 0 && term != 0)
            term =
                bwi_word_mul(term, bwi_word_binomial(s->table, q, run.i + run.j, run.k), &q->word);
        sum = nmod_add(sum, term, q->word.mod);
        if (run.terms % WORD_TERMS == 0 && !bwi_job_continues(&s->job, worker))
            break;
    }
    return run.sign > 0 ? sum : nmod_neg(sum, q->word.mod);
}

static void subtract_words(solver *s, size_t target, size_t first, size_t end, uint32_t worker)
{
    const bwi_word_modulus *modulus = &s->q->word;
    uint64_t *coefficients = s->coefficients;
    uint64_t coefficient = coefficients[target];
    for (size_t source = first; source < end; source++)
        for (bwi_trinomial_run run = {0};
             coefficients[source] != 0 && next_run(&run, s->formula, source, target);) {
            const uint64_t paths = sum_run_in_words(s, run, worker);
            coefficient = nmod_sub(coefficient, bwi_word_mul(paths, coefficients[source], modulus),
                                   modulus->mod);
        }
    coefficients[target] = coefficient;
}

static bool is_plain(const bwi_formula *formula, const bwi_prime_power *q)
{
    return !bwi_basis_has_third(formula->basis) && formula->basis->diagonal_step == 0 &&
           bwi_formula_steps(formula) < q->prime_word;
}

static double word_pair_seconds(const bwi_formula *formula, const bwi_prime_power *q)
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
BWI_INLINE void prefetch_cluster(const bwi_formula *formula, const bwi_word_table *table)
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
    if (is_plain(formula, q))
        prefetch_cluster(formula, table);
    solver s;
    bwi_zero(&s, sizeof s);
    s.formula = formula;
    s.subtract = is_plain(formula, q) ? subtract_plain : subtract_words;
    s.pair_seconds = word_pair_seconds(formula, q);
    s.cells = (bwi_cells){.kind = BWI_WORD_CELLS, .word_modulus = q->power_word};
    s.table = table;
    s.q = q;
    const bw_status status = solve(residue, &s, context);
    *residue = nmod_neg(*residue, q->word.mod);
    return status;
}

bwi_cost bwi_formula_word_cost(const bwi_formula *formula, const bwi_prime_power *q,
                               uint32_t threads)
{
    return bwi_formula_cost(formula, word_pair_seconds(formula, q), sizeof(uint64_t), threads);
}

/* ---- Integers ---- */

/* Many nodes keep the threads busy by themselves. */
static uint32_t product_threads(const solver *s)
{
    return s->formula->node_count <= BWI_FEW_NODES ? s->job.threads : 1;
}

/* For some terms of a run: the ratio of the term after them to their first is numerator /
 * denominator, and their sum is the first times sum / denominator. */
typedef struct {
    mpz_t numerator, denominator, sum;
} series;

static void series_init(series *made)
{
    mpz_inits(made->numerator, made->denominator, made->sum, NULL);
}

static void series_clear(series *made)
{
    mpz_clears(made->numerator, made->denominator, made->sum, NULL);
}

/* Binary splitting of the first `terms` terms. */
static void split(series *made, solver *s, bwi_trinomial_run run, uint64_t terms, uint32_t worker)
{
    const bwi_basis *basis = s->formula->basis;
    const uint32_t threads = product_threads(s);
    if (terms == 1 || (terms >= INTEGER_TERMS && !bwi_job_continues(&s->job, worker))) {
        mpz_set_ui(made->denominator, 1);
        if (run.terms > 1)
            bwi_trinomial_run_ratio(made->numerator, made->denominator, basis, run);
        mpz_set(made->sum, made->denominator);
        return;
    }
    series later;
    series_init(&later);
    split(made, s, run, terms / 2, worker);
    split(&later, s, bwi_trinomial_run_from(basis, run, terms / 2), terms - terms / 2, worker);
    bwi_mul(made->sum, made->sum, later.denominator, threads);
    bwi_mul(later.sum, later.sum, made->numerator, threads);
    mpz_add(made->sum, made->sum, later.sum);
    bwi_mul(made->denominator, made->denominator, later.denominator, threads);
    if (terms < run.terms)
        bwi_mul(made->numerator, made->numerator, later.numerator, threads);
    series_clear(&later);
}

static void sum_run_exactly(mpz_t sum, solver *s, bwi_trinomial_run run, uint32_t worker)
{
    bwi_binomial(sum, run.i, run.j);
    if (run.k == 0 && run.terms == 1)
        return;
    series whole;
    series_init(&whole);
    bwi_binomial(whole.sum, run.i + run.j, run.k);
    mpz_mul(sum, sum, whole.sum);
    split(&whole, s, run, run.terms, worker);
    if (s->job.status == BW_OK) {
        bwi_mul(sum, sum, whole.sum, product_threads(s));
        mpz_divexact(sum, sum, whole.denominator);
    }
    series_clear(&whole);
}

static void sum_run_by_factorials(mpz_t sum, solver *s, bwi_trinomial_run run, uint32_t worker)
{
    mpz_t term;
    mpz_init(term);
    mpz_set_ui(sum, 0);
    for (; run.terms > 0; run = bwi_trinomial_run_from(s->formula->basis, run, 1)) {
        bwi_factorials_multinomial(term, s->factorials, run.i, run.j, run.k);
        mpz_add(sum, sum, term);
        if (run.terms > 1 && !bwi_job_continues(&s->job, worker))
            break;
    }
    mpz_clear(term);
}

static void subtract_integers(solver *s, size_t target, size_t first, size_t end, uint32_t worker)
{
    mpz_t *coefficients = s->coefficients;
    mpz_srcptr modulus = s->cells.modulus;
    mpz_t paths;
    mpz_init(paths);
    for (size_t source = first; source < end; source++)
        for (bwi_trinomial_run run = {0};
             mpz_sgn(coefficients[source]) != 0 && next_run(&run, s->formula, source, target);) {
            (s->factorials != NULL ? sum_run_by_factorials : sum_run_exactly)(paths, s, run,
                                                                              worker);
            if (modulus != NULL)
                mpz_mod(paths, paths, modulus);
            bwi_mul(paths, paths, coefficients[source], product_threads(s));
            (run.sign > 0 ? mpz_sub : mpz_add)(coefficients[target], coefficients[target], paths);
        }
    /* It keeps its sign, or a short negative coefficient would grow as long as the modulus. */
    if (modulus != NULL)
        mpz_tdiv_r(coefficients[target], coefficients[target], modulus);
    mpz_clear(paths);
}

static bw_status solve_in_integers(mpz_ptr count, solver *s, mpz_srcptr modulus,
                                   bw_context *context)
{
    s->subtract = subtract_integers;
    s->cells = (bwi_cells){.kind = BWI_INTEGER_CELLS, .modulus = modulus};
    const bw_status status = solve(count, s, context);
    mpz_neg(count, count);
    if (modulus != NULL)
        mpz_mod(count, count, modulus);
    return status;
}

double bwi_formula_bits(const bwi_formula *formula)
{
    if (!formula->is_in_range || bwi_basis_has_third(formula->basis))
        return bwi_paths_bits(formula->instance);
    const double starts = bwi_rectangle_area(formula->instance->start_box);
    return bwi_binomial_bits((double)formula->extent.x, (double)formula->extent.y) +
           (starts > 1 ? log2(starts) : 0);
}

/* The bits of the products that binary splitting ends with, for a pair of mean length. */
static double series_bits(const bwi_formula *formula)
{
    if (!bwi_basis_has_third(formula->basis))
        return 0;
    return formula->run_terms * bwi_trinomial_run_ratio_factors(formula->basis) / 2 *
           log2((double)bwi_formula_steps(formula) + 2);
}

static double exact_pair_seconds(const bwi_formula *formula)
{
    const double share = bwi_formula_mean_share(formula) / (double)formula->basis->scale;
    const double i = (double)formula->extent.x * share;
    const double j = (double)formula->extent.y * share;
    const double bits = series_bits(formula);
    double seconds = bwi_binomial_seconds(i, j) * (formula->basis->diagonal_step != 0 ? 2 : 1);
    if (formula->pairs > 1)
        seconds += bwi_mul_cost(2 * bwi_binomial_bits(i, j), 1).seconds;
    if (bits > 0)
        seconds += formula->run_terms * BWI_SERIES_TERM_SECONDS + BWI_SERIES_PRODUCTS *
                                                                      log2(formula->run_terms + 1) *
                                                                      bwi_mul_cost(bits, 1).seconds;
    return seconds;
}

bw_status bwi_formula_integer(mpz_t count, const bwi_formula *formula, mpz_srcptr modulus,
                              bw_context *context)
{
    solver s = {.formula = formula, .pair_seconds = exact_pair_seconds(formula)};
    return solve_in_integers(count, &s, modulus, context);
}

bwi_cost bwi_formula_integer_cost(const bwi_formula *formula, mpz_srcptr modulus, uint32_t threads)
{
    const double bits = bwi_formula_bits(formula);
    const double largest = 2 * bits + series_bits(formula) / bwi_formula_mean_share(formula);
    if (largest > BWI_MAX_BITS)
        return (bwi_cost){INFINITY, largest / 8};
    const double held =
        modulus == NULL ? bits : fmin(bits, 2.0 * (double)mpz_sizeinbase(modulus, 2));
    bwi_cost cost = bwi_formula_cost(formula, exact_pair_seconds(formula),
                                     held / 8 + 2 * BWI_HEAP_BLOCK_BYTES, threads);
    cost.bytes +=
        (bwi_mul_cost(largest, threads).bytes + largest) * (formula->pairs > 1 ? threads : 1);
    return cost;
}

bwi_factorial_need bwi_formula_need(const bwi_formula *formula)
{
    const double each = bwi_basis_has_third(formula->basis) ? 4 : 3;
    return (bwi_factorial_need){bwi_formula_steps(formula),
                                each * formula->pairs * formula->run_terms};
}

bw_status bwi_formula_by_factorials(mpz_t residue, const bwi_formula *formula,
                                    const bwi_p_free_factorials *factorials,
                                    double factorial_seconds, bw_context *context)
{
    const double pair_seconds =
        factorial_seconds * bwi_formula_need(formula).count / formula->pairs;
    solver s = {.formula = formula, .pair_seconds = pair_seconds, .factorials = factorials};
    return solve_in_integers(residue, &s, factorials->q->power, context);
}

/* ---- Balls ---- */

static void set_mpz(arb_t ball, const mpz_t value)
{
    arf_set_mpz(arb_midref(ball), value);
    mag_zero(arb_radref(ball));
}

static void subtract_ball_run(arb_t coefficient, solver *s, const arb_t source,
                              bwi_trinomial_run run, uint32_t worker)
{
    const bwi_basis *basis = s->formula->basis;
    const slong precision = s->cells.precision;
    arb_t term;
    arb_t factor;
    mpz_t numerator;
    mpz_t denominator;
    arb_init(term);
    arb_init(factor);
    mpz_inits(numerator, denominator, NULL);
    arb_mul_si(term, source, run.sign, precision);
    bwi_binomial_ball(factor, run.i, run.j, precision);
    arb_mul(term, term, factor, precision);
    bwi_binomial_ball(factor, run.i + run.j, run.k, precision);
    arb_mul(term, term, factor, precision);
    arb_sub(coefficient, coefficient, term, precision);
    for (; run.terms > 1; run = bwi_trinomial_run_from(basis, run, 1)) {
        bwi_trinomial_run_ratio(numerator, denominator, basis, run);
        set_mpz(factor, numerator);
        arb_mul(term, term, factor, precision);
        set_mpz(factor, denominator);
        arb_div(term, term, factor, precision);
        arb_sub(coefficient, coefficient, term, precision);
        if (run.terms % BALL_TERMS == 0 && !bwi_job_continues(&s->job, worker))
            break;
    }
    arb_clear(term);
    arb_clear(factor);
    mpz_clears(numerator, denominator, NULL);
}

static void subtract_balls(solver *s, size_t target, size_t first, size_t end, uint32_t worker)
{
    arb_ptr coefficients = s->coefficients;
    for (size_t source = first; source < end; source++)
        for (bwi_trinomial_run run = {0}; next_run(&run, s->formula, source, target);)
            subtract_ball_run(coefficients + target, s, coefficients + source, run, worker);
}

static double ball_pair_seconds(const bwi_formula *formula, slong precision)
{
    const double length = (double)precision / BWI_BALL_BITS;
    const double binomial = bwi_binomial_ball_cost(precision).seconds;
    if (!bwi_basis_has_third(formula->basis))
        return binomial * formula->run_terms;
    return binomial + formula->run_terms * BWI_BALL_RATIO_SECONDS * (1 + length / 4) *
                          bwi_trinomial_run_ratio_factors(formula->basis) / 4;
}

bw_status bwi_formula_ball(arb_t count, const bwi_formula *formula, slong precision,
                           bw_context *context)
{
    solver s = {.formula = formula,
                .subtract = subtract_balls,
                .pair_seconds = ball_pair_seconds(formula, precision),
                .cells = {.kind = BWI_BALL_CELLS, .precision = precision}};
    const bw_status status = solve(count, &s, context);
    arb_neg(count, count);
    return status;
}

bwi_cost bwi_formula_ball_cost(const bwi_formula *formula, slong precision, uint32_t threads)
{
    const double bits = (double)precision;
    bwi_cost cost = bwi_formula_cost(formula, ball_pair_seconds(formula, precision),
                                     sizeof(arb_t) + BWI_HEAP_BLOCK_BYTES + bits / 8, threads);
    cost.bytes += bwi_binomial_ball_cost(precision).bytes * threads;
    return cost;
}
