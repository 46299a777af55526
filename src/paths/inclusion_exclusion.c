#include "paths/formula.h"
#include "paths/tables.h"

enum { SHORTEST_BLOCK = 4, LONGEST_BLOCK = 256, GATHERED_PAIRS = 64 };

/* A long run, on any worker, asks whether to go on after so many terms. */
enum { WORD_TERMS = 1 << 18, BALL_TERMS = 1 << 12, INTEGER_TERMS = 1 << 10, END_TERMS = 1 << 6 };

/* ---- Runs ---- */

/* Paths of i steps u, j steps v and k third steps number (i + j + k)! / (i! j! k!). A run is the
 * sum of `terms` of those, times `sign`, which only the ballot theorem makes other than 1 or -1.
 * From one to the next k gains the scale, while i and j lose the third step's coordinates. */
typedef struct {
    uint64_t i, j, k, terms;
    int sign;
} trinomial_run;

/* Where a pair of nodes has got to among its runs. */
typedef struct {
    trinomial_run run;
    bwi_end_term end;
    int64_t shift;   /* of the latest image: more steps u, and as many fewer v */
    uint32_t images; /* so far */
    bool is_falling; /* the positive shifts are done */
} run_cursor;

/* The same run from a later term on. */
static inline trinomial_run run_from(const bwi_basis *basis, trinomial_run run, uint64_t term)
{
    return (trinomial_run){run.i - term * (uint64_t)basis->third.x,
                           run.j - term * (uint64_t)basis->third.y,
                           run.k + term * (uint64_t)basis->scale, run.terms - term, run.sign};
}

/* The paths that move by a, b >= 0. False if there is none. */
static bool first_run(trinomial_run *run, const bwi_basis *basis, int64_t a, int64_t b, int sign)
{
    *run = (trinomial_run){(uint64_t)a, (uint64_t)b, 0, 1, sign};
    if (!bwi_basis_has_third(basis))
        return true;
    const int64_t scale = basis->scale;
    for (; a % scale != 0 || b % scale != 0; run->k++) {
        a -= basis->third.x;
        b -= basis->third.y;
        if (a < 0 || b < 0 || run->k == (uint64_t)scale)
            return false;
    }
    run->i = (uint64_t)(a / scale);
    run->j = (uint64_t)(b / scale);
    const uint64_t by_i = basis->third.x == 0 ? UINT64_MAX : run->i / (uint64_t)basis->third.x;
    const uint64_t by_j = basis->third.y == 0 ? UINT64_MAX : run->j / (uint64_t)basis->third.y;
    run->terms = FLINT_MIN(by_i, by_j) + 1;
    return true;
}

/* Sets the ratio of a run's second term to its first. */
static void set_ratio(mpz_t numerator, mpz_t denominator, const bwi_basis *basis, trinomial_run run)
{
    const trinomial_run next = run_from(basis, run, 1);
    const uint64_t steps = run.i + run.j + run.k;
    const uint64_t next_steps = next.i + next.j + next.k;
    mpz_set_ui(numerator, 1);
    mpz_set_ui(denominator, 1);
    bwi_mul_range(numerator, next.i, run.i);
    bwi_mul_range(numerator, next.j, run.j);
    bwi_mul_range(denominator, run.k, next.k);
    if (next_steps > steps)
        bwi_mul_range(numerator, steps, next_steps);
    else
        bwi_mul_range(denominator, next_steps, steps);
}

/* How many factors that multiplies. */
static double ratio_factors(const bwi_basis *basis)
{
    return 2 * (double)FLINT_MAX(basis->third.x + basis->third.y, basis->scale);
}

/* A path that touches the first line behind a wall is one with all its later steps u and v
 * exchanged. If that line is h steps v away, that makes h more of u and h fewer of v. Between two
 * walls, each further image is reflected in the other one, and has the other sign. */
static bool next_image(run_cursor *at, const bwi_formula *formula, bwi_vector from, int64_t a,
                       int64_t b)
{
    const bool is_odd = at->run.sign > 0;
    const bwi_i128 gap = bwi_formula_mirror(formula, is_odd != at->is_falling, from);
    const bwi_i128 shift = at->shift + (at->is_falling ? -gap : gap);
    at->shift = (int64_t)shift;
    at->images++;
    if (-a <= shift && shift <= b &&
        first_run(&at->run, formula->basis, (int64_t)(a + shift), (int64_t)(b - shift),
                  is_odd ? -formula->multiplicity : 1))
        return true;
    if (at->is_falling)
        return false;
    *at = (run_cursor){.run.sign = 1, .is_falling = true};
    return next_image(at, formula, from, a, b);
}

/* All the paths from a node to the approach of a later one are none, or a run and those of its
 * reflections. Moves on to the next, from a cursor that is all zeros. */
static inline bool next_run(run_cursor *at, const bwi_formula *formula, size_t source,
                            size_t target)
{
    const bwi_basis *basis = formula->basis;
    const bwi_vector from = formula->nodes[source].square;
    trinomial_run *run = &at->run;
    if (formula->instance->sums_ends && target == formula->node_count - 1)
        return bwi_next_end_term(&at->end, formula, from) &&
               first_run(run, basis, at->end.steps.x, at->end.steps.y, at->end.sign);
    const int64_t a = from.x - formula->nodes[target].approach.x;
    const int64_t b = from.y - formula->nodes[target].approach.y;
    if (run->sign == 0)
        return a >= 0 && b >= 0 && first_run(run, basis, a, b, 1);
    const int walls = (basis->walls[0] != NULL) + (basis->walls[1] != NULL);
    return walls > (run->sign < 0) && next_image(at, formula, from, a, b);
}

/* ---- A closed form ---- */

bool bwi_formula_binomial_sum(bwi_binomial_sum *form, const bwi_formula *formula)
{
    if (formula->node_bound > BWI_CLOSED_FORM_NODES || bwi_basis_has_third(formula->basis) ||
        formula->runs > BWI_MAX_TERMS ||
        formula->pairs > BWI_CLOSED_FORM_NODES * BWI_CLOSED_FORM_NODES)
        return false;
    bwi_binomial_sum coefficients[BWI_CLOSED_FORM_NODES] = {0};
    const size_t end = formula->node_count - 1;
    for (size_t i = 0; i < formula->start_count; i++)
        bwi_binomial_sum_set_one(&coefficients[i]);
    bool overflowed = false;
    for (size_t target = formula->start_count; target <= end && !overflowed; target++) {
        bwi_binomial_sum *sum = target == end ? form : &coefficients[target];
        for (size_t source = 0; source < formula->nodes[target].sources; source++)
            for (run_cursor at = {0}; next_run(&at, formula, source, target);)
                bwi_binomial_sum_add_multiple(sum, &coefficients[source],
                                              target == end ? at.run.sign : -at.run.sign, at.run.i,
                                              at.run.j);
        overflowed = sum->overflowed;
    }
    for (size_t i = 0; i < end; i++)
        bwi_binomial_sum_clear(&coefficients[i]);
    return !overflowed;
}

/* ---- The coefficients are found in blocks. What earlier blocks take from each node is work for
 * any thread, which leaves only the pairs within a block to be done in order. ---- */

typedef struct bwi_formula_solver {
    const bwi_formula *formula;
    const bwi_formula_plan *plan;
    const bwi_p_free_factorials *factorials;
    bwi_job job;
    void *coefficients;
    size_t block; /* the first node of the one in hand */
} solver;

/* The same as next_run, but a long sum over ends or images can be cancelled. */
static inline bool goes_on(run_cursor *at, solver *s, size_t source, size_t target, uint32_t worker)
{
    return next_run(at, s->formula, source, target) &&
           ((at->end.index % END_TERMS != 1 && at->images % END_TERMS != END_TERMS - 1) ||
            bwi_job_continues(&s->job, worker));
}

static void subtract_sources(solver *s, size_t target, size_t first, size_t end, uint32_t worker)
{
    const size_t piece = (size_t)(BWI_REPORT_SECONDS / s->plan->pair_seconds) + 1;
    end = FLINT_MIN(end, s->formula->nodes[target].sources);
    for (; first < end && bwi_job_continues(&s->job, worker); first += piece)
        s->plan->subtract(s, target, first, FLINT_MIN(end, first + piece), worker);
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
    const size_t length = block_length(s->plan->pair_seconds);
    for (size_t first = formula->start_count; first < formula->node_count && s->job.status == BW_OK;
         first += length) {
        const size_t count = FLINT_MIN(length, formula->node_count - first);
        const size_t sources = FLINT_MIN(first, formula->nodes[first + count - 1].sources);
        const double done = (double)first / (double)formula->node_count;
        const double seconds = (double)(count * sources) * s->plan->pair_seconds;
        s->job.fraction = done * done;
        s->block = first;
        bwi_parallel_for(bwi_useful_workers(s->job.threads, seconds), count,
                         subtract_earlier_blocks, s);
        for (size_t target = first; target < first + count; target++)
            subtract_sources(s, target, first, target, 0);
    }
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

/* ---- Words ---- */

/* For two steps and binomials below p. Look-ups in a large table miss the cache, so a batch of them
 * is asked for before any is used. */
static void subtract_plain(solver *s, size_t target, size_t first, size_t end, uint32_t worker)
{
    (void)worker;
    const bwi_word_table table = s->factorials->words;
    uint64_t *coefficients = s->coefficients;
    const bwi_node *nodes = s->formula->nodes;
    const bwi_vector approach = nodes[target].approach;
    bwi_u128 sum = 0;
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
            sum += table.modulus.reciprocal != 0
                       ? paths * pairs[k].coefficient
                       : nmod_mul(paths, pairs[k].coefficient, table.modulus.mod);
        }
    }
    /* Each of the fewer than 2^32 terms is below 2^32 q, so the high word is below q. */
    ulong residue = 0;
    NMOD_RED2(residue, (ulong)(sum >> FLINT_BITS), (ulong)sum, table.modulus.mod);
    coefficients[target] = nmod_sub(coefficients[target], residue, table.modulus.mod);
}

static uint64_t sum_run_in_words(solver *s, trinomial_run run, uint32_t worker)
{
    const bwi_word_table *table = &s->factorials->words;
    const bwi_prime_power *q = s->factorials->q;
    uint64_t sum = 0;
    for (; run.terms > 0; run = run_from(s->formula->basis, run, 1)) {
        uint64_t term = bwi_word_binomial(table, q, run.i, run.j);
        if (run.k > 0 && term != 0)
            term = bwi_word_mul(term, bwi_word_binomial(table, q, run.i + run.j, run.k), &q->word);
        sum = nmod_add(sum, term, q->word.mod);
        if (run.terms % WORD_TERMS == 0 && !bwi_job_continues(&s->job, worker))
            break;
    }
    if (run.sign < -1)
        sum = bwi_word_mul(sum, (uint64_t)-run.sign % q->word.mod.n, &q->word);
    return run.sign > 0 ? sum : nmod_neg(sum, q->word.mod);
}

static void subtract_words(solver *s, size_t target, size_t first, size_t end, uint32_t worker)
{
    const bwi_word_modulus *modulus = &s->factorials->q->word;
    uint64_t *coefficients = s->coefficients;
    uint64_t coefficient = coefficients[target];
    for (size_t source = first; source < end; source++)
        for (run_cursor at = {0};
             coefficients[source] != 0 && goes_on(&at, s, source, target, worker);) {
            const uint64_t paths = sum_run_in_words(s, at.run, worker);
            coefficient = nmod_sub(coefficient, bwi_word_mul(paths, coefficients[source], modulus),
                                   modulus->mod);
        }
    coefficients[target] = coefficient;
}

static inline bool is_plain(const bwi_formula *formula, const bwi_prime_power *q)
{
    return !bwi_basis_has_third(formula->basis) && !bwi_basis_has_walls(formula->basis) &&
           !formula->instance->sums_ends && bwi_formula_steps(formula) < q->prime_word;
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

bwi_formula_plan bwi_formula_in_words(const bwi_formula *formula, const bwi_prime_power *q,
                                      uint32_t threads)
{
    const double pair = word_pair_seconds(formula, q);
    return (bwi_formula_plan){{.kind = BWI_WORD_CELLS, .word_modulus = q->power_word},
                              is_plain(formula, q) ? subtract_plain : subtract_words,
                              pair,
                              bwi_formula_cost(formula, pair, sizeof(uint64_t), threads)};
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
    mpz_ptr numerator, denominator, sum;
} series;

/* Binary splitting of the first `terms` terms. */
static void split(series made, solver *s, trinomial_run run, uint64_t terms, uint32_t worker)
{
    const bwi_basis *basis = s->formula->basis;
    const uint32_t threads = product_threads(s);
    if (terms == 1 || (terms >= INTEGER_TERMS && !bwi_job_continues(&s->job, worker))) {
        mpz_set_ui(made.denominator, 1);
        if (run.terms > 1)
            set_ratio(made.numerator, made.denominator, basis, run);
        mpz_set(made.sum, made.denominator);
        return;
    }
    BWI_TEMPORARY(mpz, numerator);
    BWI_TEMPORARY(mpz, denominator);
    BWI_TEMPORARY(mpz, sum);
    split(made, s, run, terms / 2, worker);
    split((series){numerator, denominator, sum}, s, run_from(basis, run, terms / 2),
          terms - terms / 2, worker);
    bwi_mul(made.sum, made.sum, denominator, threads);
    bwi_mul(sum, sum, made.numerator, threads);
    mpz_add(made.sum, made.sum, sum);
    bwi_mul(made.denominator, made.denominator, denominator, threads);
    if (terms < run.terms)
        bwi_mul(made.numerator, made.numerator, numerator, threads);
}

static void sum_run_exactly(mpz_t sum, solver *s, trinomial_run run, uint32_t worker)
{
    bwi_binomial(sum, run.i, run.j);
    if (run.k == 0 && run.terms == 1)
        return;
    BWI_TEMPORARY(mpz, numerator);
    BWI_TEMPORARY(mpz, denominator);
    BWI_TEMPORARY(mpz, factor);
    bwi_binomial(factor, run.i + run.j, run.k);
    mpz_mul(sum, sum, factor);
    split((series){numerator, denominator, factor}, s, run, run.terms, worker);
    if (s->job.status != BW_OK)
        return;
    bwi_mul(sum, sum, factor, product_threads(s));
    mpz_divexact(sum, sum, denominator);
}

static void sum_run_by_factorials(mpz_t sum, solver *s, trinomial_run run, uint32_t worker)
{
    BWI_TEMPORARY(mpz, term);
    mpz_set_ui(sum, 0);
    for (; run.terms > 0; run = run_from(s->formula->basis, run, 1)) {
        bwi_factorials_multinomial(term, s->factorials, run.i, run.j, run.k);
        mpz_add(sum, sum, term);
        if (run.terms > 1 && !bwi_job_continues(&s->job, worker))
            break;
    }
}

static void subtract_integers(solver *s, size_t target, size_t first, size_t end, uint32_t worker)
{
    mpz_t *coefficients = s->coefficients;
    mpz_srcptr modulus = s->plan->cells.modulus;
    BWI_TEMPORARY(mpz, paths);
    for (size_t source = first; source < end; source++)
        for (run_cursor at = {0};
             mpz_sgn(coefficients[source]) != 0 && goes_on(&at, s, source, target, worker);) {
            (s->factorials != NULL ? sum_run_by_factorials : sum_run_exactly)(paths, s, at.run,
                                                                              worker);
            if (at.run.sign < -1)
                mpz_mul_si(paths, paths, -at.run.sign);
            if (modulus != NULL)
                mpz_mod(paths, paths, modulus);
            bwi_mul(paths, paths, coefficients[source], product_threads(s));
            (at.run.sign > 0 ? mpz_sub : mpz_add)(coefficients[target], coefficients[target],
                                                  paths);
        }
    /* It keeps its sign, or a short negative coefficient would grow as long as the modulus. */
    if (modulus != NULL)
        mpz_tdiv_r(coefficients[target], coefficients[target], modulus);
}

double bwi_formula_bits(const bwi_formula *formula)
{
    if (bwi_basis_has_third(formula->basis))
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
    return formula->run_terms / formula->runs * ratio_factors(formula->basis) / 2 *
           log2((double)bwi_formula_steps(formula) + 2);
}

static double exact_pair_seconds(const bwi_formula *formula)
{
    const double share = bwi_formula_mean_share(formula) / (double)formula->basis->scale;
    const double i = (double)formula->extent.x * share;
    const double j = (double)formula->extent.y * share;
    const double bits = series_bits(formula);
    const double terms = formula->run_terms;
    double seconds = bwi_binomial_seconds(i, j) * formula->runs;
    if (formula->pairs > 1)
        seconds += formula->runs * bwi_mul_cost(2 * bwi_binomial_bits(i, j), 1).seconds;
    if (bits > 0)
        seconds += terms * BWI_SERIES_TERM_SECONDS + formula->runs * BWI_SERIES_PRODUCTS *
                                                         log2(terms + 1) *
                                                         bwi_mul_cost(bits, 1).seconds;
    return seconds;
}

bwi_formula_plan bwi_formula_in_integers(const bwi_formula *formula, mpz_srcptr modulus,
                                         uint32_t threads)
{
    const double bits = bwi_formula_bits(formula);
    const double largest = 2 * bits + series_bits(formula) / bwi_formula_mean_share(formula);
    if (largest > BWI_MAX_BITS)
        return (bwi_formula_plan){.cost = {INFINITY, largest / 8}};
    const double held =
        modulus == NULL ? bits : fmin(bits, 2.0 * (double)mpz_sizeinbase(modulus, 2));
    const double pair = exact_pair_seconds(formula);
    bwi_cost cost = bwi_formula_cost(formula, pair, held / 8 + 2 * BWI_HEAP_BLOCK_BYTES, threads);
    cost.bytes +=
        (bwi_mul_cost(largest, threads).bytes + largest) * (formula->pairs > 1 ? threads : 1);
    return (bwi_formula_plan){
        {.kind = BWI_INTEGER_CELLS, .modulus = modulus}, subtract_integers, pair, cost};
}

bwi_factorial_need bwi_formula_need(const bwi_formula *formula)
{
    const double each = bwi_basis_has_third(formula->basis) ? 4 : 3;
    return (bwi_factorial_need){bwi_formula_steps(formula),
                                each * formula->pairs * formula->run_terms};
}

bwi_formula_plan bwi_formula_by_factorials(const bwi_formula *formula, const bwi_prime_power *q,
                                           double seconds, uint32_t threads)
{
    const double pair = seconds / formula->pairs;
    const double bytes = (double)mpz_sizeinbase(q->power, 2) / 4 + 2 * BWI_HEAP_BLOCK_BYTES;
    return (bwi_formula_plan){{.kind = BWI_INTEGER_CELLS, .modulus = q->power},
                              subtract_integers,
                              pair,
                              bwi_formula_cost(formula, pair, bytes, threads)};
}

/* ---- Balls ---- */

static void subtract_ball_run(arb_t coefficient, solver *s, const arb_t source, trinomial_run run,
                              uint32_t worker)
{
    const bwi_basis *basis = s->formula->basis;
    const slong precision = s->plan->cells.precision;
    BWI_TEMPORARY(arb, term);
    BWI_TEMPORARY(arb, factor);
    BWI_TEMPORARY(mpz, numerator);
    BWI_TEMPORARY(mpz, denominator);
    arb_mul_si(term, source, run.sign, precision);
    bwi_binomial_ball(factor, run.i, run.j, precision);
    arb_mul(term, term, factor, precision);
    bwi_binomial_ball(factor, run.i + run.j, run.k, precision);
    arb_mul(term, term, factor, precision);
    arb_sub(coefficient, coefficient, term, precision);
    for (; run.terms > 1; run = run_from(basis, run, 1)) {
        set_ratio(numerator, denominator, basis, run);
        bwi_ball_set_mpz(factor, numerator);
        arb_mul(term, term, factor, precision);
        bwi_ball_set_mpz(factor, denominator);
        arb_div(term, term, factor, precision);
        arb_sub(coefficient, coefficient, term, precision);
        if (run.terms % BALL_TERMS == 0 && !bwi_job_continues(&s->job, worker))
            break;
    }
}

static void subtract_balls(solver *s, size_t target, size_t first, size_t end, uint32_t worker)
{
    arb_ptr coefficients = s->coefficients;
    for (size_t source = first; source < end; source++)
        for (run_cursor at = {0}; goes_on(&at, s, source, target, worker);)
            subtract_ball_run(coefficients + target, s, coefficients + source, at.run, worker);
}

bwi_formula_plan bwi_formula_in_balls(const bwi_formula *formula, slong precision, uint32_t threads)
{
    const double bits = (double)precision;
    const bwi_cost binomial = bwi_binomial_ball_cost(precision);
    const double ratio =
        BWI_BALL_RATIO_SECONDS * (1 + bits / BWI_BALL_BITS / 4) * ratio_factors(formula->basis) / 4;
    const double pair = bwi_basis_has_third(formula->basis)
                            ? binomial.seconds * formula->runs + formula->run_terms * ratio
                            : binomial.seconds * formula->run_terms;
    bwi_cost cost =
        bwi_formula_cost(formula, pair, sizeof(arb_t) + BWI_HEAP_BLOCK_BYTES + bits / 8, threads);
    cost.bytes += binomial.bytes * threads;
    return (bwi_formula_plan){
        {.kind = BWI_BALL_CELLS, .precision = precision}, subtract_balls, pair, cost};
}

/* ---- The count ---- */

/* The count is minus the end's coefficient. */
static void set_negative(void *count, const solver *s, void *coefficient)
{
    const bwi_cells cells = s->plan->cells;
    if (cells.kind == BWI_WORD_CELLS)
        mpz_set_ui(count, nmod_neg(*(uint64_t *)coefficient, s->factorials->q->word.mod));
    else if (cells.kind == BWI_BALL_CELLS)
        arb_neg(count, coefficient);
    else
        mpz_neg(count, coefficient);
    if (cells.modulus != NULL)
        mpz_mod(count, count, cells.modulus);
}

bw_status bwi_formula_count(void *count, bwi_formula *formula, const bwi_formula_plan *plan,
                            const bwi_p_free_factorials *factorials, bw_context *context)
{
    bwi_formula_place(formula);
    const bwi_cells cells = plan->cells;
    const size_t nodes = formula->node_count;
    uint64_t few[BWI_CLOSED_FORM_NODES];
    const bool is_few = cells.kind == BWI_WORD_CELLS && nodes <= BWI_LENGTH(few);
    bwi_cell_array many = is_few ? (bwi_cell_array){0} : bwi_cell_zeros(cells, nodes);
    void *coefficients = is_few ? bwi_zero(few, nodes * sizeof *few) : many.items;
    for (size_t i = 0; i < formula->start_count; i++)
        bwi_cell_set_word(cells, bwi_cell_at(cells, coefficients, i), true);
    solver s = {formula, plan, factorials, bwi_job_of(context, "formula"), coefficients, 0};
    if (plan->subtract == subtract_plain)
        prefetch_cluster(formula, &factorials->words);
    if (formula->pairs * plan->pair_seconds < BWI_BLOCK_SECONDS)
        for (size_t target = formula->start_count; target < nodes; target++)
            plan->subtract(&s, target, 0, formula->nodes[target].sources, 0);
    else
        solve_in_blocks(&s);
    set_negative(count, &s, bwi_cell_at(cells, coefficients, nodes - 1));
    if (!is_few)
        bwi_cell_array_clear(&many);
    return s.job.status;
}
