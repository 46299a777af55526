/* A question together with a query's end: where walks may begin and finish. */
#ifndef BW_WALK_COURSE_H
#define BW_WALK_COURSE_H

#include "question/query.h"
#include "question/question.h"

/* As a number of moves: any number at all. */
#define BWI_UNLIMITED UINT64_MAX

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
} bwi_course;

/* Refuses a query that does not fit its question. `query` may be NULL, here and below. */
bw_status bwi_course_check(const bw_question *question, const bw_query *query, bw_context *context);

/* Clear the course even after a failure. */
bw_status bwi_course_init(bwi_course *course, const bw_question *question, const bw_query *query,
                          bw_context *context);
void bwi_course_clear(bwi_course *course);

static inline bool bwi_course_is_empty(const bwi_course *course)
{
    return course->starts.count == 0 || course->ends.count == 0;
}

/* The closed walks from one square. It borrows `square`, and is not cleared. */
bwi_course bwi_course_loop(const bwi_course *course, bw_rectangle *square);

/* Calls `visit` for each start, or each end, inside `window`, until it returns false. False if it
 * did. */
typedef bool (*bwi_visit_fn)(void *data, bwi_point square);
bool bwi_course_visit(const bwi_course *course, bool ends, bw_rectangle window, bwi_visit_fn visit,
                      void *data);

static inline bool bwi_rectangle_is_square(bw_rectangle r)
{
    return r.x_min == r.x_max && r.y_min == r.y_max;
}

/* The least rectangle that holds both; either may be empty. */
bw_rectangle bwi_rectangle_span(bw_rectangle a, bw_rectangle b);

#define BWI_NO_SQUARES ((bw_rectangle){0, -1, 0, -1})

#endif
