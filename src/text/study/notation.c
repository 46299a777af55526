#include "text/study/notation.h"

#include "text/json.h"

/* Where the notation breaks lines, it does so after about this many characters. */
enum { LINE_WIDTH = 56, VARIABLE_WIDTH = 7 };

const bwi_sum_notation BWI_PLAIN = {"*", "^", "", "^(", ")", "%Zd/%Zd", NULL};

void bwi_write_item(FILE *out, const bw_integers *list, size_t index, bool is_signed,
                    const bwi_sum_notation *notation)
{
    mpz_srcptr value = bw_integers_at(list, index);
    mpz_t size;
    mpz_roinit_n(size, mpz_limbs_read(value), (mp_size_t)mpz_size(value));
    (void)fputs(is_signed && mpz_sgn(value) < 0 ? "-" : "", out);
    (void)gmp_fprintf(out, bwi_is_whole(list, index) ? "%Zd" : notation->fraction, size,
                      bw_integers_denominator(list, index));
}

void bwi_write_list(FILE *out, const bw_integers *list, const char *separator)
{
    for (size_t i = 0; i < bw_integers_length(list); i++) {
        (void)fputs(i == 0 ? "" : separator, out);
        bwi_write_item(out, list, i, true, &BWI_PLAIN);
    }
}

void bwi_set_item_text(bwi_string *text, const bw_integers *list, size_t index)
{
    bwi_string_reset(text);
    bwi_string_add_mpz(text, bw_integers_at(list, index), 10);
    if (!bwi_is_whole(list, index)) {
        bwi_string_add(text, "/");
        bwi_string_add_mpz(text, bw_integers_denominator(list, index), 10);
    }
}

void bwi_write_exponent(FILE *out, int64_t exponent, const bwi_sum_notation *notation)
{
    if (exponent < 0)
        (void)fprintf(out, "%s%" PRId64 "%s", notation->negative_open, exponent,
                      notation->negative_close);
    else if (exponent != 1)
        (void)fprintf(out, "%s%" PRId64 "%s", notation->power_open, exponent,
                      notation->power_close);
}

/* Without its sign. */
static void write_term(FILE *out, const bw_integers *coefficients, size_t i, bwi_sum_kind kind,
                       int64_t index, const bwi_sum_notation *notation)
{
    if (index == 0 || mpz_cmpabs_ui(bw_integers_at(coefficients, i), 1) != 0 ||
        !bwi_is_whole(coefficients, i)) {
        bwi_write_item(out, coefficients, i, false, notation);
        (void)fputs(index == 0 ? "" : notation->times, out);
    }
    if (kind == BWI_EARLIER_TERMS) {
        (void)fprintf(out, "a(n-%" PRId64 ")", index);
    } else if (index != 0) {
        (void)fputc(kind >= BWI_POWERS_OF_N ? 'n' : 'x', out);
        bwi_write_exponent(out, index, notation);
    }
}

void bwi_write_sum(FILE *out, const bw_integers *coefficients, bwi_sum_kind kind, int64_t shift,
                   const bwi_sum_notation *notation)
{
    const size_t count = bw_integers_length(coefficients);
    size_t line_width = 0; /* until there is a term */
    for (size_t place = 0; place < count; place++) {
        const size_t i = kind >= BWI_FALLING_POWERS ? count - 1 - place : place;
        mpz_srcptr coefficient = bw_integers_at(coefficients, i);
        if (mpz_sgn(coefficient) == 0)
            continue;
        const bool is_negative = (mpz_sgn(coefficient) < 0) != (kind == BWI_NEGATED_POWERS_OF_N);
        const size_t width = mpz_sizeinbase(coefficient, 10) + VARIABLE_WIDTH;
        const bool breaks = notation->line_break != NULL && line_width + width > LINE_WIDTH;
        if (line_width > 0)
            (void)fprintf(out, "%s %c ", breaks ? notation->line_break : "",
                          is_negative ? '-' : '+');
        else if (is_negative)
            (void)fputc('-', out);
        line_width = breaks ? width : line_width + width;
        write_term(out, coefficients, i, kind, shift + (int64_t)i, notation);
    }
    if (line_width == 0)
        (void)fputc('0', out);
}

void bwi_add_list(bwi_string *json, const char *key, int64_t zeros, const bw_integers *list)
{
    bwi_json_raw(json, key, "[");
    for (int64_t i = 0; i < zeros; i++)
        bwi_json_string(json, NULL, "0");
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    for (size_t i = 0; i < bw_integers_length(list); i++) {
        bwi_set_item_text(&text, list, i);
        bwi_json_string(json, NULL, text.text);
    }
    bwi_json_close(json, ']');
}
