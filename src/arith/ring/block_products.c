/* Block x at the spacing s is a polynomial B_s(x) of degree D = s deg F, so its samples at 0 to D
 * determine it. Since B_2s(x) = B_s(2x + 1) B_s(2x), the spacing doubles at the price of extending
 * the samples fourfold. Only the numbers of the blocks are ever inverted, and never a value of t.
 */
#include "arith/ring/block_products.h"

enum {
    SHORTEST_PIECE = 1 << 10,
    MOST_PIECES = 4,    /* that are held at once */
    WINDOW_PRODUCTS = 7 /* for each sample, whatever the order */
};

/* The samples of earlier spacings leave holes in the heap. */
#define HEAP_SLACK 1.25

void bwi_block_multiply(ulong *product, const ulong *left, const ulong *right, size_t order,
                        ulong *column, const bwi_ring *ring)
{
    const size_t width = ring->width, last = order * order * width;
    for (size_t j = 0; j < order; j++) {
        for (size_t i = 0; i < order; i++)
            bwi_ring_copy(column + i * width, right + (i * order + j) * width, 1, ring);
        for (size_t i = 0; i < order; i++)
            ring->kernel->dot(product + (i * order + j) * width, left + i * order * width, column,
                              order, ring);
    }
    bwi_ring_times(product + last, left + last, right + last, ring);
}

double bwi_block_multiply_seconds(double order, const mpz_t modulus)
{
    return order * order * (order * bwi_ring_dot_seconds(modulus) + BWI_RATE(integer_call)) +
           (order * order + 1) * bwi_ring_times_seconds(modulus);
}

bool bwi_running_products(ulong *products, ulong *factors, size_t count, const bwi_ring *ring)
{
    const size_t width = ring->width;
    bwi_ring_set_word(products, 1, ring);
    for (size_t i = 0; i < count; i++)
        bwi_ring_times(products + (i + 1) * width, products + i * width, factors + i * width, ring);
    bwi_ring_copy(factors + count * width, products + count * width, 1, ring);
    if (!bwi_ring_invert(factors + count * width, ring))
        return false;
    for (size_t i = count; i-- > 0;)
        bwi_ring_times(factors + i * width, factors + i * width, factors + (i + 1) * width, ring);
    return true;
}

/* All the integers from 1 to the last are units, so they are below the modulus. */
ulong *bwi_rising_products(uint64_t first, size_t count, const bwi_ring *ring)
{
    ulong *products = bwi_ring_vector(2 * count + 2, ring);
    ulong *factors = products + (count + 1) * ring->width;
    for (size_t i = 0; i < count; i++)
        factors[i * ring->width] = first + i;
    (void)bwi_running_products(products, factors, count, ring);
    return products;
}

/* ---- Extending the samples ----
 * Lagrange's formula at the points 0 to D: f(x) is x! / (x - D - 1)! times the sum of
 * w_i f(i) / (x - i), where w_i = (-1)^(D - i) / (i! (D - i)!). For a piece of consecutive x, those
 * sums are the middle of one product of polynomials. */

typedef struct {
    const bwi_ring *ring;
    bwi_job *job;
    size_t order, elements;
    size_t known;             /* D + 1 */
    ulong *samples, *weights; /* that many */
    ulong *made;              /* the samples from `first` on */
    uint64_t first;
    size_t count, pieces, groups;
} extension;

static void set_weights(extension *work)
{
    const bwi_ring *ring = work->ring;
    const size_t width = ring->width, known = work->known;
    BWI_FREED ulong *factorials = bwi_rising_products(1, known - 1, ring);
    const ulong *inverses = factorials + known * width;
    BWI_FREED ulong *negated = bwi_ring_negated(inverses, known, ring);
    work->weights = bwi_resize(work->weights, known * width, sizeof(ulong));
    for (size_t i = 0, j = known - 1; i < known; i++, j--)
        bwi_ring_times(work->weights + i * width, inverses + i * width,
                       (j % 2 == 0 ? inverses : negated) + j * width, ring);
}

/* One piece of the new samples, for one group of their elements. */
static void extend_piece(void *data, size_t index, uint32_t worker)
{
    const extension *work = data;
    const bwi_ring *ring = work->ring;
    const size_t width = ring->width, known = work->known, pitch = work->elements * width;
    const size_t piece = index / work->groups, start = piece * work->count / work->pieces;
    const size_t count = (piece + 1) * work->count / work->pieces - start;
    const size_t length = count + known - 1;
    BWI_FREED ulong *reciprocals =
        bwi_rising_products(work->first + start - known + 1, length, ring);
    ulong *factors = reciprocals + (length + 1) * width;
    for (size_t i = 0; i < length; i++) { /* each takes the place of what is no longer needed */
        if (i < count)
            bwi_ring_times(factors + i * width, factors + i * width,
                           reciprocals + (i + known) * width, ring);
        bwi_ring_times(reciprocals + i * width, reciprocals + i * width, factors + (i + 1) * width,
                       ring);
    }
    BWI_FREED ulong *weighted = bwi_ring_vector(known + count, ring);
    ulong *sums = weighted + known * width;
    for (size_t e = index % work->groups; e < work->elements; e += work->groups) {
        for (size_t i = 0; i < known; i++)
            bwi_ring_times(weighted + i * width, work->weights + i * width,
                           work->samples + i * pitch + e * width, ring);
        if (bwi_ring_is_zero(weighted, known, ring))
            bwi_ring_zero(sums, count, ring);
        else if (length < SHORTEST_PIECE || bwi_job_continues(work->job, worker))
            ring->kernel->multiply(sums, known - 1, count, (bwi_ring_poly){weighted, known},
                                   (bwi_ring_poly){reciprocals, length}, ring);
        for (size_t i = 0; i < count; i++)
            bwi_ring_times(work->made + (start + i) * pitch + e * width, sums + i * width,
                           factors + i * width, ring);
    }
}

static double piece_seconds(double known, double piece, double elements, const mpz_t modulus)
{
    return elements * bwi_ring_product_seconds(modulus, known + piece / 2) +
           (elements + WINDOW_PRODUCTS) * (known + piece) * bwi_ring_times_seconds(modulus);
}

/* A longer piece wastes less of its product, until that outgrows the quickest transform. */
static size_t longest_piece(size_t known, const mpz_t modulus)
{
    size_t best = 0;
    double least = INFINITY;
    for (size_t times = 1; times <= 7; times += 2) {
        const size_t piece = FLINT_MAX(times * known, SHORTEST_PIECE);
        const double each = piece_seconds((double)known, (double)piece, 1, modulus) / (double)piece;
        if (each < least) {
            least = each;
            best = piece;
        }
    }
    return best;
}

/* Shares out `count` new samples among the threads, and gives the cost. */
static bwi_cost divide_work(extension *work, uint64_t count, const mpz_t modulus, uint32_t *threads)
{
    const size_t longest = longest_piece(work->known, modulus);
    const double known = (double)work->known, elements = (double)work->elements;
    *threads = bwi_useful_workers(*threads, piece_seconds(known, (double)count, elements, modulus));
    work->count = count;
    work->pieces = (count + longest - 1) / longest;
    if (work->elements < *threads)
        work->pieces = FLINT_MAX(work->pieces, FLINT_MIN(*threads, count / work->known));
    work->groups = work->pieces % *threads == 0 ? 1 : FLINT_MIN(*threads, work->elements);
    const double tasks = (double)(work->pieces * work->groups);
    const double piece = (double)count / (double)work->pieces, at_once = fmin(*threads, tasks);
    const double each = piece_seconds(known, piece, elements / (double)work->groups, modulus);
    const double held =
        (elements + 5) * known + elements * (double)count + at_once * 3 * (known + piece);
    return (bwi_cost){tasks * each / bwi_speedup((uint32_t)at_once),
                      HEAP_SLACK * held * bwi_ring_element_bytes(modulus) +
                          at_once * bwi_ring_product_bytes(modulus, known + piece / 2)};
}

static void extend(extension *work, ulong *made, uint64_t first, size_t count)
{
    uint32_t threads = work->job->threads;
    (void)divide_work(work, count, work->ring->modulus, &threads);
    work->made = made;
    work->first = first;
    bwi_job_run(work->job, threads, work->pieces * work->groups, extend_piece, work);
}

/* ---- Doubling ---- */

static void join_pairs(void *data, size_t index, uint32_t worker)
{
    (void)worker;
    const extension *work = data;
    const size_t pitch = work->elements * work->ring->width;
    BWI_FREED ulong *column = bwi_ring_vector(work->order + 1, work->ring);
    for (size_t x = index * work->count / work->pieces;
         x < (index + 1) * work->count / work->pieces; x++)
        bwi_block_multiply(work->made + x * pitch, work->samples + (2 * x + 1) * pitch,
                           work->samples + 2 * x * pitch, work->order, column, work->ring);
}

static void double_spacing(extension *work)
{
    const size_t pitch = work->elements * work->ring->width, doubled = 2 * work->known - 1;
    work->samples = bwi_resize(work->samples, 2 * doubled * pitch, sizeof(ulong));
    set_weights(work);
    extend(work, work->samples + work->known * pitch, work->known, 2 * doubled - work->known);
    const double seconds =
        (double)doubled * bwi_block_multiply_seconds((double)work->order, work->ring->modulus);
    const uint32_t threads = bwi_useful_workers(work->job->threads, seconds);
    work->made = bwi_new(doubled * pitch, sizeof(ulong));
    work->count = doubled;
    work->pieces = threads * (size_t)(1 + seconds / BWI_REPORT_SECONDS);
    bwi_job_run(work->job, threads, work->pieces, join_pairs, work);
    bwi_free(work->samples);
    work->samples = work->made;
    work->known = doubled;
}

/* The blocks past the samples are made in rounds of equal length. */
static uint64_t round_length(size_t known, uint64_t count, const mpz_t modulus, uint32_t threads)
{
    const uint64_t longest = longest_piece(known, modulus) * FLINT_MIN(threads, MOST_PIECES);
    return (count - known - 1) / ((count - known - 1) / longest + 1) + 1;
}

bwi_cost bwi_blocks_cost(bwi_blocks blocks, const mpz_t modulus, uint32_t threads)
{
    extension work = {.elements = bwi_block_elements(blocks.order), .known = blocks.degree + 1};
    const double join = bwi_block_multiply_seconds((double)blocks.order, modulus);
    bwi_cost cost = {0, 0};
    for (uint64_t s = 1; s < blocks.spacing; s *= 2, work.known = 2 * work.known - 1) {
        uint32_t workers = threads;
        const bwi_cost extending = divide_work(&work, 3 * work.known - 2, modulus, &workers);
        const double pairs = 2 * (double)work.known;
        const bwi_cost joining = {pairs * join / bwi_speedup(workers),
                                  3 * pairs * (double)work.elements *
                                      bwi_ring_element_bytes(modulus)};
        cost = bwi_cost_then(cost, bwi_cost_then(extending, joining));
    }
    if (blocks.count <= work.known)
        return cost;
    const uint64_t length = round_length(work.known, blocks.count, modulus, threads);
    bwi_cost rounds = divide_work(&work, length, modulus, &threads);
    rounds.seconds *= (double)(blocks.count - work.known) / (double)length;
    return bwi_cost_then(cost, rounds);
}

void bwi_block_products(void (*take)(void *data, const ulong *block), void *data,
                        const ulong *values, bwi_blocks blocks, const bwi_ring *ring, bwi_job *job)
{
    extension work = {ring, job, blocks.order, bwi_block_elements(blocks.order),
                      .known = blocks.degree + 1};
    const size_t pitch = work.elements * ring->width;
    work.samples = bwi_duplicate(values, work.known * pitch, sizeof(ulong));
    for (uint64_t s = 1; s < blocks.spacing && job->status == BW_OK; s *= 2)
        double_spacing(&work);
    for (size_t x = 0; x < FLINT_MIN(work.known, blocks.count) && job->status == BW_OK; x++)
        take(data, work.samples + x * pitch);
    if (blocks.count > work.known && job->status == BW_OK) {
        const uint64_t length = round_length(work.known, blocks.count, ring->modulus, job->threads);
        BWI_FREED ulong *made = bwi_new(length * pitch, sizeof(ulong));
        set_weights(&work);
        for (uint64_t x = work.known; x < blocks.count && job->status == BW_OK; x += length) {
            job->fraction = (double)x / (double)blocks.count;
            extend(&work, made, x, FLINT_MIN(length, blocks.count - x));
            for (size_t i = 0; i < work.count && job->status == BW_OK; i++)
                take(data, made + i * pitch);
        }
    }
    bwi_free(work.samples);
    bwi_free(work.weights);
}
