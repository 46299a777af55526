/* A witness gives residues only. So a count is confirmed modulo a random prime, a residue by its
 * own modulus, a valuation v modulo P^(v + 1), and digits by way of the confirmed exact count. */
#include "api/checks.h"

#include "api/forms.h"
#include "base/context.h"
#include "base/cost.h"

/* Past this, a valuation is confirmed by way of the exact count. */
static const double MAX_WITNESS_BITS = 1 << 16;

/* What the witness said. A modulus of 0: it has not been asked. */
typedef struct {
    mpz_t modulus, residue;
    bw_algorithm used;
} statement;

static bw_status ask_witness(statement *testimony, bw_counter *counter, const bw_query *query,
                             bw_algorithm used, bw_context *context)
{
    return counter->engine->witness(testimony->residue, counter->state, query, testimony->modulus,
                                    used, context);
}

static bool needs_exact_count(const bw_counter *counter)
{
    return counter->form != BW_FORM_VALUATION && mpz_sgn(counter->modulus) == 0;
}

static bw_status admit_exact_count(bw_counter *counter, const bw_query *query, bw_context *context)
{
    bw_plan plan;
    BWI_TRY(counter->engine->plan(&plan, counter->state, query, BW_FORM_EXACT, NULL, context));
    return bwi_admit(context, (bwi_cost){plan.seconds, plan.bytes},
                     "the exact count, which --cross-check needs here,");
}

static bw_status hear_early(statement *testimony, bw_counter *counter, const bw_query *query,
                            bw_context *context)
{
    if (counter->form == BW_FORM_VALUATION)
        return BW_OK;
    bw_plan plan;
    bool by_exact = false;
    BWI_TRY(bwi_form_plan(&plan, &by_exact, counter, query, context));
    /* The count itself will refuse, and say more. */
    if (!bwi_affordable(context, (bwi_cost){plan.seconds, plan.bytes}))
        return BW_OK;
    mpz_set(testimony->modulus, counter->modulus);
    if (needs_exact_count(counter)) {
        BWI_TRY(admit_exact_count(counter, query, context));
        mpz_set_ui(testimony->modulus, bwi_counter_prime(counter));
    }
    return ask_witness(testimony, counter, query, plan.algorithm, context);
}

/* Asks now, about testimony->modulus, what hear_early could not ask beforehand. */
static bw_status hear_late(statement *testimony, bw_counter *counter, const bw_query *query,
                           bw_context *context)
{
    bw_plan plan = {.algorithm = testimony->used};
    bool by_exact = false;
    if (plan.algorithm == BW_ALGORITHM_AUTO)
        BWI_TRY(bwi_form_plan(&plan, &by_exact, counter, query, context));
    return ask_witness(testimony, counter, query, plan.algorithm, context);
}

static bw_status verdict(bool agrees, bw_context *context)
{
    if (agrees)
        return BW_OK;
    return BWI_FAIL(context, BW_MISMATCH,
                    "--cross-check failed: two independent methods disagree; this is a bug or "
                    "faulty hardware, so no answer is given");
}

static bw_status confirm_count(const bwi_number *count, statement *testimony, bw_counter *counter,
                               const bw_query *query, bw_context *context)
{
    const uint64_t prime = bwi_counter_prime(counter);
    if (mpz_cmp_ui(testimony->modulus, prime) != 0) {
        mpz_set_ui(testimony->modulus, prime);
        BWI_TRY(hear_late(testimony, counter, query, context));
    }
    const uint64_t residue = bwi_number_residue(count, prime, context->threads);
    return verdict(mpz_cmp_ui(testimony->residue, residue) == 0, context);
}

static bool same_answers(const bw_answer *a, const bw_answer *b)
{
    return a->is_infinite == b->is_infinite &&
           (a->is_infinite || mpz_cmp(a->number.binary, b->number.binary) == 0);
}

static bw_status confirm_by_exact_count(const bw_answer *answer, statement *testimony,
                                        bw_counter *counter, const bw_query *query,
                                        bw_context *context)
{
    BWI_TRY(admit_exact_count(counter, query, context));
    bw_answer exact;
    bwi_answer_init(&exact);
    bw_status status = bwi_sealed_count(&exact, counter, query, context);
    if (status == BW_OK)
        status = confirm_count(&exact.number, testimony, counter, query, context);
    if (status == BW_OK)
        status = bwi_form_of_count(&exact, counter, context);
    if (status == BW_OK)
        status = verdict(same_answers(answer, &exact), context);
    bwi_answer_clear(&exact);
    return status;
}

static bw_status confirm_valuation(const bw_answer *answer, statement *testimony,
                                   bw_counter *counter, const bw_query *query, bw_context *context)
{
    if (answer->is_infinite) {
        mpz_set_ui(testimony->modulus, bwi_counter_prime(counter));
        BWI_TRY(hear_late(testimony, counter, query, context));
        return verdict(mpz_sgn(testimony->residue) == 0, context);
    }
    mpz_srcptr claimed = answer->number.binary;
    if (mpz_cmp_d(claimed, MAX_WITNESS_BITS / (double)mpz_sizeinbase(counter->parameter, 2)) > 0)
        return confirm_by_exact_count(answer, testimony, counter, query, context);
    mpz_pow_ui(testimony->modulus, counter->parameter, mpz_get_ui(claimed) + 1);
    BWI_TRY(hear_late(testimony, counter, query, context));
    mpz_ptr residue = testimony->residue;
    return verdict(mpz_sgn(residue) != 0 &&
                       mpz_remove(residue, residue, counter->parameter) == mpz_get_ui(claimed),
                   context);
}

static bw_status confirm(const bw_answer *answer, statement *testimony, bw_counter *counter,
                         const bw_query *query, bw_context *context)
{
    if (counter->form == BW_FORM_EXACT)
        return confirm_count(&answer->number, testimony, counter, query, context);
    if (counter->form == BW_FORM_VALUATION)
        return confirm_valuation(answer, testimony, counter, query, context);
    if (needs_exact_count(counter))
        return confirm_by_exact_count(answer, testimony, counter, query, context);
    if (mpz_sgn(testimony->modulus) == 0) {
        mpz_set(testimony->modulus, counter->modulus);
        BWI_TRY(hear_late(testimony, counter, query, context));
    }
    return verdict(mpz_cmp(testimony->residue, answer->number.binary) == 0, context);
}

bw_status bwi_cross_check(const bw_answer *answer, bw_algorithm used, bw_counter *counter,
                          const bw_query *query, bw_context *context)
{
    statement testimony = {.used = used};
    mpz_inits(testimony.modulus, testimony.residue, NULL);
    const bw_status status = confirm(answer, &testimony, counter, query, context);
    mpz_clears(testimony.modulus, testimony.residue, NULL);
    return status;
}

bw_status bwi_cross_checked_answer(bw_answer *answer, bw_counter *counter, const bw_query *query,
                                   bw_context *context)
{
    statement testimony = {.used = BW_ALGORITHM_AUTO};
    mpz_inits(testimony.modulus, testimony.residue, NULL);
    bw_status status = hear_early(&testimony, counter, query, context);
    if (status == BW_OK)
        status = bwi_form_answer(answer, counter, query, context);
    if (status == BW_OK)
        status = confirm(answer, &testimony, counter, query, context);
    mpz_clears(testimony.modulus, testimony.residue, NULL);
    return status;
}
