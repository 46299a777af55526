/* The reader's state, shared by its three stages: reader.c finds the data among labels and pasted
 * output, record.c finds the numbers in a line of data, and gather.c makes queries of them. */
#ifndef BW_TEXT_INPUT_STATE_H
#define BW_TEXT_INPUT_STATE_H

#include "text/input/header.h"
#include "text/input/lines.h"

typedef enum {
    BWI_IN_INPUT,
    BWI_IN_OUTPUT,
    BWI_IN_PROSE, /* unlabelled text after an output */
    BWI_IN_REMARK
} bwi_section;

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
    bool could_be_row; /* the last line held would be a query or more, were its commas separators */
    int64_t open_brackets;
} bwi_sample;

struct bwi_reader {
    bwi_lines lines;
    bwi_fields fields;
    bwi_notes notes;
    bwi_tokens tokens;
    bwi_string scratch;
    bwi_span unread; /* of the current line */
    bool has_ended;

    bwi_section section;
    bool has_input_label, has_noted_output, allows_title;
    uint64_t answers_due; /* lines of output that the last sample's queries explain */
    uint64_t titles;

    bwi_header header;
    uint64_t header_line; /* 0 once a row has shown that it is one */

    bwi_sample sample;
    bwi_held_number held[BWI_MAX_FIELDS]; /* in the order given; by field if they are named */
    uint64_t queries;
    int64_t first_word; /* of the first query, or -1 */
    bwi_row row;
    bool has_row;
};

/* Says, once, that pasted output is being skipped. */
void bwi_note_output(bwi_reader *reader);

/* Takes a line that is not a label, or what follows one. */
bw_status bwi_take_record(bwi_reader *reader, bwi_span text, bw_context *context);

/* Whether the text, taken as a record, would be a whole query. */
bool bwi_is_whole_query(bwi_reader *reader, bwi_span text);

/* Takes the numbers of one query, by field. */
bw_status bwi_gather_query(bwi_reader *reader, const bwi_token *const *numbers,
                           bw_context *context);

/* Takes the reader's tokens as numbers in order: a query, a count, or part of a spread query. */
bw_status bwi_gather_numbers(bwi_reader *reader, bw_context *context);

/* Takes those of the numbers, by field, that are not NULL. */
bw_status bwi_gather_named(bwi_reader *reader, const bwi_token *const *numbers,
                           bw_context *context);

/* Whether a label may stand here without ending the sample: a count promises more. */
bool bwi_sample_goes_on(const bwi_reader *reader);

/* Checks the count, or gives the query that was spread over the sample's lines. */
bw_status bwi_end_sample(bwi_reader *reader, bw_context *context);

/* Says that the current line's commas could be read in two ways. */
bw_status bwi_refuse_commas(const bwi_reader *reader, const char *at, bw_context *context);

#endif
