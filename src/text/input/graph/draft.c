#include "text/input/graph/draft.h"

#include "base/random.h"

enum { BYTES_PER_NAME = 64, WORDS_BETWEEN_CHECKS = 1 << 17 };

/* A line of nothing but separators is a spreadsheet's empty row. */
static bool is_passed_over(bwi_span line)
{
    line = bwi_trim_blanks(line);
    return bwi_span_has_only(line, " \t,;|\"") || bwi_is_one_of(*line.start, "#%");
}

bw_status bwi_draft_find_line(bwi_draft *draft)
{
    bwi_lines *lines = &draft->lines;
    while (!lines->has_ended && is_passed_over(lines->text)) {
        BWI_TRY(bwi_draft_advance(draft, 1));
        BWI_TRY(bwi_lines_next(lines));
    }
    bwi_words_start(&draft->words, lines->text);
    return BW_OK;
}

bw_status bwi_draft_next_line(bwi_draft *draft)
{
    BWI_TRY(bwi_draft_advance(draft, 1 + bwi_span_length(draft->lines.text) / sizeof(uint64_t)));
    BWI_TRY(bwi_lines_next(&draft->lines));
    return bwi_draft_find_line(draft);
}

bw_status bwi_draft_word(bwi_word *word, bwi_draft *draft)
{
    if (bwi_words_next(word, &draft->words))
        return BW_OK;
    return BWI_REFUSE(&draft->lines, word->at,
                      "a quote or a bracket in '%s' has no partner at the end of its field",
                      bwi_show((bwi_span){word->at, draft->lines.text.end}).text);
}

bw_status bwi_draft_extra_word(bwi_word *word, bwi_draft *draft)
{
    *word = (bwi_word){0};
    while (bwi_span_is_empty(word->text) && bwi_words_remain(&draft->words))
        BWI_TRY(bwi_draft_word(word, draft));
    return BW_OK;
}

static bw_status parse_weight(bwi_draft *draft, bwi_span text, const char *at)
{
    /* Rounding does not change whether an entry is 0. */
    const bool is_strict = bwi_is_strict(&draft->lines) || bwi_draft_has(draft, BW_READ_UNWEIGHTED);
    const bw_status status = bwi_parse_printed_fraction(
        draft->weight, bwi_fold(&draft->folded, text), is_strict, draft->lines.context);
    return bwi_lines_blame(status, &draft->lines, at);
}

bw_status bwi_draft_number_weight(uint32_t *number, bwi_draft *draft)
{
    *number = BWI_WEIGHT_ONE;
    if (fmpq_is_one(draft->weight) || bwi_draft_has(draft, BW_READ_UNWEIGHTED))
        return BW_OK;
    bwi_weights **weights = &draft->graph->weights;
    if (*weights == NULL)
        *weights = bwi_weights_new();
    const size_t known = (*weights)->count;
    *number = bwi_weights_number(*weights, draft->weight);
    if (*number < known || !(COEFF_IS_MPZ(draft->weight->num) || COEFF_IS_MPZ(draft->weight->den)))
        return BW_OK;
    const size_t limbs = (size_t)(fmpz_size(&draft->weight->num) + fmpz_size(&draft->weight->den));
    draft->long_weight_bytes += (double)(limbs * sizeof(mp_limb_t)) + 2 * BWI_HEAP_BLOCK_BYTES;
    return bwi_draft_advance(draft, limbs);
}

bw_status bwi_draft_weight(uint32_t *number, bwi_draft *draft, bwi_span text, const char *at)
{
    BWI_TRY(parse_weight(draft, text, at));
    return bwi_draft_number_weight(number, draft);
}

bw_status bwi_draft_entry(bwi_draft *draft, bwi_edge place, bwi_span text, const char *at,
                          bool is_undirected)
{
    uint32_t weight = BWI_WEIGHT_ONE;
    BWI_TRY(parse_weight(draft, text, at));
    if (!fmpq_is_zero(draft->weight)) {
        BWI_TRY(bwi_draft_number_weight(&weight, draft));
        bwi_draft_add(draft, place, weight, is_undirected);
    }
    return bwi_draft_advance(draft, 1);
}

bw_status bwi_draft_declare(const bwi_draft *draft, uint32_t direction)
{
    const bool is_directed = direction == BW_READ_DIRECTED;
    if (!bwi_draft_has(draft, is_directed ? BW_READ_UNDIRECTED : BW_READ_DIRECTED))
        return BW_OK;
    return BWI_REFUSE(&draft->lines, NULL,
                      "the file says that edges go %s, which contradicts --%s; leave that out",
                      is_directed ? "one way" : "both ways",
                      is_directed ? "undirected" : "directed");
}

uint32_t bwi_draft_vertex(bwi_draft *draft, bwi_span name)
{
    bwi_names *names = &draft->graph->names;
    return bwi_names_number(names, bwi_names_expect(names, name.start, bwi_span_length(name)));
}

void bwi_draft_add(bwi_draft *draft, bwi_edge edge, uint32_t weight, bool is_undirected)
{
    ++*(is_undirected ? &draft->undirected : &draft->directed);
    bwi_graph_add_edge(draft->graph, edge.from, edge.to, weight);
    if (!is_undirected || edge.from == edge.to)
        return;
    bwi_graph_add_edge(draft->graph, edge.to, edge.from, weight);
    uint64_t pair = (uint64_t)FLINT_MIN(edge.from, edge.to) << 32 | FLINT_MAX(edge.from, edge.to);
    draft->imbalance += (uint64_t)BWI_COMPARE(edge.from, edge.to) * bwi_random_next(&pair);
}

bw_status bwi_draft_admit(const bwi_draft *draft, double vertices, double edges)
{
    const bw_graph *graph = draft->graph;
    const bwi_lines *lines = &draft->lines;
    edges += (double)graph->edge_count;
    if (vertices + (double)graph->names.count > BWI_MAX_VERTICES || edges > BWI_MAX_LISTED_EDGES)
        return BWI_FAIL_AT(lines->context, BW_LIMIT, bwi_lines_place(lines, NULL),
                           "the graph is past the limit of %d million vertices or %d million edges",
                           BWI_MAX_VERTICES / 1000000, BWI_MAX_LISTED_EDGES / 1000000);
    double bytes =
        edges * sizeof(bwi_edge) + vertices * BYTES_PER_NAME + bwi_names_bytes(&graph->names);
    if (graph->weights != NULL)
        bytes += edges * sizeof(uint32_t) + draft->long_weight_bytes +
                 (double)(graph->weights->capacity * (sizeof(fmpq) + 2 * sizeof(uint32_t)));
    return bwi_admit(lines->context, (bwi_cost){0, bytes}, "reading the graph");
}

bw_status bwi_draft_advance(bwi_draft *draft, size_t words)
{
    draft->unchecked += words;
    if (draft->unchecked < WORDS_BETWEEN_CHECKS)
        return BW_OK;
    draft->unchecked = 0;
    BWI_TRY(bwi_draft_admit(draft, 0, 0));
    return bwi_progress(draft->lines.context, "reading the graph",
                        fmax(bwi_source_fraction(&draft->lines.source, 0), 0));
}

bw_status bwi_draft_number_vertices(bwi_draft *draft, uint64_t count, uint64_t first)
{
    BWI_TRY(bwi_draft_admit(draft, (double)count, 0));
    for (uint64_t vertex = 0; vertex < count; vertex++) {
        char name[24];
        snprintf(name, sizeof name, "%" PRIu64, first + vertex);
        (void)bwi_draft_vertex(draft, bwi_span_of(name));
        BWI_TRY(bwi_draft_advance(draft, 1));
    }
    return BW_OK;
}
