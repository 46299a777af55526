/* The shortest recurrence of the terms read so far, modulo q^e. For e = 1 it is Berlekamp-Massey.
 */
#ifndef BW_RECURRENCE_MODULAR_REEDS_SLOANE_H
#define BW_RECURRENCE_MODULAR_REEDS_SLOANE_H

#include "arith/ring/ring.h"

typedef struct bwi_reeds_sloane bwi_reeds_sloane;

/* The base q >= 2 is treated as a prime, whether or not it is known to be one. */
bwi_reeds_sloane *bwi_reeds_sloane_new(const mpz_t base, ulong exponent, bool is_prime);
void bwi_reeds_sloane_free(bwi_reeds_sloane *search);

/* Reads the next term. False if that showed a proper divisor of q: it is then in `divisor`, and the
 * search can only be freed. */
bool bwi_reeds_sloane_read(mpz_t divisor, bwi_reeds_sloane *search, const mpz_t term);

const bwi_ring *bwi_reeds_sloane_ring(const bwi_reeds_sloane *search);

/* A monic P of least degree d, such that the sum of P_i a(n + i) is 0 wherever all were read. */
bwi_ring_poly bwi_reeds_sloane_polynomial(const bwi_reeds_sloane *search);

/* Roughly, for reading the next term. */
double bwi_reeds_sloane_seconds(const bwi_reeds_sloane *search);

#endif
