/* Reads the axes off the weighted moves. */
#include "lattice/axes/axes.h"

enum { MOST_PAIRS_OF_BOXES = 64 };

static const char NO_FACTORS[] = "the moves are no sum or product of moves along the axes";

/* The weight of a move or of none, times the divisor so far. */
static void weight_of(fmpz_t weight, const bwi_axes *axes, bw_point by)
{
    BWI_TEMPORARY(fmpq, whole);
    for (size_t i = 0; i < axes->lattice->move_count; i++)
        if (bwi_point_compare(&axes->lattice->moves[i].by, &by) == 0)
            fmpq_mul_fmpz(whole, bwi_lattice_weight(axes->lattice, i), &axes->divisor);
    fmpz_set(weight, fmpq_numref(whole));
}

/* The weights of the moves that differ from `through` on that axis alone. */
static void read_line(bwi_axes *axes, size_t axis, bw_point through)
{
    for (through.at[axis] = -1; through.at[axis] <= 1; through.at[axis]++)
        weight_of(&axes->at[axis].weights[through.at[axis] + 1], axes, through);
}

static const char *read_sum(bwi_axes *axes)
{
    const bwi_lattice *lattice = axes->lattice;
    for (size_t a = 0; a < lattice->dimension; a++) {
        bwi_axis_factor *axis = &axes->at[a];
        read_line(axes, a, (bw_point){{0}});
        fmpz_swap(&axes->constant, &axis->weights[BWI_AXIS_STAY]);
        fmpz_zero(&axis->weights[BWI_AXIS_STAY]);
        size_t slides = 0;
        for (size_t i = 0; i < lattice->move_count; i++)
            slides += lattice->moves[i].slides && lattice->moves[i].by.at[a] != 0;
        axis->slides = slides > 0;
        if (axis->slides &&
            (slides < 2 || (lattice->wraps >> a & 1) != 0 ||
             lattice->board.low.at[a] == INT64_MIN || lattice->board.high.at[a] == INT64_MAX ||
             !fmpz_equal(axis->weights + BWI_AXIS_DOWN, axis->weights + BWI_AXIS_UP)))
            return "the slides are not a rook's";
    }
    return NULL;
}

static void product_at(fmpz_t product, const bwi_axes *axes, bw_point by)
{
    fmpz_one(product);
    for (size_t a = 0; a < axes->lattice->dimension; a++)
        fmpz_mul(product, product, &axes->at[a].weights[by.at[a] + 1]);
}

/* The lines through a move that is off the axes are the factors, if there are any, up to a scale.
 */
static const char *read_product(bwi_axes *axes, bw_point pivot)
{
    BWI_TEMPORARY(fmpz, weight);
    BWI_TEMPORARY(fmpz, product);
    BWI_TEMPORARY(fmpq, scale);
    bw_box cube = {0};
    for (size_t a = 0; a < axes->lattice->dimension; a++) {
        fmpz *weights = axes->at[a].weights;
        read_line(axes, a, pivot);
        _fmpz_vec_content(weight, weights, BWI_AXIS_MOVES);
        _fmpz_vec_scalar_divexact_fmpz(weights, weights, BWI_AXIS_MOVES, weight);
        cube.low.at[a] = -(cube.high.at[a] = 1);
    }
    weight_of(weight, axes, pivot);
    product_at(product, axes, pivot);
    fmpq_set_fmpz_frac(scale, weight, product);
    _fmpz_vec_scalar_mul_fmpz(axes->at->weights, axes->at->weights, BWI_AXIS_MOVES,
                              fmpq_numref(scale));
    fmpz_mul(&axes->divisor, &axes->divisor, fmpq_denref(scale));
    bw_point by = cube.low;
    do {
        weight_of(weight, axes, by);
        product_at(product, axes, by);
        if (bwi_point_dot(&by, &by) == 0)
            fmpz_sub(&axes->constant, weight, product);
        else if (!fmpz_equal(weight, product))
            return NO_FACTORS;
    } while (bwi_box_next(&by, &cube));
    return NULL;
}

static const char *read_moves(bwi_axes *axes)
{
    const bwi_lattice *lattice = axes->lattice;
    const bw_point *pivot = NULL;
    bool slides = false;
    for (size_t i = 0; i < lattice->move_count; i++) {
        const bw_point *by = &lattice->moves[i].by;
        if (!bwi_point_is_within(*by, 1))
            return "a step is longer than one square";
        pivot = bwi_point_dot(by, by) > 1 ? by : pivot;
        slides |= lattice->moves[i].slides;
        bwi_common_denominator(&axes->divisor, bwi_lattice_weight(lattice, i), 1);
    }
    axes->is_product = pivot != NULL;
    return pivot == NULL ? read_sum(axes) : slides ? NO_FACTORS : read_product(axes, *pivot);
}

static bool are_centred(const bwi_boxes *boxes, const bwi_axis_factor *axis, size_t a)
{
    for (size_t i = 0; i < boxes->count; i++)
        if ((bwi_i128)boxes->at[i].low.at[a] + boxes->at[i].high.at[a] !=
            2 * axis->low + axis->length - 1)
            return false;
    return true;
}

static void measure_axis(bwi_axis_factor *axis, const bwi_lattice *lattice, size_t a)
{
    const fmpz *down = axis->weights + BWI_AXIS_DOWN, *up = axis->weights + BWI_AXIS_UP;
    const bool moves = !fmpz_is_zero(down) || !fmpz_is_zero(up);
    axis->low = lattice->board.low.at[a];
    axis->length = lattice->board.high.at[a] - axis->low + 1;
    axis->wraps = moves && (lattice->wraps >> a & 1) != 0;
    axis->is_even = moves && !axis->slides && fmpz_equal(down, up) &&
                    (axis->wraps || are_centred(&lattice->starts, axis, a) ||
                     are_centred(&lattice->ends, axis, a));
    const bwi_i128 even = (axis->length + 1 + axis->wraps) / 2;
    axis->order = !moves ? 1 : axis->slides ? 2 : (double)(axis->is_even ? even : axis->length);
}

static bool are_kin(const bwi_axis_factor *a, const bwi_axis_factor *b)
{
    return a->length == b->length && a->wraps == b->wraps && a->slides == b->slides &&
           a->is_even == b->is_even && _fmpz_vec_equal(a->weights, b->weights, BWI_AXIS_MOVES);
}

/* An eigenvalue of the board takes one from each axis, and among kin their order is of no account.
 * No term outgrows the starts times the powers of the largest sum of a row. */
static void measure(bwi_axes *axes)
{
    const bwi_lattice *lattice = axes->lattice;
    BWI_TEMPORARY(fmpz, total);
    BWI_TEMPORARY(fmpz, row);
    BWI_TEMPORARY(fmpz, size);
    fmpz_set_ui(total, axes->is_product);
    axes->order = 1;
    for (size_t a = 0; a < lattice->dimension; a++) {
        bwi_axis_factor *axis = &axes->at[a], *first = axes->at;
        measure_axis(axis, lattice, a);
        while (!are_kin(first, axis))
            first++;
        first->kin++;
        axes->order = axes->order * (first->order + (double)first->kin - 1) / (double)first->kin;
        fmpz_zero(row);
        for (size_t i = 0; i < BWI_AXIS_MOVES; i++) {
            fmpz_abs(size, axis->weights + i);
            fmpz_addmul_ui(row, size, axis->slides ? (ulong)(axis->length + 1) / 2 : 1);
        }
        (axes->is_product ? fmpz_mul : fmpz_add)(total, total, row);
    }
    axes->order += lattice->at_most;
    fmpz_abs(size, &axes->constant);
    fmpz_add(total, total, size);
    if (lattice->at_most)
        fmpz_add(total, total, &axes->divisor);
    axes->row_bits = fmpz_is_zero(total) ? 0 : fmpz_dlog(total) / M_LN2;
    axes->start_bits = log2(1 + bwi_boxes_volume(&lattice->starts));
}

const char *bwi_axes_init(bwi_axes *axes, const bwi_lattice *lattice)
{
    *axes = (bwi_axes){.lattice = lattice, .divisor = 1};
    if (lattice->is_paths || lattice->first_arrival || lattice->closed || lattice->leaves ||
        lattice->draws_legal)
        return "it is for walks between sets of squares, with no rule that joins the axes";
    if (lattice->wall_count + lattice->blocked.count > 0 || bwi_box_is_empty(&lattice->board))
        return "the free squares are no box";
    if (lattice->starts.count * lattice->ends.count > MOST_PAIRS_OF_BOXES)
        return "there are too many starts and ends";
    const char *obstacle = read_moves(axes);
    if (obstacle == NULL)
        measure(axes);
    return obstacle;
}

void bwi_axes_clear(bwi_axes *axes)
{
    for (size_t a = 0; a < BW_MAX_DIMENSION; a++)
        for (size_t i = 0; i < BWI_AXIS_MOVES; i++)
            fmpz_clear(&axes->at[a].weights[i]);
    fmpz_clear(&axes->constant);
    fmpz_clear(&axes->divisor);
}
