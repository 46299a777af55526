/* Text that grows in memory. */
#ifndef BW_JUDGE_BUFFER_H
#define BW_JUDGE_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

/* All zeros is empty. After any call below but clear, `text` is also a C string. */
typedef struct {
    char *text;
    size_t length, capacity;
} judge_buffer;

/* A bw_sink_fn that never fails. */
bool judge_buffer_add(void *buffer, const char *text, size_t length);
void judge_buffer_print(judge_buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void judge_buffer_empty(judge_buffer *buffer);
void judge_buffer_clear(judge_buffer *buffer);

/* Adds a space, then the word as a POSIX shell must be given it. */
void judge_buffer_add_shell_word(judge_buffer *buffer, const char *word);

#endif
