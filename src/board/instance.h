/* A question together with a query's end: where walks may begin and finish. */
#ifndef BW_BOARD_INSTANCE_H
#define BW_BOARD_INSTANCE_H

#include "board/query.h"
#include "board/question.h"

typedef struct {
    int64_t x, y;
} bwi_point;

typedef struct {
    const bw_question *question;
    /* Tidy. Huge blocked parts are cut out, but single squares must still be tested. `ends` is the
     * board if the walks end anywhere or off it, and is empty only if no walk can end. */
    bwi_region starts, ends;
    bw_rectangle start_box, end_box;
    bw_rectangle room;  /* holds the starts and the free squares */
    bool closed;        /* there are several starts, and each walk ends at its own */
    bool leaves;        /* the last move leaves the board */
    bool first_arrival; /* an end stops the walk */
    bool free_start;    /* blocked squares among `starts` count */
    bool ends_anywhere; /* then the empty walk ends on a blocked start too */
    uint32_t notes;
} bwi_board_instance;

/* Refuses a query that does not fit its question. `query` may be NULL, here and below. */
bw_status bwi_instance_check(const bw_question *question, const bw_query *query,
                             bw_context *context);

/* Clear the instance even after a failure. */
bw_status bwi_instance_init(bwi_board_instance *instance, const bw_question *question,
                            const bw_query *query, bw_context *context);
void bwi_instance_clear(bwi_board_instance *instance);

static inline bool bwi_instance_is_empty(const bwi_board_instance *instance)
{
    return instance->starts.count == 0 || instance->ends.count == 0;
}

/* The closed walks from one square. It borrows `square`, and is not cleared. */
bwi_board_instance bwi_instance_loop(const bwi_board_instance *instance, bw_rectangle *square);

/* Calls `visit` for each start, or each end, inside `window`, until it returns false. False if it
 * did. */
typedef bool (*bwi_visit_fn)(void *data, bwi_point square);
bool bwi_instance_visit(const bwi_board_instance *instance, bool ends, bw_rectangle window,
                        bwi_visit_fn visit, void *data);

static inline bool bwi_rectangle_is_square(bw_rectangle r)
{
    return r.x_min == r.x_max && r.y_min == r.y_max;
}

/* The least rectangle that holds both; either may be empty. */
bw_rectangle bwi_rectangle_span(bw_rectangle a, bw_rectangle b);

#define BWI_NO_SQUARES ((bw_rectangle){0, -1, 0, -1})

#endif
