/* What --equation and --gf say, with the clauses and the punctuation that the OEIS puts round a
 * formula. */
#include "text/terms/grammar.h"

/* A line's tag in the OEIS, and the labels that our own output has. */
static void skip_labels(bwi_parser *in)
{
    static const char *const labels[] = {
        "%f", "recurrence:", "generating function:", "g.f.:", "o.g.f.:", "g.f.", "a(x) =", "a(x)="};
    if (bwi_take_mark(in, "order: "))
        in->rest.start = bwi_span_skip_digits(in->rest);
    for (size_t i = 0; i < BWI_LENGTH(labels); i++)
        if (!in->is_equation || strchr(labels[i], '=') == NULL)
            bwi_take_mark(in, labels[i]);
}

/* An author signs the end of a line: ". - Name, Jan 01 2020", or the same with _Name_. */
static bool is_signed_off(bwi_parser in)
{
    if (!bwi_take_mark(&in, ". - ") || bwi_span_length(in.rest) < 2)
        return false;
    const char first = in.rest.start[0], second = in.rest.start[1];
    return first == '_' || (first != bwi_lower(first) && (bwi_is_letter(second) || second == '.'));
}

/* Takes the marks and words that part clauses. False if there are none. */
static bool take_separators(bwi_parser *in)
{
    bool has_taken = false;
    for (;; has_taken = true) {
        in->rest.start = bwi_span_skip(in->rest, " ");
        if (is_signed_off(*in))
            in->rest.start = in->rest.end;
        else if (in->rest.start < in->rest.end && bwi_is_one_of(*in->rest.start, ",;:.") &&
                 bwi_literal_end(in->rest) == in->rest.start)
            in->rest.start++;
        else if (!bwi_take_clause_word(in))
            return has_taken;
    }
}

bw_status bwi_parse_generating_function(bwi_given_recurrence **given, int64_t offset, bwi_span text,
                                        bw_context *context)
{
    bwi_parser in = {.rest = text, .variable = 'x', .context = context};
    BWI_LOCAL(bwi_linear_sum, formula);
    skip_labels(&in);
    BWI_TRY(bwi_take_formula(&formula, &in));
    const bwi_parser after = in;
    take_separators(&in);
    if (in.rest.start != text.end)
        return bwi_refuse_rest(&after);
    const bwi_function *function = &formula.free_term;
    if (function->power < FLINT_MIN(offset, 0))
        return BWI_FAIL(context, BW_INVALID,
                        "the denominator is 0 at x = 0, so this is no power series; if it is to "
                        "start at x^(%" PRId64 "), give that as --offset",
                        function->power);
    const fmpz_poly_struct *top = function->rest->num;
    return bwi_given_of_fraction(given, top, function->rest->den,
                                 top->length == 0 ? 0 : function->power - offset, context);
}

/* ---- The clauses of an equation ---- */

typedef struct {
    bwi_linear_sum formula; /* which is 0 */
    int64_t least;          /* n, as a clause has it; else INT64_MIN */
    bwi_fractions values;   /* of the initial terms in clauses, as they come */
    int64_t *indexes;
    size_t index_count, capacity;
} equation;

static void equation_init(equation *read)
{
    *read = (equation){.least = INT64_MIN};
    bwi_linear_sum_init(&read->formula);
}

static void equation_clear(equation *read)
{
    bwi_linear_sum_clear(&read->formula);
    bwi_fractions_clear(&read->values);
    bwi_free(read->indexes);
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
    BWI_LOCAL(bwi_linear_sum, value);
    BWI_TRY(bwi_take_formula(&value, in));
    while (read->values.count < read->index_count) {
        in->kept_bits += (double)labs(fmpz_poly_max_bits(value.free_term.rest->num));
        BWI_TRY(bwi_admit_polynomial(0, 0, in->kept_bits / 8, in->context));
        if (!bwi_function_constant(bwi_fractions_append(&read->values), &value.free_term) ||
            value.count > 0)
            return BWI_FAIL_ON(in->context, BW_INVALID, ((bwi_span){start, in->rest.start}),
                               "is not understood: an initial term must be a number");
    }
    return BW_OK;
}

/* The rest of what the command `recurrence` prints. After the initial terms it adds nothing. */
static bw_status take_printed_terms(equation *read, bwi_parser *in)
{
    int64_t index = 0;
    if (!bwi_take_integer(&index, in) || !bwi_take_mark(in, "):") || read->index_count > 0)
        return bwi_refuse_rest(in);
    const bwi_span list = {in->rest.start, bwi_span_find(in->rest, "generating function:")};
    BWI_TRY(bwi_parse_list(&read->values, list, in->context));
    while (read->index_count < read->values.count)
        BWI_APPEND(read->indexes, read->index_count, read->capacity) = index++;
    in->rest.start = in->rest.end;
    return BW_OK;
}

static bw_status take_clause(equation *read, bwi_parser *in)
{
    const bwi_parser before = *in;
    int64_t index = 0;
    if (bwi_take_mark(in, "initial terms, from a("))
        return take_printed_terms(read, in);
    while (bwi_take_initial_index(&index, in))
        BWI_APPEND(read->indexes, read->index_count, read->capacity) = index;
    if (read->values.count < read->index_count)
        return take_value(read, in, before.rest.start);
    if (read->formula.count > 0)
        return BWI_FAIL_ON(in->context, BW_INVALID, in->rest,
                           "is not understood: after the equation come only clauses such as "
                           "'a(0) = 1' and 'for n > 1'");
    BWI_TRY(bwi_take_formula(&read->formula, in));
    if (!bwi_take_mark(in, "==") && !bwi_take_mark(in, "=") && !bwi_take_mark(in, ":="))
        return in->rest.start < in->rest.end ? bwi_refuse_rest(in)
                                             : BWI_FAIL_ON(in->context, BW_INVALID, before.rest,
                                                           "is no equation: it lacks =");
    BWI_TRY(bwi_take_other_side(&read->formula, in));
    if (read->formula.count == 0)
        return BWI_FAIL_ON(in->context, BW_INVALID, ((bwi_span){before.rest.start, in->rest.start}),
                           "has no term such as a(n)");
    return BW_OK;
}

static bw_status take_clauses(equation *read, bwi_parser *in)
{
    skip_labels(in);
    for (bool is_parted = true;; is_parted = false) {
        is_parted |= take_separators(in);
        for (int64_t least = 0; bwi_take_condition(&least, in); is_parted = true) {
            read->least = FLINT_MAX(read->least, least);
            take_separators(in);
        }
        if (in->rest.start == in->rest.end || bwi_take_mark(in, "generating function: 0 "))
            break;
        BWI_TRY(is_parted ? take_clause(read, in) : bwi_refuse_rest(in));
    }
    if (read->formula.count == 0)
        return BWI_FAIL(in->context, BW_INVALID, "an equation such as a(n) = 2*a(n-1) is missing");
    return BW_OK;
}

/* Puts the clauses' terms in order. */
static bw_status order_terms(bwi_fractions *initial, int64_t *offset, equation *read,
                             const bwi_parser *in)
{
    const size_t count = read->index_count;
    if (initial->count > 0)
        return BWI_FAIL(in->context, BW_INVALID,
                        "its clauses give initial terms, and so does --initial; keep one");
    *offset = INT64_MAX;
    for (size_t i = 0; i < count; i++) {
        *offset = FLINT_MIN(*offset, read->indexes[i]);
        bwi_fractions_append(initial);
    }
    BWI_FREED bool *is_given = bwi_new(count, sizeof *is_given);
    for (size_t i = 0; i < count; i++) {
        const size_t place = (size_t)(read->indexes[i] - *offset);
        if (place >= count)
            continue;
        if (is_given[place])
            return BWI_FAIL(in->context, BW_INVALID, "%c(%" PRId64 ") is given twice", in->name,
                            read->indexes[i]);
        is_given[place] = true;
        fmpq_swap(initial->items + place, read->values.items + i);
    }
    for (size_t place = 0; place < count; place++)
        if (!is_given[place])
            return BWI_FAIL(in->context, BW_INVALID, "the initial terms skip %c(%" PRId64 ")",
                            in->name, *offset + (int64_t)place);
    return BW_OK;
}

/* ---- Solving it for its highest index ---- */

static bw_status refuse_variable(const bwi_parser *in)
{
    return BWI_FAIL(in->context, BW_LIMIT,
                    "coefficients and divisors that depend on %c are not supported; only an added "
                    "polynomial may",
                    in->variable);
}

/* Sets the signature of an empty recurrence, and what the free term is to be multiplied by. */
static bw_status solve(bwi_given_recurrence *given, fmpq_t factor, const bwi_linear_sum *formula,
                       int64_t highest, const bwi_parser *in)
{
    BWI_TEMPORARY(fmpq, value);
    for (size_t i = 0; i < formula->count; i++) {
        const int64_t back = highest - formula->terms[i].shift;
        if (!bwi_function_constant(value, &formula->terms[i].coefficient))
            return refuse_variable(in);
        fmpq *sum = back == 0 ? factor : given->signature + back - 1;
        (back == 0 ? fmpq_sub : fmpq_add)(sum, sum, value);
    }
    if (in->divides_by_variable)
        return refuse_variable(in);
    if (fmpq_is_zero(factor))
        return BWI_FAIL(in->context, BW_INVALID, "the coefficient of its highest index is 0");
    fmpq_inv(factor, factor);
    const double bytes = (double)formula->count * (double)fmpq_height_bits(factor) / 4;
    BWI_TRY(bwi_admit_polynomial(0, 0, bytes, in->context));
    for (size_t i = 0; i < given->order; i++)
        fmpq_mul(given->signature + i, given->signature + i, factor);
    return BW_OK;
}

static bw_status make_recurrence(bwi_given_recurrence **given, const equation *read,
                                 bwi_fractions *initial, int64_t offset, const bwi_parser *in)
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
    BWI_SCOPED(bwi_given_release)
    bwi_given_recurrence *made = bwi_given_new((size_t)(highest - lowest), initial->count);
    for (size_t i = 0; i < made->count; i++)
        fmpq_swap(made->initial + i, initial->items + i);
    BWI_TEMPORARY(fmpq, factor);
    BWI_TRY(solve(made, factor, formula, highest, in));
    BWI_TEMPORARY(fmpz_poly, added);
    fmpz_poly_shift_left(added, formula->free_term.rest->num, formula->free_term.power);
    fmpq_div_fmpz(factor, factor, formula->free_term.rest->den->coeffs);
    BWI_TRY(bwi_given_add_polynomial(&made, added, factor, next - highest, in->context));
    BWI_TRY(bwi_given_cancel_fractions(&made, in->context));
    BWI_SWAP(bwi_given_recurrence *, *given, made);
    return BW_OK;
}

bw_status bwi_parse_equation(bwi_given_recurrence **given, int64_t *offset, bwi_span text,
                             bwi_fractions *initial, bw_context *context)
{
    bwi_parser in = {
        .rest = text, .variable = find_variable(text), .is_equation = true, .context = context};
    BWI_LOCAL(equation, read);
    int64_t first = *offset;
    BWI_TRY(take_clauses(&read, &in));
    if (read.index_count > 0)
        BWI_TRY(order_terms(initial, &first, &read, &in));
    BWI_TRY(make_recurrence(given, &read, initial, first, &in));
    *offset = first;
    return BW_OK;
}
