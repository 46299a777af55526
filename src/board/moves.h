/* The rules of movement, and how far the moves can reach. */
#ifndef BW_BOARD_MOVES_H
#define BW_BOARD_MOVES_H

#include "board/square_map.h"

/* ---- Ranges of steps ---- */

/* If so, they stand for the plain steps among the question's `moves`. */
static inline bool bwi_moves_have_ranges(const bw_question *question)
{
    return question->range_count > 0 || question->has_long_ranges;
}

/* One side of a range, as steps that do not wrap. From any square of the board, those that stay on
 * it land where the range's own do, as many times. */
typedef struct {
    size_t count;
    struct {
        bwi_interval steps;
        uint64_t times;
    } runs[4];
} bwi_unwrapped;

/* `period` is 0 for an axis that does not wrap. */
bwi_unwrapped bwi_unwrap(bwi_interval steps, int64_t period);

/* ---- The squares that are one move from a square ---- */

/* Whether a search gives its edges weights. Many steps of a range may be one edge. Leaving the
 * board is then an edge too, since an end has no weight. */
static inline bool bwi_moves_are_weighed(const bw_question *question)
{
    return question->weights != NULL || bwi_moves_have_ranges(question);
}

/* How a search moves. A folded axis is one along which the question never changes within reach, so
 * that a walker may as well not move along it. */
typedef struct {
    bool backward, fold_x, fold_y;
} bwi_heading;

typedef struct bwi_ray bwi_ray;

typedef struct {
    const bwi_board_instance *instance;
    bw_rectangle window; /* the squares that matter; at first, the board */
    bool onto_blocked;   /* backward to a free start */
    bwi_square_map map;  /* if it has bits, it is asked first; it is cleared with the generator */
    bwi_ray *rays;
    size_t ray_count;
    bwi_unwrapped (*sides)[2]; /* of each range, as the search applies it */
    bool has_only_steps;       /* plain ones with no weight, which give a landing each at most */
    bool has_left_out;         /* some call has passed over a landing outside the window */
    /* What the last call found: a square for each legal displacement, and the moves that leave. */
    bwi_vector *landings;
    size_t count, capacity;
    uint32_t exits;
    /* If the moves are weighed, the weights of both. Under BW_RANDOM_LEGAL they are still to be
     * divided by `legal`, which counts the moves past the window too. */
    bwi_weights *weights;
    uint32_t *landing_weights, *exit_weights;
    size_t weight_capacity;
    fmpq_t legal;
} bwi_move_generator;

void bwi_move_generator_init(bwi_move_generator *generator, const bwi_board_instance *instance,
                             bwi_heading heading);
void bwi_move_generator_clear(bwi_move_generator *generator);

/* False if there are more than `most` landings. */
bool bwi_move_generator_list(bwi_move_generator *generator, bwi_vector from, size_t most);
/* For a generator that goes forward with an empty window: the weight of a square's legal moves
 * under BW_RANDOM_LEGAL, and else of those that leave the board. */
void bwi_move_generator_weigh(fmpq_t weight, bwi_move_generator *generator, bwi_vector from);

/* ---- Reach ----
 * Bounds on distance that ignore blocked squares. If no move gains more than g along a direction,
 * then k moves gain at most k g. The sides of the moves' convex hull, and of their cone, give the
 * best directions. */

enum { BWI_MAX_REACH_SIDES = 32 };

typedef struct {
    bwi_half_plane sides[BWI_MAX_REACH_SIDES]; /* each holds every move */
    size_t count;
} bwi_reach_bounds;

/* Leaves out the axes that wrap or are folded. */
void bwi_reach_bounds_init(bwi_reach_bounds *bounds, const bw_question *question,
                           bwi_heading heading);

/* False only if no walk of `fewest` to `most` moves leads from one rectangle to the other. */
bool bwi_reach_bounds_allow(const bwi_reach_bounds *bounds, bw_rectangle from, bw_rectangle to,
                            uint64_t fewest, uint64_t most);

/* For walks of k steps to one square, with 0 < k <= 2^62 and no move over 2^20 long: copies those
 * of the question's moves that a walk can make and still arrive, in their order, and gives their
 * number. */
size_t bwi_usable_moves(bwi_move *usable, const bwi_board_instance *instance, uint64_t k);

/* ---- Along one direction: a linear function that no step changes by over 2^62 ---- */

static const bwi_vector BWI_AXES[2] = {{1, 0}, {0, 1}};

typedef struct {
    bwi_vector f;
    bwi_interval board; /* its values there */
    bwi_interval gain;  /* by one move; a slide's is at most 2^62, which is right along an axis */
    bwi_i128 down, up;  /* the most that a move takes or adds, or 0 */
    uint64_t grain;     /* the greatest common divisor of the gains */
    bool wraps;
} bwi_axis;

bwi_axis bwi_axis_of(const bw_question *question, bwi_vector f);

/* The values within so many moves of a rectangle, as if the board had no edges. With no limit they
 * pass any 64-bit bound. */
bwi_interval bwi_axis_around(const bwi_axis *axis, bw_rectangle squares, uint64_t moves,
                             bool backward);

/* The same for the values on the way from a start to an end. */
bwi_interval bwi_axis_between(const bwi_axis *axis, const bwi_board_instance *instance,
                              uint64_t moves);

/* The part of the board that such values touch. */
bwi_interval bwi_axis_on_board(const bwi_axis *axis, bwi_interval reach);

/* ---- Counts that are plainly 0 ----
 * Counts that are 0 by colour, by distance or by walls, which needs no graph and so no limit on the
 * board. */

/* True only if the count for length k is 0; for a NULL k, which paths need, only if it is 0 for
 * every length. */
bool bwi_is_impossible(const bwi_board_instance *instance, const bwi_term_index *k);

/* For a box that holds every path: the part of it before any one rectangle that spans it, and that
 * is too thick to be stepped over. */
bw_rectangle bwi_paths_within_walls(const bwi_board_instance *instance, bw_rectangle box);

/* Sets the hull of the squares that the starts of paths lead to, or that lead to their ends. False
 * if those may be more than `most`, or meet the goal. */
bool bwi_paths_flood(bw_rectangle *hull, const bwi_board_instance *instance, bool backward,
                     bw_rectangle goal, size_t most);

/* True only if no path gets from a start to the end. It takes little time at any size, and so
 * misses some such instances. */
bool bwi_paths_are_cut_off(const bwi_board_instance *instance);

#endif
