/* All the roots, which Arb locates, and the moduli of the largest, where those may be complex. */
#include "recurrence/growth/growth.h"
#include "recurrence/tuning.h"

enum { FIRST_ACCURACY = 64 };

void bwi_root_list_clear(bwi_root_list *roots)
{
    fmpz_poly_factor_clear(roots->factors);
    _acb_vec_clear(roots->values, roots->count);
    _arb_vec_clear(roots->moduli, roots->count);
    bwi_free(roots->factor_of);
    arb_clear(roots->largest);
}

bwi_cost bwi_all_roots_cost(const fmpz_poly_t polynomial, double accuracy)
{
    const double d = (double)fmpz_poly_degree(polynomial);
    const double rough = FIRST_ACCURACY + 2 * d + (double)bwi_height(polynomial);
    const double products =
        d * bwi_gmp_seconds(rough, rough) + 4 * bwi_gmp_seconds(accuracy, accuracy);
    return (bwi_cost){accuracy > BWI_MAX_BITS / 4 ? INFINITY
                                                  : d * d * BWI_ROOT_PAIR_PRODUCTS * products,
                      4 * d * (accuracy + rough)};
}

bw_status bwi_locate_roots(bwi_root_list *roots, double accuracy, bw_context *context)
{
    static const char WORK[] = "locating the complex roots";
    const fmpz_poly_factor_struct *factors = roots->factors;
    if (roots->count == 0) {
        for (slong i = 0; i < factors->num; i++)
            roots->count += fmpz_poly_degree(factors->p + i);
        roots->values = _acb_vec_init(roots->count);
        roots->moduli = _arb_vec_init(roots->count);
        roots->factor_of = bwi_new((size_t)roots->count, sizeof *roots->factor_of);
    }
    arb_zero(roots->largest);
    for (slong i = 0, j = 0; i < factors->num; i++) {
        BWI_TRY(bwi_admit(context, bwi_all_roots_cost(factors->p + i, accuracy), WORK));
        BWI_TRY(bwi_progress(context, WORK, (double)j / (double)roots->count));
        arb_fmpz_poly_complex_roots(roots->values + j, factors->p + i, 0, (slong)accuracy);
        for (const slong end = j + fmpz_poly_degree(factors->p + i); j < end; j++) {
            roots->factor_of[j] = i;
            acb_abs(roots->moduli + j, roots->values + j, (slong)accuracy);
            arb_max(roots->largest, roots->largest, roots->moduli + j, (slong)accuracy);
        }
    }
    return BW_OK;
}

/* A bound on the degree of a root's squared modulus: its square, or its product with another. */
static double square_degree(const bwi_root_list *roots, slong i)
{
    const double d = (double)fmpz_poly_degree(roots->factors->p + roots->factor_of[i]);
    return acb_is_real(roots->values + i) ? d : d * (d - 1) / 2;
}

/* Liouville. Let a be the modulus of root i, and b another modulus or a whole number, both at most
 * R >= 1. If b^2 has a degree up to `degree`, a^2 - b^2 is an algebraic integer of degree at most
 * n, the product of the two bounds, with no conjugate above 2 R^2. If it is not 0 its norm is at
 * least 1, so |a - b| is at least (2 R^2)^-n. */
static bool is_modulus_of(const bwi_root_list *roots, slong i, const arb_t b, double degree)
{
    degree *= square_degree(roots, i);
    const double bits = 3 + 2 * (double)arf_abs_bound_lt_2exp_si(arb_midref(roots->largest));
    BWI_TEMPORARY(arb, difference);
    BWI_TEMPORARY(mag, size);
    arb_sub(difference, roots->moduli + i, b, FIRST_ACCURACY);
    arb_get_mag(size, difference);
    return mag_cmp_2exp_si(size, -(slong)fmin(degree * bits, 2 * BWI_MAX_BITS)) < 0;
}

static bool is_largest_modulus(const bwi_root_list *roots, const arb_t whole)
{
    for (slong i = 0; i < roots->count; i++)
        if (!arb_lt(roots->moduli + i, roots->largest) && !is_modulus_of(roots, i, whole, 1))
            return false;
    return true;
}

bw_status bwi_largest_modulus(arb_t modulus, const fmpz_poly_t polynomial, double accuracy,
                              bw_context *context)
{
    BWI_SCOPED(bwi_root_list_clear) bwi_root_list roots = {0};
    BWI_TRY(bwi_polynomial_factors(roots.factors, polynomial, 0, context));
    BWI_TEMPORARY(fmpz, whole);
    for (;; accuracy *= 4) {
        BWI_TRY(bwi_locate_roots(&roots, accuracy, context));
        arb_set(modulus, roots.largest);
        if (!arb_contains_int(modulus))
            return BW_OK;
        arf_get_fmpz(whole, arb_midref(modulus), ARF_RND_NEAR);
        arb_set_fmpz(modulus, whole);
        if (is_largest_modulus(&roots, modulus))
            return BW_OK;
    }
}

typedef enum { LEADS, IN_DOUBT, FOLLOWS } standing;

/* A real root follows if another is larger, or is as large and repeated as often. */
static standing judge_root(const bwi_root_list *roots, slong j)
{
    arb_srcptr own = roots->moduli + j;
    if (!acb_is_real(roots->values + j) || arb_lt(own, roots->largest))
        return FOLLOWS;
    standing verdict = LEADS;
    for (slong i = 0; i < roots->count; i++) {
        if (i == j || arb_lt(roots->moduli + i, own))
            continue;
        if (!is_modulus_of(roots, i, own, square_degree(roots, j)))
            verdict = IN_DOUBT;
        else if (bwi_root_multiplicity(roots, i) >= bwi_root_multiplicity(roots, j))
            return FOLLOWS;
    }
    return verdict;
}

bw_status bwi_keep_leading_real_root(fmpz_poly_t polynomial, bw_context *context)
{
    BWI_SCOPED(bwi_root_list_clear) bwi_root_list roots = {0};
    BWI_TRY(bwi_polynomial_factors(roots.factors, polynomial, 0, context));
    fmpz_poly_one(polynomial);
    standing best = IN_DOUBT;
    for (double accuracy = FIRST_ACCURACY; best == IN_DOUBT; accuracy *= 4) {
        BWI_TRY(bwi_locate_roots(&roots, accuracy, context));
        best = FOLLOWS;
        for (slong j = 0; j < roots.count && best != LEADS; j++) {
            const standing own = judge_root(&roots, j);
            best = FLINT_MIN(best, own);
            if (own == LEADS)
                fmpz_poly_pow(polynomial, roots.factors->p + roots.factor_of[j],
                              (ulong)bwi_root_multiplicity(&roots, j));
        }
    }
    return BW_OK;
}

/* Its roots are the products of two of the polynomial's, which may be the same. With the old power
 * sums p, the new ones are (p_n^2 + p_2n) / 2. */
static bw_status multiply_pairs(fmpz_poly_t products, const fmpz_poly_t polynomial,
                                double root_bits, bw_context *context)
{
    const slong degree = polynomial->length * (polynomial->length - 1) / 2;
    const double bits = (double)degree * (2 * root_bits + 1);
    const bwi_cost cost = {(double)degree * (double)degree * bwi_gmp_seconds(bits / 2, bits / 2),
                           BWI_PRODUCT_SPACE * (double)degree * bits / 2};
    BWI_TRY(bwi_admit(context, cost, "multiplying the roots in pairs"));
    BWI_TEMPORARY(fmpz_poly, sums);
    BWI_TEMPORARY(fmpz, once);
    BWI_TEMPORARY(fmpz, twice);
    fmpz_poly_power_sums(sums, polynomial, 2 * degree + 1);
    for (slong n = 0; n <= degree; n++) {
        fmpz_poly_get_coeff_fmpz(once, sums, n);
        fmpz_poly_get_coeff_fmpz(twice, sums, 2 * n);
        fmpz_addmul(twice, once, once);
        fmpz_divexact_ui(twice, twice, 2);
        fmpz_poly_set_coeff_fmpz(sums, n, twice);
    }
    fmpz_poly_truncate(sums, degree + 1);
    fmpz_poly_power_sums_to_poly(products, sums);
    return BW_OK;
}

/* The square of a root's modulus is its product with its conjugate, a root of the same factor. */
bw_status bwi_modulus_annihilator(fmpz_poly_t annihilator, const fmpz_poly_t polynomial,
                                  bw_context *context)
{
    BWI_SCOPED(bwi_root_list_clear) bwi_root_list roots = {0};
    BWI_TRY(bwi_polynomial_factors(roots.factors, polynomial, 0, context));
    BWI_TRY(bwi_locate_roots(&roots, FIRST_ACCURACY, context));
    const double root_bits = (double)arf_abs_bound_lt_2exp_si(arb_midref(roots.largest));
    BWI_TEMPORARY(fmpz_poly, products);
    fmpz_poly_one(annihilator);
    for (slong i = 0, taken = -1; i < roots.count; i++)
        if (roots.factor_of[i] != taken && !arb_lt(roots.moduli + i, roots.largest)) {
            taken = roots.factor_of[i];
            BWI_TRY(multiply_pairs(products, roots.factors->p + taken, root_bits, context));
            fmpz_poly_lcm(annihilator, annihilator, products);
        }
    fmpz_poly_inflate(annihilator, annihilator, 2);
    return BW_OK;
}
