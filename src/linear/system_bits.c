/* How large a system's numbers get. */
#include "base/memory.h"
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
    double *layers = bwi_new(2 * states, sizeof *layers);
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
    bwi_free(layers);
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

/* Growth is exponential exactly if some strong component is more than one cycle. In a depth-first
 * search each edge back to the path closes a cycle. The components are single cycles exactly if
 * those cycles share no state, and no other edge enters one whose top is still on the path.
 *
 * Then count the walks of up to k steps that end at a state: at most one more than its row's length
 * times those of its largest source, and k + 1 times as many for having a cycle to go round. */
typedef enum { UNSEEN, ON_PATH, DONE } stage;

typedef struct {
    stage stage;
    uint32_t parent;
    uint32_t top; /* 1 plus the first state of its cycle, or 0 if it is on none yet */
    size_t next_edge;
    double bits; /* of those walks; a cycle's are at its top */
} visit;

static bool close_cycle(visit *visits, uint32_t from, uint32_t top)
{
    for (uint32_t state = from; visits[state].top == 0; state = visits[state].parent) {
        visits[state].top = top + 1;
        if (state == top)
            return true;
    }
    return false;
}

/* The bits of the root, which are the most of any state that it finds. */
static double search_from(visit *visits, const bwi_system *system, uint32_t root, double k_bits)
{
    visits[root] = (visit){ON_PATH, root, 0, system->row_first[root], 0};
    for (uint32_t state = root; visits[root].stage == ON_PATH;) {
        visit *here = &visits[state];
        if (here->next_edge == system->row_first[state + 1]) {
            here->stage = DONE;
            here->bits += log2(1 + (double)(here->next_edge - system->row_first[state])) +
                          (here->top == state + 1 ? k_bits : 0);
            state = here->parent;
            visits[state].bits = fmax(visits[state].bits, here->bits);
            continue;
        }
        const uint32_t next = system->sources[here->next_edge++];
        if (visits[next].stage == UNSEEN) {
            visits[next] = (visit){ON_PATH, state, 0, system->row_first[next], 0};
            state = next;
        } else if (visits[next].stage == ON_PATH) {
            if (!close_cycle(visits, state, next))
                return INFINITY;
        } else {
            const visit *found = &visits[visits[next].top != 0 ? visits[next].top - 1 : next];
            if (found->stage == ON_PATH)
                return INFINITY;
            here->bits = fmax(here->bits, found->bits);
        }
    }
    return visits[root].bits;
}

double bwi_system_slow_bits(const bwi_system *system, double k_bits)
{
    visit *visits = bwi_new(system->states, sizeof *visits);
    double bits = 0;
    for (uint32_t root = 0; root < system->states && isfinite(bits); root++)
        if (visits[root].stage == UNSEEN)
            bits = fmax(bits, search_from(visits, system, root, k_bits));
    bwi_free(visits);
    return start_bits(system) + bits;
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
