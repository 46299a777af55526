/* If a(k) is not 0 modulo p^e, its valuation is that of its residue. Two things keep it 0 for every
 * e within reach: roots that cancel on the class of k, and roots that are all multiples of p. The
 * first is met by passing to that class, and the second by dividing a(j) by p^(slope j). */
#include "recurrence/exact/term.h"
#include "recurrence/modular/residues.h"

/* A class may not settle it, so unless forced, taking one gets far less than the usual time. */
static const double CLASS_SECONDS = 60;

static slong valuation_of(const fmpz_t value, const fmpz_t prime)
{
    BWI_TEMPORARY(fmpz, rest);
    return fmpz_remove(rest, value, prime);
}

/* The least valuation of a root, in lowest terms: by the Newton polygon, the least of
 * v(P_i) / (d - i). */
static void least_slope(ulong *rise, ulong *run, const fmpz_poly_t polynomial, const fmpz_t prime)
{
    const slong degree = fmpz_poly_degree(polynomial);
    *rise = (ulong)valuation_of(polynomial->coeffs, prime);
    *run = (ulong)degree;
    for (slong i = 1; i < degree; i++) {
        if (fmpz_is_zero(polynomial->coeffs + i))
            continue;
        const ulong height = (ulong)valuation_of(polynomial->coeffs + i, prime);
        if (height * *run < *rise * (ulong)(degree - i)) {
            *rise = height;
            *run = (ulong)(degree - i);
        }
    }
    const ulong common = n_gcd(*rise, *run);
    *rise /= common;
    *run /= common;
}

/* Multiplies by p^exponent, which may be negative if the result is an integer. */
static void scale(fmpz_t value, const fmpz_t prime, slong exponent)
{
    BWI_TEMPORARY(fmpz, power);
    fmpz_pow_ui(power, prime, (ulong)FLINT_ABS(exponent));
    (exponent < 0 ? fmpz_divexact : fmpz_mul)(value, value, power);
}

/* Turns a(j) into a(j) / p^(slope j + offset). Its polynomial stays monic over the integers. Gives
 * the largest offset that keeps the first terms, and so all of them, integers. */
static slong divide_roots(bwi_linear_recurrence *sequence, const fmpz_t prime, slong slope)
{
    const slong degree = bwi_recurrence_order(sequence);
    for (slong i = 0; i < degree; i++)
        scale(sequence->polynomial->coeffs + i, prime, -slope * (degree - i));
    slong offset = WORD_MAX;
    for (slong j = 0; j < degree; j++)
        if (!fmpz_is_zero(sequence->terms + j))
            offset = FLINT_MIN(offset, valuation_of(sequence->terms + j, prime) - slope * j);
    for (slong j = 0; j < degree; j++)
        scale(sequence->terms + j, prime, -(slope * j + offset));
    return offset;
}

/* Settles term floor(k / stride) if the sequence holds it, or has ended. */
static void look_up(bwi_valuation *valuation, const bwi_rational_recurrence *sequence,
                    const bwi_term_index *k, uint64_t stride, const fmpz_t prime)
{
    const bwi_linear_recurrence *integers = &sequence->integers;
    const uint64_t n = bwi_index_word(k) / stride;
    const bool is_held =
        bwi_index_word(k) != BWI_UNLIMITED && n < (uint64_t)bwi_recurrence_length(integers);
    valuation->is_certain = is_held || bwi_recurrence_order(integers) == 0;
    if (is_held && !fmpz_is_zero(integers->terms + n))
        mpz_set_si(valuation->exponent, valuation_of(integers->terms + n, prime) -
                                            valuation_of(sequence->first, prime) -
                                            (slong)n * valuation_of(sequence->step, prime));
    else
        valuation->is_infinite = valuation->is_certain;
}

/* Whether the term's integer is certainly smaller in size than the modulus. A step multiplies the
 * largest so far by at most d times the largest coefficient. */
static bool is_below(const bwi_term_class *term, const mpz_t modulus)
{
    const bwi_linear_recurrence *part = &term->part.integers;
    const slong order = bwi_recurrence_order(part);
    const double first_bits = fabs((double)_fmpz_vec_max_bits(part->terms, order));
    const double step_bits = (double)bwi_height(part->polynomial) + log2((double)order + 1);
    const double steps = bwi_index_estimate(&term->k) / (double)term->stride + 1;
    return first_bits + steps * step_bits + 1 < (double)mpz_sizeinbase(modulus, 2);
}

/* For a whole slope, and a term past those that the part holds. */
static bw_status try_scaled(bwi_valuation *valuation, bwi_term_class *term, const fmpz_t prime,
                            slong slope, const mpz_t power, bw_context *context)
{
    bwi_rational_recurrence *part = &term->part;
    const slong gain = slope - valuation_of(part->step, prime);
    if (gain != 0 && term->k.is_power)
        return BWI_FAIL(
            context, BW_LIMIT,
            "the valuation grows in proportion to k, so it is too large to write out, as k is");
    const slong offset = divide_roots(&part->integers, prime, slope);
    BWI_SCOPED(bwi_residues_clear) bwi_residues *residues = NULL;
    BWI_TRY(bwi_residues_from_recurrence(&residues, &part->integers, power, NULL, context));
    BWI_TEMPORARY(mpz, value);
    BWI_TRY(bwi_residues_term(value, residues, &term->k, term->stride, context));
    bwi_valuation_read(valuation, value);
    if (valuation->is_certain) {
        mpz_fdiv_q_ui(value, term->k.value, term->stride);
        mpz_mul_si(value, value, gain);
        mpz_add(valuation->exponent, valuation->exponent, value);
        mpz_set_si(value, offset - valuation_of(part->first, prime));
        mpz_add(valuation->exponent, valuation->exponent, value);
    } else {
        valuation->is_certain = valuation->is_infinite = is_below(term, power);
    }
    return BW_OK;
}

/* Narrows the class until its slope is whole, or it ends. A slope that is whole stays so until the
 * recurrence next shortens, and the stride at least doubles each round: so this ends. */
static bw_status find_slope(ulong *slope, bwi_term_class *term, const fmpz_t prime,
                            bw_context *context)
{
    for (ulong every = 0; every != 1;) {
        BWI_TRY(bwi_term_class_merge(term, context));
        if (bwi_term_class_order(term) == 0)
            break;
        least_slope(slope, &every, term->part.integers.polynomial, prime);
        if (every > 1)
            BWI_TRY(bwi_term_class_narrow(term, every, context));
    }
    return BW_OK;
}

bw_status bwi_recurrence_valuation(bwi_valuation *valuation,
                                   const bwi_rational_recurrence *sequence, const bwi_term_index *k,
                                   const mpz_t power, bw_context *context)
{
    BWI_TEMPORARY(fmpz, prime);
    fmpz_set_mpz(prime, valuation->prime);
    look_up(valuation, sequence, k, 1, prime);
    if (valuation->is_certain)
        return BW_OK;
    BWI_TRY_LOCAL(bwi_term_class, term, sequence, k, 1, context);
    ulong slope = 0;
    const double allowed = context->max_seconds;
    context->max_seconds = isfinite(allowed) ? fmin(allowed, CLASS_SECONDS) : allowed;
    const bw_status status = find_slope(&slope, &term, prime, context);
    context->max_seconds = allowed;
    BWI_TRY(status);
    look_up(valuation, &term.part, &term.k, term.stride, prime);
    return valuation->is_certain
               ? BW_OK
               : try_scaled(valuation, &term, prime, (slong)slope, power, context);
}
