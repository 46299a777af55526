/* The monotonic clock that is cheapest to read. It may be a few milliseconds behind. */
#ifndef BW_OS_CLOCK_H
#define BW_OS_CLOCK_H

#include <time.h>

#ifdef CLOCK_MONOTONIC_COARSE
#define BWI_ROUGH_CLOCK CLOCK_MONOTONIC_COARSE
#else
#define BWI_ROUGH_CLOCK CLOCK_MONOTONIC
#endif

static inline double bwi_read_clock(clockid_t clock)
{
    struct timespec now = {0};
    (void)clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
