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

static inline bool bwi_reads_squares(const bwi_reader *reader)
{
    return reader->fields.problem == BWI_COMMAND_NONE;
}

static inline bwi_place bwi_token_place(const bwi_reader *reader, const bwi_token *token)
{
    return bwi_lines_place(&reader->lines, token->text.start);
}

/* Says, once, that pasted output is being skipped. */
void bwi_note_output(bwi_reader *reader);

/* ---- Records ---- */

/* Takes a line that is not a label, or what follows one. */
bw_status bwi_take_record(bwi_reader *reader, bwi_span text, bw_context *context);

/* Whether the text, taken as a record, would be a whole query. */
bool bwi_is_whole_query(bwi_reader *reader, bwi_span text);

/* These four take the reader's tokens as one kind of record. Among pairs, numbers with no name fill
 * the fields that are left, and must fill them all. A wide row is not taken if it shows that its
 * header was only a title with names in it. */
bw_status bwi_take_pairs(bwi_reader *reader, bw_context *context);
bw_status bwi_take_header(bool *is_taken, bwi_reader *reader, bw_context *context);
bw_status bwi_take_wide_row(bool *is_taken, bwi_reader *reader, bwi_span text, bw_context *context);
bw_status bwi_take_title(bwi_reader *reader, bw_context *context);

/* ---- Gathering ---- */

/* The short way for the usual line of a batch: nothing but a query's digits and separators. Gives a
 * row, or leaves the line to bwi_take_record, which reads it the same and explains any fault. */
void bwi_gather_plain_line(bwi_reader *reader, bw_context *context);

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

/* ---- Refusals: each is BW_INVALID, with its place ---- */

/* "query" or "square". */
const char *bwi_row_noun(const bwi_reader *reader);

/* Starts a message: the line has `found` numbers, and should have others. */
void bwi_say_amount(const bwi_reader *reader, size_t found, bw_context *context);

bw_status bwi_refuse_word(const bwi_reader *reader, const bwi_token *token, bw_context *context);

/* Commas could be read in two ways: in the current line, or at a place. */
bw_status bwi_refuse_commas(const bwi_reader *reader, const char *at, bw_context *context);
bw_status bwi_refuse_commas_at(bwi_place place, bw_context *context);

/* The reader's tokens are too many or too few. */
bw_status bwi_refuse_amount(const bwi_reader *reader, bwi_comma_use commas, bw_context *context);

/* What is held is no query, even with the current line if `with_line`. */
bw_status bwi_refuse_held(const bwi_reader *reader, bool with_line, bw_context *context);

/* The named numbers that are held lack a field. */
bw_status bwi_refuse_unnamed(const bwi_reader *reader, bw_context *context);

#endif
