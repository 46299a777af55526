#include "app/io/signals.h"

#include "base/memory.h"

#include <signal.h>
#include <unistd.h>

enum { MAX_CLEANUPS = 8, SIGNAL_EXIT_BASE = 128 };

static const int FATAL_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU};

static _Atomic cli_cleanup_fn cleanups[MAX_CLEANUPS];

void cli_run_cleanups(void)
{
    for (size_t i = 0; i < MAX_CLEANUPS; i++) {
        const cli_cleanup_fn cleanup = atomic_load(&cleanups[i]);
        if (cleanup != NULL)
            cleanup();
    }
}

_Noreturn void cli_end_by_signal(int signal_number)
{
    cli_run_cleanups();
    sigset_t only;
    (void)sigemptyset(&only);
    (void)sigaddset(&only, signal_number);
    (void)signal(signal_number, SIG_DFL);
    (void)pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    (void)raise(signal_number);
    /* The first process of a container outlives its own signals. */
    _exit(SIGNAL_EXIT_BASE + signal_number);
}

void cli_on_abrupt_end(cli_cleanup_fn cleanup)
{
    for (size_t i = 0; i < MAX_CLEANUPS; i++) {
        cli_cleanup_fn held = NULL;
        if (atomic_compare_exchange_strong(&cleanups[i], &held, cleanup) || held == cleanup)
            return;
    }
}

/* Unlike SIG_IGN, a handler does not pass to the programs that `stress` runs. */
static void let_the_write_fail(int signal_number)
{
    (void)signal_number;
}

/* With signal(), it is up to the system whether a handler outlasts its first call. */
static void catch_signal(int signal_number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    (void)sigemptyset(&action.sa_mask);
    (void)sigaction(signal_number, &action, NULL);
}

void cli_catch_signals(void)
{
    for (size_t i = 0; i < BWI_LENGTH(FATAL_SIGNALS); i++) {
        /* One that is ignored, as under nohup, stays so. */
        struct sigaction old;
        if (sigaction(FATAL_SIGNALS[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            catch_signal(FATAL_SIGNALS[i], cli_end_by_signal);
    }
    catch_signal(SIGXFSZ, let_the_write_fail);
}
