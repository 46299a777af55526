/* A lattice's counts as terms of a system with polynomial coefficients. */
#ifndef BW_PLAN_SEQUENCES_DERIVED_H
#define BW_PLAN_SEQUENCES_DERIVED_H

#include "plan/sequences/prepared.h"

/* The search for a system ends soon, so that a refusal does. A proof is only begun for a system
 * that has been found, and whose order is allowed. */
#define BWI_MOST_DERIVATION ((bwi_derivation_limits){0.3, 60, 64})

/* Sets a fresh count to the first of a range that has so many more terms, or BWI_UNLIMITED. Gives
 * NULL, or a static clause that says why it cannot. */
const char *bwi_unfold_range(bwi_free_count *count, bwi_prepared_question *question,
                             const bw_query *first, const bw_query *stride, uint64_t later_terms,
                             bw_context *context);

/* A query's length, or its end if it is of paths. False if that is too large. */
bool bwi_query_site(bwi_site *site, const bw_query *query, bool is_paths);

/* Sets a scale that is 1 to what a system leaves out of the count of so many moves. */
void bwi_free_count_scale(bwi_scale *scale, const bwi_free_count *count, int64_t moves,
                          bwi_site stride);

/* a(n) is the count for first + n stride. BW_LIMIT if no proof is known. The sequence is
 * initialised only on success. */
bw_status bwi_whole_holonomic(bwi_holonomic *sequence, const bw_question *question,
                              bw_family family, const bw_query *first, const bw_query *stride,
                              bw_context *context);

/* So many of those counts of paths come before the ends leave the board, or the span of the steps,
 * for good. BWI_UNLIMITED if they are not known to. */
uint64_t bwi_paths_before_zeros(const bw_question *question, const bw_query *first,
                                const bw_query *stride, bw_context *context);

#endif
