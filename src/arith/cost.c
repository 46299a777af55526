#include "arith/cost.h"

#include <math.h>

#include "arith/product.h"
#include "arith/thresholds.h"
#include "arith/transform/transform.h"

double bwi_transform_seconds(bwi_transform_work work)
{
    const double transforms = work.forward + work.backward;
    const double level = BWI_LEVEL_SECONDS * (log2(work.limbs + 1) + BWI_PASS_LEVELS);
    return transforms * (BWI_TRANSFORM_CALL_SECONDS + work.limbs * level) +
           work.limbs *
               (work.backward * BWI_RECOMBINE_SECONDS + work.products * BWI_POINTWISE_SECONDS);
}

double bwi_combination_seconds(double limbs, double assignments, double addends)
{
    return limbs * (assignments * BWI_ASSIGNMENT_SECONDS + addends * BWI_ADDEND_SECONDS);
}

double bwi_transform_bytes(double limbs, double rows, uint32_t workers)
{
    if (!(limbs < BWI_MAX_TRANSFORM_LIMBS))
        return rows * limbs * sizeof(double);
    const double doubles = rows * (double)bwi_row_size((size_t)limbs);
    return bwi_buffer_peak(doubles * sizeof(double)) +
           bwi_buffer_peak((double)(workers * bwi_room_size((size_t)limbs) * sizeof(double)));
}

/* Six rows, the operands as balanced digits, and the operands and the product themselves. */
static bwi_cost transform_mul_cost(double bits, uint32_t threads)
{
    const double limbs = bits / BWI_LIMB_BITS;
    const uint32_t workers = bwi_useful_threads(threads, 2 * limbs);
    const double shared = bwi_transform_seconds((bwi_transform_work){limbs, 2, 1, 1});
    const double bytes = bwi_transform_bytes(limbs, 9, workers);
    return (bwi_cost){shared / bwi_speedup(workers) + limbs * BWI_REPACK_SECONDS +
                          bytes * BWI_FRESH_BYTE_SECONDS,
                      bytes};
}

bwi_cost bwi_mul_cost(double bits, uint32_t threads)
{
    if (bwi_transform_wins(bits / 2))
        return transform_mul_cost(bits, threads);
    return (bwi_cost){bwi_gmp_seconds(bits / 2, bits / 2), BWI_GMP_PRODUCT_SPACE * bits / 8};
}

static bool tree_is_decimal(double bits)
{
    return bits >= 64.0 * BWI_DECIMAL_WORDS && bwi_transform_usable();
}

/* Every level costs about as much as a product of the middle length, for each limb. */
static bwi_cost decimal_tree_cost(double bits, uint32_t threads)
{
    const double limbs = bits / BWI_LIMB_BITS;
    const double middle = sqrt(limbs * BWI_LEAF_WORDS);
    const double level =
        limbs / middle * bwi_transform_seconds((bwi_transform_work){middle, 2, 1, 1});
    const double seconds = log2(limbs / BWI_LEAF_WORDS) * level + limbs * BWI_LEAF_SECONDS;
    const uint32_t workers = bwi_useful_threads(threads, bits / 2);
    const double bytes = bwi_transform_bytes(limbs, 10, workers) +
                         workers * bwi_transform_bytes(fmin(limbs, BWI_SUBTREE_WORDS), 8, 1);
    return (bwi_cost){seconds / bwi_speedup(workers) + bytes * BWI_FRESH_BYTE_SECONDS, bytes};
}

bwi_cost bwi_number_product_cost(double bits, uint32_t threads)
{
    if (tree_is_decimal(bits))
        return decimal_tree_cost(bits, threads);
    bwi_cost cost = {0, (BWI_GMP_PRODUCT_SPACE + 2) * bits / 8};
    for (uint64_t nodes = 1; nodes != 0 && bits >= 128 * (double)nodes; nodes *= 2) {
        const double half = bits / (double)nodes / 2;
        const double workers = fmin((double)nodes, bwi_useful_threads(threads, bits / 64));
        cost.seconds += (double)nodes * bwi_gmp_seconds(half, half) / workers;
    }
    return cost;
}

bwi_cost bwi_conversion_cost(double bits, uint32_t threads)
{
    const bwi_cost tree = bwi_number_product_cost(bits, threads);
    if (tree_is_decimal(bits))
        return tree;
    return (bwi_cost){BWI_GMP_CONVERSION_TREES * tree.seconds, 2 * tree.bytes};
}

uint32_t bwi_useful_threads(uint32_t threads, double words)
{
    const double useful = words / BWI_WORDS_PER_THREAD;
    if (useful >= threads)
        return threads;
    return useful < 1 ? 1 : (uint32_t)useful;
}
