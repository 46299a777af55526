#include "linear/acyclic.h"

/* A sum of fractions takes about so many products of its size, for their gcds. */
static const double FRACTION_PRODUCTS = 20;

void bwi_acyclic_clear(bwi_acyclic *walks)
{
    bwi_free(walks->starts);
    bwi_free(walks->order);
    bwi_free(walks->depths);
}

/* A depth-first search finishes a vertex after its successors, unless one of them is still open,
 * which closes a cycle. The open vertices are stacked at the far end of the order. */
uint32_t bwi_acyclic_sort(bwi_acyclic *walks)
{
    enum { NEW, FINISHED, OPEN }; /* an open vertex adds how many edges it has followed */
    const bwi_system *rows = walks->rows;
    BWI_FREED uint32_t *marks = bwi_new(rows->states, sizeof *marks);
    uint32_t *order = walks->order = bwi_new(rows->states, sizeof *order);
    for (size_t i = 0, top = rows->states; i < walks->start_count; i++) {
        if (marks[walks->starts[i]] == NEW)
            marks[order[--top] = walks->starts[i]] = OPEN;
        while (top < rows->states) {
            const uint32_t vertex = order[top];
            const size_t edge = rows->row_first[vertex] + marks[vertex]++ - OPEN;
            if (edge == rows->row_first[vertex + 1])
                marks[order[walks->count++] = order[top++]] = FINISHED;
            else if (marks[rows->sources[edge]] == NEW)
                marks[order[--top] = rows->sources[edge]] = OPEN;
            else if (marks[rows->sources[edge]] != FINISHED)
                return rows->sources[edge];
        }
    }
    for (size_t i = 0; i < walks->count / 2; i++)
        BWI_SWAP(uint32_t, order[i], order[walks->count - 1 - i]);
    return BWI_NO_STATE;
}

/* Gives the vertex at a place of the order, and fetches the rows of some that follow it. */
BWI_INLINE uint32_t vertex_at(const bwi_acyclic *walks, size_t place)
{
    static const size_t AHEAD = 16;
    const bwi_system *rows = walks->rows;
    const uint32_t *order = walks->order + place;
    if (place + 2 * AHEAD < walks->count) {
        __builtin_prefetch(rows->row_first + order[2 * AHEAD]);
        __builtin_prefetch(rows->sources + rows->row_first[order[AHEAD]]);
        const size_t *row = rows->row_first + order[AHEAD / 4];
        for (size_t e = row[0]; e < row[1] && walks->depths != NULL; e++)
            __builtin_prefetch(walks->depths + rows->sources[e]);
    }
    return *order;
}

uint32_t bwi_acyclic_search(bwi_acyclic *walks, bwi_is_end_fn is_end, const void *data)
{
    const bwi_system *rows = walks->rows;
    uint32_t *order = walks->order = bwi_new(rows->states, sizeof *order);
    uint32_t *depths = walks->depths = bwi_new(rows->states, sizeof *depths);
    memset(depths, 0xff, rows->states * sizeof *depths);
    for (; walks->count < walks->start_count; walks->count++)
        depths[order[walks->count] = walks->starts[walks->count]] = 0;
    for (size_t first = 0, end = 0; (first = end) < walks->count;) {
        end = walks->count;
        for (size_t i = first; i < end; i++)
            if (is_end(data, order[i]))
                return depths[order[i]];
        for (size_t i = first; i < end; i++) {
            const uint32_t vertex = vertex_at(walks, i);
            for (size_t e = rows->row_first[vertex]; e < rows->row_first[vertex + 1]; e++)
                if (depths[rows->sources[e]] == BWI_NO_STATE)
                    depths[order[walks->count++] = rows->sources[e]] = depths[vertex] + 1;
        }
    }
    return BWI_NO_STATE;
}

/* The vertices are in order of depth, and the edges lead to later ones. */
bwi_acyclic bwi_acyclic_of_search(const bwi_system *rows, uint32_t *depths, uint32_t nearest)
{
    bwi_acyclic walks = {.rows = rows, .depths = depths};
    for (uint32_t v = rows->states; v-- > 0;) {
        bool arrives = depths[v] == nearest && rows->start[v] != 0;
        for (size_t e = rows->row_first[v]; e < rows->row_first[v + 1]; e++)
            arrives |= depths[rows->sources[e]] != BWI_NO_STATE;
        depths[v] = arrives ? depths[v] : BWI_NO_STATE;
        walks.count += arrives;
        walks.start_count += depths[v] == 0;
    }
    walks.order = bwi_new(walks.count, sizeof *walks.order);
    for (uint32_t v = 0, count = 0; v < rows->states; v++)
        if (depths[v] != BWI_NO_STATE)
            walks.order[count++] = v;
    walks.starts = bwi_duplicate(walks.order, walks.start_count, sizeof *walks.order);
    return walks;
}

/* ---- Counting ---- */

static bool counts_edge(const bwi_acyclic *walks, uint32_t from, uint32_t to)
{
    return walks->depths == NULL || walks->depths[to] == walks->depths[from] + 1;
}

/* The ends lie at the greatest depth, so no edge from there counts. */
static size_t row_end(const bwi_acyclic *walks, uint32_t vertex)
{
    const bool is_last = walks->depths != NULL &&
                         walks->depths[vertex] == walks->depths[walks->order[walks->count - 1]];
    return walks->rows->row_first[vertex + !is_last];
}

static bool has_fractions(const bwi_system *rows)
{
    return rows->weights != NULL && rows->weights->has_fraction;
}

static void set_starts(bwi_acyclic_counts *counts, const bwi_acyclic *walks, const fmpq_t start)
{
    const bwi_weights *weights = walks->rows->weights;
    const bwi_cells cells = counts->cells;
    if (bwi_cells_are_exact(cells) && (has_fractions(walks->rows) || !fmpq_is_one(start))) {
        counts->fractions = _fmpq_vec_init((slong)counts->length);
        for (size_t i = 0; i < walks->start_count; i++)
            fmpq_set(counts->fractions + walks->starts[i], start);
        return;
    }
    counts->counts = bwi_cell_zeros(cells, counts->length);
    if (weights != NULL)
        counts->weights = bwi_cells_of_fractions(cells, weights->values, weights->count);
    BWI_SCOPED(bwi_cell_array_clear) bwi_cell_array first = bwi_cells_of_fractions(cells, start, 1);
    for (size_t i = 0; i < walks->start_count; i++)
        bwi_cell_set(cells, bwi_cell_at(cells, counts->counts.items, walks->starts[i]),
                     first.items);
}

BWI_INLINE void add_count(const bwi_acyclic_counts *counts, const bwi_system *rows, size_t to,
                          size_t from, uint32_t weight)
{
    const bwi_cells cells = counts->cells;
    fmpq *fractions = counts->fractions;
    if (fractions != NULL) {
        fmpq_addmul(fractions + to, fractions + from,
                    weight == BWI_WEIGHT_ONE ? &(fmpq){1, 1} : rows->weights->values + weight);
        return;
    }
    void *sum = bwi_cell_at(cells, counts->counts.items, to);
    const void *count = bwi_cell_at(cells, counts->counts.items, from);
    if (weight == BWI_WEIGHT_ONE)
        bwi_cell_add(cells, sum, sum, count);
    else
        bwi_cell_addmul(cells, sum, count, bwi_cell_at(cells, counts->weights.items, weight));
}

/* Gives about how many words the count had. */
static size_t pass_on(const bwi_acyclic_counts *counts, size_t vertex, bool is_kept)
{
    if (counts->fractions != NULL) {
        const slong words = (slong)fmpz_size(&counts->fractions[vertex].den);
        if (!is_kept)
            fmpq_zero(counts->fractions + vertex);
        return (size_t)((double)words * FRACTION_PRODUCTS);
    }
    if (counts->cells.kind != BWI_INTEGER_CELLS)
        return (size_t)counts->cells.precision / FLINT_BITS;
    mpz_ptr count = (mpz_ptr)counts->counts.items + vertex;
    const size_t words = mpz_size(count);
    if (!is_kept)
        bwi_cell_release(counts->cells, count);
    return words;
}

bw_status bwi_acyclic_count(bwi_acyclic_counts *counts, const bwi_acyclic *walks, bwi_cells cells,
                            const fmpq_t start, bwi_is_end_fn is_end, const void *data,
                            bw_context *context)
{
    const bwi_system *rows = walks->rows;
    *counts = (bwi_acyclic_counts){.cells = cells, .length = (size_t)rows->states + 1};
    set_starts(counts, walks, start);
    bwi_job job = bwi_job_of(context, "adding along the edges");
    const double call = BWI_RATE(integer_call), limb = BWI_RATE(limb_sum);
    for (size_t i = 0; i < walks->count; i++) {
        const uint32_t vertex = vertex_at(walks, i);
        const size_t first = rows->row_first[vertex], end = row_end(walks, vertex);
        for (size_t e = first; e < end; e++)
            if (counts_edge(walks, vertex, rows->sources[e]))
                add_count(counts, rows, rows->sources[e], vertex,
                          rows->weights == NULL ? BWI_WEIGHT_ONE : rows->edge_weights[e]);
        if (is_end != NULL && is_end(data, vertex))
            add_count(counts, rows, rows->states, vertex, BWI_WEIGHT_ONE);
        const double words = (double)pass_on(counts, vertex, is_end == NULL);
        BWI_TRY(bwi_job_advance(&job, (double)(end - first + 1) * (call + words * limb),
                                (double)i / (double)walks->count));
    }
    return BW_OK;
}

void bwi_acyclic_counts_clear(bwi_acyclic_counts *counts)
{
    bwi_cell_array_clear(&counts->counts);
    bwi_cell_array_clear(&counts->weights);
    if (counts->fractions != NULL)
        _fmpq_vec_clear(counts->fractions, (slong)counts->length);
}

/* ---- Its price ---- */

static float weight_bits(const bwi_system *rows, size_t edge)
{
    if (rows->weights == NULL || rows->edge_weights[edge] == BWI_WEIGHT_ONE)
        return 0;
    const fmpq *weight = rows->weights->values + rows->edge_weights[edge];
    return (float)(fmpz_bits(&weight->num) + 2 * (fmpz_bits(&weight->den) - 1));
}

double bwi_acyclic_edge_seconds(bwi_cells cells, bool has_fractions, double bits)
{
    return has_fractions && bwi_cells_are_exact(cells)
               ? FRACTION_PRODUCTS * bwi_gmp_seconds(bits, bits)
               : bwi_cell_seconds(cells, bits);
}

/* A walk that draws each edge at random takes each way with a chance of 1 over the product of the
 * choices along it. So the ways are no more than the largest such product. */
bwi_cost bwi_acyclic_cost(double *bits, const bwi_acyclic *walks, bwi_cells cells, bool keeps_all)
{
    const bwi_system *rows = walks->rows;
    const double edges = (double)bwi_system_edges(rows) * (double)walks->count / rows->states;
    const double each = (rows->weights == NULL ? 1 : 4) * bwi_cell_seconds(cells, INFINITY);
    bwi_cost cost = {edges * BWI_RATE(cache_miss) / 4, rows->states * bwi_cell_bytes(cells, 0)};
    *bits = 0;
    if (!bwi_cells_are_exact(cells))
        return (bwi_cost){cost.seconds + edges * each,
                          rows->states * bwi_cell_bytes(cells, INFINITY)};
    BWI_FREED double *sizes = bwi_new(rows->states, sizeof *sizes);
    double held = 0, peak = 0;
    for (size_t i = 0; i < walks->count; i++) {
        const uint32_t vertex = vertex_at(walks, i);
        const size_t first = rows->row_first[vertex], end = row_end(walks, vertex);
        size_t choices = 0;
        for (size_t e = first; e < end; e++)
            choices += counts_edge(walks, vertex, rows->sources[e]);
        const double size = sizes[vertex] + (choices > 1 ? log2((double)choices) : 0);
        for (size_t e = first; e < end; e++) {
            double *next = &sizes[rows->sources[e]];
            const double gain = size + weight_bits(rows, e) - *next;
            if (gain > 0 && counts_edge(walks, vertex, rows->sources[e])) {
                *next += gain;
                held += gain;
            }
        }
        cost.seconds +=
            (double)choices * bwi_acyclic_edge_seconds(cells, has_fractions(rows), size);
        *bits = fmax(*bits, sizes[vertex]);
        peak = fmax(peak, held);
        held -= keeps_all ? 0 : sizes[vertex];
    }
    cost.bytes += peak / CHAR_BIT;
    return cost;
}
