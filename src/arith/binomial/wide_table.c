/* U at every argument, modulo a prime power of several words. */
#include <math.h>

#include "arith/binomial/integer.h"
#include "arith/binomial/prime_power.h"
#include "arith/binomial/tuning.h"
#include "base/context.h"
#include "base/memory.h"

enum { ENTRIES_PER_REPORT = 1 << 14 };

static bwi_cost build_cost(const bwi_prime_power *q, bwi_demand demand, uint32_t threads)
{
    (void)threads;
    if (bwi_power_is_word(q))
        return (bwi_cost){INFINITY, 0};
    const double entries = (double)demand.limit + 1;
    const double limbs = (double)mpz_size(q->power);
    return (bwi_cost){entries * (BWI_RESIDUE_CALL_SECONDS + limbs * BWI_TABLE_ENTRY_SECONDS),
                      entries * limbs * sizeof(mp_limb_t)};
}

static double call_seconds(const bwi_prime_power *q, bwi_demand demand)
{
    (void)q, (void)demand;
    return BWI_RESIDUE_CALL_SECONDS;
}

static bw_status build(void **built, const bwi_prime_power *q, bwi_demand demand,
                       bw_context *context)
{
    const size_t limbs = mpz_size(q->power);
    mp_limb_t *entries = bwi_new(demand.limit + 1, limbs * sizeof *entries);
    *built = entries;
    mpz_t product;
    mpz_init_set_ui(product, 1);
    bw_status status = BW_OK;
    for (uint64_t n = 0; n <= demand.limit && status == BW_OK; n++) {
        if (n % q->prime_word != 0) {
            mpz_mul_ui(product, product, n);
            mpz_tdiv_r(product, product, q->power);
        }
        mpn_copyi(entries + n * limbs, mpz_limbs_read(product), (mp_size_t)mpz_size(product));
        if ((n + 1) % ENTRIES_PER_REPORT == 0)
            status = bwi_progress(context, "factorials", (double)n / (double)demand.limit);
    }
    mpz_clear(product);
    return status;
}

static void get(mpz_t product, const void *built, const bwi_prime_power *q, uint64_t n)
{
    const size_t limbs = mpz_size(q->power);
    mpz_t entry;
    mpz_set(product, mpz_roinit_n(entry, (const mp_limb_t *)built + n * limbs, (mp_size_t)limbs));
}

const bwi_factorial_method BWI_WIDE_TABLE = {build_cost, call_seconds, build, bwi_free, get};
