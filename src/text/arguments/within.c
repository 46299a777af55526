/* --within: a chain of linear inequalities in the coordinates. */
#include "text/arguments/request.h"
#include "text/terms/grammar.h"

/* The sum of at[axis] times that coordinate, plus at[CONSTANT]. */
enum { CONSTANT = BW_MAX_DIMENSION, PARTS };
typedef struct {
    fmpq at[PARTS];
} affine;

static void affine_init(affine *form)
{
    for (size_t i = 0; i < PARTS; i++)
        fmpq_init(form->at + i);
}

static void affine_clear(affine *form)
{
    for (size_t i = 0; i < PARTS; i++)
        fmpq_clear(form->at + i);
}

/* One side of a relation, into a form that is 0, in coordinates that count from 0. */
static bw_status take_side(affine *form, bool *has_axis, bwi_parser *in, const bwi_request *request)
{
    BWI_LOCAL(bwi_linear_sum, sum);
    BWI_TEMPORARY(fmpq, coefficient);
    BWI_TRY(bwi_take_formula(&sum, in));
    (void)bwi_function_constant(form->at + CONSTANT, &sum.free_term);
    for (size_t i = 0; i < sum.count; i++) {
        const size_t axis = (size_t)sum.terms[i].shift;
        BWI_TRY(bwi_check_axis(request, axis, in->context));
        (void)bwi_function_constant(coefficient, &sum.terms[i].coefficient);
        fmpq_add(form->at + axis, form->at + axis, coefficient);
        if (request->fields.origin != 0)
            fmpq_add(form->at + CONSTANT, form->at + CONSTANT, coefficient);
        *has_axis = true;
    }
    return BW_OK;
}

/* Scaled so that the coefficients are coprime integers, the sum over the axes is an integer on
 * every square. So the bound may be rounded, and "below b" is "at most ceil(b) - 1". */
static bw_status keep_below(bw_question *question, const affine *low, const affine *high,
                            bool is_strict, bw_context *context)
{
    BWI_LOCAL(affine, gap);
    BWI_TEMPORARY(fmpq, unit);
    for (size_t i = 0; i < PARTS; i++)
        fmpq_sub(gap.at + i, low->at + i, high->at + i);
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        fmpq_gcd(unit, unit, gap.at + axis);
    for (size_t i = 0; i < PARTS && !fmpq_is_zero(unit); i++)
        fmpq_div(gap.at + i, gap.at + i, unit);
    bw_point normal;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++) {
        const fmpz *slope = fmpq_numref(gap.at + axis);
        if (!fmpz_fits_si(slope))
            return BWI_FAIL(context, BW_LIMIT, "a coefficient is past the limit of 2^30");
        normal.at[axis] = fmpz_get_si(slope);
    }
    BWI_TEMPORARY(fmpz, bound);
    fmpq_neg(unit, gap.at + CONSTANT);
    (is_strict ? fmpz_cdiv_q : fmpz_fdiv_q)(bound, fmpq_numref(unit), fmpq_denref(unit));
    fmpz_sub_ui(bound, bound, is_strict);
    if (fmpz_bits(bound) > 63)
        return BWI_FAIL(context, BW_LIMIT, "the constant is past the limit of 2^63 - 1");
    bw_question_keep_within(question, normal, fmpz_get_si(bound));
    return BW_OK;
}

enum { BELOW = 1, ABOVE = 2, STRICTLY = 4 };

/* 0 if none stands next. */
static uint32_t take_relation(bwi_parser *in)
{
    static const struct {
        const char *mark;
        uint32_t relation;
    } marks[] = {{"<=", BELOW},
                 {"≤", BELOW},
                 {"⩽", BELOW},
                 {"≦", BELOW},
                 {"<", BELOW | STRICTLY},
                 {">=", ABOVE},
                 {"≥", ABOVE},
                 {"⩾", ABOVE},
                 {"≧", ABOVE},
                 {">", ABOVE | STRICTLY},
                 {"==", BELOW | ABOVE},
                 {"=", BELOW | ABOVE}};
    for (size_t i = 0; i < BWI_LENGTH(marks); i++)
        if (bwi_take_mark(in, marks[i].mark))
            return marks[i].relation;
    return 0;
}

/* Refuses what the grammar would read in one of two ways. */
static bw_status check_spelling(const bwi_request *request, bwi_span text, bw_context *context)
{
    if (bwi_span_find(text, "!=") < text.end || bwi_span_find(text, "≠") < text.end)
        return BWI_FAIL_ON(context, BW_INVALID, text, "is no inequality: use <, <=, >, >= or =");
    for (const char *at = text.start; at + 1 < text.end; at++) {
        if (bwi_lower(*at) != 'x' || !bwi_is_one_of(at[1], "123456_"))
            continue;
        if (at > text.start && at[-1] == '0' && (at - 1 == text.start || !bwi_is_digit(at[-2])) &&
            at[1] != '_' && bwi_literal_end((bwi_span){at - 1, text.end}) == at + 2)
            return BWI_FAIL_ON(context, BW_INVALID, ((bwi_span){at - 1, at + 2}),
                               "may be hexadecimal or a product; write it in decimal, or with *");
        if (request->given[BWI_OPTION_ROW_COLUMN])
            return BWI_FAIL(context, BW_INVALID,
                            "under --row-column, write x for the column and y for the row");
    }
    return BW_OK;
}

bw_status bwi_read_within(bwi_request *request, const char *argument, bw_context *context)
{
    BWI_SCOPED(bwi_string_clear) bwi_string folded = {0};
    const bwi_span text = bwi_fold_line(&folded, bwi_span_of(argument));
    BWI_TRY(check_spelling(request, text, context));
    /* It has no variable, and no sequence. */
    bwi_parser in = {text, '#', true, context, .name = '#', .has_axes = true};
    bool has_axis = false, has_relation = false;
    BWI_LOCAL(affine, left);
    BWI_TRY(take_side(&left, &has_axis, &in, request));
    for (uint32_t relation = 0; (relation = take_relation(&in)) != 0; has_relation = true) {
        const bool is_strict = (relation & STRICTLY) != 0;
        BWI_LOCAL(affine, right);
        BWI_TRY(take_side(&right, &has_axis, &in, request));
        if ((relation & BELOW) != 0)
            BWI_TRY(keep_below(request->question, &left, &right, is_strict, context));
        if ((relation & ABOVE) != 0)
            BWI_TRY(keep_below(request->question, &right, &left, is_strict, context));
        BWI_SWAP(affine, left, right);
    }
    if (in.rest.start < in.rest.end)
        return BWI_FAIL_ON(context, BW_INVALID, in.rest,
                           "is not understood; for several inequalities, repeat the option");
    if (!has_relation || !has_axis)
        return BWI_FAIL_ON(context, BW_INVALID, text,
                           "is not an inequality in the coordinates, such as \"3*y<=2*x\"");
    return BW_OK;
}
