/* The known mistakes. A new one is a row in mistakes.c and a model. */
#ifndef BW_APP_JUDGE_MISTAKES_H
#define BW_APP_JUDGE_MISTAKES_H

#include "app/judge/trial.h"

/* Longer claims and counts are not turned into numbers. */
enum { JUDGE_MAX_DIAGNOSED_DIGITS = 100000 };

/* Room for every row of the table, and for "no mistake" after them. */
enum { JUDGE_MAX_MISTAKES = 31, JUDGE_NO_MISTAKE = JUDGE_MAX_MISTAKES };

/* A mistake of logic counts something else. False where it does not apply, or would be costly. */
typedef bool judge_logic_fn(judge_count *count, const judge_trial *trial, uint32_t variant);

/* A mistake of arithmetic prints something else for a count. False if too little of it is known. */
typedef bool judge_arithmetic_fn(mpz_t printed, const judge_count *count, const judge_trial *trial,
                                 uint32_t variant);

/* For a mistake that can print many things: whether the token is one of them. */
typedef bool judge_likeness_fn(const char *token, const judge_count *count,
                               const judge_trial *trial);

typedef struct {
    const char *name;
    const char *advice; /* what went wrong, and how to mend it */
    uint32_t variants;
    judge_logic_fn *logic; /* this, or else the next */
    judge_arithmetic_fn *arithmetic;
    judge_likeness_fn *resembles; /* optional, beside `arithmetic` */
} judge_mistake;

extern const judge_mistake JUDGE_MISTAKES[];
extern const size_t JUDGE_MISTAKE_COUNT;

/* What a solution with no mistake of arithmetic prints for a count. */
bool judge_print_rightly(mpz_t printed, const judge_count *count, const judge_trial *trial);

/* A modulus whose residues tell what every wrap and wrong reduction prints. */
void judge_arithmetic_modulus(mpz_t modulus);

bool judge_horse_blocks(bwi_vector horse, bwi_vector square);

enum { JUDGE_USUAL_MODULI = 7 };

judge_arithmetic_fn judge_int32, judge_uint32, judge_int64, judge_uint64, judge_int128,
    judge_double, judge_reduced, judge_not_reduced;
judge_likeness_fn judge_resembles_double, judge_resembles_not_reduced;

judge_logic_fn judge_board_swapped, judge_board_size, judge_one_based, judge_zero_moves,
    judge_no_revisit, judge_horse_ignored, judge_horse_square, judge_horse_swapped,
    judge_edge_not_cut, judge_far_edge_unmarked, judge_start_ignored, judge_end_ignored,
    judge_marker_printed;

#endif
