/* The same tests of the operations for AVX-512. */
#ifdef __x86_64__
#define BWI_WIDE
#endif
#include "tests/base/vector_test.c" /* NOLINT(bugprone-suspicious-include) */
