/* The pass over blocks: each goes forward, is multiplied and goes backward while it is in the
 * cache. */
#ifndef BW_ARITH_TRANSFORM_KERNELS_BLOCKS_H
#define BW_ARITH_TRANSFORM_KERNELS_BLOCKS_H

#include "arith/transform/kernels/columns.h"
#include "arith/transform/kernels/pointwise.h"

#if BWI_HAVE_VECTORS

typedef void (*multiply_fn)(const bwi_block_pass *pass, int prime, size_t offset);

static const multiply_fn MULTIPLY[] = {
    [BWI_DOT_POINTS] = add_pairs,
    [BWI_MATRIX_POINTS] = multiply_matrices,
    [BWI_SQUARE_POINTS] = square_points,
    [BWI_WEIGHED_POINTS] = weigh_square_points,
};

static size_t blocks_per_task(const bwi_block_pass *pass)
{
    const size_t numbers = FLINT_MAX(pass->input_count + pass->output_count, 1);
    return (BWI_TASK_POINTS >> pass->transform->block_depth) / numbers + 1;
}

static bwi_lookahead block_at(const double *start, const bwi_transform *transform)
{
    return (bwi_lookahead){(uintptr_t)start, (uintptr_t)start + transform->block * sizeof *start,
                           0};
}

static void multiply_blocks(void *data, size_t index, uint32_t worker)
{
    const bwi_block_pass *pass = data;
    const bwi_transform *transform = pass->transform;
    const int which = (int)(transform->first_prime + index % transform->primes);
    const bwi_prime *prime = bwi_primes() + which;
    const int depth = transform->block_depth;
    const size_t first = index / transform->primes * blocks_per_task(pass);
    const size_t end = FLINT_MIN(first + blocks_per_task(pass), transform->blocks);
    double *room = room_of(transform, worker);
    for (size_t block = first; block < end; block++) {
        const size_t offset = block * transform->block;
        const size_t node = transform->node * transform->blocks + block;
        bwi_roots roots;
        if (pass->input_count > 0)
            bwi_roots_under(&roots, prime, BWI_FORWARD, node, depth, room);
        for (size_t i = 0; i < pass->input_count; i++) {
            const bool last = i + 1 == pass->input_count;
            const double *next = pass->inputs[last ? 0 : i + 1].rows[which] + offset;
            bwi_lookahead ahead = block_at(last ? next + transform->block : next, transform);
            transform_block(pass->inputs[i].rows[which] + offset, depth, &roots, &ahead);
        }
        MULTIPLY[pass->kind](pass, which, offset);
        if (pass->output_count > 0)
            bwi_roots_under(&roots, prime, BWI_BACKWARD, node, depth, room);
        for (size_t i = 0; i < pass->output_count; i++) {
            /* Of the next blocks, those that no forward transform will fetch. */
            const bwi_points *next =
                pass->input_count > 0 ? pass->outputs + i : pass->inputs + pass->terms - 1 - i;
            bwi_lookahead ahead =
                block_at(next->rows[which] + offset + transform->block, transform);
            transform_block(pass->outputs[i].rows[which] + offset, depth, &roots, &ahead);
        }
    }
}

static void pass_over_blocks(bwi_block_pass pass)
{
    const bwi_transform *transform = pass.transform;
    const size_t runs = (transform->blocks - 1) / blocks_per_task(&pass) + 1;
    bwi_job_run(transform->job, transform->workers, runs * transform->primes, multiply_blocks,
                &pass);
}

#endif

#endif
