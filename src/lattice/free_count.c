#include "lattice/free_count.h"

void bwi_laurent_clear(bwi_laurent *polynomial)
{
    for (size_t i = 0; i < polynomial->count; i++)
        fmpz_clear(&polynomial->terms[i].coefficient);
    bwi_free(polynomial->terms);
    *polynomial = (bwi_laurent){0};
}

void bwi_laurent_add(bwi_laurent *polynomial, bw_point power, const fmpz_t coefficient)
{
    bwi_monomial term = {power, 0};
    fmpz_set(&term.coefficient, coefficient);
    BWI_APPEND(polynomial->terms, polynomial->count, polynomial->capacity) = term;
}

static int by_power(const void *a, const void *b)
{
    return bwi_point_compare(&((const bwi_monomial *)a)->power, &((const bwi_monomial *)b)->power);
}

void bwi_laurent_tidy(bwi_laurent *polynomial)
{
    bwi_monomial *terms = polynomial->terms;
    if (polynomial->count > 1)
        qsort(terms, polynomial->count, sizeof *terms, by_power);
    size_t kept = 0;
    for (size_t i = 0; i < polynomial->count; i++) {
        const bool repeats = i + 1 < polynomial->count && by_power(terms + i, terms + i + 1) == 0;
        if (repeats)
            fmpz_add(&terms[i + 1].coefficient, &terms[i + 1].coefficient, &terms[i].coefficient);
        if (repeats || fmpz_is_zero(&terms[i].coefficient))
            fmpz_clear(&terms[i].coefficient);
        else
            terms[kept++] = terms[i];
    }
    polynomial->count = kept;
}

void bwi_laurent_mul(bwi_laurent *product, const bwi_laurent *a, const bwi_laurent *b)
{
    BWI_SCOPED(bwi_laurent_clear) bwi_laurent made = {0};
    BWI_TEMPORARY(fmpz, coefficient);
    for (size_t i = 0; i < a->count; i++)
        for (size_t j = 0; j < b->count; j++) {
            fmpz_mul(coefficient, &a->terms[i].coefficient, &b->terms[j].coefficient);
            bwi_laurent_add(&made, bwi_point_add(a->terms[i].power, 1, b->terms[j].power),
                            coefficient);
        }
    bwi_laurent_tidy(&made);
    BWI_SWAP(bwi_laurent, *product, made);
}

void bwi_free_count_init(bwi_free_count *count)
{
    *count = (bwi_free_count){.factor = {1, 1}, .divisor = 1};
}

void bwi_free_count_clear(bwi_free_count *count)
{
    bwi_laurent_clear(&count->steps);
    bwi_laurent_clear(&count->ends);
    for (size_t i = 0; i < count->tail_count; i++)
        fmpz_clear(&count->tails[i].coefficient);
    bwi_free(count->tails);
    fmpq_clear(&count->factor);
    fmpz_clear(&count->divisor);
}
