/* The leading term of a sequence on each residue class, and the growth constant. */
#include "recurrence/exact/term.h"
#include "recurrence/growth/growth.h"
#include "recurrence/tuning.h"

/* ---- The leading term on each residue class ---- */

/* A class keeps three numbers in binary, and two as text. */
static const double BYTES_PER_DIGIT = 3.5;

/* Let b(j) = a(first + h j) have the dominant root s = r^h, of multiplicity m. The pole of N / P
 * there gives b(j) ~ m N(s) / P^(m)(s) j^(m - 1) s^(j - m + 1). In terms of n = first + h j, the
 * coefficient is m N(s) / (h^(m - 1) P^(m)(s)) times r^-(first + h (m - 1)). For fractions, that
 * is b(j) over F step^(n - offset). */
static bw_status cut_constants(bwi_leading_term *term, const bwi_linear_recurrence *part,
                               const bwi_asymptotics *growth, int64_t first, bw_context *context)
{
    const uint64_t stride = growth->cycle;
    const uint64_t digits = growth->digits;
    BWI_TEMPORARY(fmpz_poly, above);
    BWI_TEMPORARY(fmpz_poly, below);
    fmpz_poly_one(above);
    bwi_root_ratio ratio = {&term->dominant, stride, growth->step, above, above, 1};
    BWI_TRY(bwi_cut_ratio(&term->base, ratio, digits, context));
    term->power = term->dominant.multiplicity - 1;
    bwi_pole_numerator(above, part->polynomial, part->terms);
    fmpz_poly_scalar_mul_si(above, above, term->power + 1);
    fmpz_poly_derivative(below, part->polynomial);
    for (slong i = 0; i < term->power; i++) {
        fmpz_poly_derivative(below, below);
        fmpz_poly_scalar_mul_ui(below, below, stride);
    }
    ratio.below = below;
    ratio.power = -(first + (int64_t)stride * term->power);
    BWI_TEMPORARY(fmpz, scale);
    fmpz_pow_ui(scale, growth->step, (ulong)(-ratio.power - growth->offset));
    fmpz_mul(scale, scale, growth->first);
    fmpz_poly_scalar_mul_fmpz(below, below, scale);
    return bwi_cut_ratio(&term->coefficient, ratio, digits, context);
}

/* Leaves out the roots of unity that cannot lead: by Kronecker all of them, if there is any other
 * root, and else those that are repeated less often than another. */
static bw_status keep_contenders(fmpz_poly_t contenders, const fmpz_poly_t polynomial,
                                 bw_context *context)
{
    const slong order = fmpz_poly_degree(polynomial);
    BWI_TRY(bwi_admit(context,
                      bwi_dominant_find_cost(order, bwi_graeffe_loss(order), context->threads),
                      "isolating the largest root"));
    BWI_TEMPORARY(fmpz_poly_factor, units);
    fmpz_poly_set(contenders, polynomial);
    bwi_remove_cyclotomic(units, contenders, 0);
    if (contenders->length > 1)
        return BW_OK;
    slong most = 0;
    for (slong i = 0; i < units->num; i++)
        most = FLINT_MAX(most, units->exp[i]);
    for (slong i = 0; i < units->num; i++)
        if (units->exp[i] == most)
            fmpz_poly_mul(contenders, contenders, units->p + i);
    fmpz_poly_pow(contenders, contenders, (ulong)most);
    return BW_OK;
}

static bw_status study_class(bwi_asymptotics *growth, const bwi_linear_recurrence *part,
                             int64_t first, int64_t cycle, bw_context *context)
{
    bwi_leading_term *term = &growth->terms[(first % cycle + cycle) % cycle];
    BWI_TRY(bwi_progress(context, "studying the residue classes",
                         (double)growth->studied++ / (double)cycle));
    bool found = false;
    BWI_TEMPORARY(fmpz_poly, contenders);
    BWI_TRY(keep_contenders(contenders, part->polynomial, context));
    BWI_TRY(bwi_dominant_find(&term->dominant, &found, contenders, WORD_MAX, context));
    if (!found && growth->has_signs) {
        BWI_TRY(bwi_keep_leading_real_root(contenders, context));
        if (contenders->length > 1)
            BWI_TRY(bwi_dominant_find(&term->dominant, &found, contenders, WORD_MAX, context));
    }
    if (!found)
        return BWI_FAIL(context, BW_LIMIT,
                        "the growth cannot be certified: the largest roots are too close");
    return cut_constants(term, part, growth, first, context);
}

/* `part` holds the terms at first, first + stride, ... Splitting it by one prime at a time lets
 * classes share the early stages, where the order is highest. */
static bw_status study_classes(bwi_asymptotics *growth, const bwi_linear_recurrence *part,
                               int64_t first, int64_t stride, bw_context *context)
{
    if (bwi_recurrence_order(part) == 0)
        return BW_OK;
    if (part->cycle == 1 && part->preperiod == 0)
        return study_class(growth, part, first, stride, context);
    int64_t ways = part->cycle == 1 ? 1 : 2;
    while ((int64_t)part->cycle % ways != 0)
        ways++;
    BWI_LOCAL(bwi_linear_recurrence, smaller);
    for (int64_t skip = part->preperiod; skip < part->preperiod + ways; skip++) {
        BWI_TRY(bwi_recurrence_decimate(&smaller, part, (uint64_t)ways, (uint64_t)skip, context));
        BWI_TRY(study_classes(growth, &smaller, first + stride * skip, stride * ways, context));
    }
    return BW_OK;
}

/* ---- With signs: which classes to take ---- */

enum { TRIAL_STEPS = 128, MOST_CLASSES = 1 << 20 };

/* Makes *cycle a multiple of the strides at which the classes within `part` have a dominant root,
 * or 0 if one never will. That is so if a complex pair leads whose ratio is no root of unity. As
 * one, its order n would have phi(n) at most the degree (Isaacs), and would shorten every class
 * modulo n: so the search for that is complete. A negative root needs only one squaring after it.
 */
static bw_status find_cycle(uint64_t *cycle, const bwi_linear_recurrence *part, uint64_t stride,
                            bool is_squared, bw_context *context)
{
    const slong order = bwi_recurrence_order(part);
    *cycle *= stride / n_gcd(*cycle, stride);
    if (*cycle > MOST_CLASSES)
        return BWI_FAIL(context, BW_LIMIT, "the growth needs more than %d residue classes",
                        MOST_CLASSES);
    if (order == 0)
        return BW_OK;
    BWI_TEMPORARY(fmpz_poly, contenders);
    BWI_TRY(keep_contenders(contenders, part->polynomial, context));
    BWI_SCOPED(bwi_dominant_clear) bwi_dominant dominant = {0};
    bool found = false;
    BWI_TRY(bwi_dominant_find(&dominant, &found, contenders, TRIAL_STEPS, context));
    if (found)
        return BW_OK;
    if (is_squared) {
        BWI_TRY(bwi_keep_leading_real_root(contenders, context));
        *cycle *= contenders->length > 1;
        return BW_OK;
    }
    const double most = BWI_TOTIENT_RATIO * (double)order;
    const bwi_cost cost = {most * BWI_MASSEY_SECONDS * pow(2 * (double)order, 1.5),
                           64 * most * (double)order};
    BWI_TRY(bwi_admit(context, cost, "looking for roots that cancel"));
    BWI_LOCAL(bwi_term_index, zero);
    const uint64_t merging = bwi_recurrence_degeneracy(part, &zero, 1, (uint64_t)most);
    const uint64_t ways = FLINT_MAX(merging, 2);
    BWI_LOCAL(bwi_linear_recurrence, smaller);
    for (uint64_t skip = 0; skip < ways && *cycle != 0; skip++) {
        BWI_TRY(bwi_recurrence_decimate(&smaller, part, ways, (uint64_t)part->preperiod + skip,
                                        context));
        BWI_TRY(find_cycle(cycle, &smaller, stride * ways, merging == 1, context));
    }
    return BW_OK;
}

/* ---- All classes together ---- */

/* For two with the same number of digits. One that was cut is above one that was not. Of negative
 * ones it only tells whether they are equal. */
static int decimal_compare(const bwi_decimal *a, const bwi_decimal *b)
{
    if (mpz_sgn(a->significand) != 0 && mpz_sgn(b->significand) != 0 && a->exponent != b->exponent)
        return a->exponent < b->exponent ? -1 : 1;
    const int order = mpz_cmp(a->significand, b->significand);
    return order != 0 ? order : b->is_exact - a->is_exact;
}

static bool repeats_with(const bwi_asymptotics *growth, size_t modulus)
{
    for (size_t i = modulus; i < growth->cycle; i++) {
        const bwi_leading_term *a = &growth->terms[i - modulus];
        const bwi_leading_term *b = &growth->terms[i];
        if (a->power != b->power || decimal_compare(&a->base, &b->base) != 0 ||
            decimal_compare(&a->coefficient, &b->coefficient) != 0)
            return false;
    }
    return true;
}

static void summarise(bwi_asymptotics *growth)
{
    growth->modulus = 1;
    while (growth->cycle % growth->modulus != 0 || !repeats_with(growth, growth->modulus))
        growth->modulus++;
    for (size_t i = 0; i < growth->modulus; i++) {
        bwi_leading_term *term = &growth->terms[i];
        term->coefficient.text = bwi_decimal_text(&term->coefficient);
        term->base.text = bwi_decimal_text(&term->base);
        if (decimal_compare(&term->base, &growth->terms[growth->fastest].base) > 0)
            growth->fastest = i;
    }
}

bw_status bwi_asymptotics_init(bwi_asymptotics *growth, const bwi_rational_recurrence *sequence,
                               int64_t offset, uint64_t digits, bw_context *context)
{
    *growth =
        (bwi_asymptotics){.has_signs = sequence->has_signs, .offset = offset, .digits = digits};
    fmpz_poly_init(growth->polynomial);
    fmpz_poly_set(growth->polynomial, sequence->integers.polynomial);
    fmpz_init_set(growth->first, sequence->first);
    fmpz_init_set(growth->step, sequence->step);
    bwi_linear_recurrence view = sequence->integers;
    if (sequence->has_signs) {
        view.cycle = 1;
        BWI_TRY(find_cycle(&view.cycle, &sequence->integers, 1, false, context));
    }
    const double cycle = fmax(1, (double)view.cycle);
    const bwi_cost cost = {cycle * BWI_CLASS_SECONDS, cycle * ((double)sizeof(bwi_leading_term) +
                                                               BYTES_PER_DIGIT * (double)digits)};
    BWI_TRY(bwi_admit(context, cost, "finding the growth"));
    growth->cycle = (size_t)cycle;
    growth->terms = bwi_new(growth->cycle, sizeof *growth->terms);
    for (size_t i = 0; i < growth->cycle; i++) {
        bwi_leading_term *term = &growth->terms[i];
        mpz_inits(term->coefficient.significand, term->base.significand, NULL);
        term->coefficient.is_exact = term->base.is_exact = true;
    }
    BWI_TRY(view.cycle == 0 ? bwi_cut_modulus(&growth->terms->base, growth->polynomial,
                                              growth->step, digits, context)
                            : study_classes(growth, &view, offset, 1, context));
    summarise(growth);
    growth->modulus *= view.cycle != 0;
    return BW_OK;
}

void bwi_asymptotics_clear(bwi_asymptotics *growth)
{
    for (size_t i = 0; i < growth->cycle; i++) {
        bwi_leading_term *term = &growth->terms[i];
        mpz_clears(term->coefficient.significand, term->base.significand, NULL);
        bwi_free(term->coefficient.text);
        bwi_free(term->base.text);
        bwi_dominant_clear(&term->dominant);
    }
    bwi_free(growth->terms);
    fmpz_poly_clear(growth->polynomial);
    fmpz_clear(growth->first);
    fmpz_clear(growth->step);
}

static bool may_be_largest(const bwi_asymptotics *growth, const bwi_leading_term *term)
{
    return decimal_compare(&term->base, &growth->terms[growth->fastest].base) == 0;
}

/* Times the step, here and below. */
static bw_status largest_base(arb_t largest, bwi_asymptotics *growth, slong accuracy,
                              bw_context *context)
{
    if (growth->modulus == 0)
        return bwi_largest_modulus(largest, growth->polynomial, (double)accuracy, context);
    BWI_TEMPORARY(arb, base);
    arb_zero(largest);
    for (size_t i = 0; i < growth->cycle; i++) {
        bwi_leading_term *term = &growth->terms[i];
        if (may_be_largest(growth, term)) {
            BWI_TRY(bwi_dominant_base(base, &term->dominant, growth->cycle, accuracy, context));
            arb_max(largest, largest, base, accuracy);
        }
    }
    return BW_OK;
}

/* Only without signs need the largest base be a root of the sequence's own polynomial. */
static bw_status annihilate_base(fmpz_poly_t annihilator, const bwi_asymptotics *growth,
                                 bw_context *context)
{
    if (growth->modulus == 0)
        return bwi_modulus_annihilator(annihilator, growth->polynomial, context);
    fmpz_poly_set(annihilator, growth->polynomial);
    if (!growth->has_signs)
        return BW_OK;
    fmpz_poly_one(annihilator);
    for (size_t i = 0; i < growth->cycle; i++)
        if (may_be_largest(growth, &growth->terms[i]))
            fmpz_poly_lcm(annihilator, annihilator, growth->terms[i].dominant.simple);
    fmpz_poly_inflate(annihilator, annihilator, growth->cycle);
    return BW_OK;
}

bw_status bwi_asymptotics_minimal_polynomial(fmpz_poly_t minimal, bwi_asymptotics *growth,
                                             bw_context *context)
{
    const bwi_leading_term *fastest = &growth->terms[growth->fastest];
    if (mpz_sgn(fastest->base.significand) == 0) {
        fmpz_poly_zero(minimal);
        fmpz_poly_set_coeff_ui(minimal, 1, 1);
        return BW_OK;
    }
    BWI_TEMPORARY(fmpz_poly, annihilator);
    BWI_TEMPORARY(fmpz_poly_factor, factors);
    BWI_TRY(annihilate_base(annihilator, growth, context));
    BWI_TRY(bwi_polynomial_factors(factors, annihilator, growth->cycle, context));
    /* The base is a root of exactly one factor, so narrowing it rules out the others in the end. */
    BWI_TEMPORARY(arb, base);
    slong found = -1;
    for (slong accuracy = FLINT_MAX(fastest->dominant.guard, FLINT_BITS); found < 0;
         accuracy *= 2) {
        BWI_TRY(largest_base(base, growth, accuracy, context));
        found = bwi_vanishing_factor(factors, base, accuracy);
    }
    BWI_TEMPORARY(fmpz_poly, scaling);
    fmpz_poly_set_coeff_fmpz(scaling, 1, growth->step);
    fmpz_poly_compose(minimal, factors->p + found, scaling);
    fmpz_poly_primitive_part(minimal, minimal);
    return BW_OK;
}
