/* The start-up time of boardwalk's libraries. It names a function of Arb and one of GMP, or the
 * linker might leave them out. */
#include "base/algebra.h"

int main(void)
{
    arb_t ball;
    mpz_t number;
    arb_init(ball);
    arb_clear(ball);
    mpz_init(number);
    mpz_clear(number);
    return 0;
}
