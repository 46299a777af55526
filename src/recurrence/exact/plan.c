#include "recurrence/exact/plan.h"

#include <math.h>

#include <flint/fmpz_vec.h>

#include "base/memory.h"
#include "recurrence/exact/periodic.h"
#include "recurrence/exact/polynomial.h"
#include "recurrence/exact/term.h"
#include "recurrence/exact/thresholds.h"

/* The routes take their index in a word. */
static const double MAX_INDEX = 0x1p62;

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

bool bwi_class_init(bwi_linear_recurrence *class, const bwi_linear_recurrence *sequence,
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

bwi_term_size bwi_term_size_of(const bwi_linear_recurrence *sequence, const bwi_term_index *n)
{
    const slong degree = bwi_recurrence_order(sequence);
    const double stride = (double)bwi_stride_of(sequence->polynomial);
    const double index = bwi_index_estimate(n);
    const double rate = bwi_recurrence_bits_per_term(sequence);
    const double order = (double)degree / stride;
    const fmpz *terms = sequence->terms + sequence->preperiod;
    return (bwi_term_size){.order = order,
                           .index = index / stride,
                           .bits = rate > 0 ? rate * index : order * log2(index + 2),
                           .height = (double)bwi_height(sequence->polynomial),
                           .term_bits = fabs((double)_fmpz_vec_max_bits(terms, degree))};
}

bool bwi_decimal_wins(bwi_term_size size, uint32_t threads)
{
    return size.bits > 2 * BWI_DECIMAL_START_BITS &&
           bwi_decimal_term_cost(size, threads).seconds <
               bwi_binary_term_cost(size, threads).seconds +
                   bwi_conversion_cost(size.bits, threads).seconds;
}

/* With the sums of the parts before it. */
static bwi_cost term_cost(bwi_term_size size, uint32_t threads)
{
    bwi_cost cost = bwi_decimal_wins(size, threads) ? bwi_decimal_term_cost(size, threads)
                                                    : bwi_binary_term_cost(size, threads);
    cost.bytes += 2 * size.bits / 8;
    return cost;
}

/* The cost by powers of x, as bwi_term_plan_init's `count` says. */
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

void bwi_term_plan_init(bwi_term_plan *plan, const bwi_linear_recurrence *sequence,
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

void bwi_term_plan_clear(bwi_term_plan *plan)
{
    bwi_index_clear(&plan->n);
    bwi_split_clear(&plan->split);
    bwi_free(plan->shares);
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
