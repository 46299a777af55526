/* One count, in each of its forms, and the plan for it. */
#include <math.h>

#include "base/context.h"
#include "base/system.h"
#include "linear/system.h"
#include "recurrence/growth/leading.h"
#include "recurrence/modular/valuation.h"
#include "walk/choice.h"
#include "walk/rough.h"
#include "walk/services.h"
#include "walk/tuning.h"

/* The first try at a valuation stays within one word. */
enum { VALUATION_BITS = 62, FORCED_VALUATION_BITS = 1 << 12 };

static bw_status count_walks(bwi_number *count, bwi_walks *walks, const bw_query *query,
                             mpz_srcptr modulus, bw_context *context)
{
    if (bwi_layers_look_up(count->binary, &walks->layers, walks->question, query, modulus, context))
        return BW_OK;
    bwi_subject subject;
    double seconds = 0;
    bw_status status =
        bwi_subject_open(&subject, walks, query, bwi_need_of(modulus), BWI_FOR_COUNT, context);
    if (status == BW_OK && !subject.is_zero && (modulus == NULL || mpz_cmp_ui(modulus, 1) > 0))
        status = bwi_subject_count(count, &seconds, &subject, modulus, context);
    if (subject.entry != NULL)
        seconds += 1e-9 * (double)atomic_exchange(&subject.entry->unbilled_nanoseconds, 0);
    bwi_subject_close(&subject);
    BWI_TRY(status);
    return bwi_layers_miss(&walks->layers, walks->question, query, modulus, seconds, context);
}

bw_status bwi_walk_exact(bwi_number *count, void *state, const bw_query *query, bw_context *context)
{
    return count_walks(count, state, query, NULL, context);
}

bw_status bwi_walk_residue(mpz_t residue, void *state, const bw_query *query, const mpz_t modulus,
                           bw_context *context)
{
    bwi_number count;
    bwi_number_init(&count);
    const bw_status status = count_walks(&count, state, query, modulus, context);
    mpz_swap(residue, count.binary);
    bwi_number_clear(&count);
    return status;
}

static slong first_precision(const bwi_subject *subject, uint64_t wanted)
{
    return bwi_first_precision(wanted, 32 * bwi_index_estimate(subject->k));
}

static bwi_cost leading_cost(const bwi_subject *subject, uint64_t wanted)
{
    return bwi_cost_then(bwi_setup_cost(subject, NULL),
                         bwi_recurrence_digits_cost((slong)bwi_subject_order(subject), subject->k,
                                                    first_precision(subject, wanted),
                                                    (uint32_t)bwi_system_cores()));
}

typedef struct {
    const bwi_subject *subject;
    bw_context *context;
    double most_seconds;
} attempt;

static bw_status try_digits(void *data, bwi_digits *digits, slong precision)
{
    const attempt *a = data;
    return bwi_recurrence_digits(digits, a->subject->entry->sequence, a->subject->k, precision,
                                 a->context);
}

static bw_status try_valuation(void *data, bwi_valuation *valuation, const mpz_t power)
{
    attempt *a = data;
    const bwi_linear_recurrence *sequence = a->subject->entry->sequence;
    const double seconds =
        bwi_residues_term_cost((uint64_t)bwi_recurrence_order(sequence), 1, power, a->subject->k)
            .seconds;
    if (a->most_seconds == 0)
        a->most_seconds = fmax(0.5, 16 * seconds);
    if (seconds > a->most_seconds)
        return BWI_FAIL(a->context, BW_LIMIT, "the valuation is past what bounded work can test");
    return bwi_recurrence_valuation(valuation, sequence, a->subject->k, power, a->context);
}

static bw_status find_leading(mpz_t digit_count, mpz_t leading, const bwi_subject *subject,
                              uint64_t wanted, bw_context *context)
{
    mpz_set_ui(digit_count, 1);
    mpz_set_ui(leading, 0);
    if (subject->is_zero)
        return BW_OK;
    BWI_TRY(
        bwi_admit(context, bwi_setup_cost(subject, NULL), "the recurrence that gives the digits"));
    BWI_TRY(bwi_entry_find_sequence(subject->entry, &subject->walks->cache, context));
    bwi_digits digits;
    bwi_digits_init(&digits, wanted);
    const bw_status status =
        bwi_certify_digits(&digits, 32 * bwi_index_estimate(subject->k), try_digits,
                           &(attempt){subject, context, 0}, context);
    mpz_swap(digit_count, digits.length);
    mpz_swap(leading, digits.leading);
    bwi_digits_clear(&digits);
    return status;
}

/* On a large graph, a short table costs far less than the recurrence. */
static bool count_is_cheaper(const bwi_subject *subject, bwi_cost cost, bw_context *context)
{
    bwi_choice choice;
    return !subject->is_zero && cost.seconds > BWI_PLAN_SECONDS &&
           bwi_choose(&choice, subject, NULL, 0, context) == BW_OK &&
           bwi_affordable(context, choice.cost) && bwi_is_better(choice.cost, cost, context);
}

bw_status bwi_walk_leading(mpz_t digit_count, mpz_t leading, void *state, const bw_query *query,
                           uint64_t wanted, bw_context *context)
{
    bwi_subject subject;
    bw_status status = bwi_subject_open(&subject, state, query, (bwi_need){BW_FORM_LEADING, NULL},
                                        BWI_FOR_COUNT, context);
    /* The counter then falls back on the exact count, which it checks. */
    if (status == BW_OK && !subject.is_zero &&
        count_is_cheaper(&subject, leading_cost(&subject, wanted), context))
        status = BWI_FAIL(context, BW_LIMIT, "the digits need the exact count");
    if (status == BW_OK)
        status = find_leading(digit_count, leading, &subject, wanted, context);
    bwi_subject_close(&subject);
    return status;
}

static void set_prime_power(mpz_t power, const mpz_t prime, size_t bits)
{
    const size_t exponent = bits / mpz_sizeinbase(prime, 2);
    mpz_pow_ui(power, prime, exponent > 0 ? exponent : 1);
}

/* Sets the valuation to -1 if the residue is 0. */
static bw_status try_prime_power(mpz_t valuation, const bwi_subject *subject, const mpz_t prime,
                                 size_t bits, bw_context *context)
{
    bwi_number residue;
    bwi_number_init(&residue);
    mpz_t power;
    mpz_init(power);
    set_prime_power(power, prime, bits);
    double seconds = 0;
    const bw_status status = bwi_subject_count(&residue, &seconds, subject, power, context);
    if (status == BW_OK && mpz_sgn(residue.binary) != 0)
        mpz_set_ui(valuation, mpz_remove(residue.binary, residue.binary, prime));
    mpz_clear(power);
    bwi_number_clear(&residue);
    return status;
}

static bw_status find_valuation(mpz_t valuation, const bwi_subject *subject, const mpz_t prime,
                                bw_context *context)
{
    mpz_set_si(valuation, -1);
    if (subject->is_zero)
        return BW_OK;
    BWI_TRY(try_prime_power(valuation, subject, prime, VALUATION_BITS, context));
    const bool recurs = bwi_may_use(BW_ALGORITHM_RECURRENCE, context);
    if (mpz_sgn(valuation) < 0 && !recurs)
        BWI_TRY(try_prime_power(valuation, subject, prime, FORCED_VALUATION_BITS, context));
    if (mpz_sgn(valuation) >= 0)
        return BW_OK;
    const bwi_cost setup = bwi_setup_cost(subject, NULL);
    if (!recurs || count_is_cheaper(subject, setup, context))
        return BWI_FAIL(context, BW_LIMIT,
                        "the valuation is too high for this method; --algorithm recurrence may "
                        "settle it");
    if (setup.seconds > BWI_REFUSAL_SECONDS)
        BWI_TRY(try_prime_power(valuation, subject, prime, 4 * VALUATION_BITS, context));
    if (mpz_sgn(valuation) >= 0)
        return BW_OK;
    BWI_TRY(bwi_entry_find_sequence(subject->entry, &subject->walks->cache, context));
    bwi_valuation found;
    bwi_valuation_init(&found, prime);
    const bw_status status = bwi_find_valuation(&found, VALUATION_BITS, try_valuation,
                                                &(attempt){subject, context, 0}, context);
    if (!found.is_infinite)
        mpz_swap(valuation, found.exponent);
    bwi_valuation_clear(&found);
    return status;
}

bw_status bwi_walk_valuation(mpz_t valuation, void *state, const bw_query *query, const mpz_t prime,
                             bw_context *context)
{
    bwi_subject subject;
    bw_status status =
        bwi_subject_open(&subject, state, query, bwi_need_of(prime), BWI_FOR_COUNT, context);
    if (status == BW_OK)
        status = find_valuation(valuation, &subject, prime, context);
    bwi_subject_close(&subject);
    return status;
}

static bw_status plan_subject(bw_plan *plan, const bwi_subject *subject, bwi_need need,
                              uint64_t wanted, bw_context *context)
{
    if (subject->is_zero) {
        const bool is_forced = context->algorithm != BW_ALGORITHM_AUTO;
        *plan = (bw_plan){is_forced ? context->algorithm : BW_ALGORITHM_DP,
                          "none: no walk of this length can reach an end", 1, BWI_QUERY_SECONDS, 0};
        return BW_OK;
    }
    if (subject->entry == NULL) {
        *plan = subject->rough;
        return BW_OK;
    }
    bwi_choice choice = {BW_ALGORITHM_RECURRENCE, {0, 0}};
    if (need.form == BW_FORM_LEADING)
        choice.cost = leading_cost(subject, wanted);
    else
        BWI_TRY(bwi_choose(&choice, subject, need.modulus, BWI_PLAN_SECONDS, context));
    const bwi_walk_system *model = &subject->entry->model;
    choice.cost.seconds += subject->build_seconds;
    choice.cost.bytes =
        fmax(choice.cost.bytes + bwi_system_bytes(&model->system), model->build_bytes);
    *plan = bwi_make_plan(choice.algorithm, choice.cost, bwi_subject_digits(subject));
    return BW_OK;
}

bw_status bwi_walk_plan(bw_plan *plan, void *state, const bw_query *query, bw_form form,
                        mpz_srcptr parameter, bw_context *context)
{
    bwi_walks *walks = state;
    mpz_t value;
    mpz_init(value);
    mpz_srcptr modulus = form == BW_FORM_RESIDUE ? parameter : NULL;
    if ((form == BW_FORM_EXACT || form == BW_FORM_RESIDUE) &&
        bwi_layers_look_up(value, &walks->layers, walks->question, query, modulus, context)) {
        const double digits = modulus == NULL ? (double)mpz_sizeinbase(value, 10)
                                              : 1 + bwi_index_estimate(&query->length) *
                                                        log10((double)walks->question->move_count);
        *plan = bwi_make_plan(BW_ALGORITHM_DP, (bwi_cost){BWI_QUERY_SECONDS, 0}, digits);
        mpz_clear(value);
        return BW_OK;
    }
    bwi_need need = {form == BW_FORM_EXACT ? form : BW_FORM_LEADING, NULL};
    if (form == BW_FORM_VALUATION)
        set_prime_power(value, parameter, VALUATION_BITS);
    if (form == BW_FORM_VALUATION || form == BW_FORM_RESIDUE)
        need = bwi_need_of(modulus != NULL ? modulus : value);
    uint64_t wanted = 1;
    if (form == BW_FORM_LEADING)
        wanted = mpz_fits_uint_p(parameter) ? mpz_get_ui(parameter) : UINT32_MAX;
    bwi_subject subject;
    bw_status status = bwi_subject_open(&subject, walks, query, need, BWI_FOR_PLAN, context);
    if (status == BW_OK)
        status = plan_subject(plan, &subject, need, wanted, context);
    bwi_subject_close(&subject);
    mpz_clear(value);
    return status;
}
