#include "api/counter.h"

enum { ZEROS_AT_ONCE = 256, INFINITE_VALUE = -1, UNCONVERTED_VALUE = -2 };

bw_answer bwi_answer_zero(void)
{
    bw_answer answer = {.is_infinite = false};
    bwi_number_init(&answer.number);
    mpz_init(answer.denominator);
    return answer;
}

void bwi_answer_clear(bw_answer *answer)
{
    bwi_number_clear(&answer->number);
    mpz_clear(answer->denominator);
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
    if (answer->is_infinite)
        mpz_set_si(value, INFINITE_VALUE);
    else
        BWI_TRY(bwi_number_get_mpz(value, &answer->number, context));
    if (answer->is_negative)
        mpz_neg(value, value);
    return BW_OK;
}

void bw_answer_get_mpz(mpz_t value, const bw_answer *answer)
{
    bw_context context = {.threads = 1};
    if (bwi_answer_get_mpz(value, answer, &context) == BW_OK)
        return;
    if (bwi_number_get_mpz_by_text(value, &answer->number, &context) != BW_OK)
        mpz_set_si(value, UNCONVERTED_VALUE);
    else if (answer->is_negative)
        mpz_neg(value, value);
}

bw_status bw_answer_get_mpq(mpq_t value, const bw_answer *answer, bw_context *context)
{
    if (answer->is_infinite)
        return BWI_FAIL(context, BW_INVALID, "the valuation of 0 is infinite");
    BWI_TEMPORARY(mpq, made);
    BWI_TRY(bwi_answer_get_mpz(mpq_numref(made), answer, context));
    if (mpz_sgn(answer->denominator) != 0) {
        mpz_set(mpq_denref(made), answer->denominator);
    } else {
        mpz_ui_pow_ui(mpq_denref(made), 10, answer->places);
        mpq_canonicalize(made);
    }
    mpq_swap(value, made);
    return BW_OK;
}

/* ---- Exact counts with a scale ---- */

/* A scale that is only a sign leaves the number in its radix. */
bw_status bwi_answer_write_out(bw_answer *answer, bwi_scale *scale, bw_context *context)
{
    BWI_TEMPORARY(mpz, value);
    if (answer->number.limbs == NULL && mpz_sgn(answer->number.binary) == 0) {
        answer->is_negative = false;
    } else if (bwi_scale_bits(scale) == 0) {
        mpz_set_ui(value, 1);
        bwi_scale_integer(value, answer->denominator, scale, 1);
        answer->is_negative ^= mpz_sgn(value) < 0;
    } else {
        BWI_TRY(bwi_scale_admit(scale, context));
        BWI_TRY(bwi_answer_get_mpz(value, answer, context));
        bwi_answer_reset(answer);
        bwi_scale_integer(value, answer->denominator, scale, context->threads);
        mpz_swap(answer->number.binary, value);
        bwi_answer_take_sign(answer);
    }
    if (mpz_cmp_ui(answer->denominator, 1) == 0)
        mpz_set_ui(answer->denominator, 0);
    bwi_scale_clear(scale);
    return BW_OK;
}

uint64_t bwi_answer_residue(const bw_answer *answer, const bwi_scale *scale, uint64_t prime)
{
    mpz_t modulus;
    BWI_TEMPORARY(mpz, residue);
    const mp_limb_t limb = prime;
    mpz_roinit_n(modulus, &limb, 1);
    if (mpz_invert(residue, answer->denominator, modulus) == 0)
        mpz_set_ui(residue, 1);
    mpz_mul_ui(residue, residue, bwi_number_residue(&answer->number, prime));
    if (answer->is_negative)
        mpz_neg(residue, residue);
    (void)bwi_scale_residue(residue, scale, modulus);
    return mpz_get_ui(residue);
}

/* ---- Text ---- */

static bw_status write_digits(const bw_answer *answer, bw_sink_fn sink, void *data,
                              bw_context *context)
{
    const uint64_t digits = answer->width == 0 ? 0 : bwi_digit_count(answer->number.binary);
    uint64_t left = answer->width - FLINT_MIN(answer->width, digits);
    for (char zeros[ZEROS_AT_ONCE]; left > 0; left -= FLINT_MIN(left, sizeof zeros))
        BWI_TRY(bwi_write_text(memset(zeros, '0', sizeof zeros), FLINT_MIN(left, sizeof zeros),
                               sink, data, context));
    return bwi_number_write(&answer->number, sink, data, context);
}

/* A sink that puts a point after so many digits. */
typedef struct {
    bw_sink_fn sink;
    void *data;
    uint64_t before_point;
} pointed_sink;

static bool write_pointed(void *data, const char *text, size_t length)
{
    pointed_sink *out = data;
    const uint64_t before = out->before_point;
    out->before_point = before >= length ? before - length : UINT64_MAX;
    if (before >= length)
        return out->sink(out->data, text, length);
    return (before == 0 || out->sink(out->data, text, before)) && out->sink(out->data, ".", 1) &&
           out->sink(out->data, text + before, length - before);
}

bw_status bw_answer_write(const bw_answer *answer, bw_sink_fn sink, void *data, bw_context *context)
{
    static const char INFINITE[] = "inf";
    if (answer->is_infinite)
        return bwi_write_text(INFINITE, strlen(INFINITE), sink, data, context);
    if (answer->is_negative)
        BWI_TRY(bwi_write_text("-", 1, sink, data, context));
    if (answer->places > 0) {
        const uint64_t digits = FLINT_MAX(answer->width, bwi_digit_count(answer->number.binary));
        pointed_sink out = {sink, data, digits - answer->places};
        return write_digits(answer, write_pointed, &out, context);
    }
    BWI_TRY(write_digits(answer, sink, data, context));
    if (mpz_sgn(answer->denominator) == 0)
        return BW_OK;
    BWI_TRY(bwi_write_text("/", 1, sink, data, context));
    return bwi_number_write(&(bwi_number){.binary = {*answer->denominator}}, sink, data, context);
}
