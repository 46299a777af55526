#include "recurrence/modular/quotient.h"

#include "base/memory.h"
#include "tests/modular/samples.h"

enum { MOST_TERMS = 8 };

/* Every list of this many terms is tried. */
static const struct {
    ulong modulus;
    size_t count;
} WORLDS[] = {{2, 8}, {4, 6}, {6, 4}, {8, 4}, {9, 4}, {16, 3}};

static bool rule_holds(const ulong *rule, size_t order, const ulong *terms, size_t count,
                       ulong modulus)
{
    for (size_t n = 0; n + order < count; n++) {
        ulong sum = 0;
        for (size_t i = 0; i < order; i++)
            sum += rule[i] * terms[n + i];
        if (sum % modulus != terms[n + order])
            return false;
    }
    return true;
}

/* Counts in base `modulus`. False when it wraps to zeros. */
static bool next_list(ulong *list, size_t count, ulong modulus)
{
    for (size_t i = 0; i < count; i++)
        if ((list[i] = (list[i] + 1) % modulus) != 0)
            return true;
    return false;
}

static bool some_rule_holds(size_t order, const ulong *terms, size_t count, ulong modulus)
{
    ulong rule[MOST_TERMS] = {0};
    bool holds = false;
    do
        holds = rule_holds(rule, order, terms, count, modulus);
    while (!holds && next_list(rule, order, modulus));
    return holds;
}

START_TEST(every_short_list_gets_a_shortest_rule)
{
    const ulong modulus = WORLDS[_i].modulus;
    const size_t count = WORLDS[_i].count;
    mpz_t view;
    bwi_ring ring;
    bwi_ring_init(&ring, mpz_roinit_n(view, &modulus, 1));
    ulong terms[MOST_TERMS] = {0};
    do {
        BWI_SCOPED(bwi_quotient_clear) bwi_quotient found = {0};
        if (bwi_find_rule(&found, terms, count, &ring, test_context) != BW_OK ||
            !rule_holds(found.rule, found.order, terms, count, modulus) ||
            (found.order > 0 && some_rule_holds(found.order - 1, terms, count, modulus)))
            ck_abort_msg("modulo %lu, at %lu %lu %lu ...", modulus, terms[0], terms[1], terms[2]);
    } while (next_list(terms, count, modulus));
    bwi_ring_clear(&ring);
}
END_TEST

/* p F(n) + p^2 q 3^n modulo p^3 q has order 3. The first error that is not 0 shows p. */
START_TEST(a_modulus_that_resists_factoring_is_split_by_the_terms)
{
    enum { COUNT = 12 };
    mpz_t p, modulus, term, sum;
    mpz_inits(p, modulus, term, sum, NULL);
    mpz_ui_pow_ui(p, 3, 126);
    mpz_nextprime(p, p);
    unsplittable_modulus(modulus);
    mpz_mul(sum, modulus, p);
    mpz_mul(modulus, sum, p);
    bwi_ring ring;
    bwi_ring_init(&ring, modulus);
    ulong *terms = bwi_ring_vector(2 * COUNT, &ring);
    for (ulong n = 0; n < COUNT; n++, mpz_mul_ui(sum, sum, 3)) {
        mpz_fib_ui(term, n);
        mpz_mul(term, term, p);
        mpz_add(term, term, sum);
        bwi_ring_set(terms + n * ring.width, term, &ring);
    }
    bwi_quotient found;
    assert_ok(bwi_find_rule(&found, terms, COUNT, &ring, test_context));
    const size_t order = found.order;
    ck_assert_uint_eq(order, 3);
    for (size_t n = order; n < COUNT; n++) {
        mpz_set_ui(sum, 0);
        for (size_t i = 0; i < order; i++) {
            mpz_set(term, BWI_RING_VIEW(found.rule + i * ring.width, &ring));
            mpz_addmul(sum, term, BWI_RING_VIEW(terms + (n - order + i) * ring.width, &ring));
        }
        mpz_mod(sum, sum, modulus);
        assert_mpz_eq(sum, BWI_RING_VIEW(terms + n * ring.width, &ring));
    }
    bwi_quotient_clear(&found);
    bwi_free(terms);
    bwi_ring_clear(&ring);
    mpz_clears(p, modulus, term, sum, NULL);
}
END_TEST

TEST_SUITE(finder)
{
    tcase_add_loop_test(tests, every_short_list_gets_a_shortest_rule, 0, BWI_LENGTH(WORLDS));
    tcase_add_test(tests, a_modulus_that_resists_factoring_is_split_by_the_terms);
}
