/* Systems with weights, against plain steps on exact fractions. */
#include "tests/support/support.h"

#include "linear/graph_source.h"
#include "linear/matrix/matrix.h"
#include "recurrence/modular/residues.h"
#include "tests/linear/systems.h"

enum { BATCHES = 4, TERMS = 4 };

typedef enum { NATURAL, CHANCE, UNIT, SIGNED, LONG, KINDS } weight_kind;

static void random_fraction(fmpq_t value, weight_kind kind)
{
    const int64_t sign = kind >= UNIT && random_between(0, 1) ? -1 : 1;
    fmpq_set_si(value, sign * random_between(1, kind == UNIT ? 1 : 3),
                kind == NATURAL || kind == UNIT ? 1 : (ulong)random_between(2, 4));
    for (int64_t i = kind == LONG ? random_between(0, 7) : 0; i > 0; i--)
        fmpq_mul(value, value,
                 &(fmpq){random_between(1, 1L << 60), random_between(0, 1) ? 1 : 1000003});
    fmpq_canonicalise(value);
}

static void add_weights(bwi_system *system, bool weighs_start)
{
    const weight_kind kind = (weight_kind)random_between(0, KINDS - 1);
    bwi_weights *weights = bwi_weights_new();
    bwi_system_hold_weights(system, weights, bwi_system_edges(system));
    BWI_TEMPORARY(fmpq, value);
    for (size_t e = 0; e < bwi_system_edges(system); e++) {
        random_fraction(value, kind);
        system->edge_weights[e] = bwi_weights_number(weights, value);
    }
    bwi_weights_release(weights);
    if (!weighs_start || system->states == 0)
        return;
    system->start_values = _fmpq_vec_init(system->states);
    for (uint32_t i = 0; i < system->states; i++)
        if (system->start[i] != 0)
            random_fraction(system->start_values + i, (weight_kind)random_between(0, kind));
}

/* Gives A^k start, and sets a(k). The caller clears. */
static fmpq *fraction_steps(fmpq_t term, const bwi_system *system, uint64_t k)
{
    const slong n = system->states;
    fmpq *now = _fmpq_vec_init(n + 1);
    for (slong i = 0; i < n; i++)
        fmpq_set(now + i, system->start_values != NULL ? system->start_values + i
                                                       : &(fmpq){system->start[i], 1});
    for (uint64_t t = 0; t < k; t++) {
        fmpq *next = _fmpq_vec_init(n + 1);
        for (slong i = 0; i < n; i++)
            for (size_t e = system->row_first[i]; e < system->row_first[i + 1]; e++)
                fmpq_addmul(next + i, now + system->sources[e],
                            system->weights == NULL
                                ? &(fmpq){1, 1}
                                : system->weights->values + system->edge_weights[e]);
        _fmpq_vec_clear(now, n + 1);
        now = next;
    }
    fmpq_zero(term);
    for (slong i = 0; i < n; i++)
        fmpq_addmul(term, now + i, &(fmpq){system->end[i], 1});
    return now;
}

static void fraction_term(fmpq_t term, const bwi_system *system, uint64_t k)
{
    _fmpq_vec_clear(fraction_steps(term, system, k), system->states + 1);
}

/* `got` is the residue of the fraction, or else the fraction times C D^k. */
static void check_value(const mpz_t got, const fmpq_t value, const bwi_system *system, uint64_t k,
                        mpz_srcptr modulus)
{
    BWI_TEMPORARY(fmpz, first);
    BWI_TEMPORARY(fmpz, factor);
    BWI_TEMPORARY(mpz, wanted);
    if (modulus == NULL) {
        bwi_system_denominators(first, factor, system);
        fmpz_pow_ui(factor, factor, k);
        fmpz_mul(factor, factor, first);
        ck_assert(fmpz_divisible(factor, &value->den));
        fmpz_divexact(factor, factor, &value->den);
    } else if (mpz_cmp_ui(modulus, 1) > 0) {
        fmpz_set_mpz(first, modulus);
        ck_assert(fmpz_invmod(factor, &value->den, first));
    }
    fmpz_mul(factor, factor, &value->num);
    fmpz_get_mpz(wanted, factor);
    if (modulus != NULL)
        mpz_mod(wanted, wanted, modulus);
    assert_mpz_eq(got, wanted);
}

static mpz_srcptr invertible_modulus(mpz_t modulus, const bwi_system *system)
{
    if (random_modulus(modulus) == NULL)
        return NULL;
    while (!bwi_system_is_invertible(system, modulus))
        mpz_sub_ui(modulus, modulus, 1);
    return modulus;
}

static bwi_system weighted_system(int round)
{
    bwi_system system = round % 16 == 0  ? full_system((uint32_t)random_between(1, 50), 40)
                        : round % 4 == 0 ? sparse_system((uint32_t)random_between(1, 8))
                                         : random_system(round % 16 == 1 ? 40 : 7);
    if (round % 4 == 0)
        system.end[random_between(0, system.states - 1)] = 1;
    add_weights(&system, random_between(0, 1));
    return system;
}

START_TEST(tables_agree_with_fractions)
{
    random_restart(_i);
    BWI_TEMPORARY(mpz, room);
    BWI_TEMPORARY(mpz, got);
    BWI_TEMPORARY(fmpq, term);
    int repeated = 0;
    for (int round = 0; round < test_rounds(160); round++) {
        BWI_SCOPED(bwi_system_clear) bwi_system system = weighted_system(round);
        mpz_srcptr modulus = invertible_modulus(room, &system);
        const uint64_t k = (uint64_t)random_between(0, system.states < 12 ? 50 : 7);
        fmpq *entries = fraction_steps(term, &system, k);
        assert_ok(bwi_reference_term(got, &system, k, modulus, test_context));
        check_value(got, term, &system, k, modulus);
        bwi_table_plan plan = bwi_table_plan_of(&system, k, modulus, true, 1);
        assert_ok(bwi_table_term(got, &plan, test_context));
        check_value(got, term, &system, k, modulus);
        repeated += plan.layout.repeated_edges > 0;
        plan = bwi_table_plan_of(&system, k, modulus, false, 1);
        BWI_TEMPORARY(bwi_fmpz_vec, vector, system.states + 1);
        assert_ok(bwi_table_vector(vector->at, &plan, test_context));
        for (uint32_t i = 0; i < system.states; i++) {
            fmpz_get_mpz(got, vector->at + i);
            check_value(got, entries + i, &system, k, modulus);
            if (modulus == NULL)
                ck_assert((double)mpz_sizeinbase(got, 2) <=
                          bwi_system_slow_bits(&system, log2((double)k + 1)));
        }
        _fmpq_vec_clear(entries, system.states + 1);
    }
    ck_assert_int_gt(repeated, 0);
}
END_TEST

static void check_vector(const fmpz *got, const fmpq *entries, const bwi_system *system, uint64_t k,
                         mpz_srcptr modulus)
{
    BWI_TEMPORARY(mpz, entry);
    for (uint32_t i = 0; i < system->states; i++) {
        fmpz_get_mpz(entry, got + i);
        check_value(entry, entries + i, system, k, modulus);
    }
}

START_TEST(matrix_powers_and_krylov_vectors_agree_with_fractions)
{
    BWI_TEMPORARY(mpz, room);
    BWI_TEMPORARY(mpz, got);
    BWI_TEMPORARY(fmpq, term);
    BWI_TEMPORARY(arb, ball);
    BWI_LOCAL(bwi_term_index, index);
    for (int round = 0; round < test_rounds(200); round++) {
        BWI_SCOPED(bwi_system_clear) bwi_system system = weighted_system(round);
        mpz_srcptr modulus = invertible_modulus(room, &system);
        const uint64_t k = (uint64_t)random_between(0, system.states < 12 ? 50 : 5);
        mpz_set_ui(index.value, k);
        fmpq *entries = fraction_steps(term, &system, k);
        bwi_cost cost;
        BWI_FREED bwi_matrix_plan *one =
            bwi_matrix_plan_new(&cost, &system, index.value, modulus, true, 1);
        assert_ok(bwi_matrix_term(got, one, test_context));
        check_value(got, term, &system, k, modulus);
        BWI_FREED bwi_matrix_plan *rounded =
            bwi_matrix_plan_ball(&cost, &system, index.value, 64, true, 1);
        assert_ok(bwi_matrix_ball(ball, rounded, test_context));
        ck_assert(arb_contains_fmpq(ball, term));
        if (!system.weights->has_negative && system.start_values == NULL)
            ck_assert_int_ge(arb_rel_accuracy_bits(ball), 64);
        BWI_TEMPORARY(bwi_fmpz_vec, vector, system.states + 1);
        BWI_FREED bwi_matrix_plan *all =
            bwi_matrix_plan_new(&cost, &system, index.value, modulus, false, 1);
        assert_ok(bwi_matrix_vector(vector->at, all, test_context));
        check_vector(vector->at, entries, &system, k, modulus);
        if (modulus != NULL)
            assert_ok(bwi_residues_vector(vector->at, &system, &index, modulus, test_context));
        check_vector(vector->at, entries, &system, k, modulus);
        _fmpq_vec_clear(entries, system.states + 1);
    }
}
END_TEST

typedef struct {
    const bwi_system *system;
    mpz_srcptr modulus;
    bwi_progression left;
} stream_check;

static bw_status check_next_term(void *data, const mpz_t got)
{
    stream_check *check = data;
    BWI_TEMPORARY(fmpq, term);
    fraction_term(term, check->system, check->left.first);
    check_value(got, term, check->system, check->left.first, check->modulus);
    check->left.first += check->left.stride;
    check->left.count--;
    return BW_OK;
}

START_TEST(streams_agree_with_fractions)
{
    BWI_TEMPORARY(mpz, room);
    for (int round = 0; round < test_rounds(200); round++) {
        BWI_SCOPED(bwi_system_clear) bwi_system system = weighted_system(round);
        const bwi_progression indexes = {(uint64_t)random_between(0, 5),
                                         (uint64_t)random_between(0, system.states < 12 ? 9 : 1),
                                         TERMS};
        stream_check check = {&system, invertible_modulus(room, &system), indexes};
        assert_ok(stream_terms(check_next_term, &check, &system, indexes, check.modulus));
        ck_assert_uint_eq(check.left.count, 0);
    }
}
END_TEST

/* Every weight and every entry is M - 1, so the sums of words are as large as they can be. */
START_TEST(word_sums_hold_at_their_bounds)
{
    static const uint64_t MODULI[] = {1UL << 31, 1UL << 32, (1UL << 32) + 1, 1UL << 63, UINT64_MAX};
    BWI_TEMPORARY(mpz, modulus);
    BWI_TEMPORARY(mpz, got);
    BWI_TEMPORARY(fmpq, term);
    mpz_set_ui(modulus, MODULI[_i]);
    for (uint32_t length = 1; length < 70; length += 3) {
        BWI_SCOPED(bwi_system_clear) bwi_system system = full_system(length, length);
        bwi_system_weigh_start(&system, &(fmpq){-1, 1});
        for (size_t e = 0; e < bwi_system_edges(&system); e++) {
            system.edge_weights[e] = bwi_weights_number(system.weights, &(fmpq){-1, 1});
            fmpq_set_si(system.start_values + system.sources[e], -1, 1);
        }
        const bwi_table_plan plan = bwi_table_plan_of(&system, 3, modulus, true, 1);
        assert_ok(bwi_table_term(got, &plan, test_context));
        fraction_term(term, &system, 3);
        check_value(got, term, &system, 3, modulus);
    }
}
END_TEST

START_TEST(balls_hold_the_term)
{
    random_restart(_i);
    BWI_TEMPORARY(arb, ball);
    BWI_TEMPORARY(fmpq, term);
    int floats = 0;
    for (int round = 0; round < test_rounds(160); round++) {
        BWI_SCOPED(bwi_system_clear) bwi_system system = weighted_system(round);
        const uint64_t k = (uint64_t)random_between(0, system.states < 12 ? 50 : 7);
        const slong precision = random_between(64, 300);
        const bwi_table_plan plan =
            bwi_ball_plan_of(&system, k, precision, random_between(0, 1) ? 1 : precision, true, 1);
        assert_ok(bwi_table_ball(ball, &plan, test_context));
        fraction_term(term, &system, k);
        ck_assert(!arb_is_finite(ball) || arb_contains_fmpq(ball, term));
        floats += plan.layout.has_floats;
        const bool may_overflow = plan.layout.has_floats && bwi_system_weight_bits(&system) > 8;
        if (!may_overflow && !system.weights->has_negative && system.start_values == NULL &&
            !fmpq_is_zero(term))
            ck_assert_int_ge(arb_rel_accuracy_bits(ball),
                             plan.layout.has_floats ? 30 : precision - 12);
    }
    ck_assert_int_gt(floats, 0);
}
END_TEST

/* Divides the weights by the sums of their rows. False if a row is empty. */
static bool make_chain(bwi_system *system)
{
    BWI_TEMPORARY(fmpq, chance);
    bwi_weights *weights = bwi_weights_new();
    bwi_system_hold_weights(system, weights, bwi_system_edges(system));
    bwi_weights_release(weights);
    for (uint32_t i = 0; i < system->states; i++) {
        const size_t first = system->row_first[i], length = system->row_first[i + 1] - first;
        if (length == 0)
            return false;
        for (size_t e = 0; e < length; e++) {
            fmpq_set_si(chance, 2 * (slong)(e + 1), length * (length + 1));
            system->edge_weights[first + e] = bwi_weights_number(weights, chance);
        }
    }
    return system->states > 0;
}

START_TEST(chains_that_mix_agree_with_matrix_powers)
{
    BWI_LOCAL(bwi_term_index, k);
    BWI_TEMPORARY(arb, ball);
    int certain[2] = {0}, doubtful = 0;
    for (int round = 0; round < test_rounds(600); round++) {
        BWI_SCOPED(bwi_system_clear) bwi_system chain = random_system(3);
        if (!make_chain(&chain))
            continue;
        mpz_set_ui(k.value, (ulong)random_between(100000, 1L << 60));
        BWI_SCOPED(bwi_system_clear)
        bwi_system reversed = bwi_system_reverse(&chain, mpz_get_ui(k.value));
        bwi_system *system = one_in(2) ? &chain : &reversed;
        bwi_system_weigh_start(system, &(fmpq){1, random_between(1, 7)});
        bwi_mixing_plan plan;
        ck_assert(bwi_mixing_plan_init(&plan, system, &k));
        BWI_LOCAL(bwi_digits, got, 9);
        BWI_LOCAL(bwi_digits, wanted, 9);
        got.is_rounding = wanted.is_rounding = true;
        assert_ok(bwi_mixing_digits(&got, &plan, &k, 200, test_context));
        BWI_FREED bwi_matrix_plan *power =
            bwi_matrix_plan_ball(&(bwi_cost){0}, system, k.value, 200, true, 1);
        assert_ok(bwi_matrix_ball(ball, power, test_context));
        bwi_digits_read(&wanted, ball, 200);
        if (got.is_certain && wanted.is_certain)
            assert_mpz_eq(got.leading, wanted.leading);
        ++*(got.is_certain ? &certain[plan.is_reversed] : &doubtful);
    }
    ck_assert(certain[0] > 0 && certain[1] > 0 && doubtful > 0);
}
END_TEST

/* The walks are first too small for doubles and then too large, or the other way round. */
START_TEST(doubles_know_when_they_are_out_of_range)
{
    enum { K = 40, SHIFT = 200 };
    static const int OFFSETS[] = {-1};
    BWI_SCOPED(bwi_system_clear) bwi_system system = band_system(K + 1, OFFSETS, 1, K);
    bwi_system_weigh_start(&system, &(fmpq){1, 3});
    BWI_TEMPORARY(fmpq, value);
    for (size_t e = 0; e < K; e++) {
        fmpq_one(value);
        ((e % 20 < 10) == _i ? fmpq_mul_2exp : fmpq_div_2exp)(value, value, SHIFT);
        system.edge_weights[e] = bwi_weights_number(system.weights, value);
    }
    const bwi_table_plan plan = bwi_ball_plan_of(&system, K, 64, 1, true, 1);
    ck_assert(plan.layout.has_floats);
    BWI_TEMPORARY(arb, ball);
    assert_ok(bwi_table_ball(ball, &plan, test_context));
    ck_assert(!arb_is_finite(ball) || arb_contains_fmpq(ball, &(fmpq){1, 3}));
}
END_TEST

/* Enough long numbers for the rows of a step to be shared out. */
START_TEST(threads_give_signed_binomials)
{
    enum { K = 2500 };
    static const int OFFSETS[] = {0, -1};
    BWI_SCOPED(bwi_system_clear) bwi_system system = band_system(K + 1, OFFSETS, 2, K);
    bwi_system_weigh_start(&system, &(fmpq){5, 1});
    for (size_t e = 0; e < bwi_system_edges(&system); e++)
        system.edge_weights[e] = bwi_weights_number(system.weights, &(fmpq){-7, 1});
    bw_context_set_threads(test_context, 3);
    const bwi_table_plan plan = bwi_table_plan_of(&system, K, NULL, false, 3);
    BWI_TEMPORARY(bwi_fmpz_vec, vector, K + 1);
    assert_ok(bwi_table_vector(vector->at, &plan, test_context));
    BWI_TEMPORARY(fmpz, wanted);
    fmpz_set_si(wanted, -7);
    fmpz_pow_ui(wanted, wanted, K);
    fmpz_mul_ui(wanted, wanted, 5);
    for (ulong i = 0; i <= K; i++) {
        ck_assert(fmpz_equal(vector->at + i, wanted));
        fmpz_mul_ui(wanted, wanted, K - i);
        fmpz_divexact_ui(wanted, wanted, i + 1);
    }
}
END_TEST

/* ---- Searching and shrinking ---- */

/* Two copies of a system's rows, between which each edge crosses or not, so that much can merge.
 * Edges to the last state are exits. */
static bool add_starts(void *data, bwi_search *search)
{
    const bwi_system *system = data;
    for (uint32_t i = 0; i + 1 < system->states; i++)
        (void)bwi_search_add(search, (bwi_vertex){i, 0}, system->end[i]);
    return true;
}

static bool add_row(void *data, bwi_search *search, bwi_vertex vertex, uint32_t depth)
{
    (void)depth;
    const bwi_system *system = data;
    for (size_t e = system->row_first[vertex.first]; e < system->row_first[vertex.first + 1]; e++) {
        const bwi_vertex next = {system->sources[e], random_between(0, 1)};
        if (next.first + 1 == system->states)
            (void)bwi_search_add_exit(search, system->edge_weights[e]);
        else if (system->edge_weights[e] == BWI_WEIGHT_ONE)
            (void)bwi_search_add(search, next, 1);
        else
            (void)bwi_search_add_weighted(search, next, system->edge_weights[e]);
        (void)bwi_search_add_weighted(search, next,
                                      bwi_weights_number(system->weights, &(fmpq){0, 1}));
    }
    return true;
}

static uint32_t end_weight(void *data, bwi_vertex vertex, uint32_t depth)
{
    (void)depth;
    return ((const bwi_system *)data)->start[vertex.first];
}

START_TEST(searching_and_shrinking_keep_the_terms)
{
    random_restart(_i);
    BWI_TEMPORARY(fmpq, term);
    BWI_TEMPORARY(fmpq, sum);
    for (int round = 0; round < test_rounds(150); round++) {
        const uint32_t states = (uint32_t)random_between(2, 9);
        BWI_SCOPED(bwi_system_clear)
        bwi_system rows = round % 2 == 0 ? sparse_system(states) : full_system(states, 3);
        for (uint32_t i = 0; i + 1 < states; i++) {
            rows.start[i] = (uint32_t)random_between(round % 3 == 0, 1);
            rows.end[i] = (uint32_t)random_between(0, 2);
        }
        rows.row_first[states] = rows.row_first[states - 1];
        rows.start[states - 1] = 1;
        rows.end[states - 1] = 0;
        add_weights(&rows, false);
        const bwi_graph_source source = {&rows, add_starts, add_row, end_weight,
                                         .weights = rows.weights};
        BWI_SCOPED(bwi_graph_clear) bwi_graph graph;
        bwi_job job = bwi_job_of(test_context, "searching");
        assert_ok(bwi_graph_search(&graph, &source,
                                   (bwi_search_limits){BWI_UNLIMITED, 100, 1000, false}, &job));
        bwi_graph_trim(&graph);
        if (graph.system.states > 0) {
            assert_ok(bwi_system_shrink(&graph.system, true, test_context));
            ck_assert_uint_le(graph.system.states, 2 * states - 1);
            bwi_system_add_tail(&graph.system, false, true);
        }
        fmpq_zero(sum);
        for (uint64_t k = 0; k < 12; k++) {
            fraction_term(term, &rows, k);
            fmpq_add(sum, sum, term);
            fraction_term(term, &graph.system, k);
            ck_assert(fmpq_equal(term, sum));
        }
    }
}
END_TEST

/* Each state has a loop and an edge to the next, round a ring. */
START_TEST(states_merge_only_if_their_weights_agree)
{
    BWI_SCOPED(bwi_system_clear) bwi_system system = full_system(12, 2);
    bwi_weights *weights = bwi_weights_new();
    bwi_system_hold_weights(&system, weights, 24);
    bwi_weights_release(weights);
    for (size_t i = 0; i < 12; i++) {
        system.start[i] = system.end[i] = 1;
        system.edge_weights[2 * i] =
            bwi_weights_number(system.weights, &(fmpq){(slong)i % _i + 2, 1});
    }
    BWI_SCOPED(bwi_system_clear) bwi_system reversed = bwi_system_transpose(&system);
    BWI_SCOPED(bwi_system_clear) bwi_system other = bwi_system_transpose(&system);
    ck_assert(bwi_system_equal(&reversed, &other));
    ck_assert(bwi_system_hash(&reversed) == bwi_system_hash(&other));
    other.edge_weights[0] ^= 1;
    ck_assert(!bwi_system_equal(&reversed, &other));
    assert_ok(bwi_system_shrink(&system, true, test_context));
    ck_assert_uint_eq(system.states, (uint32_t)_i);
}
END_TEST

START_TEST(a_long_denominator_is_bounded)
{
    const slong count = _i == 0 ? 3000 : 30000;
    fmpq *values = _fmpq_vec_init(2 * count);
    BWI_TEMPORARY(fmpz, multiple);
    fmpz_one(multiple);
    for (slong i = 0; i < 2 * count; i++) {
        fmpq_set_si(values + i, 1, (ulong)(i % count + 1));
        fmpz_lcm(multiple, multiple, &values[i].den);
    }
    const double share =
        bwi_denominator_bits(values, 2 * (size_t)count) / (fmpz_dlog(multiple) / M_LN2);
    ck_assert(share > 0.999999 && share < (_i == 0 ? 1.000001 : 2));
    _fmpq_vec_clear(values, 2 * count);
}
END_TEST

TEST_SUITE(weights)
{
    tcase_add_loop_test(tests, tables_agree_with_fractions, 0, BATCHES);
    tcase_add_test(tests, matrix_powers_and_krylov_vectors_agree_with_fractions);
    tcase_add_test(tests, streams_agree_with_fractions);
    tcase_add_loop_test(tests, word_sums_hold_at_their_bounds, 0, 5);
    tcase_add_loop_test(tests, balls_hold_the_term, 0, BATCHES);
    tcase_add_test(tests, chains_that_mix_agree_with_matrix_powers);
    tcase_add_loop_test(tests, doubles_know_when_they_are_out_of_range, 0, 2);
    tcase_add_test(tests, threads_give_signed_binomials);
    tcase_add_loop_test(tests, searching_and_shrinking_keep_the_terms, 0, BATCHES);
    tcase_add_loop_test(tests, states_merge_only_if_their_weights_agree, 1, 5);
    tcase_add_loop_test(tests, a_long_denominator_is_bounded, 0, 2);
}
