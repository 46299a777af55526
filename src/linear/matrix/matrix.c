#include "linear/matrix/matrix.h"

#include "base/context.h"
#include "base/memory.h"
#include "linear/matrix/dense.h"
#include "linear/matrix/matrix_plan.h"
#include "linear/system.h"
#include "linear/table/state_vector.h"

/* The names are those of matrix_plan.h. */
typedef struct {
    const bwi_system *system;
    uint32_t class_index;
    bool symmetric;
    bwi_dense square;     /* B to a power of two */
    bwi_dense transposed; /* its transpose, unless it is symmetric */
    bwi_dense vector;
    bwi_dense spare_square, spare_vector;
    bwi_dense_job job;
} power;

/* Sets a row to what `steps` steps make of weights on a class. */
static bw_status step_into_row(bwi_dense *matrix, size_t row, bwi_front *front, uint64_t steps,
                               bw_context *context)
{
    const bw_status status = bwi_fronts_advance(front, &steps, 1, context);
    mpz_t value;
    mpz_init(value);
    for (uint32_t i = front->window.low; i < front->window.high && status == BW_OK; i++) {
        bwi_front_get(value, front, i);
        bwi_dense_set(matrix, row, i, value);
    }
    mpz_clear(value);
    bwi_front_clear(front);
    return status;
}

/* Makes v, and B from its columns. */
static bw_status build(power *p)
{
    const bwi_system *system = p->system;
    const size_t size = p->square.rows;
    bw_context *context = p->job.context;
    bwi_stepper stepper;
    bwi_stepper_init(&stepper, system);
    const bwi_layout layout = bwi_layout_choose(system, &stepper.profile, 64, p->square.modulus);
    bwi_front front;
    bwi_front_init(&front, &stepper, &layout, 0, system->start);
    bw_status status = step_into_row(&p->vector, 0, &front, p->class_index, context);
    uint32_t *unit = bwi_new(size, sizeof *unit);
    for (size_t column = 0; column < size && status == BW_OK; column++) {
        unit[column] = 1;
        bwi_front_init(&front, &stepper, &layout, p->class_index, unit);
        unit[column] = 0;
        status = step_into_row(&p->transposed, column, &front, system->period, context);
        if (status == BW_OK && column % 256 == 255)
            status = bwi_progress(context, "building the matrix", (double)column / (double)size);
    }
    bwi_free(unit);
    bwi_stepper_clear(&stepper);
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
        BWI_TRY(bwi_dense_multiply(&p->spare_vector, vector, matrix, false, &p->job));
        bwi_dense_swap(vector, &p->spare_vector);
    }
    return BW_OK;
}

/* Every power of a symmetric matrix is symmetric. */
static bw_status square(power *p)
{
    BWI_TRY(bwi_dense_multiply(&p->spare_square, &p->square, transpose_of_square(p), p->symmetric,
                               &p->job));
    bwi_dense_swap(&p->square, &p->spare_square);
    if (!p->symmetric)
        bwi_dense_transpose(&p->transposed, &p->square);
    return BW_OK;
}

/* Does all of a plan but its vector products. Whatever it returns, the power must be cleared. */
static bw_status power_init(power *p, const bwi_system *system, const mpz_t k, mpz_srcptr modulus,
                            const bwi_matrix_plan *plan, bw_context *context)
{
    mpz_t q;
    mpz_init(q);
    *p = (power){
        .system = system,
        .class_index = (uint32_t)mpz_fdiv_q_ui(q, k, system->period),
        .job = {.context = context, .total_seconds = plan->work_seconds},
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
        status = bwi_dense_multiply(&dot, &ends, &p->vector, false, &p->job);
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
    const bwi_matrix_plan plan = bwi_matrix_plan_for(system, k, modulus, true, context->threads);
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
    const bwi_matrix_plan plan = bwi_matrix_plan_for(system, k, modulus, false, context->threads);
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
