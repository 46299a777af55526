/* Runs a solution once: without a shell, in a process group that is ended with it. No sandbox. */
#ifndef BW_APP_IO_PROCESS_H
#define BW_APP_IO_PROCESS_H

#include "boardwalk.h"
#include "text/span.h"

typedef enum { JUDGE_EXITED, JUDGE_SIGNALLED, JUDGE_TIMED_OUT, JUDGE_FLOODED } judge_ending;

typedef struct {
    const char *const *program; /* its words, then NULL */
    double seconds;
    size_t most_output; /* more than this is a flood */
} judge_terms;

/* All zeros to begin with; it can be filled again and again. */
typedef struct {
    judge_ending ending;
    int code;          /* the exit status, or the signal */
    bwi_string output; /* bounded by the terms */
    bwi_string errors; /* the start of its standard error */
} judge_outcome;

/* BW_INVALID if the program cannot be run at all. */
bw_status judge_run(judge_outcome *outcome, const judge_terms *terms, const bwi_string *input,
                    bw_context *context);
void judge_outcome_clear(judge_outcome *outcome);

#endif
