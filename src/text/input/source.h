/* Bytes from a descriptor or from memory. UTF-16 and UTF-32 come out as UTF-8, and a unit that is
 * not valid in them as the byte 0xff. Everything else comes out as it is. */
#ifndef BW_TEXT_INPUT_SOURCE_H
#define BW_TEXT_INPUT_SOURCE_H

#include <iconv.h>

#include "text/reader.h"

enum { BWI_SOURCE_CHUNK = 4096 };

/* Set the first group, and zero the rest. */
typedef struct {
    const char *name; /* may be NULL */
    int descriptor;   /* negative for memory */
    bool owns_descriptor;
    bwi_span memory;
    bwi_wait_fn wait;
    void *wait_data;

    bool has_begun, has_ended;
    size_t unit; /* bytes in a code unit */
    iconv_t converter;
    char raw[BWI_SOURCE_CHUNK];
    size_t raw_length;
} bwi_source;

/* NULL or "-" is standard input. */
bw_status bwi_source_open(bwi_source *source, const char *path, bw_context *context);
void bwi_source_from_memory(bwi_source *source, bwi_span text, const char *name);
void bwi_source_close(bwi_source *source);

/* Gives what has arrived, and 0 bytes only at the end. `room` is at least 2 * BWI_SOURCE_CHUNK. */
bw_status bwi_source_read(size_t *length, char *bytes, size_t room, bwi_source *source,
                          bw_context *context);

/* How much of a regular file has been read, short of the last `unused` bytes given; else -1. */
double bwi_source_fraction(const bwi_source *source, size_t unused);

/* Opens a converter to UTF-8. False if the system has none. */
bool bwi_open_converter(iconv_t *converter, const char *encoding);

#endif
