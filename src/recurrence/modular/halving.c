/* One far term, by Bostan and Mori. It is coefficient k of the generating function P(x) / Q(x),
 * which is P(x) Q(-x) / (Q(x) Q(-x)). That denominator is even, so only the half of the numerator
 * with the parity of k matters, and k is halved. No step divides. */
#include "arith/ring/fourier.h"
#include "recurrence/modular/quotient.h"

enum { NUMERATOR, DENOMINATOR };

/* The steps for a k below the order are shorter and shorter, and come to about so many. */
enum { LAST_STEPS = 3 };

typedef struct {
    const bwi_ring *ring;
    ulong *at[2];
    size_t length[2];
    mpz_srcptr k;
    size_t bit, bits; /* of k: those that have been used, and all */
    bwi_job job;
} fraction;

static void fraction_clear(fraction *f)
{
    bwi_free(f->at[NUMERATOR]);
    bwi_free(f->at[DENOMINATOR]);
}

static bw_status advance(fraction *f, double seconds)
{
    f->bit++;
    return bwi_job_advance(&f->job, seconds, (double)f->bit / (double)f->bits);
}

/* ---- On coefficients. With P = p0(x^2) + x p1(x^2), and Q likewise, the new Q is q0^2 - x q1^2,
 * and the new P is p0 q0 - x p1 q1 or p1 q0 - p0 q1. ---- */

typedef struct {
    const bwi_ring *ring;
    bwi_ring_poly a, b;
    ulong *product;
} half_product;

static void make_product(void *data, size_t index, uint32_t worker)
{
    (void)worker;
    const half_product *p = (const half_product *)data + index;
    p->ring->kernel->multiply(p->product, 0, p->a.length + p->b.length - 1, p->a, p->b, p->ring);
}

/* Gives the even coefficients and then the odd ones, `half` of each. */
static ulong *split(const ulong *at, size_t length, size_t half, const bwi_ring *ring)
{
    const size_t width = ring->width;
    ulong *halves = bwi_ring_vector(2 * half, ring);
    for (size_t limb = 0; limb < width; limb++)
        for (size_t i = 0; i < length; i++)
            halves[(i % 2 * half + i / 2) * width + limb] = at[i * width + limb];
    return halves;
}

static double plain_step_seconds(const mpz_t modulus, double length)
{
    return 3.5 * bwi_ring_product_seconds(modulus, ceil(length / 2)) +
           4 * length * bwi_ring_scale_seconds(modulus);
}

static bw_status plain_step(fraction *f)
{
    const bwi_ring *ring = f->ring;
    const size_t width = ring->width;
    const size_t half[] = {(f->length[NUMERATOR] + 1) / 2, (f->length[DENOMINATOR] + 1) / 2};
    const size_t parity[] = {(size_t)mpz_tstbit(f->k, f->bit), 0};
    BWI_FREED ulong *p = split(f->at[NUMERATOR], f->length[NUMERATOR], half[NUMERATOR], ring);
    BWI_FREED ulong *q = split(f->at[DENOMINATOR], f->length[DENOMINATOR], half[DENOMINATOR], ring);
    half_product products[4];
    for (size_t i = 0; i < BWI_LENGTH(products); i++) {
        const size_t part = i / 2, side = i % 2;
        products[i] = (half_product){
            ring,
            {(part == NUMERATOR ? p : q) + (side ^ parity[part]) * half[part] * width, half[part]},
            {q + side * half[DENOMINATOR] * width, half[DENOMINATOR]},
            bwi_ring_vector(half[part] + half[DENOMINATOR], ring)};
    }
    const double seconds = plain_step_seconds(ring->modulus, (double)(half[0] + half[1]));
    bwi_parallel_for(bwi_useful_workers(f->job.threads, seconds), BWI_LENGTH(products),
                     make_product, products);
    fraction_clear(f);
    for (size_t part = NUMERATOR; part <= DENOMINATOR; part++) {
        const size_t length = half[part] + half[DENOMINATOR] - 1;
        BWI_FREED ulong *second = products[2 * part + 1].product;
        BWI_FREED ulong *negated = bwi_ring_negated(second, length, ring);
        f->at[part] = products[2 * part].product;
        bwi_ring_add(f->at[part] + (1 - parity[part]) * width, negated, length, ring);
        f->length[part] = (f->length[part] + f->length[DENOMINATOR]) / 2;
    }
    return advance(f, seconds);
}

/* ---- On values, where M has a transform of its own. A step is four transforms of half the size.
 * It multiplies P and Q by the same unit. ---- */

typedef struct {
    const bwi_fourier *fourier;
    uint32_t *old[2], *made[2];
    bool is_odd;
} value_step;

static void halve_part(void *data, size_t part, uint32_t worker)
{
    (void)worker;
    const value_step *step = data;
    bwi_fourier_halve(step->made[part], step->old[part], step->old[DENOMINATOR],
                      part == NUMERATOR && step->is_odd, step->fourier);
}

/* Takes steps until what is left of k is below half of the size. P is no longer than Q. */
static bw_status step_values(fraction *f, size_t size)
{
    BWI_LOCAL(bwi_fourier, fourier, f->ring, size, 3);
    uint32_t *values = fourier.values;
    value_step step = {&fourier, {values, values + size}, {values, values + 2 * size}, false};
    for (size_t part = NUMERATOR; part <= DENOMINATOR; part++)
        bwi_fourier_evaluate(step.old[part], (bwi_ring_poly){f->at[part], f->length[part]},
                             &fourier);
    const double seconds = 4 * bwi_fourier_seconds(size / 2);
    while (f->bits - f->bit >= FLINT_BIT_COUNT(size / 2)) {
        step.is_odd = mpz_tstbit(f->k, f->bit);
        bwi_parallel_for(bwi_useful_workers(f->job.threads, seconds), 2, halve_part, &step);
        BWI_SWAP(uint32_t *, step.old[DENOMINATOR], step.made[DENOMINATOR]);
        BWI_TRY(advance(f, seconds));
    }
    for (size_t part = NUMERATOR; part <= DENOMINATOR; part++) {
        f->length[part] = f->length[DENOMINATOR];
        f->at[part] = bwi_resize(f->at[part], f->length[part], sizeof(ulong));
        bwi_fourier_interpolate(f->at[part], 0, f->length[part], step.old[part], &fourier);
    }
    return BW_OK;
}

/* ---- The term ---- */

/* Q is f reversed, without its factors x: so a long pre-period only lengthens P, and each step
 * halves that excess. */
static void set_fraction(fraction *f, const bwi_quotient *quotient, const ulong *terms)
{
    const bwi_ring *ring = f->ring;
    const size_t width = ring->width, order = quotient->order;
    size_t degree = order;
    while (degree > 0 && bwi_ring_is_zero(quotient->rule + (order - degree) * width, 1, ring))
        degree--;
    BWI_FREED ulong *monic = bwi_ring_vector(degree + 1, ring);
    BWI_FREED ulong *lower =
        bwi_ring_negated(quotient->rule + (order - degree) * width, degree, ring);
    bwi_ring_copy(monic, lower, degree, ring);
    bwi_ring_set_word(monic + degree * width, 1, ring);
    f->at[DENOMINATOR] = bwi_ring_reversed(monic, degree + 1, ring);
    f->length[DENOMINATOR] = degree + 1;
    f->at[NUMERATOR] = bwi_ring_vector(order, ring);
    f->length[NUMERATOR] = order;
    ring->kernel->multiply(f->at[NUMERATOR], 0, order, (bwi_ring_poly){terms, order},
                           (bwi_ring_poly){f->at[DENOMINATOR], degree + 1}, ring);
}

bw_status bwi_term_by_halving(ulong *term, const bwi_quotient *quotient, const ulong *terms,
                              const mpz_t k, bw_context *context)
{
    const bwi_ring *ring = quotient->ring;
    BWI_SCOPED(fraction_clear)
    fraction f = {.ring = ring,
                  .k = k,
                  .bits = mpz_sizeinbase(k, 2),
                  .job = bwi_job_of(context, "halving the index")};
    set_fraction(&f, quotient, terms);
    const size_t size = bwi_fourier_size(ring->modulus, 2 * (double)f.length[DENOMINATOR]);
    while (f.bit < f.bits) {
        if (size > 0 && f.length[NUMERATOR] <= f.length[DENOMINATOR] &&
            f.bits - f.bit > FLINT_BIT_COUNT(size))
            BWI_TRY(step_values(&f, size));
        /* No coefficient past what is left of k matters. */
        for (size_t part = NUMERATOR; part <= DENOMINATOR && f.bits - f.bit < FLINT_BITS; part++)
            f.length[part] = FLINT_MIN(f.length[part], (size_t)1 << (f.bits - f.bit));
        BWI_TRY(plain_step(&f));
    }
    BWI_TEMPORARY(mpz, value);
    mpz_invert(value, BWI_RING_VIEW(f.at[DENOMINATOR], ring), ring->modulus);
    mpz_mul(value, value, BWI_RING_VIEW(f.at[NUMERATOR], ring));
    bwi_ring_set(term, value, ring);
    return BW_OK;
}

/* On one thread. */
bwi_cost bwi_halving_cost(const mpz_t modulus, double order, double bits)
{
    const size_t size = bwi_fourier_size(modulus, 2 * (order + 1));
    const double plain = plain_step_seconds(modulus, order);
    const double step = size > 0 ? 4 * bwi_fourier_seconds(size / 2) : plain;
    bwi_cost cost = bwi_quotient_power_cost(modulus, order, 0);
    cost.seconds += (LAST_STEPS + 1) * plain + fmax(0, bits - log2(order + 1)) * step;
    return cost;
}
