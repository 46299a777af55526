/* Abrupt ends. Ctrl-C and its kin end the process at once, wherever it is, by that same signal;
 * exhausted memory says so and exits with CLI_LIMIT. So no command needs to poll for either. */
#ifndef BW_CLI_ENDING_H
#define BW_CLI_ENDING_H

/* May run in a signal handler, on any thread: only async-signal-safe calls, and atomics. */
typedef void (*cli_cleanup_fn)(void);

/* Has `cleanup` run before any abrupt end, such as to kill a child. Adding it again does nothing.
 */
void cli_on_abrupt_end(cli_cleanup_fn cleanup);

/* Runs the cleanups and dies of the signal. */
_Noreturn void cli_end_by_signal(int signal_number);

/* Call first: hooks the allocators of GMP and FLINT, and guards the standard descriptors. */
void cli_prepare_process(void);

#endif
