/* The product of n steps is about log n times as long as the vector that it makes, since most of
 * its denominator cancels. So the steps are taken in chunks, with a division after each. The costs
 * choose a chunk's length: one step for a large system, and about the vector's bits for a small. */
#include "recurrence/holonomic/splitting.h"

#include "recurrence/holonomic/product.h"

static const char WORK[] = "multiplying the steps";

/* A chunk may take this much memory, or so many times the vector's. */
static const double CHUNK_BYTES = 1 << 28, CHUNK_VECTORS = 64;
/* The chunks are planned again once the vector has grown by this factor. */
static const double GROWTH = 1.125;
/* A longer chunk falls out of the caches sooner, so it must promise to be this much quicker. */
static const double LEAST_GAIN = 1.04;
/* A gcd, in products of its length. */
static const double GCD_PRODUCTS = 16;

enum { SHORT_DENOMINATOR_BITS = 1000 };

/* ---- Costs ---- */

typedef struct {
    uint64_t steps;
    double tree_seconds; /* on one thread */
    bwi_cost cost;
} chunk_plan;

static bwi_block_limits exact_blocks(uint64_t end, uint64_t longest)
{
    return (bwi_block_limits){(double)end, (double)longest, BWI_EXACT_BLOCK_BITS};
}

static bwi_cost applying_cost(const bwi_step_size *size, double steps, double bits,
                              bool is_integral)
{
    enum { COPIES = 4, CALLS = 4 };
    const bwi_product_shape shape = {(slong)size->rows, (slong)size->columns, 1};
    bwi_cost cost = bwi_integer_matrix_mul_cost(shape, bwi_product_entries(size, steps),
                                                steps * size->bits, bits);
    cost.seconds += CALLS * BWI_RATE(integer_call);
    if (size->denominator_bits > 0)
        cost.seconds += bwi_integer_matrix_divide_seconds(
            size->rows, bits, steps * size->denominator_bits, is_integral);
    cost.bytes += COPIES * (size->rows + size->columns) * (bits + steps * size->bits) / 8;
    return cost;
}

/* For a vector of so many bits, and at most `longest` steps. */
static chunk_plan plan_chunk(const bwi_step_size *size, double bits, uint64_t longest,
                             bool is_integral, uint32_t threads)
{
    const double most_bytes = fmax(CHUNK_BYTES, CHUNK_VECTORS * size->rows * bits / 8);
    chunk_plan best = {.steps = 1, .cost = BWI_OUT_OF_REACH};
    bwi_cost tree = {0, 0};
    for (uint64_t steps = 1; steps <= longest; steps *= 2) {
        const double length = (double)steps;
        tree = bwi_doubled_product_cost(size, floor(length / 2), tree);
        bwi_cost cost = applying_cost(size, length, bits, is_integral);
        /* Only the longer products of a division are shared among threads. */
        const bool is_shared = length * size->bits > FLINT_BITS * BWI_TRANSFORM_WORDS;
        cost.seconds = cost.seconds / sqrt(bwi_speedup(is_shared ? threads : 1)) +
                       tree.seconds / bwi_speedup(bwi_useful_workers(threads, tree.seconds));
        cost.bytes += tree.bytes;
        if (bits + length * size->bits > BWI_MAX_BITS || (steps > 1 && cost.bytes > most_bytes))
            break;
        if (cost.seconds / length * LEAST_GAIN < best.cost.seconds / (double)best.steps)
            best = (chunk_plan){steps, tree.seconds, cost};
    }
    return best;
}

/* Of so many strides, on a vector that grows evenly from one length to another. */
static bwi_cost run_cost(const bwi_rational_matrix *step, bwi_progression run, const double bits[2],
                         bool is_integral, uint32_t threads)
{
    const double count = (double)run.stride * (double)run.count;
    const bwi_step_size size =
        bwi_step_size_of(step, exact_blocks(run.first + run.stride * run.count, run.stride));
    const chunk_plan middle =
        plan_chunk(&size, (bits[0] + bits[1]) / 2, run.stride, is_integral, threads);
    const chunk_plan last =
        count > 1 ? plan_chunk(&size, bits[1], run.stride, is_integral, threads) : middle;
    return isfinite(last.cost.seconds)
               ? (bwi_cost){count / (double)middle.steps * middle.cost.seconds, last.cost.bytes}
               : (bwi_cost){INFINITY, bits[1] / 8};
}

/* A new array: for each leg, the bits before it and after it. */
static double *new_sizes(const bwi_chain *chain)
{
    double *bits = bwi_new(2 * chain->count + 1, sizeof *bits);
    for (size_t i = 0; i < chain->count; i++) {
        const bwi_leg *leg = chain->legs + i;
        const double steps = (double)leg->steps;
        const double each = bwi_step_size_of(&leg->matrix, exact_blocks(leg->steps, 1)).bits;
        const double before = leg->source == BWI_NO_SOURCE ? 0 : bits[2 * leg->source + 1];
        bits[2 * i] = before;
        bits[2 * i + 1] =
            fmin(before + steps * each, chain->bits > 0 ? fmax(each, chain->bits) : INFINITY);
    }
    return bits;
}

double bwi_chain_bits(const bwi_chain *chain)
{
    BWI_FREED double *bits = new_sizes(chain);
    double most = 0;
    for (size_t i = 0; i < 2 * chain->count; i++)
        most = fmax(most, bits[i]);
    return most;
}

/* Only fractions need a gcd, but no one knows beforehand that there will be none. Those that stay
 * take several: in the chunks, at the end, and when they are written out. */
static double reducing_seconds(double bits, const bwi_chain *chain)
{
    enum { GCDS_OF_FRACTION = 3 };
    if (chain->has_fractions)
        return GCDS_OF_FRACTION * GCD_PRODUCTS * bwi_gmp_seconds(bits, bits);
    return chain->is_integral ? 0 : GCD_PRODUCTS * bwi_gmp_seconds(bits / 2, bits / 2);
}

bwi_cost bwi_chain_value_cost(const bwi_chain *chain, uint32_t threads)
{
    BWI_FREED double *bits = new_sizes(chain);
    BWI_FREED size_t *last_uses = bwi_chain_last_uses(chain);
    bwi_cost cost = {0, 0};
    double held = 0;
    for (size_t i = 0; i < chain->count; i++) {
        const bwi_leg *leg = chain->legs + i;
        bwi_cost own = run_cost(&leg->matrix, (bwi_progression){0, leg->steps, 1}, bits + 2 * i,
                                chain->is_integral, threads);
        own.bytes += held;
        if (last_uses[i] == 0)
            own.seconds += reducing_seconds(bits[2 * i + 1], chain);
        else
            held += (double)bwi_rows_of(&leg->matrix) * bits[2 * i + 1] / 8;
        if (leg->source != BWI_NO_SOURCE && last_uses[leg->source] == i)
            held -= (double)bwi_columns_of(&leg->matrix) * bits[2 * i] / 8;
        cost = bwi_cost_then(cost, own);
    }
    return cost;
}

/* ---- A vector on its way ---- */

/* It is never moved. */
typedef struct {
    bwi_steps steps;
    uint64_t longest; /* of a chunk */
    bool is_integral;
    bwi_multiplier multiplier;
    bwi_fraction_matrix chunk, moved;
    uint64_t last_steps; /* that the chunk holds */
    chunk_plan plan;
    double planned_bits;
    double fraction_per_step; /* of the job */
} runner;

/* Blocks are made only if the chunks will be long enough for them, on a vector of `bits`. */
static void runner_init(runner *run, const bwi_rational_matrix *step, uint64_t end,
                        uint64_t longest, double bits, bool is_integral, bwi_job *job)
{
    *run = (runner){.longest = longest, .is_integral = is_integral, .planned_bits = -1};
    const bwi_step_size size = bwi_step_size_of(step, exact_blocks(end, longest));
    if (size.block > 1)
        longest = FLINT_MAX(2, plan_chunk(&size, bits, longest, is_integral, job->threads).steps);
    bwi_steps_init(&run->steps, step, exact_blocks(end, longest), job);
    bwi_multiplier_init(&run->multiplier, job);
    bwi_fraction_matrix_init(&run->chunk, bwi_rows_of(step), bwi_columns_of(step));
    bwi_fraction_matrix_init(&run->moved, bwi_rows_of(step), 1);
}

static void runner_clear(runner *run)
{
    bwi_fraction_matrix_clear(&run->moved);
    bwi_fraction_matrix_clear(&run->chunk);
    bwi_multiplier_clear(&run->multiplier);
    bwi_steps_clear(&run->steps);
}

/* Sets `to` to the chunk times `from`, which may be the same. Whatever part of the chunk's
 * denominator does not cancel joins the vector's. While that is short it may cancel too, so that a
 * sum which telescopes stays short. */
static bw_status apply(bwi_fraction_matrix *to, const bwi_fraction_matrix *from, runner *run)
{
    const slong rows = to->rows;
    fmpz *moved = run->moved.at, *divisor = bwi_denominator_of(&run->chunk);
    bwi_integer_matrix_mul(moved, run->chunk.at, from->at, (bwi_product_shape){rows, from->rows, 1},
                           &run->multiplier);
    BWI_TRY(run->steps.job->status);
    fmpz_set(bwi_denominator_of(to), bwi_denominator_of(from));
    if (fmpz_is_one(divisor)) {
        _fmpz_vec_swap(to->at, moved, rows);
    } else if (!bwi_integer_matrix_divide(to->at, moved, rows, divisor, run->is_integral,
                                          &run->multiplier)) {
        BWI_TRY(run->steps.job->status);
        if (fmpz_bits(bwi_denominator_of(to)) <= SHORT_DENOMINATOR_BITS) {
            fmpz_mul(divisor, divisor, bwi_denominator_of(to));
            fmpz_one(bwi_denominator_of(to));
        }
        BWI_TEMPORARY(fmpz, common);
        fmpz_set(common, divisor);
        for (slong i = 0; i < rows; i++)
            fmpz_gcd(common, common, moved + i);
        (void)bwi_integer_matrix_divide(to->at, moved, rows, common, true, &run->multiplier);
        fmpz_divexact(common, divisor, common);
        fmpz_mul(bwi_denominator_of(to), bwi_denominator_of(to), common);
    }
    return run->steps.job->status;
}

/* The last chunk shows how long the steps are, once their common factors have gone. */
static void note_cancelling(runner *run)
{
    bwi_step_size *size = &run->steps.size;
    const double steps = (double)run->last_steps;
    if (steps <= size->block)
        return;
    size->bits = bwi_longest_bits(run->chunk.at, run->chunk.rows * run->chunk.columns + 1) / steps;
    size->denominator_bits = (double)(fmpz_bits(bwi_denominator_of(&run->chunk)) - 1) / steps;
}

/* The vectors may be the same. There is at least one step. */
static bw_status advance(bwi_fraction_matrix *to, const bwi_fraction_matrix *from, runner *run,
                         uint64_t first, uint64_t count)
{
    bwi_job *job = run->steps.job;
    for (const uint64_t end = first + count; first < end; first += count, from = to) {
        const double bits = bwi_longest_bits(from->at, from->rows + 1);
        if (bits > run->planned_bits) {
            note_cancelling(run);
            run->plan =
                plan_chunk(&run->steps.size, bits, run->longest, run->is_integral, job->threads);
            run->planned_bits = GROWTH * bits + FLINT_BITS;
            const bwi_cost room = {isfinite(run->plan.cost.seconds) ? 0 : INFINITY,
                                   run->plan.cost.bytes};
            BWI_TRY(bwi_admit(job->context, room, WORK));
        }
        count = run->last_steps = FLINT_MIN(end - first, run->plan.steps);
        const double share = (double)count / (double)run->plan.steps;
        bwi_steps_product(&run->chunk, &run->steps, first, count, share * run->plan.tree_seconds,
                          &run->multiplier);
        BWI_TRY(apply(to, from, run));
        if (_fmpz_vec_is_zero(to->at, to->rows))
            break;
        job->fraction += (double)count * run->fraction_per_step;
        BWI_TRY(bwi_job_advance(job, share * run->plan.cost.seconds, fmin(1, job->fraction)));
    }
    return BW_OK;
}

static const bwi_fraction_matrix *unit_vector(void)
{
    static fmpz ones[] = {1, 1};
    static const bwi_fraction_matrix UNIT = {ones, 1, 1};
    return &UNIT;
}

/* ---- A chain ---- */

typedef struct {
    bwi_fraction_matrix *at;
    size_t count;
} vector_list;

static void vector_list_clear(vector_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        bwi_fraction_matrix_clear(list->at + i);
    bwi_free(list->at);
}

bw_status bwi_chain_value(fmpq_t value, const bwi_chain *chain, bw_context *context)
{
    BWI_FREED double *bits = new_sizes(chain);
    BWI_FREED size_t *last_uses = bwi_chain_last_uses(chain);
    BWI_SCOPED(vector_list_clear)
    vector_list vectors = {bwi_new(chain->count + 1, sizeof *vectors.at), chain->count};
    BWI_TEMPORARY(fmpq, term);
    bwi_job job = bwi_job_of(context, WORK);
    const double steps = bwi_chain_steps(chain);
    fmpq_zero(value);
    for (size_t i = 0; i < chain->count; i++) {
        const bwi_leg *leg = chain->legs + i;
        bwi_fraction_matrix *vector = vectors.at + i;
        bwi_fraction_matrix *source =
            leg->source == BWI_NO_SOURCE ? NULL : vectors.at + leg->source;
        BWI_LOCAL(runner, run, &leg->matrix, leg->steps, leg->steps,
                  (bits[2 * i] + bits[2 * i + 1]) / 2, chain->is_integral, &job);
        run.fraction_per_step = 1 / steps;
        bwi_fraction_matrix_init(vector, bwi_rows_of(&leg->matrix), 1);
        BWI_TRY(advance(vector, source != NULL ? source : unit_vector(), &run, 0, leg->steps));
        if (source != NULL && last_uses[leg->source] == i)
            bwi_fraction_matrix_clear(source);
        if (last_uses[i] == 0) {
            fmpq_set_fmpz_frac(term, vector->at, bwi_denominator_of(vector));
            fmpq_add(value, value, term);
            bwi_fraction_matrix_clear(vector);
        }
    }
    return BW_OK;
}

/* ---- A range ---- */

static double term_bits(const bwi_holonomic *sequence, uint64_t index)
{
    BWI_SCOPED(bwi_chain_clear) bwi_chain chain = {0};
    bwi_holonomic_term(&chain, sequence, index);
    return bwi_chain_bits(&chain);
}

bwi_cost bwi_holonomic_values_cost(const bwi_holonomic *sequence, bwi_progression range,
                                   uint32_t threads)
{
    BWI_SCOPED(bwi_chain_clear) bwi_chain first = {0};
    bwi_holonomic_term(&first, sequence, range.first);
    const double bits[] = {bwi_chain_bits(&first), term_bits(sequence, bwi_last_index(range))};
    const bool is_integral = sequence->is_integral;
    const bwi_progression strides = {range.first, FLINT_MAX(1, range.stride), range.count - 1};
    bwi_cost rest = run_cost(&sequence->step, strides, bits, is_integral, threads);
    rest.seconds += run_cost(&sequence->reading, (bwi_progression){range.first, 1, range.count},
                             bits, is_integral, threads)
                        .seconds;
    return bwi_cost_then(bwi_chain_value_cost(&first, threads), rest);
}

bw_status bwi_holonomic_values(bwi_fraction_fn take, void *data, const bwi_holonomic *sequence,
                               bwi_progression range, bw_context *context)
{
    bwi_job job = bwi_job_of(context, WORK);
    const uint64_t last = bwi_last_index(range);
    const bool is_integral = sequence->is_integral;
    BWI_LOCAL(runner, start, &sequence->start, 1, 1, 0, is_integral, &job);
    BWI_LOCAL(runner, reading, &sequence->reading, last, 1, 0, is_integral, &job);
    BWI_LOCAL(runner, step, &sequence->step, last,
              FLINT_MAX(1, FLINT_MAX(range.first, range.stride)), term_bits(sequence, last / 2),
              is_integral, &job);
    step.fraction_per_step = 1 / ((double)last + 1);
    BWI_LOCAL(bwi_fraction_matrix, vector, bwi_rows_of(&sequence->start), 1);
    BWI_LOCAL(bwi_fraction_matrix, read, bwi_rows_of(&sequence->reading), 1);
    BWI_TRY(advance(&vector, unit_vector(), &start, 0, 1));
    for (uint64_t i = 0, t = 0; i < range.count; i++) {
        const uint64_t index = range.first + i * range.stride;
        if (index < sequence->count) {
            const fmpq *term = sequence->initial + index;
            BWI_TRY(take(data, fmpq_numref(term), fmpq_denref(term)));
            continue;
        }
        BWI_TRY(advance(&vector, &vector, &step, t, index - sequence->count - t));
        t = index - sequence->count;
        BWI_TRY(advance(&read, &vector, &reading, t, 1));
        for (slong row = 0; row < read.rows; row++)
            BWI_TRY(take(data, read.at + row, bwi_denominator_of(&read)));
    }
    return BW_OK;
}
