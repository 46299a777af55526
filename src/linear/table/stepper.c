#include "base/vector.h"
#include "linear/table/table.h"
#include "linear/tuning.h"

enum { LENGTH_KINDS = 4, COUNT_KINDS = 16 };

static size_t shape_of(bwi_row_run run)
{
    const size_t length = run.high - run.low;
    return (length < LENGTH_KINDS ? length : 0) * COUNT_KINDS + run.count % COUNT_KINDS;
}

static void sort_group(bwi_row_run *runs, size_t count)
{
    bwi_row_run unsorted[BWI_RUN_GROUP_SIZE];
    size_t next[LENGTH_KINDS * COUNT_KINDS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        unsorted[i] = runs[i];
        next[shape_of(runs[i]) + 1]++;
    }
    for (size_t shape = 1; shape < BWI_LENGTH(next); shape++)
        next[shape] += next[shape - 1];
    for (size_t i = 0; i < count; i++)
        runs[next[shape_of(unsorted[i])]++] = unsorted[i];
}

bwi_stepper bwi_stepper_new(const bwi_layout *layout)
{
    const bwi_system *system = layout->system;
    bwi_row_run *runs = bwi_new(layout->runs, sizeof *runs);
    uint32_t *run_first = bwi_new((size_t)system->period + 1, sizeof *run_first);
    uint32_t count = 0;
    for (uint32_t c = 0; c < system->period; c++) {
        for (uint32_t low = 0; low < bwi_class_size(system, c); low = runs[count - 1].high)
            runs[count++] = bwi_row_run_at(system, c, low);
        for (size_t i = run_first[c]; i < count; i += BWI_RUN_GROUP_SIZE)
            sort_group(runs + i, FLINT_MIN(count - i, BWI_RUN_GROUP_SIZE));
        run_first[c + 1] = count;
    }
    return (bwi_stepper){layout, runs, run_first};
}

void bwi_stepper_clear(bwi_stepper *stepper)
{
    bwi_free(stepper->runs);
    bwi_free(stepper->run_first);
}

/* ---- A step. One source is compiled twice: with vectors, and for any processor. ---- */

typedef uint64_t pair __attribute__((vector_size(16), aligned(8), may_alias));

enum { LANES = sizeof(bwi_word_register) / sizeof(uint64_t) };
enum { BATCH = 8 }; /* arrays that one pass sums, each with its address in a register */

/* Word j of a run is the sum of now[source * width + offset + j] over its first row's sources. The
 * offset takes away the first state of their class, modulo 2^64. */
typedef struct {
    uint64_t *next;
    const uint64_t *now;
    size_t words, width, offset;
    bool is_vectorized;
} span;

#define DEFINE_SUM(name, type)                                                                     \
    BWI_INLINE void name(uint64_t *sums, const uint64_t *const *arrays, size_t count, size_t j,    \
                         bool adds)                                                                \
    {                                                                                              \
        typedef type item;                                                                         \
        item sum = *(const item *)(arrays[0] + j);                                                 \
        _Pragma("GCC unroll 8") for (size_t i = 1; i < count; i++) sum +=                          \
            *(const item *)(arrays[i] + j);                                                        \
        if (adds)                                                                                  \
            sum += *(const item *)(sums + j);                                                      \
        *(item *)(sums + j) = sum;                                                                 \
    }

DEFINE_SUM(sum_word, uint64_t)
DEFINE_SUM(sum_pair, pair)
DEFINE_SUM(sum_register, bwi_word_register)

/* Sets the span to the sum of 1 to BATCH sources, or adds that to it. */
BWI_INLINE void sum_batch(span s, const uint32_t *sources, size_t count, bool adds)
{
    const uint64_t *arrays[BATCH];
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        arrays[i] = s.now + (sources[i] * s.width + s.offset);
    size_t j = 0;
    for (; s.is_vectorized && j + LANES <= s.words; j += LANES)
        sum_register(s.next, arrays, count, j, adds);
    for (; j + 2 <= s.words; j += 2)
        sum_pair(s.next, arrays, count, j, adds);
    if (j < s.words)
        sum_word(s.next, arrays, count, j, adds);
}

BWI_INLINE void sum_sources(span s, const uint32_t *sources, size_t count)
{
    if (count == 0) {
        memset(s.next, 0, s.words * sizeof *s.next);
        return;
    }
    const size_t first_batch = (count - 1) % BATCH + 1;
    /* clang-format off */
    switch (first_batch) {
    case 1: sum_batch(s, sources, 1, false); break;
    case 2: sum_batch(s, sources, 2, false); break;
    case 3: sum_batch(s, sources, 3, false); break;
    case 4: sum_batch(s, sources, 4, false); break;
    case 5: sum_batch(s, sources, 5, false); break;
    case 6: sum_batch(s, sources, 6, false); break;
    case 7: sum_batch(s, sources, 7, false); break;
    default: sum_batch(s, sources, BATCH, false); break;
    }
    /* clang-format on */
    for (size_t done = first_batch; done < count; done += BATCH)
        sum_batch(s, sources + done, BATCH, true);
}

/* The first group whose first run starts at or past `position`. */
static size_t group_from(const bwi_row_run *runs, size_t groups, uint32_t position)
{
    size_t low = 0;
    while (low < groups) {
        const size_t middle = (low + groups) / 2;
        if (runs[middle * BWI_RUN_GROUP_SIZE].low < position)
            low = middle + 1;
        else
            groups = middle;
    }
    return low;
}

BWI_INLINE void apply(uint64_t *next, const uint64_t *now, const bwi_stepper *stepper,
                      uint32_t from, bwi_window window, bool is_vectorized)
{
    const bwi_system *system = stepper->layout->system;
    const size_t width = stepper->layout->width;
    const uint32_t to = bwi_class_after(system, from);
    const bwi_row_run *runs = stepper->runs + stepper->run_first[to];
    const size_t count = stepper->run_first[to + 1] - stepper->run_first[to];
    const size_t groups = (count + BWI_RUN_GROUP_SIZE - 1) / BWI_RUN_GROUP_SIZE;
    /* A group's first run lies anywhere in it, so one group more is taken on either side. */
    const size_t first = group_from(runs, groups, window.low);
    const size_t end = (group_from(runs, groups, window.high) + 1) * BWI_RUN_GROUP_SIZE;
    const bwi_row_run *last = runs + (end < count ? end : count);
    const uint32_t *sources = system->sources;
    const size_t base = system->class_first[from];
    for (const bwi_row_run *run = runs + (first > 0 ? first - 1 : 0) * BWI_RUN_GROUP_SIZE;
         run < last; run++) {
        const size_t low = run->low > window.low ? run->low : window.low;
        const size_t high = run->high < window.high ? run->high : window.high;
        if (low >= high)
            continue;
        span s = {.now = now,
                  .words = (high - low) * width,
                  .width = width,
                  .is_vectorized = is_vectorized};
        s.next = next + low * width;
        s.offset = (low - run->low - base) * width;
        if (s.words == 1) {
            /* A copy of the loops for the commonest case on an irregular board. */
            s.words = s.width = 1;
            sum_sources(s, sources + run->first_source, run->count);
        } else {
            sum_sources(s, sources + run->first_source, run->count);
        }
    }
}

#if BWI_HAVE_VECTORS
BWI_VECTORIZED static void apply_vectorized(uint64_t *next, const uint64_t *now,
                                            const bwi_stepper *stepper, uint32_t from,
                                            bwi_window window)
{
    apply(next, now, stepper, from, window, true);
}
#endif

void bwi_stepper_apply(uint64_t *next, const uint64_t *now, const bwi_stepper *stepper,
                       uint32_t from, bwi_window window)
{
#if BWI_HAVE_VECTORS
    if (BWI_USE_VECTORS) {
        apply_vectorized(next, now, stepper, from, window);
        return;
    }
#endif
    apply(next, now, stepper, from, window, false);
}

/* ---- Normalizing ---- */

#if BWI_HAVE_VECTORS
BWI_VECTORIZED static void carry_vectorized(uint64_t *words, uint64_t *carries, size_t count,
                                            size_t width, uint32_t radix)
{
    const bwi_integers mask = bwi_vsplat64((UINT64_C(1) << radix) - 1);
    for (size_t i = 0; i < count; i++) {
        bwi_integers below = bwi_vsplat64(carries[i]);
        for (size_t j = 0; j < width; j += 4, words += 4) {
            const bwi_integers value = bwi_vload_integers(words);
            const bwi_integers gained = bwi_vslide64(bwi_vshift_right64(value, (int)radix), &below);
            bwi_vstore_integers(words, bwi_vadd64(bwi_vand(value, mask), gained));
        }
        carries[i] = bwi_vfirst64(below);
    }
}
#endif

void bwi_stepper_carry(uint64_t *words, uint64_t *carries, size_t count, const bwi_stepper *stepper)
{
    const size_t width = stepper->layout->width;
    const uint32_t radix = stepper->layout->radix;
#if BWI_HAVE_VECTORS
    if (BWI_USE_VECTORS) {
        carry_vectorized(words, carries, count, width, radix);
        return;
    }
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

void bwi_stepper_reduce(uint64_t *words, size_t count, const bwi_layout *layout)
{
    if (layout->width == 1)
        reduce_whole(words, count, layout->word_modulus);
    else
        reduce_halves(words, count, layout->word_modulus);
}
