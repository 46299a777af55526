#include "base/random.h"

#include <time.h>
#include <unistd.h>

#include <flint/ulong_extras.h>
#include <gmp.h>

uint64_t bwi_random_next(uint64_t *state)
{
    uint64_t word = *state += UINT64_C(0x9e3779b97f4a7c15);
    word = (word ^ (word >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    word = (word ^ (word >> 27)) * UINT64_C(0x94d049bb133111eb);
    return word ^ (word >> 31);
}

uint64_t bwi_random_seed(void)
{
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_REALTIME, &now);
    uint64_t state = ((uint64_t)now.tv_sec << 30) ^ (uint64_t)now.tv_nsec;
    return bwi_random_next(&state) ^ (uint64_t)getpid();
}

uint64_t bwi_random_prime(uint64_t *state, uint32_t bits)
{
    const uint64_t top = UINT64_C(1) << (bits - 1);
    for (;;) {
        const uint64_t candidate = (bwi_random_next(state) & (top - 1)) | top | 1;
        if (n_is_prime(candidate))
            return candidate;
    }
}
