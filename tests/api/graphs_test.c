/* Random small graphs, whose weights often cancel, in every form and by every algorithm. The oracle
 * moves exact fractions along a dense matrix. */
#include "tests/api/forms.h"
#include "text/span.h"

enum { MOST_VERTICES = 6, LONGEST = 70, ALGORITHMS = 4 };
typedef enum { PLAIN, SIGNED, FRACTIONS, CHANCE, WEIGHT_KINDS } weight_kind;

typedef struct {
    int vertices;
    mpq_t matrix[MOST_VERTICES][MOST_VERTICES];
    uint32_t starts, ends, blocked; /* sets of vertices */
    uint32_t rules;
    bool is_closed, has_fractions;
    bw_question *question;
    bwi_string label;

    /* The oracle's: the walks of each length to each vertex, and to the ends. */
    mpq_t to_vertex[LONGEST][MOST_VERTICES], to_ends[LONGEST];
    int fewest; /* or -1 */

    form asked;
    int k, stride, answers;
} puzzle;

static bool has(uint32_t set, int member)
{
    return (set >> member & 1) != 0;
}

static void add_edges(puzzle *p, weight_kind kind, bool is_acyclic)
{
    static const uint64_t DENOMINATORS[] = {1, 1, 2, 2, 4, 3, 10};
    bw_graph *graph = bw_graph_new((uint32_t)p->vertices);
    BWI_TEMPORARY(mpq, weight);
    for (int64_t left = random_between(0, 3 * p->vertices); left > 0; left--) {
        const int64_t from = random_between(0, p->vertices - 1);
        const int64_t to = random_between(0, p->vertices - 1);
        if (is_acyclic && to <= from)
            continue;
        mpq_set_si(weight, kind == PLAIN ? 1 : random_between(kind == CHANCE ? 0 : -2, 2),
                   kind >= FRACTIONS ? DENOMINATORS[random_between(0, 6)] : 1);
        if (kind == SIGNED && one_in(10))
            mpz_mul_ui(mpq_numref(weight), mpq_numref(weight), one_in(2) ? 5 : UINT64_MAX);
        mpq_canonicalize(weight);
        bw_graph_add_edge(graph, (uint32_t)from, (uint32_t)to, weight);
        mpq_add(p->matrix[from][to], p->matrix[from][to], weight);
        char text[100];
        gmp_snprintf(text, sizeof text, "%ld %ld %Qd, ", from, to, weight);
        bwi_string_add(&p->label, text);
    }
    bw_question_set_graph(p->question, graph);
    bw_graph_free(graph);
}

static void add_squares(const puzzle *p, uint32_t set, void (*add)(bw_question *, bw_rectangle))
{
    for (int v = 0; v < p->vertices; v++)
        if (has(set, v))
            add(p->question, (bw_rectangle){v, v, 0, 0});
}

static uint32_t some_vertices(const puzzle *p)
{
    return one_in(2) ? 1U << random_between(0, p->vertices - 1)
                     : (uint32_t)random_between(1, (1 << p->vertices) - 1);
}

static void add_rules(puzzle *p, weight_kind kind, bool is_acyclic)
{
    p->starts = some_vertices(p);
    p->ends = some_vertices(p);
    p->blocked = one_in(4) ? 1U << random_between(0, p->vertices - 1) : 0;
    p->is_closed = !is_acyclic && one_in(5);
    p->rules = kind != CHANCE ? 0 : one_in(2) ? BW_RANDOM_ALL : BW_RANDOM_LEGAL;
    p->rules |= !is_acyclic && one_in(5) ? BW_AT_MOST : 0;
    p->rules |= !is_acyclic && one_in(5) ? BW_FIRST_ARRIVAL : 0;
    p->rules |= one_in(3) ? BW_FREE_START : 0;
    p->has_fractions = kind >= FRACTIONS;
    bw_question_add_rules(p->question, p->rules);
    add_squares(p, p->starts, bw_question_add_starts);
    add_squares(p, p->blocked, bw_question_block);
    if (p->is_closed)
        bw_question_set_end_rule(p->question, BW_END_START);
    else
        add_squares(p, p->ends, bw_question_add_ends);
    char text[100];
    gmp_snprintf(text, sizeof text, "starts %x, ends %x, blocked %x, closed %d, rules %x",
                 p->starts, p->ends, p->blocked, p->is_closed, p->rules);
    bwi_string_add(&p->label, text);
    if ((p->rules & BW_FREE_START) == 0)
        p->starts &= ~p->blocked;
}

static void apply_rules(puzzle *p)
{
    BWI_TEMPORARY(mpq, total);
    for (int from = 0; from < p->vertices; from++) {
        mpq_set_ui(total, 0, 1);
        for (int to = 0; to < p->vertices; to++)
            if ((p->rules & BW_RANDOM_ALL) != 0 ||
                ((p->rules & BW_RANDOM_LEGAL) != 0 && !has(p->blocked, to)))
                mpq_add(total, total, p->matrix[from][to]);
        for (int to = 0; to < p->vertices; to++)
            if (has(p->blocked, to))
                mpq_set_ui(p->matrix[from][to], 0, 1);
            else if (mpq_sgn(total) != 0)
                mpq_div(p->matrix[from][to], p->matrix[from][to], total);
    }
}

static void walk_from(puzzle *p, int start)
{
    const uint32_t ends = (p->is_closed ? 1U << start : p->ends) & ~p->blocked;
    const bool is_chance = (p->rules & (BW_RANDOM_ALL | BW_RANDOM_LEGAL)) != 0;
    fmpq *counts = _fmpq_vec_init((LONGEST + 1) * MOST_VERTICES);
    fmpq_set_si(counts + start, 1, is_chance ? (ulong)__builtin_popcount(p->starts) : 1);
    BWI_TEMPORARY(fmpq, weight);
    BWI_TEMPORARY(mpq, count);
    uint32_t reached = 1U << start;
    for (int k = 0; k < LONGEST; k++) {
        if ((reached & ends) != 0 && (p->fewest < 0 || k < p->fewest))
            p->fewest = k;
        uint32_t next = 0;
        for (int from = 0; from < p->vertices; from++) {
            const fmpq *here = counts + (size_t)k * MOST_VERTICES + from;
            fmpq_get_mpq(count, here);
            if (!has(p->blocked, from))
                mpq_add(p->to_vertex[k][from], p->to_vertex[k][from], count);
            if (has(ends, from))
                mpq_add(p->to_ends[k], p->to_ends[k], count);
            const bool stops = k > 0 && has(ends, from) && (p->rules & BW_FIRST_ARRIVAL) != 0;
            for (int to = 0; to < p->vertices && !stops; to++) {
                fmpq_set_mpq(weight, p->matrix[from][to]);
                fmpq_addmul(counts + (size_t)(k + 1) * MOST_VERTICES + to, here, weight);
                next |= has(reached, from) && !fmpq_is_zero(weight) ? 1U << to : 0;
            }
        }
        reached = next;
    }
    _fmpq_vec_clear(counts, (LONGEST + 1) * MOST_VERTICES);
}

static void for_each_fraction(puzzle *p, void (*apply)(mpq_ptr))
{
    for (int v = 0; v < MOST_VERTICES; v++)
        for (int i = 0; i < MOST_VERTICES + LONGEST; i++)
            apply(i < LONGEST ? p->to_vertex[i][v] : p->matrix[i - LONGEST][v]);
    for (int k = 0; k < LONGEST; k++)
        apply(p->to_ends[k]);
}

static puzzle *random_puzzle(bool is_acyclic)
{
    puzzle *p = bwi_new(1, sizeof *p);
    for_each_fraction(p, mpq_init);
    p->vertices = (int)random_between(1, MOST_VERTICES);
    p->question = bw_question_new();
    p->fewest = -1;
    const weight_kind kind = (weight_kind)random_between(0, WEIGHT_KINDS - 1);
    add_edges(p, kind, is_acyclic);
    add_rules(p, kind, is_acyclic);
    apply_rules(p);
    for (int start = 0; start < p->vertices; start++)
        if (has(p->starts, start))
            walk_from(p, start);
    for (int k = 1; k < LONGEST && (is_acyclic || (p->rules & BW_AT_MOST) != 0); k++) {
        mpq_add(p->to_ends[k], p->to_ends[k], p->to_ends[k - 1]);
        for (int v = 0; v < p->vertices; v++)
            mpq_add(p->to_vertex[k][v], p->to_vertex[k][v], p->to_vertex[k - 1][v]);
    }
    return p;
}

static void free_puzzle(puzzle **scoped)
{
    for_each_fraction(*scoped, mpq_clear);
    bw_question_free((*scoped)->question);
    bwi_string_clear(&(*scoped)->label);
    bwi_free(*scoped);
}

/* The first are for fractions too, and no denominator has a factor of their moduli. */
static bw_counter *random_counter(puzzle *p, bw_family family)
{
    enum { FOR_FRACTIONS = 9 };
    static const form FORMS[] = {{BW_FORM_EXACT, 0},           {BW_FORM_EXACT, 0},
                                 {BW_FORM_RESIDUE, 998244353}, {BW_FORM_RESIDUE, UINT64_MAX - 58},
                                 {BW_FORM_VALUATION, 2},       {BW_FORM_VALUATION, 7},
                                 {BW_FORM_DECIMAL, 0},         {BW_FORM_DECIMAL, 2},
                                 {BW_FORM_DECIMAL, 30},        {BW_FORM_RESIDUE, 1},
                                 {BW_FORM_RESIDUE, 1000},      {BW_FORM_DIGITS, 0},
                                 {BW_FORM_LEADING, 3},         {BW_FORM_TRAILING, 2}};
    p->asked = FORMS[random_between(0, (p->has_fractions ? FOR_FRACTIONS : BWI_LENGTH(FORMS)) - 1)];
    BWI_TEMPORARY(mpz, parameter);
    mpz_set_ui(parameter, p->asked.parameter);
    bw_counter *counter = NULL;
    assert_ok(
        bw_counter_new(&counter, family, p->question, p->asked.form, parameter, test_context));
    return counter;
}

static bool take_term(void *data, uint64_t position, const bw_answer *answer)
{
    puzzle *p = data;
    assert_form(answer, p->asked, p->to_ends[p->k + (int)position * p->stride], p->label.text);
    return ++p->answers;
}

static bool take_vertex(void *data, int64_t x, int64_t y, bool blocked, const bw_answer *answer)
{
    puzzle *p = data;
    ck_assert(x == p->answers && y == 0 && blocked == has(p->blocked, (int)x));
    assert_form(answer, p->asked, p->to_vertex[p->k][x], p->label.text);
    return ++p->answers;
}

static bw_query *query_of(int k)
{
    bw_query *query = bw_query_new();
    BWI_TEMPORARY(mpz, length);
    mpz_set_si(length, k);
    bw_query_set_length(query, length);
    return query;
}

static void check_count_and_table(puzzle *p, bw_counter *counter, const bw_query *query,
                                  bool has_table)
{
    bw_answer *answer = bw_answer_new();
    assert_ok(bw_count(answer, counter, query, test_context));
    take_term(p, 0, answer);
    bw_answer_free(answer);
    p->answers = 0;
    if (has_table)
        assert_ok(bw_count_table(take_vertex, p, counter, query, test_context));
    ck_assert_int_eq(p->answers, has_table ? p->vertices : 0);
}

static void check_shortest(puzzle *p, bw_counter *counter, const bw_query *query)
{
    bw_answer *answer = bw_answer_new();
    BWI_TEMPORARY(mpz, moves);
    assert_ok(bw_count_shortest(moves, answer, counter, query, test_context));
    p->k = p->fewest < 0 ? 0 : p->fewest;
    ck_assert_msg(mpz_cmp_si(moves, p->k) == 0, "%s", p->label.text);
    take_term(p, 0, answer);
    bw_answer_free(answer);
}

START_TEST(walks_agree_with_brute_force)
{
    for (int round = 0; round < test_rounds(400); round++) {
        random_restart(round * ALGORITHMS + _i);
        BWI_SCOPED(free_puzzle) puzzle *p = random_puzzle(false);
        const bool is_checked = one_in(3);
        bw_context_set_algorithm(test_context, (bw_algorithm)_i);
        bw_context_set_cross_check(test_context, is_checked);
        bw_counter *counter = random_counter(p, BW_WALKS);
        p->k = (int)random_between(0, one_in(2) ? 5 : LONGEST - 10);
        p->stride = (int)random_between(1, 3);
        bw_query *query = query_of(p->k), *stride = query_of(p->stride);
        check_count_and_table(p, counter, query, !is_checked || (p->rules & BW_FIRST_ARRIVAL) == 0);
        p->answers = 0;
        assert_ok(bw_count_range(take_term, p, counter, query, stride, 4, test_context));
        ck_assert_int_eq(p->answers, 4);
        check_shortest(p, counter, query);
        bw_query_free(query);
        bw_query_free(stride);
        bw_counter_free(counter);
    }
}
END_TEST

START_TEST(paths_agree_with_brute_force)
{
    for (int round = 0; round < test_rounds(300); round++) {
        random_restart(round * ALGORITHMS + _i);
        BWI_SCOPED(free_puzzle) puzzle *p = random_puzzle(true);
        bw_context_set_algorithm(test_context, (bw_algorithm)_i);
        bw_context_set_cross_check(test_context, one_in(3));
        bw_counter *counter = random_counter(p, BW_PATHS);
        bw_query *query = bw_query_new();
        p->k = MOST_VERTICES;
        check_count_and_table(p, counter, query, _i <= BW_ALGORITHM_DP);
        bw_query_free(query);
        bw_counter_free(counter);
    }
}
END_TEST

/* 0 -> 1 <-> 2, and 3 -> 4. */
START_TEST(only_a_cycle_in_reach_stops_paths)
{
    static const uint32_t EDGES[][2] = {{0, 1}, {1, 2}, {2, 1}, {3, 4}};
    bw_graph *graph = bw_graph_new(0);
    for (size_t e = 0; e < BWI_LENGTH(EDGES); e++)
        bw_graph_add_edge(graph, EDGES[e][0], EDGES[e][1], NULL);
    bw_question *question = bw_question_new();
    bw_question_set_graph(question, graph);
    bw_graph_free(graph);
    bw_question_add_starts(question, (bw_rectangle){_i, _i, 0, 0});
    bw_counter *counter = NULL;
    assert_status(bw_counter_new(&counter, BW_PATHS, question, BW_FORM_EXACT, NULL, test_context),
                  _i == 3 || _i == 4 ? BW_OK : BW_INVALID);
    bw_counter_free(counter);
    bw_question_free(question);
}
END_TEST

TEST_SUITE(graphs)
{
    tcase_add_loop_test(tests, walks_agree_with_brute_force, 0, ALGORITHMS);
    tcase_add_loop_test(tests, paths_agree_with_brute_force, 0, ALGORITHMS);
    tcase_add_loop_test(tests, only_a_cycle_in_reach_stops_paths, 0, 6);
}
