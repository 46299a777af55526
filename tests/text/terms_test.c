/* Random equations and generating functions, written in many ways, against their definitions. */
#include "board/question.h"
#include "tests/support/support.h"
#include "text/span.h"

enum { TERMS = 24, MOST_ORDER = 4, MOST_DEGREE = 3, FACTORS = 3 };

static const char *any_of(const char *const *choices)
{
    int64_t count = 0;
    while (choices[count] != NULL)
        count++;
    return choices[random_between(0, count - 1)];
}

#define ANY_OF(...) any_of((const char *[]){__VA_ARGS__, NULL})

static void random_fraction(fmpq_t value)
{
    fmpq_set_si(value, random_between(-4, 4), one_in(4) ? (ulong)random_between(2, 6) : 1);
}

/* As "- 3/2*thing", "+ 3 thing/2" and the like. */
static void add_product(bwi_string *text, const fmpq_t value, bool negates, const char *thing)
{
    const long top = fmpz_get_si(fmpq_numref(value)), bottom = fmpz_get_si(fmpq_denref(value));
    bwi_string_add(text, (top < 0) != negates ? ANY_OF(" - ", " -", " − ") : ANY_OF(" + ", " +"));
    const char *times = ANY_OF("*", "", " ", " * ", "·");
    if (bottom > 1 && one_in(2))
        bwi_string_printf(text, one_in(2) ? "%ld/%ld%s%s" : "(%ld/%ld)%s%s", labs(top), bottom,
                          times, thing);
    else
        bwi_string_printf(text, bottom > 1 ? "%ld%s%s/%ld" : "%ld%s%s", labs(top), times, thing,
                          bottom);
}

static void assert_terms(const bw_question *question, const fmpq *wanted, const char *text)
{
    const bwi_given_recurrence *given = question->given;
    ck_assert_uint_ge(given->count, given->order);
    fmpq *got = _fmpq_vec_init(TERMS);
    for (size_t n = 0; n < TERMS; n++) {
        if (n < given->count)
            fmpq_set(got + n, given->initial + n);
        for (size_t i = 0; n >= given->count && i < given->order; i++)
            fmpq_addmul(got + n, given->signature + i, got + n - 1 - i);
        ck_assert_msg(fmpq_equal(got + n, wanted + n), "term %zu of %s", n, text);
    }
    _fmpq_vec_clear(got, TERMS);
}

/* The sum of c[j] a(n + highest - j), and of p[j] n^j, is 0. */
typedef struct {
    fmpq c[MOST_ORDER + 1], p[MOST_DEGREE + 1];
    int64_t order, degree, highest, offset, count;
} equation;

static void solve_directly(fmpq *terms, const equation *e)
{
    BWI_TEMPORARY(fmpq, sum);
    for (int64_t i = e->count; i < TERMS; i++) {
        fmpq_zero(sum);
        for (int64_t j = e->degree; j >= 0; j--) {
            fmpq_mul_si(sum, sum, e->offset + i - e->highest);
            fmpq_add(sum, sum, e->p + j);
        }
        for (int64_t j = 1; j <= e->order; j++)
            fmpq_addmul(sum, e->c + j, terms + i - j);
        fmpq_div(terms + i, sum, e->c);
        fmpq_neg(terms + i, terms + i);
    }
}

static void write_equation(bwi_string *text, const equation *e, char name, char variable)
{
    BWI_SCOPED(bwi_string_clear) bwi_string right = {0};
    bwi_string_add(text, "0");
    bwi_string_add(&right, "0");
    for (int64_t j = 0; j <= e->order + 1 + e->degree; j++) {
        char thing[64];
        const bool is_right = one_in(2);
        const char *brackets = ANY_OF("()", "[]", "{}");
        if (j > e->order)
            snprintf(thing, sizeof thing, "%c%s%" PRId64, variable, ANY_OF("^", "**"),
                     j - e->order - 1);
        else
            snprintf(thing, sizeof thing, "%c%s%c%c%+" PRId64 "%c", name,
                     *brackets == '{' ? "_" : "", brackets[0], variable, e->highest - j,
                     brackets[1]);
        add_product(is_right ? &right : text, j > e->order ? e->p + j - e->order - 1 : e->c + j,
                    is_right, thing);
    }
    bwi_string_printf(text, " = %s", right.text);
    if (one_in(2))
        bwi_string_printf(text, "%s%c > %" PRId64, ANY_OF(" for ", ", ", "; if "), variable,
                          e->offset + e->count - e->highest - 1);
}

START_TEST(equations_give_the_terms_that_they_define)
{
    random_restart(_i);
    equation e = {.order = random_between(0, MOST_ORDER),
                  .degree = random_between(-1, MOST_DEGREE),
                  .highest = random_between(-2, 3),
                  .offset = random_between(-3, 5)};
    e.count = e.order + random_between(0, 2);
    for (size_t j = 0; j < BWI_LENGTH(e.c); j++)
        do
            random_fraction(e.c + j);
        while (fmpq_is_zero(e.c));
    for (size_t j = 0; j < BWI_LENGTH(e.p); j++)
        random_fraction(e.p + j);
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    BWI_SCOPED(bwi_string_clear) bwi_string list = {0};
    const char name = *ANY_OF("a", "f", "T", "e"), variable = *ANY_OF("n", "n", "k");
    write_equation(&text, &e, name, variable);
    const bool has_clauses = e.count > 0 && one_in(2);
    fmpq *terms = _fmpq_vec_init(TERMS);
    for (int64_t i = 0; i < e.count; i++) {
        random_fraction(terms + i);
        if (has_clauses)
            bwi_string_printf(&text, "%s%c(%" PRId64 ") = ", ANY_OF(" with ", ", ", " and ", ". "),
                              name, e.offset + i);
        bwi_string_printf(has_clauses ? &text : &list, "%ld/%ld%s",
                          fmpz_get_si(fmpq_numref(terms + i)), fmpz_get_si(fmpq_denref(terms + i)),
                          has_clauses ? "" : ANY_OF(",", " ", ", "));
    }
    solve_directly(terms, &e);
    bw_question *question = bw_question_new();
    int64_t offset = has_clauses ? 0 : e.offset;
    ck_assert_msg(bw_question_set_equation(question, &offset, text.text, list.text, test_context) ==
                      BW_OK,
                  "%s: %s", text.text, bw_context_message(test_context));
    ck_assert_int_eq(offset, e.offset);
    assert_terms(question, terms, text.text);
    bw_question_free(question);
    _fmpq_vec_clear(terms, TERMS);
}
END_TEST

/* Multiplies a series by a random polynomial, or divides it, and writes that. */
static void apply_factor(fmpq *series, bwi_string *text)
{
    const bool divides = one_in(2);
    const int64_t power = random_between(1, 2), degree = random_between(0, MOST_DEGREE);
    fmpq p[MOST_DEGREE + 1] = {0};
    bwi_string_add(text, divides ? "/(" : "*(");
    for (int64_t j = 0; j <= degree; j++) {
        char thing[32];
        do
            random_fraction(p + j);
        while (divides && fmpq_is_zero(p));
        snprintf(thing, sizeof thing, "x^%" PRId64, j);
        add_product(text, p + j, false, thing);
    }
    bwi_string_printf(text, ")^%" PRId64, power);
    for (int64_t step = 0; step < power * TERMS; step++) {
        const int64_t n = divides ? step % TERMS : TERMS - 1 - step % TERMS;
        if (!divides)
            fmpq_mul(series + n, series + n, p);
        for (int64_t j = 1; j <= FLINT_MIN(n, degree); j++)
            (divides ? fmpq_submul : fmpq_addmul)(series + n, p + j, series + n - j);
        if (divides)
            fmpq_div(series + n, series + n, p);
    }
}

START_TEST(generating_functions_give_their_coefficients)
{
    random_restart(_i);
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    fmpq *sum = _fmpq_vec_init(TERMS);
    for (int64_t parts = random_between(1, 3); parts > 0; parts--) {
        fmpq *series = _fmpq_vec_init(TERMS);
        const int64_t power = random_between(0, 5);
        fmpq_one(series + power);
        bwi_string_printf(&text, " + x^%" PRId64 "/x", power + 1);
        for (int64_t factors = random_between(0, FACTORS); factors > 0; factors--)
            apply_factor(series, &text);
        for (size_t n = 0; n < TERMS; n++)
            fmpq_add(sum + n, sum + n, series + n);
        _fmpq_vec_clear(series, TERMS);
    }
    bw_question *question = bw_question_new();
    ck_assert_msg(bw_question_set_generating_function(question, text.text, test_context) == BW_OK,
                  "%s: %s", text.text, bw_context_message(test_context));
    assert_terms(question, sum, text.text);
    bw_question_free(question);
    _fmpq_vec_clear(sum, TERMS);
}
END_TEST

START_TEST(a_failure_changes_nothing)
{
    bw_question *question = bw_question_new();
    int64_t offset = 7;
    assert_ok(bw_question_set_generating_function(question, "1/(1-x)", test_context));
    const bwi_given_recurrence *before = question->given;
    assert_status(
        bw_question_set_equation(question, &offset, "a(n) = a(n-2), a(1) = 1", NULL, test_context),
        BW_INVALID);
    assert_status(bw_question_set_generating_function(question, "1/x", test_context), BW_INVALID);
    ck_assert_int_eq(offset, 7);
    ck_assert_ptr_eq(question->given, before);
    bw_question_free(question);
}
END_TEST

TEST_SUITE(terms)
{
    tcase_add_loop_test(tests, equations_give_the_terms_that_they_define, 0, test_rounds(300));
    tcase_add_loop_test(tests, generating_functions_give_their_coefficients, 0, test_rounds(200));
    tcase_add_test(tests, a_failure_changes_nothing);
}
