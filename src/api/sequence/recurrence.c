/* bw_recurrence: a proved recurrence, in the lists that users ask for. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <flint/fmpz_vec.h>

#include "api/sequence/handles.h"
#include "base/context.h"
#include "base/memory.h"

/* ---- Lists of integers ---- */

bw_integers *bwi_integers_new(const fmpz *items, slong length)
{
    bw_integers *list = bwi_new(1, sizeof *list);
    list->length = (size_t)length;
    list->items = bwi_new(list->length, sizeof *list->items);
    for (size_t i = 0; i < list->length; i++) {
        mpz_init(list->items[i]);
        fmpz_get_mpz(list->items[i], items + i);
    }
    return list;
}

void bw_integers_free(bw_integers *list)
{
    if (list == NULL)
        return;
    for (size_t i = 0; i < list->length; i++)
        mpz_clear(list->items[i]);
    bwi_free(list->items);
    bwi_free(list);
}

size_t bw_integers_length(const bw_integers *list)
{
    return list->length;
}

mpz_srcptr bw_integers_at(const bw_integers *list, size_t index)
{
    return list->items[index];
}

/* ---- Recurrences ---- */

static void make_lists(bw_recurrence *recurrence)
{
    const bwi_linear_recurrence *sequence = &recurrence->sequence;
    const slong order = bwi_recurrence_order(sequence);
    fmpz_poly_t numerator;
    fmpz_poly_t denominator;
    fmpz_poly_init(numerator);
    fmpz_poly_init(denominator);
    bwi_recurrence_fraction(numerator, denominator, sequence);
    recurrence->initial = bwi_integers_new(sequence->terms, sequence->preperiod + order);
    recurrence->numerator = bwi_integers_new(numerator->coeffs, numerator->length);
    recurrence->denominator = bwi_integers_new(denominator->coeffs, order + 1);
    fmpz_poly_neg(denominator, denominator);
    recurrence->signature = bwi_integers_new(denominator->coeffs + 1, order);
    fmpz_poly_clear(numerator);
    fmpz_poly_clear(denominator);
}

static void describe_proof(char proof[BWI_PROOF_SIZE], const bw_sequence *sequence)
{
    const uint64_t bound = bwi_recurrence_find_bound(&sequence->system);
    if (bound == 0) {
        (void)snprintf(proof, BWI_PROOF_SIZE, "no walk leads from a start to an end");
        return;
    }
    (void)snprintf(proof, BWI_PROOF_SIZE,
                   "the transfer matrix bounds the order by %" PRIu64 ", so %" PRIu64
                   " exact terms decide it; %s",
                   bound, 2 * bound,
                   bwi_selection_is_whole(sequence)
                       ? "they obey this recurrence, and no shorter one"
                       : "this subsequence follows from their recurrence, in lowest terms");
}

bw_status bw_recurrence_new(bw_recurrence **recurrence, const bw_sequence *sequence,
                            bw_context *context)
{
    bw_recurrence *made = bwi_new(1, sizeof *made);
    bwi_recurrence_init(&made->sequence);
    const bw_status status = bwi_selection_find(&made->sequence, sequence, context);
    if (status != BW_OK) {
        bw_recurrence_free(made);
        return status;
    }
    made->offset = sequence->offset;
    make_lists(made);
    describe_proof(made->proof, sequence);
    *recurrence = made;
    return BW_OK;
}

void bw_recurrence_free(bw_recurrence *recurrence)
{
    if (recurrence == NULL)
        return;
    bwi_recurrence_clear(&recurrence->sequence);
    bw_integers_free(recurrence->signature);
    bw_integers_free(recurrence->initial);
    bw_integers_free(recurrence->numerator);
    bw_integers_free(recurrence->denominator);
    bwi_free(recurrence);
}

const bw_integers *bw_recurrence_signature(const bw_recurrence *recurrence)
{
    return recurrence->signature;
}

int64_t bw_recurrence_valid_from(const bw_recurrence *recurrence)
{
    return recurrence->offset + (int64_t)recurrence->initial->length;
}

const bw_integers *bw_recurrence_initial(const bw_recurrence *recurrence)
{
    return recurrence->initial;
}

const bw_integers *bw_recurrence_numerator(const bw_recurrence *recurrence)
{
    return recurrence->numerator;
}

const bw_integers *bw_recurrence_denominator(const bw_recurrence *recurrence)
{
    return recurrence->denominator;
}

const char *bw_recurrence_proof(const bw_recurrence *recurrence)
{
    return recurrence->proof;
}

bw_status bw_recurrence_terms(bw_integers **terms, const bw_recurrence *recurrence, size_t count,
                              bw_context *context)
{
    bwi_cost cost = bwi_recurrence_expand_cost(&recurrence->sequence, (double)count);
    cost.bytes *= 2;
    BWI_TRY(bwi_admit(context, cost, "listing the terms"));
    BWI_TRY(bwi_progress(context, "listing the terms", 0));
    const slong length = (slong)count;
    fmpz *values = _fmpz_vec_init(length + 1);
    bwi_recurrence_expand(values, &recurrence->sequence, length);
    *terms = bwi_integers_new(values, length);
    _fmpz_vec_clear(values, length + 1);
    return BW_OK;
}

/* ---- Factors of a denominator, in an order that does not depend on FLINT's ---- */

typedef struct {
    bw_integers *polynomial;
    size_t multiplicity;
} factor;

struct bw_factors {
    factor *items;
    size_t count;
};

static int compare_factors(const void *left, const void *right)
{
    const bw_integers *a = ((const factor *)left)->polynomial;
    const bw_integers *b = ((const factor *)right)->polynomial;
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    int order = 0;
    for (size_t i = 0; i < a->length && order == 0; i++) {
        order = mpz_cmpabs(a->items[i], b->items[i]);
        if (order == 0)
            order = mpz_cmp(a->items[i], b->items[i]);
    }
    return order;
}

bw_status bw_factors_new(bw_factors **factors, const bw_recurrence *recurrence, bw_context *context)
{
    fmpz_poly_factor_t found;
    fmpz_poly_factor_init(found);
    const bw_status status = bwi_polynomial_factors(found, recurrence->sequence.polynomial,
                                                    recurrence->sequence.cycle, context);
    if (status == BW_OK) {
        bw_factors *made = bwi_new(1, sizeof *made);
        made->count = (size_t)found->num;
        made->items = bwi_new(made->count, sizeof *made->items);
        for (size_t i = 0; i < made->count; i++) {
            fmpz_poly_struct *p = found->p + i;
            fmpz_poly_reverse(p, p, p->length);
            made->items[i] =
                (factor){bwi_integers_new(p->coeffs, p->length), (size_t)found->exp[i]};
        }
        qsort(made->items, made->count, sizeof *made->items, compare_factors);
        *factors = made;
    }
    fmpz_poly_factor_clear(found);
    return status;
}

void bw_factors_free(bw_factors *factors)
{
    if (factors == NULL)
        return;
    for (size_t i = 0; i < factors->count; i++)
        bw_integers_free(factors->items[i].polynomial);
    bwi_free(factors->items);
    bwi_free(factors);
}

size_t bw_factors_count(const bw_factors *factors)
{
    return factors->count;
}

const bw_integers *bw_factors_polynomial(const bw_factors *factors, size_t index)
{
    return factors->items[index].polynomial;
}

size_t bw_factors_multiplicity(const bw_factors *factors, size_t index)
{
    return factors->items[index].multiplicity;
}
