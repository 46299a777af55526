/* Random questions with weights, chance and ranges, against the oracle's exact fractions. */
#include <stdlib.h>

#include "api/counter.h"
#include "tests/walk/puzzle.h"

enum { PUZZLES_PER_ROUND = 12, ALGORITHMS = 4, LONGEST_WALK = 24, PLACES = 12, PRIME = 1000000007 };

typedef struct {
    puzzle p;
    int last;
    mpq_t counts[LONGEST_WALK + 1];
    mpq_t got, wanted;
    mpz_t parameter;
    int first, stride, taken; /* of a range */
    bw_form form;
    int summed; /* questions that running sums have served */
} trial;

static bool has_slides(const puzzle *p)
{
    for (int i = 0; i < p->move_count; i++)
        if (p->moves[i].kind == SLIDE)
            return true;
    return false;
}

/* Runs of moves share a weight, so that some symmetry is left. */
static void random_weights(puzzle *p)
{
    const long least = p->rules & (BW_RANDOM_ALL | BW_RANDOM_LEGAL) ? 0 : -2;
    const bool has_fractions = one_in(2);
    long numerator = 0;
    long denominator = 0;
    for (move *m = p->moves; m < p->moves + p->move_count; m++) {
        if (m == p->moves || one_in(3)) {
            numerator = one_in(2) ? 1 : (long)random_between(least, 3);
            denominator = has_fractions ? (long)random_between(1, 4) : 1;
        }
        if (m->kind == STEP || m->kind == SLIDE)
            m->numerator = numerator, m->denominator = denominator;
    }
}

static void add_chance(puzzle *p)
{
    if (one_in(3) && !has_slides(p))
        p->rules |= BW_RANDOM_ALL;
    else if (one_in(2) && p->end_rule != BW_END_OFF)
        p->rules |= BW_RANDOM_LEGAL;
}

static bool is_tiny(const puzzle *p)
{
    return p->width > 0 && p->width <= 7 && p->height <= 7;
}

/* Some have only ranges, and a few have one too long to be written out. */
static void random_weighted_puzzle(trial *t)
{
    puzzle *p = &t->p;
    *p = random_puzzle(&t->last);
    t->last = t->last < LONGEST_WALK ? t->last : LONGEST_WALK;
    if (one_in(3)) {
        p->move_count = 0;
        for (int64_t i = one_in(2) ? 1 : random_between(2, 3); i > 0; i--)
            add_range(p, random_range(is_tiny(p) ? 12 : 3));
    }
    if (is_tiny(p) && p->width * p->height <= 9 && p->end_rule != BW_END_START && one_in(8)) {
        const int64_t x = random_between(-72, 2);
        const int64_t y = random_between(-66, 2);
        add_range(p, (bw_rectangle){x, x + 70, y, y + 64});
        t->last = 2;
    }
    add_chance(p);
    while (!one_in(4)) {
        puzzle weighted = *p;
        random_weights(&weighted);
        if (oracle_weights_agree(&weighted)) {
            *p = weighted;
            return;
        }
        bw_question *question = puzzle_question(&weighted);
        assert_status(bwi_question_prepare(question, BW_WALKS, test_context), BW_INVALID);
        bw_question_free(question);
    }
}

static int run_trials(int round, int algorithms, void (*check)(trial *t))
{
    random_restart(round);
    trial t = {.summed = 0};
    for (int k = 0; k <= LONGEST_WALK; k++)
        mpq_init(t.counts[k]);
    mpq_inits(t.got, t.wanted, NULL);
    mpz_init(t.parameter);
    for (int i = 0; i < PUZZLES_PER_ROUND * ALGORITHMS / algorithms; i++) {
        random_weighted_puzzle(&t);
        oracle_fractions(t.counts, &t.p, t.last);
        for (int algorithm = 0; algorithm < algorithms; algorithm++) {
            bw_context_set_algorithm(test_context, (bw_algorithm)algorithm);
            check(&t);
        }
    }
    for (int k = 0; k <= LONGEST_WALK; k++)
        mpq_clear(t.counts[k]);
    mpq_clears(t.got, t.wanted, NULL);
    mpz_clear(t.parameter);
    return t.summed;
}

/* ---- Forms of a fraction ---- */

static void round_to_even(mpq_t value)
{
    mpz_t power;
    mpz_t rest;
    mpz_inits(power, rest, NULL);
    mpz_ui_pow_ui(power, 10, PLACES);
    mpz_ptr top = mpq_numref(value);
    mpz_mul(top, top, power);
    mpz_fdiv_qr(top, rest, top, mpq_denref(value));
    mpz_mul_2exp(rest, rest, 1);
    const int side = mpz_cmp(rest, mpq_denref(value));
    mpz_add_ui(top, top, side > 0 || (side == 0 && mpz_odd_p(top)));
    mpz_set(mpq_denref(value), power);
    mpq_canonicalize(value);
    mpz_clears(power, rest, NULL);
}

static void reduce(mpq_t value, const mpz_t modulus)
{
    ck_assert(mpz_invert(mpq_denref(value), mpq_denref(value), modulus));
    mpz_mul(mpq_numref(value), mpq_numref(value), mpq_denref(value));
    mpz_mod(mpq_numref(value), mpq_numref(value), modulus);
    mpz_set_ui(mpq_denref(value), 1);
}

static void assert_form_of(trial *t, const mpq_t count)
{
    mpq_set(t->wanted, count);
    if (t->form == BW_FORM_RESIDUE)
        reduce(t->wanted, t->parameter);
    if (t->form == BW_FORM_DECIMAL)
        round_to_even(t->wanted);
    assert_mpz_eq(mpq_numref(t->got), mpq_numref(t->wanted));
    assert_mpz_eq(mpq_denref(t->got), mpq_denref(t->wanted));
}

/* The primes are larger than any denominator's. */
static bw_counter *counter_for(trial *t, bw_form form)
{
    t->form = form;
    mpz_set_ui(t->parameter, form == BW_FORM_DECIMAL ? PLACES : PRIME);
    if (form == BW_FORM_RESIDUE && one_in(3))
        mpz_pow_ui(t->parameter, t->parameter, 3);
    return puzzle_counter(&t->p, form, t->parameter);
}

static const bw_form FORMS[] = {BW_FORM_EXACT, BW_FORM_RESIDUE, BW_FORM_DECIMAL};

/* ---- Through the library's interface ---- */

static void check_terms(trial *t)
{
    bw_answer *answer = bw_answer_new();
    for (size_t i = 0; i < BWI_LENGTH(FORMS); i++) {
        bw_counter *counter = counter_for(t, FORMS[i]);
        for (int turn = 0; turn < 2; turn++) {
            const int k = one_in(2) ? t->last : (int)random_between(0, t->last);
            bw_query *query = puzzle_query(&t->p, (uint64_t)k);
            bw_context_set_cross_check(test_context, one_in(4));
            assert_ok(bw_count(answer, counter, query, test_context));
            assert_ok(bw_answer_get_mpq(t->got, answer, test_context));
            assert_form_of(t, t->counts[k]);
            bw_query_free(query);
        }
        bw_counter_free(counter);
    }
    bw_answer_free(answer);
}

START_TEST(terms_match_the_oracle)
{
    run_trials(_i, ALGORITHMS, check_terms);
}
END_TEST

static bool take_term(void *data, uint64_t position, const bw_answer *answer)
{
    trial *t = data;
    ck_assert_int_eq((int)position, t->taken++);
    assert_ok(bw_answer_get_mpq(t->got, answer, test_context));
    assert_form_of(t, t->counts[t->first + t->stride * (int)position]);
    return true;
}

static uint64_t random_terms(trial *t)
{
    t->first = (int)random_between(0, t->last / 2);
    t->stride = (int)random_between(1, 3);
    t->taken = 0;
    return (uint64_t)(t->last - t->first) / (uint64_t)t->stride + 1;
}

static void check_range(trial *t)
{
    const uint64_t terms = random_terms(t);
    bw_counter *counter = counter_for(t, FORMS[random_between(0, 2)]);
    bw_query *first = puzzle_query(&t->p, (uint64_t)t->first);
    bw_query *stride = puzzle_query(NULL, (uint64_t)t->stride);
    assert_ok(bw_count_range(take_term, t, counter, first, stride, terms, test_context));
    ck_assert_int_eq(t->taken, (int)terms);
    bw_query_free(first);
    bw_query_free(stride);
    bw_counter_free(counter);
}

START_TEST(ranges_match_the_oracle)
{
    run_trials(_i + 1000000, ALGORITHMS, check_range);
}
END_TEST

/* Each side sums its counts times a hash of their squares. */
static void add_cell(void *sum, int64_t x, int64_t y, const mpq_t count)
{
    const uint64_t mixed = (uint64_t)x * UINT64_C(0x9e3779b97f4a7c15) + (uint64_t)y;
    mpq_t term;
    mpq_init(term);
    mpq_set_ui(term, (mixed ^ mixed >> 29) * UINT64_C(0xbf58476d1ce4e5b9) | 1, 1);
    mpq_mul(term, term, count);
    mpq_add(sum, sum, term);
    mpq_clear(term);
}

static bool take_cell(void *data, int64_t x, int64_t y, bool blocked, const bw_answer *answer)
{
    trial *t = data;
    ck_assert(blocked == oracle_is_blocked(&t->p, x, y));
    assert_ok(bw_answer_get_mpq(t->wanted, answer, test_context));
    add_cell(t->got, x, y, t->wanted);
    return true;
}

static void check_table(trial *t)
{
    if (t->p.width > 0 && !is_tiny(&t->p))
        return;
    const int k = (int)random_between(0, t->p.width == 0 ? 2 : t->last);
    bw_counter *counter = counter_for(t, FORMS[random_between(0, 1)]);
    bw_query *query = puzzle_query(&t->p, (uint64_t)k);
    mpq_set_ui(t->got, 0, 1);
    assert_ok(bw_count_table(take_cell, t, counter, query, test_context));
    if (t->form == BW_FORM_RESIDUE)
        reduce(t->got, t->parameter);
    mpq_set_ui(t->wanted, 0, 1);
    oracle_table(add_cell, t->wanted, &t->p, k);
    assert_form_of(t, t->wanted);
    bw_query_free(query);
    bw_counter_free(counter);
}

START_TEST(tables_match_the_oracle)
{
    run_trials(_i + 2000000, ALGORITHMS, check_table);
}
END_TEST

/* The shortest walks are there even if their weights cancel. */
static void check_shortest(trial *t)
{
    puzzle positive = t->p;
    for (int i = 0; i < positive.move_count; i++)
        positive.moves[i].numerator = labs(positive.moves[i].numerator);
    oracle_fractions(t->counts, &positive, t->last);
    int fewest = 0;
    while (fewest <= t->last && mpq_sgn(t->counts[fewest]) == 0)
        fewest++;
    if (fewest > t->last)
        return;
    oracle_fractions(t->counts, &t->p, fewest);
    bw_counter *counter = counter_for(t, BW_FORM_EXACT);
    bw_query *query = puzzle_query(&t->p, 0);
    bw_answer *answer = bw_answer_new();
    assert_ok(bw_count_shortest(t->parameter, answer, counter, query, test_context));
    ck_assert_int_eq(mpz_get_si(t->parameter), fewest);
    assert_ok(bw_answer_get_mpq(t->got, answer, test_context));
    assert_form_of(t, t->counts[fewest]);
    bw_answer_free(answer);
    bw_query_free(query);
    bw_counter_free(counter);
}

START_TEST(shortest_walks_match_the_oracle)
{
    run_trials(_i + 3000000, 1, check_shortest);
}
END_TEST

/* ---- Running sums, which seldom win on such small questions ---- */

typedef struct {
    trial *trial;
    bwi_scale scale;
} scaled_terms;

static bw_status take_scaled(void *data, const mpz_t value)
{
    scaled_terms *terms = data;
    trial *t = terms->trial;
    mpq_set_z(t->got, value);
    bwi_scale_integer(mpq_numref(t->got), mpq_denref(t->got), &terms->scale, 1);
    assert_form_of(t, t->counts[t->first + t->stride * t->taken++]);
    bwi_scale_advance(&terms->scale);
    return BW_OK;
}

/* False if they do not apply, or would take long. */
static bool run_sums(bw_counter *counter, const bw_query *query, bwi_goal goal,
                     bwi_destination result)
{
    bwi_prepared_query prepared;
    assert_ok(bwi_prepared_query_init(&prepared, &counter->prepared, query, test_context));
    size_t row = 0;
    while (bwi_methods()[row]->group != BWI_GROUP_RUNNING_SUMS)
        row++;
    bwi_plan plan;
    assert_ok(bwi_plan_init(&plan, row, &prepared, &goal, INFINITY));
    const bool runs = plan.obstacle == NULL && plan.cost.seconds <= LONGEST_ROUTE_SECONDS;
    if (runs)
        assert_ok(plan.method->run(&plan, result));
    bwi_plan_clear(&plan);
    bwi_prepared_query_clear(&prepared);
    return runs;
}

static void check_summed_decimal(trial *t)
{
    bw_counter *counter = counter_for(t, BW_FORM_DECIMAL);
    bw_query *query = puzzle_query(&t->p, (uint64_t)t->last);
    bwi_digits digits;
    bwi_digits_init(&digits, PLACES);
    digits.is_rounding = true;
    const bwi_goal goal = {.kind = BWI_DIGITS, .is_rounding = true, .precision = 256};
    if (run_sums(counter, query, goal, (bwi_destination){.digits = &digits}) && digits.is_certain) {
        mpz_set(mpq_numref(t->got), digits.leading);
        mpz_ui_pow_ui(mpq_denref(t->got), 10, PLACES);
        mpq_canonicalize(t->got);
        assert_form_of(t, t->counts[t->last]);
    }
    bwi_digits_clear(&digits);
    bw_query_free(query);
    bw_counter_free(counter);
}

static void check_running_sums(trial *t)
{
    check_summed_decimal(t);
    for (size_t i = 0; i < 2; i++) {
        const uint64_t count = random_terms(t);
        bw_counter *counter = counter_for(t, FORMS[i]);
        bw_query *first = puzzle_query(&t->p, (uint64_t)t->first);
        bw_query *stride = puzzle_query(NULL, (uint64_t)t->stride);
        bw_query *last =
            puzzle_query(&t->p, (uint64_t)t->first + (count - 1) * (uint64_t)t->stride);
        scaled_terms terms = {.trial = t};
        const bwi_goal goal = {.kind = BWI_PROGRESSION,
                               .modulus = t->form == BW_FORM_RESIDUE ? t->parameter : NULL,
                               .first = first,
                               .stride = stride,
                               .terms = count,
                               .scale = &terms.scale};
        if (run_sums(counter, last, goal,
                     (bwi_destination){.take_term = take_scaled, .data = &terms})) {
            ck_assert_int_eq(t->taken, (int)count);
            t->summed++;
        }
        bwi_scale_clear(&terms.scale);
        bw_query_free(first);
        bw_query_free(stride);
        bw_query_free(last);
        bw_counter_free(counter);
    }
}

START_TEST(running_sums_match_the_oracle)
{
    ck_assert_int_gt(run_trials(_i + 4000000, 1, check_running_sums), 0);
}
END_TEST

/* ---- Preparing ---- */

static void check_prepared_copy(trial *t)
{
    bw_question *once = puzzle_question(&t->p);
    assert_ok(bwi_question_prepare(once, BW_WALKS, test_context));
    bw_question *twice = bw_question_copy(once);
    assert_ok(bwi_question_prepare(twice, BW_WALKS, test_context));
    ck_assert(once->move_count == twice->move_count && once->range_count == twice->range_count &&
              once->has_long_ranges == twice->has_long_ranges &&
              (once->weights == NULL) == (twice->weights == NULL));
    ck_assert_mem_eq(once->moves, twice->moves, once->move_count * sizeof *once->moves);
    for (size_t i = 0; i < once->range_count; i++) {
        ck_assert_mem_eq(&once->ranges[i].steps, &twice->ranges[i].steps, sizeof(bw_rectangle));
        ck_assert_uint_eq(once->ranges[i].weight, twice->ranges[i].weight);
    }
    for (size_t i = 0; once->weights != NULL && twice->weights != NULL && i < once->weights->count;
         i++)
        ck_assert(fmpq_equal(once->weights->values + i, twice->weights->values + i));
    bw_question_free(once);
    bw_question_free(twice);
}

START_TEST(preparing_again_changes_nothing)
{
    run_trials(_i + 5000000, 1, check_prepared_copy);
}
END_TEST

TEST_SUITE(weights)
{
    tcase_add_loop_test(tests, terms_match_the_oracle, 0, test_rounds(16));
    tcase_add_loop_test(tests, ranges_match_the_oracle, 0, test_rounds(8));
    tcase_add_loop_test(tests, tables_match_the_oracle, 0, test_rounds(8));
    tcase_add_loop_test(tests, shortest_walks_match_the_oracle, 0, test_rounds(3));
    tcase_add_loop_test(tests, running_sums_match_the_oracle, 0, test_rounds(10));
    tcase_add_loop_test(tests, preparing_again_changes_nothing, 0, test_rounds(2));
}
