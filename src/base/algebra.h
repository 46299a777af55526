/* FLINT's integers, fractions, polynomials and balls, each of which can be a BWI_TEMPORARY. */
#ifndef BW_BASE_ALGEBRA_H
#define BW_BASE_ALGEBRA_H

#include "base/job.h"

#include <flint/fmpq.h>
#include <flint/fmpq_vec.h>
#include <flint/fmpz.h>
#include <flint/fmpz_factor.h>
#include <flint/fmpz_poly.h>
#include <flint/fmpz_poly_factor.h>
#include <flint/fmpz_vec.h>
#include <flint/nmod.h>
#include <flint/nmod_poly.h>
#include <flint/nmod_poly_factor.h>
#include <flint/ulong_extras.h>

/* ---- Exact numbers ---- */

/* A vector of integers, all 0 at first, that knows its length and so can be cleared. */
typedef struct {
    fmpz *at;
    slong length;
} bwi_fmpz_vec_t[1];

static inline void bwi_fmpz_vec_init(bwi_fmpz_vec_t vector, slong length)
{
    vector->at = bwi_new((size_t)length, sizeof(fmpz));
    vector->length = length;
}

static inline void bwi_fmpz_vec_clear(bwi_fmpz_vec_t vector)
{
    _fmpz_vec_clear(vector->at, vector->length);
}

BWI_ALLOW_TEMPORARY(bwi_fmpz_vec)
BWI_ALLOW_TEMPORARY(fmpz)
BWI_ALLOW_TEMPORARY(fmpq)
BWI_ALLOW_TEMPORARY(mpq)
BWI_ALLOW_TEMPORARY(fmpz_factor)
BWI_ALLOW_TEMPORARY(fmpz_poly)
BWI_ALLOW_TEMPORARY(fmpz_poly_factor)
BWI_ALLOW_TEMPORARY(nmod_poly)
BWI_ALLOW_TEMPORARY(nmod_poly_factor)
BWI_ALLOW_TEMPORARY(nmod_berlekamp_massey)

/* ---- Balls. Arb's headers moved into FLINT in release 3 ---- */

#if __FLINT_RELEASE >= 30000
#include <flint/arb.h>
#include <flint/arb_fmpz_poly.h>
#include <flint/arb_poly.h>
#else
#include <arb.h>
#include <arb_fmpz_poly.h>
#include <arb_poly.h>
#endif

BWI_ALLOW_TEMPORARY(mag)
BWI_ALLOW_TEMPORARY(arf)
BWI_ALLOW_TEMPORARY(arb)
BWI_ALLOW_TEMPORARY(arb_poly)

static inline void bwi_fmpz_set_wide(fmpz_t value, bwi_i128 integer)
{
    fmpz_set_signed_uiui(value, (ulong)((bwi_u128)integer >> FLINT_BITS), (ulong)integer);
}

static inline void bwi_ball_set_mpz(arb_t ball, const mpz_t value)
{
    arf_set_mpz(arb_midref(ball), value);
    mag_zero(arb_radref(ball));
}

#endif
