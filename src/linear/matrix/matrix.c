/* How a power of the matrix is made. With k = q period + r, B is the matrix of one period on class
 * r, and v is A^r start. The low bits of q each cost a squaring, and a product with v if set. What
 * is left of q counts products of the last square with a vector, each n times cheaper. */
#include "linear/matrix/matrix.h"

#include <float.h>

#include "base/memory.h"
#include "linear/matrix/dense.h"
#include "linear/table/state_vector.h"
#include "linear/tuning.h"

/* ---- The plan ---- */

/* Squarings further than this from the last are taken to cost the same. */
enum { GROWING_LEVELS = 40 };

typedef struct {
    mp_bitcnt_t squarings;
    uint64_t vector_products; /* q >> squarings */
    double work_seconds;      /* on one thread */
    bwi_cost cost;
} power_plan;

typedef struct {
    double size; /* of the class */
    double bits; /* of B^q, unreduced */
    mpz_srcptr modulus;
    bool is_slow; /* so that smaller powers are nearly as large */
    bool symmetric, both_ends;
} problem;

/* A guess, for the cost alone: an edge and its opposite cancel in this sum. */
static bool looks_symmetric(const bwi_system *system)
{
    uint64_t sum = 0;
    for (uint64_t i = 0; i < system->states; i++) {
        for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++) {
            const uint64_t j = system->sources[e];
            sum += (i - j) * (i * j + 1) * (i ^ j) * (i + j);
        }
    }
    return sum == 0;
}

/* The size of the entries of B to a fraction of the power q. */
static double bits_at(const problem *p, double fraction)
{
    const double bits = p->is_slow ? p->bits : p->bits * fraction;
    return p->modulus == NULL ? bits : fmin(bits, (double)mpz_sizeinbase(p->modulus, 2));
}

static double entry_seconds(const problem *p, double fraction, double other_fraction)
{
    return bwi_dense_entry_seconds(p->size, bits_at(p, fraction), bits_at(p, other_fraction),
                                   p->modulus);
}

/* A squaring of B to that fraction of q, and half the time a product with the vector. */
static double level_seconds(const problem *p, double fraction)
{
    const double entries = p->symmetric ? p->size * (p->size + 1) / 2 : p->size * p->size;
    return (entries + p->size / 2) * entry_seconds(p, fraction, fraction);
}

static double finish_seconds(const problem *p, double products, double fraction)
{
    const double mean_fraction = p->both_ends ? 0.25 : 0.5;
    return products * p->size * entry_seconds(p, fraction, mean_fraction) +
           (p->both_ends ? entry_seconds(p, 0.5, 0.5) : 0);
}

static double peak_bytes(const problem *p, double fraction)
{
    if (p->modulus != NULL && mpz_fits_ulong_p(p->modulus))
        return 8 * p->size * (3 * p->size + 16);
    const double matrices = p->symmetric ? 2 : 3;
    /* Besides three vectors, GMP's products take scratch of several times their size. */
    return p->size * p->size *
               (matrices * (BWI_MPZ_BYTES + bits_at(p, fraction) / 8) + BWI_MPZ_BYTES) +
           (3 * p->size + 12) * (BWI_MPZ_BYTES + bits_at(p, p->both_ends ? 0.6 : 1) / 8);
}

/* Tries each number of top bits of q for the vector, from the most to the fewest. */
static power_plan cheapest_plan(const problem *p, const mpz_t q)
{
    const mp_bitcnt_t length = mpz_sizeinbase(q, 2);
    long exponent = 0;
    const double mantissa = mpz_sgn(q) == 0 ? 1 : mpz_get_d_2exp(&exponent, q);
    const mp_bitcnt_t first = length > GROWING_LEVELS ? length - GROWING_LEVELS : 0;
    double fraction = ldexp(1 / mantissa, (int)((long)first - exponent));
    double squaring_seconds = (double)first * level_seconds(p, fraction);
    power_plan best = {.work_seconds = INFINITY, .cost = {INFINITY, 0}};
    mpz_t top;
    mpz_init(top);
    for (mp_bitcnt_t squarings = first; squarings < length; squarings++) {
        if (length - squarings <= BWI_MOST_VECTOR_BITS) {
            mpz_tdiv_q_2exp(top, q, squarings);
            const double seconds = squaring_seconds + finish_seconds(p, mpz_get_d(top), fraction);
            if (seconds < best.work_seconds)
                best = (power_plan){
                    squarings, mpz_get_ui(top), seconds, {seconds, peak_bytes(p, fraction)}};
        }
        squaring_seconds += level_seconds(p, fraction);
        fraction *= 2;
    }
    mpz_clear(top);
    return best;
}

/* For a system that has states. With `both_ends`, half of the vector products go to the end
 * weights, so that numbers reach half their size. */
static power_plan plan_for(const bwi_system *system, const mpz_t k, mpz_srcptr modulus,
                           bool both_ends, uint32_t threads)
{
    mpz_t q;
    mpz_init(q);
    const uint32_t last_class = (uint32_t)mpz_fdiv_q_ui(q, k, system->period);
    const bool is_word = modulus != NULL && mpz_fits_ulong_p(modulus);
    const double steps = mpz_sizeinbase(k, 2) < DBL_MAX_EXP ? mpz_get_d(k) : INFINITY;
    const double slow_bits =
        is_word ? INFINITY : bwi_system_slow_bits(system, (double)mpz_sizeinbase(k, 2));
    const problem p = {
        .size = bwi_class_size(system, last_class),
        .bits = is_word ? 64 : fmin(bwi_system_bits(system, steps), slow_bits),
        .is_slow = isfinite(slow_bits),
        .modulus = modulus,
        .symmetric = looks_symmetric(system),
        .both_ends = both_ends,
    };
    power_plan plan = cheapest_plan(&p, q);
    mpz_clear(q);
    plan.cost.seconds /=
        fmin(bwi_useful_workers(threads, level_seconds(&p, 1.0 / 16)), fmax(1, p.size));

    /* Each column of B is a table of one period. */
    const double size = (double)bwi_system_edges(system) + system->states;
    const double period_bytes =
        system->period * log2(2 + (double)bwi_system_longest_row(system)) / 8;
    plan.cost.seconds += size * BWI_PREPARE_SECONDS +
                         p.size * (size * BWI_RUN_EDGE_SECONDS + p.size * BWI_READ_SECONDS);
    plan.cost.bytes +=
        system->states * 40.0 + (double)system->states / system->period * (128 + period_bytes);
    plan.cost.bytes *= BWI_MEMORY_MARGIN;
    if (bits_at(&p, 1) > BWI_MAX_BITS || size > BWI_MAX_TABLE_EDGES)
        plan.cost.seconds = INFINITY;
    return plan;
}

bwi_cost bwi_matrix_term_cost(const bwi_system *system, const mpz_t k, mpz_srcptr modulus,
                              uint32_t threads)
{
    if (system->states == 0)
        return (bwi_cost){0, 0};
    return plan_for(system, k, modulus, true, threads).cost;
}

bwi_cost bwi_matrix_vector_cost(const bwi_system *system, const mpz_t k, mpz_srcptr modulus,
                                uint32_t threads)
{
    if (system->states == 0)
        return (bwi_cost){0, 0};
    return plan_for(system, k, modulus, false, threads).cost;
}

/* ---- The power ---- */

typedef struct {
    const bwi_system *system;
    uint32_t class_index;
    bool symmetric;
    bwi_dense square;     /* B to a power of two */
    bwi_dense transposed; /* its transpose, unless it is symmetric */
    bwi_dense vector;
    bwi_dense spare_square, spare_vector;
    bwi_job job;
    double work_seconds;
} power;

/* Sets a row to what a vector becomes in so many steps. */
static bw_status step_into_row(bwi_dense *matrix, size_t row, bwi_state_vector *stepped,
                               uint64_t steps, bwi_job *job)
{
    BWI_TRY(bwi_state_vector_advance(stepped, steps, job));
    mpz_t value;
    mpz_init(value);
    for (uint32_t i = stepped->window.low; i < stepped->window.high; i++) {
        bwi_state_vector_get(value, stepped, i);
        bwi_dense_set(matrix, row, i, value);
    }
    mpz_clear(value);
    return bwi_job_advance(job, (double)matrix->columns * BWI_READ_SECONDS,
                           (double)row / (double)matrix->rows);
}

/* Makes v, and B from its columns. */
static bw_status build(power *p)
{
    const bwi_system *system = p->system;
    const size_t size = p->square.rows;
    bwi_job job = bwi_job_of(p->job.context, "building the matrix");
    bwi_state_vector stepped;
    bwi_state_vector_init(&stepped, system, 64, p->square.modulus);
    bwi_state_vector_start(&stepped, 0, system->start);
    bw_status status = step_into_row(&p->vector, 0, &stepped, p->class_index, &job);
    uint32_t *unit = bwi_new(size, sizeof *unit);
    for (size_t column = 0; column < size && status == BW_OK; column++) {
        unit[column] = 1;
        bwi_state_vector_start(&stepped, p->class_index, unit);
        unit[column] = 0;
        status = step_into_row(&p->transposed, column, &stepped, system->period, &job);
    }
    bwi_free(unit);
    bwi_state_vector_clear(&stepped);
    bwi_dense_transpose(&p->square, &p->transposed);
    p->symmetric = bwi_dense_is_symmetric(&p->square);
    return status;
}

static const bwi_dense *transpose_of_square(const power *p)
{
    return p->symmetric ? &p->square : &p->transposed;
}

static bw_status apply(bwi_dense *vector, const bwi_dense *matrix, uint64_t times, power *p)
{
    for (uint64_t i = 0; i < times; i++) {
        BWI_TRY(
            bwi_dense_multiply(&p->spare_vector, vector, matrix, false, &p->job, p->work_seconds));
        bwi_dense_swap(vector, &p->spare_vector);
    }
    return BW_OK;
}

/* Every power of a symmetric matrix is symmetric. */
static bw_status square(power *p)
{
    BWI_TRY(bwi_dense_multiply(&p->spare_square, &p->square, transpose_of_square(p), p->symmetric,
                               &p->job, p->work_seconds));
    bwi_dense_swap(&p->square, &p->spare_square);
    if (!p->symmetric)
        bwi_dense_transpose(&p->transposed, &p->square);
    return BW_OK;
}

/* Does all of a plan but its vector products. Whatever it returns, the power must be cleared. */
static bw_status power_init(power *p, const bwi_system *system, const mpz_t k, mpz_srcptr modulus,
                            const power_plan *plan, bw_context *context)
{
    mpz_t q;
    mpz_init(q);
    *p = (power){
        .system = system,
        .class_index = (uint32_t)mpz_fdiv_q_ui(q, k, system->period),
        .job = bwi_job_of(context, "raising the matrix to a power"),
        .work_seconds = plan->work_seconds,
    };
    const size_t size = bwi_class_size(system, p->class_index);
    bwi_dense_init(&p->square, size, size, modulus);
    bwi_dense_init(&p->transposed, size, size, modulus);
    bwi_dense_init(&p->spare_square, size, size, modulus);
    bwi_dense_init(&p->vector, 1, size, modulus);
    bwi_dense_init(&p->spare_vector, 1, size, modulus);
    bw_status status = build(p);
    for (mp_bitcnt_t bit = 0; bit < plan->squarings && status == BW_OK; bit++) {
        status = apply(&p->vector, &p->square, (uint64_t)mpz_tstbit(q, bit), p);
        if (status == BW_OK)
            status = square(p);
    }
    mpz_clear(q);
    return status;
}

static void power_clear(power *p)
{
    bwi_dense_clear(&p->square);
    bwi_dense_clear(&p->transposed);
    bwi_dense_clear(&p->spare_square);
    bwi_dense_clear(&p->vector);
    bwi_dense_clear(&p->spare_vector);
}

static bw_status meet_the_ends(mpz_t term, power *p, uint64_t products)
{
    bwi_dense ends, dot;
    bwi_dense_init(&ends, 1, p->vector.columns, p->vector.modulus);
    bwi_dense_init(&dot, 1, 1, p->vector.modulus);
    for (size_t i = 0; i < ends.columns; i++) {
        mpz_set_ui(term, p->system->end[p->system->class_first[p->class_index] + i]);
        bwi_dense_set(&ends, 0, i, term);
    }
    bw_status status = apply(&p->vector, &p->square, products / 2, p);
    if (status == BW_OK)
        status = apply(&ends, transpose_of_square(p), products - products / 2, p);
    if (status == BW_OK)
        status = bwi_dense_multiply(&dot, &ends, &p->vector, false, &p->job, p->work_seconds);
    bwi_dense_get(term, &dot, 0, 0);
    bwi_dense_clear(&ends);
    bwi_dense_clear(&dot);
    return status;
}

static bool is_empty_at(const bwi_system *system, const mpz_t k)
{
    return system->states == 0 ||
           bwi_class_size(system, (uint32_t)mpz_fdiv_ui(k, system->period)) == 0;
}

bw_status bwi_matrix_term(mpz_t term, const bwi_system *system, const mpz_t k, mpz_srcptr modulus,
                          bw_context *context)
{
    if (is_empty_at(system, k)) {
        mpz_set_ui(term, 0);
        return BW_OK;
    }
    const power_plan plan = plan_for(system, k, modulus, true, context->threads);
    BWI_TRY(bwi_admit(context, plan.cost, "the matrix power"));
    power p;
    bw_status status = power_init(&p, system, k, modulus, &plan, context);
    if (status == BW_OK)
        status = meet_the_ends(term, &p, plan.vector_products);
    power_clear(&p);
    return status;
}

bw_status bwi_matrix_vector(fmpz *vector, const bwi_system *system, const mpz_t k,
                            mpz_srcptr modulus, bw_context *context)
{
    for (uint32_t state = 0; state < system->states; state++)
        fmpz_zero(vector + state);
    if (is_empty_at(system, k))
        return BW_OK;
    const power_plan plan = plan_for(system, k, modulus, false, context->threads);
    BWI_TRY(bwi_admit(context, plan.cost, "the matrix power"));
    power p;
    bw_status status = power_init(&p, system, k, modulus, &plan, context);
    if (status == BW_OK)
        status = apply(&p.vector, &p.square, plan.vector_products, &p);
    mpz_t value;
    mpz_init(value);
    for (size_t i = 0; i < p.vector.columns && status == BW_OK; i++) {
        bwi_dense_get(value, &p.vector, 0, i);
        fmpz_set_mpz(vector + system->class_first[p.class_index] + i, value);
    }
    mpz_clear(value);
    power_clear(&p);
    return status;
}
