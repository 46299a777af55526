/* The least period of a sequence, from those of its classes modulo each prime power. */
#include "recurrence/modular/residues.h"
#include "recurrence/tuning.h"

/* ---- One class, modulo a prime power ---- */

/* If not `exact`, `length` is only a multiple of the least period. The pre-period is least. */
typedef struct {
    mpz_ptr length;     /* of the classes, in their own indexes */
    uint64_t preperiod; /* of the whole sequence */
    bool exact;
} known_period;

/* The shifts that fix a class's tail are the multiples of its period. So from one that is known,
 * with its primes, the period is found as the order of an element of a group is. */
typedef struct {
    const bwi_quotient *quotient;
    ulong *terms; /* 2 d in a row: first from index 0, then from the pre-period */
    /* Of the known multiple. A cofactor joins the list of primes, at index `unsplit`. */
    const fmpz_factor_struct *powers;
    slong unsplit;
    known_period *period;
    bw_context *context;
} order_search;

/* The multiple that bwi_cycle_factors gives. Cyclotomic values get the full effort until one
 * resists it: after that the period will hardly be exact anyway. */
static bw_status factor_multiple(bwi_factors *factors, const bwi_quotient *quotient,
                                 const fmpz_t prime, ulong exponent, bw_context *context)
{
    BWI_TEMPORARY(fmpz_factor, multiple);
    (void)bwi_cycle_factors(multiple, quotient, prime, exponent);
    bwi_factors_multiply_prime(factors, prime, multiple->exp[0]);
    for (slong i = 1; i < multiple->num; i++) {
        const bwi_factor_effort effort =
            fmpz_is_one(factors->cofactor) ? BWI_FACTOR_THOROUGH : BWI_FACTOR_QUICK;
        BWI_TRY(bwi_factors_multiply(factors, multiple->p + i, effort, context));
    }
    return BW_OK;
}

/* Term i of the sequence shifted by what `power` stands for. */
static void shifted_term(ulong *term, const order_search *search, bwi_remainder *power, size_t i)
{
    (void)bwi_remainder_reduce(power);
    bwi_remainder_apply(term, power, search->terms + i * search->quotient->ring->width);
}

static bool fixes_terms(const order_search *search, bwi_remainder *power)
{
    const bwi_ring *ring = search->quotient->ring;
    BWI_FREED ulong *term = bwi_ring_vector(1, ring);
    for (size_t i = 0; i < search->quotient->order; i++) {
        shifted_term(term, search, power, i);
        if (!bwi_ring_equal(term, search->terms + i * ring->width, 1, ring))
            return false;
    }
    return true;
}

/* Drops the first of `count` terms, and adds the next. There is room for one more. */
static void slide(ulong *terms, size_t count, const bwi_quotient *quotient)
{
    const bwi_ring *ring = quotient->ring;
    bwi_extend_terms(terms + count * ring->width, 1, quotient);
    bwi_ring_copy(terms, terms + ring->width, count, ring);
}

static void product_of_powers(mpz_t product, const fmpz_factor_struct *powers, slong first,
                              slong end)
{
    const fmpz_factor_struct part = {
        .sign = 1, .p = powers->p + first, .exp = powers->exp + first, .num = end - first};
    BWI_TEMPORARY(fmpz, expanded);
    fmpz_factor_expand(expanded, &part);
    fmpz_get_mpz(product, expanded);
}

/* Slides the terms, and those a whole number of periods later, until d in a row agree. That takes
 * at most e d steps. */
static bw_status pass_preperiod(uint64_t *preperiod, const order_search *search, ulong exponent)
{
    const bwi_quotient *quotient = search->quotient;
    const bwi_ring *ring = quotient->ring;
    const size_t order = quotient->order;
    BWI_TEMPORARY(mpz, multiple);
    product_of_powers(multiple, search->powers, 0, search->powers->num);
    BWI_SCOPED(bwi_remainder_clear) bwi_remainder shift = bwi_remainder_x(quotient);
    BWI_TRY(bwi_remainder_power_of_x(&shift, multiple, search->context));
    BWI_FREED ulong *later = bwi_ring_vector(order + 1, ring);
    for (size_t i = 0; i < order; i++)
        shifted_term(later + i * ring->width, search, &shift, i);
    for (*preperiod = 0; !bwi_ring_equal(later, search->terms, order, ring); ++*preperiod) {
        if (*preperiod >= exponent * order)
            return BWI_FAIL(search->context, BW_MISMATCH,
                            "the sequence does not repeat where it must");
        slide(later, order, quotient);
        slide(search->terms, 2 * order, quotient);
        BWI_TRY(bwi_progress(search->context, "passing the pre-period",
                             (double)*preperiod / (double)(exponent * order)));
    }
    return BW_OK;
}

/* `power` is x to the part of the multiple outside one of its powers. Adds that one's share of the
 * period. */
static bw_status add_share(const order_search *search, bwi_remainder *power, slong index)
{
    BWI_TEMPORARY(mpz, base);
    fmpz_get_mpz(base, search->powers->p + index);
    ulong used = 0;
    while (used < search->powers->exp[index] && !fixes_terms(search, power)) {
        used++;
        if (used < search->powers->exp[index])
            BWI_TRY(bwi_remainder_raise(power, base, search->context));
    }
    mpz_pow_ui(base, base, used);
    mpz_lcm(search->period->length, search->period->length, base);
    search->period->exact &= used == 0 || index != search->unsplit;
    return BW_OK;
}

/* The same for the powers from `first` up to `end`, by halves. */
static bw_status narrow_down(const order_search *search, bwi_remainder *power, slong first,
                             slong end)
{
    if (end - first == 1)
        return add_share(search, power, first);
    if (first == end || fixes_terms(search, power))
        return BW_OK;
    /* The cofactor is far longer than any prime, so it is parted from them first. */
    const slong middle = end - 1 == search->unsplit ? end - 1 : (first + end) / 2;
    const slong bounds[] = {first, middle, end};
    BWI_TEMPORARY(mpz, outside);
    BWI_SCOPED(bwi_remainder_clear) bwi_remainder half = bwi_remainder_x(search->quotient);
    for (size_t side = 0; side < 2; side++) {
        product_of_powers(outside, search->powers, bounds[1 - side], bounds[2 - side]);
        bwi_remainder_set(&half, bwi_remainder_reduce(power));
        BWI_TRY(bwi_remainder_raise(&half, outside, search->context));
        BWI_TRY(narrow_down(search, &half, bounds[side], bounds[side + 1]));
    }
    return BW_OK;
}

/* Makes `period` hold for class c too, modulo a prime power that divides M. There the recurrence
 * may be shorter, and then has fewer values to factor. */
static bw_status include_class(known_period *period, const bwi_residues *residues, uint64_t c,
                               const fmpz_t prime, ulong exponent, bw_context *context)
{
    BWI_TEMPORARY(mpz, modulus);
    fmpz_get_mpz(modulus, prime);
    mpz_pow_ui(modulus, modulus, exponent);
    BWI_LOCAL(bwi_ring, ring, modulus);
    const bwi_residue_class *class = &residues->classes[c];
    const size_t count = 2 * class->quotient.order;
    BWI_FREED ulong *terms = bwi_ring_vector(count + 1, &ring);
    for (size_t i = 0; i < count; i++)
        bwi_ring_set(terms + i * ring.width,
                     BWI_RING_VIEW(class->terms + i * residues->ring.width, &residues->ring),
                     &ring);
    BWI_SCOPED(bwi_quotient_clear) bwi_quotient quotient = {0};
    BWI_TRY(bwi_find_rule(&quotient, terms, count, &ring, context));
    if (quotient.order == 0)
        return BW_OK;

    BWI_LOCAL(bwi_factors, factors, NULL, BWI_FACTOR_QUICK, NULL);
    BWI_TRY(factor_multiple(&factors, &quotient, prime, exponent, context));
    const order_search search = {&quotient,           terms,  factors.primes,
                                 factors.primes->num, period, context};
    if (!fmpz_is_one(factors.cofactor))
        _fmpz_factor_append(factors.primes, factors.cofactor, 1);

    uint64_t preperiod = 0;
    BWI_TRY(pass_preperiod(&preperiod, &search, exponent));
    if (preperiod > 0)
        period->preperiod =
            FLINT_MAX(period->preperiod, (preperiod - 1) * residues->period + c + 1);
    BWI_SCOPED(bwi_remainder_clear) bwi_remainder x = bwi_remainder_x(&quotient);
    return narrow_down(&search, &x, 0, factors.primes->num);
}

static bwi_cost class_cost(double order, const fmpz_t prime, ulong exponent)
{
    BWI_TEMPORARY(mpz, modulus);
    fmpz_get_mpz(modulus, prime);
    mpz_pow_ui(modulus, modulus, exponent);
    const double bits = (order + (double)exponent) * (double)fmpz_bits(prime);
    const bwi_cost finding = bwi_finder_cost(modulus, order);
    const bwi_cost power = bwi_quotient_power_cost(modulus, order, bits);
    return (bwi_cost){finding.seconds + bwi_cycle_factors_seconds(prime, order) +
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
    BWI_FREED ulong *terms = bwi_ring_vector(count, ring);
    BWI_FREED ulong *shifted = bwi_ring_vector(count, ring);
    n_factor_t primes;
    n_factor_init(&primes);
    n_factor(&primes, residues->period, 1);
    BWI_TEMPORARY(mpz, first);
    BWI_TEMPORARY(mpz, step);
    mpz_set_ui(first, preperiod);
    mpz_set_ui(step, 1);
    BWI_TRY(bwi_residues_list(terms, residues, first, step, count, context));
    for (int i = 0; i < primes.num; i++)
        for (int used = 0; used < primes.exp[i]; used++) {
            mpz_divexact_ui(first, length, primes.p[i]);
            mpz_add_ui(first, first, preperiod);
            BWI_TRY(bwi_residues_list(shifted, residues, first, step, count, context));
            if (!bwi_ring_equal(shifted, terms, count, ring))
                break;
            mpz_divexact_ui(length, length, primes.p[i]);
        }
    return BW_OK;
}

static bw_status include_classes(known_period *period, const bwi_residues *residues,
                                 bw_context *context)
{
    const double order = (double)bwi_residues_largest_order(residues);
    if (order == 0)
        return BW_OK;
    BWI_SCOPED(bwi_factors_clear) bwi_factors factors;
    BWI_TRY(bwi_split_modulus(&factors, residues->ring.modulus, "the period", context));
    const fmpz_factor_struct *primes = factors.primes;

    bwi_cost cost = {0, 0};
    for (slong i = 0; i < primes->num; i++)
        cost = bwi_cost_then(cost, class_cost(order, primes->p + i, primes->exp[i]));
    double classes = 0;
    for (uint64_t c = 0; c < residues->period; c++)
        classes += residues->classes[c].quotient.order > 0;
    BWI_TRY(bwi_admit(context, (bwi_cost){classes * cost.seconds, cost.bytes}, "the period"));

    for (uint64_t c = 0; c < residues->period; c++)
        for (slong i = 0; i < primes->num && residues->classes[c].quotient.order > 0; i++)
            BWI_TRY(include_class(period, residues, c, primes->p + i, primes->exp[i], context));
    return BW_OK;
}

bw_status bwi_residues_period(mpz_t period, uint64_t *preperiod, bool *exact,
                              bwi_residues *residues, bw_context *context)
{
    BWI_TEMPORARY(mpz, length);
    mpz_set_ui(length, 1);
    known_period known = {.length = length, .exact = true};
    BWI_TRY(include_classes(&known, residues, context));
    mpz_mul_ui(length, length, residues->period);
    if (residues->period > 1)
        BWI_TRY(merge_classes(length, known.preperiod, residues, context));
    mpz_swap(period, length);
    *preperiod = known.preperiod;
    *exact = known.exact;
    return BW_OK;
}
