/* Consecutive terms. One power of x for each part gives the first d, and the recurrence the rest.
 */
#include "recurrence/exact/term.h"

#include <math.h>

#include <flint/fmpz_vec.h>

#include "base/context.h"
#include "recurrence/exact/periodic.h"
#include "recurrence/exact/plan.h"
#include "recurrence/exact/polynomial.h"

static slong stored_count(const bwi_linear_recurrence *sequence)
{
    return sequence->preperiod + bwi_recurrence_order(sequence);
}

static bool starts_among_stored(const bwi_linear_recurrence *sequence, const bwi_term_index *k)
{
    return !k->is_power && mpz_cmp_si(k->value, stored_count(sequence)) < 0;
}

/* How many of the terms come from powers. */
static slong seed_count(const bwi_linear_recurrence *sequence, slong count)
{
    return FLINT_MAX(1, FLINT_MIN(count, bwi_recurrence_order(sequence)));
}

/* With a polynomial R(x^g), the power (x^g)^(n / g) modulo R moves every class on. */
static void add_terms(fmpz *sums, const bwi_linear_recurrence *part, uint64_t n, slong count,
                      double share, bwi_job *crew)
{
    const slong stride = bwi_stride_of(part->polynomial);
    const slong first = (slong)(n % (uint64_t)stride);
    fmpz_poly_t modulus;
    fmpz_poly_t power;
    fmpz_poly_init(modulus);
    fmpz_poly_init(power);
    fmpz_poly_deflate(modulus, part->polynomial, (ulong)stride);
    bwi_power_of_x(power, modulus, n / (uint64_t)stride, share, crew);

    const slong length = first + count + bwi_recurrence_order(part);
    fmpz *terms = _fmpz_vec_init(3 * length);
    fmpz *class = terms + length;
    fmpz *shifted = class + length;
    bwi_recurrence_expand(terms, part, length);
    for (slong offset = 0; offset < FLINT_MIN(stride, count); offset++) {
        const slong wanted = (count - offset + stride - 1) / stride;
        for (slong i = 0; i < wanted + power->length - 1; i++)
            fmpz_set(class + i, terms + first + offset + i * stride);
        bwi_shift_terms(shifted, wanted, power, class, crew);
        for (slong i = 0; i < wanted; i++)
            fmpz_add(sums + offset + i * stride, sums + offset + i * stride, shifted + i);
    }
    _fmpz_vec_clear(terms, 3 * length);
    fmpz_poly_clear(modulus);
    fmpz_poly_clear(power);
}

static bw_status run_plan(fmpz *terms, slong count, const bwi_linear_recurrence *sequence,
                          const bwi_term_plan *plan, bw_context *context)
{
    bwi_job crew = bwi_job_of(context, "raising the recurrence to a power");
    const slong seeds = seed_count(sequence, count);
    fmpz *sums = _fmpz_vec_init(seeds);
    for (size_t i = 0; i < plan->split.count; i++) {
        const bwi_part *part = &plan->split.parts[i];
        if (part->root_order != 0)
            bwi_periodic_add_terms(sums, part, &plan->n, seeds);
        else
            add_terms(sums, &part->sequence, mpz_get_ui(plan->n.value), seeds, plan->shares[i],
                      &crew);
    }
    if (crew.status == BW_OK) {
        _fmpz_vec_scalar_divexact_fmpz(sums, sums, seeds, plan->split.denominator);
        const bwi_linear_recurrence moved = {.polynomial = {*sequence->polynomial}, .terms = sums};
        if (count > seeds)
            bwi_recurrence_expand(terms, &moved, count);
        else
            _fmpz_vec_swap(terms, sums, count);
    }
    _fmpz_vec_clear(sums, seeds);
    return crew.status;
}

/* Of `count` terms by the recurrence, after terms of `bits` bits. */
static bwi_cost stepping_cost(const bwi_linear_recurrence *sequence, double bits, double count)
{
    const double order = (double)bwi_recurrence_order(sequence);
    const double last_bits = bits + count * bwi_recurrence_bits_per_term(sequence) + 256;
    const double step = bwi_gmp_seconds(last_bits, (double)bwi_height(sequence->polynomial));
    return (bwi_cost){fmax(0, count - order) * order * step, count * last_bits / 8};
}

static bwi_cost planned_cost(const bwi_term_plan *plan, const bwi_linear_recurrence *sequence,
                             slong count)
{
    if (!isfinite(plan->cost.seconds))
        return plan->cost;
    const double seed_bits = 8 * plan->cost.bytes / (double)seed_count(sequence, count);
    const double rate = bwi_recurrence_bits_per_term(sequence);
    const double bits = rate > 0 ? fmin(seed_bits, rate * bwi_index_estimate(&plan->n)) : seed_bits;
    const bwi_cost steps = stepping_cost(sequence, bits, (double)count);
    return (bwi_cost){plan->cost.seconds + steps.seconds, plan->cost.bytes + steps.bytes};
}

bwi_cost bwi_exact_terms_cost(const bwi_linear_recurrence *sequence, const bwi_term_index *k,
                              slong count, uint32_t threads)
{
    if (starts_among_stored(sequence, k)) {
        const slong bits = _fmpz_vec_max_bits(sequence->terms, stored_count(sequence));
        return stepping_cost(sequence, fabs((double)bits), mpz_get_d(k->value) + (double)count);
    }
    bwi_term_plan plan;
    bwi_term_plan_init(&plan, sequence, k, seed_count(sequence, count), threads,
                       BWI_SPLIT_PRICING_GAIN);
    const bwi_cost cost = planned_cost(&plan, sequence, count);
    bwi_term_plan_clear(&plan);
    return cost;
}

bw_status bwi_exact_terms(fmpz *terms, const bwi_linear_recurrence *sequence,
                          const bwi_term_index *k, slong count, bw_context *context)
{
    static const char WORK[] = "the start of the range";
    if (count == 0)
        return BW_OK;
    if (starts_among_stored(sequence, k)) {
        BWI_TRY(bwi_admit(context, bwi_exact_terms_cost(sequence, k, count, 1), WORK));
        const slong first = mpz_get_si(k->value);
        fmpz *all = _fmpz_vec_init(first + count);
        bwi_recurrence_expand(all, sequence, first + count);
        _fmpz_vec_swap(terms, all + first, count);
        _fmpz_vec_clear(all, first + count);
        return BW_OK;
    }
    bwi_term_plan plan;
    bwi_term_plan_init(&plan, sequence, k, seed_count(sequence, count), context->threads,
                       BWI_SPLIT_GAIN);
    bw_status status = bwi_admit(context, planned_cost(&plan, sequence, count), WORK);
    if (status == BW_OK)
        status = run_plan(terms, count, sequence, &plan, context);
    bwi_term_plan_clear(&plan);
    return status;
}
