/* A walk of k moves from s to e makes (e - s, k) a sum of vectors (move, 1). So it lies in their
 * lattice, which covers every colouring argument at once. Wrapping, sliding and having several
 * starts or ends each add generators; a larger lattice only proves less. */
#include "base/algebra.h"
#include "board/moves.h"
#include "linear/graph_source.h"

enum { RANK = 3, LENGTH = 2 };

/* In echelon form: row i is 0 before column i, and all 0 if it is 0 there too. */
typedef struct {
    fmpz rows[RANK][RANK];
    fmpz vector[RANK];
} lattice;

static void lattice_clear(lattice *sums)
{
    for (slong i = 0; i < RANK; i++)
        _fmpz_vec_zero(sums->rows[i], RANK);
    _fmpz_vec_zero(sums->vector, RANK);
}

static void load(lattice *sums, bwi_i128 dx, bwi_i128 dy, ulong moves)
{
    fmpz_set_signed_uiui(sums->vector, (ulong)((bwi_u128)dx >> FLINT_BITS), (ulong)dx);
    fmpz_set_signed_uiui(sums->vector + 1, (ulong)((bwi_u128)dy >> FLINT_BITS), (ulong)dy);
    fmpz_set_ui(sums->vector + LENGTH, moves);
}

/* Leaves in the vector's column only the remainder by the row's entry. True if that is 0. */
static bool reduce(lattice *sums, slong column)
{
    if (!fmpz_is_zero(sums->vector + column) && !fmpz_is_zero(sums->rows[column] + column)) {
        BWI_TEMPORARY(fmpz, quotient);
        fmpz_fdiv_q(quotient, sums->vector + column, sums->rows[column] + column);
        _fmpz_vec_scalar_submul_fmpz(sums->vector, sums->rows[column], RANK, quotient);
    }
    return fmpz_is_zero(sums->vector + column);
}

/* Adds a generator by Euclid's algorithm, column by column. */
static void add(lattice *sums, bwi_i128 dx, bwi_i128 dy, ulong moves)
{
    load(sums, dx, dy, moves);
    for (slong column = 0; column < RANK; column++)
        while (!reduce(sums, column))
            _fmpz_vec_swap(sums->vector, sums->rows[column], RANK);
}

static void add_differences(lattice *sums, const bwi_region *region)
{
    for (size_t i = 0; i < region->count; i++) {
        const bw_rectangle r = region->rectangles[i];
        add(sums, r.x_min < r.x_max, 0, 0);
        add(sums, 0, r.y_min < r.y_max, 0);
        add(sums, (bwi_i128)r.x_min - region->rectangles->x_min,
            (bwi_i128)r.y_min - region->rectangles->y_min, 0);
    }
}

static void add_moves(lattice *sums, const bwi_board_instance *instance)
{
    const bw_question *question = instance->question;
    for (size_t i = 0; i < question->move_count; i++) {
        const bwi_move move = question->moves[i];
        add(sums, move.dx, move.dy, 1);
        if (move.kind == BWI_SLIDE)
            add(sums, move.dx, move.dy, 0);
    }
    add(sums, bwi_instance_periods(instance).x, 0, 0);
    add(sums, 0, bwi_instance_periods(instance).y, 0);
}

/* Whether the loaded vector, with k added to its length, lies in the lattice. */
static bool holds(lattice *sums, const bwi_term_index *k)
{
    if (!reduce(sums, 0) || !reduce(sums, 1))
        return false;
    if (k == NULL)
        return true;
    BWI_TEMPORARY(mpz, period);
    BWI_TEMPORARY(mpz, length);
    fmpz_get_mpz(period, sums->rows[LENGTH] + LENGTH);
    fmpz_get_mpz(length, sums->vector + LENGTH);
    mpz_neg(length, length);
    if (mpz_sgn(period) == 0)
        return !k->is_power && mpz_cmp(length, k->value) == 0;
    mpz_abs(period, period);
    mpz_mod(length, length, period);
    bwi_index_residue(period, k, period);
    return mpz_cmp(length, period) == 0;
}

static bool colour_allows(const bwi_board_instance *instance, const bwi_term_index *k)
{
    BWI_SCOPED(lattice_clear) lattice sums = {0};
    add_moves(&sums, instance);
    if (!instance->closed) {
        add_differences(&sums, &instance->starts);
        add_differences(&sums, &instance->ends);
        const bwi_vector start = bwi_corner(instance->starts.rectangles[0]);
        const bwi_vector end = bwi_corner(instance->ends.rectangles[0]);
        load(&sums, (bwi_i128)end.x - start.x, (bwi_i128)end.y - start.y, 0);
    }
    return holds(&sums, k);
}

bool bwi_is_impossible(const bwi_board_instance *instance, const bwi_term_index *k)
{
    if (bwi_instance_is_empty(instance) || !bwi_question_is_board(instance->question))
        return bwi_instance_is_empty(instance);
    const bw_rectangle from = instance->closed ? bwi_square(0, 0) : instance->start_box;
    const bw_rectangle to = instance->closed ? bwi_square(0, 0) : instance->end_box;
    const uint64_t moves = k == NULL ? BWI_UNLIMITED : bwi_index_word(k);
    const bool is_exact = k != NULL && !bwi_question_has(instance->question, BW_AT_MOST);
    bwi_reach_bounds bounds;
    bwi_reach_bounds_init(&bounds, instance->question, (bwi_heading){0});
    if (instance->leaves)
        return moves == 0 ||
               (is_exact && !bwi_reach_bounds_allow(&bounds, from, to, moves - 1, BWI_UNLIMITED));
    return !bwi_reach_bounds_allow(&bounds, from, to, is_exact ? moves : 0, moves) ||
           !colour_allows(instance, is_exact ? k : NULL);
}

/* ---- Paths that blocked squares cut off ---- */

enum { FLOODED_SQUARES = 256 };

typedef struct {
    bw_rectangle goal, *hull;
    bwi_vertex_index *squares;
    size_t most;
} flood;

static bool add_square(void *data, bwi_vector square)
{
    const flood *f = data;
    *f->hull = bwi_hull(*f->hull, bwi_square(square.x, square.y));
    return bwi_is_in_reach(square) && !bwi_rectangle_contains(f->goal, square.x, square.y) &&
           bwi_vertex_index_number(f->squares, (bwi_vertex){square.x, square.y}) < f->most;
}

/* A slide reaches no square that its single steps do not. A blocked start may be free to leave. */
bool bwi_paths_flood(bw_rectangle *hull, const bwi_board_instance *instance, bool backward,
                     bw_rectangle goal, size_t most)
{
    const bw_question *question = instance->question;
    const bw_rectangle box = bwi_instance_path_box(instance);
    BWI_LOCAL(bwi_vertex_index, squares, NULL, 1);
    flood f = {goal, hull, &squares, most};
    *hull = BWI_NO_SQUARES;
    if (question->has_long_ranges ||
        bwi_region_area(backward ? &instance->ends : &instance->starts, box) > (double)most ||
        !bwi_instance_visit(instance, backward, box, add_square, &f))
        return false;
    for (size_t next = 0; next < squares.count; next++)
        for (size_t i = 0; i < question->move_count; i++) {
            bwi_vector at = {squares.vertices[next].first, squares.vertices[next].second};
            if (bwi_instance_step(&at, instance, at, bwi_move_vector(question->moves[i]),
                                  backward ? -1 : 1) &&
                bwi_rectangle_contains(box, at.x, at.y) &&
                (!bwi_instance_blocks(instance, at) || bwi_rectangle_contains(goal, at.x, at.y)) &&
                !add_square(&f, at))
                return false;
        }
    return true;
}

bw_rectangle bwi_paths_within_walls(const bwi_board_instance *instance, bw_rectangle box)
{
    const bw_rectangle span = instance->cone->span;
    for (size_t i = 0; i < instance->blocked.count; i++) {
        const bw_rectangle r = bwi_rectangle_intersect(instance->blocked.rectangles[i], box);
        if (bwi_rectangle_is_empty(r))
            continue;
        if (r.y_min == box.y_min && r.y_max == box.y_max && r.x_min > instance->start_box.x_max &&
            (bwi_i128)r.x_max - r.x_min + 1 >= span.x_max)
            box.x_max = r.x_min - 1;
        else if (r.x_min == box.x_min && r.x_max == box.x_max &&
                 r.y_min > instance->start_box.y_max &&
                 (bwi_i128)r.y_max - r.y_min + 1 >= span.y_max)
            box.y_max = r.y_min - 1;
    }
    return box;
}

/* For moves among 1,0 0,1 and 1,1: follows the reached columns down the bands of blocked squares.
 * In a band, each gap is reached from its first entry onward. */
static bool is_fenced_off(const bwi_board_instance *instance, bw_rectangle box)
{
    int64_t slant = 0;
    for (size_t i = 0; i < instance->question->move_count; i++)
        slant |= instance->question->moves[i].dx & instance->question->moves[i].dy;
    BWI_SCOPED(bwi_region_clear) bwi_region reached = {0};
    bwi_region_add(&reached, bwi_square(box.x_min, box.y_min));
    bw_rectangle rest = box;
    for (bwi_band band;
         reached.count > 0 && bwi_region_take_band(&band, &instance->blocked, &rest);) {
        BWI_SCOPED(bwi_region_clear) bwi_region above = reached;
        const bw_rectangle *entry = above.rectangles;
        const bw_rectangle *end = entry + above.count;
        reached = (bwi_region){0};
        for (size_t i = 0; i <= band.count; i++) {
            bw_rectangle gap = bwi_band_gap(&band, i);
            if (bwi_rectangle_is_empty(gap))
                continue;
            while (entry < end && entry->x_max + slant < gap.x_min)
                entry++;
            if (entry == end || entry->x_min > gap.x_max)
                continue;
            gap.x_min = entry->x_min > gap.x_min ? entry->x_min : gap.x_min;
            bwi_region_add(&reached, gap);
        }
    }
    return !bwi_region_contains(&reached, box.x_max, box.y_max);
}

bool bwi_paths_are_cut_off(const bwi_board_instance *instance)
{
    if (instance->leaves || instance->sums_ends)
        return instance->sums_ends && bwi_is_impossible(instance, NULL);
    const bwi_cone *cone = instance->cone;
    const bwi_vector start = bwi_corner(instance->start_box);
    const bwi_vector end = bwi_corner(instance->end_box);
    const bool has_one_start = bwi_rectangle_is_square(instance->start_box);
    bw_rectangle hull;
    if (bwi_is_impossible(instance, NULL) ||
        bwi_paths_flood(&hull, instance, true, instance->start_box, FLOODED_SQUARES) ||
        bwi_paths_flood(&hull, instance, false, instance->end_box, FLOODED_SQUARES))
        return true;
    if (cone->wraps_x || cone->wraps_y || cone->span.x_min < 0 || cone->span.y_min < 0)
        return false;
    const bw_rectangle box = {start.x, end.x, start.y, end.y};
    return !bwi_rectangle_contains(bwi_paths_within_walls(instance, box), end.x, end.y) ||
           (has_one_start && cone->span.x_max <= 1 && cone->span.y_max <= 1 &&
            !bwi_instance_blocks(instance, start) && is_fenced_off(instance, box));
}
