/* The passes over columns. A strip of adjacent columns is gathered into a worker's room, where it
 * is contiguous and has space to reach a power of two, is transformed there, and is put back. */
#include <string.h>

#include "arith/thresholds.h"
#include "arith/transform/field.h"
#include "arith/transform/transform.h"
#include "arith/transform/truncated.h"

#if BWI_HAVE_AVX2

typedef struct {
    const bwi_transform *transform;
    const bwi_points *points;
    const bwi_balanced *numbers; /* NULL when going backward */
    size_t task_columns;
    bool streamed;
} column_job;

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
                                   const bwi_prime *prime, const column_job *job)
{
    const bwi_transform *transform = job->transform;
    const size_t width = transform->strip;
    const size_t filled = load_strip(x, number, column, transform, prime);
    bwi_lookahead ahead = {(uintptr_t)number.digits + (column + width) * sizeof(double),
                           transform->block, filled};
    bwi_truncated_forward(x, width, filled, transform->blocks, prime, &ahead);
    if (job->streamed) {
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
    const column_job *job = data;
    const bwi_transform *transform = job->transform;
    const size_t tasks_per_row = transform->block / job->task_columns;
    const size_t number = index / BWI_PRIME_COUNT / tasks_per_row;
    const size_t first = index / BWI_PRIME_COUNT % tasks_per_row * job->task_columns;
    const bwi_prime *prime = bwi_primes() + index % BWI_PRIME_COUNT;
    double *row = job->points[number].rows[index % BWI_PRIME_COUNT];
    double *x = bwi_transform_room(transform, worker);
    for (size_t column = first; column < first + job->task_columns; column += transform->strip) {
        if (job->numbers != NULL)
            strip_forward(row, job->numbers[number], column, x, prime, job);
        else
            strip_backward(row + column, x, prime, transform);
    }
}

/* A task is several strips, each of which fetches the next; but every worker gets several tasks. */
static void run(bwi_transform *transform, column_job job, size_t count)
{
    const size_t columns = count * BWI_PRIME_COUNT * transform->block;
    job.streamed = columns * transform->blocks >= BWI_STREAMED_POINTS;
    job.task_columns = transform->strip;
    while (job.task_columns < transform->block &&
           job.task_columns < BWI_TASK_STRIPS * transform->strip &&
           columns / job.task_columns > BWI_TASKS_PER_WORKER * transform->workers)
        job.task_columns *= 2;
    bwi_job_run(transform->crew, transform->workers, columns / job.task_columns, transform_strips,
                &job);
}

void bwi_columns_forward(bwi_transform *transform, const bwi_points *points,
                         const bwi_balanced *numbers, size_t count)
{
    run(transform, (column_job){.transform = transform, .points = points, .numbers = numbers},
        count);
}

void bwi_columns_backward(bwi_transform *transform, const bwi_points *points, size_t count)
{
    run(transform, (column_job){.transform = transform, .points = points}, count);
}

#endif
