/* Questions in three to six dimensions, through the public interface: against the plain table of
 * fractions, and against boards of two dimensions that they hold as a face. */
#include "api/counter.h"
#include "tests/lattice/oracle.h"
#include "tests/support/methods.h"

enum { MOST_PARTS = 24, MOST_WALLS = 2, LENGTHS = 6 };

typedef struct {
    bw_part kind;
    bw_box box;
    slong numerator;
    ulong denominator;
} part;

/* All that the calls are told. */
typedef struct {
    bw_family family;
    uint32_t dimension, wraps, rules;
    bool has_sides, has_end, is_weighted;
    bw_point sides, end;
    bw_end_rule end_rule;
    part parts[MOST_PARTS];
    size_t count, wall_count;
    bwi_wall walls[MOST_WALLS];
} problem;

static bw_box random_box(const problem *p, int64_t low, int64_t high, bool may_be_open)
{
    bw_box box = {.low = random_point(p->dimension, low, high)};
    box.high = box.low;
    const bool is_square = one_in(2);
    for (size_t axis = 0; axis < p->dimension && !is_square; axis++) {
        box.high.at[axis] += random_between(0, 1);
        if (may_be_open && one_in(2))
            box.high.at[axis] = INT64_MAX;
        if (may_be_open && one_in(2))
            box.low.at[axis] = INT64_MIN;
    }
    return box;
}

static void add_part(problem *p, bw_part kind, bw_box box)
{
    const bool has_weight = p->is_weighted && kind <= BW_SLIDES && one_in(2);
    const bool is_random = (p->rules & (BW_RANDOM_ALL | BW_RANDOM_LEGAL)) != 0;
    p->parts[p->count++] = (part){kind, box, has_weight ? random_between(is_random ? 0 : -2, 3) : 1,
                                  has_weight ? (ulong)random_between(1, 3) : 1};
}

/* Sparse ones, so that walks can stay on a small board. */
static void add_random_moves(problem *p, bool may_slide, bool may_overlap)
{
    for (int64_t left = random_between(2, 7); left > 0; left--) {
        bw_point by = {{0}};
        for (int64_t parts = random_between(1, 2); parts > 0; parts--)
            by.at[random_between(0, p->dimension - 1)] =
                (one_in(p->family == BW_PATHS ? 7 : 2) ? -1 : 1) * (one_in(5) ? 2 : 1);
        bool is_new = true;
        for (size_t i = 0; i < p->count && !may_overlap; i++)
            is_new &= !bwi_points_along(&(bool){false}, &p->parts[i].box.low, &by);
        if (is_new)
            add_part(p, may_slide && one_in(2) ? BW_SLIDES : BW_STEPS, (bw_box){by, by});
    }
}

static void add_random_squares(problem *p)
{
    const int64_t far = p->dimension > 3 ? 1 : 2;
    for (int64_t left = one_in(2) ? random_between(1, 3) : 0; left > 0; left--)
        add_part(p, BW_BLOCKED, random_box(p, 0, far + 1, true));
    for (int64_t left = one_in(2) ? random_between(1, 2) : 0; left > 0; left--)
        add_part(p, BW_STARTS, random_box(p, 0, 1, false));
    const int64_t ending = random_between(0, 6);
    p->has_end = ending < 2 || (p->family == BW_PATHS && ending > 3);
    p->end = random_point(p->dimension, p->family == BW_PATHS, far + (p->family == BW_PATHS));
    for (int64_t left = ending == 2 || ending == 3 ? random_between(1, 3) : 0; left > 0; left--)
        add_part(p, BW_ENDS, random_box(p, 0, far, true));
    if (ending == 4)
        p->end_rule = BW_END_OFF;
    if (ending == 5 && p->family == BW_WALKS)
        p->end_rule = BW_END_START;
    for (; p->wall_count < MOST_WALLS && one_in(4); p->wall_count++)
        p->walls[p->wall_count] =
            (bwi_wall){random_point(p->dimension, -1, 2), random_between(0, 6)};
}

static problem random_problem(uint32_t dimension, bool may_overlap)
{
    problem p = {.family = one_in(3) ? BW_PATHS : BW_WALKS, .dimension = dimension};
    const bool is_walk = p.family == BW_WALKS, is_open = one_in(3);
    p.has_sides = is_walk || one_in(2);
    p.sides = random_point(dimension, 2, dimension > 3 ? 3 : 5);
    for (size_t axis = 0; axis < dimension; axis++)
        if (is_open && !one_in(3))
            p.sides.at[axis] = one_in(2) ? BW_SIDE_Z : BW_SIDE_N;
        else if (one_in(is_walk ? 6 : 20))
            p.wraps |= 1U << axis;
    const uint32_t rules[] = {BW_FREE_START, BW_RANDOM_ALL, BW_RANDOM_LEGAL, BW_BELOW_DIAGONAL,
                              BW_FROM_ANY,   BW_AT_MOST,    BW_FIRST_ARRIVAL};
    for (size_t i = 0; i < BWI_LENGTH(rules) - (is_walk ? 0 : 2); i++)
        p.rules |= one_in(rules[i] == BW_FROM_ANY ? 14 : 7) ? rules[i] : 0;
    p.is_weighted = one_in(3);
    add_random_moves(&p, one_in(4) && (may_overlap || p.wraps == 0), may_overlap);
    add_random_squares(&p);
    return p;
}

static bw_status open_counter(bw_counter **counter, const problem *p)
{
    bw_question *question = bw_question_new_in(p->dimension);
    if (p->has_sides)
        bw_question_set_sides(question, p->sides);
    for (uint32_t axis = 0; axis < p->dimension; axis++)
        if ((p->wraps >> axis & 1) != 0)
            bw_question_wrap(question, axis);
    bw_question_add_rules(question, p->rules);
    bw_question_set_end_rule(question, p->end_rule);
    BWI_TEMPORARY(mpq, weight);
    for (const part *at = p->parts; at < p->parts + p->count; at++) {
        mpq_set_si(weight, at->numerator, at->denominator);
        mpq_canonicalize(weight);
        bw_question_add_box(question, at->kind, at->box, weight);
    }
    for (size_t i = 0; i < p->wall_count; i++)
        bw_question_keep_within(question, p->walls[i].normal, p->walls[i].bound);
    const bw_status status =
        bw_counter_new(counter, p->family, question, BW_FORM_EXACT, NULL, test_context);
    bw_question_free(question);
    return status;
}

static bw_query query_of(const problem *p, uint64_t k)
{
    bw_query query = bwi_query_copy(NULL);
    mpz_set_ui(query.length.value, p->family == BW_WALKS ? k : 0);
    if (p->has_end)
        bw_query_set_end_point(&query, p->end);
    return query;
}

/* Whatever is given as answers, in order. */
typedef struct {
    struct {
        bw_point square;
        fmpq value;
    } * at;
    size_t count, capacity;
} answers;

static void answers_clear(answers *list)
{
    for (size_t i = 0; i < list->count; i++)
        fmpq_clear(&list->at[i].value);
    bwi_free(list->at);
}

static bool keep_term(void *data, uint64_t position, const bw_answer *answer)
{
    answers *list = data;
    BWI_TEMPORARY(mpq, value);
    assert_ok(bw_answer_get_mpq(value, answer, test_context));
    BWI_APPEND(list->at, list->count, list->capacity).square = (bw_point){{(int64_t)position}};
    fmpq_init(&list->at[list->count - 1].value);
    fmpq_set_mpq(&list->at[list->count - 1].value, value);
    return true;
}

/* Tables differ in which zeros they list. */
static bool keep_cell(void *data, bw_point square, bool blocked, const bw_answer *answer)
{
    answers *list = data;
    keep_term(data, 0, answer);
    list->at[list->count - 1].square = square;
    list->count -= blocked || fmpq_is_zero(&list->at[list->count - 1].value);
    return true;
}

static bw_status keep_count(answers *list, bw_counter *counter, const bw_query *query)
{
    BWI_SCOPED(bwi_answer_clear) bw_answer answer = bwi_answer_zero();
    BWI_TRY(bw_count(&answer, counter, query, test_context));
    keep_term(list, 0, &answer);
    return BW_OK;
}

/* ---- Against the plain table ---- */

/* Where the paths are finitely many, those of these problems stay within so much of 0. */
enum { PATH_ROOM = 60 };

static bw_box board_of(const problem *p, bool has_ends)
{
    bw_box board = {{{0}}, {{0}}};
    const int64_t far = p->family == BW_PATHS ? PATH_ROOM : 1000;
    for (size_t axis = 0; axis < p->dimension; axis++) {
        const int64_t side = p->has_sides ? p->sides.at[axis]
                             : has_ends   ? BW_SIDE_N
                                          : p->end.at[axis] + 1;
        board.low.at[axis] = side == BW_SIDE_Z ? -far : 0;
        board.high.at[axis] = side < 0 ? far : side - 1;
    }
    return board;
}

/* Lists the starts one by one, which makes them disjoint. */
static void set_starts(bwi_lattice *lattice, const problem *p, bwi_boxes *given)
{
    if (given->count == 0)
        bwi_boxes_add(given,
                      (p->rules & BW_FROM_ANY) != 0 ? lattice->board : (bw_box){{{0}}, {{0}}});
    for (size_t i = 0; i < given->count; i++) {
        const bw_box box = bwi_box_intersect(given->at[i], lattice->board);
        bw_point at = box.low;
        for (bool goes_on = !bwi_box_is_empty(&box); goes_on; goes_on = bwi_box_next(&at, &box))
            if ((lattice->free_start || bwi_lattice_is_free(lattice, &at)) &&
                !bwi_boxes_contain(&(bwi_boxes){given->at, i, 0}, &at))
                bwi_boxes_add(&lattice->starts, (bw_box){at, at});
    }
    if ((p->rules & (BW_RANDOM_ALL | BW_RANDOM_LEGAL)) != 0 && lattice->starts.count > 0)
        fmpq_set_si(&lattice->start_weight, 1, lattice->starts.count);
    bwi_free(given->at);
}

static void set_moves(bwi_lattice *lattice, const problem *p)
{
    BWI_TEMPORARY(fmpq, total);
    BWI_TEMPORARY(fmpq, weight);
    for (int pass = 0; pass < 2; pass++)
        for (const part *at = p->parts; at < p->parts + p->count && at->kind <= BW_SLIDES; at++) {
            fmpq_set_si(weight, at->numerator, at->denominator);
            if (pass == 0)
                fmpq_add(total, total, weight);
            if (pass == 0 || at->numerator == 0)
                continue;
            if ((p->rules & BW_RANDOM_ALL) != 0)
                fmpq_div(weight, weight, total);
            add_lattice_move(lattice, at->box.low, at->kind == BW_SLIDES, fmpz_get_si(&weight->num),
                             fmpz_get_ui(&weight->den));
        }
}

static void make_lattice(bwi_lattice *lattice, const problem *p)
{
    bwi_lattice_init(lattice, p->dimension);
    bwi_boxes starts = {0};
    for (const part *at = p->parts; at < p->parts + p->count; at++)
        if (at->kind >= BW_BLOCKED)
            bwi_boxes_add(at->kind == BW_BLOCKED  ? &lattice->blocked
                          : at->kind == BW_STARTS ? &starts
                                                  : &lattice->ends,
                          at->box);
    lattice->board = board_of(p, lattice->ends.count > 0);
    lattice->wraps = p->wraps;
    lattice->walls = bwi_new(MOST_WALLS + 1, sizeof(bwi_wall));
    memcpy(lattice->walls, p->walls, sizeof p->walls);
    lattice->walls[p->wall_count] = (bwi_wall){{{-1, 1}}, 0};
    lattice->wall_count = p->wall_count + ((p->rules & BW_BELOW_DIAGONAL) != 0);
    lattice->is_paths = p->family == BW_PATHS;
    lattice->at_most = (p->rules & BW_AT_MOST) != 0;
    lattice->first_arrival = (p->rules & BW_FIRST_ARRIVAL) != 0;
    lattice->draws_legal = (p->rules & BW_RANDOM_LEGAL) != 0;
    lattice->free_start = (p->rules & (BW_FREE_START | BW_FROM_ANY)) == BW_FREE_START;
    lattice->closed = p->end_rule == BW_END_START;
    lattice->leaves = p->end_rule == BW_END_OFF;
    lattice->ends_anywhere = lattice->ends.count == 0 && !p->has_end && p->end_rule == BW_END_ANY;
    if (lattice->ends.count == 0)
        bwi_boxes_add(&lattice->ends, p->has_end ? (bw_box){p->end, p->end} : lattice->board);
    set_starts(lattice, p, &starts);
    set_moves(lattice, p);
}

/* The plain table would follow paths on an open board a long way. */
static bool is_small(const problem *p)
{
    bool has_ends = false;
    for (size_t i = 0; i < p->count; i++)
        has_ends |= p->parts[i].kind == BW_ENDS;
    const bw_box board = board_of(p, has_ends);
    for (size_t axis = 0; axis < p->dimension && p->family == BW_PATHS; axis++)
        if (p->end_rule == BW_END_OFF && board.high.at[axis] == PATH_ROOM)
            return false; /* they would leave its room */
    const double most = (p->rules & BW_FROM_ANY) != 0 ? 100
                        : p->family == BW_PATHS       ? 2000
                                                      : INFINITY;
    return bwi_box_volume(&board) <= most;
}

static void check_routes(method_tally *tally, bw_counter *counter, const problem *p, uint64_t k,
                         const fmpq *expected, int round)
{
    BWI_SCOPED(bwi_query_clear) bw_query query = query_of(p, k);
    for (bw_algorithm algorithm = 0; algorithm <= BW_ALGORITHM_RECURRENCE; algorithm++) {
        bw_context_set_algorithm(test_context, algorithm);
        bw_context_set_cross_check(test_context, algorithm == BW_ALGORITHM_AUTO);
        bw_context_set_max_seconds(test_context, algorithm <= BW_ALGORITHM_DP ? 10 : 0.01);
        BWI_SCOPED(answers_clear) answers got = {0};
        const bw_status status = keep_count(&got, counter, &query);
        ck_assert_msg(status == BW_OK ? fmpq_equal(&got.at->value, expected)
                                      : status <= BW_LIMIT && algorithm > BW_ALGORITHM_DP,
                      "round %d, algorithm %d, status %d: %s", round, algorithm, status,
                      bw_context_message(test_context));
    }
    bw_context_set_algorithm(test_context, BW_ALGORITHM_AUTO);
    bw_context_set_max_seconds(test_context, 10);
    if (!bwi_question_is_plain(counter->prepared.question))
        return;
    BWI_TEMPORARY(mpz, count);
    BWI_TEMPORARY(mpz, modulus);
    fmpz_get_mpz(count, &expected->num);
    awkward_modulus(modulus);
    char label[32];
    (void)snprintf(label, sizeof label, "round %d", round);
    check_every_method(tally, counter, &query, count, modulus, label);
}

/* The counts of a range of paths, whose default board grows with the end. */
static void count_along(fmpq *expected, problem p, bw_point stride)
{
    for (size_t i = 0; i < LENGTHS; i++, p.end = bwi_point_add(p.end, 1, stride)) {
        BWI_SCOPED(bwi_lattice_clear) bwi_lattice lattice;
        make_lattice(&lattice, &p);
        plain_lattice_counts(expected + i, &lattice, 1);
    }
}

static void check_range(bw_counter *counter, const problem *p, fmpq *expected, int round)
{
    BWI_SCOPED(bwi_query_clear) bw_query first = query_of(p, 0);
    BWI_SCOPED(bwi_query_clear) bw_query stride = bwi_query_copy(NULL);
    mpz_set_ui(stride.length.value, p->family == BW_WALKS);
    if (p->family == BW_PATHS) {
        bw_query_set_end_point(&stride, random_point(FLINT_MIN(p->dimension, 3), 0, 1));
        count_along(expected, *p, bwi_query_end(&stride));
    }
    for (bw_algorithm algorithm = BW_ALGORITHM_DP; algorithm <= BW_ALGORITHM_RECURRENCE;
         algorithm++) {
        bw_context_set_algorithm(test_context, algorithm);
        bw_context_set_max_seconds(test_context, algorithm == BW_ALGORITHM_DP ? 10 : 0.01);
        BWI_SCOPED(answers_clear) answers got = {0};
        const bw_status status =
            bw_count_range(keep_term, &got, counter, &first, &stride, LENGTHS, test_context);
        ck_assert_msg(status == BW_OK || algorithm != BW_ALGORITHM_DP, "round %d: %s", round,
                      bw_context_message(test_context));
        for (size_t i = 0; i < got.count; i++)
            ck_assert_msg(fmpq_equal(&got.at[i].value, expected + i),
                          "round %d, algorithm %d, term %zu", round, algorithm, i);
    }
    bw_context_set_algorithm(test_context, BW_ALGORITHM_AUTO);
    bw_context_set_max_seconds(test_context, 10);
}

/* True if the question and the query are valid. */
static bool check_problem(method_tally *tally, const problem *p, int round)
{
    bw_counter *counter = NULL;
    if (!is_small(p) || open_counter(&counter, p) != BW_OK)
        return false;
    const uint64_t k = p->family == BW_WALKS ? (uint64_t)random_between(0, LENGTHS - 1) : 0;
    BWI_SCOPED(bwi_query_clear) bw_query query = query_of(p, k);
    const bool is_valid = bw_explain(&(bw_plan){0}, counter, &query, test_context) == BW_OK;
    if (is_valid) {
        BWI_SCOPED(bwi_lattice_clear) bwi_lattice lattice;
        make_lattice(&lattice, p);
        fmpq *expected = _fmpq_vec_init(LENGTHS);
        plain_lattice_counts(expected, &lattice, LENGTHS);
        check_routes(tally, counter, p, k, expected + k, round);
        if (p->family == BW_WALKS || p->has_end)
            check_range(counter, p, expected, round);
        _fmpq_vec_clear(expected, LENGTHS);
    }
    bw_counter_free(counter);
    return is_valid;
}

START_TEST(every_route_agrees_with_the_plain_table)
{
    method_tally tally = {0};
    const int rounds = test_rounds(500);
    int valid = 0;
    for (int round = 0; round < rounds; round++) {
        random_restart(round);
        const problem p = random_problem(one_in(2) ? (uint32_t)random_between(2, 6) : 3, false);
        valid += check_problem(&tally, &p, round);
    }
    ck_assert_int_gt(valid, rounds / 3);
    const char *const general[] = {"topological", "recurrence", "table", "plain-table", "matrix"};
    for (size_t i = 0; i < BWI_LENGTH(general); i++)
        ck_assert_msg(runs_of(&tally, general[i], AS_RESIDUE) > 0, "%s never ran", general[i]);
}
END_TEST

/* ---- Against two dimensions, which share none of this code ---- */

typedef enum { COUNT, SHORTEST, TABLE, RANGE, CALLS } call;

static bw_status ask(answers *got, const problem *p, call asked, uint64_t k)
{
    bw_counter *counter = NULL;
    BWI_TRY(open_counter(&counter, p));
    BWI_SCOPED(bwi_query_clear) bw_query query = query_of(p, k);
    BWI_SCOPED(bwi_query_clear) bw_query stride = bwi_query_copy(NULL);
    mpz_set_ui(stride.length.value, p->family == BW_WALKS ? 3 : 0);
    bw_query_set_end(&stride, p->family == BW_PATHS, p->family == BW_PATHS ? 2 : 0);
    BWI_SCOPED(bwi_answer_clear) bw_answer answer = bwi_answer_zero();
    BWI_TEMPORARY(mpz, moves);
    const bw_status status =
        asked == COUNT   ? keep_count(got, counter, &query)
        : asked == TABLE ? bw_count_points(keep_cell, got, counter, &query, test_context)
        : asked == RANGE ? bw_count_range(keep_term, got, counter, &query, &stride, 5, test_context)
                         : bw_count_shortest(moves, &answer, counter, &query, test_context);
    if (asked == SHORTEST && status == BW_OK)
        keep_term(got, mpz_get_ui(moves), &answer);
    bw_counter_free(counter);
    return status;
}

static bool is_finite(const problem *p)
{
    return p->has_sides && p->sides.at[0] > 0 && p->sides.at[1] > 0;
}

START_TEST(a_face_counts_as_a_board_does)
{
    const int rounds = test_rounds(1500);
    int valid = 0;
    for (int round = 0; round < rounds; round++) {
        random_restart(round);
        const problem board = random_problem(2, true);
        problem face = board;
        face.dimension = (uint32_t)random_between(3, BW_MAX_DIMENSION);
        for (size_t axis = 2; axis < face.dimension; axis++)
            face.sides.at[axis] = 1;
        const call asked = (call)random_between(0, CALLS - 1);
        if (asked == SHORTEST && !is_finite(&board))
            continue;
        const uint64_t k = (uint64_t)random_between(0, one_in(4) ? 40 : 6);
        BWI_SCOPED(answers_clear) answers flat = {0};
        BWI_SCOPED(answers_clear) answers got = {0};
        const bw_status status = ask(&flat, &board, asked, k);
        const uint32_t notes = bw_context_take_notes(test_context);
        const bw_status face_status = ask(&got, &face, asked, k);
        const uint32_t face_notes = bw_context_take_notes(test_context);
        /* On an open board, each finds some sets to be finite or blocked that the other does not.
         */
        if (is_finite(&board))
            ck_assert_msg(status == face_status && (status != BW_OK || notes == face_notes),
                          "round %d: %s", round, bw_context_message(test_context));
        if (status != BW_OK || face_status != BW_OK)
            continue;
        valid++;
        ck_assert_msg(got.count == flat.count, "round %d, call %d", round, asked);
        for (size_t i = 0; i < flat.count; i++)
            ck_assert_msg(fmpq_equal(&got.at[i].value, &flat.at[i].value) &&
                              bwi_point_compare(&got.at[i].square, &flat.at[i].square) == 0,
                          "round %d, call %d", round, asked);
    }
    ck_assert_int_gt(valid, rounds / 3);
}
END_TEST

TEST_SUITE(space)
{
    tcase_add_test(tests, every_route_agrees_with_the_plain_table);
    tcase_add_test(tests, a_face_counts_as_a_board_does);
}
