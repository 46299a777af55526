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
 * the set is a list of runs of columns. A tree over the columns knows which are covered, so the
 * work is logarithmic for each rectangle that goes in or comes out, however much they overlap. */

#define RECTANGLE_SECONDS (300 * BWI_RATE(operation))
#define RUN_SECONDS (30 * BWI_RATE(operation))

enum { MOST_RECTANGLES = 1 << 29 }; /* so that there are at most 2^31 leaves */

/* Where a rectangle begins along an axis, or the first place past it. */
typedef struct {
    int64_t at;
    size_t index; /* twice the rectangle's, and 1 more past it */
} side;

/* Leaf i of the tree stands for the columns from one cut up to the next. */
typedef struct {
    uint32_t covers;  /* the rectangles that hold all its leaves, but not all its parent's */
    uint32_t covered; /* leaves */
    uint32_t runs;
    bool holds_first, holds_last;
} node;

typedef struct {
    side *rows; /* rising, and in each row those that begin come first */
    size_t row_count;
    int64_t *cuts; /* rising; the last leaf has all the columns from the last */
    size_t cut_count;
    size_t *leaves; /* for each side in x, the leaf that begins there */
    node *tree;     /* node i has the children 2 i and 2 i + 1 */
    size_t width;   /* a power of two, and the first leaf's node */
} sweeper;

static size_t byte_of(side s, int64_t least, int shift)
{
    return ((uint64_t)s.at - (uint64_t)least) >> shift & UINT8_MAX;
}

/* Byte by byte from the lowest, which keeps equals in their order. */
static void sort_by_bytes(side *sides, size_t count)
{
    int64_t least = INT64_MAX;
    int64_t most = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        least = FLINT_MIN(least, sides[i].at);
        most = FLINT_MAX(most, sides[i].at);
    }
    BWI_FREED side *copy = bwi_resize(NULL, count, sizeof *copy);
    for (int shift = 0; shift < 64 && ((uint64_t)most - (uint64_t)least) >> shift != 0;
         shift += 8) {
        uint32_t firsts[UINT8_MAX + 2] = {0};
        memcpy(copy, sides, count * sizeof *copy);
        for (size_t i = 0; i < count; i++)
            firsts[byte_of(copy[i], least, shift) + 1]++;
        for (size_t byte = 1; byte <= UINT8_MAX; byte++)
            firsts[byte] += firsts[byte - 1];
        for (size_t i = 0; i < count; i++)
            sides[firsts[byte_of(copy[i], least, shift)]++] = copy[i];
    }
}

/* Gives their number. Nothing is past an open side. */
static size_t sort_sides(side *sides, const bwi_region *region, bool in_x)
{
    size_t count = region->count;
    for (size_t i = 0; i < region->count; i++) {
        const bw_rectangle r = region->rectangles[i];
        const int64_t last = in_x ? r.x_max : r.y_max;
        sides[i] = (side){in_x ? r.x_min : r.y_min, 2 * i};
        if (last < INT64_MAX)
            sides[count++] = (side){last + 1, 2 * i + 1};
    }
    sort_by_bytes(sides, count);
    return count;
}

static void sweeper_init(sweeper *s, const bwi_region *region)
{
    *s = (sweeper){.rows = bwi_new(2 * region->count, sizeof *s->rows),
                   .cuts = bwi_new(2 * region->count, sizeof *s->cuts),
                   .leaves = bwi_new(2 * region->count, sizeof *s->leaves),
                   .width = 1};
    const size_t count = sort_sides(s->rows, region, true);
    for (const side *column = s->rows; column < s->rows + count; column++) {
        if (s->cut_count == 0 || column->at != s->cuts[s->cut_count - 1])
            s->cuts[s->cut_count++] = column->at;
        s->leaves[column->index] = s->cut_count - 1;
    }
    for (size_t i = 0; i < region->count; i++)
        if (region->rectangles[i].x_max == INT64_MAX)
            s->leaves[2 * i + 1] = s->cut_count;
    s->row_count = sort_sides(s->rows, region, false);
    while (s->width <= s->cut_count)
        s->width *= 2;
    s->tree = bwi_new(2 * s->width, sizeof *s->tree);
}

static void sweeper_clear(sweeper *s)
{
    bwi_free(s->rows);
    bwi_free(s->cuts);
    bwi_free(s->leaves);
    bwi_free(s->tree);
}

/* For a node of so many leaves. */
static inline void refresh(node *tree, size_t i, uint32_t leaves)
{
    if (tree[i].covers > 0) {
        tree[i] = (node){tree[i].covers, leaves, 1, true, true};
    } else if (leaves == 1) {
        tree[i] = (node){0};
    } else {
        const node left = tree[2 * i], right = tree[2 * i + 1];
        tree[i] = (node){0, left.covered + right.covered,
                         left.runs + right.runs - (left.holds_last && right.holds_first),
                         left.holds_first, right.holds_last};
    }
}

/* Puts a rectangle in or takes it out, and says whether that changes the covered columns. Every
 * node that it covers is the child of one above its first leaf or its last. */
static bool pass_side(const sweeper *s, side row)
{
    const size_t covered = s->tree[1].covered;
    const uint32_t change = row.index % 2 == 0 ? 1 : UINT32_MAX;
    size_t low = s->width + s->leaves[row.index / 2 * 2];
    size_t end = s->width + s->leaves[row.index / 2 * 2 + 1];
    uint32_t leaves = 1;
    for (size_t first = low, last = end - 1; first > 0;
         first /= 2, last /= 2, low /= 2, end /= 2, leaves *= 2) {
        if (low < end && low % 2 == 1) {
            s->tree[low].covers += change;
            refresh(s->tree, low++, leaves);
        }
        if (low < end && end % 2 == 1) {
            s->tree[--end].covers += change;
            refresh(s->tree, end, leaves);
        }
        refresh(s->tree, first, leaves);
        if (last != first)
            refresh(s->tree, last, leaves);
    }
    return s->tree[1].covered != covered;
}

/* Adds the runs under a node to a band that begins in row y, and has no end yet. */
static void add_runs(bwi_region *tidy, const sweeper *s, size_t i, size_t leaves, int64_t y)
{
    if (s->tree[i].covered == leaves) {
        const size_t first = i * leaves - s->width;
        const int64_t x_max =
            first + leaves < s->cut_count ? s->cuts[first + leaves] - 1 : INT64_MAX;
        const size_t last = tidy->count - 1;
        if (tidy->count > 0 && tidy->rectangles[last].y_min == y &&
            tidy->rectangles[last].x_max == s->cuts[first] - 1)
            tidy->rectangles[last].x_max = x_max;
        else
            bwi_region_add(tidy, (bw_rectangle){s->cuts[first], x_max, y, INT64_MAX});
    } else if (s->tree[i].covered > 0) {
        add_runs(tidy, s, 2 * i, leaves / 2, y);
        add_runs(tidy, s, 2 * i + 1, leaves / 2, y);
    }
}

/* Gives the number of runs in all the bands, and adds them as long as there are at most `most`. A
 * row only gains columns and then only loses some, so no change is undone by a later one. */
static double sweep(bwi_region *tidy, const sweeper *s, double most)
{
    double runs = 0;
    size_t band = 0;
    bool differs = false;
    for (size_t i = 0; i < s->row_count; i++) {
        const int64_t y = s->rows[i].at;
        differs |= pass_side(s, s->rows[i]);
        if (!differs || (i + 1 < s->row_count && s->rows[i + 1].at == y))
            continue;
        differs = false;
        for (; band < tidy->count; band++)
            tidy->rectangles[band].y_max = y - 1;
        runs += (double)s->tree[1].runs;
        if (runs <= most)
            add_runs(tidy, s, 1, s->width, y);
    }
    return runs;
}

/* Tall rectangles with staggered edges are cut into quadratically many pieces. If there are many,
 * the first sweep only counts them. */
bw_status bwi_region_tidy(bwi_region *region, bw_rectangle bounds, bw_context *context)
{
    bwi_region_clip(region, bounds);
    if (region->count < 2)
        return BW_OK;
    const double count = (double)region->count;
    const bwi_cost sorting = {count > MOST_RECTANGLES ? INFINITY : count * RECTANGLE_SECONDS,
                              2 * count * (sizeof(side) + 2 * sizeof(int64_t) + 2 * sizeof(node))};
    BWI_TRY(bwi_admit(context, sorting, "this set of squares"));
    BWI_LOCAL(sweeper, s, region);
    BWI_SCOPED(bwi_region_clear) bwi_region tidy = {0};
    const double few = 2 * count;
    const double runs = sweep(&tidy, &s, few);
    BWI_TRY(bwi_admit(context, (bwi_cost){RUN_SECONDS * runs, 2 * runs * sizeof(bw_rectangle)},
                      "this set of squares"));
    if (runs > few) {
        tidy.count = 0;
        memset(s.tree, 0, 2 * s.width * sizeof *s.tree);
        (void)sweep(&tidy, &s, runs);
    }
    BWI_SWAP(bwi_region, *region, tidy);
    return BW_OK;
}
