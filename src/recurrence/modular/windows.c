#include "recurrence/modular/windows.h"

#include <math.h>

#include "base/memory.h"
#include "base/wide.h"
#include "recurrence/modular/pace.h"

enum { LINE_WORDS = 8 };

double bwi_windows_entries(bwi_windows_shape shape)
{
    return ldexp(shape.digits, (int)shape.digit_bits);
}

bwi_windows_shape bwi_windows_choose(uint64_t longest, double total_bits, double max_entries)
{
    bwi_windows_shape best = {0, 0};
    double fewest = INFINITY;
    for (uint32_t bits = 1; bits <= BWI_WINDOW_MAX_BITS; bits++) {
        const bwi_windows_shape shape = {bits, (uint32_t)((longest + bits - 1) / bits)};
        const double products =
            bwi_windows_entries(shape) + total_bits * shape.digits / (double)longest;
        if (bwi_windows_entries(shape) <= max_entries && products < fewest) {
            best = shape;
            fewest = products;
        }
    }
    return best;
}

static ulong *entry_at(const bwi_windows *table, const bwi_quotient *quotient, size_t place,
                       size_t digit)
{
    return table->entries +
           ((place << table->shape.digit_bits) + digit) * quotient->order * quotient->ring.width;
}

bw_status bwi_windows_build(bwi_windows *table, const bwi_quotient *quotient,
                            bwi_windows_shape shape, bw_context *context)
{
    const bwi_ring *ring = &quotient->ring;
    const size_t radix = (size_t)1 << shape.digit_bits;
    const double seconds = bwi_quotient_product_seconds(ring->modulus, (double)quotient->order);
    *table = (bwi_windows){shape, bwi_ring_vector(shape.digits * radix * quotient->order, ring)};
    bwi_pace pace = {context, "tabulating powers", 0};
    bwi_remainder power;
    bwi_remainder_init(&power, quotient);
    mpz_t one;
    bw_status status = bwi_remainder_power_of_x(&power, mpz_roinit_n(one, &(ulong){1}, 1), context);
    for (size_t place = 0; place < shape.digits && status == BW_OK; place++) {
        bwi_ring_set_word(entry_at(table, quotient, place, 0), 1, ring);
        const bwi_ring_poly unit = {entry_at(table, quotient, place, 1),
                                    bwi_remainder_reduce(&power).length};
        for (size_t digit = 1; digit < radix && status == BW_OK; digit++) {
            const bwi_ring_poly value = bwi_remainder_reduce(&power);
            bwi_ring_copy(entry_at(table, quotient, place, digit), value.at, value.length, ring);
            bwi_remainder_multiply(&power, unit);
            status = bwi_pace_round(&pace, seconds,
                                    (double)(place * radix + digit) / bwi_windows_entries(shape));
        }
    }
    bwi_remainder_clear(&power);
    if (status != BW_OK)
        bwi_windows_clear(table);
    return status;
}

void bwi_windows_clear(bwi_windows *table)
{
    bwi_free(table->entries);
}

bool bwi_windows_cover(const bwi_windows *table, const mpz_t exponent)
{
    return mpz_sizeinbase(exponent, 2) <= (size_t)table->shape.digits * table->shape.digit_bits;
}

static size_t digit_at(const mpz_t exponent, size_t place, uint32_t bits)
{
    const size_t first = place * bits;
    const mp_size_t limb = (mp_size_t)(first / FLINT_BITS);
    const bwi_u128 pair =
        (bwi_u128)mpz_getlimbn(exponent, limb + 1) << FLINT_BITS | mpz_getlimbn(exponent, limb);
    return (size_t)(pair >> first % FLINT_BITS) & (((size_t)1 << bits) - 1);
}

void bwi_windows_power(bwi_remainder *power, const bwi_windows *table, const mpz_t exponent)
{
    const bwi_quotient *quotient = power->quotient;
    /* A wide table is far larger than the cache, and each digit falls somewhere else in it. */
    const size_t fetched = FLINT_MIN(quotient->order * quotient->ring.width, BWI_PREFETCH_WORDS);
    for (size_t place = 0; place < table->shape.digits; place++) {
        const ulong *entry =
            entry_at(table, quotient, place, digit_at(exponent, place, table->shape.digit_bits));
        for (size_t i = 0; i < fetched; i += LINE_WORDS)
            __builtin_prefetch(entry + i);
    }
    for (size_t place = 0; place < table->shape.digits; place++) {
        const size_t digit = digit_at(exponent, place, table->shape.digit_bits);
        const bwi_ring_poly entry = {entry_at(table, quotient, place, digit), quotient->order};
        if (place == 0)
            bwi_remainder_set(power, entry);
        else if (digit != 0)
            bwi_remainder_multiply(power, entry);
    }
}
