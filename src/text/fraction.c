/* Fractions and decimals, on top of the integer expressions. */
#include "text/message.h"
#include "text/value.h"

/* A decimal of more digits than the first was printed from a double. One of as many as the second
 * may have been rounded for display. */
enum { SHORT_DIGITS = 12, ROUNDED_DIGITS = 3 };

/* The digits, read as an integer, times 10^tens. */
typedef struct {
    bwi_span digits; /* neither the first nor the last is 0; a point among them is passed over */
    int64_t count, tens;
    bool is_negative;
    bool implies_zeros; /* as 1.25e+09 does: a program wrote it, and left out its last digits */
} decimal;

/* A number with a point or an exponent. Mathematica writes *^ for e. */
static bool read_decimal(decimal *number, bwi_span text)
{
    const bool is_negative = !bwi_span_take(&text, "+") && bwi_span_take(&text, "-");
    const char *start = text.start, *point = text.start = bwi_span_skip_digits(text);
    const bool has_point = bwi_span_take(&text, ".");
    const char *end = text.start = bwi_span_skip_digits(text);
    const bool has_exponent = bwi_span_take(&text, "e") || bwi_span_take(&text, "*^");
    const bool has_plus = has_exponent && bwi_span_take(&text, "+");
    int64_t exponent = 0;
    if (end - start == has_point || (has_plus && bwi_span_starts_with(text, "-")) ||
        !(has_exponent ? bwi_parse_word(&exponent, text) : has_point && text.start == text.end))
        return false;
    bwi_span digits = {start, end};
    while (digits.start < digits.end && *digits.start <= '0')
        digits.start++;
    while (digits.start < digits.end && digits.end[-1] <= '0')
        digits.end--;
    const int64_t count = digits.end - digits.start - (digits.start < point && point < digits.end);
    const int64_t tens = exponent + (point - digits.end) + (point < digits.end);
    const int64_t places = end - point - has_point;
    *number =
        (decimal){digits, count, count == 0 ? 0 : tens, is_negative, has_plus && exponent > places};
    return true;
}

/* The first `count` digits, which fit a word. */
static uint64_t leading_digits(const decimal *number, int64_t count)
{
    uint64_t word = 0;
    for (const char *at = number->digits.start; count > 0; at++)
        if (*at != '.') {
            word = 10 * word + (uint64_t)(*at - '0');
            count--;
        }
    return word;
}

/* The expression parser makes what is long, since it holds the limits on size. */
static bw_status parse_whole(fmpz_t number, bwi_span text, bw_context *context)
{
    BWI_TEMPORARY(mpz, whole);
    BWI_TRY(bwi_parse_integer(whole, text, context));
    fmpz_set_mpz(number, whole);
    return BW_OK;
}

static bw_status get_decimal(fmpq_t value, const decimal *number, bw_context *context)
{
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    fmpz *numerator = fmpq_numref(value), *denominator = fmpq_denref(value);
    if (number->count <= BWI_WORD_DIGITS) {
        fmpz_set_ui(numerator, leading_digits(number, number->count));
    } else {
        bwi_string_append_without(&text, number->digits, ".");
        BWI_TRY(parse_whole(numerator, bwi_string_span(&text), context));
    }
    const uint64_t tens = (uint64_t)FLINT_ABS(number->tens);
    if (tens <= BWI_WORD_DIGITS) {
        fmpz_set_ui(denominator, n_pow(10, tens));
    } else {
        bwi_string_reset(&text);
        bwi_string_printf(&text, "10^%" PRIu64, tens);
        BWI_TRY(parse_whole(denominator, bwi_string_span(&text), context));
    }
    if (number->tens >= 0) {
        fmpz_mul(numerator, numerator, denominator);
        fmpz_one(denominator);
    } else {
        fmpq_canonicalise(value);
    }
    if (number->is_negative)
        fmpz_neg(numerator, numerator);
    return BW_OK;
}

/* Replaces a long decimal by the short one that gives the same double, whose digits go in `room`.
 * Two decimals that give one normal double differ by a part in 2^52, so the short one can only be
 * the nearest. Neither text has a point, so the locale does not matter. */
static bool shorten(decimal *number, char *room, size_t size)
{
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    bwi_string_append_without(&text, number->digits, ".");
    bwi_string_printf(&text, "e%" PRId64, number->tens);
    const double printed = strtod(text.text, NULL);
    snprintf(room, size, "%s%" PRIu64 "e%" PRId64, number->is_negative ? "-" : "",
             (leading_digits(number, SHORT_DIGITS + 1) + 5) / 10,
             number->tens + number->count - SHORT_DIGITS);
    return isnormal(printed) && fabs(strtod(room, NULL)) == printed &&
           read_decimal(number, bwi_span_of(room));
}

/* The first of a set of operators that stands outside brackets and is no sign; or the end. */
static const char *find_operator(bwi_span text, const char *set)
{
    int64_t depth = 0;
    for (const char *at = text.start; at < text.end; at++) {
        depth += (*at == '(') - (*at == ')');
        if (at + 1 < text.end && at[0] == '*' && at[1] == '*')
            at++;
        else if (depth == 0 && at > text.start && bwi_is_one_of(*at, set) &&
                 !bwi_is_one_of(at[-1], "*^"))
            return at;
    }
    return text.end;
}

bw_status bwi_parse_fraction(fmpq_t value, bwi_span text, bw_context *context)
{
    int64_t word = 0;
    decimal number;
    fmpq_zero(value);
    if (bwi_parse_word(&word, text)) {
        fmpz_set_si(fmpq_numref(value), word);
        return BW_OK;
    }
    if (read_decimal(&number, text))
        return get_decimal(value, &number, context);
    if (!bwi_span_has(text, '/') || !bwi_is_one_of(*text.start, "0123456789(+-"))
        return parse_whole(fmpq_numref(value), text, context);
    if (*text.start == '(' && text.end[-1] == ')' && find_operator(text, "/") == text.end)
        text = (bwi_span){text.start + 1, text.end - 1};
    const bwi_span above = {text.start, find_operator(text, "/")};
    const bwi_span below = {above.end + (above.end < text.end), text.end};
    /* 1+1/2 is not 2/2, and 1/2*3 is not 1/6. */
    if (below.start == below.end || find_operator(above, "+-") < above.end ||
        find_operator(below, "+-*/") < below.end)
        return BWI_FAIL_ON(context, BW_INVALID, text,
                           "is not a fraction: write P/Q, with brackets around a sum or a product");
    BWI_TEMPORARY(fmpz, divisor);
    BWI_TRY(parse_whole(fmpq_numref(value), above, context));
    BWI_TRY(parse_whole(divisor, below, context));
    if (fmpz_is_zero(divisor))
        return BWI_FAIL_ON(context, BW_INVALID, text, "divides by 0");
    fmpq_div_fmpz(value, value, divisor);
    return BW_OK;
}

bw_status bwi_parse_printed_fraction(fmpq_t value, bwi_span text, bool is_strict,
                                     bw_context *context)
{
    decimal number;
    char room[64];
    if (!read_decimal(&number, text)) {
        if (!is_strict)
            BWI_TRY(bwi_refuse_rounded(text, context));
        return bwi_parse_fraction(value, text, context);
    }
    const bool is_rounded = number.count > SHORT_DIGITS
                                ? !shorten(&number, room, sizeof room)
                                : number.count >= ROUNDED_DIGITS && number.implies_zeros;
    if (is_rounded && !is_strict)
        return BWI_FAIL_ON(context, BW_INVALID, text,
                           "looks rounded; write it exactly, as an integer or a fraction such as "
                           "1/3, or give --strict to take it as written");
    return get_decimal(value, &number, context);
}
