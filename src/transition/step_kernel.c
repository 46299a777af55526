/* The inner loops of a step. One source is compiled twice: for AVX2, and for any processor. */
#include "kernel/simd.h"
#include "transition/shape.h"
#include "transition/stepper.h"

#define INLINE static inline __attribute__((always_inline))

typedef uint64_t pair __attribute__((vector_size(16), aligned(8), may_alias));
typedef uint64_t quad __attribute__((vector_size(32), aligned(8), may_alias));

enum { BLOCK = 4 }; /* vectors summed at a time, to share the work of finding a source */

/* Word j of a run is the sum of now[source * width + offset + j] over its first row's sources. The
 * offset takes away the first state of their class, modulo 2^64. */
typedef struct {
    uint64_t *next;
    const uint64_t *now;
    const uint32_t *sources, *sources_end;
    size_t width, offset;
} run;

/* Defines a function that makes `count` <= BLOCK items of a type, from word j of a run. */
#define DEFINE_SUM(name, type)                                                                     \
    INLINE void name(const run *r, size_t j, size_t count)                                         \
    {                                                                                              \
        type sums[BLOCK] = {0};                                                                    \
        for (const uint32_t *source = r->sources; source != r->sources_end; source++) {            \
            const uint64_t *items = r->now + (*source * r->width + r->offset + j);                 \
            _Pragma("GCC unroll 4") for (size_t i = 0; i < count; i++) sums[i] +=                  \
                ((const type *)items)[i];                                                          \
        }                                                                                          \
        _Pragma("GCC unroll 4") for (size_t i = 0; i < count; i++)((type *)(r->next + j))[i] =     \
            sums[i];                                                                               \
    }

DEFINE_SUM(sum_words, uint64_t)
DEFINE_SUM(sum_pairs, pair)
DEFINE_SUM(sum_quads, quad)

/* Makes `size` words, a power of two up to 16. */
INLINE void sum_piece(const run *r, size_t j, size_t size, bool avx2)
{
    if (size == 1) {
        sum_words(r, j, 1);
    } else if (avx2 && size >= 4) {
        sum_quads(r, j, size / 4);
    } else if (size == 16) {
        sum_pairs(r, j, BLOCK);
        sum_pairs(r, j + 8, BLOCK);
    } else {
        sum_pairs(r, j, size / 2);
    }
}

/* For words >= size. The last piece may overlap the one before, which it only writes again. */
INLINE void sum_pieces(const run *r, size_t words, size_t size, bool avx2)
{
    for (size_t j = 0; j + size < words; j += size)
        sum_piece(r, j, size, avx2);
    sum_piece(r, words - size, size, avx2);
}

INLINE void apply(uint64_t *next, const uint64_t *now, const bwi_stepper *stepper, uint32_t from,
                  bwi_window window, size_t width, bool avx2)
{
    const bwi_system *system = stepper->system;
    const uint32_t first = system->class_first[bwi_class_after(system, from)];
    const uint32_t last = first + window.high;
    const uint32_t *run_end = stepper->run_end;
    const uint32_t *sources = system->sources;
    const size_t *row_first = system->row_first;
    run r = {.now = now, .width = width, .offset = 0 - system->class_first[from] * width};
    r.next = next + window.low * width;
    for (size_t state = first + window.low; state < last;) {
        const size_t end = run_end[state] < last ? run_end[state] : last;
        const size_t words = (end - state) * width;
        r.sources = sources + row_first[state];
        r.sources_end = sources + row_first[state + 1];
        if (words >= 16)
            sum_pieces(&r, words, 16, avx2);
        else if (words >= 8)
            sum_pieces(&r, words, 8, avx2);
        else if (words >= 4)
            sum_pieces(&r, words, 4, avx2);
        else if (words >= 2)
            sum_pieces(&r, words, 2, avx2);
        else
            sum_piece(&r, 0, 1, avx2);
        r.next += words;
        state = end;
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
