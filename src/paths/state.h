/* What the queries of one question share. */
#ifndef BW_PATHS_STATE_H
#define BW_PATHS_STATE_H

#include "arith/binomial/modulus.h"
#include "paths/basis.h"

enum { BWI_KEPT_MODULI = 16 };

typedef struct {
    const bw_question *question;
    bwi_basis basis;
    _Atomic(bwi_modulus *) moduli[BWI_KEPT_MODULI]; /* filled from the front, and never replaced */
} bwi_paths;

bw_status bwi_paths_open(void **state, const bw_question *question, bw_context *context);
void bwi_paths_close(void *state);

/* The modulus with this value if it is kept, else NULL. */
bwi_modulus *bwi_paths_kept_modulus(bwi_paths *paths, const mpz_t value);
/* Keeps a new modulus if there is room, and returns the one to use: another thread's may have come
 * first. *owned says whether the caller must free it. */
bwi_modulus *bwi_paths_keep_modulus(bool *owned, bwi_paths *paths, bwi_modulus *modulus);

#endif
