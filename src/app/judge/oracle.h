/* The true answers to a request's problem. */
#ifndef BW_APP_JUDGE_ORACLE_H
#define BW_APP_JUDGE_ORACLE_H

#include "app/judge/compose.h"
#include "text/arguments/request.h"

typedef struct {
    const bwi_request *request;
    bw_context *context;
    bw_counter *counter;
    bwi_task task;
    bw_answer *answer;
    bwi_string expected; /* the digits of the latest answer */
} judge_oracle;

/* Close it whether or not this fails. */
bw_status judge_oracle_open(judge_oracle *oracle, const bwi_request *request, bw_context *context);
void judge_oracle_close(judge_oracle *oracle);

/* Sets oracle->expected. */
bw_status judge_oracle_ask(judge_oracle *oracle, const bwi_row *row);

/* Adds the row's numbers, in the order that the input gives them. */
void judge_add_row(bwi_string *text, const bwi_row *row, const bwi_fields *fields);

#endif
