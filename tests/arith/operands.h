/* Numbers in each of their forms, made and read by GMP alone. */
#ifndef BW_TESTS_ARITH_OPERANDS_H
#define BW_TESTS_ARITH_OPERANDS_H

#include "arith/number.h"

typedef enum {
    DIGITS_RANDOM,
    DIGITS_LARGEST,     /* every product as large as it can be, and of one sign */
    DIGITS_ALTERNATING, /* the same, with every other limb negated */
    DIGITS_ON_THE_EDGE, /* of carrying, or 0 */
    DIGIT_PATTERNS
} digit_pattern;

/* With new digits, at most `length`. */
bwi_balanced make_balanced(size_t length, digit_pattern pattern, int32_t radix);

/* Fails the test if a digit is out of range. */
void value_of(mpz_t value, bwi_balanced number, int32_t radix);

/* Initialises `number`. */
void make_number(bwi_number *number, const mpz_t value, bool decimal);

/* Compares its text with GMP's. */
void assert_number_eq(const bwi_number *number, const mpz_t wanted);

/* A progress function that cancels once *(int *)data has counted down to 0. */
bool count_down(void *data, const char *phase, double fraction);

#endif
