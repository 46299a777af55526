/* Walks that are counted as paths are: by a sum of binomials, or by a question about paths. Each
 * function gives NULL, or a static phrase that says why it cannot apply. */
#ifndef BW_PATHS_WALKS_H
#define BW_PATHS_WALKS_H

#include "paths/formula.h"

/* By the moves and rules alone: whether either function below can ever apply. */
const char *bwi_binomial_moves_obstacle(const bw_question *question);

/* For the moves c + {0, u}, c + {0, u, v} or c + {0, u, v, u + v}, with u and v independent, a few
 * starts and ends, and in reach nothing but walls that reflect and edges that wrap. `sum` is all
 * zeros, and is so again if this does not apply. */
const char *bwi_walk_binomial_sum(bwi_binomial_sum *sum, const bwi_board_instance *instance,
                                  const bwi_term_index *k);

/* That sum and the formula count as if there were no weights. If all that they count has one
 * weight, these set it, in a scale that is 1. Otherwise they are false, and leave that alone. */
bool bwi_walks_weigh_alike(bwi_scale *weight, const bwi_board_instance *instance,
                           const bwi_term_index *k);
bool bwi_paths_weigh_alike(bwi_scale *weight, const bwi_formula *formula);

/* Makes a prepared question about paths, which the caller frees, and sets the end of an initialised
 * query, so that they have the walks' count, with its weights. For moves on one line that misses
 * 0,0, or three moves on any line. A count that is plainly 0 is left to the caller. */
const char *bwi_walk_as_paths(bw_question **paths, bw_query *query,
                              const bwi_board_instance *instance, const bwi_term_index *k,
                              bw_context *context);

#endif
