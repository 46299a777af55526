#include "text/value.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

void bwi_value_init(bwi_value *value)
{
    mpz_inits(value->number, value->base, value->exponent, value->step, NULL);
    value->terms = 1;
    bwi_value_set_word(value, 0);
}

void bwi_value_clear(bwi_value *value)
{
    mpz_clears(value->number, value->base, value->exponent, value->step, NULL);
}

void bwi_value_set(bwi_value *value, const bwi_value *source)
{
    value->kind = source->kind;
    value->word = source->word;
    value->side = source->side;
    value->terms = source->terms;
    if (source->kind == BWI_VALUE_WORD)
        return;
    mpz_set(value->number, source->number);
    mpz_set(value->base, source->base);
    mpz_set(value->exponent, source->exponent);
    mpz_set(value->step, source->step);
}

void bwi_value_set_mpz(bwi_value *value, const mpz_t number)
{
    if (mpz_fits_slong_p(number)) {
        bwi_value_set_word(value, mpz_get_si(number));
        return;
    }
    value->kind = BWI_VALUE_LARGE;
    mpz_set(value->number, number);
}

void bwi_value_get_mpz(mpz_t number, const bwi_value *value, uint64_t position)
{
    if (value->kind == BWI_VALUE_WORD) {
        mpz_set_si(number, value->word);
        return;
    }
    mpz_set(number, value->number);
    if (value->kind == BWI_VALUE_RANGE)
        mpz_addmul_ui(number, value->step, position);
}

static bool write_mpz(const mpz_t number, bw_sink_fn sink, void *data)
{
    char *digits = mpz_get_str(bwi_new(mpz_sizeinbase(number, 10) + 2, 1), 10, number);
    const bool written = sink(data, digits, strlen(digits));
    bwi_free(digits);
    return written;
}

static bool write_power(const bwi_value *value, bw_sink_fn sink, void *data)
{
    const int sign = mpz_sgn(value->number);
    return write_mpz(value->base, sink, data) && sink(data, "^", 1) &&
           write_mpz(value->exponent, sink, data) && (sign <= 0 || sink(data, "+", 1)) &&
           (sign == 0 || write_mpz(value->number, sink, data));
}

bool bwi_value_write(const bwi_value *value, uint64_t position, bw_sink_fn sink, void *data)
{
    if (value->kind == BWI_VALUE_WORD) {
        char digits[24];
        return sink(data, digits, (size_t)snprintf(digits, sizeof digits, "%" PRId64, value->word));
    }
    if (value->kind == BWI_VALUE_POWER)
        return write_power(value, sink, data);
    mpz_t number;
    mpz_init(number);
    bwi_value_get_mpz(number, value, position);
    const bool written = write_mpz(number, sink, data);
    mpz_clear(number);
    return written;
}
