/* Systems and sequences to test on, and plain ways to their terms. */
#ifndef BW_TESTS_RECURRENCE_SAMPLES_H
#define BW_TESTS_RECURRENCE_SAMPLES_H

#include "tests/support/support.h"

#include "recurrence/exact/term.h"

/* Sparse enough to be often reducible, nilpotent or zero, and with up to four classes. */
void random_system(bwi_system *system, uint32_t most_per_class);

/* The first terms, by stepping a vector. Free them with _fmpz_vec_clear. */
fmpz *stepped_terms(const bwi_system *system, slong count);

/* From coefficients, constant term first, and initial terms, both separated by spaces. */
void sequence_from_text(bwi_linear_recurrence *sequence, const char *polynomial, const char *terms);

/* That it gives these terms, and that no shorter recurrence or earlier start does. The count is
 * over twice the length of the shortest recurrence. */
void assert_shortest(const bwi_linear_recurrence *sequence, const fmpz *terms, slong count);

#endif
