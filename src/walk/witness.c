/* The second opinion of --cross-check. Its graph is neither folded, merged nor sorted into classes,
 * no count is taken to be 0 unseen, and its method is not the one that gave the answer. */
#include <math.h>

#include "base/context.h"
#include "board/impossible.h"
#include "linear/matrix/matrix.h"
#include "linear/reference.h"
#include "walk/choice.h"
#include "walk/rough.h"
#include "walk/services.h"

/* The plain table shares no code with the tuned one, so it may check that too. */
static bwi_choice choose_route(const bwi_system *system, const bwi_term_index *k,
                               const mpz_t modulus, bw_algorithm used, const bw_context *context)
{
    bwi_choice best = {BW_ALGORITHM_DP, {INFINITY, 0}};
    if (bwi_index_word(k) != BWI_UNLIMITED)
        best.cost = bwi_reference_cost(system, bwi_index_word(k), modulus);
    if (used != BW_ALGORITHM_MATRIX && !k->is_power)
        bwi_consider(&best, BW_ALGORITHM_MATRIX,
                     bwi_matrix_term_cost(system, k->value, modulus, context->threads), context);
    /* A recurrence starts from terms of the tuned table, so it checks that only if nothing else
     * can. */
    if (used == BW_ALGORITHM_MATRIX ||
        (used == BW_ALGORITHM_DP && !bwi_affordable(context, best.cost)))
        bwi_consider(&best, BW_ALGORITHM_RECURRENCE,
                     bwi_cost_then(bwi_residues_from_system_cost(system, modulus),
                                   bwi_residues_term_cost(system->order_bound, 1, modulus, k)),
                     context);
    return best;
}

static bw_status testify(mpz_t residue, const bwi_system *system, const bwi_term_index *k,
                         const mpz_t modulus, bw_algorithm used, bw_context *context)
{
    mpz_set_ui(residue, 0);
    if (system->states == 0)
        return BW_OK;
    const bwi_choice route = choose_route(system, k, modulus, used, context);
    BWI_TRY(bwi_admit(context, route.cost, "a second route for --cross-check"));
    if (route.algorithm == BW_ALGORITHM_DP)
        return bwi_reference_term(residue, system, bwi_index_word(k), modulus, context);
    if (route.algorithm == BW_ALGORITHM_MATRIX)
        return bwi_matrix_term(residue, system, k->value, modulus, context);
    bwi_residues *residues = NULL;
    BWI_TRY(bwi_residues_from_system(&residues, system, modulus, NULL, context));
    const bw_status status = bwi_residues_term(residue, residues, k, context);
    bwi_residues_free(residues);
    return status;
}

bw_status bwi_walk_witness(mpz_t residue, void *state, const bw_query *query, const mpz_t modulus,
                           bw_algorithm used, bw_context *context)
{
    const bwi_walks *walks = state;
    BWI_TRY(bwi_walks_accept(walks, query, context));
    const bwi_walk_system_options options = {.horizon = bwi_index_word(&query->length),
                                             .is_plain = true};
    bwi_board_instance instance;
    bwi_walk_system model = {0};
    bw_status status = bwi_instance_init(&instance, walks->question, query, context);
    if (status == BW_OK)
        status = bwi_walk_system_build(&model, &instance, options, context);
    if (status == BW_LIMIT) {
        const bw_context cause = *context;
        bwi_set_message(context, "--cross-check has no affordable route: %s", cause.message);
    }
    if (status == BW_OK)
        status = testify(residue, &model.system, &query->length, modulus, used, context);
    bwi_walk_system_clear(&model);
    bwi_instance_clear(&instance);
    return status;
}
