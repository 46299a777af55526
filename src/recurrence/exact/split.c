#include "recurrence/exact/route.h"
#include "recurrence/tuning.h"

/* ---- The share of one factor ---- */

/* The sum of a(n) x^(-n-1) is U / P. With P = F G, the share of F is V / F, where V G = U modulo F.
 * The inverse of G has a resultant for its denominator, nearly all of which cancels in V when the
 * factors come from a symmetry. So V itself is found modulo primes, until an exact test passes. */
typedef struct {
    const fmpz_poly_struct *factor, *cofactor, *numerator;
} congruence;

/* `image` is V modulo the primes so far. A prime that divides the resultant is passed over. */
static void add_prime(fmpz_poly_t image, fmpz_t modulus, congruence problem, ulong prime)
{
    BWI_TEMPORARY(nmod_poly, factor, prime);
    BWI_TEMPORARY(nmod_poly, value, prime);
    BWI_TEMPORARY(nmod_poly, gcd, prime);
    BWI_TEMPORARY(nmod_poly, inverse, prime);
    BWI_TEMPORARY(nmod_poly, unused, prime);
    fmpz_poly_get_nmod_poly(factor, problem.factor);
    fmpz_poly_get_nmod_poly(value, problem.cofactor);
    nmod_poly_xgcd(gcd, inverse, unused, value, factor);
    if (nmod_poly_degree(gcd) != 0)
        return;
    fmpz_poly_get_nmod_poly(value, problem.numerator);
    nmod_poly_mul(value, value, inverse);
    nmod_poly_rem(value, value, factor);
    fmpz_poly_CRT_ui(image, image, modulus, value, 0);
    fmpz_mul_ui(modulus, modulus, prime);
}

/* Guesses V = share / denominator from its image. */
static bool reconstruct(fmpz_poly_t share, fmpz_t denominator, const fmpz_poly_t image,
                        const fmpz_t modulus)
{
    BWI_TEMPORARY(fmpz, residue);
    BWI_TEMPORARY(fmpq, fraction);
    fmpz_one(denominator);
    for (slong i = 0; i < image->length; i++) {
        fmpz_mul(residue, image->coeffs + i, denominator);
        fmpz_mod(residue, residue, modulus);
        if (!fmpq_reconstruct_fmpz(fraction, residue, modulus))
            return false;
        fmpz_mul(denominator, denominator, fmpq_denref(fraction));
        if (2 * fmpz_bits(denominator) >= fmpz_bits(modulus))
            return false;
    }
    fmpz_poly_scalar_mul_fmpz(share, image, denominator);
    fmpz_poly_scalar_smod_fmpz(share, share, modulus);
    return true;
}

static bool solves(congruence problem, const fmpz_poly_t share, const fmpz_t denominator)
{
    BWI_TEMPORARY(fmpz_poly, error);
    fmpz_poly_mul(error, share, problem.cofactor);
    fmpz_poly_scalar_submul_fmpz(error, problem.numerator, denominator);
    fmpz_poly_rem(error, error, problem.factor);
    return fmpz_poly_is_zero(error);
}

static bool solve(fmpz_poly_t share, fmpz_t denominator, congruence problem, double most_bits)
{
    BWI_TEMPORARY(fmpz_poly, image);
    BWI_TEMPORARY(fmpz, modulus);
    fmpz_one(modulus);
    ulong prime = UWORD(1) << 58;
    for (slong used = 0, wanted = 2; (double)fmpz_bits(modulus) < most_bits; wanted += wanted / 2) {
        for (; used < wanted; used++) {
            prime = n_nextprime(prime, 1);
            add_prime(image, modulus, problem, prime);
        }
        if (reconstruct(share, denominator, image, modulus) && solves(problem, share, denominator))
            return true;
    }
    return false;
}

bool bwi_partial_fraction(bwi_linear_recurrence *part, fmpz_t denominator,
                          const bwi_linear_recurrence *whole, double spare_bits)
{
    BWI_TEMPORARY(fmpz_poly, cofactor);
    BWI_TEMPORARY(fmpz_poly, numerator);
    BWI_TEMPORARY(fmpz_poly, share);
    fmpz_poly_div(cofactor, whole->polynomial, part->polynomial);
    bwi_pole_numerator(numerator, whole->polynomial, whole->terms + whole->preperiod);
    const congruence problem = {part->polynomial, cofactor, numerator};
    if (!solve(share, denominator, problem, spare_bits + 4 * (double)bwi_height(numerator)))
        return false;
    /* The first d terms are the polynomial part of x^d V / F. */
    const slong order = bwi_recurrence_order(part);
    fmpz_poly_shift_left(share, share, order);
    fmpz_poly_div(share, share, part->polynomial);
    for (slong n = 0; n < order; n++)
        fmpz_poly_get_coeff_fmpz(part->terms + n, share, order - 1 - n);
    return true;
}

/* Terms whose one root is r, m times over, are the sum of binomial(n, j) r^(n - j) d_j. There d_j
 * is the first term after j passes of b(i + 1) - r b(i). Sets that sum over r^(n - m + 1), and
 * spoils the m terms. */
static void sum_differences(fmpz_t sum, fmpz *terms, slong m, const fmpz_t root, const fmpz_t n)
{
    BWI_TEMPORARY(fmpz, binomial);
    BWI_TEMPORARY(fmpz, factor);
    fmpz_one(binomial);
    fmpz_zero(sum);
    for (slong j = 0; j < m; j++) {
        fmpz_mul(sum, sum, root);
        fmpz_addmul(sum, binomial, terms + j);
        for (slong i = m - 1; i > j; i--)
            fmpz_submul(terms + i, terms + i - 1, root);
        fmpz_sub_si(factor, n, j);
        fmpz_mul(binomial, binomial, factor);
        fmpz_divexact_si(binomial, binomial, j + 1);
    }
}

slong bwi_split_pole(fmpz_t scale, fmpz_t multiple, bwi_linear_recurrence *sequence,
                     const fmpz_t root, const fmpz_t n)
{
    BWI_LOCAL(bwi_linear_recurrence, pole);
    fmpz_poly_product_roots_fmpz_vec(pole.polynomial, root, 1);
    BWI_TEMPORARY(fmpz_poly, cofactor);
    fmpz_poly_set(cofactor, sequence->polynomial);
    const slong multiplicity = bwi_remove_factor(cofactor, pole.polynomial);
    fmpz_poly_pow(pole.polynomial, pole.polynomial, (ulong)multiplicity);
    pole.terms = _fmpz_vec_init(multiplicity);
    (void)bwi_partial_fraction(&pole, scale, sequence, INFINITY);

    BWI_TEMPORARY(bwi_fmpz_vec, terms, fmpz_poly_degree(cofactor));
    bwi_recurrence_expand(terms->at, &pole, terms->length);
    _fmpz_vec_neg(terms->at, terms->at, terms->length);
    _fmpz_vec_scalar_addmul_fmpz(terms->at, sequence->terms, terms->length, scale);
    bwi_recurrence_set_shortest(sequence, cofactor, 0, terms->at);
    sum_differences(multiple, pole.terms, multiplicity, root, n);
    return multiplicity;
}

/* ---- The parts ---- */

/* Adds the part whose polynomial is base(x^stride)^repeats, as yet without terms. */
static void add_part(bwi_split *split, const fmpz_poly_t base, slong stride, slong repeats,
                     slong base_root_order)
{
    split->parts = bwi_resize(split->parts, split->count + 1, sizeof *split->parts);
    bwi_part *part = &split->parts[split->count++];
    *part = (bwi_part){.root_order = base_root_order * stride, .repeats = repeats};
    fmpz_poly_struct *polynomial = part->sequence.polynomial;
    bwi_linear_recurrence_init(&part->sequence);
    fmpz_poly_pow(polynomial, base, (ulong)repeats);
    fmpz_poly_inflate(polynomial, polynomial, (ulong)stride);
    part->sequence.terms = _fmpz_vec_init(fmpz_poly_degree(polynomial));
}

/* Gives g such that P(x) is core(x^g) times powers of x^h - 1 and x^h + 1, where h divides g, and
 * adds the parts of those. */
static slong remove_units(bwi_split *split, fmpz_poly_t core, const fmpz_poly_t polynomial)
{
    const slong outer = bwi_stride_of(polynomial);
    fmpz_poly_deflate(core, polynomial, (ulong)outer);
    BWI_TEMPORARY(fmpz_poly, linear);
    for (slong root_order = 1; root_order <= 2; root_order++) {
        fmpz_poly_cyclotomic(linear, (ulong)root_order);
        const slong repeats = bwi_remove_factor(core, linear);
        if (repeats > 0)
            add_part(split, linear, outer, repeats, root_order);
    }
    const slong inner = bwi_stride_of(core);
    fmpz_poly_deflate(core, core, (ulong)inner);
    return outer * inner;
}

/* The monic polynomial whose roots are the negatives of this one's. */
static void mirror(fmpz_poly_t image, const fmpz_poly_t polynomial)
{
    fmpz_poly_set(image, polynomial);
    for (slong j = fmpz_poly_degree(image) - 1; j >= 0; j -= 2)
        fmpz_neg(image->coeffs + j, image->coeffs + j);
}

/* If a later factor is factor i at -x, as often repeated, moves it into factor i. Their product is
 * a polynomial in x^2, which costs as much as one of them. */
static void join_mirror_image(fmpz_poly_factor_t factors, slong i)
{
    BWI_TEMPORARY(fmpz_poly, image);
    mirror(image, factors->p + i);
    for (slong j = i + 1; j < factors->num; j++) {
        if (factors->exp[j] == factors->exp[i] && fmpz_poly_equal(factors->p + j, image)) {
            fmpz_poly_mul(factors->p + i, factors->p + i, image);
            factors->exp[j] = 0;
        }
    }
}

static void add_factors(bwi_split *split, const fmpz_poly_t core, slong stride)
{
    BWI_TEMPORARY(fmpz_poly_factor, factors);
    fmpz_poly_factor(factors, core);
    for (slong i = 0; i < factors->num; i++) {
        if (factors->exp[i] == 0)
            continue;
        const slong root_order = (slong)fmpz_poly_is_cyclotomic(factors->p + i);
        if (root_order == 0)
            join_mirror_image(factors, i);
        add_part(split, factors->p + i, stride, factors->exp[i], root_order);
    }
}

static void add_parts(bwi_split *split, const fmpz_poly_t polynomial, double seconds,
                      slong most_degree)
{
    BWI_TEMPORARY(fmpz_poly, core);
    const slong stride = remove_units(split, core, polynomial);
    const double degree = (double)fmpz_poly_degree(core);
    const double needed =
        BWI_SPLIT_BASE_SECONDS +
        degree * degree * (BWI_SPLIT_SQUARE_SECONDS + degree * BWI_SPLIT_CUBE_SECONDS);
    if (seconds > needed && fmpz_poly_degree(core) <= most_degree) {
        split->seconds = needed;
        add_factors(split, core, stride);
    } else if (degree > 0) {
        add_part(split, core, stride, 1, 0);
    }
}

/* Gives the parts their terms, over the least common denominator. */
static bool share_terms(bwi_split *split, const bwi_linear_recurrence *sequence)
{
    BWI_TEMPORARY(bwi_fmpz_vec, denominators, (slong)split->count);
    for (size_t i = 0; i < split->count; i++) {
        if (!bwi_partial_fraction(&split->parts[i].sequence, denominators->at + i, sequence,
                                  BWI_FRACTION_BITS))
            return false;
        fmpz_lcm(split->denominator, split->denominator, denominators->at + i);
    }
    for (size_t i = 0; i < split->count; i++) {
        const bwi_linear_recurrence *part = &split->parts[i].sequence;
        fmpz *scale = denominators->at + i;
        fmpz_divexact(scale, split->denominator, scale);
        _fmpz_vec_scalar_mul_fmpz(part->terms, part->terms, bwi_recurrence_order(part), scale);
    }
    return true;
}

void bwi_split_init(bwi_split *split, const bwi_linear_recurrence *sequence, double seconds,
                    slong most_degree)
{
    *split = (bwi_split){.parts = NULL};
    fmpz_init_set_ui(split->denominator, 1);
    const slong order = bwi_recurrence_order(sequence);
    if (order == 0)
        return;
    if (seconds <= BWI_SPLIT_BASE_SECONDS)
        add_part(split, sequence->polynomial, 1, 1, 0);
    else
        add_parts(split, sequence->polynomial, seconds, most_degree);
    if (split->count == 1) {
        _fmpz_vec_set(split->parts[0].sequence.terms, sequence->terms + sequence->preperiod, order);
    } else if (!share_terms(split, sequence)) {
        bwi_split_clear(split);
        bwi_split_init(split, sequence, 0, 0);
    }
}

void bwi_split_clear(bwi_split *split)
{
    for (size_t i = 0; i < split->count; i++)
        bwi_linear_recurrence_clear(&split->parts[i].sequence);
    bwi_free(split->parts);
    fmpz_clear(split->denominator);
}

/* ---- One of two mirror images ---- */

/* Whether the even polynomial is F(x) F(-x), for a power F of an irreducible. */
static bool find_half(fmpz_poly_t half, const fmpz_poly_t even)
{
    BWI_TEMPORARY(fmpz, constant);
    fmpz_abs(constant, even->coeffs);
    if (!fmpz_is_square(constant))
        return false;
    BWI_TEMPORARY(fmpz_poly_factor, factors);
    fmpz_poly_factor(factors, even);
    mirror(half, factors->p);
    if (factors->num != 2 || !fmpz_poly_equal(half, factors->p + 1))
        return false;
    fmpz_poly_pow(half, half, (ulong)factors->exp[0]);
    return true;
}

/* With 0 in place of its terms off the class of n, the sequence is the share of F plus a mirror
 * image of that, and at n the two agree. Sets that share, times the denominator. */
static bool share_of_half(bwi_linear_recurrence *half, fmpz_t denominator,
                          const bwi_linear_recurrence *sequence, const bwi_term_index *n)
{
    const slong stride = bwi_stride_of(sequence->polynomial),
                order = bwi_recurrence_order(sequence);
    if (stride % 2 != 0)
        return false;
    BWI_TEMPORARY(fmpz_poly, even);
    fmpz_poly_deflate(even, sequence->polynomial, (ulong)stride / 2);
    if (!find_half(half->polynomial, even))
        return false;
    fmpz_poly_inflate(half->polynomial, half->polynomial, (ulong)stride / 2);
    half->terms = _fmpz_vec_init(order / 2);
    BWI_TEMPORARY(bwi_fmpz_vec, terms, order);
    for (slong i = (slong)bwi_index_residue_word(n, (uint64_t)stride); i < order; i += stride)
        fmpz_mul_ui(terms->at + i, sequence->terms + i, 2);
    return bwi_partial_fraction(half, denominator,
                                &(bwi_linear_recurrence){{*sequence->polynomial}, 0, terms->at, 1},
                                BWI_HALF_FRACTION_BITS);
}

void bwi_split_for_term(bwi_split *split, const bwi_term_index *n)
{
    for (size_t i = 0; i < split->count && split->seconds > 0; i++) {
        BWI_LOCAL(bwi_linear_recurrence, half);
        BWI_TEMPORARY(fmpz, denominator);
        bwi_part *part = &split->parts[i];
        if (part->root_order != 0 || !share_of_half(&half, denominator, &part->sequence, n) ||
            fmpz_bits(denominator) > BWI_HALF_DENOMINATOR_BITS)
            continue;
        for (size_t j = 0; j < split->count; j++) {
            const bwi_linear_recurrence *other = &split->parts[j].sequence;
            _fmpz_vec_scalar_mul_fmpz(other->terms, other->terms, bwi_recurrence_order(other),
                                      denominator);
        }
        fmpz_mul(split->denominator, split->denominator, denominator);
        BWI_SWAP(bwi_linear_recurrence, part->sequence, half);
    }
}

/* ---- Parts whose roots are all roots of unity ---- */

/* If each root to the power m is 1 and occurs at most e times, then (x^m - 1)^e is a multiple of
 * the polynomial. So b(r + m t) is a polynomial in t of degree below e: the sum of binomial(t, j)
 * times the j-th difference at t = 0. Where that is a constant, the index is never written out.
 *
 * This puts that difference at j m + r, among m e places, and gives the highest degree in t of the
 * `count` terms from the residue `first` on. */
static slong take_differences(bwi_fmpz_vec_t table, const bwi_part *part, slong first, slong count)
{
    const slong period = part->root_order;
    bwi_recurrence_expand(table->at, &part->sequence, table->length);
    slong degree = 0;
    for (slong j = 1; j < part->repeats; j++) {
        for (slong i = table->length - 1; i >= j * period; i--)
            fmpz_sub(table->at + i, table->at + i, table->at + i - period);
        for (slong offset = 0; offset < FLINT_MIN(count, period); offset++)
            if (!fmpz_is_zero(table->at + j * period + (first + offset) % period))
                degree = j;
    }
    return degree;
}

void bwi_periodic_add_terms(fmpz *sums, const bwi_part *part, const bwi_term_index *n, slong count)
{
    const slong period = part->root_order;
    const slong first = (slong)bwi_index_residue_word(n, (uint64_t)period);
    BWI_TEMPORARY(bwi_fmpz_vec, table, period * part->repeats);
    const slong degree = take_differences(table, part, first, count);
    BWI_TEMPORARY(mpz, index);
    BWI_TEMPORARY(fmpz, factor);
    BWI_TEMPORARY(fmpz, binomial);
    if (degree > 0)
        bwi_index_write_out(index, n);
    for (slong offset = 0; offset < count; offset++) {
        const fmpz *differences = table->at + (first + offset) % period;
        fmpz_add(sums + offset, sums + offset, differences);
        fmpz_set_mpz(factor, index);
        fmpz_fdiv_q_si(factor, factor, period);
        fmpz_one(binomial);
        for (slong j = 1; j <= degree; j++) {
            fmpz_mul(binomial, binomial, factor);
            fmpz_divexact_si(binomial, binomial, j);
            fmpz_sub_ui(factor, factor, 1);
            fmpz_addmul(sums + offset, binomial, differences + j * period);
        }
        mpz_add_ui(index, index, 1);
    }
}

bwi_cost bwi_periodic_cost(const bwi_part *part, const bwi_term_index *n, slong count)
{
    const slong first = (slong)bwi_index_residue_word(n, (uint64_t)part->root_order);
    BWI_TEMPORARY(bwi_fmpz_vec, table, part->root_order * part->repeats);
    const double degree = (double)take_differences(table, part, first, count);
    const double first_bits = fabs((double)_fmpz_vec_max_bits(table->at, table->length)) + 64;
    const double bits = first_bits + (degree == 0 ? 0 : degree * bwi_index_bits(n));
    const double step = bwi_gmp_seconds(bits, bits / (degree + 1));
    return (bwi_cost){bits > BWI_MAX_BITS ? INFINITY : (double)count * (degree + 1) * step,
                      ((double)table->length * first_bits + (double)(count + 8) * bits) / 8};
}
