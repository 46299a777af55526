#include "arith/transform/balanced.h"

#include "base/algebra.h"

enum { BINARY_LIMB_BITS = 60, WORD_BITS = 64 };

bwi_balanced bwi_balanced_of(int32_t *digits, size_t length)
{
    while (length > 0 && digits[length - 1] == 0)
        length--;
    return (bwi_balanced){digits, length};
}

size_t bwi_balanced_limbs(bwi_balanced number)
{
    return (number.length + 1) / 2;
}

size_t bwi_balanced_longest(const bwi_balanced *numbers, size_t count)
{
    size_t longest = 0;
    for (size_t i = 0; i < count; i++)
        longest = FLINT_MAX(longest, bwi_balanced_limbs(numbers[i]));
    return longest;
}

void bwi_balanced_add_at(bwi_balanced sum, size_t place, const int32_t *digits, size_t count,
                         int32_t radix)
{
    int32_t carry = 0;
    for (size_t i = 0; place + i < sum.length && (i < count || carry != 0); i++) {
        const int32_t digit = sum.digits[place + i] + (i < count ? digits[i] : 0) + carry;
        carry = (digit > radix / 2) - (digit < -radix / 2);
        sum.digits[place + i] = digit - carry * radix;
    }
}

/* A digit of half the radix or more borrows from the next. Returns what the next limb is owed. */
static inline int32_t put_limb(int32_t *digits, uint64_t limb, int32_t owed, int32_t radix)
{
    const int32_t low = (int32_t)(limb % (uint64_t)radix);
    const int32_t high = (int32_t)(limb / (uint64_t)radix);
    const int32_t low_borrows = low >= radix / 2;
    const int32_t high_borrows = high >= radix / 2;
    digits[0] = low - low_borrows * radix + owed;
    digits[1] = high - high_borrows * radix + low_borrows;
    return high_borrows;
}

bwi_balanced bwi_balanced_from_mpz(const mpz_t value)
{
    const mp_limb_t *words = mpz_limbs_read(value);
    const size_t size = mpz_size(value);
    const size_t length = (size * WORD_BITS + BINARY_LIMB_BITS - 1) / BINARY_LIMB_BITS;
    int32_t *digits = bwi_resize(NULL, 2 * length + 1, sizeof *digits);
    int32_t owed = 0;
    for (size_t i = 0; i < length; i++) {
        const size_t word = i * BINARY_LIMB_BITS / WORD_BITS;
        const size_t shift = i * BINARY_LIMB_BITS % WORD_BITS;
        const uint64_t next = word + 1 < size ? words[word + 1] : 0;
        const uint64_t bits = words[word] >> shift | next << 1 << (WORD_BITS - 1 - shift);
        owed = put_limb(digits + 2 * i, bits % (UINT64_C(1) << BINARY_LIMB_BITS), owed,
                        BWI_BINARY_RADIX);
    }
    digits[2 * length] = owed;
    return bwi_balanced_of(digits, 2 * length + 1);
}

bwi_balanced bwi_balanced_from_limbs(const uint64_t *limbs, size_t length)
{
    int32_t *digits = bwi_resize(NULL, 2 * length + 1, sizeof *digits);
    int32_t owed = 0;
    for (size_t i = 0; i < length; i++)
        owed = put_limb(digits + 2 * i, limbs[i], owed, BWI_DECIMAL_RADIX);
    digits[2 * length] = owed;
    return bwi_balanced_of(digits, 2 * length + 1);
}

bwi_balanced bwi_balanced_from_short(const mpz_t value)
{
    BWI_FREED uint64_t *limbs = bwi_new(2 * mpz_size(value), sizeof *limbs);
    size_t length = 0;
    BWI_TEMPORARY(mpz, rest);
    mpz_set(rest, value);
    while (mpz_sgn(rest) != 0)
        limbs[length++] = mpz_tdiv_q_ui(rest, rest, BWI_LIMB_RADIX);
    const bwi_balanced number = bwi_balanced_from_limbs(limbs, length);
    for (size_t i = 0; mpz_sgn(value) < 0 && i < number.length; i++)
        number.digits[i] = -number.digits[i];
    return number;
}

/* Limb i of sign times the number, from 0 to radix^2 - 1. *borrow is 0 or -1, in and out. */
static inline uint64_t take_limb(bwi_balanced number, size_t i, int64_t sign, int64_t *borrow,
                                 int64_t radix)
{
    const int64_t high = 2 * i + 1 < number.length ? number.digits[2 * i + 1] : 0;
    const int64_t limb = sign * (number.digits[2 * i] + high * radix) + *borrow;
    *borrow = -(int64_t)(limb < 0);
    return (uint64_t)(limb + (*borrow & (radix * radix)));
}

void bwi_balanced_get_mpz(mpz_t value, bwi_balanced number)
{
    const size_t length = bwi_balanced_limbs(number);
    const size_t size = length * BINARY_LIMB_BITS / WORD_BITS + 1;
    mp_limb_t *words = mpz_limbs_write(value, (mp_size_t)size);
    int64_t borrow = 0;
    uint64_t pending = 0;
    for (size_t i = 0; i < length; i++) {
        const uint64_t limb = take_limb(number, i, 1, &borrow, BWI_BINARY_RADIX);
        const size_t shift = i * BINARY_LIMB_BITS % WORD_BITS;
        pending |= limb << shift;
        if (shift + BINARY_LIMB_BITS >= WORD_BITS) {
            *words++ = pending;
            pending = limb >> (WORD_BITS - shift);
        }
    }
    *words = pending;
    mpz_limbs_finish(value, (mp_size_t)size);
}

bwi_limbs bwi_balanced_to_decimal(bwi_balanced number)
{
    const int64_t sign = number.length > 0 && number.digits[number.length - 1] < 0 ? -1 : 1;
    const size_t length = bwi_balanced_limbs(number);
    uint64_t *limbs = bwi_resize(NULL, length, sizeof *limbs);
    int64_t borrow = 0;
    for (size_t i = 0; i < length; i++)
        limbs[i] = take_limb(number, i, sign, &borrow, BWI_DECIMAL_RADIX);
    return (bwi_limbs){limbs, length};
}
