/* The files that a run reads, as UTF-8. A file's encoding is what a byte-order mark or the user
 * declares. */
#ifndef BW_TEXT_INPUT_LINES_H
#define BW_TEXT_INPUT_LINES_H

#include "text/message.h"

#include <iconv.h>

/* How every file of one run is read. All zeros is the default. */
typedef struct {
    const char *encoding; /* of a file with no byte-order mark; NULL is UTF-8 */
    const char *output;   /* the file that the run will replace, or NULL */
    bwi_span text;        /* stands for standard input, unless it starts at NULL */
    bool is_unseen; /* that text is a graph that a program wrote: messages name no part of it */
    bool is_strict;
    bwi_notes notes;
} bwi_input_options;

/* Stands for a byte that is not text in the file's encoding. No UTF-8 holds it. */
#define BWI_BAD_BYTE '\xff'

/* Called before a read that would block, and after a signal interrupts one. Return false to stop
 * with BW_CANCELLED. */
typedef bool (*bwi_wait_fn)(void *data);

enum { BWI_SOURCE_CHUNK = 1 << 14 };

typedef struct {
    const char *name; /* NULL for standard input */
    bwi_input_options options;
    bwi_wait_fn wait;
    void *wait_data;

    int descriptor;
    bool has_converter, is_utf8, has_ended;
    iconv_t converter;
    char raw[BWI_SOURCE_CHUNK];
    size_t raw_start, raw_end;
    uint64_t bytes_in, bytes_out; /* of the converter */
} bwi_source;

static inline bool bwi_is_standard_stream(const char *path)
{
    return path == NULL || strcmp(path, "-") == 0;
}

/* BW_SYSTEM: "cannot VERB PATH", and the cause that errno gives. NULL is standard input. */
bw_status bwi_fail_to(const char *verb, const char *path, bw_context *context);

/* BW_INVALID if writing `output` would replace `input`, by any path or link. */
bw_status bwi_check_not_output(const char *input, const char *output, bw_context *context);

bw_status bwi_check_encoding(const char *encoding, bw_context *context);

/* `path` must outlive the source; NULL or "-" is standard input. BW_SYSTEM if it will not open,
 * and BW_INVALID if it is the output. */
bw_status bwi_source_open(bwi_source *source, const char *path, const bwi_input_options *options,
                          bw_context *context);
void bwi_source_close(bwi_source *source);

/* Gives what has arrived, up to BWI_SOURCE_CHUNK bytes, and none only at the end. */
bw_status bwi_source_read(size_t *length, char *text, bwi_source *source, bw_context *context);

/* Adds all that is left, with its line ends and any byte-order mark as they are. */
bw_status bwi_source_read_all(bwi_string *text, bwi_source *source, bw_context *context);

/* How much of a regular file has been read, short of the last `unused` bytes given; else -1. */
double bwi_source_fraction(const bwi_source *source, size_t unused);

/* ---- The lines of any input: decoded, folded, and free of control characters ---- */

/* Two kinds of space may also stand inside a number, so each is folded to a control character of
 * its own. Those two, where the text itself has them, are folded to DEL. */
#define BWI_NO_BREAK_SPACE '\x1f'
#define BWI_ZERO_WIDTH_SPACE '\x1e'
#define BWI_SPACES " \t\x1e\x1f"

/* Gives full-width and typographic characters as the ASCII that they stand for, one for one.
 * Replaces what the string holds. Bytes that are not UTF-8 stay. */
bwi_span bwi_fold(bwi_string *folded, bwi_span text);
/* 0 for a character that stays. */
char bwi_fold_character(uint32_t code);

typedef struct {
    bwi_source source;
    bw_context *context; /* takes every failure */
    bwi_span text;       /* the current line, folded, without its end */
    bwi_span written;    /* the same before folding, for messages */
    uint64_t number;
    uint64_t titles; /* how many lines were skipped as such */
    bool has_output, has_ended;
    bool has_names; /* set by the caller: `text` is then not folded */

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

/* Adds the lines that are left, each ended by LF. BW_LIMIT past `most` bytes. */
bw_status bwi_lines_join(bwi_string *text, bwi_lines *lines, size_t most);

/* For a quick path: what has been read beyond the current line, and a zero byte after that. */
static inline const char *bwi_lines_ahead(const bwi_lines *lines)
{
    if (lines->bytes.text == NULL || lines->follows_ctrl_z)
        return "";
    const char *next = lines->bytes.text + lines->used;
    return !lines->follows_return ? next : *next == '\n' ? next + 1 : "";
}

/* Moves to the first line of that, which is printable ASCII and ends in LF or CR LF. */
static inline void bwi_lines_take(bwi_lines *lines, bwi_span line)
{
    lines->text = lines->written = line;
    lines->used = (size_t)(line.end - lines->bytes.text) + 1 + (*line.end == '\r');
    lines->follows_return = false;
    lines->number++;
}

static inline bwi_place bwi_lines_place_at(const bwi_lines *lines, uint64_t line, uint64_t column)
{
    const bwi_source *source = &lines->source;
    return (bwi_place){source->name, source->name == NULL && source->options.is_unseen ? 0 : line,
                       column};
}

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
