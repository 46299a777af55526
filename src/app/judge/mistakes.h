/* The known mistakes. A new one is a row in mistakes.c, and a model or a variant of one. */
#ifndef BW_APP_JUDGE_MISTAKES_H
#define BW_APP_JUDGE_MISTAKES_H

#include "app/judge/oracle.h"

/* Room for every row of the table, and for "no mistake" after them. */
enum { JUDGE_MAX_MISTAKES = 31, JUDGE_NO_MISTAKE = JUDGE_MAX_MISTAKES };

/* A mistake of logic counts something else. False where it does not apply, or would be costly. */
typedef bool judge_logic_fn(judge_count *count, const judge_oracle *oracle, uint32_t variant);

/* A mistake of arithmetic prints something else for a count. False if too little of it is known. */
typedef bool judge_arithmetic_fn(mpz_t printed, const judge_count *count,
                                 const judge_oracle *oracle, uint32_t variant);

/* For a mistake that can print many things: whether the token is one of them. */
typedef bool judge_likeness_fn(const char *token, const judge_count *count,
                               const judge_oracle *oracle);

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
bool judge_print_rightly(mpz_t printed, const judge_count *count, const judge_oracle *oracle);

bool judge_horse_blocks(bwi_vector horse, bwi_vector square);

#endif
