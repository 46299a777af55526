/* The reader's state, shared by its three stages: reader.c finds the data among labels and pasted
 * output, record.c finds the numbers in a line of data, and gather.c makes queries of them. */
#ifndef BW_TEXT_INPUT_STATE_H
#define BW_TEXT_INPUT_STATE_H

#include "text/input/tokens.h"
#include "text/row.h"

typedef enum {
    BWI_IN_INPUT,
    BWI_IN_OUTPUT,
    BWI_IN_PROSE, /* unlabelled text after an output */
    BWI_IN_REMARK
} bwi_section;

/* All zeros is no header. */
typedef struct {
    size_t columns;
    size_t column_of[BWI_MAX_FIELDS]; /* by field */
    size_t order[BWI_MAX_FIELDS];     /* the fields, from left to right */
    char delimiter;                   /* between its cells; 0 if it is a row of words */
} bwi_header;

/* A number kept from an earlier line. */
typedef struct {
    bwi_string text;
    bwi_place place;
} bwi_held_number;

/* One whole input: all the text, or one of several pasted samples. */
typedef struct {
    uint64_t queries;
    bool has_count;
    uint64_t count;
    bwi_place count_place;

    size_t held;       /* numbers of a query that is spread over lines, or the count */
    size_t first_held; /* how many of them the first line had */
    uint32_t named;    /* if they came as x=7: a bit for each field that did */
    bwi_comma_use commas;
    bool could_be_row; /* the last line held would be a query or more, were nothing in it joined */
    int64_t open_brackets;
} bwi_sample;

typedef struct bwi_reader {
    bwi_lines lines;
    bwi_fields fields;
    const char *noun; /* "query" or "square" */
    bwi_tokens tokens;
    bwi_string scratch;
    bwi_span unread; /* of the current line */

    bwi_section section;
    bool has_input_label, allows_title;
    uint64_t answers_due; /* lines of output that the last sample's queries explain */
    size_t stray_numbers; /* that end the last lines of prose */

    bwi_header header;
    uint64_t header_line; /* while it could yet prove to be a title; else 0 */

    bwi_sample sample;
    bwi_held_number held[BWI_MAX_FIELDS]; /* in the order given; by field if they are named */
    uint64_t queries;
    bool is_first_row_marked; /* by brackets or names */
    int64_t first_word;       /* of the first query, or -1 */
    bwi_row row;
    bool has_row;
} bwi_reader;

static inline bool bwi_reads_squares(const bwi_reader *reader)
{
    return reader->fields.problem == BWI_COMMAND_NONE;
}

/* ---- Records ---- */

/* Takes a line that is not a label, or what follows one. */
bw_status bwi_take_record(bwi_reader *reader, bwi_span text);

/* Whether the reader's tokens start with a number, or with pairs of which one gives a field a
 * number; or are one pair. */
bool bwi_is_data(const bwi_reader *reader);

/* Whether the reader's tokens, which are no record, could be one that is spoilt. */
bool bwi_could_be_data(const bwi_reader *reader);

/* ---- Gathering ---- */

/* The short way for the usual line of a batch: nothing but a query's digits and separators. Gives a
 * row, or leaves the line to bwi_take_record, which reads it the same and explains any fault. */
void bwi_gather_plain_line(bwi_reader *reader);

/* Takes the numbers of one query, by field. */
bw_status bwi_gather_query(bwi_reader *reader, const bwi_token *const *numbers);

/* Takes the reader's tokens as numbers in order: a query, a count, or part of a spread query. */
bw_status bwi_gather_numbers(bwi_reader *reader);

/* Takes those of the numbers, by field, that are not NULL. */
bw_status bwi_gather_named(bwi_reader *reader, const bwi_token *const *numbers);

/* Whether a label may stand here without ending the sample: a count promises more. */
bool bwi_sample_goes_on(const bwi_reader *reader);

/* Checks the count, or gives the query that was spread over the sample's lines. */
bw_status bwi_end_sample(bwi_reader *reader);

/* BW_INVALID, with the place: for a word among numbers, or for commas with two readings. */
bw_status bwi_refuse_word(const bwi_reader *reader, const bwi_token *token);
bw_status bwi_refuse_commas(const bwi_reader *reader, bwi_place place);

#endif
