/* What a search for squares will meet, predicted before it allocates anything. */
#ifndef BW_BOARD_GRAPH_ESTIMATE_H
#define BW_BOARD_GRAPH_ESTIMATE_H

#include "board/move_generator.h"
#include "linear/graph_source.h"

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
    double squares, edges; /* at most */
} bwi_graph_estimate;

/* For an instance that is not closed. */
bwi_graph_estimate bwi_graph_estimate_from(const bwi_board_instance *instance, uint64_t horizon,
                                           bwi_aim aim, bool backward);

/* From the cheaper side. For a closed instance: the sum over its loops. */
bwi_graph_estimate bwi_graph_estimate_of(const bwi_board_instance *instance, uint64_t horizon,
                                         bwi_aim aim);

bool bwi_graph_estimate_can_reverse(const bwi_board_instance *instance, bwi_aim aim);

/* Whether a graph is within the limits on size and those of the context. */
bool bwi_graph_affordable(const bw_context *context, double squares, double edges);

/* BW_LIMIT, with the reason that a graph is not. */
bw_status bwi_graph_refuse(bw_context *context, double squares, double edges);

/* BW_LIMIT if so many moves could pass 2^62 on an unbounded board. */
bw_status bwi_check_reach(const bw_question *question, uint64_t moves, bw_context *context);

#endif
