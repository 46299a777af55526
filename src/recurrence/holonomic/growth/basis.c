/* With t = 1 / n, the recurrence sends r^n n^e to itself times the sum of p[j](t) r^-j (1 - j t)^e.
 * At a root of multiplicity m that starts at t^m, if the root is regular, and the coefficient there
 * is the indicial polynomial in e. */
#include "recurrence/holonomic/growth/basis.h"

void bwi_factorial_power(fmpq_t power, const bwi_scalar *recurrence)
{
    BWI_TEMPORARY(fmpq, slope);
    for (slong j = bwi_scalar_order(recurrence); j > 0; j--) {
        const slong length = bwi_scalar_at(recurrence, j)->length;
        fmpq_set_si(slope, length - bwi_scalar_at(recurrence, 0)->length, (ulong)j);
        if (j == bwi_scalar_order(recurrence) || (length > 0 && fmpq_cmp(slope, power) > 0))
            fmpq_set(power, slope);
    }
}

void bwi_solution_basis_clear(bwi_solution_basis *basis)
{
    for (slong i = 0; i < basis->count; i++) {
        acb_clear(basis->solutions[i].exponent);
        fmpq_clear(basis->solutions[i].fraction);
        acb_mat_clear(basis->solutions[i].series);
    }
    for (slong j = 0; basis->p != NULL && j <= basis->order; j++)
        fmpz_poly_clear(basis->p + j);
    bwi_free(basis->p);
    bwi_free(basis->solutions);
    bwi_root_list_clear(&basis->roots);
}

/* ---- Roots and exponents ---- */

static void divide_by_factorials(bwi_solution_basis *basis, const bwi_scalar *recurrence)
{
    const slong s = basis->factorials;
    BWI_TEMPORARY(fmpz_poly, factor);
    for (slong j = 0, length = 0; j <= basis->order; j++) {
        fmpz_poly_struct *p = basis->p + j;
        fmpz_poly_init(p);
        fmpz_poly_set(p, bwi_scalar_at(recurrence, j));
        for (slong i = s < 0 ? 0 : j; s != 0 && i < (s < 0 ? j : basis->order); i++) {
            fmpz_poly_product_roots_fmpz_vec(factor, &(fmpz){i}, 1);
            fmpz_poly_pow(factor, factor, (ulong)FLINT_ABS(s));
            fmpz_poly_mul(p, p, factor);
        }
        length = FLINT_MAX(length, p->length);
        fmpz_poly_reverse(p, p, length);
    }
}

/* The polynomial in r that multiplies binomial(e, l) t^(i + l). */
static void set_moment(fmpz_poly_t moment, const bwi_solution_basis *basis, slong i, slong l)
{
    BWI_TEMPORARY(fmpz, c);
    fmpz_poly_zero(moment);
    for (slong j = 0; j <= basis->order; j++) {
        fmpz_poly_get_coeff_fmpz(c, basis->p + j, i);
        for (slong k = 0; k < l; k++)
            fmpz_mul_si(c, c, -j);
        fmpz_poly_set_coeff_fmpz(moment, basis->order - j, c);
    }
}

/* False unless the roots of the factor are regular, and share one with rational coefficients. */
static bool find_indicial(fmpz_poly_t indicial, const bwi_solution_basis *basis,
                          const fmpz_poly_t factor, slong m)
{
    BWI_TEMPORARY(fmpq_poly, modulus);
    BWI_TEMPORARY(fmpq_poly, first);
    BWI_TEMPORARY(fmpq_poly, value);
    BWI_TEMPORARY(fmpq_poly, ratio);
    BWI_TEMPORARY(fmpq_poly, sum);
    fmpq_poly_set_fmpz_poly(modulus, factor);
    for (slong l = m; l >= 0; l--) {
        for (slong i = 0; i + l <= m; i++) {
            set_moment(indicial, basis, i, l);
            fmpq_poly_set_fmpz_poly(value, indicial);
            fmpq_poly_rem(value, value, modulus);
            if (i + l < m && !fmpq_poly_is_zero(value))
                return false;
        }
        if (l == m)
            fmpq_poly_set(first, value);
        fmpq_poly_divrem(ratio, value, value, first);
        if (ratio->length > 1 || !fmpq_poly_is_zero(value))
            return false;
        fmpq_poly_set_coeff_si(value, 1, 1);
        fmpq_poly_set_coeff_si(value, 0, -l);
        fmpq_poly_scalar_div_si(value, value, l + 1);
        fmpq_poly_mul(sum, sum, value);
        fmpq_poly_add(sum, sum, ratio);
    }
    fmpq_poly_get_numerator(indicial, sum);
    return true;
}

static bwi_solution *add_solution(bwi_solution_basis *basis, slong root, slong logs)
{
    bwi_solution *solution = basis->solutions + basis->count++;
    *solution = (bwi_solution){.root = root, .logs = logs};
    acb_init(solution->exponent);
    fmpq_init(solution->fraction);
    acb_mat_init(solution->series, basis->length, bwi_root_multiplicity(&basis->roots, root));
    return solution;
}

static bw_status add_solutions(bwi_solution_basis *basis, slong root, bw_context *context)
{
    const bwi_root_list *roots = &basis->roots;
    const slong m = bwi_root_multiplicity(roots, root), precision = basis->precision;
    BWI_TEMPORARY(fmpz_poly, polynomial);
    if (find_indicial(polynomial, basis, roots->factors->p + roots->factor_of[root], m)) {
        BWI_SCOPED(bwi_root_list_clear) bwi_root_list exponents = {0};
        fmpz_poly_factor(exponents.factors, polynomial);
        BWI_TRY(bwi_locate_roots(&exponents, (double)precision, context));
        for (slong i = 0; i < exponents.count; i++)
            for (slong logs = 0; logs < bwi_root_multiplicity(&exponents, i); logs++) {
                const fmpz_poly_struct *factor = exponents.factors->p + exponents.factor_of[i];
                bwi_solution *solution = add_solution(basis, root, logs);
                acb_set(solution->exponent, exponents.values + i);
                solution->is_rational = factor->length == 2;
                fmpq_set_fmpz_frac(solution->fraction, factor->coeffs, fmpz_poly_lead(factor));
                fmpq_neg(solution->fraction, solution->fraction);
            }
    } else if (m == 1) {
        acb_ptr exponent = add_solution(basis, root, 0)->exponent;
        BWI_TEMPORARY(acb, slope);
        set_moment(polynomial, basis, 1, 0);
        arb_fmpz_poly_evaluate_acb(exponent, polynomial, roots->values + root, precision);
        set_moment(polynomial, basis, 0, 1);
        arb_fmpz_poly_evaluate_acb(slope, polynomial, roots->values + root, precision);
        acb_div(exponent, exponent, slope, precision);
        acb_neg(exponent, exponent);
    } else {
        basis->has_gaps = true;
    }
    return BW_OK;
}

bw_status bwi_solution_basis_find(bwi_solution_basis *basis, const bwi_scalar *recurrence,
                                  slong factorials, slong length, slong precision,
                                  bw_context *context)
{
    const slong order = bwi_scalar_order(recurrence);
    const double d = (double)order, terms = (double)length, bits = (double)precision;
    const double product = 4 * (BWI_RATE(ball_call) + bwi_gmp_seconds(bits, bits));
    const bwi_cost cost = {d * (d + 2) * terms * terms * product, d * (d + 2) * terms * bits};
    BWI_TRY(bwi_admit(context, cost, "finding the formal solutions"));
    *basis = (bwi_solution_basis){order,
                                  factorials,
                                  length,
                                  precision,
                                  .p = bwi_new((size_t)order + 1, sizeof *basis->p),
                                  .solutions = bwi_new((size_t)order, sizeof *basis->solutions)};
    divide_by_factorials(basis, recurrence);
    BWI_TEMPORARY(fmpz_poly, characteristic);
    set_moment(characteristic, basis, 0, 0);
    while (fmpz_is_zero(characteristic->coeffs))
        fmpz_poly_shift_right(characteristic, characteristic, 1);
    fmpz_poly_factor(basis->roots.factors, characteristic);
    BWI_TRY(bwi_locate_roots(&basis->roots, bits, context));
    for (slong i = 0; i < basis->roots.count; i++)
        BWI_TRY(add_solutions(basis, i, context));
    return BW_OK;
}

/* ---- The series, by Frobenius' method ----
 * A solution is the coefficient of x^(m - 1) in r^n times the sum of c_k(x) n^(e + x - k). So every
 * number here is m coefficients of a series in x. */

/* Sets row j, which is zeros, to p[j](t) r^-j (1 - j t)^(e + x). */
static void set_image(acb_mat_t images, slong j, const bwi_solution_basis *basis,
                      const bwi_solution *solution)
{
    const slong m = acb_mat_ncols(solution->series), precision = basis->precision;
    const slong length = basis->length + m;
    BWI_TEMPORARY(acb_poly, binomial);
    BWI_TEMPORARY(acb_poly, factor);
    BWI_TEMPORARY(acb, scale);
    acb_pow_si(scale, basis->roots.values + solution->root, -j, precision);
    acb_poly_set_acb(binomial, scale);
    acb_poly_set_acb(factor, solution->exponent);
    acb_poly_set_coeff_si(factor, 1, 1);
    for (slong l = 0; l < length; l++) {
        for (slong i = 0; i < FLINT_MIN(basis->p[j].length, length - l); i++)
            for (slong k = 0; k < binomial->length; k++)
                acb_addmul_fmpz(acb_mat_entry(images, j, (i + l) * m + k), binomial->coeffs + k,
                                basis->p[j].coeffs + i, precision);
        acb_set_si(scale, -j);
        acb_div_si(scale, scale, l + 1, precision);
        acb_poly_mullow(binomial, binomial, factor, m, precision);
        acb_poly_scalar_mul(binomial, binomial, scale, precision);
        acb_sub_ui(factor->coeffs, factor->coeffs, 1, precision);
    }
}

/* How often e - k is an exponent of the same root. */
static slong count_resonances(const bwi_solution_basis *basis, const bwi_solution *solution,
                              slong k)
{
    BWI_TEMPORARY(acb, lower);
    acb_sub_ui(lower, solution->exponent, (ulong)k, basis->precision);
    slong count = 0;
    for (const bwi_solution *s = basis->solutions; s < basis->solutions + basis->count; s++)
        count += s->root == solution->root && acb_overlaps(s->exponent, lower);
    return count;
}

/* Until its turn, row k of the series holds what the earlier rows leave for it to cancel. */
static bw_status expand(bwi_solution *solution, const bwi_solution_basis *basis, bwi_job *job)
{
    const slong m = acb_mat_ncols(solution->series), precision = basis->precision;
    BWI_TEMPORARY(acb_mat, images, basis->order + 1, (basis->length + m) * m);
    BWI_TEMPORARY(acb_mat, room, 2, (basis->length + m) * m);
    acb_ptr sum = acb_mat_entry(room, 0, 0), product = acb_mat_entry(room, 1, 0);
    for (slong j = 0; j <= basis->order; j++)
        set_image(images, j, basis, solution);
    arb_fac_ui(acb_realref(acb_mat_entry(solution->series, 0, m - 1 - solution->logs)),
               (ulong)solution->logs, precision);
    for (slong k = 0; k < basis->length && bwi_job_continues(job, 0); k++) {
        const slong left = basis->length - k;
        _acb_vec_zero(sum, left * m);
        for (slong j = 0; j <= basis->order; j++) {
            acb_ptr image = acb_mat_entry(images, j, 0);
            _acb_vec_sub(sum, sum, image + m * m, left * m, precision);
            for (slong i = m; i < (left + m) * m; i++)
                acb_addmul_si(image + i, image + i - m, j, precision);
        }
        acb_ptr c = acb_mat_entry(solution->series, k, 0);
        if (k > 0) {
            const slong lost = count_resonances(basis, solution, k), kept = m - lost;
            _acb_poly_div_series(product, c + lost, kept, sum + lost, kept, kept, precision);
            _acb_vec_zero(c, m);
            _acb_vec_neg(c, product, kept);
        }
        for (slong i = 1; i < left; i++) {
            acb_ptr later = acb_mat_entry(solution->series, k + i, 0);
            _acb_poly_mullow(product, sum + i * m, m, c, m, m, precision);
            _acb_vec_add(later, later, product, m, precision);
        }
    }
    return job->status;
}

bw_status bwi_solution_basis_expand(bwi_solution_basis *basis, bw_context *context)
{
    bwi_job job = bwi_job_of(context, "finding the formal solutions");
    for (slong i = 0; i < basis->count; i++) {
        job.fraction = (double)i / (double)basis->count;
        BWI_TRY(expand(basis->solutions + i, basis, &job));
    }
    return BW_OK;
}

void bwi_solution_value(acb_t value, const bwi_solution_basis *basis, const bwi_solution *solution,
                        ulong n)
{
    const slong m = acb_mat_ncols(solution->series), precision = basis->precision;
    BWI_TEMPORARY(acb, part);
    BWI_TEMPORARY(arb, logarithm);
    arb_log_ui(logarithm, n, precision);
    acb_zero(value);
    for (slong i = 0; i < m; i++) {
        acb_zero(part);
        for (slong k = basis->length - 1; k >= 0; k--) {
            acb_div_ui(part, part, n, precision);
            acb_add(part, part, acb_mat_entry(solution->series, k, i), precision);
        }
        acb_mul_arb(value, value, logarithm, precision);
        acb_div_si(value, value, m - i, precision);
        acb_add(value, value, part, precision);
    }
    acb_mul_arb(part, solution->exponent, logarithm, precision);
    acb_exp(part, part, precision);
    acb_mul(value, value, part, precision);
    acb_pow_ui(part, basis->roots.values + solution->root, n, precision);
    acb_mul(value, value, part, precision);
}
