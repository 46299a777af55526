/* A lattice as a graph source. It obeys every rule but `at_most` and `start_weight`, which are left
 * to the system that is made of it. The lattice's boxes are sorted (lattice/bounds.h).
 *
 * It allows more of the moves than other methods do. A slide may wrap, and then stops short of its
 * own square. And if moves in one direction stand together, slides first, then several may make one
 * displacement, which counts once. */
#ifndef BW_LATTICE_GRAPH_H
#define BW_LATTICE_GRAPH_H

#include "lattice/bounds.h"
#include "linear/graph_source.h"

/* How far one move can go. Along an axis that wraps, that tells nothing, and it is 0. */
typedef struct {
    bw_point down, up; /* INT64_MAX for any distance */
    bwi_i128 across;   /* summed over the axes */
} bwi_pace;

/* No fewer moves lead from one box to another; BWI_UNLIMITED if none do. */
uint64_t bwi_pace_moves(const bwi_pace *pace, const bwi_lattice *lattice, const bw_box *from,
                        const bw_box *to);

/* What a search will meet, predicted before it allocates anything. */
typedef struct {
    const bwi_lattice *lattice;
    uint64_t horizon; /* the most moves that matter */
    bool is_plain;    /* with no folding, and for walks no pruning */
    bool is_anywhere; /* every free square is an end, and the lattice's only stop a first arrival */

    /* bwi_lattice_survey sets the rest. */
    bool prunes; /* the squares that are too far from the ends */
    bwi_pace pace;
    bw_box ends;   /* their hull */
    bw_box window; /* holds every square sought */
    uint32_t
        folds;     /* the axes along which nothing changes, so that moves along them are left out */
    bool is_whole; /* the window and the folds serve longer walks too */
    double copies; /* of the window: closed walks have one for each start */
    double starts, states, edges; /* at most; the last two are infinite if it cannot be searched */
} bwi_lattice_search;

void bwi_lattice_survey(bwi_lattice_search *search);

/* Holds the squares within so many moves of the starts, as if there were no board. */
bw_box bwi_lattice_reach(const bwi_lattice *lattice, uint64_t moves);

/* The most multiples that a slide can make in a box; INT64_MAX if its sides do not stop it. */
int64_t bwi_slide_length(const bwi_lattice *lattice, const bw_box *box, const bw_point *by);

/* A bound by distance alone on the moves from a start to an end; BWI_UNLIMITED if there is no way.
 */
uint64_t bwi_lattice_fewest(const bwi_lattice *lattice);

/* As bwi_graph_search, for a survey that found starts. */
bw_status bwi_lattice_graph(bwi_graph *graph, const bwi_lattice_search *search,
                            bwi_search_limits limits, bw_context *context);

/* A vertex's square. Sorted as bwi_graph_trim has them, they run with the first axis fastest. */
bw_point bwi_lattice_square(const bwi_lattice_search *search, bwi_vertex vertex);

#endif
