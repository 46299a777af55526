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
    for (size_t i = 1; i < p->count; i++)
#pragma GCC unroll 4
        for (size_t r = 0; r < registers; r++) {
            const bwi_word_register added = ((const bwi_word_register *)(p->arrays[i] + j))[r];
            if (!roomy)
                total[r] -= modulus & (bwi_word_register)(total[r] >= modulus - added);
            total[r] += added;
        }
    for (size_t times = p->count > 4   ? 4
                        : p->count > 2 ? 2
                                       : p->count / 2;
         roomy && times > 0; times /= 2)
#pragma GCC unroll 4
        for (size_t r = 0; r < registers; r++) {
            const bwi_word_register less = total[r] - times * modulus;
            total[r] = less + (times * modulus & -(less >> 63));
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

/* Sets `length` sums, for the positions from `first` on. Each starts from `begun`, which may be the
 * sums, or NULL. Most feeds reach all those positions or none. */
static void sum_words(uint64_t *sums, const uint64_t *begun, bwi_feeds feeds, int64_t first,
                      int64_t length, uint64_t modulus)
{
    const bwi_feed *end = feeds.at + feeds.count;
    pass p = {sums, {begun}, begun != NULL, modulus};
    bool has_parts = feeds.period != 0;
    for (const bwi_feed *from = feeds.at; from < end; from++) {
        const int64_t source = first + from->shift;
        if (source < 0 || source + length > (int64_t)from->width) {
            has_parts |= source + length > 0 && source < (int64_t)from->width;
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
        for (int wraps = 0; wraps <= (feeds.period != 0); wraps++) {
            const int64_t source = first + from->shift + wraps * feeds.period;
            const int64_t low = FLINT_MAX(0, -source);
            const int64_t high = FLINT_MIN(length, (int64_t)from->width - source);
            if (low < high && (wraps || high - low < length))
                run(&(pass){sums + low,
                            {sums + low, (const uint64_t *)from->cells + source + low},
                            2,
                            modulus},
                    (size_t)(high - low));
        }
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
    return bwi_add_residues(is_blocked ? 0 : count, starts && row->modulus != 1, row->modulus);
}

/* With no short step along the row. */
static void copy_squares(const bwi_word_row *row, const uint64_t *sums, size_t first, size_t end)
{
    memcpy(row->counts + first, sums, (end - first) * sizeof *sums);
    for (size_t j = first; j < end; j += sizeof(uint64_t)) {
        uint64_t any = 1;
        if (j + sizeof any <= end)
            memcpy(&any, row->marks + j, sizeof any);
        for (size_t i = j; any != 0 && i < FLINT_MIN(j + sizeof any, end); i++)
            if (row->marks[i] != 0)
                row->counts[i] = marked_count(row, row->marks[i], row->counts[i]);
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
    const bwi_feeds by_chunk = {row->feeds.at + chained, near - chained, 0};
    const bwi_feeds by_piece = {row->feeds.at + near, row->feeds.count - near, row->feeds.period};
    const size_t chunk = by_chunk.count > 0 ? BWI_CHUNK_WORDS : BWI_PIECE_WORDS;
    nmod_t divisor = {0};
    if (chained > 2 && row->modulus != 0)
        nmod_init(&divisor, row->modulus);
    _Alignas(32) uint64_t piece[BWI_PIECE_WORDS];
    for (; first < end; first += BWI_PIECE_WORDS) {
        const size_t length = FLINT_MIN(BWI_PIECE_WORDS, end - first);
        sum_words(piece, row->begun == NULL ? NULL : row->begun + first, by_piece, (int64_t)first,
                  (int64_t)length, row->modulus);
        for (size_t low = first; low < first + length; low += chunk) {
            const size_t high = FLINT_MIN(low + chunk, first + length);
            uint64_t *sums = piece + (low - first);
            if (by_chunk.count > 0)
                sum_words(sums, sums, by_chunk, (int64_t)low, (int64_t)(high - low), row->modulus);
            if (chained == 0)
                copy_squares(row, sums, low, high);
            else if (chained == 1 && has_unit)
                chain_squares(row, sums, low, high, 1, true, divisor);
            else
                chain_squares(row, sums, low, high, chained, has_unit, divisor);
        }
    }
}
