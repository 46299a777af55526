/* Why the result is right. Let Q be the candidate, of degree L, and N the bound.
 * - It holds: the sums of Q_i a(n + i) obey the recurrence of order N that the terms obey, and the
 *   first N of them are checked to be 0.
 * - It is shortest: the least annihilator is monic over the integers (Gauss), so it annihilates
 *   modulo every prime, and modulo one prime Berlekamp-Massey found nothing shorter than L. */
#include "recurrence/shortest.h"

#include <flint/nmod_poly.h>
#include <flint/ulong_extras.h>

#include "base/context.h"
#include "base/job.h"
#include "recurrence/proof.h"
#include "recurrence/tuning.h"

/* The coefficients of a walk's recurrence have about this share of the bits of its last term. */
static const double HEIGHT_SHARE = 0.28;

typedef struct {
    const fmpz *terms;
    slong bound;
    ulong last_prime;
    nmod_poly_struct images[BWI_MAX_THREADS];
    fmpz_poly_struct *candidate; /* known modulo `modulus` */
    fmpz_t modulus;
} search;

static void find_image(void *data, size_t index, uint32_t worker)
{
    (void)worker;
    search *s = data;
    nmod_poly_struct *image = &s->images[index];
    nmod_berlekamp_massey_t massey;
    nmod_berlekamp_massey_init(massey, image->mod.n);
    for (slong i = 0; i < 2 * s->bound; i++)
        nmod_berlekamp_massey_add_point(massey, fmpz_fdiv_ui(s->terms + i, image->mod.n));
    nmod_berlekamp_massey_reduce(massey);
    nmod_poly_make_monic(image, nmod_berlekamp_massey_V_poly(massey));
    nmod_berlekamp_massey_clear(massey);
}

/* An unlucky prime gives too low a degree, never too high a one. */
static void take_image(search *s, const nmod_poly_t image)
{
    if (image->length > s->candidate->length) {
        fmpz_poly_set_nmod_poly(s->candidate, image);
        fmpz_set_ui(s->modulus, image->mod.n);
    } else if (image->length == s->candidate->length) {
        fmpz_poly_CRT_ui(s->candidate, s->candidate, s->modulus, image, 1);
        fmpz_mul_ui(s->modulus, s->modulus, image->mod.n);
    }
}

static void add_primes(search *s, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        s->last_prime = n_nextprime(s->last_prime, 1);
        nmod_poly_init(&s->images[i], s->last_prime);
    }
    bwi_parallel_for(count, count, find_image, s);
    for (uint32_t i = 0; i < count; i++) {
        take_image(s, &s->images[i]);
        nmod_poly_clear(&s->images[i]);
    }
}

static bw_status run_search(search *s, double most_bits, bw_context *context)
{
    const uint32_t threads =
        2 * s->bound < BWI_THREADED_TERMS ? 1 : FLINT_MIN(context->threads, BWI_MAX_THREADS);
    const double expected_bits = HEIGHT_SHARE * (double)fmpz_bits(s->terms + 2 * s->bound - 1) + 1;
    for (;;) {
        add_primes(s, threads);
        const slong height = fmpz_poly_max_bits(s->candidate);
        const double bits = (double)fmpz_bits(s->modulus);
        if ((double)(FLINT_ABS(height) + BWI_SETTLED_BITS) < bits) {
            bool holds = false;
            BWI_TRY(bwi_annihilates(&holds, s->candidate, s->terms, s->bound, context));
            if (holds)
                return BW_OK;
        } else if (bits > most_bits + 2 * BWI_SETTLED_BITS) {
            return BWI_FAIL(context, BW_MISMATCH, "the terms obey no recurrence of order %lld",
                            (long long)s->bound);
        }
        BWI_TRY(bwi_progress(context, "finding the recurrence", fmin(1, bits / expected_bits)));
    }
}

bw_status bwi_shortest_annihilator(fmpz_poly_t annihilator, const fmpz *terms, slong bound,
                                   double most_bits, bw_context *context)
{
    search s = {
        .terms = terms, .bound = bound, .last_prime = BWI_PRIMES_START, .candidate = annihilator};
    fmpz_poly_zero(annihilator);
    fmpz_init(s.modulus);
    const bw_status status = run_search(&s, most_bits, context);
    fmpz_clear(s.modulus);
    return status;
}

bwi_cost bwi_shortest_annihilator_cost(double bound, double term_bits, uint32_t threads)
{
    const double count = 2 * bound;
    const double height = HEIGHT_SHARE * term_bits;
    const double workers = count < BWI_THREADED_TERMS ? 1 : threads;
    /* Past some thousands of terms, the products are made by transforms. */
    const double length_factor = count * fmin(sqrt(count), 6 * log2(count + 1));
    const double per_prime = BWI_PRIME_SECONDS + BWI_REDUCE_LIMB_SECONDS * count * term_bits / 128;
    const double finding =
        (height / BWI_PRIME_BITS + 1) * (per_prime + BWI_MASSEY_SECONDS * length_factor);
    const double proving = (height + term_bits) / BWI_PRIME_BITS *
                           (per_prime + BWI_WORD_PRODUCT_SECONDS * length_factor);
    const double all_bits = count * (height + term_bits);
    const double direct_bits = all_bits < 1.5 * BWI_DIRECT_PROOF_BITS ? all_bits : 0;
    return (bwi_cost){(finding + proving) / workers, 3 * bound * (height / 8 + 32) +
                                                         workers * count * 400 +
                                                         BWI_PRODUCT_SPACE * direct_bits / 8};
}
