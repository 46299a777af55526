/* Growth is exponential exactly if some strong component is more than one cycle. In a depth-first
 * search each edge back to the path closes a cycle. The components are single cycles exactly if
 * those cycles share no state, and no other edge enters one whose top is still on the path. */
#include "walk/growth.h"

#include <math.h>

#include "core/memory.h"
#include "exact/term.h"
#include "transition/shape.h"

typedef enum { UNSEEN, ON_PATH, DONE } stage;

typedef struct {
    stage stage;
    uint32_t parent;
    uint32_t top; /* 1 plus the first state of its cycle, or 0 if it is on none yet */
    size_t next_edge;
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

static bool search_from(visit *visits, const bwi_system *system, uint32_t root)
{
    visits[root] = (visit){ON_PATH, root, 0, system->row_first[root]};
    for (uint32_t state = root; visits[root].stage == ON_PATH;) {
        if (visits[state].next_edge == system->row_first[state + 1]) {
            visits[state].stage = DONE;
            state = visits[state].parent;
            continue;
        }
        const uint32_t next = system->sources[visits[state].next_edge++];
        if (visits[next].stage == UNSEEN) {
            visits[next] = (visit){ON_PATH, state, 0, system->row_first[next]};
            state = next;
        } else if (visits[next].stage == ON_PATH) {
            if (!close_cycle(visits, state, next))
                return false;
        } else if (visits[next].top != 0 && visits[visits[next].top - 1].stage == ON_PATH) {
            return false;
        }
    }
    return true;
}

bool bwi_system_grows_slowly(const bwi_system *system)
{
    visit *visits = bwi_new(system->states, sizeof *visits);
    bool is_slow = true;
    for (uint32_t root = 0; root < system->states && is_slow; root++)
        is_slow = visits[root].stage != UNSEEN || search_from(visits, system, root);
    bwi_free(visits);
    return is_slow;
}

double bwi_index_bits(const bwi_index *k)
{
    if (k->is_power)
        return mpz_get_d(k->exponent) * (double)mpz_sizeinbase(k->base, 2);
    return (double)mpz_sizeinbase(k->value, 2);
}

/* A slope measured over the first steps is far too steep for a polynomial. Its degree is the number
 * of cycles on one path: on a board, typically about a side. */
double bwi_count_bits(const bwi_system *system, const bwi_index *k)
{
    const double bits = bwi_system_bits(system, bwi_index_estimate(k));
    if (!bwi_system_grows_slowly(system))
        return bits;
    return fmin(bits, FLINT_BITS + sqrt(system->states) * bwi_index_bits(k));
}

/* Past BWI_MAX_BITS rounds only slow growth is affordable, and its cost hardly depends on k. */
bwi_cost bwi_unseen_term_cost(const bwi_system *system, const bwi_index *k, uint32_t threads)
{
    const double rounds = fmin(bwi_index_estimate(k) / system->period + 1, BWI_MAX_BITS);
    return bwi_exact_term_estimate(ceil((double)system->order_bound / system->period),
                                   bwi_count_bits(system, k) / rounds, rounds, threads);
}
