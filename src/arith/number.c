#include "arith/number.h"

#include <string.h>

#include <flint/flint.h>
#include <flint/ulong_extras.h>

#include "arith/cost.h"
#include "arith/radix.h"
#include "base/context.h"
#include "base/memory.h"
#include "base/wide.h"

enum { SHORT_TEXT_SIZE = 4096, PIECE_LIMBS = 1 << 13, RESIDUE_RUN = 32 };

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
    bwi_radix_to_binary(value, number->limbs, number->length, 1);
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
    bwi_job crew = bwi_job_of(context, "converting to decimal");
    bwi_radix_to_decimal(number, value, &crew);
    return crew.status == BW_OK ? check_conversion(number, value, context) : crew.status;
}

typedef struct {
    const bwi_number *number;
    uint64_t modulus;
    size_t piece_length;
    uint64_t powers[RESIDUE_RUN + 1];
    uint64_t residues[BWI_MAX_THREADS];
} residue_job;

/* Horner's rule on runs of limbs. A run adds 32 products below 2^60 2^62 to one below 2^62 2^62,
 * which is less than 2^128. */
static void reduce_piece(void *data, size_t index, uint32_t worker)
{
    (void)worker;
    residue_job *job = data;
    const size_t start = index * job->piece_length;
    uint64_t residue = 0;
    for (size_t end = FLINT_MIN(start + job->piece_length, job->number->length); end > start;) {
        const size_t run = FLINT_MIN(end - start, RESIDUE_RUN);
        end -= run;
        bwi_u128 sum = (bwi_u128)residue * job->powers[run];
        for (size_t i = 0; i < run; i++)
            sum += (bwi_u128)job->number->limbs[end + i] * job->powers[i];
        residue = (uint64_t)(sum % job->modulus);
    }
    job->residues[index] = residue;
}

uint64_t bwi_number_residue(const bwi_number *number, uint64_t modulus, uint32_t threads)
{
    if (number->limbs == NULL)
        return mpz_fdiv_ui(number->binary, modulus);
    const uint32_t pieces = bwi_useful_threads(threads, (double)number->length / 8);
    residue_job job = {number, modulus, number->length / pieces + 1, {1}, {0}};
    for (size_t i = 0; i < RESIDUE_RUN; i++)
        job.powers[i + 1] = (uint64_t)((bwi_u128)job.powers[i] * BWI_LIMB_RADIX % modulus);
    bwi_parallel_for(pieces, pieces, reduce_piece, &job);
    const uint64_t shift = n_powmod2(job.powers[1], (slong)job.piece_length, modulus);
    uint64_t residue = 0;
    for (size_t i = pieces; i-- > 0;)
        residue = (uint64_t)(((bwi_u128)residue * shift + job.residues[i]) % modulus);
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
