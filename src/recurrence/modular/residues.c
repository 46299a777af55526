#include "recurrence/modular/residues.h"

#include "base/memory.h"
#include "recurrence/modular/residue_class.h"

bwi_residues *bwi_residues_new(const mpz_t modulus, uint64_t period, bwi_power_pool *pool)
{
    bwi_residues *residues = bwi_new(1, sizeof(*residues));
    bwi_ring_init(&residues->ring, modulus);
    residues->period = period;
    residues->strands = bwi_new(period, sizeof(bwi_strand));
    residues->owns_pool = pool == NULL;
    residues->pool = pool == NULL ? bwi_power_pool_new() : pool;
    return residues;
}

void bwi_residues_free(bwi_residues *residues)
{
    if (residues == NULL)
        return;
    for (uint64_t c = 0; c < residues->period; c++)
        bwi_strand_clear(&residues->strands[c]);
    if (residues->owns_pool)
        bwi_power_pool_free(residues->pool);
    bwi_free(residues->strands);
    bwi_ring_clear(&residues->ring);
    bwi_free(residues);
}

/* Each strand's terms, and its rule and reciprocal as if it shared them with no other. */
double bwi_residues_bytes(const bwi_residues *residues)
{
    double elements = 0;
    for (uint64_t c = 0; c < residues->period; c++)
        elements += 4 * (double)residues->strands[c].order;
    return (double)(sizeof(*residues) + residues->period * sizeof(bwi_strand)) +
           elements * bwi_ring_element_bytes(residues->ring.modulus);
}

size_t bwi_residues_largest_order(const bwi_residues *residues)
{
    size_t order = 0;
    for (uint64_t c = 0; c < residues->period; c++)
        order = FLINT_MAX(order, residues->strands[c].order);
    return order;
}

/* floor(k / stride) modulo the period. */
static uint64_t class_of(const bwi_residues *residues, const bwi_term_index *k, uint64_t stride)
{
    return bwi_index_residue_word(k, stride * residues->period) / stride;
}

bw_status bwi_residues_term_over(mpz_t residue, bwi_residues *residues, const bwi_term_index *k,
                                 uint64_t stride, bw_context *context)
{
    const bwi_strand *strand = &residues->strands[class_of(residues, k, stride)];
    if (strand->order == 0) {
        mpz_set_ui(residue, 0);
        return BW_OK;
    }
    bwi_remainder power;
    bwi_remainder_init(&power, bwi_powers_quotient(strand->powers));
    const bw_status status =
        bwi_powers_of_x(&power, strand->powers, k, stride * residues->period, context);
    if (status == BW_OK) {
        const mp_size_t width = (mp_size_t)residues->ring.width;
        bwi_strand_apply(mpz_limbs_write(residue, width), strand, &power);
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
    return bwi_powers_cost(modulus, (double)bwi_strand_order(order, period), k);
}
