/* The slanted walls of a two-dimensional board. The squares within them all form a convex set. A
 * normal's parts are within 2^30 of 0, so its product with a square is within 2^94. */
#ifndef BW_BOARD_WALLS_H
#define BW_BOARD_WALLS_H

#include "board/geometry.h"
#include "lattice/lattice.h"

enum { BWI_MAX_WALLS = 64 };

/* It borrows them. */
typedef struct {
    const bwi_wall *at;
    size_t count;
} bwi_walls;

static inline bwi_vector bwi_wall_normal(const bwi_wall *wall)
{
    return (bwi_vector){wall->normal.at[0], wall->normal.at[1]};
}

/* Negative behind the wall. */
static inline bwi_i128 bwi_wall_slack(const bwi_wall *wall, bwi_vector square)
{
    return wall->bound - bwi_dot(bwi_wall_normal(wall), square);
}

static inline bool bwi_walls_block(bwi_walls walls, bwi_vector square)
{
    for (size_t i = 0; i < walls.count; i++)
        if (bwi_wall_slack(walls.at + i, square) < 0)
            return true;
    return false;
}

/* Those c among `columns` for which origin + row down + c across is within the walls. A normal's
 * product with `down`, times the row, must be within 2^126. */
bwi_interval bwi_walls_cut(bwi_walls walls, bwi_vector origin, bwi_vector down, bwi_i128 row,
                           bwi_vector across, bwi_interval columns);

/* The part of a rectangle's row y that is within the walls. It may be empty. */
bw_rectangle bwi_walls_row(bwi_walls walls, bw_rectangle r, int64_t y);
/* The rest of that row: sets the parts to its left and right, of which either may be empty. */
void bwi_walls_row_ends(bw_rectangle behind[2], bwi_walls walls, bw_rectangle r, int64_t y);

/* Cuts a rectangle down to the hull of the polygon that the walls leave of it. A bounded result is
 * empty unless it has a square within the walls. */
bw_rectangle bwi_walls_hull(bwi_walls walls, bw_rectangle r);

/* The number of a bounded rectangle's squares within the walls, in logarithmic time. */
bwi_u128 bwi_walls_count(bwi_walls walls, bw_rectangle r);
/* The work of listing those: their number, or that of the rows if they are more. */
double bwi_walls_area(bwi_walls walls, bw_rectangle r);

#endif
