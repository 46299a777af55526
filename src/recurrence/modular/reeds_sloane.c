/* For each h < e, the search knows a relation of least degree with leading coefficient q^h. When
 * one fails at a new term, the error is cancelled by a relation that failed earlier with an error
 * that divides it. Where q times the relation for h - 1 will do for h, no row is kept: so a large
 * prime, whose errors are nearly all units, costs one row whatever e is. */
#include "recurrence/modular/reeds_sloane.h"

#include <string.h>

#include "base/memory.h"
#include "recurrence/modular/tuning.h"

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

struct bwi_reeds_sloane {
    bwi_ring ring;
    mpz_t base;
    ulong exponent;
    bool is_prime;

    ulong *terms;
    size_t read, term_capacity;

    relation_list rows, next_rows; /* h rises from 0, and the degree falls */
    repair *repairs;               /* valuation and slack both rise */
    size_t repair_count, repair_capacity;

    error *errors; /* of each row, at the newest term */
    size_t error_count, error_capacity;
    mpz_t factor;
    ulong *element;
    double row_seconds;
};

static void append(relation_list *list, relation row)
{
    list->at = bwi_reserve(list->at, &list->capacity, list->count + 1, sizeof(relation));
    list->at[list->count++] = row;
}

bwi_reeds_sloane *bwi_reeds_sloane_new(const mpz_t base, ulong exponent, bool is_prime)
{
    bwi_reeds_sloane *search = bwi_new(1, sizeof(*search));
    mpz_init_set(search->base, base);
    mpz_init(search->factor);
    mpz_pow_ui(search->factor, base, exponent);
    bwi_ring_init(&search->ring, search->factor);
    search->exponent = exponent;
    search->is_prime = is_prime;
    search->element = bwi_ring_vector(1, &search->ring);
    search->row_seconds =
        bwi_ring_dot_seconds(search->factor) + bwi_ring_scale_seconds(search->factor);
    const relation one = {bwi_ring_vector(1, &search->ring), 0, 0};
    bwi_ring_set_word(one.coefficients, 1, &search->ring);
    append(&search->rows, one);
    return search;
}

static void clear_repair(repair *old)
{
    bwi_free(old->failed.coefficients);
    mpz_clear(old->unit_inverse);
}

void bwi_reeds_sloane_free(bwi_reeds_sloane *search)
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
    bwi_free(search);
}

/* False if an error's unit is no unit. */
static bool measure_errors(mpz_t divisor, bwi_reeds_sloane *search)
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
static size_t usable_repairs(const bwi_reeds_sloane *search, ulong valuation)
{
    size_t count = 0;
    while (count < search->repair_count && search->repairs[count].valuation <= valuation)
        count++;
    return count;
}

/* The next valuation at which a better repair is usable, or e. */
static ulong next_breakpoint(const bwi_reeds_sloane *search, ulong valuation)
{
    const size_t usable = usable_repairs(search, valuation);
    return usable < search->repair_count ? search->repairs[usable].valuation : search->exponent;
}

/* Adds `source`, times the search's factor and a power of x, so that it ends at x^top. */
static void add_multiple(relation *sum, size_t top, const relation *source,
                         bwi_reeds_sloane *search)
{
    const bwi_ring *ring = &search->ring;
    bwi_ring_set(search->element, search->factor, ring);
    ring->kernel->add_scaled(sum->coefficients + (top - source->degree) * ring->width,
                             source->coefficients, search->element, source->degree + 1, ring);
}

/* q^scale times the row, raised to the given degree and repaired if any repair is usable. */
static relation derive(bwi_reeds_sloane *search, size_t index, ulong scale, size_t degree,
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
static void advance_row(bwi_reeds_sloane *search, size_t index)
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
static void retire_row(bwi_reeds_sloane *search, size_t index)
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

bool bwi_reeds_sloane_read(mpz_t divisor, bwi_reeds_sloane *search, const mpz_t term)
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

const bwi_ring *bwi_reeds_sloane_ring(const bwi_reeds_sloane *search)
{
    return &search->ring;
}

bwi_ring_poly bwi_reeds_sloane_polynomial(const bwi_reeds_sloane *search)
{
    return (bwi_ring_poly){search->rows.at[0].coefficients, search->rows.at[0].degree + 1};
}

double bwi_reeds_sloane_seconds(const bwi_reeds_sloane *search)
{
    return (double)search->rows.count *
           (BWI_ROW_SECONDS + (double)search->rows.at[0].degree * search->row_seconds);
}
