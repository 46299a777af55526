#include "recurrence/modular/residues.h"

bwi_residues *bwi_residues_new(const mpz_t modulus, uint64_t period, bwi_power_pool *pool)
{
    bwi_residues *residues = bwi_new(1, sizeof(*residues));
    bwi_ring_init(&residues->ring, modulus);
    residues->period = period;
    residues->classes = bwi_new(period, sizeof(bwi_residue_class));
    bwi_cache_init(&residues->own_pool);
    residues->pool = pool == NULL ? &residues->own_pool : pool;
    return residues;
}

bwi_residue_class bwi_residue_class_of(bwi_quotient rule, const ulong *terms)
{
    const bwi_ring *ring = rule.ring;
    if (bwi_ring_is_zero(terms, rule.order, ring)) {
        bwi_quotient_clear(&rule);
        return (bwi_residue_class){0};
    }
    const bwi_residue_class class = {rule, bwi_ring_vector(2 * rule.order, ring)};
    bwi_ring_copy(class.terms, terms, rule.order, ring);
    bwi_extend_terms(class.terms + rule.order * ring->width, rule.order, &rule);
    return class;
}

void bwi_residues_free(void *item)
{
    bwi_residues *residues = item;
    if (residues == NULL)
        return;
    for (uint64_t c = 0; c < residues->period; c++) {
        bwi_quotient_clear(&residues->classes[c].quotient);
        bwi_free(residues->classes[c].terms);
    }
    bwi_cache_clear(&residues->own_pool);
    bwi_free(residues->classes);
    bwi_ring_clear(&residues->ring);
    bwi_free(residues);
}

/* Each class's terms, rule and reciprocal. */
double bwi_residues_bytes(const bwi_residues *residues)
{
    double elements = 0;
    for (uint64_t c = 0; c < residues->period; c++)
        elements += 4 * (double)residues->classes[c].quotient.order;
    return (double)(sizeof(*residues) + residues->period * sizeof(bwi_residue_class)) +
           elements * bwi_ring_element_bytes(residues->ring.modulus);
}

size_t bwi_residues_largest_order(const bwi_residues *residues)
{
    size_t order = 0;
    for (uint64_t c = 0; c < residues->period; c++)
        order = FLINT_MAX(order, residues->classes[c].quotient.order);
    return order;
}

bw_status bwi_residues_term(mpz_t residue, bwi_residues *residues, const bwi_term_index *k,
                            uint64_t stride, bw_context *context)
{
    const bwi_residue_class *class =
        &residues->classes[bwi_index_residue_word(k, stride * residues->period) / stride];
    if (class->quotient.order == 0) {
        mpz_set_ui(residue, 0);
        return BW_OK;
    }
    const mp_size_t width = (mp_size_t)residues->ring.width;
    const bw_status status =
        bwi_powers_term(mpz_limbs_write(residue, width), &class->quotient, class->terms,
                        residues->pool, k, stride * residues->period, context);
    mpz_limbs_finish(residue, status == BW_OK ? width : 0);
    return status;
}

/* ---- From the recurrence over the integers. M is not factored ---- */

static const char REDUCING[] = "the recurrence modulo M";

/* Of setting up so many classes, whose orders add up to `total`. */
static bwi_cost classes_cost(const mpz_t modulus, double total, double classes)
{
    const bwi_cost each = bwi_quotient_setup_cost(modulus, total / classes);
    return (bwi_cost){classes * each.seconds,
                      7 * total * bwi_ring_element_bytes(modulus) + each.bytes};
}

/* The class's pre-period is the number of its indexes below the sequence's, so its first `order`
 * terms are all among those that the sequence holds. */
static void reduce_class(bwi_residues *residues, const bwi_linear_recurrence *sequence, uint64_t c)
{
    const bwi_ring *ring = &residues->ring;
    const uint64_t period = residues->period;
    const size_t skipped = ((size_t)sequence->preperiod + period - 1 - c) / period;
    const size_t order = skipped + (size_t)bwi_recurrence_order(sequence) / period;
    BWI_FREED ulong *f = bwi_ring_vector(order, ring);
    BWI_FREED ulong *terms = bwi_ring_vector(order, ring);
    for (size_t j = skipped; j < order; j++)
        bwi_ring_set_fmpz(f + j * ring->width,
                          sequence->polynomial->coeffs + (j - skipped) * period, ring);
    for (size_t j = 0; j < order; j++)
        bwi_ring_set_fmpz(terms + j * ring->width, sequence->terms + j * period + c, ring);
    residues->classes[c] = bwi_residue_class_of(bwi_quotient_of(f, order, ring), terms);
}

bw_status bwi_residues_from_recurrence(bwi_residues **residues,
                                       const bwi_linear_recurrence *sequence, const mpz_t modulus,
                                       bwi_power_pool *pool, bw_context *context)
{
    const uint64_t period = (uint64_t)bwi_stride_of(sequence->polynomial);
    const double total = (double)(bwi_recurrence_length(sequence));
    BWI_TRY(bwi_admit(context, classes_cost(modulus, total, (double)period), REDUCING));
    *residues = bwi_residues_new(modulus, period, pool);
    for (uint64_t c = 0; c < period; c++)
        reduce_class(*residues, sequence, c);
    return BW_OK;
}

/* Multiplies the elements by first, first ratio, first ratio^2, ..., in the order of `direction`.
 */
static void multiply_by_powers(ulong *elements, size_t count, int direction, const mpz_t first,
                               const mpz_t ratio, const bwi_ring *ring)
{
    BWI_TEMPORARY(mpz, factor);
    BWI_TEMPORARY(mpz, product);
    mpz_set(factor, first);
    for (size_t i = 0; i < count; i++) {
        ulong *element = elements + (direction > 0 ? i : count - 1 - i) * ring->width;
        mpz_mul(product, factor, BWI_RING_VIEW(element, ring));
        bwi_ring_set(element, product, ring);
        mpz_mul(factor, factor, ratio);
        mpz_mod(factor, factor, ring->modulus);
    }
}

/* Term j of a class gains u^j, for u = step^-period. So f(x) becomes u^d f(x / u). */
void bwi_residues_divide(bwi_residues *residues, const fmpz_t first, const fmpz_t step)
{
    const bwi_ring *ring = &residues->ring;
    if (fmpz_is_one(first) && fmpz_is_one(step))
        return;
    BWI_TEMPORARY(mpz, factor);
    BWI_TEMPORARY(mpz, inverse);
    BWI_TEMPORARY(mpz, u);
    mpz_t one;
    fmpz_get_mpz(factor, first);
    fmpz_get_mpz(inverse, step);
    mpz_invert(factor, factor, ring->modulus);
    mpz_invert(inverse, inverse, ring->modulus);
    mpz_powm_ui(u, inverse, residues->period, ring->modulus);
    for (uint64_t c = 0; c < residues->period; c++) {
        const bwi_residue_class *class = &residues->classes[c];
        const size_t order = class->quotient.order;
        multiply_by_powers(class->terms, 2 * order, 1, factor, u, ring);
        multiply_by_powers(class->quotient.rule, order, -1, u, u, ring);
        multiply_by_powers(class->quotient.reciprocal, order, -1, mpz_roinit_n(one, &(ulong){1}, 1),
                           u, ring);
        mpz_mul(factor, factor, inverse);
        mpz_mod(factor, factor, ring->modulus);
    }
}

/* ---- From a given recurrence. Each initial term beyond the order is a factor x of f ---- */

bwi_cost bwi_residues_given_cost(const bwi_given_recurrence *given, const mpz_t modulus)
{
    const double bits = (double)mpz_sizeinbase(modulus, 2);
    bwi_cost cost = classes_cost(modulus, (double)given->count, 1);
    cost.seconds += (double)(given->count + given->order) * bwi_gmp_seconds(bits, bits);
    return cost;
}

bw_status bwi_residues_from_given(bwi_residues **residues, const bwi_given_recurrence *given,
                                  const mpz_t modulus, bwi_power_pool *pool, bw_context *context)
{
    BWI_TRY(bwi_admit(context, bwi_residues_given_cost(given, modulus), REDUCING));
    *residues = bwi_residues_new(modulus, 1, pool);
    const bwi_ring *ring = &(*residues)->ring;
    BWI_FREED ulong *signature = bwi_ring_fractions(given->signature, given->order, ring);
    BWI_FREED ulong *terms = bwi_ring_fractions(given->initial, given->count, ring);
    BWI_FREED ulong *rule = bwi_ring_vector(given->count, ring);
    for (size_t i = 0; i < given->order; i++)
        bwi_ring_copy(rule + (given->count - 1 - i) * ring->width, signature + i * ring->width, 1,
                      ring);
    BWI_FREED ulong *f = bwi_ring_negated(rule, given->count, ring);
    (*residues)->classes[0] = bwi_residue_class_of(bwi_quotient_of(f, given->count, ring), terms);
    return BW_OK;
}

/* ---- Straight from a system, with no recurrence over the integers ---- */

/* The search for one class's recurrence. */
typedef struct {
    size_t bound; /* on its order; 0 if its terms are all 0 */
    ulong *terms;
    bwi_finder finder;
} class_search;

typedef struct {
    const bwi_system *system;
    const bwi_ring *ring;
    class_search *classes;
    uint64_t made; /* terms of the whole sequence */
    size_t rounds; /* terms of each class that are wanted before the finders next read */
    bool proved;
    bw_context *context;
} search;

static void search_clear(search *s)
{
    for (uint32_t c = 0; c < s->system->period; c++) {
        bwi_finder_clear(&s->classes[c].finder);
        bwi_free(s->classes[c].terms);
    }
    bwi_free(s->classes);
}

/* For a bound that holds on every class. */
static size_t class_bound(const bwi_system *system, uint32_t c, uint32_t bound)
{
    return bwi_class_has_ends(system, c) ? FLINT_MIN(bwi_class_size(system, c), bound) : 0;
}

/* Lets the finders read, and works out how many terms their proofs now need: see quotient.h. */
static bw_status read_terms(search *s)
{
    size_t needed = 0;
    for (uint32_t c = 0; c < s->system->period; c++) {
        class_search *class = &s->classes[c];
        if (class->bound == 0)
            continue;
        BWI_TRY(bwi_finder_read(&class->finder, class->terms,
                                FLINT_MIN(s->rounds, 2 * class->bound), s->context));
        const size_t order = bwi_finder_order(&class->finder);
        if (order > class->bound)
            return BWI_FAIL(
                s->context, BW_MISMATCH,
                "the terms modulo M have no recurrence of the order that the graph allows");
        needed = FLINT_MAX(needed, class->bound + order);
    }
    s->proved = needed <= s->rounds;
    s->rounds = needed;
    return BW_OK;
}

/* Stops the stream once the proof is complete. */
static bw_status take_term(void *data, const mpz_t term)
{
    search *s = data;
    const uint32_t period = s->system->period;
    const class_search *class = &s->classes[s->made % period];
    const size_t index = s->made++ / period;
    if (index < 2 * class->bound)
        bwi_ring_set_reduced(class->terms + index * s->ring->width, term, s->ring);
    if (s->made == s->rounds * period)
        BWI_TRY(read_terms(s));
    return s->proved ? BW_CANCELLED : BW_OK;
}

static bw_status find_classes(bwi_residues *residues, const bwi_table_plan *plan,
                              bw_context *context)
{
    const bwi_system *system = plan->layout.system;
    const bwi_ring *ring = &residues->ring;
    BWI_SCOPED(search_clear) search s = {.system = system, .ring = ring, .context = context};
    s.classes = bwi_new(system->period, sizeof *s.classes);
    BWI_LOCAL(bwi_factors, factors, ring->modulus, BWI_FACTOR_QUICK, NULL);
    const uint32_t any_bound = bwi_class_order_bound(system);
    for (uint32_t c = 0; c < system->period; c++) {
        const size_t bound = class_bound(system, c, any_bound);
        if (bound > 0)
            s.classes[c] = (class_search){bound, bwi_ring_vector(2 * bound, ring),
                                          bwi_finder_of(ring, &factors)};
        s.rounds = FLINT_MAX(s.rounds, bound);
    }
    const bw_status status = bwi_table_stream(take_term, &s, plan, context);
    BWI_TRY(s.proved ? BW_OK : status);
    for (uint32_t c = 0; c < system->period; c++) {
        const class_search *class = &s.classes[c];
        if (class->bound == 0)
            continue;
        BWI_FREED ulong *f = bwi_finder_polynomial(&class->finder);
        const bwi_quotient rule = bwi_quotient_of(f, bwi_finder_order(&class->finder), ring);
        residues->classes[c] = bwi_residue_class_of(rule, class->terms);
    }
    return BW_OK;
}

bw_status bwi_residues_find(bwi_residues **residues, bwi_table_plan plan, bwi_power_pool *pool,
                            bw_context *context)
{
    if (plan.indexes.count == 0) {
        *residues = bwi_residues_new(plan.layout.modulus, 1, pool);
        return BW_OK;
    }
    BWI_TRY(bwi_admit(context, plan.cost, "finding the recurrence modulo M"));
    BWI_SCOPED(bwi_residues_clear)
    bwi_residues *found = bwi_residues_new(plan.layout.modulus, plan.layout.system->period, pool);
    BWI_TRY(find_classes(found, &plan, context));
    *residues = found;
    found = NULL;
    return BW_OK;
}

bwi_table_plan bwi_residues_find_plan(const bwi_system *system, const mpz_t modulus)
{
    size_t largest = 0;
    double total = 0;
    const bool is_zero = system->states == 0 || mpz_cmp_ui(modulus, 1) == 0;
    const uint32_t any_bound = is_zero ? 0 : bwi_class_order_bound(system);
    for (uint32_t c = 0; c < system->period && !is_zero; c++) {
        const size_t bound = class_bound(system, c, any_bound);
        largest = FLINT_MAX(largest, bound);
        total += (double)bound;
    }
    const bwi_progression indexes = {0, 1, 2 * largest * system->period};
    bwi_table_plan plan = bwi_stream_plan_of(system, indexes, modulus, 1);
    if (largest == 0)
        return plan;
    const bwi_cost finding = bwi_finder_cost(modulus, (double)largest);
    const double classes = total / (double)largest;
    plan.cost = bwi_cost_sum(plan.cost, classes_cost(modulus, total, classes));
    plan.cost.seconds += classes * finding.seconds;
    plan.cost.bytes +=
        classes * finding.bytes + (double)indexes.count / 2 * bwi_ring_element_bytes(modulus);
    return plan;
}
