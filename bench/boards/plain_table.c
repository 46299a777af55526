/* plain_table WIDTH HEIGHT X Y K: knight's walks from 0,0 to X,Y, as anyone would count them with
 * GMP: two layers of mpz_t, one for each square. */
#include <stdio.h>
#include <stdlib.h>

#include <gmp.h>

static const int LEAPS[8][2] = {{1, 2},  {2, 1},  {-1, 2},  {-2, 1},
                                {1, -2}, {2, -1}, {-1, -2}, {-2, -1}};

static void step(mpz_ptr next, mpz_srcptr now, long width, long height)
{
    for (long y = 0; y < height; y++) {
        for (long x = 0; x < width; x++) {
            mpz_ptr sum = next + y * width + x;
            mpz_set_ui(sum, 0);
            for (int i = 0; i < 8; i++) {
                const long from_x = x + LEAPS[i][0];
                const long from_y = y + LEAPS[i][1];
                if (from_x >= 0 && from_x < width && from_y >= 0 && from_y < height &&
                    mpz_sgn(now + from_y * width + from_x) != 0)
                    mpz_add(sum, sum, now + from_y * width + from_x);
            }
        }
    }
}

int main(int argc, char **argv)
{
    if (argc != 6)
        return 2;
    const long width = strtol(argv[1], NULL, 10);
    const long height = strtol(argv[2], NULL, 10);
    const long end = strtol(argv[4], NULL, 10) * width + strtol(argv[3], NULL, 10);
    const long k = strtol(argv[5], NULL, 10);
    const long squares = width * height;
    mpz_ptr layers = malloc(2 * (size_t)squares * sizeof *layers);
    if (layers == NULL)
        return 3;
    for (long i = 0; i < 2 * squares; i++)
        mpz_init(layers + i);
    mpz_set_ui(layers, 1);
    for (long t = 0; t < k; t++)
        step(layers + (t + 1) % 2 * squares, layers + t % 2 * squares, width, height);
    gmp_printf("%Zd\n", layers + k % 2 * squares + end);
    free(layers);
    return 0;
}
