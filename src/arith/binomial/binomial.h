/* Binomials, and sums of them. */
#ifndef BW_ARITH_BINOMIAL_BINOMIAL_H
#define BW_ARITH_BINOMIAL_BINOMIAL_H

#include "arith/binomial/factorials.h"
#include "arith/number.h"

/* ---- Binomials and products of consecutive integers, written out ---- */

/* GMP's own binomial is quadratic in k when n is more than BWI_GMP_SIEVE_RATIO times k. */
enum { BWI_GMP_BINOMIAL_FACTORS = 1000, BWI_GMP_SIEVE_RATIO = 16 };

/* Multiplies `product` by the integers above `low` up to `high`. */
void bwi_mul_range(mpz_t product, uint64_t low, uint64_t high);

/* (i + j)! / (i! j!), for i + j < 2^64. */
void bwi_binomial(mpz_t value, uint64_t i, uint64_t j);

/* Its binary logarithm to within a bit, and the time it takes. */
double bwi_binomial_bits(double i, double j);
double bwi_binomial_seconds(double i, double j);

/* The exponent of a prime in n!. */
uint64_t bwi_factorial_valuation(uint64_t n, uint64_t prime);

/* ---- Sums ----
 * Sums of products of binomials, held unevaluated. Neighbouring binomials differ by small ratios,
 * so terms that differ only by such neighbours merge into one, and few large factorials remain. */

/* A binomial of up to BWI_MAX_WRITTEN_FACTORS factors is written out. That must pass
 * BWI_MAX_DEFICIT, so that merged ratios keep top >= high. */
enum { BWI_MAX_WRITTEN_FACTORS = 256, BWI_MAX_DEFICIT = 128 };
enum { BWI_MAX_RATIOS = 6, BWI_MAX_TERMS = 32 };

/* top! / (low! high!), where low <= high <= top, and low + high passes top by at most
 * BWI_MAX_DEFICIT. */
typedef struct {
    uint64_t top, low, high;
} bwi_factorial_ratio;

/* The coefficient, which is not 0, times the ratios. The whole is an integer. */
typedef struct {
    mpz_t coefficient;
    size_t count;
    bwi_factorial_ratio ratios[BWI_MAX_RATIOS];
} bwi_binomial_term;

/* All zeros is the number 0. */
typedef struct {
    bwi_binomial_term *terms;
    size_t count, capacity;
    bool overflowed; /* it would pass the bounds above, and means nothing */
} bwi_binomial_sum;

void bwi_binomial_sum_clear(bwi_binomial_sum *sum);
/* `sum` holds no terms yet. */
void bwi_binomial_sum_set_one(bwi_binomial_sum *sum);
/* Adds sign (i + j)! / (i! j!) times another sum. */
void bwi_binomial_sum_add_multiple(bwi_binomial_sum *sum, const bwi_binomial_sum *other, int sign,
                                   uint64_t i, uint64_t j);

/* About the binary logarithm of a term's ratios. */
double bwi_binomial_term_bits(const bwi_binomial_term *term);
/* The exponent of a prime in them. The coefficient makes good a negative one. */
int64_t bwi_ratios_valuation(const bwi_binomial_term *term, uint64_t prime);
/* About the bits in the largest term, with its coefficient. */
double bwi_binomial_sum_bits(const bwi_binomial_sum *sum);
/* The factorials in the sum. */
bwi_factorial_need bwi_binomial_sum_need(const bwi_binomial_sum *sum);

/* None of the calls below admits its cost. */

/* The value, which is not negative, from its terms' prime factors: exactly if `modulus` is NULL, or
 * modulo anything. */
typedef struct {
    const bwi_binomial_sum *sum;
    mpz_srcptr modulus;
    uint64_t bound; /* of the sieve */
    uint32_t workers;
    bwi_cost cost;
} bwi_factoring_plan;

bwi_factoring_plan bwi_factoring_plan_of(const bwi_binomial_sum *sum, mpz_srcptr modulus,
                                         uint32_t threads);
/* `value` is fresh. */
bw_status bwi_binomial_sum_by_factors(bwi_number *value, const bwi_factoring_plan *plan,
                                      bw_context *context);

/* The value by log-gamma. Each term has about `precision` bits; the sum loses what cancels. */
void bwi_binomial_sum_ball(arb_t ball, const bwi_binomial_sum *sum, slong precision);
bwi_cost bwi_binomial_sum_ball_cost(const bwi_binomial_sum *sum, slong precision);

/* One binomial, (i + j)! / (i! j!) for i + j < 2^64, likewise. The bytes are for each thread. */
void bwi_binomial_ball(arb_t value, uint64_t i, uint64_t j, slong precision);
bwi_cost bwi_binomial_ball_cost(slong precision);

/* The least exponent of a prime in any term, for a sum that has one. It is the value's own
 * exponent if no other term *ties. */
uint64_t bwi_binomial_sum_least_valuation(bool *ties, const bwi_binomial_sum *sum,
                                          const mpz_t prime);
/* The value over p^shift modulo the factorials' p^e, for a shift of at most that exponent. */
bw_status bwi_binomial_sum_by_factorials(mpz_t residue, const bwi_binomial_sum *sum, uint64_t shift,
                                         const bwi_p_free_factorials *factorials,
                                         bw_context *context);

/* ---- Primes ----
 * The sieve of Eratosthenes, in segments. FLINT's n_primes_t takes 1.6 to 2 times as long. */

/* All zeros is the empty list. */
typedef struct {
    uint64_t *words;
    size_t count, capacity;
} bwi_word_list;

void bwi_word_list_append(bwi_word_list *list, const uint64_t *words, size_t count);
/* Leaves it empty. */
void bwi_word_list_clear(bwi_word_list *list);

/* A length of segment that suits a sieve up to `limit`. */
uint64_t bwi_sieve_span(uint64_t limit);

/* Appends the primes above `low` up to `high`. `known` lists those up to the root of `high`. */
void bwi_sieve_segment(bwi_word_list *primes, uint64_t low, uint64_t high,
                       const bwi_word_list *known);

/* The primes up to `limit`, in order. */
bwi_word_list bwi_primes_up_to(uint64_t limit);

#endif
