/* A line that names the columns below it. */
#ifndef BW_TEXT_INPUT_HEADER_H
#define BW_TEXT_INPUT_HEADER_H

#include "text/input/tokens.h"
#include "text/row.h"

/* All zeros is no header. */
typedef struct {
    size_t columns;
    size_t column_of[BWI_MAX_FIELDS]; /* by field */
    char delimiter;                   /* between its cells; 0 if it is a row of words */
} bwi_header;

/* Sets a header if the line names every field once, and else none. BW_INVALID if it names only
 * some, and in other places than they would be read from. */
bw_status bwi_read_header(bwi_header *header, const bwi_tokens *tokens, const bwi_fields *fields,
                          bw_context *context);

/* Whether its names stand side by side, in another order than the fields'. */
bool bwi_header_reorders(const bwi_header *header, const bwi_fields *fields);

/* Takes the next cell of a row, quotes and all, and the delimiter after it. False after the last.
 */
bool bwi_take_cell(bwi_span *cell, bwi_span *rest, char delimiter);

#endif
