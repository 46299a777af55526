/* A solution, tried on one input. */
#ifndef BW_APP_JUDGE_ATTEMPT_H
#define BW_APP_JUDGE_ATTEMPT_H

#include <stdio.h>

#include "app/io/process.h"
#include "app/judge/grade.h"
#include "app/judge/space.h"

typedef enum {
    JUDGE_PASSED,
    JUDGE_WRONG_ANSWER,
    JUDGE_MALFORMED_OUTPUT,
    JUDGE_CRASH,
    JUDGE_TIME_OUT
} judge_result;

typedef struct {
    judge_result result;
    judge_queries queries;
    bwi_string input;
    judge_terms terms;
    judge_outcome outcome;
    judge_tally tally; /* has a finding if the solution ended well and still failed */
} judge_attempt;

/* Sets *attempt, which is NULL on failure. */
bw_status judge_try(judge_attempt **attempt, judge_space *space, const judge_queries *queries);
void judge_attempt_free(judge_attempt *attempt);

/* Replaces a failed attempt by the smallest found that fails in the same way. Narrows `common` to
 * what explains every wrong answer on the way. */
bw_status judge_shrink(judge_attempt **failure, judge_diagnosis *common, judge_space *space);

typedef struct {
    uint64_t passed;
    const judge_attempt *failure; /* or NULL */
    bool is_past_limits;          /* so it is only a warning */
    judge_diagnosis common;
} judge_stress_report;

void judge_write_stress_report(FILE *stream, const judge_stress_report *report,
                               const bwi_request *request);

#endif
