/* The processor: which kernels it runs, and how fast it is. */
#ifndef BW_BASE_MACHINE_H
#define BW_BASE_MACHINE_H

#include "base/context.h"

/* Vector code is written over base/vector.h. It stands inside #if BWI_HAVE_VECTORS, and each of its
 * functions is marked BWI_VECTORIZED. A file that first defines BWI_WIDE gets it for AVX-512. */
#if defined(__x86_64__) && defined(BWI_WIDE)
#define BWI_HAVE_AVX2 1
#define BWI_VECTORIZED __attribute__((target("avx2,fma,bmi2,avx512f,avx512dq")))
#elif defined(__x86_64__)
#define BWI_HAVE_AVX2 1
#define BWI_VECTORIZED __attribute__((target("avx2,fma,bmi2")))
#else
#define BWI_HAVE_AVX2 0
#define BWI_VECTORIZED
#endif

#if defined(__AARCH64EL__) && defined(__ARM_NEON)
#define BWI_HAVE_NEON 1
#else
#define BWI_HAVE_NEON 0
#endif

#define BWI_HAVE_VECTORS (BWI_HAVE_AVX2 || BWI_HAVE_NEON)

/* For a kernel that is compiled anew for each constant argument or instruction set. */
#define BWI_INLINE static inline __attribute__((always_inline))

/* Seconds on one core. Every predicted time is a count of these, so a new processor family needs
 * one new table. */
typedef struct {
    double operation;       /* a short step of plain code, on data in the cache */
    double vector_sum;      /* one word of a sum of arrays */
    double narrow_product;  /* one of a sum of products of 31-bit numbers */
    double word_product;    /* one of a sum of products of words, as in a long number's */
    double modular_product; /* a product of words, reduced */
    double limb_sum;        /* one word of a sum of long numbers */
    double integer_call;    /* a call to GMP or FLINT on short numbers */
    double ball_call;       /* the same in ball arithmetic */
    double transform_level; /* one level of our transform, for one limb and all three primes */
    double cache_miss;
    double fresh_byte; /* of memory that is touched for the first time */
    double thread_start;
    const char *kernel;
    bool has_vectors, has_wide_vectors;
} bwi_rates;

/* A plan reads many rates, so the table in use is kept where that takes no call. */
extern const bwi_rates *_Atomic bwi_rates_in_use;
const bwi_rates *bwi_choose_rates(void);

static inline const bwi_rates *bwi_machine_rates(void)
{
    const bwi_rates *rates = bwi_rates_in_use;
    return rates != NULL ? rates : bwi_choose_rates();
}

#define BWI_RATE(name) (bwi_machine_rates()->name)

/* Whether BWI_VECTORIZED functions may be called. */
#define BWI_USE_VECTORS (bwi_machine_rates()->has_vectors)

#endif
