/* The sums of one row of the sweep, for plain steps. In word cells the modulus may be any word
 * here, or 0 for 2^64. */
#ifndef BW_PATHS_FEEDS_H
#define BW_PATHS_FEEDS_H

#include "arith/cells.h"

/* A link as it is read in one row: position j takes position j + shift of an earlier row, or of
 * this one. If rows wrap, a negative position is one period later. */
typedef struct {
    void *cells;
    int64_t shift;
    size_t width;
    bool is_plain;  /* it adds, and is always legal */
    bool is_summed; /* it reads running sums, which stay as they are past the last column */
} bwi_feed;

typedef struct {
    const bwi_feed *at;
    size_t count;
    int64_t period; /* or 0 */
} bwi_feeds;

enum { BWI_MARK_BLOCKED = 1, BWI_MARK_START = 2, BWI_MARK_END = 4 };

/* A row of words is made a piece at a time, and within that a chunk at a time. Only a step along
 * the row that is shorter than a chunk is added square by square. */
enum { BWI_PIECE_WORDS = 512, BWI_CHUNK_WORDS = 32 };

/* a + b, for residues. It is quickest from a to the sum. */
static inline uint64_t bwi_add_residues(uint64_t a, uint64_t b, uint64_t modulus)
{
    const uint64_t lacking = modulus - b;
    const uint64_t whole = a + b;
    const uint64_t reduced = a - lacking;
    return __builtin_expect_with_probability(a < lacking, true, 0.5) ? whole : reduced;
}

/* Sets the positions from `first` up to `end` to the sums of feeds from other rows. */
void bwi_sum_feeds(bwi_cells cells, void *sums, bwi_feeds feeds, size_t first, size_t end);

typedef struct {
    uint64_t *counts;
    const uint64_t *begun; /* what other feeds have given to each position, or NULL */
    const uint8_t *marks;
    bool free_start;
    uint64_t modulus;
    bwi_feeds feeds;
    size_t
        own_feeds; /* so many of the first read this row, each further back than the one before */
} bwi_word_row;

/* Sets the counts from `first` up to `end`; the earlier ones are set. Another row may be in the
 * same memory, if no shift on it is negative. */
void bwi_fill_word_row(const bwi_word_row *row, size_t first, size_t end);

#endif
