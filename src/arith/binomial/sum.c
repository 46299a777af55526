#include "arith/binomial/sum.h"

#include "arith/binomial/integer.h"
#include "arith/binomial/tuning.h"
#include "base/memory.h"

void bwi_binomial_sum_clear(bwi_binomial_sum *form)
{
    for (size_t i = 0; i < form->count; i++)
        mpz_clear(form->terms[i].coefficient);
    bwi_free(form->terms);
    *form = (bwi_binomial_sum){0};
}

static void append(bwi_binomial_sum *form, const bwi_binomial_term *term)
{
    form->terms = bwi_reserve(form->terms, &form->capacity, form->count + 1, sizeof *term);
    bwi_binomial_term *added = &form->terms[form->count++];
    *added = *term;
    mpz_init_set(added->coefficient, term->coefficient);
}

void bwi_binomial_sum_set_one(bwi_binomial_sum *form)
{
    bwi_binomial_term one = {.count = 0};
    mpz_init_set_ui(one.coefficient, 1);
    append(form, &one);
    mpz_clear(one.coefficient);
}

/* The quotient of which both are integer multiples. */
static bwi_factorial_ratio common_quotient(bwi_factorial_ratio a, bwi_factorial_ratio b)
{
    return (bwi_factorial_ratio){FLINT_MIN(a.top, b.top), FLINT_MAX(a.low, b.low),
                                 FLINT_MAX(a.high, b.high)};
}

static bool are_neighbours(const bwi_binomial_term *a, const bwi_binomial_term *b)
{
    if (a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++) {
        const bwi_factorial_ratio common = common_quotient(a->ratios[i], b->ratios[i]);
        if (common.low + common.high - common.top > BWI_MAX_DEFICIT)
            return false;
    }
    return true;
}

/* Moves the term to the quotients it has in common with a neighbour, keeping its value. */
static void rebase(bwi_binomial_term *term, const bwi_binomial_term *neighbour)
{
    for (size_t i = 0; i < term->count; i++) {
        const bwi_factorial_ratio own = term->ratios[i];
        const bwi_factorial_ratio common = common_quotient(own, neighbour->ratios[i]);
        bwi_mul_range(term->coefficient, common.top, own.top);
        bwi_mul_range(term->coefficient, own.low, common.low);
        bwi_mul_range(term->coefficient, own.high, common.high);
        term->ratios[i] = common;
    }
}

static void add_term(bwi_binomial_sum *sum, bwi_binomial_term *term)
{
    for (size_t i = 0; i < sum->count; i++) {
        bwi_binomial_term *held = &sum->terms[i];
        if (!are_neighbours(held, term))
            continue;
        rebase(held, term);
        rebase(term, held);
        mpz_add(held->coefficient, held->coefficient, term->coefficient);
        if (mpz_sgn(held->coefficient) == 0) {
            mpz_clear(held->coefficient);
            *held = sum->terms[--sum->count];
        }
        return;
    }
    if (sum->count == BWI_MAX_TERMS)
        sum->overflowed = true;
    else
        append(sum, term);
}

void bwi_binomial_sum_add_multiple(bwi_binomial_sum *sum, const bwi_binomial_sum *form, int sign,
                                   uint64_t i, uint64_t j)
{
    const bwi_factorial_ratio binomial = {i + j, FLINT_MIN(i, j), FLINT_MAX(i, j)};
    const bool is_written = binomial.low <= BWI_MAX_WRITTEN_FACTORS;
    mpz_t factor;
    mpz_init_set_ui(factor, 1);
    if (is_written)
        bwi_binomial(factor, i, j);
    mpz_mul_si(factor, factor, sign);
    sum->overflowed |= form->overflowed;
    for (size_t t = 0; t < form->count && !sum->overflowed; t++) {
        bwi_binomial_term term = form->terms[t];
        if (!is_written && term.count == BWI_MAX_RATIOS) {
            sum->overflowed = true;
            break;
        }
        if (!is_written)
            term.ratios[term.count++] = binomial;
        mpz_init(term.coefficient);
        mpz_mul(term.coefficient, form->terms[t].coefficient, factor);
        add_term(sum, &term);
        mpz_clear(term.coefficient);
    }
    mpz_clear(factor);
}

double bwi_binomial_term_bits(const bwi_binomial_term *term)
{
    double bits = 0;
    for (size_t i = 0; i < term->count; i++)
        bits += bwi_binomial_bits((double)term->ratios[i].low, (double)term->ratios[i].high);
    return bits;
}

double bwi_binomial_sum_bits(const bwi_binomial_sum *sum)
{
    double bits = 0;
    for (const bwi_binomial_term *term = sum->terms; term < sum->terms + sum->count; term++) {
        double own = (double)mpz_sizeinbase(term->coefficient, 2) + bwi_binomial_term_bits(term);
        /* The coefficient has taken over the factors by which top falls short of low + high. */
        for (const bwi_factorial_ratio *r = term->ratios; r < term->ratios + term->count; r++)
            own -= (double)(r->low + r->high - r->top) * log2((double)r->top);
        bits = fmax(bits, own);
    }
    return bits;
}

bwi_factorial_need bwi_binomial_sum_need(const bwi_binomial_sum *form)
{
    bwi_factorial_need need = {0, 0};
    for (size_t t = 0; t < form->count; t++)
        for (size_t i = 0; i < form->terms[t].count; i++) {
            need.largest = FLINT_MAX(need.largest, form->terms[t].ratios[i].top);
            need.count += 3;
        }
    return need;
}
