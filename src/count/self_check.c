/* A wrong count passes only if the prime divides its error. An error below 2^b has at most b / 60
 * prime factors of 61 bits, out of more than 2^54 such primes: for a billion digits, a chance below
 * 2^-28 even for the worst error, and about 2^-60 for one that chance made. */
#include "count/checks.h"

#include <string.h>

#include "core/context.h"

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

bw_status bwi_apply_seal(bw_answer *answer, bwi_seal seal, bw_context *context)
{
    answer->seal = seal;
    return bwi_check_seal(&answer->number, seal, context);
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
    return bwi_apply_seal(answer, seal, context);
}
