/* The parts of standard C that are used throughout, and what the arithmetic needs of the compiler.
 * Without that, counts would be wrong with no sign. */
#ifndef BW_BASE_PLATFORM_H
#define BW_BASE_PLATFORM_H

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* GMP's calls on one word take a long, and are given 64-bit values. */
#if __SIZEOF_LONG__ < 8
#error "boardwalk needs a long of 64 bits"
#endif

/* An infinite cost marks a method that cannot apply, and the transform's error bounds count on each
 * operation being rounded to a double as it is written. */
#if defined(__FAST_MATH__)
#error "boardwalk would count wrongly if built with -ffast-math or -Ofast"
#elif defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#error "boardwalk would count wrongly if built with -ffinite-math-only"
#elif defined(__ASSOCIATIVE_MATH__)
#error "boardwalk would count wrongly with -funsafe-math-optimizations or -fassociative-math"
#elif defined(__RECIPROCAL_MATH__)
#error "boardwalk would count wrongly if built with -freciprocal-math"
#elif defined(__x86_64__) && (__FLT_EVAL_METHOD__ < 0 || __FLT_EVAL_METHOD__ == 2)
#error "boardwalk would count wrongly if built with -mfpmath=387"
#elif defined(__GCC_IEC_559) && __GCC_IEC_559 == 0
#error "boardwalk needs IEEE 754 doubles: leave out -ffp-contract=fast and its relatives"
#endif

__extension__ typedef unsigned __int128 bwi_u128;
__extension__ typedef __int128 bwi_i128;

#endif
