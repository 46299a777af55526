#include "tests/exact/sequences.h"

#include <flint/fmpz_vec.h>
#include <flint/nmod.h>
#include <flint/nmod_poly.h>

#include "tests/support/support.h"

static void random_signed(fmpz_t value, uint64_t bits)
{
    mpz_t magnitude;
    mpz_init(magnitude);
    random_mpz(magnitude, (uint64_t)random_between(0, (int64_t)bits));
    fmpz_set_mpz(value, magnitude);
    mpz_clear(magnitude);
    if (random_word() % 2 == 0)
        fmpz_neg(value, value);
}

void random_monic(fmpz_poly_t polynomial, slong degree, uint64_t bits)
{
    fmpz_poly_zero(polynomial);
    fmpz_poly_set_coeff_si(polynomial, degree, 1);
    for (slong i = 0; i < degree; i++)
        random_signed(polynomial->coeffs + i, bits);
    if (fmpz_is_zero(polynomial->coeffs))
        fmpz_set_si(polynomial->coeffs, -2);
}

void sequence_of(bwi_linear_recurrence *sequence, const fmpz_poly_t polynomial, slong preperiod)
{
    const slong stored = preperiod + fmpz_poly_degree(polynomial);
    const uint64_t bits = random_word() % 4 == 0 ? 200 : 4;
    bwi_linear_recurrence_init(sequence);
    fmpz_poly_set(sequence->polynomial, polynomial);
    sequence->preperiod = preperiod;
    if (stored > 0)
        sequence->terms = _fmpz_vec_init(stored);
    for (slong i = 0; i < stored; i++)
        random_signed(sequence->terms + i, bits);
}

static void random_factor(fmpz_poly_t factor, slong degree)
{
    if (random_word() % 3 == 0)
        fmpz_poly_cyclotomic(factor, (ulong)random_between(1, 6));
    else
        random_monic(factor, random_between(1, degree), 3);
    if (random_word() % 4 == 0) {
        fmpz_poly_t image;
        fmpz_poly_init(image);
        fmpz_poly_set(image, factor);
        for (slong i = fmpz_poly_degree(image) - 1; i >= 0; i -= 2)
            fmpz_neg(image->coeffs + i, image->coeffs + i);
        fmpz_poly_mul(factor, factor, image);
        fmpz_poly_clear(image);
    }
    if (random_word() % 4 == 0)
        fmpz_poly_pow(factor, factor, (ulong)random_between(2, 3));
}

void random_sequence(bwi_linear_recurrence *sequence, slong factor_degree)
{
    fmpz_poly_t polynomial;
    fmpz_poly_t factor;
    fmpz_poly_init(polynomial);
    fmpz_poly_init(factor);
    fmpz_poly_one(polynomial);
    for (int64_t left = random_between(0, 4); left > 0; left--) {
        random_factor(factor, factor_degree);
        fmpz_poly_mul(polynomial, polynomial, factor);
        if (random_word() % 5 == 0) {
            fmpz_poly_inflate(factor, polynomial, (ulong)random_between(2, 3));
            fmpz_poly_swap(factor, polynomial);
        }
    }
    sequence_of(sequence, polynomial, random_word() % 2 == 0 ? 0 : random_between(1, 5));
    fmpz_poly_clear(polynomial);
    fmpz_poly_clear(factor);
}

fmpz *stepped_terms(const bwi_linear_recurrence *sequence, slong count)
{
    const slong order = fmpz_poly_degree(sequence->polynomial);
    fmpz *terms = _fmpz_vec_init(count);
    for (slong n = 0; n < count; n++) {
        if (n < sequence->preperiod + order)
            fmpz_set(terms + n, sequence->terms + n);
        else
            for (slong i = 0; i < order; i++)
                fmpz_submul(terms + n, sequence->polynomial->coeffs + i, terms + n - order + i);
    }
    return terms;
}

ulong term_modulo(const bwi_linear_recurrence *sequence, const mpz_t k, ulong prime)
{
    nmod_poly_t modulus;
    nmod_poly_t power;
    nmod_poly_init(modulus, prime);
    nmod_poly_init(power, prime);
    fmpz_poly_get_nmod_poly(modulus, sequence->polynomial);
    mpz_t n;
    mpz_init(n);
    mpz_sub_ui(n, k, (ulong)sequence->preperiod);
    nmod_poly_one(power);
    for (size_t bit = mpz_sizeinbase(n, 2); bit-- > 0;) {
        nmod_poly_mul(power, power, power);
        if (!nmod_poly_is_zero(power))
            nmod_poly_shift_left(power, power, mpz_tstbit(n, bit));
        nmod_poly_rem(power, power, modulus);
    }
    ulong sum = 0;
    for (slong i = 0; i < power->length; i++) {
        const ulong term = fmpz_fdiv_ui(sequence->terms + sequence->preperiod + i, prime);
        sum = nmod_add(sum, nmod_mul(term, power->coeffs[i], power->mod), power->mod);
    }
    mpz_clear(n);
    nmod_poly_clear(modulus);
    nmod_poly_clear(power);
    return sum;
}

void assert_number_is(const bwi_number *number, const fmpz_t wanted)
{
    mpz_t got;
    mpz_t value;
    mpz_inits(got, value, NULL);
    assert_ok(bwi_number_get_mpz(got, number, test_context));
    fmpz_get_mpz(value, wanted);
    assert_mpz_eq(got, value);
    mpz_clears(got, value, NULL);
}
