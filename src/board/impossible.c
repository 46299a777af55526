/* A walk of k moves from s to e makes (e - s, k) a sum of vectors (move, 1). So it lies in their
 * lattice, which covers every colouring argument at once. Wrapping, sliding and having several
 * starts or ends each add generators; a larger lattice only proves less. */
#include "board/impossible.h"

#include <flint/fmpz.h>
#include <flint/fmpz_vec.h>

#include "board/reach_bounds.h"

enum { RANK = 3, LENGTH = 2 };

/* In echelon form: row i is 0 before column i, and all 0 if it is 0 there too. */
typedef struct {
    fmpz *rows[RANK];
    fmpz *vector;
} lattice;

/* Not by fmpz_sub_si, which negates its operand and so overflows on an open bound. */
static void set_difference(fmpz_t difference, int64_t to, int64_t from)
{
    fmpz_t origin;
    fmpz_init_set_si(origin, from);
    fmpz_set_si(difference, to);
    fmpz_sub(difference, difference, origin);
    fmpz_clear(origin);
}

static void load(lattice *sums, bwi_vector to, bwi_vector from)
{
    set_difference(sums->vector, to.x, from.x);
    set_difference(sums->vector + 1, to.y, from.y);
    fmpz_zero(sums->vector + LENGTH);
}

/* Leaves in the vector's column only the remainder by the row's entry, which is not 0. */
static void reduce(lattice *sums, slong column)
{
    fmpz_t quotient;
    fmpz_init(quotient);
    fmpz_fdiv_q(quotient, sums->vector + column, sums->rows[column] + column);
    _fmpz_vec_scalar_submul_fmpz(sums->vector, sums->rows[column], RANK, quotient);
    fmpz_clear(quotient);
}

/* Euclid's algorithm, column by column. */
static void absorb(lattice *sums)
{
    for (slong column = 0; column < RANK; column++)
        while (!fmpz_is_zero(sums->vector + column)) {
            if (!fmpz_is_zero(sums->rows[column] + column))
                reduce(sums, column);
            if (!fmpz_is_zero(sums->vector + column))
                _fmpz_vec_swap(sums->vector, sums->rows[column], RANK);
        }
}

static void add(lattice *sums, int64_t dx, int64_t dy, ulong moves)
{
    load(sums, (bwi_vector){dx, dy}, (bwi_vector){0, 0});
    fmpz_set_ui(sums->vector + LENGTH, moves);
    absorb(sums);
}

static void add_differences(lattice *sums, const bwi_region *region)
{
    for (size_t i = 0; i < region->count; i++) {
        const bw_rectangle r = region->rectangles[i];
        add(sums, r.x_min < r.x_max, 0, 0);
        add(sums, 0, r.y_min < r.y_max, 0);
        load(sums, bwi_corner(r), bwi_corner(region->rectangles[0]));
        absorb(sums);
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
    for (slong column = 0; column < LENGTH; column++) {
        if (!fmpz_is_zero(sums->rows[column] + column))
            reduce(sums, column);
        if (!fmpz_is_zero(sums->vector + column))
            return false;
    }
    if (k == NULL)
        return true;
    mpz_t period;
    mpz_t length;
    mpz_inits(period, length, NULL);
    fmpz_get_mpz(period, sums->rows[LENGTH] + LENGTH);
    mpz_abs(period, period);
    fmpz_get_mpz(length, sums->vector + LENGTH);
    mpz_neg(length, length);
    bool inside = !k->is_power && mpz_cmp(length, k->value) == 0;
    if (mpz_sgn(period) != 0) {
        mpz_mod(length, length, period);
        bwi_index_residue(period, k, period);
        inside = mpz_cmp(length, period) == 0;
    }
    mpz_clears(period, length, NULL);
    return inside;
}

static bool colour_allows(const bwi_board_instance *instance, const bwi_term_index *k)
{
    fmpz *entries = _fmpz_vec_init((RANK + 1) * RANK);
    lattice sums = {{entries, entries + RANK, entries + 2 * RANK}, entries + RANK * RANK};
    add_moves(&sums, instance);
    if (!instance->closed) {
        add_differences(&sums, &instance->starts);
        add_differences(&sums, &instance->ends);
        load(&sums, bwi_corner(instance->ends.rectangles[0]),
             bwi_corner(instance->starts.rectangles[0]));
    }
    const bool allowed = holds(&sums, k);
    _fmpz_vec_clear(entries, (RANK + 1) * RANK);
    return allowed;
}

bool bwi_is_impossible(const bwi_board_instance *instance, const bwi_term_index *k)
{
    if (bwi_instance_is_empty(instance))
        return true;
    const bw_rectangle from = instance->closed ? bwi_square(0, 0) : instance->start_box;
    const bw_rectangle to = instance->closed ? bwi_square(0, 0) : instance->end_box;
    const uint64_t moves = k == NULL ? BWI_UNLIMITED : bwi_index_word(k);
    const bool is_exact = k != NULL && !bwi_question_has(instance->question, BW_AT_MOST);
    bwi_reach_bounds bounds;
    bwi_reach_bounds_init(&bounds, instance->question, (bwi_heading){0});
    if (instance->leaves)
        return moves == 0 || (is_exact && !bwi_reach_bounds_lasts(&bounds, from, to, moves - 1));
    return !bwi_reach_bounds_reaches(&bounds, from, to, moves) ||
           (is_exact && !bwi_reach_bounds_lasts(&bounds, from, to, moves)) ||
           !colour_allows(instance, is_exact ? k : NULL);
}
