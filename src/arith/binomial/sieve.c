#include "arith/binomial/binomial.h"

/* At a byte for each odd number, this fills a first-level cache. */
enum { SHORTEST_SPAN = 1 << 16 };

void bwi_word_list_append(bwi_word_list *list, const uint64_t *words, size_t count)
{
    if (count == 0)
        return;
    list->words = bwi_reserve(list->words, &list->capacity, list->count + count, sizeof *words);
    memcpy(list->words + list->count, words, count * sizeof *words);
    list->count += count;
}

void bwi_word_list_clear(bwi_word_list *list)
{
    bwi_free(list->words);
    *list = (bwi_word_list){0};
}

/* Each segment costs a division for every known prime, so it must outnumber them. */
uint64_t bwi_sieve_span(uint64_t limit)
{
    return FLINT_MAX(SHORTEST_SPAN, 2 * n_sqrt(limit));
}

void bwi_sieve_segment(bwi_word_list *primes, uint64_t low, uint64_t high,
                       const bwi_word_list *known)
{
    static const uint64_t TWO = 2;
    if (low < TWO && high >= TWO)
        bwi_word_list_append(primes, &TWO, 1);
    const uint64_t first = FLINT_MAX(low + 1, 3) | 1;
    if (first > high)
        return;
    const size_t length = (high - first) / 2 + 1;
    uint8_t *struck = bwi_new(length, 1); /* entry i stands for first + 2 i */
    for (size_t k = 1; k < known->count && known->words[k] * known->words[k] <= high; k++) {
        const uint64_t p = known->words[k];
        const uint64_t cofactor = FLINT_MAX(p, (first + p - 1) / p) | 1;
        for (size_t i = (cofactor * p - first) / 2; i < length; i += p)
            struck[i] = 1;
    }
    primes->words =
        bwi_reserve(primes->words, &primes->capacity, primes->count + length, sizeof first);
    uint64_t *next = primes->words + primes->count;
#pragma GCC unroll 4
    for (size_t i = 0; i < length; i++) { /* without a branch, which could not be predicted */
        *next = first + 2 * i;
        next += 1 - struck[i];
    }
    primes->count = (size_t)(next - primes->words);
    bwi_free(struck);
}

bwi_word_list bwi_primes_up_to(uint64_t limit)
{
    bwi_word_list primes = {0};
    if (limit < 2)
        return primes;
    BWI_SCOPED(bwi_word_list_clear) bwi_word_list known = bwi_primes_up_to(n_sqrt(limit));
    const uint64_t span = bwi_sieve_span(limit);
    for (uint64_t low = 0; low < limit; low += span)
        bwi_sieve_segment(&primes, low, FLINT_MIN(low + span, limit), &known);
    return primes;
}
