/* Steps and sides are at most 2^62 and a horizon is below 2^64, so all reaches fit in 128 bits. */
#include "board/graph/estimate.h"

#include <flint/ulong_extras.h>

#include "board/graph/symmetry.h"
#include "board/graph/tuning.h"

typedef struct {
    bwi_i128 low, high;
} interval;

typedef struct {
    interval board;
    bwi_i128 down, up; /* the longest move each way, or 0 */
    uint64_t grain;    /* divides every move */
    bool is_y, wraps;
} axis;

static const interval ALLOWED = {-BWI_MAX_COORDINATE, BWI_MAX_COORDINATE};

static interval along(bw_rectangle r, bool is_y)
{
    return is_y ? (interval){r.y_min, r.y_max} : (interval){r.x_min, r.x_max};
}

static interval overlap(interval a, interval b)
{
    return (interval){bwi_wide_max(a.low, b.low), bwi_wide_min(a.high, b.high)};
}

static bool covers(interval outer, interval inner)
{
    return outer.low <= inner.low && inner.high <= outer.high;
}

static double length_of(interval range)
{
    return range.low > range.high ? 0 : (double)(range.high - range.low) + 1;
}

static interval widened(interval range, bwi_i128 down, bwi_i128 up, uint64_t moves)
{
    return (interval){range.low - down * moves, range.high + up * moves};
}

static axis axis_of(const bw_question *question, bool is_y)
{
    axis line = {.is_y = is_y,
                 .wraps = bwi_question_has(question, is_y ? BW_WRAP_Y : BW_WRAP_X),
                 .board = along(question->board, is_y)};
    for (size_t i = 0; i < question->move_count; i++) {
        const bwi_move move = question->moves[i];
        const int64_t offset = is_y ? move.dy : move.dx;
        const bwi_i128 longest =
            move.kind == BWI_SLIDE ? BWI_MAX_COORDINATE : bwi_magnitude(offset);
        bwi_i128 *way = offset < 0 ? &line.down : &line.up;
        if (offset != 0 && longest > *way)
            *way = longest;
        line.grain = n_gcd(line.grain, bwi_magnitude(offset));
    }
    return line;
}

/* The part of the board that a reach touches. A reach with no limit passes any 64-bit bound, and so
 * gives the board's open side. */
static interval on_board(const axis *line, interval reach)
{
    return line->wraps && !covers(line->board, reach) ? line->board : overlap(line->board, reach);
}

static bw_rectangle rectangle_of(interval x, interval y)
{
    if (x.low > x.high || y.low > y.high)
        return BWI_NO_SQUARES;
    return (bw_rectangle){(int64_t)x.low, (int64_t)x.high, (int64_t)y.low, (int64_t)y.high};
}

static bool has_slides(const bw_question *question)
{
    for (size_t i = 0; i < question->move_count; i++)
        if (question->moves[i].kind == BWI_SLIDE)
            return true;
    return false;
}

/* An open side is no edge. `window` is all that is in reach, even past 2^62, so with no horizon
 * only an open stripe covers it. */
static bool can_fold(const bwi_board_instance *instance, const axis *line, interval reach,
                     bw_rectangle window)
{
    const bw_question *question = instance->question;
    const bool meets_edge = (reach.low < line->board.low && line->board.low != INT64_MIN) ||
                            (reach.high > line->board.high && line->board.high != INT64_MAX);
    return line->grain != 0 && (line->wraps || !meets_edge) &&
           !bwi_question_has(question, BW_BELOW_DIAGONAL) && !has_slides(question) &&
           bwi_is_striped(&instance->ends, window, line->is_y) &&
           bwi_is_striped(&question->blocked, window, line->is_y);
}

/* A walk that rises for t moves is at most at from + t up, and must be at most at
 * to + (moves - t) down. The first bound grows with t and the second falls, so the first, at any t
 * where they have crossed, bounds them all. */
static bwi_i128 peak(bwi_i128 from, bwi_i128 to, bwi_i128 up, bwi_i128 down, uint64_t moves)
{
    if (moves == BWI_UNLIMITED && up > 0 && down > 0)
        return (bwi_i128)1 << 64;
    const bwi_i128 highest = to + down * moves;
    if (up == 0 || highest <= from)
        return bwi_wide_min(highest, from);
    const bwi_i128 crossed = (highest - from + up + down - 1) / (up + down);
    return bwi_wide_min(from + up * bwi_wide_min(crossed, moves), highest);
}

/* The coordinates on the walks sought, as if the board had no edges. */
static interval reach_of(const bwi_board_instance *instance, const axis *line,
                         const bwi_graph_estimate *estimate)
{
    const interval starts = along(instance->start_box, line->is_y);
    const interval ends = along(instance->end_box, line->is_y);
    const uint64_t moves = estimate->horizon;
    if (line->is_y ? estimate->heading.fold_y : estimate->heading.fold_x)
        return starts;
    if (line->wraps || estimate->aim == BWI_SEEK_PLAINLY || estimate->aim == BWI_SEEK_ANYWHERE)
        return estimate->heading.backward ? widened(ends, line->up, line->down, moves)
                                          : widened(starts, line->down, line->up, moves);
    return (interval){-peak(-starts.low, -ends.low, line->down, line->up, moves),
                      peak(starts.high, ends.high, line->up, line->down, moves)};
}

static bool moves_are_parallel(const bw_question *question)
{
    bwi_move first = question->moves[0];
    for (size_t i = 1; i < question->move_count; i++) {
        const bwi_move move = question->moves[i];
        if ((bwi_i128)first.dx * move.dy != (bwi_i128)first.dy * move.dx)
            return false;
        if (first.dx == 0 && first.dy == 0)
            first = move;
    }
    return true;
}

/* The coordinates along an axis that the search meets from one seed. */
static double stops_along(const axis *line, double length, uint64_t moves)
{
    if (line->grain == 0)
        return 1;
    const double grain = (double)line->grain;
    const double unbounded = (double)moves * (double)(line->down + line->up) / grain + 1;
    return fmin(unbounded, line->wraps ? length : ceil(length / grain));
}

/* The most moves from one square. */
static double degree_of(const bw_question *question, double width, double height)
{
    const bool wraps_x = bwi_question_has(question, BW_WRAP_X);
    const bool wraps_y = bwi_question_has(question, BW_WRAP_Y);
    double degree = 0;
    for (size_t i = 0; i < question->move_count; i++) {
        const bwi_move move = question->moves[i];
        const double across = wraps_x || move.dx == 0 ? INFINITY : width / fabs((double)move.dx);
        const double upward = wraps_y || move.dy == 0 ? INFINITY : height / fabs((double)move.dy);
        const double to_edge = fmin(across, upward) / 2; /* on average */
        const double turn = move.dx == 0      ? height
                            : move.dy == 0    ? width
                            : width == height ? width
                                              : width * height;
        degree += move.kind != BWI_SLIDE ? 1 : isfinite(to_edge) ? to_edge + 1 : turn;
    }
    return degree;
}

static void count_squares(bwi_graph_estimate *estimate, const bwi_board_instance *instance,
                          const axis lines[2], const interval reaches[2])
{
    const bw_question *question = instance->question;
    const bool folds[2] = {estimate->heading.fold_x, estimate->heading.fold_y};
    double lengths[2];
    double stops[2];
    for (int i = 0; i < 2; i++) {
        lengths[i] = fmin(length_of(along(estimate->window, i)), length_of(reaches[i]));
        stops[i] = folds[i] ? 1 : stops_along(&lines[i], lengths[i], estimate->horizon);
    }
    const bool on_a_line = !lines[0].wraps && !lines[1].wraps && moves_are_parallel(question);
    double from_one = on_a_line ? fmax(stops[0], stops[1]) : stops[0] * stops[1];
    if (!has_slides(question)) {
        double multisets = 1; /* of at most `horizon` moves */
        for (size_t i = 1; i <= question->move_count && multisets < from_one; i++)
            multisets *= ((double)estimate->horizon + (double)i) / (double)i;
        from_one = fmin(from_one, ceil(multisets));
    }
    estimate->seeds = bwi_region_area(
        estimate->heading.backward ? &instance->ends : &instance->starts, estimate->window);
    estimate->squares = fmin(lengths[0] * lengths[1], estimate->seeds * from_one);
    if (instance->first_arrival)
        estimate->squares += estimate->seeds;
    const double expanded =
        estimate->horizon > 1 ? estimate->squares : estimate->seeds * (double)estimate->horizon;
    estimate->edges = expanded * degree_of(question, lengths[0], lengths[1]);
    estimate->squares = fmin(estimate->squares, estimate->seeds + 2 * estimate->edges);
}

bwi_graph_estimate bwi_graph_estimate_from(const bwi_board_instance *instance, uint64_t horizon,
                                           bwi_aim aim, bool backward)
{
    bwi_graph_estimate estimate = {.aim = aim, .horizon = horizon, .heading.backward = backward};
    const axis lines[2] = {axis_of(instance->question, false), axis_of(instance->question, true)};
    interval reaches[2];
    if (aim == BWI_SEEK_WALKS || aim == BWI_SEEK_NEAREST) {
        for (int i = 0; i < 2; i++)
            reaches[i] =
                widened(along(instance->start_box, i), lines[i].down, lines[i].up, horizon);
        const bw_rectangle in_reach =
            rectangle_of(on_board(&lines[0], reaches[0]), on_board(&lines[1], reaches[1]));
        estimate.heading.fold_x = can_fold(instance, &lines[0], reaches[0], in_reach);
        estimate.heading.fold_y = can_fold(instance, &lines[1], reaches[1], in_reach);
    }
    interval sides[2];
    for (int i = 0; i < 2; i++) {
        reaches[i] = reach_of(instance, &lines[i], &estimate);
        sides[i] = overlap(on_board(&lines[i], reaches[i]), along(instance->room, i));
        const bwi_i128 landing = sides[i].high + (backward ? lines[i].down : lines[i].up);
        estimate.is_clipped |= !covers(ALLOWED, sides[i]) || landing > INT64_MAX;
    }
    estimate.window = rectangle_of(overlap(ALLOWED, sides[0]), overlap(ALLOWED, sides[1]));
    count_squares(&estimate, instance, lines, reaches);
    return estimate;
}

/* A backward search sets out from free squares, so it would miss a blocked start's empty walk. */
bool bwi_graph_estimate_can_reverse(const bwi_board_instance *instance, bwi_aim aim)
{
    return !instance->leaves && aim != BWI_SEEK_ANYWHERE &&
           !(instance->free_start && instance->ends_anywhere);
}

/* The loop from the middle of the starts stands for them all. */
static bwi_graph_estimate estimate_loops(const bwi_board_instance *instance, uint64_t horizon,
                                         bwi_aim aim)
{
    const bw_rectangle box = instance->start_box;
    bw_rectangle middle = bwi_square(box.x_min + (box.x_max / 2 - box.x_min / 2),
                                     box.y_min + (box.y_max / 2 - box.y_min / 2));
    const bwi_board_instance loop = bwi_instance_loop(instance, &middle);
    bwi_graph_estimate estimate = bwi_graph_estimate_from(&loop, horizon, aim, false);
    const bwi_symmetry symmetry =
        aim == BWI_SEEK_PLAINLY ? BWI_NO_SYMMETRY : bwi_symmetry_of(instance);
    estimate.seeds =
        ceil(bwi_region_area(&instance->starts, box) / bwi_symmetry_order(&symmetry, instance));
    estimate.squares *= estimate.seeds;
    estimate.edges *= estimate.seeds;
    return estimate;
}

bwi_graph_estimate bwi_graph_estimate_of(const bwi_board_instance *instance, uint64_t horizon,
                                         bwi_aim aim)
{
    if (instance->closed && aim != BWI_SEEK_ANYWHERE)
        return estimate_loops(instance, horizon, aim);
    const bwi_graph_estimate forward = bwi_graph_estimate_from(instance, horizon, aim, false);
    if (!bwi_graph_estimate_can_reverse(instance, aim))
        return forward;
    const bwi_graph_estimate backward = bwi_graph_estimate_from(instance, horizon, aim, true);
    return backward.squares + backward.seeds < forward.squares + forward.seeds ? backward : forward;
}

double bwi_effort_squares(bwi_effort effort)
{
    return effort == BWI_PROBE_SEARCH ? BWI_PROBE_SQUARES : BWI_TRIAL_SQUARES;
}

bool bwi_graph_affordable(const bw_context *context, double squares, double edges)
{
    return squares <= BWI_MAX_SQUARES && edges <= BWI_MAX_EDGES &&
           bwi_affordable(context, bwi_graph_cost(squares, edges));
}

bw_status bwi_graph_refuse(bw_context *context, double squares, double edges)
{
    if (squares > BWI_MAX_SQUARES)
        return BWI_FAIL(context, BW_LIMIT,
                        "the graph needs up to %.3g states for the squares in reach, and the limit "
                        "is %.0f",
                        squares, BWI_MAX_SQUARES);
    if (edges <= BWI_MAX_EDGES)
        BWI_TRY(bwi_admit(context, bwi_graph_cost(squares, edges),
                          "the graph of the squares in reach"));
    return BWI_FAIL(context, BW_LIMIT, "the graph needs up to %.3g moves, and the limit is %.0f",
                    edges, BWI_MAX_EDGES);
}

bool bwi_reach_is_inside(bw_rectangle *reach, const bw_question *question, bwi_vector square,
                         uint64_t moves)
{
    interval reaches[2];
    for (int is_y = 0; is_y < 2; is_y++) {
        const axis line = axis_of(question, is_y);
        reaches[is_y] =
            widened(along(bwi_square(square.x, square.y), is_y), line.down, line.up, moves);
        if (!covers(line.board, reaches[is_y]))
            return false;
    }
    *reach = rectangle_of(reaches[0], reaches[1]);
    return true;
}

bw_status bwi_check_reach(const bw_question *question, uint64_t moves, bw_context *context)
{
    for (int is_y = 0; is_y < 2 && question->board_kind == BWI_BOARD_UNBOUNDED; is_y++) {
        const axis line = axis_of(question, is_y);
        for (size_t i = 0; i < question->starts.count; i++) {
            const interval start = along(question->starts.rectangles[i], is_y);
            const interval reach = overlap(line.board, widened(start, line.down, line.up, moves));
            if (!covers(ALLOWED, reach))
                return BWI_FAIL(context, BW_LIMIT,
                                "the walks can reach past 2^62, the limit of an unbounded board");
        }
    }
    return BW_OK;
}
