#include "api/counter.h"

#include "base/random.h"
#include "board/space.h"

enum {
    CHECK_PRIME_BITS = 61,
    PRIME_TEST_ROUNDS = 25, /* Baillie-PSW, and one round more */
    MAX_PRIME_BITS = 1 << 13,
    MAX_TRAILING_BY_RESIDUE = 10000000,
    MAX_PLACES = 100000000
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
    if ((uint32_t)form > BW_FORM_DECIMAL)
        return BWI_FAIL(context, BW_INVALID, "there is no such form of answer");
    if (form == BW_FORM_EXACT || form == BW_FORM_DIGITS)
        return BW_OK;
    if (parameter == NULL)
        return BWI_FAIL(context, BW_INVALID, "this form of answer needs a parameter");
    if (form == BW_FORM_VALUATION)
        return check_prime(parameter, context);
    if (form == BW_FORM_DECIMAL && mpz_cmp_ui(parameter, MAX_PLACES) > 0)
        return BWI_FAIL(context, BW_LIMIT, "--decimal takes up to %d places", MAX_PLACES);
    if (form == BW_FORM_DECIMAL)
        return mpz_sgn(parameter) >= 0
                   ? BW_OK
                   : BWI_FAIL(context, BW_INVALID, "the number of places must not be negative");
    if (mpz_sgn(parameter) <= 0)
        return BWI_FAIL(context, BW_INVALID, "%s must be at least 1",
                        form == BW_FORM_RESIDUE ? "the modulus" : "the number of digits");
    return BW_OK;
}

void bwi_form_init(bwi_form *form, bw_form kind, mpz_srcptr parameter)
{
    *form = (bwi_form){.kind = kind, .wanted_digits = 1};
    mpz_inits(form->parameter, form->modulus, NULL);
    if (kind == BW_FORM_EXACT || kind == BW_FORM_DIGITS)
        return;
    mpz_set(form->parameter, parameter);
    if (kind == BW_FORM_RESIDUE)
        mpz_set(form->modulus, parameter);
    /* No count that can be held has 2^62 digits, so asking for more is the same. */
    if (kind == BW_FORM_LEADING || kind == BW_FORM_TRAILING || kind == BW_FORM_DECIMAL)
        form->wanted_digits =
            mpz_sizeinbase(parameter, 2) > 62 ? UINT64_C(1) << 62 : mpz_get_ui(parameter);
    if (kind == BW_FORM_TRAILING && form->wanted_digits <= MAX_TRAILING_BY_RESIDUE)
        mpz_ui_pow_ui(form->modulus, 10, form->wanted_digits);
}

void bwi_form_clear(bwi_form *form)
{
    mpz_clears(form->parameter, form->modulus, NULL);
}

static bool is_for_integers(const bwi_form *form)
{
    return form->kind >= BW_FORM_DIGITS && form->kind <= BW_FORM_TRAILING;
}

bw_status bwi_form_accept_fractions(const bwi_form *form, bw_context *context)
{
    if (is_for_integers(form))
        return BWI_FAIL(context, BW_INVALID,
                        "--digits, --leading and --trailing are for integers, and these values are "
                        "fractions: --decimal rounds them");
    return BW_OK;
}

/* Unless an equation's terms are plainly integers, a residue tells nothing of their last digits or
 * their valuation. */
static bw_status judge_equation(bw_counter *counter, const bwi_equation *equation,
                                bw_context *context)
{
    bwi_form *form = &counter->form;
    counter->may_be_negative = true;
    counter->may_be_fraction = !equation->terms.is_integral;
    counter->has_residues = form->kind == BW_FORM_VALUATION && !counter->may_be_fraction;
    form->doubts_integers = counter->may_be_fraction && is_for_integers(form);
    if (form->doubts_integers)
        mpz_set_ui(form->modulus, 0);
    return equation->terms.has_fractions ? bwi_form_accept_fractions(form, context) : BW_OK;
}

/* What the question's own fractions say of its counts. Chance brings more denominators, which only
 * the methods meet. */
static bw_status judge_weights(bw_counter *counter, bw_context *context)
{
    const bw_question *question = counter->prepared.question;
    const bwi_given_recurrence *given = question->given;
    if (given != NULL && given->equation != NULL)
        return judge_equation(counter, given->equation, context);
    const bool has_raw_weights = question->graph == NULL && bwi_question_draws_legal(question);
    const bwi_weights *weights = has_raw_weights ? NULL : question->weights;
    const fmpq *values = given != NULL     ? given->signature
                         : weights != NULL ? weights->values
                                           : NULL;
    const size_t count = given != NULL     ? given->order + given->count
                         : weights != NULL ? weights->count
                                           : 0;
    counter->may_be_fraction = bwi_question_is_random(question);
    counter->may_be_negative = bwi_has_negative(values, count);
    for (size_t i = 0; i < count; i++)
        counter->may_be_fraction |= !fmpz_is_one(&values[i].den);
    const bwi_form *form = &counter->form;
    if (form->kind == BW_FORM_VALUATION)
        counter->has_residues =
            !bwi_question_is_random(question) && bwi_are_invertible(values, count, form->parameter);
    if (form->kind == BW_FORM_RESIDUE && !bwi_are_invertible(values, count, form->modulus))
        return bwi_fail_to_invert(context);
    return counter->may_be_fraction ? bwi_form_accept_fractions(form, context) : BW_OK;
}

bw_status bw_counter_new(bw_counter **counter, bw_family family, const bw_question *question,
                         bw_form form, const mpz_t parameter, bw_context *context)
{
    if ((uint32_t)family > BW_PATHS)
        return BWI_FAIL(context, BW_INVALID, "there is no such family of counts");
    BWI_TRY(check_form(form, parameter, context));
    bw_counter *made = bwi_new(1, sizeof *made);
    bwi_form_init(&made->form, form, parameter);
    made->random_seed = bwi_random_seed();
    bw_status status = bwi_prepared_question_init(&made->prepared, family, question, context);
    if (status == BW_OK)
        status = judge_weights(made, context);
    if (status == BW_OK)
        *counter = made;
    else
        bw_counter_free(made);
    return status;
}

void bw_counter_free(bw_counter *counter)
{
    if (counter == NULL)
        return;
    bwi_prepared_question_clear(&counter->prepared);
    bwi_form_clear(&counter->form);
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
    const bw_question *question = counter->prepared.question;
    const int sign = query->length.is_power ? 1 : mpz_sgn(query->length.value);
    if ((uint32_t)context->algorithm > BW_ALGORITHM_FORMULA)
        return BWI_FAIL(context, BW_INVALID, "there is no such algorithm");
    if ((question->family == BW_PATHS || question->is_any_length) && sign != 0)
        return BWI_FAIL(context, BW_INVALID, "paths have any length, so their query takes none");
    const bw_point end = bwi_query_end(query);
    BWI_TRY(bwi_check_dimension(bwi_question_dimension(question), &end, context));
    if (query->has_horse && bwi_question_dimension(question) != 2)
        return BWI_FAIL(context, BW_INVALID, "%s", BWI_NO_HORSES);
    if (question->family == BW_PATHS)
        return BW_OK;
    if (sign < 0)
        return BWI_FAIL(context, BW_INVALID, "K must be a whole number that is not negative");
    if (query->has_horse)
        return BWI_FAIL(context, BW_INVALID, "a walk's horses belong to its question");
    if (query->has_end && (question->has_ends || question->end_rule != BW_END_ANY))
        return BWI_FAIL(context, BW_INVALID, "both the question and the query give an end");
    return BW_OK;
}
