/* Ranges. The indexes of a range visit the classes in turn, so it is made of lanes that each stay
 * in one class. A lane starts with one product a term, and soon has terms enough for a recurrence
 * of its own. If the order is long and the stride short, one product gives a run of terms. */
#include "recurrence/modular/residues.h"
#include "recurrence/tuning.h"

typedef struct {
    const bwi_residue_class *class;
    bwi_remainder power; /* stands for the newest term */
    bwi_remainder step;
    size_t terms_for_rule;    /* SIZE_MAX if a rule would not pay */
    const bwi_quotient *rule; /* NULL until then */
    bwi_quotient own_rule;
    ulong *history; /* the newest terms: at most 2 d + 1 */
    size_t length;
    size_t span; /* if not 0, the history is so many consecutive terms, from the power's on */
    double term_seconds;
} lane;

typedef struct {
    bwi_residues *residues;
    lane *lanes;
    uint64_t lane_count;
    bwi_term_index stride; /* between a lane's terms, in its class */
    bw_context *context;
} range;

static void range_clear(range *whole)
{
    for (lane *old = whole->lanes; old < whole->lanes + whole->lane_count; old++) {
        bwi_remainder_clear(&old->power);
        bwi_remainder_clear(&old->step);
        bwi_quotient_clear(&old->own_rule);
        bwi_free(old->history);
    }
    bwi_free(whole->lanes);
    bwi_term_index_clear(&whole->stride);
}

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

/* Of a lane's terms, made one by one. */
static bwi_cost lane_cost(const mpz_t modulus, size_t order, const bwi_term_index *stride,
                          double terms)
{
    const double size = (double)order;
    const double stepped = fmin(terms, (double)terms_for_rule(modulus, order, stride, terms));
    const bwi_cost cost = {bwi_powers_cost(modulus, size, stride).seconds +
                               stepped * stepping_seconds(modulus, size, stride) +
                               (terms - stepped) * size * bwi_ring_dot_seconds(modulus),
                           0};
    if (stepped < terms && !is_unit_stride(stride))
        return bwi_cost_then(cost, bwi_finder_cost(modulus, size));
    return cost;
}

/* Of the same in runs, which span a whole number of strides. Sets the span, which is 0 if they
 * would be slower. */
static bwi_cost plan_lane(size_t *span, const mpz_t modulus, size_t order,
                          const bwi_term_index *stride, double terms)
{
    const bwi_cost singly = lane_cost(modulus, order, stride, terms);
    const uint64_t gap = bwi_index_word(stride);
    *span = 0;
    if (order <= BWI_WORD_SCHOOLBOOK_MAX || gap == 0 || gap > order)
        return singly;
    const size_t each = order / gap;
    const double seconds = ceil(terms / (double)each) * (BWI_PRODUCTS_PER_MULMOD + 1.5) *
                           bwi_ring_product_seconds(modulus, (double)order);
    if (seconds >= singly.seconds)
        return singly;
    *span = each * gap;
    return (bwi_cost){seconds, 0};
}

/* Term j of the run is the dot product of the power with the first terms from j on. */
static void make_run(lane *current, const bwi_ring *ring)
{
    const bwi_ring_poly power = bwi_remainder_reduce(&current->power);
    BWI_FREED ulong *reversed = bwi_ring_reversed(power.at, power.length, ring);
    ring->kernel->multiply(
        current->history, power.length - 1, current->span, (bwi_ring_poly){reversed, power.length},
        (bwi_ring_poly){current->class->terms, power.length - 1 + current->span}, ring);
    current->length = 1;
}

static void advance_run(lane *current, const range *whole)
{
    current->length += bwi_index_word(&whole->stride);
    if (current->length <= current->span)
        return;
    bwi_remainder_multiply(&current->power, bwi_remainder_reduce(&current->step));
    make_run(current, &whole->residues->ring);
}

/* For a lane of so many terms, from index k. */
static bw_status start_lane(lane *current, const range *whole, const bwi_term_index *k,
                            uint64_t terms)
{
    bwi_residues *residues = whole->residues;
    const bwi_ring *ring = &residues->ring;
    current->class = &residues->classes[bwi_index_residue_word(k, residues->period)];
    const bwi_quotient *quotient = &current->class->quotient;
    current->history = bwi_ring_vector(2 * quotient->order + 1, ring);
    current->length = 1;
    if (quotient->order == 0)
        return BW_OK;
    current->power = bwi_remainder_x(quotient);
    current->step = bwi_remainder_x(quotient);
    current->terms_for_rule =
        terms_for_rule(ring->modulus, quotient->order, &whole->stride, (double)terms);
    current->term_seconds =
        stepping_seconds(ring->modulus, (double)quotient->order, &whole->stride);
    BWI_TRY(bwi_powers_of_x(&current->power, residues->pool, k, residues->period, whole->context));
    bwi_remainder_apply(current->history, &current->power, current->class->terms);
    if (terms == 1)
        return BW_OK;
    const bwi_cost cost =
        plan_lane(&current->span, ring->modulus, quotient->order, &whole->stride, (double)terms);
    if (current->span == 0)
        return bwi_powers_of_x(&current->step, residues->pool, &whole->stride, 1, whole->context);
    current->term_seconds = cost.seconds / (double)terms;
    make_run(current, ring);
    mpz_t span;
    return bwi_remainder_power_of_x(&current->step, mpz_roinit_n(span, &(ulong){current->span}, 1),
                                    whole->context);
}

static bw_status adopt_rule(lane *current, const range *whole)
{
    const bwi_ring *ring = &whole->residues->ring;
    current->rule = &current->class->quotient;
    current->term_seconds = (double)current->rule->order * bwi_ring_dot_seconds(ring->modulus);
    if (is_unit_stride(&whole->stride))
        return BW_OK;
    current->rule = &current->own_rule;
    return bwi_find_rule(&current->own_rule, current->history, current->length, ring,
                         whole->context);
}

/* Adds the next term to the history. */
static bw_status advance_lane(lane *current, const range *whole)
{
    const bwi_ring *ring = &whole->residues->ring;
    const size_t order = current->class->quotient.order;
    if (order == 0)
        return BW_OK;
    if (current->rule == NULL && current->length == current->terms_for_rule)
        BWI_TRY(adopt_rule(current, whole));
    if (current->length > 2 * order) {
        bwi_ring_copy(current->history, current->history + (order + 1) * ring->width, order, ring);
        current->length = order;
    }
    ulong *term = current->history + current->length++ * ring->width;
    if (current->rule != NULL) {
        bwi_extend_terms(term, 1, current->rule);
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
    bwi_term_index_init(stride);
    mpz_divexact_ui(stride->value, step, common);
    return period / common;
}

bw_status bwi_residues_range(bwi_term_fn take, void *data, bwi_residues *residues,
                             const bwi_term_index *first, const mpz_t step, uint64_t terms,
                             bw_context *context)
{
    const bwi_ring *ring = &residues->ring;
    BWI_SCOPED(range_clear) range whole = {.residues = residues, .context = context};
    whole.lane_count = divide_into_lanes(&whole.stride, step, residues->period);
    whole.lanes = bwi_new(whole.lane_count, sizeof(lane));
    BWI_LOCAL(bwi_term_index, k);
    bwi_index_set(&k, first);
    bwi_job job = bwi_job_of(context, "stepping the recurrence");
    for (uint64_t i = 0; i < terms; i++) {
        lane *current = &whole.lanes[i % whole.lane_count];
        if (i < whole.lane_count) {
            BWI_TRY(start_lane(current, &whole, &k, (terms - 1 - i) / whole.lane_count + 1));
            mpz_add(k.value, k.value, step);
        } else if (current->span > 0) {
            advance_run(current, &whole);
        } else {
            BWI_TRY(advance_lane(current, &whole));
        }
        const ulong *newest = current->history + (current->length - 1) * ring->width;
        BWI_TRY(take(data, BWI_RING_VIEW(newest, ring)));
        BWI_TRY(bwi_job_advance(&job, BWI_RANGE_TERM_SECONDS + current->term_seconds,
                                (double)i / (double)terms));
    }
    return BW_OK;
}

bwi_cost bwi_residues_range_cost(uint64_t order, uint32_t period, const mpz_t modulus,
                                 const bwi_term_index *first, const mpz_t step, uint64_t terms)
{
    BWI_SCOPED(bwi_term_index_clear) bwi_term_index stride;
    const double lanes = fmin((double)divide_into_lanes(&stride, step, period), (double)terms);
    const size_t own_order = (order + period - 1) / period;
    const double size = (double)own_order;
    const double each = (double)terms / fmax(lanes, 1);
    bwi_cost cost = bwi_cost_then(bwi_powers_cost(modulus, size, first),
                                  plan_lane(&(size_t){0}, modulus, own_order, &stride, each));
    cost.seconds += each * BWI_RANGE_TERM_SECONDS;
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

bw_status bwi_residues_list(ulong *list, bwi_residues *residues, const mpz_t first,
                            const mpz_t step, uint64_t terms, bw_context *context)
{
    const bwi_term_index k = {.value = {*first}}; /* borrowed, and only read */
    return bwi_residues_range(append_term, &(list_end){&residues->ring, list}, residues, &k, step,
                              terms, context);
}

/* Each lane becomes a class, of no higher order than the one it lies in. */
bw_status bwi_residues_subsequence(bwi_residues **part, bwi_residues *whole, const mpz_t every,
                                   const mpz_t first, bw_context *context)
{
    const uint64_t period = whole->period / mpz_gcd_ui(NULL, every, whole->period);
    const size_t most = bwi_residues_largest_order(whole);
    const bwi_cost cost =
        bwi_residues_range_cost(most * whole->period, (uint32_t)whole->period, whole->ring.modulus,
                                &(bwi_term_index){.value = {*first}}, every, 2 * most * period);
    BWI_TRY(bwi_admit(context, cost, "the subsequence modulo M"));
    BWI_SCOPED(bwi_residues_clear)
    bwi_residues *made = bwi_residues_new(whole->ring.modulus, period, NULL);
    BWI_FREED ulong *terms = bwi_ring_vector(2 * most, &made->ring);
    BWI_TEMPORARY(mpz, start);
    BWI_TEMPORARY(mpz, step);
    mpz_set(start, first);
    mpz_mul_ui(step, every, period);
    for (uint64_t c = 0; c < period; c++) {
        BWI_TRY(bwi_residues_list(terms, whole, start, step, 2 * most, context));
        bwi_quotient rule;
        BWI_TRY(bwi_find_rule(&rule, terms, 2 * most, &made->ring, context));
        made->classes[c] = bwi_residue_class_of(rule, terms);
        mpz_add(start, start, every);
    }
    *part = made;
    made = NULL;
    return BW_OK;
}
