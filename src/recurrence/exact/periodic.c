/* If each root to the power m is 1 and occurs at most e times, then (x^m - 1)^e is a multiple of
 * the polynomial. So b(r + m t) is a polynomial in t of degree below e: the sum of binomial(t, j)
 * times the j-th difference at t = 0. Where that is a constant, the index is never written out. */
#include "recurrence/exact/periodic.h"

#include <math.h>

#include <flint/fmpz_vec.h>

#include "recurrence/exact/polynomial.h"

typedef struct {
    slong period, repeats;
    slong residue; /* of the index */
    slong length;
    fmpz *terms;
} table;

/* Row j, which starts at j * period, ends up with the j-th differences. */
static void table_init(table *rows, const bwi_part *part, const bwi_term_index *n)
{
    const slong period = part->root_order;
    *rows = (table){.period = period, .repeats = part->repeats};
    rows->residue = (slong)bwi_index_residue_word(n, (uint64_t)period);
    rows->length = period * part->repeats;
    rows->terms = _fmpz_vec_init(rows->length);
    bwi_recurrence_expand(rows->terms, &part->sequence, rows->length);
    for (slong j = 1; j < part->repeats; j++)
        for (slong i = rows->length - 1; i >= j * period; i--)
            fmpz_sub(rows->terms + i, rows->terms + i, rows->terms + i - period);
}

static const fmpz *difference(const table *rows, slong offset, slong j)
{
    return rows->terms + j * rows->period + (rows->residue + offset) % rows->period;
}

/* The highest degree in t among the terms wanted. */
static slong degree_of(const table *rows, slong count)
{
    slong degree = 0;
    for (slong offset = 0; offset < FLINT_MIN(count, rows->period); offset++)
        for (slong j = degree + 1; j < rows->repeats; j++)
            if (!fmpz_is_zero(difference(rows, offset, j)))
                degree = j;
    return degree;
}

static void write_out(fmpz_t value, const bwi_term_index *n)
{
    mpz_t whole;
    mpz_init(whole);
    if (n->is_power)
        mpz_pow_ui(whole, n->base, mpz_get_ui(n->exponent));
    mpz_add(whole, whole, n->value);
    fmpz_set_mpz(value, whole);
    mpz_clear(whole);
}

void bwi_periodic_add_terms(fmpz *sums, const bwi_part *part, const bwi_term_index *n, slong count)
{
    table rows;
    table_init(&rows, part, n);
    const slong degree = degree_of(&rows, count);
    fmpz_t index;
    fmpz_t factor;
    fmpz_t binomial;
    fmpz_init(index);
    fmpz_init(factor);
    fmpz_init(binomial);
    if (degree > 0)
        write_out(index, n);
    for (slong offset = 0; offset < count; offset++) {
        fmpz_add(sums + offset, sums + offset, difference(&rows, offset, 0));
        fmpz_fdiv_q_si(factor, index, rows.period);
        fmpz_one(binomial);
        for (slong j = 1; j <= degree; j++) {
            fmpz_mul(binomial, binomial, factor);
            fmpz_divexact_si(binomial, binomial, j);
            fmpz_sub_ui(factor, factor, 1);
            fmpz_addmul(sums + offset, binomial, difference(&rows, offset, j));
        }
        fmpz_add_ui(index, index, 1);
    }
    fmpz_clear(index);
    fmpz_clear(factor);
    fmpz_clear(binomial);
    _fmpz_vec_clear(rows.terms, rows.length);
}

static double index_bits(const bwi_term_index *n)
{
    if (!n->is_power)
        return (double)mpz_sizeinbase(n->value, 2);
    if (!mpz_fits_ulong_p(n->exponent))
        return INFINITY;
    long scale = 0;
    const double mantissa = mpz_get_d_2exp(&scale, n->base);
    return mpz_get_d(n->exponent) * (log2(mantissa) + (double)scale);
}

bwi_cost bwi_periodic_cost(const bwi_part *part, const bwi_term_index *n, slong count)
{
    table rows;
    table_init(&rows, part, n);
    const double degree = (double)degree_of(&rows, count);
    const double first_bits = fabs((double)_fmpz_vec_max_bits(rows.terms, rows.length)) + 64;
    _fmpz_vec_clear(rows.terms, rows.length);
    const double bits = first_bits + (degree == 0 ? 0 : degree * index_bits(n));
    const double step = bwi_gmp_seconds(bits, bits / (degree + 1));
    return (bwi_cost){bits > BWI_MAX_BITS ? INFINITY : (double)count * (degree + 1) * step,
                      ((double)rows.length * first_bits + (double)(count + 8) * bits) / 8};
}
