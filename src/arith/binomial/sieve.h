/* The sieve of Eratosthenes, in segments. FLINT's n_primes_t takes 1.6 to 2 times as long. */
#ifndef BW_ARITH_BINOMIAL_SIEVE_H
#define BW_ARITH_BINOMIAL_SIEVE_H

#include <stddef.h>
#include <stdint.h>

/* All zeros is the empty list. */
typedef struct {
    uint64_t *words;
    size_t count, capacity;
} bwi_words;

void bwi_words_append(bwi_words *list, const uint64_t *words, size_t count);
/* Leaves it empty. */
void bwi_words_clear(bwi_words *list);

/* A length of segment that suits a sieve up to `limit`. */
uint64_t bwi_sieve_span(uint64_t limit);

/* Appends the primes above `low` up to `high`. `known` lists those up to the root of `high`. */
void bwi_sieve_segment(bwi_words *primes, uint64_t low, uint64_t high, const bwi_words *known);

/* The primes up to `limit`, in order. */
bwi_words bwi_primes_up_to(uint64_t limit);

#endif
