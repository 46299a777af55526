#include "app/io/process.h"

#include "app/io/clock.h"
#include "app/io/signals.h"
#include "text/message.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT, ERRORS, STREAMS };
enum { READ_SIZE = 1 << 16, KEPT_ERRORS = 1 << 10 };

static const double SHORTEST_SLEEP = 2e-5;
static const double LONGEST_SLEEP = 1e-2;

extern char **environ;

static _Atomic pid_t running_group;

typedef struct {
    FILE *input; /* a file, so that a child that never reads it blocks nobody */
    int pipes[STREAMS][2];
    pid_t pid;
} child;

/* Gives the process to wait for, or 0. */
static pid_t end_running_group(void)
{
    const pid_t group = atomic_exchange(&running_group, 0);
    if (group != 0) {
        (void)kill(-group, SIGKILL);
        (void)kill(group, SIGKILL); /* in case it has left its group */
    }
    return group;
}

void cli_process_abort(void)
{
    const pid_t ended = end_running_group();
    if (ended != 0)
        (void)waitpid(ended, NULL, 0);
}

static void close_descriptor(int *descriptor)
{
    if (*descriptor >= 0)
        (void)close(*descriptor);
    *descriptor = -1;
}

static void close_streams(child *run)
{
    for (size_t stream = 0; stream < STREAMS; stream++) {
        close_descriptor(&run->pipes[stream][0]);
        close_descriptor(&run->pipes[stream][1]);
    }
    if (run->input != NULL)
        (void)fclose(run->input);
}

static bool keep_from_children(int descriptor)
{
    return fcntl(descriptor, F_SETFD, FD_CLOEXEC) == 0;
}

static bool open_pipe(int ends[2])
{
    return pipe(ends) == 0 && keep_from_children(ends[0]) && keep_from_children(ends[1]) &&
           fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0;
}

static bool open_streams(child *run, const bwi_string *input)
{
    run->input = tmpfile();
    return run->input != NULL && keep_from_children(fileno(run->input)) &&
           fwrite(bwi_string_span(input).start, 1, input->length, run->input) == input->length &&
           fflush(run->input) == 0 && lseek(fileno(run->input), 0, SEEK_SET) == 0 &&
           open_pipe(run->pipes[OUTPUT]) && open_pipe(run->pipes[ERRORS]);
}

/* Returns an errno value. Signals wait until the group is on record, so none can orphan it. */
static int spawn(child *run, const char *const *program)
{
    posix_spawn_file_actions_t actions;
    (void)posix_spawn_file_actions_init(&actions);
    (void)posix_spawn_file_actions_adddup2(&actions, fileno(run->input), STDIN_FILENO);
    (void)posix_spawn_file_actions_adddup2(&actions, run->pipes[OUTPUT][1], STDOUT_FILENO);
    (void)posix_spawn_file_actions_adddup2(&actions, run->pipes[ERRORS][1], STDERR_FILENO);
    sigset_t all;
    sigset_t before;
    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_BLOCK, &all, &before);
    posix_spawnattr_t attributes;
    (void)posix_spawnattr_init(&attributes);
    (void)posix_spawnattr_setsigmask(&attributes, &before);
    (void)posix_spawnattr_setsigdefault(&attributes, &all);
    (void)posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                                    POSIX_SPAWN_SETSIGDEF);
    /* posix_spawnp changes none of the words, though its type does not say so. */
    char *const *words = NULL;
    memcpy((void *)&words, (const void *)&program, sizeof words);
    const int error = posix_spawnp(&run->pid, program[0], &actions, &attributes, words, environ);
    if (error == 0)
        atomic_store(&running_group, run->pid);
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    (void)posix_spawnattr_destroy(&attributes);
    (void)posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* Keeps up to `most` bytes, and a little over. False if nothing was ready. */
static bool read_some(bwi_string *kept, int *descriptor, size_t most)
{
    char bytes[READ_SIZE];
    const ssize_t count = *descriptor < 0 ? -1 : read(*descriptor, bytes, sizeof bytes);
    if (count == 0)
        close_descriptor(descriptor);
    if (count > 0 && kept->length <= most)
        bwi_string_add_bytes(kept, bytes, (size_t)count);
    return count > 0;
}

/* Leaves it unreaped, so that its group's number cannot pass to another process. */
static bool has_ended(pid_t pid)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

/* The pipes may outlive the child, or close before it ends, so neither tells when it has. */
static void wait_a_little(const child *run, double seconds_so_far)
{
    struct pollfd pipes[STREAMS] = {{run->pipes[OUTPUT][0], POLLIN, 0},
                                    {run->pipes[ERRORS][0], POLLIN, 0}};
    const double seconds = fmin(fmax(seconds_so_far / 8, SHORTEST_SLEEP), LONGEST_SLEEP);
    if (pipes[OUTPUT].fd >= 0 || pipes[ERRORS].fd >= 0)
        (void)poll(pipes, STREAMS, (int)(1e3 * LONGEST_SLEEP));
    else
        (void)nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * seconds)}, NULL);
}

static cli_process_end read_until_end(cli_process_result *outcome, child *run,
                                      const cli_process_limits *limits)
{
    const double start = cli_now();
    for (;;) {
        const bool is_over = has_ended(run->pid);
        while (read_some(&outcome->output, &run->pipes[OUTPUT][0], limits->most_output))
            if (outcome->output.length > limits->most_output)
                return CLI_OUTPUT_LIMIT;
        (void)read_some(&outcome->errors, &run->pipes[ERRORS][0], KEPT_ERRORS);
        if (is_over)
            return CLI_EXITED;
        if (cli_now() - start > limits->seconds)
            return CLI_TIMED_OUT;
        wait_a_little(run, cli_now() - start);
    }
}

/* Of all the children that have been waited for. */
static double reaped_cpu_seconds(void)
{
    struct rusage usage = {0};
    (void)getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

static void wait_for(cli_process_result *outcome, child *run, const cli_process_limits *limits)
{
    close_descriptor(&run->pipes[OUTPUT][1]);
    close_descriptor(&run->pipes[ERRORS][1]);
    outcome->end = read_until_end(outcome, run, limits);
    (void)end_running_group();
    int status = 0;
    const double before = reaped_cpu_seconds();
    while (waitpid(run->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    outcome->cpu_seconds = reaped_cpu_seconds() - before;
    if (outcome->end == CLI_EXITED && WIFSIGNALED(status))
        outcome->end = CLI_SIGNALLED;
    outcome->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
}

static bw_status fail_to_run(const char *name, int error, bw_context *context)
{
    const bool is_ours = error == EAGAIN || error == ENOMEM || error == EMFILE;
    const bool lacks_folder = strchr(name, '/') == NULL && access(name, F_OK) == 0;
    return BWI_FAIL(context, is_ours ? BW_SYSTEM : BW_INVALID, "cannot run %s: %s%s",
                    bwi_show_name(name).text, strerror(error),
                    lacks_folder ? "; for a file in this folder, put ./ before its name" : "");
}

bw_status cli_process_run(cli_process_result *outcome, const cli_process_limits *limits,
                          const bwi_string *input, bw_context *context)
{
    cli_on_abrupt_end(cli_process_abort);
    /* If our own parent ignored it, children would be reaped before their status is read. */
    (void)signal(SIGCHLD, SIG_DFL);
    bwi_string_reset(&outcome->output);
    bwi_string_reset(&outcome->errors);
    BWI_SCOPED(close_streams) child run = {.pipes = {{-1, -1}, {-1, -1}}};
    if (!open_streams(&run, input))
        return BWI_FAIL(context, BW_SYSTEM, "cannot make the solution's input and output: %s",
                        strerror(errno));
    const int error = spawn(&run, limits->program);
    if (error != 0)
        return fail_to_run(limits->program[0], error, context);
    wait_for(outcome, &run, limits);
    return BW_OK;
}

void cli_process_result_clear(cli_process_result *outcome)
{
    bwi_string_clear(&outcome->output);
    bwi_string_clear(&outcome->errors);
}

void cli_add_quoted_word(bwi_string *string, bwi_span word)
{
    bwi_string_add(string, " '");
    for (const char *at = word.start; at < word.end; at++)
        bwi_string_printf(string, *at == '\'' ? "'\\'%c" : "%c", *at);
    bwi_string_add(string, "'");
}

void cli_add_shell_word(bwi_string *string, const char *word)
{
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:@_";
    if (word[0] != '\0' && word[strspn(word, PLAIN)] == '\0')
        bwi_string_printf(string, " %s", word);
    else
        cli_add_quoted_word(string, bwi_span_of(word));
}
