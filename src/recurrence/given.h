/* A linear recurrence that the user gives, with fractions for its coefficients and terms. */
#ifndef BW_RECURRENCE_GIVEN_H
#define BW_RECURRENCE_GIVEN_H

#include "linear/system.h"

/* docs/limits.md states it. It bounds the initial terms too. */
enum { BWI_MAX_ORDER = 10000000 };

/* a(n) = signature[0] a(n - 1) + ... + signature[order - 1] a(n - order), for n >= count. It need
 * not be the shortest, and its last coefficients may be 0. */
typedef struct {
    fmpq *signature, *initial;
    size_t order, count; /* count >= order, once a question has accepted it */
} bwi_given_recurrence;

/* All its fractions are 0. */
bwi_given_recurrence *bwi_given_new(size_t order, size_t count);
/* These two accept NULL. */
bwi_given_recurrence *bwi_given_copy(const bwi_given_recurrence *given);
void bwi_given_free(bwi_given_recurrence *given);
/* The companion system, whose vector holds `count` consecutive terms. */
bwi_system bwi_given_system(const bwi_given_recurrence *given);

#endif
