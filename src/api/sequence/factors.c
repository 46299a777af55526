/* bw_factors: the factors of a denominator, in an order that does not depend on FLINT's. */
#include <stdlib.h>

#include "api/sequence/handles.h"
#include "base/memory.h"
#include "recurrence/factors.h"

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
