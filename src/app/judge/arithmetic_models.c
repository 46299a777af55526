/* What is printed for a count that was held in the wrong type, or reduced wrongly. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/judge/mistakes.h"
#include "base/memory.h"

enum { WIDEST_TYPE_BITS = 128 };

static const uint64_t USUAL_MODULI[JUDGE_USUAL_MODULI] = {
    1000000007, 1000000009, 998244353, 1000000000, 1000007, 100003, 10007};

static const double DOUBLE_SUM_ERROR = 1e-12;

void judge_arithmetic_modulus(mpz_t modulus)
{
    mpz_ui_pow_ui(modulus, 2, WIDEST_TYPE_BITS);
    for (size_t i = 0; i < BWI_LENGTH(USUAL_MODULI); i++)
        mpz_lcm_ui(modulus, modulus, USUAL_MODULI[i]);
}

static bool is_exact(const judge_count *count)
{
    return mpz_sgn(count->modulus) == 0;
}

/* C's %, which leaves a negative value negative. */
static void apply_asked_modulus(mpz_t printed, const judge_trial *trial)
{
    if (trial->asked_modulus != NULL)
        mpz_tdiv_r(printed, printed, trial->asked_modulus);
}

bool judge_print_rightly(mpz_t printed, const judge_count *count, const judge_trial *trial)
{
    if (!is_exact(count))
        return trial->asked_modulus != NULL &&
               judge_count_residue(printed, count, trial->asked_modulus);
    mpz_set(printed, count->value);
    apply_asked_modulus(printed, trial);
    return true;
}

/* Printing the count itself under --mod is `not-reduced`, and no other mistake. */
static bool is_unchanged(const mpz_t printed, const judge_count *count)
{
    return is_exact(count) && mpz_cmp(printed, count->value) == 0;
}

static bool wrap(mpz_t printed, const judge_count *count, const judge_trial *trial, uint32_t bits,
                 bool is_signed, uint32_t variant)
{
    mpz_t range;
    mpz_init(range);
    mpz_setbit(range, bits);
    const bool known = judge_count_residue(printed, count, range);
    if (is_signed && mpz_tstbit(printed, bits - 1))
        mpz_sub(printed, printed, range);
    mpz_clear(range);
    if (variant == 0 || is_unchanged(printed, count))
        apply_asked_modulus(printed, trial);
    return known;
}

bool judge_int32(mpz_t printed, const judge_count *count, const judge_trial *trial,
                 uint32_t variant)
{
    return wrap(printed, count, trial, 32, true, variant);
}

bool judge_uint32(mpz_t printed, const judge_count *count, const judge_trial *trial,
                  uint32_t variant)
{
    return wrap(printed, count, trial, 32, false, variant);
}

bool judge_int64(mpz_t printed, const judge_count *count, const judge_trial *trial,
                 uint32_t variant)
{
    return wrap(printed, count, trial, 64, true, variant);
}

bool judge_uint64(mpz_t printed, const judge_count *count, const judge_trial *trial,
                  uint32_t variant)
{
    return wrap(printed, count, trial, 64, false, variant);
}

bool judge_int128(mpz_t printed, const judge_count *count, const judge_trial *trial,
                  uint32_t variant)
{
    return wrap(printed, count, trial, WIDEST_TYPE_BITS, variant < 2, variant % 2);
}

bool judge_reduced(mpz_t printed, const judge_count *count, const judge_trial *trial,
                   uint32_t variant)
{
    if (!mpz_divisible_ui_p(count->modulus, USUAL_MODULI[variant]))
        return false;
    mpz_mod_ui(printed, count->value, USUAL_MODULI[variant]);
    if (is_unchanged(printed, count))
        apply_asked_modulus(printed, trial);
    return true;
}

bool judge_not_reduced(mpz_t printed, const judge_count *count, const judge_trial *trial,
                       uint32_t variant)
{
    (void)variant;
    mpz_set(printed, count->value);
    return trial->asked_modulus != NULL && is_exact(count);
}

bool judge_resembles_not_reduced(const char *token, const judge_count *count,
                                 const judge_trial *trial)
{
    mpz_srcptr modulus = trial->asked_modulus;
    mpz_t claimed;
    mpz_init(claimed);
    const bool resembles = modulus != NULL && mpz_set_str(claimed, token, 10) == 0 &&
                           (mpz_sgn(claimed) < 0 || mpz_cmp(claimed, modulus) >= 0) &&
                           mpz_congruent_p(claimed, count->value, modulus);
    mpz_clear(claimed);
    return resembles;
}

static bool fits_a_double(const judge_count *count)
{
    return is_exact(count) && mpz_sizeinbase(count->value, 2) <= DBL_MAX_EXP;
}

/* The best that a double can do: a count that it cannot hold exposes any sum of doubles. */
bool judge_double(mpz_t printed, const judge_count *count, const judge_trial *trial,
                  uint32_t variant)
{
    (void)variant;
    if (!fits_a_double(count))
        return false;
    mpz_set_d(printed, mpz_get_d(count->value));
    apply_asked_modulus(printed, trial);
    return true;
}

/* Half a unit in the last place of a token such as 1.14923e+06. */
static double printing_error(const char *token)
{
    const char *point = strchr(token, '.');
    const char *exponent = strpbrk(token, "eE");
    const double places = point == NULL ? 0 : (double)strspn(point + 1, "0123456789");
    const double error = pow(10, (exponent == NULL ? 0 : strtod(exponent + 1, NULL)) - places) / 2;
    /* %g drops zeros at the end, but has six digits all the same. */
    return fmin(error, fabs(strtod(token, NULL)) * 5e-6);
}

bool judge_resembles_double(const char *token, const judge_count *count, const judge_trial *trial)
{
    if (strcmp(token, "inf") == 0 || strcmp(token, "Infinity") == 0)
        return !fits_a_double(count);
    char *end = NULL;
    const double claimed = strtod(token, &end);
    if (*end != '\0' || token[strspn(token, "0123456789.eE+-")] != '\0')
        return false;
    mpz_t right;
    mpz_init(right);
    const bool known =
        judge_print_rightly(right, count, trial) && mpz_sizeinbase(right, 2) <= DBL_MAX_EXP;
    const double value = known ? mpz_get_d(right) : 0;
    mpz_clear(right);
    const bool is_printed_so = strpbrk(token, ".eE") != NULL;
    const bool is_summed_so = value > 0x1p53;
    const double error =
        (is_printed_so ? printing_error(token) : 0) + (is_summed_so ? DOUBLE_SUM_ERROR * value : 0);
    return known && (is_printed_so || is_summed_so) && fabs(claimed - value) <= error;
}
