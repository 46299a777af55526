/* A counter joins an engine to a form of answer. */
#ifndef BW_API_COUNTER_H
#define BW_API_COUNTER_H

#include "api/answer.h"
#include "api/engine.h"

/* Nothing in it changes once it is made, short of the engine's own state. */
struct bw_counter {
    const bwi_engine *engine;
    void *state;
    bw_family family;
    bw_question *question;
    bw_form form;
    mpz_t parameter;
    uint64_t wanted_digits; /* of the leading or trailing form; else 1 */
    mpz_t modulus;          /* of the residue form, or 10^wanted_digits; 0 if that is too large */
    uint64_t random_seed;   /* of the checks' prime */
};

/* The prime of the checks: random, of 61 bits. */
uint64_t bwi_counter_prime(const bw_counter *counter);

/* BW_INVALID for a query that does not fit the counter's family. */
bw_status bwi_counter_accept(const bw_counter *counter, const bw_query *query, bw_context *context);

#endif
