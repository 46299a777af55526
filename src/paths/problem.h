/* A question and one query together, with the conventions applied: what every method counts. */
#ifndef BW_PATHS_PROBLEM_H
#define BW_PATHS_PROBLEM_H

#include "board/query.h"
#include "paths/cone.h"

/* `blocked` may point into the problem itself, so it is never moved. */
typedef struct {
    const bw_question *question;
    const bwi_cone *cone;
    bw_rectangle board;
    bw_rectangle starts; /* the hull of the question's starts on this board */
    /* Holds the squares whose counts are wanted: the end, or if `leaves`, all that are left from.
     */
    bw_rectangle ends;
    bwi_region blocked; /* tidy, with the query's horse; it may reach past the board */
    bool leaves, free_start, below_diagonal;
    bool is_zero; /* by convention; then `ends` means nothing */
    bool owns_blocked;
    bw_rectangle horse[BWI_HORSE_SQUARES];
} bwi_problem;

/* Raises the notes. The problem must be cleared even after a failure. */
bw_status bwi_problem_init(bwi_problem *problem, const bw_question *question, const bwi_cone *cone,
                           const bw_query *query, bw_context *context);
/* The same for a table: `ends` is the rectangle that it lists. */
bw_status bwi_problem_init_table(bwi_problem *problem, const bw_question *question,
                                 const bwi_cone *cone, const bw_query *query, bw_context *context);
void bwi_problem_clear(bwi_problem *problem);

/* For a square of the board. */
static inline bool bwi_problem_blocks(const bwi_problem *problem, int64_t x, int64_t y)
{
    return (problem->below_diagonal && y > x) || bwi_region_contains(&problem->blocked, x, y);
}

/* Sets *landing to a square plus `times` moves, wrapped. False if that is off the board. */
bool bwi_problem_move(bwi_vector *landing, const bwi_problem *problem, bwi_vector square,
                      bwi_vector move, int64_t times);

/* Raises the note for an end that is off the board or blocked, and says whether it was either. */
bool bwi_problem_rules_out(const bwi_problem *problem, bwi_vector end, bw_context *context);

/* The most that a linear function gains from a start to an end. */
static inline bwi_i128 bwi_problem_gain(const bwi_problem *problem, bwi_vector f)
{
    return bwi_greatest_on(f, problem->ends) - bwi_least_on(f, problem->starts);
}

#endif
