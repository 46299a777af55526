/* Recurrences on unbounded boards: right where they are given, and refused where 2^62 hides a
 * square that matters. */
#include "tests/walk/puzzle.h"

#define FAR (INT64_C(1) << 62)
#define LOW INT64_MIN
#define HIGH INT64_MAX
#define ROW(y)                                                                                     \
    {                                                                                              \
        LOW, HIGH, y, y                                                                            \
    }
#define BY(x, y)                                                                                   \
    {                                                                                              \
        STEP, .dx = (x), .dy = (y)                                                                 \
    }
#define ORIGIN .starts = {1, {{0, 0, 0, 0}}}
#define WAZIR .move_count = 4, .moves = {BY(1, 0), BY(-1, 0), BY(0, 1), BY(0, -1)}
#define RIGHT_OR_UP .move_count = 2, .moves = {BY(1, 0), BY(0, 1)}
#define ONLY(dx, dy) .move_count = 1, .moves = {BY(dx, dy)}

enum { LAST = 14 };

/* Any answer must give the oracle's terms. */
static bw_status study(const puzzle *p)
{
    bw_question *question = puzzle_question(p);
    bw_sequence *sequence = NULL;
    const bw_status status = bw_sequence_new(&sequence, question, NULL, NULL, 0, test_context);
    bw_question_free(question);
    if (status != BW_OK)
        return status;
    bw_context_set_max_memory(test_context, 0); /* the graph is finite */
    bw_recurrence *recurrence = NULL;
    bw_integers *terms = NULL;
    assert_ok(bw_recurrence_new(&recurrence, sequence, test_context));
    assert_ok(bw_recurrence_terms(&terms, recurrence, LAST + 1, test_context));
    mpz_t *counts = new_counts(LAST);
    oracle_counts(counts, p, LAST);
    for (size_t k = 0; k <= LAST; k++)
        assert_mpz_eq(bw_integers_at(terms, k), counts[k]);
    free_counts(counts, LAST);
    bw_integers_free(terms);
    bw_recurrence_free(recurrence);
    bw_sequence_free(sequence);
    return BW_OK;
}

/* clang-format off */
static const puzzle FINITE[] = {
    {ORIGIN, WAZIR},
    {ORIGIN, WAZIR, .rules = BW_AT_MOST},
    {ORIGIN, WAZIR, .end_rule = BW_END_OFF},
    {ORIGIN, WAZIR, .blocked = {2, {ROW(-1), ROW(3)}}},
    {ORIGIN, WAZIR, .blocked = {2, {{-2, -2, LOW, HIGH}, {2, 2, LOW, HIGH}}}},
    {ORIGIN, WAZIR, .blocked = {1, {ROW(-2)}}, .ends = {1, {ROW(2)}}, .rules = BW_FIRST_ARRIVAL},
    {ORIGIN, WAZIR, .unbounded = BW_HALF_PLANE, .blocked = {1, {ROW(3)}}, .end_rule = BW_END_OFF},
    {ORIGIN, WAZIR, .blocked = {4, {ROW(-1), ROW(2), {-1, -1, 0, 1}, {3, 3, 0, 1}}}},
    {.starts = {1, {{0, 2, 0, 1}}}, WAZIR, .end_rule = BW_END_START,
     .blocked = {4, {ROW(-1), ROW(2), {-1, -1, 0, 1}, {3, 3, 0, 1}}}},
    {.starts = {2, {{0, 1, 0, 0}, {7, 7, 2, 2}}}, .move_count = 1, .moves = {{.kind = HORSE}},
     .blocked = {2, {ROW(-1), ROW(4)}}},
    {ORIGIN, WAZIR, .unbounded = BW_QUADRANT, .walls = {1, {{1, 2, 7}}}},
    {ORIGIN, WAZIR, .walls = {3, {{1, 1, 3}, {-2, 1, 1}, {1, -3, 4}}}, .end_rule = BW_END_START},
    {ORIGIN, WAZIR, .sides = {{BW_SIDE_Z, 3}}, .rules = BW_WRAP_Y, .blocked = {1, {ROW(2)}}},
    {ORIGIN, .sides = {{4, BW_SIDE_Z}}, .move_count = 3, .moves = {BY(0, 1), BY(-1, -1), {SLIDE, .dx = 1}}},
    {ORIGIN, RIGHT_OR_UP, .unbounded = BW_QUADRANT},
    {ORIGIN, RIGHT_OR_UP, .ends = {1, {{4, 4, 5, 5}}}, .blocked = {1, {{2, 2, 2, 2}}}},
    {ORIGIN, RIGHT_OR_UP, .ends = {1, {{0, HIGH, 3, 3}}}},
    {ORIGIN, .move_count = 2, .moves = {BY(2, -1), BY(-1, 2)}, .ends = {1, {{4, 4, 4, 4}}}},
};

static const puzzle REFUSED[] = {
    {ORIGIN, WAZIR, .unbounded = BW_HALF_PLANE},
    {ORIGIN, WAZIR, .end_rule = BW_END_START},
    {.starts = {1, {{0, 1, 0, 0}}}, WAZIR, .end_rule = BW_END_START},
    {ORIGIN, WAZIR, .rules = BW_BELOW_DIAGONAL},
    {ORIGIN, WAZIR, .walls = {2, {{1, -1, 2}, {-1, 1, 2}}}},
    /* Stripes that stop, however far away. */
    {ORIGIN, WAZIR, .blocked = {2, {{-FAR, FAR, -1, -1}, ROW(1)}}},
    {ORIGIN, WAZIR, .blocked = {2, {{LOW, HIGH - 1, -1, -1}, ROW(1)}}},
    {ORIGIN, RIGHT_OR_UP, .ends = {1, {{0, FAR, 3, 3}}}},
    /* One square past the clip. */
    {ORIGIN, RIGHT_OR_UP, .blocked = {1, {{FAR + 1, FAR + 1, 0, 0}}}},
    {ORIGIN, ONLY(FAR / 2, 0), .blocked = {1, {{FAR / 2 * 3, FAR / 2 * 3, 0, 0}}}},
    {ORIGIN, ONLY(FAR / 2, 0), .ends = {1, {{FAR / 2 * 3, FAR / 2 * 3, 0, 0}}}},
    {ORIGIN, ONLY(-FAR / 2, 0), .ends = {1, {{LOW, -FAR - 1, 0, 0}}}},
    /* A landing at 2^63. */
    {ORIGIN, ONLY(FAR, 0), .unbounded = BW_QUADRANT, .blocked = {1, {{1, 1, 0, 0}}}},
    {.starts = {1, {{FAR, FAR, 0, 0}}}, ONLY(FAR, 0), .end_rule = BW_END_OFF,
     .blocked = {1, {{FAR + 1, HIGH, LOW, HIGH}}}},
    /* The walk meets the row only past x = 2^63. */
    {ORIGIN, ONLY(1 << 20, 1), .ends = {1, {ROW(FAR / 4)}}},
};
/* clang-format on */

START_TEST(finite_graphs_are_answered)
{
    assert_ok(study(&FINITE[_i]));
}
END_TEST

START_TEST(other_graphs_are_refused)
{
    assert_status(study(&REFUSED[_i]), BW_LIMIT);
}
END_TEST

/* Thick enough that no common move jumps it. */
static void add_walls(puzzle *p, bool is_y)
{
    for (int64_t side = -1; side <= 1; side += 2) {
        const int64_t at = side * random_between(4, 6);
        add_squares(&p->blocked, is_y ? (bw_rectangle){LOW, HIGH, at - 1, at + 1}
                                      : (bw_rectangle){at - 1, at + 1, LOW, HIGH});
    }
}

START_TEST(random_questions_are_right_or_refused)
{
    random_restart(_i);
    int answered = 0;
    while (answered < 8) {
        int last = 0;
        puzzle p = random_puzzle(&last);
        if (p.width > 0)
            continue;
        p.end_in_query = false;
        for (int is_y = 0; is_y < 2; is_y++)
            if (random_between(0, 1) == 0)
                add_walls(&p, is_y);
        /* So that a search that cannot end is soon given up. */
        bw_context_set_max_memory(test_context, 2 << 20);
        const bw_status status = study(&p);
        ck_assert(status == BW_OK || status == BW_LIMIT);
        answered += status == BW_OK;
    }
}
END_TEST

TEST_SUITE(unbounded)
{
    tcase_add_loop_test(tests, finite_graphs_are_answered, 0, sizeof FINITE / sizeof *FINITE);
    tcase_add_loop_test(tests, other_graphs_are_refused, 0, sizeof REFUSED / sizeof *REFUSED);
    tcase_add_loop_test(tests, random_questions_are_right_or_refused, 0, test_rounds(12));
}
