/* The squares within walls, against a scan of them all and against formulas. */
#include "board/question.h"
#include "tests/support/walls.h"

enum { ROUNDS_IN_A_TEST = 500, RADIUS = 20 };

static bw_question *prepared_within(const inequalities *walls)
{
    bw_question *question = bw_question_new();
    bw_question_set_unbounded(question, BW_PLANE);
    keep_within_all(question, walls);
    assert_ok(bwi_question_prepare(question, BW_WALKS, test_context));
    return question;
}

static int64_t random_slope(void)
{
    return random_between(1, 9) * (one_in(2) ? 1 : -1);
}

START_TEST(counts_and_hulls_match_a_scan)
{
    random_restart(_i);
    for (int round = 0; round < ROUNDS_IN_A_TEST; round++) {
        inequalities given = {.count = (size_t)random_between(1, MOST_WALLS)};
        for (size_t i = 0; i < given.count; i++)
            given.at[i] = (inequality){random_slope(), random_slope(), random_between(-20, 60)};
        const bw_rectangle r = {random_between(-RADIUS, 0), random_between(0, RADIUS),
                                random_between(-RADIUS, 0), random_between(0, RADIUS)};
        uint64_t count = 0;
        bw_rectangle hull = BWI_NO_SQUARES;
        for (int64_t y = r.y_min; y <= r.y_max; y++)
            for (int64_t x = r.x_min; x <= r.x_max; x++)
                if (!breaks_any(&given, x, y)) {
                    count++;
                    hull = bwi_hull(hull, bwi_square(x, y));
                }
        bw_question *question = prepared_within(&given);
        const bwi_walls walls = bwi_question_walls(question);
        const bw_rectangle cut = bwi_walls_hull(walls, r);
        const bw_rectangle both = bwi_hull(cut, hull);
        ck_assert(bwi_walls_count(walls, r) == count);
        ck_assert(bwi_rectangle_is_empty(cut) == (count == 0));
        ck_assert(bwi_rectangle_area(both) == bwi_rectangle_area(cut));
        bw_question_free(question);
    }
}
END_TEST

/* A line through opposite corners leaves half of the squares that it misses. */
START_TEST(huge_triangles_are_counted)
{
    const int64_t a = (1 << 30) - 1;
    const int64_t b = 1 << 30;
    const int64_t times = INT64_C(1) << 32;
    bw_question *question = prepared_within(&(inequalities){1, {{-a, b, 0}}});
    const bw_rectangle r = {-b * times, b * times, -a * times, a * times};
    const bwi_u128 all = (2 * (bwi_u128)r.x_max + 1) * (2 * (bwi_u128)r.y_max + 1);
    const bwi_u128 on_line = 2 * (bwi_u128)times + 1;
    ck_assert(bwi_walls_count(bwi_question_walls(question), r) == (all + on_line) / 2);
    bw_question_free(question);
}
END_TEST

START_TEST(walls_have_limits)
{
    bw_question *steep = bw_question_new();
    bw_question *many = bw_question_new();
    bw_question_keep_within(steep, (bw_point){{INT64_MIN, 3}}, 0);
    for (int64_t i = 0; i <= BWI_MAX_WALLS; i++)
        bw_question_keep_within(many, (bw_point){{i, 1}}, 0);
    assert_status(bwi_question_prepare(steep, BW_WALKS, test_context), BW_LIMIT);
    assert_status(bwi_question_prepare(many, BW_WALKS, test_context), BW_LIMIT);
    bw_question_free(steep);
    bw_question_free(many);
}
END_TEST

TEST_SUITE(walls)
{
    tcase_add_loop_test(tests, counts_and_hulls_match_a_scan, 0, test_rounds(2));
    tcase_add_test(tests, huge_triangles_are_counted);
    tcase_add_test(tests, walls_have_limits);
}
