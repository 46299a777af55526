#ifndef BW_TESTS_PATHS_ROUTES_H
#define BW_TESTS_PATHS_ROUTES_H

#include "tests/paths/puzzle.h"
#include "tests/support/methods.h"

/* Fails unless a call gave `wanted`. */
void check_value(const char *route, bw_status status, const mpz_t got, const mpz_t wanted,
                 const puzzle *asked);

/* A prime, a prime power or a product of them, of one word or several. */
void random_modulus(mpz_t modulus);

/* Runs every method that applies, and every way within one, whatever the planner would take. Each
 * is checked against the count. */
void check_every_route(method_tally *tally, const puzzle *asked, const mpz_t count,
                       const mpz_t modulus);

#endif
