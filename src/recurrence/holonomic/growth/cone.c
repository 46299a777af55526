/* Let r be the root, r_1 to r_(d-1) the others, zeros too, and g a number between their moduli and
 * r. Put y_0 = b and y_k(n) = y_(k-1)(n + 1) - r_k y_(k-1)(n). The cone is where each y_k, divided
 * by (g - |r_1|) ... (g - |r_k|), is at most the last of these in modulus. */
#include "recurrence/holonomic/growth/cone.h"

/* Lists the r_k in a row of zeros, and sets g. False if there is no such g. */
static bool separate(acb_mat_t others, arb_t g, const bwi_solution_basis *basis, slong root)
{
    const bwi_root_list *roots = &basis->roots;
    arb_zero(g);
    for (slong i = 0, k = 0; i < roots->count; i++)
        for (slong copy = i == root; copy < bwi_root_multiplicity(roots, i); copy++) {
            acb_set(acb_mat_entry(others, 0, k++), roots->values + i);
            arb_max(g, g, roots->moduli + i, basis->precision);
        }
    if (!arb_lt(g, acb_realref(roots->values + root)))
        return false;
    arb_addmul_ui(g, roots->moduli + root, 2, basis->precision);
    arb_div_ui(g, g, 3, basis->precision);
    return true;
}

static void multiply_by_gap(arb_t product, const arb_t g, const acb_t other, slong precision)
{
    BWI_TEMPORARY(arb, gap);
    acb_abs(gap, other, precision);
    arb_sub(gap, g, gap, precision);
    arb_mul(product, product, gap, precision);
}

/* The sum of |p[j] / p[0] - its limit| g^(d - j) must be below (r - g) times all the gaps. */
bool bwi_cone_is_kept(const bwi_solution_basis *basis, slong root, ulong n)
{
    const slong precision = basis->precision;
    BWI_TEMPORARY(acb_mat, others, 1, basis->order);
    BWI_TEMPORARY(arb, g);
    if (!separate(others, g, basis, root))
        return false;
    BWI_TEMPORARY(arb, t);
    BWI_TEMPORARY(arb, drift);
    BWI_TEMPORARY(arb, value);
    BWI_TEMPORARY(fmpz_poly, difference);
    BWI_TEMPORARY(fmpz, limit);
    arb_unit_interval(t);
    arb_div_ui(t, t, n, precision);
    for (slong j = 1; j <= basis->order; j++) {
        fmpz_poly_get_coeff_fmpz(limit, basis->p + j, 0);
        fmpz_poly_scalar_mul_fmpz(difference, basis->p + j, basis->p->coeffs);
        fmpz_poly_scalar_submul_fmpz(difference, basis->p, limit);
        arb_fmpz_poly_evaluate_arb(value, difference, t, precision);
        arb_abs(value, value);
        arb_addmul(value, drift, g, precision);
        arb_swap(drift, value);
    }
    arb_fmpz_poly_evaluate_arb(value, basis->p, t, precision);
    arb_mul_fmpz(value, value, basis->p->coeffs, precision);
    arb_sub(t, basis->roots.moduli + root, g, precision);
    arb_mul(value, value, t, precision);
    for (slong k = 0; k < basis->order - 1; k++)
        multiply_by_gap(value, g, acb_mat_entry(others, 0, k), precision);
    return arb_is_positive(value) && arb_lt(drift, value);
}

bool bwi_cone_holds(const bwi_solution_basis *basis, slong root, acb_mat_t terms)
{
    const slong precision = basis->precision;
    BWI_TEMPORARY(acb_mat, others, 1, basis->order);
    BWI_TEMPORARY(arb, g);
    BWI_TEMPORARY(arb, size);
    BWI_TEMPORARY(arb, most);
    (void)separate(others, g, basis, root);
    acb_abs(size, acb_mat_entry(terms, 0, 0), precision);
    for (slong k = 1; k < basis->order; k++) {
        acb_srcptr other = acb_mat_entry(others, 0, k - 1);
        for (slong i = basis->order - 1; i >= k; i--)
            acb_submul(acb_mat_entry(terms, i, 0), acb_mat_entry(terms, i - 1, 0), other,
                       precision);
        arb_max(most, most, size, precision);
        multiply_by_gap(most, g, other, precision);
        acb_abs(size, acb_mat_entry(terms, k, 0), precision);
    }
    return arb_gt(size, most);
}
