/* Any bytes are read as a sound graph, or refused with a line and a printable cause. The first byte
 * gives the options. */
#include "linear/edge_list.h"
#include "tests/text/fuzz/fuzz.h"
#include "text/input/reader.h"

static void require_sound(const bw_graph *graph)
{
    require(graph->vertices > 0);
    for (uint32_t vertex = 0; vertex < graph->vertices; vertex++)
        require(bw_graph_find(graph, bw_graph_name(graph, vertex)) == vertex);
    for (size_t i = 0; i < graph->edge_count; i++) {
        require(graph->edges[i].from < graph->vertices && graph->edges[i].to < graph->vertices);
        require(graph->weights == NULL || graph->edge_weights[i] < graph->weights->count);
    }
    for (size_t i = 0; graph->weights != NULL && i < graph->weights->count; i++)
        require(fmpq_is_canonical(&graph->weights->values[i]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const uint32_t kinds[] = {0, BW_READ_MATRIX, BW_READ_DIRECTED, BW_READ_UNDIRECTED};
    static bw_context context = {.max_memory = 1 << 20};
    if (size == 0)
        return 0;
    put_on_standard_input(data + 1, size - 1);
    const uint32_t options = kinds[data[0] % 4] | (data[0] & BW_READ_UNWEIGHTED);
    const bwi_input_options input = {.is_strict = data[0] >= 192, .notes = {take_note, NULL}};
    bw_graph *graph = NULL;
    const bw_status status = bwi_graph_read(&graph, NULL, options, &input, &context);
    if (status == BW_OK)
        require_sound(graph);
    else
        require_sound_failure(status, &context);
    require(status != BW_INVALID || strncmp(context.message, "line ", 5) == 0);
    bw_graph_free(graph);
    return 0;
}
