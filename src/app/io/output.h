/* Where results go: standard output, or a file that appears whole or not at all.
 *
 * Write to the stream freely and ignore what stdio returns: the first failure is remembered, later
 * writes are dropped, and cli_output_close reports it. A closed pipe ends the process quietly.
 * Writing to a terminal wipes the progress line first. */
#ifndef BW_APP_IO_OUTPUT_H
#define BW_APP_IO_OUTPUT_H

#include "os/files.h"
#include "text/message.h"

#include <limits.h>

/* It must not move while it is open. Only the first two are for its users. */
typedef struct {
    FILE *stream; /* buffered; it has no descriptor, and is not the caller's to close */
    bool is_terminal;
    bool in_place; /* a device, a FIFO or an open descriptor, which cannot be replaced */
    bwi_os_writer writer;
    int descriptor;
    int error; /* the errno value of the first failure */
    bwi_shown name;
    char target[PATH_MAX]; /* with symbolic links followed */
} cli_output;

/* Before the umask. A file that is replaced keeps its mode. */
enum { CLI_DATA_MODE = 0666, CLI_SCRIPT_MODE = 0777 };

/* NULL or "-" is standard output. Symbolic links are followed; a device or a FIFO is written in
 * place. Reports any failure and returns its code. Keep at most one file open at a time. */
int cli_output_open(cli_output *output, const char *path, mode_t mode);

/* A file takes its name only if `keep` is set and all was written; else the old one stays.
 * Reports any failure to write and returns its code. */
int cli_output_close(cli_output *output, bool keep);

/* Opens, writes and closes. */
int cli_output_save(const char *path, mode_t mode, const char *text);

/* Flushes, then writes the text in one piece. False if any write has failed. */
bool cli_output_write(cli_output *output, const char *text, size_t length);

#endif
