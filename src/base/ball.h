/* Arb's headers, which moved into FLINT in release 3. Include after the system headers. */
#ifndef BW_BASE_BALL_H
#define BW_BASE_BALL_H

#include "base/algebra.h"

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

static inline void bwi_ball_set_mpz(arb_t ball, const mpz_t value)
{
    arf_set_mpz(arb_midref(ball), value);
    mag_zero(arb_radref(ball));
}

#endif
