/* Products of long polynomials: of one-word elements by a transform, modulo M itself or one to
 * three primes, and else as integers. */
#include "arith/number.h"
#include "arith/ring/fourier.h"
#include "arith/transform/transform.h"

enum {
    BLOCK_DEPTH = 6,
    BLOCK = BWI_STRIP_WIDTH,
    MOST_BLOCKS = 2 * BWI_LISTED_ROOTS,
    PRIME_BITS = 50
};

/* For each point: a level of all three transforms modulo one prime, and joining the primes. */
#define LEVEL_SECONDS (2 * BWI_RATE(transform_level))
#define JOIN_SECONDS (1.5 * BWI_RATE(modular_product))

/* Each prime is above 2^49.9, so n of them tell a number below 2^(50 n - 2) from any negative one.
 * A word's bits twice, and at most 20 for the length, need no more than three. */
static int primes_needed(const mpz_t modulus, size_t shorter_length)
{
    const size_t word_bits = FLINT_MIN(mpz_sizeinbase(modulus, 2), FLINT_BITS);
    const size_t bits = 2 * word_bits + FLINT_BIT_COUNT(shorter_length - 1);
    return (int)((bits + 2 + PRIME_BITS - 1) / PRIME_BITS);
}

static bool transform_applies(double product_length)
{
    return product_length < MOST_BLOCKS * BLOCK && bwi_transform_usable();
}

#if BWI_HAVE_VECTORS

/* Each word becomes at most p + 2^32. */
BWI_VECTOR bwi_doubles load_words(const ulong *words, bwi_field field)
{
    const bwi_integers value = bwi_vload_integers(words);
    const bwi_doubles low = bwi_small_words_to_doubles(bwi_low_halves(value));
    const bwi_doubles high = bwi_small_words_to_doubles(bwi_vshift_right64(value, 32));
    return bwi_vadd(bwi_times(high, bwi_vsplat(0x1p32), field), low);
}

/* The levels above the blocks. */
BWI_VECTORIZED static void forward_columns(double *row, bwi_ring_poly factor, size_t blocks,
                                           const bwi_prime *prime)
{
    const bwi_field field = bwi_field_of(prime->p);
    const size_t whole = factor.length / 4 * 4;
    const size_t filled = (factor.length + BLOCK - 1) / BLOCK;
    for (size_t i = 0; i < whole; i += 4)
        bwi_vstore(row + i, load_words(factor.at + i, field));
    memset(row + whole, 0, (filled * BLOCK - whole) * sizeof(double));
    if (whole < factor.length) {
        ulong last[4] = {0};
        memcpy(last, factor.at + whole, (factor.length - whole) * sizeof(ulong));
        bwi_vstore(row + whole, load_words(last, field));
    }
    bwi_widest_kernels()->truncated_forward(row, filled, blocks, prime);
}

/* `other` is the same as `block` for a square. */
BWI_VECTORIZED static void multiply_block(double *block, double *other, size_t node,
                                          const bwi_prime *prime)
{
    const bwi_field field = bwi_field_of(prime->p);
    _Alignas(32) double room[BLOCK];
    bwi_roots roots;
    bwi_roots_under(&roots, prime, BWI_FORWARD, node, BLOCK_DEPTH, room);
    bwi_widest_kernels()->transform_block(block, BLOCK_DEPTH, &roots, &(bwi_lookahead){0});
    if (other != block)
        bwi_widest_kernels()->transform_block(other, BLOCK_DEPTH, &roots, &(bwi_lookahead){0});
    for (size_t i = 0; i < BLOCK; i += 4)
        bwi_vstore(block + i, bwi_times(bwi_vload(block + i), bwi_vload(other + i), field));
    bwi_roots_under(&roots, prime, BWI_BACKWARD, node, BLOCK_DEPTH, room);
    bwi_widest_kernels()->transform_block(block, BLOCK_DEPTH, &roots, &(bwi_lookahead){0});
}

/* Garner's form: turns the residues modulo prime i into reduced v_i, so that a coefficient is
 * v_0 + p_0 v_1 + p_0 p_1 v_2. The backward transform has multiplied them by `size`, a power of 2,
 * whose inverse is (1 - p) / size. No operand passes 2p. */
BWI_VECTORIZED static void to_mixed_radix(double *rows, size_t size, int i, size_t first,
                                          size_t end)
{
    const bwi_prime *prime = bwi_primes() + i;
    const bwi_field field = bwi_field_of(prime->p);
    const bwi_doubles inverse_size = bwi_vsplat((1 - prime->p) / (double)size);
    double *row = rows + (size_t)i * size;
    for (size_t t = first / 4 * 4; t < end; t += 4) {
        bwi_doubles value = bwi_times(bwi_vload(row + t), inverse_size, field);
        for (int j = 0; j < i; j++)
            value = bwi_times(bwi_vsub(value, bwi_vload(rows + (size_t)j * size + t)),
                              bwi_vsplat(prime->inverse_of[j]), field);
        bwi_vstore(row + t, bwi_reduce(value, field));
    }
}

/* With the weights reduced, the sum lies within 2^51 M of 0. Adding that leaves a high word below
 * M. */
static void join(ulong *product, size_t count, const double *rows, size_t size, int primes,
                 const bwi_ring *ring)
{
    const nmod_t word = ring->word;
    ulong weights[BWI_PRIME_COUNT] = {1};
    for (int i = 1; i < primes; i++) {
        const bwi_u128 weight = (bwi_u128)weights[i - 1] * (ulong)bwi_primes()[i - 1].p;
        weights[i] = (ulong)(word.n == 0 ? weight : weight % word.n);
    }
    for (size_t t = 0; t < count; t++) {
        bwi_i128 sum = (bwi_i128)word.n << 51;
        for (int i = 0; i < primes; i++)
            sum += (bwi_i128)(int64_t)rows[(size_t)i * size + t] * weights[i];
        if (word.n == 0)
            product[t] = (ulong)sum;
        else
            NMOD_RED2(product[t], (ulong)(sum >> FLINT_BITS), (ulong)sum, word);
    }
}

static void multiply_by_transform(ulong *product, size_t first, size_t count, bwi_ring_poly a,
                                  bwi_ring_poly b, const bwi_ring *ring)
{
    const size_t blocks = (a.length + b.length - 1 + BLOCK - 1) / BLOCK;
    const size_t size = (size_t)BLOCK << bwi_depth_of(blocks);
    const int primes = primes_needed(ring->modulus, FLINT_MIN(a.length, b.length));
    const bool square = a.at == b.at && a.length == b.length;
    BWI_SCOPED(bwi_buffer_clear) bwi_buffer buffer = {0};
    double *rows = bwi_buffer_reserve(&buffer, (size_t)(primes + 1) * size * sizeof(double));
    for (int i = 0; i < primes; i++) {
        const bwi_prime *prime = bwi_primes() + i;
        double *row = rows + (size_t)i * size;
        double *other = square ? row : row + size;
        forward_columns(row, a, blocks, prime);
        if (!square)
            forward_columns(other, b, blocks, prime);
        for (size_t node = 0; node < blocks; node++)
            multiply_block(row + node * BLOCK, other + node * BLOCK, node, prime);
        bwi_widest_kernels()->truncated_backward(row, blocks, prime);
        to_mixed_radix(rows, size, i, first, first + count);
    }
    join(product, count, rows + first, size, primes, ring);
}

#endif

static void spread(mpz_t packed, bwi_ring_poly factor, size_t slot, const bwi_ring *ring)
{
    const mp_size_t size = (mp_size_t)(factor.length * slot);
    ulong *limbs = mpz_limbs_write(packed, size);
    mpn_zero(limbs, size);
    for (size_t i = 0; i < factor.length; i++)
        bwi_ring_copy(limbs + i * slot, factor.at + i * ring->width, 1, ring);
    mpz_limbs_finish(packed, size);
}

/* Kronecker substitution. A coefficient of the product is below the shorter length times M^2, so it
 * stays within its slot. */
static void multiply_as_integers(ulong *product, size_t first, size_t count, bwi_ring_poly a,
                                 bwi_ring_poly b, const bwi_ring *ring)
{
    const size_t bits =
        2 * mpz_sizeinbase(ring->modulus, 2) + FLINT_BIT_COUNT(FLINT_MIN(a.length, b.length));
    const size_t slot = (bits + FLINT_BITS - 1) / FLINT_BITS;
    const bool square = a.at == b.at && a.length == b.length;
    BWI_TEMPORARY(mpz, left);
    BWI_TEMPORARY(mpz, right);
    BWI_TEMPORARY(mpz, whole);
    mpz_t view;
    spread(left, a, slot, ring);
    if (!square)
        spread(right, b, slot, ring);
    bwi_mul(whole, left, square ? left : right, 1);
    const size_t size = mpz_size(whole);
    for (size_t i = 0; i < count; i++) {
        const size_t start = FLINT_MIN((first + i) * slot, size);
        mpz_roinit_n(view, mpz_limbs_read(whole) + start, (mp_size_t)FLINT_MIN(slot, size - start));
        mpz_tdiv_r(left, view, ring->modulus);
        bwi_ring_set_reduced(product + i * ring->width, left, ring);
    }
}

void bwi_ring_multiply_long(ulong *product, size_t first, size_t count, bwi_ring_poly a,
                            bwi_ring_poly b, const bwi_ring *ring)
{
    if (bwi_fourier_multiply(product, first, count, a, b, ring))
        return;
#if BWI_HAVE_VECTORS
    if (ring->width == 1 && transform_applies((double)(a.length + b.length))) {
        multiply_by_transform(product, first, count, a, b, ring);
        return;
    }
#endif
    if (ring->word.n == 0 || bwi_transform_usable()) {
        multiply_as_integers(product, first, count, a, b, ring);
        return;
    }
    if (a.length < b.length)
        BWI_SWAP(bwi_ring_poly, a, b);
    BWI_FREED ulong *whole = bwi_ring_vector(a.length + b.length - 1, ring);
    _nmod_poly_mul(whole, a.at, (slong)a.length, b.at, (slong)b.length, ring->word);
    bwi_ring_copy(product, whole + first, count, ring);
}

double bwi_ring_transform_seconds(const mpz_t modulus, double length)
{
    if (!transform_applies(2 * length))
        return INFINITY;
    const double points = 2 * length + BLOCK / 2.0;
    return points *
           (JOIN_SECONDS + primes_needed(modulus, (size_t)length) * log2(points) * LEVEL_SECONDS);
}

double bwi_ring_fourier_seconds(const mpz_t modulus, double length)
{
    const size_t size =
        length < BWI_FOURIER_MIN_LENGTH ? 0 : bwi_fourier_size(modulus, 2 * length - 1);
    return size == 0 ? INFINITY : 3 * bwi_fourier_seconds(size);
}
