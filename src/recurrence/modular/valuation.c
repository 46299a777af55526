/* If a(k) is not 0 modulo p^e, its valuation is that of its residue. Two things keep it 0 for every
 * e within reach: roots that cancel on the class of k, and roots that are all multiples of p. The
 * first is met by passing to that class, and the second by dividing a(j) by p^(slope j). */
#include "recurrence/modular/valuation.h"

#include <math.h>

#include "arith/ring/kernels.h"
#include "base/context.h"
#include "recurrence/modular/degenerate.h"
#include "recurrence/modular/residue_class.h"
#include "recurrence/modular/tuning.h"

#include <flint/fmpz_vec.h>
#include <flint/ulong_extras.h>

/* The term wanted is term floor(k / stride) of the sequence, or if that is NULL, term k of the
 * system. */
typedef struct {
    const bwi_system *system;
    const bwi_linear_recurrence *sequence;
    const bwi_term_index *k;
    uint64_t stride;
    mpz_srcptr prime;
    ulong exponent; /* the highest that was tried */
    bool settled;
    bw_context *context;
} search;

/* The largest power that the fastest arithmetic holds. */
static ulong first_exponent(const mpz_t prime)
{
    return mpz_cmp_ui(prime, BWI_NARROW_MAX) > 0 ? 1 : n_flog(BWI_NARROW_MAX, mpz_get_ui(prime));
}

static bwi_cost trial_cost(const search *job, ulong exponent)
{
    mpz_t modulus;
    mpz_init(modulus);
    mpz_pow_ui(modulus, job->prime, exponent);
    bwi_cost setup = {0, 0};
    bwi_cost term;
    if (job->sequence == NULL) {
        setup = bwi_residues_from_system_cost(job->system, modulus);
        term =
            bwi_residues_term_cost(job->system->order_bound, job->system->period, modulus, job->k);
    } else {
        const slong order = job->sequence->preperiod + bwi_recurrence_order(job->sequence);
        term = bwi_residues_term_cost((uint64_t)order, 1, modulus, job->k);
    }
    mpz_clear(modulus);
    return (bwi_cost){setup.seconds + term.seconds, setup.bytes + term.bytes};
}

/* Whether the term wanted is certainly smaller than the modulus. A step multiplies the largest term
 * so far by at most d times the largest coefficient. */
static bool is_below(const search *job, const mpz_t modulus)
{
    const bwi_linear_recurrence *sequence = job->sequence;
    if (sequence == NULL)
        return false;
    const slong order = bwi_recurrence_order(sequence);
    const double first_bits =
        (double)FLINT_ABS(_fmpz_vec_max_bits(sequence->terms, sequence->preperiod + order));
    const double step_bits =
        (double)FLINT_ABS(fmpz_poly_max_bits(sequence->polynomial)) + log2((double)order + 1);
    const double steps = bwi_index_estimate(job->k) / (double)job->stride + 1;
    return first_bits + steps * step_bits + 1 < (double)mpz_sizeinbase(modulus, 2);
}

static bw_status try_power(mpz_t valuation, search *job, ulong exponent)
{
    mpz_t modulus, residue;
    mpz_inits(modulus, residue, NULL);
    mpz_pow_ui(modulus, job->prime, exponent);
    bwi_residues *residues = NULL;
    bw_status status =
        job->sequence == NULL
            ? bwi_residues_from_system(&residues, job->system, modulus, NULL, job->context)
            : bwi_residues_from_recurrence(&residues, job->sequence, modulus, NULL, job->context);
    if (status == BW_OK)
        status = bwi_residues_term_over(residue, residues, job->k, job->stride, job->context);
    job->exponent = exponent;
    job->settled = mpz_sgn(residue) != 0 || is_below(job, modulus);
    if (job->settled)
        mpz_set_si(valuation,
                   mpz_sgn(residue) == 0 ? -1 : (long)mpz_remove(residue, residue, job->prime));
    bwi_residues_free(residues);
    mpz_clears(modulus, residue, NULL);
    return status;
}

/* Doubles the exponent while a try costs at most `seconds`. */
static bw_status try_higher_powers(mpz_t valuation, search *job, double seconds)
{
    while (!job->settled &&
           2 * job->exponent * mpz_sizeinbase(job->prime, 2) <= BWI_VALUATION_MAX_BITS) {
        const bwi_cost cost = trial_cost(job, 2 * job->exponent);
        if (cost.seconds > seconds || !bwi_affordable(job->context, cost))
            break;
        BWI_TRY(try_power(valuation, job, 2 * job->exponent));
    }
    return BW_OK;
}

static bw_status settle_or_refuse(mpz_t valuation, search *job)
{
    const double first_seconds = trial_cost(job, first_exponent(job->prime)).seconds;
    BWI_TRY(try_higher_powers(
        valuation, job, fmax(BWI_VALUATION_TRY_SECONDS, BWI_VALUATION_TRY_GROWTH * first_seconds)));
    if (job->settled)
        return BW_OK;
    return BWI_FAIL(job->context, BW_LIMIT,
                    "the count is divisible by the prime at least %lu times, the most that bounded "
                    "work can test, "
                    "and is not proved to be 0; a k small enough for the exact count would do",
                    (unsigned long)job->exponent);
}

static slong valuation_of(const fmpz_t value, const fmpz_t prime)
{
    fmpz_t rest;
    fmpz_init(rest);
    const slong valuation = fmpz_remove(rest, value, prime);
    fmpz_clear(rest);
    return valuation;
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
    fmpz_t power;
    fmpz_init(power);
    fmpz_pow_ui(power, prime, (ulong)FLINT_ABS(exponent));
    (exponent < 0 ? fmpz_divexact : fmpz_mul)(value, value, power);
    fmpz_clear(power);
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

/* Settles a term that the sequence holds, or that lies past its end. */
static void look_up(mpz_t valuation, search *job, const fmpz_t prime)
{
    const bwi_linear_recurrence *sequence = job->sequence;
    const slong degree = bwi_recurrence_order(sequence);
    mpz_t index;
    mpz_init(index);
    mpz_fdiv_q_ui(index, job->k->value, job->stride);
    const bool held = !job->k->is_power && mpz_cmp_si(index, sequence->preperiod + degree) < 0;
    const fmpz *term = held ? sequence->terms + mpz_get_ui(index) : NULL;
    job->settled = held || degree == 0;
    if (job->settled)
        mpz_set_si(valuation, term == NULL || fmpz_is_zero(term) ? -1 : valuation_of(term, prime));
    mpz_clear(index);
}

/* Makes `part` the class of the wanted term modulo `every`, and the job's sequence. */
static bw_status pass_to_class(bwi_linear_recurrence *part, search *job, uint64_t every)
{
    if (every > (uint64_t)INT64_MAX / job->stride)
        return BWI_FAIL(job->context, BW_LIMIT,
                        "the valuation depends on a class of k modulo more than 2^63");
    const uint64_t first = bwi_index_residue_word(job->k, job->stride * every) / job->stride;
    bwi_linear_recurrence class;
    bwi_recurrence_init(&class);
    /* The class may not settle it, so unless forced this gets far less than the usual time. */
    bw_context *context = job->context;
    const double allowed = context->max_seconds;
    context->max_seconds =
        isfinite(allowed) ? fmin(allowed, BWI_VALUATION_RECURRENCE_SECONDS) : allowed;
    const bw_status status = bwi_recurrence_decimate(&class, job->sequence, every, first, context);
    context->max_seconds = allowed;
    bwi_recurrence_clear(part);
    *part = class;
    job->sequence = part;
    job->stride *= every;
    return status;
}

/* For a whole slope, and a term past those that the sequence holds. */
static bw_status settle_scaled(mpz_t valuation, search *job, bwi_linear_recurrence *part,
                               const fmpz_t prime, ulong slope)
{
    if (slope > 0 && job->k->is_power)
        return BWI_FAIL(
            job->context, BW_LIMIT,
            "the valuation grows in proportion to k, so it is too large to write out, as k is");
    const slong offset = divide_roots(part, prime, (slong)slope);
    BWI_TRY(try_power(valuation, job, first_exponent(job->prime)));
    BWI_TRY(settle_or_refuse(valuation, job));
    if (mpz_sgn(valuation) < 0)
        return BW_OK;
    mpz_t growth;
    mpz_init(growth);
    mpz_fdiv_q_ui(growth, job->k->value, job->stride);
    mpz_addmul_ui(valuation, growth, slope);
    mpz_set_si(growth, offset);
    mpz_add(valuation, valuation, growth);
    mpz_clear(growth);
    return BW_OK;
}

/* Each round shortens the recurrence or makes the slope whole. A slope that is whole stays so until
 * the recurrence next shortens, and the stride at least doubles each round: so this ends. */
static bw_status settle_by_classes(mpz_t valuation, search *job, bwi_linear_recurrence *part,
                                   const fmpz_t prime)
{
    for (uint64_t every = 1;;) {
        BWI_TRY(pass_to_class(part, job, every));
        look_up(valuation, job, prime);
        if (job->settled)
            return BW_OK;
        BWI_TRY(bwi_find_degeneracy(&every, part, job->k, job->stride, job->context));
        if (every > 1)
            continue;
        ulong slope = 0;
        least_slope(&slope, &every, part->polynomial, prime);
        if (every == 1)
            return settle_scaled(valuation, job, part, prime, slope);
    }
}

static bw_status settle_sequence(mpz_t valuation, search job)
{
    fmpz_t prime;
    fmpz_init_set_readonly(prime, job.prime);
    bwi_linear_recurrence part;
    bwi_recurrence_init(&part);
    const bw_status status = settle_by_classes(valuation, &job, &part, prime);
    bwi_recurrence_clear(&part);
    fmpz_clear_readonly(prime);
    return status;
}

bw_status bwi_valuation_from_recurrence(mpz_t valuation, const bwi_linear_recurrence *sequence,
                                        const bwi_term_index *k, const mpz_t prime,
                                        bw_context *context)
{
    search job = {.sequence = sequence, .k = k, .stride = 1, .prime = prime, .context = context};
    BWI_TRY(try_power(valuation, &job, first_exponent(prime)));
    return job.settled ? BW_OK : settle_sequence(valuation, job);
}

bw_status bwi_valuation_from_system(mpz_t valuation, const bwi_system *system,
                                    const bwi_term_index *k, const mpz_t prime, bw_context *context)
{
    if (system->states == 0 ||
        !bwi_class_has_ends(system, (uint32_t)bwi_index_residue_word(k, system->period))) {
        mpz_set_si(valuation, -1);
        return BW_OK;
    }
    search job = {.system = system, .k = k, .stride = 1, .prime = prime, .context = context};
    BWI_TRY(try_power(valuation, &job, first_exponent(prime)));
    if (job.settled)
        return BW_OK;
    const bwi_cost exact = bwi_recurrence_find_cost(system);
    if (exact.seconds > BWI_VALUATION_RECURRENCE_SECONDS || !bwi_affordable(context, exact))
        return settle_or_refuse(valuation, &job);
    BWI_TRY(try_higher_powers(valuation, &job, exact.seconds / 4));
    if (job.settled)
        return BW_OK;
    bwi_linear_recurrence sequence;
    bwi_recurrence_init(&sequence);
    job.sequence = &sequence;
    bw_status status = bwi_recurrence_find(&sequence, system, context);
    if (status == BW_OK)
        status = settle_sequence(valuation, job);
    bwi_recurrence_clear(&sequence);
    return status;
}
