/* Sums of dice: the walks along a line with no edges, by the steps of one interval. */
#ifndef BW_BOARD_DICE_H
#define BW_BOARD_DICE_H

#include "base/algebra.h"
#include "base/cost.h"
#include "base/job.h"
#include "board/geometry.h"

/* The intervals lie within 2^62 of 0, and are not empty. */
typedef struct {
    bwi_interval steps, starts, ends;
    uint64_t prime; /* 0, or a prime modulo which the count may be given */
} bwi_dice;

/* For k from 1 to 2^62. The caller admits the cost. */
bwi_cost bwi_dice_cost(const bwi_dice *dice, uint64_t k);
bw_status bwi_dice_count(fmpz_t count, const bwi_dice *dice, uint64_t k, bwi_job *job);

#endif
