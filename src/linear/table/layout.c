#include "linear/table/layout.h"

#include <math.h>

#include "base/machine.h"
#include "base/memory.h"
#include "base/wide.h"
#include "linear/system.h"
#include "linear/tuning.h"

/* t steps multiply the largest word by at most factors[t - 1], for t up to `steps`. */
typedef struct {
    uint64_t factors[BWI_MAX_HEADROOM];
    uint32_t steps;
} growth;

/* The least such factor is the largest entry of A^t times a vector of ones. Below 2^32, it cannot
 * overflow in the next step either. */
static void measure_growth(growth *g, const bwi_system *system)
{
    const size_t states = system->states;
    uint64_t *layers = bwi_new(2 * states, sizeof *layers);
    for (size_t i = 0; i < states; i++)
        layers[i] = 1;
    for (uint64_t largest = 1; largest <= UINT32_MAX && g->steps < BWI_MEASURED_STEPS; g->steps++) {
        const uint64_t *now = layers + g->steps % 2 * states;
        uint64_t *next = layers + (g->steps + 1) % 2 * states;
        largest = 0;
        for (size_t i = 0; i < states; i++) {
            uint64_t sum = 0;
            for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++)
                sum += now[system->sources[e]];
            next[i] = sum;
            largest = sum > largest ? sum : largest;
        }
        g->factors[g->steps] = largest;
    }
    bwi_free(layers);
}

/* A step makes each word a sum of at most `longest_row` others, so its powers serve. But a few long
 * rows would make them far too large; then the first factors are measured. */
static growth growth_of(const bwi_system *system, const bwi_profile *profile)
{
    growth g = {.steps = 0};
    if (profile->longest_row > BWI_UNEVEN_ROWS * (profile->edges / system->states + 1))
        measure_growth(&g, system);
    uint64_t factor = g.steps == 0 ? 1 : g.factors[g.steps - 1];
    while (g.steps < BWI_MAX_HEADROOM &&
           !__builtin_mul_overflow(factor, profile->longest_row, &factor))
        g.factors[g.steps++] = factor;
    return g;
}

/* How many steps keep words of at most `bound` under 2^64. */
static uint32_t safe_steps(uint64_t bound, const growth *g)
{
    uint32_t steps = 0;
    while (steps < g->steps && (bwi_u128)bound * g->factors[steps] <= UINT64_MAX)
        steps++;
    return steps;
}

/* After a carry, a limb is its own low `radix` bits plus the high bits of the word below. That is
 * under 2^33 in radix 2^32, and never under a start weight. */
static uint64_t carried_bound(uint32_t radix)
{
    return (UINT64_MAX >> (64 - radix)) + (UINT64_MAX >> radix);
}

static void choose_for_word(bwi_layout *layout, const growth *g)
{
    layout->word_modulus = mpz_get_ui(layout->modulus);
    layout->radix = 32;
    layout->width = 1;
    layout->planes = 1;
    layout->headroom = safe_steps(layout->word_modulus - 1, g);
    if (layout->headroom < BWI_LEAST_NARROW_STEPS && layout->word_modulus > UINT32_MAX) {
        layout->width = 2;
        layout->headroom = safe_steps(UINT32_MAX, g);
    }
}

/* A larger radix means fewer limbs and more carries. */
static void choose_radix(bwi_layout *layout, const growth *g, double limb_seconds)
{
    double best = INFINITY;
    layout->radix = 32;
    for (uint32_t radix = 32; radix <= 62; radix++) {
        const uint32_t steps = safe_steps(carried_bound(radix), g);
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
    const growth g = growth_of(system, profile);
    bwi_layout layout = {.modulus = modulus, .most_planes = SIZE_MAX};
    double settle_seconds = BWI_CARRY_SECONDS;
    if (modulus != NULL && mpz_fits_ulong_p(modulus)) {
        choose_for_word(&layout, &g);
        settle_seconds = BWI_REDUCE_SECONDS * (double)layout.width;
    } else {
        choose_radix(&layout, &g, limb_seconds);
        choose_planes(&layout, bits, run_length, profile->largest_class);
    }
    layout.position_seconds =
        BWI_RUN_SECONDS / run_length +
        BWI_RUN_EDGE_SECONDS * (double)profile->run_edges / system->states +
        (double)layout.width * (limb_seconds + settle_seconds / layout.headroom);
    return layout;
}

double bwi_layout_bits(const bwi_system *system, double steps, mpz_srcptr modulus)
{
    return modulus != NULL && mpz_fits_ulong_p(modulus) ? 64 : bwi_system_bits(system, steps);
}
