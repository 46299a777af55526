/* The same kernels for AVX-512. */
#ifdef __x86_64__
#define BWI_WIDE
#include "arith/transform/kernels/table.h"

const bwi_kernels bwi_wide_kernels = BWI_KERNEL_TABLE;
#else
#include "arith/transform/kernels.h"
#endif
