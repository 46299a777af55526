/* U and its inverse at every argument, modulo a prime power that fits a word. */
#ifndef BW_ARITH_BINOMIAL_WORD_TABLE_H
#define BW_ARITH_BINOMIAL_WORD_TABLE_H

#include "arith/binomial/prime_power.h"
#include "base/buffer.h"
#include "base/machine.h"

typedef struct {
    bwi_word_modulus modulus;
    void *products, *inverses; /* of 32 bits where residues fit them, to halve the cache misses */
    bwi_buffer memory;
} bwi_word_table;

/* For n up to `limit`, which is below q. Clear its memory even if this is cancelled. */
bw_status bwi_word_table_init(bwi_word_table *table, const bwi_prime_power *q, uint64_t limit,
                              bw_context *context);

static inline size_t bwi_word_table_entry_size(const bwi_word_modulus *modulus)
{
    return modulus->reciprocal != 0 ? sizeof(uint32_t) : sizeof(uint64_t);
}

static inline uint64_t bwi_word_table_entry(const bwi_word_table *table, const void *entries,
                                            uint64_t n)
{
    return table->modulus.reciprocal != 0 ? ((const uint32_t *)entries)[n]
                                          : ((const uint64_t *)entries)[n];
}

/* U(n) / (U(i) U(j)). For n = i + j < p it is the binomial. */
static inline uint64_t bwi_word_table_quotient(const bwi_word_table *table, uint64_t n, uint64_t i,
                                               uint64_t j)
{
    const uint64_t below =
        bwi_word_mul(bwi_word_table_entry(table, table->inverses, i),
                     bwi_word_table_entry(table, table->inverses, j), &table->modulus);
    return bwi_word_mul(bwi_word_table_entry(table, table->products, n), below, &table->modulus);
}

/* Always inlined: as a call it has no effect that the compiler sees, and is dropped. */
BWI_INLINE void bwi_word_table_prefetch(const bwi_word_table *table, uint64_t i, uint64_t j)
{
    const size_t size = bwi_word_table_entry_size(&table->modulus);
    __builtin_prefetch((const char *)table->products + (i + j) * size);
    __builtin_prefetch((const char *)table->inverses + i * size);
    __builtin_prefetch((const char *)table->inverses + j * size);
}

/* (i + j)! / (i! j!), from a table that reaches i + j or q - 1. */
uint64_t bwi_word_binomial(const bwi_word_table *table, const bwi_prime_power *q, uint64_t i,
                           uint64_t j);

#endif
