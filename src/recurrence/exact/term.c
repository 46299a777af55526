#include "recurrence/exact/term.h"

#include <math.h>

#include <flint/fmpz_vec.h>

#include "arith/number.h"
#include "base/context.h"
#include "base/machine.h"
#include "base/memory.h"
#include "recurrence/exact/route.h"
#include "recurrence/exact/split.h"
#include "recurrence/tuning.h"

/* ---- How a sequence is split for terms at one index, and what they will cost ---- */

typedef struct {
    bwi_term_index n; /* past the pre-period */
    bwi_split split;
    bwi_cost cost;
    double *shares; /* of the time, for each part */
} term_plan;

/* The routes take their index in a word. */
static const double MAX_INDEX = 0x1p62;

static const char PHASE[] = "raising the recurrence to a power";

static bool is_held(const bwi_linear_recurrence *sequence, const bwi_term_index *k)
{
    return bwi_index_word(k) < (uint64_t)bwi_recurrence_length(sequence);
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

/* With a polynomial R(x^g) and no pre-period, the terms n % g + g m have the polynomial R. Sets
 * `class` to them. False, with nothing to clear, if they are all 0. */
static bool class_init(bwi_linear_recurrence *class, const bwi_linear_recurrence *sequence,
                       const bwi_term_index *n)
{
    if (class_is_zero(sequence, n))
        return false;
    const slong stride = bwi_stride_of(sequence->polynomial);
    const slong first = (slong)bwi_index_residue_word(n, (uint64_t)stride);
    bwi_recurrence_init(class);
    fmpz_poly_deflate(class->polynomial, sequence->polynomial, (ulong)stride);
    const slong order = bwi_recurrence_order(class);
    class->terms = _fmpz_vec_init(order);
    for (slong i = 0; i < order; i++)
        fmpz_set(class->terms + i, sequence->terms + first + stride * i);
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

/* The cost by powers of x, as term_plan_init's `count` says. */
static bwi_cost powering_cost(const bwi_linear_recurrence *sequence, const bwi_term_index *n,
                              slong count, uint32_t threads)
{
    if (count == 0 && class_is_zero(sequence, n))
        return (bwi_cost){0, 0};
    const bwi_term_size size = bwi_term_size_of(sequence, n);
    if (!isfinite(size.bits))
        return (bwi_cost){INFINITY, INFINITY};
    bwi_cost cost;
    if (count == 0) {
        cost = term_cost(size, threads);
    } else {
        const bwi_cost power = bwi_power_of_x_cost(size, threads);
        const bwi_cost shift = bwi_shift_terms_cost(size, threads);
        const double classes = fmin((double)count, (double)bwi_stride_of(sequence->polynomial));
        cost = (bwi_cost){power.seconds + classes * shift.seconds, fmax(power.bytes, shift.bytes)};
        cost.bytes += (double)count * (size.bits + size.term_bits) / 8;
    }
    if (bwi_index_estimate(n) >= MAX_INDEX)
        cost.seconds = INFINITY;
    return cost;
}

static double split_seconds(double degree)
{
    return BWI_SPLIT_BASE_SECONDS +
           degree * degree * (BWI_SPLIT_SQUARE_SECONDS + degree * BWI_SPLIT_CUBE_SECONDS);
}

/* Roots of unity are factored at any degree: nothing else reaches an astronomical index. A term
 * that could never be held is not worth factoring for. */
static bwi_split_depth choose_depth(double *seconds, const bwi_linear_recurrence *sequence,
                                    const bwi_term_index *n, double whole, double gain)
{
    *seconds = 0;
    if (whole <= gain * split_seconds(0))
        return BWI_SPLIT_NOTHING;
    const slong degree = bwi_split_core_degree(sequence->polynomial);
    if (whole <= gain * split_seconds((double)degree))
        return BWI_SPLIT_UNITS;
    const double rate = bwi_recurrence_bits_per_term(sequence);
    if (rate > 0 &&
        (degree > BWI_MAX_FACTORED_DEGREE || rate * bwi_index_estimate(n) > BWI_MAX_BITS))
        return BWI_SPLIT_UNITS;
    *seconds = split_seconds((double)degree);
    return BWI_SPLIT_FACTORS;
}

/* For `count` consecutive terms, or for one term on its own if that is 0. k is past the stored
 * terms. It splits where the work is `gain` times that of splitting. */
static void term_plan_init(term_plan *plan, const bwi_linear_recurrence *sequence,
                           const bwi_term_index *k, slong count, uint32_t threads, double gain)
{
    bwi_index_init(&plan->n);
    bwi_index_set(&plan->n, k);
    mpz_sub_ui(plan->n.value, plan->n.value, (ulong)sequence->preperiod);
    const bwi_cost whole = bwi_recurrence_order(sequence) == 0
                               ? (bwi_cost){0, 0}
                               : powering_cost(sequence, &plan->n, count, threads);
    plan->cost = (bwi_cost){0, 0};
    if (whole.bytes > BWI_SPLIT_PRICING_BYTES)
        gain = BWI_SPLIT_GAIN;
    const bwi_split_depth depth =
        choose_depth(&plan->cost.seconds, sequence, &plan->n, whole.seconds, gain);
    bwi_split_init(&plan->split, sequence, depth);
    plan->shares = bwi_new(plan->split.count, sizeof *plan->shares);
    for (size_t i = 0; i < plan->split.count; i++) {
        const bwi_part *part = &plan->split.parts[i];
        bwi_cost cost = whole;
        if (part->root_order != 0)
            cost = bwi_periodic_cost(part, &plan->n, FLINT_MAX(count, 1));
        else if (plan->split.count > 1)
            cost = powering_cost(&part->sequence, &plan->n, count, threads);
        plan->shares[i] = cost.seconds;
        plan->cost.seconds += cost.seconds;
        plan->cost.bytes = fmax(plan->cost.bytes, cost.bytes);
    }
    for (size_t i = 0; i < plan->split.count && plan->cost.seconds > 0; i++)
        plan->shares[i] /= plan->cost.seconds;
}

static void term_plan_clear(term_plan *plan)
{
    bwi_index_clear(&plan->n);
    bwi_split_clear(&plan->split);
    bwi_free(plan->shares);
}

static bwi_cost planned_cost(const bwi_linear_recurrence *sequence, const bwi_term_index *k,
                             slong count, uint32_t threads)
{
    term_plan plan;
    term_plan_init(&plan, sequence, k, count, threads, BWI_SPLIT_PRICING_GAIN);
    const bwi_cost cost = plan.cost;
    term_plan_clear(&plan);
    return cost;
}

/* The roots' logarithms, on which the height depends, average about a third of the largest. */
bwi_cost bwi_exact_term_estimate(double order, double bits_per_term, double k, uint32_t threads)
{
    const double bits = bits_per_term > 0 ? bits_per_term * k : 64;
    if (!isfinite(bits) || !isfinite(order))
        return (bwi_cost){INFINITY, INFINITY};
    const double term_bits = order * bits_per_term;
    return term_cost((bwi_term_size){order, fmin(k, MAX_INDEX), bits, term_bits / 3, term_bits},
                     threads);
}

/* ---- One term ---- */

/* Sets a fresh number to the magnitude of a part's term, and says whether the term is negative. */
static bool part_term(bwi_number *magnitude, const bwi_part *part, const bwi_term_index *n,
                      double share, bwi_job *job)
{
    bool negative = false;
    bwi_linear_recurrence class;
    if (part->root_order != 0) {
        fmpz_t value;
        fmpz_init(value);
        bwi_periodic_add_terms(value, part, n, 1);
        fmpz_get_mpz(magnitude->binary, value);
        fmpz_clear(value);
    } else if (class_init(&class, &part->sequence, n)) {
        const uint64_t index =
            mpz_get_ui(n->value) / (uint64_t)bwi_stride_of(part->sequence.polynomial);
        const bwi_term_size size = bwi_term_size_of(&part->sequence, n);
        if (BWI_HAVE_AVX2 && decimal_wins(size, job->threads))
            negative = bwi_decimal_term(magnitude, &class, index, size.bits, share, job);
        else
            bwi_binary_term(magnitude->binary, &class, index, share, job);
        bwi_recurrence_clear(&class);
    }
    negative = negative || mpz_sgn(magnitude->binary) < 0;
    mpz_abs(magnitude->binary, magnitude->binary);
    return negative;
}

static bool is_zero(const bwi_number *number)
{
    return number->length == 0 && mpz_sgn(number->binary) == 0;
}

static bw_status sum_parts(bwi_number *term, const term_plan *plan, bw_context *context)
{
    bwi_job job = bwi_job_of(context, PHASE);
    bwi_number negatives;
    bwi_number_init(&negatives);
    bw_status status = BW_OK;
    for (size_t i = 0; status == BW_OK && i < plan->split.count; i++) {
        bwi_number value;
        bwi_number_init(&value);
        const bool negative =
            part_term(&value, &plan->split.parts[i], &plan->n, plan->shares[i], &job);
        bwi_number *sum = negative ? &negatives : term;
        status = job.status;
        if (status == BW_OK && is_zero(sum))
            bwi_number_swap(sum, &value);
        else if (status == BW_OK && !is_zero(&value))
            status = bwi_number_add(sum, sum, &value, context);
        bwi_number_clear(&value);
    }
    if (status == BW_OK && !is_zero(&negatives))
        status = bwi_number_sub(term, term, &negatives, context);
    bwi_number_clear(&negatives);
    BWI_TRY(status);

    mpz_t denominator;
    mpz_init(denominator);
    fmpz_get_mpz(denominator, plan->split.denominator);
    bwi_number_divexact(term, denominator);
    mpz_clear(denominator);
    return BW_OK;
}

bw_status bwi_exact_term(bwi_number *term, const bwi_linear_recurrence *sequence,
                         const bwi_term_index *k, bw_context *context)
{
    if (is_held(sequence, k)) {
        const fmpz *stored = sequence->terms + bwi_index_word(k);
        if (fmpz_sgn(stored) < 0)
            return BWI_FAIL(context, BW_INVALID, "a count cannot be negative");
        fmpz_get_mpz(term->binary, stored);
        return BW_OK;
    }
    term_plan plan;
    term_plan_init(&plan, sequence, k, 0, context->threads, BWI_SPLIT_GAIN);
    bw_status status = bwi_admit(context, plan.cost, "the exact count");
    if (status == BW_OK)
        status = sum_parts(term, &plan, context);
    term_plan_clear(&plan);
    return status;
}

bwi_cost bwi_exact_term_cost(const bwi_linear_recurrence *sequence, const bwi_term_index *k,
                             uint32_t threads)
{
    return is_held(sequence, k) ? (bwi_cost){0, 0} : planned_cost(sequence, k, 0, threads);
}

/* ---- Consecutive terms, by one power of x for each part ---- */

/* With a polynomial R(x^g), the power (x^g)^(n / g) modulo R moves every class on. */
static void add_terms(fmpz *sums, const bwi_linear_recurrence *part, uint64_t n, slong count,
                      double share, bwi_job *job)
{
    const slong stride = bwi_stride_of(part->polynomial);
    const slong first = (slong)(n % (uint64_t)stride);
    fmpz_poly_t modulus;
    fmpz_poly_t power;
    fmpz_poly_init(modulus);
    fmpz_poly_init(power);
    fmpz_poly_deflate(modulus, part->polynomial, (ulong)stride);
    bwi_power_of_x(power, modulus, n / (uint64_t)stride, share, job);

    const slong length = first + count + bwi_recurrence_order(part);
    fmpz *terms = _fmpz_vec_init(3 * length);
    fmpz *class = terms + length;
    fmpz *shifted = class + length;
    bwi_recurrence_expand(terms, part, length);
    for (slong offset = 0; offset < FLINT_MIN(stride, count); offset++) {
        const slong wanted = (count - offset + stride - 1) / stride;
        for (slong i = 0; i < wanted + power->length - 1; i++)
            fmpz_set(class + i, terms + first + offset + i * stride);
        bwi_shift_terms(shifted, wanted, power, class, job);
        for (slong i = 0; i < wanted; i++)
            fmpz_add(sums + offset + i * stride, sums + offset + i * stride, shifted + i);
    }
    _fmpz_vec_clear(terms, 3 * length);
    fmpz_poly_clear(modulus);
    fmpz_poly_clear(power);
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
            add_terms(terms, &part->sequence, mpz_get_ui(plan->n.value), count, plan->shares[i],
                      &job);
    }
    if (job.status == BW_OK)
        _fmpz_vec_scalar_divexact_fmpz(terms, terms, count, plan->split.denominator);
    return job.status;
}

bwi_cost bwi_exact_terms_cost(const bwi_linear_recurrence *sequence, const bwi_term_index *k,
                              slong count, uint32_t threads)
{
    if (!is_held(sequence, k))
        return planned_cost(sequence, k, count, threads);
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
    if (is_held(sequence, k)) {
        BWI_TRY(bwi_admit(context, bwi_exact_terms_cost(sequence, k, count, 1), WORK));
        const slong first = mpz_get_si(k->value);
        fmpz *all = _fmpz_vec_init(first + count);
        bwi_recurrence_expand(all, sequence, first + count);
        _fmpz_vec_swap(terms, all + first, count);
        _fmpz_vec_clear(all, first + count);
        return BW_OK;
    }
    term_plan plan;
    term_plan_init(&plan, sequence, k, count, context->threads, BWI_SPLIT_GAIN);
    bw_status status = bwi_admit(context, plan.cost, WORK);
    if (status == BW_OK)
        status = sum_windows(terms, count, &plan, context);
    term_plan_clear(&plan);
    return status;
}
