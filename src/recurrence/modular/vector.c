/* With B = A^period and a monic f such that f(B) start = 0, B^j start is r(B) start for r = x^j
 * modulo f. A random projection of the vectors B^i start proposes f. Whatever f(B) start leaves is
 * treated in the same way, and f is multiplied by what that gives, until 0 is left: so chance
 * decides the time, but never the result. */
#include "recurrence/modular/vector.h"

#include <math.h>

#include <flint/fmpz_vec.h>

#include "base/job.h"
#include "base/memory.h"
#include "base/random.h"
#include "linear/system.h"
#include "recurrence/modular/finder.h"
#include "recurrence/modular/powers.h"
#include "recurrence/recurrence.h"

/* A projection's rule is tried once it has held this long. */
enum { SPARE_TERMS = 32 };

/* Vectors have room for the largest class. */
typedef struct {
    const bwi_system *system;
    bwi_ring ring;
    size_t size; /* of class 0 */
    ulong *now, *spare;
    uint64_t random;
    double step_seconds, steps, expected_steps;
    bwi_job job;
} walker;

static size_t largest_class(const bwi_system *system)
{
    size_t largest = 0;
    for (uint32_t c = 0; c < system->period; c++)
        largest = FLINT_MAX(largest, bwi_class_size(system, c));
    return largest;
}

static size_t order_bound(const bwi_system *system)
{
    return FLINT_MIN(bwi_class_size(system, 0), bwi_class_order_bound(system));
}

static double step_seconds(const bwi_system *system, const mpz_t modulus)
{
    const double adding = (double)bwi_system_edges(system) * BWI_RATE(limb_sum) *
                          bwi_ring_element_bytes(modulus) / sizeof(ulong);
    const double reducing =
        system->states * (3 * BWI_RATE(operation) + bwi_ring_scale_seconds(modulus));
    return (adding + reducing) / system->period;
}

/* Moves the vector from class `from` to the next. */
static bw_status step(walker *walk, uint32_t from)
{
    const bwi_system *system = walk->system;
    const uint32_t to = bwi_class_after(system, from);
    ulong *next = walk->spare;
    bwi_ring_row_sums(next, bwi_class_size(system, to), system->row_first + system->class_first[to],
                      system->sources, walk->now, system->class_first[from], &walk->ring);
    walk->spare = walk->now;
    walk->now = next;
    return bwi_job_advance(&walk->job, walk->step_seconds,
                           fmin(1, ++walk->steps / walk->expected_steps));
}

static bw_status step_from_class_0(walker *walk, uint32_t steps)
{
    for (uint32_t from = 0; from < steps; from++)
        BWI_TRY(step(walk, from));
    return BW_OK;
}

/* Sets the walker's vector to polynomial(B) `vector`, by Horner's rule. */
static bw_status apply(walker *walk, bwi_ring_poly polynomial, const ulong *vector)
{
    const bwi_ring *ring = &walk->ring;
    bwi_ring_zero(walk->now, walk->size, ring);
    for (size_t i = polynomial.length; i-- > 0;) {
        ring->kernel->add_scaled(walk->now, vector, polynomial.at + i * ring->width, walk->size,
                                 ring);
        if (i > 0)
            BWI_TRY(step_from_class_0(walk, walk->system->period));
    }
    return BW_OK;
}

/* Feeds the finder a random projection of the vectors B^i `vector`, until its rule has held for a
 * while. */
static bw_status project(bwi_finder *finder, walker *walk, const ulong *vector)
{
    const bwi_ring *ring = &walk->ring;
    const size_t most = 2 * order_bound(walk->system);
    ulong *weights = bwi_ring_vector(walk->size, ring);
    ulong *terms = bwi_ring_vector(most, ring);
    for (size_t i = 0; i < walk->size; i++)
        bwi_ring_set_word(weights + i * ring->width, bwi_random_next(&walk->random), ring);
    bwi_ring_copy(walk->now, vector, walk->size, ring);
    bw_status status = BW_OK;
    for (size_t count = 0;
         status == BW_OK && count < FLINT_MIN(most, 2 * bwi_finder_order(finder) + SPARE_TERMS);
         count++) {
        ring->kernel->dot(terms + count * ring->width, weights, walk->now, walk->size, ring);
        status = bwi_finder_read(finder, terms, count + 1, walk->job.context);
        if (status == BW_OK)
            status = step_from_class_0(walk, walk->system->period);
    }
    bwi_free(weights);
    bwi_free(terms);
    return status;
}

/* Between a monic polynomial's lower coefficients and its rule. */
static ulong *negated(const ulong *elements, size_t count, size_t room, const bwi_ring *ring)
{
    ulong *result = bwi_ring_vector(room, ring);
    ulong *minus_one = bwi_ring_vector(1, ring);
    mpz_t view;
    bwi_ring_set(minus_one, mpz_roinit_n(view, &(ulong){1}, -1), ring);
    ring->kernel->add_scaled(result, elements, minus_one, count, ring);
    bwi_free(minus_one);
    return result;
}

typedef struct {
    ulong *at;
    size_t degree;
} monic;

/* Multiplies f by the polynomial that a projection of `left` proposes, and applies that to it. */
static bw_status peel(monic *f, ulong *left, walker *walk, const bwi_factors *factors)
{
    const bwi_ring *ring = &walk->ring;
    bwi_finder *finder = bwi_finder_new(ring, factors);
    bw_status status = project(finder, walk, left);
    const size_t degree = bwi_finder_order(finder);
    ulong *rule = bwi_finder_rule(finder);
    ulong *factor = negated(rule, degree, degree + 1, ring);
    bwi_ring_set_word(factor + degree * ring->width, 1, ring);
    if (status == BW_OK)
        status = apply(walk, (bwi_ring_poly){factor, degree + 1}, left);
    bwi_ring_copy(left, walk->now, walk->size, ring);
    const monic product = {bwi_ring_vector(f->degree + degree + 1, ring), f->degree + degree};
    ring->kernel->multiply(product.at, 0, product.degree + 1, (bwi_ring_poly){f->at, f->degree + 1},
                           (bwi_ring_poly){factor, degree + 1}, ring);
    bwi_free(f->at);
    *f = product;
    bwi_free(factor);
    bwi_free(rule);
    bwi_finder_free(finder);
    return status;
}

static bw_status annihilate(monic *f, walker *walk, const ulong *start)
{
    const bwi_ring *ring = &walk->ring;
    ulong *left = bwi_duplicate(start, walk->size, ring->width * sizeof(ulong));
    bwi_factors factors;
    bwi_finder_factors(&factors, ring->modulus);
    bw_status status = BW_OK;
    while (status == BW_OK && !bwi_ring_is_zero(left, walk->size, ring))
        status = peel(f, left, walk, &factors);
    bwi_factors_clear(&factors);
    bwi_free(left);
    return status;
}

/* Sets the walker's vector to A^k start, for an f of degree at least 1. */
static bw_status jump(walker *walk, monic f, const ulong *start, const bwi_term_index *k,
                      uint32_t last_class)
{
    ulong *rule = negated(f.at, f.degree, f.degree, &walk->ring);
    bwi_power_pool *pool = bwi_power_pool_new();
    bwi_quotient quotient;
    bwi_quotient_init(&quotient, rule, f.degree, walk->ring.modulus);
    bwi_remainder power;
    bwi_remainder_init(&power, &quotient);
    bw_status status = bwi_powers_of_x(&power, pool, k, walk->system->period, walk->job.context);
    if (status == BW_OK)
        status = apply(walk, bwi_remainder_reduce(&power), start);
    if (status == BW_OK)
        status = step_from_class_0(walk, last_class);
    bwi_remainder_clear(&power);
    bwi_quotient_clear(&quotient);
    bwi_power_pool_free(pool);
    bwi_free(rule);
    return status;
}

static bw_status find_vector(fmpz *vector, walker *walk, const bwi_term_index *k)
{
    const bwi_system *system = walk->system;
    const bwi_ring *ring = &walk->ring;
    const uint32_t last_class = (uint32_t)bwi_index_residue_word(k, system->period);
    ulong *start = bwi_ring_vector(walk->size, ring);
    for (size_t i = 0; i < walk->size; i++)
        bwi_ring_set_word(start + i * ring->width, system->start[i], ring);
    monic f = {bwi_ring_vector(1, ring), 0};
    bwi_ring_set_word(f.at, 1, ring);
    bw_status status = annihilate(&f, walk, start);
    if (status == BW_OK && f.degree > 0) {
        status = jump(walk, f, start, k, last_class);
        for (size_t i = 0; i < bwi_class_size(system, last_class); i++)
            fmpz_set_ui_array(vector + system->class_first[last_class] + i,
                              walk->now + i * ring->width, (slong)ring->width);
    }
    bwi_free(f.at);
    bwi_free(start);
    return status;
}

/* Two passes for the terms, one for the proof and one for the result. */
static double expected_steps(const bwi_system *system)
{
    return 4 * (double)order_bound(system) * system->period;
}

bw_status bwi_residues_vector(fmpz *vector, const bwi_system *system, const bwi_term_index *k,
                              const mpz_t modulus, bw_context *context)
{
    _fmpz_vec_zero(vector, system->states);
    if (system->states == 0)
        return BW_OK;
    BWI_TRY(bwi_admit(context, bwi_residues_vector_cost(system, k, modulus),
                      "the recurrence of the whole table"));
    walker walk = {.system = system,
                   .size = bwi_class_size(system, 0),
                   .step_seconds = step_seconds(system, modulus),
                   .expected_steps = expected_steps(system),
                   .job = bwi_job_of(context, "stepping the table")};
    bwi_ring_init(&walk.ring, modulus);
    walk.now = bwi_ring_vector(largest_class(system), &walk.ring);
    walk.spare = bwi_ring_vector(largest_class(system), &walk.ring);
    const bw_status status = find_vector(vector, &walk, k);
    bwi_free(walk.now);
    bwi_free(walk.spare);
    bwi_ring_clear(&walk.ring);
    return status;
}

bwi_cost bwi_residues_vector_cost(const bwi_system *system, const bwi_term_index *k,
                                  const mpz_t modulus)
{
    if (system->states == 0)
        return (bwi_cost){0, 0};
    const double order = (double)order_bound(system);
    const bwi_cost finding = bwi_finder_cost(modulus, order);
    const bwi_cost power = bwi_powers_cost(modulus, order, k);
    const double vectors = 8 * (double)largest_class(system) * bwi_ring_element_bytes(modulus);
    return (bwi_cost){expected_steps(system) * step_seconds(system, modulus) + finding.seconds +
                          power.seconds,
                      vectors + fmax(finding.bytes, power.bytes)};
}
