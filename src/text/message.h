/* Messages that say where, and what was probably meant. */
#ifndef BW_TEXT_MESSAGE_H
#define BW_TEXT_MESSAGE_H

#include "base/context.h"
#include "text/escape.h"
#include "text/note.h"
#include "text/span.h"

/* Lines and columns count from 1, and columns count characters. */
typedef struct {
    const char *name; /* may be NULL */
    uint64_t line, column;
} bwi_place;

static inline bwi_shown bwi_show_span(bwi_span span)
{
    return bwi_show(span.start, bwi_span_length(span));
}

static inline const char *bwi_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* Put "SUBJECT: " or the place in front of the context's message. */
void bwi_blame(bw_context *context, const char *subject);
void bwi_blame_place(bw_context *context, bwi_place place);

void bwi_extend_message(bw_context *context, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Gives the status back, with the place in front of the message. */
static inline bw_status bwi_fail_at(bw_status status, bwi_place place, bw_context *context)
{
    bwi_blame_place(context, place);
    return status;
}

#define BWI_FAIL_AT(context, status, place, ...)                                                   \
    (bwi_set_message((context), __VA_ARGS__), bwi_blame_place((context), (place)), (status))

/* The place's column is left out. */
void bwi_note_at(bwi_notes notes, bwi_place place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The name nearest to a misspelt word, or NULL if none is near. */
const char *bwi_nearest(bwi_span word, const char *const *names, size_t count);

/* Extends the message with the nearest name, or else with all of them. */
void bwi_suggest(bw_context *context, bwi_span word, const char *const *names, size_t count);

#endif
