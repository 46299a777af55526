/* One far term, by Bostan and Mori. It is coefficient k of the generating function P(x) / Q(x),
 * which is P(x) Q(-x) / (Q(x) Q(-x)). That denominator is even, so only the half of the numerator
 * with the parity of k matters, and k is halved. No step divides.
 *
 * P and Q stay as their values, so a step is four transforms of half the size. That needs a
 * transform modulo M itself: on coefficients, halving gains too little over a power of x. */
#include "arith/ring/fourier.h"
#include "recurrence/modular/quotient.h"

enum { NUMERATOR, DENOMINATOR };

typedef struct {
    const bwi_fourier *fourier;
    uint32_t *old[2], *made[2];
    bool is_odd;
} value_step;

static void halve_part(void *data, size_t part, uint32_t worker)
{
    (void)worker;
    const value_step *step = data;
    bwi_fourier_halve(step->made[part], step->old[part], step->old[DENOMINATOR],
                      part == NUMERATOR && step->is_odd, step->fourier);
}

/* Uses the bits of k from `bit` up to `end`. It multiplies P and Q by the same unit. */
static bw_status halve(ulong *const parts[2], size_t length, const mpz_t k, size_t bit, size_t end,
                       const bwi_ring *ring, bwi_job *job)
{
    const size_t size = bwi_fourier_size(ring->modulus, 2 * (double)length);
    BWI_LOCAL(bwi_fourier, fourier, ring, size, 3);
    uint32_t *values = fourier.values;
    value_step step = {&fourier, {values, values + size}, {values, values + 2 * size}, false};
    for (size_t part = NUMERATOR; part <= DENOMINATOR; part++)
        bwi_fourier_evaluate(step.old[part], (bwi_ring_poly){parts[part], length}, &fourier);
    const double seconds = 4 * bwi_fourier_seconds(size / 2);
    for (; bit < end; bit++) {
        step.is_odd = mpz_tstbit(k, bit);
        bwi_parallel_for(bwi_useful_workers(job->threads, seconds), 2, halve_part, &step);
        BWI_SWAP(uint32_t *, step.old[DENOMINATOR], step.made[DENOMINATOR]);
        BWI_TRY(bwi_job_advance(job, seconds, (double)bit / (double)mpz_sizeinbase(k, 2)));
    }
    for (size_t part = NUMERATOR; part <= DENOMINATOR; part++)
        bwi_fourier_interpolate(parts[part], length, step.old[part], &fourier);
    return BW_OK;
}

/* Q is f reversed. No coefficient past what is left of k matters, so the last bits take a shorter
 * transform. */
bw_status bwi_term_by_halving(ulong *term, const bwi_quotient *quotient, const ulong *terms,
                              const mpz_t k, bw_context *context)
{
    const bwi_ring *ring = quotient->ring;
    const size_t order = quotient->order;
    BWI_FREED ulong *p = bwi_ring_vector(order + 1, ring);
    BWI_FREED ulong *q = bwi_ring_vector(order + 1, ring);
    q[0] = 1;
    for (size_t i = 1; i <= order; i++)
        q[i] = nmod_neg(quotient->rule[order - i], ring->word);
    ring->kernel->multiply(p, 0, order, (bwi_ring_poly){terms, order}, (bwi_ring_poly){q, order},
                           ring);
    const size_t bits = mpz_sizeinbase(k, 2);
    const size_t last_bits = FLINT_MIN(bits, FLINT_BIT_COUNT(order / 16));
    bwi_job job = bwi_job_of(context, "halving the index");
    ulong *const parts[] = {p, q};
    BWI_TRY(halve(parts, order + 1, k, 0, bits - last_bits, ring, &job));
    BWI_TRY(halve(parts, (size_t)1 << last_bits, k, bits - last_bits, bits, ring, &job));
    *term = nmod_div(p[0], q[0], ring->word);
    return BW_OK;
}

/* On one thread. The first product and the changes of form take about as long as the last bits
 * save. */
bwi_cost bwi_halving_cost(const mpz_t modulus, double order, double bits)
{
    const size_t size = bwi_fourier_size(modulus, 2 * (order + 1));
    if (size == 0)
        return BWI_OUT_OF_REACH;
    return (bwi_cost){bits * 4 * bwi_fourier_seconds(size / 2),
                      bwi_quotient_power_cost(modulus, order, 0).bytes};
}
