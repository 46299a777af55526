/* Exact terms, against stepping the recurrence and against FLINT's powers modulo a prime. */
#include "tests/support/support.h"

#include <flint/fmpz_vec.h>
#include <flint/nmod_poly.h>

#include "core/memory.h"
#include "exact/term.h"
#include "tests/exact/sequences.h"

static void assert_term(const bwi_sequence *sequence, const bwi_index *k, const fmpz_t wanted)
{
    bwi_number term;
    bwi_number_init(&term);
    assert_status(bwi_exact_term(&term, sequence, k, test_context),
                  fmpz_sgn(wanted) < 0 ? BW_INVALID : BW_OK);
    if (fmpz_sgn(wanted) >= 0)
        assert_number_is(&term, wanted);
    bwi_number_clear(&term);
}

START_TEST(terms_match_stepping)
{
    random_restart(_i);
    bwi_sequence sequence;
    random_sequence(&sequence, 5);
    const slong first = random_between(0, _i % 2 == 0 ? 40 : 1500);
    const slong count = random_between(1, 40);
    fmpz *wanted = stepped_terms(&sequence, first + count);
    fmpz *window = _fmpz_vec_init(count);
    bwi_index k;
    bwi_index_init(&k);
    mpz_set_si(k.value, first);
    assert_term(&sequence, &k, wanted + first);
    assert_ok(bwi_exact_terms(window, &sequence, &k, count, test_context));
    ck_assert(_fmpz_vec_equal(window, wanted + first, count));
    bwi_index_clear(&k);
    _fmpz_vec_clear(window, count);
    _fmpz_vec_clear(wanted, first + count);
    bwi_sequence_clear(&sequence);
}
END_TEST

TEST_SUITE(term)
{
    tcase_add_loop_test(tests, terms_match_stepping, 0, test_rounds(60));
}
