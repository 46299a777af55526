#include "walk/vector.h"

#include <math.h>
#include <string.h>

#include "base/context.h"
#include "board/impossible.h"
#include "linear/matrix/matrix.h"
#include "linear/system.h"
#include "recurrence/exact/term.h"
#include "recurrence/modular/vector.h"
#include "walk/choice.h"
#include "walk/growth.h"
#include "walk/rough.h"

static uint32_t live_class(const bwi_system *system, const bwi_term_index *k)
{
    return (uint32_t)bwi_index_residue_word(k, system->period);
}

static bw_status count_at_end(fmpz_t value, const bwi_system *system, const bwi_term_index *k,
                              bw_context *context)
{
    bwi_linear_recurrence sequence;
    bwi_recurrence_init(&sequence);
    bw_status status = bwi_recurrence_find(&sequence, system, context);
    if (status == BW_OK)
        status = bwi_exact_terms(value, &sequence, k, 1, context);
    bwi_recurrence_clear(&sequence);
    return status;
}

/* Each state in turn is the one end. */
static bw_status by_recurrences(fmpz *vector, bwi_system *system, const bwi_term_index *k,
                                bw_context *context)
{
    const uint32_t live = live_class(system, k);
    const uint32_t first = system->class_first[live];
    const uint32_t count = bwi_class_size(system, live);
    memset(system->end, 0, system->states * sizeof *system->end);
    for (uint32_t i = first; i < first + count; i++) {
        system->end[i] = 1;
        BWI_TRY(count_at_end(vector + i, system, k, context));
        system->end[i] = 0;
        BWI_TRY(bwi_progress(context, "counting squares", (double)(i - first) / count));
    }
    return BW_OK;
}

static bwi_cost recurrences_cost(const bwi_system *system, const bwi_term_index *k,
                                 mpz_srcptr modulus, uint32_t threads)
{
    if (modulus != NULL)
        return bwi_residues_vector_cost(system, k, modulus);
    const bwi_cost one = bwi_cost_then(bwi_recurrence_find_cost(system, threads),
                                       bwi_unseen_term_cost(system, k, threads));
    const double count = bwi_class_size(system, live_class(system, k));
    return (bwi_cost){count * one.seconds, one.bytes + count * bwi_count_bits(system, k) / 8};
}

bw_status bwi_choose_vector(fmpz *vector, bwi_system *system, const bwi_term_index *k,
                            mpz_srcptr modulus, bw_context *context)
{
    const uint64_t steps = bwi_index_word(k);
    const uint32_t threads = context->threads;
    bwi_choice best = {BW_ALGORITHM_DP, {INFINITY, 0}};
    if (bwi_may_use(BW_ALGORITHM_DP, context) && steps != BWI_UNLIMITED)
        best.cost = bwi_table_vector_cost(system, steps, modulus, threads);
    if (bwi_may_use(BW_ALGORITHM_MATRIX, context) && !k->is_power)
        bwi_consider(&best, BW_ALGORITHM_MATRIX,
                     bwi_matrix_vector_cost(system, k->value, modulus, threads), context);
    if (bwi_may_use(BW_ALGORITHM_RECURRENCE, context))
        bwi_consider(&best, BW_ALGORITHM_RECURRENCE, recurrences_cost(system, k, modulus, threads),
                     context);
    BWI_TRY(bwi_admit(context, best.cost, "the table of all ends"));
    if (best.algorithm == BW_ALGORITHM_DP)
        return bwi_table_vector(vector, system, steps, modulus, context);
    if (best.algorithm == BW_ALGORITHM_MATRIX)
        return bwi_matrix_vector(vector, system, k->value, modulus, context);
    return modulus != NULL ? bwi_residues_vector(vector, system, k, modulus, context)
                           : by_recurrences(vector, system, k, context);
}
