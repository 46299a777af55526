/* flint_matrix X Y K: knight's walks from 0,0 to X,Y on the 9x10 board, by FLINT's matrix power. */
#include <stdio.h>
#include <stdlib.h>

#include <gmp.h>

#include <flint/fmpz.h>
#include <flint/fmpz_mat.h>

enum { WIDTH = 9, SQUARES = 90 };

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    fmpz_mat_t matrix;
    fmpz_mat_init(matrix, SQUARES, SQUARES);
    for (int i = 0; i < SQUARES; i++)
        for (int j = 0; j < SQUARES; j++)
            if (abs((i % WIDTH - j % WIDTH) * (i / WIDTH - j / WIDTH)) == 2)
                fmpz_one(fmpz_mat_entry(matrix, i, j));
    fmpz_mat_pow(matrix, matrix, strtoul(argv[3], NULL, 10));
    fmpz_print(
        fmpz_mat_entry(matrix, 0, strtol(argv[2], NULL, 10) * WIDTH + strtol(argv[1], NULL, 10)));
    printf("\n");
    fmpz_mat_clear(matrix);
    return 0;
}
