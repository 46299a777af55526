/* The value of a closed form: a product tree for each term's own factors, and one for those that
 * all of them share, which multiplies the sum. */
#include <math.h>

#include "arith/arithmetic.h"
#include "arith/binomial/factorise.h"
#include "base/memory.h"

typedef struct {
    uint32_t workers;
    bwi_words *lists; /* for each part, one from each worker */
} gathering;

static void gather(void *data, size_t part, const bwi_words *factors, uint32_t worker)
{
    const gathering *gathered = data;
    bwi_words_append(&gathered->lists[part * gathered->workers + worker], factors->words,
                     factors->count);
}

static void drop(bwi_words *list)
{
    bwi_free(list->words);
    *list = (bwi_words){0};
}

/* Multiplies `value` by the factors of a part, and frees them. */
static bw_status mul_part(bwi_number *value, const gathering *gathered, size_t part,
                          bw_context *context)
{
    bwi_words *lists = &gathered->lists[part * gathered->workers];
    for (uint32_t worker = 1; worker < gathered->workers; worker++) {
        bwi_words_append(lists, lists[worker].words, lists[worker].count);
        drop(&lists[worker]);
    }
    bwi_number product;
    bwi_number_init(&product);
    bw_status status = bwi_number_product(&product, lists->words, lists->count, context);
    drop(lists);
    if (status == BW_OK)
        status = bwi_number_mul(value, value, &product, context);
    bwi_number_clear(&product);
    return status;
}

static bw_status add_terms(bwi_number *sum, mpz_t *multipliers, size_t count,
                           const gathering *gathered, bw_context *context)
{
    bwi_number negative;
    bwi_number_init(&negative);
    bw_status status = BW_OK;
    for (size_t t = 0; t < count && status == BW_OK; t++) {
        bwi_number *side = mpz_sgn(multipliers[t]) > 0 ? sum : &negative;
        bwi_number term;
        bwi_number_init(&term);
        mpz_abs(term.binary, multipliers[t]);
        status = mul_part(&term, gathered, t, context);
        if (status == BW_OK && side->limbs == NULL && mpz_sgn(side->binary) == 0)
            bwi_number_swap(side, &term);
        else if (status == BW_OK)
            status = bwi_number_add(side, side, &term, context);
        bwi_number_clear(&term);
    }
    if (status == BW_OK)
        status = bwi_number_sub(sum, sum, &negative, context);
    bwi_number_clear(&negative);
    return status;
}

bw_status bwi_binomial_sum_exact(bwi_number *value, const bwi_binomial_sum *form,
                                 bw_context *context)
{
    const uint32_t workers = bw_context_threads(context);
    const size_t list_count = (form->count + 1) * workers;
    gathering gathered = {workers, bwi_new(list_count, sizeof(bwi_words))};
    mpz_t multipliers[BWI_MAX_TERMS];
    for (size_t t = 0; t < form->count; t++)
        mpz_init(multipliers[t]);
    bw_status status = bwi_factorise(multipliers, gather, &gathered, form, context);
    if (status == BW_OK)
        status = add_terms(value, multipliers, form->count, &gathered, context);
    if (status == BW_OK)
        status = mul_part(value, &gathered, form->count, context);
    for (size_t t = 0; t < form->count; t++)
        mpz_clear(multipliers[t]);
    for (size_t i = 0; i < list_count; i++)
        drop(&gathered.lists[i]);
    bwi_free(gathered.lists);
    return status;
}

bwi_cost bwi_binomial_sum_exact_cost(const bwi_binomial_sum *form, uint32_t threads)
{
    bwi_cost cost = bwi_factorise_cost(form, threads);
    double tree_bytes = 0;
    for (size_t t = 0; t < form->count; t++) {
        const double bits = bwi_binomial_term_bits(&form->terms[t]);
        const bwi_cost tree = bwi_number_product_cost(bits, threads);
        cost.seconds += tree.seconds;
        cost.bytes += bits / 4; /* a packed word is at least half full */
        tree_bytes = fmax(tree_bytes, tree.bytes);
    }
    cost.bytes += tree_bytes;
    return cost;
}
