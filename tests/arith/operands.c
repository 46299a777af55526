#include "tests/arith/operands.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "tests/support/support.h"

static int32_t digit_at(size_t place, digit_pattern pattern, int32_t largest)
{
    switch (pattern) {
    case DIGITS_LARGEST:
        return largest;
    case DIGITS_ALTERNATING:
        return place / 2 % 2 == 0 ? -largest : largest;
    case DIGITS_ON_THE_EDGE:
        return (int32_t)(random_between(-1, 1) * (largest - random_between(0, 2)));
    default:
        return (int32_t)random_between(-largest, largest);
    }
}

bwi_balanced make_balanced(size_t length, digit_pattern pattern, int32_t radix)
{
    int32_t *digits = bwi_new(length, sizeof *digits);
    for (size_t i = 0; i < length; i++)
        digits[i] = digit_at(i, pattern, radix / 2 + 1);
    return bwi_balanced_of(digits, length);
}

/* `scale` is the radix to the power `length`. */
static void join_digits(mpz_t value, mpz_t scale, const int32_t *digits, size_t length,
                        int32_t radix)
{
    if (length <= 32) {
        mpz_set_ui(value, 0);
        mpz_set_ui(scale, 1);
        for (size_t i = 0; i < length; i++) {
            if (abs(digits[i]) > radix / 2 + 1)
                ck_abort_msg("the digit %d is out of range", digits[i]);
            (digits[i] < 0 ? mpz_submul_ui : mpz_addmul_ui)(value, scale, (unsigned)abs(digits[i]));
            mpz_mul_si(scale, scale, radix);
        }
        return;
    }
    mpz_t high;
    mpz_t high_scale;
    mpz_inits(high, high_scale, NULL);
    join_digits(value, scale, digits, length / 2, radix);
    join_digits(high, high_scale, digits + length / 2, length - length / 2, radix);
    mpz_addmul(value, high, scale);
    mpz_mul(scale, scale, high_scale);
    mpz_clears(high, high_scale, NULL);
}

void value_of(mpz_t value, bwi_balanced number, int32_t radix)
{
    mpz_t scale;
    mpz_init(scale);
    join_digits(value, scale, number.digits, number.length, radix);
    mpz_clear(scale);
}

void make_number(bwi_number *number, const mpz_t value, bool decimal)
{
    bwi_number_init(number);
    if (decimal)
        assert_ok(bwi_number_set_decimal(number, value, test_context));
    else
        mpz_set(number->binary, value);
}

/* `data` points to the text that has yet to come. */
static bool expect_text(void *data, const char *text, size_t length)
{
    const char **rest = data;
    if (strncmp(*rest, text, length) != 0)
        return false;
    *rest += length;
    return true;
}

void assert_number_eq(const bwi_number *number, const mpz_t wanted)
{
    char *text = bwi_new(mpz_sizeinbase(wanted, 10) + 2, 1);
    const char *rest = mpz_get_str(text, 10, wanted);
    if (bwi_number_write(number, expect_text, &rest, test_context) != BW_OK || *rest != '\0')
        ck_abort_msg("the text differs from %.40s..., of %zu digits", text, strlen(text));
    bwi_free(text);
}

bool count_down(void *data, const char *phase, double fraction)
{
    int *left = data;
    if (phase == NULL || !(fraction >= 0 && fraction <= 1))
        ck_abort_msg("progress of %g", fraction);
    return (*left)-- > 0;
}
