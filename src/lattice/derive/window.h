/* The coefficients around a moving site as unknowns, and the linear relations among them. */
#ifndef BW_LATTICE_DERIVE_WINDOW_H
#define BW_LATTICE_DERIVE_WINDOW_H

#include "lattice/derive/echelon.h"

/* The site at t is origin + t stride. */
typedef struct {
    bwi_site origin, stride;
    const bwi_linear_map *symmetries; /* that fix every site of it */
    size_t symmetry_count;
} bwi_lattice_line;

/* It is about the unknowns centre - s, for the steps s. */
typedef struct {
    bw_point centre;
    uint32_t last_column;
    size_t first_axis, second_axis;
} bwi_relation;

/* Offsets with equal values by symmetry share a column. The open sums have the first columns. The
 * others rise with the gauge: then each layer's relations give it by those within, and only facets
 * bring in denominators. */
typedef struct {
    const bwi_lattice_line *line;
    bwi_model *model;
    bwi_vertex_index index;
    bw_point *offsets; /* by the index's numbers */
    uint32_t *columns; /* likewise */
    uint32_t *leaders; /* by column: the number of one of its offsets */
    size_t count, capacity, column_count;
    bwi_relation *relations; /* by their last columns */
    size_t relation_count, relation_capacity;
} bwi_offset_window;

/* Of the offsets up to a gauge. Clear it even after a failure. */
bw_status bwi_offset_window_init(bwi_offset_window *window, const bwi_lattice_line *line,
                                 double radius, bwi_model *model);
void bwi_offset_window_clear(bwi_offset_window *window);

/* False if the offset is outside. */
bool bwi_offset_window_column(uint32_t *column, const bwi_offset_window *window, bw_point offset);

/* Adds a relation to the echelon. */
bw_status bwi_offset_window_relate(bwi_echelon *echelon, const bwi_offset_window *window,
                                   size_t relation);

#endif
