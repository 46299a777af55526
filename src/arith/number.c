#include "arith/number.h"

#include "arith/transform/transform.h"
#include "base/algebra.h"

enum { SHORT_TEXT_SIZE = 4096, PIECE_LIMBS = 1 << 10, PIECES_AT_ONCE = 16, RESIDUE_RUN = 32 };

#define FORMAT_SECONDS (15 * BWI_RATE(operation)) /* for each limb */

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

/* Drops any decimal limbs, so that the number can be set through what this returns. */
static mpz_ptr as_binary(bwi_number *number)
{
    bwi_free(number->limbs);
    number->limbs = NULL;
    number->length = 0;
    return number->binary;
}

static void trim(bwi_number *number)
{
    while (number->length > 0 && number->limbs[number->length - 1] == 0)
        number->length--;
}

/* Makes `number` the decimal `value`, whose limbs it takes over. */
static void take_decimal(bwi_number *number, bwi_limbs value)
{
    bwi_number_clear(number);
    *number = (bwi_number){.limbs = value.limbs, .length = value.length};
    mpz_init(number->binary);
    trim(number);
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
    const uint64_t residue = bwi_number_residue(decimal, CHECK_PRIME);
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
    bwi_job job = bwi_job_of(context, "converting to binary");
    if (number->length <= BWI_SUBTREE_WORDS)
        job.threads = 1;
    bwi_binary_tree(value, number->limbs, number->length, true, &job);
    return job.status == BW_OK ? check_conversion(number, value, context) : job.status;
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
    BWI_FREED char *text = bwi_new(number->length * BWI_LIMB_DIGITS + 2, 1);
    char *end = text;
    BWI_TRY(bwi_number_write(number, append_digits, (void *)&end, context));
    (void)mpz_set_str(value, text, 10);
    return check_conversion(number, value, context);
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

/* Horner's rule on runs of limbs. A run adds 32 products below 2^60 2^62 to one below 2^62 2^62,
 * which is less than 2^128. */
uint64_t bwi_number_residue(const bwi_number *number, uint64_t modulus)
{
    if (number->limbs == NULL)
        return mpz_fdiv_ui(number->binary, modulus);
    uint64_t powers[RESIDUE_RUN + 1] = {1};
    for (size_t i = 0; i < RESIDUE_RUN; i++)
        powers[i + 1] = (uint64_t)((bwi_u128)powers[i] * BWI_LIMB_RADIX % modulus);
    uint64_t residue = 0;
    for (size_t end = number->length; end > 0;) {
        const size_t run = FLINT_MIN(end, RESIDUE_RUN);
        end -= run;
        bwi_u128 sum = (bwi_u128)residue * powers[run];
        for (size_t i = 0; i < run; i++)
            sum += (bwi_u128)number->limbs[end + i] * powers[i];
        residue = (uint64_t)(sum % modulus);
    }
    return residue;
}

/* The digits of 0 to 999, each padded to a word so that one store writes them. */
typedef struct {
    char text[1000][4];
} triples;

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
#pragma GCC unroll 9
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

/* Limbs from the top down, a piece for each task. */
typedef struct {
    const uint64_t *end;
    size_t count;
    char *text;
    triples table;
    atomic_bool is_spoilt;
} formatting;

/* The last limb of a piece would write into the next, so it goes by way of other room. */
static void format_piece(void *data, size_t index, uint32_t worker)
{
    (void)worker;
    formatting *work = data;
    const size_t last = FLINT_MIN((index + 1) * PIECE_LIMBS, work->count) - 1;
    char *text = work->text, spare[BWI_LIMB_DIGITS + 1];
    bool is_faithful = format_limb(spare, *(work->end - 1 - last), &work->table);
    for (size_t i = index * PIECE_LIMBS; i < last; i++)
        is_faithful &= format_limb(text + i * BWI_LIMB_DIGITS, *(work->end - 1 - i), &work->table);
    memcpy(text + last * BWI_LIMB_DIGITS, spare, BWI_LIMB_DIGITS);
    if (!is_faithful)
        work->is_spoilt = true;
}

static bw_status write_decimal(const bwi_number *number, bw_sink_fn sink, void *data,
                               bw_context *context)
{
    if (number->length == 0)
        return bwi_write_text("0", 1, sink, data, context);
    formatting work = {.end = number->limbs + number->length};
    for (int i = 0; i < 1000; i++) {
        const char text[] = {(char)('0' + i / 100), (char)('0' + i / 10 % 10), (char)('0' + i % 10),
                             0};
        memcpy(work.table.text[i], text, sizeof text);
    }
    const size_t most = FLINT_MIN(number->length, PIECES_AT_ONCE * PIECE_LIMBS);
    BWI_FREED char *text = work.text = bwi_new(most, BWI_LIMB_DIGITS);
    const uint32_t workers =
        bwi_useful_workers(context->threads, (double)number->length * FORMAT_SECONDS);
    BWI_SCOPED(bwi_job_dismiss) bwi_job job = {.threads = workers, .keeps_workers = true};
    for (size_t left = number->length; left > 0; left -= work.count, work.end -= work.count) {
        work.count = FLINT_MIN(left, most);
        bwi_job_run(&job, workers, (work.count - 1) / PIECE_LIMBS + 1, format_piece, &work);
        if (work.is_spoilt)
            return spoilt("writing its digits", context);
        size_t zeros = 0;
        while (left == number->length && zeros + 1 < BWI_LIMB_DIGITS && text[zeros] == '0')
            zeros++;
        BWI_TRY(bwi_write_text(text + zeros, work.count * BWI_LIMB_DIGITS - zeros, sink, data,
                               context));
    }
    return BW_OK;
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
    BWI_LOCAL(bwi_number, decimal);
    BWI_TRY(bwi_number_set_decimal(&decimal, number->binary, context));
    return write_decimal(&decimal, sink, data, context);
}

/* ---- Arithmetic ---- */

bw_status bwi_number_product(bwi_number *product, const uint64_t *factors, size_t count,
                             bw_context *context)
{
    bwi_job job = bwi_job_of(context, "multiplying factors");
    if (BWI_HAVE_VECTORS && bwi_decimal_tree_wins((double)count))
        take_decimal(product, bwi_decimal_tree(factors, count, false, &job));
    else
        bwi_binary_tree(as_binary(product), factors, count, false, &job);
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

#if BWI_HAVE_VECTORS
static size_t words_of(const bwi_number *number)
{
    return number->limbs != NULL ? number->length : mpz_size(number->binary);
}

static bwi_balanced balanced_from(const bwi_number *number, bwi_job *job)
{
    BWI_LOCAL(bwi_number, converted);
    const bwi_number *decimal = in_decimal(&converted, number, job);
    return bwi_balanced_from_limbs(decimal->limbs, decimal->length);
}

/* As bwi_balanced_mul, but in one pass over the first operand. */
static bwi_balanced mul_by_short(bwi_transform *on, bwi_balanced number, bwi_balanced multiplier)
{
    BWI_SCOPED(bwi_combination_clear) bwi_combination combination = {.variables = 1};
    bwi_combination_add(&combination, multiplier, 0);
    bwi_combination_assign(&combination, 0);
    const size_t limbs = bwi_combination_limbs(bwi_balanced_limbs(number), multiplier.length);
    bwi_balanced product = {bwi_buffer_reserve(&on->product, 2 * limbs * sizeof(int32_t)), 0};
    bwi_combine(&product, 1, &combination, &number, multiplier.length, on->job);
    return product;
}

static void mul_in_decimal(bwi_number *product, const bwi_number *a, const bwi_number *b,
                           bwi_job *job)
{
    BWI_SCOPED(bwi_transform_clear) bwi_transform on = {.job = job, .radix = BWI_DECIMAL_RADIX};
    const bool is_ordered = words_of(a) >= words_of(b);
    const bwi_balanced longer = balanced_from(is_ordered ? a : b, job);
    const bwi_balanced shorter = balanced_from(is_ordered ? b : a, job);
    const bwi_balanced result = shorter.length <= BWI_SHORT_MULTIPLIER_DIGITS
                                    ? mul_by_short(&on, longer, shorter)
                                    : bwi_balanced_mul(&on, longer, shorter);
    bwi_free(longer.digits);
    bwi_free(shorter.digits);
    (void)bwi_balanced_get_magnitude(product, result);
}
#endif

bw_status bwi_number_mul(bwi_number *product, const bwi_number *a, const bwi_number *b,
                         bw_context *context)
{
    bwi_job job = bwi_job_of(context, "multiplying factors");
#if BWI_HAVE_VECTORS
    if (bwi_decimal_tree_wins((double)(words_of(a) + words_of(b)))) {
        mul_in_decimal(product, a, b, &job);
        return job.status;
    }
#endif
    BWI_TEMPORARY(mpz, left);
    BWI_TEMPORARY(mpz, right);
    BWI_TRY(bwi_number_get_mpz(left, a, context));
    BWI_TRY(bwi_number_get_mpz(right, b, context));
    bwi_job_mul(as_binary(product), left, right, &job);
    return job.status;
}

/* |a + sign b|, of decimal numbers. False if the sum is negative. */
static bool add_limbs(bwi_number *sum, const bwi_number *a, const bwi_number *b, int64_t sign)
{
    const int64_t radix = BWI_LIMB_RADIX;
    const size_t length = FLINT_MAX(a->length, b->length) + 1;
    uint64_t *limbs = bwi_new(length, sizeof *limbs);
    int64_t carry = 0;
    for (size_t i = 0; i < length; i++) {
        const int64_t limb = carry + (i < a->length ? (int64_t)a->limbs[i] : 0) +
                             (i < b->length ? sign * (int64_t)b->limbs[i] : 0);
        carry = (limb >= radix) - (limb < 0);
        limbs[i] = (uint64_t)(limb - carry * radix);
    }
    /* A borrow has left the complement of the magnitude. */
    for (size_t i = 0, borrow = 0; carry != 0 && i < length; i++) {
        borrow += limbs[i];
        limbs[i] = borrow == 0 ? 0 : BWI_LIMB_RADIX - borrow;
        borrow = borrow != 0;
    }
    take_decimal(sum, (bwi_limbs){limbs, length});
    return carry == 0;
}

static bool is_zero(const bwi_number *number)
{
    return number->length == 0 && mpz_sgn(number->binary) == 0;
}

static bw_status add_signed(bwi_number *a, bool *is_negative, const bwi_number *b, int64_t sign,
                            bw_context *context)
{
    bwi_job job = bwi_job_of(context, "adding");
    *is_negative = false;
    if (a->limbs == NULL && b->limbs == NULL) {
        (sign > 0 ? mpz_add : mpz_sub)(a->binary, a->binary, b->binary);
        *is_negative = mpz_sgn(a->binary) < 0;
        mpz_abs(a->binary, a->binary);
    } else if (!is_zero(b)) {
        BWI_LOCAL(bwi_number, converted);
        *is_negative =
            !add_limbs(a, in_decimal(&converted, a, &job), in_decimal(&converted, b, &job), sign);
        (void)bwi_job_continues(&job, 0);
    }
    return job.status;
}

bw_status bwi_number_absorb(bwi_number *sum, bwi_number *addend, bw_context *context)
{
    if (is_zero(sum))
        BWI_SWAP(bwi_number, *sum, *addend);
    return add_signed(sum, &(bool){false}, addend, 1, context);
}

bw_status bwi_number_distance(bwi_number *number, bool *is_below, const bwi_number *other,
                              bw_context *context)
{
    return add_signed(number, is_below, other, -1, context);
}

bw_status bwi_number_sub(bwi_number *number, const bwi_number *less, bw_context *context)
{
    bool is_below = false;
    BWI_TRY(bwi_number_distance(number, &is_below, less, context));
    return is_below ? BWI_FAIL(context, BW_INVALID, "a count cannot be negative") : BW_OK;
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
    BWI_TEMPORARY(mpz, head);
    BWI_TEMPORARY(mpz, quotient);
    for (size_t i = number->length; i-- > 0;) {
        mpz_mul_ui(head, head, BWI_LIMB_RADIX);
        mpz_add_ui(head, head, number->limbs[i]);
        mpz_tdiv_qr(quotient, head, head, divisor);
        number->limbs[i] = mpz_get_ui(quotient);
    }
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
    trim(number);
}
