/* The contestant's program for right/down paths modulo 10^9+7: a table of factorials, and a sum
 * over the first blocked square. first_hit N M   reads blocked squares as "X Y" first_hit reads
 * pawn queries with sides up to 10^6 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { PRIME = 1000000007, MOST_SQUARES = 100000, LONGEST_PAWN_SIDE = 1000000 };

typedef struct {
    int64_t x, y;
} square;

static uint32_t *factorials, *inverses;
static square squares[MOST_SQUARES + 1];
static uint64_t clean[MOST_SQUARES + 1];

static void tabulate(uint64_t last)
{
    factorials = malloc((last + 1) * sizeof *factorials);
    inverses = malloc((last + 1) * sizeof *inverses);
    if (factorials == NULL || inverses == NULL)
        exit(EXIT_FAILURE);
    factorials[0] = 1;
    for (uint64_t i = 1; i <= last; i++)
        factorials[i] = factorials[i - 1] * i % PRIME;
    uint64_t inverse = 1;
    for (uint64_t base = factorials[last], power = PRIME - 2; power > 0;
         power /= 2, base = base * base % PRIME)
        inverse = power % 2 == 1 ? inverse * base % PRIME : inverse;
    for (uint64_t i = last + 1; i-- > 0; inverse = inverse * i % PRIME)
        inverses[i] = inverse;
}

static uint64_t paths(int64_t dx, int64_t dy)
{
    return dx < 0 || dy < 0
               ? 0
               : (uint64_t)factorials[dx + dy] * inverses[dx] % PRIME * inverses[dy] % PRIME;
}

static int compare_squares(const void *a, const void *b)
{
    const square *first = a;
    const square *second = b;
    const int64_t difference = first->x != second->x ? first->x - second->x : first->y - second->y;
    return (difference > 0) - (difference < 0);
}

static void print_count(size_t count, square end)
{
    qsort(squares, count, sizeof *squares, compare_squares);
    squares[count] = end;
    for (size_t i = 0; i <= count; i++) {
        clean[i] = paths(squares[i].x, squares[i].y);
        for (size_t j = 0; j < i; j++)
            clean[i] = (clean[i] + (PRIME - clean[j]) * paths(squares[i].x - squares[j].x,
                                                              squares[i].y - squares[j].y)) %
                       PRIME;
    }
    printf("%" PRIu64 "\n", clean[count]);
}

static void answer_pawns(void)
{
    tabulate(2 * LONGEST_PAWN_SIDE);
    square end;
    square horse;
    while (scanf("%" SCNd64 " %" SCNd64 " %" SCNd64 " %" SCNd64, &end.x, &end.y, &horse.x,
                 &horse.y) == 4) {
        size_t count = 0;
        for (int64_t dx = -2; dx <= 2; dx++)
            for (int64_t dy = -2; dy <= 2; dy++) {
                const square hit = {horse.x + dx, horse.y + dy};
                if ((llabs(dx * dy) == 2 || (dx == 0 && dy == 0)) && hit.x >= 0 && hit.y >= 0 &&
                    hit.x <= end.x && hit.y <= end.y)
                    squares[count++] = hit;
            }
        print_count(count, end);
    }
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        answer_pawns();
        return 0;
    }
    const square end = {strtoll(argv[1], NULL, 10), strtoll(argv[2], NULL, 10)};
    size_t count = 0;
    while (count < MOST_SQUARES &&
           scanf("%" SCNd64 " %" SCNd64, &squares[count].x, &squares[count].y) == 2)
        count++;
    tabulate((uint64_t)(end.x + end.y));
    print_count(count, end);
    return 0;
}
