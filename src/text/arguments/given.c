/* The options that give a sequence, and the library's functions that take the same texts. */
#include "board/question.h"
#include "text/arguments/request.h"
#include "text/terms/terms.h"

static bw_status check_offset(bool fits, int64_t offset, bw_context *context)
{
    if (!fits || offset < -BWI_MAX_INDEX || offset > BWI_MAX_INDEX)
        return BWI_FAIL(context, BW_LIMIT, "the --offset of a formula must be within 10^18 of 0");
    return BW_OK;
}

static bw_status read_list(bwi_fractions *list, const char *argument,
                           const bwi_input_options *options, bw_context *context)
{
    BWI_SCOPED(bwi_string_clear) bwi_string folded = {0};
    if (*argument != '@')
        return bwi_parse_list(list, bwi_fold_line(&folded, bwi_span_of(argument)),
                              options->is_strict, context);
    BWI_SCOPED(bwi_lines_close) bwi_lines lines;
    BWI_TRY(bwi_open_argument(&lines, argument, options, context));
    return bwi_read_list(list, &lines);
}

bw_status bw_question_set_equation(bw_question *question, int64_t *offset, const char *equation,
                                   const char *initial, bw_context *context)
{
    BWI_SCOPED(bwi_fractions_clear) bwi_fractions terms = {0};
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    BWI_TRY(check_offset(true, *offset, context));
    if (initial != NULL)
        BWI_TRY(read_list(&terms, initial, &(bwi_input_options){0}, context));
    return bwi_parse_equation(&question->given, offset, bwi_fold_line(&text, bwi_span_of(equation)),
                              &terms, context);
}

bw_status bw_question_set_generating_function(bw_question *question, const char *function,
                                              bw_context *context)
{
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    return bwi_parse_generating_function(&question->given, &(int64_t){0}, false,
                                         bwi_fold_line(&text, bwi_span_of(function)), context);
}

static bw_status read_signature(bwi_request *request, bwi_fractions *initial, bw_context *context)
{
    BWI_SCOPED(bwi_fractions_clear) bwi_fractions signature = {0};
    BWI_TRY(read_list(&signature, request->text[BWI_OPTION_SIGNATURE], &request->input, context));
    BWI_TRY(bwi_check_order(signature.count, initial->count, context));
    bwi_given_recurrence *given = bwi_given_new(signature.count, initial->count);
    for (size_t i = 0; i < signature.count; i++)
        fmpq_swap(given->signature + i, signature.items + i);
    for (size_t i = 0; i < initial->count; i++)
        fmpq_swap(given->initial + i, initial->items + i);
    request->question->given = given;
    return BW_OK;
}

/* A formula too long for an argument comes in a file, as one line or several. */
static bw_status read_lines(bwi_string *text, const char *argument, const bwi_request *request,
                            bw_context *context)
{
    BWI_SCOPED(bwi_lines_close) bwi_lines lines;
    BWI_TRY(bwi_open_argument(&lines, argument, &request->input, context));
    while (!lines.has_ended) {
        BWI_TRY(bwi_lines_next(&lines));
        if (!bwi_span_starts_with(bwi_span_trim(lines.text, BWI_SPACES), "#"))
            bwi_string_append(text, lines.text);
        bwi_string_add(text, " ");
        if (text->length > BWI_MAX_LINE_BYTES)
            return BWI_FAIL(context, BW_LIMIT, "a formula is limited to %d MiB",
                            BWI_MAX_LINE_BYTES >> 20);
    }
    return BW_OK;
}

static bw_status read_formula(bwi_request *request, bwi_option option, bwi_fractions *initial,
                              bw_context *context)
{
    const char *argument = request->text[option];
    bwi_given_recurrence **given = &request->question->given;
    int64_t offset = mpz_get_si(request->offset);
    BWI_TRY(check_offset(mpz_fits_slong_p(request->offset), offset, context));
    BWI_SCOPED(bwi_string_clear) bwi_string lines = {0};
    BWI_SCOPED(bwi_string_clear) bwi_string folded = {0};
    if (*argument == '@')
        BWI_TRY(read_lines(&lines, argument, request, context));
    const bwi_span text =
        bwi_fold_line(&folded, *argument == '@' ? bwi_string_span(&lines) : bwi_span_of(argument));
    if (option == BWI_OPTION_GF) {
        int64_t first = offset;
        BWI_TRY(bwi_parse_generating_function(given, &first, request->problem == BWI_COMMAND_TERM,
                                              text, context));
        request->hidden_terms = offset - first;
        return BW_OK;
    }
    BWI_TRY(bwi_parse_equation(given, &offset, text, initial, context));
    if (request->given[BWI_OPTION_OFFSET] && mpz_cmp_si(request->offset, offset) != 0)
        return BWI_FAIL(context, BW_INVALID,
                        "its initial terms start at the index %" PRId64
                        ", and --offset gives another; leave that out",
                        offset);
    mpz_set_si(request->offset, offset);
    return BW_OK;
}

bw_status bwi_read_given_question(bwi_request *request, bw_context *context)
{
    const bwi_option option = request->given[BWI_OPTION_SIGNATURE] ? BWI_OPTION_SIGNATURE
                              : request->given[BWI_OPTION_GF]      ? BWI_OPTION_GF
                                                                   : BWI_OPTION_EQUATION;
    BWI_SCOPED(bwi_fractions_clear) bwi_fractions initial = {0};
    if (request->given[BWI_OPTION_INITIAL])
        BWI_TRY(bwi_blame(
            read_list(&initial, request->text[BWI_OPTION_INITIAL], &request->input, context),
            "--initial", context));
    return bwi_blame(option == BWI_OPTION_SIGNATURE
                         ? read_signature(request, &initial, context)
                         : read_formula(request, option, &initial, context),
                     BWI_OPTIONS[option].name, context);
}
