#include "api/counter.h"

enum { ZEROS_AT_ONCE = 256, INFINITE_VALUE = -1, UNCONVERTED_VALUE = -2 };

bw_answer bwi_answer_zero(void)
{
    bw_answer answer = {.is_infinite = false};
    bwi_number_init(&answer.number);
    return answer;
}

void bwi_answer_clear(bw_answer *answer)
{
    bwi_number_clear(&answer->number);
}

void bwi_answer_reset(bw_answer *answer)
{
    bwi_answer_clear(answer);
    *answer = bwi_answer_zero();
}

bw_answer *bw_answer_new(void)
{
    const bw_answer answer = bwi_answer_zero();
    return bwi_duplicate(&answer, 1, sizeof answer);
}

void bw_answer_free(bw_answer *answer)
{
    if (answer != NULL)
        bwi_answer_clear(answer);
    bwi_free(answer);
}

bool bw_answer_is_infinite(const bw_answer *answer)
{
    return answer->is_infinite;
}

bw_status bwi_answer_get_mpz(mpz_t value, const bw_answer *answer, bw_context *context)
{
    if (!answer->is_infinite)
        return bwi_number_get_mpz(value, &answer->number, context);
    mpz_set_si(value, INFINITE_VALUE);
    return BW_OK;
}

void bw_answer_get_mpz(mpz_t value, const bw_answer *answer)
{
    bw_context context = {.threads = 1};
    if (bwi_answer_get_mpz(value, answer, &context) != BW_OK &&
        bwi_number_get_mpz_by_text(value, &answer->number, &context) != BW_OK)
        mpz_set_si(value, UNCONVERTED_VALUE);
}

bw_status bw_answer_write(const bw_answer *answer, bw_sink_fn sink, void *data, bw_context *context)
{
    static const char INFINITE[] = "inf";
    if (answer->is_infinite)
        return bwi_write_text(INFINITE, strlen(INFINITE), sink, data, context);
    uint64_t left = answer->width == 0 ? 0 : answer->width - bwi_digit_count(answer->number.binary);
    for (char zeros[ZEROS_AT_ONCE]; left > 0; left -= FLINT_MIN(left, sizeof zeros))
        BWI_TRY(bwi_write_text(memset(zeros, '0', sizeof zeros), FLINT_MIN(left, sizeof zeros),
                               sink, data, context));
    return bwi_number_write(&answer->number, sink, data, context);
}
