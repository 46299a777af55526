/* One counter for many queries: from several threads, with little memory, and cancelled. */
#include <pthread.h>

#include "base/random.h"
#include "tests/walk/puzzle.h"

enum { THREADS = 3, QUERIES = 700, LONGEST = 140, WIDTH = 4, HEIGHT = 5, SQUARES = WIDTH * HEIGHT };

static const struct {
    uint32_t rules;
    unsigned long modulus; /* 0 for exact counts */
    uint64_t max_memory;
} BATCHES[] = {{0, 0, 0},
               {0, 1000000007, 0},
               {BW_AT_MOST | BW_FREE_START, 0, 0},
               {BW_FIRST_ARRIVAL, 0, 0},
               {BW_FIRST_ARRIVAL | BW_AT_MOST, 720, 0},
               {BW_FIRST_ARRIVAL, 1000000007, 200000}};

typedef struct {
    bw_counter *counter;
    mpz_t **counts;
    uint64_t seed;
    int faults;
} worker;

static void *work(void *data)
{
    worker *w = data;
    bw_context *context = bw_context_copy(test_context);
    bw_answer *answer = bw_answer_new();
    mpz_t got;
    mpz_init(got);
    for (int i = 0; i < QUERIES; i++) {
        const uint64_t end = bwi_random_next(&w->seed) % SQUARES;
        const uint64_t k = bwi_random_next(&w->seed) % (i % 2 == 0 ? LONGEST + 1 : 10);
        bw_query *query = puzzle_query(NULL, k);
        bw_query_set_end(query, (int64_t)end % WIDTH, (int64_t)end / WIDTH);
        const bw_status status = bw_count(answer, w->counter, query, context);
        bw_answer_get_mpz(got, answer);
        w->faults += status != BW_OK || mpz_cmp(got, w->counts[end][k]) != 0;
        w->faults += (bw_context_take_notes(context) == BW_NOTE_END_BLOCKED) != (end == 1);
        bw_query_free(query);
    }
    mpz_clear(got);
    bw_answer_free(answer);
    bw_context_free(context);
    bw_thread_cleanup();
    return NULL;
}

START_TEST(threads_share_a_counter)
{
    puzzle p = {.width = WIDTH, .height = HEIGHT, .rules = BATCHES[_i].rules, .end_in_query = true};
    add_move(&p, HORSE, 0, 0);
    add_squares(&p.starts, (bw_rectangle){0, 1, 0, 0});
    add_squares(&p.blocked, one_square(1, 0));
    mpz_t modulus;
    mpz_init_set_ui(modulus, BATCHES[_i].modulus);
    const bool is_exact = BATCHES[_i].modulus == 0;
    mpz_t *counts[SQUARES];
    for (int end = 0; end < SQUARES; end++) {
        p.ends = (squares){1, {one_square(end % WIDTH, end / WIDTH)}};
        counts[end] = new_counts(LONGEST);
        oracle_counts(counts[end], &p, LONGEST);
        for (int k = 0; k <= LONGEST && !is_exact; k++)
            mpz_mod(counts[end][k], counts[end][k], modulus);
    }
    bw_context_set_max_memory(test_context, BATCHES[_i].max_memory);
    bw_counter *counter = puzzle_counter(&p, is_exact ? BW_FORM_EXACT : BW_FORM_RESIDUE, modulus);
    worker workers[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker){counter, counts, random_word(), 0};
        ck_assert_int_eq(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        ck_assert_int_eq(workers[i].faults, 0);
    }
    for (int end = 0; end < SQUARES; end++)
        free_counts(counts[end], LONGEST);
    bw_counter_free(counter);
    mpz_clear(modulus);
}
END_TEST

static bool stop_after(void *data, const char *phase, double fraction)
{
    (void)phase;
    int *calls_left = data;
    ck_assert(fraction >= 0 && fraction <= 1);
    return (*calls_left)-- > 0;
}

/* The search, the merging and the table each report. Under a sanitizer this also shows that each
 * frees what it took. */
START_TEST(a_cancelled_counter_still_counts)
{
    puzzle p = {.width = 250, .height = 250, .starts = {1, {{0, 0, 0, 0}}}};
    add_leaper(&p, STEP, 1, 2);
    mpz_t got;
    mpz_t wanted;
    mpz_init(got);
    mpz_init_set_ui(wanted, 1000000007);
    bw_counter *counter = puzzle_counter(&p, BW_FORM_RESIDUE, wanted);
    int calls_left = _i;
    bw_context_set_progress(test_context, stop_after, &calls_left);
    assert_status(ask_at(got, counter, &p, 1000000), BW_CANCELLED);
    bw_context_set_progress(test_context, NULL, NULL);
    assert_ok(ask_at(got, counter, &p, 5));
    mpz_set_ui(wanted, oracle_enumerate(&p, 5));
    assert_mpz_eq(got, wanted);
    bw_counter_free(counter);
    mpz_clears(got, wanted, NULL);
}
END_TEST

TEST_SUITE(batches)
{
    tcase_add_loop_test(tests, threads_share_a_counter, 0, sizeof BATCHES / sizeof *BATCHES);
    tcase_add_loop_test(tests, a_cancelled_counter_still_counts, 0, 4);
}
