/* grid [SECONDS]: times `auto` and each forced method over boards, lengths and moduli, and compares
 * their answers. Beside each time stands its ratio to the prediction, which is how the cost
 * constants are measured. Points predicted to take over SECONDS (default 0.2) are left out. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "boardwalk.h"

enum { ALGORITHMS = BW_ALGORITHM_RECURRENCE + 1, MOST_RUNS = 200 };

/* A forced method predicted to be this much slower than `auto` cannot be the best. */
static const double HOPELESS_RATIO = 12;
static const double SECONDS_PER_MEASUREMENT = 0.01;

static const struct {
    const char *piece;
    int64_t width, height;
} BOARDS[] = {{"knight", 4, 4},   {"knight", 9, 10}, {"queen", 8, 8},
              {"knight", 16, 17}, {"king", 30, 30},  {"knight", 60, 61}};
static const char *const MODULI[] = {NULL, "1000000007", "18446744073709551616",
                                     "170141183460469231731687303715884105727"};
static const double LENGTHS[] = {10, 100, 300, 1e3, 3e3, 1e4, 1e5, 1e6, 1e9, 1e18};

typedef struct {
    bw_question *question;
    bw_query *query;
    bw_form form;
    mpz_t modulus;
    bw_context *context;
} point;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bw_counter *fresh_counter(const point *p)
{
    bw_counter *counter = NULL;
    if (bw_counter_new(&counter, BW_WALKS, p->question, p->form, p->modulus, p->context) != BW_OK)
        abort();
    return counter;
}

/* A plan may itself find a recurrence, so its own time counts too. */
static double predict(bw_algorithm *chosen, const point *p)
{
    bw_counter *counter = fresh_counter(p);
    bw_plan plan = {.seconds = INFINITY};
    const double begun = now();
    (void)bw_explain(&plan, counter, p->query, p->context);
    plan.seconds += now() - begun;
    bw_counter_free(counter);
    *chosen = plan.algorithm;
    return plan.seconds;
}

/* The best of several runs, each with all of its set-up. */
static double measure(mpz_t value, const point *p)
{
    bw_answer *answer = bw_answer_new();
    double best = INFINITY;
    double total = 0;
    for (int run = 0; run < MOST_RUNS && total < SECONDS_PER_MEASUREMENT; run++) {
        bw_counter *counter = fresh_counter(p);
        const double begun = now();
        if (bw_count(answer, counter, p->query, p->context) != BW_OK) {
            (void)fprintf(stderr, "grid: %s\n", bw_context_message(p->context));
            exit(EXIT_FAILURE);
        }
        const double seconds = now() - begun;
        best = seconds < best ? seconds : best;
        total += seconds;
        bw_counter_free(counter);
    }
    bw_answer_get_mpz(value, answer);
    bw_answer_free(answer);
    return best;
}

/* Prints the rest of a row, and gives the ratio of `auto` to the best forced method. */
static double compare_methods(const point *p, double automatic_prediction)
{
    mpz_t values[2];
    mpz_inits(values[0], values[1], NULL);
    double automatic = measure(values[0], p);
    double best = INFINITY;
    for (int algorithm = BW_ALGORITHM_DP; algorithm < ALGORITHMS; algorithm++) {
        bw_context_set_algorithm(p->context, (bw_algorithm)algorithm);
        bw_algorithm chosen = BW_ALGORITHM_AUTO;
        const double predicted = predict(&chosen, p);
        if (predicted > HOPELESS_RATIO * automatic_prediction) {
            (void)printf(" %17s", "-");
            continue;
        }
        const double seconds = measure(values[1], p);
        if (mpz_cmp(values[0], values[1]) != 0) {
            (void)fprintf(stderr, "grid: the methods disagree\n");
            exit(EXIT_FAILURE);
        }
        best = seconds < best ? seconds : best;
        (void)printf(" %9.2e (%5.2f)", seconds, seconds / predicted);
    }
    /* Again after the others, since the machine's speed drifts. */
    bw_context_set_algorithm(p->context, BW_ALGORITHM_AUTO);
    automatic = fmin(automatic, measure(values[0], p));
    (void)printf(" %9.2e %6.2f\n", automatic, automatic / best);
    mpz_clears(values[0], values[1], NULL);
    return automatic / best;
}

static double sweep_lengths(point *p, const char *board, double most_seconds)
{
    static const char *const NAMES[] = {"", "dp", "matrix", "recurrence"};
    double worst = 0;
    mpz_t k;
    mpz_init(k);
    for (size_t i = 0; i < sizeof LENGTHS / sizeof *LENGTHS; i++) {
        mpz_set_d(k, LENGTHS[i]);
        bw_query_set_length(p->query, k);
        bw_context_set_algorithm(p->context, BW_ALGORITHM_AUTO);
        bw_algorithm chosen = BW_ALGORITHM_AUTO;
        const double predicted = predict(&chosen, p);
        if (predicted > most_seconds)
            continue;
        (void)printf("%-13s %4zu %6.0e %-10s", board,
                     p->form == BW_FORM_EXACT ? 0 : mpz_sizeinbase(p->modulus, 2), LENGTHS[i],
                     NAMES[chosen]);
        const double ratio = compare_methods(p, predicted);
        worst = ratio > worst ? ratio : worst;
    }
    mpz_clear(k);
    return worst;
}

int main(int argc, char **argv)
{
    const double most_seconds = argc > 1 ? strtod(argv[1], NULL) : 0.2;
    point p = {.query = bw_query_new(), .context = bw_context_new()};
    mpz_init(p.modulus);
    bw_query_set_end(p.query, 1, 3);
    (void)printf("%-13s %4s %6s %-10s %17s %17s %17s %9s %6s\n", "board", "bits", "k", "chosen",
                 "dp", "matrix", "recurrence", "auto", "ratio");
    double worst = 0;
    for (size_t b = 0; b < sizeof BOARDS / sizeof *BOARDS; b++) {
        char board[64];
        (void)snprintf(board, sizeof board, "%s %dx%d", BOARDS[b].piece, (int)BOARDS[b].width,
                       (int)BOARDS[b].height);
        p.question = bw_question_new();
        bw_question_set_board(p.question, BOARDS[b].width, BOARDS[b].height);
        (void)bw_question_add_piece(p.question, BOARDS[b].piece);
        for (size_t m = 0; m < sizeof MODULI / sizeof *MODULI; m++) {
            p.form = MODULI[m] == NULL ? BW_FORM_EXACT : BW_FORM_RESIDUE;
            if (MODULI[m] != NULL)
                mpz_set_str(p.modulus, MODULI[m], 10);
            const double ratio = sweep_lengths(&p, board, most_seconds);
            worst = ratio > worst ? ratio : worst;
        }
        bw_question_free(p.question);
    }
    (void)printf("worst ratio of auto to the best method: %.2f (goal: 1.5)\n", worst);
    mpz_clear(p.modulus);
    bw_query_free(p.query);
    bw_context_free(p.context);
    return EXIT_SUCCESS;
}
