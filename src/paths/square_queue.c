#include "paths/square_queue.h"

#include "base/memory.h"
#include "base/random.h"

enum { FIRST_CAPACITY = 64 };

struct bwi_queued_square {
    bwi_i128 height;
    bwi_vector square;
    mpz_t count;
    bwi_queued_square *next_in_bucket;
};

void bwi_square_queue_clear(bwi_square_queue *queue)
{
    for (size_t i = 0; i < queue->count; i++) {
        mpz_clear(queue->heap[i]->count);
        bwi_free(queue->heap[i]);
    }
    bwi_free(queue->heap);
    bwi_free(queue->buckets);
}

/* The pointer to a square's entry, or to the NULL that ends its bucket. */
static bwi_queued_square **place_of(const bwi_square_queue *queue, bwi_vector square)
{
    uint64_t state = (uint64_t)square.x;
    state = bwi_random_next(&state) + (uint64_t)square.y;
    bwi_queued_square **place = &queue->buckets[bwi_random_next(&state) & (queue->capacity - 1)];
    while (*place != NULL && ((*place)->square.x != square.x || (*place)->square.y != square.y))
        place = &(*place)->next_in_bucket;
    return place;
}

static void grow(bwi_square_queue *queue)
{
    queue->capacity = queue->capacity == 0 ? FIRST_CAPACITY : 2 * queue->capacity;
    queue->heap = bwi_resize(queue->heap, queue->capacity, sizeof(bwi_queued_square *));
    bwi_free(queue->buckets);
    queue->buckets = bwi_new(queue->capacity, sizeof(bwi_queued_square *));
    for (size_t i = 0; i < queue->count; i++) {
        queue->heap[i]->next_in_bucket = NULL;
        *place_of(queue, queue->heap[i]->square) = queue->heap[i];
    }
}

mpz_ptr bwi_square_queue_find(bwi_square_queue *queue, bwi_vector square, bwi_i128 height)
{
    if (queue->count == queue->capacity)
        grow(queue);
    bwi_queued_square **place = place_of(queue, square);
    if (*place != NULL)
        return (*place)->count;
    bwi_queued_square *entry = bwi_new(1, sizeof *entry);
    entry->height = height;
    entry->square = square;
    mpz_init(entry->count);
    *place = entry;
    size_t hole = queue->count++;
    for (; hole > 0 && queue->heap[(hole - 1) / 2]->height > height; hole = (hole - 1) / 2)
        queue->heap[hole] = queue->heap[(hole - 1) / 2];
    queue->heap[hole] = entry;
    return entry->count;
}

bool bwi_square_queue_pop(bwi_square_queue *queue, bwi_vector *square, mpz_t count)
{
    if (queue->count == 0)
        return false;
    bwi_queued_square **heap = queue->heap;
    bwi_queued_square *lowest = heap[0];
    bwi_queued_square *last = heap[--queue->count];
    size_t hole = 0;
    for (size_t child = 1; child < queue->count; hole = child, child = 2 * child + 1) {
        child += child + 1 < queue->count && heap[child + 1]->height < heap[child]->height;
        if (heap[child]->height >= last->height)
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = last;
    *place_of(queue, lowest->square) = lowest->next_in_bucket;
    *square = lowest->square;
    mpz_swap(count, lowest->count);
    mpz_clear(lowest->count);
    bwi_free(lowest);
    return true;
}
