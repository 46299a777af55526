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

#include "arith/binomial/binomial.h"
#include "arith/cells.h"
#include "board/instance.h"
#include "paths/tuning.h"

/* Coordinates in which the steps are right and down. The outermost steps u and v become (scale, 0)
 * and (0, scale), where the scale is the least that makes a third step whole. */
typedef struct {
    const char *obstacle; /* why the formula cannot apply; if NULL, the rest is set */
    bwi_vector u, v;      /* if all steps are parallel, v is no step but a right angle to u */
    bwi_vector axes[2];   /* the linear functions that give the coordinates, times `unit` */
    bwi_i128 unit;
    int64_t scale;
    bwi_vector third; /* in these coordinates; 0,0 if there is none */
    bool is_flat;
    bool is_forward; /* no step lowers x or y */
    bool is_unit;    /* 1,0 and 0,1, perhaps with 1,1 */
    /* The wall that u goes toward and v away from, and the reverse; or NULL. No other wall can stop
     * a path between two squares that are within it. */
    const bwi_wall *walls[2];
    bwi_i128 strides[2]; /* how far each step moves toward or from that wall; 0 if they differ */
} bwi_basis;

void bwi_basis_init(bwi_basis *basis, const bw_question *question);

static inline bool bwi_basis_has_third(const bwi_basis *basis)
{
    return basis->third.x != 0 || basis->third.y != 0;
}

static inline bool bwi_basis_has_walls(const bwi_basis *basis)
{
    return basis->walls[0] != NULL || basis->walls[1] != NULL;
}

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
    bwi_vector extent; /* no node has more left to go */
    double node_bound; /* at least their number */
    double pairs;      /* about how many lead one to the other */
    double runs;       /* about how many a pair has: one, and those of its reflections */
    double run_terms;  /* about their mean length together */
    /* If the basis has walls: how far the end is from the first line behind each, in its step; and
     * how many paths that touch it each reflected one stands for. */
    bwi_i128 mirrors[2];
    int multiplicity;
    /* The starts come first. The last node is the end, so its coefficient is minus the answer. */
    bwi_node *nodes;
    size_t start_count, node_count;
    bwi_node few_nodes[BWI_CLOSED_FORM_NODES];
} bwi_formula;

/* For a basis with no obstacle. Places the nodes only if they are few. Gives NULL, or why the
 * formula cannot apply, and then needs no clearing. */
const char *bwi_formula_init(bwi_formula *formula, const bwi_board_instance *instance,
                             const bwi_basis *basis);
void bwi_formula_clear(bwi_formula *formula);

/* Places the nodes, if that is still to do. */
void bwi_formula_place(bwi_formula *formula);

/* The same distance for a node. It is past any path if there is no such wall. */
static inline bwi_i128 bwi_formula_mirror(const bwi_formula *formula, size_t wall, bwi_vector left)
{
    return formula->mirrors[wall] + (wall == 0 ? 1 : -1) * ((bwi_i128)left.x - left.y);
}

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

/* ---- A set of ends ----
 * For two independent steps. The last node stands for all the ends, and the paths to them from
 * another node are a signed sum of binomials. */

/* All zeros stands before the first term. */
typedef struct {
    bwi_vector steps; /* how many of u and of v */
    int sign;
    size_t rectangle;
    uint64_t index; /* of the next term, among that rectangle's */
} bwi_end_term;

/* Sets the formula's end. False if that is out of reach. */
bool bwi_place_past_ends(bwi_formula *formula);
/* About how many terms a node has. */
double bwi_end_terms(const bwi_formula *formula);
/* For the node that has so much left to go. False after its last term. */
bool bwi_next_end_term(bwi_end_term *term, const bwi_formula *formula, bwi_vector left);

/* ---- The formula in each arithmetic ---- */

struct bwi_formula_solver;

typedef struct {
    bwi_cells cells; /* what a coefficient is */
    /* Takes from the target's coefficient the share of the sources from `first` up to `end`. Calls
     * for different targets may run at once. */
    void (*subtract)(struct bwi_formula_solver *s, size_t target, size_t first, size_t end,
                     uint32_t worker);
    double pair_seconds;
    bwi_cost cost;
} bwi_formula_plan;

/* Modulo a prime power: in words, from a table that reaches the formula's steps or q - 1; or in
 * integers, from any factorials, of which the need takes `seconds` in all. */
bwi_formula_plan bwi_formula_in_words(const bwi_formula *formula, const bwi_prime_power *q,
                                      uint32_t threads);
bwi_formula_plan bwi_formula_by_factorials(const bwi_formula *formula, const bwi_prime_power *q,
                                           double seconds, uint32_t threads);
bwi_factorial_need bwi_formula_need(const bwi_formula *formula);

/* With no factorials: each binomial written out, and exact if `modulus` is NULL; or as a ball. */
bwi_formula_plan bwi_formula_in_integers(const bwi_formula *formula, mpz_srcptr modulus,
                                         uint32_t threads);
bwi_formula_plan bwi_formula_in_balls(const bwi_formula *formula, slong precision,
                                      uint32_t threads);

/* Of finding every coefficient, with that of the nodes. */
bwi_cost bwi_formula_cost(const bwi_formula *formula, double pair_seconds, double coefficient_bytes,
                          uint32_t threads);

/* `count` is an arb_t for balls, and else an mpz_t. The caller admits the cost. */
bw_status bwi_formula_count(void *count, bwi_formula *formula, const bwi_formula_plan *plan,
                            const bwi_p_free_factorials *factorials, bw_context *context);

/* Sets a form that holds no terms yet. False if the count has no short one. The work is slight. */
bool bwi_formula_binomial_sum(bwi_binomial_sum *form, const bwi_formula *formula);

static inline double bwi_formula_sum_seconds(const bwi_formula *formula)
{
    return BWI_QUICK_SECONDS + formula->pairs * BWI_CLOSED_FORM_PAIR_SECONDS;
}

/* About the binary logarithm of the count, were no square blocked. It errs on the high side. */
double bwi_formula_bits(const bwi_formula *formula);

/* ---- Bands ----
 * The steps 1,0 and 0,1, perhaps with 1,1, across bands of like rows. The counts along a row are a
 * power series, which one row of free squares multiplies by 1 / (1 - z), or by (1 + z) / (1 - z)
 * with the diagonal step. So a band of any height is one product for each of its free stretches.
 * Rows run along the shorter side. This serves huge rectangles, and it confirms the formula, with
 * which it shares neither the sum over blocked squares nor any factorials. */

/* `modulus` is NULL for the exact count, which has at most `bits` bits. NULL where it cannot apply.
 */
typedef struct bwi_bands bwi_bands;
bwi_bands *bwi_bands_plan(bwi_cost *cost, const bwi_formula *formula, mpz_srcptr modulus,
                          double bits);
void bwi_bands_free(void *bands);

bw_status bwi_bands_count(mpz_t count, const bwi_bands *bands, bw_context *context);

#endif
