/* What stands behind the public handles that more than one file here uses. */
#ifndef BW_API_SEQUENCE_HANDLES_H
#define BW_API_SEQUENCE_HANDLES_H

#include "recurrence/recurrence.h"

enum { BWI_PROOF_SIZE = 320 };

struct bw_sequence {
    bwi_system system;
    mpz_t every, first;
    int64_t offset;
};

struct bw_integers {
    mpz_t *items;
    size_t length;
};

struct bw_recurrence {
    bwi_linear_recurrence sequence;
    int64_t offset;
    bw_integers *signature, *initial, *numerator, *denominator;
    char proof[BWI_PROOF_SIZE];
};

bw_integers *bwi_integers_new(const fmpz *items, slong length);

/* Whether every term of the system is kept. */
bool bwi_selection_is_whole(const bw_sequence *sequence);

/* The recurrence of the terms that are kept, into an initialised `found`. */
bw_status bwi_selection_find(bwi_linear_recurrence *found, const bw_sequence *sequence,
                             bw_context *context);

#endif
