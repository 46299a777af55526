/* A chain as a ball. Stepping a vector of balls would widen it by a factor at every step. In a tree
 * of matrices that happens only once a level. Its low levels are exact. */
#include "recurrence/holonomic/product.h"
#include "recurrence/holonomic/splitting.h"

#if __FLINT_RELEASE >= 30000
#include <flint/arb_mat.h>
#else
#include <arb_mat.h>
#endif

BWI_ALLOW_TEMPORARY(arb_mat)

enum { GUARD_BITS_PER_LEVEL = 4, LEAST_EXACT_BITS = 1000 };
static const double TASK_SECONDS = 0.05;

/* The steps of an exact subtree. */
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
            bwi_step_size_of(&chain->legs[i].matrix, (double)count, (double)count);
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
} ball_tree;

/* Two subtrees, or as many as there are workers, are made at once. */
typedef struct {
    const ball_tree *tree;
    uint64_t from, each, end;
    arb_mat_struct *products;
} subtrees;

static void set_leaf(arb_mat_t product, const ball_tree *tree, uint64_t from, uint64_t count,
                     uint32_t worker)
{
    BWI_LOCAL(bwi_fraction_matrix, exact, arb_mat_nrows(product), arb_mat_ncols(product));
    BWI_TEMPORARY(arb, denominator);
    bwi_steps_subtree(&exact, tree->steps, from, count, worker);
    arb_set_round_fmpz(denominator, bwi_denominator_of(&exact), tree->precision);
    for (slong i = 0; i < exact.rows * exact.columns; i++) {
        arb_ptr entry = arb_mat_entry(product, i / exact.columns, i % exact.columns);
        arb_set_round_fmpz(entry, exact.at + i, tree->precision);
        arb_div(entry, entry, denominator, tree->precision);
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
        BWI_LOCAL(bwi_steps, steps, &leg->matrix, leg->steps, leg->steps, &job);
        const ball_tree tree = {&steps, precision, leaf_steps(&steps.size, leg->steps, precision),
                                leaf_cost(&steps.size, leg->steps, precision).seconds,
                                1 / all_steps};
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
