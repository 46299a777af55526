/* Abrupt ends. Ctrl-C and its kin end the process at once, wherever it is, by that same signal;
 * main does much the same when memory runs out. So no command needs to poll for either. */
#ifndef BW_APP_IO_SIGNALS_H
#define BW_APP_IO_SIGNALS_H

/* May run in a signal handler, on any thread: only async-signal-safe calls, and atomics. */
typedef void (*cli_cleanup_fn)(void);

/* Has `cleanup` run before any abrupt end, such as to kill a child. It is added only once. */
void cli_on_abrupt_end(cli_cleanup_fn cleanup);

void cli_run_cleanups(void);

/* Runs the cleanups and dies of the signal. */
_Noreturn void cli_end_by_signal(int signal_number);

void cli_catch_signals(void);

#endif
