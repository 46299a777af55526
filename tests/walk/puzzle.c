#include "tests/walk/puzzle.h"

#include <stdlib.h>

static const int64_t HUGE_SIDE = INT64_C(1000000000000000000);

void add_move(puzzle *p, move_kind kind, int64_t dx, int64_t dy)
{
    if (kind != SLIDE || dx != 0 || dy != 0)
        p->moves[p->move_count++] = (move){.kind = kind, .dx = dx, .dy = dy};
}

void add_leaper(puzzle *p, move_kind kind, int64_t a, int64_t b)
{
    for (int64_t x = -1; x <= 1; x += 2)
        for (int64_t y = -1; y <= 1; y += 2) {
            add_move(p, kind, x * a, y * b);
            add_move(p, kind, x * b, y * a);
        }
}

void add_squares(squares *set, bw_rectangle r)
{
    set->items[set->count++] = r;
}

bw_rectangle one_square(int64_t x, int64_t y)
{
    return (bw_rectangle){x, x, y, y};
}

/* Where the squares of interest lie: a few each way from a corner of theirs. */
typedef struct {
    int64_t x, y, width, height;
} scene;

static int64_t random_side(void)
{
    static const int64_t SIDES[] = {1, 2, 3, 7, 1100, 1100, HUGE_SIDE, HUGE_SIDE};
    return SIDES[random_between(0, 7)];
}

static int64_t random_place(int64_t side, int64_t length)
{
    return random_between(0, 2) * (side - length) / 2;
}

/* One side is open, and the other is open from 0, or short and perhaps a ring. */
static void mix_sides(puzzle *p, scene s)
{
    const size_t open = one_in(2);
    p->sides = (bw_point){{s.width, s.height}};
    p->sides.at[open] = one_in(2) ? BW_SIDE_Z : BW_SIDE_N;
    const bool wraps = one_in(3);
    const int64_t along = wraps ? 0 : random_between(-1, 1);
    if (!wraps && one_in(4)) {
        p->sides.at[1 - open] = BW_SIDE_N;
        return;
    }
    p->rules |= !wraps ? 0U : open == 0 ? BW_WRAP_Y : BW_WRAP_X;
    for (int64_t way = -1; way <= 1 && p->end_rule != BW_END_OFF && one_in(2); way += 2)
        add_move(p, SLIDE, open == 0 ? along : way, open == 0 ? way : along);
}

static scene random_board(puzzle *p)
{
    scene s = {0, 0, random_between(1, 5), random_between(1, 5)};
    if (one_in(7)) {
        mix_sides(p, s);
        return s;
    }
    if (one_in(6)) {
        p->unbounded = (bw_unbounded_board)random_between(0, 2);
        s.x = p->unbounded == BW_QUADRANT ? 0 : -2;
        s.y = one_in(3) ? 20 : 0;
        return s;
    }
    const bool is_small = !one_in(3);
    if (one_in(3))
        s.height = s.width;
    p->width = is_small ? s.width : random_side();
    p->height = is_small ? s.height : random_side();
    s.width = s.width < p->width ? s.width : p->width;
    s.height = s.height < p->height ? s.height : p->height;
    s.x = random_place(p->width, s.width);
    s.y = random_place(p->height, s.height);
    p->rules |= (one_in(4) ? BW_WRAP_X : 0U) | (one_in(4) ? BW_WRAP_Y : 0U);
    return s;
}

static bool is_small(const puzzle *p)
{
    return p->width > 0 && p->width <= 7 && p->height <= 7;
}

void add_range(puzzle *p, bw_rectangle steps)
{
    p->moves[p->move_count++] = (move){.kind = STEP,
                                       .dx = steps.x_min,
                                       .dy = steps.y_min,
                                       .more_x = steps.x_max - steps.x_min,
                                       .more_y = steps.y_max - steps.y_min};
}

bw_rectangle random_range(int64_t longest)
{
    const int64_t width = random_between(0, longest);
    const int64_t height = one_in(2) ? 0 : random_between(0, 2);
    const int64_t x = random_between(-width - 1, 1);
    const int64_t y = height == 0 && one_in(2) ? 0 : random_between(-height - 1, 1);
    return one_in(3) ? (bw_rectangle){y, y + height, x, x + width}
                     : (bw_rectangle){x, x + width, y, y + height};
}

static void random_moves(puzzle *p)
{
    for (int64_t parts = random_between(1, 3); parts > 0; parts--) {
        const int64_t a = random_between(-2, 2);
        const int64_t b = one_in(8) ? random_between(-6, 6) : random_between(-1, 1);
        /* A slide must stay short: along the short side of a long board. */
        const bool may_slide = p->width > 0 && p->width <= 7 && p->end_rule != BW_END_OFF;
        if (may_slide && one_in(3) && is_small(p) && one_in(2))
            add_leaper(p, SLIDE, a, b);
        else if (may_slide && one_in(4))
            add_move(p, SLIDE, a, is_small(p) || !(p->rules & BW_WRAP_X || a == 0) ? b : 0);
        else if (one_in(5))
            add_range(p, random_range(is_small(p) ? 9 : 3));
        else if (one_in(5))
            add_move(p, one_in(3) ? ELEPHANT : HORSE, 0, 0);
        else if (one_in(3))
            add_leaper(p, STEP, a, b);
        else
            for (int64_t i = random_between(1, 3); i > 0; i--)
                add_move(p, STEP, random_between(-2, 2), random_between(-1, 2));
    }
    if (p->move_count == 0)
        add_leaper(p, STEP, 1, 2);
}

/* It has a square in the scene, unless `may_stray`. */
static bw_rectangle random_rectangle(scene s, bool may_stray)
{
    const int64_t margin = may_stray && one_in(4) ? 2 : 0;
    bw_rectangle r = one_square(s.x + random_between(-margin, s.width - 1 + margin),
                                s.y + random_between(-margin, s.height - 1 + margin));
    if (one_in(3)) {
        r.x_min -= random_between(0, 1);
        r.x_max += random_between(0, 2);
        r.y_max += random_between(0, 2);
    }
    if (may_stray && one_in(8))
        r.x_min = INT64_MIN, r.x_max = one_in(3) ? r.x_max : INT64_MAX;
    if (may_stray && one_in(8))
        r.y_min = one_in(3) ? r.y_min : INT64_MIN, r.y_max = INT64_MAX;
    return r;
}

static void random_squares(puzzle *p, scene s)
{
    for (int64_t i = one_in(2) ? 0 : random_between(1, 2); i > 0; i--)
        add_squares(&p->blocked, random_rectangle(s, true));
    if (is_small(p) && one_in(4))
        p->rules |= BW_FROM_ANY;
    for (int64_t i = one_in(4) ? 2 : 1; i > 0 && !(p->rules & BW_FROM_ANY); i--)
        add_squares(&p->starts, random_rectangle(s, false));
    if (p->end_rule == BW_END_ANY && !one_in(4))
        for (int64_t i = one_in(3) ? 2 : 1; i > 0; i--)
            add_squares(&p->ends, random_rectangle(s, true));
    const bw_rectangle end = p->ends.items[0];
    p->end_in_query = p->ends.count == 1 && end.x_min == end.x_max && end.y_min == end.y_max;
}

puzzle random_puzzle(int *last)
{
    puzzle p = {.end_rule = one_in(3) ? (bw_end_rule)random_between(1, 2) : BW_END_ANY};
    const scene s = random_board(&p);
    random_moves(&p);
    random_squares(&p, s);
    p.rules |= (one_in(12) ? BW_BELOW_DIAGONAL : 0U) | (one_in(4) ? BW_AT_MOST : 0U) |
               (one_in(4) ? BW_FREE_START : 0U);
    if (one_in(4))
        add_random_walls(&p.walls, (bw_point){{s.x + s.width / 2, s.y + s.height / 2}},
                         (bw_point){{s.x + random_between(0, s.width - 1),
                                     s.y + random_between(0, s.height - 1)}});
    if (one_in(4) && (p.ends.count > 0 || p.end_rule != BW_END_ANY))
        p.rules |= BW_FIRST_ARRIVAL;
    const bool is_light = is_small(&p) && p.end_rule != BW_END_START;
    *last = (int)random_between(2, is_light && one_in(4) ? 70 : is_small(&p) ? 12 : 5);
    return p;
}

static void add_moves(bw_question *question, const puzzle *p)
{
    mpq_t weight;
    mpq_init(weight);
    for (int i = 0; i < p->move_count; i++) {
        const move m = p->moves[i];
        const bw_rectangle steps = {m.dx, m.dx + m.more_x, m.dy, m.dy + m.more_y};
        mpq_set_si(weight, m.numerator, m.denominator == 0 ? 1 : (unsigned long)m.denominator);
        mpq_canonicalize(weight);
        if (m.kind == STEP)
            bw_question_add_steps(question, steps, m.denominator == 0 ? NULL : weight);
        else if (m.kind == SLIDE)
            bw_question_add_slides(question, steps, m.denominator == 0 ? NULL : weight);
        else
            assert_ok(bw_question_add_piece(question, m.kind == HORSE ? "horse" : "elephant"));
    }
    mpq_clear(weight);
}

bw_question *puzzle_question(const puzzle *p)
{
    bw_question *question = bw_question_new();
    if (p->width > 0)
        bw_question_set_board(question, p->width, p->height);
    else if (p->sides.at[0] != 0)
        bw_question_set_sides(question, p->sides);
    else
        bw_question_set_unbounded(question, p->unbounded);
    keep_within_all(question, &p->walls);
    bw_question_add_rules(question, p->rules);
    bw_question_set_end_rule(question, p->end_rule);
    add_moves(question, p);
    for (int i = 0; i < p->blocked.count; i++)
        bw_question_block(question, p->blocked.items[i]);
    for (int i = 0; i < p->starts.count; i++)
        bw_question_add_starts(question, p->starts.items[i]);
    for (int i = 0; i < p->ends.count && !p->end_in_query; i++)
        bw_question_add_ends(question, p->ends.items[i]);
    return question;
}

bw_counter *puzzle_counter(const puzzle *p, bw_form form, mpz_srcptr parameter)
{
    bw_question *question = puzzle_question(p);
    bw_counter *counter = NULL;
    assert_ok(bw_counter_new(&counter, BW_WALKS, question, form, parameter, test_context));
    bw_question_free(question);
    return counter;
}

bw_query *puzzle_query(const puzzle *p, uint64_t k)
{
    bw_query *query = bw_query_new();
    mpz_t length;
    mpz_init_set_ui(length, k);
    bw_query_set_length(query, length);
    mpz_clear(length);
    if (p != NULL && p->end_in_query)
        bw_query_set_end(query, p->ends.items[0].x_min, p->ends.items[0].y_min);
    return query;
}

bw_status ask(mpz_t value, bw_counter *counter, const bw_query *query)
{
    bw_answer *answer = bw_answer_new();
    const bw_status status = bw_count(answer, counter, query, test_context);
    bw_answer_get_mpz(value, answer);
    bw_answer_free(answer);
    return status;
}

bw_status ask_at(mpz_t value, bw_counter *counter, const puzzle *p, uint64_t k)
{
    bw_query *query = puzzle_query(p, k);
    const bw_status status = ask(value, counter, query);
    bw_query_free(query);
    return status;
}

mpz_t *new_counts(int last)
{
    mpz_t *counts = calloc((size_t)last + 1, sizeof *counts);
    if (counts == NULL)
        abort();
    for (int k = 0; k <= last; k++)
        mpz_init(counts[k]);
    return counts;
}

void free_counts(mpz_t *counts, int last)
{
    for (int k = 0; k <= last; k++)
        mpz_clear(counts[k]);
    free(counts);
}

void check_puzzle_methods(method_tally *tally, const puzzle *p, int k, const mpz_t modulus,
                          const char *label)
{
    mpz_t *counts = new_counts(k);
    oracle_counts(counts, p, k);
    bw_counter *counter = puzzle_counter(p, BW_FORM_EXACT, NULL);
    bw_query *query = puzzle_query(p, (uint64_t)k);
    check_every_method(tally, counter, query, counts[k], modulus, label);
    bw_query_free(query);
    bw_counter_free(counter);
    free_counts(counts, k);
}
