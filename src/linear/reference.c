#include "linear/system.h"
#include "linear/tuning.h"

bwi_cost bwi_reference_cost(const bwi_system *system, uint64_t k, mpz_srcptr modulus)
{
    if (system->states == 0)
        return (bwi_cost){0, 0};
    const bwi_weights *weights = system->weights;
    const double grown =
        weights != NULL && modulus != NULL ? INFINITY : bwi_system_bits(system, (double)k);
    const double bits = modulus == NULL ? grown : fmin(grown, (double)mpz_sizeinbase(modulus, 2));
    const double limbs = bits / 64 + 1;
    const double mean_limbs = bits < grown ? limbs : limbs / 2;
    /* All but one class are zero, and a remainder costs about as much as four sums. */
    const double calls = (double)bwi_system_edges(system) + system->states;
    const double live = (calls + (modulus == NULL ? 0 : 4.0 * system->states)) / system->period;
    const double step = calls * BWI_MPZ_CALL_SECONDS / 2 +
                        live * (BWI_MPZ_CALL_SECONDS / 2 + mean_limbs * BWI_RATE(limb_sum));
    /* With an even period, each layer only ever holds half of the classes. */
    const double filled = system->period % 2 == 0 ? 1 : 2;
    const double state_bytes = 3 * BWI_MPZ_BYTES + (filled + 1.0 / system->period) * 8 * limbs;
    const bwi_cost sums = {((double)k + 1) * step, system->states * state_bytes};
    if (weights == NULL)
        return sums;
    const double weight_bits = modulus != NULL ? bits : bwi_system_weight_bits(system);
    const double count = (double)weights->count;
    const double products = (double)k * live * bwi_gmp_seconds(64 * mean_limbs, weight_bits);
    return bwi_cost_sum(sums, (bwi_cost){products + count * bwi_gmp_seconds(weight_bits, 64),
                                         count * (BWI_MPZ_BYTES + weight_bits / 8)});
}

/* The residue of a fraction, or else the fraction times a multiple of its denominator. */
static void set_fraction(mpz_t integer, const fmpq_t value, const fmpz_t multiple,
                         mpz_srcptr modulus)
{
    BWI_TEMPORARY(mpq, fraction);
    fmpq_get_mpq(fraction, value);
    fmpz_get_mpz(integer, multiple);
    if (modulus == NULL)
        mpz_divexact(integer, integer, mpq_denref(fraction));
    else if (mpz_invert(integer, mpq_denref(fraction), modulus) == 0)
        mpz_set_ui(integer, 0); /* modulo 1 */
    mpz_mul(integer, integer, mpq_numref(fraction));
}

/* Gives about how many limbs it added. */
static size_t step(mpz_ptr next, mpz_srcptr now, const bwi_system *system, mpz_srcptr weights,
                   mpz_srcptr modulus)
{
    size_t work = 1;
    for (uint32_t i = 0; i < system->states; i++) {
        mpz_set_ui(next + i, 0);
        for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++)
            if (system->weights == NULL)
                mpz_add(next + i, next + i, now + system->sources[e]);
            else
                mpz_addmul(next + i, now + system->sources[e], weights + system->edge_weights[e]);
        if (modulus != NULL)
            mpz_mod(next + i, next + i, modulus);
        work += (mpz_size(next + i) + 1) * (system->row_first[i + 1] - system->row_first[i] + 1);
    }
    return work;
}

static bw_status give_term(bwi_term_fn take, void *data, const bwi_system *system, mpz_srcptr layer,
                           mpz_srcptr modulus)
{
    BWI_TEMPORARY(mpz, term);
    for (size_t i = 0; i < system->states; i++)
        mpz_addmul_ui(term, layer + i, system->end[i]);
    if (modulus != NULL)
        mpz_mod(term, term, modulus);
    return take(data, term);
}

bw_status bwi_reference_terms(bwi_term_fn take, void *data, const bwi_system *system,
                              const fmpz *start, bwi_progression indexes, mpz_srcptr modulus,
                              bw_context *context)
{
    const size_t states = system->states;
    const size_t weight_count = system->weights == NULL ? 0 : system->weights->count;
    BWI_FREED mpz_ptr numbers = bwi_new(2 * states + weight_count, sizeof *numbers);
    for (size_t i = 0; i < 2 * states + weight_count; i++)
        mpz_init(numbers + i);
    mpz_ptr layers[2] = {numbers, numbers + states};
    mpz_ptr weights = numbers + 2 * states;
    BWI_TEMPORARY(fmpz, start_multiple);
    BWI_TEMPORARY(fmpz, step_multiple);
    if (modulus == NULL)
        bwi_system_denominators(start_multiple, step_multiple, system);
    for (size_t w = 0; w < weight_count; w++)
        set_fraction(weights + w, system->weights->values + w, step_multiple, modulus);
    for (size_t i = 0; i < states; i++)
        if (start != NULL)
            fmpz_get_mpz(layers[0] + i, start + i);
        else if (system->start_values == NULL)
            mpz_set_ui(layers[0] + i, system->start[i]);
        else
            set_fraction(layers[0] + i, system->start_values + i, start_multiple, modulus);
    bwi_job job = bwi_job_of(context, "stepping the plain table");
    const uint64_t last = indexes.first + (indexes.count - 1) * indexes.stride;
    for (uint64_t t = 0, i = 0; i < indexes.count && job.status == BW_OK; i++) {
        const uint64_t k = indexes.first + i * indexes.stride;
        for (; t < k && states > 0 && job.status == BW_OK; t++) {
            const size_t limbs = step(layers[(t + 1) % 2], layers[t % 2], system, weights, modulus);
            (void)bwi_job_advance(&job, (double)limbs * BWI_RATE(limb_sum),
                                  (double)t / (double)last);
        }
        if (job.status == BW_OK)
            job.status = give_term(take, data, system, layers[k % 2], modulus);
    }
    for (size_t i = 0; i < 2 * states + weight_count; i++)
        mpz_clear(numbers + i);
    return job.status;
}

static bw_status keep_term(void *kept, const mpz_t term)
{
    mpz_set(kept, term);
    return BW_OK;
}

bw_status bwi_reference_term(mpz_t term, const bwi_system *system, uint64_t k, mpz_srcptr modulus,
                             bw_context *context)
{
    return bwi_reference_terms(keep_term, term, system, NULL, (bwi_progression){k, 1, 1}, modulus,
                               context);
}
