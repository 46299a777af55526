/* The combination is linear, so it is run on each chunk of the inputs' digits alone, in the cache.
 * A chunk's results are longer than it is; their tails are added to the next chunk's.
 * Variables are held modulo radix^width. That does no harm where values on the way are larger,
 * since an output, even with the tail before it, is below 2 radix^(width - 1). */
#ifndef BW_ARITH_TRANSFORM_KERNELS_COMBINE_H
#define BW_ARITH_TRANSFORM_KERNELS_COMBINE_H

#include "arith/transform/kernels.h"
#include "arith/transform/kernels/carry.h"

#if BWI_HAVE_VECTORS

enum { TILE_DIGITS = 4 * VECTOR_DIGITS };

static size_t whole_tiles(size_t digits)
{
    return (digits + TILE_DIGITS - 1) / TILE_DIGITS * TILE_DIGITS;
}

/* Lengths are in digits. */
typedef struct {
    const bwi_combination *combination;
    const bwi_balanced *inputs;
    const bwi_balanced *outputs;
    size_t count;
    size_t length;        /* of the inputs */
    size_t chunk, tail;   /* a variable's width is their sum */
    size_t task, tasks;   /* a task is whole chunks */
    size_t margin, pitch; /* the zeros before a variable, and the distance to the next */
    size_t room_size;
    int32_t *rooms, *tails;
    ptrdiff_t *offsets; /* of each addend's digits among the variables */
} combining;

/* Meanwhile fetches `upcoming`, which is as long. */
BWI_VECTORIZED static void sum_addends(place_sums *sums, const int32_t *variables, size_t width,
                                       const combining *work, size_t first, size_t end,
                                       uintptr_t upcoming)
{
    const bwi_addend *addends = work->combination->addends;
    const ptrdiff_t *offsets = work->offsets;
    for (size_t at = 0; at < width; at += TILE_DIGITS, sums += TILE_DIGITS / VECTOR_DIGITS) {
        bwi_integers even[TILE_DIGITS / VECTOR_DIGITS] = {0};
        bwi_integers odd[TILE_DIGITS / VECTOR_DIGITS] = {0};
#pragma GCC unroll 4
        for (size_t i = 0; i < TILE_DIGITS; i += 16)
            __builtin_prefetch((const int32_t *)upcoming + at + i, 0, 2);
        for (size_t i = first; i < end; i++) {
            const int32_t *source = variables + at + offsets[i];
            const bwi_integers multiplier = bwi_vsplat32((uint32_t)addends[i].digit);
#pragma GCC unroll 4
            for (int v = 0; v < TILE_DIGITS / VECTOR_DIGITS; v++) {
                const bwi_integers digits = bwi_vload_integers(source + VECTOR_DIGITS * v);
                even[v] = bwi_vadd64(even[v], bwi_vmul_i32(digits, multiplier));
                odd[v] = bwi_vadd64(odd[v], bwi_vmul_i32(bwi_vrepeat_odds32(digits), multiplier));
            }
        }
#pragma GCC unroll 4
        for (int v = 0; v < TILE_DIGITS / VECTOR_DIGITS; v++) {
            bwi_vstore_integers(sums[v].even, even[v]);
            bwi_vstore_integers(sums[v].odd, odd[v]);
        }
    }
}

static size_t part_from(size_t start, size_t length, size_t most)
{
    return length <= start ? 0 : FLINT_MIN(length - start, most);
}

/* Takes the outputs' tails from the chunk before, and leaves its own. */
static void combine_chunk(const combining *work, size_t start, int32_t *variables, int32_t *tails)
{
    const bwi_combination *combination = work->combination;
    const size_t size = part_from(start, work->length, work->chunk);
    const size_t width = whole_tiles(size + work->tail);
    place_sums *sums = (place_sums *)(variables + (combination->variables + 1) * work->pitch);

    for (size_t i = 0; i < combination->variables; i++) {
        const size_t present = part_from(start, work->inputs[i].length, size);
        int32_t *variable = variables + i * work->pitch;
        if (present > 0)
            memcpy(variable, work->inputs[i].digits + start, present * sizeof *variable);
        memset(variable + present, 0, (width - present) * sizeof *variable);
    }
    for (size_t i = 0, first = 0; i < combination->step_count;
         first = combination->steps[i++].end) {
        const bwi_assignment step = combination->steps[i];
        const uintptr_t input =
            (uintptr_t)work->inputs[step.target < combination->variables ? step.target : 0].digits;
        sum_addends(sums, variables, width, work, first, step.end,
                    input + (start + size) * sizeof *variables);
        carry(variables + step.target * work->pitch, sums, width / VECTOR_DIGITS,
              BWI_DECIMAL_RADIX);
    }
    for (size_t i = 0; i < work->count; i++, tails += work->tail) {
        const bwi_balanced result = {variables + i * work->pitch, size + work->tail};
        bwi_balanced_add_at(result, 0, tails, work->tail, BWI_DECIMAL_RADIX);
        memcpy(work->outputs[i].digits + start, result.digits, size * sizeof *tails);
        memcpy(tails, result.digits + size, work->tail * sizeof *tails);
    }
}

static void combine_chunks(void *data, size_t index, uint32_t worker)
{
    const combining *work = data;
    const size_t end = FLINT_MIN((index + 1) * work->task, work->length);
    for (size_t start = index * work->task; start < end; start += work->chunk)
        combine_chunk(work, start, work->rooms + worker * work->room_size + work->margin,
                      work->tails + index * work->count * work->tail);
}

static bwi_balanced add_combined_tails(const combining *work, size_t output)
{
    const bwi_balanced sum = {work->outputs[output].digits, work->length + work->tail};
    memset(sum.digits + work->length, 0, work->tail * sizeof *sum.digits);
    for (size_t i = 0; i < work->tasks; i++)
        bwi_balanced_add_at(sum, FLINT_MIN((i + 1) * work->task, work->length),
                            work->tails + (i * work->count + output) * work->tail, work->tail,
                            BWI_DECIMAL_RADIX);
    return bwi_balanced_of(sum.digits, sum.length);
}

static void divide_work(combining *work, uint32_t workers)
{
    const bwi_combination *combination = work->combination;
    work->chunk = whole_tiles(BWI_COMBINED_DIGITS + BWI_CHUNK_PER_TAIL * work->tail) - work->tail;
    const size_t balanced = work->length / work->chunk / workers / BWI_TASKS_PER_WORKER;
    const size_t prompt = BWI_TASK_ADDENDS / (combination->addend_count + 1);
    work->task = work->chunk * (1 + FLINT_MIN(balanced, prompt));
    work->tasks = (work->length + work->task - 1) / work->task;
    work->margin = whole_tiles(combination->last_place);
    work->pitch = work->margin + whole_tiles(FLINT_MIN(work->length, work->chunk) + work->tail);
    /* With the variable for sums that would overflow, and the sums, which are twice as wide. */
    work->room_size = (combination->variables + 4) * work->pitch;
}

static void combine(bwi_balanced *outputs, size_t count, const bwi_combination *combination,
                    const bwi_balanced *inputs, size_t growth, uint32_t workers, bwi_job *job)
{
    combining work = {combination, inputs, outputs, count, .tail = growth + 1};
    work.length = 2 * bwi_balanced_longest(inputs, combination->variables);
    divide_work(&work, workers);

    BWI_SCOPED(bwi_buffer_clear) bwi_buffer rooms = {0};
    const size_t bytes = workers * work.room_size * sizeof *work.rooms;
    work.rooms = memset(bwi_buffer_reserve(&rooms, bytes), 0, bytes);
    work.tails = bwi_new(work.tasks * count, work.tail * sizeof *work.tails);
    work.offsets = bwi_new(combination->addend_count, sizeof *work.offsets);
    for (size_t i = 0; i < combination->addend_count; i++) {
        const bwi_addend addend = combination->addends[i];
        work.offsets[i] = (ptrdiff_t)(addend.source * work.pitch) - (ptrdiff_t)addend.place;
    }
    bwi_job_run(job, workers, work.tasks, combine_chunks, &work);
    for (size_t i = 0; i < count; i++)
        outputs[i].length = job->status == BW_OK ? add_combined_tails(&work, i).length : 0;
    bwi_free(work.offsets);
    bwi_free(work.tails);
}

#endif

#endif
