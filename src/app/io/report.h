/* What the program says on standard error, and its exit codes. Call from the main thread only.
 *
 * Messages are one line, lower case, with no full stop or newline. Pass users' text through
 * bwi_show or bwi_show_name (text/escape.h). */
#ifndef BW_APP_IO_REPORT_H
#define BW_APP_IO_REPORT_H

#include "boardwalk.h"

/* Results are plain ints, since checker and validator have codes of their own. */
enum {
    CLI_DONE = 0,
    CLI_WRONG = 1, /* the answer or program under test is wrong */
    CLI_USAGE = 2, /* bad usage or bad input */
    CLI_LIMIT = 3, /* a valid question past a limit */
    CLI_SYSTEM = 4 /* cannot read or write, or two routes disagree */
};

int cli_exit_code(bw_status status);

/* Drops all notes from now on. */
void cli_report_quietly(void);

/* From now on an error is the line "FAIL message" and code 3, as testlib wants. Drops notes. */
void cli_report_as_checker(void);

/* Errors from now on name this line of the input, until it is set to 0. `path` is kept; NULL
 * or "-" is standard input. */
void cli_report_line(const char *path, uint64_t line);

/* Prints "boardwalk: message" and returns `code`, which is not CLI_DONE. */
int cli_error(int code, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The context's message, with its hints worded as advice. A checker gives no advice. */
const char *cli_failure_text(bw_context *context);

/* CLI_DONE for BW_OK. Otherwise prints that text, and returns the status's code. */
int cli_check(bw_status status, bw_context *context);

/* As cli_error for a fixed message, but names no line, allocates nothing and suits any thread. */
int cli_fixed_error(int code, const char *message);

/* Prints "boardwalk: note: message", unless the same note has been printed already. */
void cli_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* cli_note for each of the bw_note bits, as bw_context_take_notes gives them. */
void cli_note_conventions(uint32_t notes);

#endif
