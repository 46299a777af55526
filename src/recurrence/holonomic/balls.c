/* A chain as a ball. Stepping a vector of balls would widen it by a factor at every step. In a tree
 * of matrices that happens only once a level. Its leaves are exact products, or long blocks, of
 * whose polynomials only the highest terms matter. */
#include "recurrence/holonomic/product.h"
#include "recurrence/holonomic/splitting.h"

#if __FLINT_RELEASE >= 30000
#include <flint/arb_mat.h>
#else
#include <arb_mat.h>
#endif

BWI_ALLOW_TEMPORARY(arb_mat)

enum {
    GUARD_BITS_PER_LEVEL = 3,
    LEAST_EXACT_BITS = 1000,
    LONG_BLOCK_BITS = 1 << 15,
    LEAST_KEPT_TERMS = 16
};
static const double TASK_SECONDS = 0.05;

static bwi_block_limits limits_of(const bwi_leg *leg, slong precision)
{
    return (bwi_block_limits){(double)leg->steps, (double)leg->steps,
                              precision <= LEAST_EXACT_BITS ? LONG_BLOCK_BITS
                                                            : BWI_EXACT_BLOCK_BITS};
}

static uint64_t leaf_steps(const bwi_step_size *size, uint64_t count, slong precision)
{
    uint64_t steps = (uint64_t)size->block;
    while (steps < count &&
           2 * (double)steps * size->bits <= (double)FLINT_MAX(precision, LEAST_EXACT_BITS))
        steps *= 2;
    return steps;
}

static slong working_precision(const bwi_chain *chain, slong precision)
{
    return precision + GUARD_BITS_PER_LEVEL * (slong)log2(bwi_chain_steps(chain) + 1);
}

/* On one thread, for each leaf. */
static bwi_cost leaf_cost(const bwi_step_size *size, uint64_t count, slong precision)
{
    bwi_cost cost = {0, 0};
    const uint64_t leaf = leaf_steps(size, count, precision);
    for (uint64_t steps = 1; steps <= leaf; steps *= 2)
        cost = bwi_doubled_product_cost(size, floor((double)steps / 2), cost);
    const double entries = size->rows * size->columns, bits = (double)precision;
    if (leaf > 1 && (double)leaf == size->block) {
        /* No term is dropped until t passes R, which is a share of the degree times the steps. */
        const double terms = size->block * size->degree + 1, early = terms * size->block / 4;
        const double kept = bits / log2((double)count / early);
        cost.seconds *= fmin(1, kept / terms + early / (double)count);
        cost.seconds += entries * log2(terms) * BWI_RATE(ball_call);
        cost.bytes *= terms;
    }
    cost.seconds += entries * (BWI_RATE(ball_call) +
                               (count > leaf ? size->rows + 1 : 2) * bwi_gmp_seconds(bits, bits));
    cost.bytes += (2 * log2((double)count) + 8) * entries * (bits / 8 + sizeof(arb_struct));
    return cost;
}

bwi_cost bwi_chain_ball_cost(const bwi_chain *chain, slong precision, uint32_t threads)
{
    precision = working_precision(chain, precision);
    bwi_cost total = {0, 0};
    double vector_bytes = 0;
    for (size_t i = 0; i < chain->count; i++) {
        const uint64_t count = chain->legs[i].steps;
        const bwi_step_size size =
            bwi_step_size_of(&chain->legs[i].matrix, limits_of(chain->legs + i, precision));
        const bwi_cost leaf = leaf_cost(&size, count, precision);
        const double seconds =
            ceil((double)count / (double)leaf_steps(&size, count, precision)) * leaf.seconds;
        const uint32_t workers = bwi_useful_workers(threads, seconds);
        total =
            bwi_cost_then(total, (bwi_cost){seconds / bwi_speedup(workers), workers * leaf.bytes});
        vector_bytes += size.rows * ((double)precision / 8 + sizeof(arb_struct));
    }
    total.bytes += vector_bytes;
    return total;
}

typedef struct {
    const bwi_steps *steps;
    slong precision;
    uint64_t leaf;
    double leaf_seconds, fraction_per_step;
    const slong *root_bits; /* for each part of the block */
} ball_tree;

/* The tasks: a subtree for each worker. */
typedef struct {
    const ball_tree *tree;
    uint64_t from, each, end;
    arb_mat_struct *products;
} subtrees;

/* A new array: for each part c_0 + ... + c_d t^d, an r with |c_(d-m)| <= |c_d| 2^(r m) for all the
 * terms that may be dropped. */
static slong *new_root_bits(const bwi_steps *steps)
{
    const slong parts = bwi_parts_of(steps->step);
    slong *bits = bwi_new((size_t)parts, sizeof *bits);
    for (slong i = 0; i < parts && steps->size.block > 1; i++) {
        const fmpz_poly_struct *part = bwi_part_of(&steps->block, i);
        for (slong m = LEAST_KEPT_TERMS; m < part->length; m++) {
            const fmpz *top = fmpz_poly_lead(part);
            bits[i] =
                FLINT_MAX(bits[i], ((slong)fmpz_bits(top - m) - (slong)fmpz_bits(top) + m) / m);
        }
    }
    return bits;
}

/* With R = 2^r <= t / 2, what follows the highest k terms is at most the lowest of their powers
 * times |c_d| R^k / t (1 + 1/2 + ...). */
static void evaluate(arb_t value, const fmpz_poly_t part, slong r, uint64_t t, slong precision)
{
    const slong t_bits = (slong)FLINT_BIT_COUNT(t) - 1, gain = t_bits - r;
    const slong wanted = FLINT_MAX(LEAST_KEPT_TERMS, precision / FLINT_MAX(1, gain) + 2);
    const slong kept = gain > 0 ? FLINT_MIN(part->length, wanted) : part->length;
    const slong dropped = part->length - kept;
    BWI_TEMPORARY(fmpz, sum);
    if (kept > 0)
        _fmpz_poly_evaluate_horner_fmpz(sum, part->coeffs + dropped, kept, &(fmpz){(slong)t});
    arb_set_round_fmpz(value, sum, precision);
    if (dropped == 0)
        return;
    BWI_TEMPORARY(arb, power);
    arb_add_error_2exp_si(value, (slong)fmpz_bits(fmpz_poly_lead(part)) + r * kept - t_bits + 1);
    arb_ui_pow_ui(power, t, (ulong)dropped, precision);
    arb_mul(value, value, power, precision);
}

static void set_leaf(arb_mat_t product, const ball_tree *tree, uint64_t from, uint64_t count,
                     uint32_t worker)
{
    const slong columns = arb_mat_ncols(product), entries = arb_mat_nrows(product) * columns;
    const bool is_block = count > 1 && (double)count == tree->steps->size.block;
    BWI_LOCAL(bwi_fraction_matrix, exact, arb_mat_nrows(product), columns);
    BWI_TEMPORARY(arb, denominator);
    if (!is_block)
        bwi_steps_subtree(&exact, tree->steps, from, count, worker);
    for (slong i = entries; i >= 0; i--) {
        arb_ptr part =
            i == entries ? denominator : arb_mat_entry(product, i / columns, i % columns);
        if (is_block)
            evaluate(part, bwi_part_of(&tree->steps->block, i), tree->root_bits[i], from,
                     tree->precision);
        else
            arb_set_round_fmpz(part, exact.at + i, tree->precision);
        if (i < entries)
            arb_div(part, part, denominator, tree->precision);
    }
}

static void grow(arb_mat_t product, const ball_tree *tree, uint64_t from, uint64_t count,
                 uint32_t worker)
{
    if (count <= tree->leaf) {
        set_leaf(product, tree, from, count, worker);
        return;
    }
    BWI_TEMPORARY(arb_mat, earlier, arb_mat_nrows(product), arb_mat_ncols(product));
    BWI_TEMPORARY(arb_mat, later, arb_mat_nrows(product), arb_mat_ncols(product));
    const uint64_t cut = bwi_steps_cut(tree->steps, count);
    grow(earlier, tree, from, cut, worker);
    grow(later, tree, from + cut, count - cut, worker);
    arb_mat_mul(product, later, earlier, tree->precision);
}

static void grow_subtree(void *data, size_t index, uint32_t worker)
{
    const subtrees *tasks = data;
    const uint64_t from = tasks->from + index * tasks->each;
    grow(tasks->products + index, tasks->tree, from, FLINT_MIN(tasks->each, tasks->end - from),
         worker);
}

/* The top of the tree, where its subtrees are long enough to report on. */
static void grow_in_tasks(arb_mat_t product, const ball_tree *tree, uint64_t from, uint64_t count)
{
    bwi_job *job = tree->steps->job;
    const slong rows = arb_mat_nrows(product), columns = arb_mat_ncols(product);
    const uint64_t leaves = (count - 1) / tree->leaf + 1;
    const double seconds = (double)leaves * tree->leaf_seconds;
    const uint32_t workers = bwi_useful_workers(job->threads, seconds);
    const bool is_long = leaves > workers && seconds > TASK_SECONDS * workers;
    const uint64_t each = ((leaves - 1) / (is_long ? 2 : workers) + 1) * tree->leaf;
    const size_t parts = (count - 1) / each + 1;
    BWI_FREED arb_mat_struct *products = bwi_new(parts, sizeof *products);
    for (size_t i = 0; i < parts; i++) {
        arb_mat_init(products + i, rows, columns);
        if (is_long && job->status == BW_OK)
            grow_in_tasks(products + i, tree, from + i * each, FLINT_MIN(each, count - i * each));
    }
    if (!is_long) {
        bwi_job_run(job, workers, parts, grow_subtree,
                    &(subtrees){tree, from, each, from + count, products});
        job->fraction = fmin(1, job->fraction + (double)count * tree->fraction_per_step);
    }
    for (size_t gap = 1; gap < parts; gap *= 2)
        for (size_t i = 0; i + gap < parts; i += 2 * gap)
            arb_mat_mul(products + i, products + i + gap, products + i, tree->precision);
    arb_mat_swap(product, products);
    for (size_t i = 0; i < parts; i++)
        arb_mat_clear(products + i);
}

bw_status bwi_chain_ball(arb_t ball, const bwi_chain *chain, slong precision, bw_context *context)
{
    precision = working_precision(chain, precision);
    bwi_job job = bwi_job_of(context, "multiplying the steps");
    const double all_steps = bwi_chain_steps(chain);
    BWI_FREED size_t *last_uses = bwi_chain_last_uses(chain);
    BWI_FREED arb_mat_struct *vectors = bwi_new(chain->count + 1, sizeof *vectors);
    arb_zero(ball);
    size_t made = 0;
    for (; made < chain->count && job.status == BW_OK; made++) {
        const bwi_leg *leg = chain->legs + made;
        BWI_LOCAL(bwi_steps, steps, &leg->matrix, limits_of(leg, precision), &job);
        BWI_FREED slong *root_bits = new_root_bits(&steps);
        const ball_tree tree = {&steps,
                                precision,
                                leaf_steps(&steps.size, leg->steps, precision),
                                leaf_cost(&steps.size, leg->steps, precision).seconds,
                                1 / all_steps,
                                root_bits};
        BWI_TEMPORARY(arb_mat, product, bwi_rows_of(&leg->matrix), bwi_columns_of(&leg->matrix));
        grow_in_tasks(product, &tree, 0, leg->steps);
        arb_mat_init(vectors + made, arb_mat_nrows(product), 1);
        if (leg->source == BWI_NO_SOURCE)
            arb_mat_swap(vectors + made, product);
        else
            arb_mat_mul(vectors + made, product, vectors + leg->source, precision);
        if (last_uses[made] == 0)
            arb_add(ball, ball, arb_mat_entry(vectors + made, 0, 0), precision);
    }
    while (made > 0)
        arb_mat_clear(vectors + --made);
    return job.status;
}
