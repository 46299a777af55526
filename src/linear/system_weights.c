/* The fractions of a weighted system. */
#include "linear/system.h"
#include "linear/tuning.h"

void bwi_system_denominators(fmpz_t first, fmpz_t step, const bwi_system *system)
{
    fmpz_one(first);
    fmpz_one(step);
    if (system->start_values != NULL)
        bwi_common_denominator(first, system->start_values, system->states);
    if (system->weights != NULL)
        bwi_common_denominator(step, system->weights->values, system->weights->count);
}

/* A long multiple stays as it is, and each denominator counts for what it would add. */
double bwi_denominator_bits(const fmpq *values, size_t count)
{
    bwi_weights *seen = NULL;
    BWI_TEMPORARY(fmpz, multiple);
    BWI_TEMPORARY(fmpz, factor);
    fmpz_one(multiple);
    double logarithm = 0;
    for (size_t i = 0; i < count; i++) {
        if (fmpz_is_one(&values[i].den))
            continue;
        seen = seen != NULL ? seen : bwi_weights_new();
        const size_t known = seen->count;
        if (bwi_weights_number(seen, &(fmpq){values[i].den, 1}) < known)
            continue;
        fmpz_gcd(factor, multiple, &values[i].den);
        fmpz_divexact(factor, &values[i].den, factor);
        logarithm += fmpz_dlog(factor);
        if (fmpz_bits(multiple) < BWI_LONG_DENOMINATOR_BITS)
            fmpz_mul(multiple, multiple, factor);
    }
    bwi_weights_release(seen);
    return logarithm / M_LN2;
}

bool bwi_system_is_invertible(const bwi_system *system, const mpz_t modulus)
{
    const bwi_weights *weights = system->weights;
    return (weights == NULL || !weights->has_fraction ||
            bwi_are_invertible(weights->values, weights->count, modulus)) &&
           (system->start_values == NULL ||
            bwi_are_invertible(system->start_values, system->states, modulus));
}

bwi_cell_array bwi_system_start_cells(const bwi_system *system, bwi_cells cells)
{
    if (system->start_values != NULL)
        return bwi_cells_of_fractions(cells, system->start_values, system->states);
    const bwi_cell_array start = bwi_cell_zeros(cells, system->states);
    for (uint32_t i = 0; i < system->states; i++) {
        void *cell = bwi_cell_at(cells, start.items, i);
        bwi_cell_set_word(cells, cell, system->start[i]);
        if (cells.kind == BWI_INTEGER_CELLS && cells.modulus != NULL)
            mpz_mod(cell, cell, cells.modulus);
    }
    return start;
}

/* Takes over the exact cells. NULL unless each is a natural number of 32 bits. */
static uint32_t *multiplicities_of(bwi_cell_array cells)
{
    uint32_t *words = bwi_new(cells.count, sizeof *words);
    bool fits = true;
    for (size_t i = 0; i < cells.count; i++) {
        fits &= mpz_fits_uint_p((mpz_srcptr)cells.items + i) != 0;
        words[i] = (uint32_t)mpz_get_ui((mpz_srcptr)cells.items + i);
    }
    bwi_cell_array_clear(&cells);
    if (!fits)
        bwi_free(words);
    return fits ? words : NULL;
}

bool bwi_system_repeat_edges(bwi_system *repeated, const bwi_system *system)
{
    const bwi_weights *weights = system->weights;
    const bwi_cells exact = bwi_cells_modulo(NULL);
    if (weights->has_negative || weights->count > BWI_MOST_REPEATED_WEIGHTS ||
        bwi_denominator_bits(weights->values, weights->count) > FLINT_BITS ||
        (system->start_values != NULL &&
         bwi_denominator_bits(system->start_values, system->states) > FLINT_BITS))
        return false;
    BWI_FREED uint32_t *times =
        multiplicities_of(bwi_cells_of_fractions(exact, weights->values, weights->count));
    size_t edges = 0;
    for (size_t e = 0; e < bwi_system_edges(system) && times != NULL; e++)
        edges += times[system->edge_weights[e]];
    if (times == NULL || edges > FLINT_MIN(BWI_MOST_REPEATS * bwi_system_edges(system), INT32_MAX))
        return false;
    BWI_FREED uint32_t *start = system->start_values == NULL
                                    ? NULL
                                    : multiplicities_of(bwi_system_start_cells(system, exact));
    if (system->start_values != NULL && start == NULL)
        return false;
    const size_t states = system->states;
    *repeated = bwi_system_with_period(system->states, edges, system->period);
    repeated->order_bound = system->order_bound;
    memcpy(repeated->start, start != NULL ? start : system->start, states * sizeof(uint32_t));
    memcpy(repeated->end, system->end, states * sizeof(uint32_t));
    memcpy(repeated->class_first, system->class_first, system->period * sizeof(uint32_t));
    for (size_t i = 0, place = 0; i < states; repeated->row_first[++i] = place)
        for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++)
            for (uint32_t left = times[system->edge_weights[e]]; left > 0; left--)
                repeated->sources[place++] = system->sources[e];
    return true;
}

void bwi_system_weigh_start(bwi_system *system, const fmpq_t factor)
{
    if (system->states == 0 || fmpq_is_one(factor))
        return;
    if (system->weights == NULL) {
        system->weights = bwi_weights_new();
        system->edge_weights = bwi_new(bwi_system_edges(system), sizeof(uint32_t));
    }
    system->start_values = _fmpq_vec_init(system->states);
    for (uint32_t i = 0; i < system->states; i++)
        fmpq_mul_ui(system->start_values + i, factor, system->start[i]);
}
