/* The table's kernels for a system with weights: each row is a sum of products, reduced or rounded
 * once. */
#include "arith/ring/ring.h"
#include "linear/table/table.h"
#include "linear/tuning.h"

#include <float.h>

typedef struct {
    double middle, radius;
} float_ball;

/* A row that fills much of its span is a dot product with so many factors, 0 in the gaps. */
typedef struct {
    ulong *factors;
    bwi_window span;
} dense_row;

struct bwi_cell_vector {
    const bwi_layout *layout;
    bwi_cells cells;
    bwi_cell_array now, next; /* by position; a float_ball takes two words */
    bwi_window now_filled, next_filled;
    bwi_cell_array weights; /* by number, unless there are factors */
    void *factors;          /* by edge: words or doubles */
    dense_row *dense;       /* by state, for words */
    bwi_ring ring;

    /* The step in hand. */
    uint32_t first_row, first_source, tasks;
};

bwi_window bwi_dense_span(const bwi_system *system, uint32_t state)
{
    const size_t length = system->row_first[state + 1] - system->row_first[state];
    if (length < BWI_DENSE_ROW_EDGES)
        return (bwi_window){0, 0};
    bwi_window span = {UINT32_MAX, 0};
    for (size_t e = system->row_first[state]; e < system->row_first[state + 1]; e++)
        span = (bwi_window){FLINT_MIN(span.low, system->sources[e]),
                            FLINT_MAX(span.high, system->sources[e] + 1)};
    return span.high - span.low <= BWI_DENSE_ROW_SPAN * length ? span : (bwi_window){0, 0};
}

static void lay_out_words(bwi_cell_vector *vector)
{
    const bwi_system *system = vector->layout->system;
    const uint64_t *weights = vector->weights.items;
    bwi_ring_init(&vector->ring, vector->layout->modulus);
    ulong *factors = vector->factors = bwi_new(bwi_system_edges(system), sizeof *factors);
    vector->dense = bwi_new(system->states, sizeof(dense_row));
    for (uint32_t i = 0; i < system->states; i++) {
        const bwi_window span = bwi_dense_span(system, i);
        ulong *row = span.high == 0 ? NULL : bwi_new(span.high - span.low, sizeof *row);
        if (row != NULL)
            vector->dense[i] = (dense_row){row, span};
        for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++) {
            ulong *factor = row == NULL ? factors + e : row + (system->sources[e] - span.low);
            *factor = nmod_add(*factor, weights[system->edge_weights[e]], vector->ring.word);
        }
    }
}

/* Within 2^-52 of its size, for a ball of at least 64 bits in the range of normal doubles. */
static double nearest_double(const bwi_cell_array *balls, size_t index)
{
    return arf_get_d(arb_midref((arb_srcptr)balls->items + index), ARF_RND_NEAR);
}

static void lay_out_floats(bwi_cell_vector *vector, const bwi_cell_array *start)
{
    const bwi_system *system = vector->layout->system;
    BWI_FREED double *weights = bwi_new(vector->weights.count, sizeof *weights);
    for (size_t w = 0; w < vector->weights.count; w++)
        weights[w] = nearest_double(&vector->weights, w);
    double *factors = vector->factors = bwi_new(bwi_system_edges(system), sizeof *factors);
    for (size_t e = 0; e < bwi_system_edges(system); e++)
        factors[e] = weights[system->edge_weights[e]];
    for (size_t i = vector->now_filled.low; i < vector->now_filled.high; i++) {
        const double middle = nearest_double(start, i);
        ((float_ball *)vector->now.items)[i] = (float_ball){middle, fabs(middle) * DBL_EPSILON};
    }
}

bwi_cell_vector *bwi_cell_vector_new(const bwi_layout *layout)
{
    const bwi_system *system = layout->system;
    const bwi_cells cells = layout->cells;
    const bwi_cells held = layout->has_floats ? (bwi_cells){.kind = BWI_WORD_CELLS} : cells;
    const size_t count = (size_t)layout->largest_class * (layout->has_floats ? 2 : 1);
    bwi_cell_vector *vector = bwi_new(1, sizeof *vector);
    *vector = (bwi_cell_vector){.layout = layout,
                                .cells = cells,
                                .now = bwi_cell_zeros(held, count),
                                .next = bwi_cell_zeros(held, count),
                                .now_filled = layout->start};
    vector->weights =
        bwi_cells_of_fractions(cells, system->weights->values, system->weights->count);
    BWI_SCOPED(bwi_cell_array_clear) bwi_cell_array start = bwi_system_start_cells(system, cells);
    for (size_t i = layout->start.low; i < layout->start.high && !layout->has_floats; i++)
        bwi_cell_set(cells, bwi_cell_at(cells, vector->now.items, i),
                     bwi_cell_at(cells, start.items, i));
    if (layout->has_floats)
        lay_out_floats(vector, &start);
    if (cells.kind == BWI_WORD_CELLS)
        lay_out_words(vector);
    if (vector->factors != NULL) {
        bwi_cell_array_clear(&vector->weights);
        vector->weights = (bwi_cell_array){0};
    }
    return vector;
}

void bwi_cell_vector_free(bwi_cell_vector *vector)
{
    if (vector->dense != NULL) {
        for (uint32_t i = 0; i < vector->layout->system->states; i++)
            bwi_free(vector->dense[i].factors);
        bwi_ring_clear(&vector->ring);
    }
    bwi_cell_array_clear(&vector->now);
    bwi_cell_array_clear(&vector->next);
    bwi_cell_array_clear(&vector->weights);
    bwi_free(vector->factors);
    bwi_free(vector->dense);
    bwi_free(vector);
}

/* ---- A step, on some positions of the next class ---- */

static void step_words(const bwi_cell_vector *vector, bwi_window part)
{
    const bwi_system *system = vector->layout->system;
    const dense_row *dense = vector->dense + vector->first_row;
    const ulong *now = vector->now.items;
    ulong *next = vector->next.items;
    for (size_t i = part.low; i < part.high; i++) {
        const size_t first = i;
        while (i < part.high && dense[i].factors == NULL)
            i++;
        bwi_ring_row_sums(next + first, i - first, system->row_first + vector->first_row + first,
                          system->sources, vector->factors, now, vector->first_source,
                          &vector->ring);
        if (i < part.high)
            vector->ring.kernel->dot(next + i, dense[i].factors,
                                     now + (dense[i].span.low - vector->first_source),
                                     dense[i].span.high - dense[i].span.low, &vector->ring);
    }
}

static void step_integers(const bwi_cell_vector *vector, bwi_window part)
{
    const bwi_system *system = vector->layout->system;
    const size_t *rows = system->row_first + vector->first_row;
    mpz_srcptr now = vector->now.items;
    mpz_srcptr weights = vector->weights.items;
    for (size_t i = part.low; i < part.high; i++) {
        mpz_ptr sum = (mpz_ptr)vector->next.items + i;
        mpz_set_ui(sum, 0);
        for (size_t e = rows[i]; e < rows[i + 1]; e++)
            mpz_addmul(sum, now + (system->sources[e] - vector->first_source),
                       weights + system->edge_weights[e]);
        if (vector->cells.modulus != NULL)
            mpz_mod(sum, sum, vector->cells.modulus);
    }
}

/* arb_dot is several times quicker than its products one by one. It reads shallow copies. */
static void step_balls(const bwi_cell_vector *vector, bwi_window part)
{
    enum { BATCH = 32 };
    const bwi_system *system = vector->layout->system;
    const size_t *rows = system->row_first + vector->first_row;
    arb_srcptr now = vector->now.items;
    arb_srcptr weights = vector->weights.items;
    arb_struct pairs[2 * BATCH];
    for (size_t i = part.low; i < part.high; i++) {
        arb_ptr sum = (arb_ptr)vector->next.items + i;
        arb_zero(sum);
        for (size_t e = rows[i]; e < rows[i + 1];) {
            slong count = 0;
            for (; count < BATCH && e < rows[i + 1]; count++, e++) {
                pairs[count] = now[system->sources[e] - vector->first_source];
                pairs[BATCH + count] = weights[system->edge_weights[e]];
            }
            arb_dot(sum, sum, 0, pairs, 1, pairs + BATCH, 1, count, vector->cells.precision);
        }
    }
}

/* Let u = 2^-52 bound the relative error of a weight and of each operation. A term of a row of n
 * edges meets n + 1 of them, and n < 2^32. So `error` = (n + 2) u (1 + 2^-16) times `size` bounds
 * what they add, and 1 + 3 `error` makes up for the rounding of the radius. TINY covers underflow,
 * and the middles that are dropped so that none becomes subnormal, which is slow. After an overflow
 * the radius is not finite, nor is any that it feeds. */
static void step_floats(const bwi_cell_vector *vector, bwi_window part)
{
    static const double TINY = 0x1p-600;
    const size_t *rows = vector->layout->system->row_first + vector->first_row;
    const uint32_t *sources = vector->layout->system->sources;
    const float_ball *now = vector->now.items;
    const double *factors = vector->factors;
    for (size_t i = part.low; i < part.high; i++) {
        double middle = 0, size = 0, radius = 0;
        for (size_t e = rows[i]; e < rows[i + 1]; e++) {
            const float_ball source = now[sources[e] - vector->first_source];
            middle += factors[e] * source.middle;
            size += fabs(factors[e] * source.middle);
            radius += fabs(factors[e]) * source.radius;
        }
        const double error =
            (double)(int64_t)(rows[i + 1] - rows[i] + 2) * (DBL_EPSILON * (1 + 0x1p-16));
        ((float_ball *)vector->next.items)[i] = (float_ball){
            fabs(middle) < TINY / 2 ? 0 : middle, (radius + error * size + TINY) * (1 + 3 * error)};
    }
}

static void step_part(void *data, size_t task, uint32_t worker)
{
    (void)worker;
    const bwi_cell_vector *vector = data;
    const bwi_window whole = vector->next_filled;
    const size_t count = whole.high - whole.low;
    const bwi_window part = {whole.low + (uint32_t)(count * task / vector->tasks),
                             whole.low + (uint32_t)(count * (task + 1) / vector->tasks)};
    if (vector->cells.kind == BWI_WORD_CELLS)
        step_words(vector, part);
    else if (vector->cells.kind == BWI_INTEGER_CELLS)
        step_integers(vector, part);
    else
        (vector->layout->has_floats ? step_floats : step_balls)(vector, part);
}

static void zero_next(bwi_cell_vector *vector, size_t low, size_t high)
{
    for (size_t i = low; i < high; i++)
        if (vector->layout->has_floats)
            ((float_ball *)vector->next.items)[i] = (float_ball){0, 0};
        else
            bwi_cell_set_word(vector->cells, bwi_cell_at(vector->cells, vector->next.items, i), 0);
}

void bwi_cell_vector_step(bwi_cell_vector *vector, uint32_t from, bwi_window window,
                          uint32_t workers)
{
    const bwi_system *system = vector->layout->system;
    const bwi_window old = vector->next_filled;
    zero_next(vector, old.low, FLINT_MIN(window.low, old.high));
    zero_next(vector, FLINT_MAX(window.high, old.low), old.high);
    vector->next_filled = window;
    vector->first_source = system->class_first[from];
    vector->first_row = system->class_first[bwi_class_after(system, from)];
    vector->tasks = workers == 1 ? 1 : BWI_ROW_TASKS_PER_WORKER * workers;
    if (workers == 1)
        step_part(vector, 0, 0);
    else
        bwi_parallel_for(workers, vector->tasks, step_part, vector);
    BWI_SWAP(bwi_cell_array, vector->now, vector->next);
    BWI_SWAP(bwi_window, vector->now_filled, vector->next_filled);
}

/* ---- Reading ---- */

void bwi_cell_vector_sum(mpz_t sum, const bwi_cell_vector *vector, const uint32_t *positions,
                         size_t count, const uint32_t *times)
{
    const bool has_words = vector->cells.kind == BWI_WORD_CELLS;
    bwi_u128 words = 0; /* under 2^32 terms, each under 2^96 */
    mpz_set_ui(sum, 0);
    for (size_t i = 0; i < count; i++) {
        const uint32_t factor = times == NULL ? 1 : times[positions[i]];
        if (has_words)
            words += (bwi_u128)((const uint64_t *)vector->now.items)[positions[i]] * factor;
        else
            mpz_addmul_ui(sum, (mpz_srcptr)vector->now.items + positions[i], factor);
    }
    if (has_words)
        mpz_set_ui(sum, (ulong)(words % vector->cells.word_modulus));
}

void bwi_cell_vector_ball(arb_t ball, const bwi_cell_vector *vector, uint32_t position)
{
    if (!vector->layout->has_floats) {
        arb_set(ball, (arb_srcptr)vector->now.items + position);
        return;
    }
    const float_ball cell = ((const float_ball *)vector->now.items)[position];
    arb_set_d(ball, cell.middle);
    mag_set_d(arb_radref(ball), isfinite(cell.radius) ? cell.radius : INFINITY);
}

double bwi_cell_vector_bits(const bwi_cell_vector *vector)
{
    double limbs = 0;
    for (size_t i = vector->now_filled.low;
         i < vector->now_filled.high && vector->now.kind == BWI_INTEGER_CELLS; i++)
        limbs += (double)mpz_size((mpz_srcptr)vector->now.items + i);
    return GMP_NUMB_BITS * limbs;
}
