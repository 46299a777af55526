/* Fractions that are stepped one by one: what chains and sequences are tested against. */
#ifndef BW_TESTS_RECURRENCE_PLAIN_STEPS_H
#define BW_TESTS_RECURRENCE_PLAIN_STEPS_H

#include "recurrence/holonomic/holonomic.h"

enum { PLAIN_ROWS = 5, PLAIN_LEGS = 6 };

/* Integers over one denominator. */
typedef struct {
    fmpz at[PLAIN_ROWS], denominator;
} plain_vector;

extern const plain_vector PLAIN_ONE;

void plain_clear(plain_vector *v);

/* The vectors may be the same. */
void plain_step(plain_vector *to, const plain_vector *from, const bwi_rational_matrix *matrix,
                fmpz t);

/* Adds the chain's value to the sum. */
void plain_value(fmpq_t sum, const bwi_chain *chain);

#endif
