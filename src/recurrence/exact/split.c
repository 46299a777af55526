#include "recurrence/exact/split.h"

#include <flint/fmpz_poly_factor.h>
#include <flint/fmpz_vec.h>

#include "base/memory.h"
#include "recurrence/exact/fraction.h"

slong bwi_stride_of(const fmpz_poly_t polynomial)
{
    return polynomial->length < 2
               ? 1
               : (slong)_fmpz_poly_deflation(polynomial->coeffs, polynomial->length);
}

/* Adds the part whose polynomial is base(x^stride)^repeats, as yet without terms. */
static void add_part(bwi_split *split, const fmpz_poly_t base, slong stride, slong repeats,
                     slong base_root_order)
{
    split->parts = bwi_resize(split->parts, split->count + 1, sizeof *split->parts);
    bwi_part *part = &split->parts[split->count++];
    fmpz_poly_struct *polynomial = part->sequence.polynomial;
    bwi_recurrence_init(&part->sequence);
    fmpz_poly_pow(polynomial, base, (ulong)repeats);
    fmpz_poly_inflate(polynomial, polynomial, (ulong)stride);
    part->sequence.terms = _fmpz_vec_init(fmpz_poly_degree(polynomial));
    part->root_order = base_root_order * stride;
    part->repeats = repeats;
}

static void linear_init(fmpz_poly_t linear, slong root)
{
    fmpz_poly_init(linear);
    fmpz_poly_set_coeff_si(linear, 1, 1);
    fmpz_poly_set_coeff_si(linear, 0, -root);
}

/* Divides by x - root as often as that is exact, and says how often. */
static slong remove_root(fmpz_poly_t polynomial, slong root)
{
    fmpz_poly_t linear;
    fmpz_poly_t quotient;
    linear_init(linear, root);
    fmpz_poly_init(quotient);
    slong repeats = 0;
    for (; fmpz_poly_divides(quotient, polynomial, linear); repeats++)
        fmpz_poly_swap(polynomial, quotient);
    fmpz_poly_clear(linear);
    fmpz_poly_clear(quotient);
    return repeats;
}

/* P(x) is core(x^(outer inner)) (x^outer - 1)^ones (x^outer + 1)^minus_ones. */
typedef struct {
    fmpz_poly_t core;
    slong outer, inner, ones, minus_ones;
} outline;

static void outline_init(outline *shape, const fmpz_poly_t polynomial)
{
    fmpz_poly_init(shape->core);
    shape->outer = bwi_stride_of(polynomial);
    fmpz_poly_deflate(shape->core, polynomial, (ulong)shape->outer);
    shape->ones = remove_root(shape->core, 1);
    shape->minus_ones = remove_root(shape->core, -1);
    shape->inner = bwi_stride_of(shape->core);
    fmpz_poly_deflate(shape->core, shape->core, (ulong)shape->inner);
}

slong bwi_split_core_degree(const fmpz_poly_t polynomial)
{
    outline shape;
    outline_init(&shape, polynomial);
    const slong degree = fmpz_poly_degree(shape.core);
    fmpz_poly_clear(shape.core);
    return degree;
}

static void add_unit_part(bwi_split *split, slong root, slong stride, slong repeats)
{
    if (repeats == 0)
        return;
    fmpz_poly_t base;
    linear_init(base, root);
    add_part(split, base, stride, repeats, root == 1 ? 1 : 2);
    fmpz_poly_clear(base);
}

/* If a later factor is factor i at -x, as often repeated, moves it into factor i. Their product is
 * a polynomial in x^2, which costs as much as one of them. */
static void join_mirror_image(fmpz_poly_factor_t factors, slong i)
{
    fmpz_poly_t image;
    fmpz_poly_init(image);
    fmpz_poly_set(image, factors->p + i);
    for (slong j = fmpz_poly_degree(image) - 1; j >= 0; j -= 2)
        fmpz_neg(image->coeffs + j, image->coeffs + j);
    for (slong j = i + 1; j < factors->num; j++) {
        if (factors->exp[j] == factors->exp[i] && fmpz_poly_equal(factors->p + j, image)) {
            fmpz_poly_mul(factors->p + i, factors->p + i, image);
            factors->exp[j] = 0;
        }
    }
    fmpz_poly_clear(image);
}

static void add_factors(bwi_split *split, const fmpz_poly_t core, slong stride)
{
    fmpz_poly_factor_t factors;
    fmpz_poly_factor_init(factors);
    fmpz_poly_factor(factors, core);
    for (slong i = 0; i < factors->num; i++) {
        if (factors->exp[i] == 0)
            continue;
        const slong root_order = (slong)fmpz_poly_is_cyclotomic(factors->p + i);
        if (root_order == 0)
            join_mirror_image(factors, i);
        add_part(split, factors->p + i, stride, factors->exp[i], root_order);
    }
    fmpz_poly_factor_clear(factors);
}

static void add_parts(bwi_split *split, const fmpz_poly_t polynomial, bwi_split_depth depth)
{
    outline shape;
    outline_init(&shape, polynomial);
    add_unit_part(split, 1, shape.outer, shape.ones);
    add_unit_part(split, -1, shape.outer, shape.minus_ones);
    if (depth == BWI_SPLIT_FACTORS)
        add_factors(split, shape.core, shape.outer * shape.inner);
    else if (fmpz_poly_degree(shape.core) > 0)
        add_part(split, shape.core, shape.outer * shape.inner, 1, 0);
    fmpz_poly_clear(shape.core);
}

/* Gives the parts their terms, over the least common denominator. */
static bool share_terms(bwi_split *split, const bwi_linear_recurrence *sequence)
{
    fmpz *denominators = _fmpz_vec_init((slong)split->count);
    bool shared = true;
    for (size_t i = 0; shared && i < split->count; i++) {
        shared = bwi_partial_fraction(&split->parts[i].sequence, denominators + i, sequence);
        fmpz_lcm(split->denominator, split->denominator, denominators + i);
    }
    for (size_t i = 0; shared && i < split->count; i++) {
        const bwi_linear_recurrence *part = &split->parts[i].sequence;
        fmpz_divexact(denominators + i, split->denominator, denominators + i);
        _fmpz_vec_scalar_mul_fmpz(part->terms, part->terms, bwi_recurrence_order(part),
                                  denominators + i);
    }
    _fmpz_vec_clear(denominators, (slong)split->count);
    return shared;
}

void bwi_split_init(bwi_split *split, const bwi_linear_recurrence *sequence, bwi_split_depth depth)
{
    *split = (bwi_split){.parts = NULL};
    fmpz_init_set_ui(split->denominator, 1);
    const slong order = bwi_recurrence_order(sequence);
    if (order == 0)
        return;
    if (depth == BWI_SPLIT_NOTHING)
        add_part(split, sequence->polynomial, 1, 1, 0);
    else
        add_parts(split, sequence->polynomial, depth);
    if (split->count == 1) {
        _fmpz_vec_set(split->parts[0].sequence.terms, sequence->terms + sequence->preperiod, order);
    } else if (!share_terms(split, sequence)) {
        bwi_split_clear(split);
        bwi_split_init(split, sequence, BWI_SPLIT_NOTHING);
    }
}

void bwi_split_clear(bwi_split *split)
{
    for (size_t i = 0; i < split->count; i++)
        bwi_recurrence_clear(&split->parts[i].sequence);
    bwi_free(split->parts);
    fmpz_clear(split->denominator);
}
