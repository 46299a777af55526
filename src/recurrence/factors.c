#include "recurrence/factors.h"

#include "base/context.h"
#include "recurrence/tuning.h"

/* n is below this many times Euler's phi of n, for all n below 2^32. */
enum { TOTIENT_RATIO = 7 };

/* A piece that goes round a ring gives the cyclotomic polynomials of the ring's length. They split
 * so far modulo every prime that they are the worst case for FLINT, but here they can be named. */
static void remove_cyclotomic(fmpz_poly_factor_t factors, fmpz_poly_t rest, uint64_t cycle)
{
    fmpz_poly_t cyclotomic;
    fmpz_poly_t quotient;
    fmpz_poly_init(cyclotomic);
    fmpz_poly_init(quotient);
    for (ulong n = 1; n <= cycle && n <= TOTIENT_RATIO * (ulong)fmpz_poly_degree(rest); n++) {
        if (cycle % n != 0)
            continue;
        fmpz_poly_cyclotomic(cyclotomic, n);
        slong multiplicity = 0;
        for (; fmpz_poly_divides(quotient, rest, cyclotomic); multiplicity++)
            fmpz_poly_swap(rest, quotient);
        if (multiplicity > 0)
            fmpz_poly_factor_insert(factors, cyclotomic, multiplicity);
    }
    fmpz_poly_clear(cyclotomic);
    fmpz_poly_clear(quotient);
}

static bw_status factor_rest(fmpz_poly_factor_t factors, const fmpz_poly_t rest,
                             bw_context *context)
{
    const double degree = (double)fmpz_poly_degree(rest);
    const double height = fabs((double)fmpz_poly_max_bits(rest)) + degree;
    const bwi_cost cost = {BWI_FACTOR_SECONDS * degree * degree * height,
                           BWI_FACTOR_BYTES * degree * height};
    BWI_TRY(bwi_admit(context, cost, "factoring the denominator"));
    BWI_TRY(bwi_progress(context, "factoring", 0));
    fmpz_poly_factor_t found;
    fmpz_poly_factor_init(found);
    fmpz_poly_factor(found, rest);
    fmpz_poly_factor_concat(factors, found);
    fmpz_poly_factor_clear(found);
    return BW_OK;
}

bw_status bwi_polynomial_factors(fmpz_poly_factor_t factors, const fmpz_poly_t polynomial,
                                 uint64_t cycle, bw_context *context)
{
    fmpz_poly_t rest;
    fmpz_poly_init(rest);
    fmpz_poly_set(rest, polynomial);
    remove_cyclotomic(factors, rest, cycle);
    const bw_status status = factor_rest(factors, rest, context);
    fmpz_poly_clear(rest);
    return status;
}
