/* From a system to its recurrence, with a proof. */
#include "recurrence/recurrence.h"
#include "recurrence/tuning.h"

/* ---- The exact check of a recurrence ---- */

/* The sums are the coefficients from the degree up of the terms times the reversed polynomial. */
typedef struct {
    const fmpz_poly_struct *polynomial;
    const fmpz *terms;
    slong count;
    const ulong *primes;
    size_t prime_count;
    bwi_job *job;
    atomic_bool holds;
} check;

static void check_one_prime(void *data, size_t index, uint32_t worker)
{
    check *c = data;
    if (!c->holds)
        return;
    if (worker == 0)
        c->job->fraction = (double)index / (double)c->prime_count;
    BWI_TEMPORARY(nmod_poly, product, c->primes[index]);
    BWI_TEMPORARY(nmod_poly, reversed, c->primes[index]);
    bwi_reduced_fraction(product, reversed, c->polynomial, c->terms, c->count);
    if (product->length >= c->polynomial->length)
        c->holds = false;
}

bw_status bwi_annihilates(bool *holds, const fmpz_poly_t polynomial, const fmpz *terms,
                          slong places, bw_context *context)
{
    const slong count = places + fmpz_poly_degree(polynomial);
    const slong sum_bits = labs(_fmpz_vec_max_bits(terms, count)) + bwi_height(polynomial) +
                           (slong)n_clog((ulong)polynomial->length, 2);
    if ((double)sum_bits * (double)count <= BWI_DIRECT_PROOF_BITS) {
        BWI_TEMPORARY(fmpz_poly, product);
        bwi_series_numerator(product, polynomial, terms, count);
        *holds = product->length < polynomial->length;
        return BW_OK;
    }
    /* A sum below 2^sum_bits in size is 0 if primes whose product is past that all divide it. */
    const size_t prime_count = (size_t)sum_bits / BWI_PRIME_BITS + 1;
    BWI_FREED ulong *primes = bwi_new(prime_count, sizeof *primes);
    for (size_t i = 0; i < prime_count; i++)
        primes[i] = i == 0 ? BWI_FIRST_PRIME : n_nextprime(primes[i - 1], 1);
    bwi_job job = bwi_job_of(context, "proving the recurrence");
    check c = {polynomial, terms, count, primes, prime_count, &job, .holds = true};
    bwi_job_run(&job, job.threads, prime_count, check_one_prime, &c);
    *holds = c.holds;
    return job.status;
}

/* ---- The shortest recurrence of exact terms: proposed modulo primes, and proved ---- */

/* The coefficients of a walk's recurrence have about this share of the bits of its last term. */
static const double HEIGHT_SHARE = 0.28;

typedef struct {
    const fmpz *terms;
    slong bound;
    ulong last_prime;
    nmod_poly_struct images[BWI_MAX_THREADS];
} search;

static void find_image(void *data, size_t index, uint32_t worker)
{
    (void)worker;
    search *s = data;
    nmod_poly_struct *image = &s->images[index];
    BWI_TEMPORARY(nmod_berlekamp_massey, massey, image->mod.n);
    for (slong i = 0; i < 2 * s->bound; i++)
        nmod_berlekamp_massey_add_point(massey, fmpz_fdiv_ui(s->terms + i, image->mod.n));
    nmod_berlekamp_massey_reduce(massey);
    nmod_poly_make_monic(image, nmod_berlekamp_massey_V_poly(massey));
}

/* An unlucky prime gives too low a degree, never too high a one. */
static void take_image(fmpz_poly_t candidate, fmpz_t modulus, const nmod_poly_t image)
{
    if (image->length > candidate->length) {
        fmpz_poly_set_nmod_poly(candidate, image);
        fmpz_set_ui(modulus, image->mod.n);
    } else if (image->length == candidate->length) {
        fmpz_poly_CRT_ui(candidate, candidate, modulus, image, 1);
        fmpz_mul_ui(modulus, modulus, image->mod.n);
    }
}

/* The candidate is known modulo the product of the primes so far. */
static void add_primes(fmpz_poly_t candidate, fmpz_t modulus, search *s, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        s->last_prime = n_nextprime(s->last_prime, 1);
        nmod_poly_init(&s->images[i], s->last_prime);
    }
    bwi_parallel_for(count, count, find_image, s);
    for (uint32_t i = 0; i < count; i++) {
        take_image(candidate, modulus, &s->images[i]);
        nmod_poly_clear(&s->images[i]);
    }
}

/* Of a product of polynomials of this length. Past some thousands, it is made by transforms. */
static double length_factor(double count)
{
    return count * fmin(sqrt(count), 6 * log2(count + 1));
}

/* Each worker is started for one prime, so all are worth it or none is. */
static uint32_t prime_workers(double count, uint32_t threads)
{
    return bwi_useful_workers(2, BWI_MASSEY_SECONDS * length_factor(count)) > 1 ? threads : 1;
}

/* Why the result is right. Let Q be the candidate, of degree L, and N the bound.
 * - It holds: the sums of Q_i a(n + i) obey the recurrence of order N that the terms obey, and the
 *   first N of them are checked to be 0.
 * - It is shortest: the least annihilator is monic over the integers (Gauss), so it annihilates
 *   modulo every prime, and modulo one prime Berlekamp-Massey found nothing shorter than L. */
bw_status bwi_shortest_annihilator(fmpz_poly_t annihilator, const fmpz *terms, slong bound,
                                   double most_bits, bw_context *context)
{
    const uint32_t threads =
        prime_workers(2 * (double)bound, FLINT_MIN(context->threads, BWI_MAX_THREADS));
    const double expected_bits = HEIGHT_SHARE * (double)fmpz_bits(terms + 2 * bound - 1) + 1;
    search s = {.terms = terms, .bound = bound, .last_prime = BWI_PRIMES_START};
    BWI_TEMPORARY(fmpz, modulus);
    fmpz_poly_zero(annihilator);
    for (;;) {
        add_primes(annihilator, modulus, &s, threads);
        const double bits = (double)fmpz_bits(modulus);
        if ((double)(bwi_height(annihilator) + BWI_SETTLED_BITS) < bits) {
            bool holds = false;
            BWI_TRY(bwi_annihilates(&holds, annihilator, terms, bound, context));
            if (holds)
                return BW_OK;
        } else if (bits > most_bits + 2 * BWI_SETTLED_BITS) {
            return BWI_FAIL(context, BW_MISMATCH, "the terms obey no recurrence of order %lld",
                            (long long)bound);
        }
        BWI_TRY(bwi_progress(context, "finding the recurrence", fmin(1, bits / expected_bits)));
    }
}

/* For terms that grow steadily up to `term_bits`. It includes the proof, but not the terms. */
static bwi_cost shortest_annihilator_cost(double bound, double term_bits, uint32_t threads)
{
    const double count = 2 * bound;
    const double height = HEIGHT_SHARE * term_bits;
    const double workers = prime_workers(count, threads);
    const double per_prime = BWI_PRIME_SECONDS + BWI_REDUCE_LIMB_SECONDS * count * term_bits / 128;
    const double finding =
        (height / BWI_PRIME_BITS + 1) * (per_prime + BWI_MASSEY_SECONDS * length_factor(count));
    const double proving = (height + term_bits) / BWI_PRIME_BITS *
                           (per_prime + BWI_WORD_POLYNOMIAL_SECONDS * length_factor(count));
    const double all_bits = count * (height + term_bits);
    const double direct_bits = all_bits < 1.5 * BWI_DIRECT_PROOF_BITS ? all_bits : 0;
    return (bwi_cost){(finding + proving) / workers, 3 * bound * (height / 8 + 32) +
                                                         workers * count * 400 +
                                                         BWI_PRODUCT_SPACE * direct_bits / 8};
}

/* ---- From a system, by way of exact terms from the table ---- */

/* Let B = A^p on a class, for the period p. A is similar to A times a p-th root of unity, so its
 * minimal polynomial is x^s g(x^p), and that of B divides y^ceil(s / p) g(y). Also B = XY, where YX
 * acts on any class we like, and B^(j + 1) = X (YX)^j Y. */
uint32_t bwi_class_order_bound(const bwi_system *system)
{
    uint64_t bound = ((uint64_t)system->order_bound + system->period - 1) / system->period;
    for (uint32_t c = 0; c < system->period; c++)
        bound = FLINT_MIN(bound, (uint64_t)bwi_class_size(system, c) + 1);
    return (uint32_t)bound;
}

/* The terms off the progression are 0. Those on it obey a recurrence of order count / 2. */
static bwi_progression choose_sampling(const bwi_system *system)
{
    uint32_t live_count = 0;
    uint32_t live = 0;
    for (uint32_t c = 0; system->states > 0 && c < system->period; c++)
        if (bwi_class_has_ends(system, c)) {
            live_count++;
            live = c;
        }
    if (live_count == 0)
        return (bwi_progression){0, 1, 0};
    const uint64_t bound = FLINT_MIN(bwi_class_order_bound(system), bwi_class_size(system, 0));
    if (live_count == 1)
        return (bwi_progression){live, system->period, 2 * bound};
    return (bwi_progression){0, 1, 2 * FLINT_MIN(bound * system->period, system->order_bound)};
}

bwi_table_plan bwi_recurrence_find_plan(const bwi_system *system, uint32_t threads)
{
    bwi_table_plan plan = bwi_stream_plan_of(system, choose_sampling(system), NULL, threads);
    if (plan.indexes.count == 0)
        return plan;
    const double count = (double)plan.indexes.count;
    const double bits = plan.layout.bits;
    const bwi_cost finding = shortest_annihilator_cost(count / 2, bits, threads);
    /* The terms average half the last one's size, and the first half of them is copied twice. */
    const double held = count * (0.75 * bits / 8 + 64) + 16 * count * (double)plan.indexes.stride;
    plan.cost = bwi_cost_sum(bwi_cost_then(plan.cost, finding), (bwi_cost){0, held});
    return plan;
}

static bw_status take_term(void *data, const mpz_t term)
{
    fmpz **next = data;
    fmpz_set_mpz((*next)++, term);
    return BW_OK;
}

/* If U(y) / V(y) is in lowest terms then so is x^first U(x^p) / V(x^p): no factor is spare. */
static void spread_out(bwi_linear_recurrence *sequence, fmpz_poly_t annihilator, fmpz *sampled,
                       bwi_progression indexes)
{
    const slong stride = (slong)indexes.stride;
    const slong order = fmpz_poly_degree(annihilator);
    BWI_TEMPORARY(bwi_fmpz_vec, terms, stride * order);
    for (slong i = 0; i < order; i++)
        fmpz_swap(terms->at + (slong)indexes.first + stride * i, sampled + i);
    fmpz_poly_inflate(annihilator, annihilator, indexes.stride);
    bwi_recurrence_set_shortest(sequence, annihilator, 0, terms->at);
}

/* No eigenvalue is larger than the longest row, R, so no coefficient is past (1 + R^p)^order. */
static double most_coefficient_bits(const bwi_system *system, bwi_progression indexes)
{
    const double row_bits = bwi_system_row_bits(system);
    return (double)indexes.count / 2 * (1 + (double)indexes.stride * row_bits);
}

bw_status bwi_recurrence_find(bwi_linear_recurrence *sequence, bwi_table_plan plan,
                              bw_context *context)
{
    const bwi_system *system = plan.layout.system;
    const bwi_progression indexes = plan.indexes;
    if (indexes.count == 0) {
        bwi_linear_recurrence_clear(sequence);
        bwi_linear_recurrence_init(sequence);
        return BW_OK;
    }
    BWI_TRY(bwi_admit(context, plan.cost, "finding the recurrence"));
    BWI_TEMPORARY(bwi_fmpz_vec, sampled, (slong)indexes.count);
    fmpz *next = sampled->at;
    BWI_TRY(bwi_table_stream(take_term, &next, &plan, context));
    BWI_TEMPORARY(fmpz_poly, annihilator);
    BWI_TRY(bwi_shortest_annihilator(annihilator, sampled->at, sampled->length / 2,
                                     most_coefficient_bits(system, indexes), context));
    spread_out(sequence, annihilator, sampled->at, indexes);
    sequence->cycle = bwi_system_cycle(system);
    return BW_OK;
}
