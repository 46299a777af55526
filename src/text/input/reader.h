/* Queries from text as people give it (docs/input.md), streamed in constant memory.
 *
 * A failure's message starts "NAME: line L, column C: " and is safe for a terminal. */
#ifndef BW_TEXT_INPUT_READER_H
#define BW_TEXT_INPUT_READER_H

#include "text/input/lines.h"
#include "text/row.h"

typedef struct bwi_reader bwi_reader;

/* `path` must outlive the reader; NULL or "-" is standard input. BW_SYSTEM if it will not open. */
bw_status bwi_reader_open(bwi_reader **reader, const char *path, const bwi_fields *fields,
                          const bwi_input_options *options, bw_context *context);
/* Accepts NULL. It takes the address, so that a reader can be scoped. */
void bwi_reader_close(bwi_reader **reader);

void bwi_reader_on_wait(bwi_reader *reader, bwi_wait_fn wait, void *data);

/* About how much of a file has been used, from 0 to 1; negative for input of unknown size. */
double bwi_reader_fraction(const bwi_reader *reader);

/* Whether the first row, just given, stood bare, as a size line would: with no brackets, no names,
 * and no header or count above it. */
bool bwi_reader_starts_bare(const bwi_reader *reader);

/* Sets *row to the next query, which lives until the next call, or to NULL at the end. A query on a
 * line of its own comes as soon as that line ends. Input with no query, or with a count line that
 * proves wrong, is BW_INVALID in place of the end. Do not call it again after a failure. */
bw_status bwi_reader_next(const bwi_row **row, bwi_reader *reader, bw_context *context);

/* ---- A board drawn as text ---- */

/* One bit a cell, row after row from the bit `first`. */
typedef struct {
    int64_t width, height;
    uint64_t *bits;
    size_t first, length, capacity;
} bwi_map;

/* NULL or "-" is standard input. Clear the map whether or not this fails. */
bw_status bwi_map_read(bwi_map *map, const char *path, const bwi_input_options *options,
                       bw_context *context);
void bwi_map_clear(bwi_map *map);

/* The first cell of row y, from x on, that is blocked, or that is free; the width if none is. */
int64_t bwi_map_find(const bwi_map *map, int64_t x, int64_t y, bool blocked);

/* ---- A graph, from a list of edges or a matrix ---- */

/* Beside those of bw_read_option: edges are directed if neither an option nor the file says. */
enum { BWI_READ_DIRECTED_BY_DEFAULT = 1 << 16 };

/* As bw_graph_read. Whether it is strict is for `input` to say. */
bw_status bwi_graph_read(bw_graph **graph, const char *path, uint32_t options,
                         const bwi_input_options *input, bw_context *context);

#endif
