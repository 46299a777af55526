/* Working memory that is used again and again, on huge pages where it is large. */
#ifndef BW_BASE_BUFFER_H
#define BW_BASE_BUFFER_H

#include <stddef.h>

/* All zero is an empty buffer. */
typedef struct {
    void *allocation;
    void *start;
    size_t size;
} bwi_buffer;

/* At least `size` bytes, aligned to a cache line. The contents are lost if it has to grow. */
void *bwi_buffer_reserve(bwi_buffer *buffer, size_t size) __attribute__((returns_nonnull));

/* The most memory that a buffer of that size can make resident. */
double bwi_buffer_peak(double size);

/* Leaves it empty. */
void bwi_buffer_clear(bwi_buffer *buffer);

#endif
