/* A question on a graph, or on a given sequence. Each is prepared as one row of squares, so that
 * starts, ends and blocked squares keep their meaning. */
#include "board/question.h"

void bw_question_set_graph(bw_question *question, bw_graph *graph)
{
    bw_graph *before = question->graph;
    question->graph = bwi_graph_hold(graph);
    bw_graph_free(before);
}

void bw_question_set_recurrence(bw_question *question, const mpq_srcptr *signature, size_t order,
                                const mpq_srcptr *initial, size_t count)
{
    bwi_given_free(question->given);
    question->given = bwi_given_new(order, count);
    for (size_t i = 0; i < order; i++)
        fmpq_set_mpq(question->given->signature + i, signature[i]);
    for (size_t i = 0; i < count; i++)
        fmpq_set_mpq(question->given->initial + i, initial[i]);
}

static bw_status prepare_given(bw_question *question, bw_context *context)
{
    const bwi_given_recurrence *given = question->given;
    if (question->family != BW_WALKS || question->graph != NULL || question->rules != 0 ||
        question->blocked.count + question->starts.count + question->wall_count > 0 ||
        question->has_ends || question->end_rule != BW_END_ANY)
        return BWI_FAIL(context, BW_INVALID,
                        "a given sequence is the whole question, and is asked as walks are");
    BWI_TRY(bwi_check_order(given->order, given->count, context));
    question->room = question->board = bwi_square(0, 0);
    bwi_region_add(&question->starts, question->board);
    return BW_OK;
}

/* ---- A graph's successors, in rows ---- */

/* One counting sort would miss the cache at every edge of a large graph. So the edges are first
 * sorted into groups of so many vertices, and then within each. */
enum { GROUP_VERTICES = 1 << 13 };

/* `offsets` has, for each edge, its vertex's place in the group. */
static void sort_group(bwi_system *rows, size_t group, const uint16_t *offsets, size_t first,
                       size_t end)
{
    const size_t vertices = FLINT_MIN(rows->states - group * GROUP_VERTICES, GROUP_VERTICES);
    size_t *cursor = rows->row_first + group * GROUP_VERTICES + 1;
    cursor[0] = first;
    for (size_t e = first; e < end; e++)
        cursor[offsets[e] + 1]++;
    for (size_t v = 0; v < vertices; v++)
        cursor[v + 1] += cursor[v];
    BWI_FREED uint32_t *targets =
        bwi_duplicate(rows->sources + first, end - first, sizeof *targets);
    BWI_FREED uint32_t *weights =
        rows->weights == NULL
            ? NULL
            : bwi_duplicate(rows->edge_weights + first, end - first, sizeof *weights);
    for (size_t e = first; e < end; e++) {
        const size_t place = cursor[offsets[e]]++;
        rows->sources[place] = targets[e - first];
        if (weights != NULL)
            rows->edge_weights[place] = weights[e - first];
    }
}

static bwi_system rows_of(const bw_graph *graph)
{
    bwi_system rows = bwi_system_new((uint32_t)graph->vertices, graph->edge_count);
    if (graph->edge_weights != NULL)
        bwi_system_hold_weights(&rows, graph->weights, graph->edge_count);
    const size_t groups = (rows.states + GROUP_VERTICES - 1) / GROUP_VERTICES;
    BWI_FREED size_t *first = bwi_new(groups + 2, sizeof *first);
    BWI_FREED uint16_t *offsets = bwi_new(graph->edge_count, sizeof *offsets);
    size_t *cursor = first + 1;
    for (size_t e = 0; e < graph->edge_count; e++)
        cursor[graph->edges[e].from / GROUP_VERTICES + 1]++;
    for (size_t group = 0; group < groups; group++)
        cursor[group + 1] += cursor[group];
    for (size_t e = 0; e < graph->edge_count; e++) {
        const size_t place = cursor[graph->edges[e].from / GROUP_VERTICES]++;
        offsets[place] = graph->edges[e].from % GROUP_VERTICES;
        rows.sources[place] = graph->edges[e].to;
        if (graph->edge_weights != NULL)
            rows.edge_weights[place] = graph->edge_weights[e];
    }
    for (size_t group = 0; group < groups; group++)
        sort_group(&rows, group, offsets, first[group], first[group + 1]);
    return rows;
}

/* The row in hand: its different successors, and the sum of the edges to each. */
typedef struct {
    uint32_t *places; /* by vertex: 1 plus its place in the row, or 0 */
    uint32_t *targets;
    fmpq *sums;
    size_t count, capacity;
} merged_row;

static void merged_row_clear(merged_row *row)
{
    _fmpq_vec_clear(row->sums, (slong)row->capacity);
    bwi_free(row->targets);
    bwi_free(row->places);
}

static void merge_row(merged_row *row, const bwi_system *rows, size_t first, size_t end)
{
    row->count = 0;
    for (size_t e = first; e < end; e++) {
        const fmpq *weight =
            rows->weights == NULL ? &(fmpq){1, 1} : rows->weights->values + rows->edge_weights[e];
        uint32_t *place = &row->places[rows->sources[e]];
        if (*place != 0) {
            fmpq_add(row->sums + *place - 1, row->sums + *place - 1, weight);
            continue;
        }
        fmpq_set(row->sums + row->count, weight);
        row->targets[row->count] = rows->sources[e];
        *place = (uint32_t)++row->count;
    }
    for (size_t i = 0; i < row->count; i++)
        row->places[row->targets[i]] = 0;
}

/* An edge to a blocked vertex is a move that is not legal. False if a weight is negative. */
static bool make_chances(merged_row *row, const bw_question *question)
{
    BWI_TEMPORARY(fmpq, total);
    for (size_t i = 0; i < row->count; i++) {
        if (fmpq_sgn(row->sums + i) < 0)
            return false;
        if (bwi_question_has(question, BW_RANDOM_ALL) ||
            !bwi_region_contains(&question->blocked, row->targets[i], 0))
            fmpq_add(total, total, row->sums + i);
    }
    for (size_t i = 0; i < row->count && !fmpq_is_zero(total); i++)
        fmpq_div(row->sums + i, row->sums + i, total);
    return true;
}

/* Adds up parallel edges, and drops those that come to 0 or are blocked. What is left is a move. */
static bw_status settle_weights(bwi_system *rows, const bw_question *question, bw_context *context)
{
    const size_t room = FLINT_MIN(bwi_system_longest_row(rows), rows->states) + 1;
    BWI_SCOPED(merged_row_clear)
    merged_row row = {bwi_new(rows->states, sizeof(uint32_t)), bwi_new(room, sizeof(uint32_t)),
                      _fmpq_vec_init((slong)room), 0, room};
    BWI_SCOPED(bwi_system_clear)
    bwi_system settled = bwi_system_new(rows->states, bwi_system_edges(rows));
    settled.weights = bwi_weights_new();
    settled.edge_weights = bwi_new(bwi_system_edges(rows), sizeof(uint32_t));
    size_t edges = 0;
    for (uint32_t v = 0; v < rows->states; v++) {
        merge_row(&row, rows, rows->row_first[v], rows->row_first[v + 1]);
        if (bwi_question_is_random(question) && !make_chances(&row, question))
            return BWI_FAIL(context, BW_INVALID, "--random needs weights that are not negative");
        for (size_t i = 0; i < row.count; i++)
            if (!fmpq_is_zero(row.sums + i) &&
                !bwi_region_contains(&question->blocked, row.targets[i], 0)) {
                settled.edge_weights[edges] = bwi_weights_number(settled.weights, row.sums + i);
                settled.sources[edges++] = row.targets[i];
            }
        settled.row_first[v + 1] = edges;
    }
    if (settled.weights->count == 1)
        bwi_system_drop_weights(&settled);
    BWI_SWAP(bwi_system, *rows, settled);
    return BW_OK;
}

static bw_status check_graph(const bw_question *question, bw_context *context)
{
    const bw_graph *graph = question->graph;
    if ((question->rules & (BW_WRAP_X | BW_WRAP_Y | BW_BELOW_DIAGONAL)) != 0 ||
        question->end_rule == BW_END_OFF)
        return BWI_FAIL(context, BW_INVALID,
                        "--wrap, --below-diagonal and --to off are for a board, not a graph");
    if (question->wall_count > 0)
        return BWI_FAIL(context, BW_INVALID, "--within is for a board, not a graph");
    if (graph->vertices == 0)
        return BWI_FAIL(context, BW_INVALID, "a graph needs at least one vertex");
    if (graph->vertices > BWI_MAX_VERTICES || graph->edge_count > BWI_MAX_LISTED_EDGES)
        return BWI_FAIL(context, BW_LIMIT, "a graph is limited to %d vertices and %d edges",
                        BWI_MAX_VERTICES, BWI_MAX_LISTED_EDGES);
    if (question->starts.count == 0 && !bwi_question_has(question, BW_FROM_ANY))
        return BWI_FAIL(context, BW_INVALID, "a graph needs its starts (--from)");
    const double bytes = 4.0 * sizeof(uint32_t) * (double)(graph->edge_count + 2 * graph->vertices);
    return bwi_admit(context, (bwi_cost){0, bytes}, "the graph");
}

static bw_status prepare_graph(bw_question *question, bw_context *context)
{
    BWI_TRY(check_graph(question, context));
    const bw_rectangle row = {0, (int64_t)question->graph->vertices - 1, 0, 0};
    question->room = question->board = row;
    if (question->starts.count == 0)
        bwi_region_add(&question->starts, row);
    for (size_t i = 0; i < question->starts.count; i++)
        if (bwi_rectangle_is_empty(bwi_rectangle_intersect(question->starts.rectangles[i], row)))
            return BWI_FAIL(context, BW_INVALID, "a start is no vertex of the graph");
    BWI_TRY(bwi_region_tidy(&question->starts, row, context));
    BWI_TRY(bwi_region_tidy(&question->blocked, row, context));
    BWI_TRY(bwi_region_tidy(&question->ends, row, context));
    question->adjacency = rows_of(question->graph);
    if (question->adjacency.weights != NULL || bwi_question_is_random(question) ||
        question->blocked.count > 0)
        BWI_TRY(settle_weights(&question->adjacency, question, context));
    question->weights = bwi_weights_hold(question->adjacency.weights);
    if (question->family == BW_PATHS) {
        question->family = BW_WALKS;
        question->rules |= BW_AT_MOST;
        question->is_any_length = true;
    }
    return BW_OK;
}

bw_status bwi_question_prepare_boardless(bw_question *question, bw_context *context)
{
    if (question->board_kind != BWI_BOARD_UNSET || question->move_count + question->range_count > 0)
        return BWI_FAIL(context, BW_INVALID,
                        "a graph or a given sequence takes the place of the board and its moves");
    return question->given != NULL ? prepare_given(question, context)
                                   : prepare_graph(question, context);
}
