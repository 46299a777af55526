/* A ball settles the digits unless it holds a round number. Then polynomials decide whether the
 * value is that number, and if it is not, more precision will tell them apart. */
#include "recurrence/growth/decimal.h"

#include "arith/digits.h"
#include "base/context.h"
#include "recurrence/jump.h"
#include "recurrence/tuning.h"

enum { SPARE_DIGITS = 10, GUARD_BITS = 64, MOST_DOUBLINGS = 12 };

void bwi_decimal_init(bwi_decimal *decimal)
{
    mpz_init(decimal->significand);
    decimal->exponent = 0;
    decimal->is_exact = true;
}

void bwi_decimal_clear(bwi_decimal *decimal)
{
    mpz_clear(decimal->significand);
}

int bwi_decimal_compare(const bwi_decimal *a, const bwi_decimal *b)
{
    if (mpz_sgn(a->significand) != 0 && mpz_sgn(b->significand) != 0 && a->exponent != b->exponent)
        return a->exponent < b->exponent ? -1 : 1;
    const int order = mpz_cmp(a->significand, b->significand);
    return order != 0 ? order : b->is_exact - a->is_exact;
}

bw_status bwi_dominant_base(arb_t base, bwi_dominant *dominant, uint64_t stride, slong accuracy,
                            bw_context *context)
{
    BWI_TRY(bwi_dominant_refine(dominant, accuracy, context));
    arb_root_ui(base, dominant->root, stride, accuracy);
    return BW_OK;
}

static void multiply_by_power(arb_t value, const arb_t base, int64_t exponent, slong precision)
{
    arb_t power;
    arb_init(power);
    arb_pow_ui(power, base, (ulong)FLINT_ABS(exponent), precision);
    (exponent < 0 ? arb_div : arb_mul)(value, value, power, precision);
    arb_clear(power);
}

static void scale_by_ten(arb_t value, int64_t exponent, slong precision)
{
    arb_t ten;
    arb_init(ten);
    arb_set_ui(ten, 10);
    multiply_by_power(value, ten, exponent, precision);
    arb_clear(ten);
}

static void evaluate(arb_t value, bwi_root_ratio ratio, const arb_t base, slong precision)
{
    arb_t below;
    arb_init(below);
    arb_fmpz_poly_evaluate_arb(value, ratio.above, ratio.dominant->root, precision);
    arb_fmpz_poly_evaluate_arb(below, ratio.below, ratio.dominant->root, precision);
    arb_div(value, value, below, precision);
    multiply_by_power(value, base, ratio.power, precision);
    arb_clear(below);
}

/* Cuts the top of a narrow positive ball. True if all of the ball is above the result. */
static bool cut_top(bwi_decimal *decimal, arb_t ball, uint64_t digits, slong precision)
{
    const double magnitude =
        (double)arf_abs_bound_lt_2exp_si(arb_midref(ball)) / BWI_BITS_PER_DIGIT;
    const int64_t scale = (int64_t)digits + SPARE_DIGITS - (int64_t)magnitude;
    scale_by_ten(ball, scale, precision);
    fmpz_t whole;
    arb_t cut;
    mpz_t count;
    fmpz_init(whole);
    arb_init(cut);
    mpz_init(count);
    arb_get_ubound_arf(arb_midref(cut), ball, precision);
    arf_get_fmpz(whole, arb_midref(cut), ARF_RND_FLOOR);
    fmpz_get_mpz(decimal->significand, whole);
    bwi_digits_of_mpz(count, decimal->significand, decimal->significand, digits);
    const int64_t dropped = mpz_get_si(count) - (int64_t)digits;
    decimal->exponent = dropped - scale;
    fmpz_set_mpz(whole, decimal->significand);
    arb_set_fmpz(cut, whole);
    scale_by_ten(cut, dropped, precision);
    const bool is_above = arb_gt(ball, cut);
    fmpz_clear(whole);
    arb_clear(cut);
    mpz_clear(count);
    return is_above;
}

/* One side of the equation ratio = decimal, cleared of fractions, modulo `defining`. */
static bw_status side_of_equation(fmpz_poly_t side, bwi_root_ratio ratio,
                                  const bwi_decimal *decimal, bool is_above,
                                  const fmpz_poly_t defining, bw_context *context)
{
    const int64_t sign = is_above ? 1 : -1;
    fmpz_t number;
    fmpz_poly_t power;
    fmpz_init_set_si(number, FLINT_MAX(0, sign * ratio.power));
    fmpz_poly_init(power);
    const bw_status status = bwi_jump_power(power, number, defining, context);
    fmpz_poly_inflate(side, is_above ? ratio.above : ratio.below, ratio.stride);
    fmpz_poly_mul(side, side, power);
    fmpz_poly_rem(side, side, defining);
    fmpz_set_ui(number, 10);
    fmpz_pow_ui(number, number, (ulong)FLINT_MAX(0, -sign * decimal->exponent));
    fmpz_poly_scalar_mul_fmpz(side, side, number);
    if (!is_above) {
        fmpz_set_mpz(number, decimal->significand);
        fmpz_poly_scalar_mul_fmpz(side, side, number);
    }
    fmpz_clear(number);
    fmpz_poly_clear(power);
    return status;
}

/* The ratio is the decimal if r is a root of the difference D of the two sides. It is a root of
 * F(x) = S(x^stride), and so of D if it is not one of F / gcd(F, D). */
static bw_status prove_equal(bwi_decimal *decimal, bwi_root_ratio ratio, const arb_t base,
                             slong precision, bw_context *context)
{
    const double degree = (double)fmpz_poly_degree(ratio.dominant->simple) * (double)ratio.stride;
    const double base_bits = (double)arf_abs_bound_lt_2exp_si(arb_midref(base));
    const double bits = degree * (fabs((double)ratio.power) * base_bits + (double)precision +
                                  BWI_BITS_PER_DIGIT * fabs((double)decimal->exponent));
    const bwi_cost cost = {bits > BWI_MAX_BITS ? INFINITY : 8 * bwi_gmp_seconds(bits, bits),
                           BWI_PRODUCT_SPACE * bits / 8};
    BWI_TRY(bwi_admit(context, cost, "proving that a constant is round"));
    fmpz_poly_t defining;
    fmpz_poly_t left;
    fmpz_poly_t right;
    arb_t value;
    fmpz_poly_init(defining);
    fmpz_poly_init(left);
    fmpz_poly_init(right);
    arb_init(value);
    fmpz_poly_inflate(defining, ratio.dominant->simple, ratio.stride);
    bw_status status = side_of_equation(left, ratio, decimal, true, defining, context);
    if (status == BW_OK)
        status = side_of_equation(right, ratio, decimal, false, defining, context);
    if (status == BW_OK) {
        fmpz_poly_sub(left, left, right);
        fmpz_poly_gcd(left, left, defining);
        fmpz_poly_div(right, defining, left);
        arb_fmpz_poly_evaluate_arb(value, right, base, precision);
        decimal->is_exact = !arb_contains_zero(value);
    }
    fmpz_poly_clear(defining);
    fmpz_poly_clear(left);
    fmpz_poly_clear(right);
    arb_clear(value);
    return status;
}

static bw_status try_cut(bwi_decimal *decimal, bool *settled, bwi_root_ratio ratio, uint64_t digits,
                         slong precision, bw_context *context)
{
    arb_t base;
    arb_t value;
    arb_init(base);
    arb_init(value);
    bw_status status = bwi_dominant_base(base, ratio.dominant, ratio.stride, precision, context);
    evaluate(value, ratio, base, precision);
    const slong needed = (slong)(BWI_BITS_PER_DIGIT * (double)(digits + SPARE_DIGITS));
    decimal->is_exact = false;
    if (status == BW_OK && arb_is_positive(value) && arb_rel_accuracy_bits(value) >= needed) {
        *settled = cut_top(decimal, value, digits, precision);
        if (!*settled)
            status = prove_equal(decimal, ratio, base, precision, context);
        *settled = *settled || decimal->is_exact;
    }
    arb_clear(base);
    arb_clear(value);
    return status;
}

bw_status bwi_decimal_cut(bwi_decimal *decimal, bwi_root_ratio ratio, uint64_t digits,
                          bw_context *context)
{
    const slong order = FLINT_MAX(ratio.below->length, ratio.dominant->simple->length);
    const slong guard = ratio.dominant->guard + GUARD_BITS;
    for (int doubling = 0; doubling <= MOST_DOUBLINGS; doubling++) {
        const double precision = BWI_BITS_PER_DIGIT * (double)digits + (double)(guard << doubling);
        bwi_cost cost = bwi_dominant_refine_cost(order, precision);
        cost.seconds *= 2;
        BWI_TRY(bwi_admit(context, cost, "finding the digits"));
        bool settled = false;
        BWI_TRY(try_cut(decimal, &settled, ratio, digits, (slong)precision, context));
        if (settled)
            return BW_OK;
    }
    return BWI_FAIL(context, BW_LIMIT,
                    "the digits cannot be certified: the value is too near a round number");
}
