/* The arithmetic of one row of a sweep. */
#ifndef BW_PATHS_SWEEP_ROW_H
#define BW_PATHS_SWEEP_ROW_H

#include "paths/links.h"
#include "paths/sweep.h"

enum { BWI_MARK_BLOCKED = 1, BWI_MARK_START = 2 };

/* A link as it is read in one row: position j takes position j + shift of an earlier row. */
typedef struct {
    void *cells;
    int64_t shift;
    size_t width;
    bool is_plain; /* it adds, and is always legal */
} bwi_feed;

typedef struct {
    const bwi_sweep *sweep;
    bwi_links links;
    bwi_feed *feeds; /* one for each link */
    uint8_t *marks;  /* one for each position */
    void *scratch;   /* two cells: a sum, then 1 */
} bwi_row_inputs;

/* Fills the positions from `first` up to `end`. Those before are filled. */
void bwi_fill_row(const bwi_row_inputs *inputs, const bwi_swept_row *row, size_t first, size_t end);

#endif
