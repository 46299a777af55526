/* Walks on a board that factors along its axes: from all terms up to k, or from the recurrence that
 * the axes compose. Those need inverses. An exact count, or one modulo an M that lacks them, has
 * its first terms lifted to the integers from a modulus that is large enough and has them. */
#include "lattice/axes/axes.h"
#include "plan/methods/rows.h"
#include "recurrence/exact/term.h"
#include "recurrence/growth/growth.h"
#include "recurrence/modular/residues.h"

static const ulong LIFTING_PRIME = (UINT64_C(1) << 61) - 1;
static const double MOST_TERMS = 1e10, MOST_LIFTED_BITS = 1 << 20;

typedef struct {
    bool is_lifted, has_rule;
    double count; /* of first terms */
} route;

typedef struct {
    bwi_axes axes;
    bwi_scale weight;
    route route;
} axes_plan;

static void free_plan(void *data)
{
    bwi_axes_clear(&((axes_plan *)data)->axes);
    bwi_scale_clear(&((axes_plan *)data)->weight);
    bwi_free(data);
}

static const bwi_term_index *length_of(const bwi_plan *plan)
{
    return &plan->query->query->length;
}

/* More than twice the size of any term, with a word to spare for the rounding of logarithms. */
static bool set_lifting_modulus(mpz_t modulus, const bwi_axes *axes, double count)
{
    const double bits = axes->start_bits + count * axes->row_bits;
    if (bits <= MOST_LIFTED_BITS)
        mpz_ui_pow_ui(modulus, LIFTING_PRIME, (ulong)(bits / 60) + 2);
    return bits <= MOST_LIFTED_BITS;
}

static bwi_cost far_term_cost(const bwi_plan *plan, const bwi_axes *axes)
{
    const bwi_goal *goal = plan->goal;
    const bwi_term_index *k = length_of(plan);
    if (goal->modulus != NULL)
        return bwi_cost_then(bwi_quotient_setup_cost(goal->modulus, axes->order),
                             bwi_powers_term_cost(goal->modulus, axes->order, k));
    if (goal->kind == BWI_DIGITS)
        return bwi_recurrence_digits_cost((slong)axes->order, k, goal->precision, goal->is_rounding,
                                          plan->context->threads);
    return bwi_exact_term_estimate(axes->order, axes->row_bits,
                                   fmin(bwi_index_estimate(k), BWI_MAX_BITS),
                                   plan->context->threads);
}

static bwi_cost route_cost(const bwi_plan *plan, const bwi_axes *axes, route r)
{
    BWI_TEMPORARY(mpz, modulus);
    BWI_TEMPORARY(fmpz, least);
    /* Even its modulus takes a while to write out. */
    const double lifting = r.count * r.count * axes->row_bits * BWI_RATE(operation);
    if (r.count > MOST_TERMS ||
        (r.is_lifted && lifting > fmin(plan->to_beat, plan->cost.seconds)) ||
        plan->goal->kind == (r.has_rule ? BWI_PROGRESSION : BWI_DIGITS) ||
        (r.is_lifted ? !set_lifting_modulus(modulus, axes, r.count) : plan->goal->modulus == NULL))
        return BWI_OUT_OF_REACH;
    fmpz_set_ui(least, LIFTING_PRIME);
    if (!r.is_lifted) {
        mpz_set(modulus, plan->goal->modulus);
        BWI_SCOPED(bwi_factors_clear) bwi_factors factors;
        (void)bwi_factors_init(&factors, modulus, BWI_FACTOR_QUICK, NULL);
        if (factors.primes->num == 0 || !fmpz_is_one(factors.cofactor))
            return BWI_OUT_OF_REACH;
        fmpz_set(least, factors.primes->p);
    }
    if (!bwi_axes_allow(axes, r.count, least, modulus))
        return BWI_OUT_OF_REACH;
    const bwi_cost first = bwi_axes_terms_cost(axes, r.count, r.has_rule, modulus);
    return r.has_rule ? bwi_cost_then(first, far_term_cost(plan, axes)) : first;
}

/* The divisor may have a prime that no weight has, so one with no inverse is for the other methods
 * to judge. Digits take the denominators with the recurrence, and a range gives each term its own.
 */
static const char *set_weight(bwi_plan *plan, axes_plan *parts)
{
    const fmpq *start = &parts->axes.lattice->start_weight;
    const fmpq step = {1, parts->axes.divisor};
    mpz_srcptr modulus = plan->goal->modulus;
    if (fmpq_is_one(start) && fmpq_is_one(&step))
        return NULL;
    if (!fmpz_is_one(&start->num) || (length_of(plan)->is_power && !fmpq_is_one(&step)) ||
        (modulus != NULL &&
         !(bwi_are_invertible(start, 1, modulus) && bwi_are_invertible(&step, 1, modulus))))
        return "the weights' denominators cannot be divided by";
    bwi_scale_multiply(&parts->weight, start, NULL, NULL);
    const bwi_goal *goal = plan->goal;
    if (goal->kind == BWI_PROGRESSION)
        bwi_scale_multiply(&parts->weight, &step, goal->first->length.value,
                           goal->stride->length.value);
    else if (!fmpq_is_one(&step))
        bwi_scale_multiply(&parts->weight, &step, length_of(plan)->value, NULL);
    plan->common_weight = goal->kind == BWI_COUNT ? &parts->weight : NULL;
    return NULL;
}

static bw_status plan_axes(bwi_plan *plan)
{
    enum { LEAST_OPERATIONS = 200000 };
    if (!bwi_query_is_walk(plan->query))
        plan->obstacle = "it is for walks";
    if (plan->obstacle != NULL || bwi_plan_defers(plan, LEAST_OPERATIONS * BWI_RATE(operation)))
        return BW_OK;
    const bwi_lattice *lattice = bwi_plan_lattice(plan);
    if (lattice == NULL)
        return BW_OK;
    axes_plan *parts = bwi_plan_data(plan, sizeof *parts);
    plan->free_data = free_plan;
    if ((plan->obstacle = bwi_axes_init(&parts->axes, lattice)) != NULL ||
        (plan->obstacle = set_weight(plan, parts)) != NULL)
        return BW_OK;
    const double order = parts->axes.order, all = bwi_index_estimate(length_of(plan)) + 1;
    const route routes[] = {
        {false, false, all}, {false, true, order + 1}, {true, false, all}, {true, true, 2 * order}};
    for (size_t i = 0; i < BWI_LENGTH(routes); i++) {
        const bwi_cost cost = route_cost(plan, &parts->axes, routes[i]);
        if (isfinite(cost.seconds) &&
            (!isfinite(plan->cost.seconds) || bwi_is_better(cost, plan->cost, plan->context))) {
            plan->cost = cost;
            parts->route = routes[i];
        }
    }
    plan->cost.seconds += LEAST_OPERATIONS * BWI_RATE(operation);
    plan->sources |= parts->route.has_rule ? BWI_GROUP_RECURRENCE : 0;
    if (!isfinite(plan->cost.seconds))
        plan->obstacle = "it does not pay for these axes, this k and this form of answer";
    return BW_OK;
}

static bw_status far_residue(const bwi_plan *plan, mpz_t residue)
{
    const axes_plan *parts = plan->data;
    const size_t count = (size_t)parts->route.count;
    BWI_SCOPED(bwi_residues_clear)
    bwi_residues *residues =
        bwi_residues_new(plan->goal->modulus, 1, &plan->query->shared->sequences.pool);
    const bwi_ring *ring = &residues->ring;
    BWI_FREED ulong *terms = bwi_ring_vector(count, ring);
    bwi_quotient *rule = &residues->classes->quotient;
    BWI_TRY(bwi_axes_terms(terms, rule, &parts->axes, count, ring, plan->context));
    *residues->classes = bwi_residue_class_of(*rule, terms);
    return bwi_residues_term(residue, residues, length_of(plan), 1, plan->context);
}

/* If they are not lifted, they are right modulo M. */
static bw_status first_terms(bwi_fmpz_vec_t terms, const bwi_plan *plan)
{
    const axes_plan *parts = plan->data;
    const bwi_axes *axes = &parts->axes;
    bw_context *context = plan->context;
    BWI_TEMPORARY(mpz, modulus);
    BWI_TEMPORARY(fmpz, whole);
    if (parts->route.is_lifted)
        (void)set_lifting_modulus(modulus, axes, (double)terms->length);
    else
        mpz_set(modulus, plan->goal->modulus);
    fmpz_set_mpz(whole, modulus);
    BWI_LOCAL(bwi_ring, ring, modulus);
    BWI_FREED ulong *residues = bwi_ring_vector((size_t)terms->length, &ring);
    BWI_TRY(bwi_axes_terms(residues, NULL, axes, (size_t)terms->length, &ring, context));
    for (slong n = 0; n < terms->length; n++) {
        fmpz_set_ui_array(terms->at + n, residues + (size_t)n * ring.width, (slong)ring.width);
        fmpz_smod(terms->at + n, terms->at + n, whole);
    }
    return BW_OK;
}

static bw_status far_term(const bwi_plan *plan, bwi_rational_recurrence *sequence,
                          bwi_destination result)
{
    const bwi_goal *goal = plan->goal;
    const bwi_term_index *k = length_of(plan);
    bw_context *context = plan->context;
    if (goal->kind == BWI_DIGITS) {
        const bwi_axes *axes = &((const axes_plan *)plan->data)->axes;
        fmpz_set(sequence->first, &axes->lattice->start_weight.den);
        fmpz_set(sequence->step, &axes->divisor);
        sequence->has_signs =
            axes->lattice->weights != NULL && axes->lattice->weights->has_negative;
        sequence->integers.cycle = 2;
        BWI_TRY(bwi_rational_rescale(sequence, sequence, 1, 0, context));
        return bwi_recurrence_digits(result.digits, sequence, k, goal->precision, context);
    }
    if (goal->modulus != NULL) {
        BWI_SCOPED(bwi_residues_clear) bwi_residues *residues = NULL;
        BWI_TRY(bwi_residues_from_recurrence(&residues, &sequence->integers, goal->modulus,
                                             &plan->query->shared->sequences.pool, context));
        return bwi_residues_term(result.count->binary, residues, k, 1, context);
    }
    bwi_term_plan *term =
        bwi_term_plan_new(&(bwi_cost){0}, &sequence->integers, k, context->threads);
    bool is_negative = false;
    const bw_status status = bwi_exact_term(result.count, &is_negative, term, context);
    bwi_term_plan_free(term);
    if (is_negative)
        bwi_scale_negate(goal->scale);
    return status;
}

static bw_status run_axes(const bwi_plan *plan, bwi_destination result)
{
    const axes_plan *parts = plan->data;
    const bwi_axes *axes = &parts->axes;
    const bwi_goal *goal = plan->goal;
    if (parts->route.has_rule && !parts->route.is_lifted)
        return far_residue(plan, result.count->binary);
    BWI_TEMPORARY(bwi_fmpz_vec, terms, (slong)parts->route.count);
    BWI_TRY(first_terms(terms, plan));
    if (goal->kind == BWI_PROGRESSION) {
        const bwi_progression range = {bwi_index_word(&goal->first->length),
                                       bwi_index_word(&goal->stride->length), goal->terms};
        return bwi_scale_give(result.take_term, result.data, goal->scale, terms->at, range,
                              &parts->weight, goal->modulus);
    }
    if (!parts->route.has_rule) {
        fmpz_get_mpz(result.count->binary, terms->at + terms->length - 1);
        if (goal->modulus != NULL)
            mpz_mod(result.count->binary, result.count->binary, goal->modulus);
        return BW_OK;
    }
    BWI_TEMPORARY(fmpz_poly, annihilator);
    BWI_TRY(bwi_shortest_annihilator(annihilator, terms->at, (slong)axes->order,
                                     axes->order * (1 + axes->row_bits), plan->context));
    BWI_LOCAL(bwi_rational_recurrence, sequence);
    bwi_recurrence_set_shortest(&sequence.integers, annihilator, 0, terms->at);
    return far_term(plan, &sequence, result);
}

const bwi_method BWI_FACTORED_BOARD = {.name = "axes",
                                       .phrase = "the walks along each axis, joined",
                                       .algorithm = BW_ALGORITHM_RECURRENCE,
                                       .goals = BWI_COUNT | BWI_DIGITS | BWI_PROGRESSION,
                                       .group = BWI_GROUP_AXES,
                                       .plan = plan_axes,
                                       .run = run_axes};
