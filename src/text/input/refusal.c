/* The causes that several stages of the reader give. */
#include <inttypes.h>

#include "text/input/state.h"

static const char COMMA_ADVICE[] = "write numbers without commas, or put a space after each comma "
                                   "that parts two";

const char *bwi_row_noun(const bwi_reader *reader)
{
    return bwi_reads_squares(reader) ? "square" : "query";
}

bw_status bwi_refuse_commas_at(bwi_place place, bw_context *context)
{
    return BWI_FAIL_AT(context, BW_INVALID, place,
                       "commas here may mark thousands or part numbers; %s", COMMA_ADVICE);
}

bw_status bwi_refuse_commas(const bwi_reader *reader, const char *at, bw_context *context)
{
    return bwi_refuse_commas_at(bwi_lines_place(&reader->lines, at), context);
}

void bwi_say_amount(const bwi_reader *reader, size_t found, bw_context *context)
{
    bwi_set_message(context, "a %s is ", bwi_row_noun(reader));
    bwi_fields_describe(context, &reader->fields);
    bwi_extend_message(context, ", but this line has %zu", found);
}

bw_status bwi_refuse_held(const bwi_reader *reader, bool with_line, bw_context *context)
{
    const bwi_sample *sample = &reader->sample;
    bwi_say_amount(reader, sample->first_held, context);
    if (with_line)
        bwi_extend_message(context,
                           ", and line %" PRIu64 " makes too many; a %s may be spread over lines "
                           "only if it is the whole input",
                           reader->lines.number, bwi_row_noun(reader));
    else if (sample->held > sample->first_held)
        bwi_extend_message(context, ", and the whole input only %zu", sample->held);
    if (sample->commas.joined != NULL)
        bwi_extend_message(context, " (commas were taken to mark thousands; %s)", COMMA_ADVICE);
    return bwi_fail_at(BW_INVALID, reader->held[0].place, context);
}

bw_status bwi_refuse_unnamed(const bwi_reader *reader, bw_context *context)
{
    size_t missing = 0, present = 0;
    while ((reader->sample.named >> missing & 1) != 0)
        missing++;
    while ((reader->sample.named >> present & 1) == 0)
        present++;
    return BWI_FAIL_AT(context, BW_INVALID, reader->held[present].place, "this %s has no %s",
                       bwi_row_noun(reader), reader->fields.names[missing]);
}

bw_status bwi_refuse_amount(const bwi_reader *reader, bwi_comma_use commas, bw_context *context)
{
    const bwi_tokens *tokens = &reader->tokens;
    const size_t wanted = reader->fields.count;
    if (commas.joined != NULL)
        return bwi_refuse_commas(reader, commas.joined, context);
    bwi_say_amount(reader, tokens->count, context);
    if (tokens->count < wanted)
        return bwi_fail_at(
            BW_INVALID, bwi_lines_place(&reader->lines, tokens->items[tokens->count - 1].text.end),
            context);
    const bwi_token *last = &tokens->items[tokens->count - 1];
    if (bwi_span_length(last->text) == 3 && (last->joint == ',' || *last->text.start == '0'))
        bwi_extend_message(context, "; write thousands without separators");
    else if (bwi_reads_squares(reader) && reader->queries == 0)
        bwi_extend_message(context, "; if it gives the board's size, remove it");
    return bwi_fail_at(BW_INVALID,
                       bwi_lines_place(&reader->lines, tokens->items[wanted].text.start), context);
}

bw_status bwi_refuse_word(const bwi_reader *reader, const bwi_token *token, bw_context *context)
{
    return BWI_FAIL_AT(context, BW_INVALID, bwi_token_place(reader, token),
                       "'%s' is not a number%s", bwi_show_span(token->text).text,
                       *token->text.start == '@' ? ": @FILE works only in arguments" : "");
}
