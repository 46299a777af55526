/* A linearly recurrent sequence modulo any M >= 1, and its terms at any index. */
#ifndef BW_RECURRENCE_MODULAR_RESIDUES_H
#define BW_RECURRENCE_MODULAR_RESIDUES_H

#include "base/cost.h"
#include "base/term_index.h"
#include "boardwalk.h"
#include "linear/system.h"
#include "recurrence/recurrence.h"

/* Any number of threads may use one at once. It keeps no pointer to what it was made from. */
typedef struct bwi_residues bwi_residues;

/* Sequences made with one pool share their tables of powers of x wherever modulus and recurrence
 * agree, as they do for most ends of one board. Tables are built once enough terms have been asked
 * for, within one budget of memory. A pool is thread-safe, and outlives its sequences. */
typedef struct bwi_power_pool bwi_power_pool;

bwi_power_pool *bwi_power_pool_new(void);
void bwi_power_pool_free(bwi_power_pool *pool);

/* Reduces the integer recurrence. `pool` may be NULL, here and below. */
bw_status bwi_residues_from_recurrence(bwi_residues **residues,
                                       const bwi_linear_recurrence *sequence, const mpz_t modulus,
                                       bwi_power_pool *pool, bw_context *context);

/* Steps the system modulo M, and finds a recurrence from enough terms to prove it. For a modulus of
 * one word this is always cheaper than finding the integer recurrence. */
bw_status bwi_residues_from_system(bwi_residues **residues, const bwi_system *system,
                                   const mpz_t modulus, bwi_power_pool *pool, bw_context *context);
bwi_cost bwi_residues_from_system_cost(const bwi_system *system, const mpz_t modulus);

/* The sequence a(first + every n), for first >= 0 and every >= 0. */
bw_status bwi_residues_subsequence(bwi_residues **part, bwi_residues *whole, const mpz_t every,
                                   const mpz_t first, bw_context *context);

/* Accepts NULL. */
void bwi_residues_free(bwi_residues *residues);

/* The memory it holds, apart from the pool's. */
double bwi_residues_bytes(const bwi_residues *residues);

/* a(k), from 0 to M - 1. If k is a power, BW_LIMIT unless bounded factoring splits M. */
bw_status bwi_residues_term(mpz_t residue, bwi_residues *residues, const bwi_term_index *k,
                            bw_context *context);

/* For a recurrence of at most this order in x^period: a system's order_bound and period will do. */
bwi_cost bwi_residues_term_cost(uint64_t order, uint32_t period, const mpz_t modulus,
                                const bwi_term_index *k);

/* Streams a(first), a(first + step), ...: `terms` of them, for step >= 0. */
bw_status bwi_residues_range(bwi_term_fn take, void *data, bwi_residues *residues,
                             const bwi_term_index *first, const mpz_t step, uint64_t terms,
                             bw_context *context);
bwi_cost bwi_residues_range_cost(uint64_t order, uint32_t period, const mpz_t modulus,
                                 const bwi_term_index *first, const mpz_t step, uint64_t terms);

/* The least period of the sequence, and the least index from which it holds. If *exact is false,
 * bounded factoring fell short and `period` is a proved multiple; the pre-period is still least.
 * BW_LIMIT if M itself cannot be split. */
bw_status bwi_residues_period(mpz_t period, uint64_t *preperiod, bool *exact,
                              bwi_residues *residues, bw_context *context);

#endif
