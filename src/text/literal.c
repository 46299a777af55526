#include "text/literal.h"

#include <math.h>

#include "base/memory.h"
#include "text/message.h"

enum { FEW_DIGITS = 63 }; /* need no allocation */
enum { ROUNDED_DIGITS = 3 };

static bool is_digit_in(const char *at, const char *end, int base)
{
    return at < end &&
           (bwi_is_digit(*at) || (base == 16 && bwi_is_one_of(bwi_lower(*at), "abcdef")));
}

/* An underscore counts only between two digits. */
static const char *skip_digits(const char *at, const char *end, int base)
{
    while (is_digit_in(at, end, base)) {
        at++;
        if (at < end && *at == '_' && is_digit_in(at + 1, end, base))
            at++;
    }
    return at;
}

static int64_t count_digits(const char *start, const char *end)
{
    int64_t count = 0;
    for (; start < end; start++)
        count += bwi_is_digit(*start);
    return count;
}

/* Takes "e9", "E+01" or "e-3" if it is there. */
static int64_t take_exponent(bwi_span *text)
{
    const int64_t saturated = INT64_C(100000000000000000);
    const char *at = text->start;
    if (at == text->end || bwi_lower(*at++) != 'e')
        return 0;
    const bool negative = at < text->end && *at == '-';
    at += at < text->end && bwi_is_one_of(*at, "+-");
    if (!is_digit_in(at, text->end, 10))
        return 0;
    text->start = skip_digits(at, text->end, 10);
    int64_t exponent = 0;
    for (; at < text->start && exponent < saturated; at++)
        if (*at != '_')
            exponent = exponent * 10 + (*at - '0');
    return negative ? -exponent : exponent;
}

bool bwi_literal_take(bwi_literal *literal, bwi_span *text)
{
    const char *start = text->start, *end = text->end;
    if (bwi_span_starts_with(*text, "0x") && is_digit_in(start + 2, end, 16)) {
        text->start = skip_digits(start + 2, end, 16);
        *literal = (bwi_literal){{start + 2, text->start}, 16, 0};
        return true;
    }
    const char *point = skip_digits(start, end, 10);
    if (point == start)
        return false;
    const bool has_fraction = point < end && *point == '.' && is_digit_in(point + 1, end, 10);
    const bwi_span written = {start, has_fraction ? skip_digits(point + 1, end, 10) : point};
    const bwi_span digits = bwi_span_trim(written, "0_.");
    text->start = written.end;
    const int64_t tens = take_exponent(text) - count_digits(point, written.end) +
                         count_digits(digits.end, written.end);
    *literal = (bwi_literal){digits, 10, digits.start == digits.end ? 0 : tens};
    return true;
}

/* A spreadsheet shows a long number as 1.23457E+18, and saves what it shows. People write 1.2E+18
 * too, but not so many digits. */
static bool is_rounded(const bwi_literal *literal, bwi_span written)
{
    const char *exponent = bwi_span_find(written, "E+");
    return literal->base == 10 && exponent < written.end &&
           count_digits(literal->digits.start, literal->digits.end) >= ROUNDED_DIGITS &&
           literal->tens > count_digits(literal->digits.end, exponent);
}

bw_status bwi_refuse_rounded(bwi_span text, bw_context *context)
{
    if (!bwi_span_has(text, 'E'))
        return BW_OK;
    while (text.start < text.end) {
        const char *start = text.start;
        bwi_literal literal;
        if (!bwi_literal_take(&literal, &text))
            text.start++;
        else if (is_rounded(&literal, (bwi_span){start, text.start}))
            return BWI_FAIL(context, BW_INVALID,
                            "'%s' looks rounded by a spreadsheet; keep the cell as text with all "
                            "its digits, or write e for E+ if it is exact",
                            bwi_show_span((bwi_span){start, text.start}).text);
    }
    return BW_OK;
}

double bwi_literal_bits(const bwi_literal *literal)
{
    return ((double)bwi_span_length(literal->digits) + (double)literal->tens) * log2(literal->base);
}

static void set_digits(mpz_t number, bwi_span digits, int base)
{
    char few[FEW_DIGITS + 1];
    char *text =
        bwi_span_length(digits) <= FEW_DIGITS ? few : bwi_new(bwi_span_length(digits) + 1, 1);
    size_t length = 0;
    for (const char *at = digits.start; at < digits.end; at++)
        if (*at != '_' && *at != '.')
            text[length++] = *at;
    text[length] = '\0';
    mpz_set_str(number, length == 0 ? "0" : text, base);
    if (text != few)
        bwi_free(text);
}

void bwi_literal_get_mpz(mpz_t number, const bwi_literal *literal)
{
    if (-literal->tens > (int64_t)bwi_span_length(literal->digits)) {
        mpz_set_ui(number, 0);
        return;
    }
    set_digits(number, literal->digits, literal->base);
    if (literal->tens == 0)
        return;
    mpz_t scale;
    mpz_init(scale);
    mpz_ui_pow_ui(scale, 10, (uint64_t)(literal->tens < 0 ? -literal->tens : literal->tens));
    (literal->tens < 0 ? mpz_fdiv_q : mpz_mul)(number, number, scale);
    mpz_clear(scale);
}
