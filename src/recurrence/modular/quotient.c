#include "recurrence/modular/quotient.h"

#include <math.h>

#include "base/job.h"
#include "base/memory.h"
#include "recurrence/tuning.h"

void bwi_quotient_init(bwi_quotient *quotient, const ulong *rule, size_t order, const mpz_t modulus)
{
    bwi_ring_init(&quotient->ring, modulus);
    const bwi_ring *ring = &quotient->ring;
    const size_t width = ring->width;
    quotient->order = order;
    quotient->rule = bwi_duplicate(rule, order, width * sizeof(ulong));
    quotient->reciprocal = bwi_ring_vector(order, ring);

    /* From the top, its coefficients are the terms that follow 0, ..., 0, 1. */
    ulong *response = bwi_ring_vector(order, ring);
    bwi_ring_set_word(response, 1, ring);
    for (size_t t = 1; t < order; t++)
        ring->kernel->dot(response + t * width, rule + (order - t) * width, response, t, ring);
    for (size_t t = 0; t < order; t++)
        bwi_ring_copy(quotient->reciprocal + (order - 1 - t) * width, response + t * width, 1,
                      ring);
    bwi_free(response);
}

void bwi_quotient_clear(bwi_quotient *quotient)
{
    bwi_free(quotient->rule);
    bwi_free(quotient->reciprocal);
    bwi_ring_clear(&quotient->ring);
}

void bwi_extend_terms(ulong *terms, size_t count, const ulong *rule, size_t order,
                      const bwi_ring *ring)
{
    for (size_t i = 0; i < count; i++, terms += ring->width)
        ring->kernel->dot(terms, rule, terms - order * ring->width, order, ring);
}

void bwi_remainder_init(bwi_remainder *remainder, const bwi_quotient *quotient)
{
    const bwi_ring *ring = &quotient->ring;
    *remainder = (bwi_remainder){.quotient = quotient,
                                 .at = bwi_ring_vector(2 * quotient->order, ring),
                                 .length = 1,
                                 .spare = bwi_ring_vector(2 * quotient->order, ring)};
    bwi_ring_set_word(remainder->at, 1, ring);
}

void bwi_remainder_clear(bwi_remainder *remainder)
{
    bwi_free(remainder->at);
    bwi_free(remainder->spare);
}

void bwi_remainder_set(bwi_remainder *remainder, bwi_ring_poly value)
{
    bwi_ring_copy(remainder->at, value.at, value.length, &remainder->quotient->ring);
    remainder->length = value.length;
}

/* Barrett's reduction, which is exact for polynomials and needs no inverse modulo M. */
bwi_ring_poly bwi_remainder_reduce(bwi_remainder *remainder)
{
    const bwi_quotient *quotient = remainder->quotient;
    const bwi_ring *ring = &quotient->ring;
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
    const bwi_ring *ring = &remainder->quotient->ring;
    ring->kernel->dot(term, remainder->at, terms, remainder->length, ring);
}

/* Sets it to x^shift a b, for a shift of 0 or 1. */
static void set_product(bwi_remainder *remainder, bwi_ring_poly a, bwi_ring_poly b, size_t shift)
{
    const bwi_ring *ring = &remainder->quotient->ring;
    const size_t length = a.length + b.length - 1;
    ulong *product = remainder->spare;
    bwi_ring_zero(product, shift, ring);
    ring->kernel->multiply(product + shift * ring->width, 0, length, a, b, ring);
    remainder->spare = remainder->at;
    remainder->at = product;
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
        bwi_quotient_product_seconds(quotient->ring.modulus, (double)quotient->order);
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
    const bwi_ring *ring = &remainder->quotient->ring;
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
    ulong *base =
        bwi_duplicate(reduced.at, reduced.length, remainder->quotient->ring.width * sizeof(ulong));
    const bw_status status =
        square_and_multiply(remainder, (bwi_ring_poly){base, reduced.length}, exponent,
                            mpz_sizeinbase(exponent, 2) - 1, context);
    bwi_free(base);
    return status;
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
        return (bwi_cost){INFINITY, 0};
    return (bwi_cost){squarings * bwi_quotient_product_seconds(modulus, order),
                      BWI_POWER_VECTORS * order * bwi_ring_element_bytes(modulus)};
}
