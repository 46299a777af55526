#include "linear/system.h"

/* The rows have one place to spare, for a counting sort. */
bwi_system bwi_system_with_period(uint32_t states, size_t edges, uint32_t period)
{
    const bwi_system system = {.states = states,
                               .row_first = bwi_new((size_t)states + 2, sizeof(size_t)),
                               .sources = bwi_new(edges, sizeof(uint32_t)),
                               .start = bwi_new(states, sizeof(uint32_t)),
                               .end = bwi_new(states, sizeof(uint32_t)),
                               .period = period,
                               .class_first = bwi_new((size_t)period + 1, sizeof(uint32_t)),
                               .order_bound = states};
    system.class_first[period] = states;
    return system;
}

bwi_system bwi_system_new(uint32_t states, size_t edges)
{
    return bwi_system_with_period(states, edges, 1);
}

void bwi_system_hold_weights(bwi_system *system, bwi_weights *weights, size_t edges)
{
    if (weights == NULL)
        return;
    system->weights = bwi_weights_hold(weights);
    system->edge_weights = bwi_new(edges, sizeof(uint32_t));
    system->measured = bwi_new(1, sizeof *system->measured);
}

void bwi_system_drop_weights(bwi_system *system)
{
    bwi_weights_release(system->weights);
    bwi_free(system->edge_weights);
    if (system->measured != NULL)
        bwi_free(*system->measured);
    bwi_free_variable(&system->measured);
    system->weights = NULL;
    system->edge_weights = NULL;
    system->measured = NULL;
}

/* Between systems that have the same weights. */
static inline void copy_edge(bwi_system *to, size_t place, uint32_t source, const bwi_system *from,
                             size_t edge)
{
    to->sources[place] = source;
    if (to->edge_weights != NULL)
        to->edge_weights[place] = from->edge_weights[edge];
}

void bwi_system_clear(bwi_system *system)
{
    bwi_free(system->row_first);
    bwi_free(system->sources);
    bwi_free(system->start);
    bwi_free(system->end);
    bwi_free(system->class_first);
    bwi_system_drop_weights(system);
    if (system->start_values != NULL)
        _fmpq_vec_clear(system->start_values, system->states);
    *system = (bwi_system){0};
}

typedef struct {
    const fmpq *at;
    size_t count;
} fractions;

static fractions weights_of(const bwi_system *system)
{
    const bwi_weights *weights = system->weights;
    return weights == NULL ? (fractions){NULL, 0} : (fractions){weights->values, weights->count};
}

static fractions starts_of(const bwi_system *system)
{
    return (fractions){system->start_values, system->start_values == NULL ? 0 : system->states};
}

static double fractions_bytes(fractions list)
{
    double bytes = 2.0 * sizeof(fmpq) * (double)list.count;
    for (size_t i = 0; i < list.count; i++)
        if (COEFF_IS_MPZ(list.at[i].num) || COEFF_IS_MPZ(list.at[i].den))
            bytes += (double)fmpq_height_bits(list.at + i) / 4 + 2 * BWI_HEAP_BLOCK_BYTES;
    return bytes;
}

double bwi_system_bytes(const bwi_system *system)
{
    const size_t edge_words = bwi_system_edges(system) * (system->weights == NULL ? 1 : 2);
    return (double)(system->states * (sizeof(size_t) + 2 * sizeof(uint32_t)) +
                    (edge_words + system->period) * sizeof(uint32_t)) +
           fractions_bytes(weights_of(system)) + fractions_bytes(starts_of(system));
}

size_t bwi_system_longest_row(const bwi_system *system)
{
    size_t longest = 0;
    for (uint32_t i = 0; i < system->states; i++)
        if (system->row_first[i + 1] - system->row_first[i] > longest)
            longest = system->row_first[i + 1] - system->row_first[i];
    return longest;
}

uint32_t bwi_system_largest_class(const bwi_system *system)
{
    uint32_t largest = 0;
    for (uint32_t c = 0; c < system->period; c++)
        largest = bwi_class_size(system, c) > largest ? bwi_class_size(system, c) : largest;
    return largest;
}

bool bwi_class_has_ends(const bwi_system *system, uint32_t class_index)
{
    if (system->states == 0)
        return false;
    for (uint32_t i = system->class_first[class_index]; i < system->class_first[class_index + 1];
         i++)
        if (system->end[i] != 0)
            return true;
    return false;
}

static bool same_words(const uint32_t *a, const uint32_t *b, size_t count)
{
    return count == 0 || memcmp(a, b, count * sizeof *a) == 0;
}

static bool same_fractions(fractions a, fractions b)
{
    bool is_same = a.count == b.count;
    for (size_t i = 0; i < a.count && is_same && a.at != b.at; i++)
        is_same = fmpq_equal(a.at + i, b.at + i);
    return is_same;
}

bool bwi_system_equal(const bwi_system *a, const bwi_system *b)
{
    if (a->states != b->states || a->states == 0)
        return a->states == b->states;
    return a->period == b->period && a->order_bound == b->order_bound &&
           same_words(a->class_first, b->class_first, a->period) &&
           same_words(a->start, b->start, a->states) && same_words(a->end, b->end, a->states) &&
           memcmp(a->row_first, b->row_first, ((size_t)a->states + 1) * sizeof(size_t)) == 0 &&
           same_words(a->sources, b->sources, bwi_system_edges(a)) &&
           same_fractions(weights_of(a), weights_of(b)) &&
           same_fractions(starts_of(a), starts_of(b)) &&
           (a->weights == NULL ||
            same_words(a->edge_weights, b->edge_weights, bwi_system_edges(a)));
}

static uint64_t hash_words(uint64_t hash, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ words[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

uint64_t bwi_system_hash(const bwi_system *system)
{
    uint64_t hash = hash_words(system->states, system->start, system->states);
    hash = hash_words(hash, system->end, system->states);
    return hash_words(hash, system->sources, bwi_system_edges(system));
}

bwi_system bwi_system_reverse(const bwi_system *system, uint64_t k)
{
    const size_t states = system->states;
    const size_t edges = bwi_system_edges(system);
    bwi_system reversed = bwi_system_with_period(system->states, edges, system->period);
    bwi_system_hold_weights(&reversed, system->weights, edges);
    reversed.order_bound = system->order_bound;
    BWI_FREED uint32_t *renamed = bwi_new(states, sizeof *renamed);
    uint32_t old = (uint32_t)(k % system->period);
    for (uint32_t c = 0, next = 0; c < system->period; c++, old = bwi_class_before(system, old)) {
        for (uint32_t i = system->class_first[old]; i < system->class_first[old + 1]; i++) {
            reversed.start[next] = c == 0 ? system->end[i] : 0;
            reversed.end[next] = system->start[i];
            renamed[i] = next++;
        }
        reversed.class_first[c + 1] = next;
    }

    /* A counting sort. cursor[i] starts at row i's first entry, and so ends as row_first[i + 1]. */
    size_t *cursor = reversed.row_first + 1;
    for (size_t e = 0; e < edges; e++)
        cursor[(size_t)renamed[system->sources[e]] + 1]++;
    for (size_t i = 0; i < states; i++)
        cursor[i + 1] += cursor[i];
    for (size_t i = 0; i < states; i++)
        for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++)
            copy_edge(&reversed, cursor[renamed[system->sources[e]]]++, renamed[i], system, e);
    return reversed;
}

bwi_system bwi_system_project(const bwi_system *system, const uint32_t *image, uint32_t states)
{
    BWI_FREED uint32_t *origin = bwi_new(states, sizeof *origin);
    for (uint32_t i = system->states; i-- > 0;)
        if (image[i] != BWI_NO_STATE)
            origin[image[i]] = i;
    size_t edges = 0;
    for (uint32_t j = 0; j < states; j++)
        edges += system->row_first[origin[j] + 1] - system->row_first[origin[j]];
    bwi_system result = bwi_system_new(states, edges);
    bwi_system_hold_weights(&result, system->weights, edges);
    edges = 0;
    for (uint32_t j = 0; j < states; j++) {
        for (size_t e = system->row_first[origin[j]]; e < system->row_first[origin[j] + 1]; e++)
            if (image[system->sources[e]] != BWI_NO_STATE)
                copy_edge(&result, edges++, image[system->sources[e]], system, e);
        result.row_first[j + 1] = edges;
        result.start[j] = system->start[origin[j]];
    }
    for (uint32_t i = 0; i < system->states; i++)
        if (image[i] != BWI_NO_STATE)
            result.end[image[i]] += system->end[i];
    return result;
}

uint32_t *bwi_system_distances(const bwi_system *system)
{
    uint32_t *distances = bwi_new(system->states, sizeof *distances);
    BWI_FREED uint32_t *queue = bwi_new(system->states, sizeof *queue);
    uint32_t queued = 0;
    for (uint32_t i = 0; i < system->states; i++) {
        distances[i] = system->end[i] != 0 ? 0 : BWI_NO_STATE;
        if (system->end[i] != 0)
            queue[queued++] = i;
    }
    for (uint32_t next = 0; next < queued && queued < system->states; next++) {
        const uint32_t i = queue[next];
        for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++) {
            const uint32_t source = system->sources[e];
            if (distances[source] == BWI_NO_STATE) {
                distances[source] = distances[i] + 1;
                queue[queued++] = source;
            }
        }
    }
    return distances;
}

static size_t repeat(bwi_system *result, size_t edges, uint32_t source, uint32_t times)
{
    while (times-- > 0)
        result->sources[edges++] = source;
    return edges;
}

static size_t total_weight(const uint32_t *weights, uint32_t states)
{
    size_t total = 0;
    for (uint32_t i = 0; i < states; i++)
        total += weights[i];
    return total;
}

/* The tail of a class is its last state, so the states of class c move up by c. It reads the ends
 * of the class before, and if `summed` that class's tail. */
void bwi_system_add_tail(bwi_system *system, bool delayed, bool summed)
{
    const uint32_t period = system->period;
    const uint32_t *first = system->class_first;
    const size_t most_edges =
        bwi_system_edges(system) + period + total_weight(system->end, system->states);
    bwi_system result = bwi_system_with_period(system->states + period, most_edges, period);
    bwi_system_hold_weights(&result, system->weights, most_edges);
    result.order_bound = system->order_bound + period;
    size_t edges = 0;
    for (uint32_t c = 0; c < period; c++) {
        const uint32_t before = bwi_class_before(system, c);
        for (uint32_t i = first[c]; i < first[c + 1]; i++) {
            for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++)
                copy_edge(&result, edges++, system->sources[e] + before, system, e);
            result.row_first[i + c + 1] = edges;
            result.start[i + c] = system->start[i];
            result.end[i + c] = delayed ? 0 : system->end[i];
        }
        const uint32_t tail = first[c + 1] + c;
        for (uint32_t i = first[before]; i < first[before + 1]; i++)
            edges = repeat(&result, edges, i + before, system->end[i]);
        edges = repeat(&result, edges, first[before + 1] + before, summed);
        result.end[tail] = edges > result.row_first[tail];
        result.row_first[tail + 1] = edges;
        result.class_first[c + 1] = tail + 1;
    }
    bwi_system_clear(system);
    *system = result;
}

/* ---- Piecewise systems ---- */

void bwi_piecewise_clear(bwi_piecewise *piecewise)
{
    for (size_t m = 0; m < piecewise->matrix_count; m++)
        bwi_system_clear(&piecewise->matrices[m]);
    bwi_free(piecewise->matrices);
    bwi_free(piecewise->stretches);
    bwi_free(piecewise->start);
    bwi_free(piecewise->end);
    *piecewise = (bwi_piecewise){0};
}

bwi_matrix_use *bwi_piecewise_uses(const bwi_piecewise *piecewise)
{
    bwi_matrix_use *uses = bwi_new(piecewise->matrix_count, sizeof *uses);
    for (size_t s = 0; s < piecewise->stretch_count; s++) {
        const double steps = (double)piecewise->stretches[s].steps;
        bwi_matrix_use *use = &uses[piecewise->stretches[s].matrix];
        *use = (bwi_matrix_use){use->count + 1, use->steps + steps, fmax(use->longest, steps), s};
    }
    return uses;
}
