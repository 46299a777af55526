/* What every test program shares: its main, and random numbers that can be replayed.
 * BOARDWALK_TEST_SEED picks another seed, and BOARDWALK_TEST_SCALE multiplies the rounds. */
#ifndef BW_TESTS_SUPPORT_H
#define BW_TESTS_SUPPORT_H

#include <check.h>
#include <stdint.h>

#include "boardwalk.h"

/* Follow it with a body that adds to the TCase `tests`. */
#define TEST_SUITE(name)                                                                           \
    static void fill_##name(TCase *tests);                                                         \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        register_suite(#name, fill_##name);                                                        \
    }                                                                                              \
    static void fill_##name(TCase *tests)

void register_suite(const char *name, void (*fill)(TCase *tests));

/* Fresh for each test, as is the random state. */
extern bw_context *test_context;

/* `rounds` times the scale, and at least 1. */
int test_rounds(int rounds);

/* In a loop test, call it with the index: each round then has its own numbers. */
void random_restart(int round);
uint64_t random_word(void);
/* Both bounds are included. */
int64_t random_between(int64_t low, int64_t high);

static inline bool one_in(int64_t odds)
{
    return random_between(1, odds) == 1;
}

/* Up to `bits` bits, with long runs of zeros and ones. */
void random_mpz(mpz_t value, uint64_t bits);

/* Primes, powers and composites, near each size at which the arithmetic changes. Bounded factoring
 * splits them all. */
void awkward_modulus(mpz_t modulus);

/* The product of two primes of 200 bits. */
void unsplittable_modulus(mpz_t modulus);

#define assert_ok(call) assert_status((call), BW_OK)
#define assert_status(call, wanted) check_status((call), (wanted), __FILE__, __LINE__)
#define assert_mpz_eq(got, wanted) check_mpz((got), (wanted), __FILE__, __LINE__)
#define assert_mpz_is(got, digits) check_digits((got), (digits), __FILE__, __LINE__)

void check_status(bw_status got, bw_status wanted, const char *file, int line);
void check_mpz(const mpz_t got, const mpz_t wanted, const char *file, int line);
void check_digits(const mpz_t got, const char *digits, const char *file, int line);

#endif
