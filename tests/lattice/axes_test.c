#include "lattice/axes/axes.h"
#include "tests/lattice/oracle.h"

static slong random_weight(bool is_plain)
{
    return is_plain ? 1 : random_between(-1, 3);
}

static bw_box random_box(const bwi_lattice *lattice, bool is_bounded)
{
    bw_box box = lattice->board;
    for (size_t a = 0; a < lattice->dimension; a++) {
        const bool is_open = box.high.at[a] == INT64_MAX;
        if (one_in(3) && !(is_open && is_bounded))
            continue;
        const int64_t last = is_open ? 2 : box.high.at[a];
        box.low.at[a] = box.high.at[a] = random_between(0, last);
        if (one_in(3))
            box.high.at[a] = random_between(box.low.at[a], last);
    }
    return box;
}

static void set_random_board(bwi_lattice *lattice, bool is_finite)
{
    const int64_t longest = (int64_t[]){9, 4, 2}[lattice->dimension - 1];
    const int64_t shared = one_in(2) ? random_between(0, longest) : -1;
    for (size_t a = 0; a < lattice->dimension; a++) {
        if (is_finite || one_in(2))
            lattice->board.low.at[a] = 0;
        if (!is_finite && (lattice->board.low.at[a] != 0 || one_in(2)))
            continue;
        lattice->board.high.at[a] = shared >= 0 ? shared : random_between(0, longest);
        lattice->wraps |= (uint32_t)one_in(4) << a;
    }
    lattice->starts.at[0] = random_box(lattice, true);
    lattice->ends.at[0] = random_box(lattice, false);
    const bw_box other = random_box(lattice, false);
    const bw_box common = bwi_box_intersect(other, lattice->ends.at[0]);
    if (bwi_box_is_empty(&common))
        BWI_APPEND(lattice->ends.at, lattice->ends.count, lattice->ends.capacity) = other;
    lattice->at_most = one_in(4);
}

/* A sum or a product, with any weight for staying. Now and then one weight is spoilt. */
static void add_random_moves(bwi_lattice *lattice, bool is_finite)
{
    const bool is_product = one_in(2), is_plain = one_in(3), are_alike = one_in(2);
    const ulong denominator = (ulong)random_between(1, 2);
    slong lines[BW_MAX_DIMENSION][3];
    uint32_t slides = 0;
    bw_box cube = {0};
    for (size_t a = 0; a < lattice->dimension; a++) {
        for (size_t i = 0; i < 3; i++)
            lines[a][i] = are_alike && a > 0 ? lines[0][i] : random_weight(is_plain);
        slides |= (uint32_t)(!is_product && is_finite && lattice->wraps == 0 && one_in(2)) << a;
        cube.low.at[a] = -(cube.high.at[a] = 1);
    }
    bw_point by = cube.low;
    do {
        const bwi_i128 axes_moved = bwi_point_dot(&by, &by);
        slong weight = is_product || axes_moved == 1;
        bool is_slide = false;
        for (size_t a = 0; a < lattice->dimension; a++) {
            is_slide |= by.at[a] != 0 && (slides >> a & 1) != 0;
            if (is_product || by.at[a] != 0)
                weight *= lines[a][is_slide ? 0 : by.at[a] + 1];
        }
        if (axes_moved == 0 || one_in(100))
            weight = random_weight(false);
        if (weight != 0)
            (void)add_lattice_move(lattice, by, is_slide, weight, denominator);
    } while (bwi_box_next(&by, &cube));
}

static void check_terms(const ulong *terms, const bwi_axes *axes, size_t count,
                        const bwi_ring *ring)
{
    fmpq *wanted = _fmpq_vec_init((slong)count);
    plain_lattice_counts(wanted, axes->lattice, count);
    BWI_TEMPORARY(fmpz, power);
    BWI_FREED ulong *residue = bwi_ring_vector(1, ring);
    for (size_t n = 0; n < count; n++) {
        fmpz_pow_ui(power, &axes->divisor, n);
        fmpq_mul_fmpz(wanted + n, wanted + n, power);
        ck_assert(fmpz_is_one(&wanted[n].den));
        ck_assert((double)fmpz_bits(&wanted[n].num) <=
                  axes->start_bits + (double)n * axes->row_bits + 1.001);
        bwi_ring_set_fmpz(residue, &wanted[n].num, ring);
        ck_assert_msg(bwi_ring_equal(residue, terms + n * ring->width, 1, ring), "term %zu", n);
    }
    _fmpq_vec_clear(wanted, (slong)count);
}

/* Whether the lattice was taken. The terms past the order come from the recurrence alone. */
static bool check_lattice(const bwi_lattice *lattice, bool with_rule, const char *prime,
                          ulong power)
{
    BWI_SCOPED(bwi_axes_clear) bwi_axes axes;
    if (bwi_axes_init(&axes, lattice) != NULL)
        return false;
    BWI_TEMPORARY(mpz, modulus);
    BWI_TEMPORARY(fmpz, least);
    mpz_set_str(modulus, prime, 10);
    fmpz_set_mpz(least, modulus);
    mpz_pow_ui(modulus, modulus, power);
    const size_t direct = with_rule ? (size_t)axes.order + 1 : (size_t)random_between(1, 7);
    const size_t count = direct + (with_rule ? 4 : 0);
    if (!bwi_axes_allow(&axes, (double)direct, least, modulus))
        return false;
    BWI_LOCAL(bwi_ring, ring, modulus);
    BWI_FREED ulong *terms = bwi_ring_vector(count, &ring);
    BWI_SCOPED(bwi_quotient_clear) bwi_quotient rule = {0};
    assert_ok(bwi_axes_terms(terms, with_rule ? &rule : NULL, &axes, direct, &ring, test_context));
    for (size_t n = direct - 1; with_rule && n < count; n++)
        bwi_extend_terms(terms + n * ring.width, 1, &rule);
    check_terms(terms, &axes, count, &ring);
    return true;
}

START_TEST(terms_match_the_table)
{
    static const char *const PRIMES[] = {"7", "11", "998244353", "1000000007",
                                         "18446744073709551557"};
    const int rounds = test_rounds(500);
    int taken = 0;
    for (int round = 0; round < rounds; round++) {
        random_restart(round);
        BWI_SCOPED(bwi_lattice_clear) bwi_lattice lattice;
        open_lattice(&lattice, (size_t)random_between(1, 3));
        set_random_board(&lattice, _i);
        add_random_moves(&lattice, _i);
        taken += check_lattice(&lattice, _i, PRIMES[random_between(0, BWI_LENGTH(PRIMES) - 1)],
                               (ulong)random_between(1, 2));
    }
    ck_assert_int_gt(taken, rounds / 2);
}
END_TEST

TEST_SUITE(axes)
{
    tcase_add_loop_test(tests, terms_match_the_table, 0, 2);
}
