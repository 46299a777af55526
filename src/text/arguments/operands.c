#include "text/arguments/stages.h"

static bw_status read_shortest(bwi_request *request, bw_context *context)
{
    const bwi_option rival =
        request->given[BWI_OPTION_TABLE] ? BWI_OPTION_TABLE : BWI_OPTION_AT_MOST;
    if (request->given[rival])
        return BWI_FAIL(context, BW_INVALID, "shortest and %s contradict each other; give one",
                        BWI_OPTIONS[rival].name);
    request->shortest = true;
    return BW_OK;
}

static bw_status read_operand(bwi_request *request, bwi_string *text, size_t position,
                              bw_context *context)
{
    const char *const shortest = "shortest", *word = request->words[position];
    const size_t field = request->fields.order[position];
    const bool may_be_shortest =
        request->fields.roles[field] == BWI_ROLE_K && request->command != BWI_COMMAND_VERIFY;
    if (may_be_shortest && strcmp(word, shortest) == 0)
        return read_shortest(request, context);
    BWI_TRY(bwi_expand_argument(text, word, &request->input, context));
    const bw_status status =
        bwi_row_parse_field(&request->row, field, bwi_string_span(text), &request->fields, context);
    if (status != BW_OK && may_be_shortest && bwi_nearest(bwi_span_of(word), &shortest, 1) != NULL)
        bwi_suggest(context, bwi_span_of(word), &shortest, 1);
    if (status != BW_OK && *word == '@')
        bwi_blame(context, bwi_show_name(word).text);
    return status;
}

static bw_status refuse_amount(const bwi_request *request, bw_context *context)
{
    bwi_set_message(context, "%s takes ", BWI_COMMANDS[request->problem].name);
    bwi_fields_describe(context, &request->fields);
    bwi_extend_message(context, ", but %zu %s given", request->word_count,
                       request->word_count == 1 ? "was" : "were");
    for (size_t i = 0; i < request->word_count; i++) {
        const bwi_span word = bwi_span_of(request->words[i]);
        if (bwi_span_starts_with(word, "–") || bwi_span_starts_with(word, "—")) {
            bwi_extend_message(context,
                               "; '%s' starts with a dash, where an option has two hyphens",
                               bwi_show_span(word).text);
            break;
        }
    }
    return BW_INVALID;
}

bw_status bwi_read_operands(bwi_request *request, bw_context *context)
{
    const bool is_counting = BWI_COMMANDS[request->command].kind == BWI_COUNTING;
    if (request->word_count == 0 || !(is_counting || request->command == BWI_COMMAND_VERIFY))
        return BW_OK;
    if (request->word_count != request->fields.count)
        return refuse_amount(request, context);
    if (request->given[BWI_OPTION_INPUT])
        return BWI_FAIL(context, BW_INVALID, "numbers and --input contradict each other; give one");
    bwi_string text = {0};
    bw_status status = BW_OK;
    for (size_t i = 0; i < request->word_count && status == BW_OK; i++)
        status = read_operand(request, &text, i, context);
    bwi_string_clear(&text);
    BWI_TRY(status);
    request->has_row = true;
    return bwi_row_check_ranges(&request->row, &request->fields, context);
}

/* Paths on a map, or off a finite board, need no N and M. */
static bool defaults_to_far_corner(const bwi_request *request)
{
    const bool *given = request->given;
    return request->problem == BWI_COMMAND_PATHS && !given[BWI_OPTION_INPUT] &&
           !given[BWI_OPTION_DIR] && !given[BWI_OPTION_ANSWERS] && request->width > 0 &&
           (given[BWI_OPTION_MAP] || given[BWI_OPTION_TO] || given[BWI_OPTION_CLAIM]);
}

bw_status bwi_settle_query(bwi_request *request, bw_context *context)
{
    if (!request->has_row && defaults_to_far_corner(request)) {
        const int64_t origin = request->fields.origin;
        bwi_value_set_word(&request->row.values[BWI_PATHS_N], request->width - 1 + origin);
        bwi_value_set_word(&request->row.values[BWI_PATHS_M], request->height - 1 + origin);
        request->has_row = true;
    }
    if (!request->has_row && request->given[BWI_OPTION_CLAIM])
        return refuse_amount(request, context);
    return BW_OK;
}
