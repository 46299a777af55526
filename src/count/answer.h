/* An answer, and the seal that lets its digits be checked once more as they are written. */
#ifndef BW_COUNT_ANSWER_H
#define BW_COUNT_ANSWER_H

#include "boardwalk.h"
#include "kernel/number.h"

/* The count's residue by the modular route. A prime of 0 is no seal. */
typedef struct {
    uint64_t prime, residue;
} bwi_seal;

struct bw_answer {
    bwi_number number;
    bool is_infinite;
    uint64_t width; /* zeros are written in front, up to this many digits */
    bwi_seal seal;
};

void bwi_answer_init(bw_answer *answer);
void bwi_answer_clear(bw_answer *answer);
void bwi_answer_swap(bw_answer *a, bw_answer *b);

/* Whether an exact count is large enough to be sealed: about 10,000 digits. */
bool bwi_needs_seal(const bwi_number *count);

/* BW_MISMATCH unless the number, in the radix it has now, fits the seal. */
bw_status bwi_check_seal(const bwi_number *number, bwi_seal seal, bw_context *context);

#endif
