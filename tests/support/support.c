#include "tests/support/support.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"

enum { MAX_SUITES = 64, HANG_SECONDS = 600, SHOWN_SIZE = 100 };

static struct {
    const char *name;
    void (*fill)(TCase *tests);
} suites[MAX_SUITES];
static size_t suite_count;

static uint64_t seed = 1;
static uint64_t state;
bw_context *test_context;

void register_suite(const char *name, void (*fill)(TCase *tests))
{
    if (suite_count == MAX_SUITES)
        abort();
    suites[suite_count].name = name;
    suites[suite_count++].fill = fill;
}

int test_rounds(int rounds)
{
    const char *scale = getenv("BOARDWALK_TEST_SCALE");
    const int scaled = scale == NULL ? rounds : (int)(rounds * strtod(scale, NULL));
    return scaled < 1 ? 1 : scaled;
}

void random_restart(int round)
{
    state = seed + ((uint64_t)round << 32);
}

uint64_t random_word(void)
{
    return bwi_random_next(&state);
}

int64_t random_between(int64_t low, int64_t high)
{
    const uint64_t span = (uint64_t)high - (uint64_t)low + 1;
    return (int64_t)((uint64_t)low + (span == 0 ? random_word() : random_word() % span));
}

void random_mpz(mpz_t value, uint64_t bits)
{
    gmp_randstate_t generator;
    gmp_randinit_lc_2exp_size(generator, 64);
    gmp_randseed_ui(generator, random_word());
    mpz_rrandomb(value, generator, bits);
    gmp_randclear(generator);
}

/* base^exponent + addend */
static const struct {
    unsigned long base, exponent;
    long addend;
} MODULI[] = {
    {1, 1, 0},    {2, 1, 0},       {3, 1, 0},   {2, 2, 0},   {6, 1, 0},   {2, 3, 0},   {3, 2, 0},
    {6, 4, 0},    {23, 4, 0},      {10, 6, 7},  {10, 9, 0},  {10, 9, 7},  {2, 31, -1}, {2, 31, 0},
    {2, 31, 1},   {2, 32, 0},      {2, 32, -5}, {10, 18, 0}, {2, 61, -1}, {3, 40, 0},  {2, 63, 0},
    {2, 64, -59}, {2, 64, -1},     {2, 64, 0},  {2, 64, 1},  {2, 65, 0},  {10, 30, 0}, {2, 127, -1},
    {2, 128, 0},  {1000003, 7, 0}, {30, 70, 0},
};

void awkward_modulus(mpz_t modulus)
{
    const size_t chosen = (size_t)random_between(0, BWI_LENGTH(MODULI) - 1);
    mpz_t addend;
    mpz_init_set_si(addend, MODULI[chosen].addend);
    mpz_ui_pow_ui(modulus, MODULI[chosen].base, MODULI[chosen].exponent);
    mpz_add(modulus, modulus, addend);
    mpz_clear(addend);
}

void unsplittable_modulus(mpz_t modulus)
{
    mpz_t other;
    mpz_init(other);
    mpz_ui_pow_ui(modulus, 3, 126);
    mpz_ui_pow_ui(other, 7, 71);
    mpz_nextprime(modulus, modulus);
    mpz_nextprime(other, other);
    mpz_mul(modulus, modulus, other);
    mpz_clear(other);
}

/* These call Check only on failure: each of its passing assertions costs a write to a file. */
void check_status(bw_status got, bw_status wanted, const char *file, int line)
{
    if (got != wanted)
        ck_abort_msg("%s:%d: status %d, wanted %d (%s)", file, line, got, wanted,
                     bw_context_message(test_context));
}

void check_mpz(const mpz_t got, const mpz_t wanted, const char *file, int line)
{
    if (mpz_cmp(got, wanted) == 0)
        return;
    char got_text[SHOWN_SIZE];
    char wanted_text[SHOWN_SIZE];
    gmp_snprintf(got_text, sizeof got_text, "%Zd", got);
    gmp_snprintf(wanted_text, sizeof wanted_text, "%Zd", wanted);
    ck_abort_msg("%s:%d: got %s, wanted %s", file, line, got_text, wanted_text);
}

void check_digits(const mpz_t got, const char *digits, const char *file, int line)
{
    mpz_t wanted;
    ck_assert_int_eq(mpz_init_set_str(wanted, digits, 10), 0);
    check_mpz(got, wanted, file, line);
    mpz_clear(wanted);
}

static void set_up(void)
{
    random_restart(0);
    test_context = bw_context_new();
}

static void tear_down(void)
{
    bw_context_free(test_context);
    bw_thread_cleanup();
}

int main(void)
{
    const char *chosen_seed = getenv("BOARDWALK_TEST_SEED");
    if (chosen_seed != NULL)
        seed = strtoull(chosen_seed, NULL, 10);
    (void)printf("BOARDWALK_TEST_SEED=%" PRIu64 "\n", seed);
    (void)fflush(stdout);

    SRunner *runner = srunner_create(NULL);
    for (size_t i = 0; i < suite_count; i++) {
        TCase *tests = tcase_create(suites[i].name);
        tcase_add_checked_fixture(tests, set_up, tear_down);
        tcase_set_timeout(tests, HANG_SECONDS);
        suites[i].fill(tests);
        Suite *suite = suite_create(suites[i].name);
        suite_add_tcase(suite, tests);
        srunner_add_suite(runner, suite);
    }
    srunner_run_all(runner, CK_ENV);
    const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
