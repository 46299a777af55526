/* Every method. */
#ifndef BW_PLAN_METHODS_ROWS_H
#define BW_PLAN_METHODS_ROWS_H

#include "plan/methods/method.h"

/* The quick ones come first, since a plan that is quick enough ends the search. */
#define BWI_METHOD_ROWS(ROW)                                                                       \
    ROW(BWI_SHORT_WALK_CACHE)                                                                      \
    ROW(BWI_PLAIN_ZERO)                                                                            \
    ROW(BWI_DOMINANT_ROOT)                                                                         \
    ROW(BWI_FACTORIALS)                                                                            \
    ROW(BWI_SHORT_PATH_CACHE)                                                                      \
    ROW(BWI_INTEGER_BINOMIALS)                                                                     \
    ROW(BWI_PRIME_FACTORS)                                                                         \
    ROW(BWI_BALL_BINOMIALS)                                                                        \
    ROW(BWI_SWEEP)                                                                                 \
    ROW(BWI_FRONTIER)                                                                              \
    ROW(BWI_BANDS)                                                                                 \
    ROW(BWI_STAIRCASES)                                                                            \
    ROW(BWI_TOPOLOGICAL)                                                                           \
    ROW(BWI_GIVEN_STEPS)                                                                           \
    ROW(BWI_RUNNING_SUMS)                                                                          \
    ROW(BWI_LATTICE_TABLE)                                                                         \
    ROW(BWI_RECURRENCE)                                                                            \
    ROW(BWI_GIANT_STEPS)                                                                           \
    ROW(BWI_SPLITTING)                                                                             \
    ROW(BWI_DIGIT_BY_DIGIT)                                                                        \
    ROW(BWI_FACTORED_BOARD)                                                                        \
    ROW(BWI_TABLE)                                                                                 \
    ROW(BWI_CORRIDOR)                                                                              \
    ROW(BWI_REFERENCE_TABLE)                                                                       \
    ROW(BWI_MATRIX_POWER)                                                                          \
    ROW(BWI_PIECEWISE_MATRICES)                                                                    \
    ROW(BWI_PIECEWISE_RECURRENCES)

#define BWI_DECLARE_ROW(name) extern const bwi_method name;
BWI_METHOD_ROWS(BWI_DECLARE_ROW)

#endif
