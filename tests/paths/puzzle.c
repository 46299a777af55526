#include "tests/paths/puzzle.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bw_rectangle random_rectangle(int64_t low, int64_t high_x, int64_t high_y)
{
    const int64_t x = random_between(low, high_x);
    const int64_t y = random_between(low, high_y);
    if (one_in(2))
        return (bw_rectangle){x, x, y, y};
    return (bw_rectangle){x, x + random_between(0, high_x / 2 + 1), y,
                          y + random_between(0, high_y / 2 + 1)};
}

static void add_obstacles(puzzle *made, bool may_be_open)
{
    made->block_count = one_in(3) ? 0 : (size_t)random_between(1, one_in(4) ? MOST_RECTANGLES : 2);
    for (size_t i = 0; i < made->block_count; i++) {
        made->blocks[i] = random_rectangle(-1, made->n, made->m);
        if (may_be_open && one_in(12))
            made->blocks[i].x_max = INT64_MAX;
        if (may_be_open && one_in(12))
            made->blocks[i].y_min = INT64_MIN;
    }
    made->has_horse = one_in(3);
    made->horse_x = random_between(-2, made->n + 2);
    made->horse_y = random_between(-2, made->m + 2);
    if (one_in(4))
        made->rules |= BW_FREE_START;
}

/* Each rectangle has a corner on the board, so none is an error. */
static void add_starts(puzzle *made, int64_t last_x, int64_t last_y)
{
    enum { FURTHEST = 12 };
    made->start_count = one_in(2) ? 0 : (size_t)random_between(1, 3);
    for (size_t i = 0; i < made->start_count; i++)
        made->starts[i] = random_rectangle(0, last_x < FURTHEST ? last_x : FURTHEST,
                                           last_y < FURTHEST ? last_y : FURTHEST);
}

static void choose_board(puzzle *made, int64_t side)
{
    made->n = random_between(0, side);
    made->m = random_between(0, side);
    made->board = one_in(2)   ? DEFAULT_BOARD
                  : one_in(2) ? FINITE_BOARD
                              : (board_kind)random_between(QUADRANT, PLANE);
    made->width = random_between(made->n > 0 ? made->n : 1, made->n + 4);
    made->height = random_between(made->m > 0 ? made->m : 1, made->m + 4);
    if (made->board == FINITE_BOARD)
        add_starts(made, (made->width - 1) / 2, (made->height - 1) / 2);
    else if (made->board != DEFAULT_BOARD || one_in(2))
        add_starts(made, made->n / 2, made->m / 2);
}

static plain_move random_move(const puzzle *made, int64_t low, bool may_slide)
{
    plain_move move = {random_between(low, 2), random_between(low, 2), may_slide && one_in(2)};
    if (made->move_count > 0 && one_in(3)) { /* along the line of the first */
        const int64_t times = random_between(1, 3);
        move.dx = made->moves[0].dx * times;
        move.dy = made->moves[0].dy * times;
    }
    move.slides = move.slides && (move.dx != 0 || move.dy != 0);
    return move;
}

/* With the default board, a lone square of a tidied set of starts is an error if it is off it. */
static void clip_starts(puzzle *made)
{
    for (size_t i = 0;
         i < made->start_count && made->start_count > 1 && made->board == DEFAULT_BOARD; i++) {
        made->starts[i].x_max = made->starts[i].x_max < made->n ? made->starts[i].x_max : made->n;
        made->starts[i].y_max = made->starts[i].y_max < made->m ? made->starts[i].y_max : made->m;
    }
}

/* Opens one side of a finite board, and drops what would then have no end. */
static void open_a_side(puzzle *made)
{
    const bool opens_x = one_in(2);
    made->board = MIXED_BOARD;
    *(opens_x ? &made->width : &made->height) = one_in(2) ? BW_SIDE_Z : BW_SIDE_N;
    made->rules &= ~(uint32_t)(BW_FROM_ANY | (opens_x ? BW_WRAP_X : BW_WRAP_Y));
    const bool wraps = made->rules & (BW_WRAP_X | BW_WRAP_Y);
    for (plain_move *move = made->moves; move < made->moves + made->move_count; move++) {
        const int64_t across = opens_x ? move->dy : move->dx;
        move->slides &= across != 0 && !wraps;
        made->leaves &= across > 0 && !wraps;
    }
}

static bw_point first_start(const puzzle *made)
{
    return (bw_point){{made->starts[0].x_min, made->starts[0].y_min}};
}

puzzle random_puzzle(void)
{
    puzzle made = {0};
    choose_board(&made, 9);
    const bool is_finite = made.board <= FINITE_BOARD;
    made.leaves = is_finite && one_in(6);
    const bool may_slide = is_finite && !made.leaves && one_in(2);
    const int64_t low = -random_between(0, 2);
    for (int64_t left = random_between(1, one_in(4) ? MOST_MOVES : 3); left > 0; left--) {
        made.moves[made.move_count] = random_move(&made, low, may_slide);
        made.move_count++;
    }
    add_obstacles(&made, true);
    clip_starts(&made);
    if (one_in(5))
        made.rules |= BW_BELOW_DIAGONAL;
    if (is_finite && one_in(6))
        made.rules |= one_in(2) ? BW_WRAP_X : BW_WRAP_Y;
    if (is_finite && made.start_count == 0 && one_in(5))
        made.rules |= BW_FROM_ANY;
    if (made.board == FINITE_BOARD && one_in(2))
        open_a_side(&made);
    if (one_in(3))
        add_random_walls(&made.walls, first_start(&made), (bw_point){{made.n, made.m}});
    return made;
}

/* Parallel to the diagonal, on one side or both; and perhaps one that no step goes toward. */
static void add_mirrors(puzzle *made)
{
    const bw_point end = {{made->n, made->m}};
    const int64_t sides = random_between(1, 3);
    for (int64_t side = 1; side <= 2; side++)
        if (sides & side)
            add_wall_by(&made->walls, 2 * side - 3, 3 - 2 * side, first_start(made), end);
    if (one_in(4))
        add_wall_by(&made->walls, -1, -1, first_start(made), end);
}

puzzle random_formula_puzzle(int64_t side)
{
    static const struct {
        plain_move moves[3];
        size_t count;
        bool reflects, leaves, needs_plane;
    } STEPS[] = {{{{1, 0, false}, {0, 1, false}}, 2, true, true, false},
                 {{{1, 0, false}, {0, 1, false}}, 2, true, true, false},
                 {{{1, 0, false}, {0, 1, false}, {1, 1, false}}, 3, true, true, false},
                 {{{1, 2, false}, {2, 1, false}}, 2, true, false, false},
                 {{{1, 2, false}, {2, 1, false}, {1, 1, false}}, 3, true, false, false},
                 {{{2, 0, false}, {0, 2, false}, {1, 1, false}}, 3, true, false, false},
                 {{{1, 0, false}, {1, 1, false}}, 2, true, false, false},
                 {{{0, 1, false}, {1, 1, false}, {1, 3, false}}, 3, true, false, false},
                 {{{1, 0, false}, {2, 0, false}, {0, 1, false}}, 3, false, false, false},
                 {{{1, 1, false}, {2, 2, false}}, 2, true, false, false},
                 {{{1, 0, false}}, 1, true, false, false},
                 {{{1, 1, false}, {1, -1, false}}, 2, true, false, true},
                 {{{2, -1, false}, {-1, 2, false}, {1, 1, false}}, 3, true, false, true}};
    const size_t chosen = (size_t)random_between(0, sizeof STEPS / sizeof STEPS[0] - 1);
    puzzle made = {.move_count = STEPS[chosen].count};
    memcpy(made.moves, STEPS[chosen].moves, sizeof STEPS[chosen].moves);
    choose_board(&made, side);
    if (STEPS[chosen].needs_plane)
        made.board = PLANE;
    add_obstacles(&made, !STEPS[chosen].needs_plane);
    clip_starts(&made);
    if (STEPS[chosen].reflects && one_in(5))
        made.rules |= BW_BELOW_DIAGONAL;
    else if (STEPS[chosen].reflects && one_in(3))
        add_mirrors(&made);
    else
        made.leaves = STEPS[chosen].leaves && made.board <= FINITE_BOARD && one_in(3);
    return made;
}

puzzle pawn_puzzle(int64_t n, int64_t m, int64_t horse_x, int64_t horse_y)
{
    return (puzzle){.n = n,
                    .m = m,
                    .moves = {{1, 0, false}, {0, 1, false}},
                    .move_count = 2,
                    .has_horse = true,
                    .horse_x = horse_x,
                    .horse_y = horse_y};
}

static char text[2048];

static __attribute__((format(printf, 1, 2))) void add_text(const char *format, ...)
{
    const size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + used, sizeof text - used, format, arguments);
    va_end(arguments);
}

static void add_rectangles(const char *option, const bw_rectangle *rectangles, size_t count)
{
    for (const bw_rectangle *r = rectangles; r < rectangles + count; r++)
        add_text(" %s %" PRId64 "..%" PRId64 ",%" PRId64 "..%" PRId64, option, r->x_min, r->x_max,
                 r->y_min, r->y_max);
}

static void add_side(const char *before, int64_t side)
{
    if (side > 0)
        add_text("%s%" PRId64, before, side);
    else
        add_text("%s%c", before, side == BW_SIDE_Z ? 'Z' : 'N');
}

static bw_rectangle steps_of(const puzzle *asked, size_t i)
{
    const plain_move move = asked->moves[i];
    return (bw_rectangle){move.dx, move.dx + asked->shapes[i].wider, move.dy,
                          move.dy + asked->shapes[i].taller};
}

const char *puzzle_text(const puzzle *asked)
{
    static const char *const BOARDS[] = {
        "", "", " --board quadrant", " --board half-plane", " --board plane", ""};
    static const char *const RULES[] = {
        " --wrap x", " --wrap y",     " --below-diagonal", " --from any",    "",
        "",          " --free-start", " --random all",     " --random legal"};
    text[0] = '\0';
    if (asked->length > 0)
        add_text("walk %" PRIu64 "%s", asked->length, asked->end_count == 0 ? " --to" : "");
    else
        add_text("paths");
    if (asked->end_count == 0)
        add_text(" %" PRId64 "%c%" PRId64, asked->n, asked->length > 0 ? ',' : ' ', asked->m);
    add_text("%s%s", BOARDS[asked->board], asked->leaves ? " --to off" : "");
    if (asked->board == FINITE_BOARD || asked->board == MIXED_BOARD) {
        add_side(" --board ", asked->width);
        add_side("x", asked->height);
    }
    for (const inequality *w = asked->walls.at; w < asked->walls.at + asked->walls.count; w++)
        add_text(" --within '%" PRId64 "*x%+" PRId64 "*y<=%" PRId64 "'", w->a, w->b, w->c);
    for (size_t i = 0; i < asked->move_count; i++) {
        const bw_rectangle steps = steps_of(asked, i);
        add_rectangles(asked->moves[i].slides ? "--slides" : "--moves", &steps, 1);
        if (asked->shapes[i].denominator != 0)
            add_text(":%ld/%lu", asked->shapes[i].numerator, asked->shapes[i].denominator);
    }
    add_rectangles("--to", asked->ends, asked->end_count);
    add_rectangles("--block", asked->blocks, asked->block_count);
    add_rectangles("--from", asked->starts, asked->start_count);
    if (asked->has_horse)
        add_text(" --horse %" PRId64 ",%" PRId64, asked->horse_x, asked->horse_y);
    for (size_t bit = 0; bit < sizeof RULES / sizeof RULES[0]; bit++)
        add_text("%s", asked->rules >> bit & 1 ? RULES[bit] : "");
    return text;
}

bw_question *puzzle_question(const puzzle *asked)
{
    bw_question *question = bw_question_new();
    if (asked->board == FINITE_BOARD)
        bw_question_set_board(question, asked->width, asked->height);
    else if (asked->board == MIXED_BOARD)
        bw_question_set_sides(question, (bw_point){{asked->width, asked->height}});
    else if (asked->board != DEFAULT_BOARD)
        bw_question_set_unbounded(question, asked->board == PLANE      ? BW_PLANE
                                            : asked->board == QUADRANT ? BW_QUADRANT
                                                                       : BW_HALF_PLANE);
    mpq_t weight;
    mpq_init(weight);
    for (size_t i = 0; i < asked->move_count; i++) {
        puzzle_move_weight(weight, asked, i);
        (asked->moves[i].slides ? bw_question_add_slides
                                : bw_question_add_steps)(question, steps_of(asked, i), weight);
    }
    mpq_clear(weight);
    for (size_t i = 0; i < asked->end_count; i++)
        bw_question_add_ends(question, asked->ends[i]);
    for (size_t i = 0; i < asked->block_count; i++)
        bw_question_block(question, asked->blocks[i]);
    for (size_t i = 0; i < asked->start_count; i++)
        bw_question_add_starts(question, asked->starts[i]);
    bw_question_add_rules(question, asked->rules);
    keep_within_all(question, &asked->walls);
    if (asked->leaves)
        bw_question_set_end_rule(question, BW_END_OFF);
    return question;
}

bw_status puzzle_counter(bw_counter **counter, const puzzle *asked, bw_form form,
                         const mpz_t parameter)
{
    bw_question *question = puzzle_question(asked);
    const bw_status status = bw_counter_new(counter, asked->length > 0 ? BW_WALKS : BW_PATHS,
                                            question, form, parameter, test_context);
    bw_question_free(question);
    return status;
}

bw_query *puzzle_query(const puzzle *asked)
{
    bw_query *query = bw_query_new();
    if (asked->end_count == 0)
        bw_query_set_end(query, asked->n, asked->m);
    mpz_t length;
    mpz_init_set_ui(length, asked->length);
    bw_query_set_length(query, length);
    mpz_clear(length);
    if (asked->has_horse)
        bw_query_set_horse(query, asked->horse_x, asked->horse_y);
    return query;
}

bw_status puzzle_ask(mpz_t value, const puzzle *asked, bw_algorithm algorithm, bw_form form,
                     const mpz_t parameter)
{
    bw_counter *counter = NULL;
    bw_query *query = puzzle_query(asked);
    bw_answer *answer = bw_answer_new();
    bw_context_set_algorithm(test_context, algorithm);
    bw_status status = puzzle_counter(&counter, asked, form, parameter);
    if (status == BW_OK)
        status = bw_count(answer, counter, query, test_context);
    bw_answer_get_mpz(value, answer);
    bw_answer_free(answer);
    bw_query_free(query);
    bw_counter_free(counter);
    return status;
}
