/* What the study of a sequence needs from a finite graph. */
#include "plan/methods/rows.h"
#include "plan/planner.h"

/* The graph is built as the recurrence would build it for the digits of a term. */
static bw_status take_system(bwi_system *system, bwi_prepared_query *query, bw_context *context)
{
    bwi_plan plan = {.method = &BWI_RECURRENCE,
                     .query = query,
                     .context = context,
                     .goal = &(bwi_goal){.kind = BWI_DIGITS},
                     .to_beat = INFINITY};
    BWI_TRY(bwi_plan_linear_term(&plan));
    if (plan.is_estimate && !plan.is_refused)
        BWI_TRY(bwi_admit(context, plan.cost, "finding the recurrence"));
    if (plan.is_estimate)
        return BWI_FAIL(context, BW_LIMIT, "%s", query->refusal);
    if (query->made.linear.sequence == NULL)
        return BWI_FAIL(context, BW_LIMIT, "the counts have no finite graph");
    bwi_system *built = &query->made.linear.sequence->model.system;
    *system = *built;
    *built = (bwi_system){0};
    return BW_OK;
}

bw_status bwi_whole_system(bwi_system *system, const bw_question *question, bw_context *context)
{
    BWI_TRY_LOCAL(bwi_prepared_question, prepared, BW_WALKS, question, context);
    BWI_SCOPED(bwi_query_clear) bw_query no_end = bwi_query_copy(NULL);
    BWI_TRY_LOCAL(bwi_prepared_query, query, &prepared, &no_end, context);
    query.horizon = BWI_UNLIMITED;
    query.is_range = true;
    BWI_TRY(bwi_query_instance(&query));
    if (bwi_is_impossible(&query.instance, NULL))
        bwi_region_clear(&query.instance.ends);
    return take_system(system, &query, context);
}

/* The system is that of the furthest end that a query may have, and so of all the nearer ones. */
bw_status bwi_whole_strip(bwi_system *system, mpz_t first, mpz_t every,
                          bwi_prepared_question *question, bwi_vector direction,
                          bw_context *context)
{
    const bwi_vector unit = {direction.x > 0, direction.y > 0};
    BWI_SCOPED(bwi_query_clear) bw_query last = bwi_query_copy(NULL);
    bw_query_set_end(&last, BWI_MAX_COORDINATE * unit.x, BWI_MAX_COORDINATE * unit.y);
    BWI_TRY_LOCAL(bwi_prepared_query, query, question, &last, context);
    query.is_range = true;
    BWI_SCOPED(bwi_system_clear) bwi_system built = {0};
    BWI_TRY(take_system(&built, &query, context));
    BWI_TEMPORARY(mpz, step);
    if (!bwi_strip_index_step(step, query.made.opened_strip, unit))
        return BWI_FAIL(context, BW_LIMIT, "the ends lie on no one strip");
    BWI_SWAP(bwi_system, *system, built);
    mpz_mul_si(first, first, direction.x + direction.y);
    mpz_sub_ui(first, first, BWI_MAX_COORDINATE);
    mpz_mul(first, first, step);
    mpz_add(first, first, query.made.linear.k->value);
    mpz_mul_si(every, every, direction.x + direction.y);
    mpz_mul(every, every, step);
    return BW_OK;
}
