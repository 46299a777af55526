#include "arith/number.h"

#include <string.h>

#include <flint/flint.h>
#include <flint/ulong_extras.h>

#include "arith/product.h"
#include "arith/radix.h"
#include "arith/transform/combine.h"
#include "arith/transform/convolve.h"
#include "arith/tree.h"
#include "base/memory.h"
#include "base/wide.h"

enum { SHORT_TEXT_SIZE = 4096, PIECE_LIMBS = 1 << 13, RESIDUE_RUN = 32 };

/* GMP's conversion to decimal, in product trees of the same size. */
static const double GMP_CONVERSION_TREES = 2.2;

/* A conversion is checked modulo this prime. It is 2 q + 1 for a prime q, so that neither radix has
 * a short order modulo it, and limbs that changed places are seen. */
static const uint64_t CHECK_PRIME = (UINT64_C(1) << 62) - 10565;

void bwi_number_init(bwi_number *number)
{
    *number = (bwi_number){.limbs = NULL};
    mpz_init(number->binary);
}

void bwi_number_clear(bwi_number *number)
{
    mpz_clear(number->binary);
    bwi_free(number->limbs);
}

void bwi_number_swap(bwi_number *a, bwi_number *b)
{
    const bwi_number held = *a;
    *a = *b;
    *b = held;
}

/* Makes `number` the binary `value`, which is cleared. */
static void take_binary(bwi_number *number, mpz_t value)
{
    bwi_number_clear(number);
    bwi_number_init(number);
    mpz_swap(number->binary, value);
    mpz_clear(value);
}

/* Makes `number` the decimal `value`, whose limbs it takes over. */
static void take_decimal(bwi_number *number, bwi_limbs value)
{
    while (value.length > 0 && value.limbs[value.length - 1] == 0)
        value.length--;
    bwi_number_clear(number);
    *number = (bwi_number){.limbs = value.limbs, .length = value.length};
    mpz_init(number->binary);
}

bool bwi_balanced_get_magnitude(bwi_number *magnitude, bwi_balanced number)
{
    take_decimal(magnitude, bwi_balanced_to_decimal(number));
    return number.length > 0 && number.digits[number.length - 1] < 0;
}

static bw_status spoilt(const char *work, bw_context *context)
{
    return BWI_FAIL(context, BW_MISMATCH,
                    "self-check failed: %s changed the count; this is a bug or faulty hardware",
                    work);
}

static bw_status check_conversion(const bwi_number *decimal, const mpz_t binary,
                                  bw_context *context)
{
    const uint64_t residue = bwi_number_residue(decimal, CHECK_PRIME, context->threads);
    if (mpz_sgn(binary) >= 0 && residue == mpz_fdiv_ui(binary, CHECK_PRIME))
        return BW_OK;
    return spoilt("converting between binary and decimal", context);
}

bw_status bwi_number_get_mpz(mpz_t value, const bwi_number *number, bw_context *context)
{
    if (number->limbs == NULL) {
        mpz_set(value, number->binary);
        return BW_OK;
    }
    bwi_radix_to_binary(value, number->limbs, number->length);
    return check_conversion(number, value, context);
}

static bool append_digits(void *data, const char *text, size_t length)
{
    char **end = data;
    memcpy(*end, text, length);
    *end += length;
    return true;
}

bw_status bwi_number_get_mpz_by_text(mpz_t value, const bwi_number *number, bw_context *context)
{
    char *text = bwi_new(number->length * BWI_LIMB_DIGITS + 2, 1);
    char *end = text;
    const bw_status status = bwi_number_write(number, append_digits, (void *)&end, context);
    if (status == BW_OK)
        (void)mpz_set_str(value, text, 10);
    bwi_free(text);
    return status == BW_OK ? check_conversion(number, value, context) : status;
}

bw_status bwi_number_set_decimal(bwi_number *number, const mpz_t value, bw_context *context)
{
    bwi_job job = bwi_job_of(context, "converting to decimal");
    take_decimal(number, bwi_radix_to_decimal(value, &job));
    return job.status == BW_OK ? check_conversion(number, value, context) : job.status;
}

bwi_cost bwi_conversion_cost(double bits, uint32_t threads)
{
    const bwi_cost tree = bwi_tree_cost(bits, threads);
    if (bwi_decimal_tree_wins(bits / 64))
        return tree;
    return (bwi_cost){GMP_CONVERSION_TREES * tree.seconds, 2 * tree.bytes};
}

typedef struct {
    const bwi_number *number;
    uint64_t modulus;
    size_t piece_length;
    uint64_t powers[RESIDUE_RUN + 1];
    uint64_t residues[BWI_MAX_THREADS];
} residue_work;

/* Horner's rule on runs of limbs. A run adds 32 products below 2^60 2^62 to one below 2^62 2^62,
 * which is less than 2^128. */
static void reduce_piece(void *data, size_t index, uint32_t worker)
{
    (void)worker;
    residue_work *work = data;
    const size_t start = index * work->piece_length;
    uint64_t residue = 0;
    for (size_t end = FLINT_MIN(start + work->piece_length, work->number->length); end > start;) {
        const size_t run = FLINT_MIN(end - start, RESIDUE_RUN);
        end -= run;
        bwi_u128 sum = (bwi_u128)residue * work->powers[run];
        for (size_t i = 0; i < run; i++)
            sum += (bwi_u128)work->number->limbs[end + i] * work->powers[i];
        residue = (uint64_t)(sum % work->modulus);
    }
    work->residues[index] = residue;
}

uint64_t bwi_number_residue(const bwi_number *number, uint64_t modulus, uint32_t threads)
{
    if (number->limbs == NULL)
        return mpz_fdiv_ui(number->binary, modulus);
    const uint32_t pieces =
        bwi_useful_workers(threads, (double)number->length * BWI_RATE(word_product));
    residue_work work = {number, modulus, number->length / pieces + 1, {1}, {0}};
    for (size_t i = 0; i < RESIDUE_RUN; i++)
        work.powers[i + 1] = (uint64_t)((bwi_u128)work.powers[i] * BWI_LIMB_RADIX % modulus);
    bwi_parallel_for(pieces, pieces, reduce_piece, &work);
    const uint64_t shift = n_powmod2(work.powers[1], (slong)work.piece_length, modulus);
    uint64_t residue = 0;
    for (size_t i = pieces; i-- > 0;)
        residue = (uint64_t)(((bwi_u128)residue * shift + work.residues[i]) % modulus);
    return residue;
}

/* The digits of 0 to 999, each padded to a word so that one store writes them. */
typedef struct {
    char text[1000][4];
} triples;

static void list_triples(triples *table)
{
    for (int i = 0; i < 1000; i++) {
        const char text[] = {(char)('0' + i / 100), (char)('0' + i / 10 % 10), (char)('0' + i % 10),
                             0};
        memcpy(table->text[i], text, sizeof text);
    }
}

/* Writes one byte past the nine. */
static void format_nine(char *text, uint32_t value, const triples *table)
{
    memcpy(text, table->text[value / 1000000 % 1000], 4);
    memcpy(text + 3, table->text[value / 1000 % 1000], 4);
    memcpy(text + 6, table->text[value % 1000], 4);
}

/* False unless the text reads back as the limb. A limb with a carry left in it has the right
 * residue, and no right text. */
static bool format_limb(char *text, uint64_t limb, const triples *table)
{
    format_nine(text, (uint32_t)(limb / 1000000000), table);
    format_nine(text + 9, (uint32_t)(limb % 1000000000), table);
    uint64_t high = 0;
    uint64_t low = 0;
    for (size_t i = 0; i < 9; i++) {
        high = 10 * high + (uint64_t)(text[i] - '0');
        low = 10 * low + (uint64_t)(text[i + 9] - '0');
    }
    return high * 1000000000 + low == limb;
}

bw_status bwi_write_text(const char *text, size_t length, bw_sink_fn sink, void *data,
                         bw_context *context)
{
    if (sink(data, text, length))
        return BW_OK;
    return BWI_FAIL(context, BW_SYSTEM, "the answer could not be written");
}

static bw_status write_decimal(const bwi_number *number, bw_sink_fn sink, void *data,
                               bw_context *context)
{
    if (number->length == 0)
        return bwi_write_text("0", 1, sink, data, context);
    triples table;
    list_triples(&table);
    const size_t piece = number->length < PIECE_LIMBS ? number->length : PIECE_LIMBS;
    char *text = bwi_new(piece * BWI_LIMB_DIGITS + 1, 1);
    bw_status status = BW_OK;
    for (size_t left = number->length; status == BW_OK && left > 0;) {
        const bool leading = left == number->length;
        size_t size = 0;
        bool is_faithful = true;
        for (; size < piece * BWI_LIMB_DIGITS && left > 0; size += BWI_LIMB_DIGITS)
            is_faithful &= format_limb(text + size, number->limbs[--left], &table);
        const size_t zeros = leading ? strspn(text, "0") : 0;
        status = is_faithful ? bwi_write_text(text + zeros, size - zeros, sink, data, context)
                             : spoilt("writing its digits", context);
    }
    bwi_free(text);
    return status;
}

bw_status bwi_number_write(const bwi_number *number, bw_sink_fn sink, void *data,
                           bw_context *context)
{
    if (number->limbs != NULL)
        return write_decimal(number, sink, data, context);
    if (mpz_sizeinbase(number->binary, 10) + 2 <= SHORT_TEXT_SIZE) {
        char text[SHORT_TEXT_SIZE];
        return bwi_write_text(text, strlen(mpz_get_str(text, 10, number->binary)), sink, data,
                              context);
    }
    bwi_number decimal;
    bwi_number_init(&decimal);
    bw_status status = bwi_number_set_decimal(&decimal, number->binary, context);
    if (status == BW_OK)
        status = write_decimal(&decimal, sink, data, context);
    bwi_number_clear(&decimal);
    return status;
}

/* ---- Arithmetic ---- */

bw_status bwi_number_product(bwi_number *product, const uint64_t *factors, size_t count,
                             bw_context *context)
{
    bwi_job job = bwi_job_of(context, "multiplying factors");
    if (BWI_HAVE_AVX2 && bwi_decimal_tree_wins((double)count)) {
        take_decimal(product, bwi_decimal_tree(factors, count, false, &job));
    } else {
        mpz_t value;
        mpz_init(value);
        bwi_binary_tree(value, factors, count, &job);
        take_binary(product, value);
    }
    return job.status;
}

/* The number itself if it is decimal, or else `converted`, which is set to it. */
static const bwi_number *in_decimal(bwi_number *converted, const bwi_number *number, bwi_job *job)
{
    if (number->limbs != NULL)
        return number;
    take_decimal(converted, bwi_radix_to_decimal(number->binary, job));
    return converted;
}

#if BWI_HAVE_AVX2
static size_t words_of(const bwi_number *number)
{
    return number->limbs != NULL ? number->length : mpz_size(number->binary);
}

static bwi_balanced balanced_from(const bwi_number *number, bwi_job *job)
{
    bwi_number converted;
    bwi_number_init(&converted);
    const bwi_number *decimal = in_decimal(&converted, number, job);
    const bwi_balanced balanced = bwi_balanced_from_limbs(decimal->limbs, decimal->length);
    bwi_number_clear(&converted);
    return balanced;
}

/* The product lies in `memory`. */
static bwi_balanced mul_by_short(bwi_balanced number, bwi_balanced multiplier, bwi_buffer *memory,
                                 bwi_job *job)
{
    bwi_combination combination = {.variables = 1};
    bwi_combination_add(&combination, multiplier, 0);
    bwi_combination_assign(&combination, 0);
    const size_t limbs = bwi_combination_limbs(bwi_balanced_limbs(number), multiplier.length);
    bwi_balanced product = {bwi_buffer_reserve(memory, 2 * limbs * sizeof(int32_t)), 0};
    bwi_combine(&product, 1, &combination, &number, multiplier.length, job);
    bwi_combination_clear(&combination);
    return product;
}

static void mul_in_decimal(bwi_number *product, const bwi_number *a, const bwi_number *b,
                           bwi_job *job)
{
    bwi_transform transform = {.job = job, .radix = BWI_DECIMAL_RADIX};
    bwi_buffer memory = {0};
    const bwi_balanced left = balanced_from(a, job);
    const bwi_balanced right = balanced_from(b, job);
    const bwi_balanced longer = left.length < right.length ? right : left;
    const bwi_balanced shorter = left.length < right.length ? left : right;
    const bwi_balanced result = shorter.length <= BWI_SHORT_MULTIPLIER_DIGITS
                                    ? mul_by_short(longer, shorter, &memory, job)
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
    bwi_job job = bwi_job_of(context, "multiplying factors");
#if BWI_HAVE_AVX2
    if (bwi_decimal_tree_wins((double)(words_of(a) + words_of(b)))) {
        mul_in_decimal(product, a, b, &job);
        return job.status;
    }
#endif
    mpz_t left;
    mpz_t right;
    mpz_inits(left, right, NULL);
    job.status = bwi_number_get_mpz(left, a, context);
    if (job.status == BW_OK)
        job.status = bwi_number_get_mpz(right, b, context);
    bwi_job_mul(left, left, right, &job);
    mpz_clear(right);
    take_binary(product, left);
    return job.status;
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
    take_decimal(sum, (bwi_limbs){limbs, length});
    return carry == 0;
}

static bw_status add_signed(bwi_number *sum, const bwi_number *a, const bwi_number *b, int64_t sign,
                            bw_context *context)
{
    bwi_job job = bwi_job_of(context, "adding");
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
        natural =
            add_limbs(sum, in_decimal(&converted, a, &job), in_decimal(&converted, b, &job), sign);
        bwi_number_clear(&converted);
        (void)bwi_job_continues(&job, 0);
    }
    BWI_TRY(job.status);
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
