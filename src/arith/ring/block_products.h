/* Products of many consecutive values of a polynomial matrix F(t), in about square-root time
 * (Bostan, Gaudry and Schost). A value is a square matrix, row by row, and then one more element,
 * which is multiplied on its own. So a plain polynomial has the order 0. */
#ifndef BW_ARITH_RING_BLOCK_PRODUCTS_H
#define BW_ARITH_RING_BLOCK_PRODUCTS_H

#include "arith/ring/ring.h"

/* Block x, for x below `count`, is F(s x + s - 1) ... F(s x + 1) F(s x), where s is the spacing. */
typedef struct {
    size_t order;
    size_t degree;    /* at least 1, and at least that of F */
    uint64_t spacing; /* a power of 2 */
    uint64_t count;
} bwi_blocks;

static inline size_t bwi_block_elements(size_t order)
{
    return order * order + 1;
}

/* The integers from 1 to this must be units of the ring. */
static inline uint64_t bwi_blocks_units(bwi_blocks blocks)
{
    return FLINT_MAX(blocks.count, 2 * blocks.degree * blocks.spacing + 2) - 1;
}

bwi_cost bwi_blocks_cost(bwi_blocks blocks, const mpz_t modulus, uint32_t threads);

/* From the values F(0) to F(degree). The blocks are given in order, on the calling thread. */
void bwi_block_products(void (*take)(void *data, const ulong *block), void *data,
                        const ulong *values, bwi_blocks blocks, const bwi_ring *ring, bwi_job *job);

/* Sets `count` + 1 products: of the first 0, 1, ... of so many factors. Those, with room for one
 * more, become the products' inverses, by one inversion. False if some factor is no unit. */
bool bwi_running_products(ulong *products, ulong *factors, size_t count, const bwi_ring *ring);
/* A new vector of those products for the units from `first` on, and then of their inverses. */
ulong *bwi_rising_products(uint64_t first, size_t count, const bwi_ring *ring);

/* `column` has room for `order` elements. The product overlaps no operand. */
void bwi_block_multiply(ulong *product, const ulong *left, const ulong *right, size_t order,
                        ulong *column, const bwi_ring *ring);
double bwi_block_multiply_seconds(double order, const mpz_t modulus);

#endif
