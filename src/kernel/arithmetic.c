#include "kernel/arithmetic.h"

#include <string.h>

#include "core/context.h"
#include "core/memory.h"
#include "core/wide.h"
#include "kernel/product.h"
#include "kernel/radix.h"

/* Makes `number` the binary `value`, which is cleared. */
static void take_binary(bwi_number *number, mpz_t value)
{
    bwi_number_clear(number);
    bwi_number_init(number);
    mpz_swap(number->binary, value);
    mpz_clear(value);
}

static void multiply_words(mpz_t product, const uint64_t *factors, size_t count)
{
    if (count <= 16) {
        mpz_set_ui(product, 1);
        for (size_t i = 0; i < count; i++)
            mpz_mul_ui(product, product, factors[i]);
        return;
    }
    mpz_t upper;
    mpz_init(upper);
    multiply_words(product, factors, count / 2);
    multiply_words(upper, factors + count / 2, count - count / 2);
    mpz_mul(product, product, upper);
    mpz_clear(upper);
}

bw_status bwi_number_product(bwi_number *product, const uint64_t *factors, size_t count,
                             bw_context *context)
{
    (void)context;
    mpz_t value;
    mpz_init(value);
    multiply_words(value, factors, count);
    take_binary(product, value);
    return BW_OK;
}

bwi_cost bwi_number_product_cost(double bits, uint32_t threads)
{
    const bwi_cost top = bwi_mul_cost(bits, threads);
    return (bwi_cost){8 * top.seconds, top.bytes};
}

bw_status bwi_number_mul(bwi_number *product, const bwi_number *a, const bwi_number *b,
                         bw_context *context)
{
    mpz_t left;
    mpz_t right;
    mpz_inits(left, right, NULL);
    bwi_number_get_mpz(left, a);
    bwi_number_get_mpz(right, b);
    bwi_mul(left, left, right, context->threads);
    mpz_clear(right);
    take_binary(product, left);
    return BW_OK;
}

/* a + sign b, of decimal numbers. False if that is negative. */
static bool add_limbs(bwi_number *sum, const bwi_number *a, const bwi_number *b, int64_t sign)
{
    const int64_t radix = BWI_LIMB_RADIX;
    const size_t length = (a->length > b->length ? a->length : b->length) + 1;
    uint64_t *limbs = bwi_new(length, sizeof *limbs);
    int64_t carry = 0;
    for (size_t i = 0; i < length; i++) {
        const int64_t limb = carry + (i < a->length ? (int64_t)a->limbs[i] : 0) +
                             (i < b->length ? sign * (int64_t)b->limbs[i] : 0);
        carry = (limb >= radix) - (limb < 0);
        limbs[i] = (uint64_t)(limb - carry * radix);
    }
    bwi_number_adopt(sum, limbs, length);
    return carry == 0;
}

static bw_status add_signed(bwi_number *sum, const bwi_number *a, const bwi_number *b, int64_t sign,
                            bw_context *context)
{
    bwi_crew crew = bwi_crew_of(context, "converting to decimal");
    bool natural = true;
    if (a->limbs == NULL && b->limbs == NULL) {
        mpz_t value;
        mpz_init(value);
        (sign > 0 ? mpz_add : mpz_sub)(value, a->binary, b->binary);
        natural = mpz_sgn(value) >= 0;
        take_binary(sum, value);
    } else {
        bwi_number converted;
        bwi_number_init(&converted);
        const bwi_number **binary = a->limbs == NULL ? &a : &b;
        if ((*binary)->limbs == NULL) {
            bwi_radix_to_decimal(&converted, (*binary)->binary, &crew);
            *binary = &converted;
        }
        natural = add_limbs(sum, a, b, sign);
        bwi_number_clear(&converted);
    }
    BWI_TRY(crew.status);
    return natural ? BW_OK : BWI_FAIL(context, BW_INVALID, "a count cannot be negative");
}

bw_status bwi_number_add(bwi_number *sum, const bwi_number *a, const bwi_number *b,
                         bw_context *context)
{
    return add_signed(sum, a, b, 1, context);
}

bw_status bwi_number_sub(bwi_number *difference, const bwi_number *a, const bwi_number *b,
                         bw_context *context)
{
    return add_signed(difference, a, b, -1, context);
}

/* Long division from the top: the remainder stays below the divisor, so each quotient is a limb. */
static void divide_by_word(bwi_number *number, uint64_t divisor)
{
    uint64_t remainder = 0;
    for (size_t i = number->length; i-- > 0;) {
        const bwi_u128 head = (bwi_u128)remainder * BWI_LIMB_RADIX + number->limbs[i];
        number->limbs[i] = (uint64_t)(head / divisor);
        remainder = (uint64_t)head - number->limbs[i] * divisor;
    }
}

static void divide_by_mpz(bwi_number *number, const mpz_t divisor)
{
    mpz_t head;
    mpz_t quotient;
    mpz_inits(head, quotient, NULL);
    for (size_t i = number->length; i-- > 0;) {
        mpz_mul_ui(head, head, BWI_LIMB_RADIX);
        mpz_add_ui(head, head, number->limbs[i]);
        mpz_tdiv_qr(quotient, head, head, divisor);
        number->limbs[i] = mpz_get_ui(quotient);
    }
    mpz_clears(head, quotient, NULL);
}

void bwi_number_divexact(bwi_number *number, const mpz_t divisor)
{
    if (mpz_cmp_ui(divisor, 1) == 0)
        return;
    if (number->limbs == NULL)
        mpz_divexact(number->binary, number->binary, divisor);
    else if (mpz_fits_ulong_p(divisor))
        divide_by_word(number, mpz_get_ui(divisor));
    else
        divide_by_mpz(number, divisor);
    while (number->length > 0 && number->limbs[number->length - 1] == 0)
        number->length--;
}
