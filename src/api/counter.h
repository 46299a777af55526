/* A counter joins a prepared question to a form of answer. */
#ifndef BW_API_COUNTER_H
#define BW_API_COUNTER_H

#include "plan/sequences/prepared.h"

typedef struct {
    bw_form kind;
    mpz_t parameter;
    uint64_t wanted_digits; /* of the leading or trailing form, or a decimal's places; else 1 */
    mpz_t modulus;          /* of the residue form, or 10^wanted_digits; 0 if that is too large */
    bool doubts_integers;   /* it is for integers, and an exact count may turn out to be none */
} bwi_form;

/* For a parameter that suits the form. */
void bwi_form_init(bwi_form *form, bw_form kind, mpz_srcptr parameter);
void bwi_form_clear(bwi_form *form);
/* BW_INVALID if it is only for integers. */
bw_status bwi_form_accept_fractions(const bwi_form *form, bw_context *context);

static inline bool bwi_form_is_of_a_ball(const bwi_form *form)
{
    return form->kind == BW_FORM_DIGITS || form->kind == BW_FORM_LEADING ||
           form->kind == BW_FORM_DECIMAL;
}

/* Nothing in it changes once it is made, short of what the question keeps for later queries. */
struct bw_counter {
    bwi_prepared_question prepared;
    bwi_form form;
    uint64_t random_seed;                  /* of the checks' prime */
    bool may_be_negative, may_be_fraction; /* of its counts */
    bool has_residues; /* they are sure to, modulo the powers of a valuation's prime */
};

/* The prime of the checks: random, of 61 bits. */
uint64_t bwi_counter_prime(const bw_counter *counter);

/* BW_INVALID for a query that does not fit the counter's family. */
bw_status bwi_counter_accept(const bw_counter *counter, const bw_query *query, bw_context *context);

/* ---- An answer in any form: a number, or the infinite valuation of 0 ---- */

struct bw_answer {
    bwi_number number; /* the magnitude */
    mpz_t denominator; /* 0, unless it is a fraction */
    bool is_negative, is_infinite;
    uint64_t width;  /* zeros are written in front, up to this many digits */
    uint64_t places; /* so many of them stand after a point */
};

bw_answer bwi_answer_zero(void);
void bwi_answer_clear(bw_answer *answer);
void bwi_answer_reset(bw_answer *answer);

/* Whether it is no more than its number in binary. */
static inline bool bwi_answer_is_natural(const bw_answer *answer)
{
    return answer->number.limbs == NULL && mpz_sgn(answer->denominator) == 0 &&
           !answer->is_negative && !answer->is_infinite && answer->width == 0 &&
           answer->places == 0;
}

/* bw_answer_get_mpz for a caller that can report a failed conversion. */
bw_status bwi_answer_get_mpz(mpz_t value, const bw_answer *answer, bw_context *context);
/* Moves the sign of a number that was set in binary to its place. */
static inline void bwi_answer_take_sign(bw_answer *answer)
{
    if (mpz_sgn(answer->number.binary) < 0) {
        mpz_neg(answer->number.binary, answer->number.binary);
        answer->is_negative = true;
    }
}
/* Multiplies an integer by a scale, which it leaves 1. It admits its own cost. */
bw_status bwi_answer_write_out(bw_answer *answer, bwi_scale *scale, bw_context *context);
/* Of the answer times a scale, modulo a prime below 2^62 that divides no denominator. */
uint64_t bwi_answer_residue(const bw_answer *answer, const bwi_scale *scale, uint64_t prime);

/* ---- What would work in place of a refused call, as the planner finds it ---- */

typedef struct {
    bw_counter *counter;
    const bw_query *query;
    bool is_table;
    /* Of a range that was refused at `query`: so many terms come after that. */
    const bw_query *stride;
    uint64_t later_terms;
} bwi_call;

/* Gives the call's status back. If that is BW_LIMIT, it sets the context's hints. */
bw_status bwi_with_hints(bw_status status, bwi_call call, bw_context *context);

#endif
