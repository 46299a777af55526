/* The one way from a row to its answers: for the program, its judges and bw_evaluate. */
#ifndef BW_TEXT_ANSWER_SOLVER_H
#define BW_TEXT_ANSWER_SOLVER_H

#include "text/arguments/request.h"

/* For one thread. */
typedef struct {
    const bwi_request *request;
    bw_context *context;
    bw_counter *counter;
    bool shares_counter;
    const bwi_row *row;
    bwi_task task;
    bw_answer *answer;
} bwi_solver;

/* Makes the request's counter. Close the solver whether or not this fails. */
bw_status bwi_solver_open(bwi_solver *solver, const bwi_request *request, bw_context *context);
/* A solver for another thread, to be closed before `owner` is. */
void bwi_solver_share(bwi_solver *solver, const bwi_solver *owner, bw_context *context);
void bwi_solver_close(bwi_solver *solver);

/* Sets the row, which it borrows, and the task. Fails as bwi_task_set does. */
bw_status bwi_solver_set(bwi_solver *solver, const bwi_row *row);

/* A row's only answer, a term of its range, or a square of its table. */
typedef struct {
    /* The query that it answers. For `shortest`, K is the fewest moves. A square reads as the query
     * that ends on it, which for any walk has the knight's fields. */
    const bwi_value *values[BWI_MAX_FIELDS];
    uint64_t position; /* in those that are ranges */
    const bw_answer *answer;
    bool blocked; /* of a square */
} bwi_result;

typedef bw_status (*bwi_result_fn)(void *data, const bwi_result *result, bw_context *context);

/* Gives the results of the row in order. If `take` fails, so does this, with its cause. */
bw_status bwi_solve(bwi_solver *solver, bwi_result_fn take, void *data);

/* Sets the row, which is no range, and replaces `digits` by its answer. */
bw_status bwi_solve_in_digits(bwi_string *digits, bwi_solver *solver, const bwi_row *row);

#endif
