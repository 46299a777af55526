/* The state of bwi_record_read, and its parts. A failure is blamed on the line in hand. */
#ifndef BW_TEXT_PROBLEM_READING_H
#define BW_TEXT_PROBLEM_READING_H

#include "text/problem/record.h"

#define BWI_BLANKS BWI_SPACES "\n"

enum { BWI_INPUT_ADMITTED_AT_ONCE = 1 << 24 };

typedef struct {
    const bwi_problem *problem;
    bwi_reading how; /* its place is that of `rest` */
    bw_context *context;
    bwi_span rest;
    bool is_within_line, has_noted;
    uint64_t token_line; /* of the latest number */

    bwi_scope scope;
    uint64_t known; /* the variables of the records in hand that have been read */
    bwi_record *records[BWI_MAX_LEVELS];
    uint64_t *item_lines; /* of the latest list */
    size_t item_capacity;
    bwi_i128 totals[BWI_MAX_PROBLEM_ITEMS];
    double bytes, admitted_bytes;
} bwi_input_reader;

/* ---- The text: words.c ---- */

/* Unless the reading is strict. The end of the input belongs to its last line. */
void bwi_input_pass_blanks(bwi_input_reader *in);
bw_status bwi_input_refuse(const bwi_input_reader *in, const char *wanted);
/* Punctuation that only a strict reading insists on. */
bw_status bwi_input_take_gap(bwi_input_reader *in, const char *gap);
bw_status bwi_input_take_line_end(bwi_input_reader *in);
bool bwi_input_takes_bracket(bwi_input_reader *in, const char *bracket);
bw_status bwi_input_take_bracket(bwi_input_reader *in, const char *bracket);
bw_status bwi_input_take_number(int64_t *number, bwi_input_reader *in, size_t variable,
                                bool is_named);
/* Only a strict reading insists on it. */
bw_status bwi_input_take_label(bwi_input_reader *in, bwi_span label);

/* ---- The limits: checks.c ---- */

bw_status bwi_input_check_fixed_limits(bwi_input_reader *in, size_t index, int64_t value);
/* Checks each limit that these variables complete. */
bw_status bwi_input_complete(bwi_input_reader *in, uint64_t variables, size_t list);
bw_status bwi_input_set_number(bwi_input_reader *in, size_t variable, int64_t value);
/* A length that was found sets the name that it implies, or else must agree with the layout. */
bw_status bwi_input_settle_length(bwi_input_reader *in, const bwi_expression *length, size_t found);

#endif
