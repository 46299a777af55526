/* Seconds since some fixed moment. */
#ifndef BW_APP_IO_CLOCK_H
#define BW_APP_IO_CLOCK_H

#include "os/clock.h"

static inline double cli_now(void)
{
    return bwi_read_clock(CLOCK_MONOTONIC);
}

/* Up to a few milliseconds behind, but cheap enough to ask for every line. */
static inline double cli_roughly_now(void)
{
    return bwi_read_clock(BWI_ROUGH_CLOCK);
}

#endif
