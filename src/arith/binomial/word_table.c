/* The table is filled in blocks. Their products come first, so that each block can then start from
 * its own first product and last inverse, on any thread. */
#include "arith/binomial/factorials.h"

enum { BLOCK_LENGTH = 1 << 16 };

/* One entry of 32 bits, with its inverse. */
#define ENTRY_SECONDS (3 * BWI_RATE(modular_product))

typedef struct {
    bwi_word_table table;
    uint64_t prime, limit;
    size_t block_count; /* block b holds the arguments above b BLOCK_LENGTH */
    uint64_t *before;   /* U where each block begins, and at the limit */
    bwi_job *job;
} filling;

static void store(const bwi_word_modulus *modulus, void *entries, uint64_t n, uint64_t value)
{
    if (modulus->reciprocal != 0)
        ((uint32_t *)entries)[n] = (uint32_t)value;
    else
        ((uint64_t *)entries)[n] = value;
}

static void multiply_block(void *data, size_t block, uint32_t worker)
{
    filling *work = data;
    if (worker == 0)
        work->job->fraction = (double)block / (double)work->block_count / 2;
    const bwi_word_modulus modulus = work->table.modulus;
    const uint64_t high = FLINT_MIN((block + 1) * BLOCK_LENGTH, work->limit);
    uint64_t product = 1;
    for (uint64_t low = block * BLOCK_LENGTH; low < high;) {
        const uint64_t room = work->prime - 1 - low % work->prime; /* before the next multiple */
        const uint64_t stop = high - low < room ? high : low + room;
        product = bwi_word_mul(product, bwi_word_range_product(low, stop, &modulus), &modulus);
        low = stop + 1;
    }
    work->before[block + 1] = product;
}

/* The products rise through the block while the inverses fall: two chains that overlap. */
static void fill_block(void *data, size_t block, uint32_t worker)
{
    filling *work = data;
    if (worker == 0)
        work->job->fraction = (1 + (double)block / (double)work->block_count) / 2;
    const bwi_word_table table = work->table;
    const uint64_t prime = work->prime;
    const uint64_t low = block * BLOCK_LENGTH;
    const uint64_t high = FLINT_MIN((block + 1) * BLOCK_LENGTH, work->limit);
    uint64_t product = work->before[block];
    uint64_t inverse = nmod_inv(work->before[block + 1], table.modulus.mod);
    uint64_t multiple_above = low - low % prime + prime;
    uint64_t multiple_below = high - high % prime;
    for (uint64_t up = low + 1, down = high; up <= high; up++, down--) {
        if (up == multiple_above)
            multiple_above += prime;
        else
            product = bwi_word_mul(product, up, &table.modulus);
        store(&table.modulus, table.products, up, product);
        store(&table.modulus, table.inverses, down, inverse);
        if (down == multiple_below)
            multiple_below -= prime;
        else
            inverse = bwi_word_mul(inverse, down, &table.modulus);
    }
}

bwi_word_table bwi_word_table_of(const bwi_prime_power *q, uint64_t limit, bwi_job *job)
{
    const size_t bytes = (limit + 1) * bwi_word_table_entry_size(&q->word);
    bwi_word_table table = {.modulus = q->word};
    table.products = bwi_buffer_reserve(&table.memory, 2 * bytes);
    table.inverses = (char *)table.products + bytes;
    store(&q->word, table.products, 0, 1);
    store(&q->word, table.inverses, 0, 1);
    const size_t blocks = (limit + BLOCK_LENGTH - 1) / BLOCK_LENGTH;
    BWI_FREED uint64_t *before = bwi_new(blocks + 1, sizeof *before);
    before[0] = 1;
    filling work = {table, q->prime_word, limit, blocks, before, job};
    const uint32_t workers = bwi_useful_workers(job->threads, (double)limit * ENTRY_SECONDS);
    bwi_job_run(job, workers, blocks, multiply_block, &work);
    for (size_t block = 0; block < blocks; block++)
        before[block + 1] = bwi_word_mul(before[block], before[block + 1], &q->word);
    bwi_job_run(job, workers, blocks, fill_block, &work);
    return table;
}

/* Lucas's theorem in its form for prime powers. By Kummer's, the exponent of p is the number of
 * carries when i and j are added in base p. */
uint64_t bwi_word_binomial(const bwi_word_table *table, const bwi_prime_power *q, uint64_t i,
                           uint64_t j)
{
    const uint64_t p = q->prime_word;
    const uint64_t power = q->power_word;
    uint64_t n = i + j;
    uint64_t value = 1;
    uint64_t carries = 0;
    uint64_t periods = 0;
    while (n >= p) {
        const uint64_t level = bwi_word_table_quotient(table, n % power, i % power, j % power);
        value = bwi_word_mul(value, level, &q->word);
        periods += n / power - i / power - j / power;
        n /= p;
        i /= p;
        j /= p;
        carries += n - i - j;
        if (carries >= q->exponent)
            return 0;
    }
    value = bwi_word_mul(value, bwi_word_table_quotient(table, n, i, j), &q->word);
    for (; carries > 0; carries--)
        value = bwi_word_mul(value, p, &q->word);
    return q->period_negates && periods % 2 == 1 ? nmod_neg(value, q->word.mod) : value;
}

static bwi_factorial_price price(const bwi_prime_power *q, bwi_demand demand, uint32_t threads)
{
    if (!bwi_power_is_word(q))
        return (bwi_factorial_price){.build = BWI_OUT_OF_REACH};
    const double entries = (double)demand.limit + 1;
    const double size = (double)bwi_word_table_entry_size(&q->word);
    const double seconds = entries * ENTRY_SECONDS * size / sizeof(uint32_t) / threads;
    return (bwi_factorial_price){{seconds, bwi_buffer_peak(2 * entries * size)},
                                 BWI_LOOKUP_SECONDS};
}

static void build(bwi_p_free_factorials *made, bwi_job *job)
{
    made->words = bwi_word_table_of(made->q, made->demand.limit, job);
}

static void get(mpz_t product, const bwi_p_free_factorials *made, uint64_t n)
{
    mpz_set_ui(product, bwi_word_table_entry(&made->words, made->words.products, n));
}

const bwi_factorial_method BWI_WORD_TABLE = {price, build, get};

/* ---- The same modulo a prime power of several words, without the inverses ---- */

static bwi_factorial_price wide_price(const bwi_prime_power *q, bwi_demand demand, uint32_t threads)
{
    (void)threads;
    if (bwi_power_is_word(q))
        return (bwi_factorial_price){.build = BWI_OUT_OF_REACH};
    const double entries = (double)demand.limit + 1;
    const double limbs = (double)mpz_size(q->power);
    const double seconds = entries * (BWI_LOOKUP_SECONDS + limbs * ENTRY_SECONDS);
    return (bwi_factorial_price){{seconds, entries * limbs * sizeof(mp_limb_t)},
                                 BWI_LOOKUP_SECONDS};
}

static void wide_build(bwi_p_free_factorials *made, bwi_job *job)
{
    const bwi_prime_power *q = made->q;
    const size_t limbs = mpz_size(q->power);
    mp_limb_t *entries = made->built = bwi_new(made->demand.limit + 1, limbs * sizeof *entries);
    BWI_TEMPORARY(mpz, product);
    mpz_set_ui(product, 1);
    const double seconds = wide_price(q, (bwi_demand){0}, 1).build.seconds;
    for (uint64_t n = 0; n <= made->demand.limit && job->status == BW_OK; n++) {
        if (n % q->prime_word != 0) {
            mpz_mul_ui(product, product, n);
            mpz_tdiv_r(product, product, q->power);
        }
        mpn_copyi(entries + n * limbs, mpz_limbs_read(product), (mp_size_t)mpz_size(product));
        (void)bwi_job_advance(job, seconds, (double)n / ((double)made->demand.limit + 1));
    }
}

static void wide_get(mpz_t product, const bwi_p_free_factorials *made, uint64_t n)
{
    const size_t limbs = mpz_size(made->q->power);
    mpz_t entry;
    mpz_set(product, mpz_roinit_n(entry, (mp_srcptr)made->built + n * limbs, (mp_size_t)limbs));
}

const bwi_factorial_method BWI_WIDE_TABLE = {wide_price, wide_build, wide_get};
