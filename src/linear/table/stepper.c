#include "linear/table/stepper.h"

#include <string.h>

#include "base/memory.h"
#include "linear/tuning.h"

bwi_window bwi_window_of(const uint32_t *weights, uint32_t count)
{
    bwi_window window = {0, count};
    while (window.high > 0 && weights[window.high - 1] == 0)
        window.high--;
    while (window.low < window.high && weights[window.low] == 0)
        window.low++;
    return window;
}

static bool continues_run(const bwi_system *system, uint32_t state)
{
    const size_t first = system->row_first[state];
    const size_t length = system->row_first[state + 1] - first;
    if (first - system->row_first[state - 1] != length)
        return false;
    uint32_t difference = 0;
    for (size_t e = first; e < first + length; e++)
        difference |= system->sources[e] - system->sources[e - length] - 1;
    return difference == 0;
}

/* All rows of a run have the same length and shifts, so only its first is looked at. */
static void note_run(bwi_profile *profile, const bwi_system *system, uint32_t state, int64_t offset)
{
    const size_t length = system->row_first[state + 1] - system->row_first[state];
    profile->runs++;
    profile->run_edges += length;
    if (length > profile->longest_row)
        profile->longest_row = length;
    for (size_t e = system->row_first[state]; e < system->row_first[state + 1]; e++) {
        const int64_t shift = offset + state - system->sources[e];
        profile->least_shift = shift < profile->least_shift ? shift : profile->least_shift;
        profile->most_shift = shift > profile->most_shift ? shift : profile->most_shift;
    }
}

/* Lists the runs too, if there is a stepper to hold them. */
static bwi_profile find_runs(bwi_stepper *stepper, const bwi_system *system)
{
    bwi_profile profile = {
        .edges = bwi_system_edges(system), .least_shift = INT64_MAX, .most_shift = INT64_MIN};
    size_t capacity = 0;
    for (uint32_t c = 0; c < system->period; c++) {
        const uint32_t first = system->class_first[c];
        const uint32_t size = bwi_class_size(system, c);
        const int64_t offset =
            (int64_t)system->class_first[(c == 0 ? system->period : c) - 1] - first;
        profile.largest_class = size > profile.largest_class ? size : profile.largest_class;
        for (uint32_t low = 0, high = 1; low < size; low = high++) {
            while (high < size && continues_run(system, first + high))
                high++;
            note_run(&profile, system, first + low, offset);
            if (stepper == NULL)
                continue;
            const size_t *row = system->row_first + first + low;
            stepper->runs =
                bwi_reserve(stepper->runs, &capacity, profile.runs, sizeof(bwi_row_run));
            stepper->runs[profile.runs - 1] =
                (bwi_row_run){low, high, (uint32_t)row[0], (uint32_t)(row[1] - row[0])};
        }
        if (stepper != NULL)
            stepper->run_first[c + 1] = (uint32_t)profile.runs;
    }
    if (profile.edges == 0)
        profile.least_shift = profile.most_shift = 0;
    return profile;
}

bwi_profile bwi_profile_of(const bwi_system *system)
{
    return find_runs(NULL, system);
}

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

void bwi_stepper_init(bwi_stepper *stepper, const bwi_system *system)
{
    *stepper = (bwi_stepper){
        .system = system,
        .run_first = bwi_new((size_t)system->period + 1, sizeof(uint32_t)),
        .ends = bwi_new(system->states, sizeof(uint32_t)),
        .end_first = bwi_new((size_t)system->period + 1, sizeof(uint32_t)),
        .avx2 = bwi_use_avx2(),
    };
    stepper->profile = find_runs(stepper, system);
    stepper->runs = bwi_resize(stepper->runs, stepper->profile.runs, sizeof(bwi_row_run));
    uint32_t count = 0;
    for (uint32_t c = 0; c < system->period; c++) {
        const size_t end = stepper->run_first[c + 1];
        for (size_t i = stepper->run_first[c]; i < end; i += BWI_RUN_GROUP_SIZE)
            sort_group(stepper->runs + i,
                       end - i < BWI_RUN_GROUP_SIZE ? end - i : BWI_RUN_GROUP_SIZE);
        for (uint32_t position = 0; position < bwi_class_size(system, c); position++)
            if (system->end[system->class_first[c] + position] != 0)
                stepper->ends[count++] = position;
        stepper->end_first[c + 1] = count;
    }
}

void bwi_stepper_clear(bwi_stepper *stepper)
{
    bwi_free(stepper->runs);
    bwi_free(stepper->run_first);
    bwi_free(stepper->ends);
    bwi_free(stepper->end_first);
}

/* The list of runs grows by doubling. */
double bwi_stepper_bytes(const bwi_system *system, const bwi_profile *profile)
{
    return 4.0 * system->states + 8.0 * system->period +
           2.0 * sizeof(bwi_row_run) * (double)profile->runs;
}

/* ---- The inner loops. One source is compiled twice: for AVX2, and for any processor. ---- */

typedef uint64_t pair __attribute__((vector_size(16), aligned(8), may_alias));
typedef uint64_t quad __attribute__((vector_size(32), aligned(8), may_alias));

enum { BATCH = 8 }; /* arrays that one pass sums, each with its address in a register */

/* Word j of a run is the sum of now[source * width + offset + j] over its first row's sources. The
 * offset takes away the first state of their class, modulo 2^64. */
typedef struct {
    uint64_t *next;
    const uint64_t *now;
    size_t words, width, offset;
    bool avx2;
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
DEFINE_SUM(sum_quad, quad)

/* Sets the span to the sum of 1 to BATCH sources, or adds that to it. */
BWI_INLINE void sum_batch(span s, const uint32_t *sources, size_t count, bool adds)
{
    const uint64_t *arrays[BATCH];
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
                      uint32_t from, bwi_window window, size_t width, bool avx2)
{
    const uint32_t to = bwi_class_after(stepper->system, from);
    const bwi_row_run *runs = stepper->runs + stepper->run_first[to];
    const size_t count = stepper->run_first[to + 1] - stepper->run_first[to];
    const size_t groups = (count + BWI_RUN_GROUP_SIZE - 1) / BWI_RUN_GROUP_SIZE;
    /* A group's first run lies anywhere in it, so one group more is taken on either side. */
    const size_t first = group_from(runs, groups, window.low);
    const size_t end = (group_from(runs, groups, window.high) + 1) * BWI_RUN_GROUP_SIZE;
    const bwi_row_run *last = runs + (end < count ? end : count);
    const uint32_t *sources = stepper->system->sources;
    const size_t base = stepper->system->class_first[from];
    for (const bwi_row_run *run = runs + (first > 0 ? first - 1 : 0) * BWI_RUN_GROUP_SIZE;
         run < last; run++) {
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
