#include "board/region.h"

#include "base/cost.h"

void bwi_region_add(bwi_region *region, bw_rectangle squares)
{
    BWI_APPEND(region->rectangles, region->count, region->capacity) = squares;
}

bwi_region bwi_region_copy(const bwi_region *region)
{
    if (region->count == 0)
        return (bwi_region){0};
    return (bwi_region){bwi_duplicate(region->rectangles, region->count, sizeof(bw_rectangle)),
                        region->count, region->count};
}

void bwi_region_clear(bwi_region *region)
{
    if (region->capacity > 0)
        bwi_free(region->rectangles);
    *region = (bwi_region){0};
}

/* Whether a rectangle holds the square. *index is that one's, or else the next one's, row by row.
 */
static inline bool locate(size_t *index, const bwi_region *region, int64_t x, int64_t y)
{
    size_t low = 0;
    size_t high = region->count;
    while (low < high) {
        *index = low + (high - low) / 2;
        const bw_rectangle *r = &region->rectangles[*index];
        if (y < r->y_min || (y <= r->y_max && x < r->x_min))
            high = *index;
        else if (y > r->y_max || x > r->x_max)
            low = *index + 1;
        else
            return true;
    }
    *index = low;
    return false;
}

const bw_rectangle *bwi_region_find(const bwi_region *region, int64_t x, int64_t y)
{
    size_t index = 0;
    return locate(&index, region, x, y) ? &region->rectangles[index] : NULL;
}

double bwi_region_area(const bwi_region *region, bw_rectangle bounds)
{
    double area = 0;
    for (size_t i = 0; i < region->count; i++)
        area += bwi_rectangle_area(bwi_rectangle_intersect(region->rectangles[i], bounds));
    return area;
}

void bwi_region_clip(bwi_region *region, bw_rectangle bounds)
{
    size_t kept = 0;
    for (size_t i = 0; i < region->count; i++) {
        const bw_rectangle inside = bwi_rectangle_intersect(region->rectangles[i], bounds);
        if (!bwi_rectangle_is_empty(inside))
            region->rectangles[kept++] = inside;
    }
    region->count = kept;
}

bool bwi_region_take_band(bwi_band *band, const bwi_region *region, bw_rectangle *rest)
{
    if (bwi_rectangle_is_empty(*rest))
        return false;
    *band = (bwi_band){.squares = *rest};
    size_t first = 0;
    (void)locate(&first, region, INT64_MIN, rest->y_min);
    if (first < region->count) {
        const bw_rectangle *r = band->rectangles = region->rectangles + first;
        while (first + band->count < region->count && r[band->count].y_min <= rest->y_min)
            band->count++;
        const int64_t last_row = band->count > 0 ? r->y_max : r->y_min - 1;
        band->squares.y_max = last_row < rest->y_max ? last_row : rest->y_max;
    }
    if (band->squares.y_max == rest->y_max)
        *rest = BWI_NO_SQUARES;
    else
        rest->y_min = band->squares.y_max + 1;
    return true;
}

bw_rectangle bwi_band_gap(const bwi_band *band, size_t index)
{
    const bw_rectangle squares = band->squares;
    bwi_interval x = {squares.x_min, squares.x_max};
    if (index > 0)
        x.low = bwi_wide_max(x.low, (bwi_i128)band->rectangles[index - 1].x_max + 1);
    if (index < band->count)
        x.high = bwi_wide_min(x.high, (bwi_i128)band->rectangles[index].x_min - 1);
    return bwi_rectangle_with_sides(x, (bwi_interval){squares.y_min, squares.y_max});
}

/* ---- Tidying ----
 * It sweeps the rows. The rectangles' top and bottom edges cut them into bands, and within a band
 * the set is a list of runs of columns. */

#define PIECE_SECONDS (10 * BWI_RATE(operation))

typedef struct {
    const int64_t *firsts; /* each band's first row, rising */
    size_t count;
} bands;

static int compare_rows(const void *a, const void *b)
{
    return BWI_COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static int compare_corners(const void *a, const void *b)
{
    const bw_rectangle *first = a;
    const bw_rectangle *second = b;
    const int order = compare_rows(&first->y_min, &second->y_min);
    return order != 0 ? order : compare_rows(&first->x_min, &second->x_min);
}

/* `rows` has room for two edges of each rectangle. */
static bands find_bands(int64_t *rows, const bwi_region *region)
{
    size_t edges = 0;
    for (size_t i = 0; i < region->count; i++) {
        rows[edges++] = region->rectangles[i].y_min;
        if (region->rectangles[i].y_max < INT64_MAX)
            rows[edges++] = region->rectangles[i].y_max + 1;
    }
    qsort(rows, edges, sizeof *rows, compare_rows);
    size_t distinct = 0;
    for (size_t i = 0; i < edges; i++)
        if (distinct == 0 || rows[i] != rows[distinct - 1])
            rows[distinct++] = rows[i];
    return (bands){rows, distinct};
}

static const int64_t *band_from(bands all, int64_t row)
{
    return bsearch(&row, all.firsts, all.count, sizeof row, compare_rows);
}

/* Tall rectangles with staggered edges can be cut into quadratically many pieces. */
static bwi_cost sweep_cost(const bwi_region *region, bands all)
{
    double pieces = 0;
    for (size_t i = 0; i < region->count; i++) {
        const bw_rectangle r = region->rectangles[i];
        const int64_t *end =
            r.y_max < INT64_MAX ? band_from(all, r.y_max + 1) : all.firsts + all.count;
        pieces += (double)(end - band_from(all, r.y_min));
    }
    return (bwi_cost){PIECE_SECONDS * pieces, 2 * pieces * sizeof(bw_rectangle)};
}

/* Replaces `open` by what is left of it at `row`, merged by x_min with those that begin there. */
static void advance(bwi_region *open, const bwi_region *waiting, size_t *next, int64_t row)
{
    bwi_region merged = {0};
    size_t old = 0;
    for (;;) {
        while (old < open->count && open->rectangles[old].y_max < row)
            old++;
        const bool begins = *next < waiting->count && waiting->rectangles[*next].y_min == row;
        if (begins &&
            (old == open->count || waiting->rectangles[*next].x_min < open->rectangles[old].x_min))
            bwi_region_add(&merged, waiting->rectangles[(*next)++]);
        else if (old < open->count)
            bwi_region_add(&merged, open->rectangles[old++]);
        else
            break;
    }
    bwi_region_clear(open);
    *open = merged;
}

static void add_runs(bwi_region *tidy, const bwi_region *open, int64_t y_min, int64_t y_max)
{
    for (size_t i = 0; i < open->count;) {
        bw_rectangle run = {open->rectangles[i].x_min, open->rectangles[i].x_max, y_min, y_max};
        for (i++; i < open->count &&
                  (run.x_max == INT64_MAX || open->rectangles[i].x_min <= run.x_max + 1);
             i++)
            if (open->rectangles[i].x_max > run.x_max)
                run.x_max = open->rectangles[i].x_max;
        bwi_region_add(tidy, run);
    }
}

/* If the last band, from `last`, has the runs of the one before it, makes the two one. */
static bool join_bands(bwi_region *tidy, size_t before, size_t last)
{
    const size_t runs = tidy->count - last;
    bw_rectangle *r = tidy->rectangles;
    if (runs == 0 || last - before != runs)
        return false;
    for (size_t i = 0; i < runs; i++)
        if (r[before + i].x_min != r[last + i].x_min || r[before + i].x_max != r[last + i].x_max)
            return false;
    for (size_t i = 0; i < runs; i++)
        r[before + i].y_max = r[last + i].y_max;
    tidy->count = last;
    return true;
}

static bwi_region sweep(const bwi_region *sorted, bands all)
{
    bwi_region tidy = {0};
    BWI_SCOPED(bwi_region_clear) bwi_region open = {0};
    size_t next = 0;
    size_t before = 0;
    for (size_t band = 0; band < all.count; band++) {
        const size_t last = tidy.count;
        advance(&open, sorted, &next, all.firsts[band]);
        add_runs(&tidy, &open, all.firsts[band],
                 band + 1 < all.count ? all.firsts[band + 1] - 1 : INT64_MAX);
        if (!join_bands(&tidy, before, last))
            before = last;
    }
    return tidy;
}

bw_status bwi_region_tidy(bwi_region *region, bw_rectangle bounds, bw_context *context)
{
    bwi_region_clip(region, bounds);
    if (region->count < 2)
        return BW_OK;
    BWI_FREED int64_t *rows = bwi_new(2 * region->count, sizeof *rows);
    const bands all = find_bands(rows, region);
    BWI_TRY(bwi_admit(context, sweep_cost(region, all), "this set of squares"));
    qsort(region->rectangles, region->count, sizeof(bw_rectangle), compare_corners);
    BWI_SCOPED(bwi_region_clear) bwi_region sorted = *region;
    *region = sweep(&sorted, all);
    return BW_OK;
}
