/* The sequence of a sparse system. It owns all that has been derived from it, so that the queries
 * of a batch share that. Any number of threads may use one at once. */
#ifndef BW_PLAN_SEQUENCES_LINEAR_SEQUENCE_H
#define BW_PLAN_SEQUENCES_LINEAR_SEQUENCE_H

#include "board/graph/graph.h"
#include "recurrence/modular/residues.h"

/* The sequences of one question, and the powers of x that their recurrences have in common. */
typedef struct {
    bwi_cache cache;
    bwi_power_pool pool;
} bwi_sequence_store;

typedef struct {
    bwi_cached cached;
    bwi_sequence_store *store;
    bwi_walk_system model;
    const bwi_given_recurrence *given; /* the question's, if the system is its companion */

    /* Walks are found by their end, and strips by their system. */
    bool is_strip, has_end;
    bw_point end;
    uint32_t notes;

    bwi_memo recurrence, residues;
    bwi_rent rent;                /* towards the recurrence */
    _Atomic double solve_seconds; /* its price over the integers; 0 until that is known */
    bwi_memo laws;                /* of its far terms, with their own rent and price */
    bwi_rent law_rent;
    _Atomic double law_seconds;
    _Atomic double unbilled_seconds; /* of building the system, until a count answers for them */
    _Atomic double bits_per_step;    /* if the terms grow exponentially; 0 if that is not known */
} bwi_linear_sequence;

/* Leaves the model empty. The caller holds the result until bwi_cache_release. */
bwi_linear_sequence *bwi_sequence_new(bwi_sequence_store *store, bwi_walk_system *model);

/* Lets later queries find it. */
void bwi_sequence_keep(bwi_linear_sequence *sequence, uint64_t hash, const bw_context *context);

/* The exact recurrence if it has been found, else NULL. */
static inline const bwi_rational_recurrence *
bwi_sequence_recurrence(const bwi_linear_sequence *sequence)
{
    return bwi_memo_find(&sequence->recurrence, NULL, NULL);
}

/* Its order or a bound on that, or if there is a modulus, that of the residues. */
uint64_t bwi_sequence_order(const bwi_linear_sequence *sequence, mpz_srcptr modulus);

/* Whether the recurrence is at hand, or if there is a modulus, at least that of the residues. */
bool bwi_sequence_is_solved(const bwi_linear_sequence *sequence, mpz_srcptr modulus);

/* If it is not: the cheaper way to find it. That has no modulus if it goes by the integers. A
 * given sequence needs no table, so then it is only a cost and a modulus. */
bwi_table_plan bwi_sequence_solve_plan(const bwi_linear_sequence *sequence, mpz_srcptr modulus,
                                       uint32_t threads);
bw_status bwi_sequence_solve(bwi_linear_sequence *sequence, const bwi_table_plan *plan,
                             bw_context *context);

/* For a sequence that is solved. They live as long as it does. */
bw_status bwi_sequence_residues(bwi_residues **residues, bwi_linear_sequence *sequence,
                                const mpz_t modulus, bw_context *context);

/* Estimates the bits in a(k), or in the longer part of that fraction. */
double bwi_sequence_bits(bwi_linear_sequence *sequence, const bwi_term_index *k);

#endif
