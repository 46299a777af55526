/* How a table holds its numbers, and how many steps it may take before a word could overflow.
 *
 * A number is the sum of limb j times 2^(radix j), where a limb is any word. A limb block holds
 * `width` consecutive limbs of every number in a class, so a step works on each block by itself. */
#ifndef BW_LINEAR_TABLE_LAYOUT_H
#define BW_LINEAR_TABLE_LAYOUT_H

#include "boardwalk.h"
#include "linear/table/stepper.h"

enum { BWI_MAX_HEADROOM = 64 };

typedef struct {
    mpz_srcptr modulus; /* or NULL */
    /* Not 0 if the modulus fits in a word. Then there is one block, of width 1 or 2, and it is
     * reduced where the others are carried. Otherwise the width is a multiple of 4. */
    uint64_t word_modulus;
    uint32_t radix; /* 32 to 62 */
    size_t width;
    uint32_t headroom; /* steps between carries */
    double bits;       /* that it was chosen for */
    /* How many blocks are expected; and past how many the numbers are reduced. */
    double blocks;
    size_t most_blocks;
    /* A step on one block, and on each of its positions, with its share of the carries. */
    double block_seconds, position_seconds;
} bwi_layout;

/* For numbers that would grow to about `bits` if they were not reduced, which only guides speed. */
bwi_layout bwi_layout_choose(const bwi_system *system, const bwi_profile *profile, double bits,
                             mpz_srcptr modulus);

/* bwi_system_bits where the layout depends on it, and at no cost elsewhere. */
double bwi_layout_bits(const bwi_system *system, double steps, mpz_srcptr modulus);

/* Normalizing gives the words their headroom back. A carry, for `count` numbers of a block: each
 * limb keeps its low bits and gains the high bits of the limb below, so nothing ripples. carries[i]
 * goes into number i, and is replaced by what comes out. */
void bwi_normalize_carry(uint64_t *words, uint64_t *carries, size_t count, const bwi_layout *layout,
                         bool avx2);

/* Reduces `count` numbers modulo the layout's word. Those of width 2 are left in 32-bit halves. */
void bwi_normalize_reduce(uint64_t *words, size_t count, const bwi_layout *layout);

#endif
