#include "recurrence/holonomic/product.h"

enum {
    /* A block is made only if it serves so many leaves for each of its coefficients. */
    LEAVES_PER_COEFFICIENT = 32,
    /* Products of these lengths have their common factors taken out. */
    LEAST_CANCELLED_BITS = 4000,
    MOST_CANCELLED_BITS = 16000,
    MOST_DEPTH = 64
};

/* A task is no longer than this, so that a job can be cancelled. */
static const double TASK_SECONDS = 0.1;
/* Of the time of a tree. */
static const double LEAVES_SHARE = 0.05;

void bwi_fraction_matrix_init(bwi_fraction_matrix *matrix, slong rows, slong columns)
{
    *matrix = (bwi_fraction_matrix){_fmpz_vec_init(rows * columns + 1), rows, columns};
    fmpz_one(bwi_denominator_of(matrix));
}

void bwi_fraction_matrix_clear(bwi_fraction_matrix *matrix)
{
    if (matrix->at != NULL)
        _fmpz_vec_clear(matrix->at, matrix->rows * matrix->columns + 1);
    matrix->at = NULL;
}

/* ---- Costs ---- */

static double value_bits(const fmpz_poly_t polynomial, double t_bits)
{
    double bits = 0;
    for (slong i = 0; i < polynomial->length; i++)
        if (!fmpz_is_zero(polynomial->coeffs + i))
            bits = fmax(bits, (double)fmpz_bits(polynomial->coeffs + i) + (double)i * t_bits);
    return bits;
}

static bwi_step_size measure(const bwi_rational_matrix *matrix, double end)
{
    const double t_bits = log2(fmax(1, end));
    bwi_step_size size = {.rows = (double)bwi_rows_of(matrix),
                          .columns = (double)bwi_columns_of(matrix),
                          .entries = -1,
                          .denominator_bits = value_bits(matrix->denominator, t_bits) - 1,
                          .block = 1};
    for (slong i = 0; i < bwi_parts_of(matrix); i++) {
        const fmpz_poly_struct *part = bwi_part_of(matrix, i);
        if (part->length == 0)
            continue;
        size.entries++;
        size.degree = fmax(size.degree, (double)part->length - 1);
        size.bits = fmax(size.bits, value_bits(part, t_bits));
    }
    return size;
}

static bool is_worth_doubling(const bwi_step_size *size, bwi_block_limits limits)
{
    const double block = 2 * size->block;
    return block <= limits.longest && block * size->bits <= limits.bits &&
           LEAVES_PER_COEFFICIENT * (block * size->degree + 1) * block <= limits.end;
}

bwi_step_size bwi_step_size_of(const bwi_rational_matrix *step, bwi_block_limits limits)
{
    bwi_step_size size = measure(step, limits.end);
    while (is_worth_doubling(&size, limits))
        size.block *= 2;
    return size;
}

/* A sparse matrix fills up as a companion matrix does. */
double bwi_product_entries(const bwi_step_size *size, double steps)
{
    return fmin(size->rows * size->columns,
                size->entries + (steps - 1) * fmax(0, size->entries - size->rows));
}

bwi_cost bwi_doubled_product_cost(const bwi_step_size *size, double steps, bwi_cost half)
{
    enum { COPIES = 5 }; /* the product, its halves, the trees below them, and the leaves */
    const double whole = fmax(1, 2 * steps), bits = steps * size->bits;
    const double entries = bwi_product_entries(size, whole) + 1;
    const double bytes = COPIES * entries * (whole * size->bits / 8 + BWI_HEAP_BLOCK_BYTES);
    if (whole <= size->block)
        return (bwi_cost){entries * (whole * size->degree + 1) *
                                  bwi_gmp_seconds(whole * size->bits / 2, 0) +
                              size->rows * size->columns * BWI_RATE(operation),
                          bytes};
    const slong order = (slong)size->rows;
    const double filled = bwi_product_entries(size, steps), below = steps * size->denominator_bits;
    const bwi_cost top = bwi_integer_matrix_mul_cost((bwi_product_shape){order, order, order},
                                                     filled * filled / size->rows, bits, bits);
    return (bwi_cost){2 * half.seconds + top.seconds +
                          bwi_integer_matrix_mul_cost(BWI_SCALARS, 1, below, below).seconds,
                      bytes + top.bytes};
}

/* ---- Blocks ---- */

static void evaluate(bwi_fraction_matrix *value, const bwi_rational_matrix *matrix, uint64_t t)
{
    const fmpz point = (fmpz)t; /* below 2^62 */
    fmpz *entry = value->at;
    for (slong i = 0; i < value->rows; i++)
        for (slong j = 0; j < value->columns; j++, entry++) {
            const fmpz_poly_struct *part = fmpz_poly_mat_entry(matrix->numerator, i, j);
            if (part->length == 0)
                fmpz_zero(entry);
            else
                _fmpz_poly_evaluate_horner_fmpz(entry, part->coeffs, part->length, &point);
        }
    _fmpz_poly_evaluate_horner_fmpz(entry, matrix->denominator->coeffs, matrix->denominator->length,
                                    &point);
}

/* A factor of the denominator that no solution has a pole at cancels between neighbouring steps.
 * It is not 0 at any step, so taking it out changes no value. */
static void double_block(bwi_rational_matrix *block, uint64_t length)
{
    BWI_SCOPED(bwi_rational_matrix_clear)
    bwi_rational_matrix later = bwi_rational_matrix_from(block, length);
    fmpz_poly_mat_mul(block->numerator, later.numerator, block->numerator);
    fmpz_poly_mul(block->denominator, later.denominator, block->denominator);
    bwi_rational_matrix_cancel(block);
}

/* A worker's trees are short, so they need not be cancelled. */
struct bwi_tree_room {
    bwi_job job;
    bwi_multiplier multiplier;
    bwi_fraction_matrix halves[MOST_DEPTH][2], spare;
    fmpz shared[MOST_DEPTH]; /* by all products of 2^i steps so far */
};

void bwi_steps_init(bwi_steps *steps, const bwi_rational_matrix *step, bwi_block_limits limits,
                    bwi_job *job)
{
    *steps =
        (bwi_steps){.step = step, .size = measure(step, limits.end), .end = limits.end, .job = job};
    bwi_step_size *size = &steps->size;
    while (is_worth_doubling(size, limits) && bwi_job_continues(job, 0)) {
        if (size->block == 1)
            steps->block = bwi_rational_matrix_from(step, 0);
        double_block(&steps->block, (uint64_t)size->block);
        const bwi_step_size whole = measure(&steps->block, limits.end);
        size->block *= 2;
        size->degree = whole.degree / size->block;
        size->bits = whole.bits / size->block;
        size->denominator_bits = whole.denominator_bits / size->block;
    }
    if (limits.longest > 1)
        steps->rooms = bwi_new(job->threads, sizeof *steps->rooms);
    for (uint32_t i = 0; steps->rooms != NULL && i < job->threads; i++) {
        steps->rooms[i].job.threads = 1;
        bwi_multiplier_init(&steps->rooms[i].multiplier, &steps->rooms[i].job);
    }
}

void bwi_steps_clear(bwi_steps *steps)
{
    for (uint32_t i = 0; steps->rooms != NULL && i < steps->job->threads; i++) {
        bwi_tree_room *room = steps->rooms + i;
        bwi_multiplier_clear(&room->multiplier);
        bwi_fraction_matrix_clear(&room->spare);
        _fmpz_vec_zero(room->shared, MOST_DEPTH);
        for (size_t depth = 0; depth < MOST_DEPTH && room->halves[depth]->at != NULL; depth++) {
            bwi_fraction_matrix_clear(&room->halves[depth][0]);
            bwi_fraction_matrix_clear(&room->halves[depth][1]);
        }
    }
    bwi_free(steps->rooms);
    for (slong i = 0; steps->leaves != NULL && i < bwi_parts_of(steps->step); i++)
        bwi_differences_clear(steps->leaves + i);
    bwi_free(steps->leaves);
    if (steps->size.block > 1)
        bwi_rational_matrix_clear(&steps->block);
}

/* ---- Many leaves in a row ---- */

/* What divides all the differences divides every leaf: b! for a block of b steps, as a rule. */
static void start_leaves(bwi_steps *steps, uint64_t from)
{
    const slong parts = bwi_parts_of(steps->step);
    if (steps->leaves == NULL) {
        steps->leaves = bwi_new((size_t)parts, sizeof *steps->leaves);
        for (slong i = 0; i < parts; i++)
            bwi_differences_init(steps->leaves + i);
    }
    BWI_LOCAL(bwi_rational_matrix, differences, bwi_rows_of(steps->step), bwi_rows_of(steps->step));
    BWI_TEMPORARY(fmpz, common);
    for (slong i = 0; i < parts; i++) {
        fmpz_poly_struct *part = bwi_part_to_set(&differences, i);
        bwi_differences_at(part, bwi_part_of(&steps->block, i), from, (uint64_t)steps->size.block);
        for (slong j = 0; j < part->length; j++)
            fmpz_gcd(common, common, part->coeffs + j);
    }
    for (slong i = 0; i < parts; i++) {
        fmpz_poly_struct *part = bwi_part_to_set(&differences, i);
        fmpz_poly_scalar_divexact_fmpz(part, part, common);
        /* A value is at most its longest term times their number. One more bit is for rounding. */
        const double bits = value_bits(bwi_part_of(&steps->block, i), log2(steps->end)) +
                            log2((double)part->length + 1) + 1 - (double)(fmpz_bits(common) - 1);
        bwi_differences_start(steps->leaves + i, part, (ulong)fmax(0, ceil(bits)));
    }
}

static void run_leaves(void *data, size_t index, uint32_t worker)
{
    (void)worker;
    const bwi_steps *steps = data;
    bwi_differences_run(steps->leaves + index,
                        (steps->leaves_end - steps->leaves_from) / (uint64_t)steps->size.block);
}

/* To start the tables takes as long as to evaluate a leaf for each degree. */
static void make_leaves(bwi_steps *steps, uint64_t from, uint64_t count, double seconds)
{
    const uint64_t block = (uint64_t)steps->size.block, leaves = count / block;
    const bool goes_on = steps->leaves != NULL && from == steps->leaves_end;
    if (block == 1 || (!goes_on && (double)leaves <= steps->size.block * steps->size.degree + 1))
        return;
    if (!goes_on)
        start_leaves(steps, from);
    steps->leaves_from = from;
    steps->leaves_end = from + leaves * block;
    bwi_job_run(steps->job, bwi_useful_workers(steps->job->threads, seconds * LEAVES_SHARE),
                (size_t)bwi_parts_of(steps->step), run_leaves, steps);
}

static void set_leaf(bwi_fraction_matrix *leaf, const bwi_steps *steps, uint64_t from)
{
    const uint64_t block = (uint64_t)steps->size.block, place = from - steps->leaves_from;
    if (from < steps->leaves_from || from >= steps->leaves_end || place % block != 0)
        evaluate(leaf, &steps->block, from);
    else
        for (slong i = 0; i < bwi_parts_of(steps->step); i++)
            fmpz_set_mpz(leaf->at + i, steps->leaves[i].values[place / block]);
}

/* ---- Trees ---- */

uint64_t bwi_steps_cut(const bwi_steps *steps, uint64_t count)
{
    const uint64_t block = (uint64_t)steps->size.block;
    return count > block ? (count + block - 1) / block / 2 * block : count / 2;
}

static void join(bwi_fraction_matrix *product, const bwi_fraction_matrix halves[2],
                 bwi_multiplier *multiplier)
{
    const slong order = product->rows;
    bwi_integer_matrix_mul(product->at, halves[1].at, halves[0].at,
                           (bwi_product_shape){order, order, order}, multiplier);
    bwi_integer_matrix_mul(bwi_denominator_of(product), bwi_denominator_of(&halves[1]),
                           bwi_denominator_of(&halves[0]), BWI_SCALARS, multiplier);
}

/* The products of b steps often share a factor with their denominators, such as a power of b!. It
 * is learnt from the first few of them, and then costs a division in place of a gcd. */
static void cancel(bwi_fraction_matrix *product, bwi_tree_room *room, size_t level)
{
    fmpz *shared = room->shared + level;
    const slong count = product->rows * product->columns + 1;
    if (room->spare.at == NULL)
        bwi_fraction_matrix_init(&room->spare, product->rows, product->columns);
    while (!fmpz_is_one(shared)) {
        if (!fmpz_is_zero(shared) && bwi_integer_matrix_divide(room->spare.at, product->at, count,
                                                               shared, false, &room->multiplier)) {
            _fmpz_vec_swap(product->at, room->spare.at, count);
            return;
        }
        for (slong i = count - 1; i >= 0; i--)
            fmpz_gcd(shared, shared, product->at + i);
    }
}

static void grow(bwi_fraction_matrix *product, const bwi_steps *steps, uint64_t from,
                 uint64_t count, uint32_t worker, size_t depth)
{
    if (count == 1) {
        evaluate(product, steps->step, from);
    } else if (count == (uint64_t)steps->size.block) {
        set_leaf(product, steps, from);
    } else {
        bwi_fraction_matrix *halves = steps->rooms[worker].halves[depth];
        for (size_t i = 0; i < 2 && halves[1].at == NULL; i++)
            bwi_fraction_matrix_init(halves + i, product->rows, product->columns);
        const uint64_t cut = bwi_steps_cut(steps, count);
        grow(halves, steps, from, cut, worker, depth + 1);
        grow(halves + 1, steps, from + cut, count - cut, worker, depth + 1);
        join(product, halves, &steps->rooms[worker].multiplier);
    }
    const double bits = (double)count * steps->size.bits;
    if (count > 1 && (count & (count - 1)) == 0 && bits >= LEAST_CANCELLED_BITS &&
        bits <= MOST_CANCELLED_BITS)
        cancel(product, steps->rooms + worker, FLINT_BIT_COUNT(count));
}

void bwi_steps_subtree(bwi_fraction_matrix *product, const bwi_steps *steps, uint64_t from,
                       uint64_t count, uint32_t worker)
{
    grow(product, steps, from, count, worker, 0);
}

/* The tree's nodes at one depth, each of which is a task. */
typedef struct {
    const bwi_steps *steps;
    uint64_t from, count;
    size_t width; /* a power of 2 */
    bwi_fraction_matrix *nodes;
} tree_level;

static void grow_node(void *data, size_t index, uint32_t worker)
{
    const tree_level *level = data;
    uint64_t from = level->from, count = level->count;
    for (size_t bit = level->width / 2; bit > 0; bit /= 2) {
        const uint64_t cut = bwi_steps_cut(level->steps, count);
        from += (index & bit) != 0 ? cut : 0;
        count = (index & bit) != 0 ? count - cut : cut;
    }
    bwi_steps_subtree(level->nodes + index, level->steps, from, count, worker);
}

void bwi_steps_product(bwi_fraction_matrix *product, bwi_steps *steps, uint64_t from,
                       uint64_t count, double seconds, bwi_multiplier *multiplier)
{
    make_leaves(steps, from, count, seconds);
    if (steps->job->status != BW_OK)
        return;
    const uint32_t workers = bwi_useful_workers(steps->job->threads, seconds);
    size_t width = 1;
    while ((width < workers || seconds > TASK_SECONDS * (double)width) &&
           2 * (double)width * steps->size.block <= (double)count)
        width *= 2;
    if (width == 1) {
        bwi_steps_subtree(product, steps, from, count, 0);
        return;
    }
    BWI_FREED bwi_fraction_matrix *nodes = bwi_new(width, sizeof *nodes);
    for (size_t i = 0; i < width; i++)
        bwi_fraction_matrix_init(nodes + i, product->rows, product->columns);
    bwi_job_run(steps->job, workers, width, grow_node,
                &(tree_level){steps, from, count, width, nodes});
    for (; width > 1; width /= 2)
        for (size_t i = 0; i < width; i += 2) {
            BWI_LOCAL(bwi_fraction_matrix, joined, product->rows, product->columns);
            if (bwi_job_continues(steps->job, 0))
                join(&joined, nodes + i, multiplier);
            bwi_fraction_matrix_clear(nodes + i);
            bwi_fraction_matrix_clear(nodes + i + 1);
            BWI_SWAP(bwi_fraction_matrix, joined, nodes[i / 2]);
        }
    BWI_SWAP(bwi_fraction_matrix, *product, *nodes);
    bwi_fraction_matrix_clear(nodes);
}
