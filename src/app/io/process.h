/* Runs a solution once: without a shell, in a process group that is ended with it. No sandbox. */
#ifndef BW_APP_IO_PROCESS_H
#define BW_APP_IO_PROCESS_H

#include "text/span.h"

typedef enum { CLI_EXITED, CLI_SIGNALLED, CLI_TIMED_OUT, CLI_OUTPUT_LIMIT } cli_process_end;

typedef struct {
    const char *const *program; /* its words, then NULL */
    double seconds;
    size_t most_output; /* past this it is ended */
} cli_process_limits;

/* All zeros to begin with; it can be filled again and again. */
typedef struct {
    cli_process_end end;
    int code; /* the exit status, or the signal */
    double cpu_seconds;
    bwi_string output; /* bounded by the limits */
    bwi_string errors; /* the start of its standard error */
} cli_process_result;

/* BW_INVALID if the program cannot be run at all. */
bw_status cli_process_run(cli_process_result *outcome, const cli_process_limits *limits,
                          const bwi_string *input, bw_context *context);
void cli_process_result_clear(cli_process_result *outcome);

/* Ends the one that is running, if any, and waits for that. Safe in a signal handler. */
void cli_process_abort(void);

/* Adds a space, then the word as a POSIX shell must be given it. The second always quotes it. */
void cli_add_shell_word(bwi_string *string, const char *word);
void cli_add_quoted_word(bwi_string *string, bwi_span word);

#endif
