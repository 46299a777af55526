/* How a system's numbers grow: by stepping, and from its strong components. */
#include "linear/system.h"
#include "linear/tuning.h"

static double start_bits(const bwi_system *system)
{
    uint32_t weight = 1;
    for (uint32_t i = 0; i < system->states; i++)
        weight = system->start[i] > weight ? system->start[i] : weight;
    return log2(weight) + 1;
}

void bwi_system_growth(double *factors, const bwi_system *system, int steps)
{
    const size_t states = system->states;
    BWI_FREED double *layers = bwi_new(2 * states, sizeof *layers);
    for (size_t i = 0; i < states; i++)
        layers[i] = 1;
    factors[0] = 1;
    for (int t = 0; t < steps; t++) {
        const double *now = layers + (t % 2 == 0 ? 0 : states);
        double *next = layers + (t % 2 == 0 ? states : 0);
        double largest = 1;
        for (size_t i = 0; i < states; i++) {
            double sum = 0;
            for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++)
                sum += now[system->sources[e]];
            next[i] = sum;
            largest = sum > largest ? sum : largest;
        }
        factors[t + 1] = largest;
    }
}

/* The growth's logarithm is followed for some steps, and extended along the slope of their second
 * half. */
static double extrapolated_bits(const bwi_system *system, double k)
{
    const int probes = bwi_system_edges(system) < BWI_MANY_EDGES ? BWI_MANY_PROBES : BWI_FEW_PROBES;
    const int t = (int)fmin(probes, ceil(k));
    double factors[BWI_MANY_PROBES + 1];
    bwi_system_growth(factors, system, t);
    const double slope = t < probes ? 0 : 2 * log2(factors[t] / factors[t / 2]) / t;
    return start_bits(system) + log2(factors[t]) + (slope > 0 ? slope * fmax(0, k - t) : 0);
}

/* ---- Strong components, by Tarjan's search along the edges in reverse ----
 *
 * Growth is exponential exactly if some component is more than one cycle, that is, if a state has
 * two edges within its own. Otherwise count the walks of up to k steps that end at a state: at most
 * one more than its row's length times those of its largest source, and k + 1 times as many for
 * having a cycle to go round. */

typedef struct {
    size_t next_edge;
    double bits;     /* of those walks */
    uint32_t height; /* the longest path to it, if there is no cycle */
    uint32_t number; /* in order of discovery, from 1 */
    uint32_t lowest, depth, parent;
    uint32_t period; /* divides the length of every cycle closed so far below this state */
    bool is_open;    /* discovered, and in no finished component */
    bool has_inner_edge;
} visit;

typedef struct {
    const bwi_system *system;
    double k_bits;
    visit *visits;
    uint32_t *open;
    uint32_t open_count, discovered;

    /* The results. */
    double bits;
    uint32_t height;
    uint64_t cycle;
} tarjan;

static void discover(tarjan *s, uint32_t state, uint32_t parent, uint32_t depth)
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

static void take_inner_edge(tarjan *s, visit *here, uint32_t lowest, uint32_t period)
{
    here->lowest = FLINT_MIN(here->lowest, lowest);
    if (here->period != 1)
        here->period = (uint32_t)n_gcd(here->period, period);
    if (here->has_inner_edge)
        s->bits = INFINITY;
    here->has_inner_edge = true;
    s->height = BWI_NO_STATE;
}

static void take_source(visit *here, const visit *source)
{
    here->bits = FLINT_MAX(here->bits, source->bits);
    here->height = FLINT_MAX(here->height, source->height + 1);
}

static void close_component(tarjan *s, visit *root)
{
    if (root->has_inner_edge) {
        const uint64_t multiple = s->cycle / n_gcd(s->cycle, root->period) * root->period;
        s->cycle = multiple <= UINT32_MAX ? multiple : s->cycle;
        root->bits += s->k_bits;
    }
    while (root->is_open) {
        visit *member = &s->visits[s->open[--s->open_count]];
        member->is_open = false;
        member->bits = root->bits;
    }
    s->bits = fmax(s->bits, root->bits);
    s->height = FLINT_MAX(s->height, root->height);
}

/* Goes back to the state's parent. */
static uint32_t finish(tarjan *s, uint32_t state)
{
    visit *here = &s->visits[state];
    visit *parent = &s->visits[here->parent];
    here->bits += log2(1 + (double)(here->next_edge - s->system->row_first[state]));
    if (here->lowest == here->number)
        close_component(s, here);
    else
        take_inner_edge(s, parent, here->lowest, here->period);
    if (parent != here)
        take_source(parent, here);
    return here->parent;
}

/* An edge to an open state lies inside a component, and the component's period is the greatest
 * common divisor of depth + 1 - the target's depth over those edges. */
static uint32_t follow_edge(tarjan *s, uint32_t state)
{
    visit *here = &s->visits[state];
    const uint32_t target = s->system->sources[here->next_edge++];
    const visit *there = &s->visits[target];
    const uint32_t depth = here->depth + 1;
    if (there->number == 0) {
        discover(s, target, state, depth);
        return target;
    }
    if (there->is_open)
        take_inner_edge(s, here, there->number,
                        depth > there->depth ? depth - there->depth : there->depth - depth);
    else
        take_source(here, there);
    return state;
}

/* Only the cycle needs the search to go on once growth is known to be exponential. */
static tarjan search_components(const bwi_system *system, double k_bits, bool wants_cycle)
{
    tarjan s = {.system = system,
                .k_bits = k_bits,
                .visits = bwi_new(system->states, sizeof(visit)),
                .open = bwi_new(system->states, sizeof(uint32_t)),
                .cycle = 1};
    for (uint32_t root = 0, state = 0;
         root < system->states && (wants_cycle || isfinite(s.bits));) {
        if (s.visits[root].number == 0)
            discover(&s, root, root, 0);
        else if (!s.visits[root].is_open)
            state = ++root;
        else if (s.visits[state].next_edge == system->row_first[state + 1])
            state = finish(&s, state);
        else
            state = follow_edge(&s, state);
    }
    bwi_free(s.visits);
    bwi_free(s.open);
    return s;
}

uint32_t bwi_system_longest_path(const bwi_system *system)
{
    return search_components(system, INFINITY, false).height;
}

uint64_t bwi_system_cycle(const bwi_system *system)
{
    return search_components(system, 0, true).cycle;
}

double bwi_system_slow_bits(const bwi_system *system, double k_bits)
{
    return start_bits(system) + search_components(system, k_bits, false).bits;
}

/* The probes miss growth along cycles that are longer than they are. But if it is exponential, some
 * state has two ways back to itself of at most `states` steps, so it doubles at least that often.
 */
double bwi_system_bits(const bwi_system *system, double k)
{
    const double slow = bwi_system_slow_bits(system, log2(k + 1));
    const double bits = extrapolated_bits(system, k);
    return isfinite(slow) || system->states == 0 ? fmin(bits, slow)
                                                 : fmax(bits, k / system->states);
}
