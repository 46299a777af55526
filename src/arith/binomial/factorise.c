/* A sum of binomials from its terms' prime factors, exactly or modulo any number. They need no
 * division, so a modulus need not be split.
 *
 * The primes up to a bound come from a sieve, with their exponents by Legendre's formula. The bound
 * is at least every `low`, so a larger prime can only divide top! / high!. Where top is past the
 * bound, the integers of that window are stripped of the small primes, and what is left of each is
 * a factor. So a binomial of 10^18 and 10^6 needs no prime past 10^6. */
#include "arith/binomial/binomial.h"

enum { MAX_WINDOWS = BWI_MAX_TERMS * BWI_MAX_RATIOS, WINDOW_PIECES = 32, SHORTEST_FOLD = 8 };

/* One integer sieved for primes, or stripped of its small factors. */
#define SIEVED_INTEGER_SECONDS BWI_RATE(operation)
#define STRIPPED_INTEGER_SECONDS (30 * BWI_RATE(operation))

/* What one worker has found of one part. Factors are multiplied together until a word is full, and
 * with a modulus the full words go into the residue after each task. */
typedef struct {
    bwi_word_list full;
    uint64_t filling;
    mpz_t residue;
    mpz_t divisor; /* the primes of negative exponent, which the coefficient makes good */
} share;

typedef struct {
    size_t term;
    uint64_t low, high; /* the integers above low, up to high */
    size_t first_task;
} window;

/* Term t is its coefficient, times part t, times the last part, which is common to all terms. */
typedef struct {
    const bwi_binomial_sum *sum;
    mpz_srcptr modulus; /* or NULL */
    size_t parts, share_count;
    share *shares; /* for each worker, one of each part */
    uint64_t bound, largest, sieve_span, window_span;
    bwi_word_list primes; /* up to the bound if there are windows, else up to its root */
    window windows[MAX_WINDOWS];
    size_t window_count, sieve_tasks, tasks;
    bwi_job job;
} factoring;

static void pack(share *own, const uint64_t *factors, size_t count)
{
    bwi_word_list *full = &own->full;
    full->words = bwi_reserve(full->words, &full->capacity, full->count + count, sizeof *factors);
    uint64_t *next = full->words + full->count;
    uint64_t filling = own->filling;
    for (size_t i = 0; i < count; i++) {
        const uint64_t before = filling;
        if (__builtin_mul_overflow(before, factors[i], &filling)) {
            *next++ = before;
            filling = factors[i];
        }
    }
    full->count = (size_t)(next - full->words);
    own->filling = filling;
}

/* Words are multiplied up to the length of the modulus before each division by it. */
static void fold(share *own, const mpz_t modulus)
{
    const size_t run = FLINT_MAX(mpz_size(modulus), SHORTEST_FOLD);
    BWI_TEMPORARY(mpz, product); /* its own, so that the workers write to no common cache line */
    BWI_TEMPORARY(mpz, piece);
    mpz_set(product, own->residue);
    for (size_t i = 0; i < own->full.count;) {
        mpz_set_ui(piece, 1);
        for (const size_t end = FLINT_MIN(i + run, own->full.count); i < end; i++)
            mpz_mul_ui(piece, piece, own->full.words[i]);
        mpz_mul(product, product, piece);
        mpz_tdiv_r(product, product, modulus);
    }
    mpz_set(own->residue, product);
    bwi_word_list_clear(&own->full);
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
                if (arguments[i] >= p)
                    until = FLINT_MIN(until, arguments[i] / (arguments[i] / p));
        }
    return until;
}

static void place(share *own, const uint64_t *primes, size_t count, int64_t exponent)
{
    for (; exponent > 0; exponent--)
        pack(own, primes, count);
    for (; exponent < 0; exponent++)
        for (size_t i = 0; i < count; i++)
            mpz_mul_ui(own->divisor, own->divisor, primes[i]);
}

/* For primes whose exponents are all alike. */
static void place_primes(share *own, const bwi_binomial_sum *sum, const uint64_t *primes,
                         size_t count)
{
    int64_t exponents[BWI_MAX_TERMS];
    int64_t shared = INT64_MAX;
    for (size_t t = 0; t < sum->count; t++) {
        exponents[t] = bwi_ratios_valuation(&sum->terms[t], primes[0]);
        shared = FLINT_MIN(shared, FLINT_MAX(exponents[t], 0));
    }
    for (size_t t = 0; t < sum->count; t++)
        place(&own[t], primes, count, exponents[t] - shared);
    place(&own[sum->count], primes, count, shared);
}

static void sieve_segment(share *own, const factoring *work, uint64_t low)
{
    BWI_SCOPED(bwi_word_list_clear) bwi_word_list primes = {0};
    bwi_sieve_segment(&primes, low, FLINT_MIN(low + work->sieve_span, work->bound), &work->primes);
    for (size_t first = 0, last = 0; first < primes.count; first = last) {
        const uint64_t until = same_exponents_until(work, primes.words[first]);
        while (last < primes.count && primes.words[last] <= until)
            last++;
        place_primes(own, work->sum, primes.words + first, last - first);
    }
}

static void strip_window(share *own, const factoring *work, size_t task)
{
    const window *whole = &work->windows[work->window_count - 1];
    while (whole->first_task > task)
        whole--;
    const uint64_t low = whole->low + (task - whole->first_task) * work->window_span;
    const size_t length = FLINT_MIN(work->window_span, whole->high - low);
    BWI_FREED uint64_t *rests = bwi_new(length, sizeof *rests);
    for (size_t i = 0; i < length; i++)
        rests[i] = low + 1 + i;
    for (size_t k = 0; k < work->primes.count; k++) {
        const uint64_t p = work->primes.words[k];
        for (size_t i = p - 1 - low % p; i < length; i += p)
            do
                rests[i] /= p;
            while (rests[i] % p == 0);
    }
    pack(&own[whole->term], rests, length);
}

static void run_task(void *data, size_t index, uint32_t worker)
{
    factoring *work = data;
    share *own = work->shares + worker * work->parts;
    if (worker == 0)
        work->job.fraction = (double)index / (double)work->tasks;
    if (index < work->sieve_tasks)
        sieve_segment(own, work, index * work->sieve_span);
    else
        strip_window(own, work, index);
    for (size_t part = 0; work->modulus != NULL && part < work->parts; part++)
        if (own[part].full.count > 0)
            fold(&own[part], work->modulus);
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
                return BWI_OUT_OF_REACH;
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

/* Given the sum, any modulus and the bound. `work` must be cleared even if this is cancelled. */
static bw_status factorise(factoring *work, uint32_t workers, bw_context *context)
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
    work->largest = bwi_binomial_sum_need(work->sum).largest;
    work->parts = work->sum->count + 1;
    work->share_count = work->parts * workers;
    work->shares = bwi_new(work->share_count, sizeof *work->shares);
    for (share *own = work->shares; own < work->shares + work->share_count; own++) {
        own->filling = 1;
        mpz_init_set_ui(own->residue, 1);
        mpz_init_set_ui(own->divisor, 1);
    }
    work->primes = bwi_primes_up_to(work->window_count > 0 ? work->bound : n_sqrt(work->bound));
    work->job = bwi_job_of(context, "prime factors");
    bwi_job_run(&work->job, workers, work->tasks, run_task, work);
    bwi_word_list_clear(&work->primes);
    return work->job.status;
}

static void factoring_clear(factoring *work)
{
    for (share *own = work->shares; own < work->shares + work->share_count; own++) {
        bwi_word_list_clear(&own->full);
        mpz_clears(own->residue, own->divisor, NULL);
    }
    bwi_free(work->shares);
}

/* What is left of a term's coefficient to multiply its part by. */
static void get_multiplier(mpz_t multiplier, const factoring *work, size_t term)
{
    mpz_set(multiplier, work->sum->terms[term].coefficient);
    for (size_t i = term; i < work->share_count; i += work->parts)
        mpz_divexact(multiplier, multiplier, work->shares[i].divisor);
}

/* Multiplies `value` by a product tree of a part's factors, and frees them. */
static bw_status mul_part(bwi_number *value, const factoring *work, size_t part)
{
    bwi_word_list *all = &work->shares[part].full;
    for (size_t i = part; i < work->share_count; i += work->parts) {
        share *own = &work->shares[i];
        bwi_word_list_append(all, &own->filling, 1);
        if (i > part) {
            bwi_word_list_append(all, own->full.words, own->full.count);
            bwi_word_list_clear(&own->full);
        }
    }
    BWI_LOCAL(bwi_number, product);
    BWI_TRY(bwi_number_product(&product, all->words, all->count, work->job.context));
    bwi_word_list_clear(all);
    return bwi_number_mul(value, value, &product, work->job.context);
}

static bw_status add_terms(bwi_number *total, const factoring *work, bw_context *context)
{
    BWI_LOCAL(bwi_number, negative);
    for (size_t t = 0; t < work->sum->count; t++) {
        BWI_LOCAL(bwi_number, term);
        get_multiplier(term.binary, work, t);
        bwi_number *side = mpz_sgn(term.binary) > 0 ? total : &negative;
        mpz_abs(term.binary, term.binary);
        BWI_TRY(mul_part(&term, work, t));
        BWI_TRY(bwi_number_absorb(side, &term, context));
    }
    return bwi_number_sub(total, &negative, context);
}

static void mul_part_modulo(mpz_t value, const factoring *work, size_t part)
{
    for (size_t i = part; i < work->share_count; i += work->parts) {
        mpz_mul_ui(value, value, work->shares[i].filling);
        mpz_mul(value, value, work->shares[i].residue);
        mpz_mod(value, value, work->modulus);
    }
}

bw_status bwi_binomial_sum_by_factors(bwi_number *value, const bwi_factoring_plan *plan,
                                      bw_context *context)
{
    const size_t terms = plan->sum->count;
    BWI_SCOPED(factoring_clear)
    factoring work = {.sum = plan->sum, .modulus = plan->modulus, .bound = plan->bound};
    BWI_TRY(factorise(&work, plan->workers, context));
    if (plan->modulus == NULL) {
        BWI_TRY(add_terms(value, &work, context));
        return mul_part(value, &work, terms);
    }
    BWI_TEMPORARY(mpz, term);
    for (size_t t = 0; t < terms; t++) {
        get_multiplier(term, &work, t);
        mul_part_modulo(term, &work, t);
        mpz_add(value->binary, value->binary, term);
    }
    mul_part_modulo(value->binary, &work, terms);
    return BW_OK;
}

/* Of multiplying the factors up: by a tree for each term, or folded into residues. */
static bwi_cost multiplying_cost(const bwi_binomial_sum *sum, mpz_srcptr modulus, uint32_t threads)
{
    bwi_cost trees = {0, 0};
    double bits = 0;
    for (const bwi_binomial_term *term = sum->terms; term < sum->terms + sum->count; term++) {
        bits += bwi_binomial_term_bits(term);
        if (modulus == NULL)
            trees = bwi_cost_then(trees, bwi_tree_cost(bwi_binomial_term_bits(term), threads));
    }
    if (modulus == NULL) /* a packed word is at least half full */
        return (bwi_cost){trees.seconds, trees.bytes + bits / 4};
    const double limbs = (double)mpz_size(modulus);
    const double each = BWI_RATE(integer_call) + limbs * BWI_RATE(modular_product);
    return (bwi_cost){bits / GMP_NUMB_BITS * each / threads,
                      (double)(sum->count + 4) * threads * 2 * limbs * sizeof(mp_limb_t)};
}

bwi_factoring_plan bwi_factoring_plan_of(const bwi_binomial_sum *sum, mpz_srcptr modulus,
                                         uint32_t threads)
{
    uint64_t bound = 0;
    bwi_cost sieving = choose_bound(&bound, sum, threads);
    const uint32_t workers = bwi_useful_workers(threads, sieving.seconds);
    sieving.seconds /= threads;
    const bwi_cost rest = multiplying_cost(sum, modulus, threads);
    return (bwi_factoring_plan){sum, modulus, bound, workers, bwi_cost_sum(sieving, rest)};
}
