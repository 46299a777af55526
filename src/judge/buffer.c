#include "judge/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/memory.h"

static char *make_room(judge_buffer *buffer, size_t length)
{
    buffer->text = bwi_reserve(buffer->text, &buffer->capacity, buffer->length + length + 1, 1);
    char *room = buffer->text + buffer->length;
    buffer->length += length;
    room[length] = '\0';
    return room;
}

bool judge_buffer_add(void *buffer, const char *text, size_t length)
{
    memcpy(make_room(buffer, length), text, length);
    return true;
}

void judge_buffer_print(judge_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int needed = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    const size_t length = needed > 0 ? (size_t)needed : 0;
    va_start(arguments, format);
    (void)vsnprintf(make_room(buffer, length), length + 1, format, arguments);
    va_end(arguments);
}

void judge_buffer_empty(judge_buffer *buffer)
{
    buffer->length = 0;
    (void)make_room(buffer, 0);
}

void judge_buffer_clear(judge_buffer *buffer)
{
    bwi_free(buffer->text);
    *buffer = (judge_buffer){0};
}

void judge_buffer_add_shell_word(judge_buffer *buffer, const char *word)
{
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:@_";
    if (word[0] != '\0' && word[strspn(word, PLAIN)] == '\0') {
        judge_buffer_print(buffer, " %s", word);
        return;
    }
    judge_buffer_print(buffer, " '");
    for (const char *c = word; *c != '\0'; c++)
        (void)(*c == '\'' ? judge_buffer_add(buffer, "'\\''", 4) : judge_buffer_add(buffer, c, 1));
    judge_buffer_print(buffer, "'");
}
