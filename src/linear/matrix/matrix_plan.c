#include "linear/matrix/matrix_plan.h"

#include <float.h>
#include <math.h>

#include "linear/matrix/dense.h"
#include "linear/matrix/matrix.h"
#include "linear/system.h"
#include "linear/table/layout.h"
#include "linear/tuning.h"

/* Squarings further than this from the last are taken to cost the same. */
enum { GROWING_LEVELS = 40 };

typedef struct {
    double size; /* of the class */
    double bits; /* of B^q, unreduced */
    mpz_srcptr modulus;
    bool is_slow; /* so that smaller powers are nearly as large */
    bool symmetric, both_ends;
} problem;

/* A guess, for the cost alone: an edge and its opposite cancel in this sum. */
static bool looks_symmetric(const bwi_system *system)
{
    uint64_t sum = 0;
    for (uint64_t i = 0; i < system->states; i++) {
        for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++) {
            const uint64_t j = system->sources[e];
            sum += (i - j) * (i * j + 1) * (i ^ j) * (i + j);
        }
    }
    return sum == 0;
}

/* The size of the entries of B to a fraction of the power q. */
static double bits_at(const problem *p, double fraction)
{
    const double bits = p->is_slow ? p->bits : p->bits * fraction;
    return p->modulus == NULL ? bits : fmin(bits, (double)mpz_sizeinbase(p->modulus, 2));
}

static double entry_seconds(const problem *p, double fraction, double other_fraction)
{
    return bwi_dense_entry_seconds(p->size, bits_at(p, fraction), bits_at(p, other_fraction),
                                   p->modulus);
}

/* A squaring of B to that fraction of q, and half the time a product with the vector. */
static double level_seconds(const problem *p, double fraction)
{
    const double entries = p->symmetric ? p->size * (p->size + 1) / 2 : p->size * p->size;
    return (entries + p->size / 2) * entry_seconds(p, fraction, fraction);
}

static double finish_seconds(const problem *p, double products, double fraction)
{
    const double mean_fraction = p->both_ends ? 0.25 : 0.5;
    return products * p->size * entry_seconds(p, fraction, mean_fraction) +
           (p->both_ends ? entry_seconds(p, 0.5, 0.5) : 0);
}

static double peak_bytes(const problem *p, double fraction)
{
    if (p->modulus != NULL && mpz_fits_ulong_p(p->modulus))
        return 8 * p->size * (3 * p->size + 16);
    const double matrices = p->symmetric ? 2 : 3;
    /* Besides three vectors, GMP's products take scratch of several times their size. */
    return p->size * p->size *
               (matrices * (BWI_MPZ_BYTES + bits_at(p, fraction) / 8) + BWI_MPZ_BYTES) +
           (3 * p->size + 12) * (BWI_MPZ_BYTES + bits_at(p, p->both_ends ? 0.6 : 1) / 8);
}

/* Tries each number of top bits of q for the vector, from the most to the fewest. */
static bwi_matrix_plan cheapest_plan(const problem *p, const mpz_t q)
{
    const mp_bitcnt_t length = mpz_sizeinbase(q, 2);
    long exponent = 0;
    const double mantissa = mpz_sgn(q) == 0 ? 1 : mpz_get_d_2exp(&exponent, q);
    const mp_bitcnt_t first = length > GROWING_LEVELS ? length - GROWING_LEVELS : 0;
    double fraction = ldexp(1 / mantissa, (int)((long)first - exponent));
    double squaring_seconds = (double)first * level_seconds(p, fraction);
    bwi_matrix_plan best = {.work_seconds = INFINITY, .cost = {INFINITY, 0}};
    mpz_t top;
    mpz_init(top);
    for (mp_bitcnt_t squarings = first; squarings < length; squarings++) {
        if (length - squarings <= BWI_MOST_VECTOR_BITS) {
            mpz_tdiv_q_2exp(top, q, squarings);
            const double seconds = squaring_seconds + finish_seconds(p, mpz_get_d(top), fraction);
            if (seconds < best.work_seconds)
                best = (bwi_matrix_plan){
                    squarings, mpz_get_ui(top), seconds, {seconds, peak_bytes(p, fraction)}};
        }
        squaring_seconds += level_seconds(p, fraction);
        fraction *= 2;
    }
    mpz_clear(top);
    return best;
}

bwi_matrix_plan bwi_matrix_plan_for(const bwi_system *system, const mpz_t k, mpz_srcptr modulus,
                                    bool both_ends, uint32_t threads)
{
    mpz_t q;
    mpz_init(q);
    const uint32_t last_class = (uint32_t)mpz_fdiv_q_ui(q, k, system->period);
    const bool is_word = modulus != NULL && mpz_fits_ulong_p(modulus);
    const double steps = mpz_sizeinbase(k, 2) < DBL_MAX_EXP ? mpz_get_d(k) : INFINITY;
    const double slow_bits =
        is_word ? INFINITY : bwi_system_slow_bits(system, (double)mpz_sizeinbase(k, 2));
    const problem p = {
        .size = bwi_class_size(system, last_class),
        .bits = is_word ? 64 : fmin(bwi_system_bits(system, steps), slow_bits),
        .is_slow = isfinite(slow_bits),
        .modulus = modulus,
        .symmetric = looks_symmetric(system),
        .both_ends = both_ends,
    };
    bwi_matrix_plan plan = cheapest_plan(&p, q);
    mpz_clear(q);
    if (level_seconds(&p, 1.0 / 16) > BWI_THREAD_SECONDS)
        plan.cost.seconds /= fmin(threads, fmax(1, p.size));

    /* Each column of B is a table of one period. */
    const double size = (double)bwi_system_edges(system) + system->states;
    const double period_bytes =
        system->period * log2(2 + (double)bwi_system_longest_row(system)) / 8;
    plan.cost.seconds += size * BWI_PREPARE_SECONDS +
                         p.size * (size * BWI_RUN_EDGE_SECONDS + p.size * BWI_READ_SECONDS);
    plan.cost.bytes +=
        system->states * 40.0 + (double)system->states / system->period * (128 + period_bytes);
    plan.cost.bytes *= BWI_MEMORY_MARGIN;
    if (bits_at(&p, 1) > BWI_MAX_BITS || size > BWI_MAX_TABLE_EDGES)
        plan.cost.seconds = INFINITY;
    return plan;
}

bwi_cost bwi_matrix_term_cost(const bwi_system *system, const mpz_t k, mpz_srcptr modulus,
                              uint32_t threads)
{
    if (system->states == 0)
        return (bwi_cost){0, 0};
    return bwi_matrix_plan_for(system, k, modulus, true, threads).cost;
}

bwi_cost bwi_matrix_vector_cost(const bwi_system *system, const mpz_t k, mpz_srcptr modulus,
                                uint32_t threads)
{
    if (system->states == 0)
        return (bwi_cost){0, 0};
    return bwi_matrix_plan_for(system, k, modulus, false, threads).cost;
}
