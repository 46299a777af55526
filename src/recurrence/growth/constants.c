/* The constants of a growth, as decimals whose every digit is certified. */
#include "recurrence/exact/route.h"
#include "recurrence/growth/growth.h"
#include "recurrence/tuning.h"

/* ---- Text ---- */

enum {
    /* A number below 10^-this is written with an exponent. */
    MOST_LEADING_ZEROS = 6,
    /* Room for a point, and for those zeros or an exponent. */
    SPARE_CHARACTERS = 32
};

/* Moves the digits from `at` on right by `width`, and fills the gap with `filler`. */
static void insert(char *text, size_t at, size_t width, const char *filler)
{
    memmove(text + at + width, text + at, strlen(text + at) + 1);
    memcpy(text + at, filler, width);
}

char *bwi_decimal_text(const bwi_decimal *decimal)
{
    const size_t size = mpz_sizeinbase(decimal->significand, 10) + SPARE_CHARACTERS;
    char *text = bwi_new(size, 1);
    char *whole = mpz_get_str(text, 10, decimal->significand);
    text += mpz_sgn(decimal->significand) < 0;
    const int64_t digits = (int64_t)strlen(text);
    const int64_t whole_digits = digits + decimal->exponent;
    if (whole_digits > digits || whole_digits <= -MOST_LEADING_ZEROS) {
        insert(text, 1, digits > 1, ".");
        const size_t length = strlen(text);
        (void)snprintf(text + length, size - length - 1, "e%" PRId64, whole_digits - 1);
    } else if (whole_digits <= 0) {
        for (int64_t i = whole_digits; i < 0; i++)
            insert(text, 0, 1, "0");
        insert(text, 0, 2, "0.");
    } else if (whole_digits < digits) {
        insert(text, (size_t)whole_digits, 1, ".");
    }
    return whole;
}

/* ---- Digits ---- */

enum { SPARE_DIGITS = 10, GUARD_BITS = 64, MOST_DOUBLINGS = 12, MOST_EXPONENT_BITS = 50 };

static void multiply_by_power(arb_t value, const arb_t base, int64_t exponent, slong precision)
{
    BWI_TEMPORARY(arb, power);
    arb_pow_ui(power, base, (ulong)FLINT_ABS(exponent), precision);
    (exponent < 0 ? arb_div : arb_mul)(value, value, power, precision);
}

static void scale_by_ten(arb_t value, int64_t exponent, slong precision)
{
    BWI_TEMPORARY(arb, ten);
    arb_set_ui(ten, 10);
    multiply_by_power(value, ten, exponent, precision);
}

static void evaluate(arb_t value, bwi_root_ratio ratio, const arb_t base, slong precision)
{
    BWI_TEMPORARY(arb, below);
    arb_fmpz_poly_evaluate_arb(value, ratio.above, ratio.dominant->root, precision);
    arb_fmpz_poly_evaluate_arb(below, ratio.below, ratio.dominant->root, precision);
    arb_div(value, value, below, precision);
    arb_div_fmpz(below, base, ratio.step, precision);
    multiply_by_power(value, below, ratio.power, precision);
}

/* Cuts the top of a narrow positive ball. True if all of the ball is above the result. */
static bool cut_top(bwi_decimal *decimal, arb_t ball, uint64_t digits, slong precision)
{
    const double magnitude =
        (double)arf_abs_bound_lt_2exp_si(arb_midref(ball)) / BWI_BITS_PER_DIGIT;
    const int64_t scale = (int64_t)digits + SPARE_DIGITS - (int64_t)magnitude;
    scale_by_ten(ball, scale, precision);
    BWI_TEMPORARY(fmpz, whole);
    BWI_TEMPORARY(arb, cut);
    BWI_TEMPORARY(mpz, count);
    arb_get_ubound_arf(arb_midref(cut), ball, precision);
    arf_get_fmpz(whole, arb_midref(cut), ARF_RND_FLOOR);
    fmpz_get_mpz(decimal->significand, whole);
    bwi_digits_of_mpz(count, decimal->significand, decimal->significand, digits);
    const int64_t dropped = mpz_get_si(count) - (int64_t)digits;
    decimal->exponent = dropped - scale;
    fmpz_set_mpz(whole, decimal->significand);
    arb_set_fmpz(cut, whole);
    scale_by_ten(cut, dropped, precision);
    return arb_gt(ball, cut);
}

char *bwi_ball_text(const arb_t ball, uint64_t digits, bool *is_settled)
{
    const double known = (double)arb_rel_accuracy_bits(ball) / BWI_BITS_PER_DIGIT - SPARE_DIGITS;
    if (arb_contains_zero(ball) || known < 1 ||
        fmpz_bits(ARF_EXPREF(arb_midref(ball))) > MOST_EXPONENT_BITS)
        return NULL;
    const uint64_t kept = (uint64_t)fmin(known, (double)digits);
    BWI_TEMPORARY(arb, size);
    bwi_decimal decimal = {0};
    mpz_init(decimal.significand);
    arb_abs(size, ball);
    const slong precision = (slong)(BWI_BITS_PER_DIGIT * (double)kept) + 2 * GUARD_BITS;
    const bool is_above = cut_top(&decimal, size, kept, FLINT_MAX(precision, arb_bits(ball)));
    if (is_settled != NULL)
        *is_settled = is_above && kept == digits;
    mpz_mul_si(decimal.significand, decimal.significand, arf_sgn(arb_midref(ball)));
    char *text = bwi_decimal_text(&decimal);
    mpz_clear(decimal.significand);
    return text;
}

/* f(x^stride) (x / step)^power 10^exponent, modulo `defining`. What it would divide by is left out:
 * that belongs to the other side of the equation. */
static void side_of_equation(fmpz_poly_t side, const fmpz_poly_t f, bwi_root_ratio ratio,
                             int64_t power, int64_t exponent, const fmpz_poly_t defining,
                             bwi_job *job)
{
    BWI_TEMPORARY(fmpz_poly, raised);
    bwi_power_of_x(raised, defining, (uint64_t)FLINT_MAX(0, power), 0.5, job);
    fmpz_poly_inflate(side, f, ratio.stride);
    fmpz_poly_mul(side, side, raised);
    fmpz_poly_rem(side, side, defining);
    BWI_TEMPORARY(fmpz, scale);
    fmpz_set_ui(scale, 10);
    fmpz_pow_ui(scale, scale, (ulong)FLINT_MAX(0, exponent));
    fmpz_poly_scalar_mul_fmpz(side, side, scale);
    fmpz_pow_ui(scale, ratio.step, (ulong)FLINT_MAX(0, -power));
    fmpz_poly_scalar_mul_fmpz(side, side, scale);
}

/* The ratio is the decimal if r is a root of the difference D of the two sides. It is a root of
 * F(x) = S(x^stride), and so of D if it is not one of F / gcd(F, D). */
static bw_status prove_equal(bwi_decimal *decimal, bwi_root_ratio ratio, const arb_t base,
                             slong precision, bw_context *context)
{
    const double degree = (double)fmpz_poly_degree(ratio.dominant->simple) * (double)ratio.stride;
    const double base_bits =
        fmax((double)arf_abs_bound_lt_2exp_si(arb_midref(base)), (double)fmpz_bits(ratio.step));
    const double bits = degree * (fabs((double)ratio.power) * base_bits + (double)precision +
                                  BWI_BITS_PER_DIGIT * fabs((double)decimal->exponent));
    const bwi_cost cost = {bits > BWI_MAX_BITS ? INFINITY : 8 * bwi_gmp_seconds(bits, bits),
                           BWI_PRODUCT_SPACE * bits / 8};
    BWI_TRY(bwi_admit(context, cost, "proving that a constant is round"));
    BWI_TEMPORARY(fmpz_poly, defining);
    BWI_TEMPORARY(fmpz_poly, left);
    BWI_TEMPORARY(fmpz_poly, right);
    BWI_TEMPORARY(arb, value);
    fmpz_poly_inflate(defining, ratio.dominant->simple, ratio.stride);
    bwi_job job = bwi_job_of(context, "powering");
    side_of_equation(left, ratio.above, ratio, ratio.power, -decimal->exponent, defining, &job);
    side_of_equation(right, ratio.below, ratio, -ratio.power, decimal->exponent, defining, &job);
    BWI_TRY(job.status);
    BWI_TEMPORARY(fmpz, significand);
    fmpz_set_mpz(significand, decimal->significand);
    fmpz_poly_scalar_submul_fmpz(left, right, significand);
    fmpz_poly_gcd(left, left, defining);
    fmpz_poly_div(right, defining, left);
    arb_fmpz_poly_evaluate_arb(value, right, base, precision);
    decimal->is_exact = !arb_contains_zero(value);
    return BW_OK;
}

/* A ball settles the digits unless it holds a round number. Then
 * polynomials decide whether the value is that number, and if it is not, more precision will tell
 * them apart. */
bw_status bwi_cut_ratio(bwi_decimal *decimal, bwi_root_ratio ratio, uint64_t digits,
                        bw_context *context)
{
    const slong order = FLINT_MAX(ratio.below->length, ratio.dominant->simple->length);
    const slong guard = ratio.dominant->guard + GUARD_BITS;
    BWI_TEMPORARY(arb, base);
    BWI_TEMPORARY(arb, value);
    decimal->is_exact = false;
    for (int doubling = 0; doubling <= MOST_DOUBLINGS; doubling++) {
        const double bits = BWI_BITS_PER_DIGIT * (double)digits + (double)(guard << doubling);
        bwi_cost cost = bwi_dominant_refine_cost(order, bits);
        cost.seconds *= 2;
        BWI_TRY(bwi_admit(context, cost, "finding the digits"));
        const slong precision = (slong)bits;
        BWI_TRY(bwi_dominant_base(base, ratio.dominant, ratio.stride, precision, context));
        evaluate(value, ratio, base, precision);
        const slong needed = (slong)(BWI_BITS_PER_DIGIT * (double)(digits + SPARE_DIGITS));
        if (arb_contains_zero(value) || arb_rel_accuracy_bits(value) < needed)
            continue;
        const int sign = arf_sgn(arb_midref(value));
        arb_abs(value, value);
        const bool is_settled = cut_top(decimal, value, digits, precision);
        mpz_mul_si(decimal->significand, decimal->significand, sign);
        if (is_settled)
            return BW_OK;
        BWI_TRY(prove_equal(decimal, ratio, base, precision, context));
        if (decimal->is_exact)
            return BW_OK;
    }
    return BWI_FAIL(context, BW_LIMIT,
                    "the digits cannot be certified: the value is too near a round number");
}

/* A modulus that is a whole number is a dominant root of its own polynomial. Any other is
 * irrational, so more precision settles its digits. */
bw_status bwi_cut_modulus(bwi_decimal *decimal, const fmpz_poly_t polynomial, const fmpz_t step,
                          uint64_t digits, bw_context *context)
{
    BWI_TEMPORARY(arb, modulus);
    const double needed = BWI_BITS_PER_DIGIT * ((double)digits + SPARE_DIGITS);
    decimal->is_exact = false;
    for (double spare = GUARD_BITS;; spare *= 4) {
        BWI_TRY(bwi_largest_modulus(modulus, polynomial, needed + spare, context));
        if (arb_is_exact(modulus))
            break;
        arb_div_fmpz(modulus, modulus, step, (slong)(needed + spare));
        if (cut_top(decimal, modulus, digits, (slong)(needed + spare)))
            return BW_OK;
    }
    BWI_TEMPORARY(fmpz, whole);
    BWI_TEMPORARY(fmpz_poly, linear);
    BWI_SCOPED(bwi_dominant_clear) bwi_dominant dominant = {0};
    arf_get_fmpz(whole, arb_midref(modulus), ARF_RND_NEAR);
    fmpz_poly_product_roots_fmpz_vec(linear, whole, 1);
    BWI_TRY(bwi_dominant_find(&dominant, &(bool){false}, linear, WORD_MAX, context));
    fmpz_poly_one(linear);
    return bwi_cut_ratio(decimal, (bwi_root_ratio){&dominant, 1, step, linear, linear, 1}, digits,
                         context);
}
