/* The lines of any input: decoded, folded, and free of control characters. */
#ifndef BW_TEXT_INPUT_LINES_H
#define BW_TEXT_INPUT_LINES_H

#include "text/input/source.h"

/* Zero it, then open the source. */
typedef struct {
    bwi_source source;
    bwi_span text;    /* the current line, folded, without its end */
    bwi_span written; /* the same before folding, for messages */
    uint64_t number;
    uint64_t titles; /* how many lines were skipped as such */

    bwi_string bytes;
    size_t used; /* of `bytes` */
    bool follows_return, follows_ctrl_z;
    bwi_string folded;
} bwi_lines;

void bwi_lines_close(bwi_lines *lines);

/* Moves to the next line. *found is false at the end. */
bw_status bwi_lines_next(bool *found, bwi_lines *lines, bw_context *context);

/* Where a character of the current line stands; NULL is its start. */
bwi_place bwi_lines_place(const bwi_lines *lines, const char *at);

/* The current line for a message. */
bwi_shown bwi_lines_show(const bwi_lines *lines);

/* Passes over the current line with a note, unless there are too many titles. */
bw_status bwi_skip_title(bwi_lines *lines, bw_context *context);

static inline bool bwi_is_strict(const bwi_lines *lines)
{
    return lines->source.options.is_strict;
}

static inline bwi_notes bwi_notes_of(const bwi_lines *lines)
{
    return lines->source.options.notes;
}

#endif
