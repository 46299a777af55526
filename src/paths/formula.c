/* The nodes of the formula. One walk over the instance's rectangles serves both to count them, in
 * time that does not depend on their size, and later to place them. */
#include "paths/formula.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

/* The squares `landings`, each approached by `step`, or directly if that is 0,0. */
typedef void (*piece_fn)(bwi_formula *formula, bw_rectangle landings, bwi_vector step,
                         size_t sources);

static const bwi_vector NO_STEP = {0, 0};

static inline bool left_along(int64_t *left, const bwi_formula *formula, size_t axis,
                              bwi_vector square, int64_t most)
{
    const bwi_basis *basis = formula->basis;
    bwi_i128 amount = formula->at_end[axis] - bwi_dot(basis->axes[axis], square);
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
    return !(formula->instance->below_diagonal && square.y > square.x) &&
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
        if (bwi_instance_step(&next, instance, start, step, 1)) {
            if (!bwi_instance_blocks(instance, next))
                add_start(formula, next);
        } else if (instance->leaves) {
            add_start(formula, (bwi_vector){start.x + step.x, start.y + step.y});
        }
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

BWI_INLINE void place_piece(bwi_formula *formula, bw_rectangle landings, bwi_vector step,
                            size_t sources)
{
    const bool is_direct = step.x == 0 && step.y == 0;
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

/* `pairs` counts here each node with all that come before it. */
BWI_INLINE void count_piece(bwi_formula *formula, bw_rectangle landings, bwi_vector step,
                            size_t sources)
{
    const double count = bwi_rectangle_is_square(landings) ? 1 : bwi_rectangle_area(landings);
    const bool is_direct = step.x == 0 && step.y == 0;
    formula->pairs += count * (is_direct ? formula->node_bound + (count - 1) / 2 : (double)sources);
    formula->node_bound += count;
}

/* Visits the squares of a rectangle that a step enters from outside it, but from inside the box. */
static void visit_edges(bwi_formula *formula, bw_rectangle r, bwi_vector step, size_t sources,
                        piece_fn visit)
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
            visit(formula, piece, step, sources);
    }
}

/* Forward steps meet the rectangles of a tidy region in their order. */
BWI_INLINE void visit_blocked(bwi_formula *formula, piece_fn visit)
{
    const bwi_board_instance *instance = formula->instance;
    for (size_t i = 0; i < instance->blocked.count; i++) {
        bw_rectangle r = instance->blocked.rectangles[i];
        if (bwi_rectangle_is_square(r)) {
            if (bwi_rectangle_contains(formula->box, r.x_min, r.y_min))
                visit(formula, r, NO_STEP, 0);
            continue;
        }
        r = bwi_rectangle_intersect(r, formula->box);
        if (bwi_rectangle_is_empty(r))
            continue;
        if (!formula->basis->is_forward ||
            bwi_rectangle_area(r) <= BWI_LARGEST_EXPANDED_RECTANGLE) {
            visit(formula, r, NO_STEP, 0);
            continue;
        }
        const size_t sources =
            visit == place_piece ? formula->node_count : (size_t)fmin(formula->node_bound, 0x1p62);
        for (size_t m = 0; m < instance->question->move_count; m++)
            visit_edges(formula, r, bwi_move_vector(instance->question->moves[m]), sources, visit);
    }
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
        visit_blocked(formula, place_piece);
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

/* Along an axis that steps go both ways on, a path strays no further than all its steps together.
 */
static void set_box(bwi_formula *formula)
{
    const bwi_board_instance *instance = formula->instance;
    const bw_rectangle span = instance->cone->span;
    bw_rectangle box = bwi_hull(instance->start_box, instance->end_box);
    const bwi_i128 steps = bwi_formula_steps(formula);
    if (span.x_min < 0 && span.x_max > 0) {
        box.x_min = (int64_t)bwi_wide_max(box.x_min + steps * span.x_min, INT64_MIN + 1);
        box.x_max = (int64_t)bwi_wide_min(box.x_max + steps * span.x_max, INT64_MAX - 1);
    }
    if (span.y_min < 0 && span.y_max > 0) {
        box.y_min = (int64_t)bwi_wide_max(box.y_min + steps * span.y_min, INT64_MIN + 1);
        box.y_max = (int64_t)bwi_wide_min(box.y_max + steps * span.y_max, INT64_MAX - 1);
    }
    if (formula->basis->is_forward)
        box = bwi_rectangle_intersect(
            box, (bw_rectangle){instance->start_box.x_min, instance->end_box.x_max,
                                instance->start_box.y_min, instance->end_box.y_max});
    formula->box = box;
}

static double mean_run_terms(const bwi_formula *formula)
{
    const bwi_basis *basis = formula->basis;
    const double runs = basis->diagonal_step != 0 ? 2 : 1;
    if (!bwi_basis_has_third(basis))
        return runs;
    const double longest =
        fmin(basis->third.x == 0 ? INFINITY : (double)formula->extent.x / (double)basis->third.x,
             basis->third.y == 0 ? INFINITY : (double)formula->extent.y / (double)basis->third.y);
    return runs * (1 + longest / (double)basis->scale * bwi_formula_mean_share(formula));
}

/* A path that leaves by the steps 1,0 0,1 and 1,1 goes on in just one way along the edge of a board
 * that is one larger, to its far corner. */
void bwi_formula_init(bwi_formula *formula, const bwi_board_instance *instance,
                      const bwi_basis *basis)
{
    formula->instance = instance;
    formula->basis = basis;
    formula->nodes = NULL;
    formula->start_count = formula->node_count = 0;
    formula->end = (bwi_vector){instance->end_box.x_max + instance->leaves,
                                instance->end_box.y_max + instance->leaves};
    formula->is_in_range =
        set_extent(&formula->extent.x, formula, 0) && set_extent(&formula->extent.y, formula, 1);
    if (!formula->is_in_range)
        return;
    if (basis->is_flat)
        formula->extent.y = 0;
    set_box(formula);
    const double starts = bwi_region_area(&instance->starts, formula->box) *
                          (instance->free_start ? (double)instance->question->move_count : 1);
    formula->node_bound = starts;
    formula->pairs = 0;
    visit_blocked(formula, count_piece);
    /* Of two scattered squares, one leads to the other half of the time. */
    const double blocked = formula->node_bound - starts;
    formula->pairs = (formula->pairs + starts * blocked) / 2 + formula->node_bound;
    formula->node_bound++;
    formula->run_terms = mean_run_terms(formula);
    if (formula->node_bound <= BWI_CLOSED_FORM_NODES)
        bwi_formula_place(formula);
}

void bwi_formula_clear(bwi_formula *formula)
{
    if (formula->nodes != formula->few_nodes)
        bwi_free(formula->nodes);
}
