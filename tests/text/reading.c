#include "tests/text/reading.h"

#include <iconv.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "text/input/reader.h"

enum { LONGEST_LINE = 512 };

const char *text_of(const bwi_string *string)
{
    return bwi_string_span(string).start;
}

void append_text(bwi_string *string, const char *text)
{
    bwi_string_append(string, bwi_span_of(text));
}

const char *writable_encoding(const char *wanted)
{
    iconv_t converter = iconv_open(wanted, "UTF-8");
    if ((intptr_t)converter == -1)
        return "UTF-16LE";
    iconv_close(converter);
    return wanted;
}

void append_encoded(bwi_string *string, bwi_span utf8, const char *encoding)
{
    size_t left = bwi_span_length(utf8), room = 4 * left + 4;
    char *work = malloc(left + room);
    char *in = memcpy(work, utf8.start, left), *start = work + left, *out = start;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    if (iconv(converter, &in, &left, &out, &room) == (size_t)-1)
        ck_abort_msg("cannot convert to %s", encoding);
    bwi_string_append(string, (bwi_span){start, out});
    iconv_close(converter);
    free(work);
}

static void take_note(void *data, const char *text)
{
    append_text(data, text);
    append_text(data, "\n");
}

bwi_notes notes_into(bwi_string *notes)
{
    return (bwi_notes){.take = notes == NULL ? NULL : take_note, .data = notes};
}

bw_status parse_line(bwi_request *request, const char *line, bwi_string *notes)
{
    static char text[LONGEST_LINE];
    static const char *words[LONGEST_LINE];
    size_t count = 0;
    snprintf(text, sizeof text, "%s", line);
    for (char *rest = NULL, *word = strtok_r(text, " ", &rest); word != NULL;
         word = strtok_r(NULL, " ", &rest)) {
        words[count++] = word;
        while ((word = strchr(word, '~')) != NULL)
            *word = ' ';
    }
    words[count] = NULL;
    return bwi_request_parse(request, count, words, notes_into(notes), test_context);
}

reading_rules rules_of(const char *line)
{
    bwi_request request;
    assert_ok(parse_line(&request, line, NULL));
    const reading_rules rules = {request.fields, request.input};
    bwi_request_clear(&request);
    return rules;
}

void append_row(bwi_string *rows, const bwi_row *row, const bwi_fields *fields)
{
    for (size_t i = 0; i < fields->count; i++) {
        char terms[32];
        append_text(rows, i > 0 ? " " : rows->length > 0 ? "|" : "");
        bwi_value_write(&row->values[i], 0, bwi_string_sink, rows);
        snprintf(terms, sizeof terms, "+%" PRIu64, row->values[i].terms);
        append_text(rows, row->values[i].kind == BWI_VALUE_RANGE ? terms : "");
    }
}

void read_all(reading *result, bwi_reader *reader, const bwi_fields *fields)
{
    const bwi_row *row = NULL;
    while ((result->status = bwi_reader_next(&row, reader, test_context)) == BW_OK && row != NULL)
        append_row(&result->rows, row, fields);
    bwi_reader_close(&reader);
}

void put_on_standard_input(bwi_span bytes)
{
    static FILE *file;
    file = file == NULL ? tmpfile() : file;
    const size_t length = bwi_span_length(bytes);
    if (file == NULL || dup2(fileno(file), STDIN_FILENO) < 0 ||
        pwrite(STDIN_FILENO, bytes.start, length, 0) != (ssize_t)length ||
        ftruncate(STDIN_FILENO, (off_t)length) != 0 || lseek(STDIN_FILENO, 0, SEEK_SET) != 0)
        ck_abort_msg("no temporary file");
}

reading read_queries(const reading_rules *rules, bwi_span input)
{
    reading result = {0};
    bwi_input_options options = rules->options;
    options.notes = notes_into(&result.notes);
    put_on_standard_input(input);
    bwi_reader *reader = NULL;
    result.status = bwi_reader_open(&reader, NULL, &rules->fields, &options, test_context);
    if (result.status == BW_OK)
        read_all(&result, reader, &rules->fields);
    return result;
}

reading read_map(const reading_rules *rules, bwi_span input)
{
    reading result = {0};
    bwi_map map;
    put_on_standard_input(input);
    result.status = bwi_map_read(&map, NULL, &rules->options, test_context);
    for (int64_t y = 0; result.status == BW_OK && y < map.height; y++) {
        append_text(&result.rows, y > 0 ? "|" : "");
        for (int64_t x = 0; x < map.width; x++)
            append_text(&result.rows, bwi_map_find(&map, x, y, true) == x ? "#" : ".");
    }
    bwi_map_clear(&map);
    return result;
}

void reading_clear(reading *result)
{
    bwi_string_clear(&result->rows);
    bwi_string_clear(&result->notes);
}
