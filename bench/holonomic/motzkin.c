/* motzkin N: the Motzkin number N modulo 10^9 + 7, for N below 10^9, by a loop over its recurrence.
 * With a(n) = M(n) (n + 2)! / 2, that is a(n) = (2n + 1) a(n - 1) + 3 (n^2 - 1) a(n - 2), so only
 * one inverse is taken. The modulus is a constant, which the compiler divides by multiplying. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define PRIME UINT64_C(1000000007)

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    const uint64_t last = strtoull(argv[1], NULL, 10);
    uint64_t before = 0, term = 1, denominator = 1;
    for (uint64_t n = 1; n <= last; n++) {
        const uint64_t next = ((2 * n + 1) * term + 3 * (n * n - 1) % PRIME * before) % PRIME;
        before = term;
        term = next;
        denominator = denominator * (n + 2) % PRIME;
    }
    for (uint64_t exponent = PRIME - 2; exponent > 0; exponent /= 2) {
        if (exponent % 2 == 1)
            term = term * denominator % PRIME;
        denominator = denominator * denominator % PRIME;
    }
    printf("%" PRIu64 "\n", term);
    return 0;
}
