#include <inttypes.h>

#include "board/question.h"
#include "tests/text/reading.h"

enum { REACH = 2, COMMON_DENOMINATOR = 12, MOST_SIDES = 3 };

/* One side of a relation, times COMMON_DENOMINATOR. */
typedef struct {
    bw_point slopes;
    int64_t constant;
} side;

/* Appends a random multiple of the name, which is empty for the constant, and gives it. */
static int64_t append_term(bwi_string *text, const char *name)
{
    const int64_t top = random_between(1, 5), bottom = random_between(1, 4);
    const bool is_negative = one_in(2);
    append_text(text, is_negative ? "-" : "+");
    if (*name == '\0')
        bwi_string_printf(text, "%" PRId64 "/%" PRId64, top, bottom);
    else if (one_in(3))
        bwi_string_printf(text, "%" PRId64 "%s/%" PRId64, top, name, bottom);
    else if (one_in(2))
        bwi_string_printf(text, "(%" PRId64 "/%" PRId64 ")~%s", top, bottom, name);
    else
        bwi_string_printf(text, "(%s/%" PRId64 ")*(%" PRId64 "+1)", name, bottom, top - 1);
    return (is_negative ? -top : top) * COMMON_DENOMINATOR / bottom;
}

static side append_side(bwi_string *text, size_t dimension)
{
    static const char *const names[][3] = {{"x", "x1", "X"},    {"y", "x2", "x_2"},
                                           {"z", "x3", "Z"},    {"x4", "X4", "x_4"},
                                           {"x5", "X5", "x_5"}, {"x6", "X6", "x_6"}};
    side made = {.constant = one_in(2) ? append_term(text, "") : 0};
    for (int64_t terms = random_between(1, 3); terms > 0; terms--) {
        const int64_t axis = random_between(0, (int64_t)dimension - 1);
        made.slopes.at[axis] += append_term(text, PICK(names[axis]));
    }
    return made;
}

static const struct {
    const char *mark;
    bool holds[3]; /* if the left side is less, equal or greater */
} RELATIONS[] = {{"<", {true, false, false}}, {"<=", {true, true, false}},
                 {"≤", {true, true, false}},  {">", {false, false, true}},
                 {">=", {false, true, true}}, {"≥", {false, true, true}},
                 {"=", {false, true, false}}};

static bwi_i128 value_at(const side *form, const bw_point *square)
{
    return bwi_point_dot(&form->slopes, square) + form->constant;
}

static bool is_kept(const bw_question *question, const bw_point *square)
{
    for (size_t i = 0; i < question->wall_count; i++)
        if (bwi_point_dot(&question->walls[i].normal, square) > question->walls[i].bound)
            return false;
    return true;
}

static void compare_one_chain(void)
{
    const size_t dimension = (size_t)random_between(1, BW_MAX_DIMENSION);
    const int64_t origin = random_between(0, 1), count = random_between(2, MOST_SIDES);
    BWI_SCOPED(bwi_string_clear) bwi_string line = {0};
    bwi_string_printf(&line, "walk 1 --board Z^%zu %s--within=", dimension,
                      origin == 1 ? "--one-based " : "");
    side sides[MOST_SIDES];
    int64_t relations[MOST_SIDES] = {0};
    for (int64_t i = 0; i < count; i++) {
        relations[i] = random_between(0, (int64_t)BWI_LENGTH(RELATIONS) - 1);
        append_text(&line, i > 0 ? RELATIONS[relations[i]].mark : "");
        sides[i] = append_side(&line, dimension);
    }
    BWI_SCOPED(bwi_request_clear) bwi_request request;
    assert_ok(parse_line(&request, line.text, NULL));
    for (int trial = 0; trial < 200; trial++) {
        bw_point square = {0}, written = {0};
        for (size_t axis = 0; axis < dimension; axis++) {
            square.at[axis] = random_between(-REACH, REACH);
            written.at[axis] = square.at[axis] + origin;
        }
        bool holds = true;
        for (int64_t i = 1; i < count; i++) {
            const bwi_i128 gap = value_at(&sides[i - 1], &written) - value_at(&sides[i], &written);
            holds &= RELATIONS[relations[i]].holds[1 + BWI_COMPARE(gap, 0)];
        }
        if (is_kept(request.question, &square) != holds)
            ck_abort_msg("%s", line.text);
    }
}

START_TEST(keeps_the_squares_where_it_holds)
{
    for (int i = 0; i < 500; i++)
        compare_one_chain();
}
END_TEST

TEST_SUITE(within)
{
    tcase_add_test(tests, keeps_the_squares_where_it_holds);
}
