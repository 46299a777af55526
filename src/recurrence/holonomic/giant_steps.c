#include "recurrence/holonomic/giant_steps.h"

#include "arith/ring/block_products.h"

/* More memory than this is not taken for the sake of speed. */
#define MOST_SAMPLE_BYTES 1e9
/* Nor is a quicker way looked for, if baby steps take less. */
#define LEAST_GIANT_SECONDS (10 * BWI_QUICK_SECONDS)

/* ---- Baby steps ---- */

/* The denominator stands in the corner of one more row and column. NULL for a zero. */
static const fmpz_poly_struct *entry_of(const bwi_rational_matrix *matrix, slong row, slong column)
{
    const slong rows = bwi_rows_of(matrix), columns = bwi_columns_of(matrix);
    if (row == rows || column == columns)
        return row == rows && column == columns ? matrix->denominator : NULL;
    const fmpz_poly_struct *entry = fmpz_poly_mat_entry(matrix->numerator, row, column);
    return fmpz_poly_is_zero(entry) ? NULL : entry;
}

typedef struct {
    size_t rows, entries, degree;
} matrix_shape;

static matrix_shape shape_of(const bwi_rational_matrix *matrix)
{
    matrix_shape shape = {(size_t)bwi_rows_of(matrix), 0, 0};
    for (slong i = 0; i <= bwi_rows_of(matrix); i++)
        for (slong j = 0; j <= bwi_columns_of(matrix); j++) {
            const fmpz_poly_struct *entry = entry_of(matrix, i, j);
            if (entry != NULL) {
                shape.entries++;
                shape.degree = FLINT_MAX(shape.degree, (size_t)fmpz_poly_degree(entry));
            }
        }
    return shape;
}

void bwi_matrix_values_init(bwi_matrix_values *values, const bwi_rational_matrix *matrix,
                            uint64_t points, const bwi_ring *ring)
{
    const matrix_shape shape = shape_of(matrix);
    const size_t rows = shape.rows, entries = shape.entries;
    const size_t degree = FLINT_MIN(shape.degree, points - 1);
    *values = (bwi_matrix_values){matrix,
                                  ring,
                                  rows,
                                  entries,
                                  degree,
                                  .row_first = bwi_new(rows + 2, sizeof(size_t)),
                                  .sources = bwi_new(entries, sizeof(uint32_t)),
                                  .differences = bwi_ring_vector(entries * (degree + 1), ring),
                                  .product = bwi_ring_vector(rows + 1, ring)};
    for (size_t i = 0, e = 0; i <= rows; values->row_first[++i] = e)
        for (slong j = 0; j <= bwi_columns_of(matrix); j++)
            if (entry_of(matrix, (slong)i, j) != NULL)
                values->sources[e++] = (uint32_t)j;
}

void bwi_matrix_values_clear(bwi_matrix_values *values)
{
    bwi_free(values->row_first);
    bwi_free(values->sources);
    bwi_free(values->differences);
    bwi_free(values->product);
}

void bwi_matrix_values_seek(bwi_matrix_values *values, uint64_t at, uint64_t stride)
{
    const bwi_ring *ring = values->ring;
    BWI_TEMPORARY(bwi_fmpz_vec, table, (slong)values->degree + 1);
    BWI_TEMPORARY(fmpz, t);
    values->at = at;
    values->stride = stride;
    for (size_t i = 0; i <= values->rows; i++)
        for (size_t e = values->row_first[i]; e < values->row_first[i + 1]; e++) {
            const fmpz_poly_struct *entry = entry_of(values->matrix, (slong)i, values->sources[e]);
            const size_t length = FLINT_MIN((size_t)entry->length, values->degree + 1);
            fmpz_set_ui(t, at);
            for (size_t j = 0; j < length; j++, fmpz_add_ui(t, t, stride))
                fmpz_poly_evaluate_fmpz(table->at + j, entry, t);
            for (size_t j = 0; j < length; j++) {
                bwi_ring_set_fmpz(values->differences + (j * values->entries + e) * ring->width,
                                  table->at + j, ring);
                for (size_t later = length - 1; later > j; later--)
                    fmpz_sub(table->at + later, table->at + later, table->at + later - 1);
            }
        }
}

static void take_baby_steps(ulong *vector, bwi_matrix_values *values, uint64_t steps,
                            double seconds, bwi_job *job)
{
    for (uint64_t i = 0; i < steps; i++) {
        bwi_matrix_values_apply(values->product, vector, values);
        bwi_ring_copy(vector, values->product, values->rows + 1, values->ring);
        if (bwi_job_advance(job, seconds, (double)i / (double)steps) != BW_OK)
            return;
    }
}

/* ---- Giant steps ---- */

typedef struct {
    ulong *vector;
    bwi_matrix_values *values;
} walker;

static void apply_block(void *data, const ulong *block)
{
    const walker *w = data;
    const bwi_ring *ring = w->values->ring;
    const size_t order = w->values->rows, row = order * ring->width;
    for (size_t i = 0; i < order; i++)
        ring->kernel->dot(w->values->product + i * ring->width, block + i * row, w->vector, order,
                          ring);
    bwi_ring_copy(w->vector, w->values->product, order, ring);
    bwi_ring_times(w->vector + row, w->vector + row, block + order * row, ring);
}

/* The next so many values, with their zeros. It moves on past them. */
static ulong *dense_values(bwi_matrix_values *values, size_t count)
{
    const bwi_ring *ring = values->ring;
    const size_t order = values->rows, elements = bwi_block_elements(order);
    ulong *dense = bwi_ring_vector(count * elements, ring);
    for (size_t t = 0; t < count; t++, bwi_matrix_values_next(values))
        for (size_t i = 0; i <= order; i++)
            for (size_t e = values->row_first[i]; e < values->row_first[i + 1]; e++) {
                const size_t place = i * order + (i < order ? values->sources[e] : 0);
                bwi_ring_copy(dense + (t * elements + place) * ring->width,
                              values->differences + e * ring->width, 1, ring);
            }
    return dense;
}

static void walk(walker *w, uint64_t steps, const bwi_step_plan *plan, bwi_job *job)
{
    bwi_matrix_values *values = w->values;
    const uint64_t end = values->at + steps, spacing = plan->spacing;
    while (spacing > 0 && end - values->at >= spacing && job->status == BW_OK) {
        const bwi_blocks blocks = {values->rows, values->degree, spacing,
                                   FLINT_MIN(plan->blocks, (end - values->at) / spacing)};
        const uint64_t next = values->at + blocks.count * spacing;
        BWI_FREED ulong *dense = dense_values(values, blocks.degree + 1);
        bwi_block_products(apply_block, w, dense, blocks, values->ring, job);
        bwi_matrix_values_seek(values, next, 1);
    }
    if (job->status == BW_OK)
        take_baby_steps(w->vector, values, end - values->at, plan->step_seconds, job);
}

/* ---- Whole periods: the values modulo W repeat after W steps, and constants after one ---- */

static void skip_periods(walker *w, const bwi_step_plan *plan, bwi_job *job)
{
    bwi_matrix_values *values = w->values;
    const bwi_ring *ring = values->ring;
    const size_t order = values->rows, width = ring->width, elements = bwi_block_elements(order);
    const uint64_t start = values->at;
    BWI_FREED ulong *power = bwi_ring_vector(elements, ring);
    BWI_FREED ulong *square = bwi_ring_vector(elements, ring);
    BWI_FREED ulong *column = bwi_ring_vector(order + 1, ring);
    for (size_t j = 0; j < FLINT_MAX(order, 1) && job->status == BW_OK; j++) {
        values->at = start;
        for (size_t i = 0; i <= order; i++)
            bwi_ring_set_word(column + i * width, i == j || i == order ? 1 : 0, ring);
        walk(&(walker){column, values}, plan->period, plan, job);
        for (size_t i = 0; i <= order; i++)
            bwi_ring_copy(power + (i * order + (i < order ? j : 0)) * width, column + i * width, 1,
                          ring);
    }
    const double seconds = bwi_block_multiply_seconds((double)order, ring->modulus);
    for (uint64_t periods = plan->steps / plan->period;; periods /= 2) {
        if (periods % 2 == 1)
            apply_block(w, power);
        if (periods == 1 || bwi_job_advance(job, seconds, job->fraction) != BW_OK)
            break;
        bwi_block_multiply(square, power, power, order, column, ring);
        BWI_SWAP(ulong *, power, square);
    }
    values->at = start + plan->steps / plan->period * plan->period;
}

void bwi_take_steps(ulong *vector, bwi_matrix_values *values, const bwi_step_plan *plan,
                    bwi_job *job)
{
    walker w = {.values = values};
    w.vector = vector;
    if (plan->period > 0)
        skip_periods(&w, plan, job);
    walk(&w, plan->period > 0 ? plan->steps % plan->period : plan->steps, plan, job);
}

/* ---- Choosing ---- */

static bool is_word(const bwi_working_modulus *modulus)
{
    return mpz_sgn(modulus->value) > 0 && mpz_fits_ulong_p(modulus->value);
}

double bwi_working_product_seconds(const bwi_working_modulus *modulus)
{
    return mpz_sgn(modulus->value) > 0 ? bwi_ring_times_seconds(modulus->value)
                                       : 3 * bwi_gmp_seconds(modulus->bits, modulus->bits);
}

static bwi_step_plan plan_baby_steps(matrix_shape shape, uint64_t steps,
                                     const bwi_working_modulus *modulus)
{
    /* A long product is one part multiplying and two reducing, which a row does only once. */
    enum { PARTS_OF_PRODUCT = 3 };
    const double entries = (double)shape.entries, rows = (double)shape.rows;
    const double length = (double)shape.degree + 1, words = modulus->bits / FLINT_BITS + 1;
    const double product = bwi_working_product_seconds(modulus);
    const double step =
        is_word(modulus)
            ? entries * length * BWI_RATE(operation) + (rows + 6) * product
            : (entries + 2 * (rows + 1)) * product / PARTS_OF_PRODUCT +
                  entries * length * (BWI_RATE(integer_call) / 3 + words * BWI_RATE(limb_sum));
    const double held = entries * fmin(length, (double)steps + 1);
    return (bwi_step_plan){
        steps, .step_seconds = step, .seek_seconds = held * (length + 4) * BWI_RATE(integer_call),
        .cost = {(double)steps * step, (held + 4 * rows + 16) * words * sizeof(ulong)}};
}

/* Where few integers are units, the blocks are made afresh from several starts. */
static bwi_step_plan plan_walk(matrix_shape shape, uint64_t steps,
                               const bwi_working_modulus *modulus, uint32_t threads)
{
    const bwi_step_plan baby = plan_baby_steps(shape, steps, modulus);
    bwi_step_plan best = baby;
    if (baby.cost.seconds < LEAST_GIANT_SECONDS || shape.degree == 0 ||
        modulus->bits > BWI_PRICED_MODULUS_BITS)
        return best;
    const double apply = bwi_block_multiply_seconds((double)shape.rows, modulus->value) /
                         (double)FLINT_MAX(shape.rows, 1);
    for (uint64_t s = 2; s * shape.degree <= 2 * (steps / s); s *= 2) {
        const uint64_t count = steps / s, starts = (count - 1) / FLINT_MAX(modulus->units, 1) + 1;
        const bwi_blocks blocks = {shape.rows, shape.degree, s, (count - 1) / starts + 1};
        bwi_cost cost = bwi_blocks_cost(blocks, modulus->value, threads);
        if (bwi_blocks_units(blocks) > modulus->units || cost.bytes > MOST_SAMPLE_BYTES)
            break;
        cost.seconds = (double)starts * (cost.seconds + baby.seek_seconds) + (double)count * apply +
                       (double)(steps % s) * baby.step_seconds;
        if (cost.seconds < best.cost.seconds) {
            best.spacing = s;
            best.blocks = blocks.count;
            best.cost = (bwi_cost){cost.seconds, cost.bytes + baby.cost.bytes};
        }
    }
    return best;
}

bwi_step_plan bwi_plan_steps(const bwi_rational_matrix *matrix, uint64_t steps,
                             const bwi_working_modulus *modulus, uint32_t threads)
{
    const matrix_shape shape = shape_of(matrix);
    const bwi_step_plan whole = plan_walk(shape, steps, modulus, threads);
    const uint64_t period = shape.degree == 0  ? 1
                            : is_word(modulus) ? mpz_get_ui(modulus->value)
                                               : BWI_UNLIMITED;
    if (period > steps / 2)
        return whole;
    bwi_step_plan powered = plan_walk(shape, period, modulus, threads);
    const double order = (double)shape.rows;
    const double square =
        order * order * (order * bwi_working_product_seconds(modulus) + BWI_RATE(integer_call));
    powered.steps = steps;
    powered.period = period;
    powered.cost.seconds =
        (order + 1) * powered.cost.seconds + log2((double)steps / (double)period) * square;
    powered.cost.bytes += 2 * (order * order + 1) * (modulus->bits / 8 + sizeof(ulong));
    return powered.cost.seconds < whole.cost.seconds ? powered : whole;
}
