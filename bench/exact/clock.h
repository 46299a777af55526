#ifndef BW_BENCH_EXACT_CLOCK_H
#define BW_BENCH_EXACT_CLOCK_H

#include <time.h>

static inline double now(void)
{
    struct timespec time = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

#endif
