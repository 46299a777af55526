#include "api/forms.h"

#include "api/checks.h"
#include "arith/digits.h"
#include "base/context.h"
#include "base/cost.h"

/* An exact count this quick is taken without planning another route. */
static const double TRIVIAL_SECONDS = 2e-4;

/* Any prime but 2 and 5 would do. This one is small enough for every engine. */
enum { LENGTH_PROBE_PRIME = 99991 };

/* Up to a modulus of this many words, a residue is found without pricing the exact count. */
enum { SHORT_MODULUS_WORDS = 64 };

static bool is_short_residue(const bw_counter *counter)
{
    return counter->form == BW_FORM_RESIDUE && mpz_size(counter->modulus) <= SHORT_MODULUS_WORDS;
}

static void keep_trailing(bw_answer *answer, const bw_counter *counter, const mpz_t count)
{
    if (bwi_digit_count(count) <= counter->wanted_digits) {
        mpz_set(answer->number.binary, count);
        return;
    }
    mpz_ui_pow_ui(answer->number.binary, 10, counter->wanted_digits);
    mpz_mod(answer->number.binary, count, answer->number.binary);
    answer->width = counter->wanted_digits;
}

static void keep_valuation(bw_answer *answer, const bw_counter *counter, const mpz_t count)
{
    answer->is_infinite = mpz_sgn(count) == 0;
    if (!answer->is_infinite)
        mpz_set_ui(answer->number.binary,
                   mpz_remove(answer->number.binary, count, counter->parameter));
}

static void keep_form(bw_answer *answer, const bw_counter *counter, mpz_t count)
{
    if (counter->form == BW_FORM_RESIDUE)
        mpz_mod(answer->number.binary, count, counter->modulus);
    else if (counter->form == BW_FORM_DIGITS)
        mpz_set_ui(answer->number.binary, bwi_digit_count(count));
    else if (counter->form == BW_FORM_LEADING)
        bwi_digits_of_mpz(count, answer->number.binary, count, counter->wanted_digits);
    else if (counter->form == BW_FORM_TRAILING)
        keep_trailing(answer, counter, count);
    else
        keep_valuation(answer, counter, count);
}

bw_status bwi_form_of_count(bw_answer *answer, const bw_counter *counter, bw_context *context)
{
    if (counter->form == BW_FORM_EXACT)
        return BW_OK;
    mpz_t count;
    mpz_init(count);
    const bw_status status = bwi_number_get_mpz(count, &answer->number, context);
    bwi_answer_clear(answer);
    bwi_answer_init(answer);
    if (status == BW_OK)
        keep_form(answer, counter, count);
    mpz_clear(count);
    return status;
}

static bw_status by_exact_count(bw_answer *answer, bw_counter *counter, const bw_query *query,
                                bw_context *context)
{
    BWI_TRY(bwi_sealed_count(answer, counter, query, context));
    return bwi_form_of_count(answer, counter, context);
}

/* For when a form's own route gave BW_LIMIT. If this fails too, that first reason stands. */
static bw_status fall_back_on_exact(bw_answer *answer, bw_counter *counter, const bw_query *query,
                                    bw_context *context)
{
    const bw_context before = *context;
    bwi_answer_clear(answer);
    bwi_answer_init(answer);
    const bw_status status = by_exact_count(answer, counter, query, context);
    if (status == BW_LIMIT || status == BW_INVALID)
        return BWI_FAIL(context, BW_LIMIT, "%s", before.message);
    return status;
}

/* Whether the count is longer than its trailing digits, so that zeros in front of them stand. A
 * count that differs from them modulo some prime is; else its number of digits decides. */
static bw_status is_longer(bool *longer, bw_counter *counter, const bw_query *query,
                           const mpz_t trailing, bw_context *context)
{
    mpz_t prime;
    mpz_t found;
    mpz_t leading;
    mpz_init_set_ui(prime, LENGTH_PROBE_PRIME);
    mpz_inits(found, leading, NULL);
    bw_status status = counter->engine->residue(found, counter->state, query, prime, context);
    *longer = status == BW_OK && !mpz_congruent_p(found, trailing, prime);
    if (!*longer && (status == BW_OK || status == BW_LIMIT)) {
        bw_context automatic = bwi_automatic_context(context);
        status = counter->engine->leading(found, leading, counter->state, query, 1, &automatic);
        bwi_take_message(context, &automatic);
        *longer = mpz_cmp_ui(found, counter->wanted_digits) > 0;
    }
    mpz_clears(prime, found, leading, NULL);
    return status;
}

static bw_status trailing_of_residue(bw_answer *answer, bw_counter *counter, const bw_query *query,
                                     const mpz_t residue, bw_context *context)
{
    bool longer = false;
    if (mpz_sgn(residue) == 0 || bwi_digit_count(residue) < counter->wanted_digits) {
        const bw_status status = is_longer(&longer, counter, query, residue, context);
        if (status != BW_OK)
            return status == BW_LIMIT ? fall_back_on_exact(answer, counter, query, context)
                                      : status;
    }
    mpz_set(answer->number.binary, residue);
    answer->width = longer ? counter->wanted_digits : 0;
    return BW_OK;
}

bw_status bwi_form_of_residue(bw_answer *answer, bw_counter *counter, const bw_query *query,
                              const mpz_t residue, bw_context *context)
{
    if (counter->form == BW_FORM_RESIDUE)
        mpz_set(answer->number.binary, residue);
    else if (counter->form == BW_FORM_TRAILING && mpz_sgn(counter->modulus) != 0)
        return trailing_of_residue(answer, counter, query, residue, context);
    else if (counter->form == BW_FORM_VALUATION && mpz_sgn(residue) != 0)
        keep_valuation(answer, counter, residue);
    else
        return bwi_form_answer(answer, counter, query, context);
    return BW_OK;
}

static bw_status by_own_route(bw_answer *answer, bw_counter *counter, const bw_query *query,
                              bw_context *context)
{
    const bwi_engine *engine = counter->engine;
    mpz_ptr value = answer->number.binary;
    mpz_t other;
    mpz_init(other);
    bw_status status = BW_OK;
    if (counter->form == BW_FORM_DIGITS) {
        status = engine->leading(value, other, counter->state, query, 1, context);
    } else if (counter->form == BW_FORM_LEADING) {
        status =
            engine->leading(other, value, counter->state, query, counter->wanted_digits, context);
    } else if (counter->form == BW_FORM_VALUATION) {
        status = engine->valuation(value, counter->state, query, counter->parameter, context);
        answer->is_infinite = mpz_sgn(value) < 0;
    } else {
        status = engine->residue(other, counter->state, query, counter->modulus, context);
    }
    if (status == BW_LIMIT)
        status = fall_back_on_exact(answer, counter, query, context);
    else if (status == BW_OK && counter->form == BW_FORM_TRAILING)
        status = trailing_of_residue(answer, counter, query, other, context);
    mpz_clear(other);
    return status;
}

static bw_status plan_own_route(bw_plan *plan, bw_counter *counter, const bw_query *query,
                                bw_context *context)
{
    const bool by_residue = mpz_sgn(counter->modulus) != 0;
    const bool has_parameter = mpz_sgn(counter->parameter) != 0;
    mpz_srcptr parameter = by_residue ? counter->modulus : counter->parameter;
    return counter->engine->plan(plan, counter->state, query,
                                 by_residue ? BW_FORM_RESIDUE : counter->form,
                                 has_parameter ? parameter : NULL, context);
}

/* A table or a matrix power gives digits only by way of the count. */
static bool has_own_route(const bw_counter *counter, const bw_context *context)
{
    if (counter->form == BW_FORM_DIGITS || counter->form == BW_FORM_LEADING)
        return context->algorithm != BW_ALGORITHM_DP && context->algorithm != BW_ALGORITHM_MATRIX;
    return counter->form == BW_FORM_VALUATION || mpz_sgn(counter->modulus) != 0;
}

bw_status bwi_form_plan(bw_plan *plan, bool *by_exact, bw_counter *counter, const bw_query *query,
                        bw_context *context)
{
    *by_exact = !has_own_route(counter, context);
    if (is_short_residue(counter))
        return plan_own_route(plan, counter, query, context);
    const bw_status status =
        counter->engine->plan(plan, counter->state, query, BW_FORM_EXACT, NULL, context);
    if (*by_exact || status == BW_CANCELLED)
        return status;
    *by_exact = status == BW_OK && bwi_affordable(context, (bwi_cost){plan->seconds, plan->bytes});
    if (*by_exact && plan->seconds <= TRIVIAL_SECONDS)
        return BW_OK;
    bw_plan own;
    const bw_status own_status = plan_own_route(&own, counter, query, context);
    if (*by_exact && own_status != BW_CANCELLED &&
        (own_status != BW_OK || own.seconds > plan->seconds))
        return BW_OK;
    *by_exact = false;
    if (own_status == BW_OK)
        *plan = own;
    return own_status;
}

bw_status bwi_form_answer(bw_answer *answer, bw_counter *counter, const bw_query *query,
                          bw_context *context)
{
    bool by_exact = !has_own_route(counter, context);
    if (!by_exact && !is_short_residue(counter)) {
        bw_plan plan;
        BWI_TRY(bwi_form_plan(&plan, &by_exact, counter, query, context));
    }
    if (!by_exact && counter->form == BW_FORM_RESIDUE)
        return counter->engine->residue(answer->number.binary, counter->state, query,
                                        counter->modulus, context);
    return by_exact ? by_exact_count(answer, counter, query, context)
                    : by_own_route(answer, counter, query, context);
}
