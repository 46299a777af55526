/* The search, on graphs that are no boards. */
#include "tests/support/support.h"

#include "linear/graph_source.h"
#include "tests/linear/systems.h"

/* A counter that rises by 1 in one way and by 2 in three ways, from 0 (twice) to `top`. */
static bool add_zero(void *data, bwi_search *search)
{
    (void)data;
    return bwi_search_add(search, (bwi_vertex){0, 0}, 2);
}

static bool add_rises(void *data, bwi_search *search, bwi_vertex vertex, uint32_t depth)
{
    (void)depth;
    const int64_t *top = data;
    return vertex.first > *top || (bwi_search_add(search, (bwi_vertex){vertex.first + 1, 0}, 1) &&
                                   bwi_search_add(search, (bwi_vertex){vertex.first + 2, 0}, 3));
}

static uint32_t is_top(void *data, bwi_vertex vertex, uint32_t depth)
{
    (void)depth;
    return vertex.first == *(const int64_t *)data;
}

static bool reaches_top(void *data, bwi_vertex vertex, uint64_t steps)
{
    const int64_t gap = *(const int64_t *)data - vertex.first;
    return gap >= 0 && (uint64_t)(gap + 1) / 2 <= steps;
}

static bwi_graph_source counter(int64_t *top)
{
    return (bwi_graph_source){
        .data = top, .starts = add_zero, .successors = add_rises, .end_weight = is_top};
}

static bw_status search_with(bwi_graph *graph, bwi_graph_source source, bwi_search_limits limits)
{
    bwi_job job = bwi_job_of(test_context, "searching");
    return bwi_graph_search(graph, &source, limits, &job);
}

/* Of k rises to 10, 10 - k are by 2. */
static void check_counts(const bwi_system *system, ulong last)
{
    fmpz vector[16] = {0};
    mpz_t k, got, wanted, power;
    mpz_inits(k, got, wanted, power, NULL);
    for (ulong steps = 0; steps <= last; steps++) {
        mpz_set_ui(k, steps);
        dense_power(vector, got, system, k, NULL);
        mpz_bin_uiui(wanted, steps, 10 - steps);
        mpz_ui_pow_ui(power, 3, 10 - steps);
        mpz_mul(wanted, wanted, power);
        mpz_mul_ui(wanted, wanted, 2);
        assert_mpz_eq(got, wanted);
    }
    mpz_clears(k, got, wanted, power, NULL);
}

START_TEST(a_source_becomes_its_system)
{
    int64_t top = 10;
    const bwi_vertex_box box = {{0, 0}, {12, 0}};
    bwi_graph_source source = counter(&top);
    source.can_finish = _i & 1 ? reaches_top : NULL;
    source.box = _i & 2 ? &box : NULL;
    source.expected_states = 13;
    const uint64_t horizon = _i & 4 ? 5 : BWI_UNLIMITED;
    bwi_graph graph;
    assert_ok(search_with(&graph, source, (bwi_search_limits){horizon, 100, 100, false}));
    for (uint32_t i = 0; i < graph.system.states; i++)
        ck_assert_int_eq(graph.depths[i], (graph.vertices[i].first + 1) / 2);
    bwi_graph_trim(&graph);
    ck_assert(graph.is_cut == (horizon == 5));
    ck_assert_uint_eq(graph.system.states, horizon == 5 ? 6 : 11);
    for (uint32_t i = 0; i < graph.system.states; i++)
        ck_assert_int_eq(graph.vertices[i].first, horizon == 5 ? 2 * i : i);
    check_counts(&graph.system, horizon == 5 ? 5 : 10);
    bwi_graph_clear(&graph);
}
END_TEST

/* Up to 10 there are 13 vertices, and 11 of them have four edges. */
START_TEST(limits_are_exact)
{
    int64_t top = 10;
    const bwi_search_limits limits = {BWI_UNLIMITED, 13 - (_i == 1), 44 - (_i == 2), false};
    bwi_graph graph;
    assert_status(search_with(&graph, counter(&top), limits), _i == 0 ? BW_OK : BW_LIMIT);
    bwi_graph_clear(&graph);
}
END_TEST

START_TEST(equal_systems_are_told_from_others)
{
    int64_t top = 10;
    bwi_graph a, b;
    assert_ok(search_with(&a, counter(&top), (bwi_search_limits){BWI_UNLIMITED, 99, 99, false}));
    assert_ok(search_with(&b, counter(&top), (bwi_search_limits){BWI_UNLIMITED, 99, 99, false}));
    ck_assert(bwi_system_equal(&a.system, &b.system));
    ck_assert(bwi_system_hash(&a.system) == bwi_system_hash(&b.system));
    uint32_t *const words[] = {b.system.start, b.system.end, b.system.sources};
    words[_i][3]++;
    ck_assert(!bwi_system_equal(&a.system, &b.system));
    ck_assert(bwi_system_hash(&a.system) != bwi_system_hash(&b.system));
    bwi_graph_clear(&a);
    bwi_graph_clear(&b);
}
END_TEST

START_TEST(an_index_finds_what_it_has_numbered)
{
    bwi_vertex_index index;
    bwi_vertex_index_init(&index, NULL, 0);
    for (int64_t i = 0; i < 6000; i++) {
        const bwi_vertex vertex = {INT64_MIN + i % 3000 / 50, INT64_MAX - i % 50};
        ck_assert_int_eq(bwi_vertex_index_number(&index, vertex), i % 3000);
    }
    bwi_vertex_index_clear(&index);
}
END_TEST

TEST_SUITE(search)
{
    tcase_add_loop_test(tests, a_source_becomes_its_system, 0, 8);
    tcase_add_loop_test(tests, limits_are_exact, 0, 3);
    tcase_add_loop_test(tests, equal_systems_are_told_from_others, 0, 3);
    tcase_add_test(tests, an_index_finds_what_it_has_numbered);
}
