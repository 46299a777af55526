/* The floor for a batch: reads each pawn query with scanf, and prints one number with printf. */
#include <inttypes.h>
#include <stdio.h>

int main(void)
{
    const int64_t modulus = 1000000007;
    int64_t n = 0;
    int64_t m = 0;
    int64_t x = 0;
    int64_t y = 0;
    while (scanf("%" SCNd64 " %" SCNd64 " %" SCNd64 " %" SCNd64, &n, &m, &x, &y) == 4)
        printf("%" PRId64 "\n", (n * m + x * y) % modulus);
    return 0;
}
