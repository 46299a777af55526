/* Tells a graph's format by its first line, and checks and describes what was read. */
#include "text/input/graph/draft.h"

static void close_draft(bwi_draft *draft)
{
    bwi_lines_close(&draft->lines);
    bwi_words_clear(&draft->words);
    bwi_string_clear(&draft->folded);
    fmpq_clear(draft->weight);
    bw_graph_free(draft->graph);
}

/* Whether a line is a comment, of that mark, that starts with that word. */
static bool announces(bwi_span line, const char *mark, const char *word)
{
    line = bwi_trim_blanks(line);
    if (!bwi_span_take(&line, mark))
        return false;
    line.start = bwi_span_skip(line, "% \t");
    return bwi_span_take(&line, word) && (line.start == line.end || !bwi_is_letter(*line.start));
}

static bw_status read_format(bwi_draft *draft)
{
    bwi_lines *lines = &draft->lines;
    do
        BWI_TRY(bwi_lines_next(lines));
    while (!lines->has_ended && bwi_span_has_only(bwi_trim_blanks(lines->text), ",;"));
    if (announces(lines->text, "%", "matrixmarket"))
        return bwi_read_matrix_market(draft);
    if (bwi_draft_has(draft, BW_READ_MATRIX))
        return bwi_read_matrix(draft);
    if (announces(lines->text, "%", "bip"))
        return BWI_REFUSE(lines, NULL,
                          "the graph is bipartite (%% bip), and numbers each side from 1; give the "
                          "two sides different names, and remove this line");
    if (announces(lines->text, "%", "sym") || announces(lines->text, "#", "undirected"))
        draft->declared = BW_READ_UNDIRECTED;
    if (announces(lines->text, "%", "asym") || announces(lines->text, "#", "directed"))
        draft->declared = BW_READ_DIRECTED;
    if (draft->declared != 0)
        BWI_TRY(bwi_draft_declare(draft, draft->declared));
    return bwi_read_edges(draft);
}

static void describe(const bwi_draft *draft)
{
    const bwi_source *source = &draft->lines.source;
    const uint64_t vertices = draft->graph->vertices, edges = draft->directed + draft->undirected;
    const char *direction = draft->undirected == 0 ? "directed"
                            : draft->directed == 0 ? "undirected"
                                                   : "directed or undirected";
    char text[BWI_MESSAGE_SIZE];
    snprintf(text, sizeof text, "%s: %" PRIu64 " %s and %" PRIu64 " edge%s, %s and %s",
             bwi_show_name(source->name == NULL ? "the graph" : source->name).text, vertices,
             vertices == 1 ? "vertex" : "vertices", edges, bwi_plural(edges), direction,
             draft->graph->weights == NULL ? "unweighted" : "weighted");
    if (!source->options.notes.is_terse)
        bwi_note(source->options.notes, text);
}

bw_status bwi_graph_read(bw_graph **graph, const char *path, uint32_t options,
                         const bwi_input_options *input, bw_context *context)
{
    BWI_SCOPED(close_draft)
    bwi_draft draft = {.options = options, .graph = bw_graph_new(0)};
    fmpq_init(draft.weight);
    BWI_TRY(bwi_lines_open(&draft.lines, path, input, context));
    draft.lines.has_names = true;
    BWI_TRY(read_format(&draft));
    BWI_TRY(bwi_draft_admit(&draft, 0, 0));
    const bool has_only_loops = draft.graph->edge_count == draft.undirected;
    if (draft.directed == 0 && !has_only_loops && draft.imbalance == 0 && !input->is_strict)
        return BWI_REFUSE_LINE(&draft, draft.lines.number,
                               "every edge is already listed both ways, so as undirected edges "
                               "each would count twice; list each once, read them as --directed, "
                               "or give --strict to count them twice");
    draft.graph->vertices = draft.graph->names.count;
    describe(&draft);
    *graph = bwi_graph_hold(draft.graph);
    return BW_OK;
}

bw_status bw_graph_read(bw_graph **graph, const char *path, uint32_t options, bw_context *context)
{
    const bwi_input_options input = {.is_strict = (options & BW_READ_STRICT) != 0};
    if ((options & BW_READ_DIRECTED) != 0 && (options & BW_READ_UNDIRECTED) != 0)
        return BWI_FAIL(context, BW_INVALID, "edges cannot be both directed and undirected");
    return bwi_graph_read(graph, path, options, &input, context);
}
