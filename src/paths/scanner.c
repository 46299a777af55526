#include "paths/scanner.h"

#include <stdlib.h>

#include "base/memory.h"

static int compare_first_rows(const void *a, const void *b)
{
    const int64_t first = ((const bwi_scanned *)a)->first_row;
    const int64_t second = ((const bwi_scanned *)b)->first_row;
    return (first > second) - (first < second);
}

static bool is_open(bw_rectangle r)
{
    return r.x_min == INT64_MIN || r.x_max == INT64_MAX || r.y_min == INT64_MIN ||
           r.y_max == INT64_MAX;
}

void bwi_scanner_init(bwi_scanner *scanner, const bwi_frame *frame, const bwi_region *region)
{
    *scanner = (bwi_scanner){frame, bwi_new(region->count, sizeof(bwi_scanned)), 0, 0, 0};
    const bwi_i128 at_origin = bwi_dot(frame->row_of, frame->origin);
    bool is_sorted = true;
    int64_t before = frame->first_row;
    for (const bw_rectangle *r = region->rectangles; r < region->rectangles + region->count; r++) {
        bwi_i128 first = frame->first_row;
        bwi_i128 last = frame->last_row;
        if (!is_open(*r)) {
            first = bwi_wide_max(first, bwi_least_on(frame->row_of, *r) - at_origin);
            last = bwi_wide_min(last, bwi_greatest_on(frame->row_of, *r) - at_origin);
        }
        if (first > last)
            continue;
        scanner->rectangles[scanner->count++] = (bwi_scanned){r, (int64_t)first, (int64_t)last};
        is_sorted = is_sorted && before <= first;
        before = (int64_t)first;
    }
    if (!is_sorted)
        qsort(scanner->rectangles, scanner->count, sizeof(bwi_scanned), compare_first_rows);
}

void bwi_scanner_clear(bwi_scanner *scanner)
{
    bwi_free(scanner->rectangles);
}

void bwi_mark_interval(uint8_t *marks, uint8_t bit, bwi_interval part, bwi_interval columns)
{
    if (part.first > part.last)
        return;
    const size_t last = (size_t)(part.last - columns.first);
    for (size_t i = (size_t)(part.first - columns.first); i <= last; i++)
        marks[i] |= bit;
}

void bwi_scanner_mark(bwi_scanner *scanner, uint8_t *marks, uint8_t bit, int64_t row,
                      bwi_interval columns)
{
    bwi_scanned *rectangles = scanner->rectangles;
    while (scanner->waiting < scanner->count && rectangles[scanner->waiting].first_row <= row)
        rectangles[scanner->active++] = rectangles[scanner->waiting++];
    size_t kept = 0;
    for (size_t i = 0; i < scanner->active; i++) {
        bwi_mark_interval(marks, bit,
                          bwi_frame_crossing(scanner->frame, *rectangles[i].squares, row, columns),
                          columns);
        if (rectangles[i].last_row > row)
            rectangles[kept++] = rectangles[i];
    }
    scanner->active = kept;
}
