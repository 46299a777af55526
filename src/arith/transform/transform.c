#include "arith/transform/transform.h"

#include <fenv.h>

#include "arith/cost.h"
#include "arith/thresholds.h"
#include "arith/transform/butterfly.h"
#include "arith/transform/truncated.h"
#include "base/machine.h"

enum { LEAST_BLOCK_DEPTH = 4, CARRY_LIMBS = 8, ROW_ALIGNMENT = 32 };

bool bwi_transform_usable(void)
{
    return bwi_use_avx2() && fegetround() == FE_TONEAREST;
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

/* A strip, or a block's roots. */
size_t bwi_room_size(size_t limbs)
{
    const size_t block = (size_t)1 << block_depth_for(limbs);
    const size_t strip = strip_for(block) << bwi_depth_of((limbs + block - 1) / block);
    return strip > block ? strip : block;
}

#if BWI_HAVE_AVX2

void bwi_transform_prepare(bwi_transform *transform, size_t limbs, size_t numbers)
{
    transform->limbs = limbs;
    transform->block_depth = block_depth_for(limbs);
    transform->block = (size_t)1 << transform->block_depth;
    transform->blocks = limbs == 0 ? 1 : (limbs + transform->block - 1) / transform->block;
    transform->workers = bwi_useful_threads(transform->crew->threads, (double)(limbs * numbers));
    transform->strip = strip_for(transform->block);
    transform->room_size = bwi_room_size(limbs);
    bwi_buffer_reserve(&transform->room,
                       transform->workers * transform->room_size * sizeof(double));
}

void bwi_transform_clear(bwi_transform *transform)
{
    bwi_buffer_clear(&transform->room);
}

double *bwi_transform_room(const bwi_transform *transform, uint32_t worker)
{
    return (double *)transform->room.start + worker * transform->room_size;
}

typedef struct {
    const bwi_transform *transform;
    const bwi_block_pass *pass;
    size_t run; /* blocks to a task */
} block_job;

static void multiply_blocks(void *data, size_t index, uint32_t worker)
{
    const block_job *job = data;
    const bwi_transform *transform = job->transform;
    const bwi_block_pass *pass = job->pass;
    const int which = (int)(index % BWI_PRIME_COUNT);
    const bwi_prime *prime = bwi_primes() + which;
    const int depth = transform->block_depth;
    const size_t first = index / BWI_PRIME_COUNT * job->run;
    double *room = bwi_transform_room(transform, worker);
    for (size_t node = first; node < first + job->run && node < transform->blocks; node++) {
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
        pass->multiply(pass->data, which, offset, transform->block);
        if (pass->output_count > 0)
            bwi_roots_under(&roots, prime, BWI_BACKWARD, node, depth, room);
        for (size_t i = 0; i < pass->output_count; i++)
            bwi_block_backward(pass->outputs[i].rows[which] + offset, depth, &roots,
                               &(bwi_lookahead){0});
    }
}

void bwi_blocks_multiply(bwi_transform *transform, const bwi_block_pass *pass)
{
    const size_t points = transform->block * (pass->input_count + pass->output_count);
    block_job job = {transform, pass, BWI_TASK_POINTS / points + 1};
    const size_t runs = (transform->blocks + job.run - 1) / job.run;
    bwi_job_run(transform->crew, transform->workers, runs * BWI_PRIME_COUNT, multiply_blocks, &job);
}

#endif
