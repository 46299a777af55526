/* plain_residue WIDTH HEIGHT PRIME [corners]: reads lines "X Y K", and prints the knight's walks
 * from 0,0 modulo the prime. Terms come from a table, Berlekamp-Massey runs once for each end, and
 * FLINT raises x to each K. With "corners" it counts walks of at most K moves to any corner. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include <gmp.h>

#include <flint/nmod.h>
#include <flint/nmod_poly.h>
#include <flint/nmod_vec.h>

static const long JUMPS[8][2] = {{1, 2},  {2, 1},  {-1, 2},  {-2, 1},
                                 {1, -2}, {2, -1}, {-1, -2}, {-2, -1}};

typedef struct {
    long width, height;
    nmod_t prime;
    bool corners;
} board;

typedef struct {
    ulong *terms; /* NULL until this end is asked for */
    nmod_poly_t polynomial, inverse;
} recurrence;

static void step(ulong *next, const ulong *now, const board *b)
{
    for (long y = 0; y < b->height; y++)
        for (long x = 0; x < b->width; x++) {
            ulong sum = 0;
            for (int i = 0; i < 8; i++) {
                const long from_x = x + JUMPS[i][0], from_y = y + JUMPS[i][1];
                if (from_x >= 0 && from_x < b->width && from_y >= 0 && from_y < b->height)
                    sum = nmod_add(sum, now[from_y * b->width + from_x], b->prime);
            }
            next[y * b->width + x] = sum;
        }
}

static ulong add_corners(ulong sum, const ulong *layer, const board *b)
{
    const long last_row = (b->height - 1) * b->width;
    const long corners[] = {0, b->width - 1, last_row, last_row + b->width - 1};
    for (int i = 0; i < 4; i++)
        sum = nmod_add(sum, layer[corners[i]], b->prime);
    return sum;
}

static void find_recurrence(recurrence *found, const board *b, long end)
{
    const long squares = b->width * b->height;
    const long count = 2 * (squares + 1);
    ulong *layers = flint_calloc(2 * (size_t)squares, sizeof(ulong));
    found->terms = flint_calloc((size_t)count, sizeof(ulong));
    layers[0] = 1;
    for (long k = 0; k < count; k++) {
        const ulong *now = layers + k % 2 * squares;
        found->terms[k] =
            b->corners ? add_corners(k == 0 ? 0 : found->terms[k - 1], now, b) : now[end];
        step(layers + (k + 1) % 2 * squares, now, b);
    }
    flint_free(layers);

    nmod_berlekamp_massey_t search;
    nmod_berlekamp_massey_init(search, b->prime.n);
    nmod_berlekamp_massey_add_points(search, found->terms, count);
    nmod_berlekamp_massey_reduce(search);
    nmod_poly_init(found->polynomial, b->prime.n);
    nmod_poly_init(found->inverse, b->prime.n);
    nmod_poly_make_monic(found->polynomial, nmod_berlekamp_massey_V_poly(search));
    nmod_berlekamp_massey_clear(search);
    const slong length = nmod_poly_length(found->polynomial);
    nmod_poly_reverse(found->inverse, found->polynomial, length);
    nmod_poly_inv_series(found->inverse, found->inverse, length);
}

static ulong term(const recurrence *found, ulong k, nmod_t prime)
{
    nmod_poly_t power;
    nmod_poly_init(power, prime.n);
    nmod_poly_powmod_x_ui_preinv(power, k, found->polynomial, found->inverse);
    ulong sum = 0;
    for (slong i = 0; i < power->length; i++)
        sum = nmod_add(sum, nmod_mul(power->coeffs[i], found->terms[i], prime), prime);
    nmod_poly_clear(power);
    return sum;
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        (void)fputs("usage: plain_residue WIDTH HEIGHT PRIME [corners]\n", stderr);
        return 2;
    }
    board b = {.width = strtol(argv[1], NULL, 10),
               .height = strtol(argv[2], NULL, 10),
               .corners = argc > 4};
    nmod_init(&b.prime, strtoul(argv[3], NULL, 10));
    recurrence *ends = flint_calloc((size_t)(b.width * b.height), sizeof(recurrence));
    long x = 0, y = 0;
    ulong k = 0;
    while (scanf("%ld %ld %lu", &x, &y, &k) == 3) {
        recurrence *found = &ends[y * b.width + x];
        if (found->terms == NULL)
            find_recurrence(found, &b, y * b.width + x);
        printf("%lu\n", term(found, k, b.prime));
    }
    return 0;
}
