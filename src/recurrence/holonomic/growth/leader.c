/* The order 1 has a closed form. Otherwise far terms are written as a sum of the formal solutions,
 * at n and again at 2n. A solution is present if its two coefficients agree. */
#include "recurrence/holonomic/growth/leader.h"

#include "recurrence/holonomic/growth/cone.h"

enum {
    LEAST_ACCURACY = 64,
    /* The first n is this many times the length of the series, whose terms then gain these bits. */
    INDEXES_PER_TERM = 64,
    BITS_PER_TERM = 6,
    MOST_WORK_BITS = 35,     /* in n^2 times the order, for every n but the first two */
    MOST_LOSS = 64,          /* bits a step */
    MOST_HIDDEN_BITS = 1000, /* that the series are made longer for */
    GUARD_BITS = 32,         /* for each root */
    LONGEST_TURN = 60,
    /* Up to this order times degree, classes are taken just for the sake of a proof. */
    SMALL_RECURRENCE = 60
};

void bwi_leader_clear(bwi_leader *leader)
{
    bwi_solution_basis_clear(&leader->basis);
    arb_clear(leader->coefficient);
}

/* The least power that makes positive every root of a modulus that has a short turn. */
static ulong count_ways(const bwi_solution_basis *basis, const arb_t modulus)
{
    ulong ways = 1;
    BWI_TEMPORARY(acb, power);
    for (slong i = 0; i < basis->roots.count; i++)
        for (ulong k = 1; k <= LONGEST_TURN && arb_overlaps(basis->roots.moduli + i, modulus);
             k++) {
            acb_pow_ui(power, basis->roots.values + i, k, basis->precision);
            if (arb_contains_zero(acb_imagref(power)) && arb_is_positive(acb_realref(power))) {
                ways *= ways < UINT32_MAX ? k / n_gcd(ways, k) : 1;
                break;
            }
        }
    return ways;
}

/* ---- The order 1 ---- */

/* Past its last initial term a(N), a(n) / a(n - 1) is r times the product of n - z over the roots z
 * of p_1, and over that for p_0. From N + 1 to n, each gives Gamma(n + 1 - z) / Gamma(N + 1 - z),
 * and the first of those is asymptotic to n! n^-z. */
static bw_status multiply_gammas(bwi_leader *leader, const bwi_scalar *recurrence,
                                 bw_context *context)
{
    const slong precision = leader->basis.precision, last = (slong)recurrence->initial.count - 1;
    BWI_TEMPORARY(acb, product);
    BWI_TEMPORARY(acb, factor);
    acb_set_fmpq(factor, recurrence->initial.items + last, precision);
    acb_pow_si(product, leader->basis.roots.values, -last, precision);
    acb_mul(product, product, factor, precision);
    for (slong j = 0; j <= 1; j++) {
        BWI_SCOPED(bwi_root_list_clear) bwi_root_list zeros = {0};
        fmpz_poly_factor(zeros.factors, bwi_scalar_at(recurrence, j));
        if (zeros.factors->num > 0)
            BWI_TRY(bwi_locate_roots(&zeros, (double)precision, context));
        for (slong i = 0; i < zeros.count; i++) {
            acb_sub_ui(factor, zeros.values + i, (ulong)last + 1, precision);
            acb_neg(factor, factor);
            (j == 0 ? acb_gamma : acb_rgamma)(factor, factor, precision);
            acb_pow_si(factor, factor, bwi_root_multiplicity(&zeros, i), precision);
            acb_mul(product, product, factor, precision);
        }
    }
    arb_set(leader->coefficient, acb_realref(product));
    leader->solution = leader->basis.solutions;
    leader->is_proved = leader->is_coefficient_proved = true;
    return BW_OK;
}

/* ---- Far terms ---- */

static slong accuracy_of(const acb_t ball)
{
    return acb_contains_zero(ball) ? 0 : acb_rel_accuracy_bits(ball);
}

static bool is_within_reach(const bwi_scalar *recurrence, ulong n)
{
    return log2((double)n * (double)n * (double)bwi_scalar_order(recurrence)) <= MOST_WORK_BITS;
}

/* Leaves each of the last a(n) before `end` in a row, at n modulo its length. */
static bw_status step_balls(acb_mat_t last, const bwi_scalar *recurrence, ulong end,
                            slong precision, bw_context *context)
{
    const ulong width = (ulong)acb_mat_ncols(last);
    const double each = (double)width * (4 * BWI_RATE(ball_call) +
                                         bwi_gmp_seconds((double)precision, 2 * FLINT_BITS));
    bwi_job job = bwi_job_of(context, "finding far terms");
    BWI_TRY(bwi_admit(context, (bwi_cost){(double)end * each, (double)width * (double)precision},
                      job.phase));
    BWI_TEMPORARY(fmpz, c);
    for (ulong n = 0; n < end; n++) {
        acb_ptr term = acb_mat_entry(last, 0, n % width);
        if (n < recurrence->initial.count) {
            acb_set_fmpq(term, recurrence->initial.items + n, precision);
            continue;
        }
        acb_zero(term);
        for (ulong j = 1; j < width; j++) {
            fmpz_poly_evaluate_fmpz(c, bwi_scalar_at(recurrence, (slong)j), &(fmpz){(slong)n});
            acb_submul_fmpz(term, acb_mat_entry(last, 0, (n - j) % width), c, precision);
        }
        fmpz_poly_evaluate_fmpz(c, bwi_scalar_at(recurrence, 0), &(fmpz){(slong)n});
        acb_div_fmpz(term, term, c, precision);
        BWI_TRY(bwi_job_advance(&job, each, (double)n / (double)end));
    }
    return BW_OK;
}

/* Sets a column to b(n), b(n + 1), ... Each step may lose a few bits. Yet for n in the thousands,
 * longer balls cost far less than a tree of matrices, which would lose none. */
static bw_status enclose_terms(acb_mat_t terms, const bwi_solution_basis *basis,
                               const bwi_scalar *recurrence, ulong n, bw_context *context)
{
    const slong count = acb_mat_nrows(terms), width = basis->order + 1;
    BWI_TEMPORARY(acb_mat, last, 1, width);
    BWI_TEMPORARY(arb, scale);
    bool is_accurate = false;
    for (slong spare = (slong)n / 16; !is_accurate && spare <= MOST_LOSS * (slong)n; spare *= 4) {
        BWI_TRY(step_balls(last, recurrence, n + (ulong)count, basis->precision + spare, context));
        for (slong i = 0; i < width; i++)
            is_accurate = is_accurate || accuracy_of(acb_mat_entry(last, 0, i)) >= basis->precision;
    }
    for (slong i = 0; i < count; i++) {
        arb_fac_ui(scale, n + (ulong)i, basis->precision);
        arb_pow_fmpz(scale, scale, &basis->factorials, basis->precision);
        acb_div_arb(acb_mat_entry(terms, i, 0), acb_mat_entry(last, 0, ((slong)n + i) % width),
                    scale, basis->precision);
    }
    return BW_OK;
}

/* ---- Which solution leads ---- */

static int compare_balls(const arb_t a, const arb_t b)
{
    return arb_gt(a, b) - arb_lt(a, b);
}

static int compare_solutions(const bwi_solution_basis *basis, const bwi_solution *a,
                             const bwi_solution *b)
{
    int order = compare_balls(basis->roots.moduli + a->root, basis->roots.moduli + b->root);
    if (order == 0)
        order = compare_balls(acb_realref(a->exponent), acb_realref(b->exponent));
    return order != 0 ? order : BWI_COMPARE(a->logs, b->logs);
}

/* Sets the leader to the fastest solution that is present, and says to how many bits that is sure:
 * the faster ones must have no share of the latest term, even `hidden` bits further down. */
static slong choose(bwi_leader *leader, bool *is_tied, const acb_mat_t coefficients,
                    const acb_mat_t latest, const acb_mat_t values, slong hidden)
{
    const bwi_solution_basis *basis = &leader->basis;
    const bwi_solution *all = basis->solutions;
    slong best = -1;
    for (slong i = 0; i < basis->count; i++)
        if (accuracy_of(acb_mat_entry(coefficients, i, 0)) >= LEAST_ACCURACY &&
            (best < 0 || compare_solutions(basis, all + i, all + best) > 0))
            best = i;
    if (best < 0)
        return 0;
    leader->solution = all + best;
    arb_set(leader->coefficient, acb_realref(acb_mat_entry(coefficients, best, 0)));
    slong sure = accuracy_of(acb_mat_entry(coefficients, best, 0));
    BWI_TEMPORARY(acb, own);
    BWI_TEMPORARY(acb, share);
    acb_mul(own, acb_mat_entry(coefficients, best, 0), acb_mat_entry(values, 0, best), FLINT_BITS);
    *is_tied = false;
    for (slong i = 0; i < basis->count; i++) {
        if (i == best || compare_solutions(basis, all + i, all + best) < 0)
            continue;
        if (accuracy_of(acb_mat_entry(coefficients, i, 0)) >= LEAST_ACCURACY) {
            *is_tied = true;
            continue;
        }
        BWI_TEMPORARY(mag, size);
        acb_mul(share, acb_mat_entry(latest, i, 0), acb_mat_entry(values, 0, i), FLINT_BITS);
        acb_div(share, share, own, FLINT_BITS);
        acb_get_mag(size, share);
        sure = (slong)fmax(0, fmin((double)sure, -mag_get_d_log2_approx(size) - (double)hidden));
    }
    return sure;
}

/* Solves at n. The coefficients are widened by their change from `earlier`, which is replaced. */
static bw_status solve_at(acb_mat_t coefficients, acb_mat_t earlier, acb_mat_t values,
                          const bwi_solution_basis *basis, const bwi_scalar *recurrence, ulong n,
                          bw_context *context)
{
    BWI_TEMPORARY(acb_mat, terms, basis->count, 1);
    BWI_TRY(enclose_terms(terms, basis, recurrence, n, context));
    for (slong i = 0; i < basis->count; i++)
        for (slong j = 0; j < basis->count; j++)
            bwi_solution_value(acb_mat_entry(values, i, j), basis, basis->solutions + j,
                               n + (ulong)i);
    if (!acb_mat_solve_lu(coefficients, values, terms, basis->precision))
        acb_mat_indeterminate(coefficients);
    acb_mat_sub(terms, coefficients, earlier, basis->precision);
    acb_mat_set(earlier, coefficients);
    BWI_TEMPORARY(mag, change);
    for (slong i = 0; i < basis->count; i++) {
        acb_get_mag(change, acb_mat_entry(terms, i, 0));
        acb_add_error_mag(acb_mat_entry(coefficients, i, 0), change);
    }
    return BW_OK;
}

static bw_status refuse(const char *cause, const bwi_solution_basis *basis, const arb_t modulus,
                        ulong stride, bw_context *context)
{
    const double h = (double)stride, s = (double)basis->factorials / h;
    BWI_TEMPORARY(arb, root);
    arb_root_ui(root, modulus, stride, FLINT_BITS);
    char factorials[64] = "";
    if (basis->factorials != 0)
        (void)snprintf(factorials, sizeof factorials, ", beside a factor n!^(%g)", s);
    return BWI_FAIL(context, BW_LIMIT, "%s %.12g%s", cause,
                    arf_get_d(arb_midref(root), ARF_RND_NEAR) / pow(h, s), factorials);
}

static bw_status prove(bwi_leader *leader, const bwi_scalar *recurrence, ulong first,
                       bw_context *context)
{
    const bwi_solution_basis *basis = &leader->basis;
    BWI_TEMPORARY(acb_mat, terms, basis->order, 1);
    for (ulong n = first; !leader->is_proved && (n == first || is_within_reach(recurrence, n));
         n *= 2)
        if (bwi_cone_is_kept(basis, leader->solution->root, n)) {
            BWI_TRY(enclose_terms(terms, basis, recurrence, n, context));
            leader->is_proved = bwi_cone_holds(basis, leader->solution->root, terms);
        }
    return BW_OK;
}

static bw_status estimate(bwi_leader *leader, const bwi_scalar *recurrence, ulong stride,
                          slong accuracy, slong hidden, bw_context *context)
{
    const bwi_solution_basis *basis = &leader->basis;
    BWI_TEMPORARY(acb_mat, coefficients, basis->count, 1);
    BWI_TEMPORARY(acb_mat, earlier, basis->count, 1);
    BWI_TEMPORARY(acb_mat, values, basis->count, basis->count);
    const ulong first = INDEXES_PER_TERM * (ulong)basis->length + recurrence->initial.count;
    slong sure = 0;
    bool is_tied = false;
    for (ulong n = first;
         basis->count > 0 && sure < accuracy && (n <= 2 * first || is_within_reach(recurrence, n));
         n *= 2) {
        BWI_TRY(solve_at(coefficients, earlier, values, basis, recurrence, n, context));
        sure = choose(leader, &is_tied, coefficients, earlier, values, hidden);
    }
    if (sure < LEAST_ACCURACY)
        return refuse(basis->has_gaps
                          ? "no form C r^n n^e fits the far terms, which may have a factor such as "
                            "exp(sqrt(n)); r is at most about"
                          : "the terms in reach do not settle on a form C r^n n^e; r is at most "
                            "about",
                      basis, basis->roots.largest, stride, context);
    arb_srcptr modulus = basis->roots.moduli + leader->solution->root;
    if (!is_tied && arb_is_positive(acb_realref(basis->roots.values + leader->solution->root)))
        return prove(leader, recurrence, first, context);
    leader->ways = count_ways(basis, modulus);
    return leader->ways > 1 ? BW_OK
                            : refuse("a(n) oscillates, and so has no form C r^n n^e; at its peaks, "
                                     "r is estimated as",
                                     basis, modulus, stride, context);
}

/* Long numbers can give one solution a share that is so many bits below another's. */
static slong hidden_bits(const bwi_scalar *recurrence)
{
    slong bits = 0;
    for (size_t i = 0; i < recurrence->initial.count; i++)
        bits = FLINT_MAX(bits, (slong)fmpq_height_bits(recurrence->initial.items + i));
    for (slong j = 0; j <= bwi_scalar_order(recurrence); j++)
        bits = FLINT_MAX(bits, bwi_height(bwi_scalar_at(recurrence, j)));
    return bits;
}

bw_status bwi_leader_find(bwi_leader *leader, const bwi_scalar *recurrence, ulong stride,
                          slong accuracy, bw_context *context)
{
    const slong order = bwi_scalar_order(recurrence);
    const size_t count = recurrence->initial.count;
    leader->ways = 1;
    if (order == 0 ||
        (order == 1 && (fmpq_is_zero(recurrence->initial.items + count - 1) ||
                        bwi_next_root(bwi_scalar_at(recurrence, 1), count) != BWI_UNLIMITED))) {
        leader->is_proved = leader->is_coefficient_proved = true;
        return BW_OK;
    }
    BWI_TEMPORARY(fmpq, power);
    bwi_factorial_power(power, recurrence);
    leader->ways = fmpz_get_ui(fmpq_denref(power));
    if (leader->ways > 1)
        return BW_OK;
    bwi_solution_basis *basis = &leader->basis;
    const slong hidden = hidden_bits(recurrence);
    const slong bits = accuracy + FLINT_MIN(hidden, MOST_HIDDEN_BITS);
    BWI_TRY(bwi_solution_basis_find(basis, recurrence, fmpz_get_si(fmpq_numref(power)),
                                    order == 1 ? 1 : bits / BITS_PER_TERM,
                                    2 * (accuracy + hidden) + GUARD_BITS * (order + 4), context));
    if (order == 1 || order * bwi_scalar_degree(recurrence) <= SMALL_RECURRENCE)
        leader->ways = count_ways(basis, basis->roots.largest);
    if (leader->ways > 1)
        return BW_OK;
    if (order == 1)
        return multiply_gammas(leader, recurrence, context);
    BWI_TRY(bwi_solution_basis_expand(basis, context));
    return estimate(leader, recurrence, stride, accuracy, hidden, context);
}
