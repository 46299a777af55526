/* With L steps from a, S starts from s and E ends up to e, the walks of k moves are the coefficient
 * of x^(e - s - k a) in (1 - x^L)^k (1 - x^S) (1 - x^E) / (1 - x)^(k + 2). A lone start or end
 * cancels one power of 1 - x. With d + 1 of them left, each term of (1 - x^S) (1 - x^E) leaves a
 * series: the sum over j of (-1)^j C(k, j) C(n - j L + d, d). */
#include "board/dice.h"

#include "arith/binomial/binomial.h"

#include <flint/nmod.h>

typedef struct {
    uint64_t k, d, steps;
    bwi_i128 n;
    nmod_t prime;     /* 0 unless it divides no factor of the binomials */
    uint64_t factors; /* by which one binomial differs from the next, above and below */
    double bits, term_seconds;
} series;

/* The series with the greatest n. */
static series first_series(const bwi_dice *dice, uint64_t k)
{
    series s = {.k = k,
                .d = k - 1 + (bwi_interval_length(dice->starts) > 1) +
                     (bwi_interval_length(dice->ends) > 1),
                .steps = bwi_interval_length(dice->steps),
                .n = dice->ends.high - dice->starts.low - k * dice->steps.low};
    s.factors = FLINT_MIN(s.steps, s.d);
    s.term_seconds =
        (double)s.factors * 2 * BWI_RATE(modular_product) + 10 * BWI_RATE(integer_call);
    if (dice->prime > k && dice->prime > s.n + s.d) {
        nmod_init(&s.prime, dice->prime);
        return s;
    }
    const double n = fmax(0, (double)s.n);
    const double ratio_bits = (double)s.factors * log2(n + (double)k + 2) + FLINT_BITS;
    s.bits = bwi_binomial_bits(n, (double)s.d) + (double)k;
    s.term_seconds += 3 * bwi_gmp_seconds(s.bits + ratio_bits, ratio_bits);
    return s;
}

bwi_cost bwi_dice_cost(const bwi_dice *dice, uint64_t k)
{
    const series s = first_series(dice, k);
    const double count = exp2((double)(s.d + 1 - k));
    const double terms = 1 + fmin((double)k, fmax(0, (double)s.n) / (double)s.steps);
    /* The first term is written out, with d factors. */
    return (bwi_cost){count * (terms + (double)k / fmax(1, (double)s.factors)) * s.term_seconds,
                      s.prime.n != 0 ? 0 : s.bits + (double)k * 2 * FLINT_BITS};
}

/* Of so many integers after `low`, which is not negative. */
static void set_product(fmpz_t product, const series *s, bwi_i128 low, uint64_t count)
{
    if (s->prime.n == 0) {
        fmpz_set_uiui(product, (ulong)((low + 1) >> FLINT_BITS), (ulong)(low + 1));
        fmpz_rfac_ui(product, product, count);
        return;
    }
    ulong residue = 1;
    for (uint64_t i = 1; i <= count; i++)
        residue = nmod_mul(residue, (ulong)low + i, s->prime);
    fmpz_set_ui(product, residue);
}

static void multiply_term(fmpz_t term, const series *s, const fmpz_t above, const fmpz_t below)
{
    fmpz_mul(term, term, above);
    if (s->prime.n == 0)
        fmpz_divexact(term, term, below);
    else
        fmpz_set_ui(term, nmod_div(fmpz_fdiv_ui(term, s->prime.n), fmpz_fdiv_ui(below, s->prime.n),
                                   s->prime));
}

static bw_status add_series(fmpz_t sum, const series *s, bwi_i128 n, int sign, bwi_job *job)
{
    BWI_TEMPORARY(fmpz, term);
    BWI_TEMPORARY(fmpz, above);
    BWI_TEMPORARY(fmpz, below);
    fmpz_set_si(term, sign);
    for (uint64_t j = 0; j <= s->k && n >= 0; j++, n -= s->steps) {
        const uint64_t factors = j == 0 ? s->d : s->factors;
        set_product(above, s, n, factors);
        set_product(below, s, j == 0 ? 0 : n + s->steps + s->d - factors, factors);
        if (j > 0) {
            fmpz_mul_si(above, above, -(slong)(s->k - j + 1));
            fmpz_mul_ui(below, below, j);
        }
        multiply_term(term, s, above, below);
        fmpz_add(sum, sum, term);
        BWI_TRY(bwi_job_advance(job, s->term_seconds, job->fraction));
    }
    return BW_OK;
}

bw_status bwi_dice_count(fmpz_t count, const bwi_dice *dice, uint64_t k, bwi_job *job)
{
    const series s = first_series(dice, k);
    const bwi_i128 starts = bwi_interval_length(dice->starts);
    const bwi_i128 ends = bwi_interval_length(dice->ends);
    fmpz_zero(count);
    for (int i = 0; i <= (starts > 1); i++)
        for (int j = 0; j <= (ends > 1); j++)
            BWI_TRY(add_series(count, &s, s.n - i * starts - j * ends, i == j ? 1 : -1, job));
    return BW_OK;
}
