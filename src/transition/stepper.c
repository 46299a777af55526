#include "transition/stepper.h"

#include "core/memory.h"
#include "kernel/simd.h"
#include "transition/shape.h"

static bool continues_run(const bwi_system *system, uint32_t state)
{
    const size_t first = system->row_first[state];
    const size_t length = system->row_first[state + 1] - first;
    if (state == 0 || first - system->row_first[state - 1] != length)
        return false;
    uint32_t difference = 0;
    for (size_t e = first; e < first + length; e++)
        difference |= system->sources[e] - system->sources[e - length] - 1;
    return difference == 0;
}

/* All rows of a run have the same length and shifts, so only its first is looked at. */
static void note_run(bwi_profile *profile, const bwi_system *system, uint32_t state, int64_t offset)
{
    const size_t length = system->row_first[state + 1] - system->row_first[state];
    profile->runs++;
    if (length > profile->longest_row)
        profile->longest_row = length;
    for (size_t e = system->row_first[state]; e < system->row_first[state + 1]; e++) {
        const int64_t shift = offset + state - system->sources[e];
        profile->least_shift = shift < profile->least_shift ? shift : profile->least_shift;
        profile->most_shift = shift > profile->most_shift ? shift : profile->most_shift;
    }
}

/* `run_end` may be NULL. */
static bwi_profile find_runs(uint32_t *run_end, const bwi_system *system)
{
    bwi_profile profile = {.edges = bwi_system_edges(system),
                           .least_shift = UINT32_MAX,
                           .most_shift = -INT64_C(1) - UINT32_MAX};
    for (uint32_t from = 0; from < system->period; from++) {
        const uint32_t to = bwi_class_after(system, from);
        const uint32_t first = system->class_first[to];
        uint32_t end = system->class_first[to + 1];
        if (end - first > profile.largest_class)
            profile.largest_class = end - first;
        for (uint32_t state = end; state-- > first;) {
            if (run_end != NULL)
                run_end[state] = end;
            if (state == first || !continues_run(system, state)) {
                note_run(&profile, system, state, (int64_t)system->class_first[from] - first);
                end = state;
            }
        }
    }
    if (profile.edges == 0)
        profile.least_shift = profile.most_shift = 0;
    return profile;
}

bwi_profile bwi_profile_of(const bwi_system *system)
{
    return find_runs(NULL, system);
}

bwi_window bwi_window_of(const uint32_t *weights, uint32_t count)
{
    bwi_window window = {0, count};
    while (window.high > 0 && weights[window.high - 1] == 0)
        window.high--;
    while (window.low < window.high && weights[window.low] == 0)
        window.low++;
    return window;
}

void bwi_stepper_init(bwi_stepper *stepper, const bwi_system *system)
{
    *stepper = (bwi_stepper){
        .system = system,
        .run_end = bwi_new(system->states, sizeof(uint32_t)),
        .ends = bwi_new(system->states, sizeof(uint32_t)),
        .end_first = bwi_new((size_t)system->period + 1, sizeof(uint32_t)),
        .avx2 = bwi_use_avx2(),
    };
    stepper->profile = find_runs(stepper->run_end, system);
    uint32_t count = 0;
    for (uint32_t c = 0; c < system->period; c++) {
        for (uint32_t position = 0; position < bwi_class_size(system, c); position++)
            if (system->end[system->class_first[c] + position] != 0)
                stepper->ends[count++] = position;
        stepper->end_first[c + 1] = count;
    }
}

void bwi_stepper_clear(bwi_stepper *stepper)
{
    bwi_free(stepper->run_end);
    bwi_free(stepper->ends);
    bwi_free(stepper->end_first);
}
