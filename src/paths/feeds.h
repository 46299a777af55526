/* The sums of one row of the sweep, where every link is plain. Without weights, the modulus of
 * words may be any word here, or 0 for 2^64. */
#ifndef BW_PATHS_FEEDS_H
#define BW_PATHS_FEEDS_H

#include "arith/cells.h"
#include "arith/ring/ring.h"

/* A link as it is read in one row: position j takes position j + shift of an earlier row, or of
 * this one. If rows wrap, a negative position is one period later. */
typedef struct {
    void *cells;
    int64_t shift;
    size_t width;
    bool is_plain;    /* it adds, and is always legal */
    bool is_summed;   /* it reads running sums, which stay as they are past the last column */
    uint64_t factor;  /* of a word */
    uint64_t *totals; /* of a slide in words: this row's running totals. Else NULL */
} bwi_feed;

typedef struct {
    const bwi_feed *at;
    size_t count;
    int64_t period;       /* or 0 */
    const bwi_ring *ring; /* NULL if every feed is a step with the factor 1, and not summed */
} bwi_feeds;

enum { BWI_MARK_BLOCKED = 1, BWI_MARK_START = 2, BWI_MARK_END = 4 };

/* A row of words is made a piece at a time, and within that a chunk at a time. Only a step along
 * the row that is shorter than a chunk is added square by square. */
enum { BWI_PIECE_WORDS = 512, BWI_CHUNK_WORDS = 32 };

/* a + b, for residues. A branch here could not be predicted. */
static inline uint64_t bwi_add_residues(uint64_t a, uint64_t b, uint64_t modulus)
{
    const uint64_t lacking = modulus - b;
    return a - lacking + (modulus & -(uint64_t)(a < lacking));
}

/* Sets the positions from `first` up to `end` to the sums of feeds from other rows. */
void bwi_sum_feeds(bwi_cells cells, void *sums, bwi_feeds feeds, size_t first, size_t end);

typedef struct {
    uint64_t *counts;
    bool is_begun; /* the counts hold what other feeds have given */
    const uint8_t *marks;
    bool free_start, has_slides;
    uint64_t modulus, start; /* the second is what a start adds */
    /* If the first is set it takes the counts, and the row takes their running sums. */
    uint64_t *single_counts;
    const uint64_t *above; /* the running sums of the row before, or NULL */
    bwi_feeds feeds;
    size_t own_feeds; /* so many of the first read this row, from the nearest to the furthest */
} bwi_word_row;

/* Sets the counts from `first` up to `end`; the earlier ones are set. With no slides, another row
 * may be in the same memory, if no shift on it is negative. */
void bwi_fill_word_row(const bwi_word_row *row, size_t first, size_t end);

#endif
