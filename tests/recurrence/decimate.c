#include "tests/recurrence/samples.h"

#include <flint/fmpz_vec.h>

START_TEST(subsequences_match_the_stepped_terms)
{
    for (int round = 0; round < test_rounds(300); round++) {
        random_restart(round);
        bwi_system system;
        random_system(&system, 4);
        const slong every = random_between(1, round % 4 == 0 ? 18 : 6);
        const slong first = random_between(0, round % 3 == 0 ? 150 : 4);
        bwi_linear_recurrence sequence;
        bwi_linear_recurrence_init(&sequence);
        assert_ok(
            bwi_recurrence_find(&sequence, bwi_recurrence_find_plan(&system, 2), test_context));
        assert_ok(bwi_recurrence_decimate(&sequence, &sequence, (uint64_t)every, (uint64_t)first,
                                          test_context));
        const slong count = 2 * (slong)system.states + 4;
        fmpz *terms = stepped_terms(&system, first + every * count);
        for (slong i = 0; i < count; i++)
            fmpz_set(terms + i, terms + first + every * i);
        assert_shortest(&sequence, terms, count);
        _fmpz_vec_clear(terms, first + every * count);
        bwi_linear_recurrence_clear(&sequence);
        bwi_system_clear(&system);
    }
}
END_TEST

START_TEST(polynomial_growth_allows_any_stride)
{
    enum { COUNT = 8 };
    bwi_linear_recurrence squares;
    sequence_from_text(&squares, "-1 3 -3 1", "0 1 4");
    const uint64_t every = UINT64_MAX - (uint64_t)_i;
    assert_ok(bwi_recurrence_decimate(&squares, &squares, every, UINT64_MAX, test_context));
    fmpz *terms = _fmpz_vec_init(COUNT);
    for (slong i = 0; i < COUNT; i++) {
        fmpz_set_ui(terms + i, every);
        fmpz_mul_si(terms + i, terms + i, i);
        fmpz_add_ui(terms + i, terms + i, UINT64_MAX);
        fmpz_mul(terms + i, terms + i, terms + i);
    }
    assert_shortest(&squares, terms, COUNT);
    _fmpz_vec_clear(terms, COUNT);
    bwi_linear_recurrence_clear(&squares);
}
END_TEST

START_TEST(a_far_subsequence_is_refused)
{
    const uint64_t far = UINT64_C(1) << 50;
    bwi_linear_recurrence fibonacci;
    sequence_from_text(&fibonacci, "-1 -1 1", "0 1");
    assert_status(bwi_recurrence_decimate(&fibonacci, &fibonacci, far, 0, test_context), BW_LIMIT);
    assert_status(bwi_recurrence_decimate(&fibonacci, &fibonacci, far + 1, 0, test_context),
                  BW_LIMIT);
    assert_status(bwi_recurrence_decimate(&fibonacci, &fibonacci, 1, far, test_context), BW_LIMIT);
    bwi_linear_recurrence_clear(&fibonacci);
}
END_TEST

TEST_SUITE(decimate)
{
    tcase_add_test(tests, subsequences_match_the_stepped_terms);
    tcase_add_loop_test(tests, polynomial_growth_allows_any_stride, 0, 2);
    tcase_add_test(tests, a_far_subsequence_is_refused);
}
