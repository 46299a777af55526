#include "arith/weights.h"

#include "base/random.h"

/* A larger table has a random hash, so that no input can crowd its weights into one place. */
enum { MOST_UNSEEDED = 64 };

/* The table has twice as many slots as there is room for weights. */
static uint32_t *slot_of(const bwi_weights *weights, const fmpq_t value)
{
    const ulong divisor = ~(weights->seed >> 1);
    const fmpz *parts[] = {fmpq_numref(value), fmpq_denref(value)};
    uint64_t hash = weights->seed;
    for (size_t i = 0; i < BWI_LENGTH(parts); i++) {
        hash ^= COEFF_IS_MPZ(*parts[i]) ? fmpz_fdiv_ui(parts[i], divisor) : (ulong)*parts[i];
        hash = bwi_random_next(&hash);
    }
    const size_t slots = 2 * weights->capacity;
    size_t place = (size_t)((bwi_u128)hash * slots >> FLINT_BITS);
    while (weights->slots[place] != 0 &&
           !fmpq_equal(weights->values + weights->slots[place] - 1, value))
        place = place + 1 == slots ? 0 : place + 1;
    return &weights->slots[place];
}

static void grow(bwi_weights *weights)
{
    weights->values =
        bwi_reserve(weights->values, &weights->capacity, weights->count + 1, sizeof(fmpq));
    if (weights->capacity > MOST_UNSEEDED)
        weights->seed = bwi_random_seed();
    bwi_free(weights->slots);
    weights->slots = bwi_new(2 * weights->capacity, sizeof(uint32_t));
    for (uint32_t i = 0; i < weights->count; i++)
        *slot_of(weights, weights->values + i) = i + 1;
}

uint32_t bwi_weights_number(bwi_weights *weights, const fmpq_t value)
{
    if (weights->count == weights->capacity)
        grow(weights);
    uint32_t *slot = slot_of(weights, value);
    if (*slot == 0) {
        fmpq_init(weights->values + weights->count);
        fmpq_set(weights->values + weights->count, value);
        weights->has_negative |= fmpq_sgn(value) < 0;
        weights->has_fraction |= !fmpz_is_one(fmpq_denref(value));
        *slot = (uint32_t)++weights->count;
    }
    return *slot - 1;
}

uint32_t bwi_weights_number_mpq(bwi_weights **weights, mpq_srcptr value)
{
    if (value == NULL || mpq_cmp_ui(value, 1, 1) == 0)
        return BWI_WEIGHT_ONE;
    if (*weights == NULL)
        *weights = bwi_weights_new();
    BWI_TEMPORARY(fmpq, fraction);
    fmpq_set_mpq(fraction, value);
    return bwi_weights_number(*weights, fraction);
}

bwi_weights *bwi_weights_new(void)
{
    bwi_weights *weights = bwi_new(1, sizeof *weights);
    weights->holders = 1;
    (void)bwi_weights_number(weights, &(fmpq){1, 1});
    return weights;
}

bwi_weights *bwi_weights_copy(const bwi_weights *weights)
{
    bwi_weights *copy = weights == NULL ? NULL : bwi_weights_new();
    for (size_t i = 1; weights != NULL && i < weights->count; i++)
        (void)bwi_weights_number(copy, weights->values + i);
    return copy;
}

bwi_weights *bwi_weights_hold(bwi_weights *weights)
{
    if (weights != NULL)
        weights->holders++;
    return weights;
}

void bwi_weights_release(bwi_weights *weights)
{
    if (weights == NULL || --weights->holders > 0)
        return;
    for (size_t i = 0; i < weights->count; i++)
        fmpq_clear(weights->values + i);
    bwi_free(weights->values);
    bwi_free(weights->slots);
    bwi_free(weights);
}

/* ---- Lists of fractions ---- */

void bwi_common_denominator(fmpz_t denominator, const fmpq *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!fmpz_divisible(denominator, &values[i].den))
            fmpz_lcm(denominator, denominator, &values[i].den);
}

bool bwi_has_negative(const fmpq *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fmpq_sgn(values + i) < 0)
            return true;
    return false;
}

bool bwi_are_invertible(const fmpq *values, size_t count, const mpz_t modulus)
{
    BWI_TEMPORARY(fmpz, m);
    BWI_TEMPORARY(fmpz, common);
    fmpz_set_mpz(m, modulus);
    fmpz_one(common);
    for (size_t i = 0; i < count && fmpz_is_one(common); i++)
        if (!fmpz_is_one(&values[i].den))
            fmpz_gcd(common, &values[i].den, m);
    return fmpz_is_one(common);
}

bool bwi_cells_can_hold(bwi_cells cells, const fmpq *values, size_t count)
{
    const mp_limb_t word = cells.word_modulus;
    mpz_t view;
    mpz_srcptr modulus = word != 0 ? mpz_roinit_n(view, &word, 1) : cells.modulus;
    return modulus == NULL || bwi_are_invertible(values, count, modulus);
}

bwi_cell_array bwi_cells_of_fractions(bwi_cells cells, const fmpq *values, size_t count)
{
    const bwi_cell_array array = bwi_cell_zeros(cells, count);
    const bool is_exact = bwi_cells_are_exact(cells);
    BWI_TEMPORARY(fmpz, value);
    BWI_TEMPORARY(fmpz, unit); /* the modulus, or the common denominator */
    fmpz_set_ui(unit, cells.kind == BWI_WORD_CELLS ? cells.word_modulus : 1);
    if (is_exact)
        bwi_common_denominator(unit, values, count);
    else if (cells.kind == BWI_INTEGER_CELLS)
        fmpz_set_mpz(unit, cells.modulus);
    for (size_t i = 0; i < count; i++) {
        void *cell = bwi_cell_at(cells, array.items, i);
        if (cells.kind == BWI_BALL_CELLS) {
            arb_set_fmpq(cell, values + i, cells.precision);
            continue;
        }
        if (is_exact)
            fmpz_divexact(value, unit, &values[i].den);
        else if (fmpz_is_one(&values[i].den) || fmpz_is_one(unit))
            fmpz_one(value);
        else
            (void)fmpz_invmod(value, &values[i].den, unit);
        fmpz_mul(value, value, &values[i].num);
        if (!is_exact)
            fmpz_mod(value, value, unit);
        if (cells.kind == BWI_WORD_CELLS)
            *(uint64_t *)cell = fmpz_get_ui(value);
        else
            fmpz_get_mpz(cell, value);
    }
    return array;
}
