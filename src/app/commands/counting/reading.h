/* The question as it was read, in words, with its defaults filled in. */
#ifndef BW_APP_COMMANDS_COUNTING_READING_H
#define BW_APP_COMMANDS_COUNTING_READING_H

#include "base/memory.h"
#include "text/arguments/request.h"

typedef struct {
    const char *name;
    /* Adds one line's worth, safe for a terminal, or nothing where there is nothing to say. */
    void (*describe)(bwi_string *text, const bwi_request *request);
} cli_aspect;

enum { CLI_ASPECT_COUNT = 7 };

extern const cli_aspect CLI_ASPECTS[CLI_ASPECT_COUNT];

#endif
