#include "app/judge/trial.h"

#include <string.h>

#include "app/judge/mistakes.h"

static const double MODEL_SECONDS = 0.03;
static const uint64_t MODEL_BYTES = 128 << 20;
static const int64_t LARGEST_NUMBER = INT64_C(1) << 61;

void judge_count_init(judge_count *count)
{
    mpz_inits(count->value, count->modulus, NULL);
}

void judge_count_clear(judge_count *count)
{
    mpz_clears(count->value, count->modulus, NULL);
}

void judge_count_set_word(judge_count *count, int64_t value)
{
    mpz_set_si(count->value, value);
    mpz_set_ui(count->modulus, 0);
}

bool judge_count_residue(mpz_t residue, const judge_count *count, const mpz_t modulus)
{
    if (!mpz_divisible_p(count->modulus, modulus))
        return false;
    mpz_mod(residue, count->value, modulus);
    return true;
}

void judge_trial_init(judge_trial *trial, const bwi_request *request)
{
    *trial = (judge_trial){.request = request, .frugal = bw_context_new()};
    trial->asked_modulus = request->form == BW_FORM_RESIDUE ? request->parameter : NULL;
    mpz_init(trial->wide_modulus);
    judge_arithmetic_modulus(trial->wide_modulus);
    if (trial->asked_modulus != NULL)
        mpz_lcm(trial->wide_modulus, trial->wide_modulus, trial->asked_modulus);
    bw_context_set_threads(trial->frugal, 1);
    bw_context_set_max_seconds(trial->frugal, MODEL_SECONDS);
    bw_context_set_max_memory(trial->frugal, MODEL_BYTES);
    bwi_task_init(&trial->task);
}

void judge_trial_clear(judge_trial *trial)
{
    mpz_clear(trial->wide_modulus);
    bw_context_free(trial->frugal);
    bwi_task_clear(&trial->task);
}

static bool is_length(const bwi_request *request, size_t field)
{
    return request->family == BW_WALKS && field + 1 == request->fields.count;
}

bool judge_is_modest(int64_t number)
{
    return -LARGEST_NUMBER < number && number < LARGEST_NUMBER;
}

bool judge_trial_set(judge_trial *trial, const bwi_row *row)
{
    const bwi_fields *fields = &trial->request->fields;
    trial->has_numbers = true;
    for (size_t i = 0; i < fields->count; i++) {
        const bwi_value *value = &row->values[i];
        const bool fits = value->kind == BWI_VALUE_WORD && judge_is_modest(value->word);
        if (is_length(trial->request, i))
            trial->numbers[i] = fits ? value->word : LARGEST_NUMBER;
        else if (fits)
            trial->numbers[i] = value->word - fields->origin;
        else
            trial->has_numbers = false;
    }
    return !trial->request->shortest &&
           bwi_task_set(&trial->task, row, fields, trial->frugal) == BW_OK;
}

static bool count_modulo(judge_count *count, const judge_trial *trial, const bw_question *question,
                         const bw_query *query, mpz_srcptr modulus)
{
    const bw_form form = modulus == NULL ? BW_FORM_EXACT : BW_FORM_RESIDUE;
    bw_counter *counter = NULL;
    bw_answer *answer = bw_answer_new();
    const bool counted = bw_counter_new(&counter, trial->request->family, question, form, modulus,
                                        trial->frugal) == BW_OK &&
                         bw_count(answer, counter, query, trial->frugal) == BW_OK;
    if (counted) {
        bw_answer_get_mpz(count->value, answer);
        if (modulus == NULL)
            mpz_set_ui(count->modulus, 0);
        else
            mpz_set(count->modulus, modulus);
    }
    bw_answer_free(answer);
    bw_counter_free(counter);
    return counted;
}

bool judge_trial_count(judge_count *count, const judge_trial *trial, const bw_question *question,
                       const bw_query *query)
{
    return count_modulo(count, trial, question, query, NULL) ||
           count_modulo(count, trial, question, query, trial->wide_modulus) ||
           (trial->asked_modulus != NULL &&
            count_modulo(count, trial, question, query, trial->asked_modulus));
}

/* In one pass, since turning millions of digits into binary would be slow. */
static void reduce_digits(judge_count *count, const char *digits, const mpz_t modulus)
{
    static const uint64_t FULL_WORD = UINT64_C(1000000000000000000);
    mpz_set(count->modulus, modulus);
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

void judge_trial_truth(judge_count *count, const judge_trial *trial, const char *expected)
{
    if (trial->asked_modulus != NULL) {
        if (judge_trial_count(count, trial, trial->request->question, trial->task.query))
            return;
        mpz_set(count->modulus, trial->asked_modulus);
        (void)mpz_set_str(count->value, expected, 10);
    } else if (strlen(expected) > JUDGE_MAX_DIAGNOSED_DIGITS) {
        reduce_digits(count, expected, trial->wide_modulus);
    } else {
        mpz_set_ui(count->modulus, 0);
        (void)mpz_set_str(count->value, expected, 10);
    }
}

bool judge_trial_is_plain(const judge_trial *trial)
{
    const bwi_request *request = trial->request;
    const bool has_pawns_horse = request->problem == BWI_COMMAND_PATHS && request->horse_count == 1;
    for (bwi_option option = 0; option < BWI_OPTION_COUNT; option++)
        if (request->given[option] && (option != BWI_OPTION_HORSE || !has_pawns_horse) &&
            BWI_OPTIONS[option].group == BWI_GROUP_QUESTION && option != BWI_OPTION_BOARD &&
            option != BWI_OPTION_ONE_BASED && option != BWI_OPTION_ROW_COLUMN)
            return false;
    return true;
}
