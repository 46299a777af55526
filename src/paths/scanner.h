/* The squares of a region, row after row of a frame. A rectangle costs only in the rows it meets.
 */
#ifndef BW_PATHS_SCANNER_H
#define BW_PATHS_SCANNER_H

#include "paths/frame.h"

typedef struct {
    const bw_rectangle *squares;
    int64_t first_row, last_row;
} bwi_scanned;

/* The rectangles before `active` meet the current row, and those from `waiting` on come later. */
typedef struct {
    const bwi_frame *frame;
    bwi_scanned *rectangles;
    size_t active, waiting, count;
} bwi_scanner;

void bwi_scanner_init(bwi_scanner *scanner, const bwi_frame *frame, const bwi_region *region);
void bwi_scanner_clear(bwi_scanner *scanner);

/* Sets `bit` in the marks of the region's squares. marks[0] is for the first of the columns. Rows
 * must rise from call to call. */
void bwi_scanner_mark(bwi_scanner *scanner, uint8_t *marks, uint8_t bit, int64_t row,
                      bwi_interval columns);

/* The same for the columns of `part`. */
void bwi_mark_interval(uint8_t *marks, uint8_t bit, bwi_interval part, bwi_interval columns);

#endif
