/* A free count modulo a power of a small prime p, in one step for each digit in base p of the
 * length or of the ends. A short walk needs no digits, and so no such prime: P is just powered. */
#ifndef BW_LATTICE_DIGIT_BY_DIGIT_H
#define BW_LATTICE_DIGIT_BY_DIGIT_H

#include "arith/factor.h"
#include "lattice/free_count.h"

/* A static clause that says why the method does not apply, or NULL. Paths ignore k. */
const char *bwi_digit_by_digit_obstacle(const bwi_free_count *count, const bwi_term_index *k);

/* The count without its factor, and for paths without its divisor. It is modulo one of the parts of
 * a modulus, which is prime to the divisor. The caller admits the cost, and takes 1 from k if
 * the count lags. */
bwi_cost bwi_digit_by_digit_cost(const bwi_free_count *count, const bwi_term_index *k,
                                 const bwi_factors *modulus, slong part);
bw_status bwi_digit_by_digit(mpz_t residue, const bwi_free_count *count, const bwi_term_index *k,
                             const bwi_factors *modulus, slong part, bw_context *context);

#endif
