#include "recurrence/exact/route.h"

#include <math.h>

#include "arith/thresholds.h"
#include "arith/transform/convolve.h"
#include "recurrence/exact/thresholds.h"

/* Blocks of a few MB, freed after one level or one part, stay with the heap. */
static const double HEAP_SHARE = 0.75;
static const double HEAP_BYTES = 24 << 20;

static double digits_in(double bits)
{
    return 2 * bits / BWI_LIMB_BITS + 0.5;
}

/* A chunk of a combination is this much longer with its tail. */
static double with_tails(double limbs, double growth_bits)
{
    const double tail = digits_in(growth_bits);
    return limbs * (1 + tail / (BWI_COMBINED_DIGITS + BWI_CHUNK_PER_TAIL * tail)) + tail / 2 + 8;
}

bwi_cost bwi_decimal_term_cost(bwi_term_size size, uint32_t threads)
{
    const double d = size.order;
    const double limbs = (size.bits + 3 * size.term_bits + 2 * size.height) / BWI_LIMB_BITS + 16;
    if (!bwi_transform_usable() || d > BWI_MAX_DECIMAL_ORDER ||
        !(limbs * BWI_SIZE_MARGIN < BWI_MAX_TRANSFORM_LIMBS) ||
        d * limbs / 2 * BWI_SIZE_MARGIN > BWI_MAX_SUMMED_PRODUCTS)
        return (bwi_cost){INFINITY, INFINITY};

    /* The polynomial's coefficients average two thirds of the bits of the largest. */
    const double reduction_addends = d * d * digits_in(size.height * 2 / 3) + 2 * d;
    const double form_addends = d * (d + 1) / 2 * digits_in(size.term_bits);
    const double growth = size.height + size.bits / size.index * d;
    const uint32_t workers = bwi_useful_threads(threads, limbs * fmin(2 * d, 2 * BWI_DOT_PAIRS));
    double seconds =
        (bwi_transform_seconds((bwi_transform_work){limbs, 2 * d, 1, d}) +
         bwi_combination_seconds(with_tails(limbs / 2, 2 * size.term_bits), d, form_addends)) /
        bwi_speedup(workers);
    bwi_term_size start = size;
    for (int level = 1; ldexp(size.bits, -level) > BWI_DECIMAL_START_BITS; level++) {
        const double length = ldexp(size.bits, -level) / BWI_LIMB_BITS + digits_in(size.height);
        seconds +=
            (bwi_transform_seconds((bwi_transform_work){length, d, 2 * d - 1, d * (d + 1) / 2}) +
             bwi_combination_seconds(with_tails(length, growth), 2 * d, reduction_addends)) /
            bwi_speedup(bwi_useful_threads(threads, length * d));
        start.bits /= 2;
        start.index /= 2;
    }
    start.bits /= 2;
    start.index /= 2;
    const bwi_cost binary = bwi_power_of_x_cost(start, threads);

    const double rows =
        fmax((double)bwi_square_rows((size_t)d), 2 * d + 6 * bwi_dot_places((size_t)d));
    const double width =
        fmin(2 * limbs, BWI_COMBINED_DIGITS + (BWI_CHUNK_PER_TAIL + 3) * digits_in(growth));
    const double bytes = bwi_transform_bytes(limbs / 2 * BWI_SIZE_MARGIN, rows + 2, threads) +
                         bwi_transform_bytes(limbs, 0, threads) + threads * 8 * (d + 2) * width +
                         32 * (reduction_addends + form_addends) + binary.bytes;
    return (bwi_cost){seconds + binary.seconds + 3 * d * d * bwi_gmp_seconds(growth, size.height) +
                          bytes * BWI_FRESH_BYTE_SECONDS,
                      bytes + fmin(HEAP_SHARE * bytes, HEAP_BYTES)};
}
