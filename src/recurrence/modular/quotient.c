#include "recurrence/modular/quotient.h"

#include "recurrence/tuning.h"

/* Up to so many terms are made one at a time, and more by products of series. */
enum { MOST_STEPPED_TERMS = 512 };

/* The reciprocal's coefficients from the top are the terms that follow 0, ..., 0, 1: those of the
 * series 1 / (1 - x s), where s is the rule reversed. Newton's step doubles how many are known: if
 * r has n of them, the next n are those of r times the coefficients of s r from x^(n - 1) on. */
static ulong *reciprocal_of(const ulong *rule, size_t order, const bwi_ring *ring)
{
    const size_t width = ring->width;
    BWI_FREED ulong *series = bwi_ring_vector(order + 1, ring);
    bwi_ring_set_word(series, 1, ring);
    size_t levels = 0;
    while (order >> levels > MOST_STEPPED_TERMS)
        levels++;
    size_t known = 1;
    for (; known << levels < order; known++)
        ring->kernel->dot(series + known * width, rule + (order - known) * width, series, known,
                          ring);
    BWI_FREED ulong *s = levels == 0 ? NULL : bwi_ring_reversed(rule, order, ring);
    for (; known < order; known *= 2) {
        const size_t more = FLINT_MIN(known, order - known);
        BWI_FREED ulong *error = bwi_ring_vector(more, ring);
        ring->kernel->multiply(error, known - 1, more, (bwi_ring_poly){s, known + more - 1},
                               (bwi_ring_poly){series, known}, ring);
        ring->kernel->multiply(series + known * width, 0, more, (bwi_ring_poly){error, more},
                               (bwi_ring_poly){series, more}, ring);
    }
    return bwi_ring_reversed(series, order, ring);
}

bwi_quotient bwi_quotient_of(const ulong *f, size_t order, const bwi_ring *ring)
{
    ulong *rule = bwi_ring_negated(f, order, ring);
    return (bwi_quotient){ring, order, rule, reciprocal_of(rule, order, ring)};
}

void bwi_quotient_clear(bwi_quotient *quotient)
{
    bwi_free(quotient->rule);
    bwi_free(quotient->reciprocal);
}

/* What the old terms add to each new one is a product, and the new ones are that times the series
 * above. */
void bwi_extend_terms(ulong *terms, size_t count, const bwi_quotient *quotient)
{
    const bwi_ring *ring = quotient->ring;
    const size_t order = quotient->order;
    if (count <= MOST_STEPPED_TERMS) {
        for (size_t i = 0; i < count; i++, terms += ring->width)
            ring->kernel->dot(terms, quotient->rule, terms - order * ring->width, order, ring);
        return;
    }
    BWI_FREED ulong *s = bwi_ring_reversed(quotient->rule, order, ring);
    BWI_FREED ulong *series = bwi_ring_reversed(quotient->reciprocal, order, ring);
    BWI_FREED ulong *added = bwi_ring_vector(count, ring);
    ring->kernel->multiply(added, order - 1, count, (bwi_ring_poly){s, order},
                           (bwi_ring_poly){terms - order * ring->width, order}, ring);
    ring->kernel->multiply(terms, 0, count, (bwi_ring_poly){added, count},
                           (bwi_ring_poly){series, count}, ring);
}

bwi_cost bwi_quotient_setup_cost(const mpz_t modulus, double order)
{
    enum { PRODUCTS = 5 };
    if (order <= MOST_STEPPED_TERMS)
        return (bwi_cost){1.5 * order * order * bwi_ring_dot_seconds(modulus), 0};
    return bwi_cost_then(bwi_quotient_power_cost(modulus, order, 0),
                         (bwi_cost){PRODUCTS * bwi_ring_product_seconds(modulus, order), 0});
}

bwi_remainder bwi_remainder_x(const bwi_quotient *quotient)
{
    const bwi_ring *ring = quotient->ring;
    ulong *at = bwi_ring_vector(2 * quotient->order, ring);
    bwi_ring_set_word(at + ring->width, 1, ring);
    return (bwi_remainder){quotient, at, 2, bwi_ring_vector(2 * quotient->order, ring)};
}

void bwi_remainder_clear(bwi_remainder *remainder)
{
    bwi_free(remainder->at);
    bwi_free(remainder->spare);
}

void bwi_remainder_set(bwi_remainder *remainder, bwi_ring_poly value)
{
    bwi_ring_copy(remainder->at, value.at, value.length, remainder->quotient->ring);
    remainder->length = value.length;
}

/* Barrett's reduction, which is exact for polynomials and needs no inverse modulo M. */
bwi_ring_poly bwi_remainder_reduce(bwi_remainder *remainder)
{
    const bwi_quotient *quotient = remainder->quotient;
    const bwi_ring *ring = quotient->ring;
    const size_t order = quotient->order;
    if (remainder->length > order) {
        const size_t excess = remainder->length - order;
        const bwi_ring_poly top = {remainder->at + order * ring->width, excess};
        const bwi_ring_poly reciprocal = {quotient->reciprocal + (order - excess) * ring->width,
                                          excess};
        ulong *multiple = remainder->spare;
        ulong *carried = remainder->spare + order * ring->width;
        ring->kernel->multiply(multiple, excess - 1, excess, top, reciprocal, ring);
        ring->kernel->multiply(carried, 0, order, (bwi_ring_poly){multiple, excess},
                               (bwi_ring_poly){quotient->rule, order}, ring);
        bwi_ring_add(remainder->at, carried, order, ring);
        remainder->length = order;
    }
    return (bwi_ring_poly){remainder->at, remainder->length};
}

void bwi_remainder_apply(ulong *term, const bwi_remainder *remainder, const ulong *terms)
{
    const bwi_ring *ring = remainder->quotient->ring;
    ring->kernel->dot(term, remainder->at, terms, remainder->length, ring);
}

/* Sets it to x^shift a b, for a shift of 0 or 1. */
static void set_product(bwi_remainder *remainder, bwi_ring_poly a, bwi_ring_poly b, size_t shift)
{
    const bwi_ring *ring = remainder->quotient->ring;
    const size_t length = a.length + b.length - 1;
    bwi_ring_zero(remainder->spare, shift, ring);
    ring->kernel->multiply(remainder->spare + shift * ring->width, 0, length, a, b, ring);
    BWI_SWAP(ulong *, remainder->at, remainder->spare);
    remainder->length = length + shift;
}

void bwi_remainder_multiply(bwi_remainder *remainder, bwi_ring_poly factor)
{
    set_product(remainder, bwi_remainder_reduce(remainder), factor, 0);
}

/* Works through the low `bits` bits of the exponent. A base of length 0 stands for x. */
static bw_status square_and_multiply(bwi_remainder *remainder, bwi_ring_poly base,
                                     const mpz_t exponent, size_t bits, bw_context *context)
{
    const bwi_quotient *quotient = remainder->quotient;
    const double seconds =
        bwi_quotient_product_seconds(quotient->ring->modulus, (double)quotient->order);
    bwi_job job = bwi_job_of(context, "raising x to a power");
    for (size_t bit = bits; bit-- > 0;) {
        const bool set = mpz_tstbit(exponent, bit);
        const bwi_ring_poly reduced = bwi_remainder_reduce(remainder);
        set_product(remainder, reduced, reduced, set && base.length == 0);
        if (set && base.length > 0)
            bwi_remainder_multiply(remainder, base);
        BWI_TRY(bwi_job_advance(&job, seconds, 1 - (double)bit / (double)bits));
    }
    return BW_OK;
}

bw_status bwi_remainder_power_of_x(bwi_remainder *remainder, const mpz_t exponent,
                                   bw_context *context)
{
    const bwi_ring *ring = remainder->quotient->ring;
    size_t bits = mpz_sizeinbase(exponent, 2);
    size_t degree = 0;
    while (bits > 0 &&
           2 * degree + (size_t)mpz_tstbit(exponent, bits - 1) < 2 * remainder->quotient->order)
        degree = 2 * degree + (size_t)mpz_tstbit(exponent, --bits);
    bwi_ring_zero(remainder->at, degree, ring);
    bwi_ring_set_word(remainder->at + degree * ring->width, 1, ring);
    remainder->length = degree + 1;
    return square_and_multiply(remainder, (bwi_ring_poly){NULL, 0}, exponent, bits, context);
}

bw_status bwi_remainder_raise(bwi_remainder *remainder, const mpz_t exponent, bw_context *context)
{
    const bwi_ring_poly reduced = bwi_remainder_reduce(remainder);
    const size_t element_bytes = remainder->quotient->ring->width * sizeof(ulong);
    BWI_FREED ulong *base = bwi_duplicate(reduced.at, reduced.length, element_bytes);
    return square_and_multiply(remainder, (bwi_ring_poly){base, reduced.length}, exponent,
                               mpz_sizeinbase(exponent, 2) - 1, context);
}

double bwi_quotient_product_seconds(const mpz_t modulus, double order)
{
    return BWI_PRODUCTS_PER_MULMOD * bwi_ring_product_seconds(modulus, order);
}

bwi_cost bwi_quotient_power_cost(const mpz_t modulus, double order, double bits)
{
    const double squarings = fmax(0, bits - log2(order + 1));
    /* A packed product has 2 d slots, each twice as long as M. */
    if (4 * order * (double)mpz_sizeinbase(modulus, 2) > BWI_MAX_BITS)
        return BWI_OUT_OF_REACH;
    /* A transform modulo M holds half words, for one prime. */
    const bool is_lean = isfinite(bwi_ring_fourier_seconds(modulus, order + 1));
    return (bwi_cost){squarings * bwi_quotient_product_seconds(modulus, order),
                      (is_lean ? 0.5 : 1) * BWI_POWER_VECTORS * order *
                          bwi_ring_element_bytes(modulus)};
}
