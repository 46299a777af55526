#include "walk/shrink.h"

#include "core/context.h"
#include "core/memory.h"
#include "transition/shape.h"
#include "walk/partition.h"
#include "walk/reshape.h"
#include "walk/tuning.h"

#include <flint/ulong_extras.h>

/* A system, with what is needed to judge it and to sort it into classes. */
typedef struct {
    bwi_system system, reverse;
    uint32_t *levels; /* the fewest steps from a start */
    uint32_t period;
} candidate;

static void candidate_clear(candidate *c)
{
    bwi_system_clear(&c->system);
    bwi_system_clear(&c->reverse);
    bwi_free(c->levels);
    *c = (candidate){0};
}

/* Classes are levels modulo any p that divides level(source) + 1 - level(state) for every move.
 * If all of those are 0, each level can be a class. */
static void find_period(candidate *c)
{
    const bwi_system *system = &c->system;
    uint32_t period = 0;
    uint32_t highest = 0;
    c->levels = bwi_system_distances(&c->reverse);
    for (uint32_t i = 0; i < system->states && period != 1; i++) {
        highest = c->levels[i] > highest ? c->levels[i] : highest;
        for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++) {
            const uint32_t slack = c->levels[system->sources[e]] + 1 - c->levels[i];
            if (slack != 0 && slack != period)
                period = (uint32_t)n_gcd(period, slack);
        }
    }
    c->period = period != 0 ? period : highest + 1;
}

static double step_work(const candidate *c)
{
    return (double)(c->system.states + bwi_system_edges(&c->system)) / c->period;
}

/* `image` takes each state's new number. */
static bw_status merge(candidate *merged, uint32_t *image, const bwi_system *system,
                       const bwi_system *reverse, bool merges, bw_context *context)
{
    uint32_t count = system->states;
    for (uint32_t i = 0; i < count; i++)
        image[i] = i;
    if (merges)
        BWI_TRY(bwi_partition(image, &count, reverse, context));
    merged->system = bwi_system_project(system, image, count);
    merged->reverse = bwi_system_transpose(&merged->system);
    find_period(merged);
    return BW_OK;
}

/* Sorts by class, and otherwise keeps the order. The levels become the new numbers. */
static bwi_system sort_into_classes(candidate *c)
{
    const uint32_t states = c->system.states;
    uint32_t *first = bwi_new((size_t)c->period + 1, sizeof *first);
    for (uint32_t i = 0; i < states; i++)
        first[c->levels[i] %= c->period]++;
    for (uint32_t level = 0; level < c->period; level++)
        first[level + 1] += first[level];
    for (uint32_t i = states; i-- > 0;)
        c->levels[i] = --first[c->levels[i]];
    bwi_system_clear(&c->reverse);
    bwi_system sorted = bwi_system_project(&c->system, c->levels, states);
    bwi_free(sorted.class_first);
    sorted.class_first = first;
    sorted.period = c->period;
    return sorted;
}

/* Merges `system`, and puts the result in `best` if its work is below `share` of that one's. */
static bw_status challenge(candidate *best, const bwi_system *system, const bwi_system *reverse,
                           bool merges, double share, bw_context *context)
{
    candidate other = {0};
    uint32_t *image = bwi_new(system->states, sizeof *image);
    const bw_status status = merge(&other, image, system, reverse, merges, context);
    bwi_free(image);
    if (status == BW_OK && (best->period == 0 || step_work(&other) < share * step_work(best))) {
        candidate_clear(best);
        *best = other;
    } else {
        candidate_clear(&other);
    }
    return status;
}

/* Merging one way sums the weights on the other side, which can hide a symmetry there. So both
 * ways are tried on the whole graph, and only then one after the other. */
bw_status bwi_system_shrink(bwi_system *system, bool merges, bw_context *context)
{
    const uint32_t states = system->states;
    bwi_system reverse = bwi_system_transpose(system);
    candidate best = {0};
    bw_status status = challenge(&best, &reverse, system, merges, 1, context);
    if (status == BW_OK)
        status = challenge(&best, system, &reverse, merges, 1, context);
    bwi_system_clear(&reverse);
    bwi_system_clear(system);
    if (status == BW_OK && best.system.states < states)
        status =
            challenge(&best, &best.reverse, &best.system, true, BWI_SECOND_MERGE_GAIN, context);
    if (status == BW_OK)
        *system = sort_into_classes(&best);
    candidate_clear(&best);
    return status;
}

bw_status bwi_system_shrink_forward(bwi_system *system, uint32_t *image, const bwi_system *reverse,
                                    bool merges, bw_context *context)
{
    candidate merged = {0};
    *system = bwi_system_transpose(reverse);
    const bw_status status = merge(&merged, image, system, reverse, merges, context);
    if (status == BW_OK) {
        bwi_system_clear(system);
        *system = sort_into_classes(&merged);
        for (uint32_t i = 0; i < reverse->states; i++)
            image[i] = merged.levels[image[i]];
    }
    candidate_clear(&merged);
    return status;
}
