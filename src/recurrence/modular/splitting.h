/* How a monic polynomial f splits modulo a prime p, which bounds the cycle of the powers of x.
 *
 * Write f = x^s g modulo p, with g(0) not 0. If the irreducible factors of g have degrees d_i and
 * multiplicities at most p^t, then x^(N p^t) = 1 modulo p and g, for any N that every p^d_i - 1
 * divides. Each further p-th power gains a power of p. So modulo p^e and f, the powers of x repeat
 * after N p^(t + e - 1) steps, from x^(e s) on. */
#ifndef BW_RECURRENCE_MODULAR_SPLITTING_H
#define BW_RECURRENCE_MODULAR_SPLITTING_H

#include "recurrence/modular/quotient.h"

#include <flint/fmpz.h>

typedef struct {
    size_t zero_roots; /* s */
    ulong repetition;  /* t */
    size_t order;
    bool *divides_degree; /* for each m up to the order, whether it divides some d_i */
} bwi_splitting;

/* The prime divides the quotient's modulus. */
void bwi_splitting_init(bwi_splitting *splitting, const bwi_quotient *quotient, const fmpz_t prime);
void bwi_splitting_clear(bwi_splitting *splitting);
double bwi_splitting_seconds(const fmpz_t prime, double order);

/* The m-th cyclotomic polynomial at p. Their product over `divides_degree` will do for N. */
void bwi_cyclotomic_value(fmpz_t value, ulong m, const fmpz_t prime);

#endif
