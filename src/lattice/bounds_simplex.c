/* Each bound is a sum of inequalities n.x <= b that are known to hold, with multipliers that are
 * not negative. Its function h is the same sum of their normals, and must meet some demands
 * h.v >= least. The dual simplex method finds the multipliers for which the bound is least. */
#include "base/term_index.h"
#include "lattice/bounds.h"

#include <flint/fmpq_mat.h>

typedef struct {
    bwi_wall *known; /* the inequalities */
    size_t count, demands;
    /* Row r holds a variable as an affine function of the columns' variables, which are 0; the last
     * row holds the bound. The variables are the multipliers, and then what each demand has to
     * spare. */
    fmpq_mat_t tableau;
    size_t *labels; /* of the columns' variables, and then the rows' */
} program;

static fmpq *entry(const program *p, size_t row, size_t column)
{
    return fmpq_mat_entry(p->tableau, (slong)row, (slong)column);
}

static void set_wide(fmpq_t value, bwi_i128 integer)
{
    bwi_fmpz_set_wide(fmpq_numref(value), integer);
}

/* Knows the box's sides and the walls, as far as they are 0 along the `ignored` axes. Each is
 * loosened to hold all of `origin`, and measured from there. So no cost is negative, and the method
 * can set out from multipliers of 0. */
static void program_init(program *p, const bwi_lattice *lattice, const bw_box *box,
                         const bw_box *origin, uint32_t ignored, size_t demands)
{
    const size_t sides = 2 * lattice->dimension;
    *p = (program){bwi_new(sides + lattice->wall_count, sizeof *p->known), .demands = demands};
    for (size_t i = 0; i < sides + lattice->wall_count; i++) {
        const int64_t side = i >= sides ? 0 : i % 2 == 0 ? box->high.at[i / 2] : box->low.at[i / 2];
        bool is_known = !bwi_side_is_open(side);
        if (is_known)
            p->known[p->count] = i >= sides   ? lattice->walls[i - sides]
                                 : i % 2 == 0 ? (bwi_wall){bwi_axis_normal(i / 2, 1), side}
                                              : (bwi_wall){bwi_axis_normal(i / 2, -1), -side};
        for (size_t axis = 0; axis < lattice->dimension; axis++)
            is_known &= (ignored >> axis & 1) == 0 || p->known[p->count].normal.at[axis] == 0;
        p->count += is_known;
    }
    fmpq_mat_init(p->tableau, (slong)demands + 1, (slong)p->count + 1);
    p->labels = bwi_new(p->count + demands, sizeof *p->labels);
    for (size_t i = 0; i < p->count + demands; i++)
        p->labels[i] = i;
    for (size_t i = 0; i < p->count; i++) {
        const bwi_i128 slack = p->known[i].bound - bwi_box_least(origin, &p->known[i].normal);
        set_wide(entry(p, demands, i), FLINT_MAX(slack, 0));
    }
}

static void program_clear(program *p)
{
    bwi_free(p->known);
    bwi_free(p->labels);
    fmpq_mat_clear(p->tableau);
}

static void demand(const program *p, size_t row, bw_point v, int64_t least)
{
    for (size_t i = 0; i < p->count; i++)
        set_wide(entry(p, row, i), bwi_point_dot(&p->known[i].normal, &v));
    set_wide(entry(p, row, p->count), -least);
}

static void exchange(const program *p, size_t row, size_t column)
{
    BWI_TEMPORARY(fmpq, factor);
    fmpq_inv(factor, entry(p, row, column));
    fmpq_set_si(entry(p, row, column), -1, 1);
    fmpq_neg(factor, factor);
    for (size_t j = 0; j <= p->count; j++)
        fmpq_mul(entry(p, row, j), entry(p, row, j), factor);
    for (size_t r = 0; r <= p->demands; r++) {
        if (r == row || fmpq_is_zero(entry(p, r, column)))
            continue;
        fmpq_zero(factor);
        fmpq_swap(factor, entry(p, r, column));
        for (size_t j = 0; j <= p->count; j++)
            fmpq_addmul(entry(p, r, j), factor, entry(p, row, j));
    }
    BWI_SWAP(size_t, p->labels[column], p->labels[p->count + row]);
}

/* Ties go to the least label, which is Bland's rule against cycling. False if the demands cannot
 * be met. */
static bool solve(const program *p)
{
    BWI_TEMPORARY(fmpq, ratio);
    BWI_TEMPORARY(fmpq, least);
    for (const size_t *rows = p->labels + p->count;;) {
        size_t row = SIZE_MAX, column = SIZE_MAX;
        for (size_t r = 0; r < p->demands; r++)
            if (fmpq_sgn(entry(p, r, p->count)) < 0 && (row == SIZE_MAX || rows[r] < rows[row]))
                row = r;
        for (size_t j = 0; j < p->count && row != SIZE_MAX; j++) {
            if (fmpq_sgn(entry(p, row, j)) <= 0)
                continue;
            fmpq_div(ratio, entry(p, p->demands, j), entry(p, row, j));
            const int order = column == SIZE_MAX ? -1 : fmpq_cmp(ratio, least);
            if (order < 0 || (order == 0 && p->labels[j] < p->labels[column])) {
                column = j;
                fmpq_swap(least, ratio);
            }
        }
        if (column == SIZE_MAX)
            return row == SIZE_MAX;
        exchange(p, row, column);
    }
}

/* Rounded down, and at most BWI_UNLIMITED. */
static uint64_t bound_of(const program *p)
{
    BWI_TEMPORARY(fmpz, whole);
    const fmpq *bound = entry(p, p->demands, p->count);
    fmpz_fdiv_q(whole, &bound->num, &bound->den);
    return fmpz_abs_fits_ui(whole) ? fmpz_get_ui(whole) : BWI_UNLIMITED;
}

/* The 728 moves of a king in six dimensions would take the method long to refute. */
static bool moves_cancel(const bwi_lattice *lattice)
{
    bool cancel = lattice->move_count > 0;
    for (size_t axis = 0; axis < lattice->dimension; axis++) {
        bwi_i128 sum = 0;
        for (size_t i = 0; i < lattice->move_count; i++)
            sum += lattice->moves[i].by.at[axis];
        cancel &= sum == 0;
    }
    return cancel;
}

static bool raise_every_move(const program *p, const bwi_lattice *lattice)
{
    if (moves_cancel(lattice))
        return false;
    for (size_t i = 0; i < lattice->move_count; i++)
        demand(p, i, lattice->moves[i].by, 1);
    return solve(p);
}

/* The sides of a cube give every function, at the cost of its coefficients' sizes. */
bool bwi_lattice_height(bw_point *height, const bwi_lattice *lattice)
{
    const bwi_lattice bare = {.dimension = lattice->dimension};
    const bw_box cube = {{{-1, -1, -1, -1, -1, -1}}, {{1, 1, 1, 1, 1, 1}}};
    BWI_LOCAL(program, p, &bare, &cube, &(bw_box){{{0}}, {{0}}}, lattice->wraps,
              lattice->move_count);
    const bool exists = raise_every_move(&p, lattice);
    if (!exists || height == NULL)
        return exists;
    BWI_TEMPORARY(fmpq, unit_size);
    BWI_TEMPORARY(fmpq, multiplier);
    for (size_t r = 0; r < p.demands; r++)
        if (p.labels[p.count + r] < p.count)
            fmpq_gcd(unit_size, unit_size, entry(&p, r, p.count));
    *height = (bw_point){{0}};
    for (size_t r = 0; r < p.demands; r++) {
        if (p.labels[p.count + r] >= p.count)
            continue;
        fmpq_div(multiplier, entry(&p, r, p.count), unit_size);
        if (fmpz_bits(fmpq_numref(multiplier)) > 60)
            return false;
        *height = bwi_point_add(*height, fmpz_get_si(fmpq_numref(multiplier)),
                                p.known[p.labels[p.count + r]].normal);
    }
    return true;
}

/* Each move raises h by 1 or more, and from a start to such a square it gains at most the bound. */
bool bwi_lattice_longest(uint64_t *moves, const bwi_lattice *lattice, const bw_box *ends)
{
    const bw_box starts = bwi_boxes_hull(&lattice->starts);
    BWI_LOCAL(program, p, lattice, ends, &starts, lattice->wraps, lattice->move_count);
    const bool exists = raise_every_move(&p, lattice);
    *moves = exists ? bound_of(&p) : BWI_UNLIMITED;
    return exists;
}

/* Here h is to be one coordinate, or its negative. */
bw_box bwi_lattice_room(const bwi_lattice *lattice, bw_box box)
{
    const size_t sides = 2 * lattice->dimension;
    bw_point origin = lattice->starts.count > 0 ? lattice->starts.at->low : (bw_point){{0}};
    for (size_t axis = 0; axis < lattice->dimension; axis++)
        origin.at[axis] = origin.at[axis] == INT64_MIN ? 0 : origin.at[axis];
    for (size_t side = 0; side < sides && lattice->wall_count > 0; side++) {
        const size_t axis = side / 2;
        const int64_t sign = side % 2 == 0 ? 1 : -1;
        BWI_LOCAL(program, p, lattice, &box, &(bw_box){origin, origin}, 0, sides);
        for (size_t i = 0; i < sides; i++)
            demand(&p, i, bwi_axis_normal(i / 2, i % 2 == 0 ? 1 : -1),
                   i == side       ? 1
                   : i / 2 == axis ? -1
                                   : 0);
        if (!solve(&p) || bound_of(&p) == BWI_UNLIMITED)
            continue;
        const bwi_i128 last = origin.at[axis] + sign * (bwi_i128)bound_of(&p);
        if (sign > 0 && last < box.high.at[axis])
            box.high.at[axis] = (int64_t)last;
        if (sign < 0 && last > box.low.at[axis])
            box.low.at[axis] = (int64_t)last;
    }
    return box;
}
