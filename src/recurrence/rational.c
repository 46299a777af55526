/* Recurrences over the fractions, scaled to integers by the least powers that can be found. */
#include "arith/factor.h"
#include "recurrence/recurrence.h"
#include "recurrence/tuning.h"

static const char WORK[] = "clearing the recurrence's denominators";

void bwi_rational_recurrence_init(bwi_rational_recurrence *sequence)
{
    *sequence = (bwi_rational_recurrence){.first = {1}, .step = {1}};
    bwi_linear_recurrence_init(&sequence->integers);
}

void bwi_rational_recurrence_clear(bwi_rational_recurrence *sequence)
{
    bwi_linear_recurrence_clear(&sequence->integers);
    fmpz_clear(sequence->first);
    fmpz_clear(sequence->step);
}

/* Multiplies the step by a number whose `degree`-th power is a multiple of `lacking`: the least,
 * unless a factor that cannot be split is no perfect power. */
static void multiply_by_root(fmpz_t step, const fmpz_t lacking, ulong degree)
{
    BWI_LOCAL(bwi_factors, factors, NULL, BWI_FACTOR_QUICK, NULL);
    (void)bwi_factors_multiply(&factors, lacking, BWI_FACTOR_QUICK, NULL);
    BWI_TEMPORARY(fmpz, root);
    ulong exponent = 1;
    for (int more = 0; !fmpz_is_one(factors.cofactor) &&
                       (more = fmpz_is_perfect_power(root, factors.cofactor)) > 1;) {
        fmpz_swap(root, factors.cofactor);
        exponent *= (ulong)more;
    }
    _fmpz_factor_append(factors.primes, factors.cofactor, exponent);
    for (slong i = 0; i < factors.primes->num; i++) {
        fmpz_pow_ui(root, factors.primes->p + i, (factors.primes->exp[i] + degree - 1) / degree);
        fmpz_mul(step, step, root);
    }
}

/* The power step^i has to clear the denominator of the coefficient of a(n - i). */
static void choose_step(fmpz_t step, const bwi_given_recurrence *given)
{
    BWI_TEMPORARY(fmpz, lacking);
    fmpz_one(step);
    for (size_t i = 1; i <= given->order; i++) {
        const fmpz *denominator = fmpq_denref(given->signature + i - 1);
        if (fmpz_is_one(denominator))
            continue;
        fmpz_powm_ui(lacking, step, i, denominator);
        fmpz_gcd(lacking, lacking, denominator);
        fmpz_divexact(lacking, denominator, lacking);
        if (i == 1)
            fmpz_set(step, lacking);
        else if (!fmpz_is_one(lacking))
            multiply_by_root(step, lacking, i);
    }
}

/* Sets integers[i] to values[i] step^i `common`, and that to the least number that allows it. */
static void clear_denominators(fmpz *integers, fmpz_t common, const fmpq *values, slong count,
                               const fmpz_t step)
{
    fmpq *scaled = _fmpq_vec_init(count + 1);
    BWI_TEMPORARY(fmpz, power);
    fmpz_one(power);
    for (slong i = 0; i < count; i++) {
        fmpq_mul_fmpz(scaled + i, values + i, power);
        fmpz_mul(power, power, step);
    }
    _fmpq_vec_get_fmpz_vec_fmpz(integers, common, scaled, count);
    _fmpq_vec_clear(scaled, count + 1);
}

/* For a step that clears the signature. */
static void set_scaled(bwi_rational_recurrence *sequence, const bwi_given_recurrence *given,
                       bool is_shortest)
{
    const slong order = (slong)given->order;
    BWI_TEMPORARY(bwi_fmpz_vec, terms, (slong)given->count);
    BWI_TEMPORARY(fmpz_poly, annihilator);
    fmpz_poly_set_coeff_ui(annihilator, order, 1);
    clear_denominators(terms->at, sequence->first, given->signature, order, sequence->step);
    fmpz_divexact(sequence->first, sequence->step, sequence->first);
    for (slong i = 0; i < order; i++)
        fmpz_submul(annihilator->coeffs + order - 1 - i, terms->at + i, sequence->first);
    clear_denominators(terms->at, sequence->first, given->initial, terms->length, sequence->step);
    (is_shortest ? bwi_recurrence_set_shortest : bwi_recurrence_set)(
        &sequence->integers, annihilator, terms->length - order, terms->at);
}

/* Sets values[i] to integers[i] over `first` step^i. */
static void set_fractions(fmpq *values, const fmpz *integers, slong count, const fmpz_t first,
                          const fmpz_t step)
{
    BWI_TEMPORARY(fmpz, denominator);
    fmpz_set(denominator, first);
    for (slong i = 0; i < count; i++) {
        fmpq_set_fmpz_frac(values + i, integers + i, denominator);
        fmpz_mul(denominator, denominator, step);
    }
}

/* For so many numbers of up to so many bits, each of which takes a gcd. */
static bwi_cost scaling_cost(double count, double bits)
{
    return (bwi_cost){bits > BWI_MAX_BITS ? INFINITY : 8 * count * bwi_gmp_seconds(bits, bits),
                      count * (bits / 4 + 4 * BWI_HEAP_BLOCK_BYTES)};
}

/* Both steps clear the signature, so their greatest common divisor does. */
static void reduce(bwi_rational_recurrence *sequence)
{
    if (fmpz_is_one(sequence->step) && fmpz_is_one(sequence->first))
        return;
    const bwi_linear_recurrence *integers = &sequence->integers;
    const slong order = bwi_recurrence_order(integers);
    const slong count = bwi_recurrence_length(integers);
    bwi_given_recurrence *given = bwi_given_new((size_t)order, (size_t)count);
    BWI_TEMPORARY(bwi_fmpz_vec, signature, order);
    for (slong i = 0; i < order; i++)
        fmpz_neg(signature->at + i, integers->polynomial->coeffs + order - 1 - i);
    set_fractions(given->signature, signature->at, order, sequence->step, sequence->step);
    set_fractions(given->initial, integers->terms, count, sequence->first, sequence->step);
    BWI_TEMPORARY(fmpz, step);
    choose_step(step, given);
    fmpz_gcd(sequence->step, sequence->step, step);
    set_scaled(sequence, given, true);
    bwi_given_free(given);
}

bw_status bwi_rational_find(bwi_rational_recurrence *sequence, bwi_table_plan plan,
                            bw_context *context)
{
    const bwi_system *system = plan.layout.system;
    BWI_TRY(bwi_recurrence_find(&sequence->integers, plan, context));
    bwi_system_denominators(sequence->first, sequence->step, system);
    sequence->has_signs =
        (system->weights != NULL && system->weights->has_negative) ||
        (system->start_values != NULL && bwi_has_negative(system->start_values, system->states));
    reduce(sequence);
    return BW_OK;
}

/* Besides the scaling: a gcd modulo a prime, and a test of each term that is beyond the order. */
static bwi_cost given_cost(const bwi_given_recurrence *given, const fmpz_t step)
{
    const double order = (double)given->order;
    const double count = (double)given->count;
    BWI_TEMPORARY(fmpz, first);
    fmpz_one(first);
    bwi_common_denominator(first, given->initial, given->count);
    const double bits = count * fmpz_dlog(step) / M_LN2 + (double)fmpz_bits(first);
    const double product = bwi_gmp_seconds(bits, FLINT_BITS);
    return (bwi_cost){(order + count) * 8 * product + (count - order) * order * product +
                          BWI_MASSEY_SECONDS * order * pow(log2(order + 2), 2),
                      scaling_cost(order + count, bits).bytes};
}

bwi_cost bwi_rational_given_cost(const bwi_given_recurrence *given)
{
    BWI_TEMPORARY(fmpz, step);
    choose_step(step, given);
    return given_cost(given, step);
}

/* With no negative number the companion matrix has one component, whose period is the stride. */
bw_status bwi_rational_from_given(bwi_rational_recurrence *sequence,
                                  const bwi_given_recurrence *given, bw_context *context)
{
    choose_step(sequence->step, given);
    BWI_TRY(bwi_admit(context, given_cost(given, sequence->step), WORK));
    BWI_TRY(bwi_progress(context, WORK, 0));
    set_scaled(sequence, given, false);
    if ((size_t)bwi_recurrence_order(&sequence->integers) < given->order)
        reduce(sequence);
    uint64_t cycle = 0;
    for (size_t i = 0; i < given->order; i++)
        cycle = fmpq_is_zero(given->signature + i) ? cycle : n_gcd(cycle, i + 1);
    sequence->integers.cycle = FLINT_MAX(cycle, 1);
    sequence->has_signs = bwi_has_negative(given->signature, given->order) ||
                          bwi_has_negative(given->initial, given->count);
    return BW_OK;
}

bw_status bwi_rational_rescale(bwi_rational_recurrence *part,
                               const bwi_rational_recurrence *sequence, uint64_t every,
                               uint64_t first, bw_context *context)
{
    const double count = (double)bwi_recurrence_length(&part->integers);
    const double bits = bwi_rational_step_bits(sequence, (double)first + (double)every * count);
    if (count == 0)
        first = every = 0;
    else if (bits > 0)
        BWI_TRY(bwi_admit(context, scaling_cost(2 * count, bits), WORK));
    BWI_TEMPORARY(fmpz, power);
    fmpz_pow_ui(power, sequence->step, first);
    fmpz_mul(part->first, sequence->first, power);
    fmpz_pow_ui(part->step, sequence->step, every);
    part->has_signs = sequence->has_signs;
    reduce(part);
    return BW_OK;
}

void bwi_rational_scale(bwi_scale *scale, const bwi_rational_recurrence *sequence, const mpz_t n,
                        mpz_srcptr stride)
{
    if (!fmpz_is_one(sequence->first))
        bwi_scale_divide(scale, sequence->first, NULL, NULL);
    if (!fmpz_is_one(sequence->step))
        bwi_scale_divide(scale, sequence->step, n, stride);
}
