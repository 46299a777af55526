#include "paths/task.h"

#include "paths/cut_off.h"
#include "paths/size.h"

bw_status bwi_paths_check_algorithm(const bwi_paths *paths, bw_context *context)
{
    const bw_algorithm asked = context->algorithm;
    if (asked == BW_ALGORITHM_MATRIX || asked == BW_ALGORITHM_RECURRENCE)
        return BWI_FAIL(context, BW_INVALID,
                        "--algorithm %s is for walks; paths have dp and formula",
                        asked == BW_ALGORITHM_MATRIX ? "matrix" : "recurrence");
    if (asked == BW_ALGORITHM_FORMULA && paths->basis.obstacle != NULL)
        return BWI_FAIL(context, BW_INVALID, "--algorithm formula does not apply to %s; dp does",
                        paths->basis.obstacle);
    return BW_OK;
}

bw_status bwi_path_task_init(bwi_path_task *task, bwi_paths *paths, const bw_query *query,
                             bw_context *context)
{
    task->paths = paths;
    task->may_use_table = context->algorithm != BW_ALGORITHM_FORMULA;
    task->may_use_formula = false;
    task->has_closed_form = task->is_cut_off = BWI_NOT_TRIED;
    task->bits = -1;
    task->modulus = NULL;
    task->owns_modulus = false;
    const bw_status status = bwi_instance_init(&task->instance, paths->question, query, context);
    context->notes |= task->instance.notes;
    BWI_TRY(status);
    BWI_TRY(bwi_paths_check_algorithm(paths, context));
    if (!bwi_instance_is_empty(&task->instance) && context->algorithm != BW_ALGORITHM_DP &&
        paths->basis.obstacle == NULL) {
        bwi_formula_init(&task->formula, &task->instance, &paths->basis);
        task->may_use_formula = task->formula.is_in_range;
    }
    return BW_OK;
}

void bwi_path_task_clear(bwi_path_task *task)
{
    if (task->owns_modulus)
        bwi_modulus_free(task->modulus);
    if (task->has_closed_form != BWI_NOT_TRIED)
        bwi_binomial_sum_clear(&task->closed_form);
    if (task->may_use_formula)
        bwi_formula_clear(&task->formula);
    bwi_instance_clear(&task->instance);
}

bool bwi_path_task_has_closed_form(bwi_path_task *task)
{
    if (task->has_closed_form == BWI_NOT_TRIED) {
        task->closed_form = (bwi_binomial_sum){0};
        const bool found =
            task->may_use_formula && bwi_formula_binomial_sum(&task->closed_form, &task->formula);
        task->has_closed_form = found ? BWI_FOUND : BWI_NOT_FOUND;
    }
    return task->has_closed_form == BWI_FOUND;
}

bool bwi_path_task_is_zero(bwi_path_task *task)
{
    if (task->is_cut_off == BWI_NOT_TRIED) {
        const bool found = bwi_instance_is_empty(&task->instance) ||
                           bwi_paths_are_cut_off(&task->instance) ||
                           (bwi_path_task_has_closed_form(task) && task->closed_form.count == 0);
        task->is_cut_off = found ? BWI_FOUND : BWI_NOT_FOUND;
    }
    return task->is_cut_off == BWI_FOUND;
}

double bwi_path_task_bits(bwi_path_task *task)
{
    if (task->bits < 0)
        task->bits = task->may_use_formula ? bwi_formula_bits(&task->formula)
                                           : bwi_paths_bits(&task->instance);
    return task->bits;
}

bw_status bwi_path_task_set_modulus(bwi_path_task *task, const mpz_t value,
                                    bwi_factor_effort effort, bw_context *context)
{
    if (task->owns_modulus)
        bwi_modulus_free(task->modulus);
    task->owns_modulus = false;
    task->modulus = bwi_paths_kept_modulus(task->paths, value);
    if (task->modulus != NULL)
        return BW_OK;
    BWI_TRY(bwi_modulus_new(&task->modulus, value, effort, context));
    /* One that more effort might split is not kept. */
    task->owns_modulus = effort == BWI_FACTOR_QUICK && mpz_cmp_ui(task->modulus->unsplit, 1) != 0;
    if (!task->owns_modulus)
        task->modulus = bwi_paths_keep_modulus(&task->owns_modulus, task->paths, task->modulus);
    return BW_OK;
}
