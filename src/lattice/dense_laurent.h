/* Dense Laurent polynomials in several variables, over the integers modulo M. */
#ifndef BW_LATTICE_DENSE_LAURENT_H
#define BW_LATTICE_DENSE_LAURENT_H

#include "arith/ring/ring.h"
#include "lattice/free_count.h"

/* The least box that holds another and a point; and the powers of a polynomial that has a term. */
bw_box bwi_box_widened(bw_box box, const bw_point *point);
bw_box bwi_laurent_box(const bwi_laurent *f);

/* Its coefficients go in the order of bwi_box_next. All zeros is fit to clear. */
typedef struct {
    bw_box box;
    size_t cells;
    ulong *at;
} bwi_dense_laurent;

static inline void bwi_dense_laurent_clear(bwi_dense_laurent *f)
{
    bwi_free(f->at);
}

bwi_dense_laurent bwi_dense_laurent_zero(bw_box box, const bwi_ring *ring);
/* f(x^stretch), for a positive stretch. */
bwi_dense_laurent bwi_dense_laurent_of(const bwi_laurent *f, int64_t stretch, const bwi_ring *ring);

/* These two take a power within the box. */
ulong *bwi_dense_laurent_at(const bwi_dense_laurent *f, const bw_point *power,
                            const bwi_ring *ring);
void bwi_dense_laurent_add(bwi_dense_laurent *f, bw_point power, const fmpz_t coefficient,
                           const bwi_ring *ring);

/* The other may be f itself. */
void bwi_dense_laurent_multiply(bwi_dense_laurent *f, const bwi_dense_laurent *other,
                                const bwi_ring *ring);
/* Adds to a polynomial the terms of f at the multiples of the base, with their powers divided. */
void bwi_dense_laurent_section(bwi_laurent *section, const bwi_dense_laurent *f, int64_t base,
                               const bwi_ring *ring);

#endif
