/* The script that `cases --checker` writes. */
#ifndef BW_APP_JUDGE_WRAPPER_H
#define BW_APP_JUDGE_WRAPPER_H

#include "text/arguments/request.h"

/* Reports any failure and returns its code. */
int judge_write_wrapper(const char *path, const bwi_request *request);

#endif
