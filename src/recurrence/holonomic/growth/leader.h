/* The formal solution that leads a sequence, and its coefficient. */
#ifndef BW_RECURRENCE_HOLONOMIC_GROWTH_LEADER_H
#define BW_RECURRENCE_HOLONOMIC_GROWTH_LEADER_H

#include "recurrence/holonomic/growth/basis.h"

/* It starts as all zeros. */
typedef struct {
    bwi_solution_basis basis;
    /* If above 1, so many residue classes must be studied apart, and the rest means nothing. */
    ulong ways;
    const bwi_solution *solution; /* of a positive root; NULL if the sequence ends */
    arb_t coefficient;            /* its radius is an estimate, unless it is proved */
    bool is_proved, is_coefficient_proved;
} bwi_leader;

void bwi_leader_clear(bwi_leader *leader);

/* Aims at `accuracy` bits. BW_LIMIT if no one solution leads, or none is seen to. The sequence
 * takes every `stride`-th term of the user's, which matters only to the message. */
bw_status bwi_leader_find(bwi_leader *leader, const bwi_scalar *recurrence, ulong stride,
                          slong accuracy, bw_context *context);

#endif
