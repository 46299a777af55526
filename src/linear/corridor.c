/* A state is live at step t if d <= t <= k - e and t is in its class. Its sources are then live at
 * step t - 1, or have d >= t and are still 0, so no stale count is read. As d + e is at least
 * k - spare, a live state's level is at least t - spare. */
#include "linear/corridor.h"

#include "linear/tuning.h"

/* ---- Levels ---- */

/* For each state, the fewest steps from the start. */
static uint32_t *depths_of(const bwi_system *system)
{
    uint32_t one_class[] = {0, system->states};
    bwi_system edges = *system;
    edges.period = 1;
    edges.class_first = one_class;
    edges.weights = NULL;
    BWI_SCOPED(bwi_system_clear) bwi_system reverse = bwi_system_transpose(&edges);
    return bwi_system_distances(&reverse);
}

/* A stable counting sort by keys below `bound`. Gives where each key begins, and then the count. */
static uint32_t *sort_by(uint32_t *states, uint32_t count, const uint32_t *keys, uint32_t bound)
{
    BWI_FREED uint32_t *unsorted = bwi_duplicate(states, count, sizeof *states);
    uint32_t *first = bwi_new((size_t)bound + 2, sizeof *first);
    for (uint32_t i = 0; i < count; i++)
        first[keys[states[i]] + 2]++;
    for (uint32_t key = 0; key < bound; key++)
        first[key + 2] += first[key + 1];
    for (uint32_t i = 0; i < count; i++)
        states[first[keys[unsorted[i]] + 1]++] = unsorted[i];
    return first;
}

static void find_levels(bwi_corridor *c)
{
    const uint32_t states = c->whole->states;
    BWI_FREED uint32_t *depths = depths_of(c->whole);
    BWI_FREED uint32_t *to_end = bwi_system_distances(c->whole);
    uint32_t *order = c->origins = bwi_new(states, sizeof *order);
    uint32_t count = 0, furthest = 0;
    for (uint32_t i = 0; i < states; i++) {
        const uint64_t way = (uint64_t)depths[i] + to_end[i];
        if (depths[i] == BWI_NO_STATE || to_end[i] == BWI_NO_STATE || way > c->k)
            continue;
        order[count++] = i;
        c->spare = FLINT_MAX(c->spare, c->k - way);
        c->levels = FLINT_MAX(c->levels, depths[i] + 1);
        furthest = FLINT_MAX(furthest, to_end[i]);
    }
    bwi_free(sort_by(order, count, to_end, furthest + 1));
    c->level_first = sort_by(order, count, depths, c->levels);
    uint32_t *image = memset(depths, 0xff, states * sizeof *depths);
    c->to_end = bwi_new(count, sizeof *c->to_end);
    for (uint32_t i = 0; i < count; i++) {
        image[order[i]] = i;
        c->to_end[i] = to_end[order[i]];
    }
    c->system = bwi_system_project(c->whole, image, count);
    c->origins = bwi_resize(order, (size_t)c->level_first[1] + 1, sizeof *order);
}

/* ---- Its price ---- */

/* Counts the shortest walks to a level's states, as shares of the most, and gives the factor by
 * which that has grown. */
static double count_shortest(float *shares, const bwi_corridor *c, uint32_t level)
{
    const bwi_system *system = &c->system;
    const uint32_t first = c->level_first[level], end = c->level_first[level + 1];
    float most = 0x1p-60F;
    for (uint32_t i = first; i < end; i++) {
        float sum = level == 0 ? 1 : 0x1p-60F;
        for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++)
            sum += system->sources[e] < first ? shares[system->sources[e]] : 0;
        shares[i] = sum;
        most = sum > most ? sum : most;
    }
    for (uint32_t i = first; i < end; i++)
        shares[i] /= most;
    return most;
}

/* What a walk of so many steps gains by choosing where its spare ones go, a period at a time. */
static double detour_bits(double steps, double spare, double period)
{
    return spare < period ? 0 : spare / period * log2(M_E * steps * period / spare);
}

/* About half of the edges lead towards the end. */
double bwi_corridor_guess_bits(double steps, double spare, double choices)
{
    const double most = steps * log2(fmax(2, choices));
    return spare < steps / 2 ? fmin(most, most - steps + detour_bits(steps, spare, 2)) : most;
}

/* Counts grow slowly with the level, so their size is worked out for a stretch of levels. */
static void find_cost(bwi_corridor *c)
{
    const bwi_system *system = &c->system;
    const double period = c->whole->period, k = (double)c->k;
    const double edges = (double)bwi_system_edges(system);
    const double most_bits = log2(fmax(2, edges / fmax(1, system->states)));
    const bool has_weights = system->weights != NULL;
    const double weight_bits = has_weights ? bwi_system_weight_bits(c->whole) - 1 : 0;
    BWI_FREED float *shares = bwi_new(system->states, sizeof *shares);
    const uint32_t stretch = c->levels / BWI_CORRIDOR_STRETCHES + 1;
    double gains[BWI_CORRIDOR_STRETCHES + 2] = {0}; /* in the bytes held, by stretches of time */
    double shortest_bits = 0, seconds = 0;
    for (uint32_t now = 0, low = 0, high = 0; low < c->levels; now++, low = high) {
        high = low + FLINT_MIN(stretch, c->levels - low);
        double sums = 0, spare = 0, lifetimes = 0;
        for (uint32_t level = low; level < high; level++) {
            const double growth = count_shortest(shares, c, level);
            shortest_bits = fmax(0, shortest_bits + (growth == 1 ? 0 : log2(growth)));
            for (uint32_t i = c->level_first[level]; i < c->level_first[level + 1]; i++) {
                const double own = k - level - c->to_end[i];
                spare = own > spare ? own : spare;
                lifetimes += own + period;
                sums += (own / period + 1) *
                        (double)(system->row_first[i + 1] - system->row_first[i] + 1);
            }
        }
        const double steps = high + spare;
        const double early = shortest_bits + high * weight_bits;
        c->bits = fmin(shortest_bits + detour_bits(steps, spare, period),
                       fmax(shortest_bits, steps * most_bits)) +
                  steps * weight_bits;
        const double products = has_weights ? 2 + weight_bits / FLINT_BITS : 1;
        seconds += sums * products * bwi_cell_seconds(c->cells, early + c->bits);
        const double states = c->level_first[high] - c->level_first[low];
        const double lifetime = lifetimes / states / stretch;
        const double heap = bwi_cell_bytes(c->cells, c->bits) - (double)bwi_cell_size(c->cells);
        const double held = states * heap * fmin(1, lifetime);
        gains[now] += held;
        gains[(size_t)fmin((double)now + ceil(lifetime), BWI_CORRIDOR_STRETCHES + 1)] -= held;
    }
    double held = 0, peak = 0;
    for (size_t i = 0; i < BWI_LENGTH(gains); i++)
        peak = fmax(peak, held += gains[i]);
    const double cell = (double)bwi_cell_size(c->cells);
    const double visits = k * (fmin((double)c->spare, c->levels) / period + 2);
    c->cost.seconds = bwi_corridor_plan_seconds(c->whole) + seconds + visits * BWI_RUN_SECONDS +
                      (peak > 0 ? system->states * BWI_RATE(cache_miss) : 0);
    c->cost.bytes = BWI_MEMORY_MARGIN * (bwi_system_bytes(system) + (cell + 8) * c->whole->states +
                                         (period == 1 ? 2 : 1) * (peak + cell * system->states));
}

double bwi_corridor_plan_seconds(const bwi_system *system)
{
    return ((double)bwi_system_edges(system) + 4.0 * system->states) * BWI_PREPARE_SECONDS;
}

bwi_corridor *bwi_corridor_new(const bwi_system *system, uint64_t k, bwi_cells cells)
{
    bwi_corridor *c = bwi_new(1, sizeof *c);
    c->whole = system;
    c->k = k;
    c->cells = cells;
    find_levels(c);
    find_cost(c);
    return c;
}

void bwi_corridor_free(void *corridor)
{
    bwi_corridor *c = corridor;
    bwi_system_clear(&c->system);
    bwi_free(c->origins);
    bwi_free(c->to_end);
    bwi_free(c->level_first);
    bwi_free(c);
}

/* ---- Stepping ---- */

/* With several classes, a step reads one and writes another, so `next` is `now`. */
typedef struct {
    const bwi_corridor *corridor;
    void *now, *next, *weights;
} sweep;

/* The lowest level that may have live states at a step. The others follow a period apart. */
static uint64_t first_level(const bwi_corridor *c, uint64_t time)
{
    const uint64_t lag = FLINT_MIN(time, c->spare);
    return time - (lag - lag % c->whole->period);
}

/* Gives the number of edges that it has followed. */
BWI_INLINE size_t step(bwi_cells cells, sweep s, uint64_t time)
{
    const bwi_corridor *c = s.corridor;
    const bwi_system system = c->system;
    const uint64_t last = FLINT_MIN(time, c->levels - 1), left = c->k - time;
    const uint32_t period = c->whole->period;
    size_t edges = 0;
    for (uint64_t level = first_level(c, time); level <= last; level += period) {
        const uint32_t first = c->level_first[level], end = c->level_first[level + 1];
        uint32_t i = first;
        for (; i < end && c->to_end[i] <= left; i++) {
            union {
                uint64_t word;
                arb_struct ball; /* room for any kind */
            } local;
            void *next = bwi_cell_at(cells, s.next, i);
            void *sum = cells.kind == BWI_WORD_CELLS ? (void *)&local : next;
            size_t e = system.row_first[i];
            if (cells.kind != BWI_WORD_CELLS && s.weights == NULL &&
                e + 2 <= system.row_first[i + 1]) {
                bwi_cell_add(cells, sum, bwi_cell_at(cells, s.now, system.sources[e]),
                             bwi_cell_at(cells, s.now, system.sources[e + 1]));
                e += 2;
            } else {
                bwi_cell_set_word(cells, sum, 0);
            }
            for (; e < system.row_first[i + 1]; e++) {
                const void *source = bwi_cell_at(cells, s.now, system.sources[e]);
                if (s.weights == NULL)
                    bwi_cell_add(cells, sum, sum, source);
                else
                    bwi_cell_addmul(cells, sum, source,
                                    bwi_cell_at(cells, s.weights, system.edge_weights[e]));
            }
            if (sum != next)
                bwi_cell_set(cells, next, sum);
        }
        edges += system.row_first[i] - system.row_first[first] + 1;
    }
    return edges;
}

/* Frees the counts of the states that were live at a step for the last time. */
static void retire(sweep s, uint64_t time)
{
    const bwi_corridor *c = s.corridor;
    const uint64_t last = FLINT_MIN(time, c->levels - 1), left = c->k - time;
    const uint32_t period = c->whole->period;
    for (uint64_t level = first_level(c, time); level <= last; level += period)
        for (uint32_t i = c->level_first[level];
             i < c->level_first[level + 1] && c->to_end[i] <= left; i++)
            if (left - c->to_end[i] < period) {
                bwi_cell_release(c->cells, bwi_cell_at(c->cells, s.now, i));
                bwi_cell_release(c->cells, bwi_cell_at(c->cells, s.next, i));
            }
}

/* Ends stand first in their levels. Sets the first of two cells. */
static void sum_ends(void *sum, sweep s, uint64_t time)
{
    const bwi_corridor *c = s.corridor;
    void *times = bwi_cell_at(c->cells, sum, 1);
    bwi_cell_set_word(c->cells, sum, 0);
    for (uint64_t level = first_level(c, time); level <= time && level < c->levels;
         level += c->whole->period)
        for (uint32_t i = c->level_first[level]; i < c->level_first[level + 1] && c->to_end[i] == 0;
             i++) {
            bwi_cell_set_word(c->cells, times, c->system.end[i]);
            bwi_cell_addmul(c->cells, sum, bwi_cell_at(c->cells, s.now, i), times);
        }
}

static void set_start(void *now, const bwi_corridor *c)
{
    BWI_SCOPED(bwi_cell_array_clear)
    bwi_cell_array start = bwi_system_start_cells(c->whole, c->cells);
    for (uint32_t i = 0; i < c->level_first[1]; i++)
        bwi_cell_set(c->cells, bwi_cell_at(c->cells, now, i),
                     bwi_cell_at(c->cells, start.items, c->origins[i]));
}

bw_status bwi_corridor_run(bwi_term_cell_fn take, void *data, const bwi_corridor *corridor,
                           bwi_progression indexes, bw_context *context)
{
    const bwi_cells cells = corridor->cells;
    const bwi_cells words = {.kind = BWI_WORD_CELLS, .word_modulus = cells.word_modulus};
    const size_t states = corridor->system.states;
    const size_t second = corridor->whole->period == 1 ? states : 0;
    BWI_SCOPED(bwi_cell_array_clear) bwi_cell_array counts = bwi_cell_zeros(cells, states + second);
    BWI_SCOPED(bwi_cell_array_clear) bwi_cell_array term = bwi_cell_zeros(cells, 2);
    BWI_SCOPED(bwi_cell_array_clear) bwi_cell_array weights = {0};
    const bwi_weights *given = corridor->system.weights;
    if (given != NULL)
        weights = bwi_cells_of_fractions(cells, given->values, given->count);
    sweep s = {corridor, counts.items, bwi_cell_at(cells, counts.items, second), weights.items};
    set_start(s.now, corridor);
    bwi_job job = bwi_job_of(context, "stepping the corridor");
    const double edge_seconds = bwi_cell_seconds(cells, corridor->bits);
    for (uint64_t i = 0, time = 0; i < indexes.count; i++) {
        for (; time < indexes.first + i * indexes.stride && states > 0; time++) {
            const bool has_words = cells.kind == BWI_WORD_CELLS;
            const size_t edges = has_words ? step(words, s, time + 1) : step(cells, s, time + 1);
            if (!has_words)
                retire(s, time);
            BWI_SWAP(void *, s.now, s.next);
            BWI_TRY(bwi_job_advance(&job, (double)(edges + 1) * edge_seconds,
                                    (double)time / (double)corridor->k));
        }
        sum_ends(term.items, s, time);
        BWI_TRY(take(data, term.items));
    }
    return BW_OK;
}
