#include "paths/formula.h"

#include <limits.h>

/* ---- The basis ---- */

/* The first term of a run is sought among this many. */
enum { LARGEST_SCALE = 1 << 10 };

static const char UNLIKE[] = "the steps do not cross a wall alike";

/* Paths that never turn back along an axis stay between their start and their end. */
static bool edges_cut_paths(const bw_question *question, bw_rectangle span)
{
    return (span.x_min < 0 && span.x_max > 0 && question->board.x_min != INT64_MIN) ||
           (span.y_min < 0 && span.y_max > 0 && question->board.y_min != INT64_MIN);
}

/* The reflection principle needs u and v to cross a wall's lines alike, and a third step to keep to
 * its own. With no third step and one such wall, the ballot theorem may serve instead. */
static bool find_walls(bwi_basis *basis, bwi_walls walls, bwi_vector third)
{
    size_t crossed = 0;
    bool are_alike = true;
    for (size_t i = 0; i < walls.count && !basis->is_flat; i++) {
        const bwi_vector normal = bwi_wall_normal(walls.at + i);
        const bwi_i128 by_u = bwi_dot(normal, basis->u);
        const bwi_i128 by_v = bwi_dot(normal, basis->v);
        if (by_u == 0 || by_v == 0 || (by_u > 0) == (by_v > 0))
            continue;
        basis->walls[by_v > 0] = walls.at + i;
        basis->strides[by_v > 0] = by_u == -by_v ? bwi_wide_abs(by_u) : 0;
        are_alike &= by_u == -by_v && bwi_dot(normal, third) == 0;
        crossed++;
    }
    return are_alike || (crossed == 1 && third.x == 0 && third.y == 0);
}

static bool set_scale(bwi_basis *basis, bwi_vector third)
{
    const int64_t sense = bwi_cross(basis->u, basis->v) > 0 ? 1 : -1;
    basis->axes[0] = (bwi_vector){sense * basis->v.y, -sense * basis->v.x};
    basis->axes[1] = (bwi_vector){-sense * basis->u.y, sense * basis->u.x};
    const bwi_i128 area = bwi_dot(basis->axes[0], basis->u);
    const bwi_i128 a = bwi_dot(basis->axes[0], third);
    const bwi_i128 b = bwi_dot(basis->axes[1], third);
    basis->unit = bwi_wide_gcd(area, bwi_wide_gcd(a, b));
    if (area / basis->unit > LARGEST_SCALE ||
        bwi_wide_max(a / basis->unit, b / basis->unit) > BWI_MAX_COORDINATE / LARGEST_SCALE)
        return false;
    basis->scale = (int64_t)(area / basis->unit);
    basis->third = (bwi_vector){(int64_t)(a / basis->unit), (int64_t)(b / basis->unit)};
    return true;
}

static const char *find_obstacle(bwi_basis *basis, const bw_question *question)
{
    const bwi_cone *cone = &question->cone;
    if (question->has_slides || cone->wraps_x || cone->wraps_y)
        return question->has_slides ? "some moves slide" : "the board wraps";
    if (question->has_long_ranges || question->move_count > (basis->is_flat ? 2U : 3U))
        return "there are too many different steps";
    if (edges_cut_paths(question, cone->span))
        return "steps go backward, so the board's edges cut paths";
    bwi_vector third = {0, 0};
    for (size_t i = 0; i < question->move_count; i++) {
        const bwi_vector step = bwi_move_vector(question->moves[i]);
        if (!bwi_vector_equal(step, cone->first) && !bwi_vector_equal(step, cone->last))
            third = step;
    }
    basis->is_unit = bwi_vector_equal(cone->first, (bwi_vector){1, 0}) &&
                     bwi_vector_equal(cone->last, (bwi_vector){0, 1}) && third.x == third.y &&
                     third.x <= 1;
    const bwi_walls walls = bwi_question_walls(question);
    if (question->end_rule == BW_END_OFF &&
        (!basis->is_unit || walls.count > 0 || question->board_kind == BWI_BOARD_UNBOUNDED))
        return "paths leave by steps other than 1,0 0,1 and 1,1, or not from a whole finite board";
    if (!find_walls(basis, walls, third))
        return UNLIKE;
    return set_scale(basis, third) ? NULL : "the third step is too unlike the other two";
}

void bwi_basis_init(bwi_basis *basis, const bw_question *question)
{
    const bwi_cone *cone = &question->cone;
    *basis = (bwi_basis){.u = cone->first,
                         .v = cone->last,
                         .is_flat = bwi_cross(cone->first, cone->last) == 0,
                         .is_forward = cone->span.x_min == 0 && cone->span.y_min == 0};
    if (basis->is_flat)
        basis->v = (bwi_vector){-basis->u.y, basis->u.x};
    basis->obstacle = find_obstacle(basis, question);
}

/* ---- The nodes. One walk over the instance's rectangles serves both to count them, in time that
 * does not depend on their size, and later to place them. ---- */

static inline bool left_along(int64_t *left, const bwi_formula *formula, size_t axis,
                              bwi_vector square, int64_t most)
{
    const bwi_basis *basis = formula->basis;
    const int64_t coordinate = axis == 0 ? square.x : square.y;
    bwi_i128 amount =
        formula->at_end[axis] - (basis->is_unit ? coordinate : bwi_dot(basis->axes[axis], square));
    if (basis->unit != 1) {
        if (amount % basis->unit != 0)
            return false;
        amount /= basis->unit;
    }
    *left = (int64_t)amount;
    return amount >= 0 && amount <= most;
}

/* False if no path from a start to the end can pass the square. */
static inline bool locate(bwi_vector *left, const bwi_formula *formula, bwi_vector square)
{
    return !bwi_walls_block(formula->instance->walls, square) &&
           left_along(&left->x, formula, 0, square, formula->extent.x) &&
           left_along(&left->y, formula, 1, square, formula->extent.y);
}

static void add_start(bwi_formula *formula, bwi_vector square)
{
    bwi_node node = {.sources = 0};
    if (locate(&node.square, formula, square))
        formula->nodes[formula->node_count++] = node;
}

/* A blocked start that is free to leave gives way to the squares that it leaves for. */
static void add_successors(bwi_formula *formula, bwi_vector start)
{
    const bwi_board_instance *instance = formula->instance;
    for (size_t i = 0; i < instance->question->move_count; i++) {
        bwi_vector next;
        const bwi_vector step = bwi_move_vector(instance->question->moves[i]);
        const bool stays = bwi_instance_step(&next, instance, start, step, 1);
        if (stays ? !bwi_instance_blocks(instance, next) : instance->leaves)
            add_start(formula, next);
    }
}

static bool place_start(void *data, bwi_vector square)
{
    bwi_formula *formula = data;
    if (formula->instance->free_start && bwi_instance_blocks(formula->instance, square))
        add_successors(formula, square);
    else
        add_start(formula, square);
    return true;
}

/* `pairs` counts a direct node with all that come before it, and any other with its sources. */
static inline void count_nodes(bwi_formula *formula, double count, bool is_direct, size_t sources)
{
    formula->pairs += count * (is_direct ? formula->node_bound + (count - 1) / 2 : (double)sources);
    formula->node_bound += count;
}

/* The squares `landings`, each approached by `step`, or directly if that is 0,0. Until there is
 * room to place them they are counted. */
BWI_INLINE void visit_piece(bwi_formula *formula, bw_rectangle landings, bwi_vector step,
                            size_t sources)
{
    const bool is_direct = step.x == 0 && step.y == 0;
    if (formula->nodes == NULL) {
        count_nodes(formula, bwi_rectangle_area(landings), is_direct, sources);
        return;
    }
    for (int64_t y = landings.y_min; y <= landings.y_max; y++)
        for (int64_t x = landings.x_min; x <= landings.x_max; x++) {
            bwi_node node = {.sources = is_direct ? formula->node_count : sources};
            if (!locate(&node.square, formula, (bwi_vector){x, y}))
                continue;
            node.approach = node.square;
            const bwi_vector from = {x - step.x, y - step.y};
            if (is_direct || (!bwi_instance_blocks(formula->instance, from) &&
                              locate(&node.approach, formula, from)))
                formula->nodes[formula->node_count++] = node;
        }
}

/* Visits the squares of a rectangle that a step enters from outside it, but from inside the box. */
static void visit_edges(bwi_formula *formula, bw_rectangle r, bwi_vector step, size_t sources)
{
    const bw_rectangle box = formula->box;
    if (step.x > (bwi_i128)r.x_max - box.x_min || step.y > (bwi_i128)r.y_max - box.y_min)
        return;
    const bw_rectangle landings = bwi_rectangle_intersect(
        r, (bw_rectangle){box.x_min + step.x, INT64_MAX, box.y_min + step.y, INT64_MAX});
    const int64_t last_column = (int64_t)bwi_wide_min((bwi_i128)r.x_min + step.x - 1, r.x_max);
    const int64_t last_row = (int64_t)bwi_wide_min((bwi_i128)r.y_min + step.y - 1, r.y_max);
    const bw_rectangle edges[] = {{r.x_min, last_column, r.y_min, r.y_max},
                                  {last_column + 1, r.x_max, r.y_min, last_row}};
    for (size_t i = 0; i < BWI_LENGTH(edges); i++) {
        const bw_rectangle piece = bwi_rectangle_intersect(edges[i], landings);
        if (!bwi_rectangle_is_empty(piece))
            visit_piece(formula, piece, step, sources);
    }
}

/* For a blocked square in the box. Unit steps need no change of coordinates, and pass anywhere. */
static inline void place_square(bwi_formula *formula, bwi_vector square)
{
    bwi_vector left;
    if (formula->basis->is_unit && formula->instance->walls.count == 0)
        left = (bwi_vector){formula->end.x - square.x, formula->end.y - square.y};
    else if (!locate(&left, formula, square))
        return;
    const size_t place = formula->node_count++;
    formula->nodes[place] = (bwi_node){left, left, place};
}

/* Forward steps meet the rectangles of a tidy region in their order. */
static void visit_blocked(bwi_formula *formula)
{
    const bwi_board_instance *instance = formula->instance;
    size_t squares = 0;
    for (size_t i = 0; i < instance->blocked.count; i++) {
        bw_rectangle r = instance->blocked.rectangles[i];
        if (bwi_rectangle_is_square(r)) {
            const bool is_inside = bwi_rectangle_contains(formula->box, r.x_min, r.y_min);
            squares += is_inside;
            if (is_inside && formula->nodes != NULL)
                place_square(formula, bwi_corner(r));
            continue;
        }
        r = bwi_rectangle_intersect(r, formula->box);
        if (bwi_rectangle_is_empty(r))
            continue;
        if (!formula->basis->is_forward ||
            bwi_rectangle_area(r) <= BWI_LARGEST_EXPANDED_RECTANGLE) {
            visit_piece(formula, r, (bwi_vector){0, 0}, 0);
            continue;
        }
        const size_t sources = formula->nodes != NULL ? formula->node_count
                                                      : (size_t)fmin(formula->node_bound, 0x1p62);
        for (size_t m = 0; m < instance->question->move_count; m++)
            visit_edges(formula, r, bwi_move_vector(instance->question->moves[m]), sources);
    }
    if (formula->nodes == NULL)
        count_nodes(formula, (double)squares, true, 0);
}

static int compare_nodes(const void *a, const void *b)
{
    return bwi_vector_compare(((const bwi_node *)b)->square, ((const bwi_node *)a)->square);
}

void bwi_formula_place(bwi_formula *formula)
{
    if (formula->nodes != NULL)
        return;
    formula->nodes = formula->node_bound <= BWI_CLOSED_FORM_NODES
                         ? formula->few_nodes
                         : bwi_new((size_t)formula->node_bound, sizeof(bwi_node));
    (void)bwi_instance_visit(formula->instance, false, formula->box, place_start, formula);
    formula->start_count = formula->node_count;
    if (formula->start_count > 0)
        visit_blocked(formula);
    if (!formula->basis->is_forward) {
        qsort(formula->nodes + formula->start_count, formula->node_count - formula->start_count,
              sizeof(bwi_node), compare_nodes);
        for (size_t i = formula->start_count; i < formula->node_count; i++)
            formula->nodes[i].sources = i;
    }
    formula->nodes[formula->node_count] = (bwi_node){.sources = formula->node_count};
    formula->node_count++;
}

static bool set_extent(int64_t *extent, bwi_formula *formula, size_t axis)
{
    const bwi_vector f = formula->basis->axes[axis];
    formula->at_end[axis] = bwi_dot(f, formula->end);
    const bwi_i128 most =
        bwi_floor_div(formula->at_end[axis] - bwi_least_on(f, formula->instance->start_box),
                      formula->basis->unit);
    *extent = (int64_t)bwi_wide_max(0, bwi_wide_min(most, INT64_MAX));
    return most <= BWI_MAX_COORDINATE + 1;
}

/* A path strays no further than all its steps together, which bounds an axis that they go both ways
 * on. */
static bw_rectangle find_box(const bwi_formula *formula)
{
    const bw_rectangle starts = formula->instance->start_box;
    const bw_rectangle ends = formula->instance->end_box;
    if (formula->basis->is_forward)
        return (bw_rectangle){starts.x_min, ends.x_max, starts.y_min, ends.y_max};
    const bw_rectangle span = formula->instance->cone->span;
    const bwi_i128 steps = bwi_formula_steps(formula);
    return bwi_rectangle_intersect(
        bwi_instance_path_box(formula->instance),
        (bw_rectangle){(int64_t)bwi_wide_max(starts.x_min + steps * span.x_min, INT64_MIN + 1),
                       (int64_t)bwi_wide_min(starts.x_max + steps * span.x_max, INT64_MAX - 1),
                       (int64_t)bwi_wide_max(starts.y_min + steps * span.y_min, INT64_MIN + 1),
                       (int64_t)bwi_wide_min(starts.y_max + steps * span.y_max, INT64_MAX - 1)});
}

/* The ballot theorem. Let one step go m times as far toward a wall as the other goes away, and let
 * the start be too near it for that other to fit between. The paths that cross the wall are then m
 * times those with one step toward it fewer, and one away more. Read backward, this serves an end
 * that is as near. */
static bool set_ballot(bwi_formula *formula, const bwi_wall *wall, size_t side, bwi_vector square)
{
    const bwi_vector steps[] = {formula->basis->u, formula->basis->v};
    const bwi_i128 longer = bwi_wide_abs(bwi_dot(bwi_wall_normal(wall), steps[side]));
    const bwi_i128 shorter = bwi_wide_abs(bwi_dot(bwi_wall_normal(wall), steps[1 - side]));
    if (longer % shorter != 0 || longer / shorter > INT_MAX ||
        bwi_wall_slack(wall, square) >= shorter)
        return false;
    formula->multiplicity = (int)(longer / shorter);
    formula->mirrors[side] += 1 - bwi_formula_mirror(formula, side, formula->extent);
    return true;
}

/* Once the nodes are counted. Between two walls, the end has two images in each period. */
static const char *set_mirrors(bwi_formula *formula)
{
    const bwi_basis *basis = formula->basis;
    const bwi_board_instance *instance = formula->instance;
    formula->mirrors[0] = formula->mirrors[1] = (bwi_i128)1 << 110;
    formula->multiplicity = 1;
    formula->runs = 2;
    for (size_t side = 0; side < 2; side++) {
        const bwi_wall *wall = basis->walls[side];
        if (wall == NULL)
            continue;
        if (basis->strides[side] == 0) {
            const bool is_lone = formula->node_bound == 1 && !instance->sums_ends &&
                                 bwi_rectangle_is_square(instance->start_box);
            return is_lone && (set_ballot(formula, wall, side, bwi_corner(instance->start_box)) ||
                               set_ballot(formula, wall, 1 - side, formula->end))
                       ? NULL
                       : UNLIKE;
        }
        formula->mirrors[side] =
            (bwi_floor_div(bwi_wall_slack(wall, formula->end), basis->strides[side]) + 1) *
            basis->scale;
    }
    if (basis->walls[0] == NULL || basis->walls[1] == NULL)
        return NULL;
    formula->runs += 2 * (double)bwi_formula_steps(formula) * bwi_formula_mean_share(formula) /
                     (double)(formula->mirrors[0] + formula->mirrors[1]);
    return instance->sums_ends ? "a set of ends lies between two walls" : NULL;
}

static double mean_run_terms(const bwi_formula *formula)
{
    const bwi_basis *basis = formula->basis;
    const double runs = formula->runs;
    if (!bwi_basis_has_third(basis))
        return runs;
    const double longest =
        fmin(basis->third.x == 0 ? INFINITY : (double)formula->extent.x / (double)basis->third.x,
             basis->third.y == 0 ? INFINITY : (double)formula->extent.y / (double)basis->third.y);
    return runs * (1 + longest / (double)basis->scale * bwi_formula_mean_share(formula));
}

/* A path that leaves by the steps 1,0 0,1 and 1,1 goes on in just one way along the edge of a board
 * that is one larger, to its far corner. */
const char *bwi_formula_init(bwi_formula *formula, const bwi_board_instance *instance,
                             const bwi_basis *basis)
{
    formula->instance = instance;
    formula->basis = basis;
    formula->nodes = NULL;
    formula->start_count = formula->node_count = 0;
    formula->end = (bwi_vector){instance->end_box.x_max + instance->leaves,
                                instance->end_box.y_max + instance->leaves};
    if (instance->sums_ends && (basis->is_flat || bwi_basis_has_third(basis)))
        return "a set of ends needs just two steps, which are not parallel";
    if (instance->sums_ends && basis->unit != 1 && !bwi_rectangle_is_square(instance->start_box))
        return "with these steps, a set of ends needs a single start";
    if ((instance->sums_ends && !bwi_place_past_ends(formula)) ||
        !set_extent(&formula->extent.x, formula, 0) || !set_extent(&formula->extent.y, formula, 1))
        return "a step is taken over 2^62 times";
    if (basis->is_flat)
        formula->extent.y = 0;
    formula->box = find_box(formula);
    const double starts = bwi_region_area(&instance->starts, formula->box) *
                          (instance->free_start ? (double)instance->question->move_count : 1);
    formula->node_bound = starts;
    formula->pairs = 0;
    visit_blocked(formula);
    /* Of two scattered squares, one leads to the other half of the time. */
    const double blocked = formula->node_bound - starts;
    formula->pairs = (formula->pairs + starts * blocked) / 2 + formula->node_bound;
    if (instance->sums_ends)
        formula->pairs += formula->node_bound * (bwi_end_terms(formula) - 1);
    formula->runs = 1;
    const char *obstacle = bwi_basis_has_walls(basis) ? set_mirrors(formula) : NULL;
    if (obstacle != NULL)
        return obstacle;
    formula->node_bound++;
    formula->run_terms = mean_run_terms(formula);
    if (formula->node_bound <= BWI_CLOSED_FORM_NODES)
        bwi_formula_place(formula);
    return NULL;
}

void bwi_formula_clear(bwi_formula *formula)
{
    if (formula->nodes != formula->few_nodes)
        bwi_free(formula->nodes);
}
