#include "paths/weights.h"

bool bwi_formula_binomial_sum(bwi_binomial_sum *form, const bwi_formula *formula)
{
    if (formula->node_bound > BWI_CLOSED_FORM_NODES || bwi_basis_has_third(formula->basis))
        return false;
    bwi_binomial_sum weights[BWI_CLOSED_FORM_NODES] = {0};
    const size_t end = formula->node_count - 1;
    for (size_t i = 0; i < formula->start_count; i++)
        bwi_binomial_sum_set_one(&weights[i]);
    bool overflowed = false;
    for (size_t target = formula->start_count; target <= end && !overflowed; target++) {
        bwi_binomial_sum *sum = target == end ? form : &weights[target];
        for (size_t source = 0; source < formula->nodes[target].sources; source++) {
            bwi_run runs[2];
            const size_t count = bwi_formula_runs(runs, formula, source, target);
            for (size_t i = 0; i < count; i++)
                bwi_binomial_sum_add_multiple(sum, &weights[source],
                                              target == end ? runs[i].sign : -runs[i].sign,
                                              runs[i].i, runs[i].j);
        }
        overflowed = sum->overflowed;
    }
    for (size_t i = 0; i < end; i++)
        bwi_binomial_sum_clear(&weights[i]);
    return !overflowed;
}
