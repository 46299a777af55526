#include "linear/system.h"
#include "linear/tuning.h"

bwi_cost bwi_reference_cost(const bwi_system *system, uint64_t k, mpz_srcptr modulus)
{
    if (system->states == 0)
        return (bwi_cost){0, 0};
    const double grown = bwi_system_bits(system, (double)k);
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
    return (bwi_cost){((double)k + 1) * step, system->states * state_bytes};
}

/* Gives about how many limbs it added. */
static size_t step(mpz_ptr next, mpz_srcptr now, const bwi_system *system, mpz_srcptr modulus)
{
    size_t work = 1;
    for (uint32_t i = 0; i < system->states; i++) {
        mpz_set_ui(next + i, 0);
        for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++)
            mpz_add(next + i, next + i, now + system->sources[e]);
        if (modulus != NULL)
            mpz_mod(next + i, next + i, modulus);
        work += (mpz_size(next + i) + 1) * (system->row_first[i + 1] - system->row_first[i] + 1);
    }
    return work;
}

bw_status bwi_reference_term(mpz_t term, const bwi_system *system, uint64_t k, mpz_srcptr modulus,
                             bw_context *context)
{
    const size_t states = system->states;
    BWI_FREED mpz_ptr numbers = bwi_new(2 * states, sizeof *numbers);
    mpz_ptr layers[2] = {numbers, numbers + states};
    for (size_t i = 0; i < states; i++) {
        mpz_init_set_ui(layers[0] + i, system->start[i]);
        mpz_init(layers[1] + i);
    }
    bwi_job job = bwi_job_of(context, "stepping the plain table");
    for (uint64_t t = 0; t < k && states > 0 && job.status == BW_OK; t++) {
        const size_t limbs = step(layers[(t + 1) % 2], layers[t % 2], system, modulus);
        (void)bwi_job_advance(&job, (double)limbs * BWI_RATE(limb_sum), (double)t / (double)k);
    }
    mpz_set_ui(term, 0);
    for (size_t i = 0; i < states; i++) {
        mpz_addmul_ui(term, layers[k % 2] + i, system->end[i]);
        mpz_clears(layers[0] + i, layers[1] + i, NULL);
    }
    if (modulus != NULL)
        mpz_mod(term, term, modulus);
    return job.status;
}
