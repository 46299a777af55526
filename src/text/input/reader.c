/* Finds the data among what was pasted with it: labels, code fences, outputs and explanations. */
#include "text/input/reader.h"

#include "text/input/state.h"

bw_status bwi_reader_open(bwi_reader **reader, const char *path, const bwi_fields *fields,
                          const bwi_input_options *options, bw_context *context)
{
    bwi_lines lines;
    BWI_TRY(bwi_lines_open(&lines, path, options, context));
    *reader = bwi_new(1, sizeof **reader);
    **reader =
        (bwi_reader){.lines = lines, .fields = *fields, .allows_title = true, .first_word = -1};
    (*reader)->noun = bwi_reads_squares(*reader) ? "square" : "query";
    bwi_row_init(&(*reader)->row);
    return BW_OK;
}

void bwi_reader_close(bwi_reader **reader)
{
    if (*reader == NULL)
        return;
    bwi_lines_close(&(*reader)->lines);
    bwi_tokens_clear(&(*reader)->tokens);
    bwi_string_clear(&(*reader)->scratch);
    for (size_t i = 0; i < BWI_MAX_FIELDS; i++)
        bwi_string_clear(&(*reader)->held[i].text);
    bwi_row_clear(&(*reader)->row);
    bwi_free(*reader);
}

void bwi_reader_on_wait(bwi_reader *reader, bwi_wait_fn wait, void *data)
{
    reader->lines.source.wait = wait;
    reader->lines.source.wait_data = data;
}

double bwi_reader_fraction(const bwi_reader *reader)
{
    const bwi_lines *lines = &reader->lines;
    return bwi_source_fraction(&lines->source, lines->bytes.length - lines->used);
}

bool bwi_reader_starts_bare(const bwi_reader *reader)
{
    return reader->header.columns == 0 && !reader->sample.has_count && !reader->is_first_row_marked;
}

static void resume_input(bwi_reader *reader)
{
    reader->section = BWI_IN_INPUT;
    reader->allows_title = true;
    reader->answers_due = reader->stray_numbers = 0;
}

/* How many numbers end the line, with or without names. None, if `needs_all` and they are not all
 * that it has. */
static size_t count_last_numbers(const bwi_tokens *tokens, bool needs_all)
{
    size_t numbers = 0;
    for (size_t i = tokens->count; i-- > 0;) {
        if (!bwi_token_is_number(&tokens->items[i]) && !tokens->items[i].is_name)
            return needs_all ? 0 : numbers;
        numbers += !tokens->items[i].is_name;
    }
    return numbers;
}

/* Whether the text, taken as a record, would be a whole query. It becomes the reader's tokens. */
static bool is_whole_query(bwi_reader *reader, bwi_span text)
{
    bwi_tokens_split(&reader->tokens, bwi_without_comment(text));
    bwi_tokens_join(&reader->tokens, reader->fields.count);
    return count_last_numbers(&reader->tokens, true) == reader->fields.count && bwi_is_data(reader);
}

/* Once each query has had its answer, lines in the shape of a query are never dropped unasked. */
static bw_status take_output_line(bwi_reader *reader, bwi_span text)
{
    text = bwi_span_trim(bwi_without_comment(text), BWI_SPACES);
    const bool is_query = is_whole_query(reader, text);
    if (reader->tokens.count == 0 || reader->section == BWI_IN_REMARK)
        return BW_OK;
    if (reader->answers_due > 0) {
        reader->answers_due--;
        return BW_OK;
    }
    if (is_query && reader->fields.count > 1 && reader->section == BWI_IN_OUTPUT) {
        resume_input(reader);
        return bwi_take_record(reader, text);
    }
    if (!bwi_starts_like_number(text))
        reader->section = BWI_IN_PROSE;
    const size_t numbers =
        reader->section == BWI_IN_PROSE ? count_last_numbers(&reader->tokens, false) : 0;
    reader->stray_numbers = numbers == 0 ? 0 : reader->stray_numbers + numbers;
    const size_t row = reader->fields.count;
    if (reader->stray_numbers < row &&
        !(row > 1 && reader->tokens.count == row && bwi_could_be_data(reader)))
        return BW_OK;
    return BWI_REFUSE(&reader->lines, text.start,
                      "this looks like a query, but stands in pasted output; put a line "
                      "'Input:' before it, or remove it");
}

/* What the label means where it stands. A heading is a mere comment outside a pasted page, and a
 * remark is one only after an output. */
static bwi_label_kind meaning_of(bwi_reader *reader, bwi_label label)
{
    const bool in_input = reader->section == BWI_IN_INPUT;
    const bwi_label_kind passed_over = BWI_LABEL_BUTTON;
    const bool is_alone = bwi_span_has_only(label.rest, BWI_SPACES);
    if (label.kind == BWI_LABEL_NONE || (label.is_heading && !is_alone))
        return BWI_LABEL_NONE;
    if (label.kind == BWI_LABEL_INPUT)
        reader->has_input_label = true;
    if (label.kind == BWI_LABEL_REMARK && in_input)
        return BWI_LABEL_NONE;
    if (label.is_heading && in_input &&
        !(label.kind == BWI_LABEL_OUTPUT && reader->has_input_label && !bwi_sample_goes_on(reader)))
        return passed_over;
    if (label.kind == BWI_LABEL_CASE && !in_input)
        return is_alone || is_whole_query(reader, label.rest) ? BWI_LABEL_CASE : passed_over;
    return label.kind;
}

static bw_status follow_label(bwi_reader *reader, bwi_label_kind kind)
{
    const bool in_input = reader->section == BWI_IN_INPUT;
    if (kind == BWI_LABEL_REMARK) {
        reader->section = BWI_IN_REMARK;
    } else if (kind == BWI_LABEL_OUTPUT && in_input) {
        BWI_TRY(bwi_end_sample(reader));
        reader->section = BWI_IN_OUTPUT;
        bwi_note_output(&reader->lines);
    } else if (kind == BWI_LABEL_INPUT || kind == BWI_LABEL_CASE) {
        if (in_input && !bwi_sample_goes_on(reader))
            BWI_TRY(bwi_end_sample(reader));
        if (in_input)
            reader->allows_title = reader->allows_title && reader->queries == 0;
        else if (kind == BWI_LABEL_INPUT || reader->answers_due == 0)
            resume_input(reader);
    }
    return BW_OK;
}

/* Where the first of "[7,7,10], [1,7,6]" ends; the text's end if it has no such groups. */
static const char *end_of_group(bwi_reader *reader, bwi_span text)
{
    if (text.start == text.end || bwi_is_digit(*text.start) || reader->fields.count == 1 ||
        reader->header.columns > reader->fields.count)
        return text.end;
    const char *end = bwi_span_until(text, "])}#/").end;
    if (end == text.end || bwi_is_one_of(*end++, "#/"))
        return text.end;
    const char *next = bwi_span_skip((bwi_span){end, text.end}, BWI_SPACES ",;");
    const bool has_next = next < text.end && bwi_is_one_of(*next, "[({");
    return has_next && is_whole_query(reader, (bwi_span){text.start, end}) ? end : text.end;
}

static bw_status take_text(bwi_reader *reader, bwi_span text)
{
    if (reader->section != BWI_IN_INPUT)
        return take_output_line(reader, text);
    const char *end = end_of_group(reader, text);
    reader->unread = (bwi_span){end, text.end};
    return bwi_take_record(reader, (bwi_span){text.start, end});
}

static bw_status take_line(bwi_reader *reader)
{
    const bwi_span line = reader->lines.text;
    if (reader->section == BWI_IN_INPUT)
        bwi_gather_plain_line(reader);
    if (reader->has_row || line.start == line.end)
        return BW_OK;
    if (bwi_is_digit(*line.start) || bwi_is_strict(&reader->lines))
        return take_text(reader, line);
    if (bwi_is_code_fence(line) || bwi_is_rule(line))
        return BW_OK;
    const bwi_label label = bwi_read_label(line);
    const bwi_label_kind kind = meaning_of(reader, label);
    if (kind == BWI_LABEL_NONE)
        return take_text(reader, line);
    BWI_TRY(follow_label(reader, kind));
    /* The label ended a spread query, which goes first. Following it again changes nothing. */
    if (reader->has_row) {
        reader->unread = line;
        return BW_OK;
    }
    /* What may be a mere comment never hides a query. */
    if (label.is_heading)
        reader->answers_due = 0;
    const bwi_span numbered = {label.number, line.end};
    const bool is_query = label.number != NULL && is_whole_query(reader, numbered);
    return take_text(reader, is_query ? numbered : label.rest);
}

static bw_status take_end(bwi_reader *reader)
{
    BWI_TRY(bwi_end_sample(reader));
    if (reader->fields.count == 1 && reader->queries > 2 && !bwi_is_strict(&reader->lines) &&
        !bwi_reads_squares(reader) && reader->queries - 1 == (uint64_t)reader->first_word)
        BWI_NOTE(&reader->lines,
                 "the first number was answered as a%s, though it could be a count of the rest",
                 reader->fields.roles[0] == BWI_ROLE_K ? " K" : "n N");
    /* A list may be empty, but text that was all skipped is more likely a list misunderstood. */
    if (reader->queries > 0 ||
        (bwi_reads_squares(reader) && (reader->lines.titles == 0 || reader->header.columns > 0)))
        return BW_OK;
    return BWI_REFUSE(&reader->lines, NULL, "the input ends with no %s; give %s a line",
                      reader->noun, bwi_show_fields(&reader->fields).text);
}

bw_status bwi_reader_next(const bwi_row **row, bwi_reader *reader, bw_context *context)
{
    reader->lines.context = context;
    reader->has_row = false;
    while (!reader->has_row && !reader->lines.has_ended) {
        const bwi_span unread = reader->unread;
        reader->unread.start = unread.end;
        if (unread.start == unread.end) {
            BWI_TRY(bwi_lines_next(&reader->lines));
            BWI_TRY(reader->lines.has_ended ? take_end(reader) : take_line(reader));
        } else if (unread.start == reader->lines.text.start) {
            BWI_TRY(take_line(reader));
        } else {
            BWI_TRY(take_text(reader, unread));
        }
    }
    *row = reader->has_row ? &reader->row : NULL;
    return BW_OK;
}
