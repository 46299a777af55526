/* The progress line on standard error: phase, percentage and time left. */
#ifndef BW_APP_IO_PROGRESS_H
#define BW_APP_IO_PROGRESS_H

#include "boardwalk.h"

/* Shows the context's progress on a terminal, once work has lasted a second. If `forced`, it shows
 * at once, and elsewhere too: there as a line a second. */
void cli_progress_start(bw_context *context, bool forced);

/* Shows work that the library does not see whole, such as a batch. It hides the library's phases,
 * unless one step takes several seconds. `name` is a static string, and a negative fraction is
 * unknown. Does nothing unless progress was started. Main thread only. */
void cli_progress_of_whole(const char *name, double fraction);

/* Clears the line, before something else is written. Safe in a signal handler. */
void cli_progress_wipe(void);

/* Clears the line and counts its second anew: the user has just seen a result, or is typing. */
void cli_progress_rest(void);

#endif
