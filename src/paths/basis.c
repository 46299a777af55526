#include "paths/basis.h"

#include "arith/binomial/integer.h"

/* The first term of a run is sought among this many. */
enum { LARGEST_SCALE = 1 << 10 };

/* Paths that never turn back along an axis stay between their start and their end. */
static bool edges_cut_paths(const bw_question *question, bw_rectangle span)
{
    return (span.x_min < 0 && span.x_max > 0 && question->board.x_min != INT64_MIN) ||
           (span.y_min < 0 && span.y_max > 0 && question->board.y_min != INT64_MIN);
}

static bwi_i128 descent(bwi_vector step)
{
    return (bwi_i128)step.x - step.y;
}

/* The reflection principle needs u and v to cross the diagonals alike, and a third step to keep to
 * its own. */
static bool orient_to_diagonal(bwi_basis *basis, bwi_vector third)
{
    if (basis->is_flat || descent(basis->u) == 0 || descent(basis->v) == 0 ||
        (descent(basis->u) > 0) == (descent(basis->v) > 0))
        return true;
    if (descent(basis->u) < 0) {
        const bwi_vector u = basis->u;
        basis->u = basis->v;
        basis->v = u;
    }
    if (descent(basis->u) != -descent(basis->v) || descent(third) != 0 ||
        descent(basis->u) > BWI_MAX_COORDINATE)
        return false;
    basis->diagonal_step = (int64_t)descent(basis->u);
    return true;
}

static bool set_scale(bwi_basis *basis, bwi_vector third)
{
    const int64_t sense = bwi_cross(basis->u, basis->v) > 0 ? 1 : -1;
    basis->axes[0] = (bwi_vector){sense * basis->v.y, -sense * basis->v.x};
    basis->axes[1] = (bwi_vector){-sense * basis->u.y, sense * basis->u.x};
    const bwi_i128 area = bwi_dot(basis->axes[0], basis->u);
    const bwi_i128 a = bwi_dot(basis->axes[0], third);
    const bwi_i128 b = bwi_dot(basis->axes[1], third);
    basis->unit = bwi_wide_gcd(area, bwi_wide_gcd(a, b));
    if (area / basis->unit > LARGEST_SCALE ||
        bwi_wide_max(a / basis->unit, b / basis->unit) > BWI_MAX_COORDINATE / LARGEST_SCALE)
        return false;
    basis->scale = (int64_t)(area / basis->unit);
    basis->third = (bwi_vector){(int64_t)(a / basis->unit), (int64_t)(b / basis->unit)};
    return true;
}

static const char *find_obstacle(bwi_basis *basis, const bw_question *question)
{
    const bwi_cone *cone = &question->cone;
    if (question->has_slides || cone->wraps_x || cone->wraps_y)
        return question->has_slides ? "some moves slide" : "the board wraps";
    if (question->move_count > (basis->is_flat ? 2U : 3U))
        return "there are too many different steps";
    if (edges_cut_paths(question, cone->span))
        return "steps go backward, so the board's edges cut paths";
    bwi_vector third = {0, 0};
    for (size_t i = 0; i < question->move_count; i++) {
        const bwi_vector step = bwi_move_vector(question->moves[i]);
        if (!bwi_vector_equal(step, cone->first) && !bwi_vector_equal(step, cone->last))
            third = step;
    }
    basis->is_unit = bwi_vector_equal(cone->first, (bwi_vector){1, 0}) &&
                     bwi_vector_equal(cone->last, (bwi_vector){0, 1}) && third.x == third.y &&
                     third.x <= 1;
    const bool below_diagonal = bwi_question_has(question, BW_BELOW_DIAGONAL);
    if (question->end_rule == BW_END_OFF &&
        (!basis->is_unit || below_diagonal || question->board_kind == BWI_BOARD_UNBOUNDED))
        return "paths leave by steps other than 1,0 0,1 and 1,1, or not from a whole finite board";
    if (below_diagonal && !orient_to_diagonal(basis, third))
        return "the steps do not cross the diagonal alike";
    return set_scale(basis, third) ? NULL : "the third step is too unlike the other two";
}

void bwi_basis_init(bwi_basis *basis, const bw_question *question)
{
    const bwi_cone *cone = &question->cone;
    *basis = (bwi_basis){.u = cone->first,
                         .v = cone->last,
                         .is_flat = bwi_cross(cone->first, cone->last) == 0,
                         .is_forward = cone->span.x_min == 0 && cone->span.y_min == 0};
    if (basis->is_flat)
        basis->v = (bwi_vector){-basis->u.y, basis->u.x};
    basis->obstacle = find_obstacle(basis, question);
}

bool bwi_trinomial_run_init(bwi_trinomial_run *run, const bwi_basis *basis, int64_t a, int64_t b,
                            int sign)
{
    *run = (bwi_trinomial_run){(uint64_t)a, (uint64_t)b, 0, 1, sign};
    if (!bwi_basis_has_third(basis))
        return true;
    const int64_t scale = basis->scale;
    for (; a % scale != 0 || b % scale != 0; run->k++) {
        a -= basis->third.x;
        b -= basis->third.y;
        if (a < 0 || b < 0 || run->k == (uint64_t)scale)
            return false;
    }
    run->i = (uint64_t)(a / scale);
    run->j = (uint64_t)(b / scale);
    const uint64_t by_i = basis->third.x == 0 ? UINT64_MAX : run->i / (uint64_t)basis->third.x;
    const uint64_t by_j = basis->third.y == 0 ? UINT64_MAX : run->j / (uint64_t)basis->third.y;
    run->terms = (by_i < by_j ? by_i : by_j) + 1;
    return true;
}

void bwi_trinomial_run_ratio(mpz_t numerator, mpz_t denominator, const bwi_basis *basis,
                             bwi_trinomial_run run)
{
    const bwi_trinomial_run next = bwi_trinomial_run_from(basis, run, 1);
    const uint64_t steps = run.i + run.j + run.k;
    const uint64_t next_steps = next.i + next.j + next.k;
    mpz_set_ui(numerator, 1);
    mpz_set_ui(denominator, 1);
    bwi_mul_range(numerator, next.i, run.i);
    bwi_mul_range(numerator, next.j, run.j);
    bwi_mul_range(denominator, run.k, next.k);
    if (next_steps > steps)
        bwi_mul_range(numerator, steps, next_steps);
    else
        bwi_mul_range(denominator, next_steps, steps);
}

double bwi_trinomial_run_ratio_factors(const bwi_basis *basis)
{
    const int64_t lost = basis->third.x + basis->third.y;
    return 2 * (double)(lost > basis->scale ? lost : basis->scale);
}
