#include "recurrence/modular/piecewise.h"

#include <flint/fmpz.h>
#include <flint/fmpz_mat.h>
#include <flint/fmpz_poly.h>
#include <flint/nmod_mat.h>
#include <flint/nmod_poly.h>
#include <flint/ulong_extras.h>

#include "base/job.h"
#include "base/memory.h"
#include "recurrence/modular/quotient.h"

static bool is_word_prime(const mpz_t modulus)
{
    return mpz_fits_ulong_p(modulus) && n_is_prime(mpz_get_ui(modulus));
}

/* FLINT divides, so for any modulus but a prime word it works over the integers. */
static void characteristic_polynomial(fmpz_poly_t polynomial, const bwi_system *matrix,
                                      const mpz_t modulus)
{
    const slong n = matrix->states;
    fmpz_mat_t integers;
    fmpz_mat_init(integers, n, n);
    for (slong i = 0; i < n; i++)
        for (size_t e = matrix->row_first[i]; e < matrix->row_first[i + 1]; e++) {
            fmpz *entry = fmpz_mat_entry(integers, i, matrix->sources[e]);
            fmpz_add_ui(entry, entry, 1);
        }
    if (is_word_prime(modulus)) {
        nmod_mat_t words;
        nmod_poly_t reduced;
        nmod_mat_init(words, n, n, mpz_get_ui(modulus));
        nmod_poly_init(reduced, mpz_get_ui(modulus));
        fmpz_mat_get_nmod_mat(words, integers);
        nmod_mat_charpoly(reduced, words);
        fmpz_poly_set_nmod_poly(polynomial, reduced);
        nmod_poly_clear(reduced);
        nmod_mat_clear(words);
    } else {
        fmpz_mat_charpoly(polynomial, integers);
    }
    fmpz_mat_clear(integers);
}

static void init_quotient(bwi_quotient *quotient, const bwi_system *matrix, const bwi_ring *ring)
{
    fmpz_poly_t polynomial;
    mpz_t coefficient;
    fmpz_poly_init(polynomial);
    mpz_init(coefficient);
    characteristic_polynomial(polynomial, matrix, ring->modulus);
    ulong *rule = bwi_ring_vector(matrix->states, ring);
    for (uint32_t i = 0; i < matrix->states; i++) {
        fmpz_get_mpz(coefficient, polynomial->coeffs + i);
        mpz_neg(coefficient, coefficient);
        bwi_ring_set(rule + i * ring->width, coefficient, ring);
    }
    bwi_quotient_init(quotient, rule, matrix->states, ring->modulus);
    bwi_free(rule);
    mpz_clear(coefficient);
    fmpz_poly_clear(polynomial);
}

static double step_seconds(const bwi_system *matrix, const mpz_t modulus)
{
    return (double)(bwi_system_edges(matrix) + matrix->states) * bwi_ring_scale_seconds(modulus);
}

/* Of a matrix's stretches, by its polynomial. Hadamard's bound gives the number of primes. */
static bwi_cost polynomial_cost(const bwi_system *matrix, bwi_matrix_use use, const mpz_t modulus)
{
    const double n = matrix->states;
    const double primes = is_word_prime(modulus) ? 1 : 1 + n * (log2(n + 1) + 2) / (2 * FLINT_BITS);
    const bwi_cost power = bwi_quotient_power_cost(modulus, n, log2(use.longest + 1));
    return (bwi_cost){primes * n * n * n * BWI_RATE(modular_product) +
                          use.count * (power.seconds + n * step_seconds(matrix, modulus)),
                      3 * n * n * sizeof(ulong) + power.bytes};
}

static bool needs_polynomial(const bwi_system *matrix, bwi_matrix_use use, const mpz_t modulus)
{
    return use.longest > matrix->states && polynomial_cost(matrix, use, modulus).seconds <
                                               use.steps * step_seconds(matrix, modulus);
}

bwi_cost bwi_piecewise_residue_cost(const bwi_piecewise *piecewise, const mpz_t modulus)
{
    bwi_matrix_use *uses = bwi_piecewise_uses(piecewise);
    const double vector_bytes = piecewise->states * bwi_ring_element_bytes(modulus);
    double held = 3 * vector_bytes;
    bwi_cost cost = {0, 0};
    for (size_t m = 0; m < piecewise->matrix_count; m++) {
        const bwi_system *matrix = &piecewise->matrices[m];
        held += sizeof *uses + sizeof(bwi_quotient);
        if (needs_polynomial(matrix, uses[m], modulus)) {
            cost = bwi_cost_then(cost, polynomial_cost(matrix, uses[m], modulus));
            held += 2 * (vector_bytes + BWI_HEAP_BLOCK_BYTES);
        } else {
            cost.seconds += uses[m].steps * step_seconds(matrix, modulus);
        }
    }
    bwi_free(uses);
    return (bwi_cost){cost.seconds, cost.bytes + held};
}

typedef struct {
    bwi_ring ring;
    ulong *now, *spare, *sum;
    bwi_job job;
} krylov_vectors;

static void step(krylov_vectors *run, const bwi_system *matrix)
{
    ulong *next = run->spare;
    bwi_ring_row_sums(next, matrix->states, matrix->row_first, matrix->sources, run->now, 0,
                      &run->ring);
    run->spare = run->now;
    run->now = next;
    (void)bwi_job_advance(&run->job, step_seconds(matrix, run->ring.modulus), run->job.fraction);
}

static void jump(krylov_vectors *run, const bwi_system *matrix, const bwi_quotient *quotient,
                 bwi_u128 steps)
{
    const bwi_ring *ring = &run->ring;
    mpz_t exponent;
    mpz_init(exponent);
    mpz_import(exponent, 1, -1, sizeof steps, 0, 0, &steps);
    bwi_remainder power;
    bwi_remainder_init(&power, quotient);
    run->job.status = bwi_remainder_power_of_x(&power, exponent, run->job.context);
    const bwi_ring_poly remainder = bwi_remainder_reduce(&power);
    bwi_ring_zero(run->sum, matrix->states, ring);
    for (size_t i = 0; i < remainder.length && run->job.status == BW_OK; i++) {
        ring->kernel->add_scaled(run->sum, run->now, remainder.at + i * ring->width, matrix->states,
                                 ring);
        step(run, matrix);
    }
    bwi_ring_copy(run->now, run->sum, matrix->states, ring);
    bwi_remainder_clear(&power);
    mpz_clear(exponent);
}

static void take_stretches(krylov_vectors *run, const bwi_piecewise *piecewise)
{
    bwi_matrix_use *uses = bwi_piecewise_uses(piecewise);
    bwi_quotient *quotients = bwi_new(piecewise->matrix_count, sizeof *quotients);
    for (size_t m = 0; m < piecewise->matrix_count; m++)
        if (needs_polynomial(&piecewise->matrices[m], uses[m], run->ring.modulus) &&
            bwi_job_continues(&run->job, 0))
            init_quotient(&quotients[m], &piecewise->matrices[m], &run->ring);
    for (size_t s = 0; s < piecewise->stretch_count && run->job.status == BW_OK; s++) {
        const bwi_stretch stretch = piecewise->stretches[s];
        const bwi_system *matrix = &piecewise->matrices[stretch.matrix];
        run->job.fraction = (double)s / (double)piecewise->stretch_count;
        if (quotients[stretch.matrix].order > 0 && stretch.steps > matrix->states)
            jump(run, matrix, &quotients[stretch.matrix], stretch.steps);
        else
            for (bwi_u128 i = 0; i < stretch.steps && run->job.status == BW_OK; i++)
                step(run, matrix);
    }
    for (size_t m = 0; m < piecewise->matrix_count; m++)
        if (quotients[m].order > 0)
            bwi_quotient_clear(&quotients[m]);
    bwi_free(quotients);
    bwi_free(uses);
}

static void set_weights(ulong *vector, const uint32_t *weights, size_t count, const bwi_ring *ring)
{
    for (size_t i = 0; i < count; i++)
        bwi_ring_set_word(vector + i * ring->width, weights[i], ring);
}

bw_status bwi_piecewise_residue(mpz_t residue, const bwi_piecewise *piecewise, const mpz_t modulus,
                                bw_context *context)
{
    const size_t n = piecewise->states;
    mpz_set_ui(residue, 0);
    if (n == 0 || mpz_cmp_ui(modulus, 1) == 0)
        return BW_OK;
    krylov_vectors run = {.job = bwi_job_of(context, "combining Krylov vectors")};
    bwi_ring_init(&run.ring, modulus);
    run.now = bwi_ring_vector(n, &run.ring);
    run.spare = bwi_ring_vector(n, &run.ring);
    run.sum = bwi_ring_vector(n, &run.ring);
    set_weights(run.now, piecewise->start, n, &run.ring);
    take_stretches(&run, piecewise);
    set_weights(run.spare, piecewise->end, n, &run.ring);
    run.ring.kernel->dot(run.sum, run.now, run.spare, n, &run.ring);
    mpz_t view;
    mpz_set(residue, bwi_ring_view(view, run.sum, &run.ring));
    bwi_free(run.now);
    bwi_free(run.spare);
    bwi_free(run.sum);
    bwi_ring_clear(&run.ring);
    return run.job.status;
}
