/* The one way from a row to its answers: for the program, its judges and bw_evaluate. */
#ifndef BW_TEXT_ANSWER_SOLVER_H
#define BW_TEXT_ANSWER_SOLVER_H

#include "api/counter.h"
#include "text/arguments/request.h"

/* For one thread. What each row writes is held in place: on the heap, it could share a cache line
 * with what other threads read. */
typedef struct {
    const bwi_request *request;
    bw_context *context;
    bw_counter *counter;
    bool owns_counter;
    const bwi_row *row;
    bw_query query[1];
    bool is_range;      /* then the next two are for bw_count_range, and `query` is the first */
    bw_query stride[1]; /* else stale */
    uint64_t terms;     /* else 1 */
    bw_answer answer[1];
} bwi_solver;

/* Borrows the counter, such as that of another thread's solver, which must outlive it. */
void bwi_solver_init(bwi_solver *solver, const bwi_request *request, bw_counter *counter,
                     bw_context *context);
/* Makes the request's counter. Close the solver whether or not this fails. */
bw_status bwi_solver_open(bwi_solver *solver, const bwi_request *request, bw_context *context);
void bwi_solver_close(bwi_solver *solver);

/* Borrows the row and sets its query, allocating nothing for a row of words. An end or a horse too
 * far off to matter is brought in to where it still does not. It fails as bwi_row_check does, so
 * never for a row that comes from a request or a reader. */
bw_status bwi_solver_set(bwi_solver *solver, const bwi_row *row);

/* A row's only answer, a term of its range, or an end in its table. */
typedef struct {
    /* The query that it answers. For `shortest`, K is the fewest moves. A square reads as the query
     * that ends on it, which for any walk has its coordinates and K. */
    const bwi_value *values[BWI_MAX_FIELDS];
    uint64_t position; /* in those that are ranges */
    const bw_answer *answer;
    const char *vertex; /* the name of an end in a graph's table, whose query is the row's */
    bool blocked;       /* of an end */
} bwi_result;

typedef bw_status (*bwi_result_fn)(void *data, const bwi_result *result, bw_context *context);

/* Gives the results of the row in order. If `take` fails, so does this, with its cause. */
bw_status bwi_solve(bwi_solver *solver, bwi_result_fn take, void *data);

/* Adds, as text or JSON, how the answer to the row would be found. It may move the query. */
bw_status bwi_explain_row(bwi_string *text, bwi_solver *solver);

/* Counts one query as the request would, but with another question or form. */
bw_status bwi_count_variant(bw_answer *answer, const bwi_request *request,
                            const bw_question *question, const bw_query *query, bw_form form,
                            const mpz_t parameter, bw_context *context);

#endif
