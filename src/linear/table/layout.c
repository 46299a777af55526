#include "linear/table/layout.h"

#include <flint/flint.h>
#include <flint/nmod.h>
#include <flint/nmod_vec.h>

#include "base/wide.h"
#include "linear/tuning.h"

/* t steps multiply the largest word by at most factors[t - 1], for t up to `steps`. */
typedef struct {
    uint64_t factors[BWI_MAX_HEADROOM];
    uint32_t steps;
} growth;

/* A step makes each word a sum of at most `longest_row` others, so its powers serve. But a few long
 * rows would make them far too large; then the first factors are measured. */
static growth growth_of(const bwi_system *system, const bwi_profile *profile)
{
    growth g = {.steps = 0};
    if (profile->longest_row > BWI_UNEVEN_ROWS * (profile->edges / system->states + 1)) {
        double measured[BWI_MEASURED_STEPS + 1];
        bwi_system_growth(measured, system, BWI_MEASURED_STEPS);
        /* While all the sums are under 2^53, none is rounded. */
        for (; g.steps < BWI_MEASURED_STEPS && measured[g.steps + 1] < 0x1p53; g.steps++)
            g.factors[g.steps] = (uint64_t)measured[g.steps + 1];
    }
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
    layout->blocks = 1;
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
        const double seconds = (limb_seconds + BWI_RATE(limb_sum) / steps) / radix;
        if (seconds < best) {
            best = seconds;
            layout->radix = radix;
            layout->headroom = steps;
        }
    }
}

/* Narrow blocks waste least at the top of a number; wide ones make short runs long. */
static void choose_blocks(bwi_layout *layout, double bits, double run_length, size_t positions)
{
    const double most_bits = layout->modulus == NULL
                                 ? INFINITY
                                 : (double)(mpz_sizeinbase(layout->modulus, 2) + BWI_SLACK_BITS);
    const double limbs = fmin(bits, most_bits) / layout->radix;
    size_t width = 4;
    while ((double)(2 * width * BWI_LEAST_BLOCKS) <= limbs &&
           ((double)width * run_length < BWI_FULL_RUN_WORDS ||
            width * positions < BWI_FULL_BLOCK_WORDS))
        width *= 2;
    layout->width = width;
    layout->blocks = ceil(limbs / (double)width);
    if (layout->modulus != NULL)
        layout->most_blocks = (size_t)ceil(most_bits / (double)(layout->radix * width));
}

bwi_layout bwi_layout_choose(const bwi_system *system, const bwi_profile *profile, double bits,
                             mpz_srcptr modulus)
{
    const double row_length = (double)profile->edges / system->states;
    const double run_length = system->states / (double)profile->runs;
    const double limb_seconds = (row_length + 2) * BWI_RATE(vector_sum);
    const growth g = growth_of(system, profile);
    bwi_layout layout = {.modulus = modulus,
                         .bits = bits,
                         .most_blocks = SIZE_MAX,
                         .block_seconds = BWI_LIMB_BLOCK_SECONDS};
    double normalize_seconds = BWI_RATE(limb_sum);
    if (modulus != NULL && mpz_fits_ulong_p(modulus)) {
        choose_for_word(&layout, &g);
        normalize_seconds = BWI_REDUCE_SECONDS * (double)layout.width;
    } else {
        choose_radix(&layout, &g, limb_seconds);
        choose_blocks(&layout, bits, run_length, profile->largest_class);
    }
    layout.position_seconds =
        BWI_RUN_SECONDS / run_length +
        BWI_RUN_EDGE_SECONDS * (double)profile->run_edges / system->states +
        (double)layout.width * (limb_seconds + normalize_seconds / layout.headroom);
    return layout;
}

double bwi_layout_bits(const bwi_system *system, double steps, mpz_srcptr modulus)
{
    return modulus != NULL && mpz_fits_ulong_p(modulus) ? 64 : bwi_system_bits(system, steps);
}

/* ---- Normalizing ---- */

#if BWI_HAVE_AVX2
#include <immintrin.h>

BWI_AVX2 static void carry_avx2(uint64_t *words, uint64_t *carries, size_t count, size_t width,
                                uint32_t radix)
{
    const __m256i mask = _mm256_set1_epi64x((INT64_C(1) << radix) - 1);
    const __m256i shift = _mm256_set1_epi64x(radix);
    __m256i *limbs = (__m256i *)words;
    for (size_t i = 0; i < count; i++) {
        __m256i below = _mm256_set1_epi64x((int64_t)carries[i]);
        for (size_t j = 0; j < width; j += 4, limbs++) {
            const __m256i value = _mm256_loadu_si256(limbs);
            /* Each lane's high bits move up one lane, and the top lane's come round to lane 0. */
            const __m256i high =
                _mm256_permute4x64_epi64(_mm256_srlv_epi64(value, shift), _MM_SHUFFLE(2, 1, 0, 3));
            const __m256i gained = _mm256_blend_epi32(high, below, 0x03);
            _mm256_storeu_si256(limbs, _mm256_add_epi64(_mm256_and_si256(value, mask), gained));
            below = high;
        }
        carries[i] = (uint64_t)_mm_cvtsi128_si64(_mm256_castsi256_si128(below));
    }
}
#endif

void bwi_normalize_carry(uint64_t *words, uint64_t *carries, size_t count, const bwi_layout *layout,
                         bool avx2)
{
    const size_t width = layout->width;
    const uint32_t radix = layout->radix;
#if BWI_HAVE_AVX2
    if (avx2) {
        carry_avx2(words, carries, count, width, radix);
        return;
    }
#else
    (void)avx2;
#endif
    const uint64_t mask = (UINT64_C(1) << radix) - 1;
    for (size_t i = 0; i < count; i++) {
        uint64_t below = carries[i];
        for (size_t j = 0; j < width; j++, words++) {
            const uint64_t value = *words;
            *words = (value & mask) + below;
            below = value >> radix;
        }
        carries[i] = below;
    }
}

/* The inverse is at least 2^64 / m - 1, so the quotient is short by at most 1. */
static void reduce_whole(uint64_t *words, size_t count, uint64_t modulus)
{
    const uint64_t inverse = UINT64_MAX / modulus;
    for (size_t i = 0; i < count; i++) {
        const uint64_t rest = words[i] - (uint64_t)((bwi_u128)words[i] * inverse >> 64) * modulus;
        words[i] = rest >= modulus ? rest - modulus : rest;
    }
}

/* A number is under 2^96 + 2^64, so its high word is at most 2^32, and halves are only used for a
 * modulus of at least 2^32. */
static void reduce_halves(uint64_t *words, size_t count, uint64_t modulus)
{
    nmod_t mod;
    nmod_init(&mod, modulus);
    for (size_t i = 0; i < count; i++, words += 2) {
        const bwi_u128 value = words[0] + ((bwi_u128)words[1] << 32);
        ulong high = (ulong)(value >> 64);
        high -= high >= modulus ? modulus : 0;
        ulong rest;
        NMOD_RED2(rest, high, (ulong)value, mod);
        words[0] = rest & UINT32_MAX;
        words[1] = rest >> 32;
    }
}

void bwi_normalize_reduce(uint64_t *words, size_t count, const bwi_layout *layout)
{
    if (layout->width == 1)
        reduce_whole(words, count, layout->word_modulus);
    else
        reduce_halves(words, count, layout->word_modulus);
}
