/* A question's moves: as pieces, steps, ranges and slides are added, and as they are prepared. */
#include "board/question.h"
#include "board/space.h"

typedef struct {
    const char *name;
    bwi_move_kind kind;
    int8_t a, b; /* as of a leaper; 0,0 goes to every neighbour */
} piece;

static const piece PIECES[] = {
    {"knight", BWI_STEP, 1, 2},  {"king", BWI_STEP, 0, 0},       {"queen", BWI_SLIDE, 0, 0},
    {"rook", BWI_SLIDE, 0, 1},   {"bishop", BWI_SLIDE, 1, 1},    {"wazir", BWI_STEP, 0, 1},
    {"ferz", BWI_STEP, 1, 1},    {"camel", BWI_STEP, 1, 3},      {"zebra", BWI_STEP, 2, 3},
    {"giraffe", BWI_STEP, 1, 4}, {"horse", BWI_LAME_STEP, 1, 2}, {"elephant", BWI_LAME_STEP, 2, 2},
};

static void add_each(bw_question *question, bw_rectangle r, bwi_move_kind kind, uint32_t weight)
{
    for (bwi_i128 x = r.x_min; x <= r.x_max && r.y_min <= r.y_max; x++)
        for (bwi_i128 y = r.y_min; y <= r.y_max; y++)
            BWI_APPEND(question->moves, question->move_count, question->move_capacity) =
                (bwi_move){(int64_t)x, (int64_t)y, kind, weight};
}

static void add_move(bw_question *question, bw_point by, bwi_move_kind kind)
{
    if (question->space != NULL)
        bwi_space_add_moves(question, (bw_box){by, by}, kind == BWI_SLIDE, BWI_WEIGHT_ONE);
    else
        add_each(question, bwi_square(by.at[0], by.at[1]), kind, BWI_WEIGHT_ONE);
}

/* INT64_MIN has no negative, and is refused later as too long either way. */
static int64_t mirrored(int64_t length, bool flip)
{
    return flip && length != INT64_MIN ? -length : length;
}

/* Every signed arrangement of a, b and zeros. */
static void add_arrangements(bw_question *question, int64_t a, int64_t b, bwi_move_kind kind)
{
    const size_t axes = bwi_question_dimension(question);
    if (axes != 2 && kind == BWI_LAME_STEP)
        question->fault = BWI_NO_HORSES;
    else if (axes == 1 && a != 0 && b != 0)
        question->fault = "this piece moves along two axes at once, and the board has only one";
    /* On a line, a part that is 0 is left on the second axis. */
    const size_t places = FLINT_MAX(axes, 2);
    for (size_t i = 0; i < places * places * 4 && question->fault == NULL; i++) {
        const size_t first = i / 4 / places, second = i / 4 % places;
        bw_point by = {{0}};
        by.at[first] = mirrored(a, (i & 1) != 0);
        by.at[second] = mirrored(b, (i & 2) != 0);
        if (first != second && (axes > 1 || by.at[1] == 0))
            add_move(question, by, kind);
    }
}

static void add_neighbours(bw_question *question, bwi_move_kind kind)
{
    bw_box around = {{{0}}, {{0}}};
    for (size_t axis = 0; axis < bwi_question_dimension(question); axis++) {
        around.low.at[axis] = -1;
        around.high.at[axis] = 1;
    }
    bw_point by = around.low;
    do
        if (!bwi_point_is_zero(&by))
            add_move(question, by, kind);
    while (bwi_box_next(&by, &around));
}

void bw_question_add_step(bw_question *question, int64_t dx, int64_t dy)
{
    add_move(question, (bw_point){{dx, dy}}, BWI_STEP);
}

void bw_question_add_slide(bw_question *question, int64_t dx, int64_t dy)
{
    add_move(question, (bw_point){{dx, dy}}, BWI_SLIDE);
}

void bw_question_add_steps(bw_question *question, bw_rectangle displacements, const mpq_t weight)
{
    const uint32_t number = bwi_weights_number_mpq(&question->weights, weight);
    if (bwi_rectangle_is_square(displacements))
        add_each(question, displacements, BWI_STEP, number);
    else
        BWI_APPEND(question->ranges, question->range_count, question->range_capacity) =
            (bwi_step_range){displacements, number};
}

void bw_question_add_slides(bw_question *question, bw_rectangle displacements, const mpq_t weight)
{
    if (bwi_rectangle_area(displacements) > BWI_MAX_SLIDES_IN_RANGE)
        question->has_too_many_slides = true;
    else
        add_each(question, displacements, BWI_SLIDE,
                 bwi_weights_number_mpq(&question->weights, weight));
}

void bw_question_add_leaper(bw_question *question, int64_t a, int64_t b)
{
    add_arrangements(question, a, b, BWI_STEP);
}

bw_status bw_question_add_piece(bw_question *question, const char *name)
{
    for (const piece *known = PIECES; known < PIECES + BWI_LENGTH(PIECES); known++) {
        if (strcmp(name, known->name) != 0)
            continue;
        if (known->b == 0)
            add_neighbours(question, known->kind);
        else
            add_arrangements(question, known->a, known->b, known->kind);
        return BW_OK;
    }
    return BW_INVALID;
}

const char *bw_piece_name(size_t index)
{
    return index < BWI_LENGTH(PIECES) ? PIECES[index].name : NULL;
}

/* ---- What makes moves wrong ---- */

/* A slide ends at a side that it heads for, or when it has come round every axis that it runs
 * along. */
int64_t bwi_longest_slide(const bw_question *question, bwi_move slide)
{
    if (question->board_kind != BWI_BOARD_UNBOUNDED)
        return BWI_MAX_COORDINATE;
    const bw_rectangle room = question->room;
    const bwi_i128 lengths[] = {(bwi_i128)room.x_max - room.x_min,
                                (bwi_i128)room.y_max - room.y_min};
    const int64_t steps[] = {slide.dx, slide.dy};
    bwi_i128 longest = BWI_MAX_COORDINATE;
    for (size_t axis = 0; axis < 2; axis++) {
        const bool wraps = bwi_question_has(question, axis == 0 ? BW_WRAP_X : BW_WRAP_Y);
        if (wraps && steps[1 - axis] == 0)
            return axis == 0 ? question->board.x_max : question->board.y_max;
        if (!wraps && steps[axis] != 0 && lengths[axis] < BWI_MAX_COORDINATE)
            longest = bwi_wide_min(longest, lengths[axis] / bwi_magnitude(steps[axis]));
    }
    return (int64_t)longest;
}

static bw_status check_slide_ends(const bw_question *question, bwi_move slide, bw_context *context)
{
    const int64_t longest = bwi_longest_slide(question, slide);
    if (longest == BWI_MAX_COORDINATE)
        return BWI_FAIL(
            context, BW_INVALID,
            "slides need a finite board (--board WxH), or one that is finite along them");
    if ((bwi_i128)longest * FLINT_MAX(bwi_magnitude(slide.dx), bwi_magnitude(slide.dy)) >
        BWI_MAX_COORDINATE)
        return BWI_FAIL(context, BW_LIMIT, "a slide is longer than the limit of 2^62");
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
        BWI_TRY(check_slide_ends(question, move, context));
    if (question->end_rule == BW_END_OFF)
        return BWI_FAIL(context, BW_INVALID,
                        "--to off has no finite answer with slides, which leave in endless ways");
    return BW_OK;
}

static int compare_corners(const void *a, const void *b)
{
    return bwi_vector_compare(bwi_corner(((const bwi_step_range *)a)->steps),
                              bwi_corner(((const bwi_step_range *)b)->steps));
}

/* The ranges and, as ranges of one step, the moves. The caller frees them. */
static bwi_step_range *list_offers(size_t *count, const bw_question *question)
{
    bwi_step_range *offers = bwi_new(question->range_count + question->move_count, sizeof *offers);
    *count = 0;
    for (size_t i = 0; i < question->range_count; i++)
        if (!bwi_rectangle_is_empty(question->ranges[i].steps))
            offers[(*count)++] = question->ranges[i];
    for (const bwi_move *m = question->moves; m < question->moves + question->move_count; m++)
        offers[(*count)++] = (bwi_step_range){bwi_square(m->dx, m->dy), m->weight};
    qsort(offers, *count, sizeof *offers, compare_corners);
    return offers;
}

bool bwi_question_find_repeat(bwi_vector *step, const bw_question *question, bool of_two_weights)
{
    size_t count = 0;
    BWI_FREED bwi_step_range *offers = list_offers(&count, question);
    for (size_t i = 0; i < count; i++) {
        const bw_rectangle r = offers[i].steps;
        const bwi_vector last = {r.x_max, r.y_max};
        for (size_t j = i + 1;
             j < count && bwi_vector_compare(bwi_corner(offers[j].steps), last) <= 0; j++) {
            const bw_rectangle both = bwi_rectangle_intersect(r, offers[j].steps);
            *step = bwi_corner(both);
            if (!bwi_rectangle_is_empty(both) &&
                !(of_two_weights && offers[i].weight == offers[j].weight))
                return true;
        }
    }
    return false;
}

bool bwi_slides_into(bwi_move slide, bw_rectangle r)
{
    bwi_interval times = {1, BWI_MAX_COORDINATE};
    times = bwi_multiples_in((bwi_interval){r.x_min, r.x_max}, 0, slide.dx, times);
    times = bwi_multiples_in((bwi_interval){r.y_min, r.y_max}, 0, slide.dy, times);
    return times.low <= times.high;
}

/* Two slides in one direction always have a common multiple. */
static bool meets_other_weight(const bw_question *question, bwi_move slide)
{
    for (size_t i = 0; i < question->range_count; i++)
        if (question->ranges[i].weight != slide.weight &&
            bwi_slides_into(slide, question->ranges[i].steps))
            return true;
    for (const bwi_move *m = question->moves; m < question->moves + question->move_count; m++)
        if (m->weight != slide.weight &&
            bwi_cross(bwi_move_vector(*m), bwi_move_vector(slide)) == 0 &&
            (m->kind == BWI_SLIDE ? bwi_dot(bwi_move_vector(*m), bwi_move_vector(slide)) > 0
                                  : bwi_slides_into(slide, bwi_square(m->dx, m->dy))))
            return true;
    return false;
}

static bw_status check_weights(const bw_question *question, bw_context *context)
{
    if (question->weights->has_negative && bwi_question_is_random(question))
        return BWI_FAIL(context, BW_INVALID, "under --random no weight may be negative");
    bwi_vector step;
    if (bwi_question_find_repeat(&step, question, true))
        return BWI_FAIL(context, BW_INVALID,
                        "the move with dx = %" PRId64 " and dy = %" PRId64
                        " is offered with two different weights",
                        step.x, step.y);
    for (const bwi_move *m = question->moves; m < question->moves + question->move_count; m++)
        if (m->kind == BWI_SLIDE && meets_other_weight(question, *m))
            return BWI_FAIL(context, BW_INVALID,
                            "a multiple of the slide with dx = %" PRId64 " and dy = %" PRId64
                            " is offered with two different weights",
                            m->dx, m->dy);
    return BW_OK;
}

static bw_status check_moves(const bw_question *question, bw_context *context)
{
    if (question->has_too_many_slides)
        return BWI_FAIL(context, BW_LIMIT, "a range of slides is limited to %d of them",
                        BWI_MAX_SLIDES_IN_RANGE);
    for (size_t i = 0; i < question->move_count; i++)
        BWI_TRY(check_move(question, question->moves[i], context));
    for (size_t i = 0; i < question->range_count; i++) {
        const bw_rectangle r = question->ranges[i].steps;
        BWI_TRY(check_move(question, (bwi_move){.dx = r.x_min, .dy = r.y_min}, context));
        BWI_TRY(check_move(question, (bwi_move){.dx = r.x_max, .dy = r.y_max}, context));
    }
    return question->weights == NULL ? BW_OK : check_weights(question, context);
}

/* ---- Ranges ---- */

/* Ranges are long if they have this many steps beyond their outlines. */
enum { WRITTEN_OUT_STEPS = 4096, OUTLINE_STEPS = 7 };

static bool is_zero(const bw_question *question, uint32_t weight)
{
    return fmpq_is_zero(bwi_question_weight(question, weight));
}

static int compare_weights(const void *a, const void *b)
{
    return BWI_COMPARE(((const bwi_step_range *)a)->weight, ((const bwi_step_range *)b)->weight);
}

/* Moves the plain steps into the ranges, and tidies those of each weight. */
static bw_status gather_ranges(bw_question *question, bw_context *context)
{
    size_t kept = 0;
    for (const bwi_move *m = question->moves; m < question->moves + question->move_count; m++)
        if (m->kind == BWI_STEP)
            BWI_APPEND(question->ranges, question->range_count, question->range_capacity) =
                (bwi_step_range){bwi_square(m->dx, m->dy), m->weight};
        else
            question->moves[kept++] = *m;
    question->move_count = kept;
    const size_t count = question->range_count;
    BWI_FREED bwi_step_range *given = bwi_duplicate(question->ranges, count, sizeof *given);
    qsort(given, count, sizeof *given, compare_weights);
    question->range_count = 0;
    for (size_t i = 0; i < count;) {
        const uint32_t weight = given[i].weight;
        BWI_SCOPED(bwi_region_clear) bwi_region steps = {0};
        for (; i < count && given[i].weight == weight; i++)
            bwi_region_add(&steps, given[i].steps);
        BWI_TRY(bwi_region_tidy(&steps, (bw_rectangle){INT64_MIN, INT64_MAX, INT64_MIN, INT64_MAX},
                                context));
        for (size_t j = 0; j < steps.count && !is_zero(question, weight); j++)
            BWI_APPEND(question->ranges, question->range_count, question->range_capacity) =
                (bwi_step_range){steps.rectangles[j], weight};
    }
    qsort(question->ranges, question->range_count, sizeof *given, compare_corners);
    return BW_OK;
}

static double range_steps(const bw_question *question)
{
    double steps = 0;
    for (size_t i = 0; i < question->range_count; i++)
        steps += bwi_rectangle_area(question->ranges[i].steps);
    return steps;
}

/* A rectangle's corners give its hull, and the neighbours of one give its lattice. */
static void write_out_ranges(bw_question *question)
{
    question->has_long_ranges =
        range_steps(question) > WRITTEN_OUT_STEPS + OUTLINE_STEPS * (double)question->range_count;
    for (size_t i = 0; i < question->range_count; i++) {
        const bw_rectangle r = question->ranges[i].steps;
        const bw_rectangle outline[] = {{r.x_min, r.x_min + 1, r.y_min, r.y_min + 1},
                                        bwi_square(r.x_max, r.y_min),
                                        bwi_square(r.x_min, r.y_max),
                                        bwi_square(r.x_max, r.y_max)};
        for (size_t j = 0; j < (question->has_long_ranges ? BWI_LENGTH(outline) : 1); j++)
            add_each(question,
                     question->has_long_ranges ? bwi_rectangle_intersect(outline[j], r) : r,
                     BWI_STEP, question->ranges[i].weight);
    }
}

double bwi_question_choices(const bw_question *question)
{
    double choices = question->space != NULL ? fmax(1, (double)question->space->move_count)
                                             : range_steps(question);
    for (size_t i = 0; i < question->move_count; i++)
        choices += question->moves[i].kind != BWI_STEP || question->range_count == 0;
    return choices;
}

bool bwi_question_ranges_hold(const bw_question *question, bwi_vector step)
{
    for (size_t i = 0; i < question->range_count; i++)
        if (bwi_rectangle_contains(question->ranges[i].steps, step.x, step.y))
            return true;
    return false;
}

/* ---- The prepared moves and their weights ---- */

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

static void sort_moves(bw_question *question)
{
    bwi_move *moves = question->moves;
    if (question->move_count > 1)
        qsort(moves, question->move_count, sizeof *moves, compare_moves);
    size_t kept = 0;
    for (size_t i = 0; i < question->move_count; i++) {
        if (is_zero(question, moves[i].weight) ||
            (kept > 0 && adds_nothing(moves[i], moves[kept - 1])) ||
            (moves[i].kind == BWI_LAME_STEP &&
             bwi_question_ranges_hold(question, bwi_move_vector(moves[i]))))
            continue;
        question->has_slides |= moves[i].kind == BWI_SLIDE;
        moves[kept++] = moves[i];
    }
    question->move_count = kept;
}

/* For moves that do not slide. */
static void sum_weights(fmpq_t total, const bw_question *question)
{
    const fmpq *values = question->weights->values;
    for (const bwi_move *m = question->moves; m < question->moves + question->move_count; m++)
        if (m->kind != BWI_STEP || question->range_count == 0)
            fmpq_add(total, total, values + m->weight);
    BWI_TEMPORARY(fmpq, steps);
    for (size_t i = 0; i < question->range_count; i++) {
        bwi_rectangle_size(fmpq_numref(steps), question->ranges[i].steps);
        fmpq_addmul(total, steps, values + question->ranges[i].weight);
    }
}

static void renumber(uint32_t *weight, bwi_weights *used, const bwi_weights *given,
                     const fmpq_t divisor)
{
    BWI_TEMPORARY(fmpq, value);
    fmpq_div(value, given->values + *weight, divisor);
    *weight = bwi_weights_number(used, value);
}

/* Keeps the weights that are used, in the order of the moves, and makes chances of them; or for
 * BW_RANDOM_LEGAL coprime integers, so that no factor which cancels can spoil a residue. */
static void settle_weights(bw_question *question)
{
    if (question->weights == NULL)
        question->weights = bwi_weights_new();
    BWI_TEMPORARY(fmpq, total);
    if (bwi_question_has(question, BW_RANDOM_ALL))
        sum_weights(total, question);
    else if (!bwi_question_draws_legal(question))
        fmpq_one(total);
    for (size_t i = 0; i < question->move_count && bwi_question_draws_legal(question); i++)
        fmpq_gcd(total, total, bwi_question_weight(question, question->moves[i].weight));
    bwi_weights *used = bwi_weights_new();
    for (size_t i = 0; i < question->move_count; i++)
        renumber(&question->moves[i].weight, used, question->weights, total);
    for (size_t i = 0; i < question->range_count; i++)
        renumber(&question->ranges[i].weight, used, question->weights, total);
    bwi_weights_release(question->weights);
    const bool is_needed = used->count > 1 || bwi_question_draws_legal(question);
    question->weights = is_needed ? bwi_weights_hold(used) : NULL;
    bwi_weights_release(used);
}

bw_status bwi_question_prepare_moves(bw_question *question, bw_context *context)
{
    if (question->has_long_ranges && question->range_count == 0)
        return BW_OK; /* it is prepared, and has no move */
    if (question->move_count + question->range_count == 0 && question->family == BW_WALKS)
        bw_question_add_leaper(question, 1, 2);
    if (question->move_count + question->range_count == 0) {
        bw_question_add_step(question, 1, 0);
        if (question->dimension != 1)
            bw_question_add_step(question, 0, 1);
    }
    BWI_TRY(check_moves(question, context));
    if (question->range_count > 0) {
        BWI_TRY(gather_ranges(question, context));
        write_out_ranges(question);
    }
    sort_moves(question);
    if (question->has_slides && bwi_question_has(question, BW_RANDOM_ALL))
        return BWI_FAIL(context, BW_INVALID,
                        "slides are endlessly many moves, so --random all cannot draw one: "
                        "they need --random legal");
    if (question->move_count == 0) {
        bw_question_add_step(question, 1, bwi_question_dimension(question) > 1);
        question->has_long_ranges = true;
    }
    if (question->weights != NULL || bwi_question_is_random(question))
        settle_weights(question);
    return BW_OK;
}

double bwi_question_weight_bits(const bw_question *question, uint32_t number)
{
    if (number == BWI_WEIGHT_ONE)
        return 0;
    const fmpq *weight = bwi_question_weight(question, number);
    BWI_TEMPORARY(fmpz, size);
    fmpz_abs(size, &weight->num);
    return (fmpz_dlog(size) - fmpz_dlog(&weight->den)) / M_LN2;
}

/* With slides, each move also chooses whether it goes on from the one before. */
double bwi_question_move_bits(const bw_question *question)
{
    double most = 0;
    for (uint32_t i = 0; question->weights != NULL && i < question->weights->count; i++)
        most = fmax(most, bwi_question_weight_bits(question, i));
    return most + log2(bwi_question_choices(question)) + question->has_slides;
}

void bwi_question_denominator(fmpz_t denominator, const bw_question *question)
{
    fmpz_one(denominator);
    if (question->weights != NULL)
        bwi_common_denominator(denominator, question->weights->values, question->weights->count);
}

const bwi_move *bwi_question_find_move(const bw_question *question, bwi_move move)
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
