#include "app/judge/oracle.h"

#include "base/context.h"

enum { WIDEST_TYPE_BITS = 128 };

static const double MODEL_SECONDS = 0.03;
static const uint64_t MODEL_BYTES = 128 << 20;
static const int64_t LARGEST_NUMBER = INT64_C(1) << 61;

const uint64_t JUDGE_USUAL_MODULI[JUDGE_USUAL_MODULUS_COUNT] = {
    1000000007, 1000000009, 998244353, 1000000000, 1000007, 100003, 10007};

bw_status judge_oracle_open(judge_oracle *oracle, const bwi_request *request, bw_context *context)
{
    *oracle = (judge_oracle){.request = request, .context = context, .frugal = bw_context_new()};
    bw_context_set_threads(oracle->frugal, 1);
    bw_context_set_max_seconds(oracle->frugal, MODEL_SECONDS);
    bw_context_set_max_memory(oracle->frugal, MODEL_BYTES);
    mpz_init(oracle->wide_modulus);
    mpz_setbit(oracle->wide_modulus, WIDEST_TYPE_BITS);
    for (size_t i = 0; i < JUDGE_USUAL_MODULUS_COUNT; i++)
        mpz_lcm_ui(oracle->wide_modulus, oracle->wide_modulus, JUDGE_USUAL_MODULI[i]);
    if (request->form == BW_FORM_RESIDUE) {
        oracle->asked_modulus = request->parameter;
        mpz_lcm(oracle->wide_modulus, oracle->wide_modulus, request->parameter);
    }
    return bwi_solver_open(&oracle->solver, request, context);
}

void judge_oracle_close(judge_oracle *oracle)
{
    bwi_solver_close(&oracle->solver);
    bwi_string_clear(&oracle->expected);
    mpz_clear(oracle->wide_modulus);
    bw_context_free(oracle->frugal);
}

static bw_status take_digits(void *digits, const bwi_result *result, bw_context *context)
{
    return bw_answer_write(result->answer, bwi_string_sink, digits, context);
}

bw_status judge_oracle_ask(judge_oracle *oracle, const bwi_row *row)
{
    bwi_string_reset(&oracle->expected);
    BWI_TRY(bwi_solver_set(&oracle->solver, row));
    return bwi_solve(&oracle->solver, take_digits, &oracle->expected);
}

void judge_add_row(bwi_string *text, const bwi_row *row, const bwi_fields *fields)
{
    for (size_t i = 0; i < fields->count; i++) {
        if (i > 0)
            bwi_string_add(text, " ");
        (void)bwi_value_write(&row->values[fields->order[i]], 0, bwi_string_sink, text);
    }
}

bool judge_is_modest(int64_t number)
{
    return -LARGEST_NUMBER < number && number < LARGEST_NUMBER;
}

bool judge_oracle_set(judge_oracle *oracle, const bwi_row *row)
{
    const bwi_fields *fields = &oracle->request->fields;
    oracle->has_numbers = true;
    for (size_t i = 0; i < fields->count; i++) {
        const bwi_value *value = &row->values[i];
        const bool fits = value->kind == BWI_VALUE_WORD && judge_is_modest(value->word);
        if (fields->roles[i] == BWI_ROLE_K)
            oracle->numbers[i] = fits ? value->word : LARGEST_NUMBER;
        else if (fits)
            oracle->numbers[i] = value->word - fields->origin;
        else
            oracle->has_numbers = false;
    }
    return bwi_solver_set(&oracle->solver, row) == BW_OK;
}

static bool count_modulo(judge_count *count, const judge_oracle *oracle,
                         const bw_question *question, const bw_query *query, mpz_srcptr modulus)
{
    const bw_form form = modulus == NULL ? BW_FORM_EXACT : BW_FORM_RESIDUE;
    bw_counter *counter = NULL;
    bw_answer *answer = bw_answer_new();
    const bool counted = bw_counter_new(&counter, oracle->request->family, question, form, modulus,
                                        oracle->frugal) == BW_OK &&
                         bw_count(answer, counter, query, oracle->frugal) == BW_OK;
    if (counted) {
        bw_answer_get_mpz(count->value, answer);
        count->modulus = modulus;
    }
    bw_answer_free(answer);
    bw_counter_free(counter);
    return counted;
}

bool judge_count_variant(judge_count *count, const judge_oracle *oracle,
                         const bw_question *question, const bw_query *query)
{
    return count_modulo(count, oracle, question, query, NULL) ||
           count_modulo(count, oracle, question, query, oracle->wide_modulus) ||
           (oracle->asked_modulus != NULL &&
            count_modulo(count, oracle, question, query, oracle->asked_modulus));
}

/* In one pass, since turning millions of digits into binary would be slow. */
static void reduce_digits(judge_count *count, const char *digits, const mpz_t modulus)
{
    static const uint64_t FULL_WORD = UINT64_C(1000000000000000000);
    count->modulus = modulus;
    mpz_set_ui(count->value, 0);
    while (*digits != '\0') {
        uint64_t word = 0;
        uint64_t scale = 1;
        for (; *digits != '\0' && scale < FULL_WORD; scale *= 10)
            word = 10 * word + (uint64_t)(*digits++ - '0');
        mpz_mul_ui(count->value, count->value, scale);
        mpz_add_ui(count->value, count->value, word);
        mpz_mod(count->value, count->value, modulus);
    }
}

void judge_count_truth(judge_count *count, const judge_oracle *oracle, const char *expected)
{
    mpz_srcptr asked = oracle->asked_modulus;
    if (asked != NULL &&
        judge_count_variant(count, oracle, oracle->request->question, oracle->solver.task.query))
        return;
    count->modulus = asked;
    if (asked == NULL && strlen(expected) > JUDGE_MAX_DIAGNOSED_DIGITS)
        reduce_digits(count, expected, oracle->wide_modulus);
    else
        (void)mpz_set_str(count->value, expected, 10);
}
