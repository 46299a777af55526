#include "board/graph/graph.h"
#include "board/slides.h"

enum { MOST_MOVES_TO_LOOK_AHEAD = 32 };

/* Slides are sampled if they may have more edges than this. */
static const double SAMPLED_EDGES = 1e7;

static const bwi_interval ALLOWED = {-BWI_MAX_COORDINATE, BWI_MAX_COORDINATE};

/* An open side is no edge. `window` is all that is in reach, even past 2^62, so with no horizon
 * only an open stripe covers it. */
static bool can_fold(const bwi_board_instance *instance, const bwi_axis *line, bwi_interval reach,
                     bw_rectangle window)
{
    const bw_question *question = instance->question;
    const bool meets_edge = (reach.low < line->board.low && line->board.low != INT64_MIN) ||
                            (reach.high > line->board.high && line->board.high != INT64_MAX);
    for (size_t i = 0; i < question->move_count && question->has_slides; i++)
        if (question->moves[i].kind == BWI_SLIDE &&
            bwi_dot(line->f, bwi_move_vector(question->moves[i])) != 0)
            return false;
    return line->grain != 0 && (line->wraps || !meets_edge) && instance->walls.count == 0 &&
           bwi_is_striped(&instance->ends, window, line->f.y != 0) &&
           bwi_is_striped(&question->blocked, window, line->f.y != 0);
}

/* The coordinates on the walks sought, as if the board had no edges. */
static bwi_interval reach_of(const bwi_board_instance *instance, const bwi_axis *line,
                             const bwi_graph_estimate *estimate)
{
    const bwi_heading heading = estimate->heading;
    if (line->f.y != 0 ? heading.fold_y : heading.fold_x)
        return bwi_range_on(line->f, instance->start_box);
    if (line->wraps || estimate->aim == BWI_SEEK_PLAINLY || estimate->aim == BWI_SEEK_ANYWHERE)
        return bwi_axis_around(line, heading.backward ? instance->end_box : instance->start_box,
                               estimate->horizon, heading.backward);
    return bwi_axis_between(line, instance, estimate->horizon);
}

/* The coordinates along an axis that the search meets from one seed. */
static double stops_along(const bwi_axis *line, double length, uint64_t moves)
{
    if (line->grain == 0)
        return 1;
    const double grain = (double)line->grain;
    const double unbounded = (double)moves * (double)(line->down + line->up) / grain + 1;
    return fmin(unbounded, line->wraps ? length : ceil(length / grain));
}

/* Of one side of a range. Its whole turns round a board are one landing on each square. */
static double landings_along(const bwi_axis *line, bw_rectangle steps, double length,
                             bool is_folded)
{
    return is_folded ? 1
                     : fmin(bwi_interval_size(bwi_range_on(line->f, steps)),
                            line->wraps ? 2 * length : length);
}

/* The most moves from one square, but for those of ranges. */
static double degree_of(const bw_question *question, double width, double height)
{
    const bool wraps_x = bwi_question_has(question, BW_WRAP_X);
    const bool wraps_y = bwi_question_has(question, BW_WRAP_Y);
    double degree = 0;
    for (size_t i = 0; i < question->move_count; i++) {
        const bwi_move move = question->moves[i];
        if (move.kind == BWI_STEP && bwi_moves_have_ranges(question))
            continue;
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

/* The steps that leave the board from any square, and so are no edges. */
static double idle_steps(const bwi_board_instance *instance, const bwi_axis lines[2])
{
    const bw_question *question = instance->question;
    double count = 0;
    for (size_t i = 0; i < question->move_count && !bwi_moves_have_ranges(question); i++) {
        bool is_idle = false;
        for (const bwi_axis *line = lines; line < lines + 2; line++)
            is_idle |= !line->wraps &&
                       bwi_wide_abs(bwi_dot(line->f, bwi_move_vector(question->moves[i]))) >
                           line->board.high - line->board.low;
        count += is_idle && !instance->leaves && question->moves[i].kind != BWI_SLIDE;
    }
    return count;
}

static void count_squares(bwi_graph_estimate *estimate, const bwi_board_instance *instance,
                          const bwi_axis lines[2], const bwi_interval reaches[2])
{
    const bw_question *question = instance->question;
    const bool folds[2] = {estimate->heading.fold_x, estimate->heading.fold_y};
    double lengths[2];
    double stops[2];
    for (int i = 0; i < 2; i++) {
        lengths[i] = fmin(bwi_interval_size(bwi_range_on(lines[i].f, estimate->window)),
                          bwi_interval_size(reaches[i]));
        stops[i] = folds[i] ? 1 : stops_along(&lines[i], lengths[i], estimate->horizon);
    }
    const bool on_a_line =
        !lines[0].wraps && !lines[1].wraps && bwi_moves_are_collinear(question, (bwi_vector){0, 0});
    double from_one = on_a_line ? fmax(stops[0], stops[1]) : stops[0] * stops[1];
    if (!question->has_slides && !question->has_long_ranges) {
        double multisets = 1; /* of at most `horizon` moves */
        for (size_t i = 1; i <= question->move_count && multisets < from_one; i++)
            multisets *= ((double)estimate->horizon + (double)i) / (double)i;
        from_one = fmin(from_one, ceil(multisets));
    }
    estimate->seeds = bwi_instance_area(instance, estimate->heading.backward, estimate->window);
    estimate->squares = fmin(lengths[0] * lengths[1], estimate->seeds * from_one);
    if (instance->walls.count > 0)
        estimate->squares = fmin(
            estimate->squares,
            (double)bwi_walls_count(instance->walls, estimate->window) +
                (instance->free_start ? bwi_instance_area(instance, false, estimate->window) : 0));
    if (instance->first_arrival)
        estimate->squares += estimate->seeds;
    const double expanded =
        estimate->horizon > 1 ? estimate->squares : estimate->seeds * (double)estimate->horizon;
    /* The chance of a slide depends on its whole length. */
    const bw_rectangle room = instance->room;
    double degree = bwi_question_draws_legal(question)
                        ? degree_of(question, bwi_interval_size(bwi_range_on(lines[0].f, room)),
                                    bwi_interval_size(bwi_range_on(lines[1].f, room)))
                        : degree_of(question, lengths[0], lengths[1]);
    degree -= idle_steps(instance, lines);
    if (question->has_slides && expanded * degree > SAMPLED_EDGES)
        degree = fmin(degree, (double)question->move_count +
                                  bwi_sampled_landings(instance, estimate->window));
    for (size_t i = 0; i < question->range_count; i++) {
        const bw_rectangle steps = question->ranges[i].steps;
        degree += instance->leaves + landings_along(&lines[0], steps, lengths[0], folds[0]) *
                                         landings_along(&lines[1], steps, lengths[1], folds[1]);
    }
    estimate->edges = expanded * degree;
    estimate->squares = fmin(estimate->squares, estimate->seeds + 2 * estimate->edges);
}

bwi_graph_estimate bwi_graph_estimate_from(const bwi_board_instance *instance, uint64_t horizon,
                                           bwi_aim aim, bool backward)
{
    bwi_graph_estimate estimate = {.aim = aim, .horizon = horizon, .heading.backward = backward};
    const bwi_axis lines[2] = {bwi_axis_of(instance->question, BWI_AXES[0]),
                               bwi_axis_of(instance->question, BWI_AXES[1])};
    bwi_interval reaches[2];
    if (aim == BWI_SEEK_WALKS || aim == BWI_SEEK_NEAREST) {
        for (int i = 0; i < 2; i++)
            reaches[i] = bwi_axis_around(&lines[i], instance->start_box, horizon, false);
        const bw_rectangle in_reach = bwi_rectangle_with_sides(
            bwi_axis_on_board(&lines[0], reaches[0]), bwi_axis_on_board(&lines[1], reaches[1]));
        estimate.heading.fold_x = can_fold(instance, &lines[0], reaches[0], in_reach);
        estimate.heading.fold_y = can_fold(instance, &lines[1], reaches[1], in_reach);
    }
    bwi_interval sides[2];
    for (int i = 0; i < 2; i++) {
        reaches[i] = reach_of(instance, &lines[i], &estimate);
        sides[i] = bwi_overlap(bwi_axis_on_board(&lines[i], reaches[i]),
                               bwi_range_on(lines[i].f, instance->room));
        const bwi_i128 landing = sides[i].high + (backward ? lines[i].down : lines[i].up);
        estimate.is_clipped |= !bwi_interval_covers(ALLOWED, sides[i]) || landing > INT64_MAX;
    }
    estimate.window =
        bwi_rectangle_with_sides(bwi_overlap(ALLOWED, sides[0]), bwi_overlap(ALLOWED, sides[1]));
    count_squares(&estimate, instance, lines, reaches);
    return estimate;
}

/* A backward search sets out from free squares, so it would miss a blocked start's empty walk.
 * Under BW_RANDOM_LEGAL it lists the moves of each landing too, so they must be few. */
bool bwi_graph_estimate_can_reverse(const bwi_board_instance *instance, bwi_aim aim)
{
    const bw_question *question = instance->question;
    const bool has_many_moves = question->has_slides || question->has_long_ranges ||
                                question->move_count > MOST_MOVES_TO_LOOK_AHEAD;
    return !instance->leaves && aim != BWI_SEEK_ANYWHERE &&
           !(has_many_moves && bwi_question_draws_legal(question)) &&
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
    const bwi_symmetry symmetry = bwi_symmetry_of(instance, aim == BWI_SEEK_PLAINLY);
    estimate.seeds = ceil(bwi_instance_area(instance, false, box) / symmetry.order);
    estimate.squares *= estimate.seeds;
    estimate.edges *= estimate.seeds;
    return estimate;
}

bwi_lattice_search bwi_space_survey(const bwi_board_instance *instance, uint64_t horizon,
                                    bwi_aim aim)
{
    bwi_lattice_search search = {.lattice = instance->space,
                                 .horizon = horizon,
                                 .is_plain = aim == BWI_SEEK_PLAINLY,
                                 .is_anywhere = aim == BWI_SEEK_ANYWHERE};
    bwi_lattice_survey(&search);
    return search;
}

bwi_graph_estimate bwi_graph_estimate_of(const bwi_board_instance *instance, uint64_t horizon,
                                         bwi_aim aim)
{
    if (instance->space != NULL) {
        const bwi_lattice_search search = bwi_space_survey(instance, horizon, aim);
        return (bwi_graph_estimate){aim, horizon, .seeds = search.starts, .squares = search.states,
                                    .edges = search.edges};
    }
    if (!bwi_question_is_board(instance->question))
        return bwi_boardless_estimate(instance, horizon, aim);
    if (instance->closed && aim != BWI_SEEK_ANYWHERE)
        return estimate_loops(instance, horizon, aim);
    const bwi_graph_estimate forward = bwi_graph_estimate_from(instance, horizon, aim, false);
    if (!bwi_graph_estimate_can_reverse(instance, aim))
        return forward;
    const bwi_graph_estimate backward = bwi_graph_estimate_from(instance, horizon, aim, true);
    return backward.squares + backward.seeds < forward.squares + forward.seeds ? backward : forward;
}

bool bwi_graph_collapses(const bw_question *question)
{
    enum { ROOK_SLIDES = 4, FEW_RECTANGLES = 8 };
    bool collapses = bwi_question_is_board(question) && question->move_count == ROOK_SLIDES &&
                     question->blocked.count <= FEW_RECTANGLES && question->slanted_count == 0;
    for (size_t i = 0; i < ROOK_SLIDES && collapses; i++) {
        const bwi_move move = question->moves[i];
        collapses = move.kind == BWI_SLIDE && bwi_magnitude(move.dx) + bwi_magnitude(move.dy) == 1;
    }
    return collapses;
}

/* ---- Limits ---- */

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

bw_status bwi_check_reach(const bw_question *question, uint64_t moves, bw_context *context)
{
    if (question->space != NULL)
        return BW_OK; /* each method bounds what it needs of a lattice */
    for (int is_y = 0; is_y < 2 && question->board_kind == BWI_BOARD_UNBOUNDED; is_y++) {
        const bwi_axis line = bwi_axis_of(question, BWI_AXES[is_y]);
        for (size_t i = 0; i < question->starts.count; i++) {
            const bwi_interval reach =
                bwi_axis_around(&line, question->starts.rectangles[i], moves, false);
            if (!bwi_interval_covers(ALLOWED,
                                     bwi_overlap(bwi_range_on(line.f, question->room), reach)))
                return BWI_FAIL(context, BW_LIMIT,
                                "the walks can reach past 2^62, the limit of an unbounded board");
        }
    }
    return BW_OK;
}
