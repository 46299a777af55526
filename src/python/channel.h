/* The way from a thread that counts to the Python thread that waits for it. Values cross in
 * batches, as a flat list. Only the functions marked BW_API are Python's: see boardwalk/_engine.py.
 */
#ifndef BW_PYTHON_CHANNEL_H
#define BW_PYTHON_CHANNEL_H

#include "text/span.h"

/* What a value is, if it is more than a word. Numbers are bytes, the lowest first. */
typedef enum {
    ENGINE_POSITIVE,
    ENGINE_NEGATIVE,
    ENGINE_DENOMINATOR, /* of the value before it */
    ENGINE_DECIMAL,     /* as text */
    ENGINE_INFINITY,
    ENGINE_TEXT,
    ENGINE_NOTE /* a text that is no value */
} engine_kind;

typedef struct {
    int64_t kind, position, length; /* so many words come before it, and it has so many bytes */
} engine_mark;

typedef struct {
    int64_t *words; /* one for each value, which a mark may replace */
    size_t word_count, word_capacity;
    engine_mark *marks;
    size_t mark_count, mark_capacity;
    char *bytes; /* of each mark in turn */
    size_t byte_count, byte_capacity;

    /* Set in the last batch, with the cause of any failure. */
    bool is_last;
    int32_t status, error_number;
    uint32_t hints;
    uint64_t hinted_moves;
    int64_t cycle_vertex; /* from 1, in a graph that the input numbers; else 0 */
    const char *message;
} engine_batch;

typedef struct engine_channel engine_channel;

/* Makes values. It owns `data`, and must pass on a BW_CANCELLED. */
typedef bw_status (*engine_work_fn)(void *data, engine_channel *channel, bw_context *context);

/* Starts the work on a thread of its own. NULL if that cannot be. */
engine_channel *engine_open(engine_work_fn work, void *data);

/* These do not wait. A denominator that is NULL, 0 or 1 is none. */
void engine_put_word(engine_channel *channel, int64_t word);
void engine_put_fraction(engine_channel *channel, const mpz_t numerator, const mpz_t denominator);
void engine_put_text(engine_channel *channel, engine_kind kind, bwi_span text);

/* For the last batch. */
void engine_set_cycle_vertex(engine_channel *channel, int64_t vertex);

/* Between results: waits until more are wanted. BW_CANCELLED if none ever will be. */
bw_status engine_pause(engine_channel *channel, bw_context *context);

/* What has been made since the last call, which may be nothing, since it waits only briefly. The
 * batch lasts until the next call. */
BW_API const engine_batch *engine_take(engine_channel *channel);

/* It does not wait for the work, which may be inside a long call to FLINT. That stops at its next
 * report of progress. */
BW_API void engine_close(engine_channel *channel);

#endif
