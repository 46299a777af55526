/* Derived systems, stepped in fractions, against the plain table. */
#include "lattice/derive/derive.h"
#include "tests/lattice/oracle.h"

enum { MOST_TERMS = 64 };

#define LIMITS (&(bwi_derivation_limits){0.1, 0.2, 24})

/* Fails at a pole, and at a fraction where the chain promises integers. */
static void step_leg(fmpz_mat_t vector, const bwi_leg *leg)
{
    BWI_TEMPORARY(fmpz_mat, matrix, bwi_rows_of(&leg->matrix), bwi_columns_of(&leg->matrix));
    BWI_TEMPORARY(fmpz, denominator);
    BWI_TEMPORARY(fmpz, content);
    for (fmpz t = 0; (uint64_t)t < leg->steps; t++) {
        BWI_TEMPORARY(fmpz_mat, next, fmpz_mat_nrows(matrix), 1);
        fmpz_poly_mat_evaluate_fmpz(matrix, leg->matrix.numerator, &t);
        fmpz_poly_evaluate_fmpz(denominator, leg->matrix.denominator, &t);
        ck_assert(!fmpz_is_zero(denominator));
        fmpz_mat_mul(next, matrix, vector);
        fmpz_mat_content(content, next);
        ck_assert(fmpz_divisible(content, denominator));
        fmpz_mat_scalar_divexact_fmpz(next, next, denominator);
        fmpz_mat_swap(vector, next);
    }
}

/* These chains never branch: a leg follows the one before, or begins a new product. */
static void assert_chain_is(const bwi_chain *chain, const bwi_free_count *count, bwi_site site,
                            const fmpq_t wanted)
{
    BWI_TEMPORARY(fmpq, sum);
    for (size_t i = 0; i < chain->count;) {
        BWI_TEMPORARY(fmpz_mat, vector, 1, 1);
        fmpz_mat_one(vector);
        do
            step_leg(vector, &chain->legs[i++]);
        while (i < chain->count && chain->legs[i].source == i - 1);
        fmpq_add_fmpz(sum, sum, fmpz_mat_entry(vector, 0, 0));
    }
    ck_assert_double_le((double)fmpz_bits(fmpq_numref(sum)), chain->bits + 200);
    BWI_TEMPORARY(fmpq, scale);
    fmpz_set(fmpq_numref(scale), &count->divisor);
    fmpq_pow_si(scale, scale,
                count->is_paths ? -(slong)bwi_point_dot(&count->height, &site.at) : -site.moves);
    fmpq_mul(scale, scale, &count->factor);
    fmpq_mul(sum, sum, scale);
    ck_assert(fmpq_equal(sum, wanted));
}

static void add_random_move(bwi_lattice *lattice, bw_point by, bool slides, bool weighs)
{
    const slong numerator = weighs ? random_between(1, 3) * (one_in(3) ? -1 : 1) : 1;
    (void)add_lattice_move(lattice, by, slides, numerator, weighs && one_in(4) ? 2 : 1);
}

/* Some sets are symmetric, some lie on a line, and some span only part of the lattice. */
static void random_walks(bwi_lattice *lattice, size_t dimension)
{
    open_lattice(lattice, dimension);
    const int64_t reach = dimension == 1 ? 3 : dimension == 2 && one_in(3) ? 2 : 1;
    const bool mirrors = one_in(2), weighs = one_in(2), is_flat = one_in(8);
    const int64_t stretch = one_in(5) ? 2 : 1;
    for (int64_t left = random_between(1, mirrors ? 3 : 5); left > 0; left--) {
        bw_point by = random_point(dimension, -reach, reach);
        by.at[0] *= stretch;
        by.at[dimension - 1] = is_flat ? 1 - by.at[0] : by.at[dimension - 1];
        add_random_move(lattice, by, false, weighs);
        if (mirrors)
            add_random_move(lattice, bwi_point_add((bw_point){{0}}, -1, by), false, weighs);
    }
}

/* Where some walk of so many moves ends; often most of them are the same move. */
static bw_point random_end(const bwi_lattice *lattice, int64_t moves)
{
    bw_point end = {{0}};
    const int64_t last = (int64_t)lattice->move_count - 1;
    const int64_t favourites[] = {random_between(0, last), random_between(0, last)};
    const int64_t odds = random_between(1, 8);
    for (int64_t k = 0; k < moves; k++)
        end = bwi_point_add(
            end, 1, lattice->moves[one_in(odds) ? random_between(0, last) : favourites[k % 2]].by);
    return end;
}

static void set_ends(bwi_lattice *lattice, bw_point end)
{
    lattice->ends.at[0] = (bw_box){end, end};
    if (one_in(4))
        lattice->ends.at[0].high.at[0] += 2;
    if (!lattice->is_paths && lattice->dimension == 1 && one_in(3))
        lattice->ends.at[0].high.at[0] = INT64_MAX;
}

static bool check_count(const bwi_lattice *lattice, int64_t moves)
{
    BWI_LOCAL(bwi_free_count, count);
    BWI_SCOPED(bwi_chain_clear) bwi_chain chain = {0};
    const bwi_extent extent = {.horizon = (uint64_t)moves};
    if (bwi_lattice_unfold(&count, lattice, extent) != NULL ||
        bwi_derive_count(&chain, &count, moves, LIMITS, test_context) != BW_OK)
        return false;
    fmpq *counts = _fmpq_vec_init(moves + 1);
    plain_lattice_counts(counts, lattice, (size_t)moves + 1);
    assert_chain_is(&chain, &count, (bwi_site){count.end, moves}, counts + moves);
    _fmpq_vec_clear(counts, moves + 1);
    return true;
}

static const int64_t LONGEST_WALKS[] = {0, MOST_TERMS - 1, 24, 12};

START_TEST(walks_to_any_end)
{
    const int rounds = test_rounds(120);
    int derived = 0;
    for (int round = 0; round < rounds; round++) {
        const size_t dimension = (size_t)(round % 5 == 0 ? 3 : round % 5 == 1 ? 1 : 2);
        BWI_SCOPED(bwi_lattice_clear) bwi_lattice lattice;
        random_walks(&lattice, dimension);
        const int64_t moves =
            random_between(LONGEST_WALKS[dimension] / 2, LONGEST_WALKS[dimension]);
        lattice.at_most = one_in(6);
        set_ends(&lattice, lattice.at_most || one_in(4) ? random_point(dimension, -2, 2)
                                                        : random_end(&lattice, moves));
        derived += check_count(&lattice, moves);
    }
    ck_assert_int_ge(derived, rounds * 3 / 4);
}
END_TEST

START_TEST(walks_of_every_length)
{
    const int rounds = test_rounds(60);
    int derived = 0;
    fmpq *counts = _fmpq_vec_init(MOST_TERMS);
    for (int round = 0; round < rounds; round++) {
        const size_t dimension = (size_t)(round % 2) + 1;
        BWI_SCOPED(bwi_lattice_clear) bwi_lattice lattice;
        random_walks(&lattice, dimension);
        lattice.at_most = one_in(4);
        set_ends(&lattice, random_point(dimension, -2, 2));
        const int64_t first = random_between(0, 7), stride = random_between(1, 4);
        bwi_progression range = {0, 1, 0};
        BWI_LOCAL(bwi_free_count, count);
        bwi_holonomic sequence;
        if (bwi_lattice_unfold(&count, &lattice, (bwi_extent){.horizon = BWI_UNLIMITED}) != NULL ||
            bwi_derive_sequence(&sequence, one_in(2) ? &range : NULL, &count, first,
                                (bwi_site){.moves = stride}, LIMITS, test_context) != BW_OK)
            continue;
        derived++;
        plain_lattice_counts(counts, &lattice, (size_t)LONGEST_WALKS[dimension]);
        for (int64_t k = first; k < LONGEST_WALKS[dimension]; k += stride) {
            BWI_SCOPED(bwi_chain_clear) bwi_chain chain = {0};
            bwi_holonomic_term(&chain, &sequence, range.first);
            assert_chain_is(&chain, &count, (bwi_site){.moves = k}, counts + k);
            range.first += range.stride;
        }
        bwi_holonomic_clear(&sequence);
    }
    _fmpq_vec_clear(counts, MOST_TERMS);
    ck_assert_int_ge(derived, rounds * 3 / 4);
}
END_TEST

/* The oracle needs a board, and one that ends at the furthest end cuts no path. */
static void random_paths(bwi_lattice *lattice, size_t dimension, int64_t side)
{
    open_lattice(lattice, dimension);
    lattice->is_paths = true;
    lattice->board = (bw_box){{{0}}, random_point(dimension, side, side)};
    const bool weighs = one_in(2);
    for (int64_t left = random_between(2, 4); left > 0 || lattice->move_count == 0; left--) {
        const bw_point by = random_point(dimension, 0, dimension == 2 ? 2 : 1);
        if (bwi_point_compare(&by, &(bw_point){{0}}) != 0)
            add_random_move(lattice, by, one_in(4), weighs);
    }
}

START_TEST(paths_to_any_end)
{
    const int rounds = test_rounds(80);
    int derived = 0;
    for (int round = 0; round < rounds; round++) {
        const size_t dimension = round % 4 == 0 ? 3 : 2;
        const int64_t side = dimension == 3 ? 9 : 22;
        BWI_SCOPED(bwi_lattice_clear) bwi_lattice lattice;
        random_paths(&lattice, dimension, side);
        set_ends(&lattice, random_point(dimension, side / 4, side - 2));
        derived += bwi_lattice_drop_repeats(&lattice) && check_count(&lattice, 0);
    }
    ck_assert_int_ge(derived, rounds * 2 / 3);
}
END_TEST

START_TEST(paths_along_a_line)
{
    enum { SIDE = 16 };
    const int rounds = test_rounds(30);
    int derived = 0;
    BWI_TEMPORARY(fmpq, wanted);
    for (int round = 0; round < rounds; round++) {
        BWI_SCOPED(bwi_lattice_clear) bwi_lattice lattice;
        random_paths(&lattice, 2, SIDE);
        bw_point end = random_point(2, 0, 5);
        const bw_point stride = {{random_between(1, 2), random_between(0, 2)}};
        const bwi_extent extent = {BWI_UNLIMITED, stride, true, false};
        lattice.ends.at[0] = (bw_box){end, end};
        bwi_progression range = {0, 1, 0};
        BWI_LOCAL(bwi_free_count, count);
        bwi_holonomic sequence;
        if (!bwi_lattice_drop_repeats(&lattice) ||
            bwi_lattice_unfold(&count, &lattice, extent) != NULL ||
            bwi_derive_sequence(&sequence, one_in(2) ? &range : NULL, &count, 0,
                                (bwi_site){stride, 0}, LIMITS, test_context) != BW_OK)
            continue;
        derived++;
        for (bw_point site = count.end; bwi_box_contains(&lattice.board, &end);
             site = bwi_point_add(site, 1, stride), end = bwi_point_add(end, 1, stride)) {
            BWI_SCOPED(bwi_chain_clear) bwi_chain chain = {0};
            lattice.ends.at[0] = (bw_box){end, end};
            plain_lattice_counts(wanted, &lattice, 1);
            bwi_holonomic_term(&chain, &sequence, range.first);
            assert_chain_is(&chain, &count, (bwi_site){site, 0}, wanted);
            range.first += range.stride;
        }
        bwi_holonomic_clear(&sequence);
    }
    ck_assert_int_ge(derived, rounds / 2);
}
END_TEST

TEST_SUITE(derive)
{
    tcase_add_test(tests, walks_to_any_end);
    tcase_add_test(tests, walks_of_every_length);
    tcase_add_test(tests, paths_to_any_end);
    tcase_add_test(tests, paths_along_a_line);
}
