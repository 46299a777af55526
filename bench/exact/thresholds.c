/* Times both sides of the thresholds in arith/transform/thresholds.h, and of the routes to an exact
 * term, on one thread, beside the costs that are predicted from them. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "arith/number.h"
#include "arith/transform/transform.h"
#include "base/machine.h"
#include "base/memory.h"
#include "base/random.h"
#include "bench/exact/clock.h"
#include "recurrence/exact/route.h"

#include <flint/fmpz_vec.h>

#if BWI_HAVE_VECTORS

static const double PATIENCE_SECONDS = 0.02;

typedef struct {
    bwi_job job;
    mpz_t a, b, result;
    bwi_number number;
    bwi_linear_recurrence sequence;
    bwi_term_size size;
} workload;

static double best_time(void (*run)(workload *), workload *work)
{
    double best = INFINITY;
    const double deadline = now() + PATIENCE_SECONDS;
    do {
        const double start = now();
        run(work);
        best = fmin(best, now() - start);
    } while (now() < deadline);
    return best;
}

static void mul_by_gmp(workload *work)
{
    mpz_mul(work->result, work->a, work->b);
}

static void mul_by_transform(workload *work)
{
    bwi_mul_by_transform(work->result, work->a, work->b, &work->job);
}

static void convert_by_gmp(workload *work)
{
    free(mpz_get_str(NULL, 10, work->a));
}

static void convert_by_tree(workload *work)
{
    const uint64_t *words = (const uint64_t *)mpz_limbs_read(work->a);
    bwi_free(bwi_decimal_tree(words, mpz_size(work->a), true, &work->job).limbs);
}

static void term_in_binary(workload *work)
{
    bwi_binary_term(work->result, &work->sequence, (uint64_t)work->size.index, 0, &work->job);
}

static void term_in_decimal(workload *work)
{
    BWI_SCOPED(bwi_buffer_clear) bwi_buffer memory = {0};
    (void)bwi_decimal_term(&work->number, &work->sequence, (uint64_t)work->size.index,
                           work->size.bits, 0, &memory, &work->job);
}

static void time_numbers(workload *work)
{
    gmp_randstate_t generator;
    gmp_randinit_default(generator);
    (void)printf("\nMilliseconds, with the predicted ones in brackets\n%8s %21s %21s %10s %21s\n",
                 "words", "GMP's product", "the transform's", "GMP's text", "the tree's");
    for (mp_bitcnt_t words = 64; words <= 1 << 18; words += words < 1000 ? words / 2 : 3 * words) {
        const double bits = 64 * (double)words;
        mpz_urandomb(work->a, generator, 64 * words);
        mpz_urandomb(work->b, generator, 64 * words);
        (void)printf("%8lu %10.3g [%8.3g] %10.3g [%8.3g] %10.3g %10.3g [%8.3g]\n", words,
                     1e3 * best_time(mul_by_gmp, work), 1e3 * bwi_gmp_seconds(bits, bits),
                     1e3 * best_time(mul_by_transform, work),
                     1e3 * bwi_mul_cost(2 * bits, 1).seconds, 1e3 * best_time(convert_by_gmp, work),
                     1e3 * best_time(convert_by_tree, work),
                     1e3 * bwi_conversion_cost(bits, 1).seconds);
    }
    gmp_randclear(generator);
}

/* Roots like a board's: whole numbers up to 40, most of them small. */
static void make_sequence(bwi_linear_recurrence *sequence, slong order)
{
    uint64_t seed = 1;
    sequence->terms = _fmpz_vec_init(order);
    for (slong i = 0; i < order; i++)
        fmpz_set_ui(sequence->terms + i, i == 0 ? 40 : 1 + bwi_random_next(&seed) % 6);
    fmpz_poly_product_roots_fmpz_vec(sequence->polynomial, sequence->terms, order);
    for (slong i = 0; i < order; i++) {
        fmpz_set_ui(sequence->terms + i, 40);
        fmpz_pow_ui(sequence->terms + i, sequence->terms + i, (ulong)i);
        fmpz_add_ui(sequence->terms + i, sequence->terms + i, bwi_random_next(&seed) % 40);
    }
}

static void time_terms(workload *work)
{
    bwi_term_index n;
    bwi_term_index_init(&n);
    (void)printf("\n%8s %8s %21s %21s\n", "order", "index", "binary term", "decimal term");
    for (slong order = 2; order <= 250; order *= 5) {
        bwi_linear_recurrence_init(&work->sequence);
        make_sequence(&work->sequence, order);
        for (slong index = 1000; index * order <= 1000000; index *= 4) {
            mpz_set_si(n.value, index);
            work->size = bwi_term_size_of(&work->sequence, &n);
            (void)printf("%8ld %8ld %10.3g [%8.3g] %10.3g [%8.3g]\n", order, index,
                         1e3 * best_time(term_in_binary, work),
                         1e3 * bwi_binary_term_cost(work->size, 1).seconds,
                         1e3 * best_time(term_in_decimal, work),
                         1e3 * bwi_decimal_term_cost(work->size, 1).seconds);
        }
        bwi_linear_recurrence_clear(&work->sequence);
    }
    bwi_term_index_clear(&n);
}

#endif

int main(void)
{
#if BWI_HAVE_VECTORS
    if (bwi_transform_usable()) {
        workload work = {.job = {.threads = 1}};
        mpz_inits(work.a, work.b, work.result, NULL);
        bwi_number_init(&work.number);
        time_numbers(&work);
        time_terms(&work);
        bwi_number_clear(&work.number);
        mpz_clears(work.a, work.b, work.result, NULL);
        return EXIT_SUCCESS;
    }
#endif
    (void)puts("The transform does not run here, so there are no thresholds to measure.");
    return EXIT_SUCCESS;
}
