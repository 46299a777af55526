#include "recurrence/modular/splitting.h"

#include <math.h>

#include <flint/fmpz_mod.h>
#include <flint/fmpz_mod_poly.h>
#include <flint/fmpz_mod_poly_factor.h>
#include <flint/fmpz_poly.h>
#include <flint/nmod_poly.h>
#include <flint/nmod_poly_factor.h>

#include "base/memory.h"
#include "recurrence/modular/tuning.h"

/* Notes the degrees of the irreducible factors of one squarefree part. */
static void note_part(bwi_splitting *splitting, const slong *degrees, slong count,
                      slong multiplicity, const fmpz_t prime)
{
    for (slong i = 0; i < count; i++)
        for (slong m = 1; m <= degrees[i]; m++)
            splitting->divides_degree[m] |= degrees[i] % m == 0;
    const ulong repetition = (ulong)fmpz_clog(&(fmpz){multiplicity}, prime);
    splitting->repetition = FLINT_MAX(splitting->repetition, repetition);
}

static void split_modulo_word(bwi_splitting *splitting, const fmpz_poly_t g, const fmpz_t prime,
                              slong *degrees)
{
    nmod_poly_t reduced;
    nmod_poly_init(reduced, fmpz_get_ui(prime));
    fmpz_poly_get_nmod_poly(reduced, g);
    nmod_poly_factor_t parts;
    nmod_poly_factor_init(parts);
    nmod_poly_factor_squarefree(parts, reduced);
    for (slong i = 0; i < parts->num; i++) {
        nmod_poly_factor_t by_degree;
        nmod_poly_factor_init(by_degree);
        nmod_poly_factor_distinct_deg(by_degree, parts->p + i, &degrees);
        note_part(splitting, degrees, by_degree->num, parts->exp[i], prime);
        nmod_poly_factor_clear(by_degree);
    }
    nmod_poly_factor_clear(parts);
    nmod_poly_clear(reduced);
}

static void split_modulo_integer(bwi_splitting *splitting, const fmpz_poly_t g, const fmpz_t prime,
                                 slong *degrees)
{
    fmpz_mod_ctx_t field;
    fmpz_mod_ctx_init(field, prime);
    fmpz_mod_poly_t reduced;
    fmpz_mod_poly_init(reduced, field);
    fmpz_mod_poly_set_fmpz_poly(reduced, g, field);
    fmpz_mod_poly_factor_t parts;
    fmpz_mod_poly_factor_init(parts, field);
    fmpz_mod_poly_factor_squarefree(parts, reduced, field);
    for (slong i = 0; i < parts->num; i++) {
        fmpz_mod_poly_factor_t by_degree;
        fmpz_mod_poly_factor_init(by_degree, field);
        fmpz_mod_poly_factor_distinct_deg(by_degree, parts->poly + i, &degrees, field);
        note_part(splitting, degrees, by_degree->num, parts->exp[i], prime);
        fmpz_mod_poly_factor_clear(by_degree, field);
    }
    fmpz_mod_poly_factor_clear(parts, field);
    fmpz_mod_poly_clear(reduced, field);
    fmpz_mod_ctx_clear(field);
}

void bwi_splitting_init(bwi_splitting *splitting, const bwi_quotient *quotient, const fmpz_t prime)
{
    const size_t order = quotient->order;
    const size_t width = quotient->ring.width;
    *splitting =
        (bwi_splitting){.order = order, .divides_degree = bwi_new(order + 1, sizeof(bool))};
    fmpz_poly_t g;
    fmpz_poly_init(g);
    fmpz_poly_set_coeff_ui(g, (slong)order, 1);
    for (size_t i = 0; i < order; i++) {
        fmpz_set_ui_array(g->coeffs + i, quotient->rule + i * width, (slong)width);
        fmpz_neg(g->coeffs + i, g->coeffs + i);
        fmpz_mod(g->coeffs + i, g->coeffs + i, prime);
    }
    while (fmpz_is_zero(g->coeffs + splitting->zero_roots))
        splitting->zero_roots++;
    fmpz_poly_shift_right(g, g, (slong)splitting->zero_roots);

    slong *degrees = bwi_new(order + 1, sizeof(slong));
    if (splitting->zero_roots < order)
        (fmpz_abs_fits_ui(prime) ? split_modulo_word : split_modulo_integer)(splitting, g, prime,
                                                                             degrees);
    bwi_free(degrees);
    fmpz_poly_clear(g);
}

void bwi_splitting_clear(bwi_splitting *splitting)
{
    bwi_free(splitting->divides_degree);
}

/* One power x^p, then about sqrt(d) compositions, and a product for each possible degree. */
double bwi_splitting_seconds(const fmpz_t prime, double order)
{
    mpz_t modulus;
    flint_mpz_init_set_readonly(modulus, prime);
    const double products = (double)fmpz_bits(prime) + BWI_SPLITTING_PRODUCTS * order;
    const double seconds =
        products * BWI_PRODUCTS_PER_MULMOD * bwi_ring_integer_product_seconds(modulus, order);
    flint_mpz_clear_readonly(modulus);
    return seconds;
}

void bwi_cyclotomic_value(fmpz_t value, ulong m, const fmpz_t prime)
{
    fmpz_poly_t cyclotomic;
    fmpz_poly_init(cyclotomic);
    fmpz_poly_cyclotomic(cyclotomic, m);
    fmpz_poly_evaluate_fmpz(value, cyclotomic, prime);
    fmpz_poly_clear(cyclotomic);
}
