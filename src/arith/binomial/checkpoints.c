/* Factorials modulo a large prime p in about square-root time, by shifting the samples of a
 * polynomial. Let f_s(x) = (s x + 1) (s x + 2) ... (s x + s - 1), which s samples determine. Then
 *     f_2s(x) = f_s(2x) s (2x + 1) f_s(2x + 1),
 * so s doubles at the price of extending the samples fourfold. At the final spacing they give the
 * factorial of each of its multiples, and any other is a short product away from one of those.
 * Wilson's theorem gives the factorials past p / 2 from those before. */
#include "arith/binomial/factorials.h"

enum { SHORTEST_PIECE = 1 << 12, SAMPLE_BYTES = 280 };

/* One extrapolated sample, for each bit of the prime. */
#define SAMPLE_BIT_SECONDS (12.5 * BWI_RATE(modular_product))
/* Primes up to 2^43, about 8.8e12, are served in full. */
#define MAX_REACH (UINT64_C(1) << 42)

typedef struct {
    uint64_t spacing, count;
    ulong factorials[]; /* of 0, spacing, 2 spacing, ... */
} checkpoints;

/* Lagrange's formula at the points 0 to s - 1: f(x) = x! / (x - s)! times the sum of
 * weights[i] / (x - i), which for consecutive x is the middle of one product of polynomials. */
typedef struct {
    const bwi_word_table *table;
    ulong *samples, *weights;
    uint64_t known, wanted, piece;
    bwi_job *job;
} extension;

static uint64_t falling(const bwi_word_table *table, uint64_t high, uint64_t low)
{
    return bwi_word_mul(bwi_word_table_entry(table, table->products, high),
                        bwi_word_table_entry(table, table->inverses, low), &table->modulus);
}

static void extend_piece(void *data, size_t index, uint32_t worker)
{
    extension *work = data;
    const uint64_t s = work->known;
    const uint64_t first = s + index * work->piece;
    if (worker == 0)
        work->job->fraction = (double)first / (double)work->wanted;
    const uint64_t count = FLINT_MIN(work->wanted - first, work->piece);
    const uint64_t length = count + s - 1;
    BWI_FREED ulong *reciprocals = bwi_new(2 * length + s, sizeof *reciprocals);
    ulong *sums = reciprocals + length;
    for (uint64_t i = 0; i < length; i++)
        reciprocals[i] = falling(work->table, first - s + i, first - s + i + 1);
    _nmod_poly_mul(sums, reciprocals, (slong)length, work->weights, (slong)s,
                   work->table->modulus.mod);
    for (uint64_t i = 0; i < count; i++)
        work->samples[first + i] = bwi_word_mul(
            sums[s - 1 + i], falling(work->table, first + i, first + i - s), &work->table->modulus);
}

static double sample_seconds(const bwi_word_modulus *modulus)
{
    return SAMPLE_BIT_SECONDS * (double)FLINT_BIT_COUNT(modulus->mod.n);
}

static void extend(extension *work, uint64_t known, uint64_t wanted)
{
    if (wanted <= known)
        return;
    const bwi_word_table *table = work->table;
    for (uint64_t i = 0; i < known; i++) {
        const uint64_t weight = bwi_word_mul(
            work->samples[i], bwi_word_table_quotient(table, 0, i, known - 1 - i), &table->modulus);
        work->weights[i] = (known - 1 - i) % 2 == 0 ? weight : nmod_neg(weight, table->modulus.mod);
    }
    const uint32_t threads =
        bwi_useful_workers(work->job->threads, (double)wanted * sample_seconds(&table->modulus));
    const uint64_t missing = wanted - known;
    const uint64_t share = (missing + threads - 1) / threads;
    /* A piece shorter than s costs as much as one of s, and a much longer one gains nothing. */
    work->piece = FLINT_MIN(FLINT_MAX(share, known), FLINT_MAX(4 * known, SHORTEST_PIECE));
    work->known = known;
    work->wanted = wanted;
    bwi_job_run(work->job, threads, (missing + work->piece - 1) / work->piece, extend_piece, work);
}

static uint64_t reach(const bwi_prime_power *q, bwi_demand demand)
{
    return FLINT_MIN(demand.limit, q->prime_word / 2);
}

/* In all, the doublings make about 3 s samples and the last extension reach / s. */
static double build_seconds(const bwi_prime_power *q, bwi_demand demand, uint64_t spacing)
{
    return ((double)reach(q, demand) / (double)spacing + 3 * (double)spacing) *
           sample_seconds(&q->word);
}

static double gap_seconds(uint64_t spacing)
{
    return (double)spacing / 4 * BWI_RATE(modular_product);
}

/* A power of two whose square is at most the reach. So all samples lie below p. */
static uint64_t best_spacing(const bwi_prime_power *q, bwi_demand demand)
{
    uint64_t s = 1;
    while (4 * s * s <= reach(q, demand) &&
           build_seconds(q, demand, 2 * s) + demand.calls * gap_seconds(2 * s) <
               build_seconds(q, demand, s) + demand.calls * gap_seconds(s))
        s *= 2;
    return s;
}

static bwi_factorial_price price(const bwi_prime_power *q, bwi_demand demand, uint32_t threads)
{
    if (q->exponent > 1 || !bwi_power_is_word(q) || reach(q, demand) > MAX_REACH)
        return (bwi_factorial_price){.build = BWI_OUT_OF_REACH};
    const uint64_t spacing = best_spacing(q, demand);
    const double count = (double)reach(q, demand) / (double)spacing + 1;
    const double at_once = fmin(count, 4.0 * (double)spacing * threads);
    return (bwi_factorial_price){{build_seconds(q, demand, spacing) / fmin(threads, 2),
                                  4 * count * sizeof(ulong) + at_once * SAMPLE_BYTES},
                                 BWI_LOOKUP_SECONDS + gap_seconds(spacing)};
}

static void sample(extension *work, uint64_t spacing, uint64_t count)
{
    const bwi_word_modulus *modulus = &work->table->modulus;
    ulong *f = work->samples;
    f[0] = 1;
    for (uint64_t s = 1; s < spacing; s *= 2) {
        extend(work, s, 4 * s);
        for (uint64_t x = 0; x < 2 * s; x++)
            f[x] = bwi_word_mul(bwi_word_mul(f[2 * x], f[2 * x + 1], modulus), s * (2 * x + 1),
                                modulus);
    }
    extend(work, spacing, count);
}

static void build(bwi_p_free_factorials *made, bwi_job *job)
{
    const bwi_prime_power *q = made->q;
    const uint64_t spacing = best_spacing(q, made->demand);
    const uint64_t count = reach(q, made->demand) / spacing + 1;
    const uint64_t room = FLINT_MAX(count, 2 * spacing);
    checkpoints *points = made->built = bwi_new(1, sizeof *points + (room + 1) * sizeof(ulong));
    *points = (checkpoints){spacing, count};
    ulong *factorials = points->factorials;
    BWI_FREED ulong *weights = bwi_new(spacing, sizeof *weights);
    bwi_word_table table = bwi_word_table_of(q, room - 1, job);
    if (job->status == BW_OK)
        sample(&(extension){&table, factorials + 1, weights, .job = job}, spacing, count - 1);
    bwi_buffer_clear(&table.memory);
    factorials[0] = 1;
    for (uint64_t i = 1; i < count; i++)
        factorials[i] = bwi_word_mul(bwi_word_mul(factorials[i], i * spacing, &q->word),
                                     factorials[i - 1], &q->word);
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
