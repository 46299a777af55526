#include "paths/feeds.h"

#include "base/vector.h"

/* One pass reads so many arrays, which the processor can still fetch ahead. */
enum { MOST_ARRAYS = 8, LANES = sizeof(bwi_word_register) / sizeof(uint64_t), REGISTERS = 4 };

/* ---- Sums of arrays. One source is compiled twice: with vectors, and for any processor ---- */

typedef struct {
    uint64_t *sums; /* it may be the first array too */
    const uint64_t *arrays[MOST_ARRAYS];
    size_t count;
    uint64_t modulus;
} pass;

/* Whether the sum of MOST_ARRAYS residues is below 2^63, or may wrap. */
static bool is_roomy(uint64_t modulus)
{
    return modulus <= (UINT64_C(1) << 63) / MOST_ARRAYS;
}

/* A roomy sum is below 2 m before each step of its reduction, and below m after it. Its top bit
 * tells whether taking m away went below 0. Any other sum is reduced as it grows. */
BWI_INLINE void sum_registers(const pass *p, size_t j, size_t registers, bool roomy)
{
    const uint64_t modulus = p->modulus;
    bwi_word_register total[REGISTERS];
#pragma GCC unroll 4
    for (size_t r = 0; r < registers; r++)
        total[r] = ((const bwi_word_register *)(p->arrays[0] + j))[r];
    for (size_t i = 1; i < p->count; i++) {
#pragma GCC unroll 4
        for (size_t r = 0; r < registers; r++) {
            const bwi_word_register added = ((const bwi_word_register *)(p->arrays[i] + j))[r];
            if (!roomy)
                total[r] -= modulus & (bwi_word_register)(total[r] >= modulus - added);
            total[r] += added;
        }
    }
    const size_t most = p->count > 4 ? 4 : (p->count + 1) / 2;
    for (size_t times = roomy && p->count > 1 ? most : 0; times > 0; times /= 2) {
#pragma GCC unroll 4
        for (size_t r = 0; r < registers; r++) {
            const bwi_word_register less = total[r] - times * modulus;
            total[r] = less + (times * modulus & -(less >> 63));
        }
    }
#pragma GCC unroll 4
    for (size_t r = 0; r < registers; r++)
        ((bwi_word_register *)(p->sums + j))[r] = total[r];
}

BWI_INLINE void sum_arrays(const pass *given, size_t length, bool roomy)
{
    const pass p = *given; /* which no store can change */
    size_t j = 0;
    for (; j + REGISTERS * LANES <= length; j += REGISTERS * LANES)
        sum_registers(&p, j, REGISTERS, roomy);
    for (; j + LANES <= length; j += LANES)
        sum_registers(&p, j, 1, roomy);
    for (; j < length; j++) {
        uint64_t total = 0;
        for (size_t i = 0; i < p.count; i++)
            total = bwi_add_residues(total, p.arrays[i][j], p.modulus);
        p.sums[j] = total;
    }
}

#if BWI_HAVE_VECTORS
BWI_VECTORIZED static void run_vectorized(const pass *p, size_t length)
{
    if (is_roomy(p->modulus))
        sum_arrays(p, length, true);
    else
        sum_arrays(p, length, false);
}
#endif

static void run(const pass *p, size_t length)
{
#if BWI_HAVE_VECTORS
    if (BWI_USE_VECTORS) {
        run_vectorized(p, length);
        return;
    }
#endif
    sum_arrays(p, length, is_roomy(p->modulus));
}

/* ---- Sums of feeds ---- */

/* Adds what a feed gives to `length` sums, of which the first reads its position `source`. */
static void add_part(uint64_t *sums, const bwi_feed *from, int64_t source, int64_t length,
                     const bwi_ring *ring, uint64_t modulus)
{
    const uint64_t *cells = from->cells;
    const int64_t low = FLINT_MAX(0, -source);
    const int64_t high = FLINT_MIN(length, (int64_t)from->width - source);
    if (low < high && from->factor == 1)
        run(&(pass){sums + low, {sums + low, cells + (source + low)}, 2, modulus},
            (size_t)(high - low));
    else if (low < high)
        ring->kernel->add_scaled((ulong *)sums + low, (const ulong *)cells + (source + low),
                                 &(ulong){from->factor}, (size_t)(high - low), ring);
    if (!from->is_summed || high == length)
        return;
    const uint64_t last = nmod_mul(cells[from->width - 1], from->factor, ring->word);
    for (int64_t j = FLINT_MAX(0, high); j < length; j++)
        sums[j] = bwi_add_residues(sums[j], last, modulus);
}

static bool is_whole(const bwi_feed *from, int64_t first, int64_t length)
{
    return from->factor == 1 && first + from->shift >= 0 &&
           first + from->shift + length <= (int64_t)from->width;
}

/* Sets `length` sums, for the positions from `first` on. Each starts from `begun`, which may be the
 * sums, or NULL. Most feeds reach all those positions or none. */
static void sum_words(uint64_t *sums, const uint64_t *begun, bwi_feeds feeds, int64_t first,
                      int64_t length, uint64_t modulus)
{
    const bwi_feed *end = feeds.at + feeds.count;
    pass p = {sums, {begun}, begun != NULL, modulus};
    bool has_parts = false;
    for (const bwi_feed *from = feeds.at; from < end; from++) {
        const int64_t source = first + from->shift;
        if (!is_whole(from, first, length)) {
            has_parts |= source + length > 0 || feeds.period != 0;
            continue;
        }
        if (p.count == MOST_ARRAYS) {
            run(&p, (size_t)length);
            p.arrays[0] = sums;
            p.count = 1;
        }
        p.arrays[p.count++] = (const uint64_t *)from->cells + source;
    }
    if (p.count == 0)
        memset(sums, 0, (size_t)length * sizeof *sums);
    else if (p.count > 1 || p.arrays[0] != sums)
        run(&p, (size_t)length);
    for (const bwi_feed *from = feeds.at; has_parts && from < end; from++)
        for (int wraps = 0; wraps <= (feeds.period != 0) && !is_whole(from, first, length); wraps++)
            add_part(sums, from, first + from->shift + wraps * feeds.period, length, feeds.ring,
                     modulus);
}

static void sum_long_cells(bwi_cells cells, void *sum, bwi_feeds feeds, int64_t position)
{
    const void *total = NULL;
    for (const bwi_feed *from = feeds.at; from < feeds.at + feeds.count; from++) {
        const int64_t source =
            position + from->shift + (position < -from->shift ? feeds.period : 0);
        if ((uint64_t)source >= from->width)
            continue;
        const void *cell = bwi_cell_at(cells, from->cells, (size_t)source);
        if (total != NULL)
            bwi_cell_add(cells, sum, total, cell);
        total = total == NULL ? cell : sum;
    }
    if (total == NULL)
        bwi_cell_set_word(cells, sum, 0);
    else if (total != sum)
        bwi_cell_set(cells, sum, total);
}

void bwi_sum_feeds(bwi_cells cells, void *sums, bwi_feeds feeds, size_t first, size_t end)
{
    for (size_t j = first; j < end && cells.kind == BWI_WORD_CELLS; j += BWI_PIECE_WORDS)
        sum_words((uint64_t *)sums + j, NULL, feeds, (int64_t)j,
                  (int64_t)FLINT_MIN(BWI_PIECE_WORDS, end - j), cells.word_modulus);
    for (size_t j = first; j < end && cells.kind != BWI_WORD_CELLS; j++)
        sum_long_cells(cells, bwi_cell_at(cells, sums, j), feeds, (int64_t)j);
}

/* ---- A row of words ---- */

static uint64_t marked_count(const bwi_word_row *row, uint8_t mark, uint64_t count)
{
    const bool is_blocked = (mark & BWI_MARK_BLOCKED) != 0;
    const bool starts = (mark & BWI_MARK_START) != 0 && (!is_blocked || row->free_start);
    return bwi_add_residues(is_blocked ? 0 : count, starts ? row->start : 0, row->modulus);
}

/* The first position from `first` on that has a mark, or `end`. */
static size_t next_mark(const uint8_t *marks, size_t first, size_t end)
{
    for (uint64_t any[2]; first + sizeof any <= end; first += sizeof any) {
        memcpy(any, marks + first, sizeof any);
        if ((any[0] | any[1]) != 0)
            break;
    }
    while (first < end && marks[first] == 0)
        first++;
    return first;
}

/* With no short step along the row. */
static void copy_squares(const bwi_word_row *row, const uint64_t *sums, size_t first, size_t end)
{
    memcpy(row->counts + first, sums, (end - first) * sizeof *sums);
    for (size_t j = first; (j = next_mark(row->marks, j, end)) < end; j++)
        row->counts[j] = marked_count(row, row->marks[j], row->counts[j]);
}

/* With a step of 1 as the only one and no marks, a square waits for one addition: the total is not
 * reduced, and must fit a word. The inverse is above 2^64 / M - 1, so a quotient is at most 1
 * short.
 */
static void add_up_squares(const bwi_word_row *row, const uint64_t *sums, size_t first, size_t end)
{
    const uint64_t modulus = row->modulus;
    const uint64_t inverse = modulus == 0 ? 0 : UINT64_MAX / modulus;
    uint64_t *counts = row->counts + first;
    uint64_t total = first > 0 ? counts[-1] : 0;
#pragma GCC unroll 4
    for (size_t j = 0; j < end - first; j++) {
        total += sums[j];
        const uint64_t rest = total - (uint64_t)((bwi_u128)total * inverse >> 64) * modulus;
        counts[j] = FLINT_MIN(rest, rest - modulus);
    }
}

/* Each square waits for those just before it, so the nearest is added last, from a register. The
 * others are fewer than a chunk, so the high word of their sum is below the modulus. */
BWI_INLINE void chain_squares(const bwi_word_row *row, const uint64_t *sums, size_t first,
                              size_t end, size_t steps, bool has_unit, nmod_t divisor)
{
    const bwi_feed *feeds = row->feeds.at;
    const uint64_t modulus = row->modulus;
    const uint8_t *marks = row->marks;
    uint64_t *counts = row->counts;
    uint64_t before = first > 0 ? counts[first - 1] : 0;
    size_t usable = has_unit;
    for (size_t j = first; j < end; j++) {
        uint64_t count = sums[j - first];
        while (usable < steps && (int64_t)j + feeds[usable].shift >= 0)
            usable++;
        if (steps > (size_t)has_unit + 2) {
            bwi_u128 total = count;
            for (size_t i = usable; i-- > has_unit;)
                total += (counts + j)[feeds[i].shift];
            count = (uint64_t)total;
            if (modulus != 0)
                NMOD_RED2(count, (ulong)(total >> FLINT_BITS), (ulong)total, divisor);
        } else {
            for (size_t i = usable; i-- > has_unit;)
                count = bwi_add_residues((counts + j)[feeds[i].shift], count, modulus);
        }
        if (has_unit)
            count = bwi_add_residues(before, count, modulus);
        if (__builtin_expect(marks[j] != 0, false))
            count = marked_count(row, marks[j], count);
        counts[j] = before = count;
    }
}

static inline uint64_t read_own(const bwi_feed *from, size_t j)
{
    return (int64_t)j + from->shift < 0 ? 0 : ((const uint64_t *)from->cells + j)[from->shift];
}

/* The same with factors, running sums or a slide along the row. */
static void weigh_squares(const bwi_word_row *row, const uint64_t *sums, size_t first, size_t end,
                          size_t steps)
{
    const nmod_t word = row->feeds.ring->word;
    const bwi_feed *feeds = row->feeds.at;
    const uint64_t *above = row->above;
    uint64_t *counts = row->counts;
    uint64_t along = 0;
    if (row->single_counts != NULL && first > 0)
        along = nmod_sub(counts[first - 1], above != NULL ? above[first - 1] : 0, word);
    for (size_t j = first; j < end; j++) {
        uint64_t count = sums[j - first];
        for (size_t i = steps; i-- > 0;) {
            const bwi_feed *from = feeds + i;
            const uint64_t source = read_own(from, j);
            count = bwi_add_residues(
                from->factor == 1 ? source : nmod_mul(source, from->factor, word), count, word.n);
        }
        if (row->marks[j] != 0)
            count = marked_count(row, row->marks[j], count);
        for (size_t i = 0; row->has_slides && i < steps; i++)
            if (feeds[i].totals != NULL)
                feeds[i].totals[j] = bwi_add_residues(
                    row->marks[j] & BWI_MARK_BLOCKED ? 0 : read_own(feeds + i, j), count, word.n);
        if (row->single_counts != NULL) {
            row->single_counts[j] = count;
            along = bwi_add_residues(count, along, word.n);
            count = bwi_add_residues(along, above != NULL ? above[j] : 0, word.n);
        }
        counts[j] = count;
    }
}

/* A slide's running total is what it carries onward: the count, and what passes through. */
static void carry_slide(const bwi_word_row *row, bwi_feed slide, size_t first, size_t end)
{
    slide.factor = 1;
    sum_words(slide.totals + first, row->counts + first,
              (bwi_feeds){&slide, 1, row->feeds.period, NULL}, (int64_t)first,
              (int64_t)(end - first), row->modulus);
    for (size_t j = first; (j = next_mark(row->marks, j, end)) < end; j++)
        if (row->marks[j] & BWI_MARK_BLOCKED)
            slide.totals[j] = row->counts[j];
}

/* How many feeds read this row less than so far back. */
static size_t feeds_within(const bwi_word_row *row, int64_t distance)
{
    size_t count = 0;
    while (count < row->own_feeds && -row->feeds.at[count].shift < distance)
        count++;
    return count;
}

void bwi_fill_word_row(const bwi_word_row *row, size_t first, size_t end)
{
    const size_t chained = feeds_within(row, BWI_CHUNK_WORDS);
    const size_t near = feeds_within(row, BWI_PIECE_WORDS);
    const bool has_unit = chained > 0 && row->feeds.at[0].shift == -1;
    const bwi_feeds by_chunk = {row->feeds.at + chained, near - chained, 0, row->feeds.ring};
    const bwi_feeds by_piece = {row->feeds.at + near, row->feeds.count - near, row->feeds.period,
                                row->feeds.ring};
    const size_t chunk = by_chunk.count > 0 ? BWI_CHUNK_WORDS : BWI_PIECE_WORDS;
    nmod_t divisor = {0};
    if (chained > 2 && row->modulus != 0)
        nmod_init(&divisor, row->modulus);
    _Alignas(32) uint64_t piece[BWI_PIECE_WORDS];
    for (; first < end; first += BWI_PIECE_WORDS) {
        const size_t length = FLINT_MIN(BWI_PIECE_WORDS, end - first);
        sum_words(piece, row->is_begun ? row->counts + first : NULL, by_piece, (int64_t)first,
                  (int64_t)length, row->modulus);
        for (size_t low = first; low < first + length; low += chunk) {
            const size_t high = FLINT_MIN(low + chunk, first + length);
            uint64_t *sums = piece + (low - first);
            if (by_chunk.count > 0)
                sum_words(sums, sums, by_chunk, (int64_t)low, (int64_t)(high - low), row->modulus);
            if (row->feeds.ring != NULL && (chained > 0 || row->single_counts != NULL))
                weigh_squares(row, sums, low, high, chained);
            else if (chained == 0)
                copy_squares(row, sums, low, high);
            else if (chained == 1 && has_unit &&
                     row->modulus <= UINT64_MAX / (BWI_PIECE_WORDS + 1) &&
                     next_mark(row->marks, low, high) == high)
                add_up_squares(row, sums, low, high);
            else if (chained == 1 && has_unit)
                chain_squares(row, sums, low, high, 1, true, divisor);
            else
                chain_squares(row, sums, low, high, chained, has_unit, divisor);
            for (size_t i = chained; row->has_slides && i < row->feeds.count; i++)
                if (row->feeds.at[i].totals != NULL)
                    carry_slide(row, row->feeds.at[i], low, high);
        }
    }
}
