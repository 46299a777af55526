#include "base/random.h"
#include "recurrence/modular/quotient.h"
#include "recurrence/tuning.h"

#include <flint/fmpz_mod.h>
#include <flint/fmpz_mod_poly.h>
#include <flint/fmpz_mod_poly_factor.h>
#include <flint/nmod_poly_factor.h>

static const char WORK[] = "a term of the recurrence modulo M";

/* ---- Windows ---- */

enum {
    /* Each table has wider digits than the one before, and costs about five times as much. */
    FIRST_DIGIT_BITS = 4,
    DIGIT_BITS_STEP = 3,
    MOST_DIGIT_BITS = 12,
    MOST_EXPONENT_BITS = 4096,
    BATCH_OUTLOOK = 2,     /* a batch is taken to go on this many times as long as it has */
    TABLES_PER_BUDGET = 4, /* so that the tables of a few recurrences fit the cache together */
    LINE_WORDS = 8,
    PREFETCH_WORDS = 64 /* of an entry; the hardware fetches the rest of a long one */
};

/* x^(j 2^(w i)) for every w-bit digit j: a power then costs one product for each digit of its
 * exponent, and no squaring. */
typedef struct {
    uint32_t digit_bits; /* w */
    uint32_t digits;
    size_t longest; /* the bits of the exponents that it was made for */
    ulong *entries;
    double bytes;  /* with the tables before it, which may still be in use */
    bwi_rent rent; /* what the next table would have saved */
    atomic_bool has_successor;
} window_table;

static void free_table(void *item)
{
    bwi_free(((window_table *)item)->entries);
    bwi_free(item);
}

static bool covers(const window_table *table, size_t bits)
{
    return bits <= (size_t)table->digits * table->digit_bits;
}

/* Each costs one product, and holds d elements. */
static size_t entry_count(size_t longest, uint32_t digit_bits)
{
    return (longest + digit_bits - 1) / digit_bits << digit_bits;
}

static ulong *entry_at(const window_table *table, const bwi_quotient *quotient, size_t place,
                       size_t digit)
{
    return table->entries +
           ((place << table->digit_bits) + digit) * quotient->order * quotient->ring->width;
}

static bw_status fill_table(window_table *table, const bwi_quotient *quotient, bw_context *context)
{
    const bwi_ring *ring = quotient->ring;
    const size_t radix = (size_t)1 << table->digit_bits;
    const size_t count = table->digits * radix;
    const double seconds = bwi_quotient_product_seconds(ring->modulus, (double)quotient->order);
    bwi_job job = bwi_job_of(context, "tabulating powers");
    if (!bwi_job_continues(&job, 0))
        return job.status;
    table->entries = bwi_ring_vector(count * quotient->order, ring);
    BWI_SCOPED(bwi_remainder_clear) bwi_remainder power = bwi_remainder_x(quotient);
    for (size_t place = 0; place < table->digits; place++) {
        bwi_ring_set_word(entry_at(table, quotient, place, 0), 1, ring);
        const bwi_ring_poly unit = {entry_at(table, quotient, place, 1),
                                    bwi_remainder_reduce(&power).length};
        for (size_t digit = 1; digit < radix; digit++) {
            const bwi_ring_poly value = bwi_remainder_reduce(&power);
            bwi_ring_copy(entry_at(table, quotient, place, digit), value.at, value.length, ring);
            bwi_remainder_multiply(&power, unit);
            BWI_TRY(
                bwi_job_advance(&job, seconds, (double)(place * radix + digit) / (double)count));
        }
    }
    return BW_OK;
}

static size_t digit_at(const mpz_t exponent, size_t place, uint32_t bits)
{
    const size_t first = place * bits;
    const mp_size_t limb = (mp_size_t)(first / FLINT_BITS);
    const bwi_u128 pair =
        (bwi_u128)mpz_getlimbn(exponent, limb + 1) << FLINT_BITS | mpz_getlimbn(exponent, limb);
    return (size_t)(pair >> first % FLINT_BITS) & (((size_t)1 << bits) - 1);
}

static void power_by_table(bwi_remainder *power, const window_table *table, const mpz_t exponent)
{
    const bwi_quotient *quotient = power->quotient;
    /* A wide table is far larger than the cache, and each digit falls somewhere else in it. */
    const size_t fetched = FLINT_MIN(quotient->order * quotient->ring->width, PREFETCH_WORDS);
    for (size_t place = 0; place < table->digits; place++) {
        const ulong *entry =
            entry_at(table, quotient, place, digit_at(exponent, place, table->digit_bits));
        for (size_t i = 0; i < fetched; i += LINE_WORDS)
            __builtin_prefetch(entry + i);
    }
    for (size_t place = 0; place < table->digits; place++) {
        const size_t digit = digit_at(exponent, place, table->digit_bits);
        const bwi_ring_poly entry = {entry_at(table, quotient, place, digit), quotient->order};
        if (place == 0)
            bwi_remainder_set(power, entry);
        else if (digit != 0)
            bwi_remainder_multiply(power, entry);
    }
}

/* ---- Cycles: a multiple of the period of the powers of x shortens any exponent. It needs the
 * primes of M, but not those of p^d - 1. ---- */

/* Both list the degrees of g's irreducible factors modulo the prime, and give the largest
 * multiplicity. */
static slong split_modulo_word(slong *degrees, const fmpz_poly_t g, const fmpz_t prime)
{
    BWI_TEMPORARY(nmod_poly, reduced, fmpz_get_ui(prime));
    BWI_TEMPORARY(nmod_poly_factor, parts);
    fmpz_poly_get_nmod_poly(reduced, g);
    nmod_poly_factor_squarefree(parts, reduced);
    slong multiplicity = 1;
    for (slong i = 0; i < parts->num; i++) {
        BWI_TEMPORARY(nmod_poly_factor, by_degree);
        nmod_poly_factor_distinct_deg(by_degree, parts->p + i, &degrees);
        degrees += by_degree->num;
        multiplicity = FLINT_MAX(multiplicity, parts->exp[i]);
    }
    return multiplicity;
}

static slong split_modulo_integer(slong *degrees, const fmpz_poly_t g, const fmpz_t prime)
{
    fmpz_mod_ctx_t field;
    fmpz_mod_ctx_init(field, prime);
    fmpz_mod_poly_t reduced;
    fmpz_mod_poly_init(reduced, field);
    fmpz_mod_poly_set_fmpz_poly(reduced, g, field);
    fmpz_mod_poly_factor_t parts;
    fmpz_mod_poly_factor_init(parts, field);
    fmpz_mod_poly_factor_squarefree(parts, reduced, field);
    slong multiplicity = 1;
    for (slong i = 0; i < parts->num; i++) {
        fmpz_mod_poly_factor_t by_degree;
        fmpz_mod_poly_factor_init(by_degree, field);
        fmpz_mod_poly_factor_distinct_deg(by_degree, parts->poly + i, &degrees, field);
        degrees += by_degree->num;
        multiplicity = FLINT_MAX(multiplicity, parts->exp[i]);
        fmpz_mod_poly_factor_clear(by_degree, field);
    }
    fmpz_mod_poly_factor_clear(parts, field);
    fmpz_mod_poly_clear(reduced, field);
    fmpz_mod_ctx_clear(field);
    return multiplicity;
}

/* The list ends with 0. */
static bool divides_any(ulong m, const slong *degrees)
{
    while (*degrees != 0 && (ulong)*degrees % m != 0)
        degrees++;
    return *degrees != 0;
}

uint64_t bwi_cycle_factors(fmpz_factor_t length, const bwi_quotient *quotient, const fmpz_t prime,
                           ulong exponent)
{
    const size_t order = quotient->order;
    const size_t width = quotient->ring->width;
    BWI_TEMPORARY(fmpz_poly, g);
    fmpz_poly_set_coeff_ui(g, (slong)order, 1);
    for (size_t i = 0; i < order; i++) {
        fmpz_set_ui_array(g->coeffs + i, quotient->rule + i * width, (slong)width);
        fmpz_neg(g->coeffs + i, g->coeffs + i);
    }
    size_t zero_roots = 0;
    while (fmpz_divisible(g->coeffs + zero_roots, prime))
        zero_roots++;
    fmpz_poly_shift_right(g, g, (slong)zero_roots);

    BWI_FREED slong *degrees = bwi_new(order + 1, sizeof *degrees);
    fmpz multiplicity = 1;
    if (zero_roots < order)
        multiplicity =
            (fmpz_abs_fits_ui(prime) ? split_modulo_word : split_modulo_integer)(degrees, g, prime);
    length->sign = 1;
    _fmpz_factor_append(length, prime, (ulong)fmpz_clog(&multiplicity, prime) + exponent - 1);
    BWI_TEMPORARY(fmpz_poly, cyclotomic);
    BWI_TEMPORARY(fmpz, value);
    for (ulong m = 1; m <= order; m++)
        if (divides_any(m, degrees)) {
            fmpz_poly_cyclotomic(cyclotomic, m);
            fmpz_poly_evaluate_fmpz(value, cyclotomic, prime);
            _fmpz_factor_append(length, value, 1);
        }
    return exponent * zero_roots;
}

/* One power x^p, then about sqrt(d) compositions, and a product for each possible degree. */
double bwi_cycle_factors_seconds(const fmpz_t prime, double order)
{
    BWI_TEMPORARY(mpz, modulus);
    fmpz_get_mpz(modulus, prime);
    const double products = (double)fmpz_bits(prime) + BWI_SPLITTING_PRODUCTS * order;
    return products * BWI_PRODUCTS_PER_MULMOD * bwi_ring_integer_product_seconds(modulus, order);
}

bw_status bwi_split_modulus(bwi_factors *factors, const mpz_t modulus, const char *work,
                            bw_context *context)
{
    BWI_TRY(bwi_factors_init(factors, modulus, BWI_FACTOR_THOROUGH, context));
    if (fmpz_is_one(factors->cofactor))
        return BW_OK;
    return BWI_FAIL(context, BW_LIMIT,
                    "%s needs the primes of the modulus, and bounded factoring cannot split a "
                    "factor of %lu bits",
                    work, (unsigned long)fmpz_bits(factors->cofactor));
}

/* x^(n + length) = x^n for every n >= start. */
typedef struct {
    mpz_t length;
    uint64_t start;
} cycle;

static void free_cycle(void *item)
{
    mpz_clear(((cycle *)item)->length);
    bwi_free(item);
}

static bw_status add_cycle(bwi_memo *cycles, const bwi_quotient *quotient, bw_context *context)
{
    BWI_SCOPED(bwi_factors_clear) bwi_factors factors;
    BWI_TRY(bwi_split_modulus(&factors, quotient->ring->modulus, "a k too large to write out",
                              context));
    const fmpz_factor_struct *primes = factors.primes;
    BWI_TEMPORARY(fmpz, length);
    BWI_TEMPORARY(fmpz, own_length);
    fmpz_one(length);
    cycle found = {.start = 0};
    for (slong i = 0; i < primes->num; i++) {
        BWI_TEMPORARY(fmpz_factor, own);
        const uint64_t start = bwi_cycle_factors(own, quotient, primes->p + i, primes->exp[i]);
        found.start = FLINT_MAX(found.start, start);
        fmpz_factor_expand(own_length, own);
        fmpz_lcm(length, length, own_length);
        BWI_TRY(
            bwi_progress(context, "bounding the period", (double)(i + 1) / (double)primes->num));
    }
    mpz_init(found.length);
    fmpz_get_mpz(found.length, length);
    bwi_memo_add(cycles, bwi_duplicate(&found, 1, sizeof found), free_cycle);
    return BW_OK;
}

/* An exponent that gives the same power as floor(k / stride): a short one, if the cycle is known.
 */
static void set_exponent(mpz_t exponent, const cycle *known, const bwi_term_index *k,
                         uint64_t stride)
{
    mpz_fdiv_q_ui(exponent, k->value, stride);
    if (known == NULL || (!k->is_power && (mpz_cmp(exponent, known->length) <= 0 ||
                                           mpz_cmp_ui(exponent, known->start) < 0)))
        return;
    mpz_mul_ui(exponent, known->length, stride);
    bwi_index_residue(exponent, k, exponent);
    mpz_fdiv_q_ui(exponent, exponent, stride);
    mpz_sub_ui(exponent, exponent, known->start);
    mpz_mod(exponent, exponent, known->length);
    mpz_add_ui(exponent, exponent, known->start);
}

/* For finding the cycle, shortening k, and the power. A prime p^e adds at most (d + e) log2(p) bits
 * to the length. */
static bwi_cost cycle_cost(const mpz_t modulus, double order, const bwi_term_index *k)
{
    BWI_LOCAL(bwi_factors, factors, modulus, BWI_FACTOR_QUICK, NULL);
    double seconds = 0;
    double bits = (double)mpz_sizeinbase(modulus, 2);
    const slong primes = factors.primes->num;
    for (slong i = 0; i < primes + !fmpz_is_one(factors.cofactor); i++) {
        const fmpz *base = i < primes ? factors.primes->p + i : factors.cofactor;
        const bwi_factor_effort effort = i < primes ? BWI_FACTOR_QUICK : BWI_FACTOR_THOROUGH;
        seconds += bwi_cycle_factors_seconds(base, order) +
                   bwi_factors_cost(fmpz_bits(base), effort).seconds;
        bits += order * (double)fmpz_bits(base);
    }
    if (k->is_power)
        seconds += (double)mpz_sizeinbase(k->exponent, 2) * BWI_SCALE_OVER_DOT *
                   bwi_gmp_seconds(bits, bits);
    const bwi_cost power = bwi_quotient_power_cost(modulus, order, bits);
    /* Compositions keep about 3 sqrt(d) polynomials. */
    return (bwi_cost){seconds + power.seconds,
                      power.bytes + 4 * pow(order, 1.5) * bwi_ring_element_bytes(modulus)};
}

/* ---- The pool ---- */

typedef struct {
    bwi_cached cached;
    mpz_t modulus;
    size_t order;
    ulong *rule;
    double product_seconds;
    bwi_memo tables; /* the oldest has no digits */
    bwi_memo cycles;
} shared_powers;

static void free_shared(void *item)
{
    shared_powers *shared = item;
    bwi_memo_clear(&shared->tables);
    bwi_memo_clear(&shared->cycles);
    mpz_clear(shared->modulus);
    bwi_free(shared->rule);
    bwi_free(shared);
}

static bool matches(const void *item, const void *key)
{
    const shared_powers *shared = item;
    const bwi_quotient *quotient = key;
    return shared->order == quotient->order &&
           mpz_cmp(shared->modulus, quotient->ring->modulus) == 0 &&
           bwi_ring_equal(shared->rule, quotient->rule, quotient->order, quotient->ring);
}

static void release(shared_powers *const *shared)
{
    bwi_cache_release(&(*shared)->cached);
}

/* The caller releases it. */
static shared_powers *find_shared(bwi_power_pool *pool, const bwi_quotient *quotient,
                                  const bw_context *context)
{
    const bwi_ring *ring = quotient->ring;
    uint64_t seed = mpz_get_ui(ring->modulus);
    for (size_t i = 0; i < quotient->order; i++)
        seed = 31 * seed + quotient->rule[i * ring->width];
    const uint64_t hash = bwi_random_next(&seed);
    shared_powers *shared = bwi_cache_find(pool, hash, matches, quotient);
    if (shared != NULL)
        return shared;
    shared = bwi_new(1, sizeof *shared);
    mpz_init_set(shared->modulus, ring->modulus);
    shared->order = quotient->order;
    shared->rule = bwi_duplicate(quotient->rule, quotient->order, ring->width * sizeof(ulong));
    shared->product_seconds = bwi_quotient_product_seconds(ring->modulus, (double)quotient->order);
    bwi_memo_add(&shared->tables, bwi_new(1, sizeof(window_table)), free_table);
    bwi_cache_add(pool, hash, &shared->cached, free_shared);
    bwi_cache_charge(pool, &shared->cached,
                     (double)shared->order * bwi_ring_element_bytes(ring->modulus), context);
    return shared;
}

/* An exponent of so many bits pays towards the next table. The one caller that finds it paid for
 * builds it, while the others go on with what there is. A table must beat halving, which would take
 * `rival` seconds. */
static bw_status improve_table(shared_powers *shared, bwi_power_pool *pool,
                               const bwi_quotient *quotient, const mpz_t exponent, double rival,
                               bw_context *context)
{
    const size_t bits = mpz_sizeinbase(exponent, 2);
    if (bits > MOST_EXPONENT_BITS || mpz_cmp_ui(exponent, 2 * shared->order) < 0)
        return BW_OK;
    window_table *table = bwi_memo_find(&shared->tables, NULL, NULL);
    const uint32_t bits_per_product = covers(table, bits) ? table->digit_bits : 1;
    const size_t longest = FLINT_MAX(table->longest, bits);
    const double entry_bytes = (double)quotient->order * bwi_ring_element_bytes(shared->modulus);
    const double room = bwi_cache_budget(context) / TABLES_PER_BUDGET - table->bytes;
    uint32_t width = covers(table, bits)
                         ? FLINT_MIN(table->digit_bits + DIGIT_BITS_STEP, MOST_DIGIT_BITS)
                         : FLINT_MAX(table->digit_bits, FIRST_DIGIT_BITS);
    const double products = (double)bits * shared->product_seconds; /* with digits of one bit */
    while (width < MOST_DIGIT_BITS && products / width > rival / 2)
        width++;
    while (width > bits_per_product && (double)entry_count(longest, width) * entry_bytes > room)
        width--;
    const double spared = FLINT_MIN(products / bits_per_product, rival) - products / width;
    if (spared <= 0)
        return BW_OK;
    const double entries = (double)entry_count(longest, width);
    if (bwi_rent_owed(&table->rent, entries * shared->product_seconds / BATCH_OUTLOOK) > 0) {
        bwi_rent_pay(&table->rent, spared);
        return BW_OK;
    }
    if (atomic_exchange(&table->has_successor, true))
        return BW_OK;
    window_table *next = bwi_new(1, sizeof *next);
    *next = (window_table){.digit_bits = width,
                           .digits = (uint32_t)((longest + width - 1) / width),
                           .longest = longest,
                           .bytes = table->bytes + entries * entry_bytes};
    const bw_status status = fill_table(next, quotient, context);
    if (status != BW_OK) {
        table->has_successor = false;
        free_table(next);
        return status;
    }
    bwi_memo_add(&shared->tables, next, free_table);
    bwi_cache_charge(pool, &shared->cached, entries * entry_bytes, context);
    return BW_OK;
}

static bw_status raise_x(bwi_remainder *power, shared_powers *shared, const mpz_t exponent,
                         bw_context *context)
{
    const size_t bits = mpz_sizeinbase(exponent, 2);
    if (mpz_cmp_ui(exponent, 2 * shared->order) < 0)
        return bwi_remainder_power_of_x(power, exponent, context);
    const window_table *table = bwi_memo_find(&shared->tables, NULL, NULL);
    if (covers(table, bits)) {
        power_by_table(power, table, exponent);
        return BW_OK;
    }
    BWI_TRY(bwi_admit(context,
                      bwi_quotient_power_cost(shared->modulus, (double)shared->order, (double)bits),
                      WORK));
    return bwi_remainder_power_of_x(power, exponent, context);
}

/* The cost of the cheaper route, and whether that goes by the cycle. */
static bool plan_route(bwi_cost *cost, const mpz_t modulus, double order, const bwi_term_index *k)
{
    const double bits = (double)mpz_sizeinbase(k->value, 2);
    *cost = bwi_quotient_power_cost(modulus, order, bits);
    if (!k->is_power &&
        bits <= fmax(BWI_CYCLE_MIN_BITS, order + (double)mpz_sizeinbase(modulus, 2)))
        return false;
    const bwi_cost by_cycle = cycle_cost(modulus, order, k);
    if (!k->is_power && by_cycle.seconds >= cost->seconds)
        return false;
    *cost = by_cycle;
    return true;
}

bwi_cost bwi_powers_cost(const mpz_t modulus, double order, const bwi_term_index *k)
{
    bwi_cost cost;
    plan_route(&cost, modulus, order, k);
    return cost;
}

/* Finds the cycle if k needs it, or would be quicker by it. */
static bw_status seek_cycle(shared_powers *shared, const bwi_quotient *quotient,
                            const bwi_term_index *k, bw_context *context)
{
    const bool is_known = bwi_memo_find(&shared->cycles, NULL, NULL) != NULL;
    if (!k->is_power && (is_known || mpz_sizeinbase(k->value, 2) <= BWI_CYCLE_MIN_BITS))
        return BW_OK;
    bwi_cost cost;
    if (!plan_route(&cost, shared->modulus, (double)shared->order, k))
        return BW_OK;
    BWI_TRY(bwi_admit(context, cost, WORK));
    if (is_known)
        return BW_OK;
    const bw_status status = add_cycle(&shared->cycles, quotient, context);
    /* A k that is written out can do without the primes of M. */
    return status == BW_LIMIT && !k->is_power ? BW_OK : status;
}

bw_status bwi_powers_of_x(bwi_remainder *power, bwi_power_pool *pool, const bwi_term_index *k,
                          uint64_t stride, bw_context *context)
{
    BWI_SCOPED(release) shared_powers *shared = find_shared(pool, power->quotient, context);
    BWI_TRY(seek_cycle(shared, power->quotient, k, context));
    BWI_TEMPORARY(mpz, exponent);
    set_exponent(exponent, bwi_memo_find(&shared->cycles, NULL, NULL), k, stride);
    BWI_TRY(improve_table(shared, pool, power->quotient, exponent, INFINITY, context));
    return raise_x(power, shared, exponent, context);
}

/* ---- One term: by a power of x, or by halving ---- */

/* Out of reach unless it beats squaring. */
static bwi_cost halving_cost(const mpz_t modulus, double order, const mpz_t exponent)
{
    enum { LEAST_ORDER = 128 };
    if (order < LEAST_ORDER)
        return BWI_OUT_OF_REACH;
    const double bits = (double)mpz_sizeinbase(exponent, 2);
    const bwi_cost cost = bwi_halving_cost(modulus, order, bits);
    return cost.seconds < bwi_quotient_power_cost(modulus, order, bits).seconds ? cost
                                                                                : BWI_OUT_OF_REACH;
}

bwi_cost bwi_powers_term_cost(const mpz_t modulus, double order, const bwi_term_index *k)
{
    bwi_cost cost;
    if (plan_route(&cost, modulus, order, k))
        return cost;
    const bwi_cost halving = halving_cost(modulus, order, k->value);
    return isfinite(halving.seconds) ? halving : cost;
}

bw_status bwi_powers_term(ulong *term, const bwi_quotient *quotient, const ulong *terms,
                          bwi_power_pool *pool, const bwi_term_index *k, uint64_t stride,
                          bw_context *context)
{
    BWI_SCOPED(release) shared_powers *shared = find_shared(pool, quotient, context);
    BWI_TRY(seek_cycle(shared, quotient, k, context));
    BWI_TEMPORARY(mpz, exponent);
    set_exponent(exponent, bwi_memo_find(&shared->cycles, NULL, NULL), k, stride);
    const bwi_cost halving = halving_cost(shared->modulus, (double)shared->order, exponent);
    BWI_TRY(improve_table(shared, pool, quotient, exponent, halving.seconds, context));
    if (isfinite(halving.seconds) &&
        !covers(bwi_memo_find(&shared->tables, NULL, NULL), mpz_sizeinbase(exponent, 2))) {
        BWI_TRY(bwi_admit(context, halving, WORK));
        return bwi_term_by_halving(term, quotient, terms, exponent, context);
    }
    BWI_SCOPED(bwi_remainder_clear) bwi_remainder power = bwi_remainder_x(quotient);
    BWI_TRY(raise_x(&power, shared, exponent, context));
    bwi_remainder_apply(term, &power, terms);
    return BW_OK;
}
