#include "recurrence/modular/degenerate.h"

#include <math.h>

#include "base/memory.h"
#include "recurrence/modular/finder.h"
#include "recurrence/modular/residue_class.h"
#include "recurrence/modular/tuning.h"

static const ulong HINT_PRIME = 2147483647;

typedef struct {
    ulong *at;
    size_t count;
} term_list;

static bw_status collect(void *data, const mpz_t residue)
{
    term_list *terms = data;
    terms->at[terms->count++] = mpz_get_ui(residue);
    return BW_OK;
}

/* Whether a(first), a(first + every), ... has a recurrence shorter than `order`. */
static bw_status is_shorter(bool *shorter, bwi_residues *residues, uint64_t first, uint64_t every,
                            size_t order, bw_context *context)
{
    term_list terms = {bwi_new(2 * order, sizeof(ulong)), 0};
    bwi_term_index start;
    bwi_index_init(&start);
    mpz_set_ui(start.value, first);
    mpz_t step;
    mpz_init_set_ui(step, every);
    ulong *rule = NULL;
    size_t found = order;
    bw_status status =
        bwi_residues_range(collect, &terms, residues, &start, step, 2 * order, context);
    if (status == BW_OK)
        status = bwi_find_rule(&rule, &found, terms.at, terms.count, &residues->ring, context);
    *shorter = found < order;
    bwi_free(rule);
    mpz_clear(step);
    bwi_index_clear(&start);
    bwi_free(terms.at);
    return status;
}

bw_status bwi_find_degeneracy(uint64_t *every, const bwi_linear_recurrence *sequence,
                              const bwi_term_index *k, uint64_t stride, bw_context *context)
{
    mpz_t prime;
    mpz_roinit_n(prime, &HINT_PRIME, 1);
    bwi_residues *residues = NULL;
    bw_status status = bwi_residues_from_recurrence(&residues, sequence, prime, NULL, context);
    if (status != BW_OK)
        return status;
    const uint64_t most = (uint64_t)INT64_MAX / stride;
    const size_t order = (size_t)bwi_recurrence_order(sequence);
    const double trial_seconds =
        2 * (double)order * bwi_quotient_product_seconds(prime, (double)order) +
        bwi_finder_cost(prime, (double)order).seconds;
    const uint64_t last = (uint64_t)fmin(BWI_DEGENERACY_PER_ORDER * (double)(order + 1),
                                         2 + BWI_DEGENERACY_SECONDS / trial_seconds);
    *every = residues->period <= most ? residues->period : 1;
    for (uint64_t m = 2; *every == 1 && status == BW_OK && m <= FLINT_MIN(last, most); m++) {
        const uint64_t first =
            bwi_index_residue_word(k, stride * m) / stride + m * (uint64_t)sequence->preperiod;
        bool shorter = false;
        status = is_shorter(&shorter, residues, first, m, order, context);
        if (shorter)
            *every = m;
    }
    bwi_residues_free(residues);
    return status;
}
