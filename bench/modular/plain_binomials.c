/* The contestant's program for many binomials modulo 998244353: it reads lines "N M" with
 * N + M <= 10^7, and prints C(N + M, N) from a table of factorials. */
#include <inttypes.h>
#include <stdio.h>

enum { PRIME = 998244353, LAST = 10000000 };

static uint32_t factorials[LAST + 1], inverses[LAST + 1];

int main(void)
{
    factorials[0] = 1;
    for (uint64_t i = 1; i <= LAST; i++)
        factorials[i] = (uint32_t)(factorials[i - 1] * i % PRIME);
    uint64_t inverse = 1;
    for (uint64_t base = factorials[LAST], power = PRIME - 2; power > 0;
         power /= 2, base = base * base % PRIME)
        inverse = power % 2 == 1 ? inverse * base % PRIME : inverse;
    for (uint64_t i = LAST + 1; i-- > 0; inverse = inverse * i % PRIME)
        inverses[i] = (uint32_t)inverse;
    uint32_t n = 0;
    uint32_t m = 0;
    while (scanf("%" SCNu32 " %" SCNu32, &n, &m) == 2)
        printf("%" PRIu64 "\n",
               (uint64_t)factorials[n + m] * inverses[n] % PRIME * inverses[m] % PRIME);
    return 0;
}
