#include "recurrence/exact/term.h"

#include "recurrence/exact/route.h"
#include "recurrence/tuning.h"

/* ---- How a sequence is split for terms at one index, and what they will cost ---- */

typedef struct bwi_term_plan {
    const bwi_linear_recurrence *sequence;
    const bwi_term_index *k;
    bwi_term_index n; /* past the pre-period */
    bwi_split split;
    bwi_cost cost;
    bool may_split_further; /* than was worth it for the price alone */
} term_plan;

/* The routes take their index in a word. */
static const double MAX_INDEX = 0x1p62;

static const char PHASE[] = "raising the recurrence to a power";

/* Any power would need the terms up to there, too. */
static bool is_near(const bwi_linear_recurrence *sequence, const bwi_term_index *k)
{
    return bwi_index_word(k) <
           (uint64_t)(bwi_recurrence_length(sequence) +
                      bwi_recurrence_order(sequence) / bwi_stride_of(sequence->polynomial));
}

static bool class_is_zero(const bwi_linear_recurrence *sequence, const bwi_term_index *n)
{
    const slong stride = bwi_stride_of(sequence->polynomial);
    const fmpz *terms = sequence->terms + sequence->preperiod;
    const slong first = (slong)bwi_index_residue_word(n, (uint64_t)stride);
    for (slong i = first; i < bwi_recurrence_order(sequence); i += stride)
        if (!fmpz_is_zero(terms + i))
            return false;
    return true;
}

/* Counting the conversion that a binary term needs before it is printed. */
static bool decimal_wins(bwi_term_size size, uint32_t threads)
{
    return size.bits > 2 * BWI_DECIMAL_START_BITS &&
           bwi_decimal_term_cost(size, threads).seconds <
               bwi_binary_term_cost(size, threads).seconds +
                   bwi_conversion_cost(size.bits, threads).seconds;
}

/* With the sums of the parts before it. */
static bwi_cost term_cost(bwi_term_size size, uint32_t threads)
{
    bwi_cost cost = decimal_wins(size, threads) ? bwi_decimal_term_cost(size, threads)
                                                : bwi_binary_term_cost(size, threads);
    cost.bytes += 2 * size.bits / 8;
    return cost;
}

/* The cost by powers of x, as plan_terms's `count` says. */
static bwi_cost powering_cost(const bwi_linear_recurrence *sequence, const bwi_term_index *n,
                              bwi_term_size size, slong count, uint32_t threads)
{
    if (count == 0 && class_is_zero(sequence, n))
        return (bwi_cost){0, 0};
    if (!isfinite(size.bits))
        return (bwi_cost){INFINITY, INFINITY};
    bwi_cost cost;
    if (count == 0) {
        cost = term_cost(size, threads);
    } else {
        bwi_cost shifts = bwi_shift_terms_cost(size, threads);
        shifts.seconds *= fmin((double)count, (double)bwi_stride_of(sequence->polynomial));
        cost = bwi_cost_then(bwi_power_of_x_cost(size, threads), shifts);
        cost.bytes += (double)count * (size.bits + size.term_bits) / 8;
    }
    if (bwi_index_estimate(n) >= MAX_INDEX)
        cost.seconds = INFINITY;
    return cost;
}

/* Roots of unity are factored at a high degree: nothing else reaches an astronomical index. A term
 * that could never be held is not worth factoring for. */
static slong most_factored_degree(bwi_term_size size)
{
    if (!size.is_exponential)
        return BWI_MAX_CYCLOTOMIC_DEGREE;
    return size.bits > BWI_MAX_BITS ? 0 : BWI_MAX_FACTORED_DEGREE;
}

/* The first part's memory will then do for the others. */
static int longest_first(const void *a, const void *b)
{
    const double left = ((const bwi_part *)a)->share, right = ((const bwi_part *)b)->share;
    return (left < right) - (left > right);
}

/* For `count` consecutive terms, or for one term on its own if that is 0. k is not
 * near. It splits where the work is `gain` times that of splitting. */
static term_plan plan_terms(const bwi_linear_recurrence *sequence, const bwi_term_index *k,
                            slong count, uint32_t threads, double gain)
{
    term_plan plan = {.sequence = sequence, .k = k};
    bwi_term_index *n = &plan.n;
    bwi_term_index_init(n);
    bwi_index_set(n, k);
    mpz_sub_ui(n->value, n->value, (ulong)sequence->preperiod);
    const bool ends = bwi_recurrence_order(sequence) == 0;
    const bwi_term_size size = ends ? (bwi_term_size){0} : bwi_term_size_of(sequence, n);
    const bwi_cost whole =
        ends ? (bwi_cost){0, 0} : powering_cost(sequence, n, size, count, threads);
    if (whole.bytes > BWI_SPLIT_PRICING_BYTES)
        gain = BWI_SPLIT_GAIN;
    bwi_split_init(&plan.split, sequence, whole.seconds / gain, most_factored_degree(size));
    if (count == 0 && whole.seconds > BWI_SPLIT_PRICING_GAIN * plan.split.seconds)
        bwi_split_for_term(&plan.split, n);
    plan.may_split_further = gain > BWI_SPLIT_GAIN && plan.split.seconds == 0 &&
                             whole.seconds > BWI_SPLIT_GAIN * BWI_SPLIT_BASE_SECONDS;
    plan.cost = (bwi_cost){plan.split.seconds, 0};
    for (size_t i = 0; i < plan.split.count; i++) {
        bwi_part *part = &plan.split.parts[i];
        const bwi_linear_recurrence *own = &part->sequence;
        bwi_cost cost = whole;
        part->size = size;
        if (part->root_order != 0) {
            cost = bwi_periodic_cost(part, n, FLINT_MAX(count, 1));
        } else if (!fmpz_poly_equal(own->polynomial, sequence->polynomial)) {
            part->size = bwi_term_size_of(own, n);
            cost = powering_cost(own, n, part->size, count, threads);
        }
        part->share = cost.seconds;
        plan.cost = bwi_cost_then(plan.cost, cost);
    }
    if (plan.split.count > 1)
        qsort(plan.split.parts, plan.split.count, sizeof *plan.split.parts, longest_first);
    for (size_t i = 0; i < plan.split.count && plan.cost.seconds > 0; i++)
        plan.split.parts[i].share /= plan.cost.seconds;
    return plan;
}

static void plan_clear(term_plan *plan)
{
    bwi_term_index_clear(&plan->n);
    bwi_split_clear(&plan->split);
}

/* The roots' logarithms, on which the height depends, average about a third of the largest. */
bwi_cost bwi_exact_term_estimate(double order, double bits_per_term, double k, uint32_t threads)
{
    const double bits = bits_per_term > 0 ? bits_per_term * k : 64;
    if (!isfinite(bits) || !isfinite(order))
        return (bwi_cost){INFINITY, INFINITY};
    const double term_bits = order * bits_per_term;
    const double index = fmin(k, MAX_INDEX);
    const bwi_term_size size = {order, index, bits, term_bits / 3, term_bits, bits_per_term > 0};
    return term_cost(size, threads);
}

/* ---- One term ---- */

/* With a polynomial R(x^g), the terms n % g + g m have the polynomial R. True if the decimal route
 * has left the magnitude of a negative term. */
static bool class_term(bwi_number *term, const bwi_part *part, const bwi_term_index *n,
                       bwi_buffer *memory, bwi_job *job)
{
    const bwi_linear_recurrence *own = &part->sequence;
    const uint64_t stride = (uint64_t)bwi_stride_of(own->polynomial);
    const uint64_t index = bwi_index_word(n);
    BWI_LOCAL(bwi_linear_recurrence, class);
    fmpz_poly_deflate(class.polynomial, own->polynomial, stride);
    class.terms = _fmpz_vec_init(bwi_recurrence_order(&class));
    for (slong i = 0; i < bwi_recurrence_order(&class); i++)
        fmpz_set(class.terms + i, own->terms + index % stride + stride * (uint64_t)i);
    if (BWI_HAVE_VECTORS && decimal_wins(part->size, job->threads))
        return bwi_decimal_term(term, &class, index / stride, part->size.bits, part->share, memory,
                                job);
    bwi_binary_term(term->binary, &class, index / stride, part->share, job);
    return false;
}

/* Sets a fresh number to the magnitude of a part's term, and says whether the term is negative. */
static bool part_term(bwi_number *magnitude, const bwi_part *part, const term_plan *plan,
                      bwi_buffer *memory, bwi_job *job)
{
    bool negative = false;
    if (part->root_order != 0) {
        BWI_TEMPORARY(fmpz, value);
        bwi_periodic_add_terms(value, part, &plan->n, 1);
        fmpz_get_mpz(magnitude->binary, value);
    } else if (!class_is_zero(&part->sequence, &plan->n)) {
        negative = class_term(magnitude, part, &plan->n, memory, job);
    }
    negative = negative || mpz_sgn(magnitude->binary) < 0;
    mpz_abs(magnitude->binary, magnitude->binary);
    return negative;
}

static bw_status sum_parts(bwi_number *term, bool *is_negative, const term_plan *plan,
                           bw_context *context)
{
    bwi_job job = bwi_job_of(context, PHASE);
    BWI_LOCAL(bwi_number, negatives);
    BWI_SCOPED(bwi_buffer_clear) bwi_buffer memory = {0};
    for (size_t i = 0; i < plan->split.count; i++) {
        BWI_LOCAL(bwi_number, value);
        const bool negative = part_term(&value, &plan->split.parts[i], plan, &memory, &job);
        if (i + 1 == plan->split.count)
            bwi_buffer_clear(&memory);
        BWI_TRY(job.status);
        BWI_TRY(bwi_number_absorb(negative ? &negatives : term, &value, context));
    }
    return bwi_number_distance(term, is_negative, &negatives, context);
}

bwi_term_plan *bwi_term_plan_new(bwi_cost *cost, const bwi_linear_recurrence *sequence,
                                 const bwi_term_index *k, uint32_t threads)
{
    const term_plan plan = is_near(sequence, k)
                               ? (term_plan){.sequence = sequence, .k = k}
                               : plan_terms(sequence, k, 0, threads, BWI_SPLIT_PRICING_GAIN);
    *cost = is_near(sequence, k) ? bwi_exact_terms_cost(sequence, k, 1, threads) : plan.cost;
    return bwi_duplicate(&plan, 1, sizeof plan);
}

void bwi_term_plan_free(bwi_term_plan *plan)
{
    if (plan != NULL && !is_near(plan->sequence, plan->k))
        plan_clear(plan);
    bwi_free(plan);
}

bw_status bwi_exact_term(bwi_number *term, bool *is_negative, bwi_term_plan *plan,
                         bw_context *context)
{
    if (is_near(plan->sequence, plan->k)) {
        BWI_TEMPORARY(fmpz, value);
        BWI_TRY(bwi_exact_terms(value, plan->sequence, plan->k, 1, context));
        fmpz_get_mpz(term->binary, value);
        *is_negative = mpz_sgn(term->binary) < 0;
        mpz_abs(term->binary, term->binary);
        return BW_OK;
    }
    if (plan->may_split_further) {
        plan_clear(plan);
        *plan = plan_terms(plan->sequence, plan->k, 0, context->threads, BWI_SPLIT_GAIN);
    }
    BWI_TRY(bwi_admit(context, plan->cost, "the exact count"));
    BWI_TRY(sum_parts(term, is_negative, plan, context));
    BWI_TEMPORARY(mpz, denominator);
    fmpz_get_mpz(denominator, plan->split.denominator);
    bwi_number_divexact(term, denominator);
    return BW_OK;
}

/* ---- Consecutive terms, by one power of x for each part ---- */

/* With a polynomial R(x^g), the power (x^g)^(n / g) modulo R moves every class on. */
static void add_terms(fmpz *sums, const bwi_linear_recurrence *part, uint64_t n, slong count,
                      double share, bwi_job *job)
{
    const slong stride = bwi_stride_of(part->polynomial);
    const slong first = (slong)(n % (uint64_t)stride);
    BWI_TEMPORARY(fmpz_poly, modulus);
    BWI_TEMPORARY(fmpz_poly, power);
    fmpz_poly_deflate(modulus, part->polynomial, (ulong)stride);
    bwi_power_of_x(power, modulus, n / (uint64_t)stride, share, job);

    const slong length = first + count + bwi_recurrence_order(part);
    BWI_TEMPORARY(bwi_fmpz_vec, terms, 3 * length);
    fmpz *class = terms->at + length;
    fmpz *shifted = class + length;
    bwi_recurrence_expand(terms->at, part, length);
    for (slong offset = 0; offset < FLINT_MIN(stride, count); offset++) {
        const slong wanted = (count - offset + stride - 1) / stride;
        for (slong i = 0; i < wanted + power->length - 1; i++)
            fmpz_set(class + i, terms->at + first + offset + i * stride);
        bwi_shift_terms(shifted, wanted, power, class, job);
        for (slong i = 0; i < wanted; i++)
            fmpz_add(sums + offset + i * stride, sums + offset + i * stride, shifted + i);
    }
}

static bw_status sum_windows(fmpz *terms, slong count, const term_plan *plan, bw_context *context)
{
    bwi_job job = bwi_job_of(context, PHASE);
    _fmpz_vec_zero(terms, count);
    for (size_t i = 0; i < plan->split.count; i++) {
        const bwi_part *part = &plan->split.parts[i];
        if (part->root_order != 0)
            bwi_periodic_add_terms(terms, part, &plan->n, count);
        else
            add_terms(terms, &part->sequence, mpz_get_ui(plan->n.value), count, part->share, &job);
    }
    if (job.status == BW_OK)
        _fmpz_vec_scalar_divexact_fmpz(terms, terms, count, plan->split.denominator);
    return job.status;
}

bwi_cost bwi_exact_terms_cost(const bwi_linear_recurrence *sequence, const bwi_term_index *k,
                              slong count, uint32_t threads)
{
    if (!is_near(sequence, k)) {
        BWI_SCOPED(plan_clear)
        term_plan plan = plan_terms(sequence, k, count, threads, BWI_SPLIT_PRICING_GAIN);
        return plan.cost;
    }
    const double end = bwi_index_estimate(k) + (double)count;
    return end <= (double)bwi_recurrence_length(sequence)
               ? (bwi_cost){0, 0}
               : bwi_recurrence_expand_cost(sequence, end);
}

bw_status bwi_exact_terms(fmpz *terms, const bwi_linear_recurrence *sequence,
                          const bwi_term_index *k, slong count, bw_context *context)
{
    static const char WORK[] = "reaching the first term";
    if (count == 0)
        return BW_OK;
    if (is_near(sequence, k)) {
        BWI_TRY(bwi_admit(context, bwi_exact_terms_cost(sequence, k, count, 1), WORK));
        const slong first = mpz_get_si(k->value);
        if (count == 1 && first < bwi_recurrence_length(sequence)) {
            fmpz_set(terms, sequence->terms + first);
            return BW_OK;
        }
        BWI_TEMPORARY(bwi_fmpz_vec, all, first + count);
        bwi_recurrence_expand(all->at, sequence, first + count);
        _fmpz_vec_swap(terms, all->at + first, count);
        return BW_OK;
    }
    BWI_SCOPED(plan_clear)
    term_plan plan = plan_terms(sequence, k, count, context->threads, BWI_SPLIT_GAIN);
    BWI_TRY(bwi_admit(context, plan.cost, WORK));
    return sum_windows(terms, count, &plan, context);
}

/* ---- A stream of terms ---- */

/* So many consecutive terms are enough for the next one to follow from the last d of them, even if
 * the first lies in the pre-period. */
static slong ring_length(const bwi_linear_recurrence *sequence, const bwi_term_index *first)
{
    const uint64_t k = bwi_index_word(first);
    const slong irregular = k < (uint64_t)sequence->preperiod ? sequence->preperiod - (slong)k : 0;
    return irregular + FLINT_MAX(bwi_recurrence_order(sequence), 1);
}

/* Puts the next term in the place of the oldest, which it leaves in `spare`. */
static void step(bwi_fmpz_vec_t ring, slong oldest, const fmpz_poly_t polynomial, fmpz_t spare)
{
    const slong order = fmpz_poly_degree(polynomial);
    slong place = (oldest + ring->length - order) % ring->length;
    fmpz_zero(spare);
    for (slong i = 0; i < order; i++) {
        fmpz_submul(spare, polynomial->coeffs + i, ring->at + place);
        place = place + 1 == ring->length ? 0 : place + 1;
    }
    fmpz_swap(spare, ring->at + oldest);
}

static double step_seconds(const bwi_linear_recurrence *sequence, double word_products)
{
    return BWI_RATE(integer_call) * (double)sequence->polynomial->length +
           BWI_RATE(word_product) * word_products;
}

bw_status bwi_recurrence_step(bwi_term_fn take, void *data, const bwi_linear_recurrence *sequence,
                              const bwi_term_index *first, uint64_t stride, uint64_t terms,
                              bw_context *context)
{
    BWI_TEMPORARY(bwi_fmpz_vec, ring, ring_length(sequence, first));
    BWI_TRY(bwi_exact_terms(ring->at, sequence, first, ring->length, context));
    BWI_TEMPORARY(fmpz, spare);
    BWI_TEMPORARY(mpz, term);
    bwi_job job = bwi_job_of(context, "stepping");
    slong oldest = 0;
    for (uint64_t position = 0; position < terms; position++) {
        for (uint64_t i = 0; position > 0 && i < stride; i++) {
            step(ring, oldest, sequence->polynomial, spare);
            oldest = (oldest + 1) % ring->length;
            const double products = (double)sequence->polynomial->length * (double)fmpz_size(spare);
            BWI_TRY(bwi_job_advance(&job, step_seconds(sequence, products),
                                    (double)position / (double)terms));
        }
        fmpz_get_mpz(term, ring->at + oldest);
        BWI_TRY(take(data, term));
    }
    return BW_OK;
}

bwi_cost bwi_recurrence_step_cost(const bwi_linear_recurrence *sequence,
                                  const bwi_term_index *first, double steps, double bits,
                                  uint32_t threads)
{
    const slong length = ring_length(sequence, first);
    double words = 0;
    for (slong i = 0; i < bwi_recurrence_order(sequence); i++)
        words += (double)fmpz_size(sequence->polynomial->coeffs + i);
    const bwi_cost stepping = {steps * step_seconds(sequence, 0.9 * words * bits / FLINT_BITS),
                               (double)(length + 2) * bits / 8};
    return bwi_cost_sum(bwi_exact_terms_cost(sequence, first, length, threads), stepping);
}
