/* Tarjan's search, without recursion, along the edges in reverse. */
#include "recurrence/cycle.h"

#include <stdbool.h>

#include <gmp.h>

#include <flint/ulong_extras.h>

#include "base/memory.h"

typedef struct {
    size_t next_edge;
    uint32_t number; /* in order of discovery, from 1 */
    uint32_t lowest, depth, parent;
    uint32_t period; /* divides the length of every cycle closed so far below this state */
    bool is_open;    /* discovered, and in no finished component */
} visit;

typedef struct {
    const bwi_system *system;
    visit *visits;
    uint32_t *open;
    uint32_t open_count, discovered;
    uint64_t cycle;
} search;

static void discover(search *s, uint32_t state, uint32_t parent, uint32_t depth)
{
    s->discovered++;
    s->visits[state] = (visit){.next_edge = s->system->row_first[state],
                               .number = s->discovered,
                               .lowest = s->discovered,
                               .depth = depth,
                               .parent = parent,
                               .is_open = true};
    s->open[s->open_count++] = state;
}

static void absorb(visit *into, uint32_t lowest, uint32_t period)
{
    into->lowest = FLINT_MIN(into->lowest, lowest);
    if (into->period != 1)
        into->period = (uint32_t)n_gcd(into->period, period);
}

static void close_component(search *s, uint32_t root)
{
    while (s->visits[root].is_open)
        s->visits[s->open[--s->open_count]].is_open = false;
    const uint64_t period = s->visits[root].period;
    if (period == 0)
        return;
    const uint64_t multiple = s->cycle / n_gcd(s->cycle, period) * period;
    if (multiple <= UINT32_MAX)
        s->cycle = multiple;
}

/* An edge to an open state lies inside a component, and the component's period is the greatest
 * common divisor of depth + 1 - the target's depth over those edges. */
static void search_from(search *s, uint32_t root)
{
    discover(s, root, root, 0);
    for (uint32_t state = root; s->visits[root].is_open;) {
        visit *here = &s->visits[state];
        if (here->next_edge == s->system->row_first[state + 1]) {
            if (here->lowest == here->number)
                close_component(s, state);
            else
                absorb(&s->visits[here->parent], here->lowest, here->period);
            state = here->parent;
            continue;
        }
        const uint32_t target = s->system->sources[here->next_edge++];
        const visit *there = &s->visits[target];
        const uint32_t depth = here->depth + 1;
        if (there->number == 0) {
            discover(s, target, state, depth);
            state = target;
        } else if (there->is_open) {
            absorb(here, there->number,
                   depth > there->depth ? depth - there->depth : there->depth - depth);
        }
    }
}

uint64_t bwi_system_cycle(const bwi_system *system)
{
    search s = {.system = system,
                .visits = bwi_new(system->states, sizeof(visit)),
                .open = bwi_new(system->states, sizeof(uint32_t)),
                .cycle = 1};
    for (uint32_t state = 0; state < system->states; state++)
        if (s.visits[state].number == 0)
            search_from(&s, state);
    bwi_free(s.visits);
    bwi_free(s.open);
    return s.cycle;
}
