#include "cli/ending.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/memory.h"
#include "cli/report.h"

#include <flint/flint.h>

enum { MAX_CLEANUPS = 8, SIGNAL_EXIT_BASE = 128 };

static const int FATAL_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU};

static _Atomic cli_cleanup_fn cleanups[MAX_CLEANUPS];

static void run_cleanups(void)
{
    for (size_t i = 0; i < MAX_CLEANUPS; i++) {
        const cli_cleanup_fn cleanup = atomic_load(&cleanups[i]);
        if (cleanup != NULL)
            cleanup();
    }
}

static void set_handler(int signal_number, void (*handler)(int))
{
    const struct sigaction action = {.sa_handler = handler};
    (void)sigaction(signal_number, &action, NULL);
}

_Noreturn void cli_end_by_signal(int signal_number)
{
    run_cleanups();
    sigset_t only;
    (void)sigemptyset(&only);
    (void)sigaddset(&only, signal_number);
    set_handler(signal_number, SIG_DFL);
    (void)pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    (void)raise(signal_number);
    /* The first process of a container outlives its own signals. */
    _exit(SIGNAL_EXIT_BASE + signal_number);
}

/* One that is ignored, as under nohup, stays so. */
static void catch_fatal_signals(void)
{
    for (size_t i = 0; i < BWI_LENGTH(FATAL_SIGNALS); i++) {
        struct sigaction old;
        if (sigaction(FATAL_SIGNALS[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            set_handler(FATAL_SIGNALS[i], cli_end_by_signal);
    }
}

void cli_on_abrupt_end(cli_cleanup_fn cleanup)
{
    for (size_t i = 0; i < MAX_CLEANUPS; i++) {
        cli_cleanup_fn held = NULL;
        if (atomic_compare_exchange_strong(&cleanups[i], &held, cleanup) || held == cleanup)
            return;
    }
}

/* Several threads may come here at once, and one speaks. */
static _Noreturn void give_up(int code, const char *message)
{
    static atomic_flag ending = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&ending))
        (void)pause();
    run_cleanups();
    _exit(cli_last_words(code, message));
}

static void *or_give_up(void *block)
{
    if (block == NULL)
        give_up(CLI_LIMIT, "out of memory; --mod, --digits and --leading need far less, and "
                           "--threads 1 somewhat less");
    return block;
}

/* No request is for zero bytes, so that NULL always means failure. */
static void *allocate(size_t size)
{
    return or_give_up(malloc(size == 0 ? 1 : size));
}

static void *allocate_zeros(size_t count, size_t size)
{
    return or_give_up(count == 0 || size == 0 ? calloc(1, 1) : calloc(count, size));
}

static void *reallocate(void *block, size_t size)
{
    return or_give_up(realloc(block, size == 0 ? 1 : size));
}

static void *reallocate_for_gmp(void *block, size_t old_size, size_t size)
{
    (void)old_size;
    return reallocate(block, size);
}

__attribute__((noreturn)) static void on_flint_abort(void)
{
    give_up(CLI_SYSTEM, "FLINT stopped on an error; this is a bug in boardwalk");
}

/* glibc reserves 64 MB of address space for each thread's heap, which a limit on it cannot spare.
 */
static void share_one_heap_if_confined(void)
{
#ifdef M_ARENA_MAX
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        (void)mallopt(M_ARENA_MAX, 1);
#endif
}

/* A closed standard descriptor would go to the next file opened. Filled with one that is open the
 * wrong way round, it still fails when used. */
static void guard_standard_descriptors(void)
{
    struct pollfd standard[] = {{.fd = STDIN_FILENO}, {.fd = STDOUT_FILENO}, {.fd = STDERR_FILENO}};
    if (poll(standard, BWI_LENGTH(standard), 0) <= 0)
        return;
    for (size_t i = 0; i < BWI_LENGTH(standard); i++)
        if (standard[i].revents & POLLNVAL)
            (void)open("/dev/null", standard[i].fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/* Unlike SIG_IGN, a handler does not pass to the programs that `stress` runs. */
static void let_the_write_fail(int signal_number)
{
    (void)signal_number;
}

void cli_prepare_process(void)
{
    guard_standard_descriptors();
    catch_fatal_signals();
    set_handler(SIGXFSZ, let_the_write_fail);
    share_one_heap_if_confined();
    mp_set_memory_functions(allocate, reallocate_for_gmp, NULL);
    __flint_set_memory_functions(allocate, allocate_zeros, reallocate, free);
    flint_set_abort(on_flint_abort);
}
