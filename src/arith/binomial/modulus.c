#include "arith/binomial/binomial.h"

static const bwi_factorial_method *const METHODS[BWI_FACTORIAL_KINDS] = {
    &BWI_WORD_TABLE, &BWI_WIDE_TABLE, &BWI_CHECKPOINTS, &BWI_BLOCK_POLYNOMIALS};

/* In plain products: one with its remainder. In those: a factorial's share of the inversion that
 * ends a ratio. */
enum { REDUCED_PRODUCT = 3, INVERSION_SHARE = 2 };

/* A table that is within this ratio of an earlier argument goes that far, and a part further. */
enum { RECORD_RATIO = 8, RECORD_PARTS = 32 };

static uint64_t saturated_word(const mpz_t value)
{
    return mpz_fits_ulong_p(value) ? mpz_get_ui(value) : UINT64_MAX;
}

static void init_part(bwi_modulus_part *part, const fmpz_t prime, uint64_t exponent,
                      const mpz_t whole)
{
    bwi_prime_power *q = &part->q;
    mpz_inits(q->prime, q->power, part->idempotent, NULL);
    fmpz_get_mpz(q->prime, prime);
    mpz_pow_ui(q->power, q->prime, exponent);
    q->exponent = exponent;
    q->prime_word = saturated_word(q->prime);
    q->power_word = saturated_word(q->power);
    nmod_init(&q->word.mod, q->power_word);
    q->word.reciprocal = q->power_word <= UINT64_C(1) << 32 ? UINT64_MAX / q->power_word : 0;
    const double bits = (double)mpz_sizeinbase(q->power, 2);
    q->product_seconds = REDUCED_PRODUCT * bwi_gmp_seconds(bits, bits);
    q->period_negates = q->prime_word != 2 || exponent == 2;
    BWI_TEMPORARY(mpz, one);
    mpz_set_ui(one, 1);
    bwi_join_residue(part->idempotent, whole, one, q->power);
}

bw_status bwi_modulus_new(bwi_modulus **modulus, const mpz_t value, bwi_factor_effort effort,
                          bw_context *context)
{
    BWI_TRY_LOCAL(bwi_factors, factors, value, effort, context);
    const size_t count = (size_t)factors.primes->num;
    bwi_modulus *made = *modulus = bwi_new(1, sizeof *made + count * sizeof *made->parts);
    mpz_init_set(made->value, value);
    mpz_init(made->unsplit);
    fmpz_get_mpz(made->unsplit, factors.cofactor);
    made->effort = effort;
    made->part_count = count;
    for (size_t i = 0; i < count; i++)
        init_part(&made->parts[i], factors.primes->p + i, factors.primes->exp[i], value);
    return BW_OK;
}

static void free_factorials(void *item)
{
    bwi_p_free_factorials *factorials = item;
    bwi_buffer_clear(&factorials->words.memory);
    bwi_free(factorials->built);
    bwi_free(factorials);
}

void bwi_modulus_free(void *item)
{
    bwi_modulus *modulus = item;
    if (modulus == NULL)
        return;
    for (size_t i = 0; i < modulus->part_count; i++) {
        bwi_modulus_part *part = &modulus->parts[i];
        for (size_t kind = 0; kind < BWI_FACTORIAL_KINDS; kind++)
            bwi_memo_clear(&part->tables[kind]);
        mpz_clears(part->q.prime, part->q.power, part->idempotent, NULL);
    }
    mpz_clears(modulus->value, modulus->unsplit, NULL);
    bwi_free(modulus);
}

/* What is built already and serves the need, or NULL. */
static const bwi_p_free_factorials *built_for(bwi_modulus_part *part, bwi_factorial_kind kind,
                                              bwi_factorial_need need)
{
    const bwi_p_free_factorials *held = bwi_memo_find(&part->tables[kind], NULL, NULL);
    const uint64_t limit = FLINT_MIN(need.largest, part->q.power_word - 1);
    return held != NULL && held->demand.limit >= limit ? held : NULL;
}

/* A factorial takes one U for each of its argument's digits. So that it is seldom rebuilt, a table
 * goes further if the budget allows: past the earlier arguments, or if they keep rising, twice as
 * far as the last table. */
static bwi_demand demand_for(bwi_modulus_part *part, bwi_factorial_kind kind,
                             bwi_factorial_need need, const bw_context *context)
{
    const bwi_p_free_factorials *held = bwi_memo_find(&part->tables[kind], NULL, NULL);
    const uint64_t most = part->q.power_word - 1;
    const uint64_t record = FLINT_MIN(part->record, most);
    const bwi_demand demand = {FLINT_MIN(need.largest, most),
                               need.count * (double)bwi_prime_digits(&part->q, need.largest)};
    bwi_u128 further = 0;
    if (demand.limit < record && demand.limit >= record / RECORD_RATIO)
        further = (bwi_u128)record + record / RECORD_PARTS;
    else if (held != NULL && held->demand.limit >= demand.limit / 2)
        further = 2 * (bwi_u128)held->demand.limit + 1;
    if (further <= demand.limit)
        return demand;
    const bwi_demand ample = {further < most ? (uint64_t)further : most, demand.calls};
    const bwi_cost cost = METHODS[kind]->price(&part->q, ample, 1).build;
    return isfinite(cost.seconds) && cost.bytes <= bwi_table_budget(context) ? ample : demand;
}

/* A table is paid for only by the queries that it would serve: those of so many sizes. */
static size_t sizes_served(const bwi_modulus_part *part, bwi_demand demand)
{
    return 1 +
           (demand.limit == part->q.power_word - 1 ? FLINT_BITS : FLINT_BIT_COUNT(demand.limit));
}

static bwi_factorial_price price_unbuilt(bwi_modulus *modulus, bwi_modulus_part *part,
                                         bwi_factorial_kind kind, bwi_factorial_need need,
                                         const bw_context *context)
{
    const bwi_demand demand = demand_for(part, kind, need, context);
    bwi_factorial_price price = METHODS[kind]->price(&part->q, demand, context->threads);
    if (!isfinite(price.build.seconds) || price.build.bytes > BWI_MOST_TABLE_BYTES)
        return price;
    double paid = 0;
    for (size_t size = sizes_served(part, demand); size-- > 0;)
        paid += bwi_rent_paid(&modulus->rents[size]);
    price.build.seconds = fmax(0, price.build.seconds - paid / (double)modulus->part_count);
    price.build = bwi_shared_cost(context, price.build);
    return price;
}

bwi_factorial_price bwi_factorials_price(bwi_modulus *modulus, bwi_modulus_part *part,
                                         bwi_factorial_kind kind, bwi_factorial_need need,
                                         const bw_context *context)
{
    const bwi_prime_power *q = &part->q;
    const bwi_p_free_factorials *held = built_for(part, kind, need);
    bwi_factorial_price price = held != NULL ? (bwi_factorial_price){{0, 0}, held->call_seconds}
                                             : price_unbuilt(modulus, part, kind, need, context);
    const double digits = (double)bwi_prime_digits(q, need.largest);
    price.call_seconds =
        digits * (price.call_seconds + q->product_seconds) + INVERSION_SHARE * q->product_seconds;
    return price;
}

static bw_status grow(bwi_modulus_part *part, bwi_factorial_kind kind, bwi_factorial_need need,
                      bw_context *context)
{
    const bwi_demand demand = demand_for(part, kind, need, context);
    bwi_p_free_factorials *made = bwi_new(1, sizeof *made);
    *made = (bwi_p_free_factorials){.method = METHODS[kind], .q = &part->q, .demand = demand};
    made->call_seconds = made->method->price(made->q, made->demand, 1).call_seconds;
    bwi_job job = bwi_job_of(context, "factorials");
    made->method->build(made, &job);
    if (job.status == BW_OK)
        bwi_memo_add(&part->tables[kind], made, free_factorials);
    else
        free_factorials(made);
    return job.status;
}

bw_status bwi_factorials_get(const bwi_p_free_factorials **factorials, bwi_modulus *modulus,
                             bwi_modulus_part *part, bwi_factorial_kind kind,
                             bwi_factorial_need need, bw_context *context)
{
    if (built_for(part, kind, need) == NULL) {
        BWI_SCOPED(bwi_memo_unclaim) bwi_memo *const tables = bwi_memo_claim(&part->tables[kind]);
        if (built_for(part, kind, need) == NULL)
            BWI_TRY(grow(part, kind, need, context));
        for (size_t size = sizes_served(part, built_for(part, kind, need)->demand); size-- > 0;)
            modulus->rents[size].nanoseconds = 0;
    }
    if (need.largest > part->record)
        part->record = need.largest;
    *factorials = bwi_memo_find(&part->tables[kind], NULL, NULL);
    return BW_OK;
}

bool bwi_modulus_look_up(uint64_t *residue, bwi_modulus *modulus, uint64_t i, uint64_t j)
{
    if (mpz_size(modulus->value) != 1 || mpz_cmp_ui(modulus->unsplit, 1) != 0)
        return false;
    const uint64_t whole = mpz_get_ui(modulus->value);
    *residue = 0;
    for (bwi_modulus_part *part = modulus->parts; part < modulus->parts + modulus->part_count;
         part++) {
        const bwi_p_free_factorials *held =
            built_for(part, BWI_BY_WORD_TABLE, (bwi_factorial_need){.largest = i + j});
        if (held == NULL)
            return false;
        const uint64_t share = bwi_word_binomial(&held->words, &part->q, i, j);
        /* All three are below a word, so the sum is below 2^128. */
        *residue =
            modulus->part_count == 1
                ? share
                : (uint64_t)((*residue + (bwi_u128)share * mpz_get_ui(part->idempotent)) % whole);
    }
    return true;
}

void bwi_factorials_mul_factorial(mpz_t residue, const bwi_p_free_factorials *factorials,
                                  uint64_t n)
{
    const bwi_prime_power *q = factorials->q;
    BWI_TEMPORARY(mpz, product);
    for (; n > 1; n /= q->prime_word) {
        factorials->method->get(product, factorials, n % q->power_word);
        mpz_mul(residue, residue, product);
        if (q->period_negates && n / q->power_word % 2 == 1)
            mpz_neg(residue, residue);
        mpz_mod(residue, residue, q->power);
    }
}

void bwi_factorials_finish(mpz_t residue, mpz_t divisor, uint64_t valuation,
                           const bwi_p_free_factorials *factorials)
{
    const bwi_prime_power *q = factorials->q;
    mpz_invert(divisor, divisor, q->power);
    mpz_mul(residue, residue, divisor);
    mpz_pow_ui(divisor, q->prime, valuation);
    mpz_mul(residue, residue, divisor);
    mpz_mod(residue, residue, q->power);
}

void bwi_factorials_multinomial(mpz_t residue, const bwi_p_free_factorials *factorials, uint64_t i,
                                uint64_t j, uint64_t k)
{
    const uint64_t p = factorials->q->prime_word;
    const uint64_t valuation = bwi_factorial_valuation(i + j + k, p) -
                               bwi_factorial_valuation(i, p) - bwi_factorial_valuation(j, p) -
                               bwi_factorial_valuation(k, p);
    mpz_set_ui(residue, valuation < factorials->q->exponent);
    if (valuation >= factorials->q->exponent)
        return;
    BWI_TEMPORARY(mpz, divisor);
    mpz_set_ui(divisor, 1);
    bwi_factorials_mul_factorial(residue, factorials, i + j + k);
    bwi_factorials_mul_factorial(divisor, factorials, i);
    bwi_factorials_mul_factorial(divisor, factorials, j);
    bwi_factorials_mul_factorial(divisor, factorials, k);
    bwi_factorials_finish(residue, divisor, valuation, factorials);
}
