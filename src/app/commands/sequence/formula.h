/* Lists, polynomials and recurrences, written out. */
#ifndef BW_APP_COMMANDS_SEQUENCE_FORMULA_H
#define BW_APP_COMMANDS_SEQUENCE_FORMULA_H

#include <stdio.h>

#include "app/io/json.h"

typedef struct {
    const char *times;
    const char *power_open, *power_close;       /* round an exponent */
    const char *negative_open, *negative_close; /* round a negative one */
    const char *line_break;                     /* between the terms of a long sum, or NULL */
} cli_notation;

/* As every algebra system reads it: 1 - 3*x^2. */
extern const cli_notation CLI_PLAIN;

void cli_write_list(FILE *stream, const bw_integers *list, const char *separator);

/* x^shift times the polynomial, lowest power first. */
void cli_write_polynomial(FILE *stream, const bw_integers *polynomial, int64_t shift,
                          const cli_notation *notation);
/* Highest power first. */
void cli_write_monic(FILE *stream, const bw_integers *polynomial, const cli_notation *notation);
/* c1*a(n-1) + ... + cd*a(n-d). */
void cli_write_recurrence(FILE *stream, const bw_integers *signature, const cli_notation *notation);
void cli_write_factors(FILE *stream, const bw_factors *factors, const cli_notation *notation);

/* Plain, with no more brackets than it needs. */
void cli_write_generating_function(FILE *stream, const bw_recurrence *recurrence, int64_t offset);

void cli_json_integers(cli_json *json, const char *key, const bw_integers *list);

#endif
