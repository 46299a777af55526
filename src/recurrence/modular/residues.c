#include "recurrence/modular/residues.h"

#include "base/context.h"
#include "base/memory.h"

bwi_residues *bwi_residues_new(const mpz_t modulus, uint64_t period, bwi_power_pool *pool)
{
    bwi_residues *residues = bwi_new(1, sizeof(*residues));
    bwi_ring_init(&residues->ring, modulus);
    residues->period = period;
    residues->classes = bwi_new(period, sizeof(bwi_residue_class));
    bwi_cache_init(&residues->own_pool);
    residues->pool = pool == NULL ? &residues->own_pool : pool;
    return residues;
}

void bwi_residues_set_class(bwi_residues *residues, uint64_t class, const ulong *rule,
                            const ulong *terms, size_t order)
{
    const bwi_ring *ring = &residues->ring;
    if (bwi_ring_is_zero(terms, order, ring))
        return;
    bwi_residue_class *set = &residues->classes[class];
    bwi_quotient_init(&set->quotient, rule, order, ring->modulus);
    set->terms = bwi_ring_vector(2 * order, ring);
    bwi_ring_copy(set->terms, terms, order, ring);
    bwi_extend_terms(set->terms + order * ring->width, order, rule, order, ring);
}

void bwi_residues_free(bwi_residues *residues)
{
    if (residues == NULL)
        return;
    for (uint64_t c = 0; c < residues->period; c++) {
        if (residues->classes[c].quotient.order > 0)
            bwi_quotient_clear(&residues->classes[c].quotient);
        bwi_free(residues->classes[c].terms);
    }
    bwi_cache_clear(&residues->own_pool);
    bwi_free(residues->classes);
    bwi_ring_clear(&residues->ring);
    bwi_free(residues);
}

/* Each class's terms, rule and reciprocal. */
double bwi_residues_bytes(const bwi_residues *residues)
{
    double elements = 0;
    for (uint64_t c = 0; c < residues->period; c++)
        elements += 4 * (double)residues->classes[c].quotient.order;
    return (double)(sizeof(*residues) + residues->period * sizeof(bwi_residue_class)) +
           elements * bwi_ring_element_bytes(residues->ring.modulus);
}

size_t bwi_residues_largest_order(const bwi_residues *residues)
{
    size_t order = 0;
    for (uint64_t c = 0; c < residues->period; c++)
        order = FLINT_MAX(order, residues->classes[c].quotient.order);
    return order;
}

bw_status bwi_residues_term_over(mpz_t residue, bwi_residues *residues, const bwi_term_index *k,
                                 uint64_t stride, bw_context *context)
{
    const bwi_residue_class *class =
        &residues->classes[bwi_index_residue_word(k, stride * residues->period) / stride];
    if (class->quotient.order == 0) {
        mpz_set_ui(residue, 0);
        return BW_OK;
    }
    bwi_remainder power;
    bwi_remainder_init(&power, &class->quotient);
    const bw_status status =
        bwi_powers_of_x(&power, residues->pool, k, stride * residues->period, context);
    if (status == BW_OK) {
        const mp_size_t width = (mp_size_t)residues->ring.width;
        bwi_remainder_apply(mpz_limbs_write(residue, width), &power, class->terms);
        mpz_limbs_finish(residue, width);
    }
    bwi_remainder_clear(&power);
    return status;
}

bw_status bwi_residues_term(mpz_t residue, bwi_residues *residues, const bwi_term_index *k,
                            bw_context *context)
{
    return bwi_residues_term_over(residue, residues, k, 1, context);
}

bwi_cost bwi_residues_term_cost(uint64_t order, uint32_t period, const mpz_t modulus,
                                const bwi_term_index *k)
{
    return bwi_powers_cost(modulus, ceil((double)order / period), k);
}

/* ---- From the recurrence over the integers. M is not factored ---- */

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

/* The class's pre-period is the number of its indexes below the sequence's, so its first `order`
 * terms are all among those that the sequence holds. */
static void reduce_class(bwi_residues *residues, const bwi_linear_recurrence *sequence, uint64_t c)
{
    const bwi_ring *ring = &residues->ring;
    const uint64_t period = residues->period;
    const size_t skipped = ((size_t)sequence->preperiod + period - 1 - c) / period;
    const size_t order = skipped + (size_t)bwi_recurrence_order(sequence) / period;
    ulong *rule = bwi_ring_vector(order, ring);
    ulong *terms = bwi_ring_vector(order, ring);
    for (size_t j = 0; j < order; j++) {
        if (j >= skipped)
            set_element(rule + j * ring->width,
                        sequence->polynomial->coeffs + (j - skipped) * period, true, ring);
        set_element(terms + j * ring->width, sequence->terms + j * period + c, false, ring);
    }
    bwi_residues_set_class(residues, c, rule, terms, order);
    bwi_free(rule);
    bwi_free(terms);
}

bw_status bwi_residues_from_recurrence(bwi_residues **residues,
                                       const bwi_linear_recurrence *sequence, const mpz_t modulus,
                                       bwi_power_pool *pool, bw_context *context)
{
    const uint64_t period = (uint64_t)bwi_stride_of(sequence->polynomial);
    const double total = (double)(bwi_recurrence_length(sequence));
    const bwi_cost cost = {1.5 * total * total / (double)period * bwi_ring_dot_seconds(modulus),
                           7 * total * bwi_ring_element_bytes(modulus)};
    BWI_TRY(bwi_admit(context, cost, "the recurrence modulo M"));
    *residues = bwi_residues_new(modulus, period, pool);
    for (uint64_t c = 0; c < period; c++)
        reduce_class(*residues, sequence, c);
    return BW_OK;
}
