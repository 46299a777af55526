/* The lines of any input: decoded, folded, and free of control characters. */
#ifndef BW_TEXT_INPUT_LINES_H
#define BW_TEXT_INPUT_LINES_H

#include "text/input/source.h"
#include "text/message.h"

/* Zero it, then set the source. */
typedef struct {
    bwi_source source;
    bwi_span text;    /* the current line, folded, without its end */
    bwi_span written; /* the same before folding, for messages */
    uint64_t number;

    bwi_string bytes;
    size_t used; /* of `bytes` */
    bool follows_return, follows_ctrl_z, has_gbk;
    iconv_t gbk;
    bwi_string decoded, folded;
} bwi_lines;

void bwi_lines_close(bwi_lines *lines);

/* Moves to the next line. *found is false at the end. */
bw_status bwi_lines_next(bool *found, bwi_lines *lines, bw_context *context);

/* Where a character of the current line stands; NULL is its start. */
bwi_place bwi_lines_place(const bwi_lines *lines, const char *at);

/* The current line for a message. */
bwi_shown bwi_lines_show(const bwi_lines *lines);

/* Says that the current line is skipped as a title. */
void bwi_note_title(bwi_notes notes, const bwi_lines *lines);

#endif
