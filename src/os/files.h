/* Files, streams and terminals. */
#ifndef BW_OS_FILES_H
#define BW_OS_FILES_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

/* N for /dev/fd/N, else -1. */
int bwi_os_descriptor_named(const char *path);

/* A file to write, which is gone when closed unless it was given a name. -1 if the system or the
 * file system cannot make one, or could not name it later. */
int bwi_os_open_nameless(const char *folder, mode_t mode);

/* Returns 0 or an errno value, which is EEXIST if the name is taken. */
int bwi_os_give_name(int nameless, const char *path);

typedef struct {
    bool (*write)(void *data, const char *text, size_t length); /* all of it, or false */
    void *data;
} bwi_os_writer;

/* A buffered stream into the writer, which must outlive it. NULL if memory ran out. */
FILE *bwi_os_open_writer(bwi_os_writer *writer);

/* SIZE_MAX if it is not known. */
size_t bwi_os_terminal_columns(int descriptor);

/* The full path of the running program, to be given to free; or NULL. */
char *bwi_os_program_path(void);

#endif
