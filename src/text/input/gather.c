/* From numbers to queries: one a line, perhaps after a count, or a single one spread over lines. */
#include "text/input/state.h"

static const char COMMA_ADVICE[] = "write numbers without commas, or put a space after each comma "
                                   "that parts two";

bw_status bwi_refuse_commas(const bwi_reader *reader, bwi_place place)
{
    return BWI_REFUSE_AT(&reader->lines, place,
                         "separators here may mark thousands or part numbers; %s", COMMA_ADVICE);
}

/* Starts a message: the line has `found` numbers, and should have others. */
static void say_amount(const bwi_reader *reader, size_t found)
{
    bwi_set_message(reader->lines.context, "a %s is %s, but this line has %zu", reader->noun,
                    bwi_show_fields(&reader->fields).text, found);
}

/* What is held is no query, even with the current line if `with_line`. */
static bw_status refuse_held(const bwi_reader *reader, bool with_line)
{
    const bwi_sample *sample = &reader->sample;
    say_amount(reader, sample->first_held);
    if (with_line)
        bwi_extend_message(reader->lines.context,
                           ", and line %" PRIu64 " makes too many; a %s may be spread over lines "
                           "only if it is the whole input",
                           reader->lines.number, reader->noun);
    else if (sample->held > sample->first_held)
        bwi_extend_message(reader->lines.context, ", and the whole input only %zu", sample->held);
    if (sample->commas.joined != NULL)
        bwi_extend_message(reader->lines.context, " (commas were taken to mark thousands; %s)",
                           COMMA_ADVICE);
    return bwi_blame_place(BW_INVALID, reader->held[0].place, reader->lines.context);
}

static bw_status refuse_unnamed(const bwi_reader *reader)
{
    const int missing = __builtin_ctz(~reader->sample.named);
    const int present = __builtin_ctz(reader->sample.named);
    return BWI_REFUSE_AT(&reader->lines, reader->held[present].place, "this %s has no %s",
                         reader->noun, reader->fields.names[missing]);
}

static bw_status refuse_amount(const bwi_reader *reader, bwi_comma_use commas)
{
    const bwi_tokens *tokens = &reader->tokens;
    const size_t wanted = reader->fields.count;
    if (commas.joined != NULL)
        return bwi_refuse_commas(reader, bwi_lines_place(&reader->lines, commas.joined));
    say_amount(reader, tokens->count);
    const bwi_token *last = &tokens->items[tokens->count - 1];
    if (tokens->count < wanted)
        return bwi_lines_blame(BW_INVALID, &reader->lines, last->text.end);
    if (bwi_span_length(last->text) == 3 && (last->joint == ',' || *last->text.start == '0'))
        bwi_extend_message(reader->lines.context, "; write thousands without separators");
    else if (bwi_reads_squares(reader) && reader->queries == 0)
        bwi_extend_message(reader->lines.context, "; if it gives the board's size, remove it");
    return bwi_lines_blame(BW_INVALID, &reader->lines, tokens->items[wanted].text.start);
}

bw_status bwi_refuse_word(const bwi_reader *reader, const bwi_token *token)
{
    return BWI_REFUSE(&reader->lines, token->text.start, "'%s' is not a number%s",
                      bwi_show(token->text).text,
                      *token->text.start == '@' ? ": @FILE works only in arguments" : "");
}

/* The field of the number at a position of a line. */
static size_t field_at(const bwi_reader *reader, size_t position)
{
    return (reader->header.columns > 0 ? reader->header.order : reader->fields.order)[position];
}

static bw_status deliver(bwi_reader *reader, bwi_place place)
{
    bwi_sample *sample = &reader->sample;
    if (sample->has_count && sample->queries == sample->count)
        return BWI_REFUSE_AT(&reader->lines, place,
                             "line %" PRIu64 " gives a count of %" PRIu64
                             ", and this %s is one more",
                             sample->count_place.line, sample->count, reader->noun);
    if (bwi_row_check_ranges(&reader->row, &reader->fields, reader->lines.context) != BW_OK)
        return bwi_blame_place(BW_INVALID, place, reader->lines.context);
    if (reader->queries++ == 0 && reader->row.values[0].kind == BWI_VALUE_WORD)
        reader->first_word = reader->row.values[0].word;
    sample->queries++;
    sample->held = 0;
    sample->named = 0;
    reader->row.line = place.line;
    reader->has_row = true;
    return BW_OK;
}

/* The lone number that is held turns out to be a count. */
static bw_status take_count(bwi_reader *reader)
{
    const bwi_held_number *held = &reader->held[0];
    const bwi_span text = bwi_string_span(&held->text);
    bwi_value *count = &reader->row.values[0];
    if (bwi_is_strict(&reader->lines))
        return BWI_REFUSE_AT(&reader->lines, held->place,
                             "'%s' is no %s, and under --strict no line is a count",
                             bwi_show(text).text, reader->noun);
    if (reader->sample.could_be_row)
        return bwi_refuse_commas(reader, held->place);
    if (bwi_parse_expression(count, text, BWI_POWERS_WRITTEN, reader->lines.context) != BW_OK ||
        count->kind != BWI_VALUE_WORD || count->word < 0)
        return BWI_REFUSE_AT(&reader->lines, held->place, "'%s' is neither a %s nor a count",
                             bwi_show(text).text, reader->noun);
    reader->sample =
        (bwi_sample){.has_count = true, .count = (uint64_t)count->word, .count_place = held->place};
    return BW_OK;
}

/* A new query begins on this line, so whatever is held must be its count. */
static bw_status begin_query(bwi_reader *reader)
{
    if (reader->sample.named != 0)
        return refuse_unnamed(reader);
    if (reader->sample.held == 0)
        return BW_OK;
    return reader->sample.held == 1 ? take_count(reader) : refuse_held(reader, true);
}

bw_status bwi_gather_query(bwi_reader *reader, const bwi_token *const *numbers)
{
    bw_context *context = reader->lines.context;
    BWI_TRY(begin_query(reader));
    for (size_t i = 0; i < reader->fields.count; i++) {
        const size_t field = reader->fields.order[i];
        bwi_span text;
        bw_status status = bwi_token_number(&text, &reader->scratch, numbers[field], context);
        if (status == BW_OK)
            status = bwi_row_parse_field(&reader->row, field, text, &reader->fields, context);
        BWI_TRY(bwi_lines_blame(status, &reader->lines, numbers[field]->text.start));
    }
    return deliver(reader, bwi_lines_place(&reader->lines, NULL));
}

/* Takes one separator, and digits that fit a word. A comma before three digits may mark
 * thousands, so it is not plain. */
static bool take_plain_number(bwi_value *value, bwi_span *rest, bool is_first)
{
    const bool follows_comma = !is_first && *rest->start == ',';
    if (!is_first && !follows_comma && *rest->start != ' ' && *rest->start != '\t')
        return false;
    const char *start = rest->start + !is_first, *at = start;
    int64_t word = 0;
    for (; at < rest->end && at - start < BWI_WORD_DIGITS && bwi_is_digit(*at); at++)
        word = word * 10 + (*at - '0');
    bwi_value_set_word(value, word);
    rest->start = at;
    return at > start && !(follows_comma && at - start == 3);
}

void bwi_gather_plain_line(bwi_reader *reader)
{
    if (reader->sample.held > 0 || reader->header.columns > reader->fields.count)
        return;
    bwi_span rest = reader->lines.text;
    for (size_t i = 0; i < reader->fields.count; i++) {
        bwi_value *value = &reader->row.values[field_at(reader, i)];
        if (rest.start == rest.end || !take_plain_number(value, &rest, i == 0) ||
            value->word < reader->fields.origin)
            return;
    }
    if (rest.start == rest.end)
        deliver(reader, bwi_lines_place(&reader->lines, NULL));
}

static bw_status hold(bwi_reader *reader, size_t slot, const bwi_token *token)
{
    bwi_held_number *held = &reader->held[slot];
    bwi_span text;
    held->place = bwi_lines_place(&reader->lines, token->text.start);
    if (bwi_token_number(&text, &reader->scratch, token, reader->lines.context) != BW_OK)
        return bwi_blame_place(BW_INVALID, held->place, reader->lines.context);
    bwi_string_reset(&held->text);
    bwi_string_append(&held->text, text);
    reader->sample.held++;
    return BW_OK;
}

static bw_status deliver_held(bwi_reader *reader)
{
    bwi_place first = reader->held[0].place;
    for (size_t slot = 0; slot < reader->fields.count; slot++) {
        const bwi_held_number *held = &reader->held[slot];
        const size_t field = reader->sample.named != 0 ? slot : field_at(reader, slot);
        const bw_status status =
            bwi_row_parse_field(&reader->row, field, bwi_string_span(&held->text), &reader->fields,
                                reader->lines.context);
        BWI_TRY(bwi_blame_place(status, held->place, reader->lines.context));
        first = held->place.line < first.line ? held->place : first;
    }
    return deliver(reader, first);
}

bw_status bwi_gather_named(bwi_reader *reader, const bwi_token *const *numbers)
{
    bwi_sample *sample = &reader->sample;
    if (sample->named == 0)
        BWI_TRY(begin_query(reader));
    for (size_t field = 0; field < reader->fields.count; field++)
        if (numbers[field] != NULL && (sample->named >> field & 1) != 0)
            return refuse_unnamed(reader);
    for (size_t field = 0; field < reader->fields.count; field++) {
        if (numbers[field] != NULL) {
            BWI_TRY(hold(reader, field, numbers[field]));
            sample->named |= 1U << field;
        }
    }
    return sample->held == reader->fields.count ? deliver_held(reader) : BW_OK;
}

/* Several lines such as 100,200 are more likely rows of the wrong length, and so is one that could
 * be a row under a count. */
static bool are_more_likely_rows(const bwi_sample *sample, bwi_comma_use commas)
{
    if (sample->could_be_row && sample->held == 1)
        return true;
    return commas.joined != NULL && sample->commas.joined != NULL && !commas.is_plain &&
           !sample->commas.is_plain;
}

/* A line of too few numbers, at the start of a sample. It had `apart` before any were joined. */
static bw_status hold_line(bwi_reader *reader, bwi_comma_use commas, size_t apart)
{
    const bwi_tokens *tokens = &reader->tokens;
    bwi_sample *sample = &reader->sample;
    sample->could_be_row =
        apart >= reader->fields.count && (commas.joined != NULL || sample->held == 0);
    if (are_more_likely_rows(sample, commas))
        return bwi_refuse_commas(reader, bwi_lines_place(&reader->lines, commas.joined));
    if (sample->held == 1 && tokens->count > 1 && !reader->fields.is_ordered &&
        reader->header.columns == 0) {
        say_amount(reader, tokens->count);
        bwi_extend_message(reader->lines.context,
                           "; if line %" PRIu64 " is no count but part of the query, give the "
                           "order of the numbers with --fields",
                           reader->held[0].place.line);
        return bwi_lines_blame(BW_INVALID, &reader->lines, NULL);
    }
    /* Past the plane, short lines are more likely the points of another dimension. */
    if (bwi_count_axes(&reader->fields) > 2 && tokens->count > 1)
        return refuse_amount(reader, commas);
    if (sample->held + tokens->count > reader->fields.count)
        return refuse_held(reader, true);
    if (sample->held == 0)
        sample->first_held = tokens->count;
    for (size_t i = 0; i < tokens->count; i++)
        BWI_TRY(hold(reader, sample->held, &tokens->items[i]));
    sample->open_brackets += tokens->open_brackets;
    sample->commas = (bwi_comma_use){commas.joined != NULL ? commas.joined : sample->commas.joined,
                                     commas.splits || sample->commas.splits,
                                     commas.is_plain || sample->commas.is_plain};
    return BW_OK;
}

bw_status bwi_gather_numbers(bwi_reader *reader)
{
    bwi_tokens *tokens = &reader->tokens;
    const bwi_sample *sample = &reader->sample;
    const size_t wanted = reader->fields.count;
    if (sample->named != 0)
        return refuse_unnamed(reader);
    const size_t apart = tokens->count;
    /* A title may be the spoilt first line of a spread query, so 1,234 must not make up for it. */
    const bool completes = sample->held > 1 && reader->lines.titles == 0;
    const bwi_comma_use commas =
        bwi_tokens_join(tokens, completes ? wanted - sample->held : wanted);
    const bool is_table_row = sample->held == 0 && reader->header.delimiter != 0 &&
                              bwi_span_has(tokens->line, reader->header.delimiter) &&
                              commas.joined == NULL;
    if (tokens->count < wanted && sample->queries == 0 && !sample->has_count && !is_table_row)
        return hold_line(reader, commas, apart);
    if (tokens->count != wanted || bwi_commas_are_doubtful(commas))
        return refuse_amount(reader, commas);
    if (tokens->open_brackets != 0 || tokens->closes_first)
        return BWI_REFUSE(&reader->lines, tokens->bracket, "this bracket has no partner");
    const bwi_token *numbers[BWI_MAX_FIELDS] = {NULL};
    for (size_t i = 0; i < wanted; i++)
        numbers[field_at(reader, i)] = &tokens->items[i];
    return bwi_gather_query(reader, numbers);
}

bool bwi_sample_goes_on(const bwi_reader *reader)
{
    const bwi_sample *sample = &reader->sample;
    return sample->has_count ? sample->queries < sample->count
                             : sample->held == 1 && sample->named == 0;
}

bw_status bwi_end_sample(bwi_reader *reader)
{
    const bwi_sample *sample = &reader->sample;
    if (sample->named != 0)
        return refuse_unnamed(reader);
    if (bwi_reads_squares(reader) && sample->held == 1 && reader->lines.titles == 0 &&
        bwi_span_is(bwi_string_span(&reader->held[0].text), "0"))
        BWI_TRY(take_count(reader));
    if (sample->held > 0) {
        if (sample->held < reader->fields.count)
            return refuse_held(reader, false);
        if (bwi_commas_are_doubtful(sample->commas))
            return bwi_refuse_commas(reader, reader->held[0].place);
        if (sample->open_brackets != 0)
            return BWI_REFUSE_AT(&reader->lines, reader->held[0].place,
                                 "a bracket in this %s has no partner", reader->noun);
        BWI_TRY(deliver_held(reader));
    }
    if (sample->has_count && sample->queries < sample->count)
        return BWI_REFUSE_AT(&reader->lines, sample->count_place,
                             "the count is %" PRIu64 ", but only %" PRIu64 " follow%s",
                             sample->count, sample->queries, sample->queries == 1 ? "s" : "");
    if (sample->queries > 0)
        reader->answers_due = sample->queries;
    reader->sample = (bwi_sample){0};
    return BW_OK;
}
