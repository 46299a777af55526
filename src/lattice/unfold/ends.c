/* Sums over boxes of ends. Along an axis a box is a difference of two half-lines, so it is held as
 * its signed corners, and running sums turn those back into squares. By then the images have been
 * added in, so a half-line beside a mirror has cancelled but for a few squares. */
#include "lattice/unfold/walled.h"

enum { MOST_CORNERS = 8 * BWI_MOST_FREE_TERMS, TERMS_WORTH_A_TAIL = 16 };

static bool is_within_walls(const bwi_walled *w, const bw_box *box)
{
    for (size_t i = 0; i < w->wall_count; i++)
        if (bwi_box_level(box, w->walls[i].normal) > w->walls[i].bound)
            return false;
    return true;
}

const char *bwi_clip_ends(bwi_walled *w)
{
    const bw_box reach = bwi_walled_reach(w);
    BWI_FREED bwi_end *ends = w->ends;
    const size_t count = w->end_count;
    w->ends = NULL;
    w->end_count = w->end_capacity = 0;
    double squares = 0;
    for (bwi_end *end = ends; end < ends + count; end++) {
        const bw_box box = end->box = bwi_box_intersect(end->box, reach);
        if (bwi_box_is_empty(&box))
            continue;
        if (is_within_walls(w, &box)) {
            BWI_APPEND(w->ends, w->end_count, w->end_capacity) = *end;
            continue;
        }
        if ((squares += bwi_box_volume(&box)) > BWI_MOST_FREE_TERMS)
            return "a slanted wall cuts a large set of ends";
        do {
            end->box.high = end->box.low;
            if (is_within_walls(w, &end->box))
                BWI_APPEND(w->ends, w->end_count, w->end_capacity) = *end;
        } while (bwi_box_next(&end->box.low, &box));
    }
    return NULL;
}

/* Outside it, c(m) is 0. */
static bw_box support(const bwi_walled *w)
{
    const uint64_t k = w->is_paths ? BWI_UNLIMITED : w->extent.horizon;
    const bool ends_move = w->is_paths && w->extent.horizon > 0;
    bw_box box = {0};
    for (size_t axis = 0; axis < w->dimension; axis++) {
        const bwi_i128 down = bwi_walled_rise(w, bwi_axis_normal(axis, -1), k);
        const bwi_i128 up = bwi_walled_rise(w, bwi_axis_normal(axis, 1), k);
        box.low.at[axis] = ends_move ? INT64_MIN : bwi_level_as_side(-down);
        box.high.at[axis] = ends_move ? INT64_MAX : bwi_level_as_side(up);
    }
    return box;
}

typedef struct {
    bwi_laurent *terms;
    bw_box support;
    uint32_t summed; /* a bit for each axis along which a term stands for a half-line */
} corners;

/* `upper` has a bit for each axis on which the corner is just past the box. False if it is too far.
 */
static bool add_corner(corners *c, const bw_box *box, uint32_t upper, const bw_point *source,
                       const fmpz_t coefficient)
{
    bw_point m;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++) {
        const int64_t past = upper >> axis & 1, side = (past ? box->high : box->low).at[axis];
        bwi_i128 at = bwi_side_is_open(side) ? side * ((bwi_i128)1 << 32)
                                             : (bwi_i128)side + past - source->at[axis];
        const int64_t low = c->support.low.at[axis], high = c->support.high.at[axis];
        if (!bwi_side_is_open(side) && bwi_side_is_open(bwi_level_as_side(at)) &&
            bwi_side_is_open(at < 0 ? low : high))
            return false;
        if (at > high || (at < low && (c->summed >> axis & 1) == 0))
            return true;
        m.at[axis] = (int64_t)FLINT_MAX(at, low);
    }
    bwi_laurent_add(c->terms, m, coefficient);
    fmpz *added = &c->terms->terms[c->terms->count - 1].coefficient;
    if (__builtin_parity(upper))
        fmpz_neg(added, added);
    return true;
}

static const char *add_corners(corners *c, const bwi_walled *w, const bwi_laurent *images)
{
    BWI_TEMPORARY(fmpq, weight);
    BWI_TEMPORARY(fmpz, coefficient);
    if ((images->count * w->end_count) << __builtin_popcount(c->summed) > MOST_CORNERS)
        return BWI_TOO_MANY_TERMS;
    for (const bwi_end *end = w->ends; end < w->ends + w->end_count; end++) {
        fmpq_one(weight);
        if (end->weight != NULL)
            fmpq_mul_fmpz(weight, end->weight, &w->denominator);
        for (size_t i = 0; i < images->count; i++) {
            fmpz_mul(coefficient, fmpq_numref(weight), &images->terms[i].coefficient);
            for (uint32_t upper = 0; upper <= c->summed; upper++)
                if ((upper & ~c->summed) == 0 &&
                    !add_corner(c, &end->box, upper, &images->terms[i].power, coefficient))
                    return BWI_TOO_FAR;
        }
    }
    return NULL;
}

enum { LAST = BW_MAX_DIMENSION - 1 };

static void swap_with_last(bwi_laurent *terms, size_t axis)
{
    for (size_t i = 0; i < terms->count; i++)
        BWI_SWAP(int64_t, terms->terms[i].power.at[axis], terms->terms[i].power.at[LAST]);
    bwi_laurent_tidy(terms);
}

/* False, with the terms unchanged, if there would be more than `most`. */
static bool sum_along(corners *c, size_t axis, size_t most)
{
    BWI_SCOPED(bwi_laurent_clear) bwi_laurent sums = {0};
    BWI_TEMPORARY(fmpz, sum);
    swap_with_last(c->terms, axis);
    bool fits = true;
    const bwi_monomial *end = c->terms->terms + c->terms->count;
    for (const bwi_monomial *term = c->terms->terms; fits && term < end; term++) {
        bw_point m = term->power;
        const bool goes_on = term + 1 < end && memcmp(&m, &term[1].power, LAST * sizeof *m.at) == 0;
        const int64_t last = goes_on ? term[1].power.at[LAST] - 1 : c->support.high.at[axis];
        fmpz_add(sum, sum, &term->coefficient);
        fits = fmpz_is_zero(sum) || (!bwi_side_is_open(last) && !bwi_side_is_open(m.at[LAST]) &&
                                     (bwi_i128)last - m.at[LAST] < (bwi_i128)(most - sums.count));
        for (; fits && !fmpz_is_zero(sum) && m.at[LAST] <= last; m.at[LAST]++)
            bwi_laurent_add(&sums, m, sum);
        if (!goes_on)
            fmpz_zero(sum);
    }
    if (fits)
        BWI_SWAP(bwi_laurent, *c->terms, sums);
    swap_with_last(c->terms, axis);
    return fits;
}

static bool is_near(int64_t coordinate)
{
    return coordinate >= -(INT64_C(1) << 62) && coordinate <= INT64_C(1) << 62;
}

static const char *keep_as_tails(bwi_free_count *count, int64_t lowest)
{
    count->tails = bwi_new(count->ends.count, sizeof *count->tails);
    for (size_t i = 0; i < count->ends.count; i++) {
        const int64_t from = count->ends.terms[i].power.at[0];
        if (from != lowest && !is_near(from))
            return BWI_TOO_FAR;
        bwi_tail *tail = &count->tails[count->tail_count++];
        tail->from = from == lowest ? INT64_MIN : from;
        fmpz_swap(&tail->coefficient, &count->ends.terms[i].coefficient);
    }
    bwi_laurent_clear(&count->ends);
    return NULL;
}

const char *bwi_sum_ends(bwi_free_count *count, const bwi_walled *w, const bwi_laurent *images)
{
    corners c = {&count->ends, support(w), 0};
    for (size_t i = 0; i < w->end_count; i++)
        for (size_t axis = 0; axis < w->dimension; axis++)
            c.summed |= (uint32_t)(w->ends[i].box.low.at[axis] < w->ends[i].box.high.at[axis])
                        << axis;
    BWI_TRY_STAGE(add_corners(&c, w, images));
    bwi_laurent_tidy(c.terms);
    if (w->dimension == 1 && !w->is_paths && c.summed != 0) {
        if (!sum_along(&c, 0, TERMS_WORTH_A_TAIL * c.terms->count))
            return keep_as_tails(count, c.support.low.at[0]);
        c.summed = 0;
    }
    for (size_t axis = 0; axis < w->dimension; axis++)
        if ((c.summed >> axis & 1) != 0 && !sum_along(&c, axis, BWI_MOST_FREE_TERMS))
            return "the sum over the ends does not come to a few terms";
    for (size_t i = 0; i < c.terms->count; i++)
        for (size_t axis = 0; axis < w->dimension; axis++)
            if (!is_near(c.terms->terms[i].power.at[axis]))
                return BWI_TOO_FAR;
    return c.terms->count > BWI_MOST_FREE_TERMS ? BWI_TOO_MANY_TERMS : NULL;
}
