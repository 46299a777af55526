/* A board as a graph: its predicted size, its search, and the systems that are made of it. */
#ifndef BW_BOARD_GRAPH_GRAPH_H
#define BW_BOARD_GRAPH_GRAPH_H

#include "board/moves.h"
#include "lattice/graph.h"

/* ---- What a search for squares will meet, predicted before it allocates anything ---- */

#define BWI_MAX_SQUARES 0x1p26

/* A board this small gets one graph for every length. */
#define BWI_SMALL_BOARD_SQUARES 1024.0
/* Blocked squares can make a graph far smaller than predicted. So a large search is preceded by a
 * probe from each side, and one predicted to be past a limit gets a trial before it is refused. */
#define BWI_PROBE_SQUARES 0x1p12
#define BWI_PROBE_FROM_SQUARES 0x1p18
#define BWI_TRIAL_SQUARES 0x1p17
#define BWI_TRIAL_EDGES_PER_SQUARE 32.0

typedef enum {
    BWI_SEEK_WALKS,    /* the squares on walks from a start to an end */
    BWI_SEEK_NEAREST,  /* the same, no further than the nearest end */
    BWI_SEEK_PLAINLY,  /* the same, with no folding and no bounds on distance */
    BWI_SEEK_ANYWHERE, /* every square in reach of a start; ends only stop a first arrival */
} bwi_aim;

/* How long a search may go on before it gives BW_LIMIT. */
typedef enum { BWI_FULL_SEARCH, BWI_TRIAL_SEARCH, BWI_PROBE_SEARCH } bwi_effort;

/* The squares that a search may meet when it is not a full one. */
double bwi_effort_squares(bwi_effort effort);

typedef struct {
    bwi_aim aim;
    uint64_t horizon; /* the most moves that matter */
    bwi_heading heading;
    bw_rectangle window;   /* holds every square sought, and lies within 2^62 of 0 */
    bool is_clipped;       /* an unbounded board's squares past 2^62 may matter */
    double seeds;          /* the squares that the search begins with, at most */
    double squares, edges; /* at most, but that slides among blocked squares are sampled */
} bwi_graph_estimate;

/* For an instance that is not closed. */
bwi_graph_estimate bwi_graph_estimate_from(const bwi_board_instance *instance, uint64_t horizon,
                                           bwi_aim aim, bool backward);

/* From the cheaper side. For a closed instance: the sum over its loops. */
bwi_graph_estimate bwi_graph_estimate_of(const bwi_board_instance *instance, uint64_t horizon,
                                         bwi_aim aim);

bool bwi_graph_estimate_can_reverse(const bwi_board_instance *instance, bwi_aim aim);

/* Whether the graph will merge into a few states: a rook's rows are alike unless something is
 * blocked in them, and so are its columns. */
bool bwi_graph_collapses(const bw_question *question);

/* Whether a graph is within the limits on size and those of the context. */
bool bwi_graph_affordable(const bw_context *context, double squares, double edges);

/* BW_LIMIT, with the reason that a graph is not. */
bw_status bwi_graph_refuse(bw_context *context, double squares, double edges);

/* BW_LIMIT if so many moves could pass 2^62 on an unbounded board. */
bw_status bwi_check_reach(const bw_question *question, uint64_t moves, bw_context *context);

/* ---- A question that has no board ---- */

/* As bwi_graph_estimate_of; and for a graph, as bwi_board_search. */
bwi_graph_estimate bwi_boardless_estimate(const bwi_board_instance *instance, uint64_t horizon,
                                          bwi_aim aim);
bw_status bwi_adjacency_search(bwi_graph *graph, const bwi_board_instance *instance,
                               uint64_t horizon, bwi_aim aim, bw_context *context);

/* Predicts a search in three to six dimensions. There the instance may be closed, and a vertex is
 * what bwi_lattice_square reads. */
bwi_lattice_search bwi_space_survey(const bwi_board_instance *instance, uint64_t horizon,
                                    bwi_aim aim);

/* Orders a graph for its shortest walks, and gives their moves, or BWI_UNLIMITED. */
uint64_t bwi_adjacency_shortest(bwi_acyclic *walks, const bwi_board_instance *instance);
/* Orders it for its paths. BW_INVALID if a cycle is in reach. */
bw_status bwi_adjacency_paths(bwi_acyclic *paths, const bw_question *question, bw_context *context);
/* A bwi_is_end_fn for those, on their instance. */
bool bwi_adjacency_is_end(const void *instance, uint32_t vertex);

/* ---- Symmetry ----
 * Maps of the board that keep the moves, the blocked squares and the starts. Closed walks from
 * squares that they exchange are equally many. */

typedef struct {
    uint32_t turns;        /* a bit for each of the 8 rotations and reflections */
    bool shift_x, shift_y; /* every shift along an axis that wraps */
    bwi_vector corner;     /* the board's greatest x and y */
    double order;          /* the number of maps: no orbit is larger */
    bw_rectangle window;   /* holds the first square of each orbit */
} bwi_symmetry;

/* Whether each rectangle that meets the window runs right across it, along one axis. */
bool bwi_is_striped(const bwi_region *region, bw_rectangle window, bool is_y);

/* Only the identity if `is_plain`. */
bwi_symmetry bwi_symmetry_of(const bwi_board_instance *instance, bool is_plain);

/* For a square of the window: the size of its orbit if it is the first, and else 0. */
double bwi_symmetry_weight(const bwi_symmetry *symmetry, bwi_vector square);

/* ---- The graph of an instance, searched from its starts or its ends ---- */

/* For an instance that is neither empty nor closed. A vertex is a square's x and y, and an end that
 * a first arrival starts from has two states. The system counts the walks, but see
 * bwi_search_stops_short. The horizon has passed bwi_check_reach, or is BWI_UNLIMITED: then the
 * graph is proved whole, or refused. Clear the graph even after a failure. */
bw_status bwi_board_search(bwi_graph *graph, const bwi_board_instance *instance, uint64_t horizon,
                           bwi_aim aim, bwi_effort effort, bw_context *context);

/* Whether that system leaves out the last move, which takes a walk off the board. */
static inline bool bwi_search_stops_short(const bwi_board_instance *instance)
{
    return instance->leaves && instance->space == NULL &&
           !bwi_moves_are_weighed(instance->question);
}

/* Like that and then bwi_graph_trim, for a closed instance. It sets no vertices. */
bw_status bwi_graph_loops(bwi_graph *graph, const bwi_board_instance *instance, uint64_t horizon,
                          bwi_aim aim, bwi_effort effort, bw_context *context);

/* A bound by distance alone, for an instance that is not empty. */
uint64_t bwi_fewest_possible(const bwi_board_instance *instance);

/* The fewest moves of any walk, and what the search for them has found. It is never moved. */
typedef struct {
    uint64_t moves;    /* BWI_UNLIMITED if no end can be reached */
    bwi_acyclic walks; /* those of so many moves, if its rows are not NULL */
    bwi_system rows;
    bwi_cost cost; /* of the search */
} bwi_shortest;

/* For a result that is all zeros. Clear it even after a failure. */
bw_status bwi_shortest_find(bwi_shortest *found, const bwi_board_instance *instance,
                            bw_context *context);
void bwi_shortest_clear(bwi_shortest *found);

/* ---- The systems of an instance: for its own ends, and for all ends at once ---- */

typedef struct {
    bwi_system system;
    uint64_t horizon; /* a(k) is the count for every k up to this */
    uint64_t settled; /* a(k) is the same for every k from this on; or BWI_UNLIMITED */
    bool is_summed;
    bwi_cost build_cost;
} bwi_walk_system;

typedef struct {
    uint64_t horizon;
    bool is_plain; /* unshrunk, for a second opinion */
    bool merges;   /* worth it only for a long table, or another method */
    bwi_effort effort;
} bwi_walk_system_options;

/* With no horizon on an unbounded board, BW_LIMIT unless the graph is proved finite, as it is or
 * once folded. Clear the result even after a failure. */
bw_status bwi_walk_system_build(bwi_walk_system *walks, const bwi_board_instance *instance,
                                bwi_walk_system_options options, bw_context *context);
void bwi_walk_system_clear(bwi_walk_system *walks);

/* True only if a(k) is 0. */
bool bwi_walk_system_is_zero(const bwi_walk_system *walks, const bwi_term_index *k);

/* Its vector holds the counts for all end squares. */
typedef struct {
    bwi_system system;
    uint64_t settled; /* the vector is the same for every k from this on; or BWI_UNLIMITED */
    /* The free squares in reach, by rows, each with its state. One may stand twice. */
    bwi_vector *squares;
    uint32_t *states;
    uint32_t count;
} bwi_all_ends_system;

/* The instance's ends only stop a first arrival, and it must not be closed if they do. It ignores
 * `is_plain`. Clear the result even after a failure. */
bw_status bwi_all_ends_build(bwi_all_ends_system *all, const bwi_board_instance *instance,
                             bwi_walk_system_options options, bw_context *context);
void bwi_all_ends_clear(bwi_all_ends_system *all);

/* Adds a square's count, read from a vector of the system. */
void bwi_all_ends_add_count(fmpz_t sum, const bwi_all_ends_system *all, const fmpz *vector,
                            bwi_vector square);

#endif
