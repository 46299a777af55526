/* Walks that one pass over a graph can count: all of them if it has no cycle, or the shortest. */
#ifndef BW_LINEAR_ACYCLIC_H
#define BW_LINEAR_ACYCLIC_H

#include "linear/system.h"

/* The caller sets the first three, and it owns its arrays. */
typedef struct {
    const bwi_system *rows; /* each lists a vertex's successors */
    uint32_t *starts;       /* no two alike */
    size_t start_count;
    uint32_t *order; /* the vertices in reach, each before its successors */
    size_t count;
    uint32_t *depths; /* NULL, or by vertex: then an edge counts only if it goes one deeper */
} bwi_acyclic;

typedef bool (*bwi_is_end_fn)(const void *data, uint32_t vertex);

void bwi_acyclic_clear(bwi_acyclic *walks);
/* Orders all that is in reach, and gives BWI_NO_STATE; or else gives a vertex on a cycle. */
uint32_t bwi_acyclic_sort(bwi_acyclic *walks);
/* Orders what is no deeper than the nearest end, and gives that depth, or BWI_NO_STATE. */
uint32_t bwi_acyclic_search(bwi_acyclic *walks, bwi_is_end_fn is_end, const void *data);

/* The same for the rows and depths of a search that stopped at the nearest end, which is so deep.
 * Their `end` marks the starts, and their `start` the ends. It takes over the depths, and orders
 * only the vertices that lead to an end. */
bwi_acyclic bwi_acyclic_of_search(const bwi_system *rows, uint32_t *depths, uint32_t nearest);

/* A count for each vertex, and after them the sum over the ends. */
typedef struct {
    bwi_cells cells;
    bwi_cell_array counts, weights;
    fmpq *fractions; /* in place of those two, for exact counts that may be fractions */
    size_t length;
} bwi_acyclic_counts;

/* Each start weighs `start`. With ends, only the sum is kept. Clear the counts in any case. */
bw_status bwi_acyclic_count(bwi_acyclic_counts *counts, const bwi_acyclic *walks, bwi_cells cells,
                            const fmpq_t start, bwi_is_end_fn is_end, const void *data,
                            bw_context *context);
void bwi_acyclic_counts_clear(bwi_acyclic_counts *counts);
/* Of one edge, for counts of so many bits. */
double bwi_acyclic_edge_seconds(bwi_cells cells, bool has_fractions, double bits);
/* It sets an estimate of the bits in an exact count, if that is what the cells hold. */
bwi_cost bwi_acyclic_cost(double *bits, const bwi_acyclic *walks, bwi_cells cells, bool keeps_all);

#endif
