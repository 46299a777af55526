/* If a monic f has f(B) v = 0, then B^j v is r(B) v for r = x^j modulo f: a combination of the
 * Krylov vectors v, B v, B^2 v, ..., which take sparse steps only. */
#include "base/random.h"
#include "recurrence/modular/residues.h"

#include <flint/fmpz_mat.h>
#include <flint/nmod_mat.h>

/* ---- Steps, and polynomials in B = A^period. ---- */

/* Vectors have room for the largest class. */
typedef struct {
    const bwi_system *system;
    bwi_ring ring;
    size_t size; /* of class 0 */
    ulong *now, *spare, *held;
    ulong *edge_weights; /* NULL if the system has none */
    uint64_t random;
    double step_seconds, step_fraction;
    bwi_job job;
} walker;

static walker walker_of(size_t room, size_t size, const mpz_t modulus, bw_context *context)
{
    walker walk = {.size = size, .job = bwi_job_of(context, "combining Krylov vectors")};
    bwi_ring_init(&walk.ring, modulus);
    walk.now = bwi_ring_vector(room, &walk.ring);
    walk.spare = bwi_ring_vector(room, &walk.ring);
    walk.held = bwi_ring_vector(size, &walk.ring);
    return walk;
}

static void walker_clear(walker *walk)
{
    bwi_free(walk->now);
    bwi_free(walk->spare);
    bwi_free(walk->held);
    bwi_free(walk->edge_weights);
    bwi_ring_clear(&walk->ring);
}

static void set_weights(ulong *vector, const uint32_t *weights, const walker *walk)
{
    for (size_t i = 0; i < walk->size; i++)
        bwi_ring_set_word(vector + i * walk->ring.width, weights[i], &walk->ring);
}

static void set_start(walker *walk)
{
    const bwi_system *system = walk->system;
    if (system->start_values == NULL) {
        set_weights(walk->now, system->start, walk);
        return;
    }
    BWI_FREED ulong *start = bwi_ring_fractions(system->start_values, walk->size, &walk->ring);
    bwi_ring_copy(walk->now, start, walk->size, &walk->ring);
}

static void weigh_edges(walker *walk)
{
    const bwi_system *system = walk->system;
    const bwi_ring *ring = &walk->ring;
    BWI_FREED ulong *values =
        bwi_ring_fractions(system->weights->values, system->weights->count, ring);
    bwi_free(walk->edge_weights);
    walk->edge_weights = bwi_ring_vector(bwi_system_edges(system), ring);
    for (size_t e = 0; e < bwi_system_edges(system); e++)
        bwi_ring_copy(walk->edge_weights + e * ring->width,
                      values + system->edge_weights[e] * ring->width, 1, ring);
}

static double step_seconds(const bwi_system *system, const mpz_t modulus)
{
    const double adding =
        (double)bwi_system_edges(system) *
        (BWI_RATE(operation) +
         (system->weights == NULL
              ? BWI_RATE(limb_sum) * bwi_ring_element_bytes(modulus) / sizeof(ulong)
              : bwi_ring_dot_seconds(modulus)));
    const double reducing =
        system->states * (BWI_RATE(operation) + 2 * bwi_ring_times_seconds(modulus));
    return (adding + reducing) / system->period;
}

/* Moves the vector on from class 0. */
static bw_status step(walker *walk, bwi_u128 steps)
{
    const bwi_system *system = walk->system;
    for (uint32_t from = 0; steps > 0; steps--) {
        const uint32_t to = bwi_class_after(system, from);
        const size_t *row_first = system->row_first + system->class_first[to];
        bwi_ring_row_sums(walk->spare, bwi_class_size(system, to), row_first, system->sources,
                          walk->edge_weights, walk->now, system->class_first[from], &walk->ring);
        BWI_SWAP(ulong *, walk->now, walk->spare);
        from = to;
        walk->job.fraction = FLINT_MIN(1, walk->job.fraction + walk->step_fraction);
        BWI_TRY(bwi_job_advance(&walk->job, walk->step_seconds, walk->job.fraction));
    }
    return BW_OK;
}

/* Multiplies the vector by polynomial(B), by Horner's rule. */
static bw_status apply(walker *walk, bwi_ring_poly polynomial)
{
    const bwi_ring *ring = &walk->ring;
    bwi_ring_copy(walk->held, walk->now, walk->size, ring);
    bwi_ring_zero(walk->now, walk->size, ring);
    for (size_t i = polynomial.length; i-- > 0;) {
        ring->kernel->add_scaled(walk->now, walk->held, polynomial.at + i * ring->width, walk->size,
                                 ring);
        BWI_TRY(step(walk, i > 0 ? walk->system->period : 0));
    }
    return BW_OK;
}

/* ---- One system ----
 *
 * A random projection of the vectors B^i start proposes f. Whatever f(B) start leaves is treated in
 * the same way, and f is multiplied by what that gives, until 0 is left: so chance decides the
 * time, but never the result. */

/* A projection's rule is tried once it has held this long. */
enum { SPARE_TERMS = 32 };

static size_t order_bound(const bwi_system *system)
{
    return FLINT_MIN(bwi_class_size(system, 0), bwi_class_order_bound(system));
}

/* Feeds the finder a random projection of the vector's images under B, until its rule has held for
 * a while. The vector is left as it was. */
static bw_status project(bwi_finder *finder, walker *walk)
{
    const bwi_ring *ring = &walk->ring;
    const size_t most = 2 * order_bound(walk->system);
    BWI_FREED ulong *weights = bwi_ring_vector(walk->size, ring);
    BWI_FREED ulong *terms = bwi_ring_vector(most, ring);
    for (size_t i = 0; i < walk->size; i++)
        bwi_ring_set_word(weights + i * ring->width, bwi_random_next(&walk->random), ring);
    bwi_ring_copy(walk->held, walk->now, walk->size, ring);
    for (size_t n = 0; n < most && n < 2 * bwi_finder_order(finder) + SPARE_TERMS; n++) {
        ring->kernel->dot(terms + n * ring->width, weights, walk->now, walk->size, ring);
        BWI_TRY(bwi_finder_read(finder, terms, n + 1, walk->job.context));
        BWI_TRY(step(walk, walk->system->period));
    }
    bwi_ring_copy(walk->now, walk->held, walk->size, ring);
    return BW_OK;
}

static bw_status find_annihilator(bwi_quotient *quotient, walker *walk)
{
    const bwi_ring *ring = &walk->ring;
    BWI_LOCAL(bwi_factors, factors, ring->modulus, BWI_FACTOR_QUICK, NULL);
    BWI_FREED ulong *f = bwi_ring_vector(1, ring);
    size_t length = 1;
    bwi_ring_set_word(f, 1, ring);
    set_start(walk);
    while (!bwi_ring_is_zero(walk->now, walk->size, ring)) {
        BWI_SCOPED(bwi_finder_clear) bwi_finder finder = bwi_finder_of(ring, &factors);
        BWI_TRY(project(&finder, walk));
        BWI_FREED ulong *proposed = bwi_finder_polynomial(&finder);
        const bwi_ring_poly factor = {proposed, bwi_finder_order(&finder) + 1};
        BWI_TRY(apply(walk, factor));
        BWI_FREED ulong *old = f;
        const bwi_ring_poly before = {old, length};
        length += factor.length - 1;
        f = bwi_ring_vector(length, ring);
        ring->kernel->multiply(f, 0, length, before, factor, ring);
    }
    *quotient = bwi_quotient_of(f, length - 1, ring);
    return BW_OK;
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
    BWI_SCOPED(walker_clear)
    walker walk =
        walker_of(bwi_system_largest_class(system), bwi_class_size(system, 0), modulus, context);
    walk.system = system;
    if (system->weights != NULL)
        weigh_edges(&walk);
    walk.step_seconds = step_seconds(system, modulus);
    walk.step_fraction = 1 / expected_steps(system);
    BWI_SCOPED(bwi_quotient_clear) bwi_quotient quotient = {0};
    BWI_TRY(find_annihilator(&quotient, &walk));
    if (quotient.order == 0)
        return BW_OK;

    BWI_SCOPED(bwi_cache_clear) bwi_power_pool pool;
    bwi_cache_init(&pool);
    BWI_SCOPED(bwi_remainder_clear) bwi_remainder power = bwi_remainder_x(&quotient);
    BWI_TRY(bwi_powers_of_x(&power, &pool, k, system->period, context));
    const uint32_t last_class = (uint32_t)bwi_index_residue_word(k, system->period);
    set_start(&walk);
    BWI_TRY(apply(&walk, bwi_remainder_reduce(&power)));
    BWI_TRY(step(&walk, last_class));
    for (size_t i = 0; i < bwi_class_size(system, last_class); i++)
        fmpz_set_ui_array(vector + system->class_first[last_class] + i,
                          walk.now + i * walk.ring.width, (slong)walk.ring.width);
    return BW_OK;
}

bwi_cost bwi_residues_vector_cost(const bwi_system *system, const bwi_term_index *k,
                                  const mpz_t modulus)
{
    if (system->states == 0)
        return (bwi_cost){0, 0};
    const double order = (double)order_bound(system);
    const bwi_cost finding = bwi_finder_cost(modulus, order);
    const bwi_cost power = bwi_powers_cost(modulus, order, k);
    const size_t weights =
        system->weights == NULL ? 0 : bwi_system_edges(system) + 2 * system->weights->count;
    const double vectors = (8.0 * bwi_system_largest_class(system) + (double)weights) *
                           bwi_ring_element_bytes(modulus);
    return (bwi_cost){expected_steps(system) * step_seconds(system, modulus) + finding.seconds +
                          power.seconds,
                      vectors + fmax(finding.bytes, power.bytes)};
}

/* ---- A piecewise system ----
 *
 * By Cayley and Hamilton, a matrix's characteristic polynomial serves all of its stretches. */

static bool is_word_prime(const mpz_t modulus)
{
    return mpz_fits_ulong_p(modulus) && n_is_prime(mpz_get_ui(modulus));
}

/* FLINT divides, so for any modulus but a prime word it works over the integers. */
static bwi_quotient characteristic_quotient(const bwi_system *matrix, const bwi_ring *ring)
{
    const slong n = matrix->states;
    fmpz_mat_t integers;
    fmpz_mat_init(integers, n, n);
    const bwi_weights *weights = matrix->weights;
    BWI_FREED ulong *residues =
        weights == NULL ? NULL : bwi_ring_fractions(weights->values, weights->count, ring);
    BWI_TEMPORARY(fmpz, weight);
    fmpz_one(weight);
    for (slong i = 0; i < n; i++)
        for (size_t e = matrix->row_first[i]; e < matrix->row_first[i + 1]; e++) {
            fmpz *entry = fmpz_mat_entry(integers, i, matrix->sources[e]);
            if (residues != NULL)
                fmpz_set_ui_array(weight, residues + matrix->edge_weights[e] * ring->width,
                                  (slong)ring->width);
            fmpz_add(entry, entry, weight);
        }
    BWI_TEMPORARY(fmpz_poly, f);
    if (is_word_prime(ring->modulus)) {
        BWI_TEMPORARY(nmod_poly, reduced, ring->word.n);
        nmod_mat_t words;
        nmod_mat_init(words, n, n, ring->word.n);
        fmpz_mat_get_nmod_mat(words, integers);
        nmod_mat_charpoly(reduced, words);
        fmpz_poly_set_nmod_poly(f, reduced);
        nmod_mat_clear(words);
    } else {
        fmpz_mat_charpoly(f, integers);
    }
    fmpz_mat_clear(integers);
    BWI_FREED ulong *lower = bwi_ring_vector(matrix->states, ring);
    for (uint32_t i = 0; i < matrix->states; i++)
        bwi_ring_set_fmpz(lower + i * ring->width, f->coeffs + i, ring);
    return bwi_quotient_of(lower, matrix->states, ring);
}

/* Of a matrix's stretches, by its polynomial. Hadamard's bound gives the number of primes. */
static bwi_cost polynomial_cost(const bwi_system *matrix, bwi_matrix_use use, const mpz_t modulus)
{
    const double n = matrix->states;
    const double entry_bits = matrix->weights == NULL ? 1 : (double)mpz_sizeinbase(modulus, 2);
    const double primes =
        is_word_prime(modulus) ? 1 : 1 + n * (log2(n + 1) / 2 + entry_bits) / FLINT_BITS;
    const bwi_cost power = bwi_quotient_power_cost(modulus, n, log2(use.longest + 1));
    return (bwi_cost){primes * n * n * n * BWI_RATE(modular_product) +
                          use.count * (power.seconds + n * step_seconds(matrix, modulus)),
                      3 * n * n * sizeof(ulong) + power.bytes};
}

static bool needs_polynomial(const bwi_system *matrix, bwi_matrix_use use, const mpz_t modulus)
{
    return use.longest > matrix->states && polynomial_cost(matrix, use, modulus).seconds <
                                               use.steps * step_seconds(matrix, modulus);
}

bwi_cost bwi_piecewise_residue_cost(const bwi_piecewise *piecewise, const mpz_t modulus)
{
    BWI_FREED bwi_matrix_use *uses = bwi_piecewise_uses(piecewise);
    const double vector_bytes = piecewise->states * bwi_ring_element_bytes(modulus);
    double held = 3 * vector_bytes;
    bwi_cost cost = {0, 0};
    for (size_t m = 0; m < piecewise->matrix_count; m++) {
        const bwi_system *matrix = &piecewise->matrices[m];
        held += sizeof *uses + sizeof(bwi_quotient);
        if (needs_polynomial(matrix, uses[m], modulus)) {
            cost = bwi_cost_then(cost, polynomial_cost(matrix, uses[m], modulus));
            held += 2 * (vector_bytes + BWI_HEAP_BLOCK_BYTES);
        } else {
            cost.seconds += uses[m].steps * step_seconds(matrix, modulus);
        }
    }
    return (bwi_cost){cost.seconds, cost.bytes + held};
}

/* The quotient has order 0 if the matrix needs none. */
static bw_status take_stretch(walker *walk, const bwi_quotient *quotient, bwi_u128 steps)
{
    if (quotient->order == 0 || steps <= walk->size)
        return step(walk, steps);
    BWI_SCOPED(bwi_remainder_clear) bwi_remainder power = bwi_remainder_x(quotient);
    const ulong limbs[] = {(ulong)steps, (ulong)(steps >> FLINT_BITS)};
    mpz_t view;
    BWI_TRY(bwi_remainder_power_of_x(&power, mpz_roinit_n(view, limbs, 2), walk->job.context));
    return apply(walk, bwi_remainder_reduce(&power));
}

static bw_status take_stretches(walker *walk, const bwi_piecewise *piecewise)
{
    BWI_FREED bwi_matrix_use *uses = bwi_piecewise_uses(piecewise);
    BWI_FREED bwi_quotient *quotients = bwi_new(piecewise->matrix_count, sizeof *quotients);
    for (size_t m = 0; m < piecewise->matrix_count; m++)
        if (needs_polynomial(&piecewise->matrices[m], uses[m], walk->ring.modulus) &&
            bwi_job_continues(&walk->job, 0))
            quotients[m] = characteristic_quotient(&piecewise->matrices[m], &walk->ring);
    bw_status status = walk->job.status;
    for (size_t s = 0; s < piecewise->stretch_count && status == BW_OK; s++) {
        const bwi_stretch stretch = piecewise->stretches[s];
        walk->system = &piecewise->matrices[stretch.matrix];
        if (walk->system->weights != NULL)
            weigh_edges(walk);
        walk->step_seconds = step_seconds(walk->system, walk->ring.modulus);
        walk->job.fraction = (double)s / (double)piecewise->stretch_count;
        status = take_stretch(walk, &quotients[stretch.matrix], stretch.steps);
    }
    for (size_t m = 0; m < piecewise->matrix_count; m++)
        bwi_quotient_clear(&quotients[m]);
    return status;
}

bw_status bwi_piecewise_residue(mpz_t residue, const bwi_piecewise *piecewise, const mpz_t modulus,
                                bw_context *context)
{
    const size_t n = piecewise->states;
    mpz_set_ui(residue, 0);
    if (n == 0 || mpz_cmp_ui(modulus, 1) == 0)
        return BW_OK;
    BWI_SCOPED(walker_clear) walker walk = walker_of(n, n, modulus, context);
    set_weights(walk.now, piecewise->start, &walk);
    BWI_TRY(take_stretches(&walk, piecewise));
    set_weights(walk.held, piecewise->end, &walk);
    walk.ring.kernel->dot(walk.spare, walk.now, walk.held, n, &walk.ring);
    mpz_set(residue, BWI_RING_VIEW(walk.spare, &walk.ring));
    return BW_OK;
}
