/* Paths square by square: by the sweep over a frame, or by the frontier. */
#ifndef BW_PATHS_TABLES_H
#define BW_PATHS_TABLES_H

#include "arith/cells.h"
#include "board/moves.h"

/* ---- Bounds on a count ---- */

/* At least the binary logarithm of the count at any of the ends, but for rounding. It is close if
 * nothing is in the way and nothing cancels. Of a fraction it is about that of the integer which an
 * exact sweep gives. */
double bwi_paths_bits(const bwi_board_instance *instance);

/* The most that one of the cone's edges gains from a start to an end, or 0. */
double bwi_paths_gain(const bwi_board_instance *instance, size_t edge);

/* The most moves that a path can have. */
double bwi_paths_longest(const bwi_board_instance *instance);

/* About how many moves a square offers, and the time that it takes to weigh the legal ones. */
double bwi_paths_choices(const bwi_board_instance *instance);
double bwi_legal_seconds(const bwi_board_instance *instance);

/* ---- Frames ----
 * Rows and columns in which every move goes to a later row, or rightward in its own; and in each
 * row, the columns that a path from a start to an end can visit. */

/* Row r, column c is the square origin + r down + c across. */
typedef struct {
    const bwi_board_instance *instance;
    bw_rectangle box; /* holds every path */
    bwi_vector origin, down, across;
    bwi_vector row_of, column_of; /* of a square less the origin */
    int64_t first_row, last_row;
    int64_t period;         /* if rows wrap, their length; else 0 */
    double squares, widest; /* estimates */
    bool is_summed; /* ranges are read off running sums, so all rows have the same columns */
} bwi_frame;

/* `row_of` is one of the cone's rising functions. False if the frame would be too large or too
 * skewed to sweep, or cannot have running sums. */
bool bwi_frame_init(bwi_frame *frame, const bwi_board_instance *instance, bwi_vector row_of,
                    bool is_summed);

/* In a row along x, a blocked rectangle at either side is left out. */
bwi_interval bwi_frame_free_columns(const bwi_frame *frame, int64_t row);

/* Where a rectangle, which may be open, meets the given columns of a row. */
bwi_interval bwi_frame_crossing(const bwi_frame *frame, bw_rectangle squares, int64_t row,
                                bwi_interval columns);
/* The same for the squares within the walls. */
bwi_interval bwi_frame_within_walls(const bwi_frame *frame, int64_t row, bwi_interval columns);

/* A row or column, given frame->row_of or frame->column_of. */
static inline bwi_i128 bwi_frame_coordinate(const bwi_frame *frame, bwi_vector f, bwi_vector square)
{
    return bwi_dot(f, square) - bwi_dot(f, frame->origin);
}

/* For a square whose coordinates fit 64 bits. */
static inline bwi_vector bwi_frame_square(const bwi_frame *frame, int64_t row, int64_t column)
{
    const bwi_vector at = {row, column};
    return (bwi_vector){
        (int64_t)(frame->origin.x + bwi_dot(at, (bwi_vector){frame->down.x, frame->across.x})),
        (int64_t)(frame->origin.y + bwi_dot(at, (bwi_vector){frame->down.y, frame->across.y}))};
}

/* The moves of an instance as a signed sum over earlier squares of a frame.
 *
 * A slide adds a running total along its line, which a blocked square resets. Moves along one line
 * can offer a displacement twice, so what any set of them has in common is added or taken away, by
 * inclusion and exclusion. That is again a slide or a step, by their least common multiple, and is
 * legal where each slide of the set finds its way clear.
 *
 * With running sums, a square holds the total of all that are in no later row or column. A range of
 * steps is then a link for each of its four corners. */
typedef struct bwi_link {
    int64_t rows, columns; /* from the square it leaves; below the period if rows wrap */
    size_t layer;          /* 0 for a step, which reads the counts; else a slide's running totals */
    bool subtracts;
    uint32_t weight;
    /* The set of moves: the last, how many of it the link spans, and the link of the others. */
    bwi_vector move;
    int64_t multiple;
    size_t others; /* BWI_NO_LINK for a lone move */
} bwi_link;

#define BWI_NO_LINK SIZE_MAX

typedef struct {
    bwi_link *links;
    size_t count, capacity;
    size_t layers;
    int64_t depth;        /* the most rows that a link spans */
    double guard_squares; /* that all links together look at, for one square */
} bwi_links;

/* False if there would be too many. Clear them in any case. */
bool bwi_links_init(bwi_links *links, const bwi_frame *frame);
void bwi_links_clear(bwi_links *links);

/* Whether each slide of a link's set passes only free squares on its way to `landing`. */
bool bwi_link_is_clear(const bwi_links *links, const bwi_link *link,
                       const bwi_board_instance *instance, bwi_vector landing);

/* ---- The sweep ----
 * The table: each square's count is the sum over the squares it is reached from. Only as many rows
 * are kept as a move spans. */

/* The caller sets the first four, and a plan the others. It may raise the precision, or take words
 * for a modulus up to 2^64. */
typedef struct {
    const bwi_board_instance *instance;
    bwi_cells cells;
    double bits;      /* of the largest count */
    bwi_scale *scale; /* as a goal's, for exact counts with weights */
    bwi_frame frame;
    /* If not 0, the steps that span so many rows are summed ahead, in stretches of columns. */
    int64_t block_rows;
    size_t stretches;
    uint32_t workers;
    bwi_cost cost; /* infinite seconds if there is no frame to sweep */
} bwi_sweep;

/* Chooses the cheapest frame that is affordable, else the cheapest. */
void bwi_sweep_plan(bwi_sweep *sweep, const bw_context *context);
/* The same with the frame given. */
void bwi_sweep_plan_frame(bwi_sweep *sweep, bwi_vector row_of, bool is_summed, uint32_t threads);

/* Fills an array of zeros with the counts at the free ends first + t stride, within the instance's
 * `end_box`. With `leaves` or `sums_ends`, its one entry counts all the paths. */
bw_status bwi_sweep_count(bwi_cell_array counts, const bwi_sweep *sweep, bwi_vector first,
                          bwi_vector stride, bw_context *context);

/* The count at every square of the instance's `ends`, row by row from the lowest y. The first call
 * plans the sweep, and gives the cost for the caller to admit. */
bwi_cost bwi_listing_plan(bwi_sweep *sweep, const bw_context *context);
bw_status bwi_paths_list(bwi_cell_fn take, void *data, const bwi_sweep *sweep, bw_context *context);

/* ---- The sweep's weights ----
 * A move passes on a square's share times its weight. The share is the count over a divisor: under
 * BW_RANDOM_LEGAL the total of the legal moves, and else, in exact cells, the denominator that has
 * made the weights whole. An exact count starts from a multiple of every path's divisors, so all
 * squares have one scale, and no division on the way to an end leaves a remainder. */

typedef struct {
    bwi_cells cells;
    bwi_cell_array weights; /* by number */
    bwi_cell_array start;
    fmpz_t denominator, divisor;
    bwi_cell_array factor; /* 1 over the divisor; for exact cells, the divisor */
    bool lacks_inverse;    /* then the counts mean nothing */
    bwi_move_generator generator;
} bwi_weighing;

/* Multiplies the sweep's scale. Free the result even after a failure; it may be NULL. */
bw_status bwi_weighing_open(bwi_weighing **opened, const bwi_sweep *sweep, bw_context *context);
void bwi_weighing_free(bwi_weighing *weighing);

/* Under BW_RANDOM_LEGAL: takes a square's divisor. */
void bwi_weighing_move_to(bwi_weighing *weighing, bwi_vector square);

/* Adds what a square's share passes off the board. */
void bwi_weighing_add_exits(void *total, bwi_weighing *weighing, const void *share,
                            bwi_vector square);

/* ---- The frontier ----
 * The plain table: take the lowest square that has been reached, and pass its count on by every
 * legal move. It shares nothing with the sweep, and visits only squares that a path does, so it
 * also serves moves that are too long or too skewed for rows. */

/* `modulus` is NULL for the exact count, which has at most `bits` bits, and multiplies the scale.
 * The caller admits the cost. */
bw_status bwi_frontier_count(mpz_t count, bwi_scale *scale, const bwi_board_instance *instance,
                             mpz_srcptr modulus, bw_context *context);
bwi_cost bwi_frontier_cost(const bwi_board_instance *instance, mpz_srcptr modulus, double bits);

#endif
