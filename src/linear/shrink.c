#include "linear/shrink.h"

#include <flint/ulong_extras.h>

#include "base/context.h"
#include "base/memory.h"
#include "linear/partition.h"
#include "linear/system.h"
#include "linear/tuning.h"

/* A system, with what is needed to judge it and to sort it into classes. */
typedef struct {
    bwi_system system, reverse;
    uint32_t *levels; /* the fewest steps from a start */
    uint32_t period;
    bool is_borrowed; /* nothing merged, so the two systems are those it came from */
} candidate;

static void candidate_clear(candidate *c)
{
    if (!c->is_borrowed) {
        bwi_system_clear(&c->system);
        bwi_system_clear(&c->reverse);
    }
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
    merged->is_borrowed = count == system->states;
    merged->system = merged->is_borrowed ? *system : bwi_system_project(system, image, count);
    merged->reverse = merged->is_borrowed ? *reverse : bwi_system_transpose(&merged->system);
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
    bwi_system sorted = bwi_system_project(&c->system, c->levels, states);
    bwi_free(sorted.class_first);
    sorted.class_first = first;
    sorted.period = c->period;
    return sorted;
}

static bw_status merge_alone(candidate *merged, const bwi_system *system, const bwi_system *reverse,
                             bool merges, bw_context *context)
{
    uint32_t *image = bwi_new(system->states, sizeof *image);
    const bw_status status = merge(merged, image, system, reverse, merges, context);
    bwi_free(image);
    return status;
}

/* Merging one way sums the weights on the other side, which can hide a symmetry there. So both
 * ways are tried on the whole graph, and if both merge something, then one after the other. */
static bw_status compete(candidate **best, candidate all[3], const bwi_system *system,
                         const bwi_system *reverse, bool merges, bw_context *context)
{
    *best = &all[0];
    BWI_TRY(merge_alone(&all[0], reverse, system, merges, context));
    if (!merges && all[0].period > 1)
        return BW_OK;
    BWI_TRY(merge_alone(&all[1], system, reverse, merges, context));
    if (step_work(&all[1]) < step_work(*best))
        *best = &all[1];
    const bool both_merge = !all[0].is_borrowed && !all[1].is_borrowed;
    candidate_clear(*best == &all[0] ? &all[1] : &all[0]);
    if ((*best)->is_borrowed)
        return BW_OK;
    BWI_TRY(merge_alone(&all[2], &(*best)->reverse, &(*best)->system, both_merge, context));
    if (step_work(&all[2]) < BWI_SECOND_MERGE_GAIN * step_work(*best))
        *best = &all[2];
    return BW_OK;
}

bw_status bwi_system_shrink(bwi_system *system, bool merges, bw_context *context)
{
    bwi_system reverse = bwi_system_transpose(system);
    candidate all[3] = {0};
    candidate *best = NULL;
    const bw_status status = compete(&best, all, system, &reverse, merges, context);
    const bwi_system shrunk = status == BW_OK ? sort_into_classes(best) : (bwi_system){0};
    for (size_t i = 0; i < BWI_LENGTH(all); i++)
        candidate_clear(&all[i]);
    bwi_system_clear(&reverse);
    bwi_system_clear(system);
    *system = shrunk;
    return status;
}

bw_status bwi_system_shrink_forward(bwi_system *system, uint32_t *image, const bwi_system *reverse,
                                    bool merges, bw_context *context)
{
    candidate merged = {0};
    bwi_system whole = bwi_system_transpose(reverse);
    const bw_status status = merge(&merged, image, &whole, reverse, merges, context);
    *system = status == BW_OK ? sort_into_classes(&merged) : (bwi_system){0};
    for (uint32_t i = 0; i < reverse->states && status == BW_OK; i++)
        image[i] = merged.levels[image[i]];
    candidate_clear(&merged);
    bwi_system_clear(&whole);
    return status;
}
