/* sum     = product { ("+" | "-") product }
 * product = signed { [ "*" | "/" ] signed }
 * signed  = [ "+" | "-" ] operand [ ("^" | "**") signed ]
 * operand = literal | variable | letter ( [ "_" ] bracket | "_" variable ) | bracket
 *         | coordinate, in place of the variable and the letter, if there are axes
 * bracket = "(" sum ")" | "[" sum "]" | "{" sum "}"
 */
#include "text/terms/grammar.h"

#include "text/row.h"

/* ---- Rational functions. The size of each step is admitted before it is taken ---- */

static void bwi_function_init(bwi_function *function)
{
    fmpz_poly_q_init(function->rest);
    function->power = 0;
}

static void bwi_function_clear(bwi_function *function)
{
    fmpz_poly_q_clear(function->rest);
}

static slong degree_of(const bwi_function *function)
{
    return FLINT_MAX(function->rest->num->length, function->rest->den->length) - 1;
}

static bool is_constant(const bwi_function *function)
{
    return function->power == 0 && degree_of(function) == 0;
}

bool bwi_function_constant(fmpq_t value, const bwi_function *function)
{
    fmpz_poly_get_coeff_fmpz(fmpq_numref(value), function->rest->num, 0);
    fmpz_poly_get_coeff_fmpz(fmpq_denref(value), function->rest->den, 0);
    return is_constant(function);
}

void bwi_function_get(fmpz_poly_t numerator, fmpz_poly_t denominator, const bwi_function *function)
{
    fmpz_poly_shift_left(numerator, function->rest->num, FLINT_MAX(0, function->power));
    fmpz_poly_shift_left(denominator, function->rest->den, FLINT_MAX(0, -function->power));
}

/* log2 of the sum of the coefficients' sizes. For a product, it is at most the factors' sum. */
static double norm_bits(const fmpz_poly_t polynomial)
{
    BWI_TEMPORARY(fmpz, sum);
    for (slong i = 0; i < polynomial->length; i++) {
        const fmpz *coefficient = polynomial->coeffs + i;
        (fmpz_sgn(coefficient) < 0 ? fmpz_sub : fmpz_add)(sum, sum, coefficient);
    }
    return fmpz_is_zero(sum) ? 0 : fmpz_dlog(sum) / log(2);
}

static double bits_of(const bwi_function *function)
{
    return fmax(norm_bits(function->rest->num), norm_bits(function->rest->den));
}

static bw_status afford(const bwi_parser *in, double degree, double power, double bits)
{
    if (in->is_equation && degree + fabs(power) > BWI_MAX_EQUATION_DEGREE)
        return BWI_FAIL(in->context, BW_LIMIT, "the degree in %c is past the limit of %d",
                        in->variable, BWI_MAX_EQUATION_DEGREE);
    if (fabs(power) > (double)BWI_MAX_INDEX || bits > BWI_MAX_NUMBER_BITS)
        return BWI_FAIL(in->context, BW_LIMIT, "%s",
                        bits > BWI_MAX_NUMBER_BITS ? "a number is past the limit of 2^26 bits"
                                                   : "an exponent is past the limit of 10^18");
    return bwi_admit_polynomial(degree, bits, in->kept_bits / 8, in->context);
}

bw_status bwi_add_divisor(const bwi_parser *in, const fmpz_poly_t divisor)
{
    fmpz_poly_lcm(in->divisors, in->divisors, divisor);
    return afford(in, (double)in->divisors->length - 1, 0, norm_bits(in->divisors));
}

/* It uses up `other`. */
static bw_status add_function(bwi_function *sum, bwi_function *other, const bwi_parser *in)
{
    if (fmpz_poly_q_is_zero(sum->rest) ||
        (other->power < sum->power && !fmpz_poly_q_is_zero(other->rest)))
        BWI_SWAP(bwi_function, *sum, *other);
    if (fmpz_poly_q_is_zero(other->rest))
        return BW_OK;
    fmpz_poly_struct *top = sum->rest->num, *other_top = other->rest->num;
    const slong gap = other->power - sum->power;
    const slong degree = FLINT_MAX(degree_of(sum) + other->rest->den->length,
                                   degree_of(other) + gap + sum->rest->den->length);
    const double bits = fmax(bits_of(sum) + norm_bits(other->rest->den),
                             bits_of(other) + norm_bits(sum->rest->den));
    BWI_TRY(afford(in, (double)degree - 1, (double)sum->power, bits + 1));
    fmpz_poly_shift_left(other_top, other_top, gap);
    fmpz_poly_q_add(sum->rest, sum->rest, other->rest);
    slong zeros = 0;
    while (zeros < top->length && fmpz_is_zero(top->coeffs + zeros))
        zeros++;
    fmpz_poly_shift_right(top, top, zeros);
    sum->power = top->length == 0 ? 0 : sum->power + zeros;
    return BW_OK;
}

static bw_status multiply_function(bwi_function *product, const bwi_function *factor,
                                   const bwi_parser *in)
{
    const slong degree = FLINT_MAX(product->rest->num->length + factor->rest->num->length,
                                   product->rest->den->length + factor->rest->den->length);
    BWI_TRY(afford(in, (double)degree - 2, (double)(product->power + factor->power),
                   bits_of(product) + bits_of(factor)));
    fmpz_poly_q_mul(product->rest, product->rest, factor->rest);
    product->power = fmpz_poly_q_is_zero(product->rest) ? 0 : product->power + factor->power;
    return BW_OK;
}

/* ---- Formulas ---- */

void bwi_linear_sum_init(bwi_linear_sum *formula)
{
    *formula = (bwi_linear_sum){0};
    bwi_function_init(&formula->free_term);
}

void bwi_linear_sum_clear(bwi_linear_sum *formula)
{
    for (size_t i = 0; i < formula->count; i++)
        bwi_function_clear(&formula->terms[i].coefficient);
    bwi_free(formula->terms);
    bwi_function_clear(&formula->free_term);
}

static void negate(bwi_linear_sum *formula)
{
    fmpz_poly_q_neg(formula->free_term.rest, formula->free_term.rest);
    for (size_t i = 0; i < formula->count; i++)
        fmpz_poly_q_neg(formula->terms[i].coefficient.rest, formula->terms[i].coefficient.rest);
}

/* It uses up `other`. */
static bw_status add(bwi_linear_sum *sum, bwi_linear_sum *other, const bwi_parser *in)
{
    while (other->count > 0)
        BWI_APPEND(sum->terms, sum->count, sum->capacity) = other->terms[--other->count];
    return add_function(&sum->free_term, &other->free_term, in);
}

/* BW_INVALID, quoting the text from `start` to where the parser stands. */
static bw_status refuse(const bwi_parser *in, const char *start, const char *cause)
{
    const bwi_span text = bwi_span_trim((bwi_span){start, in->rest.start}, " ");
    return BWI_FAIL_ON(in->context, BW_INVALID, text, "%s", cause);
}

static const char *not_linear(const bwi_parser *in)
{
    return in->has_axes ? "is not linear" : "is not linear in the terms of the sequence";
}

static bw_status multiply(bwi_linear_sum *product, bwi_linear_sum *factor, bwi_parser *in,
                          const char *start)
{
    if (factor->count > 0)
        BWI_SWAP(bwi_linear_sum, *product, *factor);
    if (factor->count > 0)
        return refuse(in, start, not_linear(in));
    for (size_t i = 0; i < product->count; i++) {
        bwi_function *coefficient = &product->terms[i].coefficient;
        BWI_TRY(multiply_function(coefficient, &factor->free_term, in));
        in->kept_bits += (double)(degree_of(coefficient) + 1) * (bits_of(coefficient) + FLINT_BITS);
    }
    return multiply_function(&product->free_term, &factor->free_term, in);
}

static bw_status invert(bwi_linear_sum *formula, bwi_parser *in, const char *start)
{
    bwi_function *function = &formula->free_term;
    if (formula->count > 0 || fmpz_poly_q_is_zero(function->rest))
        return refuse(in, start, formula->count > 0 ? not_linear(in) : "divides by 0");
    if (in->divisors != NULL && !is_constant(function)) {
        BWI_TEMPORARY(fmpz_poly, top);
        BWI_TEMPORARY(fmpz_poly, bottom);
        bwi_function_get(top, bottom, function);
        BWI_TRY(bwi_add_divisor(in, top));
    }
    fmpz_poly_q_inv(function->rest, function->rest);
    function->power = -function->power;
    return BW_OK;
}

static bw_status raise_to(bwi_linear_sum *base, const bwi_linear_sum *exponent, bwi_parser *in,
                          const char *start)
{
    bwi_function *function = &base->free_term;
    BWI_TEMPORARY(fmpq, value);
    if (exponent->count > 0 || !bwi_function_constant(value, &exponent->free_term) ||
        !fmpz_is_one(fmpq_denref(value)))
        return refuse(in, start, "is not understood: an exponent must be a fixed integer");
    if (base->count > 0)
        return fmpq_is_one(value) ? BW_OK : refuse(in, start, not_linear(in));
    if (fmpq_is_zero(value) && fmpz_poly_q_is_zero(function->rest))
        return refuse(in, start, "is not a number: 0^0 has no value");
    if (fmpq_sgn(value) < 0)
        BWI_TRY(invert(base, in, start));
    fmpq_abs(value, value);
    if (fmpz_cmp_si(fmpq_numref(value), BWI_MAX_INDEX) > 0)
        return afford(in, 0, INFINITY, 0);
    const slong times = fmpz_get_si(fmpq_numref(value));
    BWI_TRY(afford(in, (double)times * (double)degree_of(function),
                   (double)times * (double)function->power, (double)times * bits_of(function)));
    fmpz_poly_q_pow(function->rest, function->rest, (ulong)times);
    function->power *= times;
    return BW_OK;
}

/* ---- Words and marks ---- */

/* 0 at the end. */
static char peek(bwi_parser *in)
{
    in->rest.start = bwi_span_skip(in->rest, " ");
    return (char)(in->rest.start == in->rest.end ? '\0' : *in->rest.start);
}

bool bwi_take_mark(bwi_parser *in, const char *mark)
{
    peek(in);
    return bwi_span_take(&in->rest, mark);
}

static bool take_equals(bwi_parser *in)
{
    return bwi_take_mark(in, "==") || bwi_take_mark(in, "=") || bwi_take_mark(in, ":=");
}

bool bwi_take_clause_word(bwi_parser *in)
{
    static const char *const words[] = {
        "for",   "all",      "if",      "when",   "with",  "where",      "and",       "then",
        "given", "starting", "initial", "values", "terms", "conditions", "otherwise", "thereafter"};
    peek(in);
    for (size_t i = 0; i < BWI_LENGTH(words); i++)
        if (bwi_span_is(bwi_span_letters(in->rest), words[i]))
            return bwi_span_take(&in->rest, words[i]);
    return false;
}

bool bwi_take_integer(int64_t *integer, bwi_parser *in)
{
    const bool is_negative = bwi_take_mark(in, "-");
    const bwi_span digits = {in->rest.start, bwi_span_skip_digits(in->rest)};
    if (!bwi_parse_word(integer, digits) || bwi_literal_end(in->rest) != digits.end)
        return false;
    *integer = is_negative ? -*integer : *integer;
    in->rest.start = digits.end;
    return true;
}

/* Gives the bracket that will close it, or NULL. */
static const char *take_opening(bwi_parser *in)
{
    return bwi_take_mark(in, "(")   ? ")"
           : bwi_take_mark(in, "[") ? "]"
           : bwi_take_mark(in, "{") ? "}"
                                    : NULL;
}

bool bwi_take_condition(int64_t *least, bwi_parser *in)
{
    bwi_parser ahead = *in;
    if (peek(&ahead) != in->variable)
        return false;
    ahead.rest.start++;
    const bool may_equal = bwi_take_mark(&ahead, ">=") || bwi_take_mark(&ahead, "≥");
    if ((!may_equal && !bwi_take_mark(&ahead, ">")) || !bwi_take_integer(least, &ahead))
        return false;
    *least += !may_equal;
    *in = ahead;
    return true;
}

bool bwi_take_initial_index(int64_t *index, bwi_parser *in)
{
    bwi_parser ahead = *in;
    ahead.name = peek(&ahead);
    if (!bwi_is_letter(ahead.name) || ahead.name == in->variable ||
        (in->name != 0 && in->name != ahead.name))
        return false;
    ahead.rest.start++;
    const bool is_subscript = bwi_take_mark(&ahead, "_");
    const char *closing = take_opening(&ahead);
    if (!bwi_take_integer(index, &ahead) ||
        !(closing == NULL ? is_subscript : bwi_take_mark(&ahead, closing)) || !take_equals(&ahead))
        return false;
    *in = ahead;
    return true;
}

bool bwi_starts_clause(bwi_parser in)
{
    int64_t number = 0;
    (void)bwi_take_mark(&in, "(");
    return bwi_take_clause_word(&in) || bwi_take_condition(&number, &in) ||
           bwi_take_initial_index(&number, &in);
}

bw_status bwi_refuse_rest(const bwi_parser *in)
{
    if (in->rest.start == in->rest.end)
        return BWI_FAIL(in->context, BW_INVALID, "the formula ends too soon");
    return BWI_FAIL_ON(in->context, BW_INVALID, in->rest, "is not understood");
}

/* ---- The grammar ---- */

static bw_status take_signed(bwi_linear_sum *formula, bwi_parser *in);

static bw_status take_bracket(bwi_linear_sum *formula, bwi_parser *in)
{
    const char *start = in->rest.start, *closing = take_opening(in);
    if (closing == NULL)
        return bwi_refuse_rest(in);
    BWI_TRY(bwi_take_formula(formula, in));
    if (!bwi_take_mark(in, closing))
        return peek(in) == '\0' ? refuse(in, start, "lacks its closing bracket")
                                : bwi_refuse_rest(in);
    /* Older formulas write floor(n/2) as [n/2], and its fractional part as {n/2}. */
    if (in->is_equation && *closing != ')' &&
        bwi_span_has_any((bwi_span){start, in->rest.start}, "/."))
        return refuse(in, start, "may be a floor or a fractional part; if not, use round brackets");
    return BW_OK;
}

/* The k of an index n + k. */
static bool get_shift(int64_t *shift, const bwi_linear_sum *index)
{
    const bwi_function *function = &index->free_term;
    const fmpz_poly_struct *top = function->rest->num;
    if (index->count > 0 || function->power < 0 || function->power + top->length != 2 ||
        !fmpz_is_one(top->coeffs + top->length - 1) || !fmpz_poly_is_one(function->rest->den) ||
        fmpz_bits(top->coeffs) >= 60)
        return false;
    *shift = function->power == 1 ? 0 : fmpz_get_si(top->coeffs);
    return true;
}

static void add_term(bwi_linear_sum *formula, int64_t shift)
{
    bwi_shifted_term *term = &BWI_APPEND(formula->terms, formula->count, formula->capacity);
    term->shift = shift;
    bwi_function_init(&term->coefficient);
    fmpz_poly_q_one(term->coefficient.rest);
}

/* The parser stands after the letter, which is at `start`. */
static bw_status take_term(bwi_linear_sum *formula, bwi_parser *in, const char *start)
{
    int64_t shift = 0;
    if (bwi_take_mark(in, "_") && peek(in) == in->variable) {
        const char *next = ++in->rest.start;
        if (in->rest.end - next > 1 && bwi_is_one_of(*next, "+-") && bwi_is_digit(next[1])) {
            in->rest.start = bwi_span_skip_digits((bwi_span){next + 1, in->rest.end});
            return refuse(in, start,
                          "has two readings; put the index in braces, or spaces round the sign");
        }
    } else {
        BWI_LOCAL(bwi_linear_sum, index);
        BWI_TRY(take_bracket(&index, in));
        if (!get_shift(&shift, &index))
            return refuse(in, start, "is not understood: an index must be n, n+k or n-k");
    }
    if (in->name != 0 && in->name != *start)
        return refuse(in, start, "is not understood: an equation is about one sequence");
    in->name = *start;
    add_term(formula, shift);
    return BW_OK;
}

static bw_status take_coordinate(bwi_linear_sum *formula, bwi_parser *in)
{
    const bwi_span word = bwi_span_letters(in->rest);
    const bwi_span name = {word.start, bwi_span_skip_digits((bwi_span){word.end, in->rest.end})};
    size_t axis = 0;
    if (!bwi_take_axis(&axis, &in->rest))
        return BWI_FAIL_ON(in->context, BW_INVALID, name, "is not x, y, z or one of x1 to x6");
    add_term(formula, (int64_t)axis);
    return BW_OK;
}

/* Letters run together only as in 2na(n-1). */
static bw_status take_letter(bwi_linear_sum *formula, bwi_parser *in)
{
    const bwi_span word = bwi_span_letters(in->rest);
    in->rest.start = word.end;
    const bool has_index = in->is_equation && bwi_is_one_of(peek(in), "([{_");
    if (*word.start == in->variable && bwi_span_length(word) <= (size_t)1 + has_index) {
        in->rest.start = word.start + 1;
        fmpz_poly_q_one(formula->free_term.rest);
        formula->free_term.power = 1;
        return BW_OK;
    }
    if (has_index && bwi_span_length(word) == 1)
        return take_term(formula, in, word.start);
    const bwi_span name = {word.start, bwi_span_skip_digits((bwi_span){word.end, in->rest.end})};
    return BWI_FAIL_ON(in->context, BW_INVALID, name, "is not understood: %s %c",
                       in->is_equation ? "an equation has one letter for its sequence, and is "
                                         "otherwise rational in"
                                       : "the function must be rational in",
                       in->variable);
}

static bw_status take_operand(bwi_linear_sum *formula, bwi_parser *in)
{
    if (bwi_is_letter(peek(in)))
        return (in->has_axes ? take_coordinate : take_letter)(formula, in);
    const bwi_span literal = {in->rest.start, bwi_literal_end(in->rest)};
    if (literal.start == literal.end)
        return take_bracket(formula, in);
    in->rest.start = literal.end;
    BWI_TEMPORARY(fmpq, value);
    BWI_TRY(bwi_parse_fraction(value, literal, in->context));
    fmpz_poly_set_fmpz(formula->free_term.rest->num, fmpq_numref(value));
    fmpz_poly_set_fmpz(formula->free_term.rest->den, fmpq_denref(value));
    return afford(in, 0, 0, bits_of(&formula->free_term));
}

static bw_status take_signed(bwi_linear_sum *formula, bwi_parser *in)
{
    if (++in->depth > BWI_MAX_EXPRESSION_DEPTH)
        return BWI_FAIL(in->context, BW_LIMIT, "brackets and powers are limited to %d levels",
                        BWI_MAX_EXPRESSION_DEPTH);
    const bool is_negative = !bwi_take_mark(in, "+") && bwi_take_mark(in, "-");
    const char *start = in->rest.start;
    BWI_TRY(take_operand(formula, in));
    if (bwi_take_mark(in, "!"))
        return refuse(in, start, "is not understood: a factorial is not rational");
    if (bwi_take_mark(in, "^") || bwi_take_mark(in, "**")) {
        BWI_LOCAL(bwi_linear_sum, exponent);
        BWI_TRY(take_signed(&exponent, in));
        if (peek(in) == in->variable && bwi_is_digit(in->rest.start[-1])) {
            in->rest.start++;
            return refuse(in, start, "has two readings; write * after a fixed exponent");
        }
        BWI_TRY(raise_to(formula, &exponent, in, start));
    }
    if (is_negative)
        negate(formula);
    in->depth--;
    return BW_OK;
}

static bw_status take_product(bwi_linear_sum *product, bwi_parser *in)
{
    const char *start = in->rest.start;
    BWI_TRY(take_signed(product, in));
    for (bool follows_divisor = false;;) {
        const bool divides = bwi_take_mark(in, "/");
        const bool is_bare = !divides && !bwi_take_mark(in, "*") && !bwi_take_mark(in, "·");
        /* The "*" before a number is never left out. */
        const bool has_factor = bwi_is_letter(peek(in)) || bwi_is_one_of(peek(in), "([{");
        if (is_bare && (!has_factor || bwi_starts_clause(*in)))
            return BW_OK;
        /* 1/2 x and 1/n a(n-1) are plain. In x/(1-x)(1-2x), writers mean either. */
        const bool is_plain =
            product->count == 0 && is_constant(&product->free_term) && bwi_is_letter(peek(in));
        BWI_LOCAL(bwi_linear_sum, factor);
        BWI_TRY(take_signed(&factor, in));
        if (is_bare && follows_divisor && !is_plain && factor.count == 0)
            return refuse(in, start,
                          "has two readings; put the whole divisor in brackets, or "
                          "write * after it");
        if (divides)
            BWI_TRY(invert(&factor, in, start));
        BWI_TRY(multiply(product, &factor, in, start));
        follows_divisor = divides;
    }
}

/* Up to 2^levels products, added in pairs, so that a polynomial of n terms takes n log n time. */
static bw_status take_products(bwi_linear_sum *sum, bwi_parser *in, int levels)
{
    const bool is_negative = !bwi_take_mark(in, "+") && bwi_take_mark(in, "-");
    BWI_TRY(take_product(sum, in));
    if (is_negative)
        negate(sum);
    for (int level = 0; level < levels && bwi_is_one_of(peek(in), "+-"); level++) {
        BWI_LOCAL(bwi_linear_sum, others);
        BWI_TRY(take_products(&others, in, level));
        BWI_TRY(add(sum, &others, in));
    }
    return BW_OK;
}

bw_status bwi_take_formula(bwi_linear_sum *formula, bwi_parser *in)
{
    return take_products(formula, in, FLINT_BITS);
}

bw_status bwi_take_equation(bwi_linear_sum *formula, bwi_parser *in)
{
    const char *start = in->rest.start;
    BWI_LOCAL(bwi_linear_sum, right);
    BWI_TRY(bwi_take_formula(formula, in));
    if (!take_equals(in))
        return peek(in) != '\0' ? bwi_refuse_rest(in)
                                : refuse(in, start, "is no equation: it lacks =");
    BWI_TRY(bwi_take_formula(&right, in));
    negate(&right);
    BWI_TRY(add(formula, &right, in));
    return formula->count > 0 ? BW_OK : refuse(in, start, "has no term such as a(n)");
}
