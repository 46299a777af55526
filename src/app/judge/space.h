/* The legal queries of a problem within its limits, and how they are written as an input. */
#ifndef BW_APP_JUDGE_SPACE_H
#define BW_APP_JUDGE_SPACE_H

#include "app/judge/oracle.h"

/* By field, with coordinates from 0. */
typedef struct {
    int64_t numbers[BWI_MAX_FIELDS];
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
    judge_oracle oracle;
    bool is_knight;
    size_t fields;
    int64_t least[BWI_MAX_FIELDS], most[BWI_MAX_FIELDS];
    int64_t home[BWI_MAX_FIELDS]; /* of the knight's end: a start, since far ends give 0 */
    uint64_t seed, random;
    bwi_row row;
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

bw_status judge_answer_is_zero(bool *is_zero, judge_space *space, judge_query query);

/* The input has a line a query, after a count line under --queries. The answers are a line each. */
bw_status judge_write_test(bwi_string *input, bwi_string *answers, judge_space *space,
                           const judge_queries *queries);

#endif
