#include "os/thread.h"

/* GMP and FLINT keep temporaries on the stack. Unasked, musl gives 128 KB and macOS 512 KB. */
enum { STACK_BYTES = 8 << 20 };

bool bwi_thread_start(pthread_t *thread, void *(*run)(void *), void *data)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    const bool started = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
                         pthread_create(thread, &attributes, run, data) == 0;
    (void)pthread_attr_destroy(&attributes);
    return started;
}
