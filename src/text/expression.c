/* sum     = product { ("+" | "-") product }
 * product = signed { "*" signed }
 * signed  = [ "+" | "-" ] power
 * power   = ( literal | "(" sum ")" ) [ ("^" | "**") signed ]
 */
#include "text/expression.h"

#include <math.h>

#include "text/bounds.h"
#include "text/literal.h"
#include "text/message.h"

/* An addition or a product by a word takes under 1/1024 of a full product's time, for each bit. */
static const double LINEAR_SHARE = 1.0 / 1024;

typedef struct {
    bwi_span whole, rest;
    uint32_t depth;
    double work;      /* bits multiplied so far */
    double kept_bits; /* a leading power of more bits is not written out */
    bwi_value *value; /* takes its base and exponent */
    bool has_kept;
    bw_context *context;
} parser;

static bw_status parse_sum(mpz_t sum, parser *in);
static bw_status parse_signed(mpz_t number, parser *in);

static bool take(parser *in, const char *symbol)
{
    if (!bwi_span_starts_with(in->rest, symbol))
        return false;
    in->rest.start += strlen(symbol);
    return true;
}

static bw_status refuse(const parser *in, const char *cause)
{
    return BWI_FAIL(in->context, BW_INVALID, "'%s' %s", bwi_show_span(in->whole).text, cause);
}

static bw_status refuse_rest(const parser *in)
{
    if (in->rest.start == in->rest.end)
        return refuse(in, "is not a number: it ends too soon");
    if (in->rest.start == in->whole.start)
        return refuse(in, *in->rest.start == '@' ? "is not a number: @FILE works only as a whole "
                                                   "argument"
                                                 : "is not a number");
    bwi_span after = in->rest;
    bwi_span_take_character(&after);
    return BWI_FAIL(in->context, BW_INVALID, "'%s' is not a number: unexpected '%s'",
                    bwi_show_span(in->whole).text,
                    bwi_show_span((bwi_span){in->rest.start, after.start}).text);
}

/* Admits a step whose result has `bits` bits, and which costs `share` of a product of that size. */
static bw_status afford(parser *in, double bits, double share)
{
    const double digits_per_bit = log10(2);
    if (bits > BWI_MAX_NUMBER_BITS) {
        bwi_set_message(in->context, "'%s' is too large to write out: it needs ",
                        bwi_show_span(in->whole).text);
        if (isfinite(bits))
            bwi_extend_message(in->context, "about %.3g digits", bits * digits_per_bit);
        else
            bwi_extend_message(in->context, "over 1e300 digits");
        bwi_extend_message(in->context,
                           ", and the limit is %.0f million; with --mod, K may be a larger A^B, "
                           "A^B+C or A^B-C",
                           BWI_MAX_NUMBER_BITS * digits_per_bit / 1e6);
        return BW_LIMIT;
    }
    in->work += bits * share;
    if (in->work > BWI_MAX_EXPRESSION_BITS)
        return BWI_FAIL(in->context, BW_LIMIT,
                        "'%s' takes too long to work out: its steps pass the limit of %.0f million "
                        "digits in all; write it with fewer large parts",
                        bwi_show_span(in->whole).text,
                        BWI_MAX_EXPRESSION_BITS * digits_per_bit / 1e6);
    return BW_OK;
}

static double bits_of(const mpz_t number)
{
    return (double)mpz_sizeinbase(number, 2);
}

/* log2 |base^exponent|, for |base| >= 2. */
static double power_bits(const mpz_t base, const mpz_t exponent)
{
    if (bits_of(exponent) > 1000)
        return INFINITY;
    long scale = 0;
    const double mantissa = fabs(mpz_get_d_2exp(&scale, base));
    return mpz_get_d(exponent) * ((double)scale + log2(mantissa));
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
    BWI_TRY(afford(in, power_bits(base, exponent), 1));
    mpz_pow_ui(base, base, mpz_get_ui(exponent));
    return BW_OK;
}

static bw_status parse_literal(mpz_t number, parser *in)
{
    bwi_literal literal;
    if (!bwi_literal_take(&literal, &in->rest))
        return refuse_rest(in);
    if (literal.tens < 0)
        return refuse(in, "is not an integer");
    BWI_TRY(afford(in, bwi_literal_bits(&literal), 1));
    bwi_literal_get_mpz(number, &literal);
    return BW_OK;
}

/* Whether the power just read is the A^B of the whole text, and large enough to keep. */
static bool can_keep(const parser *in, const char *start, const mpz_t base, const mpz_t exponent)
{
    return start == in->whole.start && mpz_cmp_ui(base, 2) >= 0 && mpz_sgn(exponent) > 0 &&
           (in->rest.start == in->rest.end || bwi_is_one_of(*in->rest.start, "+-")) &&
           power_bits(base, exponent) > in->kept_bits;
}

static bw_status parse_power(mpz_t number, parser *in)
{
    const char *start = in->rest.start;
    if (take(in, "(")) {
        BWI_TRY(parse_sum(number, in));
        if (!take(in, ")"))
            return refuse_rest(in);
    } else {
        BWI_TRY(parse_literal(number, in));
    }
    if (!take(in, "^") && !take(in, "**"))
        return BW_OK;
    mpz_t exponent;
    mpz_init(exponent);
    bw_status status = parse_signed(exponent, in);
    if (status == BW_OK && can_keep(in, start, number, exponent)) {
        /* It counts as 0, so the whole sum comes out as C. */
        in->has_kept = true;
        mpz_swap(in->value->base, number);
        mpz_swap(in->value->exponent, exponent);
        mpz_set_ui(number, 0);
    } else if (status == BW_OK) {
        status = raise_to(number, exponent, in);
    }
    mpz_clear(exponent);
    return status;
}

static bw_status parse_signed(mpz_t number, parser *in)
{
    if (in->depth > BWI_MAX_EXPRESSION_DEPTH)
        return BWI_FAIL(in->context, BW_LIMIT,
                        "'%s' nests brackets and powers past the limit of %d levels; use fewer",
                        bwi_show_span(in->whole).text, BWI_MAX_EXPRESSION_DEPTH);
    const bool negative = !take(in, "+") && take(in, "-");
    in->depth++;
    BWI_TRY(parse_power(number, in));
    in->depth--;
    if (negative)
        mpz_neg(number, number);
    return BW_OK;
}

static bw_status multiply_by_next(mpz_t product, mpz_t factor, parser *in)
{
    BWI_TRY(parse_signed(factor, in));
    const double shorter = fmin(bits_of(product), bits_of(factor));
    BWI_TRY(afford(in, bits_of(product) + bits_of(factor),
                   fmin(1, LINEAR_SHARE * ceil(shorter / GMP_NUMB_BITS))));
    mpz_mul(product, product, factor);
    return BW_OK;
}

static bw_status parse_product(mpz_t product, parser *in)
{
    mpz_t factor;
    mpz_init(factor);
    bw_status status = parse_signed(product, in);
    while (status == BW_OK && take(in, "*"))
        status = multiply_by_next(product, factor, in);
    mpz_clear(factor);
    return status;
}

static bw_status add_next(mpz_t sum, mpz_t term, parser *in)
{
    const bool subtract = *in->rest.start++ == '-';
    BWI_TRY(parse_product(term, in));
    BWI_TRY(afford(in, fmax(bits_of(sum), bits_of(term)), LINEAR_SHARE));
    (subtract ? mpz_sub : mpz_add)(sum, sum, term);
    return BW_OK;
}

static bw_status parse_sum(mpz_t sum, parser *in)
{
    mpz_t term;
    mpz_init(term);
    bw_status status = parse_product(sum, in);
    while (status == BW_OK && in->rest.start < in->rest.end && bwi_is_one_of(*in->rest.start, "+-"))
        status = add_next(sum, term, in);
    mpz_clear(term);
    return status;
}

/* A kept power must outweigh C by far, so that their sum is positive and huge too. */
static bw_status settle_kept_power(bwi_value *value, parser *in)
{
    if (power_bits(value->base, value->exponent) > bits_of(value->number) + 4) {
        value->kind = BWI_VALUE_POWER;
        return BW_OK;
    }
    BWI_TRY(raise_to(value->base, value->exponent, in));
    mpz_add(value->number, value->number, value->base);
    bwi_value_set_mpz(value, value->number);
    return BW_OK;
}

bw_status bwi_parse_expression(bwi_value *value, bwi_span text, bwi_power_rule powers,
                               bw_context *context)
{
    static const double kept_bits[] = {[BWI_POWERS_WRITTEN] = INFINITY,
                                       [BWI_POWERS_KEPT_IF_NEEDED] = BWI_MAX_NUMBER_BITS,
                                       [BWI_POWERS_KEPT_IF_LARGE] = BWI_KEPT_POWER_BITS};
    if (text.start == text.end)
        return BWI_FAIL(context, BW_INVALID, "a number is missing");
    if (bwi_span_length(text) > BWI_MAX_NUMBER_LENGTH)
        return BWI_FAIL(context, BW_LIMIT,
                        "a number has %zu characters, and the limit is %d; write it as "
                        "an expression",
                        bwi_span_length(text), BWI_MAX_NUMBER_LENGTH);
    parser in = {.whole = text,
                 .rest = text,
                 .kept_bits = kept_bits[powers],
                 .value = value,
                 .context = context};
    BWI_TRY(parse_sum(value->number, &in));
    if (in.rest.start != text.end)
        return refuse_rest(&in);
    if (in.has_kept)
        return settle_kept_power(value, &in);
    bwi_value_set_mpz(value, value->number);
    return BW_OK;
}

bw_status bwi_parse_integer(mpz_t number, bwi_span text, bw_context *context)
{
    bwi_value value;
    bwi_value_init(&value);
    const bw_status status = bwi_parse_expression(&value, text, BWI_POWERS_WRITTEN, context);
    if (status == BW_OK)
        bwi_value_get_mpz(number, &value, 0);
    bwi_value_clear(&value);
    return status;
}
