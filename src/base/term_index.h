/* The index k of a term, which may be too large to write out. */
#ifndef BW_BASE_TERM_INDEX_H
#define BW_BASE_TERM_INDEX_H

#include "base/context.h"

/* k is `value`, plus base^exponent if `is_power`. Then base >= 2, `value` has either sign, and k
 * is past 2^(2^20): beyond any pre-period. */
typedef struct {
    mpz_t value, base, exponent;
    bool is_power;
} bwi_term_index;

void bwi_term_index_init(bwi_term_index *k);
void bwi_term_index_clear(bwi_term_index *k);
void bwi_index_set(bwi_term_index *k, const bwi_term_index *source);

/* For a k whose bits, by bwi_index_bits, the caller has room for. */
void bwi_index_write_out(mpz_t whole, const bwi_term_index *k);

/* k modulo a positive number. */
void bwi_index_residue(mpz_t residue, const bwi_term_index *k, const mpz_t modulus);
uint64_t bwi_index_residue_word(const bwi_term_index *k, uint64_t modulus);

/* For predicting costs: INFINITY past the range of a double. */
double bwi_index_estimate(const bwi_term_index *k);

/* log2 |base^exponent|, for |base| >= 2; INFINITY past the range of a double. */
double bwi_power_bits(const mpz_t base, const mpz_t exponent);

/* Estimates the bits in k itself. */
double bwi_index_bits(const bwi_term_index *k);

/* As an index or a number of moves: any number at all. */
#define BWI_UNLIMITED UINT64_MAX

/* k, or BWI_UNLIMITED if it is that or more. */
static inline uint64_t bwi_index_word(const bwi_term_index *k)
{
    return k->is_power || !mpz_fits_ulong_p(k->value) ? BWI_UNLIMITED : mpz_get_ui(k->value);
}

/* Takes the next term of a stream. Any status but BW_OK stops the stream, and is returned. */
typedef bw_status (*bwi_term_fn)(void *data, const mpz_t term);

/* The indexes first + i * stride for 0 <= i < count. The stride may be 0; the last index may pass
 * 2^64. */
typedef struct {
    uint64_t first, stride, count;
} bwi_progression;

/* Where there is one, and it fits. */
static inline uint64_t bwi_last_index(bwi_progression indexes)
{
    return indexes.first + indexes.stride * (indexes.count - 1);
}

#endif
