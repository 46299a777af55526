/* An integer sequence, given by its shortest linear recurrence. */
#ifndef BW_RECURRENCE_SEQUENCE_H
#define BW_RECURRENCE_SEQUENCE_H

#include "boardwalk.h"

#include <flint/fmpz.h>
#include <flint/fmpz_poly.h>

#include "core/limits.h"
#include "recurrence/system.h"

/* With P = `polynomial`, of degree d: the sum of P_i a(n + i) is 0 for every n >= `preperiod`. P is
 * monic and P(0) is not 0; d, and then the pre-period, are least. P = 1 if the sequence ends. */
typedef struct {
    fmpz_poly_t polynomial;
    slong preperiod;
    fmpz *terms; /* the first preperiod + d */
} bwi_sequence;

/* The zero sequence. */
void bwi_sequence_init(bwi_sequence *sequence);
void bwi_sequence_clear(bwi_sequence *sequence);

/* Finds and proves the recurrence of a system. */
bw_status bwi_sequence_find(bwi_sequence *sequence, const bwi_system *system, bw_context *context);
bwi_cost bwi_sequence_find_cost(const bwi_system *system);

/* Writes a(0) to a(count - 1) into an initialised vector. */
void bwi_sequence_expand(fmpz *terms, const bwi_sequence *sequence, slong count);

/* The sequence a(first + every n), for every >= 1. */
bw_status bwi_sequence_decimate(bwi_sequence *part, const bwi_sequence *sequence, uint64_t every,
                                uint64_t first, bw_context *context);

/* log2 of the largest modulus of a root, for predicting sizes; 0 if there is no root. */
double bwi_sequence_bits_per_term(const bwi_sequence *sequence);

#endif
