#include "lattice/dense_laurent.h"

#include "lattice/bounds.h"

bw_box bwi_box_widened(bw_box box, const bw_point *point)
{
    return bwi_boxes_hull(&(bwi_boxes){(bw_box[]){box, {*point, *point}}, 2, 2});
}

bw_box bwi_laurent_box(const bwi_laurent *f)
{
    bw_box box = {f->terms[0].power, f->terms[0].power};
    for (size_t i = 1; i < f->count; i++)
        box = bwi_box_widened(box, &f->terms[i].power);
    return box;
}

/* Of a power, in an array that is shaped like `box` and begins at `low`. */
static size_t place_of(const bw_point *power, const bw_point *low, const bw_box *box)
{
    int64_t place = 0;
    for (size_t axis = BW_MAX_DIMENSION; axis-- > 0;)
        place = place * (box->high.at[axis] - box->low.at[axis] + 1) +
                (power->at[axis] - low->at[axis]);
    return (size_t)place;
}

bwi_dense_laurent bwi_dense_laurent_zero(bw_box box, const bwi_ring *ring)
{
    const size_t cells = place_of(&box.high, &box.low, &box) + 1;
    return (bwi_dense_laurent){box, cells, bwi_ring_vector(cells, ring)};
}

ulong *bwi_dense_laurent_at(const bwi_dense_laurent *f, const bw_point *power, const bwi_ring *ring)
{
    return f->at + place_of(power, &f->box.low, &f->box) * ring->width;
}

void bwi_dense_laurent_add(bwi_dense_laurent *f, bw_point power, const fmpz_t coefficient,
                           const bwi_ring *ring)
{
    BWI_FREED ulong *element = bwi_ring_vector(1, ring);
    bwi_ring_set_fmpz(element, coefficient, ring);
    bwi_ring_add(bwi_dense_laurent_at(f, &power, ring), element, 1, ring);
}

bwi_dense_laurent bwi_dense_laurent_of(const bwi_laurent *f, int64_t stretch, const bwi_ring *ring)
{
    const bw_box box = bwi_laurent_box(f);
    bwi_dense_laurent made = bwi_dense_laurent_zero(
        (bw_box){bwi_point_scale(stretch, box.low), bwi_point_scale(stretch, box.high)}, ring);
    for (const bwi_monomial *term = f->terms; term < f->terms + f->count; term++)
        bwi_dense_laurent_add(&made, bwi_point_scale(stretch, term->power), &term->coefficient,
                              ring);
    return made;
}

/* Kronecker substitution: f in one variable, with its rows as far apart as in a larger box. */
static bwi_ring_poly flatten(ulong **room, const bwi_dense_laurent *f, const bw_box *box,
                             const bwi_ring *ring)
{
    const size_t length = place_of(&f->box.high, &f->box.low, box) + 1;
    const size_t row = (size_t)(f->box.high.at[0] - f->box.low.at[0] + 1);
    ulong *flat = *room = bwi_ring_vector(length, ring);
    bw_box starts = f->box;
    starts.high.at[0] = starts.low.at[0];
    bw_point start = starts.low;
    for (size_t done = 0; done < f->cells; done += row, (void)bwi_box_next(&start, &starts))
        bwi_ring_copy(flat + place_of(&start, &starts.low, box) * ring->width,
                      f->at + done * ring->width, row, ring);
    return (bwi_ring_poly){flat, length};
}

void bwi_dense_laurent_multiply(bwi_dense_laurent *f, const bwi_dense_laurent *other,
                                const bwi_ring *ring)
{
    const bwi_dense_laurent product =
        bwi_dense_laurent_zero((bw_box){bwi_point_add(f->box.low, 1, other->box.low),
                                        bwi_point_add(f->box.high, 1, other->box.high)},
                               ring);
    ulong *flat[2] = {NULL, NULL};
    const bwi_ring_poly left = flatten(&flat[0], f, &product.box, ring);
    const bwi_ring_poly right = other == f ? left : flatten(&flat[1], other, &product.box, ring);
    ring->kernel->multiply(product.at, 0, product.cells, left, right, ring);
    bwi_free(flat[0]);
    bwi_free(flat[1]);
    bwi_dense_laurent_clear(f);
    *f = product;
}

void bwi_dense_laurent_section(bwi_laurent *section, const bwi_dense_laurent *f, int64_t base,
                               const bwi_ring *ring)
{
    bw_box box = f->box;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++) {
        box.low.at[axis] /= base;
        box.high.at[axis] /= base;
    }
    BWI_TEMPORARY(fmpz, coefficient);
    bw_point power = box.low;
    for (bool more = true; more; more = bwi_box_next(&power, &box)) {
        const bw_point whole = bwi_point_scale(base, power);
        if (!bwi_box_contains(&f->box, &whole)) /* the quotients were rounded toward 0 */
            continue;
        fmpz_set_ui_array(coefficient, bwi_dense_laurent_at(f, &whole, ring), (slong)ring->width);
        if (!fmpz_is_zero(coefficient))
            bwi_laurent_add(section, power, coefficient);
    }
}
