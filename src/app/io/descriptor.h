/* Writing to descriptors, and what kind of terminal stands behind one. */
#ifndef BW_APP_IO_DESCRIPTOR_H
#define BW_APP_IO_DESCRIPTOR_H

#include <stdbool.h>
#include <stddef.h>

/* Writes everything, waiting if the descriptor does not block. Returns 0 or an errno value. Safe in
 * a signal handler. */
int cli_write_all(int descriptor, const char *text, size_t length);

/* SIZE_MAX if that is not known. */
size_t cli_terminal_columns(int descriptor);
bool cli_terminal_has_escapes(void);

#endif
