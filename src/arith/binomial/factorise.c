/* The primes up to a bound come from a sieve, with their exponents by Legendre's formula. The bound
 * is at least every `low`, so a larger prime can only divide top! / high!. Where top is past the
 * bound, the integers of that window are stripped of the small primes, and what is left of each is
 * a factor. So a binomial of 10^18 and 10^6 needs no prime past 10^6. */
#include "arith/binomial/factorise.h"

#include <math.h>

#include <gmp.h>

#include <flint/ulong_extras.h>

#include "arith/binomial/integer.h"
#include "arith/binomial/tuning.h"
#include "base/job.h"
#include "base/memory.h"

enum { MAX_WINDOWS = BWI_MAX_TERMS * BWI_MAX_RATIOS };

typedef struct {
    size_t term;
    uint64_t low, high; /* the integers above low, up to high */
    size_t first_task;
} window;

typedef struct {
    const bwi_binomial_sum *form;
    bwi_factors_fn take;
    void *data;
    mpz_t *multipliers;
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

static void deliver(factoring *work, size_t part, packer *packed, uint32_t worker)
{
    if (packed->filling > 1)
        bwi_words_append(&packed->full, &packed->filling, 1);
    if (packed->full.count > 0)
        work->take(work->data, part, &packed->full, worker);
    bwi_free(packed->full.words);
}

int64_t bwi_ratios_valuation(const bwi_binomial_term *term, uint64_t prime)
{
    uint64_t valuation = 0;
    for (const bwi_factorial_ratio *q = term->ratios; q < term->ratios + term->count; q++)
        valuation += bwi_factorial_valuation(q->top, prime) -
                     bwi_factorial_valuation(q->low, prime) -
                     bwi_factorial_valuation(q->high, prime);
    return (int64_t)valuation;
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
    for (const bwi_binomial_term *term = work->form->terms;
         term < work->form->terms + work->form->count; term++)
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
    const size_t terms = work->form->count;
    int64_t exponents[BWI_MAX_TERMS];
    int64_t shared = INT64_MAX;
    for (size_t t = 0; t < terms; t++) {
        exponents[t] = bwi_ratios_valuation(&work->form->terms[t], primes[0]);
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
    for (size_t part = 0; part <= work->form->count; part++)
        packed[part] = (packer){.filling = 1};
    for (size_t first = 0, last = 0; first < primes.count; first = last) {
        const uint64_t until = same_exponents_until(work, primes.words[first]);
        while (last < primes.count && primes.words[last] <= until)
            last++;
        place_primes(work, packed, primes.words + first, last - first);
    }
    for (size_t part = 0; part <= work->form->count; part++)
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
    return FLINT_MAX(bwi_sieve_span(bound), bound / BWI_WINDOW_PIECES + 1);
}

static bwi_cost cost_with_bound(const bwi_binomial_sum *form, uint64_t bound, uint32_t threads)
{
    double stripped = 0;
    for (const bwi_binomial_term *term = form->terms; term < form->terms + form->count; term++)
        for (const bwi_factorial_ratio *q = term->ratios; q < term->ratios + term->count; q++) {
            if (q->low > bound)
                return (bwi_cost){INFINITY, 0};
            stripped += q->top > bound ? (double)q->low : 0;
        }
    const double size = (double)bound + 2;
    const double primes = 3 * (stripped > 0 ? size : sqrt(size)) / log(size);
    const double span = (double)(stripped > 0 ? window_span(bound) : bwi_sieve_span(bound));
    return (bwi_cost){size * BWI_SIEVED_INTEGER_SECONDS + stripped * BWI_STRIPPED_INTEGER_SECONDS,
                      (primes + 3 * fmin(span, size) * threads) * sizeof(uint64_t)};
}

/* The best bound is one of the form's own arguments. The cost is for one thread's time. */
static bwi_cost choose_bound(uint64_t *bound, const bwi_binomial_sum *form, uint32_t threads)
{
    *bound = 0;
    bwi_cost best = cost_with_bound(form, 0, threads);
    for (const bwi_binomial_term *term = form->terms; term < form->terms + form->count; term++)
        for (size_t i = 0; i < 2 * term->count; i++) {
            const bwi_factorial_ratio *q = &term->ratios[i / 2];
            const uint64_t tried = i % 2 == 0 ? q->low : q->top;
            const bwi_cost cost = cost_with_bound(form, tried, threads);
            if (cost.seconds < best.seconds) {
                best = cost;
                *bound = tried;
            }
        }
    return best;
}

bwi_cost bwi_factorise_cost(const bwi_binomial_sum *form, uint32_t threads)
{
    uint64_t bound = 0;
    bwi_cost cost = choose_bound(&bound, form, threads);
    cost.seconds /= threads;
    return cost;
}

static void list_tasks(factoring *work)
{
    work->sieve_span = bwi_sieve_span(work->bound);
    work->window_span = window_span(work->bound);
    work->tasks = work->sieve_tasks = (work->bound + work->sieve_span - 1) / work->sieve_span;
    for (size_t t = 0; t < work->form->count; t++)
        for (size_t i = 0; i < work->form->terms[t].count; i++) {
            const bwi_factorial_ratio q = work->form->terms[t].ratios[i];
            if (q.top <= work->bound)
                continue;
            work->windows[work->window_count++] = (window){t, q.high, q.top, work->tasks};
            work->tasks += (q.top - q.high + work->window_span - 1) / work->window_span;
        }
}

bw_status bwi_factorise(mpz_t *multipliers, bwi_factors_fn take, void *data,
                        const bwi_binomial_sum *form, bw_context *context)
{
    factoring work = {.form = form,
                      .take = take,
                      .data = data,
                      .multipliers = multipliers,
                      .largest = bwi_binomial_sum_need(form).largest,
                      .job = bwi_job_of(context, "prime factors")};
    const bwi_cost cost = choose_bound(&work.bound, form, context->threads);
    list_tasks(&work);
    for (size_t t = 0; t < form->count; t++)
        mpz_set(multipliers[t], form->terms[t].coefficient);
    work.primes = bwi_primes_up_to(work.window_count > 0 ? work.bound : n_sqrt(work.bound));
    (void)pthread_mutex_init(&work.dividing, NULL);
    bwi_job_run(&work.job, bwi_useful_workers(context->threads, cost.seconds), work.tasks, run_task,
                &work);
    (void)pthread_mutex_destroy(&work.dividing);
    bwi_free(work.primes.words);
    return work.job.status;
}
