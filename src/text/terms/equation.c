/* What --equation and --gf say, with the clauses and the punctuation that the OEIS puts round a
 * formula. */
#include "text/terms/grammar.h"

/* A line's tag in the OEIS, and the labels that our own output has. */
static void skip_labels(bwi_parser *in)
{
    static const char *const labels[] = {
        "%f",   "conjecture:", "recurrence:", "generating function:", "g.f.:", "o.g.f.:",
        "g.f.", "a(x) =",      "a(x)="};
    if (bwi_take_mark(in, "order: "))
        in->rest.start = bwi_span_skip_digits(in->rest);
    if (bwi_take_mark(in, "degree: "))
        in->rest.start = bwi_span_skip_digits(in->rest);
    for (size_t i = 0; i < BWI_LENGTH(labels); i++)
        if (!in->is_equation || strchr(labels[i], '=') == NULL)
            bwi_take_mark(in, labels[i]);
}

/* Takes the marks and words that part clauses, and counts the brackets that they leave open. False
 * if there are none. */
static bool take_separators(bwi_parser *in, size_t *open)
{
    for (bool has_taken = false;; has_taken = true) {
        in->rest.start = bwi_span_skip(in->rest, " ");
        if (bwi_starts_clause(*in) && bwi_take_mark(in, "("))
            ++*open;
        else if (*open > 0 && bwi_take_mark(in, ")"))
            --*open;
        else if (in->rest.start < in->rest.end && bwi_is_one_of(*in->rest.start, ",;:.") &&
                 bwi_literal_end(in->rest) == in->rest.start)
            in->rest.start++;
        else if (!bwi_take_clause_word(in))
            return has_taken;
    }
}

bw_status bwi_parse_generating_function(bwi_given_recurrence **given, int64_t *offset,
                                        bool may_lower, bwi_span text, bw_context *context)
{
    enum { FEW_TERMS = 100 };
    bwi_parser in = {.rest = text, .variable = 'x', .context = context};
    BWI_LOCAL(bwi_linear_sum, formula);
    skip_labels(&in);
    BWI_TRY(bwi_take_formula(&formula, &in));
    if (!bwi_span_has_only(in.rest, " .,;"))
        return bwi_refuse_rest(&in);
    const fmpz_poly_struct *top = formula.free_term.rest->num;
    const fmpz_poly_struct *bottom = formula.free_term.rest->den;
    const int64_t power = top->length == 0 ? *offset : formula.free_term.power;
    if (power < FLINT_MIN(*offset, 0))
        return BWI_FAIL(context, BW_INVALID,
                        "the denominator is 0 at x = 0, so this is no power series; if it is to "
                        "start at x^(%" PRId64 "), give that as --offset",
                        power);
    /* From here, the initial terms are zeros, and then no more than the numerator has. */
    const int64_t lowered = power + top->length - bottom->length;
    if (may_lower && *offset - lowered > FEW_TERMS)
        *offset = lowered;
    return bwi_given_of_fraction(given, top, bottom, power - *offset, context);
}

/* ---- The clauses of an equation ---- */

/* An initial term's index, and its place among the values. */
typedef struct {
    int64_t index;
    size_t place;
} indexed_term;

typedef struct {
    bwi_linear_sum formula; /* which is 0 */
    int64_t least;          /* n, as a clause has it; else INT64_MIN */
    bwi_fractions values;   /* of the initial terms in clauses, as they come */
    indexed_term *terms;
    size_t count, capacity;
} equation;

static void equation_clear(equation *read)
{
    bwi_linear_sum_clear(&read->formula);
    bwi_fractions_clear(&read->values);
    bwi_free(read->terms);
}

static void add_index(equation *read, int64_t index)
{
    const indexed_term term = {index, read->count};
    BWI_APPEND(read->terms, read->count, read->capacity) = term;
}

/* The first letter that starts an index, as k does in a(k-1) and a_k. */
static char find_variable(bwi_span text)
{
    for (const char *at = text.start; at < text.end; at++) {
        const char *index = bwi_span_skip((bwi_span){at + 1, text.end}, "([{_");
        if (bwi_is_letter(*at) && index > at + 1 && text.end - index > 1 && bwi_is_letter(*index) &&
            bwi_is_one_of(index[1], ")]}+-= "))
            return *index;
    }
    return 'n';
}

/* The value that ends "a(0) = a(1) = 1". */
static bw_status take_value(equation *read, bwi_parser *in, const char *start)
{
    BWI_LOCAL(bwi_linear_sum, formula);
    BWI_TEMPORARY(fmpq, value);
    BWI_TRY(bwi_take_formula(&formula, in));
    if (!bwi_function_constant(value, &formula.free_term) || formula.count > 0)
        return BWI_FAIL_ON(in->context, BW_INVALID, ((bwi_span){start, in->rest.start}),
                           "is not understood: an initial term must be a number");
    while (read->values.count < read->count)
        BWI_TRY(bwi_fractions_add(&read->values, value, in->context));
    return BW_OK;
}

/* The end of "initial terms, from a(0): 1, 2", as the command `recurrence` prints it. */
static bw_status take_printed_terms(equation *read, bwi_parser *in)
{
    int64_t index = 0;
    if (!bwi_take_integer(&index, in) || !bwi_take_mark(in, "):") || read->count > 0)
        return bwi_refuse_rest(in);
    BWI_TRY(bwi_parse_list(&read->values, in->rest, false, in->context));
    while (read->count < read->values.count)
        add_index(read, index++);
    in->rest.start = in->rest.end;
    return BW_OK;
}

static bw_status take_clause(equation *read, bwi_parser *in)
{
    const char *start = in->rest.start;
    int64_t number = 0;
    if (bwi_take_condition(&number, in)) {
        read->least = FLINT_MAX(read->least, number);
        return BW_OK;
    }
    if (bwi_take_mark(in, "from a("))
        return take_printed_terms(read, in);
    while (bwi_take_initial_index(&number, in))
        add_index(read, number);
    if (read->values.count < read->count)
        return take_value(read, in, start);
    if (read->formula.count > 0)
        return BWI_FAIL_ON(in->context, BW_INVALID, in->rest,
                           "is not understood: after the equation come only clauses such as "
                           "'a(0) = 1' and 'for n > 1'");
    return bwi_take_equation(&read->formula, in);
}

static int compare_indexes(const void *a, const void *b)
{
    return BWI_COMPARE(((const indexed_term *)a)->index, ((const indexed_term *)b)->index);
}

/* Puts the clauses' terms in order. */
static bw_status order_terms(bwi_fractions *initial, equation *read, const bwi_parser *in)
{
    if (initial->count > 0)
        return BWI_FAIL(in->context, BW_INVALID,
                        "its clauses give initial terms, and so does --initial; keep one");
    qsort(read->terms, read->count, sizeof *read->terms, compare_indexes);
    for (size_t i = 0; i < read->count; i++) {
        const int64_t index = read->terms[i].index, due = read->terms[0].index + (int64_t)i;
        if (index != due)
            return BWI_FAIL(in->context, BW_INVALID, "%c(%" PRId64 ") is %s", in->name,
                            FLINT_MIN(index, due), index < due ? "given twice" : "skipped");
        BWI_TRY(bwi_fractions_add(initial, read->values.items + read->terms[i].place, in->context));
    }
    return BW_OK;
}

/* ---- Solving it for its highest index ---- */

static bw_status refuse_leading_zero(const bwi_parser *in)
{
    return BWI_FAIL(in->context, BW_INVALID, "the coefficient of its highest index is 0");
}

/* Sums constant coefficients by how far back from the highest shift they stand. */
static bw_status gather(bwi_fractions *sums, const bwi_linear_sum *formula, int64_t highest,
                        const bwi_parser *in)
{
    BWI_TEMPORARY(fmpq, value);
    BWI_TEMPORARY(fmpq, zero);
    for (size_t i = 0; i < formula->count; i++) {
        (void)bwi_function_constant(value, &formula->terms[i].coefficient);
        const size_t back = (size_t)(highest - formula->terms[i].shift);
        while (sums->count <= back)
            BWI_TRY(bwi_fractions_add(sums, zero, in->context));
        fmpq_add(sums->items + back, sums->items + back, value);
    }
    return sums->count == 0 || fmpq_is_zero(sums->items) ? refuse_leading_zero(in) : BW_OK;
}

static bool depends_on_variable(const bwi_linear_sum *formula, const bwi_parser *in)
{
    BWI_TEMPORARY(fmpq, value);
    bool depends = in->divisors->length > 1;
    for (size_t i = 0; i < formula->count; i++)
        depends |= !bwi_function_constant(value, &formula->terms[i].coefficient);
    return depends;
}

/* Each term's coefficient, and then the free term. */
static const bwi_function *function_of(const bwi_linear_sum *formula, size_t i)
{
    return i < formula->count ? &formula->terms[i].coefficient : &formula->free_term;
}

/* The same sums as polynomials in the highest index, once all is multiplied by the divisors. The
 * leading one is then made 0 wherever one of those is, even if it has cancelled. */
static bw_status gather_polynomials(bwi_equation *sums, const bwi_linear_sum *formula,
                                    int64_t highest, const bwi_parser *in)
{
    BWI_TEMPORARY(fmpz_poly, top);
    BWI_TEMPORARY(fmpz_poly, bottom);
    for (size_t i = 0; i <= formula->count; i++) {
        bwi_function_get(top, bottom, function_of(formula, i));
        BWI_TRY(bwi_add_divisor(in, bottom));
    }
    for (size_t i = 0; i <= formula->count; i++) {
        fmpz_poly_struct *sum =
            sums->c + (i < formula->count ? highest - formula->terms[i].shift : sums->order + 1);
        bwi_function_get(top, bottom, function_of(formula, i));
        fmpz_poly_div(bottom, in->divisors, bottom);
        fmpz_poly_mul(top, top, bottom);
        fmpz_poly_add(sum, sum, top);
    }
    if (fmpz_poly_is_zero(sums->c))
        return refuse_leading_zero(in);
    fmpz_poly_gcd(bottom, sums->c, in->divisors);
    fmpz_poly_div(top, in->divisors, bottom);
    fmpz_poly_primitive_part(top, top);
    BWI_TEMPORARY(fmpz, shift);
    fmpz_set_si(shift, -highest);
    for (slong i = 0; i < sums->order + 2; i++) {
        fmpz_poly_mul(sums->c + i, sums->c + i, top);
        fmpz_poly_taylor_shift(sums->c + i, sums->c + i, shift);
        BWI_TRY(bwi_admit_polynomial((double)(sums->order + 2) * (double)sums->c[i].length,
                                     (double)labs(fmpz_poly_max_bits(sums->c + i)), 0,
                                     in->context));
    }
    return BW_OK;
}

/* `shifts` are the lowest and the highest. */
static bw_status solve_polynomial(bwi_given_recurrence **given, const bwi_linear_sum *formula,
                                  const int64_t shifts[2], bwi_fractions *initial, int64_t offset,
                                  const bwi_parser *in)
{
    if (shifts[1] - shifts[0] > BWI_MAX_EQUATION_ORDER)
        return BWI_FAIL(in->context, BW_LIMIT,
                        "with coefficients that depend on %c, the order is limited to %d",
                        in->variable, BWI_MAX_EQUATION_ORDER);
    bwi_given_recurrence *made = bwi_given_new(0, initial->count);
    for (size_t i = 0; i < initial->count; i++)
        fmpq_swap(made->initial + i, initial->items + i);
    made->equation = bwi_equation_new(shifts[1] - shifts[0], offset);
    bw_status status = gather_polynomials(made->equation, formula, shifts[1], in);
    if (status == BW_OK)
        status = bwi_equation_solve(made->equation, made->initial, made->count, in->context);
    if (status == BW_OK)
        BWI_SWAP(bwi_given_recurrence *, *given, made);
    bwi_given_free(made);
    return status;
}

static bw_status solve(bwi_given_recurrence **given, const equation *read, bwi_fractions *initial,
                       int64_t offset, const bwi_parser *in)
{
    const bwi_linear_sum *formula = &read->formula;
    int64_t lowest = INT64_MAX, highest = INT64_MIN;
    for (size_t i = 0; i < formula->count; i++) {
        lowest = FLINT_MIN(lowest, formula->terms[i].shift);
        highest = FLINT_MAX(highest, formula->terms[i].shift);
    }
    const int64_t next = offset + (int64_t)initial->count;
    BWI_TRY(bwi_check_order((size_t)(highest - lowest), initial->count, in->context));
    if (next - highest < read->least)
        return BWI_FAIL(
            in->context, BW_INVALID,
            "it holds for %c >= %" PRId64 ", so the initial terms must reach %c(%" PRId64
            "), and they stop before %c(%" PRId64 "); give more, or their --offset",
            in->variable, read->least, in->name, read->least + highest - 1, in->name, next);
    if (depends_on_variable(formula, in))
        return solve_polynomial(given, formula, (int64_t[]){lowest, highest}, initial, offset, in);
    BWI_SCOPED(bwi_fractions_clear) bwi_fractions sums = {0};
    BWI_TRY(gather(&sums, formula, highest, in));
    BWI_TEMPORARY(fmpq_poly, added);
    fmpq_poly_set_fmpz_poly(added, formula->free_term.rest->num);
    fmpq_poly_shift_left(added, added, formula->free_term.power);
    fmpq_poly_scalar_div_fmpz(added, added, formula->free_term.rest->den->coeffs);
    const bwi_linear_equation solved = {sums.items, sums.count - 1, added, next - highest};
    return bwi_given_of_equation(given, solved, initial, in->context);
}

bw_status bwi_parse_equation(bwi_given_recurrence **given, int64_t *offset, bwi_span text,
                             bwi_fractions *initial, bw_context *context)
{
    /* From here on, what the command `recurrence` prints adds nothing. */
    text.end = bwi_span_find(text, "generating function:");
    text.end = bwi_span_find(text, "proof:");
    BWI_TEMPORARY(fmpz_poly, divisors);
    fmpz_poly_one(divisors);
    bwi_parser in = {.rest = text,
                     .variable = find_variable(text),
                     .is_equation = true,
                     .context = context,
                     .divisors = divisors};
    BWI_SCOPED(equation_clear) equation read = {.least = INT64_MIN};
    bwi_linear_sum_init(&read.formula);
    skip_labels(&in);
    size_t open = 0;
    (void)take_separators(&in, &open);
    while (in.rest.start < in.rest.end) {
        BWI_TRY(take_clause(&read, &in));
        if (!take_separators(&in, &open) && in.rest.start < in.rest.end &&
            *in.rest.start != in.variable)
            return bwi_refuse_rest(&in);
    }
    if (read.formula.count == 0)
        return BWI_FAIL(context, BW_INVALID, "an equation such as a(n) = 2*a(n-1) is missing");
    if (read.count > 0)
        BWI_TRY(order_terms(initial, &read, &in));
    const int64_t first = read.count > 0 ? read.terms[0].index : *offset;
    BWI_TRY(solve(given, &read, initial, first, &in));
    *offset = first;
    return BW_OK;
}
