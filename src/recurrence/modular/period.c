/* The least period of the whole sequence, from those of its strands modulo each prime power. */
#include <math.h>

#include "base/context.h"
#include "base/memory.h"
#include "recurrence/modular/cycle.h"
#include "recurrence/modular/order.h"

#include <flint/ulong_extras.h>

/* Terms in a row: written by one range, and compared by the next. */
typedef struct {
    const bwi_ring *ring;
    ulong *terms;
    size_t position;
} window;

static bw_status record(void *data, const mpz_t residue)
{
    window *seen = data;
    bwi_ring_set(seen->terms + seen->position++ * seen->ring->width, residue, seen->ring);
    return BW_OK;
}

/* Stops the range at the first difference. */
static bw_status compare(void *data, const mpz_t residue)
{
    window *seen = data;
    mpz_t view;
    const ulong *wanted = seen->terms + seen->position++ * seen->ring->width;
    return mpz_cmp(residue, bwi_ring_view(view, wanted, seen->ring)) == 0 ? BW_OK : BW_MISMATCH;
}

/* With n strands whose periods have the least common multiple L, a period T of the whole has
 * T / gcd(T, n) = L. So the least is n L over some divisor of n, which is found by trial. Two
 * strands are equal if they agree on twice the largest order. */
static bw_status merge_strands(mpz_t length, uint64_t preperiod, bwi_residues *residues,
                               bw_context *context)
{
    const size_t count = 2 * bwi_residues_largest_order(residues) * residues->period;
    window seen = {&residues->ring, bwi_ring_vector(count, &residues->ring), 0};
    n_factor_t primes;
    n_factor_init(&primes);
    n_factor(&primes, residues->period, 1);
    bwi_term_index k;
    bwi_index_init(&k);
    mpz_set_ui(k.value, preperiod);
    mpz_t one, shorter;
    mpz_init_set_ui(one, 1);
    mpz_init(shorter);
    bw_status status = bwi_residues_range(record, &seen, residues, &k, one, count, context);
    for (int i = 0; i < primes.num && status == BW_OK; i++) {
        for (int used = 0; used < primes.exp[i] && status == BW_OK; used++) {
            mpz_divexact_ui(shorter, length, primes.p[i]);
            mpz_add_ui(k.value, shorter, preperiod);
            seen.position = 0;
            status = bwi_residues_range(compare, &seen, residues, &k, one, count, context);
            if (status == BW_OK)
                mpz_swap(length, shorter);
        }
        if (status == BW_MISMATCH)
            status = BW_OK;
    }
    mpz_clears(one, shorter, NULL);
    bwi_index_clear(&k);
    bwi_free(seen.terms);
    return status;
}

static bw_status admit_strands(const bwi_residues *residues, const fmpz_factor_t primes,
                               bw_context *context)
{
    const double order = (double)bwi_residues_largest_order(residues);
    double strands = 0;
    for (uint64_t c = 0; c < residues->period; c++)
        strands += residues->strands[c].order > 0;
    bwi_cost total = {0, 0};
    for (slong i = 0; i < primes->num && strands > 0; i++) {
        const bwi_cost cost = bwi_period_cost(order, primes->p + i, primes->exp[i]);
        total = (bwi_cost){total.seconds + strands * cost.seconds, fmax(total.bytes, cost.bytes)};
    }
    return bwi_admit(context, total, "the period");
}

/* The pre-period comes back as an index of the whole sequence. */
static bw_status include_strands(bwi_period *whole, const bwi_residues *residues,
                                 const fmpz_factor_t primes, bw_context *context)
{
    uint64_t preperiod = 0;
    for (uint64_t c = 0; c < residues->period; c++) {
        whole->preperiod = 0;
        for (slong i = 0; i < primes->num && residues->strands[c].order > 0; i++)
            BWI_TRY(bwi_period_include(whole, &residues->strands[c], primes->p + i, primes->exp[i],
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
    bwi_period whole = {.exact = true};
    fmpz_init_set_ui(whole.length, 1);
    mpz_t length;
    mpz_init(length);
    bw_status status = BW_OK;
    if (bwi_residues_largest_order(residues) > 0)
        status = bwi_split_modulus(&factors, residues->ring.modulus, "the period", context);
    if (status == BW_OK)
        status = admit_strands(residues, factors.primes, context);
    if (status == BW_OK)
        status = include_strands(&whole, residues, factors.primes, context);
    fmpz_get_mpz(length, whole.length);
    mpz_mul_ui(length, length, residues->period);
    if (status == BW_OK && residues->period > 1)
        status = merge_strands(length, whole.preperiod, residues, context);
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
