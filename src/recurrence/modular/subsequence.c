/* Each lane of a range (see range.c) becomes a strand, of no higher order than the one it lies in.
 */
#include "base/context.h"
#include "base/memory.h"
#include "recurrence/modular/finder.h"
#include "recurrence/modular/residue_class.h"

/* The terms of each new strand in turn. */
typedef struct {
    const bwi_residues *part;
    ulong *terms;
    size_t each, taken;
} sorter;

static ulong *terms_of(const sorter *sorted, uint64_t strand)
{
    return sorted->terms + strand * sorted->each * sorted->part->ring.width;
}

static bw_status sort_term(void *data, const mpz_t residue)
{
    sorter *sorted = data;
    const bwi_residues *part = sorted->part;
    const size_t i = sorted->taken++;
    bwi_ring_set(terms_of(sorted, i % part->period) + i / part->period * part->ring.width, residue,
                 &part->ring);
    return BW_OK;
}

static bw_status fill_strands(bwi_residues *part, bwi_residues *whole, const mpz_t every,
                              const bwi_term_index *first, bw_context *context)
{
    sorter sorted = {.part = part, .each = 2 * bwi_residues_largest_order(whole)};
    const size_t count = sorted.each * part->period;
    BWI_TRY(
        bwi_admit(context,
                  bwi_residues_range_cost(sorted.each / 2 * whole->period, (uint32_t)whole->period,
                                          whole->ring.modulus, first, every, count),
                  "the subsequence modulo M"));
    sorted.terms = bwi_ring_vector(count, &part->ring);
    bw_status status = bwi_residues_range(sort_term, &sorted, whole, first, every, count, context);
    for (uint64_t c = 0; c < part->period && status == BW_OK; c++) {
        ulong *rule = NULL;
        size_t order = 0;
        status =
            bwi_find_rule(&rule, &order, terms_of(&sorted, c), sorted.each, &part->ring, context);
        bwi_strand_init(&part->strands[c], rule, terms_of(&sorted, c), order, &part->ring,
                        part->pool);
        bwi_free(rule);
    }
    bwi_free(sorted.terms);
    return status;
}

bw_status bwi_residues_subsequence(bwi_residues **part, bwi_residues *whole, const mpz_t every,
                                   const mpz_t first, bw_context *context)
{
    bwi_residues *made = bwi_residues_new(
        whole->ring.modulus, whole->period / mpz_gcd_ui(NULL, every, whole->period), NULL);
    bwi_term_index start;
    bwi_index_init(&start);
    mpz_set(start.value, first);
    const bw_status status = fill_strands(made, whole, every, &start, context);
    bwi_index_clear(&start);
    if (status == BW_OK)
        *part = made;
    else
        bwi_residues_free(made);
    return status;
}
