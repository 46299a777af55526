/* The baselines, by GMP and FLINT. Each prints one residue modulo M.
 *
 *   peer fibonacci K M              mpz_fib_ui
 *   peer halving K M ORDER < LISTS  Bostan-Mori, from a signature and then the initial terms
 *   peer power K M SIDE < MATRIX    row 0, column 1 of nmod_mat_pow
 *   peer reduce 0 M < NUMBER        a decimal number of any length */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gmp.h>

#include <flint/nmod.h>
#include <flint/nmod_mat.h>
#include <flint/nmod_poly.h>

static ulong next_number(void)
{
    char word[32];
    if (scanf("%31s", word) != 1)
        exit(EXIT_FAILURE);
    return strtoul(word, NULL, 10);
}

static ulong fibonacci(ulong k, nmod_t m)
{
    mpz_t number;
    mpz_init(number);
    mpz_fib_ui(number, k);
    const ulong residue = mpz_fdiv_ui(number, m.n);
    mpz_clear(number);
    return residue;
}

/* Keeps every other coefficient from `first` on, but none past x^k. */
static void keep_half(nmod_poly_t poly, slong first, ulong k)
{
    slong length = 0;
    for (slong i = first; i < poly->length && (ulong)length <= k; i += 2)
        poly->coeffs[length++] = poly->coeffs[i];
    nmod_poly_truncate(poly, length);
}

static ulong halving(ulong k, nmod_t m, slong order)
{
    nmod_poly_t p, q, mirrored;
    nmod_poly_init(p, m.n);
    nmod_poly_init(q, m.n);
    nmod_poly_init(mirrored, m.n);
    nmod_poly_one(q);
    for (slong i = 1; i <= order; i++)
        nmod_poly_set_coeff_ui(q, i, nmod_neg(next_number(), m));
    for (slong i = 0; i < order; i++)
        nmod_poly_set_coeff_ui(p, i, next_number());
    nmod_poly_mullow(p, p, q, order);
    for (; k > 0; k /= 2) {
        nmod_poly_set(mirrored, q);
        for (slong i = 1; i < q->length; i += 2)
            mirrored->coeffs[i] = nmod_neg(q->coeffs[i], m);
        nmod_poly_mul(p, p, mirrored);
        nmod_poly_mul(q, q, mirrored);
        keep_half(p, (slong)(k % 2), k / 2);
        keep_half(q, 0, k / 2);
    }
    const ulong term = nmod_poly_get_coeff_ui(p, 0);
    nmod_poly_clear(p);
    nmod_poly_clear(q);
    nmod_poly_clear(mirrored);
    return term;
}

static ulong power(ulong k, nmod_t m, slong side)
{
    nmod_mat_t matrix, result;
    nmod_mat_init(matrix, side, side, m.n);
    nmod_mat_init(result, side, side, m.n);
    for (slong i = 0; i < side; i++)
        for (slong j = 0; j < side; j++)
            nmod_mat_entry(matrix, i, j) = next_number();
    nmod_mat_pow(result, matrix, k);
    const ulong entry = nmod_mat_entry(result, 0, 1);
    nmod_mat_clear(matrix);
    nmod_mat_clear(result);
    return entry;
}

/* For M below 2^60. */
static ulong reduce(nmod_t m)
{
    ulong residue = 0;
    for (int c = getchar_unlocked(); c >= '0' && c <= '9'; c = getchar_unlocked())
        residue = (10 * residue + (ulong)(c - '0')) % m.n;
    return residue;
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        (void)fputs("usage: peer fibonacci|halving|power|reduce K M [SIZE]\n", stderr);
        return EXIT_FAILURE;
    }
    const ulong k = strtoul(argv[2], NULL, 10);
    const slong size = argc > 4 ? strtol(argv[4], NULL, 10) : 0;
    nmod_t m;
    nmod_init(&m, strtoul(argv[3], NULL, 10));
    (void)printf("%lu\n", strcmp(argv[1], "fibonacci") == 0 ? fibonacci(k, m)
                          : strcmp(argv[1], "halving") == 0 ? halving(k, m, size)
                          : strcmp(argv[1], "power") == 0   ? power(k, m, size)
                                                            : reduce(m));
    return EXIT_SUCCESS;
}
