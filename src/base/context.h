/* A call's settings, and how it reports failure, notes and progress. */
#ifndef BW_BASE_CONTEXT_H
#define BW_BASE_CONTEXT_H

#include "base/memory.h"

enum { BWI_MESSAGE_SIZE = 512, BWI_MAX_THREADS = 256 };

/* In the order of bw_algorithm. */
#define BWI_ALGORITHM_NAMES                                                                        \
    {                                                                                              \
        "auto", "dp", "matrix", "recurrence", "formula"                                            \
    }

struct bw_context {
    bw_algorithm algorithm;
    uint32_t threads; /* at least 1 */
    uint64_t max_memory;
    uint32_t fellows; /* the other workers of a batch, each of which has as much memory */
    double max_seconds;
    bool cross_check;
    bw_progress_fn progress;
    void *progress_data;
    uint32_t notes;
    uint32_t hints; /* they go with the message */
    uint64_t hinted_moves;
    uint32_t barred_hints;    /* that the command line in hand could not follow */
    const char *cycle_vertex; /* the name of one that the message is about, not yet escaped */
    int error_number;         /* errno, after a BW_SYSTEM that a file caused */
    char message[BWI_MESSAGE_SIZE];
};

/* Returns from the calling function if `call` fails. What needs clearing must be scoped. */
#define BWI_TRY(call)                                                                              \
    do {                                                                                           \
        const bw_status tried_status = (call);                                                     \
        if (tried_status != BW_OK)                                                                 \
            return tried_status;                                                                   \
    } while (0)

/* Records the cause (lower case, no full stop) and gives `status`. A macro, so that the static
 * analyser sees which status comes back. */
#define BWI_FAIL(context, status, ...)                                                             \
    (bwi_set_message((context), __VA_ARGS__), (bw_status)(status))

/* It drops the old message's hints. */
void bwi_set_message(bw_context *context, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

void bwi_context_init(bw_context *context);

/* BW_CANCELLED if the caller wants to stop. Call it several times a second in long work, from the
 * calling thread only. `phase` is a static string. */
bw_status bwi_progress(bw_context *context, const char *phase, double fraction);

#endif
