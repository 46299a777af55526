/* Questions in other dimensions than two. In one, the board is a row; in more, a lattice. */
#ifndef BW_BOARD_SPACE_H
#define BW_BOARD_SPACE_H

#include "board/geometry.h"
#include "lattice/bounds.h"

enum { BWI_MAX_SPACE_MOVES = 1 << 16 };

static inline bw_rectangle bwi_rectangle_of(bw_box box)
{
    return (bw_rectangle){box.low.at[0], box.high.at[0], box.low.at[1], box.high.at[1]};
}

#define BWI_NO_HORSES "horses and lame pieces need a board of two dimensions"
#define BWI_TOO_MANY_COORDINATES "a square or a move has more coordinates than the board"

/* A lattice lists its moves one by one. */
void bwi_space_add_moves(bw_question *question, bw_box box, bool slides, uint32_t weight);

/* BW_INVALID unless its coordinates past the dimension are 0. */
static inline bw_status bwi_check_dimension(size_t dimension, const bw_point *end,
                                            bw_context *context)
{
    for (size_t axis = dimension; axis < BW_MAX_DIMENSION; axis++)
        if (end->at[axis] != 0)
            return BWI_FAIL(context, BW_INVALID, "an end has more coordinates than the board");
    return BW_OK;
}

/* Parts of bwi_question_prepare. The first fills in the defaults of the dimension, and refuses what
 * has no meaning in it. The second is all the rest, for a lattice. */
bw_status bwi_question_prepare_dimension(bw_question *question, bw_context *context);
bw_status bwi_question_prepare_space(bw_question *question, bw_context *context);
/* The last part of that. */
bw_status bwi_space_prepare_moves(bw_question *question, bw_context *context);

#endif
