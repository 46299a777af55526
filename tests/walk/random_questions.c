/* Random questions over all options: every method and every form against the oracle. */
#include <stdlib.h>
#include <string.h>

#include "tests/walk/puzzle.h"

enum { PUZZLES_PER_ROUND = 12, ALGORITHMS = 4, LONGEST_ENUMERATION = 2 };

static const char *const MODULI[] = {"1",
                                     "2",
                                     "12",
                                     "1024",
                                     "1000007",
                                     "1000000007",
                                     "18446744073709551557",
                                     "4294967296",
                                     "81",
                                     "18446744073709551616",
                                     "1000000000000000000000000000000000000000000000000"};

typedef struct {
    puzzle p;
    int last;
    mpz_t *counts;
    mpz_t got, wanted, parameter;
} trial;

static void run_trials(int round, void (*check)(trial *t))
{
    random_restart(round);
    for (int i = 0; i < PUZZLES_PER_ROUND; i++) {
        trial t;
        t.p = random_puzzle(&t.last);
        t.counts = new_counts(t.last);
        mpz_inits(t.got, t.wanted, t.parameter, NULL);
        oracle_counts(t.counts, &t.p, t.last);
        for (int algorithm = 0; algorithm < ALGORITHMS; algorithm++) {
            bw_context_set_algorithm(test_context, (bw_algorithm)algorithm);
            check(&t);
        }
        mpz_clears(t.got, t.wanted, t.parameter, NULL);
        free_counts(t.counts, t.last);
    }
}

static void set_form_of_count(trial *t, bw_form form, const mpz_t count)
{
    char *digits = mpz_get_str(NULL, 10, count);
    const size_t length = strlen(digits);
    const size_t kept = mpz_cmp_ui(t->parameter, length) < 0 ? mpz_get_ui(t->parameter) : length;
    mpz_set(t->wanted, count);
    if (form == BW_FORM_RESIDUE)
        mpz_mod(t->wanted, count, t->parameter);
    if (form == BW_FORM_DIGITS)
        mpz_set_ui(t->wanted, length);
    if (form == BW_FORM_TRAILING)
        mpz_set_str(t->wanted, digits + length - kept, 10);
    digits[kept] = '\0';
    if (form == BW_FORM_LEADING)
        mpz_set_str(t->wanted, digits, 10);
    if (form == BW_FORM_VALUATION)
        mpz_set_si(t->wanted,
                   mpz_sgn(count) == 0 ? -1 : (long)mpz_remove(t->wanted, count, t->parameter));
    free(digits);
}

static bw_counter *random_counter(trial *t, bw_form form)
{
    mpz_set_si(t->parameter, random_between(2, 3));
    if (form == BW_FORM_RESIDUE)
        mpz_set_str(t->parameter, MODULI[random_between(0, sizeof MODULI / sizeof *MODULI - 1)],
                    10);
    return puzzle_counter(&t->p, form, t->parameter);
}

static bw_form random_form(void)
{
    const int64_t choice = random_between(-4, BW_FORM_VALUATION);
    return (bw_form)(choice < 0 ? -choice % 2 : choice);
}

/* Two lengths on one counter, in either order, so that the second meets the first one's set-up. */
static void check_terms(trial *t)
{
    for (bw_form form = BW_FORM_EXACT; form <= BW_FORM_VALUATION; form++) {
        bw_counter *counter = random_counter(t, form);
        const int first = (int)random_between(0, 1);
        for (int turn = first; turn < first + 2; turn++) {
            const int k = turn == 1 ? t->last : (int)random_between(0, t->last);
            bw_context_set_cross_check(test_context, random_between(0, 3) == 0);
            assert_ok(ask_at(t->got, counter, &t->p, (uint64_t)k));
            set_form_of_count(t, form, t->counts[k]);
            assert_mpz_eq(t->got, t->wanted);
        }
        bw_counter_free(counter);
    }
}

START_TEST(terms_match_the_oracle)
{
    run_trials(_i, check_terms);
}
END_TEST

START_TEST(every_method_matches_the_oracle)
{
    random_restart(_i);
    method_tally tally = {0};
    mpz_t modulus;
    mpz_init(modulus);
    for (int i = 0; i < 10 * PUZZLES_PER_ROUND; i++) {
        int last = 0;
        const puzzle p = random_puzzle(&last);
        mpz_set_str(modulus, MODULI[random_between(0, BWI_LENGTH(MODULI) - 1)], 10);
        check_puzzle_methods(&tally, &p, last, modulus, "a random walk");
    }
    mpz_clear(modulus);
    assert_every_method_ran(
        &tally,
        " axes/digits digit-by-digit/count giant-steps splitting short-walks short-paths "
        "dominant-root "
        "factorials binomials "
        "prime-factors balls sweep "
        "frontier bands staircases topological strip-matrices strip-recurrences table/digits "
        "matrix/digits ");
}
END_TEST

/* Few of the puzzles above factor along their axes: these are kings, wazirs, ferzes and rooks. */
static puzzle factoring_puzzle(void)
{
    puzzle p = {.width = random_between(1, 5), .height = random_between(1, 5)};
    const int64_t piece = random_between(0, 3);
    if (piece != 0)
        add_leaper(&p, piece == 3 ? SLIDE : STEP, 0, 1);
    if (piece <= 1)
        add_leaper(&p, STEP, 1, 1);
    p.rules =
        (one_in(3) ? BW_AT_MOST : 0U) | (one_in(4) ? BW_WRAP_X : 0U) | (one_in(4) ? BW_WRAP_Y : 0U);
    add_squares(&p.starts,
                one_square(random_between(0, p.width - 1), random_between(0, p.height - 1)));
    if (one_in(2))
        add_squares(&p.ends, (bw_rectangle){0, random_between(0, p.width - 1), 0, 0});
    return p;
}

START_TEST(boards_that_factor_match_the_oracle)
{
    random_restart(_i);
    method_tally tally = {0};
    BWI_TEMPORARY(mpz, modulus);
    for (int i = 0; i < 3 * PUZZLES_PER_ROUND; i++) {
        const puzzle p = factoring_puzzle();
        mpz_set_str(modulus, MODULI[random_between(0, BWI_LENGTH(MODULI) - 1)], 10);
        check_puzzle_methods(&tally, &p, (int)random_between(0, 40), modulus,
                             "a board that factors");
    }
    for (tallied_form form = 0; form <= AS_DIGITS; form++)
        ck_assert_int_gt(runs_of(&tally, "axes", form), 0);
}
END_TEST

static void check_enumeration(trial *t)
{
    const int k = (int)random_between(0, LONGEST_ENUMERATION);
    bw_counter *counter = puzzle_counter(&t->p, BW_FORM_EXACT, NULL);
    assert_ok(ask_at(t->got, counter, &t->p, (uint64_t)k));
    mpz_set_ui(t->wanted, oracle_enumerate(&t->p, k));
    assert_mpz_eq(t->got, t->wanted);
    assert_mpz_eq(t->counts[k], t->wanted);
    bw_counter_free(counter);
}

START_TEST(short_walks_match_an_enumeration)
{
    run_trials(_i + 1000000, check_enumeration);
}
END_TEST

typedef struct {
    trial *trial;
    bw_form form;
    int first, stride;
    uint64_t taken;
} range_check;

static bool take_term(void *data, uint64_t position, const bw_answer *answer)
{
    range_check *check = data;
    trial *t = check->trial;
    if (position != check->taken++)
        ck_abort_msg("terms out of order");
    bw_answer_get_mpz(t->got, answer);
    set_form_of_count(t, check->form, t->counts[check->first + check->stride * (int)position]);
    assert_mpz_eq(t->got, t->wanted);
    return true;
}

static void check_range(trial *t)
{
    range_check check = {t, random_form(), (int)random_between(0, t->last / 2),
                         (int)random_between(1, 3), 0};
    const uint64_t terms = (uint64_t)(t->last - check.first) / (uint64_t)check.stride + 1;
    bw_counter *counter = random_counter(t, check.form);
    bw_query *first = puzzle_query(&t->p, (uint64_t)check.first);
    bw_query *stride = puzzle_query(NULL, (uint64_t)check.stride);
    assert_ok(bw_count_range(take_term, &check, counter, first, stride, terms, test_context));
    if (check.taken != terms)
        ck_abort_msg("terms are missing");
    bw_query_free(first);
    bw_query_free(stride);
    bw_counter_free(counter);
}

START_TEST(ranges_match_the_oracle)
{
    run_trials(_i + 2000000, check_range);
}
END_TEST

/* Each side sums its counts times a hash of their squares, modulo the modulus if there is one. */
typedef struct {
    const puzzle *p;
    mpz_ptr sum;
    uint64_t cells;
} table_check;

static void add_cell(void *data, int64_t x, int64_t y, const mpq_t count)
{
    const table_check *check = data;
    const uint64_t mixed = (uint64_t)x * UINT64_C(0x9e3779b97f4a7c15) + (uint64_t)y;
    mpz_addmul_ui(check->sum, mpq_numref(count),
                  (mixed ^ mixed >> 29) * UINT64_C(0xbf58476d1ce4e5b9) | 1);
}

static bool take_cell(void *data, int64_t x, int64_t y, bool blocked, const bw_answer *answer)
{
    table_check *check = data;
    if (blocked != oracle_is_blocked(check->p, x, y))
        ck_abort_msg("a square is wrongly marked");
    mpq_t count;
    mpq_init(count);
    bw_answer_get_mpz(mpq_numref(count), answer);
    add_cell(check, x, y, count);
    mpq_clear(count);
    check->cells++;
    return true;
}

static void check_table(trial *t)
{
    const double area = (double)t->p.width * (double)t->p.height;
    /* Too slow to list, or in reach on both sides of a huge board's seam. */
    if ((area > 1e4 && area < 1e8) || (area > 1e8 && t->p.rules & (BW_WRAP_X | BW_WRAP_Y)))
        return;
    const int k = (int)random_between(0, t->p.width == 0 || area > 49 ? 2 : t->last);
    const bw_form form = (bw_form)random_between(BW_FORM_EXACT, BW_FORM_RESIDUE);
    bw_counter *counter = random_counter(t, form);
    bw_query *query = puzzle_query(&t->p, (uint64_t)k);
    table_check ours = {&t->p, t->got, 0};
    table_check theirs = {&t->p, t->wanted, 0};
    mpz_set_ui(t->got, 0);
    mpz_set_ui(t->wanted, 0);
    assert_ok(bw_count_table(take_cell, &ours, counter, query, test_context));
    oracle_table(add_cell, &theirs, &t->p, k);
    if (form == BW_FORM_RESIDUE) {
        mpz_mod(t->got, t->got, t->parameter);
        mpz_mod(t->wanted, t->wanted, t->parameter);
    }
    assert_mpz_eq(t->got, t->wanted);
    if (area > 0 && area < 1e8 && (double)ours.cells != area)
        ck_abort_msg("the table is not the whole board");
    bw_query_free(query);
    bw_counter_free(counter);
}

START_TEST(tables_match_the_oracle)
{
    run_trials(_i + 3000000, check_table);
}
END_TEST

static void check_shortest(trial *t)
{
    int fewest = 0;
    while (fewest <= t->last && mpz_sgn(t->counts[fewest]) == 0)
        fewest++;
    /* A search for what is not there may go on up to its limits on a large board. */
    if (fewest > t->last && (t->p.width == 0 || t->p.width > 7 || t->p.height > 7))
        return;
    bw_counter *counter = puzzle_counter(&t->p, BW_FORM_EXACT, NULL);
    bw_query *query = puzzle_query(&t->p, 0);
    bw_answer *answer = bw_answer_new();
    assert_ok(bw_count_shortest(t->parameter, answer, counter, query, test_context));
    bw_answer_get_mpz(t->got, answer);
    if (fewest <= t->last) {
        mpz_set_si(t->wanted, fewest);
        assert_mpz_eq(t->parameter, t->wanted);
        assert_mpz_eq(t->got, t->counts[fewest]);
    } else {
        const int longest = (int)(t->p.width * t->p.height) + 1;
        mpz_t *counts = new_counts(longest);
        oracle_counts(counts, &t->p, longest);
        for (fewest = 0; fewest < longest && mpz_sgn(counts[fewest]) == 0;)
            fewest++;
        mpz_set_si(t->wanted, mpz_sgn(counts[fewest]) == 0 ? 0 : fewest);
        assert_mpz_eq(t->parameter, t->wanted);
        assert_mpz_eq(t->got, counts[fewest]);
        free_counts(counts, longest);
    }
    bw_answer_free(answer);
    bw_query_free(query);
    bw_counter_free(counter);
}

START_TEST(shortest_walks_match_the_oracle)
{
    run_trials(_i + 4000000, check_shortest);
}
END_TEST

TEST_SUITE(random_questions)
{
    tcase_add_loop_test(tests, every_method_matches_the_oracle, 0, test_rounds(2));
    tcase_add_loop_test(tests, boards_that_factor_match_the_oracle, 0, test_rounds(2));
    tcase_add_loop_test(tests, terms_match_the_oracle, 0, test_rounds(16));
    tcase_add_loop_test(tests, short_walks_match_an_enumeration, 0, test_rounds(10));
    tcase_add_loop_test(tests, ranges_match_the_oracle, 0, test_rounds(12));
    tcase_add_loop_test(tests, tables_match_the_oracle, 0, test_rounds(10));
    tcase_add_loop_test(tests, shortest_walks_match_the_oracle, 0, test_rounds(10));
}
