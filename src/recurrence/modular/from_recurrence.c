/* A sequence modulo M from its recurrence over the integers. M is not factored. */
#include "base/context.h"
#include "base/memory.h"
#include "recurrence/modular/residue_class.h"

#include <flint/ulong_extras.h>

/* The largest n such that the polynomial is one in x^n. */
static uint64_t period_of(const fmpz_poly_t polynomial)
{
    ulong period = 0;
    for (slong i = 1; i < fmpz_poly_length(polynomial); i++)
        if (!fmpz_is_zero(polynomial->coeffs + i))
            period = n_gcd((ulong)i, period);
    return FLINT_MAX(period, 1);
}

static void set_element(ulong *element, const fmpz_t value, bool negate, const bwi_ring *ring)
{
    mpz_t integer;
    mpz_init(integer);
    fmpz_get_mpz(integer, value);
    if (negate)
        mpz_neg(integer, integer);
    bwi_ring_set(element, integer, ring);
    mpz_clear(integer);
}

/* The strand's pre-period is the number of its indexes below the sequence's, so its first `order`
 * terms are all among those that the sequence holds. */
static void reduce_strand(bwi_residues *residues, const bwi_linear_recurrence *sequence,
                          uint64_t class)
{
    const bwi_ring *ring = &residues->ring;
    const uint64_t period = residues->period;
    const size_t skipped = ((size_t)sequence->preperiod + period - 1 - class) / period;
    const size_t order = skipped + (size_t)bwi_recurrence_order(sequence) / period;
    ulong *rule = bwi_ring_vector(order, ring);
    ulong *terms = bwi_ring_vector(order, ring);
    for (size_t j = 0; j < order; j++) {
        if (j >= skipped)
            set_element(rule + j * ring->width,
                        sequence->polynomial->coeffs + (j - skipped) * period, true, ring);
        set_element(terms + j * ring->width, sequence->terms + j * period + class, false, ring);
    }
    bwi_strand_init(&residues->strands[class], rule, terms, order, ring, residues->pool);
    bwi_free(rule);
    bwi_free(terms);
}

bw_status bwi_residues_from_recurrence(bwi_residues **residues,
                                       const bwi_linear_recurrence *sequence, const mpz_t modulus,
                                       bwi_power_pool *pool, bw_context *context)
{
    const uint64_t period = period_of(sequence->polynomial);
    const double total = (double)(sequence->preperiod + bwi_recurrence_order(sequence));
    const bwi_cost cost = {1.5 * total * total / (double)period * bwi_ring_dot_seconds(modulus),
                           7 * total * bwi_ring_element_bytes(modulus)};
    BWI_TRY(bwi_admit(context, cost, "the recurrence modulo M"));
    *residues = bwi_residues_new(modulus, period, pool);
    for (uint64_t class = 0; class < period; class ++)
        reduce_strand(*residues, sequence, class);
    return BW_OK;
}
