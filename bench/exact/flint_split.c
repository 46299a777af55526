/* flint_split K: the knight's walks from 0,0 to 7,7 on the 9x10 board, for an even K, by the split
 * recurrence in plain FLINT. Two moves are one step, and the last squaring is skipped. */
#include <stdio.h>
#include <stdlib.h>

#include <gmp.h>

#include <flint/flint.h>
#include <flint/fmpq.h>
#include <flint/fmpq_poly.h>
#include <flint/fmpz.h>
#include <flint/fmpz_mat.h>
#include <flint/fmpz_poly.h>
#include <flint/fmpz_poly_factor.h>
#include <flint/fmpz_vec.h>

enum { WIDTH = 9, HEIGHT = 10, SQUARES = WIDTH * HEIGHT, END = 7 * WIDTH + 7 };

/* The generating function of the counts after 0, 2, 4, ... moves. */
static void find_fraction(fmpz_poly_t numerator, fmpz_poly_t denominator)
{
    fmpz_mat_t moves;
    fmpz_mat_t counts;
    fmpz_mat_init(moves, SQUARES, SQUARES);
    fmpz_mat_init(counts, SQUARES, 1);
    for (int i = 0; i < SQUARES; i++)
        for (int j = 0; j < SQUARES; j++)
            fmpz_set_si(fmpz_mat_entry(moves, i, j),
                        abs((i % WIDTH - j % WIDTH) * (i / WIDTH - j / WIDTH)) == 2);
    fmpz_mat_charpoly(denominator, moves);
    fmpz_poly_reverse(denominator, denominator, SQUARES + 1);
    fmpz_poly_deflate(denominator, denominator, 2);
    fmpz_one(fmpz_mat_entry(counts, 0, 0));
    for (int k = 0; k < SQUARES; k++) {
        if (k % 2 == 0)
            fmpz_poly_set_coeff_fmpz(numerator, k / 2, fmpz_mat_entry(counts, END, 0));
        fmpz_mat_mul(counts, moves, counts);
    }
    fmpz_poly_mullow(numerator, numerator, denominator, SQUARES / 2);
    fmpz_mat_clear(moves);
    fmpz_mat_clear(counts);
}

/* The first terms of the partial fraction over a simple factor of the denominator. */
static void expand_share(fmpq_poly_t series, const fmpz_poly_t numerator,
                         const fmpz_poly_t denominator, const fmpz_poly_t factor)
{
    enum { FACTOR, COFACTOR, GCD, INVERSE, UNUSED, COUNT };
    fmpq_poly_t p[COUNT];
    for (int i = 0; i < COUNT; i++)
        fmpq_poly_init(p[i]);
    fmpq_poly_set_fmpz_poly(p[FACTOR], factor);
    fmpq_poly_set_fmpz_poly(p[COFACTOR], denominator);
    fmpq_poly_div(p[COFACTOR], p[COFACTOR], p[FACTOR]);
    fmpq_poly_xgcd(p[GCD], p[INVERSE], p[UNUSED], p[COFACTOR], p[FACTOR]);
    fmpq_poly_set_fmpz_poly(series, numerator);
    fmpq_poly_mul(series, series, p[INVERSE]);
    fmpq_poly_rem(series, series, p[FACTOR]);
    fmpq_poly_div_series(series, series, p[FACTOR], 2 * factor->length);
    for (int i = 0; i < COUNT; i++)
        fmpq_poly_clear(p[i]);
}

static void far_term(fmpq_t term, const fmpq_poly_t series, const fmpz_poly_t factor, ulong n)
{
    fmpz_poly_t modulus;
    fmpz_poly_t power;
    fmpz_t row;
    fmpz_poly_init(modulus);
    fmpz_poly_init(power);
    fmpz_init(row);
    fmpz_poly_reverse(modulus, factor, factor->length);
    fmpz_poly_one(power);
    for (int bit = FLINT_BITS - 1; bit >= 1; bit--) {
        fmpz_poly_sqr(power, power);
        fmpz_poly_shift_left(power, power, (slong)(n >> bit & 1));
        fmpz_poly_rem(power, power, modulus);
    }
    fmpq_zero(term);
    for (slong i = 0; i < power->length; i++) {
        _fmpz_vec_dot(row, power->coeffs, series->coeffs + i + n % 2, power->length);
        fmpz_addmul(fmpq_numref(term), row, power->coeffs + i);
    }
    fmpz_set(fmpq_denref(term), fmpq_poly_denref(series));
    fmpq_canonicalise(term);
    fmpz_poly_clear(modulus);
    fmpz_poly_clear(power);
    fmpz_clear(row);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return EXIT_FAILURE;
    fmpz_poly_t numerator;
    fmpz_poly_t denominator;
    fmpz_poly_factor_t factors;
    fmpq_poly_t series;
    fmpq_t term;
    fmpq_t sum;
    fmpz_poly_init(numerator);
    fmpz_poly_init(denominator);
    fmpz_poly_factor_init(factors);
    fmpq_poly_init(series);
    fmpq_init(term);
    fmpq_init(sum);
    find_fraction(numerator, denominator);
    fmpz_poly_factor(factors, denominator);
    for (slong i = 0; i < factors->num; i++) {
        expand_share(series, numerator, denominator, factors->p + i);
        if (!fmpq_poly_is_zero(series)) {
            far_term(term, series, factors->p + i, (ulong)strtod(argv[1], NULL) / 2);
            fmpq_add(sum, sum, term);
        }
    }
    (void)fmpq_print(sum);
    (void)putchar('\n');
    return EXIT_SUCCESS;
}
