/* If a(k) is not 0 modulo p^e, its valuation is that of its residue. Two things keep it 0 for every
 * e within reach: roots that cancel on the class of k, and roots that are all multiples of p. The
 * first is met by passing to that class, and the second by dividing a(j) by p^(slope j). */
#include "recurrence/exact/term.h"
#include "recurrence/modular/residues.h"
#include "recurrence/tuning.h"

/* A class may not settle it, so unless forced, taking one gets far less than the usual time. */
static const double CLASS_SECONDS = 60;

/* Classes are tried modulo up to this many times the order, for up to this long. */
static const double DEGENERACY_PER_ORDER = 6, DEGENERACY_SECONDS = 0.1;

/* The term wanted is term floor(k / stride) of `part`. */
typedef struct {
    bwi_linear_recurrence *part;
    const bwi_term_index *k;
    uint64_t stride;
    const fmpz *prime;
    bw_context *context;
} search;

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

/* Turns a(j) into a(j) / p^(slope j + offset) past the pre-period, and into 0 before it. Its
 * polynomial stays monic over the integers. Gives the largest offset that keeps the first terms,
 * and so all of them, integers. */
static slong divide_roots(bwi_linear_recurrence *sequence, const fmpz_t prime, slong slope)
{
    const slong degree = bwi_recurrence_order(sequence);
    const slong count = sequence->preperiod + degree;
    for (slong i = 0; i < degree; i++)
        scale(sequence->polynomial->coeffs + i, prime, -slope * (degree - i));
    _fmpz_vec_zero(sequence->terms, sequence->preperiod);
    slong offset = WORD_MAX;
    for (slong j = 0; j < count; j++)
        if (!fmpz_is_zero(sequence->terms + j))
            offset = FLINT_MIN(offset, valuation_of(sequence->terms + j, prime) - slope * j);
    for (slong j = sequence->preperiod; j < count; j++)
        scale(sequence->terms + j, prime, -(slope * j + offset));
    return offset;
}

/* Narrows the sequence to the class of the wanted term modulo `every`. */
static bw_status pass_to_class(search *s, const bwi_linear_recurrence *sequence, uint64_t every)
{
    bw_context *context = s->context;
    if (every > (uint64_t)INT64_MAX / s->stride)
        return BWI_FAIL(context, BW_LIMIT,
                        "the valuation depends on a class of k modulo more than 2^63");
    const uint64_t first = bwi_index_residue_word(s->k, s->stride * every) / s->stride;
    s->stride *= every;
    const double allowed = context->max_seconds;
    context->max_seconds = isfinite(allowed) ? fmin(allowed, CLASS_SECONDS) : allowed;
    const bw_status status = bwi_recurrence_decimate(s->part, sequence, every, first, context);
    context->max_seconds = allowed;
    return status;
}

/* Settles a term that the part holds, or that lies past its end. */
static void look_up(bwi_valuation *valuation, const search *s)
{
    const slong order = bwi_recurrence_order(s->part);
    BWI_TEMPORARY(mpz, index);
    mpz_fdiv_q_ui(index, s->k->value, s->stride);
    const bool is_held = !s->k->is_power && mpz_cmp_si(index, s->part->preperiod + order) < 0;
    const fmpz *term = is_held ? s->part->terms + mpz_get_ui(index) : NULL;
    valuation->is_certain = is_held || order == 0;
    if (is_held && !fmpz_is_zero(term))
        mpz_set_si(valuation->exponent, valuation_of(term, s->prime));
    else
        valuation->is_infinite = valuation->is_certain;
}

/* Whether the term wanted is certainly smaller than the modulus. A step multiplies the largest term
 * so far by at most d times the largest coefficient. */
static bool is_below(const search *s, const mpz_t modulus)
{
    const slong order = bwi_recurrence_order(s->part);
    const double first_bits =
        fabs((double)_fmpz_vec_max_bits(s->part->terms, s->part->preperiod + order));
    const double step_bits = (double)bwi_height(s->part->polynomial) + log2((double)order + 1);
    const double steps = bwi_index_estimate(s->k) / (double)s->stride + 1;
    return first_bits + steps * step_bits + 1 < (double)mpz_sizeinbase(modulus, 2);
}

/* For a whole slope, and a term past those that the part holds. */
static bw_status try_scaled(bwi_valuation *valuation, search *s, ulong slope, const mpz_t power)
{
    if (slope > 0 && s->k->is_power)
        return BWI_FAIL(
            s->context, BW_LIMIT,
            "the valuation grows in proportion to k, so it is too large to write out, as k is");
    const slong offset = divide_roots(s->part, s->prime, (slong)slope);
    BWI_SCOPED(bwi_residues_clear) bwi_residues *residues = NULL;
    BWI_TRY(bwi_residues_from_recurrence(&residues, s->part, power, NULL, s->context));
    BWI_TEMPORARY(mpz, value);
    BWI_TRY(bwi_residues_term(value, residues, s->k, s->stride, s->context));
    bwi_valuation_read(valuation, value);
    if (valuation->is_certain) {
        mpz_fdiv_q_ui(value, s->k->value, s->stride);
        mpz_addmul_ui(valuation->exponent, value, slope);
        mpz_set_si(value, offset);
        mpz_add(valuation->exponent, valuation->exponent, value);
    } else {
        valuation->is_certain = valuation->is_infinite = is_below(s, power);
    }
    return BW_OK;
}

static uint64_t longest_modulus(const bwi_linear_recurrence *sequence)
{
    const double order = (double)bwi_recurrence_order(sequence);
    const double trial_seconds = BWI_MASSEY_SECONDS * pow(2 * order, 1.5);
    return (uint64_t)fmin(DEGENERACY_PER_ORDER * (order + 1),
                          2 + DEGENERACY_SECONDS / trial_seconds);
}

/* Each round shortens the recurrence or makes the slope whole. A slope that is whole stays so until
 * the recurrence next shortens, and the stride at least doubles each round: so this ends. */
bw_status bwi_recurrence_valuation(bwi_valuation *valuation,
                                   const bwi_linear_recurrence *recurrence, const bwi_term_index *k,
                                   const mpz_t power, bw_context *context)
{
    BWI_LOCAL(bwi_linear_recurrence, part);
    BWI_TEMPORARY(fmpz, prime);
    fmpz_set_mpz(prime, valuation->prime);
    search s = {.part = &part, .k = k, .stride = 1, .prime = prime, .context = context};
    for (uint64_t every = 1;; recurrence = &part) {
        BWI_TRY(pass_to_class(&s, recurrence, every));
        look_up(valuation, &s);
        if (valuation->is_certain)
            return BW_OK;
        BWI_TRY(bwi_progress(context, "looking for roots that cancel", 0));
        every = bwi_recurrence_degeneracy(&part, k, s.stride, longest_modulus(&part));
        if (every > 1)
            continue;
        ulong slope = 0;
        least_slope(&slope, &every, part.polynomial, prime);
        if (every == 1)
            return try_scaled(valuation, &s, slope, power);
    }
}
