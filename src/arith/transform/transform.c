#include "arith/transform/transform.h"

#include <fenv.h>
#include <string.h>

#include "arith/transform/butterfly.h"

enum { LEAST_BLOCK_DEPTH = 4, CARRY_LIMBS = 8, ROW_ALIGNMENT = 32 };

/* Work, in levels of the transform on one limb. All but the first are for each limb. */
#define CALL_LEVELS 1300
#define MOVE_LEVELS 6
#define RECOMBINE_LEVELS 9.2
#define POINTWISE_LEVELS 1.8
#define PASS_LEVELS 10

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

static size_t strip_for(size_t block)
{
    return block < BWI_STRIP_WIDTH ? (size_t)1 << LEAST_BLOCK_DEPTH : BWI_STRIP_WIDTH;
}

/* In doubles, for each worker: a strip, or a block's roots. */
static size_t room_size_for(size_t limbs)
{
    const size_t block = (size_t)1 << block_depth_for(limbs);
    const size_t strip = strip_for(block) << bwi_depth_of((limbs + block - 1) / block);
    return strip > block ? strip : block;
}

uint32_t bwi_transform_workers(uint32_t threads, double limbs)
{
    return bwi_useful_workers(threads, limbs * PASS_LEVELS * BWI_RATE(transform_level));
}

double bwi_transform_seconds(bwi_transform_work work)
{
    const double each = CALL_LEVELS + work.limbs * (log2(work.limbs + 1) + MOVE_LEVELS);
    const double rest = work.backward * RECOMBINE_LEVELS + work.products * POINTWISE_LEVELS;
    return ((work.forward + work.backward) * each + work.limbs * rest) * BWI_RATE(transform_level);
}

double bwi_transform_bytes(double limbs, double rows, uint32_t workers)
{
    if (!(limbs < BWI_MAX_TRANSFORM_LIMBS))
        return rows * limbs * sizeof(double);
    const double doubles = rows * (double)bwi_row_size((size_t)limbs);
    return bwi_buffer_peak(doubles * sizeof(double)) +
           bwi_buffer_peak((double)(workers * room_size_for((size_t)limbs) * sizeof(double)));
}

#if BWI_HAVE_AVX2

void bwi_transform_prepare(bwi_transform *transform, size_t limbs, size_t numbers)
{
    transform->limbs = limbs;
    transform->block_depth = block_depth_for(limbs);
    transform->block = (size_t)1 << transform->block_depth;
    transform->blocks = limbs == 0 ? 1 : (limbs + transform->block - 1) / transform->block;
    transform->workers = bwi_transform_workers(transform->job->threads, (double)(limbs * numbers));
    transform->strip = strip_for(transform->block);
    transform->room_size = room_size_for(limbs);
    bwi_buffer_reserve(&transform->room,
                       transform->workers * transform->room_size * sizeof(double));
}

void bwi_transform_clear(bwi_transform *transform)
{
    bwi_buffer_clear(&transform->room);
}

static double *room_of(const bwi_transform *transform, uint32_t worker)
{
    return (double *)transform->room.start + worker * transform->room_size;
}

typedef struct {
    const bwi_transform *transform;
    const bwi_block_pass *pass;
    size_t run; /* blocks to a task */
} block_work;

static void multiply_blocks(void *data, size_t index, uint32_t worker)
{
    const block_work *work = data;
    const bwi_transform *transform = work->transform;
    const bwi_block_pass *pass = work->pass;
    const int which = (int)(index % BWI_PRIME_COUNT);
    const bwi_prime *prime = bwi_primes() + which;
    const int depth = transform->block_depth;
    const size_t first = index / BWI_PRIME_COUNT * work->run;
    double *room = room_of(transform, worker);
    for (size_t node = first; node < first + work->run && node < transform->blocks; node++) {
        const size_t offset = node * transform->block;
        bwi_roots roots;
        if (pass->input_count > 0)
            bwi_roots_under(&roots, prime, BWI_FORWARD, node, depth, room);
        for (size_t i = 0; i < pass->input_count; i++) {
            const bool last = i + 1 == pass->input_count;
            const double *next = pass->inputs[last ? 0 : i + 1].rows[which] + offset;
            bwi_lookahead ahead = {(uintptr_t)(last ? next + transform->block : next),
                                   BWI_STRIP_WIDTH, transform->block / BWI_STRIP_WIDTH};
            bwi_block_forward(pass->inputs[i].rows[which] + offset, depth, &roots, &ahead);
        }
        pass->multiply(pass->data, which, offset, transform->block);
        if (pass->output_count > 0)
            bwi_roots_under(&roots, prime, BWI_BACKWARD, node, depth, room);
        for (size_t i = 0; i < pass->output_count; i++)
            bwi_block_backward(pass->outputs[i].rows[which] + offset, depth, &roots,
                               &(bwi_lookahead){0});
    }
}

void bwi_blocks_multiply(bwi_transform *transform, const bwi_block_pass *pass)
{
    const size_t points = transform->block * (pass->input_count + pass->output_count);
    block_work work = {transform, pass, BWI_TASK_POINTS / points + 1};
    const size_t runs = (transform->blocks + work.run - 1) / work.run;
    bwi_job_run(transform->job, transform->workers, runs * BWI_PRIME_COUNT, multiply_blocks, &work);
}

/* The passes over columns. A strip of adjacent columns is gathered into a worker's room, where it
 * is contiguous and has space to reach a power of two, is transformed there, and is put back. */

typedef struct {
    const bwi_transform *transform;
    const bwi_points *points;
    const bwi_balanced *numbers; /* NULL when going backward */
    size_t task_columns;
    bool streamed;
} column_work;

/* Each limb low + radix high becomes less than p. The radix is below 2^21 times a power of 2, so
 * its product by a digit is exact, and the quotient is too small to err. */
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
        _mm256_store_pd(x + i, bwi_reduce(high * radixes, field) + low);
    }
}

/* Says how many lines of the strip the number reaches. */
BWI_AVX2 static size_t load_strip(double *x, bwi_balanced number, size_t column,
                                  const bwi_transform *transform, const bwi_prime *prime)
{
    const bwi_field field = bwi_field_of(prime->p);
    const size_t width = transform->strip;
    size_t filled = 0;
    size_t place = 2 * column;
    for (; place + 2 * width <= number.length; place += 2 * transform->block)
        load_limbs(x + filled++ * width, number.digits + place, width, transform->radix, field);
    if (place < number.length) {
        int32_t last[2 * BWI_STRIP_WIDTH] = {0};
        memcpy(last, number.digits + place, (number.length - place) * sizeof *last);
        load_limbs(x + filled++ * width, last, width, transform->radix, field);
    }
    return filled;
}

BWI_VECTOR void copy_strip(double *to, size_t to_pitch, const double *from, size_t from_pitch,
                           const bwi_transform *transform, bool streamed)
{
    const size_t width = transform->strip;
    for (size_t left = transform->blocks; left > 0; left--, to += to_pitch, from += from_pitch) {
        for (size_t i = 0; i < width; i += 8) {
            const __m256d low = _mm256_load_pd(from + i);
            const __m256d high = _mm256_load_pd(from + i + 4);
            if (streamed) {
                _mm256_stream_pd(to + i, low);
                _mm256_stream_pd(to + i + 4, high);
            } else {
                _mm256_store_pd(to + i, low);
                _mm256_store_pd(to + i + 4, high);
            }
        }
    }
}

BWI_AVX2 static void strip_forward(double *row, bwi_balanced number, size_t column, double *x,
                                   const bwi_prime *prime, const column_work *work)
{
    const bwi_transform *transform = work->transform;
    const size_t width = transform->strip;
    const size_t filled = load_strip(x, number, column, transform, prime);
    bwi_lookahead ahead = {(uintptr_t)number.digits + (column + width) * sizeof(double),
                           transform->block, filled};
    bwi_truncated_forward(x, width, filled, transform->blocks, prime, &ahead);
    if (work->streamed) {
        copy_strip(row + column, transform->block, x, width, transform, true);
        _mm_sfence();
    } else {
        copy_strip(row + column, transform->block, x, width, transform, false);
    }
}

BWI_AVX2 static void strip_backward(double *top, double *x, const bwi_prime *prime,
                                    const bwi_transform *transform)
{
    const size_t width = transform->strip;
    bwi_lookahead ahead = {(uintptr_t)(top + width), transform->block, transform->blocks};
    copy_strip(x, width, top, transform->block, transform, false);
    bwi_truncated_backward(x, width, transform->blocks, prime, &ahead);
    copy_strip(top, transform->block, x, width, transform, false);
}

static void transform_strips(void *data, size_t index, uint32_t worker)
{
    const column_work *work = data;
    const bwi_transform *transform = work->transform;
    const size_t tasks_per_row = transform->block / work->task_columns;
    const size_t number = index / BWI_PRIME_COUNT / tasks_per_row;
    const size_t first = index / BWI_PRIME_COUNT % tasks_per_row * work->task_columns;
    const bwi_prime *prime = bwi_primes() + index % BWI_PRIME_COUNT;
    double *row = work->points[number].rows[index % BWI_PRIME_COUNT];
    double *x = room_of(transform, worker);
    for (size_t column = first; column < first + work->task_columns; column += transform->strip) {
        if (work->numbers != NULL)
            strip_forward(row, work->numbers[number], column, x, prime, work);
        else
            strip_backward(row + column, x, prime, transform);
    }
}

/* A task is several strips, each of which fetches the next; but every worker gets several tasks. */
static void pass_over_columns(bwi_transform *transform, column_work work, size_t count)
{
    const size_t columns = count * BWI_PRIME_COUNT * transform->block;
    work.streamed = columns * transform->blocks >= BWI_STREAMED_POINTS;
    work.task_columns = transform->strip;
    while (work.task_columns < transform->block &&
           work.task_columns < BWI_TASK_STRIPS * transform->strip &&
           columns / work.task_columns > BWI_TASKS_PER_WORKER * transform->workers)
        work.task_columns *= 2;
    bwi_job_run(transform->job, transform->workers, columns / work.task_columns, transform_strips,
                &work);
}

void bwi_columns_forward(bwi_transform *transform, const bwi_points *points,
                         const bwi_balanced *numbers, size_t count)
{
    pass_over_columns(transform,
                      (column_work){.transform = transform, .points = points, .numbers = numbers},
                      count);
}

void bwi_columns_backward(bwi_transform *transform, const bwi_points *points, size_t count)
{
    pass_over_columns(transform, (column_work){.transform = transform, .points = points}, count);
}

#endif
