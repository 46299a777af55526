#include "recurrence/modular/finder.h"

#include <math.h>
#include <string.h>

#include <flint/ulong_extras.h>

#include "base/job.h"
#include "base/memory.h"
#include "recurrence/tuning.h"

/* ---- Modulo q^e, by Reeds and Sloane: for e = 1, Berlekamp-Massey ---- */

typedef struct {
    ulong *coefficients;
    size_t degree;
    ulong lead; /* h */
} relation;

/* A relation that held `slack` times, and then missed by a unit times q^valuation. */
typedef struct {
    relation failed;
    size_t slack;
    ulong valuation;
    mpz_t unit_inverse;
} repair;

typedef struct {
    relation *at;
    size_t count, capacity;
} relation_list;

typedef struct {
    ulong valuation; /* e if the relation holds */
    mpz_t unit;
} error;

/* For each h < e, the search knows a relation of least degree with leading coefficient q^h. When
 * one fails at a new term, the error is cancelled by a relation that failed earlier with an error
 * that divides it. Where q times the relation for h - 1 will do for h, no row is kept: so a large
 * prime, whose errors are nearly all units, costs one row whatever e is. */
typedef struct {
    bwi_ring ring;
    mpz_t base;
    ulong exponent;
    bool is_prime;

    ulong *terms;
    size_t read, term_capacity;

    relation_list rows, next_rows; /* h rises from 0, and the degree falls: row 0 is the result */
    repair *repairs;               /* valuation and slack both rise */
    size_t repair_count, repair_capacity;

    error *errors; /* of each row, at the newest term */
    size_t error_count, error_capacity;
    mpz_t factor;
    ulong *element;
    double row_seconds;
} reeds_sloane;

static void append(relation_list *list, relation row)
{
    list->at = bwi_reserve(list->at, &list->capacity, list->count + 1, sizeof(relation));
    list->at[list->count++] = row;
}

/* The base q >= 2 is treated as a prime, whether or not it is known to be one. */
static void reeds_sloane_init(reeds_sloane *search, const fmpz_t base, ulong exponent,
                              bool is_prime)
{
    *search = (reeds_sloane){.exponent = exponent, .is_prime = is_prime};
    mpz_inits(search->base, search->factor, NULL);
    fmpz_get_mpz(search->base, base);
    mpz_pow_ui(search->factor, search->base, exponent);
    bwi_ring_init(&search->ring, search->factor);
    search->element = bwi_ring_vector(1, &search->ring);
    search->row_seconds =
        bwi_ring_dot_seconds(search->factor) + bwi_ring_scale_seconds(search->factor);
    const relation one = {bwi_ring_vector(1, &search->ring), 0, 0};
    bwi_ring_set_word(one.coefficients, 1, &search->ring);
    append(&search->rows, one);
}

static void clear_repair(repair *old)
{
    bwi_free(old->failed.coefficients);
    mpz_clear(old->unit_inverse);
}

static void reeds_sloane_clear(reeds_sloane *search)
{
    for (size_t i = 0; i < search->rows.count; i++)
        bwi_free(search->rows.at[i].coefficients);
    for (size_t i = 0; i < search->repair_count; i++)
        clear_repair(&search->repairs[i]);
    for (size_t i = 0; i < search->error_count; i++)
        mpz_clear(search->errors[i].unit);
    bwi_free(search->rows.at);
    bwi_free(search->next_rows.at);
    bwi_free(search->repairs);
    bwi_free(search->errors);
    bwi_free(search->terms);
    bwi_free(search->element);
    mpz_clears(search->base, search->factor, NULL);
    bwi_ring_clear(&search->ring);
}

/* False if an error's unit is no unit. */
static bool measure_errors(mpz_t divisor, reeds_sloane *search)
{
    const bwi_ring *ring = &search->ring;
    search->errors =
        bwi_reserve(search->errors, &search->error_capacity, search->rows.count, sizeof(error));
    while (search->error_count < search->rows.count)
        mpz_init(search->errors[search->error_count++].unit);
    for (size_t i = 0; i < search->rows.count; i++) {
        const relation *row = &search->rows.at[i];
        error *miss = &search->errors[i];
        ring->kernel->dot(search->element, row->coefficients,
                          search->terms + (search->read - row->degree) * ring->width,
                          row->degree + 1, ring);
        miss->valuation = search->exponent;
        if (bwi_ring_is_zero(search->element, 1, ring))
            continue;
        mpz_t view;
        miss->valuation =
            mpz_remove(miss->unit, bwi_ring_view(view, search->element, ring), search->base);
        if (!search->is_prime) {
            mpz_gcd(divisor, miss->unit, search->base);
            if (mpz_cmp_ui(divisor, 1) != 0)
                return false;
        }
    }
    return true;
}

/* How many repairs can cancel an error of this valuation. The last of them is the best. */
static size_t usable_repairs(const reeds_sloane *search, ulong valuation)
{
    size_t count = 0;
    while (count < search->repair_count && search->repairs[count].valuation <= valuation)
        count++;
    return count;
}

/* The next valuation at which a better repair is usable, or e. */
static ulong next_breakpoint(const reeds_sloane *search, ulong valuation)
{
    const size_t usable = usable_repairs(search, valuation);
    return usable < search->repair_count ? search->repairs[usable].valuation : search->exponent;
}

/* Adds `source`, times the search's factor and a power of x, so that it ends at x^top. */
static void add_multiple(relation *sum, size_t top, const relation *source, reeds_sloane *search)
{
    const bwi_ring *ring = &search->ring;
    bwi_ring_set(search->element, search->factor, ring);
    ring->kernel->add_scaled(sum->coefficients + (top - source->degree) * ring->width,
                             source->coefficients, search->element, source->degree + 1, ring);
}

/* q^scale times the row, raised to the given degree and repaired if any repair is usable. */
static relation derive(reeds_sloane *search, size_t index, ulong scale, size_t degree,
                       size_t usable)
{
    const bwi_ring *ring = &search->ring;
    const relation *row = &search->rows.at[index];
    relation derived = {bwi_ring_vector(degree + 1, ring), degree, row->lead + scale};
    if (scale == 0) {
        bwi_ring_copy(derived.coefficients + (degree - row->degree) * ring->width,
                      row->coefficients, row->degree + 1, ring);
    } else {
        mpz_pow_ui(search->factor, search->base, scale);
        add_multiple(&derived, degree, row, search);
    }
    if (usable > 0) {
        const repair *fix = &search->repairs[usable - 1];
        const error *miss = &search->errors[index];
        mpz_pow_ui(search->factor, search->base, miss->valuation + scale - fix->valuation);
        mpz_mul(search->factor, search->factor, miss->unit);
        mpz_mul(search->factor, search->factor, fix->unit_inverse);
        mpz_neg(search->factor, search->factor);
        const size_t failed_at = fix->slack + fix->failed.degree;
        add_multiple(&derived, degree - (search->read - failed_at), &fix->failed, search);
    }
    return derived;
}

/* The new rows for every h that this row stands for. Scaling it raises its error's valuation, and
 * the degree can fall only where that reaches a better repair, or e. */
static void advance_row(reeds_sloane *search, size_t index)
{
    const relation *row = &search->rows.at[index];
    const ulong next_lead = index + 1 < search->rows.count ? row[1].lead : search->exponent;
    const ulong own = search->errors[index].valuation;
    relation_list *next = &search->next_rows;
    for (ulong valuation = own; row->lead + (valuation - own) < next_lead;) {
        const bool holds = valuation == search->exponent;
        const size_t usable = holds ? 0 : usable_repairs(search, valuation);
        size_t degree = row->degree;
        if (!holds) /* with no repair, only a relation too long to be tested will do */
            degree = usable == 0
                         ? search->read + 1
                         : FLINT_MAX(degree, search->read - search->repairs[usable - 1].slack);
        if (next->count == 0 || degree < next->at[next->count - 1].degree)
            append(next, derive(search, index, valuation - own, degree, usable));
        if (holds)
            return;
        valuation = next_breakpoint(search, valuation);
    }
}

/* Keeps an old row as a repair, in place of those it beats, or frees it. */
static void retire_row(reeds_sloane *search, size_t index)
{
    const relation row = search->rows.at[index];
    const error *miss = &search->errors[index];
    const size_t slack = search->read - row.degree;
    size_t place = usable_repairs(search, miss->valuation);
    if (miss->valuation == search->exponent ||
        (place > 0 && search->repairs[place - 1].slack >= slack)) {
        bwi_free(row.coefficients);
        return;
    }
    search->repairs = bwi_reserve(search->repairs, &search->repair_capacity,
                                  search->repair_count + 1, sizeof(repair));
    repair *repairs = search->repairs;
    if (place > 0 && repairs[place - 1].valuation == miss->valuation)
        place--;
    size_t kept = place;
    while (kept < search->repair_count && repairs[kept].slack <= slack)
        clear_repair(&repairs[kept++]);
    memmove(repairs + place + 1, repairs + kept, (search->repair_count - kept) * sizeof(repair));
    search->repair_count = place + 1 + (search->repair_count - kept);
    repairs[place] = (repair){.failed = row, .slack = slack, .valuation = miss->valuation};
    mpz_init(repairs[place].unit_inverse);
    mpz_invert(repairs[place].unit_inverse, miss->unit, search->ring.modulus);
}

/* Reads the next term. False if that showed a proper divisor of q: it is then in `divisor`, and the
 * search can only be cleared. */
static bool reeds_sloane_read(mpz_t divisor, reeds_sloane *search, const mpz_t term)
{
    const bwi_ring *ring = &search->ring;
    search->terms = bwi_reserve(search->terms, &search->term_capacity, search->read + 1,
                                ring->width * sizeof(ulong));
    bwi_ring_set(search->terms + search->read * ring->width, term, ring);
    if (!measure_errors(divisor, search))
        return false;
    search->next_rows.count = 0;
    for (size_t i = 0; i < search->rows.count; i++)
        advance_row(search, i);
    for (size_t i = 0; i < search->rows.count; i++)
        retire_row(search, i);
    const relation_list old = search->rows;
    search->rows = search->next_rows;
    search->next_rows = old;
    search->read++;
    return true;
}

/* Roughly, for reading the next term. */
static double reeds_sloane_seconds(const reeds_sloane *search)
{
    return (double)search->rows.count *
           (BWI_ROW_SECONDS + (double)search->rows.at[0].degree * search->row_seconds);
}

/* ---- Modulo any M ---- */

/* M is the product of the parts' moduli, which are coprime. */
struct bwi_finder {
    const bwi_ring *ring;
    reeds_sloane *parts;
    size_t part_count;
};

void bwi_finder_factors(bwi_factors *factors, const mpz_t modulus)
{
    fmpz_t n;
    fmpz_init_set_readonly(n, modulus);
    bwi_factors_init(factors);
    bwi_factors_multiply_quickly(factors, n);
    fmpz_clear_readonly(n);
}

static void add_part(bwi_finder *finder, const fmpz_t base, ulong exponent, bool is_prime)
{
    finder->parts = bwi_resize(finder->parts, ++finder->part_count, sizeof *finder->parts);
    reeds_sloane_init(&finder->parts[finder->part_count - 1], base, exponent, is_prime);
}

bwi_finder *bwi_finder_new(const bwi_ring *ring, const bwi_factors *factors)
{
    bwi_finder *finder = bwi_new(1, sizeof(*finder));
    finder->ring = ring;
    for (slong i = 0; i < factors->primes->num; i++)
        add_part(finder, factors->primes->p + i, factors->primes->exp[i], true);
    if (!fmpz_is_one(factors->cofactor))
        add_part(finder, factors->cofactor, 1, false);
    return finder;
}

void bwi_finder_free(bwi_finder *finder)
{
    for (size_t i = 0; i < finder->part_count; i++)
        reeds_sloane_clear(&finder->parts[i]);
    bwi_free(finder->parts);
    bwi_free(finder);
}

/* Replaces a part by powers of coprime divisors of its base, which start again from term 0. */
static void split_part(bwi_finder *finder, size_t index, const mpz_t divisor)
{
    reeds_sloane old = finder->parts[index];
    finder->parts[index] = finder->parts[--finder->part_count];
    fmpz_factor_t halves, coprime;
    fmpz_factor_init(halves);
    fmpz_factor_init(coprime);
    fmpz_t half;
    fmpz_init(half);
    fmpz_set_mpz(half, divisor);
    _fmpz_factor_append(halves, half, old.exponent);
    mpz_divexact(old.base, old.base, divisor);
    fmpz_set_mpz(half, old.base);
    _fmpz_factor_append(halves, half, old.exponent);
    halves->sign = 1;
    fmpz_factor_refine(coprime, halves);
    for (slong i = 0; i < coprime->num; i++)
        add_part(finder, coprime->p + i, coprime->exp[i], false);
    fmpz_clear(half);
    fmpz_factor_clear(halves);
    fmpz_factor_clear(coprime);
    reeds_sloane_clear(&old);
}

bw_status bwi_finder_read(bwi_finder *finder, const ulong *terms, size_t count, bw_context *context)
{
    const bwi_ring *ring = finder->ring;
    bwi_job job = bwi_job_of(context, "finding a recurrence");
    bw_status status = BW_OK;
    mpz_t divisor, view;
    mpz_init(divisor);
    for (size_t i = 0; i < finder->part_count && status == BW_OK;) {
        reeds_sloane *current = &finder->parts[i];
        if (current->read >= count) {
            i++;
        } else if (reeds_sloane_read(
                       divisor, current,
                       bwi_ring_view(view, terms + current->read * ring->width, ring))) {
            const double done = (double)i + (double)current->read / (double)count;
            status = bwi_job_advance(&job, reeds_sloane_seconds(current),
                                     done / (double)finder->part_count);
        } else {
            split_part(finder, i, divisor);
        }
    }
    mpz_clear(divisor);
    return status;
}

size_t bwi_finder_order(const bwi_finder *finder)
{
    size_t order = 0;
    for (size_t i = 0; i < finder->part_count; i++)
        order = FLINT_MAX(order, finder->parts[i].rows.at[0].degree);
    return order;
}

/* By the Chinese remainder theorem, with each part's polynomial times a power of x. */
ulong *bwi_finder_rule(const bwi_finder *finder)
{
    const bwi_ring *ring = finder->ring;
    const size_t order = bwi_finder_order(finder);
    ulong *rule = bwi_ring_vector(order, ring);
    mpz_t weight, sum, view;
    mpz_inits(weight, sum, NULL);
    for (size_t i = 0; i < finder->part_count; i++) {
        const bwi_ring *own = &finder->parts[i].ring;
        const relation *shortest = &finder->parts[i].rows.at[0];
        mpz_divexact(weight, ring->modulus, own->modulus);
        mpz_invert(sum, weight, own->modulus);
        mpz_mul(weight, weight, sum);
        ulong *entry = rule + (order - shortest->degree) * ring->width;
        for (size_t j = 0; j < shortest->degree; j++, entry += ring->width) {
            mpz_set(sum, bwi_ring_view(view, entry, ring));
            mpz_submul(sum, weight,
                       bwi_ring_view(view, shortest->coefficients + j * own->width, own));
            bwi_ring_set(entry, sum, ring);
        }
    }
    mpz_clears(weight, sum, NULL);
    return rule;
}

bw_status bwi_find_rule(ulong **rule, size_t *order, const ulong *terms, size_t count,
                        const bwi_ring *ring, bw_context *context)
{
    bwi_factors factors;
    bwi_finder_factors(&factors, ring->modulus);
    bwi_finder *finder = bwi_finder_new(ring, &factors);
    const bw_status status = bwi_finder_read(finder, terms, count, context);
    if (status == BW_OK) {
        *order = bwi_finder_order(finder);
        *rule = bwi_finder_rule(finder);
    }
    bwi_finder_free(finder);
    bwi_factors_clear(&factors);
    return status;
}

/* Rows are distinct in both h and degree. How many there are depends on the sequence: small primes
 * need more of them. */
static void add_part_cost(bwi_cost *cost, const fmpz_t base, ulong exponent, double order)
{
    mpz_t modulus;
    mpz_init(modulus);
    fmpz_get_mpz(modulus, base);
    mpz_pow_ui(modulus, modulus, exponent);
    const double most_rows = fmin((double)exponent, order + 1);
    const double rows = 1 + (most_rows - 1) / (fmpz_cmp_ui(base, BWI_RARE_ROWS_PRIME) < 0
                                                   ? BWI_ROWS_PER_KEPT
                                                   : BWI_ROWS_PER_KEPT_RARELY);
    const double element = bwi_ring_dot_seconds(modulus) + bwi_ring_scale_seconds(modulus);
    cost->seconds += rows * order * (2 * BWI_ROW_SECONDS + order * element);
    cost->bytes += (3 * most_rows + 4) * order * bwi_ring_element_bytes(modulus);
    mpz_clear(modulus);
}

/* Factoring a word takes longer than many a whole term, and only its small primes matter here. */
static bwi_cost word_cost(ulong modulus, double order)
{
    enum { SMALL_PRIMES = 16 };
    bwi_cost cost = {0, 0};
    for (ulong i = 0, prime = 2; i < SMALL_PRIMES; i++, prime = n_nextprime(prime, 1))
        if (modulus % prime == 0)
            add_part_cost(&cost, &(fmpz){(slong)prime}, (ulong)n_remove(&modulus, prime), order);
    fmpz_t rest;
    fmpz_init_set_ui(rest, modulus);
    if (modulus > 1)
        add_part_cost(&cost, rest, 1, order);
    fmpz_clear(rest);
    return cost;
}

bwi_cost bwi_finder_cost(const mpz_t modulus, double order)
{
    if (mpz_fits_ulong_p(modulus))
        return word_cost(mpz_get_ui(modulus), order);
    bwi_cost cost = {0, 0};
    bwi_factors factors;
    bwi_finder_factors(&factors, modulus);
    for (slong i = 0; i < factors.primes->num; i++)
        add_part_cost(&cost, factors.primes->p + i, factors.primes->exp[i], order);
    if (!fmpz_is_one(factors.cofactor))
        add_part_cost(&cost, factors.cofactor, 1, order);
    bwi_factors_clear(&factors);
    return cost;
}
