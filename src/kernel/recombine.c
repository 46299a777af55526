/* From residues to digits. Garner's form of the Chinese remainder theorem gives a coefficient as
 * v0 + p0 v1 + p0 p1 v2, with each v reduced. That is at most half the primes' product and a hair,
 * so it is the true value: see BWI_MAX_SUMMED_PRODUCTS. */
#include <string.h>

#include "core/memory.h"
#include "core/wide.h"
#include "kernel/carry.h"
#include "kernel/field.h"
#include "kernel/transform.h"
#include "kernel/truncated.h"

#if BWI_HAVE_AVX2

/* Each chunk is carried on its own. It is below radix^5 times its length, so what it leaves to the
 * next fits the tail. */
enum { CHUNK_LIMBS = 512, CHUNKS_PER_TASK = 16, TAIL_DIGITS = 8 };

typedef struct {
    bwi_field fields[BWI_PRIME_COUNT];
    /* v_i is the sum of factors[i][j] v_j for j < i, and of factors[i][i] times residue i. */
    __m256d factors[BWI_PRIME_COUNT][BWI_PRIME_COUNT];
    __m256i p0[2], p0_p1[4]; /* in digits */
    __m256d radix, inverse_radix;
} constants;

typedef struct {
    constants with;
    const bwi_transform *transform;
    const bwi_points *points;
    size_t limbs, chunks, tasks_per_number;
    int32_t *tails;
} job;

BWI_VECTOR __m256d product_of(__m256d a, __m256d b, bwi_field field)
{
    return bwi_reduce(bwi_times(a, b, field), field);
}

BWI_AVX2 static void set_constants(constants *with, const bwi_transform *transform)
{
    const bwi_prime *primes = bwi_primes();
    const int depth = transform->block_depth + bwi_depth_of(transform->blocks);
    for (int i = 0; i < BWI_PRIME_COUNT; i++) {
        const bwi_field field = with->fields[i] = bwi_field_of(primes[i].p);
        __m256d factor = _mm256_set1_pd(1);
        for (int j = i - 1; j >= 0; j--) {
            factor = product_of(factor, _mm256_set1_pd(primes[i].inverse_of[j]), field);
            with->factors[i][j] = -factor;
        }
        /* The backward transform multiplies by 2^depth, whose inverse is (1 - p) / 2^depth. */
        const double inverse = (1 - primes[i].p) / (double)((size_t)1 << depth);
        with->factors[i][i] = product_of(factor, _mm256_set1_pd(inverse), field);
    }
    const uint64_t radix = (uint64_t)transform->radix;
    const uint64_t p0 = (uint64_t)primes[0].p;
    with->p0[0] = _mm256_set1_epi64x((int64_t)(p0 % radix));
    with->p0[1] = _mm256_set1_epi64x((int64_t)(p0 / radix));
    bwi_u128 rest = (bwi_u128)p0 * (uint64_t)primes[1].p;
    for (int i = 0; i < 4; i++, rest /= radix)
        with->p0_p1[i] = _mm256_set1_epi64x((int64_t)(rest % radix));
    with->radix = _mm256_set1_pd((double)radix);
    with->inverse_radix = _mm256_set1_pd(1 / (double)radix);
}

/* From residues up to p to v0, v1 and v2, in place. No sum passes 2p. */
BWI_AVX2 static void garner(double *const rows[BWI_PRIME_COUNT], size_t count,
                            const constants *with)
{
    const bwi_field *f = with->fields;
    double *r0 = rows[0];
    double *r1 = rows[1];
    double *r2 = rows[2];
    for (size_t i = 0; i < count; i += 4) {
        const __m256d v0 = product_of(_mm256_load_pd(r0 + i), with->factors[0][0], f[0]);
        _mm256_store_pd(r0 + i, v0);
        _mm256_store_pd(r1 + i, bwi_times(_mm256_load_pd(r1 + i), with->factors[1][1], f[1]));
        _mm256_store_pd(r2 + i, bwi_times(_mm256_load_pd(r2 + i), with->factors[2][2], f[2]));
    }
    for (size_t i = 0; i < count; i += 4) {
        const __m256d v0 = _mm256_load_pd(r0 + i);
        const __m256d v1 =
            bwi_reduce(_mm256_load_pd(r1 + i) + bwi_times(v0, with->factors[1][0], f[1]), f[1]);
        const __m256d known = _mm256_load_pd(r2 + i) + bwi_times(v0, with->factors[2][0], f[2]);
        _mm256_store_pd(r1 + i, v1);
        _mm256_store_pd(r2 + i, bwi_reduce(known + bwi_times(v1, with->factors[2][1], f[2]), f[2]));
    }
}

/* Two digits of a reduced value, in the low halves of the lanes: at most 2^29 + 1, and 2^20. */
BWI_VECTOR void cut_in_two(__m256i digits[2], __m256d value, const constants *with)
{
    const __m256d rounder = _mm256_set1_pd(BWI_ROUNDER);
    const __m256d high = _mm256_fmadd_pd(value, with->inverse_radix, rounder);
    digits[0] = _mm256_castpd_si256(_mm256_fnmadd_pd(high - rounder, with->radix, value) + rounder);
    digits[1] = _mm256_castpd_si256(high);
}

/* Moves sums up a limb. *before is the last result of the rotation, and becomes this one. */
BWI_VECTOR __m256i move_up(__m256i sums, __m256i *before)
{
    const __m256i rotated = _mm256_permute4x64_epi64(sums, 0x93);
    const __m256i moved = _mm256_blend_epi32(rotated, *before, 0x03);
    *before = rotated;
    return moved;
}

/* Writes count / 4 + 1 sums. A place gets v0 and at most 12 products, each below 2^59 + 2^30. */
BWI_AVX2 static void sum_places(bwi_sums *sums, double *const rows[BWI_PRIME_COUNT], size_t count,
                                const constants *with)
{
    const __m256d rounder = _mm256_set1_pd(BWI_ROUNDER);
    const __m256i *p = with->p0;
    const __m256i *q = with->p0_p1;
    __m256i before[3] = {{0}, {0}, {0}};
    for (size_t i = 0; i < count; i += 4, sums++) {
        __m256i a[2];
        __m256i b[2];
        cut_in_two(a, _mm256_load_pd(rows[1] + i), with);
        cut_in_two(b, _mm256_load_pd(rows[2] + i), with);
        const __m256i v0 = _mm256_castpd_si256(_mm256_load_pd(rows[0] + i) + rounder) -
                           _mm256_castpd_si256(rounder);
        const __m256i place0 = v0 + _mm256_mul_epi32(a[0], p[0]) + _mm256_mul_epi32(b[0], q[0]);
        const __m256i place1 = _mm256_mul_epi32(a[0], p[1]) + _mm256_mul_epi32(a[1], p[0]) +
                               _mm256_mul_epi32(b[0], q[1]) + _mm256_mul_epi32(b[1], q[0]);
        const __m256i place2 = _mm256_mul_epi32(a[1], p[1]) + _mm256_mul_epi32(b[0], q[2]) +
                               _mm256_mul_epi32(b[1], q[1]);
        const __m256i place3 = _mm256_mul_epi32(b[0], q[3]) + _mm256_mul_epi32(b[1], q[2]);
        const __m256i upper = place2 + move_up(_mm256_mul_epi32(b[1], q[3]), &before[0]);
        _mm256_store_si256((__m256i *)sums->even, place0 + move_up(upper, &before[1]));
        _mm256_store_si256((__m256i *)sums->odd, place1 + move_up(place3, &before[2]));
    }
    *sums = (bwi_sums){.even = {before[1][0], before[0][0]}, .odd = {before[2][0]}};
}

static void recombine_chunks(void *data, size_t index, uint32_t worker)
{
    (void)worker;
    const job *work = data;
    const size_t number = index / work->tasks_per_number;
    const size_t first = index % work->tasks_per_number * CHUNKS_PER_TASK;
    double *const *whole = work->points[number].rows;
    bwi_sums sums[CHUNK_LIMBS / 4 + 1];
    int32_t digits[2 * CHUNK_LIMBS + TAIL_DIGITS];
    for (size_t chunk = first; chunk < first + CHUNKS_PER_TASK && chunk < work->chunks; chunk++) {
        const size_t start = chunk * CHUNK_LIMBS;
        const size_t count = work->limbs - start < CHUNK_LIMBS ? work->limbs - start : CHUNK_LIMBS;
        double *const rows[] = {whole[0] + start, whole[1] + start, whole[2] + start};
        garner(rows, count, &work->with);
        sum_places(sums, rows, count, &work->with);
        bwi_carry(digits, sums, count / 4 + 1, work->transform->radix);
        memcpy(rows[0], digits, 2 * count * sizeof *digits);
        memcpy(work->tails + (number * work->chunks + chunk) * TAIL_DIGITS, digits + 2 * count,
               TAIL_DIGITS * sizeof *digits);
    }
}

void bwi_recombine(bwi_transform *transform, bwi_balanced *numbers, const bwi_points *points,
                   size_t count)
{
    job work = {.transform = transform, .points = points, .limbs = (transform->limbs + 3) / 4 * 4};
    work.chunks = (work.limbs + CHUNK_LIMBS - 1) / CHUNK_LIMBS;
    work.tasks_per_number = (work.chunks + CHUNKS_PER_TASK - 1) / CHUNKS_PER_TASK;
    work.tails = bwi_new(count * work.chunks, TAIL_DIGITS * sizeof *work.tails);
    set_constants(&work.with, transform);
    bwi_crew_run(transform->crew, transform->workers, count * work.tasks_per_number,
                 recombine_chunks, &work);
    for (size_t i = 0; i < count; i++) {
        const bwi_balanced sum = {(int32_t *)points[i].rows[0], 2 * work.limbs + TAIL_DIGITS};
        numbers[i] = (bwi_balanced){sum.digits, 0};
        if (transform->crew->status != BW_OK)
            continue;
        memset(sum.digits + 2 * work.limbs, 0, TAIL_DIGITS * sizeof *sum.digits);
        for (size_t chunk = 0; chunk < work.chunks; chunk++) {
            const size_t end = chunk + 1 < work.chunks ? (chunk + 1) * CHUNK_LIMBS : work.limbs;
            bwi_balanced_add_at(sum, 2 * end, work.tails + (i * work.chunks + chunk) * TAIL_DIGITS,
                                TAIL_DIGITS, transform->radix);
        }
        numbers[i] = bwi_balanced_of(sum.digits, sum.length);
    }
    bwi_free(work.tails);
}

#endif
