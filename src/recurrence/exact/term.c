#include "recurrence/exact/term.h"

#include <flint/fmpz_vec.h>

#include "arith/arithmetic.h"
#include "base/context.h"
#include "base/machine.h"
#include "recurrence/exact/periodic.h"
#include "recurrence/exact/plan.h"

/* NULL if a(k) is not among the first terms. */
static const fmpz *stored_term(const bwi_linear_recurrence *sequence, const bwi_term_index *k)
{
    const slong stored = sequence->preperiod + bwi_recurrence_order(sequence);
    if (k->is_power || mpz_cmp_si(k->value, stored) >= 0)
        return NULL;
    return sequence->terms + mpz_get_si(k->value);
}

/* Sets a fresh number to the magnitude of a part's term, and says whether the term is negative. */
static bool part_term(bwi_number *magnitude, const bwi_part *part, const bwi_term_index *n,
                      double share, bwi_job *crew)
{
    bool negative = false;
    bwi_linear_recurrence class;
    if (part->root_order != 0) {
        fmpz_t value;
        fmpz_init(value);
        bwi_periodic_add_terms(value, part, n, 1);
        fmpz_get_mpz(magnitude->binary, value);
        fmpz_clear(value);
    } else if (bwi_class_init(&class, &part->sequence, n)) {
        const uint64_t index =
            mpz_get_ui(n->value) / (uint64_t)bwi_stride_of(part->sequence.polynomial);
        const bwi_term_size size = bwi_term_size_of(&part->sequence, n);
        if (BWI_HAVE_AVX2 && bwi_decimal_wins(size, crew->threads))
            negative = bwi_decimal_term(magnitude, &class, index, size.bits, share, crew);
        else
            bwi_binary_term(magnitude->binary, &class, index, share, crew);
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

static bw_status sum_parts(bwi_number *term, const bwi_term_plan *plan, bw_context *context)
{
    bwi_job crew = bwi_job_of(context, "raising the recurrence to a power");
    bwi_number debt;
    bwi_number_init(&debt);
    bw_status status = BW_OK;
    for (size_t i = 0; status == BW_OK && i < plan->split.count; i++) {
        bwi_number value;
        bwi_number_init(&value);
        const bool negative =
            part_term(&value, &plan->split.parts[i], &plan->n, plan->shares[i], &crew);
        bwi_number *sum = negative ? &debt : term;
        status = crew.status;
        if (status == BW_OK && is_zero(sum))
            bwi_number_swap(sum, &value);
        else if (status == BW_OK && !is_zero(&value))
            status = bwi_number_add(sum, sum, &value, context);
        bwi_number_clear(&value);
    }
    if (status == BW_OK && !is_zero(&debt))
        status = bwi_number_sub(term, term, &debt, context);
    bwi_number_clear(&debt);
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
    const fmpz *stored = stored_term(sequence, k);
    if (stored != NULL) {
        if (fmpz_sgn(stored) < 0)
            return BWI_FAIL(context, BW_INVALID, "a count cannot be negative");
        fmpz_get_mpz(term->binary, stored);
        return BW_OK;
    }
    bwi_term_plan plan;
    bwi_term_plan_init(&plan, sequence, k, 0, context->threads, BWI_SPLIT_GAIN);
    bw_status status = bwi_admit(context, plan.cost, "the exact count");
    if (status == BW_OK)
        status = sum_parts(term, &plan, context);
    bwi_term_plan_clear(&plan);
    return status;
}

bwi_cost bwi_exact_term_cost(const bwi_linear_recurrence *sequence, const bwi_term_index *k,
                             uint32_t threads)
{
    if (stored_term(sequence, k) != NULL)
        return (bwi_cost){0, 0};
    bwi_term_plan plan;
    bwi_term_plan_init(&plan, sequence, k, 0, threads, BWI_SPLIT_PRICING_GAIN);
    const bwi_cost cost = plan.cost;
    bwi_term_plan_clear(&plan);
    return cost;
}
