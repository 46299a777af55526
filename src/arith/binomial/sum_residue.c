/* A closed form modulo any number. Its prime factors need no division, so the modulus need not be
 * split. */
#include "arith/binomial/factorise.h"
#include "arith/binomial/tuning.h"
#include "base/memory.h"

typedef struct {
    mpz_srcptr modulus;
    uint32_t workers;
    mpz_t *products; /* for each part, one from each worker */
} folding;

/* Words are multiplied up to the length of the modulus before each division by it. */
static void fold(void *data, size_t part, const bwi_words *factors, uint32_t worker)
{
    const folding *folded = data;
    mpz_ptr kept = folded->products[part * folded->workers + worker];
    const size_t run = FLINT_MAX(mpz_size(folded->modulus), BWI_SHORTEST_FOLD);
    mpz_t product; /* its own, so that the workers write to no common cache line */
    mpz_t piece;
    mpz_init_set(product, kept);
    mpz_init(piece);
    for (size_t i = 0; i < factors->count;) {
        mpz_set_ui(piece, 1);
        for (const size_t end = FLINT_MIN(i + run, factors->count); i < end; i++)
            mpz_mul_ui(piece, piece, factors->words[i]);
        mpz_mul(product, product, piece);
        mpz_tdiv_r(product, product, folded->modulus);
    }
    mpz_set(kept, product);
    mpz_clears(product, piece, NULL);
}

static void mul_part(mpz_t value, const folding *folded, size_t part)
{
    for (uint32_t worker = 0; worker < folded->workers; worker++) {
        mpz_mul(value, value, folded->products[part * folded->workers + worker]);
        mpz_mod(value, value, folded->modulus);
    }
}

bw_status bwi_binomial_sum_residue(mpz_t residue, const bwi_binomial_sum *form, const mpz_t modulus,
                                   bw_context *context)
{
    const uint32_t workers = bw_context_threads(context);
    const size_t product_count = (form->count + 1) * workers;
    folding folded = {modulus, workers, bwi_new(product_count, sizeof(mpz_t))};
    for (size_t i = 0; i < product_count; i++)
        mpz_init_set_ui(folded.products[i], 1);
    mpz_t multipliers[BWI_MAX_TERMS];
    for (size_t t = 0; t < form->count; t++)
        mpz_init(multipliers[t]);
    const bw_status status = bwi_factorise(multipliers, fold, &folded, form, context);
    mpz_set_ui(residue, 0);
    for (size_t t = 0; t < form->count; t++) {
        mul_part(multipliers[t], &folded, t);
        mpz_add(residue, residue, multipliers[t]);
        mpz_clear(multipliers[t]);
    }
    mul_part(residue, &folded, form->count);
    for (size_t i = 0; i < product_count; i++)
        mpz_clear(folded.products[i]);
    bwi_free(folded.products);
    return status;
}

bwi_cost bwi_binomial_sum_residue_cost(const bwi_binomial_sum *form, const mpz_t modulus,
                                       uint32_t threads)
{
    bwi_cost cost = bwi_factorise_cost(form, threads);
    const double limbs = (double)mpz_size(modulus);
    const double word_seconds = BWI_FOLDED_WORD_SECONDS + limbs * BWI_FOLDED_LIMB_SECONDS;
    for (size_t t = 0; t < form->count; t++)
        cost.seconds +=
            bwi_binomial_term_bits(&form->terms[t]) / GMP_NUMB_BITS * word_seconds / threads;
    cost.bytes += (double)(form->count + 4) * threads * 2 * limbs * sizeof(mp_limb_t);
    return cost;
}
