/* A sum of binomials from its terms' prime factors, exactly or modulo any number. They need no
 * division, so a modulus need not be split.
 *
 * The primes up to a bound come from a sieve, with their exponents by Legendre's formula. The bound
 * is at least every `low`, so a larger prime can only divide top! / high!. Where top is past the
 * bound, the integers of that window are stripped of the small primes, and what is left of each is
 * a factor. So a binomial of 10^18 and 10^6 needs no prime past 10^6. */
#include <gmp.h>

#include <flint/ulong_extras.h>

#include "arith/binomial/sieve.h"
#include "arith/binomial/sum.h"
#include "arith/tree.h"
#include "base/job.h"
#include "base/memory.h"

enum { MAX_WINDOWS = BWI_MAX_TERMS * BWI_MAX_RATIOS, WINDOW_PIECES = 32, SHORTEST_FOLD = 8 };

/* One integer sieved for primes, or stripped of its small factors. */
#define SIEVED_INTEGER_SECONDS BWI_RATE(operation)
#define STRIPPED_INTEGER_SECONDS (30 * BWI_RATE(operation))

/* What one worker has found of one part: the factors, or with a modulus their product. */
typedef struct {
    bwi_words factors;
    mpz_t residue;
} share;

typedef struct {
    size_t term;
    uint64_t low, high; /* the integers above low, up to high */
    size_t first_task;
} window;

/* Term t is multipliers[t], a short integer, times part t, times the last part, which is common to
 * all the terms. */
typedef struct {
    const bwi_binomial_sum *sum;
    mpz_srcptr modulus; /* or NULL */
    uint32_t workers;
    share *shares; /* for each part, one from each worker */
    mpz_t multipliers[BWI_MAX_TERMS];
    pthread_mutex_t dividing;
    uint64_t bound, largest, sieve_span, window_span;
    bwi_words primes; /* up to the bound if there are windows, else up to its root */
    window windows[MAX_WINDOWS];
    size_t window_count, sieve_tasks, tasks;
    bwi_job job;
} factoring;

/* Factors multiplied together until a word is full. */
typedef struct {
    bwi_words full;
    uint64_t filling;
} packer;

static inline void pack(packer *packed, uint64_t factor)
{
    uint64_t product = 0;
    if (__builtin_mul_overflow(packed->filling, factor, &product)) {
        if (packed->full.count < packed->full.capacity)
            packed->full.words[packed->full.count++] = packed->filling;
        else
            bwi_words_append(&packed->full, &packed->filling, 1);
        product = factor;
    }
    packed->filling = product;
}

/* Words are multiplied up to the length of the modulus before each division by it. */
static void fold(mpz_t kept, const bwi_words *factors, const mpz_t modulus)
{
    const size_t run = FLINT_MAX(mpz_size(modulus), SHORTEST_FOLD);
    mpz_t product; /* its own, so that the workers write to no common cache line */
    mpz_t piece;
    mpz_init_set(product, kept);
    mpz_init(piece);
    for (size_t i = 0; i < factors->count;) {
        mpz_set_ui(piece, 1);
        for (const size_t end = FLINT_MIN(i + run, factors->count); i < end; i++)
            mpz_mul_ui(piece, piece, factors->words[i]);
        mpz_mul(product, product, piece);
        mpz_tdiv_r(product, product, modulus);
    }
    mpz_set(kept, product);
    mpz_clears(product, piece, NULL);
}

static void deliver(factoring *work, size_t part, packer *packed, uint32_t worker)
{
    if (packed->filling > 1)
        bwi_words_append(&packed->full, &packed->filling, 1);
    share *own = &work->shares[part * work->workers + worker];
    if (work->modulus == NULL)
        bwi_words_append(&own->factors, packed->full.words, packed->full.count);
    else if (packed->full.count > 0)
        fold(own->residue, &packed->full, work->modulus);
    bwi_free(packed->full.words);
}

static uint64_t same_quotient_until(uint64_t n, uint64_t p)
{
    return n < p ? UINT64_MAX : n / (n / p);
}

/* Past its root, the exponent of p in n! is n / p, which seldom changes. */
static uint64_t same_exponents_until(const factoring *work, uint64_t p)
{
    if (p <= work->largest / p)
        return p;
    uint64_t until = UINT64_MAX;
    for (const bwi_binomial_term *term = work->sum->terms;
         term < work->sum->terms + work->sum->count; term++)
        for (const bwi_factorial_ratio *q = term->ratios; q < term->ratios + term->count; q++) {
            const uint64_t arguments[] = {q->top, q->low, q->high};
            for (size_t i = 0; i < BWI_LENGTH(arguments); i++)
                until = FLINT_MIN(until, same_quotient_until(arguments[i], p));
        }
    return until;
}

static void place(factoring *work, packer *packed, size_t part, const uint64_t *primes,
                  size_t count, int64_t exponent)
{
    for (; exponent > 0; exponent--)
        for (size_t i = 0; i < count; i++)
            pack(&packed[part], primes[i]);
    for (; exponent < 0; exponent++) {
        (void)pthread_mutex_lock(&work->dividing);
        for (size_t i = 0; i < count; i++)
            mpz_divexact_ui(work->multipliers[part], work->multipliers[part], primes[i]);
        (void)pthread_mutex_unlock(&work->dividing);
    }
}

/* For primes whose exponents are all alike. */
static void place_primes(factoring *work, packer *packed, const uint64_t *primes, size_t count)
{
    const size_t terms = work->sum->count;
    int64_t exponents[BWI_MAX_TERMS];
    int64_t shared = INT64_MAX;
    for (size_t t = 0; t < terms; t++) {
        exponents[t] = bwi_ratios_valuation(&work->sum->terms[t], primes[0]);
        shared = FLINT_MIN(shared, FLINT_MAX(exponents[t], 0));
    }
    for (size_t t = 0; t < terms; t++)
        place(work, packed, t, primes, count, exponents[t] - shared);
    place(work, packed, terms, primes, count, shared);
}

static void sieve_segment(factoring *work, uint64_t low, uint32_t worker)
{
    bwi_words primes = {0};
    bwi_sieve_segment(&primes, low, FLINT_MIN(low + work->sieve_span, work->bound), &work->primes);
    packer packed[BWI_MAX_TERMS + 1];
    for (size_t part = 0; part <= work->sum->count; part++)
        packed[part] = (packer){.filling = 1};
    for (size_t first = 0, last = 0; first < primes.count; first = last) {
        const uint64_t until = same_exponents_until(work, primes.words[first]);
        while (last < primes.count && primes.words[last] <= until)
            last++;
        place_primes(work, packed, primes.words + first, last - first);
    }
    for (size_t part = 0; part <= work->sum->count; part++)
        deliver(work, part, &packed[part], worker);
    bwi_free(primes.words);
}

static void strip_window(factoring *work, const window *whole, uint64_t low, uint32_t worker)
{
    const size_t length = FLINT_MIN(work->window_span, whole->high - low);
    uint64_t *rests = bwi_new(length, sizeof *rests);
    for (size_t i = 0; i < length; i++)
        rests[i] = low + 1 + i;
    for (size_t k = 0; k < work->primes.count; k++) {
        const uint64_t p = work->primes.words[k];
        for (size_t i = p - 1 - low % p; i < length; i += p)
            do
                rests[i] /= p;
            while (rests[i] % p == 0);
    }
    packer packed = {.filling = 1};
    for (size_t i = 0; i < length; i++)
        pack(&packed, rests[i]);
    bwi_free(rests);
    deliver(work, whole->term, &packed, worker);
}

static void run_task(void *data, size_t index, uint32_t worker)
{
    factoring *work = data;
    if (worker == 0)
        work->job.fraction = (double)index / (double)work->tasks;
    if (index < work->sieve_tasks) {
        sieve_segment(work, index * work->sieve_span, worker);
        return;
    }
    const window *found = &work->windows[work->window_count - 1];
    while (found->first_task > index)
        found--;
    strip_window(work, found, found->low + (index - found->first_task) * work->window_span, worker);
}

/* A piece of a window costs a division for every prime, so it must be about as long as they are
 * many. */
static uint64_t window_span(uint64_t bound)
{
    return FLINT_MAX(bwi_sieve_span(bound), bound / WINDOW_PIECES + 1);
}

static bwi_cost cost_with_bound(const bwi_binomial_sum *sum, uint64_t bound, uint32_t threads)
{
    double stripped = 0;
    for (const bwi_binomial_term *term = sum->terms; term < sum->terms + sum->count; term++)
        for (const bwi_factorial_ratio *q = term->ratios; q < term->ratios + term->count; q++) {
            if (q->low > bound)
                return (bwi_cost){INFINITY, 0};
            stripped += q->top > bound ? (double)q->low : 0;
        }
    const double size = (double)bound + 2;
    const double primes = 3 * (stripped > 0 ? size : sqrt(size)) / log(size);
    const double span = (double)(stripped > 0 ? window_span(bound) : bwi_sieve_span(bound));
    return (bwi_cost){size * SIEVED_INTEGER_SECONDS + stripped * STRIPPED_INTEGER_SECONDS,
                      (primes + 3 * fmin(span, size) * threads) * sizeof(uint64_t)};
}

/* The best bound is one of the sum's own arguments. The seconds are those of one thread. */
static bwi_cost choose_bound(uint64_t *bound, const bwi_binomial_sum *sum, uint32_t threads)
{
    *bound = 0;
    bwi_cost best = cost_with_bound(sum, 0, threads);
    for (const bwi_binomial_term *term = sum->terms; term < sum->terms + sum->count; term++)
        for (size_t i = 0; i < 2 * term->count; i++) {
            const bwi_factorial_ratio *q = &term->ratios[i / 2];
            const uint64_t tried = i % 2 == 0 ? q->low : q->top;
            const bwi_cost cost = cost_with_bound(sum, tried, threads);
            if (cost.seconds < best.seconds) {
                best = cost;
                *bound = tried;
            }
        }
    return best;
}

static void list_tasks(factoring *work)
{
    work->sieve_span = bwi_sieve_span(work->bound);
    work->window_span = window_span(work->bound);
    work->tasks = work->sieve_tasks = (work->bound + work->sieve_span - 1) / work->sieve_span;
    for (size_t t = 0; t < work->sum->count; t++)
        for (size_t i = 0; i < work->sum->terms[t].count; i++) {
            const bwi_factorial_ratio q = work->sum->terms[t].ratios[i];
            if (q.top <= work->bound)
                continue;
            work->windows[work->window_count++] = (window){t, q.high, q.top, work->tasks};
            work->tasks += (q.top - q.high + work->window_span - 1) / work->window_span;
        }
}

/* Sets up `work`, which must be cleared even if this is cancelled. */
static bw_status factorise(factoring *work, const bwi_binomial_sum *sum, mpz_srcptr modulus,
                           bw_context *context)
{
    *work = (factoring){.sum = sum,
                        .modulus = modulus,
                        .largest = bwi_binomial_sum_need(sum).largest,
                        .job = bwi_job_of(context, "prime factors")};
    const bwi_cost cost = choose_bound(&work->bound, sum, context->threads);
    work->workers = bwi_useful_workers(context->threads, cost.seconds);
    list_tasks(work);
    work->shares = bwi_new((sum->count + 1) * work->workers, sizeof *work->shares);
    for (size_t i = 0; i < (sum->count + 1) * work->workers; i++)
        mpz_init_set_ui(work->shares[i].residue, 1);
    for (size_t t = 0; t < sum->count; t++)
        mpz_init_set(work->multipliers[t], sum->terms[t].coefficient);
    work->primes = bwi_primes_up_to(work->window_count > 0 ? work->bound : n_sqrt(work->bound));
    (void)pthread_mutex_init(&work->dividing, NULL);
    bwi_job_run(&work->job, work->workers, work->tasks, run_task, work);
    (void)pthread_mutex_destroy(&work->dividing);
    bwi_free(work->primes.words);
    return work->job.status;
}

static void drop(bwi_words *list)
{
    bwi_free(list->words);
    *list = (bwi_words){0};
}

static void factoring_clear(factoring *work)
{
    for (size_t t = 0; t < work->sum->count; t++)
        mpz_clear(work->multipliers[t]);
    for (size_t i = 0; i < (work->sum->count + 1) * work->workers; i++) {
        drop(&work->shares[i].factors);
        mpz_clear(work->shares[i].residue);
    }
    bwi_free(work->shares);
}

/* Multiplies `value` by a product tree of a part's factors, and frees them. */
static bw_status mul_part(bwi_number *value, const factoring *work, size_t part,
                          bw_context *context)
{
    share *shares = &work->shares[part * work->workers];
    bwi_words *all = &shares[0].factors;
    for (uint32_t worker = 1; worker < work->workers; worker++) {
        bwi_words_append(all, shares[worker].factors.words, shares[worker].factors.count);
        drop(&shares[worker].factors);
    }
    bwi_number product;
    bwi_number_init(&product);
    bw_status status = bwi_number_product(&product, all->words, all->count, context);
    drop(all);
    if (status == BW_OK)
        status = bwi_number_mul(value, value, &product, context);
    bwi_number_clear(&product);
    return status;
}

static bw_status add_terms(bwi_number *total, const factoring *work, bw_context *context)
{
    bwi_number negative;
    bwi_number_init(&negative);
    bw_status status = BW_OK;
    for (size_t t = 0; t < work->sum->count && status == BW_OK; t++) {
        bwi_number *side = mpz_sgn(work->multipliers[t]) > 0 ? total : &negative;
        bwi_number term;
        bwi_number_init(&term);
        mpz_abs(term.binary, work->multipliers[t]);
        status = mul_part(&term, work, t, context);
        if (status == BW_OK && side->limbs == NULL && mpz_sgn(side->binary) == 0)
            bwi_number_swap(side, &term);
        else if (status == BW_OK)
            status = bwi_number_add(side, side, &term, context);
        bwi_number_clear(&term);
    }
    if (status == BW_OK)
        status = bwi_number_sub(total, total, &negative, context);
    bwi_number_clear(&negative);
    return status;
}

bw_status bwi_binomial_sum_exact(bwi_number *value, const bwi_binomial_sum *sum,
                                 bw_context *context)
{
    factoring work;
    bw_status status = factorise(&work, sum, NULL, context);
    if (status == BW_OK)
        status = add_terms(value, &work, context);
    if (status == BW_OK)
        status = mul_part(value, &work, sum->count, context);
    factoring_clear(&work);
    return status;
}

bwi_cost bwi_binomial_sum_exact_cost(const bwi_binomial_sum *sum, uint32_t threads)
{
    bwi_cost cost = choose_bound(&(uint64_t){0}, sum, threads);
    cost.seconds /= threads;
    double tree_bytes = 0;
    for (size_t t = 0; t < sum->count; t++) {
        const double bits = bwi_binomial_term_bits(&sum->terms[t]);
        const bwi_cost tree = bwi_tree_cost(bits, threads);
        cost.seconds += tree.seconds;
        cost.bytes += bits / 4; /* a packed word is at least half full */
        tree_bytes = fmax(tree_bytes, tree.bytes);
    }
    cost.bytes += tree_bytes;
    return cost;
}

static void mul_part_modulo(mpz_t value, const factoring *work, size_t part)
{
    for (uint32_t worker = 0; worker < work->workers; worker++) {
        mpz_mul(value, value, work->shares[part * work->workers + worker].residue);
        mpz_mod(value, value, work->modulus);
    }
}

bw_status bwi_binomial_sum_residue(mpz_t residue, const bwi_binomial_sum *sum, const mpz_t modulus,
                                   bw_context *context)
{
    factoring work;
    const bw_status status = factorise(&work, sum, modulus, context);
    mpz_set_ui(residue, 0);
    for (size_t t = 0; t < sum->count; t++) {
        mul_part_modulo(work.multipliers[t], &work, t);
        mpz_add(residue, residue, work.multipliers[t]);
    }
    mul_part_modulo(residue, &work, sum->count);
    factoring_clear(&work);
    return status;
}

bwi_cost bwi_binomial_sum_residue_cost(const bwi_binomial_sum *sum, const mpz_t modulus,
                                       uint32_t threads)
{
    bwi_cost cost = choose_bound(&(uint64_t){0}, sum, threads);
    cost.seconds /= threads;
    const double limbs = (double)mpz_size(modulus);
    const double word_seconds = BWI_RATE(integer_call) + limbs * BWI_RATE(modular_product);
    for (size_t t = 0; t < sum->count; t++)
        cost.seconds +=
            bwi_binomial_term_bits(&sum->terms[t]) / GMP_NUMB_BITS * word_seconds / threads;
    cost.bytes += (double)(sum->count + 4) * threads * 2 * limbs * sizeof(mp_limb_t);
    return cost;
}
