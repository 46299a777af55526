/* An answer in any form: a number, or the infinite valuation of 0. */
#ifndef BW_API_ANSWER_H
#define BW_API_ANSWER_H

#include "arith/number.h"
#include "boardwalk.h"

struct bw_answer {
    bwi_number number;
    bool is_infinite;
    uint64_t width; /* zeros are written in front, up to this many digits */
};

bw_answer bwi_answer_zero(void);
void bwi_answer_clear(bw_answer *answer);
void bwi_answer_reset(bw_answer *answer);

/* bw_answer_get_mpz for a caller that can report a failed conversion. */
bw_status bwi_answer_get_mpz(mpz_t value, const bw_answer *answer, bw_context *context);

#endif
