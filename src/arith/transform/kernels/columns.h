/* The passes over columns. A strip of adjacent columns is gathered into a worker's room, where it
 * is contiguous and has space to reach a power of two, is transformed there, and is put back. */
#ifndef BW_ARITH_TRANSFORM_KERNELS_COLUMNS_H
#define BW_ARITH_TRANSFORM_KERNELS_COLUMNS_H

#include "arith/transform/kernels/truncated.h"

#if BWI_HAVE_VECTORS

static double *room_of(const bwi_transform *transform, uint32_t worker)
{
    return (double *)transform->room.start + worker * transform->room_size;
}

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
    const double bias = 0x1p52 + 0x1p31;
    const bwi_doubles radixes = bwi_vsplat(radix);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i += BWI_LANES) {
        const bwi_integers limbs = bwi_vload_integers(digits + 2 * i);
        const bwi_doubles low = bwi_flip_bits(bwi_low_halves(limbs), bias);
        const bwi_doubles high = bwi_flip_bits(bwi_vshift_right64(limbs, 32), bias);
        bwi_vstore(x + i, bwi_vadd(bwi_reduce(bwi_vmul(high, radixes), field), low));
    }
}

/* Says how many lines of the strip the number reaches. */
BWI_VECTORIZED static size_t load_strip(double *x, bwi_balanced number, size_t column,
                                        const bwi_transform *transform, const bwi_prime *prime)
{
    const bwi_field field = bwi_field_of(prime->p);
    size_t filled = 0;
    size_t place = 2 * column;
    for (; place + 2 * LINE <= number.length; place += 2 * transform->block)
        load_limbs(x + filled++ * LINE, number.digits + place, LINE, transform->radix, field);
    if (place < number.length) {
        int32_t last[2 * BWI_STRIP_WIDTH] = {0};
        memcpy(last, number.digits + place, (number.length - place) * sizeof *last);
        load_limbs(x + filled++ * LINE, last, LINE, transform->radix, field);
    }
    return filled;
}

/* The strip after the one at `top`. */
static bwi_lookahead next_strip(const void *top, size_t lines, const bwi_transform *transform)
{
    const uintptr_t next = (uintptr_t)top + LINE * sizeof(double);
    const size_t pitch = transform->block * sizeof(double);
    return (bwi_lookahead){next, next + lines * pitch, pitch - LINE * sizeof(double)};
}

BWI_VECTORIZED static void strip_forward(const tree *strip, bwi_balanced number, size_t column,
                                         const bwi_transform *transform)
{
    const size_t filled = load_strip(strip->x, number, column, transform, strip->prime);
    if (filled > 0)
        *strip->ahead = next_strip(number.digits + 2 * column, filled, transform);
    if (transform->wraps)
        wrapped_forward(strip, filled, transform->blocks, transform->node);
    else
        truncated_forward(strip, filled, transform->blocks);
    bwi_vstream_fence();
}

BWI_VECTORIZED static void strip_backward(const tree *strip, const bwi_transform *transform)
{
    *strip->ahead = next_strip(strip->points, transform->blocks, transform);
    if (transform->wraps)
        whole(strip->x, strip->x, transform->blocks * LINE, transform->node, strip, BWI_BACKWARD);
    else
        truncated_backward(strip, transform->blocks);
    for (size_t i = 0; i < transform->blocks; i++)
        copy_line(strip->points + i * strip->pitch, strip->x + i * LINE, false);
}

static void transform_strips(void *data, size_t index, uint32_t worker)
{
    const column_work *work = data;
    const bwi_transform *transform = work->transform;
    const size_t tasks_per_row = transform->block / work->task_columns;
    const size_t number = index / transform->primes / tasks_per_row;
    const size_t first = index / transform->primes % tasks_per_row * work->task_columns;
    const size_t which = transform->first_prime + index % transform->primes;
    const bwi_prime *prime = bwi_primes() + which;
    double *row = work->points[number].rows[which];
    double *x = room_of(transform, worker);
    for (size_t column = first; column < first + work->task_columns; column += LINE) {
        const tree strip = {x,     row + column,       transform->block, work->streamed,
                            prime, &(bwi_lookahead){0}};
        if (work->numbers != NULL)
            strip_forward(&strip, work->numbers[number], column, transform);
        else
            strip_backward(&strip, transform);
    }
}

/* A task is several strips, each of which fetches the next; but every worker gets several tasks. */
static void pass_over_columns(const bwi_transform *transform, const bwi_points *points,
                              const bwi_balanced *numbers, size_t count)
{
    const size_t columns = count * transform->primes * transform->block;
    column_work work = {transform, points, numbers, LINE,
                        columns * transform->blocks >= BWI_STREAMED_POINTS};
    while (work.task_columns < transform->block && work.task_columns < BWI_TASK_STRIPS * LINE &&
           columns / work.task_columns > BWI_TASKS_PER_WORKER * transform->workers)
        work.task_columns *= 2;
    bwi_job_run(transform->job, transform->workers, columns / work.task_columns, transform_strips,
                &work);
}

#endif

#endif
