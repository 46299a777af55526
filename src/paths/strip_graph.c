/* A strip as a graph source, and the systems that are made of it. */
#include "linear/graph_source.h"
#include "paths/strip.h"

#define EDGE_SECONDS (40 * BWI_RATE(operation))

/* ---- The graph ---- */

/* A kind from FIRST_LINE on is a move along that line, which may land on any square of it. */
enum { STEPPING, SOURCE, SINK, FIRST_LINE };

/* Its fields fill the two words exactly. */
typedef union {
    struct {
        /* A step's ticks until it lands; a line's since it set out, less whole periods; the
         * source's own tick modulo |p|. */
        uint32_t ticks;
        uint16_t alive; /* on a line, a bit for each slide that nothing has stopped */
        uint16_t kind;
        uint32_t row;   /* of the square that it is on, or comes to next */
        uint32_t stage; /* of an unrolled graph */
    };
    bwi_vertex packed;
} vertex;

typedef struct {
    vertex to; /* its stage is not set */
    uint32_t weight;
} edge;

/* The edges from one vertex in one tick. */
typedef struct {
    const bwi_strip *strip;
    const uint8_t *flags;
    edge *successors;
    size_t count, capacity;
} edge_list;

static void edge_list_clear(edge_list *edges)
{
    bwi_free(edges->successors);
}

static void emit_weighted(edge_list *out, vertex v, uint32_t weight)
{
    BWI_APPEND(out->successors, out->count, out->capacity) = (edge){v, weight};
}

static void emit(edge_list *out, vertex v)
{
    emit_weighted(out, v, BWI_WEIGHT_ONE);
}

/* Emits `v` on the row that lies `dy` further. Off the rows a path is lost, unless it has left. */
static void emit_across(edge_list *out, vertex v, int64_t dy, uint32_t weight)
{
    const bwi_strip_layout *layout = &out->strip->layout;
    bwi_i128 y = (bwi_i128)layout->box.y_min + v.row + dy;
    if (layout->wraps)
        y = bwi_floor_mod(y, (int64_t)out->strip->rows);
    v.row = (uint32_t)(y - layout->box.y_min);
    if (layout->box.y_min <= y && y <= layout->box.y_max)
        emit_weighted(out, v, weight);
    else if (layout->instance->leaves && (y < layout->board.y_min || y > layout->board.y_max))
        emit_weighted(out, (vertex){.kind = SINK}, weight);
}

/* For a path that stands on the row. If that is one of a set of ends, it is counted, and goes on.
 */
static void emit_moves(edge_list *out, uint32_t row)
{
    const bwi_strip *strip = out->strip;
    if ((out->flags[row] & BWI_END) != 0)
        emit(out, (vertex){.kind = SINK});
    for (size_t i = 0; i < strip->step_count; i++) {
        const bwi_move step = strip->steps[i];
        const uint32_t rise = (uint32_t)bwi_dot(strip->layout.clock, bwi_move_vector(step));
        emit_across(out, (vertex){.row = row, .ticks = rise - 1}, step.dy, step.weight);
    }
    for (uint32_t i = 0; i < strip->line_count; i++) {
        const uint16_t alive = (uint16_t)((1 << strip->lines[i].slide_count) - 1);
        emit_across(out, (vertex){{1, alive, (uint16_t)(FIRST_LINE + i), row, 0}},
                    strip->lines[i].unit.y, strip->lines[i].weight);
    }
}

/* The live slides that touch the square so many units along their line. */
static uint32_t slides_at(const bwi_slide_line *line, uint32_t alive, int64_t distance)
{
    for (uint32_t i = 0; i < line->slide_count; i++)
        if (distance % line->slides[i] != 0)
            alive &= ~(UINT32_C(1) << i);
    return alive;
}

/* Whether a move ends at this tick, if its square is free. On a line that is one move, however many
 * slides and steps offer it. */
static bool lands(const bwi_strip *strip, vertex v)
{
    if (v.kind < FIRST_LINE)
        return v.kind == STEPPING && v.ticks == 0;
    const bwi_slide_line *line = &strip->lines[v.kind - FIRST_LINE];
    const int64_t rise = (int64_t)bwi_dot(strip->layout.clock, line->unit);
    const int64_t distance = v.ticks / rise;
    if (v.ticks % rise != 0 || slides_at(line, v.alive, distance) != 0)
        return v.ticks % rise == 0;
    if (distance > line->longest_step ||
        slides_at(line, (UINT32_C(1) << line->slide_count) - 1, distance) == 0)
        return false;
    const bwi_vector unit = bwi_strip_oriented(&strip->layout, line->unit);
    return bwi_question_has_move(
        strip->layout.instance->question,
        (bwi_move){distance * unit.x, distance * unit.y, BWI_STEP, BWI_WEIGHT_ONE});
}

/* A blocked square stops the slides that touch it, and no step. */
static void emit_along_line(edge_list *out, vertex v)
{
    const bwi_slide_line *line = &out->strip->lines[v.kind - FIRST_LINE];
    const int64_t rise = (int64_t)bwi_dot(out->strip->layout.clock, line->unit);
    const int64_t distance = v.ticks / rise;
    const bool is_on_square = v.ticks % rise == 0;
    if (is_on_square && (out->flags[v.row] & BWI_BLOCKED) != 0)
        v.alive &= (uint16_t)~slides_at(line, v.alive, distance);
    if (v.alive == 0 && distance >= line->longest_step)
        return;
    if (distance == line->longest_step + line->period)
        v.ticks = (uint32_t)(line->longest_step * rise);
    v.ticks++;
    emit_across(out, v, is_on_square ? line->unit.y : 0, BWI_WEIGHT_ONE);
}

/* The source is always 1, and makes the first move from each start. A row has a square only at the
 * ticks that are q y modulo p. */
static void emit_from_source(edge_list *out, vertex v)
{
    const bwi_strip_layout *layout = &out->strip->layout;
    const int64_t p = (int64_t)bwi_magnitude(layout->clock.x);
    for (uint32_t row = 0; row < out->strip->rows; row++)
        if ((out->flags[row] & BWI_START) != 0 &&
            bwi_floor_mod((bwi_i128)layout->clock.y * (layout->box.y_min + row), p) == v.ticks)
            emit_moves(out, row);
    emit(out, (vertex){.kind = SOURCE, .ticks = (uint32_t)((v.ticks + 1) % p)});
}

static void list_successors(edge_list *out, size_t matrix, bwi_vertex from)
{
    const vertex v = {.packed = from};
    const bool has_landed = lands(out->strip, v);
    out->flags = out->strip->patterns + matrix * out->strip->rows;
    out->count = 0;
    if (has_landed && (out->flags[v.row] & BWI_OFF_BOARD) != 0)
        emit(out, (vertex){.kind = SINK});
    else if (has_landed && (out->flags[v.row] & BWI_BLOCKED) == 0)
        emit_moves(out, v.row);
    if (v.kind == SOURCE)
        emit_from_source(out, v);
    else if (v.kind == SINK)
        emit(out, v);
    else if (v.kind >= FIRST_LINE)
        emit_along_line(out, v);
    else if (v.ticks > 0)
        emit(out, (vertex){.row = v.row, .ticks = v.ticks - 1});
}

static bwi_vertex first_vertex(const bwi_strip_layout *layout)
{
    if (!layout->has_source)
        return (vertex){.row = (uint32_t)(layout->starts.y_min - layout->box.y_min)}.packed;
    const int64_t phase =
        bwi_floor_mod(layout->first_tick, (int64_t)bwi_magnitude(layout->clock.x));
    return (vertex){.kind = SOURCE, .ticks = (uint32_t)phase}.packed;
}

/* At the last tick. The end is free, and if it is a start, the source stands for the empty path. */
static bool is_end(const bwi_strip *strip, vertex v)
{
    const bwi_strip_layout *layout = &strip->layout;
    const bwi_board_instance *instance = layout->instance;
    if (instance->leaves || instance->sums_ends)
        return v.kind == SINK;
    if (v.kind == SOURCE)
        return bwi_region_contains(&instance->starts, instance->end_box.x_min,
                                   instance->end_box.y_min);
    return lands(strip, v) && layout->box.y_min + v.row == layout->ends.y_min;
}

/* ---- One system ---- */

/* Each short tick leads from a stage to the next, and the long stretch from one stage to itself. A
 * walk from the first stage to the last takes each short tick once, so if it has as many steps as
 * the strip has ticks, it takes the long stretch in full. */
typedef struct {
    edge_list *edges;
    size_t *matrices; /* of the short ticks */
    uint32_t last_stage, long_stage;
} unrolled_graph;

static bool unrolled_starts(void *data, bwi_search *search)
{
    const unrolled_graph *graph = data;
    return bwi_search_add(search, first_vertex(&graph->edges->strip->layout), 1);
}

static bool add_tick(bwi_search *search, edge_list *edges, size_t matrix, bwi_vertex from,
                     uint32_t stage)
{
    list_successors(edges, matrix, from);
    for (size_t i = 0; i < edges->count; i++) {
        edges->successors[i].to.stage = stage;
        if (!bwi_search_add_weighted(search, edges->successors[i].to.packed,
                                     edges->successors[i].weight))
            return false;
    }
    return true;
}

static bool unrolled_successors(void *data, bwi_search *search, bwi_vertex from, uint32_t depth)
{
    (void)depth;
    unrolled_graph *graph = data;
    const bwi_strip *strip = graph->edges->strip;
    const uint32_t stage = (vertex){.packed = from}.stage;
    if (stage == graph->long_stage &&
        !add_tick(search, graph->edges, strip->stretches[strip->longest].matrix, from, stage))
        return false;
    return stage == graph->last_stage ||
           add_tick(search, graph->edges, graph->matrices[stage], from, stage + 1);
}

static uint32_t unrolled_end_weight(void *data, bwi_vertex at, uint32_t depth)
{
    (void)depth;
    const unrolled_graph *graph = data;
    const vertex v = {.packed = at};
    return v.stage == graph->last_stage && is_end(graph->edges->strip, v);
}

static void set_wide(mpz_t value, bwi_u128 wide)
{
    mpz_import(value, 1, -1, sizeof wide, 0, 0, &wide);
}

bw_status bwi_strip_system(bwi_system *system, bwi_term_index *k, const bwi_strip *strip,
                           bw_context *context)
{
    *system = (bwi_system){0};
    const double stages = strip->stages;
    const bwi_search_limits limits = {.horizon = BWI_UNLIMITED,
                                      .states = stages * strip->layout.states,
                                      .edges = stages * strip->layout.edges};
    BWI_TRY(bwi_admit(context, bwi_graph_cost(limits.states, limits.edges), "the strip's graph"));
    BWI_SCOPED(edge_list_clear) edge_list edges = {.strip = strip};
    BWI_FREED size_t *matrices = bwi_new((size_t)stages, sizeof *matrices);
    unrolled_graph unrolled = {&edges, matrices, 0, 0};
    for (size_t s = 0; s < strip->stretch_count; s++)
        if (s == strip->longest)
            unrolled.long_stage = unrolled.last_stage;
        else
            for (bwi_u128 i = 0; i < strip->stretches[s].steps; i++)
                matrices[unrolled.last_stage++] = strip->stretches[s].matrix;
    const bwi_graph_source source = {.data = &unrolled,
                                     .starts = unrolled_starts,
                                     .successors = unrolled_successors,
                                     .end_weight = unrolled_end_weight,
                                     .expected_states = limits.states,
                                     .weights = strip->layout.instance->question->weights};
    bwi_job job = bwi_job_of(context, "building the graph");
    BWI_SCOPED(bwi_graph_clear) bwi_graph graph;
    BWI_TRY(bwi_graph_search(&graph, &source, limits, &job));
    bwi_graph_trim(&graph);
    *system = bwi_system_transpose(&graph.system);
    /* The matrix is block triangular, and only the long stage's diagonal block is not 0. So its
     * minimal polynomial divides that block's times x for each other stage. */
    system->order_bound = (uint32_t)fmin(system->states, stages - 1 + strip->layout.states);
    k->is_power = false;
    set_wide(k->value, (bwi_u128)strip->layout.ticks);
    return BW_OK;
}

/* With one start, one stretch and no move that goes back, a nearer end sees the same flags. Its row
 * must be free in them, since they stop short of the end itself. */
bool bwi_strip_index_step(mpz_t step, const bwi_strip *strip, bwi_vector stride)
{
    const bwi_strip_layout *layout = &strip->layout;
    stride = bwi_strip_oriented(layout, stride);
    if (layout->has_source || layout->instance->leaves || layout->instance->question->has_ends ||
        strip->stretch_count > 1 || layout->span.x_min < 0 || layout->clock.x < 0 || stride.x < 0 ||
        stride.y != 0 || strip->patterns[layout->ends.y_min - layout->box.y_min] != 0)
        return false;
    bwi_vector nearest = bwi_corner(layout->ends);
    if (stride.x > 0)
        nearest.x %= stride.x;
    set_wide(step, (bwi_u128)((bwi_i128)layout->clock.x * stride.x));
    return bwi_dot(layout->clock, nearest) >= layout->first_tick;
}

/* ---- A piecewise system ---- */

/* For an index that holds every state. */
static bwi_system make_matrix(bwi_vertex_index *index, edge_list *edges, size_t matrix,
                              size_t edge_count)
{
    BWI_SCOPED(bwi_system_clear) bwi_system successors = bwi_system_new(index->count, edge_count);
    bwi_system_hold_weights(&successors, edges->strip->layout.instance->question->weights,
                            edge_count);
    size_t place = 0;
    for (uint32_t state = 0; state < successors.states; state++) {
        list_successors(edges, matrix, index->vertices[state]);
        for (size_t i = 0; i < edges->count; i++, place++) {
            successors.sources[place] =
                bwi_vertex_index_number(index, edges->successors[i].to.packed);
            if (successors.weights != NULL)
                successors.edge_weights[place] = edges->successors[i].weight;
        }
        successors.row_first[state + 1] = place;
    }
    return bwi_system_transpose(&successors);
}

/* The states are the vertices that some series of matrices reaches, so they are all found first. */
bw_status bwi_strip_piecewise(bwi_piecewise *piecewise, const bwi_strip *strip, bw_context *context)
{
    const bwi_strip_layout *layout = &strip->layout;
    const size_t matrices = strip->pattern_count;
    const double seconds = (double)matrices * (2 * layout->edges + 10) * EDGE_SECONDS;
    const double matrix_bytes = sizeof(bwi_system) + 5 * BWI_HEAP_BLOCK_BYTES +
                                layout->states * 2 * sizeof(size_t) +
                                layout->edges * 2 * sizeof(uint32_t);
    const double bytes = (double)(matrices + 1) * matrix_bytes +
                         layout->states * 4 * sizeof(bwi_vertex) +
                         (double)(strip->stretch_count * sizeof(bwi_stretch));
    *piecewise = (bwi_piecewise){0};
    BWI_TRY(bwi_admit(context, (bwi_cost){seconds, bytes}, "the strip's set of matrices"));
    bwi_job job = bwi_job_of(context, "building the matrices");
    BWI_FREED size_t *edge_counts = bwi_new(matrices, sizeof *edge_counts);
    BWI_SCOPED(edge_list_clear) edge_list edges = {.strip = strip};
    BWI_LOCAL(bwi_vertex_index, index, NULL, layout->states);
    (void)bwi_vertex_index_number(&index, first_vertex(layout));
    for (uint32_t state = 0; state < index.count; state++) {
        for (size_t m = 0; m < matrices; m++) {
            list_successors(&edges, m, index.vertices[state]);
            edge_counts[m] += edges.count;
            for (size_t i = 0; i < edges.count; i++)
                (void)bwi_vertex_index_number(&index, edges.successors[i].to.packed);
        }
        BWI_TRY(bwi_job_advance(&job, seconds / 2 / layout->states, state / layout->states / 2));
    }
    const uint32_t states = index.count;
    *piecewise = (bwi_piecewise){
        .states = states,
        .start = bwi_new(states, sizeof(uint32_t)),
        .end = bwi_new(states, sizeof(uint32_t)),
        .matrices = bwi_new(matrices, sizeof(bwi_system)),
        .matrix_count = matrices,
        .stretches = bwi_duplicate(strip->stretches, strip->stretch_count, sizeof(bwi_stretch)),
        .stretch_count = strip->stretch_count};
    piecewise->start[0] = 1;
    for (uint32_t state = 0; state < states; state++)
        piecewise->end[state] = is_end(strip, (vertex){.packed = index.vertices[state]});
    for (size_t m = 0; m < matrices; m++) {
        piecewise->matrices[m] = make_matrix(&index, &edges, m, edge_counts[m]);
        BWI_TRY(bwi_job_advance(&job, seconds / 2 / (double)matrices,
                                0.5 + (double)m / (double)matrices / 2));
    }
    return BW_OK;
}
