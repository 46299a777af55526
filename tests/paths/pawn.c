/* The pawn's own problem: all of its small cases, and batches that share growing tables. */
#include <string.h>

#include "base/job.h"
#include "tests/paths/routes.h"

enum { LONGEST_SIDE = 20, BATCH = 600, LONGEST_BATCH_SIDE = 600 };

/* The textbook table, modulo 2^64 if `modulus` is 0. */
static uint64_t textbook_count(const puzzle *asked, uint64_t modulus)
{
    uint64_t row[LONGEST_BATCH_SIDE + 1];
    memset(row, 0, (size_t)(asked->n + 1) * sizeof *row);
    row[0] = 1;
    for (int64_t y = 0; y <= asked->m; y++)
        for (int64_t x = 0; x <= asked->n; x++) {
            row[x] = puzzle_blocks(asked, x, y) ? 0 : row[x] + (x > 0 ? row[x - 1] : 0);
            row[x] -= row[x] >= modulus ? modulus : 0;
        }
    return row[asked->n];
}

static bool gives(uint64_t wanted, bw_counter *counter, const puzzle *asked, bw_context *context)
{
    bw_query *query = puzzle_query(asked);
    bw_answer *answer = bw_answer_new();
    mpz_t got;
    mpz_init(got);
    const bw_status status = bw_count(answer, counter, query, context);
    bw_answer_get_mpz(got, answer);
    const bool agrees = status == BW_OK && mpz_cmp_ui(got, wanted) == 0;
    mpz_clear(got);
    bw_answer_free(answer);
    bw_query_free(query);
    return agrees;
}

START_TEST(every_horse_on_every_small_board)
{
    const bw_algorithm algorithms[] = {BW_ALGORITHM_DP, BW_ALGORITHM_FORMULA};
    puzzle asked = pawn_puzzle(_i, 0, 0, 0);
    bw_counter *counter = NULL;
    assert_ok(puzzle_counter(&counter, &asked, BW_FORM_EXACT, NULL));
    for (asked.m = 0; asked.m <= LONGEST_SIDE; asked.m++)
        for (asked.horse_x = -2; asked.horse_x <= asked.n + 2; asked.horse_x++)
            for (asked.horse_y = -2; asked.horse_y <= asked.m + 2; asked.horse_y++) {
                const uint64_t wanted = textbook_count(&asked, 0);
                for (size_t i = 0; i < 2; i++) {
                    bw_context_set_algorithm(test_context, algorithms[i]);
                    if (!gives(wanted, counter, &asked, test_context))
                        ck_abort_msg("wrong by algorithm %d: %s", algorithms[i],
                                     puzzle_text(&asked));
                }
            }
    bw_counter_free(counter);
}
END_TEST

/* Counts of up to 67 steps are found modulo one word. */
START_TEST(counts_on_both_sides_of_a_word)
{
    mpz_t got;
    mpz_t wanted;
    mpz_inits(got, wanted, NULL);
    assert_ok(bw_pawn(got, 33, _i - 33, -9, -9));
    mpz_bin_uiui(wanted, (unsigned long)_i, 33);
    assert_mpz_eq(got, wanted);
    mpz_clears(got, wanted, NULL);
}
END_TEST

typedef struct {
    bw_counter *counter;
    uint64_t modulus;
    puzzle queries[BATCH];
    bool agrees[BATCH];
} batch;

static void answer_one(void *data, size_t index, uint32_t worker)
{
    (void)worker;
    batch *lines = data;
    bw_context *context = bw_context_new();
    const puzzle *asked = &lines->queries[index];
    lines->agrees[index] =
        gives(textbook_count(asked, lines->modulus), lines->counter, asked, context);
    bw_context_free(context);
}

START_TEST(threads_share_tables_that_grow)
{
    static const uint64_t MODULI[] = {1000000007, 1000000000000, 101};
    static batch lines;
    lines.modulus = MODULI[_i];
    for (int64_t i = 0; i < BATCH; i++) {
        const int64_t n = random_between(0, i * LONGEST_BATCH_SIDE / BATCH);
        lines.queries[i] =
            pawn_puzzle(n, random_between(0, 30), random_between(0, n), random_between(0, 20));
    }
    mpz_t modulus;
    mpz_init_set_ui(modulus, lines.modulus);
    assert_ok(puzzle_counter(&lines.counter, lines.queries, BW_FORM_RESIDUE, modulus));
    bwi_parallel_for(4, BATCH, answer_one, &lines);
    for (size_t i = 0; i < BATCH; i++)
        if (!lines.agrees[i])
            ck_abort_msg("wrong in a batch: %s", puzzle_text(&lines.queries[i]));
    bw_counter_free(lines.counter);
    mpz_clear(modulus);
}
END_TEST

TEST_SUITE(pawn)
{
    tcase_add_loop_test(tests, every_horse_on_every_small_board, 0, LONGEST_SIDE + 1);
    tcase_add_loop_test(tests, counts_on_both_sides_of_a_word, 66, 70);
    tcase_add_loop_test(tests, threads_share_tables_that_grow, 0, 3);
}
