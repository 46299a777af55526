#include "app/judge/compose.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

void judge_append_shell_word(bwi_string *string, const char *word)
{
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:@_";
    if (word[0] != '\0' && word[strspn(word, PLAIN)] == '\0') {
        bwi_string_printf(string, " %s", word);
        return;
    }
    bwi_string_printf(string, " '");
    for (const char *c = word; *c != '\0'; c++)
        (void)(*c == '\'' ? bwi_string_sink(string, "'\\''", 4) : bwi_string_sink(string, c, 1));
    bwi_string_printf(string, "'");
}
