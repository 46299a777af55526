/* Vectors and polynomials over the integers modulo M. An element is `width` limbs, lowest first,
 * and always lies below M. */
#ifndef BW_ARITH_RING_RING_H
#define BW_ARITH_RING_RING_H

#include "base/algebra.h"

#include <flint/nmod_vec.h>

typedef struct bwi_ring bwi_ring;

/* A polynomial's coefficients, constant term first. The length is at least 1. */
typedef struct {
    const ulong *at;
    size_t length;
} bwi_ring_poly;

/* Outputs do not overlap inputs. */
typedef struct {
    void (*dot)(ulong *sum, const ulong *a, const ulong *b, size_t count, const bwi_ring *ring);
    /* a += scalar b */
    void (*add_scaled)(ulong *a, const ulong *b, const ulong *scalar, size_t count,
                       const bwi_ring *ring);
    /* Coefficients `first` to first + count - 1 of a b, all within its length. */
    void (*multiply)(ulong *product, size_t first, size_t count, bwi_ring_poly a, bwi_ring_poly b,
                     const bwi_ring *ring);
} bwi_ring_kernel;

struct bwi_ring {
    mpz_t modulus;
    size_t width;
    nmod_t word; /* if M is below 2^64 */
    const bwi_ring_kernel *kernel;
};

void bwi_ring_init(bwi_ring *ring, const mpz_t modulus);

static inline void bwi_ring_clear(bwi_ring *ring)
{
    mpz_clear(ring->modulus);
}

/* Zeros, to be released with bwi_free. */
static inline ulong *bwi_ring_vector(size_t count, const bwi_ring *ring)
{
    return bwi_new(count, ring->width * sizeof(ulong));
}

static inline void bwi_ring_copy(ulong *to, const ulong *from, size_t count, const bwi_ring *ring)
{
    memmove(to, from, count * ring->width * sizeof(ulong));
}

static inline bool bwi_ring_equal(const ulong *a, const ulong *b, size_t count,
                                  const bwi_ring *ring)
{
    return memcmp(a, b, count * ring->width * sizeof(ulong)) == 0;
}

static inline void bwi_ring_zero(ulong *elements, size_t count, const bwi_ring *ring)
{
    memset(elements, 0, count * ring->width * sizeof(ulong));
}

static inline bool bwi_ring_is_zero(const ulong *elements, size_t count, const bwi_ring *ring)
{
    return count == 0 || mpn_zero_p(elements, (mp_size_t)(count * ring->width));
}

/* Any integer, reduced. */
void bwi_ring_set(ulong *element, const mpz_t value, const bwi_ring *ring);
void bwi_ring_set_word(ulong *element, ulong value, const bwi_ring *ring);
void bwi_ring_set_fmpz(ulong *element, const fmpz_t value, const bwi_ring *ring);

/* A new vector of fractions that are invertible, to be released with bwi_free. */
ulong *bwi_ring_fractions(const fmpq *values, size_t count, const bwi_ring *ring);

/* bwi_ring_set for a value from 0 to M - 1. */
static inline void bwi_ring_set_reduced(ulong *element, const mpz_t value, const bwi_ring *ring)
{
    for (size_t i = 0; i < ring->width; i++)
        element[i] = mpz_getlimbn(value, (mp_size_t)i);
}

/* The element as an integer that may only be read, until the end of the block. */
#define BWI_RING_VIEW(element, ring) mpz_roinit_n((mpz_t){{0}}, element, (mp_size_t)(ring)->width)

/* The product may be an operand: a dot product is stored only once it is complete. */
static inline void bwi_ring_times(ulong *product, const ulong *a, const ulong *b,
                                  const bwi_ring *ring)
{
    if (ring->word.n != 0)
        *product = nmod_mul(*a, *b, ring->word);
    else
        ring->kernel->dot(product, a, b, 1, ring);
}

/* False, with the element as it was, if it is no unit. */
static inline bool bwi_ring_invert(ulong *element, const bwi_ring *ring)
{
    BWI_TEMPORARY(mpz, inverse);
    if (mpz_invert(inverse, BWI_RING_VIEW(element, ring), ring->modulus) == 0)
        return false;
    bwi_ring_set(element, inverse, ring);
    return true;
}

/* a += b */
void bwi_ring_add(ulong *a, const ulong *b, size_t count, const bwi_ring *ring);

/* A new vector: the negatives of the elements, or the elements from the last to the first. */
ulong *bwi_ring_negated(const ulong *elements, size_t count, const bwi_ring *ring);
ulong *bwi_ring_reversed(const ulong *elements, size_t count, const bwi_ring *ring);

/* A sparse product: sums[i] is the sum of vector[sources[e] - offset] for e from row_first[i] up to
 * row_first[i + 1], each times factors[e] unless those are NULL. */
void bwi_ring_row_sums(ulong *sums, size_t count, const size_t *row_first, const uint32_t *sources,
                       const ulong *factors, const ulong *vector, uint32_t offset,
                       const bwi_ring *ring);

#define BWI_SCALE_OVER_DOT 2.2   /* the price of reducing each product */
enum { BWI_POWER_VECTORS = 48 }; /* polynomials' worth of memory that a long product takes */

double bwi_ring_element_bytes(const mpz_t modulus);
/* For each element of a dot product, and of add_scaled. */
double bwi_ring_dot_seconds(const mpz_t modulus);
double bwi_ring_scale_seconds(const mpz_t modulus);
double bwi_ring_times_seconds(const mpz_t modulus);
/* For the whole product of two polynomials of this length. */
double bwi_ring_product_seconds(const mpz_t modulus, double length);
double bwi_ring_product_bytes(const mpz_t modulus, double length);
/* The same if it is packed into integers, as FLINT does it. */
double bwi_ring_integer_product_seconds(const mpz_t modulus, double length);

/* ---- Shared by the kernels ---- */

/* The longest factor that is multiplied term by term. */
enum { BWI_NARROW_SCHOOLBOOK_MAX = 750, BWI_WORD_SCHOOLBOOK_MAX = 120 };

/* With vectors, for M up to BWI_NARROW_MAX. */
#define BWI_NARROW_MAX (UINT64_C(1) << 31)
extern const bwi_ring_kernel BWI_RING_NARROW;

/* A kernel's `multiply` for long polynomials, and any M. */
void bwi_ring_multiply_long(ulong *product, size_t first, size_t count, bwi_ring_poly a,
                            bwi_ring_poly b, const bwi_ring *ring);
/* Its time for elements of one word, or INFINITY if the transform cannot take them. */
double bwi_ring_transform_seconds(const mpz_t modulus, double length);
/* The same for the transform modulo M itself. */
double bwi_ring_fourier_seconds(const mpz_t modulus, double length);

#endif
