/* Inclusion and exclusion over the first blocked square that a path lands on. Give each start the
 * coefficient 1, and each blocked square minus the number of paths that first go wrong there. Then
 * the clean paths to any square number the sum, over these nodes, of the coefficient times all the
 * paths from the node to it. That sum gives each coefficient from the earlier ones, and then the
 * answer.
 *
 * A path first lands in a blocked rectangle by a step from outside it. Forward steps never come
 * back to a rectangle, so its nodes are only those steps, and none of them depends on another. */
#ifndef BW_PATHS_FORMULA_H
#define BW_PATHS_FORMULA_H

#include "base/context.h"
#include "base/cost.h"
#include "board/instance.h"
#include "paths/basis.h"
#include "paths/tuning.h"

/* Squares are given by what is left to go to the end, in the basis's coordinates. */
typedef struct {
    bwi_vector square;
    bwi_vector approach; /* the coefficient is minus the clean paths to here */
    size_t sources;      /* the nodes before this one are those that can lead there */
} bwi_node;

/* `nodes` may point into the formula itself, so it is never moved. */
typedef struct {
    const bwi_board_instance *instance;
    const bwi_basis *basis;
    bwi_vector end;
    bwi_i128 at_end[2]; /* the basis's axes there */
    bw_rectangle box;   /* holds every path */
    /* Known before the nodes are placed. */
    bool is_in_range;  /* if not, nothing else is known */
    bwi_vector extent; /* no node has more left to go */
    double node_bound; /* at least their number */
    double pairs;      /* about how many lead one to the other */
    double run_terms;  /* about the mean length of a pair's runs together */
    /* The starts come first. The last node is the end, so its coefficient is minus the answer. */
    bwi_node *nodes;
    size_t start_count, node_count;
    bwi_node few_nodes[BWI_CLOSED_FORM_NODES];
} bwi_formula;

/* For a basis with no obstacle. Places the nodes only if they are few. */
void bwi_formula_init(bwi_formula *formula, const bwi_board_instance *instance,
                      const bwi_basis *basis);
void bwi_formula_clear(bwi_formula *formula);

/* Places the nodes, if that is still to do. */
void bwi_formula_place(bwi_formula *formula);

/* No binomial has a larger top. */
static inline uint64_t bwi_formula_steps(const bwi_formula *formula)
{
    return (uint64_t)formula->extent.x + (uint64_t)formula->extent.y;
}

/* About what part of the extent a pair spans: all of it with no square blocked, a quarter with
 * many. */
static inline double bwi_formula_mean_share(const bwi_formula *formula)
{
    return 0.25 + 0.75 / (formula->pairs > 1 ? formula->pairs : 1);
}

#endif
