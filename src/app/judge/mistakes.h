/* The known mistakes, and models of what a solution that makes one prints. A new one is a row in
 * mistakes.c, and a model or a variant of one. What the models count is cheap or not counted. */
#ifndef BW_APP_JUDGE_MISTAKES_H
#define BW_APP_JUDGE_MISTAKES_H

#include "text/answer/solver.h"

/* Room for every row of the table, and for "no mistake" after them. */
enum { JUDGE_MAX_MISTAKES = 31, JUDGE_NO_MISTAKE = JUDGE_MAX_MISTAKES };

/* Longer claims and counts are not turned into numbers. */
enum { JUDGE_MAX_DIAGNOSED_DIGITS = 100000 };

/* What is known of a count: all of it if `modulus` is NULL, else its residue. */
typedef struct {
    mpz_t value;
    mpz_srcptr modulus;
    mpz_srcptr asked; /* the modulus of the right answer, or NULL */
    bool is_marker;   /* printed in place of a count, so no sum has touched it */
} judge_count;

/* The models at work on one query. */
typedef struct {
    const bwi_request *request;
    const bw_query *query;
    bool has_fractions; /* then only a residue by the asked modulus is known */
    mpz_t wide_modulus; /* a residue by it tells what every wrap and wrong reduction prints */
    judge_count truth, mistaken;
} judge_trial;

/* For the solver's row, which must stay set. */
void judge_trial_init(judge_trial *trial, const bwi_solver *solver);
void judge_trial_clear(judge_trial *trial);

/* Sets as much of `truth` as is cheap to know, given the right answer, which is an integer. */
void judge_find_truth(judge_trial *trial, const char *expected);

/* A mistake of logic sets `mistaken`. False where it does not apply, or would be costly. */
typedef bool judge_logic_fn(judge_trial *trial, uint32_t variant);

/* A mistake of arithmetic prints something else for a count. False if too little of it is known. */
typedef bool judge_arithmetic_fn(mpz_t printed, const judge_count *count, uint32_t variant);

/* For a mistake that can print many things: whether the token is one of them. */
typedef bool judge_likeness_fn(const char *token, const judge_count *count);

typedef struct {
    const char *name;
    const char *advice;       /* what went wrong, and how to mend it */
    uint32_t variants, first; /* of its model: how many, and from which on */
    judge_logic_fn *logic;    /* this, or else the next */
    judge_arithmetic_fn *arithmetic;
    judge_likeness_fn *resembles; /* optional, beside `arithmetic` */
    bool overflows_word;          /* of 32 or 64 bits */
} judge_mistake;

extern const judge_mistake JUDGE_MISTAKES[];
extern const size_t JUDGE_MISTAKE_COUNT;

/* What a solution with no mistake of arithmetic prints for a count. */
bool judge_print_rightly(mpz_t printed, const judge_count *count);

bool judge_horse_blocks(bwi_vector horse, bwi_vector square);

#endif
