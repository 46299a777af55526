/* measure [--cpu LIMIT] RUNS INPUT OUTPUT COMMAND...: prints the best wall time in seconds and the
 * highest peak of resident memory in MB. Fails as any run does. With --cpu the time is the
 * processor's, and is "inf" for a run that was stopped after LIMIT seconds of it. */
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double cpu_limit;

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

static double now(void)
{
    struct rusage usage;
    if (cpu_limit > 0 && getrusage(RUSAGE_CHILDREN, &usage) == 0)
        return seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    struct timespec time = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Gives an exit code. */
static int run_once(double *seconds, const char *input_path, const char *output_path,
                    char *const *command)
{
    /* Opened before the clock starts: truncating a large old answer takes time. */
    const int input = open(input_path, O_RDONLY | O_CLOEXEC);
    const int output = open(output_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    const double start = now();
    const pid_t child = fork();
    if (child == 0) {
        const struct itimerval limit = {
            .it_value = {(time_t)cpu_limit, (suseconds_t)(1e6 * fmod(cpu_limit, 1))}};
        (void)setitimer(ITIMER_PROF, &limit, NULL);
        if (dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0)
            (void)execvp(command[0], command);
        perror(command[0]);
        _exit(EXIT_FAILURE);
    }
    int status = 0;
    const bool ended = child > 0 && waitpid(child, &status, 0) == child;
    *seconds = now() - start;
    (void)close(input);
    (void)close(output);
    if (ended && WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF) {
        *seconds = INFINITY;
        return EXIT_SUCCESS;
    }
    return ended && WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    if (argc > 2 && strcmp(argv[1], "--cpu") == 0) {
        cpu_limit = strtod(argv[2], NULL);
        argc -= 2;
        argv += 2;
    }
    if (argc < 5) {
        (void)fputs("usage: measure [--cpu LIMIT] RUNS INPUT OUTPUT COMMAND...\n", stderr);
        return EXIT_FAILURE;
    }
    double best = INFINITY;
    int code = EXIT_SUCCESS;
    for (long runs = strtol(argv[1], NULL, 10); runs > 0 && code == EXIT_SUCCESS; runs--) {
        double seconds = 0;
        code = run_once(&seconds, argv[2], argv[3], argv + 4);
        best = fmin(best, seconds);
    }
    struct rusage usage;
    (void)getrusage(RUSAGE_CHILDREN, &usage);
#ifdef __APPLE__
    usage.ru_maxrss /= 1024; /* it is in bytes there, and elsewhere in kilobytes */
#endif
    (void)printf("%.6f %.1f\n", best, (double)usage.ru_maxrss / 1024);
    if (code != EXIT_SUCCESS)
        (void)fprintf(stderr, "measure: %s failed\n", argv[4]);
    return code;
}
