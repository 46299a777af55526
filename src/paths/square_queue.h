/* Squares with their counts, found by position and taken out from the lowest. */
#ifndef BW_PATHS_SQUARE_QUEUE_H
#define BW_PATHS_SQUARE_QUEUE_H

#include "board/geometry.h"

typedef struct bwi_queued_square bwi_queued_square;

/* All zeros is the empty queue. */
typedef struct {
    bwi_queued_square **heap, **buckets;
    size_t count, capacity; /* of both; the capacity is a power of two */
} bwi_square_queue;

void bwi_square_queue_clear(bwi_square_queue *queue);

/* The count of a square, which enters with 0 if it is new. */
mpz_ptr bwi_square_queue_find(bwi_square_queue *queue, bwi_vector square, bwi_i128 height);

/* False if the queue is empty. */
bool bwi_square_queue_pop(bwi_square_queue *queue, bwi_vector *square, mpz_t count);

#endif
