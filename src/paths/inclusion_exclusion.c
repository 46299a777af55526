/* The nodes are weighed in blocks. What earlier blocks take from each node is work for any thread,
 * which leaves only the pairs within a block to be done in order. */
#include "paths/inclusion_exclusion.h"

#include <math.h>

#include <gmp.h>

#include <flint/flint.h>

#include "base/job.h"

enum { SHORTEST_BLOCK = 4, LONGEST_BLOCK = 256 };

typedef struct {
    bwi_inclusion_exclusion *weights;
    size_t first; /* of the block */
    size_t pairs_per_report;
} weighing;

/* A path that touches the first blocked diagonal is one with all its later steps u and v exchanged.
 * If that diagonal is h steps v away, that makes h more of u and h fewer of v. */
size_t bwi_formula_runs(bwi_trinomial_run runs[2], const bwi_formula *formula, size_t source,
                        size_t target)
{
    const bwi_basis *basis = formula->basis;
    const bwi_vector from = formula->nodes[source].square;
    const int64_t a = from.x - formula->nodes[target].approach.x;
    const int64_t b = from.y - formula->nodes[target].approach.y;
    if (a < 0 || b < 0 || !bwi_trinomial_run_init(&runs[0], basis, a, b, 1))
        return 0;
    if (basis->diagonal_step == 0)
        return 1;
    const bwi_i128 room_at_end = (formula->end.x - formula->end.y) / basis->diagonal_step;
    const bwi_i128 shift = (room_at_end + 1) * basis->scale - from.x + from.y;
    if (shift > b)
        return 1;
    return 1 + bwi_trinomial_run_init(&runs[1], basis, a + (int64_t)shift, b - (int64_t)shift, -1);
}

static void subtract_sources(const weighing *job, size_t target, size_t first, size_t end,
                             uint32_t worker)
{
    bwi_inclusion_exclusion *weights = job->weights;
    end = FLINT_MIN(end, weights->formula->nodes[target].sources);
    for (; first < end && bwi_watch_goes_on(&weights->watch, worker);
         first += job->pairs_per_report)
        weights->subtract(weights, target, first, FLINT_MIN(end, first + job->pairs_per_report),
                          worker);
}

static void subtract_earlier_blocks(void *data, size_t index, uint32_t worker)
{
    const weighing *job = data;
    subtract_sources(job, job->first + index, 0, job->first, worker);
}

static size_t block_length(double pair_seconds)
{
    return (size_t)fmax(SHORTEST_BLOCK,
                        fmin(LONGEST_BLOCK, sqrt(BWI_BINOMIAL_THREADED_SECONDS / pair_seconds)));
}

bw_status bwi_inclusion_exclusion_solve(bwi_inclusion_exclusion *weights, bw_context *context)
{
    const bwi_formula *formula = weights->formula;
    weights->watch.context = context;
    weights->watch.phase = "formula";
    if (formula->pairs * weights->pair_seconds < BWI_BINOMIAL_THREADED_SECONDS) {
        for (size_t target = formula->start_count; target < formula->node_count; target++)
            weights->subtract(weights, target, 0, formula->nodes[target].sources, 0);
        return bwi_watch_status(&weights->watch);
    }
    const size_t block = block_length(weights->pair_seconds);
    weighing job = {weights, formula->start_count,
                    (size_t)(BWI_PATHS_REPORT_SECONDS / weights->pair_seconds) + 1};
    for (; job.first < formula->node_count && bwi_watch_status(&weights->watch) == BW_OK;
         job.first += block) {
        const size_t count = FLINT_MIN(block, formula->node_count - job.first);
        const size_t sources = FLINT_MIN(job.first, formula->nodes[job.first + count - 1].sources);
        const double done = (double)job.first / (double)formula->node_count;
        weights->watch.fraction = done * done;
        bwi_parallel_for(
            bwi_threads_worth(context, (double)(count * sources) * weights->pair_seconds), count,
            subtract_earlier_blocks, &job);
        for (size_t target = job.first; target < job.first + count; target++)
            subtract_sources(&job, target, job.first, target, 0);
    }
    return bwi_watch_status(&weights->watch);
}

bwi_cost bwi_formula_cost(const bwi_formula *formula, double pair_seconds, double weight_bytes,
                          uint32_t threads)
{
    double seconds = formula->pairs * pair_seconds;
    if (seconds > BWI_BINOMIAL_THREADED_SECONDS) {
        const double in_order = fmin(1, (double)block_length(pair_seconds) / formula->node_bound);
        seconds *= in_order + (1 - in_order) / threads;
    }
    return (bwi_cost){seconds + formula->node_bound * BWI_NODE_SECONDS,
                      formula->node_bound * (sizeof(bwi_node) + weight_bytes)};
}

bool bwi_formula_binomial_sum(bwi_binomial_sum *form, const bwi_formula *formula)
{
    if (formula->node_bound > BWI_CLOSED_FORM_NODES || bwi_basis_has_third(formula->basis))
        return false;
    bwi_binomial_sum weights[BWI_CLOSED_FORM_NODES] = {0};
    const size_t end = formula->node_count - 1;
    for (size_t i = 0; i < formula->start_count; i++)
        bwi_binomial_sum_set_one(&weights[i]);
    bool overflowed = false;
    for (size_t target = formula->start_count; target <= end && !overflowed; target++) {
        bwi_binomial_sum *sum = target == end ? form : &weights[target];
        for (size_t source = 0; source < formula->nodes[target].sources; source++) {
            bwi_trinomial_run runs[2];
            const size_t count = bwi_formula_runs(runs, formula, source, target);
            for (size_t i = 0; i < count; i++)
                bwi_binomial_sum_add_multiple(sum, &weights[source],
                                              target == end ? runs[i].sign : -runs[i].sign,
                                              runs[i].i, runs[i].j);
        }
        overflowed = sum->overflowed;
    }
    for (size_t i = 0; i < end; i++)
        bwi_binomial_sum_clear(&weights[i]);
    return !overflowed;
}
