/* A piecewise system's value modulo M, with no product of matrices. By Cayley and Hamilton, A^s is
 * r(A) for the remainder r of x^s modulo A's characteristic polynomial, and r(A) v is a combination
 * of the Krylov vectors v, A v, A^2 v, ..., which take sparse steps only. */
#ifndef BW_RECURRENCE_MODULAR_PIECEWISE_H
#define BW_RECURRENCE_MODULAR_PIECEWISE_H

#include "linear/piecewise.h"

/* For any modulus. It does not admit its cost. */
bw_status bwi_piecewise_residue(mpz_t residue, const bwi_piecewise *piecewise, const mpz_t modulus,
                                bw_context *context);
bwi_cost bwi_piecewise_residue_cost(const bwi_piecewise *piecewise, const mpz_t modulus);

#endif
