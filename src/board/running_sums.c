/* The plan of running sums, and their counts. One rectangle of steps on an open board moves each
 * coordinate on its own, so its walks are a product of two on lines. */
#include "board/running_sums.h"

#include "arith/number.h"
#include "arith/sliding_sum.h"
#include "board/running_grid.h"

#include <flint/ulong_extras.h>

/* A cost is the mean of so many moves. */
enum { SAMPLED_MOVES = 16, SIDE_SUMS = 3, MOST_MOVES_WITH_SLIDES = 256 };
#define MOVE_SECONDS (150 * BWI_RATE(operation))
/* The start takes as long as so many moves on a few squares, and a blocked rectangle as that share
 * of a range. Weighing a slide's landing takes a share of that too. */
static const double SETUP_MOVES = 16, BLOCK_SHARE = 0.06, LANDING_SHARE = 0.03;

enum { TOTAL, SUM, ACROSS, UPWARD, DENOMINATOR, REGISTERS };

struct bwi_running_sums {
    bwi_grid grids[2];
    size_t count;
    bwi_cells cells; /* of the counts that it gives */
    bwi_cost cost;
    uint64_t moves;
    bwi_cell_array registers;
    bwi_job job;
};

/* ---- The squares that matter ---- */

/* False if it passes 2^62. */
static bool find_window(bwi_grid *g)
{
    bwi_interval sides[2];
    for (int is_y = 0; is_y < 2; is_y++) {
        const bwi_axis axis = g->axes[is_y];
        sides[is_y] =
            bwi_overlap(bwi_axis_on_board(&axis, bwi_axis_between(&axis, &g->instance, g->horizon)),
                        bwi_range_on(axis.f, g->instance.room));
        if (axis.wraps && bwi_grid_slides(g))
            sides[is_y] = axis.board;
    }
    g->window = bwi_rectangle_with_sides(sides[0], sides[1]);
    return bwi_rectangle_is_in_reach(g->window);
}

static bw_rectangle as_row(bw_rectangle r, bool is_y)
{
    return is_y ? (bw_rectangle){r.y_min, r.y_max, 0, 0} : (bw_rectangle){r.x_min, r.x_max, 0, 0};
}

/* The walks of one coordinate. Those of x carry the weight. */
static void keep_line(bwi_grid *g, bool is_y)
{
    bwi_board_instance *line = &g->instance;
    g->axes[0] = g->axes[is_y];
    g->axes[0].f = BWI_AXES[0];
    g->axes[1] = (bwi_axis){.f = BWI_AXES[1]};
    g->question = *line->question;
    g->range = (bwi_step_range){as_row(g->question.ranges->steps, is_y),
                                is_y ? BWI_WEIGHT_ONE : g->question.ranges->weight};
    g->question.ranges = &g->range;
    g->question.weights = is_y ? NULL : g->question.weights;
    g->question.rules &= ~(uint32_t)(BW_WRAP_X | BW_WRAP_Y);
    g->question.rules |= g->axes[0].wraps ? BW_WRAP_X : 0;
    line->question = &g->question;
    line->board = line->room = as_row(line->board, is_y);
    line->start_box = g->start = as_row(line->start_box, is_y);
    line->end_box = g->end = as_row(line->end_box, is_y);
    line->starts = (bwi_region){&g->start, 1, 0};
    line->ends = (bwi_region){&g->end, 1, 0};
}

static bool is_first_multiple(bwi_move step, bwi_move slide)
{
    return slide.kind == BWI_SLIDE && step.dx == slide.dx && step.dy == slide.dy &&
           step.weight == slide.weight;
}

/* A displacement counts once, so no other move may offer one of a slide's. A step that is its first
 * multiple is no rival: see is_slid_too. */
static bool has_rival(const bw_question *question, const bwi_move *slide)
{
    const bwi_vector along = bwi_move_vector(*slide);
    bool found = false;
    for (size_t i = 0; i < question->range_count; i++)
        found |= bwi_slides_into(*slide, question->ranges[i].steps);
    for (const bwi_move *m = question->moves; m < question->moves + question->move_count; m++)
        found |= m != slide && bwi_cross(along, bwi_move_vector(*m)) == 0 &&
                 bwi_dot(along, bwi_move_vector(*m)) > 0 && !is_first_multiple(*m, *slide);
    return found;
}

static const char *find_obstacle(const bwi_board_instance *instance)
{
    const bw_question *question = instance->question;
    if (question->has_slides && (question->move_count > MOST_MOVES_WITH_SLIDES ||
                                 (question->has_long_ranges && question->range_count == 0)))
        return "there are too many moves beside the slides";
    for (const bwi_move *m = question->moves; m < question->moves + question->move_count; m++) {
        if (m->kind == BWI_LAME_STEP)
            return "some moves are lame";
        if (m->kind == BWI_SLIDE && has_rival(question, m))
            return "a slide overlaps another move";
    }
    if (bwi_instance_is_empty(instance))
        return "the counts are all 0";
    return instance->closed ? "each start has its own end" : NULL;
}

/* A slide stops short of its own square, which a step round a wrapped board may land on. */
static bool is_slid_too(const bwi_board_instance *instance, bwi_move step)
{
    const bwi_vector periods = bwi_instance_periods(instance);
    const bool stays = (periods.x == 0 ? step.dx : step.dx % periods.x) == 0 &&
                       (periods.y == 0 ? step.dy : step.dy % periods.y) == 0;
    return !stays &&
           bwi_question_has_move(instance->question,
                                 (bwi_move){.dx = step.dx, .dy = step.dy, .kind = BWI_SLIDE});
}

static void make_steps_ranges(bwi_grid *g)
{
    bw_question *question = &g->question;
    *question = *g->instance.question;
    question->ranges = g->steps = bwi_new(question->move_count, sizeof *g->steps);
    for (const bwi_move *m = question->moves; m < question->moves + question->move_count; m++)
        if (m->kind == BWI_STEP && !is_slid_too(&g->instance, *m))
            g->steps[question->range_count++] =
                (bwi_step_range){bwi_square(m->dx, m->dy), m->weight};
    g->instance.question = question;
}

void bwi_running_sums_free(bwi_running_sums **variable)
{
    bwi_running_sums *sums = *variable;
    if (sums == NULL)
        return;
    for (bwi_grid *g = sums->grids; g < sums->grids + sums->count; g++) {
        bwi_grid_clear(g);
        bwi_free(g->steps);
    }
    bwi_cell_array_clear(&sums->registers);
    bwi_free(sums);
}

/* ---- Cost ---- */

static double longest_side(const bwi_grid *g)
{
    return fmax(bwi_interval_size(bwi_range_on(BWI_AXES[0], g->window)),
                bwi_interval_size(bwi_range_on(BWI_AXES[1], g->window)));
}

/* About how many squares a slide passes. */
static double slide_length(const bwi_grid *g)
{
    const double moves = (double)g->instance.question->move_count;
    return !bwi_grid_slides(g)
               ? 0
               : fmin(longest_side(g) / 2, bwi_sampled_landings(&g->instance, g->window) / moves);
}

/* Of all the slides, for one square. */
static double slides_seconds(const bwi_grid *g, double bits)
{
    const bw_question *question = g->instance.question;
    double seconds = 0;
    for (size_t i = 0; i < question->move_count && bwi_grid_slides(g); i++) {
        bwi_slide_sum slide = bwi_grid_slide_of(g, i);
        const fmpq *weight = bwi_question_weight(question, question->moves[i].weight);
        slide.factor = fmpz_is_one(fmpq_numref(weight)) ? NULL : weight;
        seconds += question->moves[i].kind == BWI_SLIDE
                       ? bwi_slide_seconds(&slide, bwi_rectangle_area(g->window), bits)
                       : 0;
    }
    return seconds;
}

/* What a move adds to the integers, at most. The weights of the legal moves are up to some T, and
 * lcm(1..T) < 2^(1.5 T). */
static double bits_per_move(const bwi_grid *g, double slide)
{
    BWI_TEMPORARY(fmpz, denominator);
    bwi_question_denominator(denominator, g->instance.question);
    const double bits = bwi_question_move_bits(g->instance.question) +
                        fmpz_dlog(denominator) / M_LN2 + log2(fmax(1, slide / 2));
    return bwi_grid_draws_legal(g)
               ? fmin(1.5 * exp2(bits + 1), bits * bwi_rectangle_area(g->window))
               : bits;
}

/* It also sets the grid's own rates. */
static bwi_cost grid_cost(bwi_grid *g, uint32_t threads)
{
    const bw_question *question = g->instance.question;
    const double moves = (double)g->horizon;
    const double held = bwi_rectangle_area(g->window);
    const double slide = slide_length(g);
    const double move_bits = bits_per_move(g, slide);
    const double bits = moves * move_bits + log2(1 + held);
    const double sum = bwi_cell_seconds(g->cells, bits);
    const bool weighs_squares = bwi_grid_draws_legal(g) || g->instance.leaves;
    double sums =
        weighs_squares ? 3 + (bwi_cells_are_exact(g->cells) ? move_bits / FLINT_BITS : 0) : 0;
    for (size_t i = 0; i < question->range_count; i++) {
        const bw_rectangle r = question->ranges[i].steps;
        sums += (r.x_min < r.x_max ? SIDE_SUMS : 1) + (r.y_min < r.y_max ? SIDE_SUMS : 0) +
                (fmpz_is_one(fmpq_numref(bwi_grid_range_weight(g, i))) ? 0 : 4);
    }
    double live = 0;
    for (uint64_t i = 0; i < SAMPLED_MOVES; i++)
        live += bwi_rectangle_area(bwi_grid_live_after(
            g, (uint64_t)((bwi_u128)g->horizon * (2 * i + 1) / (2 * SAMPLED_MOVES))));
    sums += g->sums_squares ? 4 : 0;
    const double limbs = g->radix == 0 ? 1 : ceil(bits / g->radix);
    g->square_seconds = SIDE_SUMS * sum;
    g->move_seconds = held * ((sums + (g->radix != 0)) * sum + slides_seconds(g, bits));
    const double workers = fmin(limbs, bwi_useful_workers(threads, limbs * g->move_seconds));
    const double square =
        g->move_seconds / fmax(1, held) * ((limbs + 1) / 2) / bwi_speedup((uint32_t)workers);
    const double slides = bwi_grid_slides(g) ? (double)question->move_count : 0;
    const double calls =
        (double)question->range_count + slides + BLOCK_SHARE * (double)g->instance.blocked.count;
    const double listed = (double)question->range_count + slides * slide * LANDING_SHARE;
    const double arrays =
        limbs + workers * (1 + bwi_grid_has_rows(g)) + g->sums_squares + (g->radix != 0);
    const double bytes =
        held * (arrays * bwi_cell_bytes(g->cells, bits) +
                (weighs_squares ? sizeof(fmpq) + bwi_cell_bytes(g->cells, move_bits) : 0));
    const double weighing = !weighs_squares ? 0 : bwi_grid_slides(g) ? listed + 1 : calls;
    return (bwi_cost){(moves + SETUP_MOVES) * calls * MOVE_SECONDS +
                          moves * live / SAMPLED_MOVES * square +
                          held * (square + weighing * BWI_WEIGHING_SECONDS),
                      bytes};
}

/* A line whose edges are out of the way is a sum of dice. */
static bwi_cost plan_dice(bwi_grid *g, uint64_t terms)
{
    const bwi_axis *axis = &g->axes[0];
    const bw_rectangle ends = bwi_rectangle_intersect(g->end, g->window);
    if (bwi_grid_draws_legal(g) || bwi_rectangle_is_empty(ends) || g->horizon == 0 ||
        g->horizon > BWI_MAX_COORDINATE ||
        !bwi_interval_covers(axis->board, bwi_axis_between(axis, &g->instance, g->horizon)))
        return BWI_OUT_OF_REACH;
    const uint64_t modulus = g->cells.word_modulus;
    g->dice = (bwi_dice){axis->gain, bwi_range_on(axis->f, g->start), bwi_range_on(axis->f, ends),
                         n_is_prime(modulus) ? modulus : 0};
    const double k = (double)g->horizon;
    const double bits = k * (double)(fmpz_bits(fmpq_numref(bwi_grid_range_weight(g, 0))) - 1);
    const double counts = bwi_question_has(&g->question, BW_AT_MOST) ? k : (double)terms;
    const bwi_cost each =
        bwi_cost_sum(bwi_dice_cost(&g->dice, g->horizon), bwi_mul_cost(bits + 1, 1));
    return (bwi_cost){k * MOVE_SECONDS + counts * each.seconds, each.bytes};
}

static bw_status read_dice(const bwi_grid *g, uint64_t k, void *cell)
{
    BWI_TEMPORARY(fmpq, count);
    BWI_TEMPORARY(fmpz, weight);
    BWI_TRY(bwi_dice_count(fmpq_numref(count), &g->dice, k, g->job));
    fmpz_pow_ui(weight, fmpq_numref(bwi_grid_range_weight(g, 0)), k);
    fmpq_mul_fmpz(count, count, weight);
    BWI_SCOPED(bwi_cell_array_clear)
    bwi_cell_array made = bwi_cells_of_fractions(g->cells, count, 1);
    bwi_cell_set(g->cells, cell, made.items);
    return BW_OK;
}

/* ---- The plan ---- */

/* With no weights, a move makes a square's limb a sum of at most so many others: for each step or
 * slide, those of one line. Limbs below 2^radix then stay below 2^62. */
static void choose_limbs(bwi_grid *g)
{
    enum { WORD_BITS = 62, LEAST_RADIX = 32 };
    const double line =
        g->axes[0].wraps && g->axes[1].wraps ? bwi_rectangle_area(g->window) : longest_side(g);
    const double radix =
        WORD_BITS - ceil(log2((double)g->instance.question->move_count * line + 1));
    if (!bwi_question_is_plain(g->instance.question) || g->sums_squares || radix < LEAST_RADIX)
        return;
    g->radix = (uint32_t)radix;
    g->cells = (bwi_cells){.kind = BWI_WORD_CELLS, .word_modulus = INT64_MAX};
}

bwi_running_sums *bwi_running_sums_new(const char **obstacle, const bwi_board_instance *instance,
                                       uint64_t horizon, uint64_t terms, bwi_cells cells,
                                       uint32_t threads)
{
    *obstacle = find_obstacle(instance);
    if (*obstacle != NULL)
        return NULL;
    const bool is_table = terms == BWI_EVERY_SQUARE;
    const bool is_product =
        !is_table && !instance->question->has_slides && instance->question->range_count == 1 &&
        instance->blocked.count == 0 && instance->walls.count == 0 && !instance->first_arrival &&
        !instance->leaves && instance->starts.count == 1 && instance->ends.count == 1;
    bwi_running_sums *sums = bwi_new(1, sizeof *sums);
    sums->count = is_product ? 2 : 1;
    sums->cells = cells;
    for (size_t i = 0; i < sums->count; i++) {
        bwi_grid *g = &sums->grids[i];
        *g = (bwi_grid){.instance = *instance,
                        .cells = cells,
                        .horizon = horizon,
                        .axes = {bwi_axis_of(instance->question, BWI_AXES[0]),
                                 bwi_axis_of(instance->question, BWI_AXES[1])},
                        .job = &sums->job};
        if (is_product)
            keep_line(g, i == 1);
        if (instance->question->range_count == 0)
            make_steps_ranges(g);
        if (is_table) {
            g->instance.end_box = instance->board;
            g->instance.leaves = false;
            g->sums_squares = bwi_question_has(instance->question, BW_AT_MOST);
        }
        if (!find_window(g)) {
            *obstacle = "the walks can reach past 2^62";
            break;
        }
        if (bwi_cells_are_exact(cells) && instance->question->range_count == 0)
            choose_limbs(g);
        const bwi_cost stepped = grid_cost(g, threads);
        const bwi_cost direct = is_product ? plan_dice(g, terms) : BWI_OUT_OF_REACH;
        g->is_dice = direct.seconds < stepped.seconds;
        sums->cost = bwi_cost_sum(sums->cost, g->is_dice ? direct : stepped);
    }
    if (*obstacle == NULL)
        return sums;
    bwi_running_sums_free(&sums);
    return NULL;
}

bwi_cost bwi_running_sums_cost(const bwi_running_sums *sums)
{
    return sums->cost;
}

/* ---- Counting ---- */

static bw_status start_grid(bwi_grid *g, fmpz_t denominator)
{
    bwi_question_denominator(denominator, g->instance.question);
    if (!g->is_dice)
        return bwi_grid_start(g, denominator);
    g->empty_walks = bwi_interval_length(bwi_overlap(g->dice.starts, g->dice.ends));
    return BW_OK;
}

static bw_status make_move(bwi_grid *g, uint64_t number, void *ended)
{
    if (!g->is_dice)
        return bwi_grid_move(g, number, ended);
    return ended == NULL ? BW_OK : read_dice(g, number, ended);
}

bw_status bwi_running_sums_start(fmpz_t denominator, bwi_running_sums *sums, bw_context *context)
{
    sums->job = bwi_job_of(context, "summing squares");
    fmpq *values = _fmpq_vec_init(REGISTERS);
    BWI_TEMPORARY(fmpz, own);
    fmpz_one(denominator);
    fmpz_one(&values[TOTAL].num);
    bw_status status = BW_OK;
    for (bwi_grid *g = sums->grids; g < sums->grids + sums->count && status == BW_OK; g++) {
        status = start_grid(g, own);
        fmpz_mul(denominator, denominator, own);
        fmpz_mul_ui(&values[TOTAL].num, &values[TOTAL].num, g->empty_walks);
    }
    fmpz_set(&values[DENOMINATOR].num, denominator);
    sums->registers = bwi_cells_of_fractions(sums->cells, values, REGISTERS);
    _fmpq_vec_clear(values, REGISTERS);
    if (sums->grids->sums_squares)
        bwi_grid_sum_squares(sums->grids, sums->registers.items);
    return status;
}

/* The sum over lengths is by Horner's rule, since each has its own power of the denominator. */
bw_status bwi_running_sums_count(void **count, bwi_running_sums *sums, uint64_t k)
{
    const bwi_grid *first = sums->grids;
    const bwi_cells cells = sums->cells;
    const bool is_summed = bwi_question_has(first->instance.question, BW_AT_MOST);
    void *r[REGISTERS];
    for (size_t i = 0; i < REGISTERS; i++)
        r[i] = bwi_cell_at(cells, sums->registers.items, i);
    while (sums->moves < k) {
        const bool is_read = ++sums->moves == k || is_summed;
        bwi_cells_zero(cells, r[SUM], DENOMINATOR - SUM);
        BWI_TRY(make_move(&sums->grids[0], sums->moves,
                          !is_read ? NULL : r[sums->count == 1 ? SUM : ACROSS]));
        if (sums->count == 2)
            BWI_TRY(make_move(&sums->grids[1], sums->moves, is_read ? r[UPWARD] : NULL));
        bwi_cell_addmul(cells, r[SUM], r[ACROSS], r[UPWARD]);
        if (is_summed)
            bwi_cell_addmul(cells, r[SUM], r[TOTAL], r[DENOMINATOR]);
        bwi_cell_set(cells, r[TOTAL], r[SUM]);
        if (first->sums_squares)
            bwi_grid_sum_squares(first, r[DENOMINATOR]);
        sums->job.fraction = (double)sums->moves / (double)first->horizon;
        BWI_TRY(bwi_job_advance(&sums->job, MOVE_SECONDS, sums->job.fraction));
    }
    *count = r[TOTAL];
    return BW_OK;
}

void bwi_running_sums_read(mpz_t count, const bwi_running_sums *sums, bwi_vector square)
{
    bwi_grid_read(count, sums->grids, square);
}

/* ---- The fewest moves ----
 * With no weights nothing cancels, and a ball is 0 only if there is no walk. With no ranges a word
 * will do, if each count is cut down to 1 after a move: the next counts are then at most 256 moves
 * times the squares, and their sum at most that times the squares again. So the board must have
 * under 2^27. */

bw_status bwi_running_sums_fewest(uint64_t *moves, const bwi_board_instance *instance,
                                  uint64_t least, uint64_t most, double *seconds,
                                  bw_context *context)
{
    bw_question question = *instance->question;
    question.weights = NULL;
    question.rules &= ~(uint32_t)(BW_RANDOM_ALL | BW_RANDOM_LEGAL | BW_AT_MOST);
    bwi_board_instance walks = *instance;
    walks.question = &question;
    const char *obstacle = NULL;
    const bool has_words =
        question.range_count == 0 && bwi_rectangle_area(instance->board) < 0x1p27;
    const bwi_cells cells = has_words
                                ? (bwi_cells){.kind = BWI_WORD_CELLS, .word_modulus = INT64_MAX}
                                : (bwi_cells){.kind = BWI_BALL_CELLS, .precision = FLINT_BITS};
    BWI_SCOPED(bwi_running_sums_free)
    bwi_running_sums *sums =
        bwi_running_sums_new(&obstacle, &walks, most, most - least + 1, cells, 1);
    if (sums == NULL || !bwi_affordable(context, sums->cost) || sums->cost.seconds > *seconds)
        return BW_OK;
    *seconds -= sums->cost.seconds;
    BWI_TEMPORARY(fmpz, denominator);
    BWI_TRY(bwi_running_sums_start(denominator, sums, context));
    const bwi_cell_array *now = &sums->grids->now;
    for (uint64_t k = has_words ? 0 : least; k <= most && k < *moves; k++) {
        void *count = NULL;
        BWI_TRY(bwi_running_sums_count(&count, sums, k));
        if (has_words ? *(uint64_t *)count != 0 : !arb_is_zero(count))
            *moves = k;
        for (size_t i = 0; i < now->count && has_words; i++)
            ((uint64_t *)now->items)[i] = ((uint64_t *)now->items)[i] != 0;
    }
    return BW_OK;
}
