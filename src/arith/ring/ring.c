#include "arith/ring/ring.h"

#include "arith/weights.h"

/* In a product of polynomials, reductions cost as much as this many more coefficients. */
enum { SCHOOLBOOK_EDGE = 24 };
/* Four rows, each up to twice as long as the product. */
enum { TRANSFORM_VECTORS = 16 };
#define PRODUCT_CALL_SECONDS (70 * BWI_RATE(operation))
#define NARROW_DOT_SECONDS (2 * BWI_RATE(narrow_product))
#define BINARY_DOT_SECONDS (0.57 * BWI_RATE(word_product))

/* ---- Elements of one word ---- */

/* Also for 2^64, whose word is 0. Reducing is then masking by M - 1. */
static bool is_binary(const bwi_ring *ring)
{
    return (ring->word.n & (ring->word.n - 1)) == 0;
}

/* The sum of a[i] b[i * stride], reduced once. Below 2^63, four products add up within two words.
 * There are fewer than count M^2 / 2^128 < M carries, as the three-word reduction needs. */
static inline ulong word_sum(const ulong *a, const ulong *b, ptrdiff_t stride, size_t count,
                             const bwi_ring *ring)
{
    bwi_u128 sum = 0;
    ulong carries = 0;
    ptrdiff_t i = 0;
    const ptrdiff_t grouped = ring->word.n <= INT64_MAX ? (ptrdiff_t)(count / 4 * 4) : 0;
    for (; i < grouped; i += 4) {
        const bwi_u128 group =
            (bwi_u128)a[i] * b[i * stride] + (bwi_u128)a[i + 1] * b[(i + 1) * stride] +
            (bwi_u128)a[i + 2] * b[(i + 2) * stride] + (bwi_u128)a[i + 3] * b[(i + 3) * stride];
        sum += group;
        carries += sum < group;
    }
    for (; i < (ptrdiff_t)count; i++) {
        const bwi_u128 product = (bwi_u128)a[i] * b[i * stride];
        sum += product;
        carries += sum < product;
    }
    ulong residue = 0;
    NMOD_RED3(residue, carries, (ulong)(sum >> FLINT_BITS), (ulong)sum, ring->word);
    return residue;
}

static inline ulong binary_sum(const ulong *a, const ulong *b, ptrdiff_t stride, size_t count,
                               const bwi_ring *ring)
{
    ulong sum = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[(ptrdiff_t)i * stride];
    return sum & (ring->word.n - 1);
}

static void word_dot(ulong *sum, const ulong *a, const ulong *b, size_t count, const bwi_ring *ring)
{
    *sum = is_binary(ring) ? binary_sum(a, b, 1, count, ring) : word_sum(a, b, 1, count, ring);
}

static void word_add_scaled(ulong *a, const ulong *b, const ulong *scalar, size_t count,
                            const bwi_ring *ring)
{
    if (!is_binary(ring)) {
        _nmod_vec_scalar_addmul_nmod(a, b, (slong)count, *scalar, ring->word);
        return;
    }
    const ulong factor = *scalar;
    const ulong mask = ring->word.n - 1;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        a[i] = (a[i] + factor * b[i]) & mask;
}

BWI_INLINE void schoolbook(ulong *product, size_t first, size_t count, bwi_ring_poly a,
                           bwi_ring_poly b, bool binary, const bwi_ring *ring)
{
    for (size_t t = first; t < first + count; t++) {
        const size_t low = t < b.length ? 0 : t - b.length + 1;
        product[t - first] = (binary ? binary_sum : word_sum)(
            a.at + low, b.at + (t - low), -1, FLINT_MIN(a.length, t + 1) - low, ring);
    }
}

static void word_multiply(ulong *product, size_t first, size_t count, bwi_ring_poly a,
                          bwi_ring_poly b, const bwi_ring *ring)
{
    if (FLINT_MIN(a.length, b.length) > BWI_WORD_SCHOOLBOOK_MAX)
        bwi_ring_multiply_long(product, first, count, a, b, ring);
    else if (is_binary(ring))
        schoolbook(product, first, count, a, b, true, ring);
    else
        schoolbook(product, first, count, a, b, false, ring);
}

static const bwi_ring_kernel WORD_KERNEL = {word_dot, word_add_scaled, word_multiply};

/* ---- Elements of several words ---- */

static void wide_dot(ulong *sum, const ulong *a, const ulong *b, size_t count, const bwi_ring *ring)
{
    const mp_size_t width = (mp_size_t)ring->width;
    BWI_FREED ulong *total = bwi_new(4 * ring->width + 1, sizeof(ulong));
    ulong *product = total + 2 * width + 1;
    for (size_t i = 0; i < count; i++, a += width, b += width) {
        mpn_mul_n(product, a, b, width);
        total[2 * width] += mpn_add_n(total, total, product, 2 * width);
    }
    mpz_t view;
    bwi_ring_set(sum, mpz_roinit_n(view, total, 2 * width + 1), ring);
}

/* a + c b is at most M (M - 1), so it fits twice the width. M may be one limb wider than that of an
 * element. */
static void wide_add_scaled(ulong *a, const ulong *b, const ulong *scalar, size_t count,
                            const bwi_ring *ring)
{
    const mp_size_t width = (mp_size_t)ring->width;
    BWI_FREED ulong *total = bwi_new(3 * ring->width + 1, sizeof(ulong));
    ulong *quotient = total + 2 * width;
    for (size_t i = 0; i < count; i++, a += width, b += width) {
        mpn_mul_n(total, scalar, b, width);
        mpn_add(total, total, 2 * width, a, width);
        mpn_tdiv_qr(quotient, total, 0, total, 2 * width, mpz_limbs_read(ring->modulus),
                    (mp_size_t)mpz_size(ring->modulus));
        mpn_copyi(a, total, width);
    }
}

static const bwi_ring_kernel WIDE_KERNEL = {wide_dot, wide_add_scaled, bwi_ring_multiply_long};

/* ---- Any elements ---- */

static bool is_power_of_two(const mpz_t n)
{
    return mpz_scan1(n, 0) + 1 == mpz_sizeinbase(n, 2);
}

/* The limbs of M - 1. */
static size_t width_of(const mpz_t modulus)
{
    const size_t bits = mpz_sizeinbase(modulus, 2) - (is_power_of_two(modulus) ? 1 : 0);
    return bits == 0 ? 1 : (bits + FLINT_BITS - 1) / FLINT_BITS;
}

static bool is_narrow(const mpz_t modulus)
{
    return mpz_cmp_ui(modulus, BWI_NARROW_MAX) <= 0 && BWI_USE_VECTORS;
}

void bwi_ring_init(bwi_ring *ring, const mpz_t modulus)
{
    const size_t width = width_of(modulus);
    *ring = (bwi_ring){.width = width, .kernel = width > 1 ? &WIDE_KERNEL : &WORD_KERNEL};
#if BWI_HAVE_VECTORS
    if (is_narrow(modulus))
        ring->kernel = &BWI_RING_NARROW;
#endif
    mpz_init_set(ring->modulus, modulus);
    if (mpz_fits_ulong_p(modulus))
        nmod_init(&ring->word, mpz_get_ui(modulus));
}

void bwi_ring_set(ulong *element, const mpz_t value, const bwi_ring *ring)
{
    if (ring->word.n != 0) {
        *element = mpz_fits_ulong_p(value) ? mpz_get_ui(value) % ring->word.n
                                           : mpz_fdiv_ui(value, ring->word.n);
        return;
    }
    BWI_TEMPORARY(mpz, residue);
    mpz_mod(residue, value, ring->modulus);
    bwi_ring_set_reduced(element, residue, ring);
}

void bwi_ring_set_fmpz(ulong *element, const fmpz_t value, const bwi_ring *ring)
{
    BWI_TEMPORARY(mpz, integer);
    fmpz_get_mpz(integer, value);
    bwi_ring_set(element, integer, ring);
}

void bwi_ring_set_word(ulong *element, ulong value, const bwi_ring *ring)
{
    bwi_ring_zero(element, 1, ring);
    *element = ring->word.n != 0 ? value % ring->word.n : value;
}

ulong *bwi_ring_fractions(const fmpq *values, size_t count, const bwi_ring *ring)
{
    const bwi_cells cells = bwi_cells_modulo(ring->modulus);
    BWI_SCOPED(bwi_cell_array_clear)
    bwi_cell_array residues = bwi_cells_of_fractions(cells, values, count);
    if (cells.kind == BWI_WORD_CELLS)
        return bwi_duplicate(residues.items, count, sizeof(ulong));
    ulong *elements = bwi_ring_vector(count, ring);
    for (size_t i = 0; i < count; i++)
        bwi_ring_set_reduced(elements + i * ring->width, (mpz_srcptr)residues.items + i, ring);
    return elements;
}

ulong *bwi_ring_negated(const ulong *elements, size_t count, const bwi_ring *ring)
{
    ulong *negated = bwi_ring_vector(count, ring);
    BWI_FREED ulong *minus_one = bwi_ring_vector(1, ring);
    bwi_ring_set_fmpz(minus_one, &(fmpz){-1}, ring);
    ring->kernel->add_scaled(negated, elements, minus_one, count, ring);
    return negated;
}

ulong *bwi_ring_reversed(const ulong *elements, size_t count, const bwi_ring *ring)
{
    ulong *reversed = bwi_ring_vector(count, ring);
    for (size_t i = 0; i < count; i++)
        bwi_ring_copy(reversed + i * ring->width, elements + (count - 1 - i) * ring->width, 1,
                      ring);
    return reversed;
}

void bwi_ring_add(ulong *a, const ulong *b, size_t count, const bwi_ring *ring)
{
    if (ring->word.n != 0) {
        _nmod_vec_add(a, a, b, (slong)count, ring->word);
        return;
    }
    /* If M is 2^(64 width), its low limbs are zeros, and dropping the carry is the reduction. */
    const ulong *modulus = mpz_limbs_read(ring->modulus);
    const mp_size_t width = (mp_size_t)ring->width;
    for (size_t i = 0; i < count; i++, a += width, b += width)
        if (mpn_add_n(a, a, b, width) != 0 || mpn_cmp(a, modulus, width) >= 0)
            mpn_sub_n(a, a, modulus, width);
}

/* A row's products are summed as they are, and reduced once. */
static void wide_row_sums(ulong *sums, size_t count, const size_t *row_first,
                          const uint32_t *sources, const ulong *factors, const ulong *vector,
                          uint32_t offset, const bwi_ring *ring)
{
    const size_t width = ring->width;
    const mp_size_t size = (mp_size_t)width;
    BWI_FREED ulong *total = bwi_resize(NULL, 4 * width + 2, sizeof *total);
    ulong *product = total + 2 * width + 1; /* and then the quotient */
    for (size_t i = 0; i < count; i++, sums += width) {
        bwi_ring_zero(sums, 1, ring);
        mpn_zero(total, 2 * size + 1);
        for (size_t e = row_first[i]; e < row_first[i + 1]; e++) {
            const ulong *source = vector + (sources[e] - offset) * width;
            if (factors == NULL) {
                bwi_ring_add(sums, source, 1, ring);
            } else {
                mpn_mul_n(product, source, factors + e * width, size);
                total[2 * width] += mpn_add_n(total, total, product, 2 * size);
            }
        }
        if (factors != NULL) {
            mpn_tdiv_qr(product, total, 0, total, 2 * size + 1, mpz_limbs_read(ring->modulus),
                        (mp_size_t)mpz_size(ring->modulus));
            mpn_copyi(sums, total, size);
        }
    }
}

/* A row of n words has fewer than n M^2 / 2^128 < M carries, as their reduction needs. */
void bwi_ring_row_sums(ulong *sums, size_t count, const size_t *row_first, const uint32_t *sources,
                       const ulong *factors, const ulong *vector, uint32_t offset,
                       const bwi_ring *ring)
{
    if (ring->word.n == 0) {
        wide_row_sums(sums, count, row_first, sources, factors, vector, offset, ring);
        return;
    }
    const nmod_t word = ring->word;
    for (size_t i = 0; i < count; i++) {
        bwi_u128 sum = 0;
        ulong carries = 0;
        const size_t end = row_first[i + 1];
        if (factors == NULL)
            for (size_t e = row_first[i]; e < end; e++)
                sum += vector[sources[e] - offset];
        else
            for (size_t e = row_first[i]; e < end; e++)
                carries += __builtin_add_overflow(
                    sum, (bwi_u128)factors[e] * vector[sources[e] - offset], &sum);
        ulong high = (ulong)(sum >> FLINT_BITS);
        if (carries != 0 || high >= word.n)
            NMOD_RED2(high, carries, high, word);
        NMOD_RED2(sums[i], high, (ulong)sum, word);
    }
}

double bwi_ring_element_bytes(const mpz_t modulus)
{
    return (double)(width_of(modulus) * sizeof(ulong));
}

double bwi_ring_dot_seconds(const mpz_t modulus)
{
    /* bwi_gmp_seconds rounds a whole number of words up to the next. */
    const double bits = (double)(width_of(modulus) - 1) * FLINT_BITS;
    if (bits > 0)
        return bwi_gmp_seconds(bits, bits);
    if (is_narrow(modulus))
        return NARROW_DOT_SECONDS;
    return is_power_of_two(modulus) ? BINARY_DOT_SECONDS : BWI_RATE(word_product);
}

double bwi_ring_scale_seconds(const mpz_t modulus)
{
    return BWI_SCALE_OVER_DOT * bwi_ring_dot_seconds(modulus);
}

double bwi_ring_times_seconds(const mpz_t modulus)
{
    return mpz_fits_ulong_p(modulus)
               ? BWI_RATE(modular_product)
               : 4 * BWI_RATE(integer_call) + 3 * bwi_ring_dot_seconds(modulus);
}

double bwi_ring_product_bytes(const mpz_t modulus, double length)
{
    if (isfinite(bwi_ring_fourier_seconds(modulus, length))) /* it holds half words */
        return 0.5 * TRANSFORM_VECTORS * length * bwi_ring_element_bytes(modulus);
    const bool is_packed =
        width_of(modulus) > 1 || !isfinite(bwi_ring_transform_seconds(modulus, length));
    return (is_packed ? BWI_POWER_VECTORS : TRANSFORM_VECTORS) * length *
           bwi_ring_element_bytes(modulus);
}

double bwi_ring_integer_product_seconds(const mpz_t modulus, double length)
{
    const double bits = length * (2 * (double)mpz_sizeinbase(modulus, 2) + FLINT_BITS / 2.0);
    return bwi_gmp_seconds(bits, bits) + length * bwi_ring_scale_seconds(modulus);
}

double bwi_ring_product_seconds(const mpz_t modulus, double length)
{
    const bool narrow = is_narrow(modulus);
    if (width_of(modulus) > 1)
        return bwi_ring_integer_product_seconds(modulus, length);
    const double own = bwi_ring_fourier_seconds(modulus, length);
    if (isfinite(own))
        return own;
    if (length > (narrow ? BWI_NARROW_SCHOOLBOOK_MAX : BWI_WORD_SCHOOLBOOK_MAX)) {
        const double seconds = bwi_ring_transform_seconds(modulus, length);
        return isfinite(seconds) ? seconds : bwi_ring_integer_product_seconds(modulus, length);
    }
    const double each = narrow ? BWI_RATE(narrow_product) : bwi_ring_dot_seconds(modulus);
    return PRODUCT_CALL_SECONDS + each * length * (length + SCHOOLBOOK_EDGE);
}
