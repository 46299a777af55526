/* Workers that answer the rows of a batch side by side, each with one thread and an equal
 * share of the memory. What would gain from all threads, or fails, they leave waiting for the main
 * thread. */
#ifndef BW_APP_COMMANDS_COUNTING_CREW_H
#define BW_APP_COMMANDS_COUNTING_CREW_H

#include "app/commands/counting/printer.h"
#include "app/commands/counting/queue.h"

typedef struct cli_crew cli_crew;

cli_crew *cli_crew_new(const cli_printer *printer);
void cli_crew_free(cli_crew *crew);

/* Works from the first entry on, for a shift of bounded time and text, or until an entry is left
 * waiting. Returns how many it came to, at least 1. Their results last until the next shift. */
size_t cli_crew_work(cli_crew *crew, cli_entry *entries, size_t count);

/* The line of an entry that was answered, or the message of one that mismatched. */
const char *cli_crew_result(const cli_crew *crew, const cli_entry *entry);

#endif
