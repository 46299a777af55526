/* A file that is written unseen, and then takes its name in one step. Calls return 0 or an errno
 * value. */
#ifndef BW_APP_IO_ATOMIC_FILE_H
#define BW_APP_IO_ATOMIC_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    int descriptor;
    bool in_place;         /* a device, a FIFO or an open descriptor, which cannot be replaced */
    char target[PATH_MAX]; /* with symbolic links followed */
} cli_atomic_file;

/* One at a time. `mode` is for a file that does not exist yet. */
int cli_atomic_open(cli_atomic_file *file, const char *path, mode_t mode);

/* Each closes the descriptor. If committing fails, the old file stays. */
int cli_atomic_commit(cli_atomic_file *file);
void cli_atomic_discard(cli_atomic_file *file);

#endif
