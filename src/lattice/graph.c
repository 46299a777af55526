/* A vertex is the number of a square of the window, times the copies, plus its own copy. The first
 * word holds the low 62 bits of that, and the second the rest. */
#include "lattice/graph.h"

enum {
    WORD_BITS = 62,
    MOST_LANDINGS = 1 << 20,   /* from one square */
    MOST_STARTS_PER_STATE = 16 /* that are looked at, since they may be blocked */
};

typedef struct {
    bw_point square;
    uint32_t weight;
} landing;

typedef struct {
    const bwi_lattice_search *plan;
    const bwi_lattice *lattice;
    bw_point *homes; /* the start of each copy, if there are several */
    size_t home_count, home_capacity;
    bw_point square; /* that is being added, which is what the search then asks about */
    uint64_t copy;
    landing *landings; /* the legal moves of the square in hand */
    size_t count, capacity;
    int64_t *lengths;     /* for each move, how many multiples of it were legal */
    bwi_weights *chances; /* if the legal moves are drawn from */
} source;

static uint64_t side_of(const bw_box *box, size_t axis)
{
    return (uint64_t)box->high.at[axis] - (uint64_t)box->low.at[axis] + 1;
}

static bwi_vertex vertex_of(const bwi_lattice_search *plan, const bw_point *square, uint64_t copy)
{
    bwi_u128 number = 0;
    for (size_t axis = plan->lattice->dimension; axis-- > 0;)
        number = number * side_of(&plan->window, axis) +
                 (uint64_t)(square->at[axis] - plan->window.low.at[axis]);
    number = number * (uint64_t)plan->copies + copy;
    return (bwi_vertex){(int64_t)(number % ((bwi_u128)1 << WORD_BITS)),
                        (int64_t)(number >> WORD_BITS)};
}

static bwi_u128 number_of(bwi_vertex vertex)
{
    return (bwi_u128)vertex.second << WORD_BITS | (uint64_t)vertex.first;
}

bw_point bwi_lattice_square(const bwi_lattice_search *search, bwi_vertex vertex)
{
    bw_point square = search->window.low;
    bwi_u128 number = number_of(vertex) / (uint64_t)search->copies;
    for (size_t axis = 0; axis < search->lattice->dimension; axis++) {
        const bwi_u128 rest = number / side_of(&search->window, axis);
        square.at[axis] += (int64_t)(number - rest * side_of(&search->window, axis));
        number = rest;
    }
    return square;
}

/* For a square of the board. */
static bool is_free(const bwi_lattice *lattice, const bw_point *square)
{
    return !bwi_lattice_is_behind_wall(lattice, square) &&
           !bwi_sorted_boxes_contain(&lattice->blocked, square);
}

/* For a free square. */
static bool is_among_ends(const source *s, const bw_point *square)
{
    if (s->homes != NULL)
        return bwi_point_compare(square, s->homes + s->copy) == 0;
    return !s->lattice->leaves && bwi_sorted_boxes_contain(&s->lattice->ends, square);
}

static uint32_t end_weight(void *data, bwi_vertex vertex, uint32_t depth)
{
    (void)vertex;
    const source *s = data;
    if (depth == 0 && !is_free(s->lattice, &s->square))
        return s->lattice->ends_anywhere && !s->plan->is_anywhere;
    return s->plan->is_anywhere || is_among_ends(s, &s->square);
}

static bool can_finish(void *data, bwi_vertex vertex, uint64_t moves)
{
    (void)vertex;
    const source *s = data;
    const bw_box here = {s->square, s->square};
    const bw_box ends =
        s->homes == NULL ? s->plan->ends : (bw_box){s->homes[s->copy], s->homes[s->copy]};
    const uint64_t fewest = bwi_pace_moves(&s->plan->pace, s->lattice, &here, &ends);
    return fewest <= moves && fewest != BWI_UNLIMITED;
}

static bool add_starts(void *data, bwi_search *search)
{
    source *s = data;
    const bwi_lattice *lattice = s->lattice;
    for (size_t i = 0; i < lattice->starts.count; i++) {
        const bw_box part = bwi_box_intersect(lattice->starts.at[i], s->plan->window);
        s->square = part.low;
        for (bool goes_on = !bwi_box_is_empty(&part); goes_on;
             goes_on = bwi_box_next(&s->square, &part)) {
            if (!lattice->free_start && !is_free(lattice, &s->square))
                continue;
            s->copy = s->home_count;
            if (s->plan->copies > 1)
                BWI_APPEND(s->homes, s->home_count, s->home_capacity) = s->square;
            const bwi_vertex vertex = vertex_of(s->plan, &s->square, s->copy);
            if (!(lattice->first_arrival ? bwi_search_add_apart : bwi_search_add)(search, vertex,
                                                                                  1))
                return false;
        }
    }
    return true;
}

/* False if it leaves the board. */
static bool step(bw_point *square, const source *s, const bw_point *by)
{
    const bwi_lattice *lattice = s->lattice;
    bool stays = true;
    for (size_t axis = 0; axis < lattice->dimension; axis++) {
        if ((s->plan->folds >> axis & 1) != 0)
            continue;
        int64_t *at = &square->at[axis];
        const int64_t last = lattice->board.high.at[axis];
        *at += by->at[axis];
        if (*at >= lattice->board.low.at[axis] && *at <= last)
            continue;
        if ((lattice->wraps >> axis & 1) == 0)
            stays = false;
        else
            *at = (*at % (last + 1) + last + 1) % (last + 1);
    }
    return stays;
}

/* Whether a slide before the move has made this multiple of it. */
static bool is_repeat(const source *s, size_t move, int64_t times)
{
    const bwi_lattice_move *moves = s->lattice->moves;
    const bw_point *by = &moves[move].by;
    for (size_t i = move; i-- > 0 && bwi_points_along(&(bool){false}, &moves[i].by, by);) {
        size_t axis = 0;
        while (by->at[axis] == 0)
            axis++;
        const bwi_i128 distance = (bwi_i128)times * by->at[axis];
        if (moves[i].slides && distance % moves[i].by.at[axis] == 0 &&
            distance / moves[i].by.at[axis] <= s->lengths[i])
            return true;
    }
    return false;
}

/* No slide comes back into the window, so only a chance needs the rest of it. False if the
 * landings are more than the search can take. */
static bool list_landings(source *s, bwi_search *search, const bw_point *from, size_t index)
{
    const bwi_lattice_move *move = s->lattice->moves + index;
    bw_point square = *from;
    for (int64_t times = 1; times == 1 || move->slides; times++) {
        if (!step(&square, s, &move->by))
            return !s->lattice->leaves || s->plan->is_anywhere ||
                   bwi_search_add_exit(search, move->weight);
        if (!is_free(s->lattice, &square) ||
            (move->slides && bwi_point_compare(&square, from) == 0))
            break;
        if (s->lengths == NULL || !is_repeat(s, index, times))
            BWI_APPEND(s->landings, s->count, s->capacity) = (landing){square, move->weight};
        if (s->lengths != NULL)
            s->lengths[index] = times;
        if (move->slides && s->count > MOST_LANDINGS)
            return false;
        if (move->slides && s->chances == NULL && !bwi_box_contains(&s->plan->window, &square))
            break;
    }
    return true;
}

static void draw_among_landings(const source *s)
{
    const fmpq *values = s->lattice->weights == NULL ? &(fmpq){1, 1} : s->lattice->weights->values;
    BWI_TEMPORARY(fmpq, total);
    BWI_TEMPORARY(fmpq, chance);
    for (size_t i = 0; i < s->count; i++)
        fmpq_add(total, total, values + s->landings[i].weight);
    uint32_t weight = UINT32_MAX, number = 0;
    for (size_t i = 0; i < s->count; i++) {
        if (s->landings[i].weight != weight) {
            weight = s->landings[i].weight;
            fmpq_div(chance, values + weight, total);
            number = bwi_weights_number(s->chances, chance);
        }
        s->landings[i].weight = number;
    }
}

static bool add_successors(void *data, bwi_search *search, bwi_vertex vertex, uint32_t depth)
{
    source *s = data;
    const bwi_lattice *lattice = s->lattice;
    const bw_point from = bwi_lattice_square(s->plan, vertex);
    s->copy = (uint64_t)(number_of(vertex) % (uint64_t)s->plan->copies);
    if (lattice->first_arrival && depth > 0 && is_among_ends(s, &from))
        return true;
    s->count = 0;
    if (s->lengths != NULL)
        bwi_zero(s->lengths, lattice->move_count * sizeof *s->lengths);
    for (size_t i = 0; i < lattice->move_count; i++)
        if (!list_landings(s, search, &from, i))
            return false;
    if (s->chances != NULL)
        draw_among_landings(s);
    for (size_t i = 0; i < s->count; i++) {
        s->square = s->landings[i].square;
        if (bwi_box_contains(&s->plan->window, &s->square) &&
            !bwi_search_add_weighted(search, vertex_of(s->plan, &s->square, s->copy),
                                     s->landings[i].weight))
            return false;
    }
    return true;
}

static void source_clear(source *s)
{
    bwi_free(s->homes);
    bwi_free(s->landings);
    bwi_free(s->lengths);
    bwi_weights_release(s->chances);
}

bw_status bwi_lattice_graph(bwi_graph *graph, const bwi_lattice_search *search,
                            bwi_search_limits limits, bw_context *context)
{
    const bwi_lattice *lattice = search->lattice;
    *graph = (bwi_graph){
        .system = bwi_system_new(0, 0), .horizon = limits.horizon, .is_cut = !search->is_whole};
    if (search->states == 0)
        return BW_OK;
    if (isinf(search->states) || search->starts > MOST_STARTS_PER_STATE * limits.states)
        return BW_LIMIT;
    bwi_graph_clear(graph);
    BWI_SCOPED(source_clear)
    source s = {search, lattice, .chances = lattice->draws_legal ? bwi_weights_new() : NULL};
    for (size_t i = 0; i < lattice->move_count && s.lengths == NULL; i++)
        if (lattice->moves[i].slides)
            s.lengths = bwi_new(lattice->move_count, sizeof *s.lengths);
    const bwi_vertex last = vertex_of(search, &search->window.high, (uint64_t)search->copies - 1);
    const bwi_graph_source callbacks = {
        .data = &s,
        .starts = add_starts,
        .successors = add_successors,
        .end_weight = end_weight,
        .can_finish = search->prunes ? can_finish : NULL,
        .box = last.second == 0 ? &(bwi_vertex_box){{0, 0}, last} : NULL,
        .expected_states = search->states,
        .weights = s.chances != NULL ? s.chances : lattice->weights};
    bwi_job job = bwi_job_of(context, "finding squares");
    const bw_status status = bwi_graph_search(graph, &callbacks, limits, &job);
    graph->is_cut |= !search->is_whole;
    return status;
}
