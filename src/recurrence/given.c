#include "recurrence/given.h"

bwi_given_recurrence *bwi_given_new(size_t order, size_t count)
{
    fmpq *values = bwi_new(order + count, sizeof *values);
    for (size_t i = 0; i < order + count; i++)
        fmpq_init(values + i);
    const bwi_given_recurrence given = {values, values + order, order, count, NULL};
    return bwi_duplicate(&given, 1, sizeof given);
}

bwi_given_recurrence *bwi_given_copy(const bwi_given_recurrence *given)
{
    bwi_given_recurrence *copy = given == NULL ? NULL : bwi_given_new(given->order, given->count);
    for (size_t i = 0; given != NULL && i < given->order + given->count; i++)
        fmpq_set(copy->signature + i, given->signature + i);
    if (given != NULL)
        copy->equation = bwi_equation_hold(given->equation);
    return copy;
}

void bwi_given_free(bwi_given_recurrence *given)
{
    if (given == NULL)
        return;
    for (size_t i = 0; i < given->order + given->count; i++)
        fmpq_clear(given->signature + i);
    bwi_equation_release(given->equation);
    bwi_free(given->signature);
    bwi_free(given);
}

bw_status bwi_check_order(size_t order, size_t count, bw_context *context)
{
    if (FLINT_MAX(order, count) > BWI_MAX_ORDER)
        return BWI_FAIL(context, BW_LIMIT,
                        "a recurrence is limited to %d initial terms, and to that order",
                        BWI_MAX_ORDER);
    if (count < order)
        return BWI_FAIL(context, BW_INVALID,
                        "a recurrence of order %zu needs as many initial terms, and has %zu", order,
                        count);
    return BW_OK;
}

bwi_system bwi_given_system(const bwi_given_recurrence *given)
{
    const uint32_t states = (uint32_t)given->count;
    bwi_system system = bwi_system_new(states, given->count + given->order);
    if (states == 0)
        return system;
    bwi_system_hold_weights(&system, bwi_weights_new(), given->count + given->order);
    bwi_weights_release(system.weights);
    system.start_values = _fmpq_vec_init(states);
    for (uint32_t i = 0; i < states; i++) {
        fmpq_set(system.start_values + i, given->initial + i);
        system.start[i] = !fmpq_is_zero(given->initial + i);
        system.row_first[i] = i;
        system.sources[i] = i + 1;
    }
    size_t edges = states - 1;
    for (uint32_t back = (uint32_t)given->order; back > 0; back--)
        if (!fmpq_is_zero(given->signature + back - 1)) {
            system.edge_weights[edges] =
                bwi_weights_number(system.weights, given->signature + back - 1);
            system.sources[edges++] = states - back;
        }
    system.row_first[states] = edges;
    system.end[0] = 1;
    return system;
}
