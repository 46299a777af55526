/* Each residue class gets a recurrence of its own, in which one positive root leads. */
#include "recurrence/holonomic/growth/forms.h"

#include "recurrence/holonomic/fit/fit.h"
#include "recurrence/holonomic/growth/leader.h"
#include "recurrence/tuning.h"

/* docs/limits.md states the first two. */
enum { MOST_CLASSES = 120, MOST_DIGITS = 1000, GUARD_BITS = 64 };

void bwi_forms_clear(bwi_forms *growth)
{
    for (size_t i = 0; i < growth->cycle; i++) {
        for (int k = 0; k < BWI_FORM_NUMBERS; k++)
            bwi_free(growth->forms[i].texts[k]);
        arb_clear(growth->forms[i].base);
        fmpz_poly_clear(growth->forms[i].minimal);
    }
    bwi_free(growth->forms);
    *growth = (bwi_forms){0};
}

/* ---- From the terms b(m) of a class to a(n), for n = first + h m ----
 * Let b(m) ~ B m!^S R^m m^E log(m)^l, and s = S / h. By Stirling, m!^h is asymptotic to
 * n! h^-n (n / h)^-first (2 pi n)^((h - 1) / 2) h^(-h / 2). So r^h = R / h^S, and with
 * q = s (h - 1) / 2, e = E - s first + q and C = B R^(-first / h) h^(s first - E - S / 2) (2 pi)^q.
 */

static void multiply_by_power(arb_t product, const arb_t base, const arb_t exponent,
                              slong precision)
{
    BWI_TEMPORARY(arb, power);
    arb_pow(power, base, exponent, precision);
    arb_mul(product, product, power, precision);
}

static bw_status set_constants(bwi_growth_form *form, const bwi_leader *leader, slong first,
                               slong h, uint64_t digits, bw_context *context)
{
    const bwi_solution *solution = leader->solution;
    const slong precision = leader->basis.precision, whole = leader->basis.factorials;
    BWI_TEMPORARY(fmpq, fraction);
    BWI_TEMPORARY(arb, c);
    BWI_TEMPORARY(arb, e);
    BWI_TEMPORARY(arb, base);
    BWI_TEMPORARY(arb, power);
    fmpq_set_si(fraction, whole, (ulong)h);
    form->texts[BWI_FORM_S] = fmpq_get_str(NULL, 10, fraction);
    fmpq_set_si(fraction, whole * (h - 1 - 2 * first), 2 * (ulong)h);
    arb_set_fmpq(e, fraction, precision);
    arb_add(e, e, acb_realref(solution->exponent), precision);
    fmpq_add(fraction, fraction, solution->fraction);
    form->texts[BWI_FORM_E] =
        solution->is_rational ? fmpq_get_str(NULL, 10, fraction) : bwi_ball_text(e, digits, NULL);
    /* The power of h is -e - s / 2. */
    fmpq_set_si(fraction, -whole, 2 * (ulong)h);
    arb_set_fmpq(power, fraction, precision);
    arb_sub(e, power, e, precision);
    arb_set_si(base, h);
    arb_set(c, leader->coefficient);
    multiply_by_power(c, base, e, precision);
    arb_mul_si(power, power, 1 - h, precision);
    arb_const_pi(base, precision);
    arb_mul_2exp_si(base, base, 1);
    multiply_by_power(c, base, power, precision);
    arb_set_si(power, -first);
    arb_div_si(power, power, h, precision);
    multiply_by_power(c, leader->basis.roots.moduli + solution->root, power, precision);
    form->texts[BWI_FORM_C] = bwi_ball_text(c, digits, NULL);
    return form->texts[BWI_FORM_C] != NULL && form->texts[BWI_FORM_E] != NULL
               ? BW_OK
               : BWI_FAIL(context, BW_LIMIT, "the constants of the growth are out of reach");
}

static bw_status find_base(bwi_growth_form *form, const bwi_leader *leader, ulong h,
                           bw_context *context)
{
    const bwi_solution_basis *basis = &leader->basis;
    const slong root = leader->solution->root, precision = basis->precision;
    BWI_TEMPORARY(fmpq, scale);
    BWI_TEMPORARY(fmpq_poly, scaled);
    BWI_TEMPORARY(fmpz_poly_factor, factors);
    fmpq_set_ui(scale, h, 1);
    fmpq_pow_si(scale, scale, basis->factorials);
    arb_set_fmpq(form->base, scale, precision);
    arb_div(form->base, basis->roots.moduli + root, form->base, precision);
    arb_root_ui(form->base, form->base, h, precision);
    fmpq_poly_set_fmpz_poly(scaled, basis->roots.factors->p + basis->roots.factor_of[root]);
    fmpq_poly_rescale(scaled, scaled, scale);
    fmpq_poly_get_numerator(form->minimal, scaled);
    fmpz_poly_inflate(form->minimal, form->minimal, h);
    fmpz_poly_factor(factors, form->minimal);
    const slong found = bwi_vanishing_factor(factors, form->base, precision);
    if (found < 0)
        return BWI_FAIL(context, BW_LIMIT, "the growth cannot be told: its roots are too close");
    fmpz_poly_primitive_part(form->minimal, factors->p + found);
    return BW_OK;
}

/* An irrational one is not round, so more precision settles its digits. */
static bw_status cut_base(bwi_growth_form *form, uint64_t digits, bw_context *context)
{
    char **text = form->texts + BWI_FORM_R;
    if (form->minimal->length == 2) {
        BWI_TEMPORARY(fmpz_poly, monic);
        fmpz_poly_set(monic, form->minimal);
        fmpz_poly_set_coeff_ui(monic, 1, 1);
        bwi_decimal decimal = {0};
        mpz_init(decimal.significand);
        const bw_status status =
            bwi_cut_modulus(&decimal, monic, form->minimal->coeffs + 1, digits, context);
        *text = bwi_decimal_text(&decimal);
        form->is_base_exact = decimal.is_exact;
        mpz_clear(decimal.significand);
        return status;
    }
    BWI_SCOPED(bwi_root_list_clear) bwi_root_list roots = {0};
    fmpz_poly_factor_insert(roots.factors, form->minimal, 1);
    bool is_settled = false;
    for (double spare = 2 * GUARD_BITS; !is_settled; spare *= 4) {
        BWI_TRY(bwi_locate_roots(&roots, BWI_BITS_PER_DIGIT * (double)digits + spare, context));
        slong found = 0, matches = 0;
        for (slong i = 0; i < roots.count; i++)
            if (acb_is_real(roots.values + i) &&
                arb_overlaps(acb_realref(roots.values + i), form->base)) {
                found = i;
                matches++;
            }
        bwi_free(*text);
        *text = matches == 1 ? bwi_ball_text(roots.moduli + found, digits, &is_settled) : NULL;
    }
    return BW_OK;
}

/* ---- The classes ---- */

/* For the terms at first + cycle m. If *ways is then above 1, the cycle must be that much longer.
 */
static bw_status study_class(bwi_forms *growth, ulong *ways, const bwi_scalar *recurrence,
                             int64_t first, uint64_t digits, bw_context *context)
{
    const int64_t h = (int64_t)growth->cycle;
    const uint64_t fewer = FLINT_MIN(digits, MOST_DIGITS);
    BWI_SCOPED(bwi_leader_clear) bwi_leader leader = {0};
    BWI_TRY(bwi_leader_find(&leader, recurrence, (ulong)h,
                            (slong)(BWI_BITS_PER_DIGIT * (double)fewer) + GUARD_BITS, context));
    *ways = leader.ways;
    if (*ways > 1)
        return BW_OK;
    bwi_growth_form *form = growth->forms + (first % h + h) % h;
    form->is_proved = leader.is_proved;
    form->is_coefficient_proved = leader.is_coefficient_proved;
    if (leader.solution == NULL) {
        for (int k = 0; k < BWI_FORM_NUMBERS; k++)
            form->texts[k] = bwi_duplicate("0", 2, 1);
        form->is_base_exact = true;
        form->factorials = -INFINITY;
        fmpz_poly_set_coeff_ui(form->minimal, 1, 1);
        return BW_OK;
    }
    form->logs = leader.solution->logs;
    form->factorials = (double)leader.basis.factorials;
    BWI_TRY(set_constants(form, &leader, first, h, fewer, context));
    BWI_TRY(find_base(form, &leader, (ulong)h, context));
    return cut_base(form, digits, context);
}

static bw_status study_classes(bwi_forms *growth, ulong *ways, const bwi_holonomic *sequence,
                               int64_t offset, uint64_t digits, bw_context *context)
{
    *ways = 1;
    for (size_t skip = 0; skip < growth->cycle && *ways == 1; skip++) {
        BWI_LOCAL(bwi_scalar, part);
        BWI_TRY(bwi_prove_scalar(&part, &(size_t){0}, sequence, growth->cycle, skip, context));
        BWI_TRY(study_class(growth, ways, &part, offset + (int64_t)skip, digits, context));
    }
    return BW_OK;
}

static bool repeats_with(const bwi_forms *growth, size_t modulus)
{
    bool is_same = growth->cycle % modulus == 0;
    for (const bwi_growth_form *a = growth->forms + modulus; a < growth->forms + growth->cycle; a++)
        for (int k = 0; k < BWI_FORM_NUMBERS; k++)
            is_same = is_same && a->logs == (a - modulus)->logs &&
                      strcmp(a->texts[k], (a - modulus)->texts[k]) == 0;
    return is_same;
}

static void summarise(bwi_forms *growth)
{
    growth->modulus = 1;
    while (!repeats_with(growth, growth->modulus))
        growth->modulus++;
    for (size_t i = 0; i < growth->cycle; i++) {
        const bwi_growth_form *form = growth->forms + i, *fastest = growth->forms + growth->fastest;
        growth->forms[i % growth->modulus].is_proved &= form->is_proved;
        growth->forms[i % growth->modulus].is_coefficient_proved &= form->is_coefficient_proved;
        if (form->factorials == fastest->factorials ? arb_gt(form->base, fastest->base)
                                                    : form->factorials > fastest->factorials)
            growth->fastest = i;
    }
}

static void take_classes(bwi_forms *growth, size_t cycle)
{
    bwi_forms_clear(growth);
    *growth = (bwi_forms){.forms = bwi_new(cycle, sizeof(bwi_growth_form)), .cycle = cycle};
}

bw_status bwi_forms_find(bwi_forms *growth, const bwi_scalar *recurrence, int64_t offset,
                         uint64_t digits, bw_context *context)
{
    const bwi_cost cost = bwi_dominant_refine_cost(1, BWI_BITS_PER_DIGIT * (double)digits);
    BWI_TRY(bwi_admit(context, cost, "finding the digits"));
    ulong ways = 1;
    take_classes(growth, 1);
    BWI_TRY(study_class(growth, &ways, recurrence, offset, digits, context));
    bwi_equation *equation = NULL;
    bw_status status = ways > 1 ? bwi_scalar_equation(&equation, recurrence, context) : BW_OK;
    while (status == BW_OK && ways > 1 && ways * growth->cycle <= MOST_CLASSES) {
        take_classes(growth, ways * growth->cycle);
        status = study_classes(growth, &ways, &equation->terms, offset, digits, context);
    }
    bwi_equation_release(equation);
    BWI_TRY(status);
    if (ways > 1)
        return BWI_FAIL(context, BW_LIMIT, "the growth needs more than %d residue classes",
                        MOST_CLASSES);
    summarise(growth);
    return BW_OK;
}
