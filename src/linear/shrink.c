/* Fewer states and fewer steps for the same sequence: merging, and the period. */
#include "linear/system.h"
#include "linear/tuning.h"

/* ---- The coarsest equitable partition ----
 *
 * States of one block start with equal values, and read equally many states from each block by
 * each weight. So they hold equal values after every step.
 *
 * Hopcroft's refinement, with counts. Each block in turn splits the others by how many of its
 * states they read. The largest part of a split keeps its number and needs no new turn, since its
 * counts follow from the others'. So a state has at most log2(states) turns. */

typedef struct {
    uint32_t first, end; /* its places in `members` */
    uint32_t marked;     /* the first so many have a tally */
} block;

typedef struct {
    uint32_t *block_of, *members, *place, *tally;
    block *blocks;
    uint32_t block_count;
    uint32_t *touched; /* the states with a tally, and later their blocks */
    uint32_t touched_count;
    uint32_t *waiting; /* the blocks whose turn is to come; the newest, and smallest, go first */
    uint32_t waiting_count;
    /* With weights, a turn's edges are sorted by them. */
    uint32_t *cursors, *numbers; /* one for each weight; and those that the turn has met */
    uint32_t *readers;
    size_t reader_capacity;
} refinement;

static void add_tallies(refinement *r, const uint32_t *states, size_t count, uint32_t amount)
{
    uint32_t touched_count = r->touched_count;
    for (size_t i = 0; i < count; i++) {
        const uint32_t state = states[i];
        const uint32_t tally = r->tally[state];
        r->touched[touched_count] = state;
        touched_count += tally == 0;
        r->tally[state] = tally + amount;
    }
    r->touched_count = touched_count;
}

static void put(refinement *r, uint32_t state, uint32_t place)
{
    r->members[place] = state;
    r->place[state] = place;
}

/* Moves the touched states to the fronts of their blocks, and lists those blocks instead. */
static void mark(refinement *r)
{
    uint32_t block_count = 0;
    for (uint32_t i = 0; i < r->touched_count; i++) {
        const uint32_t state = r->touched[i];
        block *home = &r->blocks[r->block_of[state]];
        /* A state alone keeps its tally, and so is not listed again. */
        if (home->end - home->first == 1)
            continue;
        if (home->marked == 0)
            r->touched[block_count++] = r->block_of[state];
        const uint32_t front = home->first + home->marked++;
        put(r, r->members[front], r->place[state]);
        put(r, state, front);
    }
    r->touched_count = block_count;
}

/* Moves the states with the least tally to the front of these places, and clears their tallies. A
 * state is passed over at most as often as its tally, which took as long to add up. */
static block take_least(refinement *r, uint32_t first, uint32_t end)
{
    uint32_t least = UINT32_MAX;
    for (uint32_t place = first; place < end; place++)
        if (r->tally[r->members[place]] < least)
            least = r->tally[r->members[place]];
    block part = {first, first, 0};
    for (uint32_t place = first; place < end; place++) {
        const uint32_t state = r->members[place];
        if (r->tally[state] == least) {
            r->tally[state] = 0;
            put(r, r->members[part.end], place);
            put(r, state, part.end++);
        }
    }
    return part;
}

static void add_block(refinement *r, block part)
{
    if (part.first == part.end)
        return;
    for (uint32_t place = part.first; place < part.end; place++)
        r->block_of[r->members[place]] = r->block_count;
    r->waiting[r->waiting_count++] = r->block_count;
    r->blocks[r->block_count++] = part;
}

static void split(refinement *r, uint32_t number)
{
    const block whole = r->blocks[number];
    const uint32_t unmarked = whole.first + whole.marked;
    block largest = {unmarked, whole.end, 0};
    for (uint32_t place = whole.first; place < unmarked;) {
        const block part = take_least(r, place, unmarked);
        place = part.end;
        const bool is_larger = part.end - part.first > largest.end - largest.first;
        add_block(r, is_larger ? largest : part);
        largest = is_larger ? part : largest;
    }
    r->blocks[number] = largest;
}

static void split_by_tallies(refinement *r)
{
    mark(r);
    for (uint32_t i = 0; i < r->touched_count; i++)
        split(r, r->touched[i]);
    r->touched_count = 0;
}

/* Each of these gives the number of edges that it followed. */
static size_t take_turn(refinement *r, block turn, const bwi_system *reverse)
{
    size_t edges = 0;
    for (uint32_t place = turn.first; place < turn.end; place++) {
        const size_t *row = &reverse->row_first[r->members[place]];
        add_tallies(r, reverse->sources + row[0], row[1] - row[0], 1);
        edges += row[1] - row[0];
    }
    split_by_tallies(r);
    return edges;
}

/* A counting sort that visits only the weights it meets, and then one split for each. */
static size_t take_weighted_turn(refinement *r, block turn, const bwi_system *reverse)
{
    const size_t *rows = reverse->row_first;
    uint32_t met = 0;
    uint32_t edges = 0;
    for (uint32_t place = turn.first; place < turn.end; place++)
        for (size_t e = rows[r->members[place]]; e < rows[r->members[place] + 1]; e++)
            if (r->cursors[reverse->edge_weights[e]]++ == 0)
                r->numbers[met++] = reverse->edge_weights[e];
    for (uint32_t i = 0; i < met; i++)
        edges = r->cursors[r->numbers[i]] += edges;
    r->readers = bwi_reserve(r->readers, &r->reader_capacity, (size_t)edges + 1, sizeof(uint32_t));
    for (uint32_t place = turn.first; place < turn.end; place++)
        for (size_t e = rows[r->members[place]]; e < rows[r->members[place] + 1]; e++)
            r->readers[--r->cursors[reverse->edge_weights[e]]] = reverse->sources[e];
    for (uint32_t end = edges; met > 0 && r->block_count < reverse->states;) {
        uint32_t *first = &r->cursors[r->numbers[--met]];
        add_tallies(r, r->readers + *first, end - *first, 1);
        split_by_tallies(r);
        end = *first;
        *first = 0;
    }
    return edges;
}

static void refinement_clear(refinement *r)
{
    bwi_free(r->cursors);
    bwi_free(r->numbers);
    bwi_free(r->readers);
    bwi_free(r->members);
    bwi_free(r->place);
    bwi_free(r->tally);
    bwi_free(r->blocks);
    bwi_free(r->touched);
    bwi_free(r->waiting);
}

/* Writes each state's block, numbered in the order of their first states, and sets how many there
 * are. `reverse` is the system's transpose. */
static bw_status partition(uint32_t *block_of, uint32_t *count, const bwi_system *reverse,
                           bw_context *context)
{
    const uint32_t states = reverse->states;
    BWI_SCOPED(refinement_clear)
    refinement r = {.block_of = block_of,
                    .members = bwi_new(states, sizeof(uint32_t)),
                    .place = bwi_new(states, sizeof(uint32_t)),
                    .tally = bwi_new(states, sizeof(uint32_t)),
                    .blocks = bwi_new(states, sizeof(block)),
                    .waiting = bwi_new(states, sizeof(uint32_t)),
                    .touched = bwi_new((size_t)states + 1, sizeof(uint32_t))};
    if (reverse->weights != NULL) {
        r.cursors = bwi_new(reverse->weights->count, sizeof(uint32_t));
        r.numbers = bwi_new(reverse->weights->count, sizeof(uint32_t));
    }
    for (uint32_t state = 0; state < states; state++) {
        put(&r, state, state);
        if (reverse->end[state] != 0)
            add_tallies(&r, &state, 1, reverse->end[state]);
    }
    add_block(&r, (block){0, states, 0});
    split_by_tallies(&r);
    bwi_job job = bwi_job_of(context, "merging states");
    const double edge_seconds = BWI_GRAPH_EDGE_SECONDS;
    while (r.waiting_count > 0 && r.block_count < states) {
        const block turn = r.blocks[r.waiting[--r.waiting_count]];
        const size_t work = reverse->weights == NULL ? take_turn(&r, turn, reverse)
                                                     : take_weighted_turn(&r, turn, reverse);
        BWI_TRY(bwi_job_advance(&job, edge_seconds * (double)work, (double)r.block_count / states));
    }
    uint32_t *numbers = bwi_zero(r.tally, states * sizeof *r.tally); /* each plus 1 */
    *count = 0;
    for (uint32_t state = 0; state < states; state++) {
        if (numbers[block_of[state]] == 0)
            numbers[block_of[state]] = ++*count;
        block_of[state] = numbers[block_of[state]] - 1;
    }
    return BW_OK;
}

/* ---- Merging, and the period ---- */

/* A system, with what is needed to judge it and to sort it into classes. */
typedef struct {
    bwi_system system, reverse;
    uint32_t *levels; /* the fewest steps from a start */
    uint32_t period;
    bool is_borrowed; /* nothing merged, so the two systems are those it came from */
} candidate;

static void candidate_clear(candidate *c)
{
    if (!c->is_borrowed) {
        bwi_system_clear(&c->system);
        bwi_system_clear(&c->reverse);
    }
    bwi_free(c->levels);
    *c = (candidate){0};
}

/* Classes are levels modulo any p that divides level(source) + 1 - level(state) for every move.
 * If all of those are 0, each level can be a class. */
static void find_period(candidate *c)
{
    const bwi_system *system = &c->system;
    uint32_t period = 0;
    uint32_t highest = 0;
    c->levels = bwi_system_distances(&c->reverse);
    for (uint32_t i = 0; i < system->states && period != 1; i++) {
        highest = c->levels[i] > highest ? c->levels[i] : highest;
        for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++) {
            const uint32_t slack = c->levels[system->sources[e]] + 1 - c->levels[i];
            if (slack != 0 && slack != period)
                period = (uint32_t)n_gcd(period, slack);
        }
    }
    c->period = period != 0 ? period : highest + 1;
}

static double step_work(const candidate *c)
{
    return (double)(c->system.states + bwi_system_edges(&c->system)) / c->period;
}

/* `image` takes each state's new number. */
static bw_status merge(candidate *merged, uint32_t *image, const bwi_system *system,
                       const bwi_system *reverse, bool merges, bw_context *context)
{
    uint32_t count = system->states;
    for (uint32_t i = 0; i < count; i++)
        image[i] = i;
    if (merges)
        BWI_TRY(partition(image, &count, reverse, context));
    merged->is_borrowed = count == system->states;
    merged->system = merged->is_borrowed ? *system : bwi_system_project(system, image, count);
    merged->reverse = merged->is_borrowed ? *reverse : bwi_system_transpose(&merged->system);
    find_period(merged);
    return BW_OK;
}

/* Sorts by class, and otherwise keeps the order. The levels become the new numbers. */
static bwi_system sort_into_classes(candidate *c)
{
    const uint32_t states = c->system.states;
    uint32_t *first = bwi_new((size_t)c->period + 1, sizeof *first);
    for (uint32_t i = 0; i < states; i++)
        first[c->levels[i] %= c->period]++;
    for (uint32_t level = 0; level < c->period; level++)
        first[level + 1] += first[level];
    for (uint32_t i = states; i-- > 0;)
        c->levels[i] = --first[c->levels[i]];
    bwi_system sorted = bwi_system_project(&c->system, c->levels, states);
    bwi_free(sorted.class_first);
    sorted.class_first = first;
    sorted.period = c->period;
    return sorted;
}

/* Merging one way sums the starts or ends on the other side, which can hide a symmetry there. So
 * both ways are tried on the whole graph, and if both merge something, then one after the other. */
bw_status bwi_system_shrink(bwi_system *system, bool merges, bw_context *context)
{
    BWI_SCOPED(bwi_system_clear) bwi_system whole = *system;
    *system = (bwi_system){0};
    BWI_SCOPED(bwi_system_clear) bwi_system reverse = bwi_system_transpose(&whole);
    BWI_FREED uint32_t *image = bwi_new(whole.states, sizeof *image);
    BWI_SCOPED(candidate_clear) candidate backward = {0};
    BWI_SCOPED(candidate_clear) candidate forward = {0};
    candidate *best = &backward;
    candidate *other = &forward;
    BWI_TRY(merge(&backward, image, &reverse, &whole, merges, context));
    if (merges || backward.period == 1) {
        BWI_TRY(merge(&forward, image, &whole, &reverse, merges, context));
        if (step_work(&forward) < step_work(&backward)) {
            best = &forward;
            other = &backward;
        }
    }
    const bool both_merge = !backward.is_borrowed && !forward.is_borrowed;
    candidate_clear(other);
    if (!best->is_borrowed) {
        BWI_TRY(merge(other, image, &best->reverse, &best->system, both_merge, context));
        best = step_work(other) < BWI_SECOND_MERGE_GAIN * step_work(best) ? other : best;
    }
    bwi_free(image); /* before the peak of memory */
    image = NULL;
    *system = sort_into_classes(best);
    return BW_OK;
}

bw_status bwi_system_shrink_forward(bwi_system *system, uint32_t *image, const bwi_system *reverse,
                                    bool merges, bw_context *context)
{
    BWI_SCOPED(bwi_system_clear) bwi_system whole = bwi_system_transpose(reverse);
    BWI_SCOPED(candidate_clear) candidate merged = {0};
    BWI_TRY(merge(&merged, image, &whole, reverse, merges, context));
    bwi_system_clear(system);
    *system = sort_into_classes(&merged);
    for (uint32_t i = 0; i < reverse->states; i++)
        image[i] = merged.levels[image[i]];
    return BW_OK;
}
