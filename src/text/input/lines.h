/* The lines of any input: decoded, folded, and free of control characters. */
#ifndef BW_TEXT_INPUT_LINES_H
#define BW_TEXT_INPUT_LINES_H

#include "text/input/source.h"

/* Two kinds of space may also stand inside a number, so each is folded to a control character of
 * its own. Those two, where the text itself has them, are folded to DEL. */
#define BWI_NO_BREAK_SPACE '\x1f'
#define BWI_ZERO_WIDTH_SPACE '\x1e'
#define BWI_SPACES " \t\x1e\x1f"

/* Gives full-width and typographic characters as the ASCII that they stand for, one for one.
 * Replaces what the string holds. Bytes that are not UTF-8 stay. */
bwi_span bwi_fold(bwi_string *folded, bwi_span text);

typedef struct {
    bwi_source source;
    bw_context *context; /* takes every failure */
    bwi_span text;       /* the current line, folded, without its end */
    bwi_span written;    /* the same before folding, for messages */
    uint64_t number;
    uint64_t titles; /* how many lines were skipped as such */
    bool has_output, has_ended;

    bwi_string bytes;
    size_t used; /* of `bytes` */
    bool follows_return, follows_ctrl_z;
    bwi_string folded;
} bwi_lines;

/* As bwi_source_open. They are fit to close even if this fails. */
bw_status bwi_lines_open(bwi_lines *lines, const char *path, const bwi_input_options *options,
                         bw_context *context);
void bwi_lines_close(bwi_lines *lines);

/* Moves to the next line, or sets `has_ended`. */
bw_status bwi_lines_next(bwi_lines *lines);

/* Where a character of the current line stands; NULL is its start. */
bwi_place bwi_lines_place(const bwi_lines *lines, const char *at);

/* bwi_blame_place at that character. */
bw_status bwi_lines_blame(bw_status status, const bwi_lines *lines, const char *at);

/* BW_INVALID and a message, at any place or at a character of the current line. */
#define BWI_REFUSE_AT(lines, place, ...)                                                           \
    BWI_FAIL_AT((lines)->context, BW_INVALID, place, __VA_ARGS__)
#define BWI_REFUSE(lines, at, ...) BWI_REFUSE_AT(lines, bwi_lines_place(lines, at), __VA_ARGS__)

/* A note on the current line. */
#define BWI_NOTE(lines, ...)                                                                       \
    bwi_note_at((lines)->source.options.notes, bwi_lines_place(lines, NULL), __VA_ARGS__)

/* The current line for a message. */
bwi_shown bwi_lines_show(const bwi_lines *lines);

/* Passes over the current line with a note, unless there are too many titles. */
bw_status bwi_skip_title(bwi_lines *lines);

/* Says, once, that pasted output is being skipped. */
void bwi_note_output(bwi_lines *lines);

static inline bool bwi_is_strict(const bwi_lines *lines)
{
    return lines->source.options.is_strict;
}

#endif
