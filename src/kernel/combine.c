/* The combination is linear, so it is run on each chunk of the inputs' digits alone, in the cache.
 * A chunk's results are longer than it is; their tails are added to the next chunk's at the end.
 * Variables are held modulo radix^width. That does no harm where values on the way are larger,
 * since an output is below 0.51 radix^(width - 1). */
#include "kernel/combine.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "kernel/buffer.h"
#include "kernel/carry.h"
#include "kernel/field.h"
#include "kernel/thresholds.h"

enum { TILE_DIGITS = 32 };

/* Times the largest digit, 5 * 10^8 + 1, it is below 2^63. */
static const int64_t MAX_WEIGHT = 18000000000;

static size_t whole_tiles(size_t digits)
{
    return (digits + TILE_DIGITS - 1) / TILE_DIGITS * TILE_DIGITS;
}

size_t bwi_combination_limbs(size_t input_limbs, size_t growth)
{
    return input_limbs + growth / 2 + 1;
}

void bwi_combination_clear(bwi_combination *combination)
{
    bwi_free(combination->addends);
    bwi_free(combination->steps);
}

/* A sum that would overflow is carried into one more variable, and goes on from there. */
static void add_digit(bwi_combination *combination, bwi_addend addend)
{
    if (combination->weight + abs(addend.digit) > MAX_WEIGHT) {
        bwi_combination_assign(combination, combination->variables);
        add_digit(combination, (bwi_addend){combination->variables, 0, 1});
    }
    combination->addends = bwi_reserve(combination->addends, &combination->addend_capacity,
                                       combination->addend_count + 1, sizeof addend);
    combination->addends[combination->addend_count++] = addend;
    combination->weight += abs(addend.digit);
    if (addend.place > combination->last_place)
        combination->last_place = addend.place;
}

void bwi_combination_add(bwi_combination *combination, bwi_balanced multiplier, uint32_t source)
{
    for (uint32_t place = 0; place < multiplier.length; place++)
        if (multiplier.digits[place] != 0)
            add_digit(combination, (bwi_addend){source, place, multiplier.digits[place]});
}

void bwi_combination_assign(bwi_combination *combination, uint32_t target)
{
    combination->steps = bwi_reserve(combination->steps, &combination->step_capacity,
                                     combination->step_count + 1, sizeof *combination->steps);
    combination->steps[combination->step_count++] =
        (bwi_assignment){target, combination->addend_count};
    combination->weight = 0;
}

#if BWI_HAVE_AVX2

typedef struct {
    const bwi_combination *combination;
    const bwi_balanced *inputs;
    const bwi_balanced *outputs;
    size_t count;
    size_t length;        /* of the inputs; this and all the rest are in digits */
    size_t chunk, tail;   /* a variable's width is their sum */
    size_t margin, pitch; /* the zeros before a variable, and the distance to the next */
    size_t room_size;
    int32_t *rooms, *tails;
} job;

BWI_AVX2 static void sum_addends(bwi_sums *sums, const int32_t *variables, size_t pitch,
                                 size_t width, const bwi_addend *first, const bwi_addend *end)
{
    for (size_t at = 0; at < width; at += TILE_DIGITS, sums += TILE_DIGITS / 8) {
        __m256i even[TILE_DIGITS / 8] = {{0}, {0}, {0}, {0}};
        __m256i odd[TILE_DIGITS / 8] = {{0}, {0}, {0}, {0}};
        for (const bwi_addend *addend = first; addend < end; addend++) {
            const int32_t *source = variables + addend->source * pitch + at - addend->place;
            const __m256i multiplier = _mm256_set1_epi32(addend->digit);
#pragma GCC unroll 4
            for (int v = 0; v < TILE_DIGITS / 8; v++) {
                const __m256i digits = _mm256_loadu_si256((const __m256i *)(source + 8 * v));
                even[v] += _mm256_mul_epi32(digits, multiplier);
                odd[v] += _mm256_mul_epi32(_mm256_srli_epi64(digits, 32), multiplier);
            }
        }
#pragma GCC unroll 4
        for (int v = 0; v < TILE_DIGITS / 8; v++) {
            _mm256_store_si256((__m256i *)sums[v].even, even[v]);
            _mm256_store_si256((__m256i *)sums[v].odd, odd[v]);
        }
    }
}

static size_t part_from(size_t start, size_t length, size_t most)
{
    if (length <= start)
        return 0;
    return length - start < most ? length - start : most;
}

static void combine_chunk(void *data, size_t index, uint32_t worker)
{
    const job *work = data;
    const bwi_combination *combination = work->combination;
    const size_t start = index * work->chunk;
    const size_t size = part_from(start, work->length, work->chunk);
    const size_t width = whole_tiles(size + work->tail);
    int32_t *variables = work->rooms + worker * work->room_size + work->margin;
    bwi_sums *sums = (bwi_sums *)(variables + (combination->variables + 1) * work->pitch);

    for (size_t i = 0; i < combination->variables; i++) {
        const size_t present = part_from(start, work->inputs[i].length, size);
        int32_t *variable = variables + i * work->pitch;
        if (present > 0)
            memcpy(variable, work->inputs[i].digits + start, present * sizeof *variable);
        memset(variable + present, 0, (width - present) * sizeof *variable);
    }
    const bwi_addend *first = combination->addends;
    for (size_t i = 0; i < combination->step_count; i++) {
        const bwi_assignment step = combination->steps[i];
        sum_addends(sums, variables, work->pitch, width, first, combination->addends + step.end);
        bwi_carry(variables + step.target * work->pitch, sums, width / 8, BWI_DECIMAL_RADIX);
        first = combination->addends + step.end;
    }
    for (size_t i = 0; i < work->count; i++) {
        const int32_t *variable = variables + i * work->pitch;
        memcpy(work->outputs[i].digits + start, variable, size * sizeof *variable);
        memcpy(work->tails + (index * work->count + i) * work->tail, variable + size,
               work->tail * sizeof *variable);
    }
}

static bwi_balanced add_tails(const job *work, size_t output, size_t chunks)
{
    const bwi_balanced sum = {work->outputs[output].digits, work->length + work->tail};
    memset(sum.digits + work->length, 0, work->tail * sizeof *sum.digits);
    for (size_t i = 0; i < chunks; i++)
        bwi_balanced_add_at(sum, i + 1 < chunks ? (i + 1) * work->chunk : work->length,
                            work->tails + (i * work->count + output) * work->tail, work->tail,
                            BWI_DECIMAL_RADIX);
    return bwi_balanced_of(sum.digits, sum.length);
}

void bwi_combine(bwi_balanced *outputs, size_t count, const bwi_combination *combination,
                 const bwi_balanced *inputs, size_t growth, bwi_crew *crew)
{
    job work = {combination, inputs, outputs, count, .tail = growth + 1};
    work.length = 2 * bwi_balanced_longest(inputs, combination->variables);
    const size_t width = whole_tiles(BWI_COMBINED_DIGITS + BWI_CHUNK_PER_TAIL * work.tail);
    work.chunk = width - work.tail;
    work.margin = whole_tiles(combination->last_place);
    work.pitch = work.margin + whole_tiles(part_from(0, work.length, work.chunk) + work.tail);
    work.room_size = (combination->variables + 4) * work.pitch;
    const size_t chunks = (work.length + work.chunk - 1) / work.chunk;
    const uint32_t workers = bwi_useful_threads(
        crew->threads, (double)work.length * (double)combination->addend_count / 64);

    bwi_buffer rooms = {0};
    const size_t bytes = workers * work.room_size * sizeof *work.rooms;
    work.rooms = memset(bwi_buffer_reserve(&rooms, bytes), 0, bytes);
    work.tails = bwi_new(chunks * count, work.tail * sizeof *work.tails);
    bwi_crew_run(crew, workers, chunks, combine_chunk, &work);
    for (size_t i = 0; i < count; i++)
        outputs[i].length = crew->status == BW_OK ? add_tails(&work, i, chunks).length : 0;
    bwi_free(work.tails);
    bwi_buffer_clear(&rooms);
}

#endif
