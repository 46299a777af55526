#include "recurrence/recurrence.h"

#include <flint/fmpz_vec.h>
#include <flint/nmod_poly.h>
#include <flint/ulong_extras.h>

#include "recurrence/tuning.h"

void bwi_recurrence_init(bwi_linear_recurrence *sequence)
{
    fmpz_poly_init(sequence->polynomial);
    fmpz_poly_one(sequence->polynomial);
    sequence->preperiod = 0;
    sequence->terms = NULL;
    sequence->cycle = 1;
}

void bwi_recurrence_clear(bwi_linear_recurrence *sequence)
{
    if (sequence->terms != NULL)
        _fmpz_vec_clear(sequence->terms, sequence->preperiod + bwi_recurrence_order(sequence));
    fmpz_poly_clear(sequence->polynomial);
}

void bwi_recurrence_swap(bwi_linear_recurrence *a, bwi_linear_recurrence *b)
{
    const bwi_linear_recurrence held = *a;
    *a = *b;
    *b = held;
}

static bool holds_at(const fmpz_poly_t polynomial, const fmpz *terms)
{
    fmpz_t sum;
    fmpz_init(sum);
    _fmpz_vec_dot(sum, polynomial->coeffs, terms, polynomial->length);
    const bool holds = fmpz_is_zero(sum);
    fmpz_clear(sum);
    return holds;
}

void bwi_recurrence_set_shortest(bwi_linear_recurrence *sequence, const fmpz_poly_t annihilator,
                                 slong from, const fmpz *terms)
{
    slong zero_roots = 0;
    while (fmpz_is_zero(annihilator->coeffs + zero_roots))
        zero_roots++;
    bwi_linear_recurrence result;
    bwi_recurrence_init(&result);
    fmpz_poly_shift_right(result.polynomial, annihilator, zero_roots);
    result.preperiod = from + zero_roots;
    while (result.preperiod > 0 && holds_at(result.polynomial, terms + result.preperiod - 1))
        result.preperiod--;
    const slong count = result.preperiod + bwi_recurrence_order(&result);
    if (count > 0) {
        result.terms = _fmpz_vec_init(count);
        _fmpz_vec_set(result.terms, terms, count);
    }
    result.cycle = sequence->cycle;
    bwi_recurrence_swap(sequence, &result);
    bwi_recurrence_clear(&result);
}

/* The first `count` coefficients of the terms times the reversed polynomial. If that is one in
 * x^stride, each residue class is a shorter product, and often 0. */
static void series_numerator(fmpz_poly_t numerator, const fmpz_poly_t polynomial, const fmpz *terms,
                             slong count)
{
    const slong stride = FLINT_MAX(1, (slong)fmpz_poly_deflation(polynomial));
    fmpz_poly_t reversed;
    fmpz_poly_t series;
    fmpz_poly_init(reversed);
    fmpz_poly_init(series);
    fmpz_poly_deflate(reversed, polynomial, (ulong)stride);
    fmpz_poly_reverse(reversed, reversed, reversed->length);
    fmpz_poly_zero(numerator);
    for (slong first = 0; first < stride; first++) {
        const slong length = (count - first + stride - 1) / stride;
        fmpz_poly_zero(series);
        for (slong i = length - 1; i >= 0; i--)
            fmpz_poly_set_coeff_fmpz(series, i, terms + first + stride * i);
        fmpz_poly_mullow(series, series, reversed, length);
        for (slong i = series->length - 1; i >= 0; i--)
            fmpz_poly_set_coeff_fmpz(numerator, first + stride * i, series->coeffs + i);
    }
    fmpz_poly_clear(reversed);
    fmpz_poly_clear(series);
}

void bwi_pole_numerator(fmpz_poly_t numerator, const fmpz_poly_t polynomial, const fmpz *terms)
{
    series_numerator(numerator, polynomial, terms, fmpz_poly_degree(polynomial));
    fmpz_poly_reverse(numerator, numerator, fmpz_poly_degree(polynomial));
}

void bwi_recurrence_fraction(fmpz_poly_t numerator, fmpz_poly_t denominator,
                             const bwi_linear_recurrence *sequence)
{
    const slong order = bwi_recurrence_order(sequence);
    series_numerator(numerator, sequence->polynomial, sequence->terms, sequence->preperiod + order);
    fmpz_poly_reverse(denominator, sequence->polynomial, order + 1);
}

/* True proves that no factor is spare: a monic common factor of the polynomial and its pole
 * numerator would remain one modulo any prime. */
static bool is_shortest_modulo_a_prime(const fmpz_poly_t polynomial, const fmpz *terms)
{
    const slong order = fmpz_poly_degree(polynomial);
    const ulong prime = n_nextprime(BWI_PRIMES_START, 1);
    nmod_poly_t reduced;
    nmod_poly_t numerator;
    nmod_poly_t reversed;
    nmod_poly_init(reduced, prime);
    nmod_poly_init(numerator, prime);
    nmod_poly_init(reversed, prime);
    fmpz_poly_get_nmod_poly(reduced, polynomial);
    for (slong i = 0; i < order; i++)
        nmod_poly_set_coeff_ui(numerator, i, fmpz_fdiv_ui(terms + i, prime));
    nmod_poly_reverse(reversed, reduced, order + 1);
    nmod_poly_mullow(numerator, numerator, reversed, order);
    nmod_poly_reverse(numerator, numerator, order);
    nmod_poly_gcd(reduced, reduced, numerator);
    const bool is_shortest = nmod_poly_degree(reduced) == 0;
    nmod_poly_clear(reduced);
    nmod_poly_clear(numerator);
    nmod_poly_clear(reversed);
    return is_shortest;
}

void bwi_recurrence_set(bwi_linear_recurrence *sequence, const fmpz_poly_t annihilator, slong from,
                        const fmpz *terms)
{
    if (annihilator->length == 1 || is_shortest_modulo_a_prime(annihilator, terms + from)) {
        bwi_recurrence_set_shortest(sequence, annihilator, from, terms);
        return;
    }
    fmpz_poly_t spare;
    fmpz_poly_t shortest;
    fmpz_poly_init(spare);
    fmpz_poly_init(shortest);
    bwi_pole_numerator(spare, annihilator, terms + from);
    fmpz_poly_gcd(spare, spare, annihilator);
    fmpz_poly_div(shortest, annihilator, spare);
    bwi_recurrence_set_shortest(sequence, shortest, from, terms);
    fmpz_poly_clear(spare);
    fmpz_poly_clear(shortest);
}
