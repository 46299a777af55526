#include "kernel/simd.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "boardwalk.h"

static pthread_once_t probed = PTHREAD_ONCE_INIT;
static bool avx2_usable;

static void probe(void)
{
#if BWI_HAVE_AVX2
    const char *setting = getenv("BOARDWALK_SIMD");
    avx2_usable = (setting == NULL || strcmp(setting, "off") != 0) &&
                  __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                  __builtin_cpu_supports("bmi2");
#endif
}

bool bwi_use_avx2(void)
{
    (void)pthread_once(&probed, probe);
    return avx2_usable;
}

const char *bw_kernel_name(void)
{
    return bwi_use_avx2() ? "avx2" : "portable";
}
