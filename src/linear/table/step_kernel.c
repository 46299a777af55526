/* The inner loops of a step. One source is compiled twice: for AVX2, and for any processor. */
#include <string.h>

#include "base/machine.h"
#include "linear/system.h"
#include "linear/table/stepper.h"
#include "linear/tuning.h"

/* So that counts and flags are constants in each copy. */
#define INLINE static inline __attribute__((always_inline))

typedef uint64_t pair __attribute__((vector_size(16), aligned(8), may_alias));
typedef uint64_t quad __attribute__((vector_size(32), aligned(8), may_alias));

enum { GROUP = 8 }; /* arrays that one pass sums, each with its address in a register */

/* Word j of a run is the sum of now[source * width + offset + j] over its first row's sources. The
 * offset takes away the first state of their class, modulo 2^64. */
typedef struct {
    uint64_t *next;
    const uint64_t *now;
    size_t words, width, offset;
    bool avx2;
} span;

#define DEFINE_SUM(name, type)                                                                     \
    INLINE void name(uint64_t *sums, const uint64_t *const *arrays, size_t count, size_t j,        \
                     bool adds)                                                                    \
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
DEFINE_SUM(sum_quad, quad)

/* Sets the span to the sum of 1 to GROUP sources, or adds that to it. */
INLINE void sum_group(span s, const uint32_t *sources, size_t count, bool adds)
{
    const uint64_t *arrays[GROUP];
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        arrays[i] = s.now + (sources[i] * s.width + s.offset);
    size_t j = 0;
    for (; s.avx2 && j + 4 <= s.words; j += 4)
        sum_quad(s.next, arrays, count, j, adds);
    for (; j + 2 <= s.words; j += 2)
        sum_pair(s.next, arrays, count, j, adds);
    if (j < s.words)
        sum_word(s.next, arrays, count, j, adds);
}

INLINE void sum_sources(span s, const uint32_t *sources, size_t count)
{
    if (count == 0) {
        memset(s.next, 0, s.words * sizeof *s.next);
        return;
    }
    const size_t first_group = (count - 1) % GROUP + 1;
    /* clang-format off */
    switch (first_group) {
    case 1: sum_group(s, sources, 1, false); break;
    case 2: sum_group(s, sources, 2, false); break;
    case 3: sum_group(s, sources, 3, false); break;
    case 4: sum_group(s, sources, 4, false); break;
    case 5: sum_group(s, sources, 5, false); break;
    case 6: sum_group(s, sources, 6, false); break;
    case 7: sum_group(s, sources, 7, false); break;
    default: sum_group(s, sources, GROUP, false); break;
    }
    /* clang-format on */
    for (size_t done = first_group; done < count; done += GROUP)
        sum_group(s, sources + done, GROUP, true);
}

/* The first sheaf whose first run starts at or past `position`. */
static size_t sheaf_from(const bwi_row_run *runs, size_t sheaves, uint32_t position)
{
    size_t low = 0;
    while (low < sheaves) {
        const size_t middle = (low + sheaves) / 2;
        if (runs[middle * BWI_SHEAF_RUNS].low < position)
            low = middle + 1;
        else
            sheaves = middle;
    }
    return low;
}

INLINE void apply(uint64_t *next, const uint64_t *now, const bwi_stepper *stepper, uint32_t from,
                  bwi_window window, size_t width, bool avx2)
{
    const uint32_t to = bwi_class_after(stepper->system, from);
    const bwi_row_run *runs = stepper->runs + stepper->run_first[to];
    const size_t count = stepper->run_first[to + 1] - stepper->run_first[to];
    const size_t sheaves = (count + BWI_SHEAF_RUNS - 1) / BWI_SHEAF_RUNS;
    /* A sheaf's first run lies anywhere in it, so one sheaf more is taken on either side. */
    const size_t first = sheaf_from(runs, sheaves, window.low);
    const size_t end = (sheaf_from(runs, sheaves, window.high) + 1) * BWI_SHEAF_RUNS;
    const bwi_row_run *last = runs + (end < count ? end : count);
    const uint32_t *sources = stepper->system->sources;
    const size_t base = stepper->system->class_first[from];
    for (const bwi_row_run *run = runs + (first > 0 ? first - 1 : 0) * BWI_SHEAF_RUNS; run < last;
         run++) {
        const size_t low = run->low > window.low ? run->low : window.low;
        const size_t high = run->high < window.high ? run->high : window.high;
        if (low >= high)
            continue;
        span s = {.now = now, .words = (high - low) * width, .width = width, .avx2 = avx2};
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

#if BWI_HAVE_AVX2
BWI_AVX2 static void apply_avx2(uint64_t *next, const uint64_t *now, const bwi_stepper *stepper,
                                uint32_t from, bwi_window window, size_t width)
{
    apply(next, now, stepper, from, window, width, true);
}
#endif

void bwi_stepper_apply(uint64_t *next, const uint64_t *now, const bwi_stepper *stepper,
                       uint32_t from, bwi_window window, size_t width)
{
#if BWI_HAVE_AVX2
    if (stepper->avx2) {
        apply_avx2(next, now, stepper, from, window, width);
        return;
    }
#endif
    apply(next, now, stepper, from, window, width, false);
}
