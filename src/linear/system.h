/* A sparse linear system, the form in which every method sees a walk: a(k) = end . A^k start. */
#ifndef BW_LINEAR_SYSTEM_H
#define BW_LINEAR_SYSTEM_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t states; /* 0 gives the zero sequence */

    /* One step: next[i] is the sum of now[sources[e]] for row_first[i] <= e < row_first[i + 1].
     * A weight is a source that repeats, so a step needs only additions. */
    size_t *row_first;
    uint32_t *sources;

    uint32_t *start; /* a weight for each state */
    uint32_t *end;

    /* Class c holds the states from class_first[c] up to class_first[c + 1]. The start lies in
     * class 0, and a step leads from class c to class (c + 1) % period, so only one class is ever
     * live. The period is at least 1; the ends may lie in several classes. */
    uint32_t period;
    uint32_t *class_first;

    /* At least the degree of A's minimal polynomial, and at most `states`. */
    uint32_t order_bound;
} bwi_system;

void bwi_system_clear(bwi_system *system);

#endif
