#include "count/answer.h"

#include <inttypes.h>
#include <string.h>

#include "core/context.h"
#include "core/digits.h"
#include "core/memory.h"

enum { SEALED_FROM_BITS = 1 << 15, ZEROS_AT_ONCE = 256 };

void bwi_answer_init(bw_answer *answer)
{
    *answer = (bw_answer){.is_infinite = false};
    bwi_number_init(&answer->number);
}

void bwi_answer_clear(bw_answer *answer)
{
    bwi_number_clear(&answer->number);
}

void bwi_answer_swap(bw_answer *a, bw_answer *b)
{
    const bw_answer held = *a;
    *a = *b;
    *b = held;
}

bool bwi_needs_seal(const bwi_number *count)
{
    return count->limbs != NULL || mpz_size(count->binary) >= SEALED_FROM_BITS / GMP_NUMB_BITS;
}

bw_status bwi_check_seal(const bwi_number *number, bwi_seal seal, bw_context *context)
{
    const uint64_t residue = bwi_number_residue(number, seal.prime, context->threads);
    if (residue == seal.residue)
        return BW_OK;
    return BWI_FAIL(context, BW_MISMATCH,
                    "self-check failed: modulo %" PRIu64 " the count's digits give %" PRIu64
                    " but the modular route gives %" PRIu64
                    "; this is a bug or faulty hardware, so no answer is given",
                    seal.prime, residue, seal.residue);
}

bw_answer *bw_answer_new(void)
{
    bw_answer *answer = bwi_new(1, sizeof *answer);
    bwi_answer_init(answer);
    return answer;
}

void bw_answer_free(bw_answer *answer)
{
    if (answer != NULL)
        bwi_answer_clear(answer);
    bwi_free(answer);
}

bool bw_answer_is_infinite(const bw_answer *answer)
{
    return answer->is_infinite;
}

void bw_answer_get_mpz(mpz_t value, const bw_answer *answer)
{
    if (answer->is_infinite)
        mpz_set_si(value, -1);
    else
        bwi_number_get_mpz(value, &answer->number);
}

static bw_status written(bool whole, bw_context *context)
{
    return whole ? BW_OK : BWI_FAIL(context, BW_SYSTEM, "the answer could not be written");
}

static bool write_zeros_in_front(const bw_answer *answer, bw_sink_fn sink, void *data)
{
    char zeros[ZEROS_AT_ONCE];
    memset(zeros, '0', sizeof zeros);
    for (uint64_t left = answer->width - bwi_digit_count(answer->number.binary); left > 0;) {
        const size_t piece = left < sizeof zeros ? left : sizeof zeros;
        if (!sink(data, zeros, piece))
            return false;
        left -= piece;
    }
    return true;
}

/* The seal was checked in binary. Conversion is work too, so its result is checked again. */
static bw_status write_converted(const bw_answer *answer, bw_sink_fn sink, void *data,
                                 bw_context *context)
{
    bwi_number decimal;
    bwi_number_init(&decimal);
    bw_status status = bwi_number_set_decimal(&decimal, answer->number.binary, context);
    if (status == BW_OK)
        status = bwi_check_seal(&decimal, answer->seal, context);
    if (status == BW_OK)
        status = written(bwi_number_write(&decimal, sink, data, context->threads), context);
    bwi_number_clear(&decimal);
    return status;
}

bw_status bw_answer_write(const bw_answer *answer, bw_sink_fn sink, void *data, bw_context *context)
{
    static const char INFINITE[] = "inf";
    if (answer->is_infinite)
        return written(sink(data, INFINITE, strlen(INFINITE)), context);
    if (answer->seal.prime != 0 && answer->number.limbs == NULL)
        return write_converted(answer, sink, data, context);
    return written((answer->width == 0 || write_zeros_in_front(answer, sink, data)) &&
                       bwi_number_write(&answer->number, sink, data, context->threads),
                   context);
}
