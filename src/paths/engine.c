#include "api/engine.h"

#include "paths/forms.h"
#include "paths/range.h"
#include "paths/sweep.h"

static bw_status plan_task(bw_plan *plan, bwi_path_task *task, bw_form form, mpz_srcptr parameter,
                           bw_context *context)
{
    bwi_route route;
    if (form == BW_FORM_DIGITS || form == BW_FORM_LEADING) {
        const bool is_huge = form == BW_FORM_LEADING && !mpz_fits_ulong_p(parameter);
        route = bwi_paths_leading_route(task,
                                        form == BW_FORM_DIGITS ? 1
                                        : is_huge              ? UINT64_MAX
                                                               : mpz_get_ui(parameter),
                                        context);
    } else if (form == BW_FORM_VALUATION) {
        BWI_TRY(bwi_paths_valuation_route(&route, task, parameter, context));
    } else {
        BWI_TRY(
            bwi_route_choose(&route, task, form == BW_FORM_RESIDUE ? parameter : NULL, context));
    }
    bwi_route_describe(plan, route, task);
    return BW_OK;
}

static bw_status plan(bw_plan *plan, void *state, const bw_query *query, bw_form form,
                      mpz_srcptr parameter, bw_context *context)
{
    bwi_path_task task;
    bw_status status = bwi_path_task_init(&task, state, query, context);
    if (status == BW_OK)
        status = plan_task(plan, &task, form, parameter, context);
    bwi_path_task_clear(&task);
    return status;
}

/* A product of prime factors stays in the radix that it is made in. */
static bw_status count_exactly(bwi_number *count, bwi_path_task *task, bw_context *context)
{
    bwi_route route;
    BWI_TRY(bwi_route_choose(&route, task, NULL, context));
    BWI_TRY(bwi_route_admit(route, task, NULL, context));
    if (route.method == BWI_BY_PRIME_FACTORS)
        return bwi_binomial_sum_exact(count, &task->closed_form, context);
    return bwi_route_follow(count->binary, route, task, NULL, context);
}

static bw_status exact(bwi_number *count, void *state, const bw_query *query, bw_context *context)
{
    bwi_path_task task;
    bw_status status = bwi_path_task_init(&task, state, query, context);
    if (status == BW_OK)
        status = count_exactly(count, &task, context);
    bwi_path_task_clear(&task);
    return status;
}

static bw_status residue(mpz_t residue, void *state, const bw_query *query, const mpz_t modulus,
                         bw_context *context)
{
    bwi_path_task task;
    bw_status status = bwi_path_task_init(&task, state, query, context);
    if (status == BW_OK)
        status = bwi_path_task_count(residue, &task, modulus, context);
    bwi_path_task_clear(&task);
    return status;
}

static bw_status leading(mpz_t digit_count, mpz_t leading, void *state, const bw_query *query,
                         uint64_t wanted, bw_context *context)
{
    bwi_path_task task;
    bw_status status = bwi_path_task_init(&task, state, query, context);
    if (status == BW_OK)
        status = bwi_paths_leading(digit_count, leading, &task, wanted, context);
    bwi_path_task_clear(&task);
    return status;
}

static bw_status valuation(mpz_t valuation, void *state, const bw_query *query, const mpz_t prime,
                           bw_context *context)
{
    bwi_path_task task;
    bw_status status = bwi_path_task_init(&task, state, query, context);
    if (status == BW_OK)
        status = bwi_paths_valuation(valuation, &task, prime, context);
    bwi_path_task_clear(&task);
    return status;
}

static bw_status witness(mpz_t residue, void *state, const bw_query *query, const mpz_t modulus,
                         bw_algorithm used, bw_context *context)
{
    bw_context any_method = *context;
    any_method.algorithm = BW_ALGORITHM_AUTO;
    bwi_path_task task;
    bw_status status = bwi_path_task_init(&task, state, query, &any_method);
    if (status == BW_OK)
        status = bwi_paths_witness(residue, &task, modulus, used, &any_method);
    bwi_path_task_clear(&task);
    if (status != BW_OK)
        bwi_set_message(context, "%s", any_method.message);
    return status;
}

static bw_status table(bwi_cell_fn take, void *data, void *state, const bw_query *query,
                       mpz_srcptr modulus, bw_context *context)
{
    const bwi_paths *paths = state;
    if (context->algorithm == BW_ALGORITHM_FORMULA)
        return BWI_FAIL(context, BW_INVALID,
                        "--algorithm formula counts one end at a time; --table needs dp");
    BWI_TRY(bwi_paths_check_algorithm(paths, context));
    bwi_board_instance instance;
    bw_status status = bwi_instance_init_table(&instance, paths->question, query, context);
    context->notes |= instance.notes;
    if (status == BW_OK)
        status = bwi_paths_list(take, data, &instance, modulus, context);
    bwi_instance_clear(&instance);
    return status;
}

const bwi_engine BWI_PATHS_ENGINE = {.open = bwi_paths_open,
                                     .close = bwi_paths_close,
                                     .plan = plan,
                                     .exact = exact,
                                     .residue = residue,
                                     .leading = leading,
                                     .valuation = valuation,
                                     .witness = witness,
                                     .range = bwi_paths_range,
                                     .table = table};
