/* Queries worth asking of a solution. Each call adds legal ones that the list lacks. */
#ifndef BW_APP_JUDGE_GENERATE_H
#define BW_APP_JUDGE_GENERATE_H

#include "app/judge/space.h"

void judge_add_legal(judge_queries *list, const judge_space *space, judge_query query);

/* The one in the problem's statement. */
void judge_add_sample(judge_queries *list, const judge_space *space);

/* The smallest that there are, from the simplest. The list must be empty. */
void judge_add_small(judge_queries *list, const judge_space *space);

/* The largest size, with an answer that is not 0 if there is one. */
bw_status judge_add_largest(judge_queries *list, judge_space *space);

/* The horse, or the knight's end, at each edge and corner. */
bw_status judge_add_edges(judge_queries *list, judge_space *space);

/* Runs the models of the known mistakes. Adds the smallest query found for each variant of each
 * mistake that can show in the space, preferring one whose answer is not 0. Adds to `needed`,
 * unless that is NULL, only those for mistakes that it does not expose yet. */
bw_status judge_add_aimed(judge_queries *list, judge_queries *needed, judge_space *space);

/* Adds the first queries at which 32 and 64 bits overflow. */
bw_status judge_add_overflows(judge_queries *list, judge_space *space);

/* Sets a random query. Its answer is 0 only if `allows_zero`, or if no other is found. */
bw_status judge_draw(judge_query *query, judge_space *space, bool allows_zero);

/* Makes the queries of one input: `first`, then random ones up to --queries. */
bw_status judge_fill_input(judge_queries *input, judge_space *space, judge_query first);

#endif
