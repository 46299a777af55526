/* What is asked. Methods only ever see a question that bwi_question_prepare has accepted. */
#ifndef BW_BOARD_QUESTION_H
#define BW_BOARD_QUESTION_H

#include "base/term_index.h"
#include "board/region.h"
#include "board/walls.h"
#include "linear/acyclic.h"
#include "linear/edge_list.h"
#include "recurrence/given.h"

typedef enum { BWI_BOARD_UNSET, BWI_BOARD_FINITE, BWI_BOARD_UNBOUNDED } bwi_board_kind;

enum { BWI_MAX_SLIDES_IN_RANGE = 4096 };

/* A step for every displacement of a rectangle. */
typedef struct {
    bw_rectangle steps;
    uint32_t weight;
} bwi_step_range;

struct bw_question {
    /* Prepared, only paths have an unset board: their queries give it, and `board` is the
     * quadrant. It is unset too where a graph or a given sequence stands for it. */
    bwi_board_kind board_kind;
    uint32_t dimension; /* 0 stands for 2. In one dimension the board is the row y = 0 */
    bw_rectangle board;
    /* Prepared: never empty, and no two alike. A slide may still reach the same displacement as a
     * step or another slide, which counts once. */
    bwi_move *moves;
    size_t move_count;
    size_t move_capacity;
    bool has_slides;          /* once prepared */
    bool has_too_many_slides; /* a range of them was left out, and it will be refused */
    /* Prepared: none if no range was given. Otherwise they are disjoint and hold every plain step,
     * and if they are long, `moves` has only their outline: enough to give the steps' hull, cone
     * and lattice, but not to count by. If every weight was 0, they are long and there are none. */
    bool has_long_ranges;
    bwi_step_range *ranges;
    size_t range_count, range_capacity;
    /* Prepared: NULL if every move weighs 1, and no weight is 0. Under BW_RANDOM_ALL they are the
     * chances themselves. Under BW_RANDOM_LEGAL they are never NULL; on a board they are coprime
     * integers, still to be divided, at each square, by the sum of those that are legal there. */
    bwi_weights *weights;

    /* What may stand in the place of a board and its moves. Prepared, a graph's board is one row of
     * squares, and `adjacency` lists each one's free successors, with `weights`. Its paths have
     * become the walks of at most as many moves as it has vertices. */
    bw_graph *graph;
    bwi_system adjacency;
    bool is_any_length;
    bwi_given_recurrence *given;
    /* Past two dimensions this holds the board, moves, walls and squares; else it is NULL. Once it
     * is prepared, what is said here of `weights` and of the regions holds of it. */
    bwi_lattice *space;
    size_t space_move_capacity;
    bool has_too_many_moves; /* for that: some were left out, and it will be refused */
    bool has_repeats;        /* once prepared: its slides wrap or overlap */
    const char *fault;       /* why a call has made the question invalid, or NULL */
    /* Prepared: tidy and clipped to the board. Starts are never empty, and BW_FROM_ANY has become
     * the whole board. Both starts and ends may hold blocked squares. */
    bwi_region blocked, starts, ends;
    /* Prepared: no two have the same normal, and the diagonal rule is among them. On a board of one
     * or two dimensions the slanted ones come first, and the others have joined `blocked`. */
    bwi_wall *walls;
    size_t wall_count, wall_capacity, slanted_count;
    bw_rectangle room; /* of such a board, prepared: holds the starts and all within the walls */
    bool has_ends; /* `ends` decides, though clipping may have emptied it; else `end_rule` does */
    bw_end_rule end_rule;
    uint32_t rules;
    bw_family family; /* that it was prepared for */
    bwi_cone cone;    /* only if that is paths */
};

static inline bool bwi_question_has(const bw_question *question, bw_rule rule)
{
    return (question->rules & (uint32_t)rule) != 0;
}

/* If not, the question has no moves, and no geometry tells anything of its count. */
static inline bool bwi_question_is_board(const bw_question *question)
{
    return question->graph == NULL && question->given == NULL && question->space == NULL;
}

static inline size_t bwi_question_dimension(const bw_question *question)
{
    return question->dimension == 0 ? 2 : question->dimension;
}

static inline bwi_walls bwi_question_walls(const bw_question *question)
{
    return (bwi_walls){question->walls, question->slanted_count};
}

static inline size_t bwi_question_listed_moves(const bw_question *question)
{
    return question->space != NULL ? question->space->move_count : question->move_count;
}

static inline bool bwi_question_is_random(const bw_question *question)
{
    return (question->rules & (BW_RANDOM_ALL | BW_RANDOM_LEGAL)) != 0;
}

static inline bool bwi_question_draws_legal(const bw_question *question)
{
    return bwi_question_has(question, BW_RANDOM_LEGAL);
}

static inline const fmpq *bwi_question_weight(const bw_question *question, uint32_t number)
{
    static const fmpq ONE = {1, 1};
    return question->weights == NULL ? &ONE : question->weights->values + number;
}

/* Whether a prepared question counts walks, each as 1, by moves that are listed one by one. */
static inline bool bwi_question_is_plain(const bw_question *question)
{
    return question->weights == NULL && question->given == NULL && !question->has_long_ranges &&
           !bwi_question_is_random(question);
}

/* Fills in the defaults, and refuses whatever is wrong whichever the query. Left to each query:
 * first arrival with no end, a start off a board that a query gives, and reach. */
bw_status bwi_question_prepare(bw_question *question, bw_family family, bw_context *context);

/* Its part for a graph or a given sequence, once the rules are checked. */
bw_status bwi_question_prepare_boardless(bw_question *question, bw_context *context);
/* Its part for the walls, in any dimension. It leaves those along an axis among them, and makes an
 * inequality that never holds into two such. */
bw_status bwi_question_prepare_walls(bw_question *question, bw_context *context);
/* In one or two dimensions this follows, once the board is prepared. */
void bwi_question_place_walls(bw_question *question);
/* Its part for the moves, once the board is prepared. */
bw_status bwi_question_prepare_moves(bw_question *question, bw_context *context);
/* Finds a displacement that has been added twice, or twice with different weights. A slide stands
 * for its first multiple. */
bool bwi_question_find_repeat(bwi_vector *step, const bw_question *question, bool of_two_weights);
/* The first of those, in any dimension. */
bool bwi_question_repeats(bw_point *step, const bw_question *question);

/* These are for a prepared question. A square off the board is never blocked. */
bool bwi_question_is_blocked(const bw_question *question, int64_t x, int64_t y);
/* The one among `moves` with that displacement and kind, whatever its weight; or NULL. */
const bwi_move *bwi_question_find_move(const bw_question *question, bwi_move move);
static inline bool bwi_question_has_move(const bw_question *question, bwi_move move)
{
    return bwi_question_find_move(question, move) != NULL;
}
/* The most multiples that a slide makes on an unbounded board; 2^62 on any other, or if endless. */
int64_t bwi_longest_slide(const bw_question *question, bwi_move slide);
/* Whether a multiple of the slide lies in a rectangle. */
bool bwi_slides_into(bwi_move slide, bw_rectangle r);
/* How many moves there are, with each step of a range. */
double bwi_question_choices(const bw_question *question);
/* The binary logarithm of a weight without its sign. */
double bwi_question_weight_bits(const bw_question *question, uint32_t number);
/* At least that of the sum of all such, with a slide taken twice. */
double bwi_question_move_bits(const bw_question *question);
/* Sets the least common denominator of the weights. */
void bwi_question_denominator(fmpz_t denominator, const bw_question *question);
bool bwi_question_ranges_hold(const bw_question *question, bwi_vector step);
/* The area of a rectangle that is not empty, exactly. */
static inline void bwi_rectangle_size(fmpz_t size, bw_rectangle r)
{
    fmpz_set_ui(size, (uint64_t)r.x_max - (uint64_t)r.x_min + 1);
    fmpz_mul_ui(size, size, (uint64_t)r.y_max - (uint64_t)r.y_min + 1);
}
/* Whether the moves lie on one line through a point, from which each differs by at most 2^62. */
bool bwi_moves_are_collinear(const bw_question *question, bwi_vector point);

enum { BWI_HORSE_SQUARES = 9 };

/* A horse's own square and those it attacks, as offsets sorted by x, then y. */
extern const int8_t BWI_HORSE_OFFSETS[BWI_HORSE_SQUARES][2];

/* The part of a question that changes within a batch. */
struct bw_query {
    bwi_term_index length;
    bool has_end, has_horse;
    bwi_vector end;                        /* 0,0 if it has none */
    int64_t further[BW_MAX_DIMENSION - 2]; /* the end's other coordinates */
    bwi_vector horse;            /* within 2^62 + 4 of 0: a horse further off attacks nothing */
    const bwi_acyclic *shortest; /* NULL, or the search that has shown no walk to be shorter */
};

static inline bw_point bwi_query_end(const bw_query *query)
{
    const int64_t *z = query->further;
    return (bw_point){{query->end.x, query->end.y, z[0], z[1], z[2], z[3]}};
}

/* NULL gives length 0, no end and no horse. */
bw_query bwi_query_copy(const bw_query *source);
void bwi_query_clear(bw_query *query);

/* Adds `times` strides. False if a coordinate would overflow. */
bool bwi_query_advance(bw_query *query, const bw_query *stride, uint64_t times);

#endif
