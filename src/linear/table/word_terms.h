/* The terms a(0), a(1), ... modulo a word, as many at a time as Berlekamp-Massey asks for. */
#ifndef BW_LINEAR_TABLE_WORD_TERMS_H
#define BW_LINEAR_TABLE_WORD_TERMS_H

#include "base/cost.h"
#include "boardwalk.h"
#include "linear/system.h"

typedef struct bwi_word_terms bwi_word_terms;

/* The system outlives the result. The modulus is 1 to 2^64 - 1, prime or not; the smaller it is,
 * the rarer the reductions. The caller admits the cost. */
bwi_word_terms *bwi_word_terms_new(const bwi_system *system, uint64_t modulus);
void bwi_word_terms_free(bwi_word_terms *source);

/* Writes the next `count` terms. After a failure, the source can only be freed. */
bw_status bwi_word_terms_next(uint64_t *terms, bwi_word_terms *source, size_t count,
                              bw_context *context);

/* For `count` terms in all, not counting the caller's array. */
bwi_cost bwi_word_terms_cost(const bwi_system *system, uint64_t modulus, double count);

#endif
