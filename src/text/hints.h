/* The one place where the library's hints become advice. */
#ifndef BW_TEXT_HINTS_H
#define BW_TEXT_HINTS_H

#include "boardwalk.h"

/* Extends the context's message with what would work, and drops the hints. */
void bwi_word_hints(bw_context *context);

#endif
