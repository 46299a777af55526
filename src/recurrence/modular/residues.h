/* A linearly recurrent sequence modulo any M >= 1, and its terms at any index. */
#ifndef BW_RECURRENCE_MODULAR_RESIDUES_H
#define BW_RECURRENCE_MODULAR_RESIDUES_H

#include "arith/certify.h"
#include "recurrence/given.h"
#include "recurrence/modular/quotient.h"
#include "recurrence/recurrence.h"

/* The terms b(j) = a(period j + c). Their recurrence holds from j = 0: a pre-period is a power of x
 * in its polynomial. Zeroed memory is a class of zeros, which has order 0. */
typedef struct {
    bwi_quotient quotient;
    ulong *terms; /* twice the order */
} bwi_residue_class;

/* Any number of threads may use one at once. It keeps no pointer to what it was made from, but for
 * the pool, which outlives it. */
typedef struct bwi_residues {
    bwi_ring ring;
    uint64_t period;
    bwi_residue_class *classes;
    bwi_power_pool *pool, own_pool;
} bwi_residues;

/* All zeros, with a pool of its own if `pool` is NULL, here and below. */
bwi_residues *bwi_residues_new(const mpz_t modulus, uint64_t period, bwi_power_pool *pool);

/* From a rule, which it takes over, and as many first terms as the rule's order. */
bwi_residue_class bwi_residue_class_of(bwi_quotient rule, const ulong *terms);

/* Reduces the integer recurrence. */
bw_status bwi_residues_from_recurrence(bwi_residues **residues,
                                       const bwi_linear_recurrence *sequence, const mpz_t modulus,
                                       bwi_power_pool *pool, bw_context *context);

/* Divides term n by first step^n, which must be invertible, before the residues are shared. */
void bwi_residues_divide(bwi_residues *residues, const fmpz_t first, const fmpz_t step);

/* Reduces a given recurrence, whose fractions must be invertible, in a few products. Its order is
 * the number of initial terms, or 0. It admits the cost. */
bw_status bwi_residues_from_given(bwi_residues **residues, const bwi_given_recurrence *given,
                                  const mpz_t modulus, bwi_power_pool *pool, bw_context *context);
bwi_cost bwi_residues_given_cost(const bwi_given_recurrence *given, const mpz_t modulus);

/* Steps a system modulo M, and finds a recurrence from enough terms to prove it. For a modulus of
 * one word this is always cheaper than bwi_recurrence_find, which takes a like plan. */
bw_status bwi_residues_find(bwi_residues **residues, bwi_table_plan plan, bwi_power_pool *pool,
                            bw_context *context);
bwi_table_plan bwi_residues_find_plan(const bwi_system *system, const mpz_t modulus);

/* The sequence a(first + every n), for first >= 0 and every >= 0. */
bw_status bwi_residues_subsequence(bwi_residues **part, bwi_residues *whole, const mpz_t every,
                                   const mpz_t first, bw_context *context);

/* Accepts NULL. */
void bwi_residues_free(void *item);

static inline void bwi_residues_clear(bwi_residues **scoped)
{
    bwi_residues_free(*scoped);
}

/* The memory it holds, apart from the pool's. */
double bwi_residues_bytes(const bwi_residues *residues);

size_t bwi_residues_largest_order(const bwi_residues *residues);

/* a(floor(k / stride)), from 0 to M - 1. If k is a power, BW_LIMIT unless bounded factoring splits
 * M. */
bw_status bwi_residues_term(mpz_t residue, bwi_residues *residues, const bwi_term_index *k,
                            uint64_t stride, bw_context *context);

/* Streams a(first), a(first + step), ...: `terms` of them, for step >= 0. */
bw_status bwi_residues_range(bwi_term_fn take, void *data, bwi_residues *residues,
                             const bwi_term_index *first, const mpz_t step, uint64_t terms,
                             bw_context *context);
bwi_cost bwi_residues_range_cost(uint64_t order, uint32_t period, const mpz_t modulus,
                                 const bwi_term_index *first, const mpz_t step, uint64_t terms);

/* The same terms, as elements of the ring. */
bw_status bwi_residues_list(ulong *list, bwi_residues *residues, const mpz_t first,
                            const mpz_t step, uint64_t terms, bw_context *context);

/* The least period of the sequence, and the least index from which it holds. If *exact is false,
 * bounded factoring fell short and `period` is a proved multiple; the pre-period is still least.
 * BW_LIMIT if M itself cannot be split. A failure sets nothing. */
bw_status bwi_residues_period(mpz_t period, uint64_t *preperiod, bool *exact,
                              bwi_residues *residues, bw_context *context);

/* ---- Powers of sparse matrices applied to whole vectors, with no product of matrices ---- */

/* A^k start, into an initialised vector with an entry for each state. The ends play no part. If k
 * is a power, BW_LIMIT unless bounded factoring splits M. */
bw_status bwi_residues_vector(fmpz *vector, const bwi_system *system, const bwi_term_index *k,
                              const mpz_t modulus, bw_context *context);
bwi_cost bwi_residues_vector_cost(const bwi_system *system, const bwi_term_index *k,
                                  const mpz_t modulus);

/* A piecewise system's value, for any modulus. It does not admit its cost. */
bw_status bwi_piecewise_residue(mpz_t residue, const bwi_piecewise *piecewise, const mpz_t modulus,
                                bw_context *context);
bwi_cost bwi_piecewise_residue_cost(const bwi_piecewise *piecewise, const mpz_t modulus);

/* ---- The exponent of a prime in a(k), without a(k) ---- */

/* One try for bwi_find_valuation. Beyond what a residue modulo `power` shows, it settles exponents
 * that grow in proportion to k, and classes of k on which a(k) is 0. It admits its own cost. */
bw_status bwi_recurrence_valuation(bwi_valuation *valuation,
                                   const bwi_rational_recurrence *sequence, const bwi_term_index *k,
                                   const mpz_t power, bw_context *context);

#endif
