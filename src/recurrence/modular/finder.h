/* The shortest recurrence of a list of terms, modulo any M, factored or not.
 *
 * Two sequences with recurrences of orders d and n that agree on d + n terms agree for ever, over
 * any ring: the product of the two polynomials is a recurrence for their difference. So where the
 * true order is at most n, what the finder has is proved once it has read n more terms than its
 * order, and 2 n terms are always enough. */
#ifndef BW_RECURRENCE_MODULAR_FINDER_H
#define BW_RECURRENCE_MODULAR_FINDER_H

#include "arith/factor.h"
#include "recurrence/modular/quotient.h"

/* M is the product of the parts' moduli, which are coprime. All zeros may be cleared. */
typedef struct {
    const bwi_ring *ring;
    struct bwi_reeds_sloane *parts;
    size_t part_count;
} bwi_finder;

/* The ring outlives it. It needs M split only as far as is quick. */
bwi_finder bwi_finder_of(const bwi_ring *ring, const bwi_factors *factors);
void bwi_finder_clear(bwi_finder *finder);

/* `terms` is the list from its start: each call brings a longer one. */
bw_status bwi_finder_read(bwi_finder *finder, const ulong *terms, size_t count,
                          bw_context *context);

size_t bwi_finder_order(const bwi_finder *finder);
/* The recurrence's monic polynomial. Release it with bwi_free. */
ulong *bwi_finder_polynomial(const bwi_finder *finder);

/* All of the above in one call. *rule is set only on success. */
bw_status bwi_find_rule(bwi_quotient *rule, const ulong *terms, size_t count, const bwi_ring *ring,
                        bw_context *context);

/* For 2 `order` terms. */
bwi_cost bwi_finder_cost(const mpz_t modulus, double order);

#endif
