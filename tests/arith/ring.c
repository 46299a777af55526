/* Each kernel against FLINT's integer polynomials. */
#include "arith/ring/ring.h"

#include <flint/fmpz.h>
#include <flint/fmpz_poly.h>

#include "base/memory.h"
#include "tests/support/support.h"

typedef struct {
    ulong *at;
    size_t length;
    fmpz_poly_t exact;
} operand;

/* If `extreme`, every element is M - 1, which attains every bound on a sum. */
static void random_operand(operand *made, size_t length, bool extreme, const bwi_ring *ring)
{
    *made = (operand){.at = bwi_ring_vector(length, ring), .length = length};
    fmpz_poly_init2(made->exact, (slong)length);
    mpz_t value;
    mpz_init_set_si(value, -1);
    for (size_t i = 0; i < length; i++) {
        if (!extreme)
            random_mpz(value, 64 * ring->width + 8);
        mpz_mod(value, value, ring->modulus);
        bwi_ring_set(made->at + i * ring->width, value, ring);
        fmpz_set_mpz(made->exact->coeffs + i, value);
    }
    _fmpz_poly_set_length(made->exact, (slong)length);
    _fmpz_poly_normalise(made->exact);
    mpz_clear(value);
}

static void clear_operand(operand *made)
{
    bwi_free(made->at);
    fmpz_poly_clear(made->exact);
}

static void assert_coefficients(const ulong *got, const fmpz_poly_t wanted, size_t first,
                                size_t count, const bwi_ring *ring)
{
    mpz_t value, view;
    mpz_init(value);
    for (size_t i = 0; i < count; i++) {
        mpz_set_ui(value, 0);
        if ((slong)(first + i) < wanted->length)
            fmpz_get_mpz(value, wanted->coeffs + first + i);
        mpz_mod(value, value, ring->modulus);
        if (mpz_cmp(value, BWI_RING_VIEW(got + i * ring->width, ring)) != 0)
            assert_mpz_eq(view, value);
    }
    mpz_clear(value);
}

static size_t random_length(const bwi_ring *ring)
{
    static const int64_t LONGEST[] = {4, 20, 70, 2 * BWI_WORD_SCHOOLBOOK_MAX,
                                      2 * BWI_NARROW_SCHOOLBOOK_MAX};
    return (size_t)random_between(1, LONGEST[random_between(0, ring->width > 1 ? 2 : 4)]);
}

static void check_product(const bwi_ring *ring, size_t a_length, size_t b_length, bool extreme)
{
    operand a, b;
    random_operand(&a, a_length, extreme, ring);
    random_operand(&b, b_length, extreme, ring);
    const operand *other = random_between(0, 3) ? &b : &a;
    const int64_t length = (int64_t)(a.length + other->length - 1);
    const size_t first = random_between(0, 1) ? 0 : (size_t)random_between(0, length - 1);
    const size_t count =
        (size_t)(random_between(0, 1) ? length - (int64_t)first
                                      : random_between(1, length - (int64_t)first));
    ulong *product = bwi_ring_vector(count, ring);
    ring->kernel->multiply(product, first, count, (bwi_ring_poly){a.at, a.length},
                           (bwi_ring_poly){other->at, other->length}, ring);
    fmpz_poly_mul(a.exact, a.exact, other->exact);
    assert_coefficients(product, a.exact, first, count, ring);
    bwi_free(product);
    clear_operand(&a);
    clear_operand(&b);
}

static void check_vectors(const bwi_ring *ring, bool extreme)
{
    const size_t length = (size_t)random_between(1, 100);
    operand a, b, scalar;
    random_operand(&a, length, extreme, ring);
    random_operand(&b, length, extreme, ring);
    random_operand(&scalar, 1, extreme, ring);

    ring->kernel->add_scaled(a.at, b.at, scalar.at, length, ring);
    fmpz_poly_scalar_addmul_fmpz(a.exact, b.exact, scalar.exact->coeffs);
    assert_coefficients(a.at, a.exact, 0, length, ring);

    bwi_ring_add(a.at, b.at, length, ring);
    fmpz_poly_add(a.exact, a.exact, b.exact);
    assert_coefficients(a.at, a.exact, 0, length, ring);

    ring->kernel->dot(scalar.at, a.at, b.at, length, ring);
    fmpz_poly_reverse(b.exact, b.exact, (slong)length);
    fmpz_poly_mul(a.exact, a.exact, b.exact);
    assert_coefficients(scalar.at, a.exact, length - 1, 1, ring);
    clear_operand(&a);
    clear_operand(&b);
    clear_operand(&scalar);
}

START_TEST(kernels_agree_with_integer_polynomials)
{
    mpz_t modulus;
    mpz_init(modulus);
    for (int round = 0; round < test_rounds(400); round++) {
        awkward_modulus(modulus);
        bwi_ring ring;
        bwi_ring_init(&ring, modulus);
        const size_t length = random_length(&ring);
        check_product(&ring, length, random_between(0, 1) ? length : random_length(&ring),
                      round % 4 == 0);
        check_vectors(&ring, round % 4 == 0);
        bwi_ring_clear(&ring);
    }
    mpz_clear(modulus);
}
END_TEST

/* M = 2^bits - 1. The largest sums that one and two primes hold, the least that need one more, and
 * a product too long for the transform's listed roots. */
static const struct {
    ulong bits;
    size_t length;
} TRANSFORM_EDGES[] = {{19, 1024}, {19, 1025}, {20, 1024}, {45, 256},
                       {45, 257},  {46, 256},  {64, 9000}};

START_TEST(long_products_at_the_transforms_edges)
{
    mpz_t modulus;
    mpz_init_set_ui(modulus, UINT64_MAX >> (64 - TRANSFORM_EDGES[_i].bits));
    bwi_ring ring;
    bwi_ring_init(&ring, modulus);
    for (int round = 0; round < 4; round++)
        check_product(&ring, TRANSFORM_EDGES[_i].length, TRANSFORM_EDGES[_i].length, round % 2);
    bwi_ring_clear(&ring);
    mpz_clear(modulus);
}
END_TEST

/* Moduli with their own transform: one just below 2^31, one whose roots run out, and a composite.
 */
static const ulong FOURIER_MODULI[] = {998244353, 2147352577, 12289, 12289 * 65537};

START_TEST(products_modulo_primes_with_roots_of_unity)
{
    mpz_t modulus;
    mpz_init_set_ui(modulus, FOURIER_MODULI[_i]);
    bwi_ring ring;
    bwi_ring_init(&ring, modulus);
    random_restart(_i);
    for (int round = 0; round < test_rounds(20); round++) {
        const int64_t edge = 256 << round % 5;
        check_product(&ring, (size_t)(edge + random_between(-1, 1)),
                      (size_t)(one_in(2) ? edge + random_between(0, 2) : random_between(1, 5000)),
                      round % 4 == 0);
    }
    bwi_ring_clear(&ring);
    mpz_clear(modulus);
}
END_TEST

TEST_SUITE(ring)
{
    tcase_add_loop_test(tests, products_modulo_primes_with_roots_of_unity, 0,
                        BWI_LENGTH(FOURIER_MODULI));
    tcase_add_loop_test(tests, long_products_at_the_transforms_edges, 0,
                        BWI_LENGTH(TRANSFORM_EDGES));
    tcase_add_test(tests, kernels_agree_with_integer_polynomials);
}
