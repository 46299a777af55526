#include "transition/layout.h"

#include <math.h>

#include "kernel/simd.h"
#include "transition/shape.h"
#include "transition/tuning.h"

/* A step makes each word a sum of at most `longest_row` others. So from words of at most `bound`,
 * t steps are safe if bound * longest_row^t < 2^64. */
static uint32_t safe_steps(uint64_t bound, size_t longest_row)
{
    uint32_t steps = 0;
    while (steps < BWI_MAX_HEADROOM && !__builtin_mul_overflow(bound, longest_row, &bound))
        steps++;
    return steps;
}

/* After a carry, a limb is its own low `radix` bits plus the high bits of the word below. That is
 * under 2^33 in radix 2^32, and never under a start weight. */
static uint64_t carried_bound(uint32_t radix)
{
    return (UINT64_MAX >> (64 - radix)) + (UINT64_MAX >> radix);
}

static void choose_for_word(bwi_layout *layout, size_t longest_row)
{
    layout->word_modulus = mpz_get_ui(layout->modulus);
    layout->radix = 32;
    layout->width = 1;
    layout->planes = 1;
    layout->headroom = safe_steps(layout->word_modulus - 1, longest_row);
    if (layout->headroom < BWI_LEAST_NARROW_STEPS && layout->word_modulus > UINT32_MAX) {
        layout->width = 2;
        layout->headroom = safe_steps(UINT32_MAX, longest_row);
    }
}

/* A larger radix means fewer limbs and more carries. */
static void choose_radix(bwi_layout *layout, size_t longest_row, double limb_seconds)
{
    double best = INFINITY;
    layout->radix = 32;
    for (uint32_t radix = 32; radix <= 62; radix++) {
        const uint32_t steps = safe_steps(carried_bound(radix), longest_row);
        if (steps == 0)
            break;
        const double seconds = (limb_seconds + BWI_CARRY_SECONDS / steps) / radix;
        if (seconds < best) {
            best = seconds;
            layout->radix = radix;
            layout->headroom = steps;
        }
    }
}

/* Narrow planes waste least at the top of a number; wide ones make short runs long. */
static void choose_planes(bwi_layout *layout, double bits, double run_length, size_t positions)
{
    const double most_bits = layout->modulus == NULL
                                 ? INFINITY
                                 : (double)(mpz_sizeinbase(layout->modulus, 2) + BWI_SLACK_BITS);
    const double limbs = fmin(bits, most_bits) / layout->radix;
    size_t width = 4;
    while ((double)(2 * width * BWI_LEAST_PLANES) <= limbs &&
           ((double)width * run_length < BWI_FULL_RUN_WORDS ||
            width * positions < BWI_FULL_PLANE_WORDS))
        width *= 2;
    layout->width = width;
    layout->planes = ceil(limbs / (double)width);
    if (layout->modulus != NULL)
        layout->most_planes = (size_t)ceil(most_bits / (double)(layout->radix * width));
}

bwi_layout bwi_layout_choose(const bwi_system *system, const bwi_profile *profile, double bits,
                             mpz_srcptr modulus)
{
    const double row_length = (double)profile->edges / system->states;
    const double run_length = system->states / (double)profile->runs;
    const double limb_seconds =
        (row_length + 2) * (bwi_use_avx2() ? BWI_ADD_SECONDS : BWI_PORTABLE_ADD_SECONDS);
    bwi_layout layout = {.modulus = modulus, .most_planes = SIZE_MAX};
    double settle_seconds = BWI_CARRY_SECONDS;
    if (modulus != NULL && mpz_fits_ulong_p(modulus)) {
        choose_for_word(&layout, profile->longest_row);
        settle_seconds = BWI_REDUCE_SECONDS * (double)layout.width;
    } else {
        choose_radix(&layout, profile->longest_row, limb_seconds);
        choose_planes(&layout, bits, run_length, profile->largest_class);
    }
    layout.position_seconds =
        (BWI_RUN_SECONDS + row_length * BWI_RUN_EDGE_SECONDS) / run_length +
        (double)layout.width * (limb_seconds + settle_seconds / layout.headroom);
    return layout;
}

double bwi_layout_bits(const bwi_system *system, double steps, mpz_srcptr modulus)
{
    return modulus != NULL && mpz_fits_ulong_p(modulus) ? 64 : bwi_system_bits(system, steps);
}
