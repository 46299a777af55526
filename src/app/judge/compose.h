/* Composing text in a string. After each of these, its text is a C string. */
#ifndef BW_APP_JUDGE_COMPOSE_H
#define BW_APP_JUDGE_COMPOSE_H

#include "text/span.h"

/* Appends a space, then the word as a POSIX shell must be given it. */
void judge_append_shell_word(bwi_string *string, const char *word);

#endif
