#include "recurrence/modular/quotient.h"
#include "recurrence/tuning.h"

/* ---- Modulo q^e, by Reeds and Sloane: for e = 1, Berlekamp-Massey ---- */

/* Its leading coefficient is q^h. */
typedef struct {
    ulong *coefficients;
    size_t degree;
    ulong lead; /* h */
    /* Once it is tested at a term: it held `slack` times before, and there it missed by `unit`
     * times q^valuation. The valuation is e if it holds. */
    size_t slack;
    ulong valuation;
    mpz_t unit;
} relation;

typedef struct {
    relation *at;
    size_t count, capacity;
} relation_list;

/* For each h < e, the search knows a relation of least degree with leading coefficient q^h. When
 * one fails at a new term, the error is cancelled by a relation that failed earlier with an error
 * that divides it. Where q times the relation for h - 1 will do for h, no row is kept: so a large
 * prime, whose errors are nearly all units, costs one row whatever e is. */
typedef struct bwi_reeds_sloane {
    bwi_ring ring;
    mpz_t base;
    ulong exponent;
    bool is_prime;

    ulong *terms;
    size_t read, term_capacity;

    relation_list rows, next_rows; /* h rises from 0, and the degree falls: row 0 is the result */
    relation_list repairs;         /* valuation and slack both rise; the units are inverted */

    mpz_t factor;
    ulong *element;
    double element_seconds;
} reeds_sloane;

/* For each coefficient of a row: testing it, and repairing it. */
static double element_seconds(const mpz_t modulus)
{
    return bwi_ring_dot_seconds(modulus) + bwi_ring_scale_seconds(modulus);
}

/* Its coefficients are still 0. */
static relation *add_relation(relation_list *list, size_t degree, ulong lead, const bwi_ring *ring)
{
    relation *added = &BWI_APPEND(list->at, list->count, list->capacity);
    *added = (relation){
        .coefficients = bwi_ring_vector(degree + 1, ring), .degree = degree, .lead = lead};
    mpz_init(added->unit);
    return added;
}

static void relation_clear(relation *old)
{
    bwi_free(old->coefficients);
    mpz_clear(old->unit);
}

static void list_clear(relation_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        relation_clear(&list->at[i]);
    bwi_free(list->at);
}

static void reeds_sloane_clear(reeds_sloane *search)
{
    list_clear(&search->rows);
    list_clear(&search->next_rows);
    list_clear(&search->repairs);
    bwi_free(search->terms);
    bwi_free(search->element);
    mpz_clears(search->base, search->factor, NULL);
    bwi_ring_clear(&search->ring);
}

/* At the newest term. False if its error's unit is no unit. */
static bool test_row(mpz_t divisor, reeds_sloane *search, relation *row)
{
    const bwi_ring *ring = &search->ring;
    row->slack = search->read - row->degree;
    row->valuation = search->exponent;
    ring->kernel->dot(search->element, row->coefficients, search->terms + row->slack * ring->width,
                      row->degree + 1, ring);
    if (bwi_ring_is_zero(search->element, 1, ring))
        return true;
    row->valuation = mpz_remove(row->unit, BWI_RING_VIEW(search->element, ring), search->base);
    if (search->is_prime)
        return true;
    mpz_gcd(divisor, row->unit, search->base);
    return mpz_cmp_ui(divisor, 1) == 0;
}

/* How many repairs can cancel an error of this valuation. The last of them is the best. */
static size_t usable_repairs(const relation_list *repairs, ulong valuation)
{
    size_t count = 0;
    while (count < repairs->count && repairs->at[count].valuation <= valuation)
        count++;
    return count;
}

/* Adds `source`, times the search's factor and a power of x, so that it ends at x^top. */
static void add_multiple(relation *sum, size_t top, const relation *source, reeds_sloane *search)
{
    const bwi_ring *ring = &search->ring;
    bwi_ring_set(search->element, search->factor, ring);
    ring->kernel->add_scaled(sum->coefficients + (top - source->degree) * ring->width,
                             source->coefficients, search->element, source->degree + 1, ring);
}

/* Adds q^scale times the row to the next rows, raised to the given degree and repaired by `fix`
 * unless that is NULL. */
static void derive(reeds_sloane *search, const relation *row, ulong scale, size_t degree,
                   const relation *fix)
{
    const bwi_ring *ring = &search->ring;
    relation *derived = add_relation(&search->next_rows, degree, row->lead + scale, ring);
    if (scale == 0) {
        bwi_ring_copy(derived->coefficients + (degree - row->degree) * ring->width,
                      row->coefficients, row->degree + 1, ring);
    } else {
        mpz_pow_ui(search->factor, search->base, scale);
        add_multiple(derived, degree, row, search);
    }
    if (fix != NULL) {
        mpz_pow_ui(search->factor, search->base, row->valuation + scale - fix->valuation);
        mpz_mul(search->factor, search->factor, row->unit);
        mpz_mul(search->factor, search->factor, fix->unit);
        mpz_neg(search->factor, search->factor);
        const size_t failed_at = fix->slack + fix->degree;
        add_multiple(derived, degree - (search->read - failed_at), fix, search);
    }
}

/* The new rows for every h from this row's up to `next_lead`. Scaling it raises its error's
 * valuation, and the degree can fall only where that reaches a better repair, or e. */
static void advance_row(reeds_sloane *search, const relation *row, ulong next_lead)
{
    const relation_list *repairs = &search->repairs;
    const relation_list *next = &search->next_rows;
    for (ulong valuation = row->valuation; row->lead + (valuation - row->valuation) < next_lead;) {
        const bool holds = valuation == search->exponent;
        const size_t usable = holds ? 0 : usable_repairs(repairs, valuation);
        const relation *fix = usable > 0 ? &repairs->at[usable - 1] : NULL;
        size_t degree = row->degree;
        if (!holds) /* with no repair, only a relation too long to be tested will do */
            degree = fix == NULL ? search->read + 1 : FLINT_MAX(degree, search->read - fix->slack);
        if (next->count == 0 || degree < next->at[next->count - 1].degree)
            derive(search, row, valuation - row->valuation, degree, fix);
        if (holds)
            return;
        valuation = usable < repairs->count ? repairs->at[usable].valuation : search->exponent;
    }
}

/* Keeps an old row as a repair, in place of those it beats, or clears it. */
static void retire_row(reeds_sloane *search, relation *row)
{
    relation_list *repairs = &search->repairs;
    size_t place = usable_repairs(repairs, row->valuation);
    if (row->valuation == search->exponent ||
        (place > 0 && repairs->at[place - 1].slack >= row->slack)) {
        relation_clear(row);
        return;
    }
    if (place > 0 && repairs->at[place - 1].valuation == row->valuation)
        place--;
    size_t kept = place;
    while (kept < repairs->count && repairs->at[kept].slack <= row->slack)
        relation_clear(&repairs->at[kept++]);
    repairs->at = bwi_reserve(repairs->at, &repairs->capacity, repairs->count + 1, sizeof *row);
    memmove(repairs->at + place + 1, repairs->at + kept, (repairs->count - kept) * sizeof *row);
    repairs->count = place + 1 + (repairs->count - kept);
    mpz_invert(row->unit, row->unit, search->ring.modulus);
    repairs->at[place] = *row;
}

/* Reads the next term. False if that showed a proper divisor of q: it is then in `divisor`, and the
 * search can only be cleared. */
static bool reeds_sloane_read(mpz_t divisor, reeds_sloane *search, const mpz_t term)
{
    const bwi_ring *ring = &search->ring;
    search->terms = bwi_reserve(search->terms, &search->term_capacity, search->read + 1,
                                ring->width * sizeof(ulong));
    bwi_ring_set(search->terms + search->read * ring->width, term, ring);
    const relation_list old = search->rows;
    for (size_t i = 0; i < old.count; i++) {
        if (!test_row(divisor, search, &old.at[i]))
            return false;
        advance_row(search, &old.at[i], i + 1 < old.count ? old.at[i + 1].lead : search->exponent);
    }
    for (size_t i = 0; i < old.count; i++)
        retire_row(search, &old.at[i]);
    search->rows = search->next_rows;
    search->next_rows = (relation_list){old.at, 0, old.capacity};
    search->read++;
    return true;
}

/* ---- Modulo any M ---- */

/* The base q >= 2 is treated as a prime, whether or not it is known to be one. */
static void add_part(bwi_finder *finder, const fmpz_t base, ulong exponent, bool is_prime)
{
    finder->parts = bwi_resize(finder->parts, ++finder->part_count, sizeof *finder->parts);
    reeds_sloane *search = &finder->parts[finder->part_count - 1];
    *search = (reeds_sloane){.exponent = exponent, .is_prime = is_prime};
    mpz_inits(search->base, search->factor, NULL);
    fmpz_get_mpz(search->base, base);
    mpz_pow_ui(search->factor, search->base, exponent);
    bwi_ring_init(&search->ring, search->factor);
    search->element = bwi_ring_vector(1, &search->ring);
    search->element_seconds = element_seconds(search->factor);
    bwi_ring_set_word(add_relation(&search->rows, 0, 0, &search->ring)->coefficients, 1,
                      &search->ring);
}

bwi_finder bwi_finder_of(const bwi_ring *ring, const bwi_factors *factors)
{
    bwi_finder finder = {.ring = ring};
    for (slong i = 0; i < factors->primes->num; i++)
        add_part(&finder, factors->primes->p + i, factors->primes->exp[i], true);
    if (!fmpz_is_one(factors->cofactor))
        add_part(&finder, factors->cofactor, 1, false);
    return finder;
}

void bwi_finder_clear(bwi_finder *finder)
{
    for (size_t i = 0; i < finder->part_count; i++)
        reeds_sloane_clear(&finder->parts[i]);
    bwi_free(finder->parts);
}

/* Replaces a part by powers of coprime divisors of its base, which start again from term 0. */
static void split_part(bwi_finder *finder, size_t index, const mpz_t divisor)
{
    BWI_SCOPED(reeds_sloane_clear) reeds_sloane old = finder->parts[index];
    finder->parts[index] = finder->parts[--finder->part_count];
    BWI_TEMPORARY(fmpz_factor, halves);
    BWI_TEMPORARY(fmpz_factor, coprime);
    BWI_TEMPORARY(fmpz, half);
    fmpz_set_mpz(half, divisor);
    _fmpz_factor_append(halves, half, old.exponent);
    mpz_divexact(old.base, old.base, divisor);
    fmpz_set_mpz(half, old.base);
    _fmpz_factor_append(halves, half, old.exponent);
    halves->sign = 1;
    fmpz_factor_refine(coprime, halves);
    for (slong i = 0; i < coprime->num; i++)
        add_part(finder, coprime->p + i, coprime->exp[i], false);
}

bw_status bwi_finder_read(bwi_finder *finder, const ulong *terms, size_t count, bw_context *context)
{
    const bwi_ring *ring = finder->ring;
    bwi_job job = bwi_job_of(context, "finding a recurrence");
    BWI_TEMPORARY(mpz, divisor);
    for (size_t i = 0; i < finder->part_count; i++)
        while (finder->parts[i].read < count) {
            reeds_sloane *part = &finder->parts[i];
            const double row_seconds =
                BWI_ROW_SECONDS + (double)part->rows.at[0].degree * part->element_seconds;
            const double done = (double)i + (double)part->read / (double)count;
            BWI_TRY(bwi_job_advance(&job, (double)part->rows.count * row_seconds,
                                    done / (double)finder->part_count));
            if (!reeds_sloane_read(divisor, part,
                                   BWI_RING_VIEW(terms + part->read * ring->width, ring)))
                split_part(finder, i, divisor);
        }
    return BW_OK;
}

size_t bwi_finder_order(const bwi_finder *finder)
{
    size_t order = 0;
    for (size_t i = 0; i < finder->part_count; i++)
        order = FLINT_MAX(order, finder->parts[i].rows.at[0].degree);
    return order;
}

/* By the Chinese remainder theorem, with each part's polynomial times a power of x. */
ulong *bwi_finder_polynomial(const bwi_finder *finder)
{
    const bwi_ring *ring = finder->ring;
    const size_t order = bwi_finder_order(finder);
    ulong *f = bwi_ring_vector(order + 1, ring);
    BWI_TEMPORARY(mpz, weight);
    BWI_TEMPORARY(mpz, sum);
    for (size_t i = 0; i < finder->part_count; i++) {
        const bwi_ring *own = &finder->parts[i].ring;
        const relation *shortest = &finder->parts[i].rows.at[0];
        mpz_divexact(weight, ring->modulus, own->modulus);
        mpz_invert(sum, weight, own->modulus);
        mpz_mul(weight, weight, sum);
        ulong *entry = f + (order - shortest->degree) * ring->width;
        for (size_t j = 0; j <= shortest->degree; j++, entry += ring->width) {
            mpz_mul(sum, weight, BWI_RING_VIEW(shortest->coefficients + j * own->width, own));
            mpz_add(sum, sum, BWI_RING_VIEW(entry, ring));
            bwi_ring_set(entry, sum, ring);
        }
    }
    return f;
}

bw_status bwi_find_rule(bwi_quotient *rule, const ulong *terms, size_t count, const bwi_ring *ring,
                        bw_context *context)
{
    BWI_LOCAL(bwi_factors, factors, ring->modulus, BWI_FACTOR_QUICK, NULL);
    BWI_SCOPED(bwi_finder_clear) bwi_finder finder = bwi_finder_of(ring, &factors);
    BWI_TRY(bwi_finder_read(&finder, terms, count, context));
    BWI_FREED ulong *f = bwi_finder_polynomial(&finder);
    *rule = bwi_quotient_of(f, bwi_finder_order(&finder), ring);
    return BW_OK;
}

/* Rows are distinct in both h and degree. How many there are depends on the sequence: small primes
 * need more of them. */
static void add_part_cost(bwi_cost *cost, const fmpz_t base, ulong exponent, double order)
{
    if (fmpz_is_one(base))
        return;
    BWI_TEMPORARY(mpz, modulus);
    fmpz_get_mpz(modulus, base);
    mpz_pow_ui(modulus, modulus, exponent);
    const double most_rows = fmin((double)exponent, order + 1);
    const double rows = 1 + (most_rows - 1) / (fmpz_cmp_ui(base, BWI_RARE_ROWS_PRIME) < 0
                                                   ? BWI_ROWS_PER_KEPT
                                                   : BWI_ROWS_PER_KEPT_RARELY);
    cost->seconds += rows * order * (2 * BWI_ROW_SECONDS + order * element_seconds(modulus));
    cost->bytes += (3 * most_rows + 4) * order * bwi_ring_element_bytes(modulus);
}

/* Factoring a word takes longer than many a whole term, and only its small primes matter here. */
bwi_cost bwi_finder_cost(const mpz_t modulus, double order)
{
    enum { SMALL_PRIMES = 16 };
    bwi_cost cost = {0, 0};
    if (!mpz_fits_ulong_p(modulus)) {
        BWI_LOCAL(bwi_factors, factors, modulus, BWI_FACTOR_QUICK, NULL);
        for (slong i = 0; i < factors.primes->num; i++)
            add_part_cost(&cost, factors.primes->p + i, factors.primes->exp[i], order);
        add_part_cost(&cost, factors.cofactor, 1, order);
        return cost;
    }
    BWI_TEMPORARY(fmpz, rest);
    fmpz_set_mpz(rest, modulus);
    for (fmpz i = 0, prime = 2; i < SMALL_PRIMES; i++, prime = (fmpz)n_nextprime((ulong)prime, 1))
        if (fmpz_divisible(rest, &prime))
            add_part_cost(&cost, &prime, (ulong)fmpz_remove(rest, rest, &prime), order);
    add_part_cost(&cost, rest, 1, order);
    return cost;
}
