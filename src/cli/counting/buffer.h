/* Text gathered in memory. */
#ifndef BW_CLI_COUNTING_BUFFER_H
#define BW_CLI_COUNTING_BUFFER_H

#include <string.h>

#include "boardwalk.h"
#include "core/memory.h"

/* Text is written in blocks of about this many bytes. */
enum { CLI_BLOCK_SIZE = 1 << 16 };

/* All zeros is empty. Free `text` with bwi_free. */
typedef struct {
    char *text;
    size_t length, capacity;
} cli_buffer;

static inline void cli_buffer_add(cli_buffer *buffer, const char *text, size_t length)
{
    if (buffer->length + length >= buffer->capacity)
        buffer->text = bwi_reserve(buffer->text, &buffer->capacity, buffer->length + length + 1, 1);
    memcpy(buffer->text + buffer->length, text, length);
    buffer->length += length;
}

static inline void cli_buffer_add_text(cli_buffer *buffer, const char *text)
{
    cli_buffer_add(buffer, text, strlen(text));
}

/* A bw_sink_fn. */
bool cli_buffer_sink(void *buffer, const char *text, size_t length);

void cli_buffer_add_number(cli_buffer *buffer, const mpz_t number, int radix);

#endif
