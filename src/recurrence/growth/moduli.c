/* The moduli of the largest roots, where those may be complex. Arb locates all the roots. */
#include "recurrence/growth/growth.h"
#include "recurrence/tuning.h"

enum { FIRST_ACCURACY = 64 };

/* The largest moduli of a square-free polynomial's real roots and of its others, or 0. */
typedef struct {
    arb_t real, nonreal;
} moduli;

/* Of each factor of a list, and the largest of them all. It starts as all zeros. */
typedef struct {
    fmpz_poly_factor_t factors;
    moduli *of;
    arb_t largest;
    double degree; /* of the factors, each taken once */
} survey;

static void survey_clear(survey *roots)
{
    for (slong i = 0; roots->of != NULL && i < roots->factors->num; i++) {
        arb_clear(roots->of[i].real);
        arb_clear(roots->of[i].nonreal);
    }
    bwi_free(roots->of);
    fmpz_poly_factor_clear(roots->factors);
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

static bw_status measure(moduli *found, const fmpz_poly_t polynomial, double accuracy,
                         bw_context *context)
{
    const slong degree = fmpz_poly_degree(polynomial);
    BWI_TRY(
        bwi_admit(context, bwi_all_roots_cost(polynomial, accuracy), "locating the complex roots"));
    BWI_TRY(bwi_progress(context, "locating the complex roots", 0));
    acb_ptr roots = _acb_vec_init(degree);
    arb_fmpz_poly_complex_roots(roots, polynomial, 0, (slong)accuracy);
    BWI_TEMPORARY(arb, modulus);
    arb_zero(found->real);
    arb_zero(found->nonreal);
    for (slong i = 0; i < degree; i++) {
        arb_ptr largest = acb_is_real(roots + i) ? found->real : found->nonreal;
        acb_abs(modulus, roots + i, (slong)accuracy);
        arb_max(largest, largest, modulus, (slong)accuracy);
    }
    _acb_vec_clear(roots, degree);
    return BW_OK;
}

static bw_status survey_roots(survey *roots, double accuracy, bw_context *context)
{
    if (roots->of == NULL)
        roots->of = bwi_new((size_t)roots->factors->num, sizeof *roots->of);
    arb_zero(roots->largest);
    roots->degree = 0;
    for (slong i = 0; i < roots->factors->num; i++) {
        BWI_TRY(measure(&roots->of[i], roots->factors->p + i, accuracy, context));
        arb_max(roots->largest, roots->largest, roots->of[i].real, (slong)accuracy);
        arb_max(roots->largest, roots->largest, roots->of[i].nonreal, (slong)accuracy);
        roots->degree += (double)fmpz_poly_degree(roots->factors->p + i);
    }
    return BW_OK;
}

/* Liouville. Let a and b be moduli of roots or whole numbers, at most R >= 1, and let a^2 - b^2
 * have degree at most `degree`. It is an algebraic integer with no conjugate above 2 R^2. If it is
 * not 0 its norm is at least 1, so |a - b| is at least (2 R^2)^-degree. */
static bool are_equal(const arb_t a, const arb_t b, double degree, const survey *roots)
{
    const double bits = 3 + 2 * (double)arf_abs_bound_lt_2exp_si(arb_midref(roots->largest));
    BWI_TEMPORARY(arb, difference);
    BWI_TEMPORARY(mag, size);
    arb_sub(difference, a, b, FIRST_ACCURACY);
    arb_get_mag(size, difference);
    return mag_cmp_2exp_si(size, -(slong)fmin(degree * bits, 2 * BWI_MAX_BITS)) < 0;
}

bw_status bwi_largest_modulus(arb_t modulus, const fmpz_poly_t polynomial, double accuracy,
                              bw_context *context)
{
    BWI_SCOPED(survey_clear) survey roots = {0};
    fmpz_poly_factor_squarefree(roots.factors, polynomial);
    BWI_TEMPORARY(fmpz, whole);
    for (;; accuracy *= 4) {
        BWI_TRY(survey_roots(&roots, accuracy, context));
        arb_set(modulus, roots.largest);
        if (!arb_contains_int(modulus))
            return BW_OK;
        arf_get_fmpz(whole, arb_midref(modulus), ARF_RND_NEAR);
        arb_set_fmpz(modulus, whole);
        if (are_equal(modulus, roots.largest, roots.degree * roots.degree, &roots))
            return BW_OK;
    }
}

typedef enum { LEADS, IN_DOUBT, FOLLOWS } standing;

/* Of the largest real root of factor j. It follows if another is larger, or if a complex pair is as
 * large and repeated as often. */
static standing judge_real_root(const survey *roots, slong j)
{
    const arb_struct *real = roots->of[j].real;
    standing worst = arb_lt(real, roots->largest) ? FOLLOWS : LEADS;
    for (slong i = 0; i < roots->factors->num && worst < FOLLOWS; i++) {
        const arb_struct *pair = roots->of[i].nonreal;
        const bool is_equal = are_equal(pair, real, pow(roots->degree, 3), roots);
        if (is_equal && roots->factors->exp[i] >= roots->factors->exp[j])
            worst = FOLLOWS;
        else if ((!is_equal && !arb_lt(pair, real)) || (i != j && !arb_lt(roots->of[i].real, real)))
            worst = IN_DOUBT;
    }
    return worst;
}

bw_status bwi_keep_leading_real_root(fmpz_poly_t polynomial, bw_context *context)
{
    BWI_SCOPED(survey_clear) survey roots = {0};
    fmpz_poly_factor_squarefree(roots.factors, polynomial);
    fmpz_poly_one(polynomial);
    standing best = IN_DOUBT;
    for (double accuracy = FIRST_ACCURACY; best == IN_DOUBT; accuracy *= 4) {
        BWI_TRY(survey_roots(&roots, accuracy, context));
        best = FOLLOWS;
        for (slong j = 0; j < roots.factors->num && best != LEADS; j++) {
            const standing own = judge_real_root(&roots, j);
            best = FLINT_MIN(best, own);
            if (own == LEADS)
                fmpz_poly_pow(polynomial, roots.factors->p + j, (ulong)roots.factors->exp[j]);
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
    BWI_SCOPED(survey_clear) survey roots = {0};
    BWI_TRY(bwi_polynomial_factors(roots.factors, polynomial, 0, context));
    BWI_TRY(survey_roots(&roots, FIRST_ACCURACY, context));
    const double root_bits = (double)arf_abs_bound_lt_2exp_si(arb_midref(roots.largest));
    BWI_TEMPORARY(fmpz_poly, products);
    fmpz_poly_one(annihilator);
    for (slong i = 0; i < roots.factors->num; i++)
        if (!arb_lt(roots.of[i].real, roots.largest) ||
            !arb_lt(roots.of[i].nonreal, roots.largest)) {
            BWI_TRY(multiply_pairs(products, roots.factors->p + i, root_bits, context));
            fmpz_poly_lcm(annihilator, annihilator, products);
        }
    fmpz_poly_inflate(annihilator, annihilator, 2);
    return BW_OK;
}
