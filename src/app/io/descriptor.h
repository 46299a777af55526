#ifndef BW_APP_IO_DESCRIPTOR_H
#define BW_APP_IO_DESCRIPTOR_H

#include <stddef.h>

/* Writes everything, waiting if the descriptor does not block. Returns 0 or an errno value. Safe in
 * a signal handler. */
int cli_write_all(int descriptor, const char *text, size_t length);

#endif
