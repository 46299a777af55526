/* What a square of a table or an entry of a matrix holds: a word, an integer or a ball. */
#ifndef BW_ARITH_CELLS_H
#define BW_ARITH_CELLS_H

#include "base/algebra.h"

typedef enum {
    BWI_WORD_CELLS,    /* uint64_t, modulo a word; for a sum or a difference, one below 2^63 */
    BWI_INTEGER_CELLS, /* mpz_t, exact or modulo anything */
    BWI_BALL_CELLS     /* arb_t */
} bwi_cell_kind;

typedef struct {
    bwi_cell_kind kind;
    uint64_t word_modulus;
    mpz_srcptr modulus;
    slong precision;
} bwi_cells;

/* `modulus` is NULL for exact counts. */
bwi_cells bwi_cells_modulo(mpz_srcptr modulus);

static inline bool bwi_cells_are_exact(bwi_cells cells)
{
    return cells.kind == BWI_INTEGER_CELLS && cells.modulus == NULL;
}

/* All zeros is the empty array. */
typedef struct {
    bwi_cell_kind kind;
    void *items;
    size_t count;
} bwi_cell_array;

bwi_cell_array bwi_cell_zeros(bwi_cells cells, size_t count);
void bwi_cell_array_clear(bwi_cell_array *array);

/* For cells that are not balls. */
void bwi_cell_get_mpz(bwi_cells cells, mpz_t value, const void *cell);

/* The time of one sum and the room for one cell, among counts of up to `bits` bits. */
double bwi_cell_seconds(bwi_cells cells, double bits);
double bwi_cell_bytes(bwi_cells cells, double bits);

/* The calls below are inlined, so that a loop whose kind is constant has no test of it. */

BWI_INLINE size_t bwi_cell_size(bwi_cells cells)
{
    return cells.kind == BWI_WORD_CELLS      ? sizeof(uint64_t)
           : cells.kind == BWI_INTEGER_CELLS ? sizeof(mpz_t)
                                             : sizeof(arb_t);
}

BWI_INLINE void *bwi_cell_at(bwi_cells cells, void *array, size_t index)
{
    return (char *)array + index * bwi_cell_size(cells);
}

BWI_INLINE void bwi_cell_set(bwi_cells cells, void *cell, const void *value)
{
    if (cells.kind == BWI_WORD_CELLS)
        *(uint64_t *)cell = *(const uint64_t *)value;
    else if (cells.kind == BWI_INTEGER_CELLS)
        mpz_set(cell, value);
    else
        arb_set(cell, value);
}

/* An integer is not reduced. */
BWI_INLINE void bwi_cell_set_word(bwi_cells cells, void *cell, uint64_t word)
{
    if (cells.kind == BWI_WORD_CELLS)
        *(uint64_t *)cell =
            word == 0 || word < cells.word_modulus ? word : word % cells.word_modulus;
    else if (cells.kind == BWI_INTEGER_CELLS)
        mpz_set_ui(cell, word);
    else
        arb_set_ui(cell, word);
}

/* Gives back the memory of a cell that will not be read again. */
BWI_INLINE void bwi_cell_release(bwi_cells cells, void *cell)
{
    if (cells.kind == BWI_INTEGER_CELLS) {
        mpz_clear(cell);
        mpz_init(cell);
    } else if (cells.kind == BWI_BALL_CELLS) {
        arb_zero(cell);
    }
}

BWI_INLINE void bwi_cell_add(bwi_cells cells, void *sum, const void *a, const void *b)
{
    if (cells.kind == BWI_WORD_CELLS) {
        const uint64_t total = *(const uint64_t *)a + *(const uint64_t *)b;
        *(uint64_t *)sum = FLINT_MIN(total, total - cells.word_modulus);
    } else if (cells.kind == BWI_INTEGER_CELLS) {
        mpz_add(sum, a, b);
        if (cells.modulus != NULL && mpz_cmp(sum, cells.modulus) >= 0)
            mpz_sub(sum, sum, cells.modulus);
    } else {
        arb_add(sum, a, b, cells.precision);
    }
}

/* Adds a b. An exact integer may be negative, and a word's modulus is any word. */
BWI_INLINE void bwi_cell_addmul(bwi_cells cells, void *sum, const void *a, const void *b)
{
    if (cells.kind == BWI_WORD_CELLS) {
        const bwi_u128 product = (bwi_u128) * (const uint64_t *)a * *(const uint64_t *)b;
        *(uint64_t *)sum = (uint64_t)((product + *(uint64_t *)sum) % cells.word_modulus);
    } else if (cells.kind == BWI_INTEGER_CELLS) {
        mpz_addmul(sum, a, b);
        if (cells.modulus != NULL)
            mpz_mod(sum, sum, cells.modulus);
    } else {
        arb_addmul(sum, a, b, cells.precision);
    }
}

BWI_INLINE void bwi_cell_sub(bwi_cells cells, void *difference, const void *a, const void *b)
{
    if (cells.kind == BWI_WORD_CELLS) {
        const uint64_t rest = *(const uint64_t *)a - *(const uint64_t *)b;
        *(uint64_t *)difference = FLINT_MIN(rest, rest + cells.word_modulus);
    } else if (cells.kind == BWI_INTEGER_CELLS) {
        mpz_sub(difference, a, b);
        if (cells.modulus != NULL && mpz_sgn((mpz_ptr)difference) < 0)
            mpz_add(difference, difference, cells.modulus);
    } else {
        arb_sub(difference, a, b, cells.precision);
    }
}

#endif
