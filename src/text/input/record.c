/* What one line is: numbers in order, pairs such as x=7, a row under a header, a header, or a
 * title. */
#include "base/memory.h"
#include "text/bounds.h"
#include "text/input/label.h"
#include "text/input/state.h"
#include "text/names.h"

/* A header may have a column "Run 2", but has no x=7 and no two numbers in a row. */
static bool has_values(const bwi_tokens *tokens)
{
    for (size_t i = 1; i < tokens->count; i++)
        if (bwi_token_is_number(&tokens->items[i]) &&
            (tokens->items[i - 1].is_name || bwi_token_is_number(&tokens->items[i - 1])))
            return true;
    return false;
}

static bool names_field(const bwi_reader *reader, const bwi_token *token)
{
    return token->is_name && bwi_names_a_field(token->text, &reader->fields);
}

/* It starts with a number, or with pairs of which one gives a field a number; or it is one pair. */
static bool is_data(const bwi_reader *reader)
{
    const bwi_tokens *tokens = &reader->tokens;
    if (bwi_token_is_number(&tokens->items[0]) ||
        (tokens->count == 2 && names_field(reader, &tokens->items[0])))
        return true;
    for (size_t i = 0; i + 1 < tokens->count && tokens->items[i].is_name; i += 2)
        if (bwi_token_is_number(&tokens->items[i + 1]) && names_field(reader, &tokens->items[i]))
            return true;
    return false;
}

/* Names that our own JSON and most test data have beside the query. */
static bool is_ignored_name(bwi_span name)
{
    return bwi_span_is(name, "count") || bwi_span_is(name, "id") || bwi_span_is(name, "answer") ||
           bwi_span_is(name, "expected");
}

static bw_status take_pair(const bwi_token **numbers, const bwi_reader *reader, size_t index,
                           uint32_t roles, bw_context *context)
{
    const bwi_fields *fields = &reader->fields;
    const bwi_token *name = &reader->tokens.items[index];
    const size_t field = bwi_field_of_role(fields, bwi_role_named(name->text), roles);
    if (field == fields->count && !is_ignored_name(name->text)) {
        bwi_set_message(context, "'%s' names no field", bwi_show_span(name->text).text);
        bwi_suggest(context, name->text, fields->names, fields->count);
        return bwi_fail_at(BW_INVALID, bwi_token_place(reader, name), context);
    }
    if (index + 1 == reader->tokens.count || name[1].is_name)
        return BWI_FAIL_AT(context, BW_INVALID, bwi_token_place(reader, name), "'%s' has no value",
                           bwi_show_span(name->text).text);
    if (field == fields->count)
        return BW_OK;
    if (numbers[field] != NULL)
        return BWI_FAIL_AT(context, BW_INVALID, bwi_token_place(reader, name), "%s is given twice",
                           fields->names[field]);
    numbers[field] = name + 1;
    return BW_OK;
}

/* Numbers with no name fill the fields that are left, and must fill them all. */
static bw_status take_pairs(bwi_reader *reader, bw_context *context)
{
    const bwi_fields *fields = &reader->fields;
    const bwi_tokens *tokens = &reader->tokens;
    const bwi_comma_use commas = bwi_tokens_join(&reader->tokens, 0);
    const bwi_token *numbers[BWI_MAX_FIELDS] = {NULL}, *unnamed = NULL;
    uint32_t roles = 0;
    for (size_t i = 0; i < tokens->count; i++)
        roles |= tokens->items[i].is_name ? 1U << bwi_role_named(tokens->items[i].text) : 0;
    for (size_t i = 0; i < tokens->count; i++)
        if (tokens->items[i].is_name)
            BWI_TRY(take_pair(numbers, reader, i, roles, context));
    size_t position = 0, filled = 0;
    for (size_t i = 0; i < tokens->count; i += tokens->items[i].is_name ? 2 : 1) {
        if (tokens->items[i].is_name)
            continue;
        unnamed = &tokens->items[i];
        while (position < fields->count && numbers[fields->order[position]] != NULL)
            position++;
        if (!bwi_token_is_number(unnamed))
            return bwi_refuse_word(reader, unnamed, context);
        if (position == fields->count)
            return BWI_FAIL_AT(context, BW_INVALID, bwi_token_place(reader, unnamed),
                               "no field is left for '%s'", bwi_show_span(unnamed->text).text);
        numbers[fields->order[position]] = unnamed;
    }
    for (size_t field = 0; field < fields->count; field++)
        filled += numbers[field] != NULL;
    if (unnamed != NULL && bwi_commas_are_doubtful(commas))
        return bwi_refuse_commas(bwi_lines_place(&reader->lines, commas.joined), context);
    if (unnamed != NULL && filled < fields->count)
        return BWI_FAIL_AT(context, BW_INVALID, bwi_token_place(reader, unnamed),
                           "'%s' needs a name, since the line is not a whole query",
                           bwi_show_span(unnamed->text).text);
    return filled == fields->count ? bwi_gather_query(reader, numbers, context)
                                   : bwi_gather_named(reader, numbers, context);
}

/* Comments are gone, so what starts with # is a spreadsheet's error. */
static bool is_missing_value(bwi_span word)
{
    static const char *const words[] = {"nan", "na", "n/a", "null", "none", "inf", "infinity"};
    for (size_t i = 0; i < BWI_LENGTH(words); i++)
        if (bwi_span_is(bwi_span_trim(word, "+-"), words[i]))
            return true;
    return *word.start == '#';
}

/* 128MB, $7 and lO are words in a sentence, but spoilt numbers in a line as short as a row. */
static size_t count_numbers(const bwi_tokens *tokens, size_t row)
{
    size_t numbers = 0;
    for (size_t i = 0; i < tokens->count; i++) {
        const bwi_span text = tokens->items[i].text;
        if (tokens->count <= row)
            numbers += bwi_starts_like_number(
                           (bwi_span){bwi_span_skip(text, "!$%&*/?@\\^_~"), text.end}) ||
                       bwi_span_skip(text, "0123456789OolI") == text.end;
        else if (bwi_starts_like_number(text))
            numbers += bwi_span_starts_with(text, "0x") ||
                       bwi_span_skip(text, "0123456789+-*^()._eE") == text.end;
    }
    return numbers;
}

bool bwi_could_be_data(const bwi_reader *reader)
{
    const bwi_tokens *tokens = &reader->tokens;
    const bwi_span first = tokens->items[0].text;
    const size_t row = reader->fields.count;
    if (row == 1)
        return tokens->count == 1 || bwi_span_has_any(tokens->line, "0123456789");
    /* One name is what is left of a header. In a list, a1 is more likely a square than a title. */
    if (tokens->count == 1 && bwi_names_a_field(first, &reader->fields))
        return true;
    if (bwi_reads_squares(reader) && tokens->count == 1 && bwi_span_length(first) > 1 &&
        bwi_is_digit(first.start[1]))
        return true;
    return count_numbers(tokens, row) + 1 >= row ||
           (tokens->count == row && is_missing_value(first));
}

static bw_status take_title(bwi_reader *reader, bw_context *context)
{
    const bwi_token *first = &reader->tokens.items[0];
    const bwi_sample *sample = &reader->sample;
    if (bwi_is_strict(&reader->lines) || !reader->allows_title || sample->queries > 0 ||
        sample->held > 0 || sample->has_count)
        return bwi_refuse_word(reader, first, context);
    if (bwi_could_be_data(reader)) {
        const bw_status status = bwi_refuse_word(reader, first, context);
        bwi_extend_message(context,
                           ", so this line may be a title or a %s gone wrong; mend it, or put # "
                           "before it",
                           bwi_row_noun(reader));
        return status;
    }
    return bwi_skip_title(&reader->lines, context);
}

/* Drops the output from "Input: 7 7 10 Output: 515813". */
static void drop_inline_output(bwi_reader *reader)
{
    bwi_tokens *tokens = &reader->tokens;
    for (size_t i = 1; i < tokens->count && i <= 4 * BWI_MAX_FIELDS; i++) {
        const bwi_span text = tokens->items[i].text;
        if (bwi_token_is_number(&tokens->items[i]) || !bwi_token_is_number(&tokens->items[i - 1]))
            continue;
        const bwi_label label = bwi_read_label((bwi_span){text.start, tokens->line.end});
        if (label.kind != BWI_LABEL_OUTPUT)
            continue;
        const bwi_span answer = bwi_span_trim(label.rest, BWI_SPACES);
        if (answer.start == answer.end || bwi_span_skip_digits(answer) != answer.end)
            return;
        bwi_note_output(reader);
        bwi_tokens_split(tokens, (bwi_span){tokens->line.start, text.start});
        return;
    }
}

static bw_status take_data(bwi_reader *reader, bw_context *context)
{
    const bwi_tokens *tokens = &reader->tokens;
    if (!bwi_is_strict(&reader->lines))
        drop_inline_output(reader);
    if (reader->queries == 0 && (tokens->has_names || bwi_span_has_any(tokens->line, "([{<")))
        reader->is_first_row_marked = true;
    if (tokens->has_names)
        return take_pairs(reader, context);
    for (size_t i = 1; i < tokens->count; i++)
        if (!bwi_token_is_number(&tokens->items[i]) &&
            tokens->items[i].joint != BWI_ZERO_WIDTH_SPACE)
            return bwi_refuse_word(reader, &tokens->items[i], context);
    return bwi_gather_numbers(reader, context);
}

bw_status bwi_take_record(bwi_reader *reader, bwi_span text, bw_context *context)
{
    const bwi_tokens *tokens = &reader->tokens;
    bwi_tokens_split(&reader->tokens, bwi_without_comment(text));
    if (tokens->count == 0)
        return BW_OK;
    const bool starts_with_data = is_data(reader);
    if (starts_with_data && tokens->is_cut_short)
        return BWI_FAIL_AT(context, BW_INVALID, bwi_lines_place(&reader->lines, NULL),
                           "this line has over %d numbers; put each query on its own line",
                           BWI_MAX_LINE_TOKENS);
    bool is_taken = false;
    if (!starts_with_data && !has_values(tokens))
        BWI_TRY(bwi_take_header(&is_taken, reader, context));
    /* Words under a sentence that holds the names are one more title. */
    if (!is_taken && reader->header.columns > reader->fields.count &&
        (starts_with_data || reader->header.delimiter != 0 || reader->header_line == 0 ||
         bwi_token_is_number(&tokens->items[tokens->count - 1])))
        BWI_TRY(bwi_take_wide_row(&is_taken, reader, text, context));
    if (is_taken)
        return BW_OK;
    return starts_with_data ? take_data(reader, context) : take_title(reader, context);
}

bool bwi_is_whole_query(bwi_reader *reader, bwi_span text)
{
    bwi_tokens *tokens = &reader->tokens;
    bwi_tokens_split(tokens, bwi_without_comment(text));
    bwi_tokens_join(tokens, reader->fields.count);
    size_t numbers = 0;
    for (size_t i = 0; i < tokens->count; i++) {
        if (!bwi_token_is_number(&tokens->items[i]) && !tokens->items[i].is_name)
            return false;
        numbers += !tokens->items[i].is_name;
    }
    return numbers == reader->fields.count && is_data(reader);
}
