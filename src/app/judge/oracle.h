/* The true answers to a request's problem, and counts of its variants for the models of mistakes.
 * Those are cheap or not made at all. */
#ifndef BW_APP_JUDGE_ORACLE_H
#define BW_APP_JUDGE_ORACLE_H

#include "text/answer/solver.h"

/* Longer claims and counts are not turned into numbers. */
enum { JUDGE_MAX_DIAGNOSED_DIGITS = 100000 };

/* Those that a solution might reduce by unasked. */
enum { JUDGE_USUAL_MODULUS_COUNT = 7 };
extern const uint64_t JUDGE_USUAL_MODULI[JUDGE_USUAL_MODULUS_COUNT];

typedef struct {
    const bwi_request *request;
    bw_context *context;
    bwi_solver solver;
    bwi_string expected; /* the digits of the latest answer */

    mpz_srcptr asked_modulus; /* or NULL */
    mpz_t wide_modulus;       /* a residue by it tells what every wrap and wrong reduction prints */
    bw_context *frugal;       /* refuses costly work */
    /* The row, with coordinates from 0. False if a number is too large to reason about. */
    bool has_numbers;
    int64_t numbers[BWI_MAX_FIELDS];
} judge_oracle;

/* Close it whether or not this fails. */
bw_status judge_oracle_open(judge_oracle *oracle, const bwi_request *request, bw_context *context);
void judge_oracle_close(judge_oracle *oracle);

/* Sets oracle->expected. */
bw_status judge_oracle_ask(judge_oracle *oracle, const bwi_row *row);

/* Adds the row's numbers, in the order that the input gives them. */
void judge_add_row(bwi_string *text, const bwi_row *row, const bwi_fields *fields);

/* Small enough to reason about: sums and differences of such numbers cannot overflow. */
bool judge_is_modest(int64_t number);

/* Sets the row that the models see. False if it is no query. */
bool judge_oracle_set(judge_oracle *oracle, const bwi_row *row);

/* What is known of a count: all of it if `modulus` is NULL, else its residue. */
typedef struct {
    mpz_t value;
    mpz_srcptr modulus; /* one of the oracle's */
} judge_count;

/* Counts a variant of the problem. False if that is costly or makes no sense. */
bool judge_count_variant(judge_count *count, const judge_oracle *oracle,
                         const bw_question *question, const bw_query *query);

/* As much of the row's true count as is cheap to know, given the digits of the right answer. */
void judge_count_truth(judge_count *count, const judge_oracle *oracle, const char *expected);

#endif
