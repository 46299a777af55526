/* Text above the data: skipped, unless it could be data gone wrong. */
#include "core/memory.h"
#include "text/bounds.h"
#include "text/input/label.h"
#include "text/input/state.h"
#include "text/names.h"

enum { NOTED_TITLES = 3 };

/* How many numbers end the line, with or without names. */
static size_t count_last_numbers(const bwi_tokens *tokens)
{
    size_t numbers = 0;
    for (size_t i = tokens->count; i > 0; i--) {
        const bwi_token *token = &tokens->items[i - 1];
        if (bwi_token_is_number(token)
                ? token->is_name
                : !token->is_name || bwi_role_named(token->text) == BWI_ROLE_NONE)
            break;
        numbers += bwi_token_is_number(token);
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

bw_status bwi_take_title(bwi_reader *reader, bw_context *context)
{
    const bwi_token *first = &reader->tokens.items[0];
    const bwi_sample *sample = &reader->sample;
    if (!reader->allows_title || sample->queries > 0 || sample->held > 0 || sample->has_count ||
        !bwi_could_be_title(reader->tokens.line) || is_spoilt_row(reader))
        return bwi_refuse_word(reader, first, context);
    if (reader->fields.count >= 3 && count_last_numbers(&reader->tokens) == reader->fields.count)
        return BWI_FAIL_AT(context, BW_INVALID, bwi_token_place(reader, first),
                           "'%s' may be a title or a query; remove the words, or put # before them",
                           bwi_lines_show(&reader->lines).text);
    if (++reader->titles > BWI_MAX_TITLE_LINES)
        return BWI_FAIL_AT(context, BW_INVALID, bwi_token_place(reader, first),
                           "more than %d lines are text and not numbers", BWI_MAX_TITLE_LINES);
    if (reader->titles <= NOTED_TITLES)
        bwi_note_title(reader->notes, &reader->lines);
    else if (reader->titles == NOTED_TITLES + 1)
        bwi_note_at(reader->notes, bwi_token_place(reader, first),
                    "skipped more text above the data");
    return BW_OK;
}
