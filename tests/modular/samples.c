#include "tests/modular/samples.h"

#include <flint/fmpz_mod.h>
#include <flint/fmpz_mod_poly.h>
#include <flint/fmpz_vec.h>

#include "base/memory.h"

void sequence_from_rule(bwi_linear_recurrence *sequence, const slong *rule, const slong *terms,
                        slong order)
{
    fmpz_poly_t polynomial;
    fmpz_poly_init(polynomial);
    fmpz *first = _fmpz_vec_init(order);
    fmpz_poly_set_coeff_si(polynomial, order, 1);
    for (slong i = 0; i < order; i++) {
        fmpz_poly_set_coeff_si(polynomial, i, -rule[i]);
        fmpz_set_si(first + i, terms[i]);
    }
    bwi_linear_recurrence_init(sequence);
    bwi_recurrence_set(sequence, polynomial, 0, first);
    _fmpz_vec_clear(first, order);
    fmpz_poly_clear(polynomial);
}

void random_sequence(bwi_linear_recurrence *sequence)
{
    static const slong SCALES[] = {1, 1, 2, 3, 4, 6};
    const slong spacing = random_between(0, 1) ? 1 : random_between(2, 4);
    fmpz_poly_t polynomial, factor;
    fmpz_poly_init(polynomial);
    fmpz_poly_init(factor);
    fmpz_poly_one(polynomial);
    for (int64_t left = random_between(0, 3); left > 0; left--) {
        const slong degree = random_between(1, 3);
        const slong scale = SCALES[random_between(0, BWI_LENGTH(SCALES) - 1)];
        fmpz_poly_zero(factor);
        fmpz_poly_set_coeff_si(factor, degree * spacing, 1);
        for (slong i = 0; i < degree; i++)
            fmpz_poly_set_coeff_si(factor, i * spacing, scale * random_between(-3, 3));
        fmpz_poly_pow(factor, factor, random_between(0, 3) ? 1 : (ulong)random_between(2, 3));
        fmpz_poly_mul(polynomial, polynomial, factor);
    }
    const slong from = random_between(0, 1) ? 0 : random_between(1, 5);
    const slong count = from + fmpz_poly_degree(polynomial);
    fmpz *terms = _fmpz_vec_init(count + 1);
    for (slong i = 0; i < count; i++)
        fmpz_set_si(terms + i, random_between(0, 2) ? random_between(-9, 9) : 0);
    bwi_linear_recurrence_init(sequence);
    bwi_recurrence_set(sequence, polynomial, from, terms);
    _fmpz_vec_clear(terms, count + 1);
    fmpz_poly_clear(factor);
    fmpz_poly_clear(polynomial);
}

void flint_term(mpz_t term, const bwi_linear_recurrence *sequence, const mpz_t k,
                const mpz_t modulus)
{
    mpz_set_ui(term, 0);
    if (mpz_cmp_ui(modulus, 1) == 0 || sequence->preperiod + bwi_recurrence_order(sequence) == 0)
        return;
    fmpz_t number, sum;
    fmpz_init(number);
    fmpz_init(sum);
    fmpz_set_mpz(number, modulus);
    fmpz_mod_ctx_t ring;
    fmpz_mod_ctx_init(ring, number);
    fmpz_mod_poly_t polynomial, power;
    fmpz_mod_poly_init(polynomial, ring);
    fmpz_mod_poly_init(power, ring);
    fmpz_mod_poly_set_fmpz_poly(polynomial, sequence->polynomial, ring);
    fmpz_mod_poly_shift_left(polynomial, polynomial, sequence->preperiod, ring);
    fmpz_mod_poly_set_coeff_ui(power, 1, 1, ring);
    fmpz_mod_poly_rem(power, power, polynomial, ring);
    fmpz_set_mpz(number, k);
    if (mpz_sgn(k) == 0)
        fmpz_mod_poly_set_ui(power, 1, ring);
    else
        fmpz_mod_poly_powmod_fmpz_binexp(power, power, number, polynomial, ring);
    for (slong i = 0; i < power->length; i++)
        fmpz_addmul(sum, power->coeffs + i, sequence->terms + i);
    fmpz_get_mpz(term, sum);
    mpz_mod(term, term, modulus);
    fmpz_mod_poly_clear(power, ring);
    fmpz_mod_poly_clear(polynomial, ring);
    fmpz_mod_ctx_clear(ring);
    fmpz_clear(number);
    fmpz_clear(sum);
}

/* Far smaller than a real one, so that it can be written out, but past every pre-period here. */
void random_power(bwi_term_index *k, mpz_t written)
{
    bwi_term_index_init(k);
    k->is_power = true;
    mpz_set_si(k->base, random_between(2, 12));
    mpz_set_si(k->exponent, random_between(30, 60));
    mpz_set_si(k->value, random_between(-100, 100));
    mpz_pow_ui(written, k->base, mpz_get_ui(k->exponent));
    mpz_add(written, written, k->value);
}

bwi_residues *reduced_sequence(const bwi_linear_recurrence *sequence, const mpz_t modulus)
{
    bwi_residues *residues = NULL;
    assert_ok(bwi_residues_from_recurrence(&residues, sequence, modulus, NULL, test_context));
    return residues;
}

bool cancel_later(void *data, const char *phase, double fraction)
{
    ck_assert_msg(fraction >= 0 && fraction <= 1, "%s is at %g", phase, fraction);
    return (*(int *)data)-- > 0;
}
