/* flint_charpoly SIDE: the characteristic polynomial of the knight's matrix on a square board. */
#include <stdio.h>
#include <stdlib.h>

#include <gmp.h>

#include <flint/fmpz.h>
#include <flint/fmpz_mat.h>
#include <flint/fmpz_poly.h>

int main(int argc, char **argv)
{
    const long side = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    if (side < 1) {
        (void)fputs("usage: flint_charpoly SIDE\n", stderr);
        return EXIT_FAILURE;
    }
    const long squares = side * side;
    fmpz_mat_t matrix;
    fmpz_mat_init(matrix, squares, squares);
    for (long i = 0; i < squares; i++)
        for (long j = 0; j < squares; j++)
            if (labs((i / side - j / side) * (i % side - j % side)) == 2)
                fmpz_one(fmpz_mat_entry(matrix, i, j));
    fmpz_poly_t polynomial;
    fmpz_poly_init(polynomial);
    fmpz_mat_charpoly(polynomial, matrix);
    fmpz_poly_print_pretty(polynomial, "x");
    (void)putchar('\n');
    fmpz_poly_clear(polynomial);
    fmpz_mat_clear(matrix);
    return EXIT_SUCCESS;
}
