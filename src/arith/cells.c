#include "arith/cells.h"
#define ADD_WORD_SECONDS (2.5 * BWI_RATE(operation))
#define ADD_INTEGER_SECONDS (0.8 * BWI_RATE(integer_call))
#define ADD_LIMB_SECONDS (1.2 * BWI_RATE(limb_sum))

enum { WORD_MODULUS_BITS = 63 };

bwi_cells bwi_cells_modulo(mpz_srcptr modulus)
{
    if (modulus != NULL && mpz_sizeinbase(modulus, 2) <= WORD_MODULUS_BITS)
        return (bwi_cells){.kind = BWI_WORD_CELLS, .word_modulus = mpz_get_ui(modulus)};
    return (bwi_cells){.kind = BWI_INTEGER_CELLS, .modulus = modulus};
}

bwi_cell_array bwi_cell_zeros(bwi_cells cells, size_t count)
{
    void *items = bwi_new(count, bwi_cell_size(cells));
    for (size_t i = 0; i < count && cells.kind == BWI_INTEGER_CELLS; i++)
        mpz_init((mpz_ptr)items + i);
    for (size_t i = 0; i < count && cells.kind == BWI_BALL_CELLS; i++)
        arb_init((arb_ptr)items + i);
    return (bwi_cell_array){cells.kind, items, count};
}

void bwi_cell_array_clear(bwi_cell_array *array)
{
    for (size_t i = 0; i < array->count && array->kind == BWI_INTEGER_CELLS; i++)
        mpz_clear((mpz_ptr)array->items + i);
    for (size_t i = 0; i < array->count && array->kind == BWI_BALL_CELLS; i++)
        arb_clear((arb_ptr)array->items + i);
    bwi_free(array->items);
}

void bwi_cell_get_mpz(bwi_cells cells, mpz_t value, const void *cell)
{
    if (cells.kind == BWI_WORD_CELLS)
        mpz_set_ui(value, *(const uint64_t *)cell);
    else
        mpz_set(value, cell);
}

static double limbs_held(bwi_cells cells, double bits)
{
    double most = bits;
    if (cells.kind == BWI_BALL_CELLS)
        most = (double)cells.precision;
    else if (cells.modulus != NULL)
        most = (double)mpz_sizeinbase(cells.modulus, 2);
    return FLINT_MIN(bits, most) / GMP_NUMB_BITS + 1;
}

/* The counts grow across the table, so the mean has half the bits of the largest. */
double bwi_cell_seconds(bwi_cells cells, double bits)
{
    if (cells.kind == BWI_WORD_CELLS)
        return ADD_WORD_SECONDS;
    const double call = cells.kind == BWI_BALL_CELLS ? BWI_RATE(ball_call) : ADD_INTEGER_SECONDS;
    return (call + limbs_held(cells, bits / 2) * ADD_LIMB_SECONDS) *
           (cells.modulus != NULL ? 2 : 1);
}

double bwi_cell_bytes(bwi_cells cells, double bits)
{
    const double digits = limbs_held(cells, bits) * sizeof(mp_limb_t) + BWI_HEAP_BLOCK_BYTES;
    return (double)bwi_cell_size(cells) + (cells.kind == BWI_WORD_CELLS ? 0 : digits);
}
