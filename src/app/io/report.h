/* The terminal, what the program says on standard error, and its exit codes. Main thread only.
 *
 * Messages are one line, lower case, with no full stop or newline. Pass users' text through
 * bwi_show or bwi_show_name (text/message.h). */
#ifndef BW_APP_IO_REPORT_H
#define BW_APP_IO_REPORT_H

#include "boardwalk.h"

/* Writes everything, waiting if the descriptor does not block. Returns 0 or an errno value. Safe in
 * a signal handler. */
int cli_write_all(int descriptor, const char *text, size_t length);

bool cli_terminal_has_escapes(void);

/* Results are plain ints, since checker and validator have codes of their own. */
enum {
    CLI_DONE = 0,
    CLI_WRONG = 1, /* the answer or program under test is wrong */
    CLI_USAGE = 2, /* bad usage or bad input */
    CLI_LIMIT = 3, /* a valid question past a limit */
    CLI_SYSTEM = 4 /* cannot read or write, or two routes disagree */
};

/* The last two drop notes. A checker gives no advice, and its error is the line "FAIL message" and
 * code 3, as testlib wants. Once a checker, always a checker. */
typedef enum { CLI_WITH_NOTES, CLI_QUIETLY, CLI_AS_CHECKER } cli_voice;
void cli_report_as(cli_voice wanted);

/* Prints "boardwalk: message" and returns `code`, which is not CLI_DONE. It allocates nothing, and
 * alone of these suits any thread. */
int cli_error(int code, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* CLI_DONE for BW_OK. Otherwise prints the context's message, with its hints worded as advice, and
 * returns the status's code. */
int cli_check(bw_status status, bw_context *context);

/* Prints "boardwalk: note: message", unless the same note has been printed already. */
void cli_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* cli_note for each of the bw_note bits, as bw_context_take_notes gives them. */
void cli_note_conventions(uint32_t notes);

/* Shows the context's phase, percentage and time left on a terminal, once work has lasted a second.
 * If `forced`, it shows at once, and elsewhere too: there as a line a second. */
void cli_progress_start(bw_context *context, bool forced);

/* Shows work that the library does not see whole, such as a batch. It hides the library's phases,
 * unless one step takes several seconds. `name` is a static string, and a negative fraction is
 * unknown. Does nothing unless progress was started. */
void cli_progress_of_whole(const char *name, double fraction);

/* Clears the line, before something else is written. Safe in a signal handler. */
void cli_progress_wipe(void);

/* Clears the line and counts its second anew: the user has just seen a result, or is typing. */
void cli_progress_rest(void);

#endif
