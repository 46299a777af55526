/* What a bwi_residues is made of: for each c below its period, the strand b(j) = a(period j + c).
 */
#ifndef BW_RECURRENCE_MODULAR_RESIDUE_CLASS_H
#define BW_RECURRENCE_MODULAR_RESIDUE_CLASS_H

#include "recurrence/modular/powers.h"
#include "recurrence/modular/residues.h"

/* The recurrence holds from j = 0: a pre-period is a power of x in its polynomial. Zeroed memory is
 * the zero strand, which has order 0 and no powers. */
typedef struct {
    size_t order;
    bwi_powers *powers;
    ulong *terms; /* the first 2 `order` */
} bwi_strand;

/* From the rule and the first `order` terms. */
void bwi_strand_init(bwi_strand *strand, const ulong *rule, const ulong *terms, size_t order,
                     const bwi_ring *ring, bwi_power_pool *pool);
void bwi_strand_clear(bwi_strand *strand);

/* The term b(j) that a remainder of x^j stands for. */
void bwi_strand_apply(ulong *term, const bwi_strand *strand, const bwi_remainder *power);

struct bwi_residues {
    bwi_ring ring;
    uint64_t period;
    bwi_strand *strands;
    bwi_power_pool *pool;
    bool owns_pool;
};

/* With zero strands, and a pool of its own if `pool` is NULL. */
bwi_residues *bwi_residues_new(const mpz_t modulus, uint64_t period, bwi_power_pool *pool);

size_t bwi_residues_largest_order(const bwi_residues *residues);

/* a(floor(k / stride)). */
bw_status bwi_residues_term_over(mpz_t residue, bwi_residues *residues, const bwi_term_index *k,
                                 uint64_t stride, bw_context *context);

/* A bound on the order of each strand, given one on the order of the whole. */
uint64_t bwi_strand_order(uint64_t order, uint64_t period);

#endif
