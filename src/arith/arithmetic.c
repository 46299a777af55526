#include "arith/arithmetic.h"

#include <string.h>

#include "arith/product.h"
#include "arith/radix.h"
#include "arith/thresholds.h"
#include "arith/transform/combine.h"
#include "arith/transform/convolve.h"
#include "arith/transform/tree.h"
#include "arith/transform/truncated.h"
#include "base/context.h"
#include "base/machine.h"
#include "base/memory.h"
#include "base/wide.h"

/* Makes `number` the binary `value`, which is cleared. */
static void take_binary(bwi_number *number, mpz_t value)
{
    bwi_number_clear(number);
    bwi_number_init(number);
    mpz_swap(number->binary, value);
    mpz_clear(value);
}

typedef struct {
    const uint64_t *factors;
    size_t count, piece_count;
    size_t gap; /* between the pieces that are multiplied next */
    mpz_t *pieces;
} gmp_tree;

static void multiply_piece(void *data, size_t i, uint32_t worker)
{
    (void)worker;
    const gmp_tree *tree = data;
    const size_t first = tree->count * i / tree->piece_count;
    const size_t end = tree->count * (i + 1) / tree->piece_count;
    bwi_multiply_words(tree->pieces[i], tree->factors + first, end - first);
}

static void join_pieces(void *data, size_t i, uint32_t worker)
{
    (void)worker;
    const gmp_tree *tree = data;
    mpz_t *pair = tree->pieces + 2 * i * tree->gap;
    mpz_mul(pair[0], pair[0], pair[tree->gap]);
    mpz_realloc2(pair[tree->gap], 0);
}

static void product_by_gmp(bwi_number *product, const uint64_t *factors, size_t count,
                           bwi_job *crew)
{
    gmp_tree tree = {factors, count, (size_t)1 << bwi_depth_of(count / BWI_SUBTREE_WORDS * 4), 1,
                     NULL};
    tree.pieces = bwi_new(tree.piece_count, sizeof *tree.pieces);
    for (size_t i = 0; i < tree.piece_count; i++)
        mpz_init(tree.pieces[i]);
    bwi_job_run(crew, crew->threads, tree.piece_count, multiply_piece, &tree);
    for (; tree.gap < tree.piece_count; tree.gap *= 2)
        bwi_job_run(crew, crew->threads, tree.piece_count / tree.gap / 2, join_pieces, &tree);
    take_binary(product, tree.pieces[0]);
    for (size_t i = 1; i < tree.piece_count; i++)
        mpz_clear(tree.pieces[i]);
    bwi_free(tree.pieces);
}

bw_status bwi_number_product(bwi_number *product, const uint64_t *factors, size_t count,
                             bw_context *context)
{
    bwi_job crew = bwi_job_of(context, "multiplying factors");
    if (BWI_HAVE_AVX2 && count >= BWI_DECIMAL_WORDS && bwi_transform_usable())
        bwi_tree_product(product, factors, count, &crew);
    else
        product_by_gmp(product, factors, count, &crew);
    return crew.status;
}

/* The number itself if it is decimal, or else `converted`, which is set to it. */
static const bwi_number *in_decimal(bwi_number *converted, const bwi_number *number, bwi_job *crew)
{
    if (number->limbs != NULL)
        return number;
    bwi_radix_to_decimal(converted, number->binary, crew);
    return converted;
}

#if BWI_HAVE_AVX2
static size_t words_of(const bwi_number *number)
{
    return number->limbs != NULL ? number->length : mpz_size(number->binary);
}

static bwi_balanced balanced_from(const bwi_number *number, bwi_job *crew)
{
    bwi_number converted;
    bwi_number_init(&converted);
    const bwi_number *decimal = in_decimal(&converted, number, crew);
    const bwi_balanced balanced = bwi_balanced_from_limbs(decimal->limbs, decimal->length);
    bwi_number_clear(&converted);
    return balanced;
}

/* The product lies in `memory`. */
static bwi_balanced mul_by_short(bwi_balanced number, bwi_balanced multiplier, bwi_buffer *memory,
                                 bwi_job *crew)
{
    bwi_combination combination = {.variables = 1};
    bwi_combination_add(&combination, multiplier, 0);
    bwi_combination_assign(&combination, 0);
    const size_t limbs = bwi_combination_limbs(bwi_balanced_limbs(number), multiplier.length);
    bwi_balanced product = {bwi_buffer_reserve(memory, 2 * limbs * sizeof(int32_t)), 0};
    bwi_combine(&product, 1, &combination, &number, multiplier.length, crew);
    bwi_combination_clear(&combination);
    return product;
}

static void mul_in_decimal(bwi_number *product, const bwi_number *a, const bwi_number *b,
                           bwi_job *crew)
{
    bwi_transform transform = {.crew = crew, .radix = BWI_DECIMAL_RADIX};
    bwi_buffer memory = {0};
    const bwi_balanced left = balanced_from(a, crew);
    const bwi_balanced right = balanced_from(b, crew);
    const bwi_balanced longer = left.length < right.length ? right : left;
    const bwi_balanced shorter = left.length < right.length ? left : right;
    const bwi_balanced result = shorter.length <= BWI_SHORT_MULTIPLIER_DIGITS
                                    ? mul_by_short(longer, shorter, &memory, crew)
                                    : bwi_balanced_mul(&transform, left, right, &memory);
    bwi_free(left.digits);
    bwi_free(right.digits);
    (void)bwi_balanced_get_magnitude(product, result);
    bwi_buffer_clear(&memory);
    bwi_transform_clear(&transform);
}
#endif

bw_status bwi_number_mul(bwi_number *product, const bwi_number *a, const bwi_number *b,
                         bw_context *context)
{
    bwi_job crew = bwi_job_of(context, "multiplying factors");
#if BWI_HAVE_AVX2
    if (words_of(a) + words_of(b) >= BWI_DECIMAL_WORDS && bwi_transform_usable()) {
        mul_in_decimal(product, a, b, &crew);
        return crew.status;
    }
#endif
    mpz_t left;
    mpz_t right;
    mpz_inits(left, right, NULL);
    crew.status = bwi_number_get_mpz(left, a, context);
    if (crew.status == BW_OK)
        crew.status = bwi_number_get_mpz(right, b, context);
    bwi_job_mul(left, left, right, &crew);
    mpz_clear(right);
    take_binary(product, left);
    return crew.status;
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
    bwi_job crew = bwi_job_of(context, "adding");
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
        natural = add_limbs(sum, in_decimal(&converted, a, &crew), in_decimal(&converted, b, &crew),
                            sign);
        bwi_number_clear(&converted);
        (void)bwi_job_continues(&crew, 0);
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
    if (number->limbs == NULL) {
        mpz_divexact(number->binary, number->binary, divisor);
        return;
    }
    if (mpz_fits_ulong_p(divisor))
        divide_by_word(number, mpz_get_ui(divisor));
    else
        divide_by_mpz(number, divisor);
    while (number->length > 0 && number->limbs[number->length - 1] == 0)
        number->length--;
}
