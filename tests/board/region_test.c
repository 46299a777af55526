#include "board/region.h"
#include "tests/support/support.h"

enum { SIDE = 12 };

static bw_rectangle random_rectangle(void)
{
    const int64_t x = random_between(-2, SIDE);
    const int64_t y = random_between(-2, SIDE);
    return (bw_rectangle){random_between(0, 9) == 0 ? INT64_MIN : x,
                          random_between(0, 9) == 0 ? INT64_MAX : x + random_between(-1, 4),
                          random_between(0, 9) == 0 ? INT64_MIN : y,
                          random_between(0, 9) == 0 ? INT64_MAX : y + random_between(-1, 4)};
}

static bool any_contains(const bwi_region *region, int64_t x, int64_t y)
{
    for (size_t i = 0; i < region->count; i++)
        if (bwi_rectangle_contains(region->rectangles[i], x, y))
            return true;
    return false;
}

START_TEST(a_tidy_region_holds_the_same_squares_once_each)
{
    const bw_rectangle window = {-3, SIDE + 5, -3, SIDE + 5};
    const bw_rectangle plane = {INT64_MIN, INT64_MAX, INT64_MIN, INT64_MAX};
    for (int round = test_rounds(500); round > 0; round--) {
        const bw_rectangle bounds = round % 2 == 0 ? plane : (bw_rectangle){0, SIDE, 0, SIDE};
        bwi_region given = {0};
        for (int64_t left = random_between(0, 10); left > 0; left--)
            bwi_region_add(&given, random_rectangle());
        bwi_region tidy = bwi_region_copy(&given);
        assert_ok(bwi_region_tidy(&tidy, bounds, test_context));
        double squares = 0;
        for (int64_t y = window.y_min; y <= window.y_max; y++)
            for (int64_t x = window.x_min; x <= window.x_max; x++) {
                const bool held =
                    any_contains(&given, x, y) && bwi_rectangle_contains(bounds, x, y);
                squares += held;
                if (bwi_region_contains(&tidy, x, y) != held)
                    ck_abort_msg("round %d, square %d,%d", round, (int)x, (int)y);
            }
        ck_assert(bwi_region_area(&tidy, window) == squares);
        bwi_region_clear(&given);
        bwi_region_clear(&tidy);
    }
}
END_TEST

START_TEST(the_gaps_of_the_bands_are_the_other_squares)
{
    const bw_rectangle window = {-3, SIDE + 5, -3, SIDE + 5};
    const bw_rectangle plane = {INT64_MIN, INT64_MAX, INT64_MIN, INT64_MAX};
    for (int round = test_rounds(500); round > 0; round--) {
        const bw_rectangle bounds = round % 2 == 0 ? plane : random_rectangle();
        bwi_region region = {0};
        bwi_region gaps = {0};
        for (int64_t left = random_between(0, 10); left > 0; left--)
            bwi_region_add(&region, random_rectangle());
        assert_ok(bwi_region_tidy(&region, plane, test_context));
        bw_rectangle rest = bounds;
        for (bwi_band band; bwi_region_take_band(&band, &region, &rest);)
            for (size_t i = 0; i <= band.count; i++)
                bwi_region_add(&gaps, bwi_band_gap(&band, i));
        double squares = 0;
        for (int64_t y = window.y_min; y <= window.y_max; y++)
            for (int64_t x = window.x_min; x <= window.x_max; x++) {
                const bool is_gap =
                    !any_contains(&region, x, y) && bwi_rectangle_contains(bounds, x, y);
                squares += is_gap;
                if (any_contains(&gaps, x, y) != is_gap)
                    ck_abort_msg("round %d, square %d,%d", round, (int)x, (int)y);
            }
        ck_assert(bwi_region_area(&gaps, window) == squares);
        bwi_region_clear(&region);
        bwi_region_clear(&gaps);
    }
}
END_TEST

START_TEST(a_rectangle_given_square_by_square_becomes_one)
{
    bwi_region region = {0};
    for (int64_t i = 0; i < 30; i++)
        bwi_region_add(&region, bwi_square(i % 5, i / 5));
    assert_ok(bwi_region_tidy(&region, (bw_rectangle){0, 99, 0, 99}, test_context));
    ck_assert_uint_eq(region.count, 1);
    bwi_region_clear(&region);
}
END_TEST

START_TEST(staggered_strips_are_refused_before_they_are_cut)
{
    bwi_region region = {0};
    for (int64_t i = 0; i < 5000; i++)
        bwi_region_add(&region, (bw_rectangle){2 * i, 2 * i, i, i + 5000});
    bw_context_set_max_memory(test_context, 10 << 20);
    assert_status(bwi_region_tidy(&region, (bw_rectangle){0, 99999, 0, 99999}, test_context),
                  BW_LIMIT);
    bwi_region_clear(&region);
}
END_TEST

START_TEST(a_staircase_of_corners_has_a_rectangle_for_each_step)
{
    enum { STEPS = 5000 };
    bwi_region region = {0};
    for (int64_t i = 0; i < STEPS; i++)
        bwi_region_add(&region, (bw_rectangle){INT64_MIN, i, i, INT64_MAX});
    bw_context_set_max_memory(test_context, 10 << 20);
    assert_ok(bwi_region_tidy(&region, (bw_rectangle){0, STEPS, 0, STEPS - 1}, test_context));
    ck_assert_uint_eq(region.count, STEPS);
    for (int64_t i = 0; i < STEPS; i++) {
        const bw_rectangle r = region.rectangles[i];
        ck_assert(r.x_min == 0 && r.x_max == i && r.y_min == i && r.y_max == i);
    }
    bwi_region_clear(&region);
}
END_TEST

TEST_SUITE(region)
{
    tcase_add_test(tests, a_staircase_of_corners_has_a_rectangle_for_each_step);
    tcase_add_test(tests, a_tidy_region_holds_the_same_squares_once_each);
    tcase_add_test(tests, the_gaps_of_the_bands_are_the_other_squares);
    tcase_add_test(tests, a_rectangle_given_square_by_square_becomes_one);
    tcase_add_test(tests, staggered_strips_are_refused_before_they_are_cut);
}
