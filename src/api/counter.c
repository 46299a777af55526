#include "api/counter.h"

#include "base/context.h"
#include "base/memory.h"
#include "base/random.h"

enum {
    CHECK_PRIME_BITS = 61,
    PRIME_TEST_ROUNDS = 25, /* Baillie-PSW, and one round more */
    MAX_PRIME_BITS = 1 << 13,
    MAX_TRAILING_BY_RESIDUE = 10000000
};

static bw_status check_prime(const mpz_t prime, bw_context *context)
{
    if (mpz_sgn(prime) > 0 && mpz_sizeinbase(prime, 2) > MAX_PRIME_BITS)
        return BWI_FAIL(context, BW_LIMIT, "--valuation takes primes of up to %d bits",
                        MAX_PRIME_BITS);
    if (mpz_sgn(prime) <= 0 || mpz_probab_prime_p(prime, PRIME_TEST_ROUNDS) == 0)
        return BWI_FAIL(context, BW_INVALID, "--valuation needs a prime");
    return BW_OK;
}

static bw_status check_form(bw_form form, const mpz_t parameter, bw_context *context)
{
    if ((uint32_t)form > BW_FORM_VALUATION)
        return BWI_FAIL(context, BW_INVALID, "there is no such form of answer");
    if (form == BW_FORM_EXACT || form == BW_FORM_DIGITS)
        return BW_OK;
    if (parameter == NULL)
        return BWI_FAIL(context, BW_INVALID, "this form of answer needs a parameter");
    if (form == BW_FORM_VALUATION)
        return check_prime(parameter, context);
    if (mpz_sgn(parameter) <= 0)
        return BWI_FAIL(context, BW_INVALID, "%s must be at least 1",
                        form == BW_FORM_RESIDUE ? "the modulus" : "the number of digits");
    return BW_OK;
}

static void set_form(bw_counter *counter, bw_form form, const mpz_t parameter)
{
    counter->form = form;
    counter->wanted_digits = 1;
    if (form == BW_FORM_EXACT || form == BW_FORM_DIGITS)
        return;
    mpz_set(counter->parameter, parameter);
    if (form == BW_FORM_RESIDUE)
        mpz_set(counter->modulus, parameter);
    /* No count that can be held has 2^62 digits, so asking for more is the same. */
    if (form == BW_FORM_LEADING || form == BW_FORM_TRAILING)
        counter->wanted_digits =
            mpz_sizeinbase(parameter, 2) > 62 ? UINT64_C(1) << 62 : mpz_get_ui(parameter);
    if (form == BW_FORM_TRAILING && counter->wanted_digits <= MAX_TRAILING_BY_RESIDUE)
        mpz_ui_pow_ui(counter->modulus, 10, counter->wanted_digits);
}

bw_status bw_counter_new(bw_counter **counter, bw_family family, const bw_question *question,
                         bw_form form, const mpz_t parameter, bw_context *context)
{
    if ((uint32_t)family > BW_PATHS)
        return BWI_FAIL(context, BW_INVALID, "there is no such family of counts");
    BWI_TRY(check_form(form, parameter, context));
    bw_counter *made = bwi_new(1, sizeof *made);
    mpz_inits(made->parameter, made->modulus, NULL);
    set_form(made, form, parameter);
    made->family = family;
    made->question = bw_question_copy(question);
    made->random_seed = bwi_random_seed();
    const bwi_engine *engine = bwi_engine_for(family);
    bw_status status = bwi_question_prepare(made->question, family, context);
    if (status == BW_OK)
        status = engine->open(&made->state, made->question, context);
    if (status != BW_OK) {
        bw_counter_free(made);
        return status;
    }
    made->engine = engine;
    *counter = made;
    return BW_OK;
}

void bw_counter_free(bw_counter *counter)
{
    if (counter == NULL)
        return;
    if (counter->engine != NULL)
        counter->engine->close(counter->state);
    bw_question_free(counter->question);
    mpz_clears(counter->parameter, counter->modulus, NULL);
    bwi_free(counter);
}

/* Found anew each time, in some microseconds, so that small queries never pay for it. It is the
 * same each time, so that a batch shares its modular set-up. */
uint64_t bwi_counter_prime(const bw_counter *counter)
{
    uint64_t state = counter->random_seed;
    return bwi_random_prime(&state, CHECK_PRIME_BITS);
}

bw_status bwi_counter_accept(const bw_counter *counter, const bw_query *query, bw_context *context)
{
    const bw_question *question = counter->question;
    const int sign = query->length.is_power ? 1 : mpz_sgn(query->length.value);
    if ((uint32_t)context->algorithm > BW_ALGORITHM_FORMULA)
        return BWI_FAIL(context, BW_INVALID, "there is no such algorithm");
    if (counter->family == BW_PATHS && sign != 0)
        return BWI_FAIL(context, BW_INVALID, "paths have any length, so their query takes none");
    if (counter->family == BW_PATHS)
        return BW_OK;
    if (sign < 0)
        return BWI_FAIL(context, BW_INVALID, "K must be a whole number that is not negative");
    if (query->has_horse)
        return BWI_FAIL(context, BW_INVALID, "a walk's horses belong to its question");
    if (query->has_end && (question->has_ends || question->end_rule != BW_END_ANY))
        return BWI_FAIL(context, BW_INVALID, "both the question and the query give an end");
    return BW_OK;
}
