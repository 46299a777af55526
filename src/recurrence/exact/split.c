#include "recurrence/exact/split.h"

#include <math.h>

#include <flint/fmpq.h>
#include <flint/fmpz_poly_factor.h>
#include <flint/fmpz_vec.h>
#include <flint/nmod_poly.h>
#include <flint/ulong_extras.h>

#include "base/memory.h"
#include "recurrence/tuning.h"

/* ---- The share of one factor ---- */

/* The sum of a(n) x^(-n-1) is U / P. With P = F G, the share of F is V / F, where V G = U modulo F.
 * The inverse of G has a resultant for its denominator, nearly all of which cancels in V when the
 * factors come from a symmetry. So V itself is found modulo primes, until an exact test passes. */
typedef struct {
    const fmpz_poly_struct *factor;
    fmpz_poly_t cofactor, numerator;
    fmpz_poly_t image; /* V modulo the primes so far */
    fmpz_t modulus;
} congruence;

/* A prime that divides the resultant is passed over. */
static void add_prime(congruence *problem, ulong prime)
{
    enum { FACTOR, COFACTOR, NUMERATOR, GCD, INVERSE, UNUSED, COUNT };
    nmod_poly_t images[COUNT];
    for (int i = 0; i < COUNT; i++)
        nmod_poly_init(images[i], prime);
    fmpz_poly_get_nmod_poly(images[FACTOR], problem->factor);
    fmpz_poly_get_nmod_poly(images[COFACTOR], problem->cofactor);
    fmpz_poly_get_nmod_poly(images[NUMERATOR], problem->numerator);
    nmod_poly_xgcd(images[GCD], images[INVERSE], images[UNUSED], images[COFACTOR], images[FACTOR]);
    if (nmod_poly_degree(images[GCD]) == 0) {
        nmod_poly_mul(images[NUMERATOR], images[NUMERATOR], images[INVERSE]);
        nmod_poly_rem(images[NUMERATOR], images[NUMERATOR], images[FACTOR]);
        if (fmpz_is_one(problem->modulus))
            fmpz_poly_set_nmod_poly_unsigned(problem->image, images[NUMERATOR]);
        else
            fmpz_poly_CRT_ui(problem->image, problem->image, problem->modulus, images[NUMERATOR],
                             0);
        fmpz_mul_ui(problem->modulus, problem->modulus, prime);
    }
    for (int i = 0; i < COUNT; i++)
        nmod_poly_clear(images[i]);
}

/* Guesses V = share / denominator from its image. */
static bool reconstruct(fmpz_poly_t share, fmpz_t denominator, const congruence *problem)
{
    fmpz_t residue;
    fmpq_t fraction;
    fmpz_init(residue);
    fmpq_init(fraction);
    fmpz_one(denominator);
    bool plausible = !fmpz_is_one(problem->modulus);
    for (slong i = 0; plausible && i < problem->image->length; i++) {
        fmpz_mul(residue, problem->image->coeffs + i, denominator);
        fmpz_mod(residue, residue, problem->modulus);
        plausible = fmpq_reconstruct_fmpz(fraction, residue, problem->modulus);
        fmpz_mul(denominator, denominator, fmpq_denref(fraction));
        plausible = plausible && 2 * fmpz_bits(denominator) < fmpz_bits(problem->modulus);
    }
    if (plausible) {
        fmpz_poly_scalar_mul_fmpz(share, problem->image, denominator);
        fmpz_poly_scalar_smod_fmpz(share, share, problem->modulus);
    }
    fmpz_clear(residue);
    fmpq_clear(fraction);
    return plausible;
}

static bool solves(const congruence *problem, const fmpz_poly_t share, const fmpz_t denominator)
{
    fmpz_poly_t error;
    fmpz_poly_init(error);
    fmpz_poly_mul(error, share, problem->cofactor);
    fmpz_poly_scalar_submul_fmpz(error, problem->numerator, denominator);
    fmpz_poly_rem(error, error, problem->factor);
    const bool exact = fmpz_poly_is_zero(error);
    fmpz_poly_clear(error);
    return exact;
}

static bool solve(fmpz_poly_t share, fmpz_t denominator, congruence *problem)
{
    const slong most_bits = BWI_FRACTION_BITS + 4 * bwi_height(problem->numerator);
    ulong prime = UWORD(1) << 58;
    for (slong used = 0, wanted = 2; (slong)fmpz_bits(problem->modulus) < most_bits;
         wanted += wanted / 2) {
        for (; used < wanted; used++) {
            prime = n_nextprime(prime, 1);
            add_prime(problem, prime);
        }
        if (reconstruct(share, denominator, problem) && solves(problem, share, denominator))
            return true;
    }
    return false;
}

/* `part` has a monic factor of the whole's polynomial, prime to its cofactor, and room for as many
 * terms as its degree. Sets them, and their denominator, to that factor's share of the terms from
 * the pre-period on. False if they are too long to be of use. */
static bool partial_fraction(bwi_linear_recurrence *part, fmpz_t denominator,
                             const bwi_linear_recurrence *whole)
{
    congruence problem = {.factor = part->polynomial};
    fmpz_poly_t share;
    fmpz_poly_init(share);
    fmpz_poly_init(problem.cofactor);
    fmpz_poly_init(problem.numerator);
    fmpz_poly_init(problem.image);
    fmpz_init_set_ui(problem.modulus, 1);
    fmpz_poly_div(problem.cofactor, whole->polynomial, part->polynomial);
    bwi_pole_numerator(problem.numerator, whole->polynomial, whole->terms + whole->preperiod);

    const bool solved = solve(share, denominator, &problem);
    if (solved)
        bwi_pole_terms(part->terms, share, part->polynomial);

    fmpz_poly_clear(share);
    fmpz_poly_clear(problem.cofactor);
    fmpz_poly_clear(problem.numerator);
    fmpz_poly_clear(problem.image);
    fmpz_clear(problem.modulus);
    return solved;
}

/* ---- The parts ---- */

/* Adds the part whose polynomial is base(x^stride)^repeats, as yet without terms. */
static void add_part(bwi_split *split, const fmpz_poly_t base, slong stride, slong repeats,
                     slong base_root_order)
{
    split->parts = bwi_resize(split->parts, split->count + 1, sizeof *split->parts);
    bwi_part *part = &split->parts[split->count++];
    fmpz_poly_struct *polynomial = part->sequence.polynomial;
    bwi_recurrence_init(&part->sequence);
    fmpz_poly_pow(polynomial, base, (ulong)repeats);
    fmpz_poly_inflate(polynomial, polynomial, (ulong)stride);
    part->sequence.terms = _fmpz_vec_init(fmpz_poly_degree(polynomial));
    part->root_order = base_root_order * stride;
    part->repeats = repeats;
}

/* Takes out the root of unity of order 1 or 2. With a split, adds its part there. */
static void remove_unit(bwi_split *split, fmpz_poly_t core, slong root_order, slong stride)
{
    fmpz_poly_t linear;
    fmpz_poly_init(linear);
    fmpz_poly_cyclotomic(linear, (ulong)root_order);
    const slong repeats = bwi_remove_factor(core, linear);
    if (split != NULL && repeats > 0)
        add_part(split, linear, stride, repeats, root_order);
    fmpz_poly_clear(linear);
}

/* Gives g such that P(x) is core(x^g) times powers of x^h - 1 and x^h + 1, where h divides g. */
static slong remove_units(bwi_split *split, fmpz_poly_t core, const fmpz_poly_t polynomial)
{
    const slong outer = bwi_stride_of(polynomial);
    fmpz_poly_deflate(core, polynomial, (ulong)outer);
    remove_unit(split, core, 1, outer);
    remove_unit(split, core, 2, outer);
    const slong inner = bwi_stride_of(core);
    fmpz_poly_deflate(core, core, (ulong)inner);
    return outer * inner;
}

slong bwi_split_core_degree(const fmpz_poly_t polynomial)
{
    fmpz_poly_t core;
    fmpz_poly_init(core);
    (void)remove_units(NULL, core, polynomial);
    const slong degree = fmpz_poly_degree(core);
    fmpz_poly_clear(core);
    return degree;
}

/* If a later factor is factor i at -x, as often repeated, moves it into factor i. Their product is
 * a polynomial in x^2, which costs as much as one of them. */
static void join_mirror_image(fmpz_poly_factor_t factors, slong i)
{
    fmpz_poly_t image;
    fmpz_poly_init(image);
    fmpz_poly_set(image, factors->p + i);
    for (slong j = fmpz_poly_degree(image) - 1; j >= 0; j -= 2)
        fmpz_neg(image->coeffs + j, image->coeffs + j);
    for (slong j = i + 1; j < factors->num; j++) {
        if (factors->exp[j] == factors->exp[i] && fmpz_poly_equal(factors->p + j, image)) {
            fmpz_poly_mul(factors->p + i, factors->p + i, image);
            factors->exp[j] = 0;
        }
    }
    fmpz_poly_clear(image);
}

static void add_factors(bwi_split *split, const fmpz_poly_t core, slong stride)
{
    fmpz_poly_factor_t factors;
    fmpz_poly_factor_init(factors);
    fmpz_poly_factor(factors, core);
    for (slong i = 0; i < factors->num; i++) {
        if (factors->exp[i] == 0)
            continue;
        const slong root_order = (slong)fmpz_poly_is_cyclotomic(factors->p + i);
        if (root_order == 0)
            join_mirror_image(factors, i);
        add_part(split, factors->p + i, stride, factors->exp[i], root_order);
    }
    fmpz_poly_factor_clear(factors);
}

static void add_parts(bwi_split *split, const fmpz_poly_t polynomial, bwi_split_depth depth)
{
    fmpz_poly_t core;
    fmpz_poly_init(core);
    const slong stride = remove_units(split, core, polynomial);
    if (depth == BWI_SPLIT_FACTORS)
        add_factors(split, core, stride);
    else if (fmpz_poly_degree(core) > 0)
        add_part(split, core, stride, 1, 0);
    fmpz_poly_clear(core);
}

/* Gives the parts their terms, over the least common denominator. */
static bool share_terms(bwi_split *split, const bwi_linear_recurrence *sequence)
{
    fmpz *denominators = _fmpz_vec_init((slong)split->count);
    bool shared = true;
    for (size_t i = 0; shared && i < split->count; i++) {
        shared = partial_fraction(&split->parts[i].sequence, denominators + i, sequence);
        fmpz_lcm(split->denominator, split->denominator, denominators + i);
    }
    for (size_t i = 0; shared && i < split->count; i++) {
        const bwi_linear_recurrence *part = &split->parts[i].sequence;
        fmpz_divexact(denominators + i, split->denominator, denominators + i);
        _fmpz_vec_scalar_mul_fmpz(part->terms, part->terms, bwi_recurrence_order(part),
                                  denominators + i);
    }
    _fmpz_vec_clear(denominators, (slong)split->count);
    return shared;
}

void bwi_split_init(bwi_split *split, const bwi_linear_recurrence *sequence, bwi_split_depth depth)
{
    *split = (bwi_split){.parts = NULL};
    fmpz_init_set_ui(split->denominator, 1);
    const slong order = bwi_recurrence_order(sequence);
    if (order == 0)
        return;
    if (depth == BWI_SPLIT_NOTHING)
        add_part(split, sequence->polynomial, 1, 1, 0);
    else
        add_parts(split, sequence->polynomial, depth);
    if (split->count == 1) {
        _fmpz_vec_set(split->parts[0].sequence.terms, sequence->terms + sequence->preperiod, order);
    } else if (!share_terms(split, sequence)) {
        bwi_split_clear(split);
        bwi_split_init(split, sequence, BWI_SPLIT_NOTHING);
    }
}

void bwi_split_clear(bwi_split *split)
{
    for (size_t i = 0; i < split->count; i++)
        bwi_recurrence_clear(&split->parts[i].sequence);
    bwi_free(split->parts);
    fmpz_clear(split->denominator);
}

/* ---- Parts whose roots are all roots of unity ---- */

/* If each root to the power m is 1 and occurs at most e times, then (x^m - 1)^e is a multiple of
 * the polynomial. So b(r + m t) is a polynomial in t of degree below e: the sum of binomial(t, j)
 * times the j-th difference at t = 0. Where that is a constant, the index is never written out. */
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

void bwi_periodic_add_terms(fmpz *sums, const bwi_part *part, const bwi_term_index *n, slong count)
{
    table rows;
    table_init(&rows, part, n);
    const slong degree = degree_of(&rows, count);
    mpz_t index;
    fmpz_t factor;
    fmpz_t binomial;
    mpz_init(index);
    fmpz_init(factor);
    fmpz_init(binomial);
    if (degree > 0)
        bwi_index_write_out(index, n);
    for (slong offset = 0; offset < count; offset++) {
        fmpz_add(sums + offset, sums + offset, difference(&rows, offset, 0));
        fmpz_set_mpz(factor, index);
        fmpz_fdiv_q_si(factor, factor, rows.period);
        fmpz_one(binomial);
        for (slong j = 1; j <= degree; j++) {
            fmpz_mul(binomial, binomial, factor);
            fmpz_divexact_si(binomial, binomial, j);
            fmpz_sub_ui(factor, factor, 1);
            fmpz_addmul(sums + offset, binomial, difference(&rows, offset, j));
        }
        mpz_add_ui(index, index, 1);
    }
    mpz_clear(index);
    fmpz_clear(factor);
    fmpz_clear(binomial);
    _fmpz_vec_clear(rows.terms, rows.length);
}

bwi_cost bwi_periodic_cost(const bwi_part *part, const bwi_term_index *n, slong count)
{
    table rows;
    table_init(&rows, part, n);
    const double degree = (double)degree_of(&rows, count);
    const double first_bits = fabs((double)_fmpz_vec_max_bits(rows.terms, rows.length)) + 64;
    _fmpz_vec_clear(rows.terms, rows.length);
    const double bits = first_bits + (degree == 0 ? 0 : degree * bwi_index_bits(n));
    const double step = bwi_gmp_seconds(bits, bits / (degree + 1));
    return (bwi_cost){bits > BWI_MAX_BITS ? INFINITY : (double)count * (degree + 1) * step,
                      ((double)rows.length * first_bits + (double)(count + 8) * bits) / 8};
}
