#include "recurrence/holonomic/differences.h"

void bwi_differences_init(bwi_differences *table)
{
    *table = (bwi_differences){.values = NULL};
    mpz_inits(table->table, table->bias, table->higher, NULL);
}

void bwi_differences_clear(bwi_differences *table)
{
    mpz_clears(table->table, table->bias, table->higher, NULL);
    for (size_t i = 0; i < table->capacity; i++)
        mpz_clear(table->values[i]);
    bwi_free(table->values);
}

void bwi_differences_at(fmpz_poly_t differences, const fmpz_poly_t polynomial, uint64_t from,
                        uint64_t spacing)
{
    const slong length = polynomial->length;
    BWI_TEMPORARY(fmpz, point);
    fmpz_poly_set(differences, polynomial);
    fmpz_set_ui(point, from);
    for (slong i = 0; i < length; i++, fmpz_add_ui(point, point, spacing))
        fmpz_poly_evaluate_horner_fmpz(differences->coeffs + i, polynomial, point);
    for (slong order = 1; order < length; order++)
        for (fmpz *at = differences->coeffs + length - 1; at >= differences->coeffs + order; at--)
            fmpz_sub(at, at, at - 1);
}

void bwi_differences_start(bwi_differences *table, const fmpz_poly_t differences, ulong bits)
{
    bits = FLINT_MAX(bits, (ulong)labs(fmpz_poly_max_bits(differences)));
    table->width = (bits / FLINT_BITS + 1) * FLINT_BITS;
    BWI_TEMPORARY(fmpz, packed);
    fmpz_poly_bit_pack(packed, differences, table->width);
    fmpz_get_mpz(table->table, packed);
    mpz_ui_pow_ui(table->bias, 2, table->width - 1);
    mpz_add(table->table, table->table, table->bias);
}

/* The lowest digit is from 0 to 2^width - 1, so the quotient is exactly the digits above it, even
 * if those have outgrown their places. Adding it adds each difference to the one below. */
void bwi_differences_run(bwi_differences *table, size_t count)
{
    if (count > table->capacity)
        table->values = bwi_resize(table->values, count, sizeof *table->values);
    for (; table->capacity < count; table->capacity++)
        mpz_init(table->values[table->capacity]);
    for (size_t i = 0; i < count; i++) {
        mpz_fdiv_r_2exp(table->values[i], table->table, table->width);
        mpz_sub(table->values[i], table->values[i], table->bias);
        mpz_fdiv_q_2exp(table->higher, table->table, table->width);
        mpz_add(table->table, table->table, table->higher);
    }
}
