/* Sparse elimination over the polynomials in t, with no fractions. */
#ifndef BW_LATTICE_DERIVE_ECHELON_H
#define BW_LATTICE_DERIVE_ECHELON_H

#include "lattice/derive/model.h"

/* The sum of values[i] times unknown number columns[i] is 0. The columns rise. */
typedef struct {
    uint32_t *columns;
    fmpz_poly_struct *values;
    size_t count;
    uint32_t *parents; /* the columns of the pivots that went into it */
    size_t parent_count, parent_capacity;
    size_t relation;
} bwi_echelon_row;

void bwi_echelon_row_clear(bwi_echelon_row *row);

/* Each pivot gives its last unknown by earlier ones. A probe does the same for one t, modulo a
 * prime: it proves nothing, but soon tells which relations are needed. */
typedef struct {
    bwi_model *model;
    bool is_probe;
    size_t columns;
    bwi_echelon_row *pivots; /* by column; empty where the unknown is free */
    fmpz_poly_t doubt;       /* a multiple of all that a row has been divided by */
    fmpz_poly_struct *sums;  /* the row that is being written, by column */
    bool *is_written;
    uint32_t *written;
    size_t written_count;
} bwi_echelon;

void bwi_echelon_init(bwi_echelon *echelon, size_t columns, bool is_probe, bwi_model *model);
void bwi_echelon_clear(bwi_echelon *echelon);

/* Adds to an entry of the row that is being written. */
void bwi_echelon_write(bwi_echelon *echelon, uint32_t column, const fmpz_poly_t value);
/* Takes that row into an empty one, with only free unknowns left in it. */
bw_status bwi_echelon_reduce(bwi_echelon_row *row, bwi_echelon *echelon);
/* The same for a row that is known to hold: if anything is left, it becomes a pivot. */
bw_status bwi_echelon_add(bwi_echelon *echelon, size_t relation);

/* Marks the relations that a row rests on. */
void bwi_echelon_mark(bool *is_needed, const bwi_echelon *echelon, const bwi_echelon_row *row);

#endif
