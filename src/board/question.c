/* A question is built without being judged, and then prepared. */
#include "board/question.h"
#include "board/space.h"

const int8_t BWI_HORSE_OFFSETS[BWI_HORSE_SQUARES][2] = {
    {-2, -1}, {-2, 1}, {-1, -2}, {-1, 2}, {0, 0}, {1, -2}, {1, 2}, {2, -1}, {2, 1}};

bw_question *bw_question_new(void)
{
    return bwi_new(1, sizeof(bw_question));
}

bw_question *bw_question_copy(const bw_question *question)
{
    bw_question *copy = bwi_duplicate(question, 1, sizeof *copy);
    copy->moves = bwi_duplicate(question->moves, question->move_count, sizeof(bwi_move));
    copy->move_capacity = question->move_count;
    copy->ranges = bwi_duplicate(question->ranges, question->range_count, sizeof(bwi_step_range));
    copy->range_capacity = question->range_count;
    copy->weights = question->graph == NULL ? bwi_weights_copy(question->weights) : NULL;
    copy->graph = bwi_graph_hold(question->graph);
    copy->adjacency = (bwi_system){0};
    copy->given = bwi_given_copy(question->given);
    copy->space = question->space == NULL ? NULL : bwi_lattice_duplicate(question->space);
    copy->space_move_capacity = question->space == NULL ? 0 : question->space->move_count;
    copy->blocked = bwi_region_copy(&question->blocked);
    copy->starts = bwi_region_copy(&question->starts);
    copy->ends = bwi_region_copy(&question->ends);
    copy->walls = bwi_duplicate(question->walls, question->wall_count, sizeof(bwi_wall));
    copy->wall_capacity = question->wall_count;
    return copy;
}

void bw_question_free(bw_question *question)
{
    if (question == NULL)
        return;
    bwi_free(question->moves);
    bwi_free(question->ranges);
    bwi_free(question->walls);
    bwi_weights_release(question->weights);
    bw_graph_free(question->graph);
    bwi_system_clear(&question->adjacency);
    bwi_given_free(question->given);
    bwi_lattice_free(question->space);
    bwi_region_clear(&question->blocked);
    bwi_region_clear(&question->starts);
    bwi_region_clear(&question->ends);
    bwi_free(question);
}

void bw_question_set_board(bw_question *question, int64_t width, int64_t height)
{
    question->board_kind = BWI_BOARD_FINITE;
    question->board =
        (bw_rectangle){0, width > 0 ? width - 1 : -1, 0, height > 0 ? height - 1 : -1};
}

void bw_question_set_unbounded(bw_question *question, bw_unbounded_board board)
{
    const bool known = board == BW_PLANE || board == BW_HALF_PLANE || board == BW_QUADRANT;
    question->board_kind = BWI_BOARD_UNBOUNDED;
    question->board = (bw_rectangle){board == BW_QUADRANT ? 0 : INT64_MIN, INT64_MAX,
                                     board == BW_PLANE ? INT64_MIN : 0, known ? INT64_MAX : -1};
}

void bw_question_add_rules(bw_question *question, uint32_t rules)
{
    question->rules |= rules;
}

void bw_question_block(bw_question *question, bw_rectangle squares)
{
    bwi_region_add(&question->blocked, squares);
}

void bw_question_add_horse(bw_question *question, int64_t x, int64_t y)
{
    if (bwi_question_dimension(question) != 2)
        question->fault = BWI_NO_HORSES;
    for (size_t i = 0; i < BWI_HORSE_SQUARES; i++) {
        int64_t attacked_x = 0;
        int64_t attacked_y = 0;
        if (!__builtin_add_overflow(x, BWI_HORSE_OFFSETS[i][0], &attacked_x) &&
            !__builtin_add_overflow(y, BWI_HORSE_OFFSETS[i][1], &attacked_y))
            bw_question_block(question, bwi_square(attacked_x, attacked_y));
    }
}

void bw_question_add_starts(bw_question *question, bw_rectangle squares)
{
    bwi_region_add(&question->starts, squares);
}

void bw_question_add_ends(bw_question *question, bw_rectangle squares)
{
    bwi_region_add(&question->ends, squares);
    question->has_ends = true;
}

void bw_question_set_end_rule(bw_question *question, bw_end_rule rule)
{
    question->end_rule = rule;
}

/* ---- Defaults, and everything that makes a question wrong whichever the query ---- */

enum { XIANGQI_WIDTH = 9, XIANGQI_HEIGHT = 10 };

static const uint32_t KNOWN_RULES = BW_WRAP_X | BW_WRAP_Y | BW_BELOW_DIAGONAL | BW_FROM_ANY |
                                    BW_AT_MOST | BW_FIRST_ARRIVAL | BW_FREE_START | BW_RANDOM_ALL |
                                    BW_RANDOM_LEGAL;

static bw_status check_rules(const bw_question *question, bw_context *context)
{
    if ((question->rules & ~KNOWN_RULES) != 0 || (uint32_t)question->end_rule > BW_END_OFF)
        return BWI_FAIL(context, BW_INVALID, "the question has a rule that does not exist");
    if (question->has_ends && question->end_rule != BW_END_ANY)
        return BWI_FAIL(context, BW_INVALID, "--to start and --to off do not mix with squares");
    if (bwi_question_has(question, BW_FROM_ANY) && question->starts.count > 0)
        return BWI_FAIL(context, BW_INVALID, "--from any does not mix with squares");
    if (bwi_question_has(question, BW_RANDOM_ALL) && bwi_question_draws_legal(question))
        return BWI_FAIL(context, BW_INVALID, "--random is either all or legal");
    if (bwi_question_draws_legal(question) && question->end_rule == BW_END_OFF)
        return BWI_FAIL(context, BW_INVALID,
                        "no legal move leaves the board, so --to off needs --random all");
    if (question->family == BW_WALKS)
        return BW_OK;
    if (question->graph == NULL && question->end_rule == BW_END_START)
        return BWI_FAIL(context, BW_INVALID, "paths never come back: --to start is for walks");
    if (bwi_question_has(question, BW_AT_MOST) || bwi_question_has(question, BW_FIRST_ARRIVAL))
        return BWI_FAIL(context, BW_INVALID,
                        "--at-most and --first-arrival are for walks: paths have any length");
    return BW_OK;
}

static bw_status prepare_board(bw_question *question, bw_context *context)
{
    if (question->board_kind == BWI_BOARD_UNSET && question->family == BW_WALKS)
        bw_question_set_board(question, XIANGQI_WIDTH, XIANGQI_HEIGHT);
    if (question->board_kind == BWI_BOARD_UNSET) {
        question->board = (bw_rectangle){0, INT64_MAX, 0, question->dimension == 1 ? 0 : INT64_MAX};
        question->board_kind = question->has_ends ? BWI_BOARD_UNBOUNDED : BWI_BOARD_UNSET;
    }
    const bw_rectangle board = question->board;
    if (bwi_rectangle_is_empty(board))
        return BWI_FAIL(context, BW_INVALID, "a board needs at least one square");
    const int64_t last[] = {board.x_max, board.y_max};
    for (size_t axis = 0; axis < 2 && question->board_kind != BWI_BOARD_UNSET; axis++) {
        if (last[axis] != INT64_MAX && last[axis] >= BWI_MAX_COORDINATE)
            return BWI_FAIL(context, BW_LIMIT, "a side of the board is past the limit of 2^62");
        if (last[axis] == INT64_MAX &&
            bwi_question_has(question, axis == 0 ? BW_WRAP_X : BW_WRAP_Y))
            return BWI_FAIL(context, BW_INVALID,
                            "an unbounded board cannot wrap along an open side");
    }
    return BW_OK;
}

static bw_status check_starts(const bw_question *question, bw_rectangle given, bw_context *context)
{
    const bw_rectangle r = bwi_rectangle_intersect(given, question->board);
    const bool is_one_square = bwi_rectangle_is_square(given);
    if (bwi_rectangle_is_empty(r))
        return is_one_square ? BWI_FAIL(context, BW_INVALID, "a start is off the board") : BW_OK;
    if (question->board_kind == BWI_BOARD_UNSET && !is_one_square)
        return BW_OK; /* each query clips it */
    if ((r.x_min < r.x_max && (r.x_min == INT64_MIN || r.x_max == INT64_MAX)) ||
        (r.y_min < r.y_max && (r.y_min == INT64_MIN || r.y_max == INT64_MAX)))
        return BWI_FAIL(context, BW_INVALID,
                        "there are infinitely many starts: the board (--board WxH) or the starts "
                        "(--from) must be bounded");
    if (!bwi_rectangle_is_in_reach(r))
        return BWI_FAIL(context, BW_LIMIT, "a start lies past the limit of 2^62");
    return BW_OK;
}

static bw_status prepare_starts(bw_question *question, bw_context *context)
{
    bwi_region *starts = &question->starts;
    /* If the walls leave no square, the blocked 0,0 stands for them all. */
    const bool is_any =
        bwi_question_has(question, BW_FROM_ANY) && !bwi_rectangle_is_empty(question->room);
    const bw_rectangle any =
        question->board_kind == BWI_BOARD_UNSET ? question->board : question->room;
    if (starts->count == 0)
        bwi_region_add(starts, is_any ? any : bwi_square(0, 0));
    /* Its blocked squares are no starts, so none is freed. */
    if (bwi_question_has(question, BW_FROM_ANY))
        question->rules &= ~(uint32_t)(BW_FROM_ANY | BW_FREE_START);
    for (size_t i = 0; i < starts->count; i++)
        BWI_TRY(check_starts(question, starts->rectangles[i], context));
    BWI_TRY(bwi_region_tidy(starts, question->board, context));
    if (starts->count == 0)
        return BWI_FAIL(context, BW_INVALID, "every start is off the board");
    for (size_t i = 0; i < starts->count; i++)
        question->room = bwi_hull(question->room, starts->rectangles[i]);
    return BW_OK;
}

bw_status bwi_question_prepare(bw_question *question, bw_family family, bw_context *context)
{
    question->family = family;
    BWI_TRY(check_rules(question, context));
    BWI_TRY(bwi_question_prepare_dimension(question, context));
    if (question->space != NULL)
        return bwi_question_prepare_space(question, context);
    if (!bwi_question_is_board(question))
        return bwi_question_prepare_boardless(question, context);
    BWI_TRY(prepare_board(question, context));
    BWI_TRY(bwi_question_prepare_walls(question, context));
    bwi_question_place_walls(question);
    BWI_TRY(prepare_starts(question, context));
    BWI_TRY(bwi_question_prepare_moves(question, context));
    BWI_TRY(bwi_region_tidy(&question->blocked, question->board, context));
    BWI_TRY(bwi_region_tidy(&question->ends, question->board, context));
    if (question->family == BW_WALKS)
        return BW_OK;
    return bwi_cone_init(&question->cone, question->moves, question->move_count, question->rules,
                         context);
}

bool bwi_question_is_blocked(const bw_question *question, int64_t x, int64_t y)
{
    if (bwi_walls_block(bwi_question_walls(question), (bwi_vector){x, y}))
        return bwi_rectangle_contains(question->board, x, y);
    return bwi_region_contains(&question->blocked, x, y);
}

/* ---- Queries ---- */

/* A power of up to about this many bits is written out. */
static const double WRITTEN_OUT_BITS = 0x1p20;

static const int64_t FARTHEST_HORSE = BWI_MAX_COORDINATE + 4;

bw_query bwi_query_copy(const bw_query *source)
{
    bw_query query = source != NULL ? *source : (bw_query){.has_end = false};
    bwi_term_index_init(&query.length);
    if (source != NULL)
        bwi_index_set(&query.length, &source->length);
    return query;
}

void bwi_query_clear(bw_query *query)
{
    bwi_term_index_clear(&query->length);
}

static bool advance_coordinate(int64_t *coordinate, int64_t stride, uint64_t times)
{
    int64_t distance = 0;
    return !__builtin_mul_overflow(stride, times, &distance) &&
           !__builtin_add_overflow(*coordinate, distance, coordinate);
}

bool bwi_query_advance(bw_query *query, const bw_query *stride, uint64_t times)
{
    mpz_addmul_ui(query->length.value, stride->length.value, times);
    for (size_t i = 0; i < BWI_LENGTH(query->further); i++)
        if (!advance_coordinate(&query->further[i], stride->further[i], times))
            return false;
    return advance_coordinate(&query->end.x, stride->end.x, times) &&
           advance_coordinate(&query->end.y, stride->end.y, times);
}

bw_query *bw_query_new(void)
{
    const bw_query query = bwi_query_copy(NULL);
    return bwi_duplicate(&query, 1, sizeof query);
}

void bw_query_free(bw_query *query)
{
    if (query != NULL)
        bwi_query_clear(query);
    bwi_free(query);
}

void bw_query_set_length(bw_query *query, const mpz_t k)
{
    mpz_set(query->length.value, k);
    query->length.is_power = false;
}

/* Whether |base|^exponent is past both 2^WRITTEN_OUT_BITS and the addend, with room to spare. */
static bool is_too_large(const mpz_t base, const mpz_t exponent, const mpz_t addend)
{
    if (mpz_cmpabs_ui(base, 1) <= 0)
        return false;
    if (!mpz_fits_ulong_p(exponent))
        return true;
    const double least_bits = (double)(mpz_sizeinbase(base, 2) - 1) * mpz_get_d(exponent);
    return least_bits > fmax(WRITTEN_OUT_BITS, (double)mpz_sizeinbase(addend, 2)) + 2;
}

void bw_query_set_length_power(bw_query *query, const mpz_t base, const mpz_t exponent,
                               const mpz_t addend)
{
    bwi_term_index *k = &query->length;
    const bool is_whole = mpz_sgn(exponent) > 0 || (mpz_sgn(exponent) == 0 && mpz_sgn(base) != 0);
    const bool is_huge = is_whole && is_too_large(base, exponent, addend);
    k->is_power = is_huge && (mpz_sgn(base) > 0 || mpz_even_p(exponent));
    if (k->is_power) {
        mpz_abs(k->base, base);
        mpz_set(k->exponent, exponent);
        mpz_set(k->value, addend);
    } else if (is_huge || !is_whole) {
        mpz_set_si(k->value, -1); /* refused when it is counted */
    } else {
        /* Only 0, 1 and -1 come here with an exponent past a word, and its parity decides. */
        const uint64_t parity = mpz_odd_p(exponent) ? 1 : 2;
        mpz_pow_ui(k->value, base, mpz_fits_ulong_p(exponent) ? mpz_get_ui(exponent) : parity);
        mpz_add(k->value, k->value, addend);
    }
}

void bw_query_set_end_point(bw_query *query, bw_point end)
{
    query->has_end = true;
    query->end = (bwi_vector){end.at[0], end.at[1]};
    memcpy(query->further, end.at + 2, sizeof query->further);
}

void bw_query_set_end(bw_query *query, int64_t x, int64_t y)
{
    bw_query_set_end_point(query, (bw_point){{x, y}});
}

static int64_t within_reach(int64_t coordinate)
{
    return (int64_t)bwi_wide_max(-FARTHEST_HORSE, bwi_wide_min(coordinate, FARTHEST_HORSE));
}

void bw_query_set_horse(bw_query *query, int64_t x, int64_t y)
{
    query->has_horse = true;
    query->horse = (bwi_vector){within_reach(x), within_reach(y)};
}
