/* Formulas as people write them: rational functions of one variable, and in an equation, their
 * products with the terms of one sequence. */
#ifndef BW_TEXT_TERMS_GRAMMAR_H
#define BW_TEXT_TERMS_GRAMMAR_H

#include "text/terms/terms.h"

#include <flint/fmpz_poly_q.h>

/* docs/limits.md states it. A generating function's degree is limited as an order is. */
enum { BWI_MAX_EQUATION_DEGREE = 1000 };

/* variable^power times `rest`, which has neither a zero nor a pole at 0; or 0, with power 0. So
 * x^1000000 takes no room. */
typedef struct {
    fmpz_poly_q_t rest;
    int64_t power;
} bwi_function;

/* False if it depends on the variable. */
bool bwi_function_constant(fmpq_t value, const bwi_function *function);
/* With the power multiplied in, which is within an equation's degree. */
void bwi_function_get(fmpz_poly_t numerator, fmpz_poly_t denominator, const bwi_function *function);

/* coefficient * a(n + shift) */
typedef struct {
    bwi_function coefficient;
    int64_t shift;
} bwi_shifted_term;

/* The sum of its free term and its terms, which stand as written: a shift may repeat. */
typedef struct {
    bwi_function free_term;
    bwi_shifted_term *terms;
    size_t count, capacity;
} bwi_linear_sum;

void bwi_linear_sum_init(bwi_linear_sum *formula);
void bwi_linear_sum_clear(bwi_linear_sum *formula);

/* Set the first four fields, and the next two where they apply. Leave the others 0. */
typedef struct {
    bwi_span rest; /* folded, on one line */
    char variable;
    bool is_equation;
    bw_context *context;
    bool has_axes; /* the terms are then the coordinates, each with its axis for a shift */
    /* Of an equation, and at first 1: a polynomial that is 0 where any of its divisors is. */
    fmpz_poly_struct *divisors;
    char name; /* the sequence's letter, once it is met */
    uint32_t depth;
    double kept_bits; /* in the coefficients of terms */
} bwi_parser;

/* Each of these passes over spaces first, and takes what it reads off the text. */

/* As much as can be one formula, into one that is 0. */
bw_status bwi_take_formula(bwi_linear_sum *formula, bwi_parser *in);
/* The same for the difference of two sides, which has a term. */
bw_status bwi_take_equation(bwi_linear_sum *formula, bwi_parser *in);
bool bwi_take_mark(bwi_parser *in, const char *mark);
/* Of up to 18 digits. */
bool bwi_take_integer(int64_t *integer, bwi_parser *in);
/* "a(3) =". If that is not there, it gives false and takes nothing. */
bool bwi_take_initial_index(int64_t *index, bwi_parser *in);
/* "n > 2" or "n >= 3", likewise. */
bool bwi_take_condition(int64_t *least, bwi_parser *in);
/* A word such as "for" or "with", likewise. */
bool bwi_take_clause_word(bwi_parser *in);
/* Whether one of those three stands next, perhaps in round brackets. */
bool bwi_starts_clause(bwi_parser in);

/* Makes in->divisors a multiple of a polynomial that is not 0. BW_LIMIT past the degree. */
bw_status bwi_add_divisor(const bwi_parser *in, const fmpz_poly_t divisor);

/* BW_INVALID, naming what stands next. */
bw_status bwi_refuse_rest(const bwi_parser *in);

#endif
