/* Numbers vertices in the order that they are met, and finds a vertex's number: through an array
 * if they fill much of a box, or else by hashing. */
#ifndef BW_LINEAR_VERTEX_INDEX_H
#define BW_LINEAR_VERTEX_INDEX_H

#include "linear/system.h"

/* Only its source knows what the two words mean. */
typedef struct {
    int64_t first, second;
} bwi_vertex;

typedef struct {
    bwi_vertex least, most; /* in each word */
} bwi_vertex_box;

typedef struct {
    bwi_vertex *vertices; /* by number */
    uint32_t count;
    size_t capacity;
    bwi_vertex_box box;
    uint32_t *slots; /* each holds 0, or 1 plus a number */
    size_t width;    /* of the box, or 0 when hashing */
    size_t mask;
} bwi_vertex_index;

/* `box` may be NULL, for one that holds every vertex. */
void bwi_vertex_index_init(bwi_vertex_index *index, const bwi_vertex_box *box,
                           double expected_count);
void bwi_vertex_index_clear(bwi_vertex_index *index);

static inline bool bwi_vertex_index_admits(const bwi_vertex_index *index, bwi_vertex vertex)
{
    return index->box.least.first <= vertex.first && vertex.first <= index->box.most.first &&
           index->box.least.second <= vertex.second && vertex.second <= index->box.most.second;
}

uint32_t *bwi_vertex_index_probe(const bwi_vertex_index *index, bwi_vertex vertex);

/* For a vertex that the index admits. The slot is good until the next vertex is appended. */
static inline uint32_t *bwi_vertex_index_slot(const bwi_vertex_index *index, bwi_vertex vertex)
{
    if (index->width == 0)
        return bwi_vertex_index_probe(index, vertex);
    return &index->slots[(size_t)(vertex.second - index->box.least.second) * index->width +
                         (size_t)(vertex.first - index->box.least.first)];
}

/* Gives a vertex the next number. `slot` is its empty slot, or NULL if it is never to be found. */
uint32_t bwi_vertex_index_append(bwi_vertex_index *index, uint32_t *slot, bwi_vertex vertex);

/* The number of a vertex that the index admits, which is the next if the vertex is new. */
static inline uint32_t bwi_vertex_index_number(bwi_vertex_index *index, bwi_vertex vertex)
{
    uint32_t *slot = bwi_vertex_index_slot(index, vertex);
    return *slot != 0 ? *slot - 1 : bwi_vertex_index_append(index, slot, vertex);
}

#endif
