#include "linear/graph_source.h"
#include "linear/tuning.h"

enum { FIRST_SLOTS = 256 };

static double side(int64_t least, int64_t most)
{
    return least > most ? 0 : (double)((uint64_t)most - (uint64_t)least) + 1;
}

void bwi_vertex_index_init(bwi_vertex_index *index, const bwi_vertex_box *box,
                           double expected_count)
{
    static const bwi_vertex_box ALL = {{INT64_MIN, INT64_MIN}, {INT64_MAX, INT64_MAX}};
    *index = (bwi_vertex_index){.box = box != NULL ? *box : ALL, .mask = FIRST_SLOTS - 1};
    const double width = side(index->box.least.first, index->box.most.first);
    const double area = width * side(index->box.least.second, index->box.most.second);
    if (area > 0 && area <= BWI_DENSE_BOX_RATIO * expected_count)
        index->width = (size_t)width;
    index->slots = bwi_new(index->width > 0 ? (size_t)area : FIRST_SLOTS, sizeof(uint32_t));
}

void bwi_vertex_index_clear(bwi_vertex_index *index)
{
    bwi_free(index->vertices);
    bwi_free(index->slots);
}

static size_t hash(bwi_vertex vertex)
{
    uint64_t mixed = (uint64_t)vertex.first * UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 32 ^ (uint64_t)vertex.second) * UINT64_C(0xbf58476d1ce4e5b9);
    return (mixed ^ mixed >> 32) * UINT64_C(0x94d049bb133111eb) >> 32;
}

uint32_t *bwi_vertex_index_probe(const bwi_vertex_index *index, bwi_vertex vertex)
{
    const bwi_vertex *list = index->vertices;
    for (size_t i = hash(vertex);; i++) {
        uint32_t *slot = &index->slots[i & index->mask];
        if (*slot == 0 ||
            (list[*slot - 1].first == vertex.first && list[*slot - 1].second == vertex.second))
            return slot;
    }
}

static void rehash(bwi_vertex_index *index)
{
    BWI_FREED uint32_t *old = index->slots;
    const size_t size = index->mask + 1;
    index->mask = 2 * size - 1;
    index->slots = bwi_new(2 * size, sizeof(uint32_t));
    for (size_t i = 0; i < size; i++)
        if (old[i] != 0)
            *bwi_vertex_index_probe(index, index->vertices[old[i] - 1]) = old[i];
}

uint32_t bwi_vertex_index_append(bwi_vertex_index *index, uint32_t *slot, bwi_vertex vertex)
{
    BWI_APPEND(index->vertices, index->count, index->capacity) = vertex;
    if (slot != NULL)
        *slot = index->count;
    if (index->width == 0 && index->count > index->mask / 2)
        rehash(index);
    return index->count - 1;
}
