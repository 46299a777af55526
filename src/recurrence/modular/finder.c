#include "recurrence/modular/finder.h"

#include <math.h>

#include "base/memory.h"
#include "recurrence/modular/pace.h"
#include "recurrence/modular/reeds_sloane.h"

/* M is the product of the parts' base^exponent, which are coprime. */
typedef struct {
    fmpz_t base;
    ulong exponent;
    bwi_reeds_sloane *search;
    size_t read;
} part;

struct bwi_finder {
    const bwi_ring *ring;
    part *parts;
    size_t part_count, part_capacity;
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
    finder->parts =
        bwi_reserve(finder->parts, &finder->part_capacity, finder->part_count + 1, sizeof(part));
    part *added = &finder->parts[finder->part_count++];
    mpz_t view;
    flint_mpz_init_set_readonly(view, base);
    *added = (part){.exponent = exponent, .search = bwi_reeds_sloane_new(view, exponent, is_prime)};
    fmpz_init_set(added->base, base);
    flint_mpz_clear_readonly(view);
}

static void clear_part(part *old)
{
    fmpz_clear(old->base);
    bwi_reeds_sloane_free(old->search);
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
        clear_part(&finder->parts[i]);
    bwi_free(finder->parts);
    bwi_free(finder);
}

/* Replaces a part by powers of coprime divisors of its base, which start again from term 0. */
static void split_part(bwi_finder *finder, size_t index, const mpz_t divisor)
{
    part old = finder->parts[index];
    finder->parts[index] = finder->parts[--finder->part_count];
    fmpz_factor_t halves, coprime;
    fmpz_factor_init(halves);
    fmpz_factor_init(coprime);
    fmpz_t half;
    fmpz_init(half);
    fmpz_set_mpz(half, divisor);
    _fmpz_factor_append(halves, half, old.exponent);
    fmpz_divexact(half, old.base, half);
    _fmpz_factor_append(halves, half, old.exponent);
    halves->sign = 1;
    fmpz_factor_refine(coprime, halves);
    for (slong i = 0; i < coprime->num; i++)
        add_part(finder, coprime->p + i, coprime->exp[i], false);
    fmpz_clear(half);
    fmpz_factor_clear(halves);
    fmpz_factor_clear(coprime);
    clear_part(&old);
}

bw_status bwi_finder_read(bwi_finder *finder, const ulong *terms, size_t count, bw_context *context)
{
    const bwi_ring *ring = finder->ring;
    bwi_pace pace = {context, "finding a recurrence", 0};
    bw_status status = BW_OK;
    mpz_t divisor, view;
    mpz_init(divisor);
    for (size_t i = 0; i < finder->part_count && status == BW_OK;) {
        part *current = &finder->parts[i];
        if (current->read >= count) {
            i++;
        } else if (bwi_reeds_sloane_read(
                       divisor, current->search,
                       bwi_ring_view(view, terms + current->read * ring->width, ring))) {
            const double done = (double)i + (double)++current->read / (double)count;
            status = bwi_pace_round(&pace, bwi_reeds_sloane_seconds(current->search),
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
        order = FLINT_MAX(order, bwi_reeds_sloane_polynomial(finder->parts[i].search).length - 1);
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
        const bwi_ring *own = bwi_reeds_sloane_ring(finder->parts[i].search);
        const bwi_ring_poly polynomial = bwi_reeds_sloane_polynomial(finder->parts[i].search);
        mpz_divexact(weight, ring->modulus, own->modulus);
        mpz_invert(sum, weight, own->modulus);
        mpz_mul(weight, weight, sum);
        ulong *entry = rule + (order - (polynomial.length - 1)) * ring->width;
        for (size_t j = 0; j + 1 < polynomial.length; j++, entry += ring->width) {
            mpz_set(sum, bwi_ring_view(view, entry, ring));
            mpz_submul(sum, weight, bwi_ring_view(view, polynomial.at + j * own->width, own));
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

bwi_cost bwi_finder_cost(const mpz_t modulus, double order)
{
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
