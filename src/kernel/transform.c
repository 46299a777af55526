#include "kernel/transform.h"

#include <fenv.h>
#include <string.h>

#include "kernel/butterfly.h"
#include "kernel/field.h"
#include "kernel/thresholds.h"
#include "kernel/truncated.h"

enum { LEAST_BLOCK_DEPTH = 4, CARRY_LIMBS = 8, ROW_ALIGNMENT = 32 };

bool bwi_transform_usable(void)
{
    return bwi_use_avx2() && fegetround() == FE_TONEAREST;
}

/* Blocks are short while a partly empty one would matter, and then about a column's length. */
static int block_depth_for(size_t limbs)
{
    const int depth = bwi_depth_of(limbs);
    if (depth <= 13)
        return depth <= 9 ? LEAST_BLOCK_DEPTH : depth - 5;
    const int block_depth = depth <= 16 ? 8 : (depth <= 19 ? 10 : 12);
    return depth - block_depth > 13 ? depth - 13 : block_depth;
}

size_t bwi_row_size(size_t limbs)
{
    const size_t block = (size_t)1 << block_depth_for(limbs);
    const size_t size = (limbs + block - 1) / block * block + CARRY_LIMBS;
    return (size + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT * ROW_ALIGNMENT + ROW_ALIGNMENT / 2;
}

#if BWI_HAVE_AVX2

static size_t strip_width(const bwi_transform *transform)
{
    return transform->block < BWI_STRIP_WIDTH ? transform->block : BWI_STRIP_WIDTH;
}

void bwi_transform_prepare(bwi_transform *transform, size_t limbs, size_t numbers)
{
    transform->limbs = limbs;
    transform->block_depth = block_depth_for(limbs);
    transform->block = (size_t)1 << transform->block_depth;
    transform->blocks = limbs == 0 ? 1 : (limbs + transform->block - 1) / transform->block;
    transform->workers = bwi_useful_threads(transform->crew->threads, (double)(limbs * numbers));
    const size_t strip = strip_width(transform) << bwi_depth_of(transform->blocks);
    transform->room_size = strip > 2 * transform->block ? strip : 2 * transform->block;
    bwi_buffer_reserve(&transform->room,
                       transform->workers * transform->room_size * sizeof(double));
}

void bwi_transform_clear(bwi_transform *transform)
{
    bwi_buffer_clear(&transform->room);
}

double *bwi_transform_room(const bwi_transform *transform, uint32_t worker)
{
    return (double *)transform->room.start + worker * transform->room_size;
}

typedef struct {
    const bwi_transform *transform;
    const bwi_points *points;
    const bwi_balanced *numbers;
    size_t count;
} column_job;

/* Some adjacent columns of one row: a task. */
typedef struct {
    size_t number;
    const bwi_prime *prime;
    size_t width, first_column;
    double *top;
} strip;

/* Tasks that follow one another take different rows, so that threads share no cache lines. */
static strip strip_of(const column_job *job, size_t index)
{
    const size_t width = strip_width(job->transform);
    const size_t strips = job->transform->block / width;
    const size_t prime = index % BWI_PRIME_COUNT;
    const size_t number = index / BWI_PRIME_COUNT / strips;
    const size_t column = index / BWI_PRIME_COUNT % strips * width;
    return (strip){number, bwi_primes() + prime, width, column,
                   job->points[number].rows[prime] + column};
}

static void run_on_strips(bwi_transform *transform, column_job *job, bwi_task_fn task)
{
    const size_t strips = transform->block / strip_width(transform);
    bwi_crew_run(transform->crew, transform->workers, job->count * BWI_PRIME_COUNT * strips, task,
                 job);
}

/* Each limb low + radix high becomes at most p/2 + 2^30. */
BWI_VECTOR void load_limbs(double *x, const int32_t *digits, size_t count, int32_t radix,
                           bwi_field field)
{
    /* A digit plus 2^31, in the low bits of 2^52, is the double 2^52 + 2^31 + digit. */
    const __m256d bias = _mm256_set1_pd(0x1p52 + 0x1p31);
    const __m256d radixes = _mm256_set1_pd(radix);
    for (size_t i = 0; i < count; i += 4) {
        const __m256i limbs = _mm256_loadu_si256((const __m256i *)(digits + 2 * i));
        const __m256i lows = _mm256_blend_epi32(limbs, _mm256_setzero_si256(), 0xAA);
        const __m256i highs = _mm256_srli_epi64(limbs, 32);
        const __m256d low = _mm256_xor_pd(_mm256_castsi256_pd(lows), bias) - bias;
        const __m256d high = _mm256_xor_pd(_mm256_castsi256_pd(highs), bias) - bias;
        _mm256_store_pd(x + i, bwi_times(high, radixes, field) + low);
    }
}

BWI_VECTOR void copy_piece(double *to, const double *from, size_t width)
{
    for (size_t i = 0; i < width; i += 8) {
        const __m256d low = _mm256_load_pd(from + i);
        const __m256d high = _mm256_load_pd(from + i + 4);
        _mm256_store_pd(to + i, low);
        _mm256_store_pd(to + i + 4, high);
    }
}

/* The hardware does not foresee the jumps from block to block. */
BWI_VECTOR void prefetch_piece(const void *piece, size_t width)
{
    for (size_t i = 0; i < width; i += 8)
        __builtin_prefetch((const double *)piece + i);
}

BWI_VECTOR void store_strip(const strip *part, const double *x, const bwi_transform *transform)
{
    for (size_t i = 0; i < transform->blocks; i++)
        copy_piece(part->top + i * transform->block, x + i * part->width, part->width);
}

BWI_AVX2 static void strip_forward(void *data, size_t index, uint32_t worker)
{
    const column_job *job = data;
    const bwi_transform *transform = job->transform;
    const strip part = strip_of(job, index);
    const bwi_field field = bwi_field_of(part.prime->p);
    const bwi_balanced number = job->numbers[part.number];
    const size_t step = 2 * transform->block;
    double *x = bwi_transform_room(transform, worker);
    size_t filled = 0;
    size_t place = 2 * part.first_column;
    for (; place + 2 * part.width <= number.length; place += step) {
        if (place + BWI_PREFETCH_BLOCKS * step < number.length)
            prefetch_piece(number.digits + place + BWI_PREFETCH_BLOCKS * step, part.width);
        load_limbs(x + filled++ * part.width, number.digits + place, part.width, transform->radix,
                   field);
    }
    if (place < number.length) {
        int32_t last[2 * BWI_STRIP_WIDTH] = {0};
        memcpy(last, number.digits + place, (number.length - place) * sizeof *last);
        load_limbs(x + filled++ * part.width, last, part.width, transform->radix, field);
    }
    bwi_truncated_forward(x, part.width, filled, transform->blocks, part.prime);
    store_strip(&part, x, transform);
}

BWI_AVX2 static void strip_backward(void *data, size_t index, uint32_t worker)
{
    const column_job *job = data;
    const bwi_transform *transform = job->transform;
    const strip part = strip_of(job, index);
    double *x = bwi_transform_room(transform, worker);
    for (size_t i = 0; i < transform->blocks; i++) {
        if (i + BWI_PREFETCH_BLOCKS < transform->blocks)
            prefetch_piece(part.top + (i + BWI_PREFETCH_BLOCKS) * transform->block, part.width);
        copy_piece(x + i * part.width, part.top + i * transform->block, part.width);
    }
    bwi_truncated_backward(x, part.width, transform->blocks, part.prime);
    store_strip(&part, x, transform);
}

void bwi_columns_forward(bwi_transform *transform, const bwi_points *points,
                         const bwi_balanced *numbers, size_t count)
{
    run_on_strips(transform, &(column_job){transform, points, numbers, count}, strip_forward);
}

void bwi_columns_backward(bwi_transform *transform, const bwi_points *points, size_t count)
{
    run_on_strips(transform, &(column_job){transform, points, NULL, count}, strip_backward);
}

typedef struct {
    const bwi_transform *transform;
    const bwi_block_pass *pass;
    size_t run; /* blocks to a task */
} block_job;

static void multiply_blocks(void *data, size_t index, uint32_t worker)
{
    const block_job *job = data;
    const bwi_transform *transform = job->transform;
    const bwi_block_pass *pass = job->pass;
    const int which = (int)(index % BWI_PRIME_COUNT);
    const bwi_prime *prime = bwi_primes() + which;
    const int depth = transform->block_depth;
    const size_t first = index / BWI_PRIME_COUNT * job->run;
    double *room = bwi_transform_room(transform, worker);
    for (size_t node = first; node < first + job->run && node < transform->blocks; node++) {
        const size_t offset = node * transform->block;
        bwi_roots roots;
        if (pass->input_count > 0)
            bwi_roots_under(&roots, prime, BWI_FORWARD, node, depth, room);
        for (size_t i = 0; i < pass->input_count; i++)
            bwi_block_forward(pass->inputs[i].rows[which] + offset, depth, &roots);
        pass->multiply(pass->data, which, offset, transform->block);
        if (pass->output_count > 0)
            bwi_roots_under(&roots, prime, BWI_BACKWARD, node, depth, room);
        for (size_t i = 0; i < pass->output_count; i++)
            bwi_block_backward(pass->outputs[i].rows[which] + offset, depth, &roots);
    }
}

void bwi_blocks_multiply(bwi_transform *transform, const bwi_block_pass *pass)
{
    const size_t points = transform->block * (pass->input_count + pass->output_count);
    block_job job = {transform, pass, BWI_TASK_POINTS / points + 1};
    const size_t runs = (transform->blocks + job.run - 1) / job.run;
    bwi_crew_run(transform->crew, transform->workers, runs * BWI_PRIME_COUNT, multiply_blocks,
                 &job);
}

#endif
