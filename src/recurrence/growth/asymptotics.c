#include "recurrence/growth/asymptotics.h"

#include "base/context.h"
#include "base/memory.h"
#include "recurrence/factors.h"
#include "recurrence/tuning.h"

/* A class keeps three numbers in binary, and its caller two as text. */
static const double BYTES_PER_DIGIT = 3.5;

/* Let b(j) = a(first + h j) have the dominant root s = r^h, of multiplicity m. The pole of N / P
 * there gives b(j) ~ m N(s) / P^(m)(s) j^(m - 1) s^(j - m + 1). In terms of n = first + h j, the
 * coefficient is m N(s) / (h^(m - 1) P^(m)(s)) times r^-(first + h (m - 1)). */
static bw_status cut_constants(bwi_leading_term *term, const bwi_linear_recurrence *part,
                               uint64_t stride, int64_t first, uint64_t digits, bw_context *context)
{
    fmpz_poly_t above;
    fmpz_poly_t below;
    fmpz_poly_init(above);
    fmpz_poly_init(below);
    fmpz_poly_one(above);
    bwi_root_ratio ratio = {&term->dominant, stride, above, above, 1};
    bw_status status = bwi_decimal_cut(&term->base, ratio, digits, context);
    if (status == BW_OK) {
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
        status = bwi_decimal_cut(&term->coefficient, ratio, digits, context);
    }
    fmpz_poly_clear(above);
    fmpz_poly_clear(below);
    return status;
}

typedef struct {
    bwi_asymptotics *growth;
    uint64_t digits;
    size_t classes_done;
} survey;

static bw_status study_class(survey *s, const bwi_linear_recurrence *part, int64_t first,
                             int64_t cycle, bw_context *context)
{
    bwi_leading_term *term = &s->growth->terms[(first % cycle + cycle) % cycle];
    BWI_TRY(bwi_progress(context, "studying the residue classes",
                         (double)s->classes_done++ / (double)cycle));
    bool found = false;
    BWI_TRY(bwi_dominant_find(&term->dominant, &found, part->polynomial, WORD_MAX, context));
    if (!found)
        return BWI_FAIL(context, BW_LIMIT,
                        "the growth cannot be certified: the largest roots are too close");
    return cut_constants(term, part, (uint64_t)cycle, first, s->digits, context);
}

/* `part` holds the terms at first, first + stride, ... Splitting it by one prime at a time lets
 * classes share the early stages, where the order is highest. */
static bw_status study_classes(survey *s, const bwi_linear_recurrence *part, int64_t first,
                               int64_t stride, bw_context *context)
{
    if (bwi_recurrence_order(part) == 0)
        return BW_OK;
    if (part->cycle == 1 && part->preperiod == 0)
        return study_class(s, part, first, stride, context);
    int64_t ways = part->cycle == 1 ? 1 : 2;
    while ((int64_t)part->cycle % ways != 0)
        ways++;
    bwi_linear_recurrence smaller;
    bwi_recurrence_init(&smaller);
    bw_status status = BW_OK;
    for (int64_t skip = part->preperiod; skip < part->preperiod + ways && status == BW_OK; skip++) {
        status = bwi_recurrence_decimate(&smaller, part, (uint64_t)ways, (uint64_t)skip, context);
        if (status == BW_OK)
            status = study_classes(s, &smaller, first + stride * skip, stride * ways, context);
    }
    bwi_recurrence_clear(&smaller);
    return status;
}

static bool repeats_with(const bwi_asymptotics *growth, size_t modulus)
{
    for (size_t i = modulus; i < growth->cycle; i++) {
        const bwi_leading_term *a = &growth->terms[i - modulus];
        const bwi_leading_term *b = &growth->terms[i];
        if (a->power != b->power || bwi_decimal_compare(&a->base, &b->base) != 0 ||
            bwi_decimal_compare(&a->coefficient, &b->coefficient) != 0)
            return false;
    }
    return true;
}

static void compare_classes(bwi_asymptotics *growth)
{
    growth->modulus = 1;
    while (growth->cycle % growth->modulus != 0 || !repeats_with(growth, growth->modulus))
        growth->modulus++;
    for (size_t i = 1; i < growth->modulus; i++)
        if (bwi_decimal_compare(&growth->terms[i].base, &growth->terms[growth->fastest].base) > 0)
            growth->fastest = i;
}

bw_status bwi_asymptotics_init(bwi_asymptotics *growth, const bwi_linear_recurrence *sequence,
                               int64_t offset, uint64_t digits, bw_context *context)
{
    *growth = (bwi_asymptotics){0};
    fmpz_poly_init(growth->polynomial);
    fmpz_poly_set(growth->polynomial, sequence->polynomial);
    const double cycle = (double)sequence->cycle;
    const bwi_cost cost = {cycle * BWI_CLASS_SECONDS, cycle * ((double)sizeof(bwi_leading_term) +
                                                               BYTES_PER_DIGIT * (double)digits)};
    BWI_TRY(bwi_admit(context, cost, "finding the growth"));
    growth->cycle = sequence->cycle;
    growth->terms = bwi_new(growth->cycle, sizeof *growth->terms);
    for (size_t i = 0; i < growth->cycle; i++) {
        bwi_decimal_init(&growth->terms[i].coefficient);
        bwi_decimal_init(&growth->terms[i].base);
        bwi_dominant_init(&growth->terms[i].dominant);
    }
    survey s = {.growth = growth, .digits = digits};
    BWI_TRY(study_classes(&s, sequence, offset, 1, context));
    compare_classes(growth);
    return BW_OK;
}

void bwi_asymptotics_clear(bwi_asymptotics *growth)
{
    for (size_t i = 0; i < growth->cycle; i++) {
        bwi_decimal_clear(&growth->terms[i].coefficient);
        bwi_decimal_clear(&growth->terms[i].base);
        bwi_dominant_clear(&growth->terms[i].dominant);
    }
    bwi_free(growth->terms);
    fmpz_poly_clear(growth->polynomial);
}

static bw_status largest_base(arb_t largest, bwi_asymptotics *growth, slong accuracy,
                              bw_context *context)
{
    arb_t base;
    arb_init(base);
    arb_zero(largest);
    bw_status status = BW_OK;
    for (size_t i = 0; i < growth->cycle && status == BW_OK; i++) {
        bwi_leading_term *term = &growth->terms[i];
        if (bwi_decimal_compare(&term->base, &growth->terms[growth->fastest].base) == 0) {
            status = bwi_dominant_base(base, &term->dominant, growth->cycle, accuracy, context);
            arb_max(largest, largest, base, accuracy);
        }
    }
    arb_clear(base);
    return status;
}

/* The base is a root of exactly one factor, so narrowing it rules out the others in the end. */
static bw_status pick_factor(fmpz_poly_t minimal, const fmpz_poly_factor_t factors,
                             bwi_asymptotics *growth, bw_context *context)
{
    arb_t base;
    arb_t value;
    arb_init(base);
    arb_init(value);
    bw_status status = BW_OK;
    slong accuracy = growth->terms[growth->fastest].dominant.guard;
    for (slong candidates = 2; candidates > 1 && status == BW_OK; accuracy *= 2) {
        status = largest_base(base, growth, accuracy, context);
        candidates = 0;
        for (slong i = 0; i < factors->num; i++) {
            arb_fmpz_poly_evaluate_arb(value, factors->p + i, base, accuracy);
            if (arb_contains_zero(value)) {
                candidates++;
                fmpz_poly_set(minimal, factors->p + i);
            }
        }
    }
    arb_clear(base);
    arb_clear(value);
    return status;
}

bw_status bwi_asymptotics_minimal_polynomial(fmpz_poly_t minimal, bwi_asymptotics *growth,
                                             bw_context *context)
{
    const bwi_decimal *base = &growth->terms[growth->fastest].base;
    if (mpz_sgn(base->significand) == 0) {
        fmpz_poly_zero(minimal);
        fmpz_poly_set_coeff_ui(minimal, 1, 1);
        return BW_OK;
    }
    fmpz_poly_factor_t factors;
    fmpz_poly_factor_init(factors);
    bw_status status = bwi_polynomial_factors(factors, growth->polynomial, growth->cycle, context);
    if (status == BW_OK)
        status = pick_factor(minimal, factors, growth, context);
    fmpz_poly_factor_clear(factors);
    return status;
}
