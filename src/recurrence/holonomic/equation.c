#include "recurrence/holonomic/equation.h"

#include "recurrence/holonomic/splitting.h"

bwi_equation *bwi_equation_new(slong order, int64_t offset)
{
    bwi_equation *equation = bwi_new(1, sizeof *equation);
    *equation = (bwi_equation){.c = bwi_new((size_t)order + 2, sizeof *equation->c),
                               .order = order,
                               .offset = offset,
                               .holders = 1};
    for (slong i = 0; i < order + 2; i++)
        fmpz_poly_init(equation->c + i);
    bwi_holonomic_init(&equation->terms, 0, 1);
    return equation;
}

bwi_equation *bwi_equation_hold(bwi_equation *equation)
{
    if (equation != NULL)
        equation->holders++;
    return equation;
}

void bwi_equation_release(bwi_equation *equation)
{
    if (equation == NULL || --equation->holders > 0)
        return;
    for (slong i = 0; i < equation->order + 2; i++)
        fmpz_poly_clear(equation->c + i);
    bwi_free(equation->c);
    bwi_holonomic_clear(&equation->terms);
    bwi_free(equation);
}

/* ---- The companion system. Its vector is the last `order` terms, the newest first, and then 1 if
 * there is a free term or nothing else ---- */

static void set_start(bwi_rational_matrix *start, const fmpq *initial, size_t count, slong order)
{
    BWI_TEMPORARY(fmpz, common);
    BWI_TEMPORARY(bwi_fmpz_vec, last, order + 1);
    fmpz_one(common);
    if (order > 0)
        _fmpq_vec_get_fmpz_vec_fmpz(last->at, common, initial + count - order, order);
    fmpz_poly_set_fmpz(start->denominator, common);
    for (slong i = 0; i < bwi_rows_of(start); i++)
        fmpz_poly_set_fmpz(fmpz_poly_mat_entry(start->numerator, i, 0),
                           i < order ? last->at + order - 1 - i : common);
}

/* The first row gives the term at first + t. */
static void set_next_term(bwi_rational_matrix *matrix, const bwi_equation *equation, int64_t first)
{
    BWI_TEMPORARY(fmpz, shift);
    BWI_TEMPORARY(fmpz_poly, common);
    fmpz_set_si(shift, first);
    for (slong i = 0; i < equation->order + 2; i++)
        fmpz_poly_gcd(common, common, equation->c + i);
    if (fmpz_sgn(fmpz_poly_lead(equation->c)) > 0)
        fmpz_poly_neg(common, common);
    for (slong i = 0; i <= bwi_columns_of(matrix); i++) {
        fmpz_poly_struct *part =
            i == 0 ? matrix->denominator : fmpz_poly_mat_entry(matrix->numerator, 0, i - 1);
        fmpz_poly_div(part, equation->c + i, common);
        fmpz_poly_taylor_shift(part, part, shift);
    }
    fmpz_poly_neg(matrix->denominator, matrix->denominator);
}

static void set_system(bwi_equation *equation, const fmpq *initial, size_t count)
{
    bwi_holonomic *terms = &equation->terms;
    const slong order = equation->order;
    const slong size = order + (order == 0 || !fmpz_poly_is_zero(equation->c + order + 1));
    bwi_holonomic_clear(terms);
    bwi_holonomic_init(terms, count - (order > 0), size);
    for (size_t i = 0; i < terms->count; i++)
        fmpq_set(terms->initial + i, initial + i);
    set_start(&terms->start, initial, count, order);
    set_next_term(order > 0 ? &terms->step : &terms->reading, equation,
                  equation->offset + (int64_t)count);
    if (order > 0)
        fmpz_poly_one(fmpz_poly_mat_entry(terms->reading.numerator, 0, 0));
    for (slong i = order > 0; i < size; i++)
        fmpz_poly_set(fmpz_poly_mat_entry(terms->step.numerator, i, i < order ? i - 1 : i),
                      terms->step.denominator);
}

/* ---- A look at the first terms, for fractions and for how fast they grow ---- */

enum { SAMPLED_TERMS = 256, MOST_SAMPLED_BITS = 1 << 16 };

typedef struct {
    double bits[SAMPLED_TERMS + 1]; /* of the longest term so far */
    size_t count;
    bool has_fraction, is_long;
} sample;

static bw_status take_sample(void *data, const fmpz_t numerator, const fmpz_t denominator)
{
    sample *seen = data;
    BWI_TEMPORARY(fmpq, term);
    fmpq_set_fmpz_frac(term, numerator, denominator);
    const double bits =
        fmax((double)fmpq_height_bits(term), seen->count > 0 ? seen->bits[seen->count - 1] : 0);
    seen->bits[seen->count++] = bits;
    seen->has_fraction |= !fmpz_is_one(fmpq_denref(term));
    seen->is_long = bits > seen->bits[0] + MOST_SAMPLED_BITS;
    return seen->is_long ? BW_LIMIT : BW_OK;
}

/* Fits a + b n + c n log2 n to the bits at n, 2n and 4n. The power of n! that c stands for is a
 * multiple of 1 / order, as a rule. */
static void estimate_growth(bwi_equation *equation, const sample *seen)
{
    bwi_holonomic *terms = &equation->terms;
    const size_t n = (seen->count - 1) / 4;
    if (n == 0)
        return;
    const double *bits = seen->bits, order = fmax(1, (double)equation->order), unit = (double)n;
    const double power = (bits[4 * n] - 3 * bits[2 * n] + 2 * bits[n]) / (2 * unit);
    terms->factorials = fmax(0, round(power * order) / order);
    const double rest =
        bits[4 * n] - bits[0] - terms->factorials * 4 * unit * log2(4 * unit / M_E + 1);
    terms->bits_per_term = fmax(DBL_MIN, rest / (4 * unit));
}

bw_status bwi_equation_solve(bwi_equation *equation, const fmpq *initial, size_t count,
                             bw_context *context)
{
    set_system(equation, initial, count);
    bwi_holonomic *terms = &equation->terms;
    BWI_TEMPORARY(fmpz, first);
    BWI_TEMPORARY(fmpz_poly, leading);
    fmpz_set_si(first, equation->offset + (int64_t)count);
    fmpz_poly_taylor_shift(leading, equation->c, first);
    const uint64_t root = bwi_next_root(leading, 0);
    terms->length = root < BWI_UNLIMITED - count ? root + count : BWI_UNLIMITED;

    sample seen = {.count = 0};
    for (size_t i = 0; i < count; i++)
        seen.has_fraction |= !fmpz_is_one(fmpq_denref(initial + i));
    terms->is_integral = !seen.has_fraction && fmpz_poly_is_one(terms->step.denominator) &&
                         fmpz_poly_is_one(terms->reading.denominator);
    const bwi_progression range = {terms->count, 1,
                                   FLINT_MIN(terms->length - terms->count, SAMPLED_TERMS + 1)};
    if (range.count > 0) {
        const bw_status status = bwi_holonomic_values(take_sample, &seen, terms, range, context);
        BWI_TRY(seen.is_long ? BW_OK : status);
        estimate_growth(equation, &seen);
    }
    terms->has_fractions = seen.has_fraction;
    return BW_OK;
}

bw_status bwi_equation_check(const bwi_equation *equation, uint64_t position, bw_context *context)
{
    if (equation->terms.length == BWI_UNLIMITED || position < equation->terms.length)
        return BW_OK;
    BWI_TEMPORARY(fmpz, index);
    fmpz_set_si(index, equation->offset);
    fmpz_add_ui(index, index, equation->terms.length);
    BWI_FREED char *text = fmpz_get_str(NULL, 10, index);
    return BWI_FAIL(context, BW_INVALID,
                    "the equation does not give a(%s), since its leading coefficient or a divisor "
                    "is 0 there; give initial terms up to that one",
                    text);
}
