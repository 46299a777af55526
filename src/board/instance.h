/* A question and one query together, with the conventions applied: what every method counts. */
#ifndef BW_BOARD_INSTANCE_H
#define BW_BOARD_INSTANCE_H

#include "board/question.h"

/* The regions of an instance of paths may point into it, so it is never moved. */
typedef struct {
    const bw_question *question;
    const bwi_cone *cone; /* the question's; only paths have one */
    bw_rectangle board;   /* the question's, or for paths with none, from 0,0 to the query's end */
    bwi_region blocked;   /* tidy, with the query's horse; it may reach past the board */
    bwi_walls walls;      /* the question's slanted ones */
    /* Tidy and on the board, and empty if the count is 0 by convention. Walks have huge blocked
     * parts cut out, but single squares must always be tested. `ends` is the board if walks end
     * anywhere or off it. For paths it is a set if `sums_ends`, and else one rectangle: the end, a
     * table's squares, or if `leaves` all that are left from. */
    bwi_region starts, ends;
    bw_rectangle start_box, end_box; /* their hulls, which paths keep if a region is emptied */
    bw_rectangle room;               /* holds the starts and the free squares */
    bool closed;                     /* there are several starts, and each walk ends at its own */
    bool leaves;                     /* the last move leaves the board */
    bool sums_ends;                  /* paths to a set of ends, which may hold blocked squares */
    bool first_arrival;              /* an end stops the walk */
    bool free_start;                 /* blocked squares among `starts` count */
    bool ends_anywhere;              /* then the empty walk ends on a blocked start too */
    uint32_t notes;                  /* for the caller to raise */
    /* Past two dimensions this is the instance, and NULL otherwise. The fields above then tell only
     * of its rules, and whether it has starts and ends. */
    bwi_lattice *space;
    uint64_t longest; /* none of its paths has more moves */
    bw_rectangle horse[BWI_HORSE_SQUARES];
} bwi_board_instance;

/* Takes one square of a table of every end. */
typedef bw_status (*bwi_cell_fn)(void *data, bw_point square, bool blocked, const mpz_t count);

/* Refuses a first arrival with no end, as bwi_instance_init would. Any query may be NULL. */
bw_status bwi_instance_check(const bw_question *question, const bw_query *query,
                             bw_context *context);

/* Clear the instance even after a failure. A pawn's query allocates nothing. */
bw_status bwi_instance_init(bwi_board_instance *instance, const bw_question *question,
                            const bw_query *query, bw_context *context);
/* If that sets `sums_ends`, this must follow. BW_INVALID if the paths may be infinitely many. */
bw_status bwi_paths_bound_ends(bwi_board_instance *instance, bw_context *context);
/* As bwi_instance_init, for a table of paths: `end_box` is the rectangle that it lists, and may be
 * empty. */
bw_status bwi_instance_init_table(bwi_board_instance *instance, const bw_question *question,
                                  const bw_query *query, bw_context *context);
void bwi_instance_clear(bwi_board_instance *instance);

/* The rest of either past two dimensions, once the rules are set. The ends of
 * paths become bounded, and so does the board of paths that leave it. */
bw_status bwi_space_instance(bwi_board_instance *instance, const bw_query *query, bool is_table,
                             bw_context *context);

/* Gives NULL, or a static clause that says why it is no lattice. Clear the result in any case. */
const char *bwi_instance_as_lattice(bwi_lattice *lattice, const bwi_board_instance *instance);

/* What the weights leave out of a count: under chance, 1 over the number of starts, and else 1. */
void bwi_instance_start_chance(fmpq_t chance, const bwi_board_instance *instance);
/* Whether the count is 0 by convention. */
static inline bool bwi_instance_is_empty(const bwi_board_instance *instance)
{
    return instance->starts.count == 0 || instance->ends.count == 0;
}

/* For paths to the last end of a range: the ends become all the board's squares between that and
 * the first, which may be none. */
void bwi_instance_widen_ends(bwi_board_instance *instance, bwi_vector first_end);

/* Holds the ends and every path: one that never turns back along an axis stays between its start
 * and its end. */
bw_rectangle bwi_instance_path_box(const bwi_board_instance *instance);

/* Cuts a rectangle down toward the squares that the moves' cone lets a path reach from a start;
 * and if `to_ends`, leave for an end. */
bw_rectangle bwi_paths_clip(const bwi_board_instance *instance, bw_rectangle r, bool to_ends);
/* The same with no regard to the ends, but within the walls. */
bw_rectangle bwi_paths_in_reach(const bwi_board_instance *instance, bw_rectangle r);

/* The hull of the starts and the free squares in a part of the board. */
bw_rectangle bwi_instance_room(const bwi_board_instance *instance, bw_rectangle box);

/* Gives the hull of a rectangle's free squares. Unless `pieces` is NULL, it gains rectangles that
 * hold them, whose only other squares are behind a wall. */
bw_rectangle bwi_instance_free_part(bwi_region *pieces, const bwi_board_instance *instance,
                                    bw_rectangle rest);
/* Adds their number. */
void bwi_instance_add_free_area(fmpz_t area, const bwi_board_instance *instance,
                                bw_rectangle squares);

/* The note for an end that is off the board or blocked, which counts 0; else 0. */
uint32_t bwi_instance_end_note(const bwi_board_instance *instance, bwi_vector end);

/* The closed walks from one square. It borrows `square`, and is not cleared. */
bwi_board_instance bwi_instance_loop(const bwi_board_instance *instance, bw_rectangle *square);

/* A square off the board is never blocked. */
static inline bool bwi_instance_blocks(const bwi_board_instance *instance, bwi_vector square)
{
    return (bwi_walls_block(instance->walls, square) ||
            (instance->blocked.count > 0 &&
             bwi_region_contains(&instance->blocked, square.x, square.y))) &&
           bwi_rectangle_contains(instance->board, square.x, square.y);
}

/* Whether a walk that lands here goes no further. */
static inline bool bwi_instance_stops(const bwi_board_instance *instance, bwi_vector square)
{
    return instance->first_arrival && bwi_region_contains(&instance->ends, square.x, square.y);
}

/* Whether a walk of so many moves may end here; or if `is_table`, whether it is listed. */
static inline bool bwi_instance_ends_at(const bwi_board_instance *instance, bwi_vector square,
                                        uint32_t moves, bool is_table)
{
    if (moves == 0 && bwi_instance_blocks(instance, square))
        return instance->ends_anywhere && !is_table;
    return is_table ||
           (!instance->leaves && bwi_region_contains(&instance->ends, square.x, square.y));
}

/* The square at a sum that may wrap or pass 64 bits. */
bwi_vector bwi_instance_wrap(const bwi_board_instance *instance, bwi_i128 x, bwi_i128 y);

/* Sets *landing to a square plus `times` moves, wrapped. False if that is off the board. */
static inline bool bwi_instance_step(bwi_vector *landing, const bwi_board_instance *instance,
                                     bwi_vector square, bwi_vector move, int64_t times)
{
    int64_t x = 0;
    int64_t y = 0;
    if (times == 1 && !__builtin_add_overflow(square.x, move.x, &x) &&
        !__builtin_add_overflow(square.y, move.y, &y)) {
        *landing = (bwi_vector){x, y};
        const bool stays = bwi_rectangle_contains(instance->board, x, y);
        if (stays || (instance->question->rules & (BW_WRAP_X | BW_WRAP_Y)) == 0)
            return stays;
    }
    *landing = bwi_instance_wrap(instance, square.x + (bwi_i128)move.x * times,
                                 square.y + (bwi_i128)move.y * times);
    return bwi_rectangle_contains(instance->board, landing->x, landing->y);
}

/* The lengths of the axes that wrap, and 0 for those that do not. */
static inline bwi_vector bwi_instance_periods(const bwi_board_instance *instance)
{
    return (bwi_vector){
        bwi_question_has(instance->question, BW_WRAP_X) ? instance->board.x_max + 1 : 0,
        bwi_question_has(instance->question, BW_WRAP_Y) ? instance->board.y_max + 1 : 0};
}

/* The most that a linear function gains from a start to an end. */
static inline bwi_i128 bwi_instance_gain(const bwi_board_instance *instance, bwi_vector f)
{
    return bwi_greatest_on(f, instance->end_box) - bwi_least_on(f, instance->start_box);
}

/* At least the number of starts, or of ends, inside `window`, and the work of visiting them. */
double bwi_instance_area(const bwi_board_instance *instance, bool ends, bw_rectangle window);

/* Calls `visit` for each start, or each end, inside `window`, until it returns false. False if it
 * did. */
typedef bool (*bwi_visit_fn)(void *data, bwi_vector square);
bool bwi_instance_visit(const bwi_board_instance *instance, bool ends, bw_rectangle window,
                        bwi_visit_fn visit, void *data);

#endif
