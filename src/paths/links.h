/* The moves of an instance as a signed sum over earlier squares of a frame.
 *
 * A slide adds a running total along its line, which a blocked square resets. Moves along one line
 * can offer a displacement twice, so what any set of them has in common is added or taken away, by
 * inclusion and exclusion. That is again a slide or a step, by their least common multiple, and is
 * legal where each slide of the set finds its way clear. */
#ifndef BW_PATHS_LINKS_H
#define BW_PATHS_LINKS_H

#include "paths/frame.h"

typedef struct bwi_link {
    int64_t rows, columns; /* from the square it leaves; below the period if rows wrap */
    size_t layer;          /* 0 for a step, which reads the counts; else a slide's running totals */
    bool subtracts;
    /* The set of moves: the last, how many of it the link spans, and the link of the others. */
    bwi_vector move;
    int64_t multiple;
    size_t others; /* BWI_NO_LINK for a lone move */
} bwi_link;

#define BWI_NO_LINK SIZE_MAX

typedef struct {
    bwi_link *links;
    size_t count, capacity;
    size_t layers;
    int64_t depth;        /* the most rows that a link spans */
    double guard_squares; /* that all links together look at, for one square */
} bwi_links;

/* False if there would be too many. Free `links` with bwi_free in any case. */
bool bwi_links_init(bwi_links *links, const bwi_board_instance *instance, const bwi_frame *frame);

/* Whether each slide of a link's set passes only free squares on its way to `landing`. */
bool bwi_link_is_clear(const bwi_links *links, const bwi_link *link,
                       const bwi_board_instance *instance, bwi_vector landing);

#endif
