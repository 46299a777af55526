/* measure RUNS INPUT OUTPUT COMMAND...: prints the best wall time in seconds and the highest peak
 * of resident memory in MB. Fails if any run does. */
#include <fcntl.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void)
{
    struct timespec time = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool run_once(double *seconds, const char *input_path, const char *output_path,
                     char *const *command)
{
    /* Opened before the clock starts: truncating a large old answer takes time. */
    const int input = open(input_path, O_RDONLY | O_CLOEXEC);
    const int output = open(output_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    const double start = now();
    const pid_t child = fork();
    if (child == 0) {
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
    return ended && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

int main(int argc, char **argv)
{
    if (argc < 5) {
        (void)fputs("usage: measure RUNS INPUT OUTPUT COMMAND...\n", stderr);
        return EXIT_FAILURE;
    }
    double best = INFINITY;
    for (long runs = strtol(argv[1], NULL, 10); runs > 0; runs--) {
        double seconds = 0;
        if (!run_once(&seconds, argv[2], argv[3], argv + 4)) {
            (void)fprintf(stderr, "measure: %s failed\n", argv[4]);
            return EXIT_FAILURE;
        }
        best = fmin(best, seconds);
    }
    struct rusage usage;
    (void)getrusage(RUSAGE_CHILDREN, &usage);
#ifdef __APPLE__
    usage.ru_maxrss /= 1024; /* it is in bytes there, and elsewhere in kilobytes */
#endif
    (void)printf("%.6f %.1f\n", best, (double)usage.ru_maxrss / 1024);
    return EXIT_SUCCESS;
}
