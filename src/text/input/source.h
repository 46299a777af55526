/* The files that a run reads, as UTF-8. A file's encoding is what a byte-order mark or the user
 * declares. */
#ifndef BW_TEXT_INPUT_SOURCE_H
#define BW_TEXT_INPUT_SOURCE_H

#include "text/message.h"

#include <iconv.h>

/* How every file of one run is read. All zeros is the default. */
typedef struct {
    const char *encoding; /* of a file with no byte-order mark; NULL is UTF-8 */
    const char *output;   /* the file that the run will replace, or NULL */
    bool is_strict;
    bwi_notes notes;
} bwi_input_options;

/* Stands for a byte that is not text in the file's encoding. No UTF-8 holds it. */
#define BWI_BAD_BYTE '\xff'

/* Called before a read that would block, and after a signal interrupts one. Return false to stop
 * with BW_CANCELLED. */
typedef bool (*bwi_wait_fn)(void *data);

enum { BWI_SOURCE_CHUNK = 1 << 14 };

typedef struct {
    const char *name; /* NULL for standard input */
    bwi_input_options options;
    bwi_wait_fn wait;
    void *wait_data;

    int descriptor;
    bool has_converter, is_utf8, has_ended;
    iconv_t converter;
    char raw[BWI_SOURCE_CHUNK];
    size_t raw_start, raw_end;
    uint64_t bytes_in, bytes_out; /* of the converter */
} bwi_source;

static inline bool bwi_is_standard_stream(const char *path)
{
    return path == NULL || strcmp(path, "-") == 0;
}

/* BW_SYSTEM, with the cause in errno's words. */
bw_status bwi_fail_to_read(const char *path, bw_context *context);

/* BW_INVALID if writing `output` would replace `input`, by any path or link. */
bw_status bwi_check_not_output(const char *input, const char *output, bw_context *context);

bw_status bwi_check_encoding(const char *encoding, bw_context *context);

/* `path` must outlive the source; NULL or "-" is standard input. BW_SYSTEM if it will not open,
 * and BW_INVALID if it is the output. */
bw_status bwi_source_open(bwi_source *source, const char *path, const bwi_input_options *options,
                          bw_context *context);
void bwi_source_close(bwi_source *source);

/* Gives what has arrived, up to BWI_SOURCE_CHUNK bytes, and none only at the end. */
bw_status bwi_source_read(size_t *length, char *text, bwi_source *source, bw_context *context);

/* How much of a regular file has been read, short of the last `unused` bytes given; else -1. */
double bwi_source_fraction(const bwi_source *source, size_t unused);

#endif
