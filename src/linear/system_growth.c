/* How a system's numbers grow: by stepping, and from its strong components. */
#include "linear/system.h"
#include "linear/tuning.h"

#include <stdatomic.h>

/* A step in doubles, times `scale`. `sizes` are by edge, or NULL. Gives the largest entry. */
BWI_INLINE double probe(double *layers, size_t time, const bwi_system *system, const double *sizes,
                        double scale)
{
    const double *now = layers + time % 2 * system->states;
    double *next = layers + (time + 1) % 2 * system->states;
    double largest = 0;
    for (size_t i = 0; i < system->states; i++) {
        double sum = 0;
        for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++)
            sum += now[system->sources[e]] * (sizes == NULL ? 1 : scale * sizes[e]);
        next[i] = sum;
        largest = sum > largest ? sum : largest;
    }
    return largest;
}

static double *layers_of_ones(size_t states)
{
    double *layers = bwi_new(2 * states, sizeof *layers);
    for (size_t i = 0; i < states; i++)
        layers[i] = 1;
    return layers;
}

void bwi_system_growth(double *factors, const bwi_system *system, int steps)
{
    BWI_FREED double *layers = layers_of_ones(system->states);
    factors[0] = 1;
    for (size_t t = 0; t < (size_t)steps; t++)
        factors[t + 1] = fmax(1, probe(layers, t, system, NULL, 1));
}

static int probes_of(const bwi_system *system)
{
    return bwi_system_edges(system) < BWI_MANY_EDGES ? BWI_MANY_PROBES : BWI_FEW_PROBES;
}

/* ---- Weights: the absolute values of D A, in logarithms ---- */

/* A weight counts as at least 2^-this of the largest, so that doubles can hold them all. */
static const double WEIGHT_RANGE_BITS = 900;

/* More than rounding can have taken from a sum of logarithms, as a share of them. */
static const double ROUNDING = 0x1p-24;

typedef struct bwi_weight_sizes {
    double longest, longest_used;
    double growth[BWI_MANY_PROBES + 1]; /* of the factors of bwi_system_growth */
    double bits[];                      /* by number */
} weight_sizes;

/* For each fraction, at least log2 of its absolute value times their common denominator, or 0. That
 * is an integer, so anything under 1 shows it to be 1 or 0. Gives the most; `bits` may be NULL. */
static double scaled_bits(double *bits, const fmpq *values, size_t count)
{
    const double common = bwi_denominator_bits(values, count);
    double most = 0;
    BWI_TEMPORARY(fmpz, size);
    for (size_t i = 0; i < count; i++) {
        fmpz_abs(size, &values[i].num);
        const double whole = fmpz_is_zero(size) ? 0 : common + fmpz_dlog(size) / M_LN2;
        const double scaled =
            whole * (1 + ROUNDING) - (common > 0 ? fmpz_dlog(&values[i].den) / M_LN2 : 0);
        most = FLINT_MAX(most, scaled);
        if (bits != NULL)
            bits[i] = scaled;
    }
    return most;
}

static double most_bits(const weight_sizes *sizes, const bwi_system *system, size_t first,
                        size_t end)
{
    double most = 0;
    for (size_t e = first; e < end && sizes != NULL; e++)
        most = FLINT_MAX(most, sizes->bits[system->edge_weights[e]]);
    return most;
}

static weight_sizes *measure(const bwi_system *system)
{
    const size_t edges = bwi_system_edges(system);
    weight_sizes *sizes = bwi_new(1, sizeof *sizes + system->weights->count * sizeof(double));
    sizes->longest = scaled_bits(sizes->bits, system->weights->values, system->weights->count);
    const double top = sizes->longest_used = most_bits(sizes, system, 0, edges);
    BWI_FREED double *shares = bwi_new(edges, sizeof *shares);
    for (size_t e = 0; e < edges; e++)
        shares[e] = exp2(fmax(sizes->bits[system->edge_weights[e]] - top, -WEIGHT_RANGE_BITS));
    BWI_FREED double *layers = layers_of_ones(system->states);
    double largest = 1;
    for (size_t t = 0; t < (size_t)probes_of(system); t++) {
        largest = probe(layers, t, system, shares, isnormal(largest) ? 1 / largest : 0);
        sizes->growth[t + 1] = sizes->growth[t] + (largest > 0 ? top + log2(largest) : 0);
    }
    return sizes;
}

/* NULL without weights. Every method's price needs them, so the system keeps them if it can. If
 * not, or if another thread was quicker, the caller frees *own. */
static const weight_sizes *sizes_of(weight_sizes **own, const bwi_system *system)
{
    weight_sizes *known = system->measured == NULL ? NULL : *system->measured;
    if (known != NULL || system->weights == NULL)
        return known;
    weight_sizes *sizes = measure(system);
    if (system->measured == NULL ||
        !atomic_compare_exchange_strong(system->measured, &known, sizes))
        *own = sizes;
    return sizes;
}

double bwi_system_weight_bits(const bwi_system *system)
{
    BWI_FREED weight_sizes *own = NULL;
    const weight_sizes *sizes = sizes_of(&own, system);
    return 1 + (sizes == NULL ? 0 : sizes->longest);
}

double bwi_system_row_bits(const bwi_system *system)
{
    BWI_FREED weight_sizes *own = NULL;
    const weight_sizes *sizes = sizes_of(&own, system);
    return log2(1 + (double)bwi_system_longest_row(system)) +
           (sizes == NULL ? 0 : sizes->longest_used);
}

/* ---- Extrapolation ---- */

static double start_bits(const bwi_system *system)
{
    if (system->start_values != NULL)
        return scaled_bits(NULL, system->start_values, system->states) + 1;
    uint32_t weight = 1;
    for (uint32_t i = 0; i < system->states; i++)
        weight = system->start[i] > weight ? system->start[i] : weight;
    return log2(weight) + 1;
}

/* The growth's logarithm is followed for some steps, and extended along the slope of their second
 * half. */
static double extrapolated_bits(const bwi_system *system, const weight_sizes *sizes, double k)
{
    const int t = (int)fmin(probes_of(system), ceil(k));
    double factors[BWI_MANY_PROBES + 1];
    if (sizes == NULL)
        bwi_system_growth(factors, system, t);
    const double bits = sizes != NULL ? sizes->growth[t] : log2(factors[t]);
    const double gain =
        sizes != NULL ? bits - sizes->growth[t / 2] : log2(factors[t] / factors[t / 2]);
    return fmax(0, bits) + (t == probes_of(system) && gain > 0 ? 2 * gain / t * fmax(0, k - t) : 0);
}

/* ---- Strong components, by Tarjan's search along the edges in reverse ----
 *
 * Growth is exponential exactly if some component is more than one cycle, that is, if a state has
 * two edges within its own. Otherwise count the walks of up to k steps that end at a state: at most
 * one more than its row's length times those of its largest source, and k + 1 times as many for
 * having a cycle to go round. With weights, the edges of a cycle must also be 1 or -1 in D A, and a
 * row multiplies the count by its largest. */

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
    const weight_sizes *sizes;
    double k_bits;
    visit *visits;
    uint32_t *open;
    uint32_t open_count, discovered;

    /* The results. */
    double bits;
    double inner_bits; /* of the largest weight that was found on a cycle */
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
    const double weight_bits = most_bits(s->sizes, s->system, here->next_edge - 1, here->next_edge);
    s->inner_bits = FLINT_MAX(s->inner_bits, weight_bits);
    if (here->has_inner_edge || s->inner_bits >= 1)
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
    const size_t first = s->system->row_first[state];
    here->bits += log2(1 + (double)(here->next_edge - first)) +
                  most_bits(s->sizes, s->system, first, here->next_edge);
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
static tarjan search_components(const bwi_system *system, const weight_sizes *sizes, double k_bits,
                                bool wants_cycle)
{
    tarjan s = {.system = system,
                .sizes = sizes,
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
    return search_components(system, NULL, INFINITY, false).height;
}

uint64_t bwi_system_cycle(const bwi_system *system)
{
    return search_components(system, NULL, 0, true).cycle;
}

double bwi_system_slow_bits(const bwi_system *system, double k_bits)
{
    BWI_FREED weight_sizes *own = NULL;
    const weight_sizes *sizes = sizes_of(&own, system);
    return start_bits(system) + search_components(system, sizes, k_bits, false).bits;
}

/* The probes miss growth along cycles that are longer than they are. But if it is exponential, some
 * state has two ways back to itself of at most `states` steps, so it doubles at least that often,
 * or one such way has a larger weight. */
double bwi_system_bits(const bwi_system *system, double k)
{
    BWI_FREED weight_sizes *own = NULL;
    const weight_sizes *sizes = sizes_of(&own, system);
    const double start = start_bits(system);
    const tarjan found = search_components(system, sizes, log2(k + 1), false);
    const double slow = start + found.bits;
    const double bits = start + extrapolated_bits(system, sizes, k);
    return isfinite(slow) || system->states == 0
               ? fmin(bits, slow)
               : fmax(bits, fmax(1, found.inner_bits) * k / system->states);
}

double bwi_piecewise_bits(const bwi_piecewise *piecewise)
{
    BWI_FREED bwi_matrix_use *uses = bwi_piecewise_uses(piecewise);
    double bits = 1;
    for (size_t m = 0; m < piecewise->matrix_count; m++)
        if (uses[m].count > 0)
            bits += uses[m].count *
                    bwi_system_bits(&piecewise->matrices[m], uses[m].steps / uses[m].count);
    return bits;
}
