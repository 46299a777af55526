/* Ranges. The indexes of a range visit the classes in turn, so it is made of lanes that each stay
 * in one class. A lane starts with one product a term, and soon has terms enough for a recurrence
 * of its own. */
#include <math.h>

#include "base/job.h"
#include "base/memory.h"
#include "recurrence/modular/finder.h"
#include "recurrence/modular/residues.h"
#include "recurrence/tuning.h"

typedef struct {
    const bwi_residue_class *class; /* NULL until the lane's first term */
    uint64_t terms;
    bwi_remainder power; /* stands for the newest term */
    bwi_remainder step;
    size_t terms_for_rule; /* SIZE_MAX if a rule would not pay */
    ulong *rule;           /* NULL until then */
    size_t order;
    ulong *history; /* the newest terms */
    size_t length, capacity;
    double term_seconds;
} lane;

typedef struct {
    bwi_residues *residues;
    uint64_t lane_count;
    bwi_term_index stride; /* between a lane's terms, in its class */
    bw_context *context;
} range;

static bool is_unit_stride(const bwi_term_index *stride)
{
    return mpz_cmp_ui(stride->value, 1) == 0;
}

/* Multiplying by x^s for s below the order costs only about 2 s dot products. */
static double stepping_seconds(const mpz_t modulus, double order, const bwi_term_index *stride)
{
    return fmin(bwi_quotient_product_seconds(modulus, order),
                2 * (bwi_index_estimate(stride) + 1) * order * bwi_ring_scale_seconds(modulus));
}

/* x^s satisfies its own characteristic polynomial, of degree d: so 2 d terms of a lane prove its
 * recurrence. With s = 1 it is the class's. */
static size_t terms_for_rule(const mpz_t modulus, size_t order, const bwi_term_index *stride,
                             double terms)
{
    if (is_unit_stride(stride))
        return order;
    const double without =
        (terms - 2 * (double)order) * stepping_seconds(modulus, (double)order, stride);
    return without > 0 && without > bwi_finder_cost(modulus, (double)order).seconds ? 2 * order
                                                                                    : SIZE_MAX;
}

static bw_status start_lane(lane *current, const range *whole, const bwi_term_index *k)
{
    bwi_residues *residues = whole->residues;
    const bwi_ring *ring = &residues->ring;
    const bwi_residue_class *class =
        &residues->classes[bwi_index_residue_word(k, residues->period)];
    current->class = class;
    current->capacity = 2 * class->quotient.order + 1;
    current->history = bwi_ring_vector(current->capacity, ring);
    current->length = 1;
    if (class->quotient.order == 0)
        return BW_OK;
    const bwi_quotient *quotient = &class->quotient;
    bwi_remainder_init(&current->power, quotient);
    bwi_remainder_init(&current->step, quotient);
    current->terms_for_rule = terms_for_rule(ring->modulus, class->quotient.order, &whole->stride,
                                             (double)current->terms);
    current->term_seconds =
        stepping_seconds(ring->modulus, (double)class->quotient.order, &whole->stride);
    BWI_TRY(bwi_powers_of_x(&current->power, residues->pool, k, residues->period, whole->context));
    bwi_remainder_apply(current->history, &current->power, class->terms);
    if (current->terms == 1)
        return BW_OK;
    return bwi_powers_of_x(&current->step, residues->pool, &whole->stride, 1, whole->context);
}

static void clear_lane(lane *current)
{
    bwi_remainder_clear(&current->power);
    bwi_remainder_clear(&current->step);
    bwi_free(current->rule);
    bwi_free(current->history);
}

static bw_status adopt_rule(lane *current, const range *whole)
{
    const bwi_quotient *quotient = current->power.quotient;
    const bwi_ring *ring = &quotient->ring;
    current->term_seconds = (double)quotient->order * bwi_ring_dot_seconds(ring->modulus);
    if (!is_unit_stride(&whole->stride))
        return bwi_find_rule(&current->rule, &current->order, current->history, current->length,
                             ring, whole->context);
    current->order = quotient->order;
    current->rule = bwi_duplicate(quotient->rule, quotient->order, ring->width * sizeof(ulong));
    return BW_OK;
}

/* Adds the next term to the history. */
static bw_status advance_lane(lane *current, const range *whole)
{
    const bwi_ring *ring = &whole->residues->ring;
    if (current->class->quotient.order == 0)
        return BW_OK;
    if (current->rule == NULL && current->length == current->terms_for_rule)
        BWI_TRY(adopt_rule(current, whole));
    if (current->length == current->capacity) {
        bwi_ring_copy(current->history,
                      current->history + (current->length - current->order) * ring->width,
                      current->order, ring);
        current->length = current->order;
    }
    ulong *term = current->history + current->length++ * ring->width;
    if (current->rule != NULL) {
        bwi_extend_terms(term, 1, current->rule, current->order, ring);
    } else {
        bwi_remainder_multiply(&current->power, bwi_remainder_reduce(&current->step));
        bwi_remainder_apply(term, &current->power, current->class->terms);
    }
    return BW_OK;
}

/* Sets the stride, and gives the number of lanes. */
static uint64_t divide_into_lanes(bwi_term_index *stride, const mpz_t step, uint64_t period)
{
    const uint64_t common = mpz_gcd_ui(NULL, step, period);
    bwi_index_init(stride);
    mpz_divexact_ui(stride->value, step, common);
    return period / common;
}

bw_status bwi_residues_range(bwi_term_fn take, void *data, bwi_residues *residues,
                             const bwi_term_index *first, const mpz_t step, uint64_t terms,
                             bw_context *context)
{
    const bwi_ring *ring = &residues->ring;
    range whole = {.residues = residues, .context = context};
    whole.lane_count = divide_into_lanes(&whole.stride, step, residues->period);
    lane *lanes = bwi_new(whole.lane_count, sizeof(lane));
    bwi_term_index k;
    bwi_index_init(&k);
    bwi_index_set(&k, first);
    bwi_job job = bwi_job_of(context, "stepping the recurrence");
    bw_status status = BW_OK;
    for (uint64_t i = 0; i < terms && status == BW_OK; i++) {
        lane *current = &lanes[i % whole.lane_count];
        if (current->class == NULL) {
            current->terms = (terms - 1 - i) / whole.lane_count + 1;
            status = start_lane(current, &whole, &k);
            mpz_add(k.value, k.value, step);
        } else {
            status = advance_lane(current, &whole);
        }
        mpz_t view;
        if (status == BW_OK)
            status = take(
                data,
                bwi_ring_view(view, current->history + (current->length - 1) * ring->width, ring));
        if (status == BW_OK)
            status = bwi_job_advance(&job, BWI_RANGE_TERM_SECONDS + current->term_seconds,
                                     (double)i / (double)terms);
    }
    for (uint64_t i = 0; i < whole.lane_count; i++)
        clear_lane(&lanes[i]);
    bwi_free(lanes);
    bwi_index_clear(&k);
    bwi_index_clear(&whole.stride);
    return status;
}

bwi_cost bwi_residues_range_cost(uint64_t order, uint32_t period, const mpz_t modulus,
                                 const bwi_term_index *first, const mpz_t step, uint64_t terms)
{
    bwi_term_index stride;
    const double lanes = fmin((double)divide_into_lanes(&stride, step, period), (double)terms);
    const size_t own_order = (order + period - 1) / period;
    const double size = (double)own_order;
    const double each = (double)terms / fmax(lanes, 1);
    const double stepped = fmin(each, (double)terms_for_rule(modulus, own_order, &stride, each));
    bwi_cost cost = bwi_powers_cost(modulus, size, first);
    cost.seconds += bwi_powers_cost(modulus, size, &stride).seconds +
                    stepped * stepping_seconds(modulus, size, &stride) +
                    (each - stepped) * size * bwi_ring_dot_seconds(modulus) +
                    each * BWI_RANGE_TERM_SECONDS;
    if (stepped < each && !is_unit_stride(&stride)) {
        const bwi_cost finding = bwi_finder_cost(modulus, size);
        cost = (bwi_cost){cost.seconds + finding.seconds, fmax(cost.bytes, finding.bytes)};
    }
    bwi_index_clear(&stride);
    return (bwi_cost){lanes * cost.seconds,
                      cost.bytes + lanes * 11 * size * bwi_ring_element_bytes(modulus)};
}

typedef struct {
    const bwi_ring *ring;
    ulong *next;
} list_end;

static bw_status append_term(void *data, const mpz_t residue)
{
    list_end *end = data;
    bwi_ring_set(end->next, residue, end->ring);
    end->next += end->ring->width;
    return BW_OK;
}

bw_status bwi_residues_list(ulong *list, bwi_residues *residues, const bwi_term_index *first,
                            const mpz_t step, uint64_t terms, bw_context *context)
{
    return bwi_residues_range(append_term, &(list_end){&residues->ring, list}, residues, first,
                              step, terms, context);
}

/* Each lane becomes a class, of no higher order than the one it lies in. Moves `first` on. */
static bw_status fill_classes(bwi_residues *part, bwi_residues *whole, const mpz_t every,
                              bwi_term_index *first, bw_context *context)
{
    const size_t most = bwi_residues_largest_order(whole);
    const bwi_cost cost =
        bwi_residues_range_cost(most * whole->period, (uint32_t)whole->period, whole->ring.modulus,
                                first, every, 2 * most * part->period);
    BWI_TRY(bwi_admit(context, cost, "the subsequence modulo M"));
    ulong *terms = bwi_ring_vector(2 * most, &part->ring);
    mpz_t step;
    mpz_init(step);
    mpz_mul_ui(step, every, part->period);
    bw_status status = BW_OK;
    for (uint64_t c = 0; c < part->period && status == BW_OK; c++) {
        ulong *rule = NULL;
        size_t order = 0;
        status = bwi_residues_list(terms, whole, first, step, 2 * most, context);
        if (status == BW_OK)
            status = bwi_find_rule(&rule, &order, terms, 2 * most, &part->ring, context);
        bwi_residues_set_class(part, c, rule, terms, order);
        bwi_free(rule);
        mpz_add(first->value, first->value, every);
    }
    mpz_clear(step);
    bwi_free(terms);
    return status;
}

bw_status bwi_residues_subsequence(bwi_residues **part, bwi_residues *whole, const mpz_t every,
                                   const mpz_t first, bw_context *context)
{
    bwi_residues *made = bwi_residues_new(
        whole->ring.modulus, whole->period / mpz_gcd_ui(NULL, every, whole->period), NULL);
    bwi_term_index start;
    bwi_index_init(&start);
    mpz_set(start.value, first);
    const bw_status status = fill_classes(made, whole, every, &start, context);
    bwi_index_clear(&start);
    if (status == BW_OK)
        *part = made;
    else
        bwi_residues_free(made);
    return status;
}
