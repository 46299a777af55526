/* Cancelling the work of a test. */
#ifndef BW_TESTS_SUPPORT_CANCEL_H
#define BW_TESTS_SUPPORT_CANCEL_H

#include <stdbool.h>

/* A progress callback, whose data is the number of reports that are left. */
static inline bool stops_at(void *data, const char *phase, double fraction)
{
    (void)phase, (void)fraction;
    int *reports_left = data;
    return --*reports_left > 0;
}

#endif
