/* Factorials modulo a large prime p in about square-root time. The products of blocks of the
 * polynomial t + 1 give the factorial of each multiple of a spacing, and any other is a short
 * product away from one of those. Wilson's theorem gives the factorials past p / 2 from those
 * before. */
#include "arith/binomial/factorials.h"
#include "arith/ring/block_products.h"

/* One extrapolated sample, for each bit of the prime. */
#define SAMPLE_BIT_SECONDS (4 * BWI_RATE(modular_product))
/* Primes up to 2^43, about 8.8e12, are served in full. */
#define MAX_REACH (UINT64_C(1) << 42)

typedef struct {
    uint64_t spacing, count;
    nmod_t prime;
    ulong factorials[]; /* of 0, spacing, 2 spacing, ... */
} checkpoints;

static uint64_t reach(const bwi_prime_power *q, bwi_demand demand)
{
    return FLINT_MIN(demand.limit, q->prime_word / 2);
}

/* In all, the doublings make about 3 s samples and the last extension reach / s. The choice of
 * s needs no finer price. */
static double build_seconds(const bwi_prime_power *q, bwi_demand demand, uint64_t spacing)
{
    return ((double)reach(q, demand) / (double)spacing + 3 * (double)spacing) * SAMPLE_BIT_SECONDS *
           (double)FLINT_BIT_COUNT(q->prime_word);
}

static double gap_seconds(uint64_t spacing)
{
    return (double)spacing / 4 * BWI_RATE(modular_product);
}

/* A power of two whose square is at most the reach. So all samples lie below p. */
static bwi_blocks best_blocks(const bwi_prime_power *q, bwi_demand demand)
{
    uint64_t s = 1;
    while (4 * s * s <= reach(q, demand) &&
           build_seconds(q, demand, 2 * s) + demand.calls * gap_seconds(2 * s) <
               build_seconds(q, demand, s) + demand.calls * gap_seconds(s))
        s *= 2;
    return (bwi_blocks){.degree = 1, .spacing = s, .count = reach(q, demand) / s};
}

static bwi_factorial_price price(const bwi_prime_power *q, bwi_demand demand, uint32_t threads)
{
    if (q->exponent > 1 || !bwi_power_is_word(q) || reach(q, demand) > MAX_REACH)
        return (bwi_factorial_price){.build = BWI_OUT_OF_REACH};
    const bwi_blocks blocks = best_blocks(q, demand);
    const double count = (double)blocks.count + 1;
    const bwi_cost kept = {count * BWI_RATE(modular_product), count * sizeof(ulong)};
    return (bwi_factorial_price){bwi_cost_sum(bwi_blocks_cost(blocks, q->prime, threads), kept),
                                 BWI_LOOKUP_SECONDS + gap_seconds(blocks.spacing)};
}

static void add_checkpoint(void *data, const ulong *block)
{
    checkpoints *points = data;
    ulong *next = points->factorials + points->count++;
    *next = nmod_mul(next[-1], *block, points->prime);
}

static void build(bwi_p_free_factorials *made, bwi_job *job)
{
    const bwi_prime_power *q = made->q;
    const bwi_blocks blocks = best_blocks(q, made->demand);
    checkpoints *points = made->built =
        bwi_new(1, sizeof *points + (blocks.count + 1) * sizeof(ulong));
    *points = (checkpoints){blocks.spacing, 1, q->word.mod};
    points->factorials[0] = 1;
    BWI_LOCAL(bwi_ring, ring, q->prime);
    bwi_block_products(add_checkpoint, points, (const ulong[]){1, 2}, blocks, &ring, job);
}

static void get(mpz_t product, const bwi_p_free_factorials *made, uint64_t n)
{
    const checkpoints *points = made->built;
    const bwi_word_modulus *modulus = &made->q->word;
    const uint64_t p = modulus->mod.n;
    if (n > p / 2) {
        /* n! (p - 1 - n)! = (-1)^(n + 1) */
        get(product, made, p - 1 - n);
        const uint64_t inverse = nmod_inv(mpz_get_ui(product), modulus->mod);
        mpz_set_ui(product, n % 2 == 1 ? inverse : p - inverse);
        return;
    }
    const uint64_t nearest =
        FLINT_MIN((n + points->spacing / 2) / points->spacing, points->count - 1);
    const uint64_t known = nearest * points->spacing;
    const uint64_t gap = known <= n
                             ? bwi_word_range_product(known, n, modulus)
                             : nmod_inv(bwi_word_range_product(n, known, modulus), modulus->mod);
    mpz_set_ui(product, bwi_word_mul(points->factorials[nearest], gap, modulus));
}

const bwi_factorial_method BWI_CHECKPOINTS = {price, build, get};
