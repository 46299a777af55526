#include "base/machine.h"

/* Both were measured on an AMD Zen 3. */
#define SCALAR_RATES                                                                               \
    .operation = 1e-9, .word_product = 7e-10, .modular_product = 2e-9, .limb_sum = 5e-10,          \
    .integer_call = 1.5e-8, .ball_call = 1.2e-7, .cache_miss = 4e-8, .fresh_byte = 2.5e-10,        \
    .thread_start = 5e-5

static const bwi_rates AVX2_RATES = {SCALAR_RATES, .has_avx2 = true, .vector_sum = 7.5e-11,
                                     .narrow_product = 1e-10, .transform_level = 6e-10};

/* The transform has no portable twin: GMP takes its place. */
static const bwi_rates PORTABLE_RATES = {SCALAR_RATES, .vector_sum = 1.2e-10,
                                         .narrow_product = 7e-10, .transform_level = INFINITY};

const bwi_rates *_Atomic bwi_rates_in_use;

const bwi_rates *bwi_choose_rates(void)
{
    bool has_avx2 = false;
#if BWI_HAVE_AVX2
    const char *setting = getenv("BOARDWALK_SIMD");
    has_avx2 = (setting == NULL || strcmp(setting, "off") != 0) && __builtin_cpu_supports("avx2") &&
               __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
#endif
    const bwi_rates *rates = has_avx2 ? &AVX2_RATES : &PORTABLE_RATES;
    bwi_rates_in_use = rates;
    return rates;
}

const char *bw_kernel_name(void)
{
    return BWI_USE_AVX2 ? "avx2" : "portable";
}
