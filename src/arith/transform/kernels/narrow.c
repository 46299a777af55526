/* The BWI_VECTORIZED kernels for AVX2 or NEON. */
#include "arith/transform/kernels/table.h"

#if BWI_HAVE_VECTORS
const bwi_kernels bwi_narrow_kernels = BWI_KERNEL_TABLE;
#endif
