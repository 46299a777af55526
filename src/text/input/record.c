/* What one line is: numbers in order, pairs such as x=7, a row under a header, a header, or a
 * title. */
#include <inttypes.h>

#include "core/memory.h"
#include "text/bounds.h"
#include "text/input/fold.h"
#include "text/input/label.h"
#include "text/input/state.h"
#include "text/names.h"

enum { NOTED_TITLES = 3 };

static bwi_place place_of(const bwi_reader *reader, const bwi_token *token)
{
    return bwi_lines_place(&reader->lines, token->text.start);
}

static bool is_number(const bwi_token *token)
{
    return bwi_starts_like_number(token->text);
}

static bw_status refuse_word(const bwi_reader *reader, const bwi_token *token, bw_context *context)
{
    return BWI_FAIL_AT(context, BW_INVALID, place_of(reader, token), "'%s' is not a number%s",
                       bwi_show_span(token->text).text,
                       *token->text.start == '@' ? ": @FILE works only in arguments" : "");
}

static bool has_names(const bwi_tokens *tokens)
{
    for (size_t i = 0; i < tokens->count; i++)
        if (tokens->items[i].is_name)
            return true;
    return false;
}

/* A header may have a column "Run 2", but has no x=7 and no two numbers in a row. */
static bool has_values(const bwi_tokens *tokens)
{
    for (size_t i = 1; i < tokens->count; i++)
        if (is_number(&tokens->items[i]) &&
            (tokens->items[i - 1].is_name || is_number(&tokens->items[i - 1])))
            return true;
    return false;
}

static bool names_field(const bwi_reader *reader, const bwi_token *token)
{
    return token->is_name && bwi_field_of_role(&reader->fields, bwi_role_named(token->text), 0) <
                                 reader->fields.count;
}

/* It starts with a number, or with pairs of which one gives a field a number. */
static bool is_data(const bwi_reader *reader)
{
    const bwi_tokens *tokens = &reader->tokens;
    if (is_number(&tokens->items[0]))
        return true;
    for (size_t i = 0; i + 1 < tokens->count && tokens->items[i].is_name; i += 2)
        if (is_number(&tokens->items[i + 1]) && names_field(reader, &tokens->items[i]))
            return true;
    return false;
}

/* Drops the output from "Input: 7 7 10 Output: 515813". */
static void drop_inline_output(bwi_reader *reader)
{
    bwi_tokens *tokens = &reader->tokens;
    for (size_t i = 1; i < tokens->count && i <= 4 * BWI_MAX_FIELDS; i++) {
        const bwi_span text = tokens->items[i].text;
        if (is_number(&tokens->items[i]) || !is_number(&tokens->items[i - 1]))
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
        bwi_blame_place(context, place_of(reader, name));
        return BW_INVALID;
    }
    if (index + 1 == reader->tokens.count || name[1].is_name)
        return BWI_FAIL_AT(context, BW_INVALID, place_of(reader, name), "'%s' has no value",
                           bwi_show_span(name->text).text);
    if (field == fields->count)
        return BW_OK;
    if (numbers[field] != NULL)
        return BWI_FAIL_AT(context, BW_INVALID, place_of(reader, name), "%s is given twice",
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
        if (!is_number(unnamed))
            return refuse_word(reader, unnamed, context);
        if (position == fields->count)
            return BWI_FAIL_AT(context, BW_INVALID, place_of(reader, unnamed),
                               "no field is left for '%s'", bwi_show_span(unnamed->text).text);
        numbers[fields->order[position]] = unnamed;
    }
    for (size_t field = 0; field < fields->count; field++)
        filled += numbers[field] != NULL;
    if (unnamed != NULL && bwi_commas_are_doubtful(commas))
        return bwi_refuse_commas(reader, commas.joined, context);
    if (unnamed != NULL && filled < fields->count)
        return BWI_FAIL_AT(context, BW_INVALID, place_of(reader, unnamed),
                           "'%s' needs a name, since the line is not a whole query",
                           bwi_show_span(unnamed->text).text);
    return filled == fields->count ? bwi_gather_query(reader, numbers, context)
                                   : bwi_gather_named(reader, numbers, context);
}

static bw_status read_cell(bwi_token *number, bwi_reader *reader, bwi_span cell, size_t field,
                           bw_context *context)
{
    bwi_tokens_split(&reader->tokens, bwi_without_comment(cell));
    bwi_tokens_join(&reader->tokens, 1);
    if (reader->tokens.count != 1 || reader->tokens.open_brackets != 0)
        return BWI_FAIL_AT(context, BW_INVALID, bwi_lines_place(&reader->lines, cell.start),
                           "the column of %s must hold one number, not '%s'",
                           reader->fields.names[field], bwi_show_span(cell).text);
    *number = reader->tokens.items[0];
    return BW_OK;
}

/* Under a header with further columns, which may be empty or hold any text. */
static bw_status take_cells(bwi_reader *reader, bwi_span text, bw_context *context)
{
    const bwi_header *header = &reader->header;
    bwi_token cells[BWI_MAX_FIELDS];
    const bwi_token *numbers[BWI_MAX_FIELDS] = {NULL};
    bwi_span cell, rest = text;
    for (size_t column = 0; bwi_take_cell(&cell, &rest, header->delimiter); column++) {
        if (column >= header->columns && bwi_span_skip(cell, BWI_SPACES "\"") != cell.end)
            return BWI_FAIL_AT(context, BW_INVALID, bwi_lines_place(&reader->lines, cell.start),
                               "this row has more columns than the header's %zu", header->columns);
        for (size_t field = 0; field < reader->fields.count; field++) {
            if (header->column_of[field] == column) {
                BWI_TRY(read_cell(&cells[field], reader, cell, field, context));
                numbers[field] = &cells[field];
            }
        }
    }
    for (size_t field = 0; field < reader->fields.count; field++)
        if (numbers[field] == NULL)
            return BWI_FAIL_AT(context, BW_INVALID, bwi_lines_place(&reader->lines, text.end),
                               "this row ends before the column of %s",
                               reader->fields.names[field]);
    return bwi_gather_query(reader, numbers, context);
}

/* Sets *is_taken, unless the first row shows that the header was only a title with names in it. */
static bw_status take_wide_row(bool *is_taken, bwi_reader *reader, bwi_span text,
                               bw_context *context)
{
    const bwi_header *header = &reader->header;
    const bwi_tokens *tokens = &reader->tokens;
    const uint64_t header_line = reader->header_line;
    reader->header_line = 0;
    *is_taken = true;
    if (header->delimiter != 0 && bwi_span_has(text, header->delimiter))
        return take_cells(reader, text, context);
    const bwi_comma_use commas = bwi_tokens_join(&reader->tokens, header->columns);
    if (tokens->count == header->columns && !bwi_commas_are_doubtful(commas) &&
        !has_names(tokens)) {
        const bwi_token *numbers[BWI_MAX_FIELDS] = {NULL};
        for (size_t field = 0; field < reader->fields.count; field++)
            numbers[field] = &tokens->items[header->column_of[field]];
        return bwi_gather_query(reader, numbers, context);
    }
    if (header_line == 0 || reader->queries > 0 || bwi_header_reorders(header, &reader->fields))
        return BWI_FAIL_AT(context, BW_INVALID, bwi_lines_place(&reader->lines, NULL),
                           "the header has %zu columns, but this row has %zu", header->columns,
                           tokens->count);
    bwi_note_at(reader->notes, (bwi_place){reader->lines.source.name, header_line, 1},
                "the rows do not fit it, so it is skipped as a title");
    reader->header = (bwi_header){0};
    bwi_tokens_split(&reader->tokens, tokens->line);
    *is_taken = false;
    return BW_OK;
}

static bw_status take_header(bool *is_taken, bwi_reader *reader, bw_context *context)
{
    const bwi_place place = bwi_lines_place(&reader->lines, NULL);
    bwi_header header;
    if (bwi_read_header(&header, &reader->tokens, &reader->fields, context) != BW_OK) {
        bwi_blame_place(context, place);
        return BW_INVALID;
    }
    /* After data, only the same shape again is a header, as where two files were joined. */
    const bool is_plain = header.columns == reader->fields.count;
    *is_taken = header.columns > 0 && reader->sample.held <= 1 &&
                (is_plain || reader->queries == 0 || header.columns == reader->header.columns);
    if (!*is_taken)
        return BW_OK;
    if (reader->header.columns == 0)
        bwi_note_at(reader->notes, place, "'%s' is taken as a header%s",
                    bwi_lines_show(&reader->lines).text,
                    is_plain ? "" : "; columns that name no field are skipped");
    /* A sentence that holds the names does not displace a header proper. */
    if (is_plain || header.delimiter != 0 || reader->header.columns != reader->fields.count) {
        reader->header = header;
        reader->header_line = place.line;
    }
    return BW_OK;
}

/* How many numbers end the line, with or without names. */
static size_t count_last_numbers(const bwi_tokens *tokens)
{
    size_t numbers = 0;
    for (size_t i = tokens->count; i > 0; i--) {
        const bwi_token *token = &tokens->items[i - 1];
        if (is_number(token) ? token->is_name
                             : !token->is_name || bwi_role_named(token->text) == BWI_ROLE_NONE)
            break;
        numbers += is_number(token);
    }
    return numbers;
}

static bool is_missing_value(bwi_span word)
{
    static const char *const words[] = {"nan", "na", "n/a", "null", "none", "inf", "infinity"};
    for (size_t i = 0; i < BWI_LENGTH(words); i++)
        if (bwi_span_is(bwi_span_trim(word, "+-"), words[i]))
            return true;
    return false;
}

/* A row whose first cell is spoilt, as in NaN,7,10, must not pass for a title. */
static bool is_spoilt_row(const bwi_reader *reader)
{
    const bwi_tokens *tokens = &reader->tokens;
    const bwi_token *last = &tokens->items[tokens->count - 1];
    if (is_missing_value(tokens->items[0].text) && tokens->count == reader->fields.count)
        return true;
    const size_t numbers = count_last_numbers(tokens);
    return numbers > 0 && numbers + 1 >= reader->fields.count &&
           (reader->header.columns > 0 || bwi_is_one_of(last->joint, ",;\t"));
}

static bw_status take_title(bwi_reader *reader, bw_context *context)
{
    const bwi_token *first = &reader->tokens.items[0];
    const bwi_sample *sample = &reader->sample;
    if (!reader->allows_title || sample->queries > 0 || sample->held > 0 || sample->has_count ||
        !bwi_could_be_title(reader->tokens.line) || is_spoilt_row(reader))
        return refuse_word(reader, first, context);
    if (reader->fields.count >= 3 && count_last_numbers(&reader->tokens) == reader->fields.count)
        return BWI_FAIL_AT(context, BW_INVALID, place_of(reader, first),
                           "'%s' may be a title or a query; remove the words, or put # before them",
                           bwi_lines_show(&reader->lines).text);
    if (++reader->titles > BWI_MAX_TITLE_LINES)
        return BWI_FAIL_AT(context, BW_INVALID, place_of(reader, first),
                           "more than %d lines are text and not numbers", BWI_MAX_TITLE_LINES);
    if (reader->titles <= NOTED_TITLES)
        bwi_note_title(reader->notes, &reader->lines);
    else if (reader->titles == NOTED_TITLES + 1)
        bwi_note_at(reader->notes, place_of(reader, first), "skipped more text above the data");
    return BW_OK;
}

static bw_status take_data(bwi_reader *reader, bw_context *context)
{
    const bwi_tokens *tokens = &reader->tokens;
    drop_inline_output(reader);
    if (has_names(tokens))
        return take_pairs(reader, context);
    for (size_t i = 1; i < tokens->count; i++)
        if (!is_number(&tokens->items[i]) && tokens->items[i].joint != BWI_ZERO_WIDTH_SPACE)
            return refuse_word(reader, &tokens->items[i], context);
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
        BWI_TRY(take_header(&is_taken, reader, context));
    /* Words under a sentence that holds the names are one more title. */
    if (!is_taken && reader->header.columns > reader->fields.count &&
        (starts_with_data || reader->header.delimiter != 0 || reader->header_line == 0 ||
         is_number(&tokens->items[tokens->count - 1])))
        BWI_TRY(take_wide_row(&is_taken, reader, text, context));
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
        if (!is_number(&tokens->items[i]) && !tokens->items[i].is_name)
            return false;
        numbers += !tokens->items[i].is_name;
    }
    return numbers == reader->fields.count && is_data(reader);
}
