/* One query, as the models of mistakes see it. Their counts are cheap or not made at all. */
#ifndef BW_APP_JUDGE_TRIAL_H
#define BW_APP_JUDGE_TRIAL_H

#include "text/arguments/request.h"

/* What is known of a count: all of it if `modulus` is 0, else its residue. */
typedef struct {
    mpz_t value, modulus;
} judge_count;

void judge_count_init(judge_count *count);
void judge_count_clear(judge_count *count);
void judge_count_set_word(judge_count *count, int64_t value);

/* Sets the count's residue, if that is known. */
bool judge_count_residue(mpz_t residue, const judge_count *count, const mpz_t modulus);

typedef struct {
    const bwi_request *request;
    mpz_srcptr asked_modulus; /* or NULL */
    mpz_t wide_modulus;       /* a residue by it serves every mistake of arithmetic */
    bw_context *frugal;       /* refuses costly work */
    bwi_task task;

    /* The row, with coordinates from 0. False if a number is too large to reason about. */
    bool has_numbers;
    int64_t numbers[BWI_MAX_FIELDS];
} judge_trial;

/* Small enough to reason about: sums and differences of such numbers cannot overflow. */
bool judge_is_modest(int64_t number);

void judge_trial_init(judge_trial *trial, const bwi_request *request);
void judge_trial_clear(judge_trial *trial);
bool judge_trial_set(judge_trial *trial, const bwi_row *row);

/* Counts a variant of the problem. False if that is costly or makes no sense. */
bool judge_trial_count(judge_count *count, const judge_trial *trial, const bw_question *question,
                       const bw_query *query);

/* As much of the true count as is cheap to know, given the digits of the right answer. */
void judge_trial_truth(judge_count *count, const judge_trial *trial, const char *expected);

/* Whether the question is the classic one, short of its board's size and how it is written:
 * `paths` with one --horse is the pawn's. */
bool judge_trial_is_plain(const judge_trial *trial);

#endif
