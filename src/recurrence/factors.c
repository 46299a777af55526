#include "recurrence/factors.h"

#include "core/context.h"
#include "recurrence/tuning.h"

bw_status bwi_polynomial_factors(fmpz_poly_factor_t factors, const fmpz_poly_t polynomial,
                                 bw_context *context)
{
    const double degree = (double)fmpz_poly_degree(polynomial);
    const double height = fabs((double)fmpz_poly_max_bits(polynomial)) + degree;
    const bwi_cost cost = {BWI_FACTOR_SECONDS * degree * degree * height, 16 * degree * height};
    BWI_TRY(bwi_admit(context, cost, "factoring the denominator", NULL));
    BWI_TRY(bwi_progress(context, "factoring", 0));
    fmpz_poly_factor(factors, polynomial);
    return BW_OK;
}
