/* The table: a system's vector, stepped k times.
 *
 * Here and in reference.h and matrix.h, `modulus` is at least 1, or NULL for exact values. Each
 * call admits its own cost, and reports progress. A cost
 * function takes a few dozen passes over the system at most. Outputs may hold anything after a
 * failure. */
#ifndef BW_LINEAR_TABLE_TABLE_H
#define BW_LINEAR_TABLE_TABLE_H

#include "boardwalk.h"

#include <flint/fmpz.h>

#include "base/cost.h"
#include "base/term_index.h"
#include "linear/system.h"

/* The indexes first + i * stride for 0 <= i < count. The stride may be 0; the last index may pass
 * 2^64. */
typedef struct {
    uint64_t first, stride, count;
} bwi_progression;

static inline double bwi_progression_last(bwi_progression indexes)
{
    return (double)indexes.first + (double)indexes.stride * ((double)indexes.count - 1);
}

/* a(k). It leaves out the states that are too far from the start or the end at each step. */
bw_status bwi_table_term(mpz_t term, const bwi_system *system, uint64_t k, mpz_srcptr modulus,
                         bw_context *context);
bwi_cost bwi_table_term_cost(const bwi_system *system, uint64_t k, mpz_srcptr modulus,
                             uint32_t threads);

/* The terms in order. The reader may stop early, so only the time of the first two is admitted,
 * and memory as it grows. The cost function is for the whole stream. */
bw_status bwi_table_stream(bwi_term_fn take, void *data, const bwi_system *system,
                           bwi_progression indexes, mpz_srcptr modulus, bw_context *context);
bwi_cost bwi_table_stream_cost(const bwi_system *system, bwi_progression indexes,
                               mpz_srcptr modulus, uint32_t threads);

/* A^k start, into an initialised entry for each state. The ends play no part. */
bw_status bwi_table_vector(fmpz *entries, const bwi_system *system, uint64_t k, mpz_srcptr modulus,
                           bw_context *context);
bwi_cost bwi_table_vector_cost(const bwi_system *system, uint64_t k, mpz_srcptr modulus,
                               uint32_t threads);

#endif
