/* A wrong count passes only if the prime divides its error. An error below 2^b has at most b / 60
 * prime factors of 61 bits, out of more than 2^54 such primes: for a billion digits, a chance below
 * 2^-28 even for the worst error, and about 2^-60 for one that chance made. */
#include "api/checks.h"

#include <inttypes.h>
#include <string.h>

#include "base/context.h"

enum { SEALED_FROM_BITS = 1 << 15 };

bw_context bwi_automatic_context(const bw_context *context)
{
    bw_context automatic = *context;
    automatic.algorithm = BW_ALGORITHM_AUTO;
    return automatic;
}

void bwi_take_message(bw_context *context, const bw_context *source)
{
    memcpy(context->message, source->message, sizeof context->message);
}

bool bwi_needs_seal(const bwi_number *count)
{
    return count->limbs != NULL || mpz_size(count->binary) >= SEALED_FROM_BITS / GMP_NUMB_BITS;
}

bw_status bwi_check_seal(const bwi_number *count, bwi_seal seal, bw_context *context)
{
    const uint64_t residue = bwi_number_residue(count, seal.prime, context->threads);
    if (residue == seal.residue)
        return BW_OK;
    return BWI_FAIL(context, BW_MISMATCH,
                    "self-check failed: modulo %" PRIu64 " the count's digits give %" PRIu64
                    " but the modular route gives %" PRIu64
                    "; this is a bug or faulty hardware, so no answer is given",
                    seal.prime, residue, seal.residue);
}

static bw_status find_seal(bwi_seal *seal, bw_counter *counter, const bw_query *query,
                           bw_context *context)
{
    seal->prime = bwi_counter_prime(counter);
    mpz_t prime;
    mpz_t residue;
    mpz_init_set_ui(prime, seal->prime);
    mpz_init(residue);
    bw_context automatic = bwi_automatic_context(context);
    const bw_status status =
        counter->engine->residue(residue, counter->state, query, prime, &automatic);
    seal->residue = mpz_get_ui(residue);
    mpz_clears(prime, residue, NULL);
    if (status != BW_OK)
        bwi_set_message(context, "the count cannot be checked: %s", automatic.message);
    return status;
}

bw_status bwi_sealed_count(bw_answer *answer, bw_counter *counter, const bw_query *query,
                           bw_context *context)
{
    BWI_TRY(counter->engine->exact(&answer->number, counter->state, query, context));
    if (!bwi_needs_seal(&answer->number))
        return BW_OK;
    bwi_seal seal;
    BWI_TRY(find_seal(&seal, counter, query, context));
    return bwi_check_seal(&answer->number, seal, context);
}
