#include "arith/radix.h"

#include <string.h>

#include "arith/product.h"
#include "arith/transform/thresholds.h"
#include "arith/tree.h"
#include "base/memory.h"

enum { HORNER_LIMBS = 32, MAX_LEVELS = 64 };

/* A value below 10^(18 length), and the zeroed limbs that it goes to. */
typedef struct {
    mpz_srcptr value;
    uint64_t *limbs;
    size_t length;
    uint32_t threads;
} piece;

static void convert_by_text(const piece *whole)
{
    char *text = bwi_new(mpz_sizeinbase(whole->value, 10) + 2, 1);
    size_t end = strlen(mpz_get_str(text, 10, whole->value));
    for (uint64_t *limb = whole->limbs; end > 0; limb++) {
        const size_t start = end > BWI_LIMB_DIGITS ? end - BWI_LIMB_DIGITS : 0;
        for (size_t i = start; i < end; i++)
            *limb = 10 * *limb + (uint64_t)(text[i] - '0');
        end = start;
    }
    bwi_free(text);
}

static void convert_piece(void *data, size_t index, uint32_t worker)
{
    (void)worker;
    const piece *whole = (const piece *)data + index;
    if (whole->threads == 1 || whole->length < BWI_SPLIT_CONVERSION_LIMBS) {
        convert_by_text(whole);
        return;
    }
    const size_t half = whole->length / 2;
    mpz_t low;
    mpz_t high;
    mpz_inits(low, high, NULL);
    mpz_ui_pow_ui(low, BWI_LIMB_RADIX, half);
    mpz_tdiv_qr(high, low, whole->value, low);
    piece halves[] = {{low, whole->limbs, half, whole->threads / 2},
                      {high, whole->limbs + half, whole->length - half, (whole->threads + 1) / 2}};
    bwi_parallel_for(2, 2, convert_piece, halves);
    mpz_clears(low, high, NULL);
}

bwi_limbs bwi_radix_to_decimal(const mpz_t value, bwi_job *job)
{
    if (BWI_HAVE_AVX2 && bwi_decimal_tree_wins((double)mpz_size(value)))
        return bwi_decimal_tree((const uint64_t *)mpz_limbs_read(value), mpz_size(value), true,
                                job);
    const size_t length = mpz_sizeinbase(value, 10) / BWI_LIMB_DIGITS + 1;
    piece whole = {value, bwi_new(length, sizeof(uint64_t)), length, job->threads};
    bwi_job_run(job, 1, 1, convert_piece, &whole);
    return (bwi_limbs){whole.limbs, length};
}

/* powers[i] is the radix to the power HORNER_LIMBS 2^i, and length <= HORNER_LIMBS 2^levels. */
static void join_limbs(mpz_t value, const uint64_t *limbs, size_t length, mpz_t *powers,
                       size_t levels)
{
    while (levels > 0 && length <= (size_t)HORNER_LIMBS << (levels - 1))
        levels--;
    if (levels == 0) {
        mpz_set_ui(value, 0);
        for (size_t i = length; i-- > 0;) {
            mpz_mul_ui(value, value, BWI_LIMB_RADIX);
            mpz_add_ui(value, value, limbs[i]);
        }
        return;
    }
    const size_t half = (size_t)HORNER_LIMBS << (levels - 1);
    mpz_t high;
    mpz_init(high);
    join_limbs(high, limbs + half, length - half, powers, levels - 1);
    bwi_mul(high, high, powers[levels - 1], 1);
    join_limbs(value, limbs, half, powers, levels - 1);
    mpz_add(value, value, high);
    mpz_clear(high);
}

void bwi_radix_to_binary(mpz_t value, const uint64_t *limbs, size_t length)
{
    mpz_t powers[MAX_LEVELS];
    size_t levels = 0;
    for (; (size_t)HORNER_LIMBS << levels < length; levels++) {
        mpz_init(powers[levels]);
        if (levels == 0)
            mpz_ui_pow_ui(powers[0], BWI_LIMB_RADIX, HORNER_LIMBS);
        else
            bwi_mul(powers[levels], powers[levels - 1], powers[levels - 1], 1);
    }
    join_limbs(value, limbs, length, powers, levels);
    for (size_t i = 0; i < levels; i++)
        mpz_clear(powers[i]);
}
