#include "recurrence/growth/growth.h"
#include "recurrence/tuning.h"

/* The series' vectors of balls are cut from one block. */
enum { VECTORS = 5 };

static void set_reversal(arb_ptr balls, const fmpz_poly_t polynomial, slong length, slong precision)
{
    for (slong i = 0; i < polynomial->length; i++)
        arb_set_round_fmpz(balls + length - 1 - i, polynomial->coeffs + i, precision);
}

void bwi_graeffe_init(bwi_graeffe *series, const fmpz_poly_t polynomial,
                      const fmpz_poly_struct *pole_numerator, slong precision)
{
    const slong length = polynomial->length;
    arb_ptr balls = _arb_vec_init(VECTORS * length);
    *series = (bwi_graeffe){.order = length - 1,
                            .precision = precision,
                            .has_numerator = pole_numerator != NULL,
                            .denominator = balls,
                            .numerator = balls + length,
                            .old_denominator = balls + 2 * length,
                            .old_numerator = balls + 3 * length,
                            .mirrored = balls + 4 * length};
    set_reversal(series->denominator, polynomial, length, precision);
    if (pole_numerator != NULL)
        set_reversal(series->numerator, pole_numerator, series->order, precision);
}

void bwi_graeffe_clear(bwi_graeffe *series)
{
    _arb_vec_clear(series->denominator, VECTORS * (series->order + 1));
    fmpz_clear(&series->scale);
    fmpz_clear(&series->weight);
}

/* The least s with |v_i| < 2^(s i) throughout. The largest root is then between 2^s / 4d and
 * 2^(s + 1). */
static slong root_scale(const bwi_graeffe *series)
{
    double scale = -INFINITY;
    BWI_TEMPORARY(mag, size);
    for (slong i = 1; i <= series->order; i++) {
        arb_get_mag(size, series->denominator + i);
        if (!mag_is_zero(size))
            scale = fmax(scale, fmpz_get_d(MAG_EXPREF(size)) / (double)i);
    }
    return (slong)ceil(scale);
}

/* Brings the largest root near 1, and widens what is far below the rounding error to a ball round
 * 0. Then exponents stay short, and such coefficients cost no more products. */
static void normalise(bwi_graeffe *series)
{
    const slong scale = root_scale(series);
    const slong slack = (slong)FLINT_BIT_COUNT((ulong)series->order) + 2;
    fmpz_add_si(&series->scale, &series->scale, scale);
    BWI_TEMPORARY(mag, size);
    for (slong i = 1; i <= series->order; i++) {
        arb_ptr coefficient = series->denominator + i;
        arb_mul_2exp_si(coefficient, coefficient, -scale * i);
        arb_get_mag(size, coefficient);
        const slong negligible = -2 * series->precision - slack * i;
        if (!mag_is_zero(size) && mag_cmp_2exp_si(size, negligible) < 0) {
            arb_zero(coefficient);
            arb_add_error_2exp_si(coefficient, negligible);
        }
        if (series->has_numerator)
            arb_mul_2exp_si(series->numerator + i, series->numerator + i, -scale * i);
    }
}

/* The coefficients spread over ever more orders of magnitude. A fast product of polynomials cannot
 * use that, but arb_dot skips what is too small to matter, which is soon nearly everything. */
static void make_coefficient(void *data, size_t index, uint32_t worker)
{
    (void)worker;
    const bwi_graeffe *s = data;
    const slong i = (slong)index;
    arb_srcptr v = s->old_denominator;
    arb_ptr square = s->denominator + i;
    const slong pairs = FLINT_MIN(i, s->order - i);
    arb_dot(square, NULL, 0, s->mirrored + i - pairs, 1, v + i + pairs, -1, pairs, s->precision);
    arb_mul_2exp_si(square, square, 1);
    arb_addmul(square, s->mirrored + i, v + i, s->precision);
    if (!s->has_numerator || i == s->order)
        return;
    const slong place = 2 * i + s->odd;
    const slong low = FLINT_MAX(0, place - s->order);
    const slong high = FLINT_MIN(place, s->order - 1);
    arb_dot(s->numerator + i, NULL, 0, s->old_numerator + low, 1, s->mirrored + place - low, -1,
            high - low + 1, s->precision);
}

static uint32_t step_workers(double order, double precision, uint32_t threads)
{
    return bwi_useful_workers(threads, order * order / 4 * bwi_gmp_seconds(precision, precision) +
                                           order * BWI_BALL_SECONDS);
}

bw_status bwi_graeffe_step(bwi_graeffe *series, bool odd, double fraction, bw_context *context)
{
    const slong length = series->order + 1;
    series->odd = odd;
    for (slong i = 0; i < length; i++) {
        (i % 2 == 0 ? arb_set : arb_neg)(series->mirrored + i, series->denominator + i);
        arb_swap(series->old_denominator + i, series->denominator + i);
        arb_swap(series->old_numerator + i, series->numerator + i);
    }
    bwi_job job = bwi_job_of(context, "squaring the roots");
    job.fraction = fraction;
    bwi_job_run(&job, step_workers((double)series->order, (double)series->precision, job.threads),
                (size_t)length, make_coefficient, series);
    BWI_TRY(job.status);
    if (odd)
        fmpz_add(&series->weight, &series->weight, &series->scale);
    fmpz_mul_2exp(&series->scale, &series->scale, 1);
    normalise(series);
    return BW_OK;
}

bwi_cost bwi_graeffe_cost(double order, double precision, double steps, uint32_t threads)
{
    const double pairs = order * order / 4;
    const double products = pairs * fmin(steps, BWI_DENSE_STEPS) + 2 * (order + 1) * steps;
    const double seconds = products * bwi_gmp_seconds(precision, precision) +
                           steps * (pairs * BWI_SKIP_SECONDS + (order + 1) * BWI_BALL_SECONDS);
    return (bwi_cost){seconds / step_workers(order, precision, threads),
                      (3 * order + 24) * (precision / 8 + 64)};
}

slong bwi_graeffe_loss(slong order)
{
    return BWI_LEAST_LOSS_BITS + BWI_LOSS_BITS_PER_ROOT * order;
}
