/* The run-time choice between the AVX2 and the portable kernels. */
#ifndef BW_KERNEL_SIMD_H
#define BW_KERNEL_SIMD_H

#include <stdbool.h>

#include "core/platform.h"

/* Vector code stands inside #if BWI_HAVE_AVX2, and each of its functions is marked BWI_AVX2. */
#if defined(__x86_64__) && defined(__GNUC__)
#define BWI_HAVE_AVX2 1
#define BWI_AVX2 __attribute__((target("avx2,fma,bmi2")))
#else
#define BWI_HAVE_AVX2 0
#endif

/* Whether BWI_AVX2 functions may be called. */
bool bwi_use_avx2(void);

#endif
