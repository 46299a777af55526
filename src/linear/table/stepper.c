#include "linear/table/stepper.h"

#include "base/machine.h"
#include "base/memory.h"
#include "linear/system.h"
#include "linear/tuning.h"

static bool continues_run(const bwi_system *system, uint32_t state)
{
    const size_t first = system->row_first[state];
    const size_t length = system->row_first[state + 1] - first;
    if (first - system->row_first[state - 1] != length)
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
    profile->run_edges += length;
    if (length > profile->longest_row)
        profile->longest_row = length;
    for (size_t e = system->row_first[state]; e < system->row_first[state + 1]; e++) {
        const int64_t shift = offset + state - system->sources[e];
        profile->least_shift = shift < profile->least_shift ? shift : profile->least_shift;
        profile->most_shift = shift > profile->most_shift ? shift : profile->most_shift;
    }
}

/* Lists the runs too, if there is a stepper to hold them. */
static bwi_profile find_runs(bwi_stepper *stepper, const bwi_system *system)
{
    bwi_profile profile = {
        .edges = bwi_system_edges(system), .least_shift = INT64_MAX, .most_shift = INT64_MIN};
    size_t capacity = 0;
    for (uint32_t c = 0; c < system->period; c++) {
        const uint32_t first = system->class_first[c];
        const uint32_t size = bwi_class_size(system, c);
        const int64_t offset =
            (int64_t)system->class_first[(c == 0 ? system->period : c) - 1] - first;
        profile.largest_class = size > profile.largest_class ? size : profile.largest_class;
        for (uint32_t low = 0, high = 1; low < size; low = high++) {
            while (high < size && continues_run(system, first + high))
                high++;
            note_run(&profile, system, first + low, offset);
            if (stepper == NULL)
                continue;
            const size_t *row = system->row_first + first + low;
            stepper->runs =
                bwi_reserve(stepper->runs, &capacity, profile.runs, sizeof(bwi_row_run));
            stepper->runs[profile.runs - 1] =
                (bwi_row_run){low, high, (uint32_t)row[0], (uint32_t)(row[1] - row[0])};
        }
        if (stepper != NULL)
            stepper->run_first[c + 1] = (uint32_t)profile.runs;
    }
    if (profile.edges == 0)
        profile.least_shift = profile.most_shift = 0;
    return profile;
}

bwi_profile bwi_profile_of(const bwi_system *system)
{
    return find_runs(NULL, system);
}

enum { LENGTH_KINDS = 4, COUNT_KINDS = 16 };

static size_t shape_of(bwi_row_run run)
{
    const size_t length = run.high - run.low;
    return (length < LENGTH_KINDS ? length : 0) * COUNT_KINDS + run.count % COUNT_KINDS;
}

static void sort_sheaf(bwi_row_run *runs, size_t count)
{
    bwi_row_run unsorted[BWI_SHEAF_RUNS];
    size_t next[LENGTH_KINDS * COUNT_KINDS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        unsorted[i] = runs[i];
        next[shape_of(runs[i]) + 1]++;
    }
    for (size_t shape = 1; shape < BWI_LENGTH(next); shape++)
        next[shape] += next[shape - 1];
    for (size_t i = 0; i < count; i++)
        runs[next[shape_of(unsorted[i])]++] = unsorted[i];
}

void bwi_stepper_init(bwi_stepper *stepper, const bwi_system *system)
{
    *stepper = (bwi_stepper){
        .system = system,
        .run_first = bwi_new((size_t)system->period + 1, sizeof(uint32_t)),
        .ends = bwi_new(system->states, sizeof(uint32_t)),
        .end_first = bwi_new((size_t)system->period + 1, sizeof(uint32_t)),
        .avx2 = bwi_use_avx2(),
    };
    stepper->profile = find_runs(stepper, system);
    stepper->runs = bwi_resize(stepper->runs, stepper->profile.runs, sizeof(bwi_row_run));
    uint32_t count = 0;
    for (uint32_t c = 0; c < system->period; c++) {
        const size_t end = stepper->run_first[c + 1];
        for (size_t i = stepper->run_first[c]; i < end; i += BWI_SHEAF_RUNS)
            sort_sheaf(stepper->runs + i, end - i < BWI_SHEAF_RUNS ? end - i : BWI_SHEAF_RUNS);
        for (uint32_t position = 0; position < bwi_class_size(system, c); position++)
            if (system->end[system->class_first[c] + position] != 0)
                stepper->ends[count++] = position;
        stepper->end_first[c + 1] = count;
    }
}

void bwi_stepper_clear(bwi_stepper *stepper)
{
    bwi_free(stepper->runs);
    bwi_free(stepper->run_first);
    bwi_free(stepper->ends);
    bwi_free(stepper->end_first);
}

/* The list of runs grows by doubling. */
double bwi_stepper_bytes(const bwi_system *system, const bwi_profile *profile)
{
    return 4.0 * system->states + 8.0 * system->period +
           2.0 * sizeof(bwi_row_run) * (double)profile->runs;
}
