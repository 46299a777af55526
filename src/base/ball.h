/* Arb's headers, which moved into FLINT in release 3. Include after the system headers. */
#ifndef BW_BASE_BALL_H
#define BW_BASE_BALL_H

#include "base/algebra.h"

#if __FLINT_RELEASE >= 30000
#include <flint/acb.h>
#include <flint/acb_poly.h>
#include <flint/arb.h>
#include <flint/arb_fmpz_poly.h>
#include <flint/arb_poly.h>
#else
#include <acb.h>
#include <acb_poly.h>
#include <arb.h>
#include <arb_fmpz_poly.h>
#include <arb_poly.h>
#endif

BWI_ALLOW_TEMPORARY(mag)
BWI_ALLOW_TEMPORARY(arf)
BWI_ALLOW_TEMPORARY(arb)
BWI_ALLOW_TEMPORARY(acb)
BWI_ALLOW_TEMPORARY(arb_poly)
BWI_ALLOW_TEMPORARY(acb_poly)

#endif
