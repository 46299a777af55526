#include "arith/transform/transform.h"

#include <fenv.h>

enum { LEAST_BLOCK_DEPTH = 6, CARRY_LIMBS = 8, ROW_ALIGNMENT = 32 };

/* Work, in levels of the transform on one limb. All but the first are for each limb. */
#define CALL_LEVELS 1300
#define MOVE_LEVELS 6
#define RECOMBINE_LEVELS 9.2
#define POINTWISE_LEVELS 1.8
#define PRODUCT_LEVELS 40 /* for each number of a product, which starts its workers once */

bool bwi_transform_usable(void)
{
    return BWI_USE_VECTORS && fegetround() == FE_TONEAREST;
}

/* Blocks are short while a partly empty one would matter, and then about a column's length. Their
 * levels above the vectors go two by two. */
static int block_depth_for(size_t limbs)
{
    const int depth = bwi_depth_of(limbs);
    if (depth <= 11)
        return LEAST_BLOCK_DEPTH;
    const int narrow = depth <= 13 ? 6 : (depth <= 16 ? 8 : (depth <= 19 ? 10 : 12));
    return FLINT_MAX(depth - 13, narrow + BWI_RATE(has_wide_vectors));
}

size_t bwi_row_size(size_t limbs)
{
    const size_t block = (size_t)1 << block_depth_for(limbs);
    const size_t size = FLINT_MAX((limbs + block - 1) / block, 1) * block + CARRY_LIMBS;
    return (size + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT * ROW_ALIGNMENT + ROW_ALIGNMENT / 2;
}

/* In doubles, for each worker: a strip, or a block's roots. */
static size_t room_size_for(size_t limbs)
{
    const size_t block = (size_t)1 << block_depth_for(limbs);
    const size_t strip = (size_t)BWI_STRIP_WIDTH << bwi_depth_of((limbs + block - 1) / block);
    return FLINT_MAX(strip, block);
}

uint32_t bwi_transform_workers(uint32_t threads, double limbs)
{
    return bwi_useful_workers(threads, limbs * PRODUCT_LEVELS * BWI_RATE(transform_level));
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

/* The sum takes the place of the first factor, so later pairs need one more row. */
size_t bwi_dot_rows(size_t count)
{
    return BWI_PRIME_COUNT + 2 * FLINT_MIN(count, BWI_DOT_PAIRS) - (count <= BWI_DOT_PAIRS);
}

size_t bwi_dot_size(size_t limbs, size_t count)
{
    return bwi_dot_rows(count) * bwi_row_size(limbs);
}

size_t bwi_square_rows(size_t count)
{
    const size_t spare = count < 3 ? BWI_PRIME_COUNT - 1 : count / 6 + BWI_PRIME_COUNT;
    return (1 + BWI_PRIME_COUNT) * count + spare;
}

void bwi_transform_clear(bwi_transform *transform)
{
    if (transform->job != NULL && transform->job->keeps_workers) {
        transform->job->keeps_workers = false;
        bwi_job_dismiss(transform->job);
    }
    bwi_buffer_clear(&transform->room);
    bwi_buffer_clear(&transform->product);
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
    if (transform->workers > 1)
        transform->job->keeps_workers = true;
    transform->wraps = false;
    transform->node = transform->first_prime = 0;
    transform->primes = BWI_PRIME_COUNT;
    transform->room_size = room_size_for(limbs);
    bwi_buffer_reserve(&transform->room,
                       transform->workers * transform->room_size * sizeof(double));
}

static void take_forward(const bwi_transform *transform, const bwi_points *points,
                         const bwi_balanced *numbers, size_t count)
{
    bwi_widest_kernels()->pass_over_columns(transform, points, numbers, count);
}

/* After the pass over blocks. Each number takes the place of its first row. */
static void take_back(const bwi_transform *transform, bwi_balanced *numbers,
                      const bwi_points *points, size_t count)
{
    bwi_widest_kernels()->pass_over_columns(transform, points, NULL, count);
    bwi_widest_kernels()->recombine(transform, numbers, points, count);
}

static void multiply_points(bwi_balanced *results, bwi_block_pass pass)
{
    bwi_widest_kernels()->pass_over_blocks(pass);
    take_back(pass.transform, results, pass.outputs, pass.output_count);
}

/* A prime at a time, so that the factors' points share their rows. The sum takes the place of the
 * first factor's. */
bwi_balanced bwi_balanced_dot(bwi_transform *transform, const bwi_balanced *left,
                              const bwi_balanced *right, size_t count, double *memory)
{
    const size_t limbs = bwi_balanced_longest(left, count) + bwi_balanced_longest(right, count);
    const size_t row_size = bwi_row_size(limbs);
    bwi_points points[2 * BWI_DOT_PAIRS + 1];
    for (size_t i = 0; i + BWI_PRIME_COUNT <= bwi_dot_rows(count); i++)
        for (size_t prime = 0; prime < BWI_PRIME_COUNT; prime++)
            points[i].rows[prime] = memory + (i == 0 ? prime : BWI_PRIME_COUNT + i - 1) * row_size;
    prepare(transform, limbs, 2 * FLINT_MIN(count, BWI_DOT_PAIRS));

    transform->primes = 1;
    for (; transform->first_prime < BWI_PRIME_COUNT; transform->first_prime++) {
        for (size_t done = 0; done < count; done += BWI_DOT_PAIRS) {
            const size_t taken = FLINT_MIN(count - done, BWI_DOT_PAIRS);
            const size_t factor_count = left == right ? taken : 2 * taken;
            const bwi_points *inputs = done == 0 ? points : points + 1;
            bwi_balanced factors[2 * BWI_DOT_PAIRS];
            for (size_t i = 0; i < factor_count; i++)
                factors[i] = i < taken ? left[done + i] : right[done + i - taken];
            take_forward(transform, inputs, factors, factor_count);
            bwi_widest_kernels()->pass_over_blocks((bwi_block_pass){transform,
                                                                    BWI_DOT_POINTS,
                                                                    taken,
                                                                    inputs,
                                                                    factor_count,
                                                                    points,
                                                                    done + taken == count,
                                                                    {NULL}});
        }
    }
    transform->first_prime = 0;
    transform->primes = BWI_PRIME_COUNT;
    bwi_balanced sum;
    take_back(transform, &sum, points, 1);
    return sum;
}

bwi_balanced bwi_balanced_mul(bwi_transform *transform, bwi_balanced a, bwi_balanced b)
{
    const size_t size = bwi_dot_size(bwi_balanced_limbs(a) + bwi_balanced_limbs(b), 1);
    const bool square = a.digits == b.digits && a.length == b.length;
    bwi_buffer_reserve(&transform->product, size * sizeof(double));
    return bwi_balanced_dot(transform, &a, square ? &a : &b, 1, transform->product.start);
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
    take_forward(transform, points, factors, in);
    multiply_points(product, (bwi_block_pass){transform,
                                              BWI_MATRIX_POINTS,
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
    take_forward(transform, points, polynomial, count);
    multiply_points(
        results,
        (bwi_block_pass){
            transform, BWI_WEIGHED_POINTS, count, points, count, points, sums->count, {sums}});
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
                         const bwi_balanced *polynomial, size_t count, bwi_wrap wrap,
                         bwi_rows memory)
{
    const size_t total = 2 * count - 1;
    BWI_FREED double **rows = bwi_new(memory.count, sizeof *rows);
    for (size_t i = 0; i < memory.count; i++)
        rows[i] = memory.start + i * memory.size;
    row_stack free = {rows, memory.count};
    BWI_FREED bwi_points *points = bwi_new(total, sizeof *points);
    take_rows(points, count, &free);
    prepare(transform, 2 * (wrap.limbs > 0 ? wrap.limbs : bwi_balanced_longest(polynomial, count)),
            count);
    if (wrap.limbs > 0) {
        transform->wraps = true;
        transform->node = wrap.negates;
        transform->limbs /= 2;
        transform->blocks /= 2;
    }
    take_forward(transform, points, polynomial, count);

    bwi_block_pass pass = {transform, BWI_SQUARE_POINTS, count, points, count, points, total,
                           {NULL}};
    if (free.count / BWI_PRIME_COUNT >= total - count) {
        take_rows(points + count, total - count, &free);
        multiply_points(square, pass);
        return;
    }
    for (size_t first = count; first < total; first += pass.output_count, pass.input_count = 0) {
        pass.outputs = points + first;
        pass.output_count = FLINT_MIN(total - first, free.count / BWI_PRIME_COUNT);
        take_rows(points + first, pass.output_count, &free);
        multiply_points(square + first, pass);
        for (size_t j = 0; j < pass.output_count; j++)
            for (int prime = 1; prime < BWI_PRIME_COUNT; prime++)
                free.rows[free.count++] = pass.outputs[j].rows[prime];
    }
    multiply_points(
        square,
        (bwi_block_pass){transform, BWI_SQUARE_POINTS, count, points, 0, points, count, {NULL}});
}

#endif
