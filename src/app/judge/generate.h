/* Queries worth asking of a solution, within the limits of its problem. */
#ifndef BW_APP_JUDGE_GENERATE_H
#define BW_APP_JUDGE_GENERATE_H

#include "text/answer/solver.h"

/* The pawn has the most. */
enum { JUDGE_FIELDS = 4 };

/* By field, with coordinates from 0. */
typedef struct {
    int64_t numbers[JUDGE_FIELDS];
} judge_query;

/* All zeros is empty. */
typedef struct {
    judge_query *items;
    size_t count, capacity;
} judge_queries;

void judge_queries_add(judge_queries *list, judge_query query);
bool judge_queries_hold(const judge_queries *list, judge_query query);
void judge_queries_clear(judge_queries *list);

typedef struct {
    bwi_solver solver;
    bool is_knight;
    size_t fields;
    int64_t least[JUDGE_FIELDS], most[JUDGE_FIELDS];
    int64_t home[JUDGE_FIELDS]; /* of the knight's end: a start, since far ends give 0 */
    uint64_t seed, random;
    bwi_row row;
    bwi_string answer; /* the latest */
    bool is_zero;
} judge_space;

/* From --max and --seed, or their defaults. Close it whether or not this fails. */
bw_status judge_space_open(judge_space *space, const bwi_request *request, bw_context *context);
void judge_space_close(judge_space *space);

/* Within the limits. As the pawn's statement promises, the horse does not block the start. */
bool judge_is_legal(const judge_space *space, judge_query query);

/* Orders queries from the simplest. */
bool judge_is_smaller(const judge_space *space, judge_query a, judge_query b);

/* Lives until the next call. */
const bwi_row *judge_row_of(judge_space *space, judge_query query);

/* Sets the space's `answer`, and `is_zero`. */
bw_status judge_ask(judge_space *space, judge_query query);

/* The input has a line a query, after a count line under --queries. The answers are a line each. */
bw_status judge_write_test(bwi_string *input, bwi_string *answers, judge_space *space,
                           const judge_queries *queries);

/* The smallest that there are, from the simplest. The list must be empty. */
void judge_add_small(judge_queries *list, const judge_space *space);

/* Adds the statement's sample, the smallest query found for each variant of each known mistake that
 * can show, the largest size, and the edges. Answers that are not 0 are preferred. */
bw_status judge_add_planned(judge_queries *list, judge_space *space);

/* The same queries, the most needed first: the first `needed` already cover all of those. */
bw_status judge_add_by_need(judge_queries *list, size_t *needed, judge_space *space);

/* Adds the first queries at which 32 and 64 bits overflow. */
bw_status judge_add_overflows(judge_queries *list, judge_space *space);

/* Sets a random query. Unless `allows_zero`, it is asked, and its answer is 0 only if no other is
 * found. */
bw_status judge_draw(judge_query *query, judge_space *space, bool allows_zero);

/* Makes the queries of one input: `first`, then random ones up to --queries. */
bw_status judge_fill_input(judge_queries *input, judge_space *space, judge_query first);

#endif
