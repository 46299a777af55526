#include "arith/transform/transform.h"

#include "base/algebra.h"

#include <fenv.h>

enum { LEAST_BLOCK_DEPTH = 4, CARRY_LIMBS = 8, ROW_ALIGNMENT = 32 };

/* Work, in levels of the transform on one limb. All but the first are for each limb. */
#define CALL_LEVELS 1300
#define MOVE_LEVELS 6
#define RECOMBINE_LEVELS 9.2
#define POINTWISE_LEVELS 1.8
#define PASS_LEVELS 10

bool bwi_transform_usable(void)
{
    return BWI_USE_VECTORS && fegetround() == FE_TONEAREST;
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
    return FLINT_MAX(strip, block);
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

/* The sum takes the place of the first factor, so later pairs need one more place. */
uint32_t bwi_dot_places(size_t count)
{
    return 2 * (uint32_t)FLINT_MIN(count, BWI_DOT_PAIRS) + (count > BWI_DOT_PAIRS);
}

size_t bwi_dot_size(size_t limbs, size_t count)
{
    return bwi_dot_places(count) * BWI_PRIME_COUNT * bwi_row_size(limbs);
}

size_t bwi_square_rows(size_t count)
{
    const size_t spare = count < 3 ? BWI_PRIME_COUNT - 1 : count / 6 + BWI_PRIME_COUNT;
    return (1 + BWI_PRIME_COUNT) * count + spare;
}

#if BWI_HAVE_VECTORS

/* For products whose factors have `limbs` limbs between them, in passes over about `numbers`. */
static void prepare(bwi_transform *transform, size_t limbs, size_t numbers)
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
    bwi_buffer_clear(&transform->product);
}

static double *room_of(const bwi_transform *transform, uint32_t worker)
{
    return (double *)transform->room.start + worker * transform->room_size;
}

/* ---- The passes over columns ----
 * A strip of adjacent columns is gathered into a worker's room, where it is contiguous and has
 * space to reach a power of two, is transformed there, and is put back. */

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
    for (size_t i = 0; i < count; i += 4) {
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
    for (size_t left = transform->blocks; left > 0; left--, to += to_pitch, from += from_pitch)
        for (size_t i = 0; i < width; i += 16)
#pragma GCC unroll 4
            for (size_t v = 0; v < 16; v += 4)
                if (streamed)
                    bwi_vstream(to + i + v, bwi_vload(from + i + v));
                else
                    bwi_vstore(to + i + v, bwi_vload(from + i + v));
}

BWI_VECTORIZED static void strip_forward(double *row, bwi_balanced number, size_t column, double *x,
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
        bwi_vstream_fence();
    } else {
        copy_strip(row + column, transform->block, x, width, transform, false);
    }
}

BWI_VECTORIZED static void strip_backward(double *top, double *x, const bwi_prime *prime,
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
static void pass_over_columns(const bwi_transform *transform, const bwi_points *points,
                              const bwi_balanced *numbers, size_t count)
{
    const size_t columns = count * BWI_PRIME_COUNT * transform->block;
    column_work work = {transform, points, numbers, transform->strip,
                        columns * transform->blocks >= BWI_STREAMED_POINTS};
    while (work.task_columns < transform->block &&
           work.task_columns < BWI_TASK_STRIPS * transform->strip &&
           columns / work.task_columns > BWI_TASKS_PER_WORKER * transform->workers)
        work.task_columns *= 2;
    bwi_job_run(transform->job, transform->workers, columns / work.task_columns, transform_strips,
                &work);
}

/* ---- The pass over blocks: takes `inputs` forward, multiplies, and takes `outputs` backward ----
 */

typedef struct block_pass {
    const bwi_transform *transform;
    /* On the block at `offset` in one prime's rows, from reduced values to values up to 2p. */
    void (*multiply)(const struct block_pass *pass, int prime, size_t offset);
    size_t terms; /* the pairs of a dot product, or the coefficients of a polynomial to square */
    const bwi_points *inputs;
    size_t input_count; /* 0 if an earlier pass has taken them forward */
    const bwi_points *outputs;
    size_t output_count; /* 0 if a later pass will take them backward */
    union {
        const bwi_weighted_sums *sums; /* of a square, if those are the outputs */
        size_t columns;                /* of a product of matrices */
    };
} block_pass;

static size_t blocks_per_task(const block_pass *pass)
{
    const size_t numbers = FLINT_MAX(pass->input_count + pass->output_count, 1);
    return (BWI_TASK_POINTS >> pass->transform->block_depth) / numbers + 1;
}

static void multiply_blocks(void *data, size_t index, uint32_t worker)
{
    const block_pass *pass = data;
    const bwi_transform *transform = pass->transform;
    const int which = (int)(index % BWI_PRIME_COUNT);
    const bwi_prime *prime = bwi_primes() + which;
    const int depth = transform->block_depth;
    const size_t first = index / BWI_PRIME_COUNT * blocks_per_task(pass);
    const size_t end = FLINT_MIN(first + blocks_per_task(pass), transform->blocks);
    double *room = room_of(transform, worker);
    for (size_t node = first; node < end; node++) {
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
        pass->multiply(pass, which, offset);
        if (pass->output_count > 0)
            bwi_roots_under(&roots, prime, BWI_BACKWARD, node, depth, room);
        for (size_t i = 0; i < pass->output_count; i++)
            bwi_block_backward(pass->outputs[i].rows[which] + offset, depth, &roots,
                               &(bwi_lookahead){0});
    }
}

/* With the last pass too, which turns any outputs into the `results`. */
static void pass_over_blocks(bwi_balanced *results, block_pass pass)
{
    const bwi_transform *transform = pass.transform;
    const size_t runs = (transform->blocks - 1) / blocks_per_task(&pass) + 1;
    bwi_job_run(transform->job, transform->workers, runs * BWI_PRIME_COUNT, multiply_blocks, &pass);
    if (pass.output_count > 0) {
        pass_over_columns(transform, pass.outputs, NULL, pass.output_count);
        bwi_recombine(transform, results, pass.outputs, pass.output_count);
    }
}

/* ---- Sums of products ---- */

enum { TILE_VECTORS = 4, TILE_POINTS = 4 * TILE_VECTORS, PRODUCTS_AT_ONCE = 8 };

/* Fetches a later tile: the hardware follows only a few rows at a time. */
BWI_VECTOR void prefetch_tile(const double *tile)
{
    __builtin_prefetch(tile + 2 * TILE_POINTS);
    __builtin_prefetch(tile + 2 * TILE_POINTS + TILE_POINTS / 2);
}

/* Adds to `totals`, which are at most 2p, the products of reduced points left[i] and right[i step]
 * for i < count, from `offset` on in their rows. If there are any, the totals come out reduced.
 *
 * Eight products sum to less than 8 (p/2 + 2)^2 < 2^101 - 2^53, so `high` stays between 2^102 and
 * 2^103, where doubles are 2^50 apart. What it gains is thus exact, and the rest of a product is an
 * integer of at most 2^49, which goes to the total. That stays below 2p + p + 2^52 < 8p. */
BWI_VECTOR void add_products(bwi_doubles totals[TILE_VECTORS], const bwi_points *left,
                             const bwi_points *right, ptrdiff_t step, size_t count, int prime,
                             size_t offset, bwi_field field)
{
    const bwi_doubles base = bwi_vsplat(0x1.8p102);
    for (size_t i = 0; i < count;) {
        bwi_doubles high[TILE_VECTORS] = {base, base, base, base};
        const size_t end = count - i < PRODUCTS_AT_ONCE ? count : i + PRODUCTS_AT_ONCE;
        for (; i < end; i++) {
            const double *a = left[i].rows[prime] + offset;
            const double *b = right[(ptrdiff_t)i * step].rows[prime] + offset;
#pragma GCC unroll 4
            for (int v = 0; v < TILE_VECTORS; v++) {
                const bwi_doubles x = bwi_vload(a + 4 * v);
                const bwi_doubles y = bwi_vload(b + 4 * v);
                const bwi_doubles next = bwi_vfma(x, y, high[v]);
                totals[v] = bwi_vadd(totals[v], bwi_vfma(x, y, bwi_vsub(high[v], next)));
                high[v] = next;
            }
        }
#pragma GCC unroll 4
        for (int v = 0; v < TILE_VECTORS; v++)
            totals[v] =
                bwi_reduce(bwi_vadd(totals[v], bwi_reduce(bwi_vsub(high[v], base), field)), field);
    }
}

/* The right factors are the last inputs, which for a square are also the first. */
BWI_VECTORIZED static void add_pairs(const block_pass *pass, int prime, size_t offset)
{
    const bwi_field field = bwi_field_of(bwi_primes()[prime].p);
    const size_t count = pass->terms;
    const bwi_points *left = pass->inputs;
    const bwi_points *right = left + pass->input_count - count;
    const bool first = pass->outputs == left;
    double *sum = pass->outputs->rows[prime];
    for (size_t at = offset, end = offset + pass->transform->block; at < end; at += TILE_POINTS) {
        bwi_doubles totals[TILE_VECTORS];
#pragma GCC unroll 4
        for (int v = 0; v < TILE_VECTORS; v++)
            totals[v] = first ? bwi_vsplat(0) : bwi_vload(sum + at + 4 * v);
        add_products(totals, left, right, 1, count, prime, at, field);
#pragma GCC unroll 4
        for (int v = 0; v < TILE_VECTORS; v++)
            bwi_vstore(sum + at + 4 * v, totals[v]);
    }
}

bwi_balanced bwi_balanced_dot(bwi_transform *transform, const bwi_balanced *left,
                              const bwi_balanced *right, size_t count, double *memory)
{
    const size_t limbs = bwi_balanced_longest(left, count) + bwi_balanced_longest(right, count);
    const size_t row_size = bwi_row_size(limbs);
    bwi_points points[2 * BWI_DOT_PAIRS + 1];
    for (size_t row = 0; row < bwi_dot_places(count) * BWI_PRIME_COUNT; row++)
        points[row / BWI_PRIME_COUNT].rows[row % BWI_PRIME_COUNT] = memory + row * row_size;
    prepare(transform, limbs, 2 * FLINT_MIN(count, BWI_DOT_PAIRS));

    bwi_balanced sum = {NULL, 0};
    for (size_t done = 0; done < count; done += BWI_DOT_PAIRS) {
        const size_t taken = FLINT_MIN(count - done, BWI_DOT_PAIRS);
        const size_t factor_count = left == right ? taken : 2 * taken;
        const bwi_points *inputs = done == 0 ? points : points + 1;
        bwi_balanced factors[2 * BWI_DOT_PAIRS];
        for (size_t i = 0; i < factor_count; i++)
            factors[i] = i < taken ? left[done + i] : right[done + i - taken];
        pass_over_columns(transform, inputs, factors, factor_count);
        pass_over_blocks(&sum, (block_pass){transform,
                                            add_pairs,
                                            taken,
                                            inputs,
                                            factor_count,
                                            points,
                                            done + taken == count,
                                            {NULL}});
    }
    return sum;
}

bwi_balanced bwi_balanced_mul(bwi_transform *transform, bwi_balanced a, bwi_balanced b)
{
    const size_t size = bwi_dot_size(bwi_balanced_limbs(a) + bwi_balanced_limbs(b), 1);
    const bool square = a.digits == b.digits && a.length == b.length;
    bwi_buffer_reserve(&transform->product, (square ? size / 2 : size) * sizeof(double));
    return bwi_balanced_dot(transform, &a, square ? &a : &b, 1, transform->product.start);
}

/* The inputs are the two matrices, whose inner side is pass->terms. */
BWI_VECTORIZED static void multiply_matrices(const block_pass *pass, int prime, size_t offset)
{
    const bwi_field field = bwi_field_of(bwi_primes()[prime].p);
    const size_t inner = pass->terms, columns = pass->columns;
    const bwi_points *right = pass->inputs + pass->input_count - inner * columns;
    for (size_t i = 0; i < pass->output_count; i++) {
        const bwi_points *row = pass->inputs + i / columns * inner, *column = right + i % columns;
        double *sum = pass->outputs[i].rows[prime];
        for (size_t at = offset; at < offset + pass->transform->block; at += TILE_POINTS) {
            bwi_doubles totals[TILE_VECTORS] = {0};
            add_products(totals, row, column, (ptrdiff_t)columns, inner, prime, at, field);
#pragma GCC unroll 4
            for (int v = 0; v < TILE_VECTORS; v++)
                bwi_vstore(sum + at + 4 * v, totals[v]);
        }
    }
}

void bwi_balanced_matrix_mul(bwi_transform *transform, bwi_balanced *product,
                             const bwi_balanced *factors, bwi_product_shape shape)
{
    const size_t left = (size_t)(shape.rows * shape.inner);
    const size_t in = left + (size_t)(shape.inner * shape.columns);
    const size_t out = (size_t)(shape.rows * shape.columns), rows = (in + out) * BWI_PRIME_COUNT;
    const size_t limbs =
        bwi_balanced_longest(factors, left) + bwi_balanced_longest(factors + left, in - left);
    const size_t row_size = bwi_row_size(limbs);
    /* Products grow little by little, and a new buffer's pages must all be faulted in again. */
    const size_t bytes = rows * row_size * sizeof(double);
    double *memory = bwi_buffer_reserve(
        &transform->product, bytes <= transform->product.size ? bytes : bytes + bytes / 4);
    BWI_FREED bwi_points *points = bwi_new(in + out, sizeof *points);
    for (size_t row = 0; row < rows; row++)
        points[row / BWI_PRIME_COUNT].rows[row % BWI_PRIME_COUNT] = memory + row * row_size;
    prepare(transform, limbs, in + out);
    pass_over_columns(transform, points, factors, in);
    pass_over_blocks(product, (block_pass){transform,
                                           multiply_matrices,
                                           (size_t)shape.inner,
                                           points,
                                           in,
                                           points + in,
                                           out,
                                           {.columns = (size_t)shape.columns}});
}

/* Coefficient j of a square needs only the polynomial's coefficients up to j. So the low half of
 * the square, made from the top down, can take the place of the polynomial's points. The high half
 * is made first, a few coefficients at a time, in whichever rows are free: each takes three while
 * it is points, and then gives two back. For d coefficients that is 4d rows and a few, not 7d. */

static size_t lowest_factor(size_t j, size_t length)
{
    return j < length ? 0 : j - length + 1;
}

/* One tile of coefficient j, up to 2p. */
BWI_VECTOR void square_tile(bwi_doubles totals[TILE_VECTORS], const block_pass *pass, size_t j,
                            int prime, size_t at, bwi_field field)
{
    const bwi_points *points = pass->inputs;
    const size_t low = lowest_factor(j, pass->terms);
    const double *middle = points[j / 2].rows[prime] + at;
#pragma GCC unroll 4
    for (int v = 0; v < TILE_VECTORS; v++)
        totals[v] = bwi_vsplat(0);
    add_products(totals, points + low, points + j - low, -1, (j + 1) / 2 - low, prime, at, field);
#pragma GCC unroll 4
    for (int v = 0; v < TILE_VECTORS; v++) {
        totals[v] = bwi_vadd(totals[v], totals[v]);
        if (j % 2 == 0) {
            const bwi_doubles x = bwi_vload(middle + 4 * v);
            totals[v] = bwi_reduce(bwi_vadd(totals[v], bwi_times(x, x, field)), field);
        }
    }
}

/* A weight is below 2^31, and so reduced. One up to 3 leaves a total below 8p as it is. The sums
 * take the place of the polynomial's points. */
BWI_VECTORIZED static void weigh_square_points(const block_pass *pass, int prime, size_t offset)
{
    const bwi_field field = bwi_field_of(bwi_primes()[prime].p);
    const bwi_weighted_sums *sums = pass->sums;
    bwi_doubles square[2 * BWI_MAX_SUMMED_SQUARE][TILE_VECTORS];
    for (size_t at = offset, end = offset + pass->transform->block; at < end; at += TILE_POINTS) {
        for (size_t j = 0; j + 1 < 2 * pass->terms; j++)
            square_tile(square[j], pass, j, prime, at, field);
        for (size_t i = 0; i < sums->count; i++) {
            bwi_doubles totals[TILE_VECTORS] = {0};
            for (size_t j = 0; j + 1 < 2 * pass->terms; j++) {
                const double weight = sums->weights[i * sums->pitch + j];
                const bwi_doubles times = bwi_vsplat(weight);
#pragma GCC unroll 4
                for (int v = 0; v < TILE_VECTORS; v++) {
                    const bwi_doubles x = square[j][v];
                    const bwi_doubles weighted =
                        fabs(weight) <= 3 ? bwi_vmul(x, times) : bwi_times(x, times, field);
                    totals[v] = bwi_reduce(bwi_vadd(totals[v], weighted), field);
                }
            }
#pragma GCC unroll 4
            for (int v = 0; v < TILE_VECTORS; v++)
                bwi_vstore(pass->outputs[i].rows[prime] + at + 4 * v, totals[v]);
        }
    }
}

void bwi_balanced_square_sums(bwi_transform *transform, bwi_balanced *results,
                              const bwi_weighted_sums *sums, const bwi_balanced *polynomial,
                              size_t count, double *memory)
{
    const size_t limbs = 2 * bwi_balanced_longest(polynomial, count);
    bwi_points points[BWI_MAX_SUMMED_SQUARE];
    for (size_t row = 0; row < count * BWI_PRIME_COUNT; row++)
        points[row / BWI_PRIME_COUNT].rows[row % BWI_PRIME_COUNT] =
            memory + row * bwi_row_size(limbs);
    prepare(transform, limbs, count);
    pass_over_columns(transform, points, polynomial, count);
    pass_over_blocks(
        results,
        (block_pass){
            transform, weigh_square_points, count, points, count, points, sums->count, {sums}});
}

/* The points of the square are one array, which starts with those of the polynomial. */
BWI_VECTORIZED static void square_points(const block_pass *pass, int prime, size_t offset)
{
    const bwi_points *points = pass->inputs;
    const size_t length = pass->terms;
    const size_t first = (size_t)(pass->outputs - points);
    const bwi_field field = bwi_field_of(bwi_primes()[prime].p);
    for (size_t at = offset, end = offset + pass->transform->block; at < end; at += TILE_POINTS) {
        for (size_t i = lowest_factor(first, length); pass->input_count == 0 && i < length; i++)
            prefetch_tile(points[i].rows[prime] + at);
        for (size_t j = first + pass->output_count; j-- > first;) {
            double *result = points[j].rows[prime] + at;
            if (j >= length)
                prefetch_tile(result);
            bwi_doubles totals[TILE_VECTORS];
            square_tile(totals, pass, j, prime, at, field);
#pragma GCC unroll 4
            for (int v = 0; v < TILE_VECTORS; v++)
                bwi_vstore(result + 4 * v, totals[v]);
        }
    }
}

typedef struct {
    double **rows;
    size_t count;
} row_stack;

static void take_rows(bwi_points *points, size_t count, row_stack *free)
{
    for (size_t i = 0; i < count; i++)
        for (int prime = 0; prime < BWI_PRIME_COUNT; prime++)
            points[i].rows[prime] = free->rows[--free->count];
}

void bwi_balanced_square(bwi_transform *transform, bwi_balanced *square,
                         const bwi_balanced *polynomial, size_t count, bwi_rows memory)
{
    const size_t total = 2 * count - 1;
    const size_t row_count = FLINT_MIN(memory.count, BWI_PRIME_COUNT * total + count);
    BWI_FREED double **rows = bwi_new(row_count, sizeof *rows);
    for (size_t i = 0; i < row_count; i++)
        rows[i] = memory.start + i * memory.size;
    row_stack free = {rows, row_count};
    BWI_FREED bwi_points *points = bwi_new(total, sizeof *points);
    take_rows(points, count, &free);
    prepare(transform, 2 * bwi_balanced_longest(polynomial, count), count);
    pass_over_columns(transform, points, polynomial, count);

    block_pass pass = {transform, square_points, count, points, count, points, total, {NULL}};
    if (free.count / BWI_PRIME_COUNT >= total - count) {
        take_rows(points + count, total - count, &free);
        pass_over_blocks(square, pass);
        return;
    }
    for (size_t first = count; first < total; first += pass.output_count, pass.input_count = 0) {
        pass.outputs = points + first;
        pass.output_count = FLINT_MIN(total - first, free.count / BWI_PRIME_COUNT);
        take_rows(points + first, pass.output_count, &free);
        pass_over_blocks(square + first, pass);
        for (size_t j = 0; j < pass.output_count; j++)
            for (int prime = 1; prime < BWI_PRIME_COUNT; prime++)
                free.rows[free.count++] = pass.outputs[j].rows[prime];
    }
    pass_over_blocks(
        square, (block_pass){transform, square_points, count, points, 0, points, count, {NULL}});
}

#endif
