/* A graph while its file is read, and what the formats share. */
#ifndef BW_TEXT_INPUT_GRAPH_DRAFT_H
#define BW_TEXT_INPUT_GRAPH_DRAFT_H

#include "linear/edge_list.h"
#include "text/input/reader.h"
#include "text/input/words.h"

typedef struct {
    bwi_lines lines;
    bwi_words words; /* of the current line */
    uint32_t options;
    uint32_t declared; /* BW_READ_DIRECTED or BW_READ_UNDIRECTED, if the first line says; else 0 */
    bw_graph *graph;
    uint64_t directed, undirected; /* the edges that were listed, of each kind */
    /* A hash of each undirected edge's two vertices is added or subtracted, by its way round. So it
     * comes to 0 if all are listed both ways, and otherwise once in 2^64. */
    uint64_t imbalance;

    fmpq_t weight; /* the last that was read */
    bwi_string folded;
    size_t unchecked; /* work since memory was last admitted, in words */
    double long_weight_bytes;
} bwi_draft;

/* Each format starts on its first line, and reads to the end. */
bw_status bwi_read_edges(bwi_draft *draft);
bw_status bwi_read_matrix(bwi_draft *draft);
bw_status bwi_read_matrix_market(bwi_draft *draft);

static inline bool bwi_draft_has(const bwi_draft *draft, uint32_t option)
{
    return (draft->options & option) != 0;
}

/* Passes blank lines and comments, from the current line on, and starts the words of the next. */
bw_status bwi_draft_find_line(bwi_draft *draft);
/* The same from the line after it. */
bw_status bwi_draft_next_line(bwi_draft *draft);

bw_status bwi_draft_word(bwi_word *word, bwi_draft *draft);
/* The next that is not empty, or an empty one if the rest of the line is. */
bw_status bwi_draft_extra_word(bwi_word *word, bwi_draft *draft);

/* The number of draft->weight, which under --unweighted is that of 1. */
bw_status bwi_draft_number_weight(uint32_t *number, bwi_draft *draft);
/* Reads it first, from a field at that place. */
bw_status bwi_draft_weight(uint32_t *number, bwi_draft *draft, bwi_span text, const char *at);
/* Reads an entry of a matrix likewise, and adds its edge unless it is 0. */
bw_status bwi_draft_entry(bwi_draft *draft, bwi_edge place, bwi_span text, const char *at,
                          bool is_undirected);

/* BW_INVALID if an option contradicts the direction that the current line declares. */
bw_status bwi_draft_declare(const bwi_draft *draft, uint32_t direction);

/* The number of a name, which is the next if it is new. */
uint32_t bwi_draft_vertex(bwi_draft *draft, bwi_span name);
void bwi_draft_add(bwi_draft *draft, bwi_edge edge, uint32_t weight, bool is_undirected);

/* Checks the limits and admits the memory, for a graph with so many more vertices and edges. */
bw_status bwi_draft_admit(const bwi_draft *draft, double vertices, double edges);
/* Every so often, does so for the graph as it is, and reports progress. */
bw_status bwi_draft_advance(bwi_draft *draft, size_t words);

/* Names the vertices of a matrix by their numbers. */
bw_status bwi_draft_number_vertices(bwi_draft *draft, uint64_t count, uint64_t first);

/* BW_INVALID, for a fault of the whole file, or of a line that has gone by. */
#define BWI_REFUSE_LINE(draft, line, ...)                                                          \
    BWI_REFUSE_AT(&(draft)->lines, bwi_lines_place_at(&(draft)->lines, line, 0), __VA_ARGS__)

#endif
