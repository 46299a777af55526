#include "python/channel.h"

#include "base/context.h"
#include "python/worker.h"

enum { FULL_BATCH_BYTES = 1 << 18 };

struct engine_channel {
    engine_work_fn work;
    void *data;
    bw_context context;
    int64_t cycle_vertex;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    engine_batch filling, taken;
    bool is_wanted; /* Python has asked for values since it last got some */
    atomic_bool is_closed;
    atomic_int users;
};

static void clear_batch(engine_batch *batch)
{
    bwi_free(batch->words);
    bwi_free(batch->marks);
    bwi_free(batch->bytes);
}

static void destroy(engine_channel *channel)
{
    clear_batch(&channel->filling);
    clear_batch(&channel->taken);
    (void)pthread_cond_destroy(&channel->changed);
    (void)pthread_mutex_destroy(&channel->lock);
    bwi_free(channel);
}

static engine_batch *lock(engine_channel *channel)
{
    (void)pthread_mutex_lock(&channel->lock);
    return &channel->filling;
}

static void unlock(engine_channel *channel)
{
    (void)pthread_mutex_unlock(&channel->lock);
}

/* Unlocks, for the last time on this side. */
static void leave(engine_channel *channel)
{
    unlock(channel);
    (void)pthread_cond_signal(&channel->changed);
    if (atomic_fetch_sub(&channel->users, 1) == 1)
        destroy(channel);
}

static bool is_full(const engine_batch *batch)
{
    return batch->word_count * sizeof *batch->words + batch->byte_count >= FULL_BATCH_BYTES;
}

/* ---- The side that counts ---- */

static bool is_open(void *channel, const char *phase, double fraction)
{
    (void)phase, (void)fraction;
    return !((engine_channel *)channel)->is_closed;
}

static void run(void *data)
{
    engine_channel *channel = data;
    bw_context *context = &channel->context;
    bw_context_set_progress(context, is_open, channel);
    const bw_status status = channel->work(channel->data, channel, context);
    engine_batch *batch = lock(channel);
    batch->is_last = true;
    batch->status = (int32_t)status;
    batch->error_number = context->error_number;
    batch->hints = context->hints & ~context->barred_hints;
    batch->hinted_moves = bw_context_hinted_moves(context);
    batch->cycle_vertex = channel->cycle_vertex;
    batch->message = context->message;
    leave(channel);
}

engine_channel *engine_open(engine_work_fn work, void *data)
{
    engine_channel *channel = bwi_new(1, sizeof *channel);
    *channel = (engine_channel){.work = work, .data = data, .is_wanted = true, .users = 2};
    bwi_context_init(&channel->context);
    (void)pthread_mutex_init(&channel->lock, NULL);
    (void)pthread_cond_init(&channel->changed, NULL);
    if (engine_run_detached(run, channel))
        return channel;
    destroy(channel);
    return NULL;
}

static void add_word(engine_batch *batch, int64_t word)
{
    BWI_APPEND(batch->words, batch->word_count, batch->word_capacity) = word;
}

/* Returns the room for its bytes. */
static char *add_mark(engine_batch *batch, engine_kind kind, size_t length)
{
    BWI_APPEND(batch->marks, batch->mark_count, batch->mark_capacity) =
        (engine_mark){kind, (int64_t)batch->word_count, (int64_t)length};
    if (kind != ENGINE_DENOMINATOR && kind != ENGINE_NOTE)
        add_word(batch, 0);
    batch->byte_count += length;
    batch->bytes = bwi_reserve(batch->bytes, &batch->byte_capacity, batch->byte_count, 1);
    return batch->bytes + batch->byte_count - length;
}

static void add_magnitude(engine_batch *batch, engine_kind kind, const mpz_t value)
{
    (void)mpz_export(add_mark(batch, kind, mpz_size(value) * sizeof(mp_limb_t)), NULL, -1,
                     sizeof(mp_limb_t), -1, 0, value);
}

void engine_put_word(engine_channel *channel, int64_t word)
{
    add_word(lock(channel), word);
    unlock(channel);
}

void engine_put_fraction(engine_channel *channel, const mpz_t numerator, const mpz_t denominator)
{
    engine_batch *batch = lock(channel);
    if (mpz_fits_slong_p(numerator))
        add_word(batch, mpz_get_si(numerator));
    else
        add_magnitude(batch, mpz_sgn(numerator) < 0 ? ENGINE_NEGATIVE : ENGINE_POSITIVE, numerator);
    if (denominator != NULL && mpz_cmp_ui(denominator, 1) > 0)
        add_magnitude(batch, ENGINE_DENOMINATOR, denominator);
    unlock(channel);
}

void engine_put_text(engine_channel *channel, engine_kind kind, bwi_span text)
{
    memcpy(add_mark(lock(channel), kind, bwi_span_length(text)), text.start, bwi_span_length(text));
    unlock(channel);
}

void engine_set_cycle_vertex(engine_channel *channel, int64_t vertex)
{
    channel->cycle_vertex = vertex;
}

bw_status engine_pause(engine_channel *channel, bw_context *context)
{
    const engine_batch *batch = lock(channel);
    if (is_full(batch))
        (void)pthread_cond_signal(&channel->changed);
    while (!channel->is_closed && (is_full(batch) || !channel->is_wanted))
        (void)pthread_cond_wait(&channel->changed, &channel->lock);
    unlock(channel);
    return channel->is_closed ? BWI_FAIL(context, BW_CANCELLED, "cancelled") : BW_OK;
}

/* ---- Python's side ---- */

const engine_batch *engine_take(engine_channel *channel)
{
    engine_batch *batch = lock(channel);
    channel->is_wanted = true;
    (void)pthread_cond_signal(&channel->changed);
    if (!batch->is_last && !is_full(batch))
        engine_wait_briefly(&channel->changed, &channel->lock);
    channel->is_wanted = batch->word_count == 0;
    BWI_SWAP(engine_batch, *batch, channel->taken);
    batch->word_count = batch->mark_count = batch->byte_count = 0;
    unlock(channel);
    return &channel->taken;
}

void engine_close(engine_channel *channel)
{
    (void)lock(channel);
    channel->is_closed = true;
    leave(channel);
}
