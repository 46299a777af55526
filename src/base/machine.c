#include "base/machine.h"

/* Measured on an AMD Zen 3. On any other processor they are estimates. */
#define SCALAR_RATES                                                                               \
    .operation = 1e-9, .word_product = 7e-10, .modular_product = 2e-9, .limb_sum = 5e-10,          \
    .integer_call = 1.5e-8, .ball_call = 1.2e-7, .cache_miss = 4e-8, .fresh_byte = 2.5e-10,        \
    .thread_start = 5e-5

/* The transform has no portable twin: GMP takes its place. */
static const bwi_rates PORTABLE_RATES = {SCALAR_RATES, .kernel = "portable", .vector_sum = 1.2e-10,
                                         .narrow_product = 7e-10, .transform_level = INFINITY};

#if BWI_HAVE_AVX2
static const bwi_rates AVX2_RATES = {
    SCALAR_RATES,          .kernel = "avx2",        .has_vectors = true,
    .vector_sum = 7.5e-11, .narrow_product = 1e-10, .transform_level = 6e-10};

/* Only the transform is wider. On an Intel Ice Lake it takes three quarters of AVX2's time. */
static const bwi_rates AVX512_RATES = {SCALAR_RATES,
                                       .kernel = "avx512",
                                       .has_vectors = true,
                                       .has_wide_vectors = true,
                                       .vector_sum = 7.5e-11,
                                       .narrow_product = 1e-10,
                                       .transform_level = 5e-10};
#elif BWI_HAVE_NEON
/* Estimates: none was measured. A register is half as wide as AVX2's, and a core has two to four
 * units for them where Zen 3 has two, so the transform is put at 1.5 times the time. A narrow
 * product also needs a shuffle, and sums are the portable kernel's. A wrong rate costs only time.
 */
static const bwi_rates NEON_RATES = {
    SCALAR_RATES,          .kernel = "neon",        .has_vectors = true,
    .vector_sum = 1.2e-10, .narrow_product = 2e-10, .transform_level = 9e-10};
#endif

const bwi_rates *_Atomic bwi_rates_in_use;

static const bwi_rates *fastest_rates(const char *setting)
{
    if (strcmp(setting, "off") == 0)
        return &PORTABLE_RATES;
#if BWI_HAVE_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2")) {
        const bool is_wide = __builtin_cpu_supports("avx512f") &&
                             __builtin_cpu_supports("avx512dq") && strcmp(setting, "avx2") != 0;
        return is_wide ? &AVX512_RATES : &AVX2_RATES;
    }
#endif
#if BWI_HAVE_NEON
    return &NEON_RATES;
#else
    return &PORTABLE_RATES;
#endif
}

const bwi_rates *bwi_choose_rates(void)
{
    const char *setting = getenv("BOARDWALK_SIMD");
    const bwi_rates *rates = fastest_rates(setting != NULL ? setting : "");
    bwi_rates_in_use = rates;
    return rates;
}

const char *bw_kernel_name(void)
{
    return bwi_machine_rates()->kernel;
}
