#include "judge/compose.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

static char *make_room(bwi_string *string, size_t length)
{
    string->text = bwi_reserve(string->text, &string->capacity, string->length + length + 1, 1);
    char *room = string->text + string->length;
    string->length += length;
    room[length] = '\0';
    return room;
}

void judge_append(bwi_string *string, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int needed = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    const size_t length = needed > 0 ? (size_t)needed : 0;
    va_start(arguments, format);
    (void)vsnprintf(make_room(string, length), length + 1, format, arguments);
    va_end(arguments);
}

void judge_empty(bwi_string *string)
{
    string->length = 0;
    (void)make_room(string, 0);
}

void judge_append_shell_word(bwi_string *string, const char *word)
{
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:@_";
    if (word[0] != '\0' && word[strspn(word, PLAIN)] == '\0') {
        judge_append(string, " %s", word);
        return;
    }
    judge_append(string, " '");
    for (const char *c = word; *c != '\0'; c++)
        (void)(*c == '\'' ? bwi_string_sink(string, "'\\''", 4) : bwi_string_sink(string, c, 1));
    judge_append(string, "'");
}
