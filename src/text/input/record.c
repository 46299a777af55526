/* What one line is: numbers in order, pairs such as x=7, a row under a header, a header, or a
 * title. */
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
    return token->is_name && bwi_field_of_role(&reader->fields, bwi_role_named(token->text), 0) <
                                 reader->fields.count;
}

/* It starts with a number, or with pairs of which one gives a field a number. */
static bool is_data(const bwi_reader *reader)
{
    const bwi_tokens *tokens = &reader->tokens;
    if (bwi_token_is_number(&tokens->items[0]))
        return true;
    for (size_t i = 0; i + 1 < tokens->count && tokens->items[i].is_name; i += 2)
        if (bwi_token_is_number(&tokens->items[i + 1]) && names_field(reader, &tokens->items[i]))
            return true;
    return false;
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
    drop_inline_output(reader);
    if (tokens->has_names)
        return bwi_take_pairs(reader, context);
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
    return starts_with_data ? take_data(reader, context) : bwi_take_title(reader, context);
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
