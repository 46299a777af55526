/* Users' text, made to stay text. Any bytes may come in; valid UTF-8 goes out. Control characters,
 * invisible ones that reorder or hide text, and bytes that are not UTF-8 are spelled out. */
#ifndef BW_TEXT_ESCAPE_H
#define BW_TEXT_ESCAPE_H

#include "text/span.h"

typedef enum {
    BWI_FOR_TERMINAL, /* \n, \x1b, \u202e */
    BWI_FOR_JSON,     /* a whole string, with its quotes */
    BWI_FOR_XML       /* for content or a quoted attribute */
} bwi_medium;

/* Adds the text. If it has more than `most` characters (at least 8; SIZE_MAX for no limit), it is
 * cut to its two ends with "..." between. */
void bwi_escape(bwi_string *out, bwi_medium medium, const char *text, size_t length, size_t most);

/* For messages: printf("'%s'", bwi_show(token, length).text). */
typedef struct {
    char text[168];
} bwi_shown;

/* For a terminal, cut to 48 characters. */
bwi_shown bwi_show(const char *text, size_t length);

/* The same for a C string, cut only to fit: for a file's name. */
bwi_shown bwi_show_name(const char *name);

#endif
