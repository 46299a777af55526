/* Random words: replayable from a seed, the same with every FLINT. */
#ifndef BW_BASE_RANDOM_H
#define BW_BASE_RANDOM_H

#include "base/platform.h"

/* SplitMix64. Any value of *state is a seed. */
uint64_t bwi_random_next(uint64_t *state);

/* A seed that differs from run to run. */
uint64_t bwi_random_seed(void);

/* A prime of exactly `bits` bits, 8 to 63. */
uint64_t bwi_random_prime(uint64_t *state, uint32_t bits);

#endif
