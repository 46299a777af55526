#include "base/context.h"

#include "os/resources.h"

static const double SECONDS_IN_A_DAY = 86400;

void bwi_context_init(bw_context *context)
{
    *context = (bw_context){.max_seconds = SECONDS_IN_A_DAY};
    bw_context_set_threads(context, 0);
}

bw_context *bw_context_new(void)
{
    bw_context *context = bwi_new(1, sizeof *context);
    bwi_context_init(context);
    return context;
}

bw_context *bw_context_copy(const bw_context *context)
{
    bw_context *copy = bwi_duplicate(context, 1, sizeof *copy);
    copy->notes = copy->hints = 0;
    copy->message[0] = '\0';
    return copy;
}

void bw_context_free(bw_context *context)
{
    bwi_free(context);
}

void bw_context_set_algorithm(bw_context *context, bw_algorithm algorithm)
{
    context->algorithm = algorithm;
}

void bw_context_set_threads(bw_context *context, uint32_t threads)
{
    const uint64_t wanted = threads == 0 ? bwi_os_cores() : threads;
    context->threads = wanted < BWI_MAX_THREADS ? (uint32_t)wanted : BWI_MAX_THREADS;
}

uint32_t bw_context_threads(const bw_context *context)
{
    return context->threads;
}

void bw_context_set_max_memory(bw_context *context, uint64_t bytes)
{
    context->max_memory = bytes;
}

void bw_context_set_max_seconds(bw_context *context, double seconds)
{
    context->max_seconds = seconds;
}

void bw_context_set_cross_check(bw_context *context, bool cross_check)
{
    context->cross_check = cross_check;
}

void bw_context_set_progress(bw_context *context, bw_progress_fn progress, void *data)
{
    context->progress = progress;
    context->progress_data = data;
}

const char *bw_context_message(const bw_context *context)
{
    return context->message;
}

uint64_t bw_context_hinted_moves(const bw_context *context)
{
    return (context->hints & BW_HINT_FEWER_MOVES) != 0 ? context->hinted_moves : 0;
}

uint32_t bw_context_hints(const bw_context *context)
{
    return context->hints;
}

uint32_t bw_context_take_notes(bw_context *context)
{
    const uint32_t notes = context->notes;
    context->notes = 0;
    return notes;
}

void bwi_set_message(bw_context *context, const char *format, ...)
{
    /* Through a copy, so that a new message may quote the old one. */
    char message[BWI_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    (void)snprintf(context->message, sizeof context->message, "%s", message);
    context->hints = 0;
    context->cycle_vertex = NULL;
}

bw_status bwi_progress(bw_context *context, const char *phase, double fraction)
{
    if (context->progress == NULL || context->progress(context->progress_data, phase, fraction))
        return BW_OK;
    return BWI_FAIL(context, BW_CANCELLED, "cancelled");
}
