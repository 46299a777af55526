/* Building a linear combination, which a kernel then runs. */
#include "arith/transform/kernels.h"

/* An addend takes a product for each digit of a limb, and carrying it takes as long as so many. */
enum { ASSIGNMENT_PRODUCTS = 35 };

/* Times the largest digit, 5 * 10^8 + 1, it is below 2^63. */
static const int64_t MAX_WEIGHT = 18000000000;

size_t bwi_combination_limbs(size_t input_limbs, size_t growth)
{
    return input_limbs + growth / 2 + 1;
}

double bwi_combination_seconds(double limbs, double assignments, double addends)
{
    return limbs * (assignments * ASSIGNMENT_PRODUCTS + addends * 2) * BWI_RATE(narrow_product);
}

void bwi_combination_clear(bwi_combination *combination)
{
    bwi_free(combination->addends);
    bwi_free(combination->steps);
}

/* A sum that would overflow is carried into one more variable, and goes on from there. */
static void add_digit(bwi_combination *combination, bwi_addend addend)
{
    if (combination->weight + abs(addend.digit) > MAX_WEIGHT) {
        bwi_combination_assign(combination, combination->variables);
        add_digit(combination, (bwi_addend){combination->variables, 0, 1});
    }
    BWI_APPEND(combination->addends, combination->addend_count, combination->addend_capacity) =
        addend;
    combination->weight += abs(addend.digit);
    combination->last_place = FLINT_MAX(combination->last_place, addend.place);
}

void bwi_combination_add(bwi_combination *combination, bwi_balanced multiplier, uint32_t source)
{
    for (uint32_t place = 0; place < multiplier.length; place++)
        if (multiplier.digits[place] != 0)
            add_digit(combination, (bwi_addend){source, place, multiplier.digits[place]});
}

void bwi_combination_assign(bwi_combination *combination, uint32_t target)
{
    BWI_APPEND(combination->steps, combination->step_count, combination->step_capacity) =
        (bwi_assignment){target, combination->addend_count};
    combination->weight = 0;
}

#if BWI_HAVE_VECTORS

void bwi_combine(bwi_balanced *outputs, size_t count, const bwi_combination *combination,
                 const bwi_balanced *inputs, size_t growth, bwi_job *job)
{
    const double seconds =
        bwi_combination_seconds((double)bwi_balanced_longest(inputs, combination->variables),
                                (double)combination->step_count, (double)combination->addend_count);
    bwi_widest_kernels()->combine(outputs, count, combination, inputs, growth,
                                  bwi_useful_workers(job->threads, seconds), job);
}

#endif
