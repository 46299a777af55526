/* What a user would write: plain_table N M MODULUS DX,DY... counts the paths from 0,0 to N,M by
 * steps that never go back. The modulus is below 2^31. Each line of input is "Y LOW HIGH", and
 * leaves row Y only those columns. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 256 };

typedef struct {
    long low, high;
} columns;

static long n, m, steps, dx[MOST_STEPS], dy[MOST_STEPS];
static uint32_t modulus;

/* One row, in place. */
static uint32_t right_and_down(uint32_t *row, const columns *open)
{
    row[0] = 1;
    for (long y = 0; y <= m; y++) {
        uint32_t count = 0;
        for (long x = open[y].low; x <= open[y].high; x++) {
            count += row[x];
            row[x] = count = count >= modulus ? count - modulus : count;
        }
    }
    return row[n];
}

static uint32_t any_steps(uint32_t *rows, long kept, const columns *open)
{
    for (long y = 0; y <= m; y++) {
        uint32_t *row = rows + y % kept * (n + 1);
        const uint32_t *from[MOST_STEPS];
        for (long i = 0; i < steps; i++)
            from[i] = dy[i] <= y ? rows + (y - dy[i]) % kept * (n + 1) : NULL;
        memset(row, 0, (size_t)(n + 1) * sizeof *row);
        for (long x = open[y].low; x <= open[y].high; x++) {
            uint64_t count = x == 0 && y == 0;
            for (long i = 0; i < steps; i++)
                if (from[i] != NULL && dx[i] <= x)
                    count += from[i][x - dx[i]];
            row[x] = (uint32_t)(count % modulus);
        }
    }
    return rows[m % kept * (n + 1) + n];
}

int main(int argc, char **argv)
{
    if (argc < 4 || argc > 4 + MOST_STEPS)
        return 2;
    n = strtol(argv[1], NULL, 10);
    m = strtol(argv[2], NULL, 10);
    modulus = (uint32_t)strtol(argv[3], NULL, 10);
    long kept = 1;
    for (char *rest = NULL; steps < argc - 4; steps++) {
        dx[steps] = strtol(argv[4 + steps], &rest, 10);
        dy[steps] = strtol(rest + 1, NULL, 10);
        kept = dy[steps] < kept ? kept : dy[steps] + 1;
    }
    columns *open = calloc((size_t)m + 1, sizeof *open);
    uint32_t *rows = calloc((size_t)(kept * (n + 1)), sizeof *rows);
    if (open == NULL || rows == NULL)
        abort();
    for (long y = 0; y <= m; y++)
        open[y] = (columns){0, n};
    for (char line[80], *rest = NULL; fgets(line, sizeof line, stdin) != NULL;) {
        columns *row = &open[strtol(line, &rest, 10)];
        row->low = strtol(rest, &rest, 10);
        row->high = strtol(rest, NULL, 10);
    }
    printf("%u\n", steps == 0 ? right_and_down(rows, open) : any_steps(rows, kept, open));
    free(open);
    free(rows);
    return 0;
}
