#include "app/commands/sequence/formula.h"

#include <inttypes.h>

/* Where the notation breaks lines, it does so after about this many characters. */
enum { LINE_WIDTH = 56, VARIABLE_WIDTH = 7 };

const cli_notation CLI_PLAIN = {"*", "^", "", "^(", ")", NULL};

typedef struct {
    FILE *stream;
    const cli_notation *notation;
    bool has_terms;
    size_t width;
} sum;

void cli_write_list(FILE *stream, const bw_integers *list, const char *separator)
{
    for (size_t i = 0; i < bw_integers_length(list); i++)
        (void)gmp_fprintf(stream, "%s%Zd", i == 0 ? "" : separator, bw_integers_at(list, i));
}

/* Writes a term up to its variable. False, with nothing written, if it is 0. */
static bool begin_term(sum *s, const mpz_t coefficient, bool has_variable)
{
    if (mpz_sgn(coefficient) == 0)
        return false;
    const size_t width = mpz_sizeinbase(coefficient, 10) + VARIABLE_WIDTH;
    s->width += width;
    if (s->has_terms && s->width > LINE_WIDTH && s->notation->line_break != NULL) {
        (void)fputs(s->notation->line_break, s->stream);
        s->width = width;
    }
    if (s->has_terms)
        (void)fputs(mpz_sgn(coefficient) < 0 ? " - " : " + ", s->stream);
    else if (mpz_sgn(coefficient) < 0)
        (void)fputc('-', s->stream);
    s->has_terms = true;
    if (!has_variable || mpz_cmpabs_ui(coefficient, 1) != 0) {
        mpz_t size;
        mpz_roinit_n(size, mpz_limbs_read(coefficient), (mp_size_t)mpz_size(coefficient));
        (void)gmp_fprintf(s->stream, "%Zd%s", size, has_variable ? s->notation->times : "");
    }
    return true;
}

static void end_sum(const sum *s)
{
    if (!s->has_terms)
        (void)fputc('0', s->stream);
}

static void write_exponent(FILE *stream, int64_t exponent, const cli_notation *notation)
{
    if (exponent < 0)
        (void)fprintf(stream, "%s%" PRId64 "%s", notation->negative_open, exponent,
                      notation->negative_close);
    else if (exponent != 1)
        (void)fprintf(stream, "%s%" PRId64 "%s", notation->power_open, exponent,
                      notation->power_close);
}

static void write_monomial(sum *s, const mpz_t coefficient, int64_t exponent)
{
    if (begin_term(s, coefficient, exponent != 0) && exponent != 0) {
        (void)fputc('x', s->stream);
        write_exponent(s->stream, exponent, s->notation);
    }
}

void cli_write_polynomial(FILE *stream, const bw_integers *polynomial, int64_t shift,
                          const cli_notation *notation)
{
    sum s = {.stream = stream, .notation = notation};
    for (size_t i = 0; i < bw_integers_length(polynomial); i++)
        write_monomial(&s, bw_integers_at(polynomial, i), shift + (int64_t)i);
    end_sum(&s);
}

void cli_write_monic(FILE *stream, const bw_integers *polynomial, const cli_notation *notation)
{
    sum s = {.stream = stream, .notation = notation};
    for (size_t i = bw_integers_length(polynomial); i-- > 0;)
        write_monomial(&s, bw_integers_at(polynomial, i), (int64_t)i);
}

void cli_write_recurrence(FILE *stream, const bw_integers *signature, const cli_notation *notation)
{
    sum s = {.stream = stream, .notation = notation};
    for (size_t i = 0; i < bw_integers_length(signature); i++)
        if (begin_term(&s, bw_integers_at(signature, i), true))
            (void)fprintf(stream, "a(n-%zu)", i + 1);
    end_sum(&s);
}

void cli_write_factors(FILE *stream, const bw_factors *factors, const cli_notation *notation)
{
    if (bw_factors_count(factors) == 0)
        (void)fputc('1', stream);
    for (size_t i = 0; i < bw_factors_count(factors); i++) {
        if (i > 0)
            (void)fputs(notation->line_break != NULL ? notation->line_break : notation->times,
                        stream);
        (void)fputc('(', stream);
        cli_write_polynomial(stream, bw_factors_polynomial(factors, i), 0, notation);
        (void)fputc(')', stream);
        write_exponent(stream, (int64_t)bw_factors_multiplicity(factors, i), notation);
    }
}

static bool has_several_terms(const bw_integers *polynomial)
{
    for (size_t i = 0; i + 1 < bw_integers_length(polynomial); i++)
        if (mpz_sgn(bw_integers_at(polynomial, i)) != 0)
            return true;
    return false;
}

void cli_write_generating_function(FILE *stream, const bw_recurrence *recurrence, int64_t offset)
{
    const bw_integers *numerator = bw_recurrence_numerator(recurrence);
    const bw_integers *denominator = bw_recurrence_denominator(recurrence);
    const bool is_fraction = bw_integers_length(denominator) > 1;
    const bool has_brackets = is_fraction && has_several_terms(numerator);
    (void)fputs(has_brackets ? "(" : "", stream);
    cli_write_polynomial(stream, numerator, offset, &CLI_PLAIN);
    (void)fputs(has_brackets ? ")" : "", stream);
    if (is_fraction) {
        (void)fputs("/(", stream);
        cli_write_polynomial(stream, denominator, 0, &CLI_PLAIN);
        (void)fputc(')', stream);
    }
}

void cli_json_integers(cli_json *json, const char *key, const bw_integers *list)
{
    cli_json_begin_array(json, key);
    for (size_t i = 0; i < bw_integers_length(list); i++)
        cli_json_integer(json, NULL, bw_integers_at(list, i));
    cli_json_end_array(json);
}
