/* The number is N / D, where D is the product of all denominators on the way. Let G be the part of
 * D that is made of M's primes. Both are found modulo W = M G, and divided by G. G is predicted
 * from the primes that are easy to find in M, but no answer rests on that: g = gcd(D, W) is G
 * whenever M g divides W, since each prime of M then divides W more often than D. If it does not, W
 * grows. */
#include "recurrence/holonomic/residues.h"

#include "arith/factor.h"
#include "arith/ring/block_products.h"
#include "arith/weights.h"
#include "recurrence/holonomic/giant_steps.h"

enum {
    FEW_POINTS = 32,       /* so many values are quicker to try than roots are to find */
    BLOCK_WORDS = 1 << 10, /* of terms that share an inverse */
    GCD_PRODUCTS = 12,
    UNITS_PER_ROOT = 16,
    MOST_HIDDEN_UNITS = 1 << 24
};

static const char PHASE[] = "stepping the recurrence";

/* ---- The powers of a prime in a denominator's values ---- */

typedef struct {
    double total, most;
} valuations;

/* Of f(0) to f(count - 1). Once its content is taken out, p divides f only at r + p t for its roots
 * r modulo p, and that is a polynomial in t again. */
static valuations valuations_of(const fmpz_poly_t f, uint64_t count, const fmpz_t p)
{
    valuations found = {0, 0};
    BWI_TEMPORARY(fmpz, value);
    if (count <= FEW_POINTS) {
        for (fmpz t = 0; t < (fmpz)count; t++) {
            fmpz_poly_evaluate_fmpz(value, f, &t);
            const double power = fmpz_is_zero(value) ? 0 : (double)fmpz_remove(value, value, p);
            found = (valuations){found.total + power, fmax(found.most, power)};
        }
        return found;
    }
    BWI_TEMPORARY(fmpz_poly, primitive);
    fmpz_poly_content(value, f);
    fmpz_poly_scalar_divexact_fmpz(primitive, f, value);
    const double common = (double)fmpz_remove(value, value, p);
    if (fmpz_abs_fits_ui(p)) {
        const ulong prime = fmpz_get_ui(p);
        BWI_TEMPORARY(nmod_poly, image, prime);
        BWI_TEMPORARY(nmod_poly_factor, roots);
        BWI_TEMPORARY(fmpz_poly, inner);
        fmpz_poly_get_nmod_poly(image, primitive);
        nmod_poly_roots(roots, image, 0);
        for (slong i = 0; i < roots->num; i++) {
            const ulong root = nmod_neg(nmod_poly_get_coeff_ui(roots->p + i, 0), image->mod);
            if (root >= count)
                continue;
            fmpz_poly_zero(inner);
            fmpz_poly_set_coeff_ui(inner, 0, root);
            fmpz_poly_set_coeff_ui(inner, 1, prime);
            fmpz_poly_compose(inner, primitive, inner);
            const valuations deeper = valuations_of(inner, (count - 1 - root) / prime + 1, p);
            found = (valuations){found.total + deeper.total, fmax(found.most, deeper.most)};
        }
    }
    return (valuations){found.total + common * (double)count, found.most + common};
}

/* ---- The working modulus ---- */

static void working_modulus_clear(bwi_working_modulus *w)
{
    mpz_clear(w->value);
}

/* The part of M that was not factored may hide a small prime. Giant steps gain little from more
 * units than these, and a run tries them all. */
static uint64_t hidden_units(const fmpz_t cofactor, const bwi_chain *chain, bool is_run)
{
    uint64_t units = 0;
    for (size_t i = 0; i < chain->count; i++)
        units = FLINT_MAX(units, UNITS_PER_ROOT * n_sqrt(chain->legs[i].steps));
    units = FLINT_MIN(units, MOST_HIDDEN_UNITS);
    for (uint64_t odd = 3; odd <= units && is_run; odd += 2)
        if (fmpz_fdiv_ui(cofactor, odd) == 0)
            return odd - 1;
    return units;
}

/* For the legs, and for any one value of `reading`, which may be NULL. */
static void working_modulus_init(bwi_working_modulus *w, const mpz_t modulus,
                                 const bwi_chain *chain, const bwi_leg *reading, bool is_run)
{
    BWI_SCOPED(bwi_factors_clear) bwi_factors factors;
    (void)bwi_factors_init(&factors, modulus, BWI_FACTOR_QUICK, NULL);
    w->bits = (double)mpz_sizeinbase(modulus, 2);
    w->units = fmpz_is_one(factors.cofactor) ? BWI_UNLIMITED
                                             : hidden_units(factors.cofactor, chain, is_run);
    mpz_init_set(w->value, modulus);
    BWI_TEMPORARY(mpz, power);
    for (slong i = 0; i < factors.primes->num; i++) {
        const fmpz *p = factors.primes->p + i;
        double exponent = 0;
        if (reading != NULL)
            exponent = valuations_of(reading->matrix.denominator, reading->steps, p).most;
        for (const bwi_leg *leg = chain->legs; leg < chain->legs + chain->count; leg++)
            exponent += valuations_of(leg->matrix.denominator, leg->steps, p).total;
        if (fmpz_cmp_ui(p, w->units) <= 0)
            w->units = fmpz_get_ui(p) - 1;
        w->bits += exponent * fmpz_dlog(p) / log(2);
        mpz_set_ui(power, 0);
        if (is_run || w->bits <= BWI_PRICED_MODULUS_BITS) {
            fmpz_get_mpz(power, p);
            mpz_pow_ui(power, power, (ulong)exponent);
        }
        mpz_mul(w->value, w->value, power);
    }
}

typedef enum { DIVIDED, NO_RESIDUE, TOO_FEW_POWERS } division;

/* N / D modulo M, from a ring's two elements. If W is too small, it is made larger. */
static division divide(mpz_t residue, const ulong *fraction, const mpz_t modulus,
                       bwi_working_modulus *w, const bwi_ring *ring)
{
    mpz_srcptr numerator = BWI_RING_VIEW(fraction, ring);
    mpz_srcptr denominator = BWI_RING_VIEW(fraction + ring->width, ring);
    BWI_TEMPORARY(mpz, shared);
    BWI_TEMPORARY(mpz, unit);
    mpz_gcd(shared, denominator, w->value);
    mpz_mul(unit, shared, modulus);
    if (!mpz_divisible_p(w->value, unit)) {
        mpz_mul(w->value, w->value, shared);
        w->bits = (double)mpz_sizeinbase(w->value, 2);
        return TOO_FEW_POWERS;
    }
    if (!mpz_divisible_p(numerator, shared))
        return NO_RESIDUE;
    mpz_divexact(residue, numerator, shared);
    mpz_divexact(unit, denominator, shared);
    (void)mpz_invert(unit, unit, modulus);
    mpz_mul(residue, residue, unit);
    mpz_mod(residue, residue, modulus);
    return DIVIDED;
}

/* ---- A chain ---- */

static bwi_cost legs_cost(const bwi_chain *chain, const bwi_working_modulus *w, uint32_t threads)
{
    bwi_cost cost = {0, 0};
    double held = 0;
    for (const bwi_leg *leg = chain->legs; leg < chain->legs + chain->count; leg++) {
        const bwi_step_plan plan = bwi_plan_steps(&leg->matrix, leg->steps, w, threads);
        cost = bwi_cost_then(cost, bwi_cost_sum(plan.cost, (bwi_cost){plan.seek_seconds, 0}));
        held += (double)(bwi_rows_of(&leg->matrix) + 1) * (w->bits / 8 + sizeof(ulong));
    }
    return w->bits > BWI_MAX_BITS / 4 ? BWI_OUT_OF_REACH : bwi_cost_sum(cost, (bwi_cost){0, held});
}

static void scale_by(ulong *vector, size_t count, const ulong *factor, const bwi_ring *ring)
{
    BWI_FREED ulong *old = bwi_duplicate(vector, count * ring->width, sizeof *old);
    bwi_ring_zero(vector, count, ring);
    ring->kernel->add_scaled(vector, old, factor, count, ring);
}

/* A new vector, whose denominator is that of this leg alone. */
static ulong *follow_leg(const bwi_leg *leg, const ulong *source, const bwi_working_modulus *w,
                         const bwi_ring *ring, bwi_job *job)
{
    const size_t columns = (size_t)bwi_columns_of(&leg->matrix);
    ulong *vector =
        bwi_ring_vector(FLINT_MAX((size_t)bwi_rows_of(&leg->matrix), columns) + 1, ring);
    if (source == NULL)
        bwi_ring_set_word(vector, 1, ring);
    else
        bwi_ring_copy(vector, source, columns, ring);
    bwi_ring_set_word(vector + columns * ring->width, 1, ring);
    const bwi_step_plan plan = bwi_plan_steps(&leg->matrix, leg->steps, w, job->threads);
    BWI_LOCAL(bwi_matrix_values, values, &leg->matrix, leg->steps, ring);
    bwi_matrix_values_seek(&values, 0, 1);
    bwi_take_steps(vector, &values, &plan, job);
    return vector;
}

/* All vectors that are still needed, and the sum, stay over one denominator. So each leg's counts
 * once in D, however many others start from it. */
static void follow_chain(ulong *fraction, const bwi_chain *chain, const bwi_working_modulus *w,
                         const bwi_ring *ring, bwi_job *job)
{
    BWI_FREED ulong **vectors = bwi_new(chain->count, sizeof *vectors);
    BWI_FREED size_t *last_use = bwi_chain_last_uses(chain);
    ulong *denominator = fraction + ring->width;
    bwi_ring_set_word(denominator, 1, ring);
    for (size_t i = 0; i < chain->count; i++) {
        const bwi_leg *leg = chain->legs + i;
        const size_t rows = (size_t)bwi_rows_of(&leg->matrix);
        const ulong *source = leg->source == BWI_NO_SOURCE ? denominator : vectors[leg->source];
        vectors[i] = follow_leg(leg, source, w, ring, job);
        const ulong *factor = vectors[i] + rows * ring->width;
        scale_by(fraction, 2, factor, ring);
        for (size_t j = 0; j < i; j++)
            if (last_use[j] > i)
                scale_by(vectors[j], (size_t)bwi_rows_of(&chain->legs[j].matrix), factor, ring);
        if (last_use[i] == 0)
            bwi_ring_add(fraction, vectors[i], 1, ring);
    }
    for (size_t i = 0; i < chain->count; i++)
        bwi_free(vectors[i]);
}

static bwi_cost part_cost(const bwi_chain *chain, const mpz_t modulus, uint32_t threads)
{
    BWI_SCOPED(working_modulus_clear) bwi_working_modulus w;
    working_modulus_init(&w, modulus, chain, NULL, false);
    return legs_cost(chain, &w, threads);
}

static bw_status part_residue(mpz_t residue, const bwi_chain *chain, const mpz_t modulus,
                              bwi_job *job)
{
    BWI_SCOPED(working_modulus_clear) bwi_working_modulus w;
    working_modulus_init(&w, modulus, chain, NULL, true);
    for (;;) {
        BWI_TRY(bwi_admit(job->context, legs_cost(chain, &w, job->threads), PHASE));
        BWI_LOCAL(bwi_ring, ring, w.value);
        BWI_FREED ulong *fraction = bwi_ring_vector(2, &ring);
        follow_chain(fraction, chain, &w, &ring, job);
        BWI_TRY(job->status);
        const division result = divide(residue, fraction, modulus, &w, &ring);
        if (result != TOO_FEW_POWERS)
            return result == DIVIDED ? BW_OK : bwi_fail_to_invert(job->context);
    }
}

/* Alone, a large prime of M allows giant steps, and a small one has a short period or a short W. So
 * M may go part by part. Otherwise it is all left in the cofactor. Clear the parts in any case. */
static bwi_cost split(bwi_factors *parts, const bwi_chain *chain, const mpz_t modulus,
                      uint32_t threads)
{
    const bwi_cost whole = part_cost(chain, modulus, threads);
    const bool is_quick = whole.seconds < BWI_REPORT_SECONDS / 10;
    (void)bwi_factors_init(parts, is_quick ? NULL : modulus, BWI_FACTOR_QUICK, NULL);
    const slong count = bwi_factors_parts(parts);
    BWI_TEMPORARY(mpz, part);
    bwi_cost cost = {count > 1 ? 0 : INFINITY, 0};
    for (slong i = 0; i < count && cost.seconds < whole.seconds; i++) {
        bwi_factors_part(part, parts, i);
        cost = bwi_cost_then(cost, part_cost(chain, part, threads));
    }
    if (cost.seconds < whole.seconds)
        return cost;
    _fmpz_factor_set_length(parts->primes, 0);
    fmpz_set_mpz(parts->cofactor, modulus);
    return whole;
}

bwi_cost bwi_chain_residue_cost(const bwi_chain *chain, const mpz_t modulus, uint32_t threads)
{
    BWI_SCOPED(bwi_factors_clear) bwi_factors parts;
    return split(&parts, chain, modulus, threads);
}

bw_status bwi_chain_residue(mpz_t residue, const bwi_chain *chain, const mpz_t modulus,
                            bw_context *context)
{
    BWI_SCOPED(bwi_factors_clear) bwi_factors parts;
    BWI_TRY(bwi_admit(context, split(&parts, chain, modulus, context->threads), PHASE));
    bwi_job job = bwi_job_of(context, PHASE);
    BWI_TEMPORARY(mpz, part);
    BWI_TEMPORARY(mpz, value);
    mpz_set_ui(residue, 0);
    for (slong i = 0; i < bwi_factors_parts(&parts); i++) {
        bwi_factors_part(part, &parts, i);
        BWI_TRY(part_residue(value, chain, part, &job));
        bwi_join_residue(residue, modulus, value, part);
    }
    return BW_OK;
}

/* ---- A range ---- */

/* The terms that are not yet given, counted from the first that the system gives. */
typedef struct {
    const bwi_holonomic *sequence;
    bwi_progression left;
    mpz_srcptr modulus;
    bwi_term_fn take;
    void *data;
} stream;

static stream stream_of(const bwi_holonomic *sequence, bwi_progression range, const mpz_t modulus)
{
    for (; range.count > 0 && range.first < sequence->count; range.count--)
        range.first += range.stride;
    range.first -= range.count > 0 ? sequence->count : range.first;
    return (stream){.sequence = sequence, .left = range, .modulus = modulus};
}

static void stream_modulus_init(bwi_working_modulus *w, const stream *s, bool is_run)
{
    bwi_leg legs[] = {{s->sequence->start, 1, 0}, {s->sequence->step, bwi_last_index(s->left), 0}};
    const bwi_leg reading = {s->sequence->reading, bwi_last_index(s->left) + 1, 0};
    working_modulus_init(w, s->modulus, &(bwi_chain){.legs = legs, .count = BWI_LENGTH(legs)},
                         &reading, is_run);
}

static bwi_cost stream_cost(const stream *s, const bwi_working_modulus *w, uint32_t threads)
{
    const bwi_rational_matrix *step = &s->sequence->step;
    const bwi_step_plan first = bwi_plan_steps(step, s->left.first, w, threads);
    const bwi_step_plan gap = bwi_plan_steps(step, s->left.stride, w, threads);
    const bwi_step_plan read = bwi_plan_steps(&s->sequence->reading, 1, w, threads);
    const double terms = (double)s->left.count;
    const bool is_raised = w->bits > (double)mpz_sizeinbase(s->modulus, 2);
    const double dividing = bwi_working_product_seconds(w) * (is_raised ? GCD_PRODUCTS : 4) +
                            BWI_RATE(integer_call) * (is_raised ? GCD_PRODUCTS + w->bits / 2 : 1);
    const bwi_cost cost = {first.seek_seconds + read.seek_seconds + first.cost.seconds +
                               (terms - 1) * gap.cost.seconds +
                               terms * (read.step_seconds + dividing),
                           fmax(first.cost.bytes, gap.cost.bytes) + 2 * read.cost.bytes +
                               3 * BLOCK_WORDS * sizeof(ulong)};
    return w->bits > BWI_MAX_BITS / 4 ? BWI_OUT_OF_REACH : cost;
}

/* Turns each fraction's numerator into its value, with one inverse for all. False, with nothing
 * changed, if there is none. */
static bool invert_together(ulong *fractions, size_t count, const bwi_ring *ring)
{
    const size_t width = ring->width;
    BWI_FREED ulong *products = bwi_ring_vector(2 * count + 2, ring);
    ulong *inverses = products + (count + 1) * width;
    for (size_t i = 0; i < count; i++)
        bwi_ring_copy(inverses + i * width, fractions + (2 * i + 1) * width, 1, ring);
    if (!bwi_running_products(products, inverses, count, ring))
        return false;
    for (size_t i = 0; i < count; i++) {
        ulong *numerator = fractions + 2 * i * width;
        bwi_ring_times(numerator, numerator, products + i * width, ring);
        bwi_ring_times(numerator, numerator, inverses + (i + 1) * width, ring);
    }
    return true;
}

/* It stops early, with BW_OK, if W has to grow. */
static bw_status give_block(stream *s, ulong *fractions, size_t count, bwi_working_modulus *w,
                            const bwi_ring *ring, bw_context *context)
{
    const bool is_plain =
        mpz_cmp(w->value, s->modulus) == 0 && invert_together(fractions, count, ring);
    BWI_TEMPORARY(mpz, residue);
    for (size_t i = 0; i < count; i++, s->left.count--, s->left.first += s->left.stride) {
        const ulong *fraction = fractions + 2 * i * ring->width;
        const division result = is_plain ? DIVIDED : divide(residue, fraction, s->modulus, w, ring);
        if (result != DIVIDED)
            return result == NO_RESIDUE ? bwi_fail_to_invert(context) : BW_OK;
        BWI_TRY(s->take(s->data, is_plain ? BWI_RING_VIEW(fraction, ring) : residue));
    }
    return BW_OK;
}

/* Until the range ends, or W grows. */
static bw_status give_terms(stream *s, bwi_working_modulus *w, bwi_job *job)
{
    const bwi_holonomic *sequence = s->sequence;
    BWI_LOCAL(bwi_ring, ring, w->value);
    const bwi_step_plan first = bwi_plan_steps(&sequence->step, s->left.first, w, job->threads);
    const bwi_step_plan gap = bwi_plan_steps(&sequence->step, s->left.stride, w, job->threads);
    const bwi_step_plan *next = &first;
    const double terms = (double)s->left.count;
    const double seconds = gap.cost.seconds + first.step_seconds;
    const size_t block =
        1 + (size_t)fmin(BWI_REPORT_SECONDS / seconds, (double)BLOCK_WORDS / (double)ring.width);
    BWI_FREED ulong *fractions = bwi_ring_vector(2 * block, &ring);
    BWI_FREED ulong *vector = follow_leg(&(bwi_leg){sequence->start, 1, 0}, NULL, w, &ring, job);
    BWI_LOCAL(bwi_matrix_values, step, &sequence->step, BWI_UNLIMITED, &ring);
    BWI_LOCAL(bwi_matrix_values, reading, &sequence->reading, s->left.count, &ring);
    bwi_matrix_values_seek(&step, 0, 1);
    bwi_matrix_values_seek(&reading, s->left.first, s->left.stride);
    while (s->left.count > 0 && mpz_cmp(w->value, ring.modulus) == 0) {
        const size_t count = FLINT_MIN(block, s->left.count);
        for (size_t i = 0; i < count && job->status == BW_OK; i++, next = &gap) {
            bwi_take_steps(vector, &step, next, job);
            bwi_matrix_values_apply(fractions + 2 * i * ring.width, vector, &reading);
        }
        BWI_TRY(bwi_job_advance(job, (double)count * seconds, 1 - (double)s->left.count / terms));
        BWI_TRY(job->status);
        BWI_TRY(give_block(s, fractions, count, w, &ring, job->context));
    }
    return BW_OK;
}

bwi_cost bwi_holonomic_residues_cost(const bwi_holonomic *sequence, bwi_progression range,
                                     const mpz_t modulus, uint32_t threads)
{
    const stream s = stream_of(sequence, range, modulus);
    if (s.left.count == 0)
        return (bwi_cost){(double)range.count * GCD_PRODUCTS * BWI_RATE(integer_call), 0};
    BWI_SCOPED(working_modulus_clear) bwi_working_modulus w;
    stream_modulus_init(&w, &s, false);
    return stream_cost(&s, &w, threads);
}

bw_status bwi_holonomic_residues(bwi_term_fn take, void *data, const bwi_holonomic *sequence,
                                 bwi_progression range, const mpz_t modulus, bw_context *context)
{
    BWI_TRY(bwi_admit(
        context, bwi_holonomic_residues_cost(sequence, range, modulus, context->threads), PHASE));
    stream s = stream_of(sequence, range, modulus);
    s.take = take;
    s.data = data;
    BWI_TEMPORARY(mpq, term);
    for (uint64_t i = 0; i < range.count - s.left.count; i++) {
        fmpq_get_mpq(term, sequence->initial + range.first + i * range.stride);
        if (mpz_invert(mpq_denref(term), mpq_denref(term), modulus) == 0)
            return bwi_fail_to_invert(context);
        mpz_mul(mpq_numref(term), mpq_numref(term), mpq_denref(term));
        mpz_mod(mpq_numref(term), mpq_numref(term), modulus);
        BWI_TRY(take(data, mpq_numref(term)));
    }
    if (s.left.count == 0)
        return BW_OK;
    bwi_job job = bwi_job_of(context, PHASE);
    BWI_SCOPED(working_modulus_clear) bwi_working_modulus w;
    stream_modulus_init(&w, &s, true);
    while (s.left.count > 0) {
        BWI_TRY(bwi_admit(context, stream_cost(&s, &w, context->threads), PHASE));
        BWI_TRY(give_terms(&s, &w, &job));
    }
    return BW_OK;
}
