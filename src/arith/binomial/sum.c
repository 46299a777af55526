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

static void append(bwi_binomial_sum *form, const bwi_term *term)
{
    form->terms = bwi_reserve(form->terms, &form->capacity, form->count + 1, sizeof *term);
    bwi_term *added = &form->terms[form->count++];
    *added = *term;
    mpz_init_set(added->coefficient, term->coefficient);
}

void bwi_binomial_sum_set_one(bwi_binomial_sum *form)
{
    bwi_term one = {.count = 0};
    mpz_init_set_ui(one.coefficient, 1);
    append(form, &one);
    mpz_clear(one.coefficient);
}

/* The quotient of which both are integer multiples. */
static bwi_quotient common_quotient(bwi_quotient a, bwi_quotient b)
{
    return (bwi_quotient){FLINT_MIN(a.top, b.top), FLINT_MAX(a.low, b.low),
                          FLINT_MAX(a.high, b.high)};
}

static bool are_neighbours(const bwi_term *a, const bwi_term *b)
{
    if (a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++) {
        const bwi_quotient common = common_quotient(a->quotients[i], b->quotients[i]);
        if (common.low + common.high - common.top > BWI_MAX_DEFICIT)
            return false;
    }
    return true;
}

/* Moves the term to the quotients it has in common with a neighbour, keeping its value. */
static void rebase(bwi_term *term, const bwi_term *neighbour)
{
    for (size_t i = 0; i < term->count; i++) {
        const bwi_quotient own = term->quotients[i];
        const bwi_quotient common = common_quotient(own, neighbour->quotients[i]);
        bwi_mul_range(term->coefficient, common.top, own.top);
        bwi_mul_range(term->coefficient, own.low, common.low);
        bwi_mul_range(term->coefficient, own.high, common.high);
        term->quotients[i] = common;
    }
}

static void add_term(bwi_binomial_sum *sum, bwi_term *term)
{
    for (size_t i = 0; i < sum->count; i++) {
        bwi_term *held = &sum->terms[i];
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
    const bwi_quotient binomial = {i + j, FLINT_MIN(i, j), FLINT_MAX(i, j)};
    const bool is_written = binomial.low <= BWI_MAX_WRITTEN_FACTORS;
    mpz_t factor;
    mpz_init_set_ui(factor, 1);
    if (is_written)
        bwi_binomial(factor, i, j);
    mpz_mul_si(factor, factor, sign);
    sum->overflowed |= form->overflowed;
    for (size_t t = 0; t < form->count && !sum->overflowed; t++) {
        bwi_term term = form->terms[t];
        if (!is_written && term.count == BWI_MAX_QUOTIENTS) {
            sum->overflowed = true;
            break;
        }
        if (!is_written)
            term.quotients[term.count++] = binomial;
        mpz_init(term.coefficient);
        mpz_mul(term.coefficient, form->terms[t].coefficient, factor);
        add_term(sum, &term);
        mpz_clear(term.coefficient);
    }
    mpz_clear(factor);
}

double bwi_term_bits(const bwi_term *term)
{
    double bits = 0;
    for (size_t i = 0; i < term->count; i++)
        bits += bwi_binomial_bits((double)term->quotients[i].low, (double)term->quotients[i].high);
    return bits;
}

bwi_factorial_need bwi_binomial_sum_need(const bwi_binomial_sum *form)
{
    bwi_factorial_need need = {0, 0};
    for (size_t t = 0; t < form->count; t++)
        for (size_t i = 0; i < form->terms[t].count; i++) {
            need.largest = FLINT_MAX(need.largest, form->terms[t].quotients[i].top);
            need.count += 3;
        }
    return need;
}
