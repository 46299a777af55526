/* The pairs in an option's value: squares, rectangles, steps and a board's sides. The text is
 * folded; what comes out counts from 0 and has x first. */
#ifndef BW_TEXT_ARGUMENTS_PAIRS_H
#define BW_TEXT_ARGUMENTS_PAIRS_H

#include "text/arguments/request.h"

typedef enum {
    BWI_PAIR_RECTANGLE, /* X,Y or a1 or X1..X2,Y1..Y2 or a1..c3 */
    BWI_PAIR_SQUARE,    /* X,Y or a1 */
    BWI_PAIR_STEP       /* DX,DY, in x_min and y_min */
} bwi_pair_kind;

typedef void (*bwi_pair_fn)(bwi_request *request, bw_rectangle pair);

/* Takes each of one or more pairs, which spaces or semicolons part. */
bw_status bwi_read_pairs(bwi_pair_fn take, bwi_request *request, bwi_pair_kind kind, bwi_span text,
                         bw_context *context);

/* WxH, into the request's width and height. */
bw_status bwi_read_sides(bwi_request *request, bwi_span text, bw_context *context);

#endif
