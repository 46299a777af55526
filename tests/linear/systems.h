/* Systems to test on, and their powers by a method that shares nothing with src/linear. */
#ifndef BW_TESTS_LINEAR_SYSTEMS_H
#define BW_TESTS_LINEAR_SYSTEMS_H

#include "boardwalk.h"

#include <flint/fmpz.h>

#include "linear/table/table.h"

/* Directed, with empty, long and repeating rows, runs, empty classes and extreme weights. */
bwi_system random_system(uint32_t largest_class);

/* A symmetric one, of period 1 or 2. */
bwi_system random_symmetric_system(uint32_t largest_class);

/* Few edges, most of them one way, so that growth is often slow. Every state is a start. */
bwi_system sparse_system(uint32_t states);

/* Every row sums to `row_sum` and every weight is 2^32 - 1, so every bound is attained. */
bwi_system full_system(uint32_t states, uint32_t row_sum);

/* States that double from 2^32 - 1, and one long row that sums them over all steps. */
bwi_system summing_system(uint32_t states);

/* State i is fed by i + offsets[j], where there is one. It starts at state 0 and ends at `end`. */
bwi_system band_system(uint32_t states, const int *offsets, size_t offset_count, uint32_t end);

/* NULL, for exact values, or `modulus` set to one near a size at which the methods change. */
mpz_srcptr random_modulus(mpz_t modulus);

/* A^k start and a(k), by FLINT's dense products. `vector` has an entry for each state. */
void dense_power(fmpz *vector, mpz_t term, const bwi_system *system, const mpz_t k,
                 mpz_srcptr modulus);

/* As a range would: admits the first two terms, and streams them all. */
bw_status stream_terms(bwi_term_fn take, void *data, const bwi_system *system,
                       bwi_progression indexes, mpz_srcptr modulus);

/* A^k start, by k plain steps. */
void stepped_vector(fmpz *vector, const bwi_system *system, uint64_t k, mpz_srcptr modulus);

#endif
