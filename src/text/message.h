/* Users' text, made to stay text. Any bytes may come in; valid UTF-8 goes out. Control characters,
 * invisible ones that reorder or hide text, and bytes that are not UTF-8 are spelled out. */
#ifndef BW_TEXT_MESSAGE_H
#define BW_TEXT_MESSAGE_H

#include "base/context.h"
#include "text/span.h"

typedef enum {
    BWI_FOR_TERMINAL, /* \n, \x1b, \u202e */
    BWI_FOR_JSON,     /* a whole string, with its quotes */
    BWI_FOR_XML       /* for content or a quoted attribute */
} bwi_medium;

/* Adds the text. If it has more than `most` characters (at least 8; SIZE_MAX for no limit), it is
 * cut to its two ends with "..." between. */
void bwi_escape(bwi_string *out, bwi_medium medium, const char *text, size_t length, size_t most);

/* Adds it as one cell of CSV (RFC 4180), byte for byte. An apostrophe goes in front of what a
 * spreadsheet would take for a formula. */
void bwi_escape_cell(bwi_string *out, bwi_span text);

/* For messages: printf("'%s'", bwi_show(token).text). */
typedef struct {
    char text[168];
} bwi_shown;

/* For a terminal, cut to 48 characters. */
bwi_shown bwi_show(bwi_span text);

/* The same for a C string, cut only to fit: for a file's name. */
bwi_shown bwi_show_name(const char *name);

/* ---- Messages ----
 * Messages that say where, what was probably meant, and what would work. */

/* Takes remarks about input that was still read, such as a title that was skipped. `text` is one
 * line without its end, safe for a terminal. All zeros drops the notes. */
typedef struct {
    void (*take)(void *data, const char *text);
    void *data;
    bool is_terse; /* it wants no summary of a file that was read without a doubt */
} bwi_notes;

static inline void bwi_note(bwi_notes notes, const char *text)
{
    if (notes.take != NULL)
        notes.take(notes.data, text);
}

/* Lines and columns count from 1, and columns count characters. Column 0 is a whole line, and
 * no failure is blamed on line 0. */
typedef struct {
    const char *name; /* may be NULL */
    uint64_t line, column;
} bwi_place;

static inline bwi_shown bwi_show_word(const char *word)
{
    return bwi_show(bwi_span_of(word));
}

/* The first of a span that is not empty. */
static inline bwi_shown bwi_show_character(bwi_span span)
{
    const char *start = span.start;
    bwi_span_take_character(&span);
    return bwi_show((bwi_span){start, span.start});
}

static inline const char *bwi_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* These two give the status back. If it is a failure, they put "SUBJECT: " or the place in front of
 * the context's message. */
bw_status bwi_blame(bw_status status, const char *subject, bw_context *context);
bw_status bwi_blame_place(bw_status status, bwi_place place, bw_context *context);

void bwi_extend_message(bw_context *context, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* A message that starts with the text that it is about, in quotes. */
#define BWI_FAIL_ON(context, status, span, ...)                                                    \
    (bwi_set_message((context), __VA_ARGS__),                                                      \
     BWI_FAIL(context, status, "'%s' %s", bwi_show(span).text, (context)->message))

#define BWI_FAIL_AT(context, status, place, ...)                                                   \
    (bwi_set_message((context), __VA_ARGS__), bwi_blame_place((status), (place), (context)),       \
     (status))

/* The place's column is left out. */
void bwi_note_at(bwi_notes notes, bwi_place place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The name nearest to a misspelt word, or NULL if none is near. */
const char *bwi_nearest(bwi_span word, const char *const *names, size_t count);

/* BW_INVALID. Extends the message with the nearest name, or else with all of them. */
bw_status bwi_suggest(bw_context *context, bwi_span word, const char *const *names, size_t count);

/* The one place where the library's hints become advice: "it would work as --decimal 12". */
typedef struct {
    bw_hint hint;
    const char *preposition, *option, *value; /* the value may be empty */
} bwi_advice;

enum { BWI_ADVICE_COUNT = 8 };
extern const bwi_advice BWI_ADVICE[BWI_ADVICE_COUNT];

/* Extends the context's message with what would work, and drops the hints. */
void bwi_word_hints(bw_context *context);

#endif
