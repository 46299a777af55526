/* A count for each square of a window, and one move of running sums on it. */
#ifndef BW_BOARD_RUNNING_GRID_H
#define BW_BOARD_RUNNING_GRID_H

#include "board/dice.h"
#include "board/moves.h"
#include "board/slides.h"

/* Of listing one range of a square's moves, for their weight. */
#define BWI_WEIGHING_SECONDS (600 * BWI_RATE(operation))

typedef struct {
    bwi_board_instance instance;
    bwi_step_range *steps; /* beside slides, each is a range of its own question */
    bw_question question;  /* a line has its own too, with these three */
    bwi_step_range range;
    bw_rectangle start, end;
    bwi_dice dice;
    bool is_dice; /* it is counted as those, and holds no squares */

    bwi_cells cells;
    uint64_t horizon, empty_walks;
    bwi_axis axes[2];
    bw_rectangle window, live; /* the squares that are held, and those whose counts matter now */
    bwi_cell_array now, next, rows, sums;
    /* If the radix is not 0, exact counts are cut into limbs. A plane holds one limb of them all,
     * as word cells that are never reduced, and takes its turn as `now`. */
    uint32_t radix;
    bwi_cell_array *planes, carries;
    bwi_cell_array (*spares)[3]; /* `next`, `rows` and `sums`, for each worker */
    size_t plane_count, plane_capacity, spare_count;
    bwi_square_map map;    /* only with slides */
    bool sums_squares;     /* over the lengths, */
    bwi_cell_array totals; /* into these */
    /* For each run of each side of each range, and then each move: what it is multiplied by. */
    fmpq *factors;
    bwi_cell_array factor_cells;
    /* For each square: 1 over the weight of its legal moves, or the weight of those that leave. */
    bwi_cell_array square_weights;
    bwi_job *job;
    double square_seconds, move_seconds; /* of one range or slide; and of a move, on one plane */
} bwi_grid;

static inline bool bwi_grid_slides(const bwi_grid *g)
{
    return g->instance.question->has_slides;
}

static inline bool bwi_grid_draws_legal(const bwi_grid *g)
{
    return bwi_question_draws_legal(g->instance.question);
}

static inline const fmpq *bwi_grid_range_weight(const bwi_grid *g, size_t range)
{
    return bwi_question_weight(g->instance.question, g->instance.question->ranges[range].weight);
}

/* Whether some range changes the row, so that `rows` is needed. */
static inline bool bwi_grid_has_rows(const bwi_grid *g)
{
    return g->instance.question->range_count > 0 && g->axes[1].down + g->axes[1].up > 0;
}

/* The squares that so many moves reach, and from which the rest may reach an end. */
bw_rectangle bwi_grid_live_after(const bwi_grid *g, uint64_t moves);
/* For one of the question's moves, with no factor. */
bwi_slide_sum bwi_grid_slide_of(const bwi_grid *g, size_t move);

/* `denominator` is that of the weights, and gains that of any chances. */
bw_status bwi_grid_start(bwi_grid *g, fmpz_t denominator);
void bwi_grid_clear(bwi_grid *g);

/* Makes the move of that number. Unless `ended` is NULL, it gains the walks that end by it: it is
 * an integer if the grid has limbs, and else one of its cells. */
bw_status bwi_grid_move(bwi_grid *g, uint64_t number, void *ended);
/* Multiplies the totals by a cell, and adds the counts. */
void bwi_grid_sum_squares(const bwi_grid *g, const void *denominator);
/* A square's count or total, unless the cells are balls. */
void bwi_grid_read(mpz_t count, const bwi_grid *g, bwi_vector square);

#endif
