/* sum     = product { ("+" | "-") product }
 * product = signed { "*" signed }
 * signed  = [ "+" | "-" ] power
 * power   = ( literal | "(" sum ")" ) [ ("^" | "**") signed ]
 * A fraction is a sum, a decimal, or  product "/" signed.
 */
#include "base/term_index.h"
#include "text/message.h"
#include "text/value.h"

/* ---- Literals: 1_000, 2.5e9, 1.00E+01, 0xff ---- */

/* The digits, read in `base` as an integer, times 10^tens. Decimal digits neither start nor end
 * with 0, so the number is an integer exactly if `tens` is not negative. */
typedef struct {
    bwi_span digits; /* underscores and a point among them are passed over; empty for zero */
    int base;
    int64_t tens; /* saturates near 10^18 */
} numeral;

enum { FEW_DIGITS = 63 }; /* need no allocation */
enum { ROUNDED_DIGITS = 3, LONGEST_DECIMAL = 40 };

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
static int64_t take_exponent(bwi_span *text, bool is_loose)
{
    const int64_t saturated = INT64_C(100000000000000000);
    bwi_span rest = *text;
    if (!bwi_span_take(&rest, "e") && !(is_loose && bwi_span_take(&rest, "*^")))
        return 0;
    const char *at = rest.start;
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

/* Takes the longest literal off the text. False if it starts with none. A loose one may be .5, 2.
 * or Mathematica's 1.5*^-2. */
static bool take_literal(numeral *literal, bwi_span *text, bool is_loose)
{
    const char *start = text->start, *end = text->end;
    if (bwi_span_starts_with(*text, "0x") && is_digit_in(start + 2, end, 16)) {
        text->start = skip_digits(start + 2, end, 16);
        *literal = (numeral){{start + 2, text->start}, 16, 0};
        return true;
    }
    const char *point = skip_digits(start, end, 10);
    const bool has_point = point < end && *point == '.';
    const bool has_fraction = has_point && is_digit_in(point + 1, end, 10);
    if (point == start && !(has_fraction && is_loose))
        return false;
    const bwi_span written = {start, has_fraction ? skip_digits(point + 1, end, 10)
                                                  : point + (has_point && is_loose)};
    const bwi_span digits = bwi_span_trim(written, "0_.");
    text->start = written.end;
    const int64_t tens = take_exponent(text, is_loose) - count_digits(point, written.end) +
                         count_digits(digits.end, written.end);
    *literal = (numeral){digits, 10, digits.start == digits.end ? 0 : tens};
    return true;
}

const char *bwi_literal_end(bwi_span text)
{
    numeral literal;
    bwi_span rest = text;
    bwi_span_take(&rest, ".");
    return take_literal(&literal, &rest, false) ? rest.start : text.start;
}

/* A spreadsheet shows a long number as 1.23457E+18, and saves what it shows. People write 1.2E+18
 * too, but not so many digits. */
static bool is_rounded(const numeral *literal, bwi_span written, const char *exponent_mark)
{
    const char *exponent = bwi_span_find(written, exponent_mark);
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
        numeral literal;
        if (!take_literal(&literal, &text, false))
            text.start++;
        else if (is_rounded(&literal, (bwi_span){start, text.start}, "E+"))
            return BWI_FAIL(context, BW_INVALID,
                            "'%s' looks rounded by a spreadsheet; keep the cell as text with all "
                            "its digits, or write e for E+ if it is exact",
                            bwi_show((bwi_span){start, text.start}).text);
    }
    return BW_OK;
}

/* Rounds down the literal times `scale`. The caller has checked the size. */
static void get_scaled(mpz_t number, const numeral *literal, uint64_t scale)
{
    const bwi_span digits = literal->digits;
    char few[FEW_DIGITS + 1];
    char *text =
        bwi_span_length(digits) <= FEW_DIGITS ? few : bwi_new(bwi_span_length(digits) + 1, 1);
    size_t length = 0;
    for (const char *at = digits.start; at < digits.end; at++)
        if (*at != '_' && *at != '.')
            text[length++] = *at;
    text[length] = '\0';
    mpz_set_str(number, length == 0 ? "0" : text, literal->base);
    if (text != few)
        bwi_free(text);
    mpz_mul_ui(number, number, scale);
    if (literal->tens == 0)
        return;
    BWI_TEMPORARY(mpz, power);
    mpz_ui_pow_ui(power, 10, (uint64_t)(literal->tens < 0 ? -literal->tens : literal->tens));
    (literal->tens < 0 ? mpz_fdiv_q : mpz_mul)(number, number, power);
}

/* ---- Expressions ---- */

/* An addition or a product by a word takes under 1/1024 of a full product's time, for each bit. */
static const double LINEAR_SHARE = 1.0 / 1024;

typedef struct {
    bwi_span whole, rest;
    uint32_t depth;
    double work; /* bits multiplied so far */
    bwi_power_rule powers;
    bwi_value *value; /* takes the base and exponent of a leading power that is not written out */
    bool has_kept;
    bw_context *context;
} parser;

static bw_status parse_sum(mpz_t sum, parser *in);
static bw_status parse_signed(mpz_t number, parser *in);

static bw_status refuse(const parser *in, const char *cause)
{
    return BWI_FAIL_ON(in->context, BW_INVALID, in->whole, "%s", cause);
}

static bw_status refuse_rest(const parser *in)
{
    if (in->rest.start == in->rest.end)
        return refuse(in, "is not a number: it ends too soon");
    if (in->rest.start == in->whole.start && *in->rest.start == '@')
        return refuse(in, "is not a number: @FILE works only as a whole argument");
    if (in->rest.start == in->whole.start)
        return refuse(in, "is not a number");
    return BWI_FAIL_ON(in->context, BW_INVALID, in->whole, "is not a number: unexpected '%s'",
                       bwi_show_character(in->rest).text);
}

/* Admits a step whose result has `bits` bits, and which costs `share` of a product of that size. */
static bw_status afford(parser *in, double bits, double share)
{
    const double digits_per_bit = log10(2);
    if (bits > BWI_MAX_NUMBER_BITS) {
        char size[32] = "over 1e300";
        if (isfinite(bits))
            snprintf(size, sizeof size, "about %.3g", bits * digits_per_bit);
        return BWI_FAIL_ON(in->context, BW_LIMIT, in->whole,
                           "is too large to write out: it needs %s digits, and the limit is %.0f "
                           "million; with --mod, K may be a larger A^B, A^B+C or A^B-C",
                           size, BWI_MAX_NUMBER_BITS * digits_per_bit / 1e6);
    }
    in->work += bits * share;
    if (in->work > BWI_MAX_EXPRESSION_BITS)
        return BWI_FAIL_ON(in->context, BW_LIMIT, in->whole,
                           "takes too long to work out: its steps pass the limit of %.0f million "
                           "digits in all; write it with fewer large parts",
                           BWI_MAX_EXPRESSION_BITS * digits_per_bit / 1e6);
    return BW_OK;
}

static double bits_of(const mpz_t number)
{
    return (double)mpz_sizeinbase(number, 2);
}

static bw_status raise_to(mpz_t base, const mpz_t exponent, parser *in)
{
    if (mpz_sgn(exponent) < 0)
        return refuse(in, "is not an integer expression: an exponent is negative");
    if (mpz_sgn(base) == 0)
        return mpz_sgn(exponent) == 0 ? refuse(in, "is not a number: 0^0 has no value") : BW_OK;
    if (mpz_cmpabs_ui(base, 1) == 0) {
        if (mpz_even_p(exponent))
            mpz_set_ui(base, 1);
        return BW_OK;
    }
    BWI_TRY(afford(in, bwi_power_bits(base, exponent), 1));
    mpz_pow_ui(base, base, mpz_get_ui(exponent));
    return BW_OK;
}

static bw_status parse_literal(mpz_t number, parser *in)
{
    numeral literal;
    if (!take_literal(&literal, &in->rest, false))
        return refuse_rest(in);
    if (literal.tens < 0)
        return refuse(in, "is not an integer");
    const double digits = (double)bwi_span_length(literal.digits) + (double)literal.tens;
    BWI_TRY(afford(in, digits * log2(literal.base), 1));
    get_scaled(number, &literal, 1);
    return BW_OK;
}

/* Whether the power just read is the A^B of the whole text, and large enough to keep. */
static bool can_keep(const parser *in, const char *start, const mpz_t base, const mpz_t exponent)
{
    return start == in->whole.start && mpz_cmp_ui(base, 2) >= 0 && mpz_sgn(exponent) > 0 &&
           (in->rest.start == in->rest.end || bwi_is_one_of(*in->rest.start, "+-")) &&
           in->powers != BWI_POWERS_WRITTEN && bwi_power_bits(base, exponent) > in->powers;
}

static bw_status parse_power(mpz_t number, parser *in)
{
    const char *start = in->rest.start;
    if (bwi_span_take(&in->rest, "(")) {
        BWI_TRY(parse_sum(number, in));
        if (!bwi_span_take(&in->rest, ")"))
            return refuse_rest(in);
    } else {
        BWI_TRY(parse_literal(number, in));
    }
    if (!bwi_span_take(&in->rest, "^") && !bwi_span_take(&in->rest, "**"))
        return BW_OK;
    BWI_TEMPORARY(mpz, exponent);
    BWI_TRY(parse_signed(exponent, in));
    if (!can_keep(in, start, number, exponent))
        return raise_to(number, exponent, in);
    /* It counts as 0, so the whole sum comes out as C. */
    in->has_kept = true;
    mpz_swap(in->value->base, number);
    mpz_swap(in->value->exponent, exponent);
    mpz_set_ui(number, 0);
    return BW_OK;
}

static bw_status parse_signed(mpz_t number, parser *in)
{
    if (in->depth > BWI_MAX_EXPRESSION_DEPTH)
        return BWI_FAIL_ON(in->context, BW_LIMIT, in->whole,
                           "nests brackets and powers past the limit of %d levels; use fewer",
                           BWI_MAX_EXPRESSION_DEPTH);
    const bool negative = !bwi_span_take(&in->rest, "+") && bwi_span_take(&in->rest, "-");
    in->depth++;
    BWI_TRY(parse_power(number, in));
    in->depth--;
    if (negative)
        mpz_neg(number, number);
    return BW_OK;
}

static bw_status parse_product(mpz_t product, parser *in)
{
    BWI_TEMPORARY(mpz, factor);
    BWI_TRY(parse_signed(product, in));
    while (bwi_span_take(&in->rest, "*")) {
        BWI_TRY(parse_signed(factor, in));
        const double shorter = fmin(bits_of(product), bits_of(factor));
        BWI_TRY(afford(in, bits_of(product) + bits_of(factor),
                       fmin(1, LINEAR_SHARE * ceil(shorter / GMP_NUMB_BITS))));
        mpz_mul(product, product, factor);
    }
    return BW_OK;
}

static bw_status parse_sum(mpz_t sum, parser *in)
{
    BWI_TEMPORARY(mpz, term);
    BWI_TRY(parse_product(sum, in));
    while (in->rest.start < in->rest.end && bwi_is_one_of(*in->rest.start, "+-")) {
        const bool subtract = *in->rest.start++ == '-';
        BWI_TRY(parse_product(term, in));
        BWI_TRY(afford(in, fmax(bits_of(sum), bits_of(term)), LINEAR_SHARE));
        (subtract ? mpz_sub : mpz_add)(sum, sum, term);
    }
    return BW_OK;
}

bw_status bwi_parse_expression(bwi_value *value, bwi_span text, bwi_power_rule powers,
                               bw_context *context)
{
    if (text.start == text.end)
        return BWI_FAIL(context, BW_INVALID, "a number is missing");
    if (bwi_span_length(text) > BWI_MAX_NUMBER_LENGTH)
        return BWI_FAIL(context, BW_LIMIT,
                        "a number has %zu characters, and the limit is %d; write it as "
                        "an expression",
                        bwi_span_length(text), BWI_MAX_NUMBER_LENGTH);
    parser in = {.whole = text, .rest = text, .powers = powers, .value = value, .context = context};
    BWI_TRY(parse_sum(value->number, &in));
    if (in.rest.start != text.end)
        return refuse_rest(&in);
    /* A kept power must outweigh C by far, so that their sum is positive and huge too. */
    if (in.has_kept && bwi_power_bits(value->base, value->exponent) > bits_of(value->number) + 4) {
        value->kind = BWI_VALUE_POWER;
        return BW_OK;
    }
    if (in.has_kept) {
        BWI_TRY(raise_to(value->base, value->exponent, &in));
        mpz_add(value->number, value->number, value->base);
    }
    bwi_value_set_mpz(value, value->number);
    return BW_OK;
}

bw_status bwi_parse_integer(mpz_t number, bwi_span text, bw_context *context)
{
    BWI_LOCAL(bwi_value, value);
    BWI_TRY(bwi_parse_expression(&value, text, BWI_POWERS_WRITTEN, context));
    bwi_value_get_mpz(number, &value, 0);
    return BW_OK;
}

bw_status bwi_parse_measure(mpz_t number, bwi_span text, uint64_t scale, bw_context *context)
{
    numeral literal;
    bwi_span rest = text;
    if (take_literal(&literal, &rest, false) && rest.start == rest.end && literal.tens < 0 &&
        bwi_span_length(text) <= LONGEST_DECIMAL) {
        /* The digits times a word are below 10^(2 LONGEST_DECIMAL), so from there on it is 0. */
        literal.tens = FLINT_MAX(literal.tens, -2 * LONGEST_DECIMAL);
        get_scaled(number, &literal, scale);
        return BW_OK;
    }
    BWI_TRY(bwi_parse_integer(number, text, context));
    mpz_mul_ui(number, number, scale);
    return BW_OK;
}

/* ---- Fractions ---- */

/* A decimal of more digits than this was printed from a double. */
enum { SHORT_DIGITS = 12 };

/* Whether the text is a sign, if any, and a literal that has a point or an exponent. */
static bool read_decimal(numeral *literal, bwi_span text)
{
    const bool is_plain = !bwi_span_has_any(text, ".eE^");
    (void)(bwi_span_take(&text, "+") || bwi_span_take(&text, "-"));
    return !is_plain && take_literal(literal, &text, true) && text.start == text.end &&
           literal->base == 10;
}

static bw_status get_decimal(fmpq_t value, numeral literal, bwi_span text, bw_context *context)
{
    const double digits = (double)bwi_span_length(literal.digits) + fabs((double)literal.tens);
    BWI_TRY(afford(&(parser){.whole = text, .context = context}, digits * log2(10), 1));
    BWI_TEMPORARY(mpq, number);
    mpz_ui_pow_ui(mpq_denref(number), 10, (uint64_t)FLINT_MAX(-literal.tens, 0));
    literal.tens = FLINT_MAX(literal.tens, 0);
    get_scaled(mpq_numref(number), &literal, 1);
    if (*text.start == '-')
        mpq_neg(number, number);
    mpq_canonicalize(number);
    fmpq_set_mpq(value, number);
    return BW_OK;
}

/* Replaces a long decimal by the short one that gives the same double, whose digits go in `room`.
 * Two decimals that give one normal double differ by a part in 2^52, so the short one can only be
 * the nearest. Neither text has a point, so the locale does not matter. */
static bool shorten(numeral *literal, char *room, size_t size)
{
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    bwi_string_append_without(&text, literal->digits, "._");
    int64_t leading = 0;
    (void)bwi_parse_word(&leading, (bwi_span){text.text, text.text + SHORT_DIGITS + 1});
    snprintf(room, size, "%" PRId64 "e%" PRId64, (leading + 5) / 10,
             literal->tens + (int64_t)text.length - SHORT_DIGITS);
    bwi_string_printf(&text, "e%" PRId64, literal->tens);
    const double printed = strtod(text.text, NULL);
    return isnormal(printed) && strtod(room, NULL) == printed &&
           read_decimal(literal, bwi_span_of(room));
}

/* P/Q or (P/Q). It is no more than that, since 1/2*3 has two readings and 1/2/2020 is a date. */
static bw_status parse_quotient(mpq_t number, parser *in)
{
    if (in->rest.end[-1] == ')' && bwi_span_find(in->rest, ")") == in->rest.end - 1 &&
        bwi_span_take(&in->rest, "("))
        in->rest.end--;
    BWI_TRY(parse_product(mpq_numref(number), in));
    const bool has_bar = bwi_span_take(&in->rest, "/");
    if (has_bar)
        BWI_TRY(parse_signed(mpq_denref(number), in));
    if (!has_bar || in->rest.start != in->rest.end)
        return refuse(in, "is not a fraction: write P/Q, with brackets around a sum or a product");
    if (mpz_sgn(mpq_denref(number)) == 0)
        return refuse(in, "divides by 0");
    mpq_canonicalize(number);
    return BW_OK;
}

bw_status bwi_parse_fraction(fmpq_t value, bwi_span text, bw_context *context)
{
    numeral literal;
    if (read_decimal(&literal, text))
        return get_decimal(value, literal, text, context);
    BWI_TEMPORARY(mpq, number);
    BWI_TRY(bwi_span_has(text, '/')
                ? parse_quotient(number, &(parser){.whole = text, .rest = text, .context = context})
                : bwi_parse_integer(mpq_numref(number), text, context));
    fmpq_set_mpq(value, number);
    return BW_OK;
}

bw_status bwi_parse_mpq(mpq_t value, bwi_span text, bw_context *context)
{
    BWI_TEMPORARY(fmpq, fraction);
    BWI_TRY(bwi_parse_fraction(fraction, text, context));
    fmpq_get_mpq(value, fraction);
    return BW_OK;
}

bool bwi_try_fraction(fmpq_t value, bwi_span text)
{
    return bwi_parse_fraction(value, text, &(bw_context){.threads = 1}) == BW_OK;
}

/* What else an expression in a file may be, or NULL. */
static const char *other_reading(bwi_span text)
{
    if (bwi_span_starts_with(text, "(") && bwi_span_has_only(text, "0123456789.()"))
        return "a negative number, as accounts write it";
    const char *dash = bwi_span_skip_digits(text);
    const bool is_date = dash > text.start && dash < text.end &&
                         bwi_span_has_only(text, "0123456789-") &&
                         bwi_span_has((bwi_span){dash + 1, text.end}, '-');
    return is_date ? "a date" : NULL;
}

bw_status bwi_parse_printed_fraction(fmpq_t value, bwi_span text, bool is_strict,
                                     bw_context *context)
{
    int64_t word = 0;
    if (bwi_parse_word(&word, text)) {
        fmpz_set_si(fmpq_numref(value), word);
        fmpz_one(fmpq_denref(value));
        return BW_OK;
    }
    /* NumPy 2 writes a number in a list or a dict as np.float64(2.5). */
    if ((bwi_span_starts_with(text, "np.float") || bwi_span_starts_with(text, "np.int") ||
         bwi_span_starts_with(text, "np.uint")) &&
        text.end[-1] == ')' && bwi_span_has(text, '('))
        text = (bwi_span){bwi_span_find(text, "(") + 1, text.end - 1};
    numeral literal;
    char room[64];
    const char *doubt = NULL;
    const bool is_decimal = read_decimal(&literal, text);
    if (!is_decimal)
        doubt = other_reading(text);
    else if (count_digits(literal.digits.start, literal.digits.end) > SHORT_DIGITS
                 ? !shorten(&literal, room, sizeof room)
                 : is_rounded(&literal, (bwi_span){text.start + 1, text.end}, "+"))
        doubt = "rounded";
    if (doubt != NULL && !is_strict)
        return BWI_FAIL_ON(context, BW_INVALID, text,
                           "may be %s; write it as an integer or a fraction such as 1/3, or give "
                           "--strict to take it as written",
                           doubt);
    if (is_decimal)
        return get_decimal(value, literal, text, context);
    BWI_TRY(is_strict ? BW_OK : bwi_refuse_rounded(text, context));
    return bwi_parse_fraction(value, text, context);
}

/* ---- Ranges ---- */

bw_status bwi_parse_range(bwi_value *value, bwi_span text, bw_context *context)
{
    const bwi_span first = {text.start, bwi_span_find(text, "..")};
    const bwi_span others = {first.end == text.end ? text.end : first.end + 2, text.end};
    const bwi_span second = {others.start, bwi_span_find(others, "..")};
    if (first.start == first.end || second.start == second.end)
        return BWI_FAIL(context, BW_INVALID, "the range '%s' needs both ends: A..B or A..B..STEP",
                        bwi_show(text).text);
    BWI_TEMPORARY(mpz, last);
    BWI_TRY(bwi_parse_integer(value->number, first, context));
    BWI_TRY(bwi_parse_integer(last, second, context));
    mpz_set_ui(value->step, 1);
    if (second.end != text.end)
        BWI_TRY(bwi_parse_integer(value->step, (bwi_span){second.end + 2, text.end}, context));
    if (mpz_cmp(value->number, last) > 0)
        return BWI_FAIL(context, BW_INVALID, "the range '%s' runs backward: A..B needs A <= B",
                        bwi_show(text).text);
    if (mpz_sgn(value->step) <= 0)
        return BWI_FAIL(context, BW_INVALID, "the range '%s' needs a step of at least 1",
                        bwi_show(text).text);
    mpz_sub(last, last, value->number);
    /* Sizes first: a long division is slow, and its quotient would be refused. */
    const bool may_fit = mpz_sizeinbase(last, 2) <= mpz_sizeinbase(value->step, 2) + 64;
    if (may_fit) {
        mpz_fdiv_q(last, last, value->step);
        mpz_add_ui(last, last, 1);
    }
    if (!may_fit || !mpz_fits_slong_p(last))
        return BWI_FAIL(context, BW_LIMIT,
                        "the range '%s' has more terms than the limit of 2^63 - 1; shorten it, or "
                        "give a step: A..B..STEP",
                        bwi_show(text).text);
    value->kind = BWI_VALUE_RANGE;
    value->terms = mpz_get_ui(last);
    return BW_OK;
}
