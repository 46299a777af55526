/* FLINT's integers, fractions and polynomials, each of which can be a BWI_TEMPORARY. */
#ifndef BW_BASE_ALGEBRA_H
#define BW_BASE_ALGEBRA_H

#include "base/scoped.h"

#include <flint/fmpq.h>
#include <flint/fmpz.h>
#include <flint/fmpz_poly.h>
#include <flint/fmpz_poly_factor.h>
#include <flint/fmpz_vec.h>
#include <flint/nmod_poly.h>
#include <flint/ulong_extras.h>

BWI_ALLOW_TEMPORARY(fmpz)
BWI_ALLOW_TEMPORARY(fmpq)
BWI_ALLOW_TEMPORARY(fmpz_poly)
BWI_ALLOW_TEMPORARY(fmpz_poly_factor)
BWI_ALLOW_TEMPORARY(nmod_poly)

#endif
