#include "linear/shape.h"

#include "base/memory.h"

size_t bwi_system_edges(const bwi_system *system)
{
    return system->states == 0 ? 0 : system->row_first[system->states];
}

size_t bwi_system_longest_row(const bwi_system *system)
{
    size_t longest = 0;
    for (uint32_t i = 0; i < system->states; i++)
        if (system->row_first[i + 1] - system->row_first[i] > longest)
            longest = system->row_first[i + 1] - system->row_first[i];
    return longest;
}

/* Fills in the reversed system's classes and weights, and gives each state's new number. */
static uint32_t *reverse_classes(bwi_system *reversed, const bwi_system *system,
                                 uint32_t last_class)
{
    uint32_t *renamed = bwi_new(system->states, sizeof *renamed);
    uint32_t next = 0;
    for (uint32_t c = 0; c < system->period; c++) {
        const uint32_t old = c <= last_class ? last_class - c : system->period - (c - last_class);
        for (uint32_t i = system->class_first[old]; i < system->class_first[old + 1]; i++) {
            reversed->start[next] = c == 0 ? system->end[i] : 0;
            reversed->end[next] = system->start[i];
            renamed[i] = next++;
        }
        reversed->class_first[c + 1] = next;
    }
    return renamed;
}

void bwi_system_reverse(bwi_system *reversed, const bwi_system *system, uint32_t last_class)
{
    const size_t states = system->states;
    const size_t edges = bwi_system_edges(system);
    *reversed = (bwi_system){
        .states = system->states,
        .row_first = bwi_new(states + 2, sizeof(size_t)),
        .sources = bwi_new(edges, sizeof(uint32_t)),
        .start = bwi_new(states, sizeof(uint32_t)),
        .end = bwi_new(states, sizeof(uint32_t)),
        .period = system->period,
        .class_first = bwi_new((size_t)system->period + 1, sizeof(uint32_t)),
        .order_bound = system->order_bound,
    };
    uint32_t *renamed = reverse_classes(reversed, system, last_class);

    /* A counting sort. cursor[i] starts at row i's first entry, and so ends as row_first[i + 1]. */
    size_t *cursor = reversed->row_first + 1;
    for (size_t e = 0; e < edges; e++)
        cursor[(size_t)renamed[system->sources[e]] + 1]++;
    for (size_t i = 0; i < states; i++)
        cursor[i + 1] += cursor[i];
    for (size_t i = 0; i < states; i++)
        for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++)
            reversed->sources[cursor[renamed[system->sources[e]]]++] = renamed[i];
    bwi_free(renamed);
}
