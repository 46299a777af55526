/* All the kernels, for the width of vector that is being compiled. */
#ifndef BW_ARITH_TRANSFORM_KERNELS_TABLE_H
#define BW_ARITH_TRANSFORM_KERNELS_TABLE_H

#include "arith/transform/kernels/blocks.h"
#include "arith/transform/kernels/combine.h"
#include "arith/transform/kernels/recombine.h"

#if BWI_HAVE_VECTORS

#define BWI_KERNEL_TABLE                                                                           \
    {                                                                                              \
        transform_block, lines_forward, lines_backward, pass_over_columns, pass_over_blocks,       \
            recombine, combine                                                                     \
    }

#endif

#endif
