#include "recurrence/modular/residue_class.h"

#include "base/memory.h"

void bwi_strand_init(bwi_strand *strand, const ulong *rule, const ulong *terms, size_t order,
                     const bwi_ring *ring, bwi_power_pool *pool)
{
    *strand = (bwi_strand){0};
    if (bwi_ring_is_zero(terms, order, ring))
        return;
    *strand = (bwi_strand){order, bwi_powers_acquire(pool, rule, order, ring),
                           bwi_ring_vector(2 * order, ring)};
    bwi_ring_copy(strand->terms, terms, order, ring);
    bwi_extend_terms(strand->terms + order * ring->width, order, rule, order, ring);
}

void bwi_strand_clear(bwi_strand *strand)
{
    if (strand->order > 0)
        bwi_powers_release(strand->powers);
    bwi_free(strand->terms);
}

void bwi_strand_apply(ulong *term, const bwi_strand *strand, const bwi_remainder *power)
{
    const bwi_ring *ring = &power->quotient->ring;
    ring->kernel->dot(term, power->at, strand->terms, power->length, ring);
}

uint64_t bwi_strand_order(uint64_t order, uint64_t period)
{
    return (order + period - 1) / period;
}
