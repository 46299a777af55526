/* The calls that answer one query. */
#include "api/checks.h"
#include "api/forms.h"
#include "base/context.h"

bw_status bw_count(bw_answer *answer, bw_counter *counter, const bw_query *query,
                   bw_context *context)
{
    BWI_TRY(bwi_counter_accept(counter, query, context));
    bw_answer fresh;
    bwi_answer_init(&fresh);
    const bw_status status = context->cross_check
                                 ? bwi_cross_checked_answer(&fresh, counter, query, context)
                                 : bwi_form_answer(&fresh, counter, query, context);
    if (status == BW_OK)
        bwi_answer_swap(answer, &fresh);
    bwi_answer_clear(&fresh);
    return status;
}

bw_status bw_count_shortest(mpz_t moves, bw_answer *answer, bw_counter *counter,
                            const bw_query *query, bw_context *context)
{
    if (counter->family != BW_WALKS)
        return BWI_FAIL(context, BW_INVALID, "only walks have a fewest number of moves");
    bw_query fewest;
    bwi_query_init(&fewest);
    bwi_query_set(&fewest, query);
    mpz_t length;
    mpz_init(length);
    bw_query_set_length(&fewest, length);
    bool found = false;
    bw_status status = bwi_counter_accept(counter, &fewest, context);
    if (status == BW_OK)
        status = counter->engine->shortest(length, &found, counter->state, &fewest, context);
    if (status == BW_OK && found) {
        bw_query_set_length(&fewest, length);
        status = bw_count(answer, counter, &fewest, context);
    } else if (status == BW_OK) {
        bwi_answer_clear(answer);
        bwi_answer_init(answer);
        status = bwi_form_of_count(answer, counter, context);
    }
    if (status == BW_OK)
        mpz_set(moves, fewest.length.value);
    mpz_clear(length);
    bwi_query_clear(&fewest);
    return status;
}

bw_status bw_explain(bw_plan *plan, bw_counter *counter, const bw_query *query, bw_context *context)
{
    BWI_TRY(bwi_counter_accept(counter, query, context));
    bw_plan found;
    bool by_exact = false;
    BWI_TRY(bwi_form_plan(&found, &by_exact, counter, query, context));
    *plan = found;
    return BW_OK;
}
