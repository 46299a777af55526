/* A question in plain data, and its counts by the rules as the manual words them. The oracle here
 * uses nothing of the library. */
#ifndef BW_TESTS_WALK_PUZZLE_H
#define BW_TESTS_WALK_PUZZLE_H

#include "tests/support/methods.h"
#include "tests/support/walls.h"

enum { MOST_RECTANGLES = 6, MOST_MOVES = 40 };

typedef struct {
    int count;
    bw_rectangle items[MOST_RECTANGLES];
} squares;

typedef enum { STEP, SLIDE, HORSE, ELEPHANT } move_kind;

/* A horse or an elephant stands for all of its moves. */
typedef struct {
    move_kind kind;
    int64_t dx, dy;
    int64_t more_x, more_y;      /* make a step a range */
    long numerator, denominator; /* of its weight; both 0 for 1 */
} move;

typedef struct {
    int64_t width, height; /* 0 if unbounded */
    bw_unbounded_board unbounded;
    bw_point sides; /* of an unbounded board, in place of that, unless they are 0 */
    inequalities walls;
    uint32_t rules;
    int move_count;
    move moves[MOST_MOVES];
    squares blocked, starts, ends; /* with no ends, the rule decides */
    bw_end_rule end_rule;
    bool end_in_query; /* the one end square is given by the query */
} puzzle;

/* ---- oracle.c ---- */

bool oracle_is_blocked(const puzzle *p, int64_t x, int64_t y);

/* Goes through the walks of k moves one by one. */
uint64_t oracle_enumerate(const puzzle *p, int k);

/* Sets counts[0] to counts[last], which are initialised. */
void oracle_counts(mpz_t *counts, const puzzle *p, int last);

/* The same with weights or chance. */
void oracle_fractions(mpq_t *counts, const puzzle *p, int last);

/* Whether no displacement is offered with two weights. */
bool oracle_weights_agree(const puzzle *p);

/* For a table: calls `take` with squares and counts, whose sums for each square are its cell. */
typedef void (*oracle_cell_fn)(void *data, int64_t x, int64_t y, const mpq_t count);
void oracle_table(oracle_cell_fn take, void *data, const puzzle *p, int k);

/* ---- puzzle.c ---- */

void add_move(puzzle *p, move_kind kind, int64_t dx, int64_t dy);
void add_leaper(puzzle *p, move_kind kind, int64_t a, int64_t b);
void add_range(puzzle *p, bw_rectangle steps);
/* One side has up to so many steps more than one, and the other is short. */
bw_rectangle random_range(int64_t longest);
void add_squares(squares *set, bw_rectangle r);
bw_rectangle one_square(int64_t x, int64_t y);

/* A valid question over all options, and a length that the oracle reaches quickly. */
puzzle random_puzzle(int *last);

bw_question *puzzle_question(const puzzle *p);
bw_counter *puzzle_counter(const puzzle *p, bw_form form, mpz_srcptr parameter);
bw_query *puzzle_query(const puzzle *p, uint64_t k);

/* The library's answer, with the test's context. */
bw_status ask(mpz_t value, bw_counter *counter, const bw_query *query);
bw_status ask_at(mpz_t value, bw_counter *counter, const puzzle *p, uint64_t k);

/* Every method against the oracle, on the walks of k moves. */
void check_puzzle_methods(method_tally *tally, const puzzle *p, int k, const mpz_t modulus,
                          const char *label);

mpz_t *new_counts(int last);
void free_counts(mpz_t *counts, int last);

#endif
