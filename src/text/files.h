/* The files that a run names. */
#ifndef BW_TEXT_FILES_H
#define BW_TEXT_FILES_H

#include "text/message.h"

static inline bool bwi_is_standard_stream(const char *path)
{
    return path == NULL || strcmp(path, "-") == 0;
}

/* BW_SYSTEM, with the cause in errno's words. */
bw_status bwi_fail_to_read(const char *path, bw_context *context);

/* BW_INVALID if writing `output` would replace `input`, by any path or link. */
bw_status bwi_check_not_output(const char *input, const char *output, bw_context *context);

#endif
