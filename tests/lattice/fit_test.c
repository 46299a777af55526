/* Recurrences with polynomial coefficients: proved ones against the plain table, and guessed ones
 * against the recurrence that made their terms. */
#include "recurrence/holonomic/fit/fit.h"
#include "tests/lattice/oracle.h"

enum { MOST_TERMS = 80 };

typedef struct {
    mpq_t at[MOST_TERMS];
    mpq_srcptr pointers[MOST_TERMS];
} term_list;

static void term_list_init(term_list *terms)
{
    for (size_t i = 0; i < MOST_TERMS; i++) {
        mpq_init(terms->at[i]);
        terms->pointers[i] = terms->at[i];
    }
}

static void term_list_clear(term_list *terms)
{
    for (size_t i = 0; i < MOST_TERMS; i++)
        mpq_clear(terms->at[i]);
}

static void evaluate(mpq_t value, const bw_integers *polynomial, int64_t n)
{
    mpq_set_ui(value, 0, 1);
    for (size_t k = bw_integers_length(polynomial); k-- > 0;) {
        mpz_mul_si(mpq_numref(value), mpq_numref(value), n);
        mpz_add(mpq_numref(value), mpq_numref(value), bw_integers_at(polynomial, k));
    }
}

/* Whether the printed coefficients give term i from those before it. */
static bool gives_term(const bw_recurrence *recurrence, const term_list *terms, size_t i,
                       int64_t offset)
{
    BWI_TEMPORARY(mpq, sum);
    BWI_TEMPORARY(mpq, part);
    for (size_t j = 0; j <= bw_recurrence_describe(recurrence).order; j++) {
        evaluate(part, bw_recurrence_coefficient(recurrence, j), offset + (int64_t)i);
        if (j == 0 && mpq_sgn(part) == 0)
            return false;
        mpq_mul(part, part, terms->at[i - j]);
        mpq_add(sum, sum, part);
    }
    return mpq_sgn(sum) == 0;
}

static void check_against(const bw_recurrence *recurrence, const term_list *terms, size_t count,
                          int64_t offset)
{
    bw_integers *listed = NULL;
    assert_ok(bw_recurrence_terms(&listed, recurrence, count, test_context));
    for (size_t i = 0; i < count; i++) {
        assert_mpz_eq(bw_integers_at(listed, i), mpq_numref(terms->at[i]));
        assert_mpz_eq(bw_integers_denominator(listed, i), mpq_denref(terms->at[i]));
    }
    bw_integers_free(listed);
    const bw_recurrence_facts facts = bw_recurrence_describe(recurrence);
    ck_assert((bw_recurrence_signature(recurrence) != NULL) == (facts.kind == BW_CONSTANT));
    const size_t from = (size_t)(bw_recurrence_valid_from(recurrence) - offset);
    for (size_t i = FLINT_MAX(from, facts.order + 1) - 1; facts.degree > 0 && i < count; i++)
        ck_assert(gives_term(recurrence, terms, i, offset) == (i >= from));
}

/* ---- Proofs ---- */

static bw_question *question_of(const bwi_lattice *lattice)
{
    bw_question *question = bw_question_new_in((uint32_t)lattice->dimension);
    BWI_TEMPORARY(mpq, weight);
    for (size_t i = 0; i < lattice->move_count; i++) {
        const bwi_lattice_move *move = &lattice->moves[i];
        fmpq_get_mpq(weight, bwi_lattice_weight(lattice, i));
        bw_question_add_box(question, move->slides ? BW_SLIDES : BW_STEPS,
                            (bw_box){move->by, move->by}, weight);
    }
    return question;
}

static void add_random_moves(bwi_lattice *lattice, int64_t low, int64_t high)
{
    const bool has_weights = one_in(3);
    for (int64_t left = random_between(1, 3) + !lattice->is_paths;
         left > 0 || lattice->move_count == 0; left--) {
        const bw_point by = random_point(lattice->dimension, low, high);
        if (!lattice->is_paths || bwi_point_compare(&by, &(bw_point){{0}}) != 0)
            add_lattice_move(lattice, by, false, has_weights ? 2 * random_between(-1, 2) - 1 : 1,
                             has_weights ? (ulong)random_between(1, 3) : 1);
    }
}

static void check_proof(const bw_question *question, const bw_point *direction,
                        const size_t indexes[2], const term_list *terms, size_t count)
{
    BWI_TEMPORARY(mpz, first);
    BWI_TEMPORARY(mpz, every);
    mpz_set_ui(first, indexes[0]);
    mpz_set_ui(every, indexes[1]);
    const int64_t offset = random_between(-3, 3);
    bw_sequence *sequence = NULL;
    bw_recurrence *recurrence = NULL, *constant = NULL;
    assert_ok(
        bw_sequence_of_counts(&sequence, question, direction, every, first, offset, test_context));
    assert_ok(bw_recurrence_find(&recurrence, sequence, one_in(2), test_context));
    const bw_recurrence_facts facts = bw_recurrence_describe(recurrence);
    ck_assert(facts.is_proved);
    check_against(recurrence, terms, count, offset);
    assert_status(bw_recurrence_new(&constant, sequence, test_context),
                  facts.kind == BW_CONSTANT ? BW_OK : BW_LIMIT);
    bw_recurrence_free(constant);
    bw_recurrence_free(recurrence);
    bw_sequence_free(sequence);
}

START_TEST(walks_match_the_table)
{
    enum { LENGTHS = 40 };
    random_restart(_i);
    BWI_SCOPED(bwi_lattice_clear) bwi_lattice lattice;
    open_lattice(&lattice, (size_t)random_between(1, 2));
    add_random_moves(&lattice, lattice.dimension == 1 ? -2 : -1, lattice.dimension == 1 ? 2 : 1);
    const bw_point end = random_point(lattice.dimension, -2, 2);
    lattice.ends.at[0] = (bw_box){end, end};
    bw_question *question = question_of(&lattice);
    bw_question_set_sides(question,
                          (bw_point){{BW_SIDE_Z, lattice.dimension == 1 ? 0 : BW_SIDE_Z}});
    bw_question_add_box(question, BW_ENDS, lattice.ends.at[0], NULL);
    fmpq *counts = _fmpq_vec_init(LENGTHS);
    plain_lattice_counts(counts, &lattice, LENGTHS);
    const size_t indexes[] = {(size_t)random_between(0, 3), (size_t)random_between(1, 2)};
    BWI_LOCAL(term_list, terms);
    size_t count = 0;
    for (size_t k = indexes[0]; k < LENGTHS; k += indexes[1])
        fmpq_get_mpq(terms.at[count++], counts + k);
    check_proof(question, NULL, indexes, &terms, count);
    _fmpq_vec_clear(counts, LENGTHS);
    bw_question_free(question);
}
END_TEST

START_TEST(paths_along_a_line_match_the_table)
{
    enum { COUNT = 12 };
    random_restart(_i);
    BWI_SCOPED(bwi_lattice_clear) bwi_lattice lattice;
    open_lattice(&lattice, 2);
    lattice.is_paths = true;
    add_random_moves(&lattice, 0, 2);
    add_lattice_move(&lattice, (bw_point){{1, 0}}, false, 1, 1);
    add_lattice_move(&lattice, (bw_point){{0, 1}}, false, 1, 1);
    const bw_point direction = {{1, random_between(0, 2)}};
    const size_t indexes[] = {(size_t)random_between(0, 2), (size_t)random_between(1, 2)};
    BWI_LOCAL(term_list, terms);
    BWI_TEMPORARY(fmpq, count);
    for (size_t i = 0; i < COUNT; i++) {
        const int64_t n = (int64_t)(indexes[0] + i * indexes[1]);
        const bw_point end = bwi_point_add((bw_point){{0}}, n, direction);
        lattice.board = (bw_box){.high = end};
        lattice.ends.at[0] = (bw_box){end, end};
        fmpq_zero(count);
        plain_lattice_counts(count, &lattice, 1);
        fmpq_get_mpq(terms.at[i], count);
    }
    bw_question *question = question_of(&lattice);
    check_proof(question, &direction, indexes, &terms, COUNT);
    bw_question_free(question);
}
END_TEST

static fmpz_poly_struct *entry_of(bwi_rational_matrix *matrix, slong row, slong column)
{
    return fmpz_poly_mat_entry(matrix->numerator, row, column);
}

/* The first state is 1, and all the terms that are first fitted are too. Then t (t - 1) ... (t -
 * 299) is added to them: by the reading of that state, or of a second that is also 1; or by a step
 * that feeds the second, until when the relation that it is 0 holds. */
START_TEST(a_fit_that_fails_late_is_not_proved)
{
    enum { ROOTS = 300 };
    const bool is_fed = _i == 2;
    BWI_SCOPED(bwi_holonomic_clear) bwi_holonomic sequence;
    bwi_holonomic_init(&sequence, 0, _i == 0 ? 1 : 2);
    BWI_TEMPORARY(bwi_fmpz_vec, roots, ROOTS);
    for (slong i = 0; i < ROOTS; i++)
        fmpz_set_si(roots->at + i, i);
    for (slong i = 0; i <= (_i == 1); i++) {
        fmpz_poly_one(entry_of(&sequence.start, i, 0));
        fmpz_poly_one(entry_of(&sequence.step, i, i));
    }
    if (is_fed)
        fmpz_poly_one(entry_of(&sequence.reading, 0, 1));
    fmpz_poly_product_roots_fmpz_vec(is_fed ? entry_of(&sequence.step, 1, 0)
                                            : entry_of(&sequence.reading, 0, _i),
                                     roots->at, ROOTS);
    fmpz_poly_set_coeff_ui(entry_of(&sequence.reading, 0, 0), 0, 1);
    BWI_LOCAL(bwi_scalar, recurrence);
    assert_ok(bwi_prove_scalar(&recurrence, &(size_t){0}, &sequence, 1, 0, test_context));
    BWI_SCOPED(bwi_fractions_clear) bwi_fractions terms = {0};
    assert_ok(bwi_scalar_terms(&terms, &recurrence, ROOTS + 1 + is_fed, test_context));
    BWI_TEMPORARY(fmpq, last);
    fmpz_fac_ui(fmpq_numref(last), ROOTS);
    fmpq_add_si(last, last, 1);
    ck_assert(fmpq_is_one(terms.items + terms.count - 2));
    ck_assert(fmpq_equal(terms.items + terms.count - 1, last));
}
END_TEST

/* ---- Guesses ---- */

/* The coefficients are positive from n = 0 on, and long enough to have no smaller recurrence. */
static void make_terms(term_list *terms, size_t count, size_t order, size_t degree,
                       size_t irregular)
{
    enum { MOST_ORDER = 3, MOST_DEGREE = 3, LARGEST = 1000000 };
    int64_t c[MOST_ORDER + 1][MOST_DEGREE + 1] = {{0}};
    for (size_t j = 0; j <= order; j++)
        for (size_t k = 0; k <= degree; k++)
            c[j][k] = random_between(1, LARGEST);
    BWI_TEMPORARY(mpq, part);
    for (size_t n = 0; n < count; n++) {
        mpq_set_si(terms->at[n], n < order + irregular ? random_between(1, LARGEST) : 0, 1);
        for (size_t j = order + 1; n >= order + irregular && j-- > 0;) {
            int64_t value = 0;
            for (size_t k = degree + 1; k-- > 0;)
                value = value * (int64_t)n + c[j][k];
            mpq_set_si(part, value, 1);
            if (j > 0)
                mpq_mul(part, part, terms->at[n - j]);
            (j > 0 ? mpq_add : mpq_div)(terms->at[n], terms->at[n], part);
        }
    }
}

static bw_status guess(bw_recurrence **recurrence, const term_list *terms, size_t count,
                       int64_t offset)
{
    bw_sequence *sequence = NULL;
    assert_ok(
        bw_sequence_of_terms(&sequence, terms->pointers, count, NULL, NULL, offset, test_context));
    assert_status(bw_recurrence_new(recurrence, sequence, test_context), BW_LIMIT);
    assert_status(bw_recurrence_find(recurrence, sequence, false, test_context), BW_LIMIT);
    const bw_status status = bw_recurrence_find(recurrence, sequence, true, test_context);
    bw_sequence_free(sequence);
    return status;
}

START_TEST(a_guess_is_the_recurrence_that_made_the_terms)
{
    random_restart(_i);
    const size_t order = (size_t)random_between(1, 3), degree = (size_t)random_between(0, 3);
    const size_t irregular = (size_t)random_between(0, 3), extra = (size_t)random_between(0, 30);
    const size_t spare = 3 + irregular + (one_in(2) ? 0 : extra);
    const size_t count = order + irregular + (order + 1) * (degree + 1) - 1 + spare;
    const int64_t offset = random_between(-3, 3);
    BWI_LOCAL(term_list, terms);
    make_terms(&terms, count, order, degree, irregular);
    bw_recurrence *recurrence = NULL;
    assert_ok(guess(&recurrence, &terms, count, offset));
    const bw_recurrence_facts facts = bw_recurrence_describe(recurrence);
    ck_assert(!facts.is_proved && facts.order == order && facts.degree == degree);
    ck_assert(facts.known_terms == count && facts.spare_terms == spare);
    ck_assert_int_eq(bw_recurrence_valid_from(recurrence), offset + (int64_t)(order + irregular));
    check_against(recurrence, &terms, count, offset);
    bw_integers *more = NULL;
    assert_status(bw_recurrence_terms(&more, recurrence, count + 1, test_context), BW_LIMIT);
    bw_recurrence_free(recurrence);

    assert_status(guess(&recurrence, &terms, count - spare + 2, offset), BW_LIMIT);
    mpq_ptr spoilt = terms.at[count - 1 - (size_t)random_between(0, 2)];
    mpq_add(spoilt, spoilt, spoilt);
    assert_status(guess(&recurrence, &terms, count, offset), BW_LIMIT);
}
END_TEST

/* Random numbers, at every place, on a progression, or here and there among zeros. */
START_TEST(noise_fits_nothing)
{
    random_restart(_i);
    const int64_t count = random_between(1, MOST_TERMS), gap = random_between(1, 9);
    const bool is_regular = one_in(2);
    BWI_LOCAL(term_list, terms);
    for (int64_t back = 0; back < count; back++)
        if (back == 0 || (is_regular ? back % gap == 0 : one_in(gap)))
            mpq_set_si(terms.at[count - 1 - back], random_between(1, INT32_MAX), 1);
    bw_recurrence *recurrence = NULL;
    assert_status(guess(&recurrence, &terms, (size_t)count, 0), BW_LIMIT);
}
END_TEST

TEST_SUITE(fit)
{
    tcase_add_loop_test(tests, walks_match_the_table, 0, test_rounds(30));
    tcase_add_loop_test(tests, paths_along_a_line_match_the_table, 0, test_rounds(20));
    tcase_add_loop_test(tests, a_fit_that_fails_late_is_not_proved, 0, 3);
    tcase_add_loop_test(tests, a_guess_is_the_recurrence_that_made_the_terms, 0, test_rounds(60));
    tcase_add_loop_test(tests, noise_fits_nothing, 0, test_rounds(100));
}
