/* A small question about paths in plain form, and its count by the rules as the manual words them.
 * Nothing here uses the library's own idea of a question. */
#ifndef BW_TESTS_PATHS_PUZZLE_H
#define BW_TESTS_PATHS_PUZZLE_H

#include "tests/support/walls.h"

enum { MOST_MOVES = 6, MOST_RECTANGLES = 8 };

typedef enum { DEFAULT_BOARD, FINITE_BOARD, QUADRANT, HALF_PLANE, PLANE, MIXED_BOARD } board_kind;

typedef struct {
    int64_t dx, dy;
    bool slides;
} plain_move;

/* All zeros is one step of weight 1. */
typedef struct {
    int64_t wider, taller; /* what a range adds to dx and dy */
    long numerator;
    unsigned long denominator;
} move_shape;

typedef struct {
    board_kind board;
    int64_t width, height; /* of a finite board; of a mixed one, one is BW_SIDE_Z or BW_SIDE_N */
    int64_t n, m;
    plain_move moves[MOST_MOVES];
    move_shape shapes[MOST_MOVES];
    size_t move_count;
    bw_rectangle blocks[MOST_RECTANGLES], starts[MOST_RECTANGLES]; /* no starts: 0,0, or any */
    size_t block_count, start_count;
    inequalities walls;
    bool has_horse;
    int64_t horse_x, horse_y;
    uint32_t rules;
    bool leaves;
    bw_rectangle ends[MOST_RECTANGLES]; /* if there are any, n and m are no end */
    size_t end_count;
    uint64_t length; /* if not 0, the puzzle is about walks of so many steps, on a given board */
} puzzle;

/* Whether no direction with small components has every move advance. */
bool puzzle_has_cycle(const puzzle *asked);
bool puzzle_blocks(const puzzle *asked, int64_t x, int64_t y);
/* For a puzzle with no cycle, whose paths stay within 150 squares of 0,0. */
void puzzle_count(mpz_t count, const puzzle *asked);
/* The same with weights and chances. Ends past 100 are left out. */
void puzzle_weigh(mpq_t count, const puzzle *asked);
void puzzle_move_weight(mpq_t weight, const puzzle *asked, size_t move);

/* Any options together. It is valid unless its moves form a cycle. */
puzzle random_puzzle(void);
/* One that the formula applies to, with sides up to `side`. */
puzzle random_formula_puzzle(int64_t side);
/* As a command line, in a buffer that the next call reuses. */
const char *puzzle_text(const puzzle *asked);

bw_question *puzzle_question(const puzzle *asked);
bw_status puzzle_counter(bw_counter **counter, const puzzle *asked, bw_form form,
                         const mpz_t parameter);
bw_query *puzzle_query(const puzzle *asked);
/* One whole bw_count. */
bw_status puzzle_ask(mpz_t value, const puzzle *asked, bw_algorithm algorithm, bw_form form,
                     const mpz_t parameter);

/* Right/down paths past one horse. */
puzzle pawn_puzzle(int64_t n, int64_t m, int64_t horse_x, int64_t horse_y);

#endif
