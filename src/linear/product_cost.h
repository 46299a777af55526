/* What GMP's products cost. */
#ifndef BW_LINEAR_PRODUCT_COST_H
#define BW_LINEAR_PRODUCT_COST_H

#include <math.h>

#include "linear/tuning.h"

/* The larger factor is cut into pieces the size of the smaller. Each costs limbs^2 at first,
 * limbs^1.5 by Toom's methods, and limbs^1.15 by transforms. */
static inline double bwi_product_seconds(double bits, double other_bits)
{
    const double small = fmin(bits, other_bits) / 64 + 1;
    const double large = fmax(bits, other_bits) / 64 + 1;
    double per_limb = fmin(small, BWI_KARATSUBA_LIMBS);
    if (small > BWI_KARATSUBA_LIMBS)
        per_limb *= sqrt(fmin(small, BWI_FFT_LIMBS) / BWI_KARATSUBA_LIMBS);
    if (small > BWI_FFT_LIMBS)
        per_limb *= pow(small / BWI_FFT_LIMBS, 0.15);
    return BWI_MPZ_PRODUCT_SECONDS + BWI_MPZ_MULTIPLY_SECONDS * per_limb * large;
}

#endif
