/* The least period of a sequence, from those of its classes modulo each prime power. */
#include <math.h>

#include <flint/ulong_extras.h>

#include "base/context.h"
#include "base/memory.h"
#include "recurrence/modular/cycle.h"
#include "recurrence/modular/finder.h"
#include "recurrence/modular/residues.h"
#include "recurrence/tuning.h"

/* ---- One class, modulo a prime power ---- */

/* If not `exact`, `length` is only a multiple of the least period. The pre-period is least. */
typedef struct {
    fmpz_t length;
    uint64_t preperiod;
    bool exact;
} known_period;

/* The shifts that fix a class's tail are the multiples of its period. So from one that is known,
 * with its primes, the period is found as the order of an element of a group is. */
typedef struct {
    bwi_quotient quotient;
    ulong *terms; /* 2 d in a row: first from index 0, then from the pre-period */
    /* Of the known multiple. A cofactor joins the list of primes, at index `unsplit`. */
    bwi_factors factors;
    slong unsplit;
    fmpz_t length;
    bool exact;
    bw_context *context;
} order_search;

/* The multiple of cycle.h. Cyclotomic values get the full effort until one resists it: after
 * that the period will hardly be exact anyway. */
static bw_status factor_multiple(bwi_factors *factors, const bwi_quotient *quotient,
                                 const fmpz_t prime, ulong exponent, bw_context *context)
{
    bwi_splitting splitting;
    bwi_splitting_init(&splitting, quotient, prime);
    bwi_factors_multiply_prime(factors, prime, splitting.repetition + exponent - 1);
    bw_status status = BW_OK;
    for (size_t m = 1; m <= splitting.order && status == BW_OK; m++)
        if (!fmpz_is_zero(splitting.values + m))
            status = bwi_factors_multiply(
                factors, splitting.values + m,
                fmpz_is_one(factors->cofactor) ? BWI_FACTOR_THOROUGH : BWI_FACTOR_QUICK, context);
    bwi_splitting_clear(&splitting);
    return status;
}

/* Term i of the sequence shifted by what `power` stands for. */
static void shifted_term(ulong *term, const order_search *search, bwi_remainder *power, size_t i)
{
    const bwi_ring *ring = &search->quotient.ring;
    const bwi_ring_poly reduced = bwi_remainder_reduce(power);
    ring->kernel->dot(term, reduced.at, search->terms + i * ring->width, reduced.length, ring);
}

static bool fixes_terms(const order_search *search, bwi_remainder *power)
{
    const bwi_ring *ring = &search->quotient.ring;
    ulong *term = bwi_ring_vector(1, ring);
    bool fixed = true;
    for (size_t i = 0; i < search->quotient.order && fixed; i++) {
        shifted_term(term, search, power, i);
        fixed = bwi_ring_equal(term, search->terms + i * ring->width, 1, ring);
    }
    bwi_free(term);
    return fixed;
}

/* Drops the first of `count` terms, and adds the next. */
static void slide(ulong *terms, size_t count, const bwi_quotient *quotient)
{
    const bwi_ring *ring = &quotient->ring;
    bwi_extend_terms(terms + count * ring->width, 1, quotient->rule, quotient->order, ring);
    bwi_ring_copy(terms, terms + ring->width, count, ring);
}

/* Slides the terms, and those a whole number of periods later, until d in a row agree. That takes
 * at most e d steps. */
static bw_status pass_preperiod(uint64_t *preperiod, order_search *search,
                                bwi_remainder *whole_periods, ulong exponent)
{
    const bwi_quotient *quotient = &search->quotient;
    const bwi_ring *ring = &quotient->ring;
    const size_t order = quotient->order;
    ulong *later = bwi_ring_vector(order + 1, ring);
    for (size_t i = 0; i < order; i++)
        shifted_term(later + i * ring->width, search, whole_periods, i);
    bw_status status = BW_OK;
    for (*preperiod = 0; status == BW_OK && !bwi_ring_equal(later, search->terms, order, ring);
         ++*preperiod) {
        slide(later, order, quotient);
        slide(search->terms, 2 * order, quotient);
        if (*preperiod >= exponent * order)
            status = BWI_FAIL(search->context, BW_MISMATCH,
                              "the sequence does not repeat where it must");
        else
            status = bwi_progress(search->context, "passing the pre-period",
                                  (double)*preperiod / (double)(exponent * order));
    }
    bwi_free(later);
    return status;
}

static bw_status raise_to(bwi_remainder *power, const fmpz_t exponent, bw_context *context)
{
    mpz_t view;
    flint_mpz_init_set_readonly(view, exponent);
    const bw_status status = bwi_remainder_raise(power, view, context);
    flint_mpz_clear_readonly(view);
    return status;
}

static void product_of_powers(fmpz_t product, const fmpz_factor_struct *powers, slong first,
                              slong end)
{
    fmpz_t power;
    fmpz_init(power);
    fmpz_one(product);
    for (slong i = first; i < end; i++) {
        fmpz_pow_ui(power, powers->p + i, powers->exp[i]);
        fmpz_mul(product, product, power);
    }
    fmpz_clear(power);
}

/* `power` is x to the part of the multiple outside the powers from `first` up to `end`. Adds their
 * share of the period, by halves. */
static bw_status narrow_down(order_search *search, bwi_remainder *power, slong first, slong end)
{
    const fmpz_factor_struct *powers = search->factors.primes;
    if (end - first == 1) {
        const fmpz *base = powers->p + first;
        for (ulong used = 0; used < powers->exp[first] && !fixes_terms(search, power); used++) {
            fmpz_mul(search->length, search->length, base);
            search->exact &= first != search->unsplit;
            if (used + 1 < powers->exp[first])
                BWI_TRY(raise_to(power, base, search->context));
        }
        return BW_OK;
    }
    if (fixes_terms(search, power))
        return BW_OK;
    /* The cofactor is far longer than any prime, so it is parted from them first. */
    const slong middle = end - 1 == search->unsplit ? end - 1 : (first + end) / 2;
    const slong bounds[] = {first, middle, end};
    fmpz_t outside;
    fmpz_init(outside);
    bwi_remainder half;
    bwi_remainder_init(&half, &search->quotient);
    bw_status status = BW_OK;
    for (size_t side = 0; side < 2 && status == BW_OK; side++) {
        product_of_powers(outside, powers, bounds[1 - side], bounds[2 - side]);
        bwi_remainder_set(&half, bwi_remainder_reduce(power));
        status = raise_to(&half, outside, search->context);
        if (status == BW_OK)
            status = narrow_down(search, &half, bounds[side], bounds[side + 1]);
    }
    bwi_remainder_clear(&half);
    fmpz_clear(outside);
    return status;
}

static bw_status search_order(uint64_t *preperiod, order_search *search, ulong exponent)
{
    fmpz_factor_struct *powers = search->factors.primes;
    search->unsplit = powers->num;
    if (!fmpz_is_one(search->factors.cofactor))
        _fmpz_factor_append(powers, search->factors.cofactor, 1);
    fmpz_t multiple;
    fmpz_init(multiple);
    product_of_powers(multiple, powers, 0, powers->num);
    mpz_t shift;
    mpz_init(shift);
    fmpz_get_mpz(shift, multiple);
    bwi_remainder power;
    bwi_remainder_init(&power, &search->quotient);
    bw_status status = bwi_remainder_power_of_x(&power, shift, search->context);
    if (status == BW_OK)
        status = pass_preperiod(preperiod, search, &power, exponent);
    mpz_set_ui(shift, 1);
    if (status == BW_OK)
        status = bwi_remainder_power_of_x(&power, shift, search->context);
    if (status == BW_OK && powers->num > 0)
        status = narrow_down(search, &power, 0, powers->num);
    bwi_remainder_clear(&power);
    mpz_clear(shift);
    fmpz_clear(multiple);
    return status;
}

/* For a class with this shortest rule, and with room for 2 `order` + 1 terms. */
static bw_status include_rule(known_period *period, order_search *search, const fmpz_t prime,
                              ulong exponent)
{
    bwi_factors_init(&search->factors);
    fmpz_init_set_ui(search->length, 1);
    uint64_t preperiod = 0;
    bw_status status =
        factor_multiple(&search->factors, &search->quotient, prime, exponent, search->context);
    if (status == BW_OK)
        status = search_order(&preperiod, search, exponent);
    fmpz_lcm(period->length, period->length, search->length);
    period->preperiod = FLINT_MAX(period->preperiod, preperiod);
    period->exact &= search->exact;
    fmpz_clear(search->length);
    bwi_factors_clear(&search->factors);
    return status;
}

static void power_of(mpz_t modulus, const fmpz_t prime, ulong exponent)
{
    fmpz_get_mpz(modulus, prime);
    mpz_pow_ui(modulus, modulus, exponent);
}

/* Makes `period` hold for this class too, modulo a prime power that divides M. There the recurrence
 * may be shorter, and then has fewer values to factor. */
static bw_status period_include(known_period *period, const bwi_residue_class *class,
                                const fmpz_t prime, ulong exponent, bw_context *context)
{
    const bwi_ring *whole = &class->quotient.ring;
    mpz_t modulus, view;
    mpz_init(modulus);
    power_of(modulus, prime, exponent);
    bwi_ring ring;
    bwi_ring_init(&ring, modulus);
    order_search search = {.terms = bwi_ring_vector(2 * class->quotient.order + 1, &ring),
                           .exact = true,
                           .context = context};
    for (size_t i = 0; i < 2 * class->quotient.order; i++)
        bwi_ring_set(search.terms + i * ring.width,
                     bwi_ring_view(view, class->terms + i * whole->width, whole), &ring);
    ulong *rule = NULL;
    size_t order = 0;
    bw_status status =
        bwi_find_rule(&rule, &order, search.terms, 2 * class->quotient.order, &ring, context);
    if (order > 0) {
        bwi_quotient_init(&search.quotient, rule, order, modulus);
        status = include_rule(period, &search, prime, exponent);
        bwi_quotient_clear(&search.quotient);
    }
    bwi_free(rule);
    bwi_free(search.terms);
    bwi_ring_clear(&ring);
    mpz_clear(modulus);
    return status;
}

static bwi_cost period_cost(double order, const fmpz_t prime, ulong exponent)
{
    mpz_t modulus;
    mpz_init(modulus);
    power_of(modulus, prime, exponent);
    const double bits = (order + (double)exponent) * (double)fmpz_bits(prime);
    const bwi_cost finding = bwi_finder_cost(modulus, order);
    const bwi_cost power = bwi_quotient_power_cost(modulus, order, bits);
    mpz_clear(modulus);
    return (bwi_cost){finding.seconds + bwi_splitting_seconds(prime, order) +
                          BWI_PERIOD_POWERS * power.seconds,
                      finding.bytes + (log2(bits) + sqrt(order)) / 4 * power.bytes};
}

/* ---- The whole sequence ---- */

/* With n classes whose periods have the least common multiple L, a period T of the whole has
 * T / gcd(T, n) = L. So the least is n L over some divisor of n, which is found by trial. Two
 * classes are equal if they agree on twice the largest order. */
static bw_status merge_classes(mpz_t length, uint64_t preperiod, bwi_residues *residues,
                               bw_context *context)
{
    const size_t count = 2 * bwi_residues_largest_order(residues) * residues->period;
    const bwi_ring *ring = &residues->ring;
    ulong *terms = bwi_ring_vector(2 * count, ring);
    ulong *shifted = terms + count * ring->width;
    n_factor_t primes;
    n_factor_init(&primes);
    n_factor(&primes, residues->period, 1);
    bwi_term_index k;
    bwi_index_init(&k);
    mpz_set_ui(k.value, preperiod);
    mpz_t one, shorter;
    mpz_init_set_ui(one, 1);
    mpz_init(shorter);
    bw_status status = bwi_residues_list(terms, residues, &k, one, count, context);
    for (int i = 0; i < primes.num; i++) {
        for (int used = 0; used < primes.exp[i] && status == BW_OK; used++) {
            mpz_divexact_ui(shorter, length, primes.p[i]);
            mpz_add_ui(k.value, shorter, preperiod);
            status = bwi_residues_list(shifted, residues, &k, one, count, context);
            if (!bwi_ring_equal(shifted, terms, count, ring))
                break;
            mpz_swap(length, shorter);
        }
    }
    mpz_clears(one, shorter, NULL);
    bwi_index_clear(&k);
    bwi_free(terms);
    return status;
}

static bw_status admit_classes(const bwi_residues *residues, const fmpz_factor_t primes,
                               bw_context *context)
{
    const double order = (double)bwi_residues_largest_order(residues);
    double classes = 0;
    for (uint64_t c = 0; c < residues->period; c++)
        classes += residues->classes[c].quotient.order > 0;
    bwi_cost total = {0, 0};
    for (slong i = 0; i < primes->num && classes > 0; i++) {
        const bwi_cost cost = period_cost(order, primes->p + i, primes->exp[i]);
        total = (bwi_cost){total.seconds + classes * cost.seconds, fmax(total.bytes, cost.bytes)};
    }
    return bwi_admit(context, total, "the period");
}

/* The pre-period comes back as an index of the whole sequence. */
static bw_status include_classes(known_period *whole, const bwi_residues *residues,
                                 const fmpz_factor_t primes, bw_context *context)
{
    uint64_t preperiod = 0;
    for (uint64_t c = 0; c < residues->period; c++) {
        whole->preperiod = 0;
        for (slong i = 0; i < primes->num && residues->classes[c].quotient.order > 0; i++)
            BWI_TRY(period_include(whole, &residues->classes[c], primes->p + i, primes->exp[i],
                                   context));
        if (whole->preperiod > 0)
            preperiod = FLINT_MAX(preperiod, (whole->preperiod - 1) * residues->period + c + 1);
    }
    whole->preperiod = preperiod;
    return BW_OK;
}

bw_status bwi_residues_period(mpz_t period, uint64_t *preperiod, bool *exact,
                              bwi_residues *residues, bw_context *context)
{
    bwi_factors factors;
    bwi_factors_init(&factors);
    known_period whole = {.exact = true};
    fmpz_init_set_ui(whole.length, 1);
    mpz_t length;
    mpz_init(length);
    bw_status status = BW_OK;
    if (bwi_residues_largest_order(residues) > 0)
        status = bwi_split_modulus(&factors, residues->ring.modulus, "the period", context);
    if (status == BW_OK)
        status = admit_classes(residues, factors.primes, context);
    if (status == BW_OK)
        status = include_classes(&whole, residues, factors.primes, context);
    fmpz_get_mpz(length, whole.length);
    mpz_mul_ui(length, length, residues->period);
    if (status == BW_OK && residues->period > 1)
        status = merge_classes(length, whole.preperiod, residues, context);
    if (status == BW_OK) {
        mpz_swap(period, length);
        *preperiod = whole.preperiod;
        *exact = whole.exact;
    }
    mpz_clear(length);
    fmpz_clear(whole.length);
    bwi_factors_clear(&factors);
    return status;
}
