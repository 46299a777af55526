/* Composing text in a string. After each of these, its text is a C string. */
#ifndef BW_JUDGE_COMPOSE_H
#define BW_JUDGE_COMPOSE_H

#include "text/span.h"

void judge_append(bwi_string *string, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void judge_empty(bwi_string *string);

/* Appends a space, then the word as a POSIX shell must be given it. */
void judge_append_shell_word(bwi_string *string, const char *word);

#endif
