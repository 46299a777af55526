#include "text/value.h"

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

bool bwi_value_write(const bwi_value *value, uint64_t position, bw_sink_fn sink, void *data)
{
    if (value->kind == BWI_VALUE_WORD) {
        /* A table has millions of these, and printf would take most of its time. */
        char digits[24], *const end = digits + sizeof digits, *first = end;
        for (int64_t rest = value->word; rest != 0 || first == end; rest /= 10)
            *--first = (char)('0' + abs((int)(rest % 10)));
        if (value->word < 0)
            *--first = '-';
        return sink(data, first, (size_t)(end - first));
    }
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    BWI_TEMPORARY(mpz, number);
    bwi_value_get_mpz(number, value, position);
    if (value->kind == BWI_VALUE_POWER) {
        bwi_string_add_mpz(&text, value->base, 10);
        bwi_string_add(&text, "^");
        bwi_string_add_mpz(&text, value->exponent, 10);
        bwi_string_add(&text, mpz_sgn(number) > 0 ? "+" : "");
    }
    if (value->kind != BWI_VALUE_POWER || mpz_sgn(number) != 0)
        bwi_string_add_mpz(&text, number, 10);
    return sink(data, text.text, text.length);
}
