/* What the reader makes of some input, as text that a table can hold. */
#ifndef BW_TESTS_TEXT_READING_H
#define BW_TESTS_TEXT_READING_H

#include "base/memory.h"
#include "tests/support/support.h"
#include "text/arguments/request.h"
#include "text/input/reader.h"

/* A literal that may hold zero bytes. */
#define BYTES(literal) ((bwi_span){(literal), (literal) + sizeof(literal) - 1})

typedef struct {
    bwi_string rows; /* "7 7 10|1 7 6": by field, and a range as its first term and "+TERMS" */
    bwi_string notes;
    bw_status status;
} reading;

/* The words of `line` are parted by spaces; "~" is a space inside one. One request at a time. */
bw_status parse_line(bwi_request *request, const char *line, bwi_string *notes);

/* How a command line would have its input read. */
typedef struct {
    bwi_fields fields;
    bwi_input_options options;
} reading_rules;

reading_rules rules_of(const char *line);

void append_row(bwi_string *rows, const bwi_row *row, const bwi_fields *fields);

void put_on_standard_input(bwi_span bytes);

/* Reads to the end or the first failure, and frees the reader. */
void read_all(reading *result, bwi_reader *reader, const bwi_fields *fields);
reading read_queries(const reading_rules *rules, bwi_span input);

/* The rows are drawn as "..#|#..". */
reading read_map(const reading_rules *rules, bwi_span input);
bwi_notes notes_into(bwi_string *notes);
void reading_clear(reading *result);

const char *text_of(const bwi_string *string);
void append_text(bwi_string *string, const char *text);
/* Another, where the C library only reads that one, as musl does GB18030. */
const char *writable_encoding(const char *wanted);
void append_encoded(bwi_string *string, bwi_span utf8, const char *encoding);

#define PICK(choices) ((choices)[random_between(0, (int64_t)BWI_LENGTH(choices) - 1)])

#define assert_contains(text, part)                                                                \
    ck_assert_msg(strstr((text), (part)) != NULL, "'%s' lacks '%s'", (text), (part))

#endif
