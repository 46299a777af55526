/* A query's count as a term of a sparse system, in four steps of rising cost. Each fills in more
 * of query->made.linear, and does nothing once that has its sequence. */
#ifndef BW_PLAN_SEQUENCES_LINEAR_TERM_H
#define BW_PLAN_SEQUENCES_LINEAR_TERM_H

#include "plan/sequences/prepared.h"

/* Looks in the cache. */
void bwi_linear_term_find(bwi_prepared_query *query);

/* Chooses the graph source, and predicts its size. */
bw_status bwi_linear_term_estimate(bwi_prepared_query *query);

/* Whether the limits allow a graph of that size. */
bool bwi_linear_term_is_affordable(bwi_prepared_query *query);

/* Reads a strip's blocked squares, which tell its size better, and whether it is one system. */
bw_status bwi_linear_term_open(bwi_prepared_query *query);

/* For terms modulo this, or exact ones, by a method that the algorithm allows. If the graph proves
 * too large for the effort or the limits, there is still no sequence, and query->refusal says why.
 */
bw_status bwi_linear_term_build(bwi_prepared_query *query, bwi_effort effort, mpz_srcptr modulus,
                                bw_algorithm algorithm);

/* Whether one graph serves walks of every length. */
bool bwi_board_is_small(const bw_question *question);

/* How to build the system of walks up to a horizon. */
bwi_walk_system_options bwi_walk_options(const bw_question *question, uint64_t horizon,
                                         mpz_srcptr modulus, bw_algorithm algorithm);

#endif
