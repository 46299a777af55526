/* From residues to digits. Garner's form of the Chinese remainder theorem gives a coefficient as
 * v0 + p0 v1 + p0 p1 v2, with each v reduced. That is at most half the primes' product and a hair,
 * so it is the true value: see BWI_MAX_SUMMED_PRODUCTS. */
#ifndef BW_ARITH_TRANSFORM_KERNELS_RECOMBINE_H
#define BW_ARITH_TRANSFORM_KERNELS_RECOMBINE_H

#include "arith/transform/kernels.h"
#include "arith/transform/kernels/carry.h"

#if BWI_HAVE_VECTORS

/* A coefficient is below radix^6, so what a chunk leaves to the next fits the tail. The tails of
 * tasks are added once all are done. */
enum { CHUNK_LIMBS = 256, TASK_LIMBS = 16 * CHUNK_LIMBS, TAIL_DIGITS = 8 };

typedef struct {
    bwi_field fields[BWI_PRIME_COUNT];
    /* v_i is the sum of factors[i][j] v_j for j < i, and of factors[i][i] times residue i. */
    bwi_doubles factors[BWI_PRIME_COUNT][BWI_PRIME_COUNT];
    bwi_integers p0[2], p0_p1[4]; /* in digits */
    bwi_doubles radix, inverse_radix;
} constants;

typedef struct {
    bwi_doubles v0[CHUNK_LIMBS / BWI_LANES], v1[CHUNK_LIMBS / BWI_LANES],
        v2[CHUNK_LIMBS / BWI_LANES];
} mixed_radix;

typedef struct {
    constants with;
    const bwi_transform *transform;
    const bwi_points *points;
    size_t limbs, tasks_per_number;
    int32_t *tails;
} recombining;

BWI_VECTOR bwi_doubles product_of(bwi_doubles a, bwi_doubles b, bwi_field field)
{
    return bwi_reduce(bwi_times(a, b, field), field);
}

BWI_VECTOR bwi_doubles add_product(bwi_doubles sum, bwi_doubles a, bwi_doubles b, bwi_field field)
{
    return bwi_vadd(sum, bwi_times(a, b, field));
}

BWI_VECTORIZED static void set_constants(constants *with, const bwi_transform *transform)
{
    const bwi_prime *primes = bwi_primes();
    const int depth = transform->block_depth + bwi_depth_of(transform->blocks);
    for (int i = 0; i < BWI_PRIME_COUNT; i++) {
        const bwi_field field = with->fields[i] = bwi_field_of(primes[i].p);
        bwi_doubles factor = bwi_vsplat(1);
        for (int j = i - 1; j >= 0; j--) {
            factor = product_of(factor, bwi_vsplat(primes[i].inverse_of[j]), field);
            with->factors[i][j] = bwi_vsub(bwi_vsplat(0), factor);
        }
        /* The backward transform multiplies by 2^depth, whose inverse is (1 - p) / 2^depth. */
        const double inverse = (1 - primes[i].p) / (double)((size_t)1 << depth);
        with->factors[i][i] = product_of(factor, bwi_vsplat(inverse), field);
    }
    const uint64_t radix = (uint64_t)transform->radix;
    const uint64_t p0 = (uint64_t)primes[0].p;
    with->p0[0] = bwi_vsplat64(p0 % radix);
    with->p0[1] = bwi_vsplat64(p0 / radix);
    bwi_u128 rest = (bwi_u128)p0 * (uint64_t)primes[1].p;
    for (int i = 0; i < 4; i++, rest /= radix)
        with->p0_p1[i] = bwi_vsplat64((uint64_t)(rest % radix));
    with->radix = bwi_vsplat((double)radix);
    with->inverse_radix = bwi_vsplat(1 / (double)radix);
}

/* From residues up to 2p, from `start` on in their rows, to v0, v1 and v2. No sum passes 3p. It is
 * three loops so that no product waits on another. */
BWI_VECTORIZED static void garner(mixed_radix *v, const bwi_points *points, size_t start,
                                  size_t count, const constants *with)
{
    const bwi_field f[] = {with->fields[0], with->fields[1], with->fields[2]};
    const double *r0 = points->rows[0] + start;
    const double *r1 = points->rows[1] + start;
    const double *r2 = points->rows[2] + start;
    for (size_t i = 0; i < count / BWI_LANES; i++) {
        v->v0[i] = product_of(bwi_vload(r0 + BWI_LANES * i), with->factors[0][0], f[0]);
        __builtin_prefetch(r1 + BWI_LANES * i, 0, 2);
    }
    for (size_t i = 0; i < count / BWI_LANES; i++) {
        const bwi_doubles own = bwi_times(bwi_vload(r1 + BWI_LANES * i), with->factors[1][1], f[1]);
        v->v1[i] = bwi_reduce(add_product(own, v->v0[i], with->factors[1][0], f[1]), f[1]);
        __builtin_prefetch(r2 + BWI_LANES * i, 0, 2);
    }
    for (size_t i = 0; i < count / BWI_LANES; i++) {
        bwi_doubles sum = bwi_times(bwi_vload(r2 + BWI_LANES * i), with->factors[2][2], f[2]);
        sum = add_product(sum, v->v0[i], with->factors[2][0], f[2]);
        v->v2[i] = bwi_reduce(add_product(sum, v->v1[i], with->factors[2][1], f[2]), f[2]);
        __builtin_prefetch(r0 + count + BWI_LANES * i, 0, 2);
    }
}

/* Two digits of a reduced value, in the low halves of the lanes: at most 2^29 + 1, and 2^20. */
BWI_VECTOR void cut_in_two(bwi_integers digits[2], bwi_doubles value, const constants *with)
{
    const bwi_doubles rounder = bwi_vsplat(BWI_ROUNDER);
    const bwi_doubles high = bwi_vfma(value, with->inverse_radix, rounder);
    digits[0] =
        bwi_vas_integers(bwi_vadd(bwi_vfnma(bwi_vsub(high, rounder), with->radix, value), rounder));
    digits[1] = bwi_vas_integers(high);
}

/* sum + a[0] b[1] + a[1] b[0] */
BWI_VECTOR bwi_integers add_crosswise(bwi_integers sum, const bwi_integers *a,
                                      const bwi_integers *b)
{
    return bwi_vadd64(bwi_vadd64(sum, bwi_vmul_i32(a[0], b[1])), bwi_vmul_i32(a[1], b[0]));
}

/* Writes count / BWI_LANES + 1 sums. A place gets v0 and at most 6 products, each below 2^59 +
 * 2^30. */
BWI_VECTORIZED static void sum_places(place_sums *sums, const mixed_radix *v, size_t count,
                                      const constants *with)
{
    const bwi_doubles rounder = bwi_vsplat(BWI_ROUNDER);
    const bwi_integers *p = with->p0;
    const bwi_integers *q = with->p0_p1;
    bwi_integers before[3] = {0};
    for (size_t i = 0; i < count / BWI_LANES; i++, sums++) {
        bwi_integers a[2];
        bwi_integers b[2];
        cut_in_two(a, v->v1[i], with);
        cut_in_two(b, v->v2[i], with);
        const bwi_integers zero = bwi_vsplat64(0);
        const bwi_integers v0 =
            bwi_vsub64(bwi_vas_integers(bwi_vadd(v->v0[i], rounder)), bwi_vas_integers(rounder));
        const bwi_integers place0 =
            bwi_vadd64(bwi_vadd64(v0, bwi_vmul_i32(a[0], p[0])), bwi_vmul_i32(b[0], q[0]));
        const bwi_integers place1 = add_crosswise(add_crosswise(zero, a, p), b, q);
        const bwi_integers place2 = add_crosswise(bwi_vmul_i32(a[1], p[1]), b, q + 1);
        const bwi_integers place3 = add_crosswise(zero, b, q + 2);
        const bwi_integers upper =
            bwi_vadd64(place2, bwi_vslide64(bwi_vmul_i32(b[1], q[3]), &before[0]));
        bwi_vstore_integers(sums->even, bwi_vadd64(place0, bwi_vslide64(upper, &before[1])));
        bwi_vstore_integers(sums->odd, bwi_vadd64(place1, bwi_vslide64(place3, &before[2])));
    }
    *sums =
        (place_sums){.even = {(int64_t)bwi_vfirst64(before[1]), (int64_t)bwi_vfirst64(before[0])},
                     .odd = {(int64_t)bwi_vfirst64(before[2])}};
}

static size_t task_end(const recombining *work, size_t task)
{
    return FLINT_MIN((task + 1) * TASK_LIMBS, work->limbs);
}

static void recombine_chunks(void *data, size_t index, uint32_t worker)
{
    (void)worker;
    const recombining *work = data;
    const bwi_points *points = &work->points[index / work->tasks_per_number];
    const int32_t radix = work->transform->radix;
    const size_t end = task_end(work, index % work->tasks_per_number);
    int32_t *tail = work->tails + index * TAIL_DIGITS;
    mixed_radix v;
    _Alignas(64) place_sums sums[CHUNK_LIMBS / BWI_LANES + 1];
    int32_t digits[2 * CHUNK_LIMBS + VECTOR_DIGITS];
    for (size_t start = index % work->tasks_per_number * TASK_LIMBS; start < end;
         start += CHUNK_LIMBS) {
        const size_t count = FLINT_MIN(end - start, CHUNK_LIMBS);
        garner(&v, points, start, count, &work->with);
        sum_places(sums, &v, count, &work->with);
        for (int i = 0; i < TAIL_DIGITS / 2; i++) {
            sums[0].even[i] += tail[2 * i];
            sums[0].odd[i] += tail[2 * i + 1];
        }
        carry(digits, sums, count / BWI_LANES + 1, radix);
        memcpy(points->rows[0] + start, digits, 2 * count * sizeof *digits);
        memcpy(tail, digits + 2 * count, TAIL_DIGITS * sizeof *digits);
    }
}

static bwi_balanced add_recombined_tails(const recombining *work, size_t number)
{
    const bwi_balanced sum = {(int32_t *)work->points[number].rows[0],
                              2 * work->limbs + TAIL_DIGITS};
    if (work->transform->job->status != BW_OK)
        return bwi_balanced_of(sum.digits, 0);
    memset(sum.digits + 2 * work->limbs, 0, TAIL_DIGITS * sizeof *sum.digits);
    const int32_t *tail = work->tails + number * work->tasks_per_number * TAIL_DIGITS;
    for (size_t task = 0; task < work->tasks_per_number; task++, tail += TAIL_DIGITS)
        bwi_balanced_add_at(sum, 2 * task_end(work, task), tail, TAIL_DIGITS,
                            work->transform->radix);
    return bwi_balanced_of(sum.digits, sum.length);
}

static void recombine(const bwi_transform *transform, bwi_balanced *numbers,
                      const bwi_points *points, size_t count)
{
    recombining work = {.transform = transform,
                        .points = points,
                        .limbs = (transform->limbs + BWI_LANES - 1) / BWI_LANES * BWI_LANES};
    work.tasks_per_number = (work.limbs + TASK_LIMBS - 1) / TASK_LIMBS;
    work.tails = bwi_new(count * work.tasks_per_number, TAIL_DIGITS * sizeof *work.tails);
    set_constants(&work.with, transform);
    bwi_job_run(transform->job, transform->workers, count * work.tasks_per_number, recombine_chunks,
                &work);
    for (size_t i = 0; i < count; i++)
        numbers[i] = add_recombined_tails(&work, i);
    bwi_free(work.tails);
}

#endif

#endif
