/* A question is built without being judged, and then prepared. */
#include "board/question.h"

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
    copy->blocked = bwi_region_copy(&question->blocked);
    copy->starts = bwi_region_copy(&question->starts);
    copy->ends = bwi_region_copy(&question->ends);
    return copy;
}

void bw_question_free(bw_question *question)
{
    if (question == NULL)
        return;
    bwi_free(question->moves);
    bwi_free(question->ranges);
    bwi_weights_release(question->weights);
    bw_graph_free(question->graph);
    bwi_system_clear(&question->adjacency);
    bwi_given_free(question->given);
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

/* ---- Moves, and the pieces that have names ---- */

enum { MAX_PATTERNS = 2 };

typedef struct {
    const char *name;
    bwi_move_kind kind;
    int8_t patterns[MAX_PATTERNS][2]; /* each in all its mirror images; 0,0 is none */
} piece;

static const piece PIECES[] = {
    {"knight", BWI_STEP, {{1, 2}}},         {"king", BWI_STEP, {{0, 1}, {1, 1}}},
    {"queen", BWI_SLIDE, {{0, 1}, {1, 1}}}, {"rook", BWI_SLIDE, {{0, 1}}},
    {"bishop", BWI_SLIDE, {{1, 1}}},        {"wazir", BWI_STEP, {{0, 1}}},
    {"ferz", BWI_STEP, {{1, 1}}},           {"camel", BWI_STEP, {{1, 3}}},
    {"zebra", BWI_STEP, {{2, 3}}},          {"giraffe", BWI_STEP, {{1, 4}}},
    {"horse", BWI_LAME_STEP, {{1, 2}}},     {"elephant", BWI_LAME_STEP, {{2, 2}}},
};

static void add_move(bw_question *question, int64_t dx, int64_t dy, bwi_move_kind kind)
{
    BWI_APPEND(question->moves, question->move_count, question->move_capacity) =
        (bwi_move){dx, dy, kind, BWI_WEIGHT_ONE};
}

/* INT64_MIN has no negative, and is refused later as too long either way. */
static int64_t mirrored(int64_t length, bool flip)
{
    return flip && length != INT64_MIN ? -length : length;
}

static void add_mirror_images(bw_question *question, int64_t a, int64_t b, bwi_move_kind kind)
{
    for (uint32_t flips = 0; flips < 4; flips++) {
        const int64_t along = mirrored(a, (flips & 1) != 0);
        const int64_t across = mirrored(b, (flips & 2) != 0);
        add_move(question, along, across, kind);
        add_move(question, across, along, kind);
    }
}

void bw_question_add_step(bw_question *question, int64_t dx, int64_t dy)
{
    add_move(question, dx, dy, BWI_STEP);
}

void bw_question_add_slide(bw_question *question, int64_t dx, int64_t dy)
{
    add_move(question, dx, dy, BWI_SLIDE);
}

void bw_question_add_leaper(bw_question *question, int64_t a, int64_t b)
{
    add_mirror_images(question, a, b, BWI_STEP);
}

bw_status bw_question_add_piece(bw_question *question, const char *name)
{
    for (const piece *known = PIECES; known < PIECES + BWI_LENGTH(PIECES); known++) {
        if (strcmp(name, known->name) != 0)
            continue;
        for (size_t i = 0; i < MAX_PATTERNS && known->patterns[i][1] != 0; i++)
            add_mirror_images(question, known->patterns[i][0], known->patterns[i][1], known->kind);
        return BW_OK;
    }
    return BW_INVALID;
}

const char *bw_piece_name(size_t index)
{
    return index < BWI_LENGTH(PIECES) ? PIECES[index].name : NULL;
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
    if (bwi_question_has(question, BW_RANDOM_ALL) && bwi_question_has(question, BW_RANDOM_LEGAL))
        return BWI_FAIL(context, BW_INVALID, "--random is either all or legal");
    if (question->family == BW_WALKS)
        return BW_OK;
    if (question->graph == NULL && (question->has_ends || question->end_rule == BW_END_START))
        return BWI_FAIL(context, BW_INVALID, "paths end at N,M: their only other end is --to off");
    if (bwi_question_has(question, BW_AT_MOST) || bwi_question_has(question, BW_FIRST_ARRIVAL))
        return BWI_FAIL(context, BW_INVALID,
                        "--at-most and --first-arrival are for walks: paths have any length");
    return BW_OK;
}

static bw_status prepare_board(bw_question *question, bw_context *context)
{
    if (question->board_kind == BWI_BOARD_UNSET && question->family == BW_WALKS)
        bw_question_set_board(question, XIANGQI_WIDTH, XIANGQI_HEIGHT);
    if (question->board_kind == BWI_BOARD_UNSET)
        question->board = (bw_rectangle){0, INT64_MAX, 0, INT64_MAX};
    const bw_rectangle board = question->board;
    if (bwi_rectangle_is_empty(board))
        return BWI_FAIL(context, BW_INVALID, "a board needs at least one square");
    if (question->board_kind == BWI_BOARD_FINITE &&
        (board.x_max >= BWI_MAX_COORDINATE || board.y_max >= BWI_MAX_COORDINATE))
        return BWI_FAIL(context, BW_LIMIT, "a side of the board is past the limit of 2^62");
    if (question->board_kind == BWI_BOARD_UNBOUNDED &&
        (bwi_question_has(question, BW_WRAP_X) || bwi_question_has(question, BW_WRAP_Y)))
        return BWI_FAIL(context, BW_INVALID, "an unbounded board cannot wrap");
    return BW_OK;
}

static bw_status check_move(const bw_question *question, bwi_move move, bw_context *context)
{
    if (!bwi_is_in_reach(bwi_move_vector(move)))
        return BWI_FAIL(context, BW_LIMIT, "a move is longer than the limit of 2^62");
    if (move.kind != BWI_SLIDE)
        return BW_OK;
    if (move.dx == 0 && move.dy == 0)
        return BWI_FAIL(context, BW_INVALID,
                        "0,0 cannot slide: standing still is a step (--moves 0,0)");
    if (question->board_kind == BWI_BOARD_UNBOUNDED)
        return BWI_FAIL(context, BW_INVALID, "slides need a finite board (--board WxH)");
    if (question->end_rule == BW_END_OFF)
        return BWI_FAIL(context, BW_INVALID,
                        "--to off has no finite answer with slides, which leave in endless ways");
    return BW_OK;
}

static int compare_moves(const void *a, const void *b)
{
    const bwi_move *first = a;
    const bwi_move *second = b;
    const int order = bwi_vector_compare(bwi_move_vector(*first), bwi_move_vector(*second));
    return order != 0 ? order : BWI_COMPARE(first->kind, second->kind);
}

/* Sorted, a plain step comes just before the lame step that it makes needless. */
static bool adds_nothing(bwi_move move, bwi_move before)
{
    return move.dx == before.dx && move.dy == before.dy &&
           (move.kind == before.kind || move.kind == BWI_LAME_STEP);
}

static bw_status prepare_moves(bw_question *question, bw_context *context)
{
    if (question->move_count == 0 && question->family == BW_WALKS)
        bw_question_add_leaper(question, 1, 2);
    if (question->move_count == 0) {
        bw_question_add_step(question, 1, 0);
        bw_question_add_step(question, 0, 1);
    }
    bwi_move *moves = question->moves;
    qsort(moves, question->move_count, sizeof *moves, compare_moves);
    size_t kept = 0;
    for (size_t i = 0; i < question->move_count; i++) {
        BWI_TRY(check_move(question, moves[i], context));
        question->has_slides |= moves[i].kind == BWI_SLIDE;
        if (kept == 0 || !adds_nothing(moves[i], moves[kept - 1]))
            moves[kept++] = moves[i];
    }
    question->move_count = kept;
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
    if (!bwi_is_in_reach(bwi_corner(r)) || !bwi_is_in_reach((bwi_vector){r.x_max, r.y_max}))
        return BWI_FAIL(context, BW_LIMIT, "a start lies past the limit of 2^62");
    return BW_OK;
}

static bw_status prepare_starts(bw_question *question, bw_context *context)
{
    bwi_region *starts = &question->starts;
    if (starts->count == 0)
        bwi_region_add(starts, bwi_question_has(question, BW_FROM_ANY) ? question->board
                                                                       : bwi_square(0, 0));
    for (size_t i = 0; i < starts->count; i++)
        BWI_TRY(check_starts(question, starts->rectangles[i], context));
    BWI_TRY(bwi_region_tidy(starts, question->board, context));
    if (starts->count == 0)
        return BWI_FAIL(context, BW_INVALID, "every start is off the board");
    return BW_OK;
}

bw_status bwi_question_prepare(bw_question *question, bw_family family, bw_context *context)
{
    question->family = family;
    BWI_TRY(check_rules(question, context));
    if (!bwi_question_is_board(question))
        return bwi_question_prepare_boardless(question, context);
    BWI_TRY(prepare_board(question, context));
    BWI_TRY(prepare_moves(question, context));
    BWI_TRY(prepare_starts(question, context));
    BWI_TRY(bwi_region_tidy(&question->blocked, question->board, context));
    BWI_TRY(bwi_region_tidy(&question->ends, question->board, context));
    if (question->family == BW_WALKS)
        return BW_OK;
    return bwi_cone_init(&question->cone, question->moves, question->move_count, question->rules,
                         context);
}

bool bwi_question_is_blocked(const bw_question *question, int64_t x, int64_t y)
{
    if (y > x && bwi_question_has(question, BW_BELOW_DIAGONAL))
        return bwi_rectangle_contains(question->board, x, y);
    return bwi_region_contains(&question->blocked, x, y);
}

bool bwi_question_has_move(const bw_question *question, bwi_move move)
{
    return bsearch(&move, question->moves, question->move_count, sizeof move, compare_moves);
}

bool bwi_moves_are_collinear(const bw_question *question, bwi_vector point)
{
    bwi_vector line = {0, 0};
    for (const bwi_move *m = question->moves; m < question->moves + question->move_count; m++) {
        const bwi_vector offset = {m->dx - point.x, m->dy - point.y};
        if (bwi_cross(line, offset) != 0)
            return false;
        if (offset.x != 0 || offset.y != 0)
            line = offset;
    }
    return true;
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

void bw_query_set_end(bw_query *query, int64_t x, int64_t y)
{
    query->has_end = true;
    query->end = (bwi_vector){x, y};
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
