/* A walk of k moves from s to e makes (e - s, k) a sum of vectors (move, 1). So it lies in their
 * lattice, which covers every colouring argument at once. Wrapping, sliding and having several
 * starts or ends each add generators; a larger lattice only proves less. */
#include "base/algebra.h"
#include "board/moves.h"
#include "lattice/graph.h"

enum { MOST_RANK = BW_MAX_DIMENSION + 1 };

/* In echelon form: row i is 0 before column i, and all 0 if it is 0 there too. */
typedef struct {
    slong axes; /* the column after theirs is the length */
    fmpz rows[MOST_RANK][MOST_RANK];
    fmpz vector[MOST_RANK];
} lattice;

static void lattice_clear(lattice *sums)
{
    for (slong i = 0; i <= sums->axes; i++)
        _fmpz_vec_zero(sums->rows[i], sums->axes + 1);
    _fmpz_vec_zero(sums->vector, sums->axes + 1);
}

static const bw_point ZERO;

static void load(lattice *sums, const bw_point *to, const bw_point *from, ulong moves)
{
    for (slong axis = 0; axis < sums->axes; axis++)
        bwi_fmpz_set_wide(sums->vector + axis, (bwi_i128)to->at[axis] - from->at[axis]);
    fmpz_set_ui(sums->vector + sums->axes, moves);
}

/* Leaves in the vector's column only the remainder by the row's entry. True if that is 0. */
static bool reduce(lattice *sums, slong column)
{
    if (!fmpz_is_zero(sums->vector + column) && !fmpz_is_zero(sums->rows[column] + column)) {
        BWI_TEMPORARY(fmpz, quotient);
        fmpz_fdiv_q(quotient, sums->vector + column, sums->rows[column] + column);
        _fmpz_vec_scalar_submul_fmpz(sums->vector, sums->rows[column], sums->axes + 1, quotient);
    }
    return fmpz_is_zero(sums->vector + column);
}

/* Adds a generator by Euclid's algorithm, column by column. */
static void add(lattice *sums, const bw_point *to, const bw_point *from, ulong moves)
{
    load(sums, to, from, moves);
    for (slong column = 0; column <= sums->axes; column++)
        while (!reduce(sums, column))
            _fmpz_vec_swap(sums->vector, sums->rows[column], sums->axes + 1);
}

static void add_along(lattice *sums, slong axis, int64_t length)
{
    bw_point step = ZERO;
    step.at[axis] = length;
    if (length != 0)
        add(sums, &step, &ZERO, 0);
}

/* Adds the differences among the starts, or the ends, and gives one of them. */
static bw_point add_differences(lattice *sums, const bwi_board_instance *instance, bool ends)
{
    const bwi_region *region = ends ? &instance->ends : &instance->starts;
    const bwi_lattice *space = instance->space;
    const bwi_boxes *boxes = space == NULL ? NULL : ends ? &space->ends : &space->starts;
    bw_point first = ZERO;
    for (size_t i = 0; i < (boxes != NULL ? boxes->count : region->count); i++) {
        const bw_box box = boxes != NULL ? boxes->at[i] : bwi_box_of(region->rectangles[i]);
        for (slong axis = 0; axis < sums->axes; axis++)
            add_along(sums, axis, box.low.at[axis] < box.high.at[axis]);
        if (i == 0)
            first = box.low;
        else
            add(sums, &box.low, &first, 0);
    }
    return first;
}

static void add_move(lattice *sums, const bw_point *by, bool slides)
{
    add(sums, by, &ZERO, 1);
    if (slides)
        add(sums, by, &ZERO, 0);
}

static void add_moves(lattice *sums, const bwi_board_instance *instance)
{
    const bw_question *question = instance->question;
    const bwi_lattice *space = instance->space;
    for (const bwi_move *m = question->moves; m < question->moves + question->move_count; m++)
        add_move(sums, &(bw_point){{m->dx, m->dy}}, m->kind == BWI_SLIDE);
    for (size_t i = 0; space != NULL && i < space->move_count; i++)
        add_move(sums, &space->moves[i].by, space->moves[i].slides);
    const bw_box board = space != NULL ? space->board : bwi_box_of(instance->board);
    const uint32_t wraps = space != NULL ? space->wraps : question->rules & (BW_WRAP_X | BW_WRAP_Y);
    for (slong axis = 0; axis < sums->axes; axis++)
        add_along(sums, axis, (wraps >> axis & 1) != 0 ? board.high.at[axis] + 1 : 0);
}

/* Whether the loaded vector, with k added to its length, lies in the lattice. */
static bool holds(lattice *sums, const bwi_term_index *k)
{
    for (slong axis = 0; axis < sums->axes; axis++)
        if (!reduce(sums, axis))
            return false;
    if (k == NULL)
        return true;
    BWI_TEMPORARY(mpz, period);
    BWI_TEMPORARY(mpz, length);
    fmpz_get_mpz(period, sums->rows[sums->axes] + sums->axes);
    fmpz_get_mpz(length, sums->vector + sums->axes);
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
    BWI_SCOPED(lattice_clear)
    lattice sums = {.axes = instance->space != NULL ? (slong)instance->space->dimension : 2};
    add_moves(&sums, instance);
    if (!instance->closed) {
        const bw_point start = add_differences(&sums, instance, false);
        const bw_point end = add_differences(&sums, instance, true);
        load(&sums, &end, &start, 0);
    }
    return holds(&sums, k);
}

bool bwi_is_impossible(const bwi_board_instance *instance, const bwi_term_index *k)
{
    const uint64_t moves = k == NULL ? BWI_UNLIMITED : bwi_index_word(k);
    const bool is_exact = k != NULL && !bwi_question_has(instance->question, BW_AT_MOST);
    if (instance->space != NULL && !bwi_instance_is_empty(instance)) {
        const uint64_t fewest = bwi_lattice_fewest(instance->space);
        return fewest > moves || fewest == BWI_UNLIMITED ||
               (!instance->leaves && !colour_allows(instance, is_exact ? k : NULL));
    }
    if (bwi_instance_is_empty(instance) || !bwi_question_is_board(instance->question))
        return bwi_instance_is_empty(instance);
    const bw_rectangle from = instance->closed ? bwi_square(0, 0) : instance->start_box;
    const bw_rectangle to = instance->closed ? bwi_square(0, 0) : instance->end_box;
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
