/* Factorials modulo q = p^e. Write U(n) for the product of the integers up to n that p does not
 * divide. Then n! is p^v times U(n) U(n / p) U(n / p^2) ..., and U(n + q) = U(q) U(n), where U(q)
 * is -1, or 1 if q is a power of 2 other than 4. So a method need only give U below q. */
#ifndef BW_ARITH_BINOMIAL_FACTORIALS_H
#define BW_ARITH_BINOMIAL_FACTORIALS_H

#include "arith/factor.h"
#include "base/cache.h"

typedef struct {
    nmod_t mod;
    uint64_t reciprocal; /* (2^64 - 1) / n if residues fit 32 bits, else 0 */
} bwi_word_modulus;

/* For a, b < n. The reciprocal is within 1 of 2^64 / n and a b < 2^64, so the quotient is at most
 * one short. */
static inline uint64_t bwi_word_mul(uint64_t a, uint64_t b, const bwi_word_modulus *modulus)
{
    if (modulus->reciprocal == 0)
        return nmod_mul(a, b, modulus->mod);
    const uint64_t n = modulus->mod.n;
    const uint64_t product = a * b;
    const uint64_t rest = product - (uint64_t)(((bwi_u128)product * modulus->reciprocal) >> 64) * n;
    return rest >= n ? rest - n : rest;
}

/* The product of the integers above `low` up to `high`, for high < n. */
static inline uint64_t bwi_word_range_product(uint64_t low, uint64_t high,
                                              const bwi_word_modulus *modulus)
{
    enum { CHAINS = 4 }; /* independent, so that their latencies overlap */
    uint64_t chains[CHAINS] = {1, 1, 1, 1};
    for (; high - low >= CHAINS; low += CHAINS)
#pragma GCC unroll 4
        for (uint64_t i = 0; i < CHAINS; i++)
            chains[i] = bwi_word_mul(chains[i], low + i + 1, modulus);
    uint64_t product = 1;
    for (uint64_t i = 0; i < CHAINS; i++)
        product = bwi_word_mul(product, chains[i], modulus);
    while (low < high)
        product = bwi_word_mul(product, ++low, modulus);
    return product;
}

typedef struct {
    mpz_t prime, power;
    uint64_t exponent;
    /* UINT64_MAX for one that is longer than a word, and so is past every argument. */
    uint64_t prime_word, power_word;
    bwi_word_modulus word;  /* if the power fits one */
    bool period_negates;    /* U(q) = -1 */
    double product_seconds; /* of two residues, with the remainder */
} bwi_prime_power;

static inline bool bwi_power_is_word(const bwi_prime_power *q)
{
    return q->power_word != UINT64_MAX;
}

/* The digits of n in base p. */
static inline size_t bwi_prime_digits(const bwi_prime_power *q, uint64_t n)
{
    size_t digits = 1;
    for (; n >= q->prime_word; n /= q->prime_word)
        digits++;
    return digits;
}

/* U and its inverse at every argument, modulo a prime power that fits a word. */
typedef struct {
    bwi_word_modulus modulus;
    void *products, *inverses; /* of 32 bits where residues fit them, to halve the cache misses */
    bwi_buffer memory;
} bwi_word_table;

/* For n up to `limit`, which is below q. Clear its memory even if the job is cancelled. */
bwi_word_table bwi_word_table_of(const bwi_prime_power *q, uint64_t limit, bwi_job *job);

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

/* U is wanted `calls` times, at arguments up to `limit`, which is below q. */
typedef struct {
    uint64_t limit;
    double calls;
} bwi_demand;

typedef struct {
    bwi_cost build; /* out of reach where the method cannot apply */
    double call_seconds;
} bwi_factorial_price;

/* Fetching one value into an integer. */
#define BWI_LOOKUP_SECONDS (2.7 * BWI_RATE(integer_call))

/* What a method built. It is never changed, so threads may share it. */
typedef struct {
    const struct bwi_factorial_method *method;
    const bwi_prime_power *q;
    bwi_demand demand;
    double call_seconds;
    bwi_word_table words; /* from BWI_WORD_TABLE */
    void *built;          /* from any other: one allocation */
} bwi_p_free_factorials;

/* A way to have U. */
typedef struct bwi_factorial_method {
    bwi_factorial_price (*price)(const bwi_prime_power *q, bwi_demand demand, uint32_t threads);
    void (*build)(bwi_p_free_factorials *made, bwi_job *job);
    void (*get)(mpz_t product, const bwi_p_free_factorials *made, uint64_t n);
} bwi_factorial_method;

extern const bwi_factorial_method BWI_WORD_TABLE;
extern const bwi_factorial_method BWI_WIDE_TABLE;  /* the same for q of several words */
extern const bwi_factorial_method BWI_CHECKPOINTS; /* a large word prime, in square-root time */
extern const bwi_factorial_method BWI_BLOCK_POLYNOMIALS; /* a high power of a small prime */

/* ---- Any modulus ----
 * A modulus split into prime powers, with the factorials built so far for each. Any number of
 * threads may use one at once. */

typedef enum {
    BWI_BY_WORD_TABLE,
    BWI_BY_WIDE_TABLE,
    BWI_BY_CHECKPOINTS,
    BWI_BY_BLOCK_POLYNOMIALS,
    BWI_FACTORIAL_KINDS
} bwi_factorial_kind;

typedef struct {
    bwi_prime_power q;
    mpz_t idempotent;                     /* 1 modulo this part and 0 modulo the others */
    bwi_memo tables[BWI_FACTORIAL_KINDS]; /* of factorials; the newest reach furthest */
    _Atomic uint64_t record;              /* about the largest argument so far */
} bwi_modulus_part;

typedef struct {
    mpz_t value;
    bwi_factor_effort effort;
    mpz_t unsplit; /* the factor that so much effort could not split, or 1 */
    /* The time that a larger table might have saved, by the bits in the largest argument. */
    bwi_rent rents[FLINT_BITS + 1];
    size_t part_count;
    bwi_modulus_part parts[];
} bwi_modulus;

/* For a value of at least 1. Fails only if cancelled. */
bw_status bwi_modulus_new(bwi_modulus **modulus, const mpz_t value, bwi_factor_effort effort,
                          bw_context *context);
void bwi_modulus_free(void *item);

/* `count` factorials are wanted, of arguments up to `largest`. */
typedef struct {
    uint64_t largest;
    double count;
} bwi_factorial_need;

static inline bwi_rent *bwi_factorials_rent(bwi_modulus *modulus, bwi_factorial_need need)
{
    return &modulus->rents[FLINT_BIT_COUNT(need.largest)];
}

/* Of what bwi_factorials_get would build, and of each factorial. */
bwi_factorial_price bwi_factorials_price(bwi_modulus *modulus, bwi_modulus_part *part,
                                         bwi_factorial_kind kind, bwi_factorial_need need,
                                         const bw_context *context);
/* The factorials live as long as the modulus. This admits no cost. */
bw_status bwi_factorials_get(const bwi_p_free_factorials **factorials, bwi_modulus *modulus,
                             bwi_modulus_part *part, bwi_factorial_kind kind,
                             bwi_factorial_need need, bw_context *context);

/* (i + j)! / (i! j!), for i + j < 2^64. False unless tables of words are built that give it. */
bool bwi_modulus_look_up(uint64_t *residue, bwi_modulus *modulus, uint64_t i, uint64_t j);

/* Multiplies `residue` by n! without its factors p. */
void bwi_factorials_mul_factorial(mpz_t residue, const bwi_p_free_factorials *factorials,
                                  uint64_t n);
/* Sets `residue` to p^valuation times itself, over `divisor`, a unit that is overwritten. */
void bwi_factorials_finish(mpz_t residue, mpz_t divisor, uint64_t valuation,
                           const bwi_p_free_factorials *factorials);
/* (i + j + k)! / (i! j! k!). */
void bwi_factorials_multinomial(mpz_t residue, const bwi_p_free_factorials *factorials, uint64_t i,
                                uint64_t j, uint64_t k);

#endif
