/* Lists and sums, written out. */
#ifndef BW_TEXT_STUDY_NOTATION_H
#define BW_TEXT_STUDY_NOTATION_H

#include "text/span.h"

typedef struct {
    const char *times;
    const char *power_open, *power_close;       /* round an exponent */
    const char *negative_open, *negative_close; /* round a negative one */
    const char *fraction;                       /* a format for GMP, of P and Q */
    const char *line_break;                     /* between the terms of a long sum, or NULL */
} bwi_sum_notation;

/* As every algebra system reads it: 1 - 3*x^2. */
extern const bwi_sum_notation BWI_PLAIN;

/* What a sum's i-th coefficient multiplies: a(n-shift-i); x^(shift + i), in either order; or that
 * power of n, falling, with either sign. */
typedef enum {
    BWI_EARLIER_TERMS,
    BWI_RISING_POWERS,
    BWI_FALLING_POWERS,
    BWI_POWERS_OF_N,
    BWI_NEGATED_POWERS_OF_N
} bwi_sum_kind;

static inline bool bwi_is_whole(const bw_integers *list, size_t index)
{
    return mpz_cmp_ui(bw_integers_denominator(list, index), 1) == 0;
}

/* With the sign, or without. */
void bwi_write_item(FILE *out, const bw_integers *list, size_t index, bool is_signed,
                    const bwi_sum_notation *notation);
void bwi_write_list(FILE *out, const bw_integers *list, const char *separator);
void bwi_write_exponent(FILE *out, int64_t exponent, const bwi_sum_notation *notation);
void bwi_write_sum(FILE *out, const bw_integers *coefficients, bwi_sum_kind kind, int64_t shift,
                   const bwi_sum_notation *notation);

/* Replaces what the string holds. */
void bwi_set_item_text(bwi_string *text, const bw_integers *list, size_t index);
/* As a JSON array that starts with so many zeros. */
void bwi_add_list(bwi_string *json, const char *key, int64_t zeros, const bw_integers *list);

#endif
