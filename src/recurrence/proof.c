#include "recurrence/proof.h"

#include <flint/fmpz_vec.h>
#include <flint/nmod_poly.h>
#include <flint/ulong_extras.h>

#include "base/context.h"
#include "base/job.h"
#include "recurrence/tuning.h"

/* The sums are the coefficients from the degree up of the terms times the reversed polynomial. */
typedef struct {
    fmpz_poly_t reversed;
    slong degree;
    const fmpz *terms;
    slong count;
    ulong primes[BWI_MAX_THREADS];
    bool holds[BWI_MAX_THREADS];
} check;

static bool holds_over_the_integers(const check *c)
{
    fmpz_poly_t product;
    fmpz_poly_init2(product, c->count);
    for (slong i = 0; i < c->count; i++)
        fmpz_poly_set_coeff_fmpz(product, i, c->terms + i);
    fmpz_poly_mullow(product, product, c->reversed, c->count);
    const bool holds = product->length <= c->degree;
    fmpz_poly_clear(product);
    return holds;
}

static void check_one_prime(void *data, size_t index, uint32_t worker)
{
    (void)worker;
    check *c = data;
    nmod_poly_t product;
    nmod_poly_t reversed;
    nmod_poly_init2(product, c->primes[index], c->count);
    nmod_poly_init(reversed, c->primes[index]);
    for (slong i = 0; i < c->count; i++)
        nmod_poly_set_coeff_ui(product, i, fmpz_fdiv_ui(c->terms + i, c->primes[index]));
    fmpz_poly_get_nmod_poly(reversed, c->reversed);
    nmod_poly_mullow(product, product, reversed, c->count);
    c->holds[index] = product->length <= c->degree;
    nmod_poly_clear(product);
    nmod_poly_clear(reversed);
}

/* A sum below 2^sum_bits in size is 0 if primes whose product is past that all divide it. */
static bw_status holds_modulo_primes(bool *holds, check *c, slong sum_bits, bw_context *context)
{
    const slong needed = sum_bits / BWI_PRIME_BITS + 1;
    ulong prime = BWI_PRIMES_START;
    *holds = true;
    for (slong done = 0; done < needed && *holds;) {
        BWI_TRY(bwi_progress(context, "proving the recurrence", (double)done / (double)needed));
        const slong batch =
            FLINT_MIN(needed - done, (slong)FLINT_MIN(context->threads, BWI_MAX_THREADS));
        for (slong i = 0; i < batch; i++)
            c->primes[i] = prime = n_nextprime(prime, 1);
        bwi_parallel_for(context->threads, (size_t)batch, check_one_prime, c);
        for (slong i = 0; i < batch; i++)
            *holds = *holds && c->holds[i];
        done += batch;
    }
    return BW_OK;
}

bw_status bwi_annihilates(bool *holds, const fmpz_poly_t polynomial, const fmpz *terms,
                          slong places, bw_context *context)
{
    check c = {.degree = fmpz_poly_degree(polynomial), .terms = terms};
    c.count = places + c.degree;
    fmpz_poly_init(c.reversed);
    fmpz_poly_reverse(c.reversed, polynomial, polynomial->length);
    const slong term_bits = _fmpz_vec_max_bits(terms, c.count);
    const slong height = fmpz_poly_max_bits(polynomial);
    const slong sum_bits =
        FLINT_ABS(term_bits) + FLINT_ABS(height) + (slong)n_clog((ulong)polynomial->length, 2);
    bw_status status = BW_OK;
    if ((double)sum_bits * (double)c.count <= BWI_DIRECT_PROOF_BITS)
        *holds = holds_over_the_integers(&c);
    else
        status = holds_modulo_primes(holds, &c, sum_bits, context);
    fmpz_poly_clear(c.reversed);
    return status;
}
