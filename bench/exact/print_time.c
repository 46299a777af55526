/* print_time RUNS < NUMBER: the best time, in seconds, that mpz_get_str takes on the number. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <gmp.h>

#include "bench/exact/clock.h"

int main(int argc, char **argv)
{
    mpz_t number;
    mpz_init(number);
    if (argc != 2 || mpz_inp_str(number, stdin, 10) == 0) {
        (void)fputs("usage: print_time RUNS < NUMBER\n", stderr);
        return EXIT_FAILURE;
    }
    double best = INFINITY;
    for (long runs = strtol(argv[1], NULL, 10); runs > 0; runs--) {
        const double start = now();
        char *text = mpz_get_str(NULL, 10, number);
        best = fmin(best, now() - start);
        free(text);
    }
    mpz_clear(number);
    (void)printf("%.6f\n", best);
    return EXIT_SUCCESS;
}
