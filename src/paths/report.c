/* What is said of a route: in a plan, and when it is refused. */
#include "paths/route.h"

#include <math.h>
#include <stdio.h>

#include "paths/forms.h"
#include "paths/parts.h"

enum { PHRASE_SIZE = 128 };

/* A refusal comes at once, so it spends no more than this on its number of digits. */
static const double DIGITS_SECONDS = 0.1;

static const struct {
    bw_algorithm algorithm;
    const char *phrase;
} METHODS[] = {[BWI_NO_PATH] = {BW_ALGORITHM_FORMULA, "no path gets through"},
               [BWI_BY_SWEEP] = {BW_ALGORITHM_DP, "a table, row by row"},
               [BWI_BY_FRONTIER] = {BW_ALGORITHM_DP, "a table of the squares reached"},
               [BWI_BY_BANDS] = {BW_ALGORITHM_FORMULA, "products of power series, band by band"},
               [BWI_BY_INTEGERS] = {BW_ALGORITHM_FORMULA, "inclusion-exclusion over binomials"},
               [BWI_BY_PRIME_FACTORS] = {BW_ALGORITHM_FORMULA,
                                         "inclusion-exclusion over the prime factors of binomials"},
               [BWI_BY_PARTS] = {BW_ALGORITHM_FORMULA,
                                 "inclusion-exclusion over factorials modulo prime powers"},
               [BWI_BY_BALLS] = {BW_ALGORITHM_FORMULA, "inclusion-exclusion in ball arithmetic"}};

static double digits_of(bwi_path_task *task)
{
    return floor(bwi_path_task_bits(task) * M_LN2 / M_LN10) + 1;
}

void bwi_route_describe(bw_plan *plan, bwi_route route, bwi_path_task *task)
{
    const bool is_zero = route.method == BWI_NO_PATH;
    *plan = (bw_plan){.algorithm = METHODS[route.method].algorithm,
                      .method = METHODS[route.method].phrase,
                      .digits = is_zero ? 1 : digits_of(task),
                      .seconds = route.cost.seconds,
                      .bytes = route.cost.bytes};
    if (is_zero && task->may_use_table && !task->may_use_formula)
        plan->algorithm = BW_ALGORITHM_DP;
}

static void name_exact_count(char work[PHRASE_SIZE], bwi_path_task *task, const bw_context *context)
{
    bw_context brief = *context;
    brief.max_seconds = DIGITS_SECONDS;
    brief.max_memory = 0;
    brief.progress = NULL;
    mpz_t digits;
    mpz_t leading;
    mpz_inits(digits, leading, NULL);
    if (bwi_paths_leading(digits, leading, task, 1, &brief) == BW_OK)
        (void)gmp_snprintf(work, PHRASE_SIZE, "the exact count, of %Zd digits,", digits);
    else
        (void)snprintf(work, PHRASE_SIZE, "the exact count, of up to about %.6g digits,",
                       digits_of(task));
    mpz_clears(digits, leading, NULL);
}

/* Why the formula, which serves large boards, is no help. */
static void advise(char advice[BWI_MESSAGE_SIZE], const bwi_path_task *task,
                   const bw_context *context)
{
    const char *obstacle = task->paths->basis.obstacle;
    if (obstacle != NULL)
        (void)snprintf(advice, BWI_MESSAGE_SIZE,
                       "choose a smaller board: the formula for large ones does not apply to %s",
                       obstacle);
    else if (context->algorithm == BW_ALGORITHM_DP)
        (void)snprintf(advice, BWI_MESSAGE_SIZE, "try --algorithm formula");
    else if (!task->may_use_formula)
        (void)snprintf(advice, BWI_MESSAGE_SIZE, "the formula takes each step at most 2^62 times");
    else
        (void)snprintf(advice, BWI_MESSAGE_SIZE,
                       "the formula sums %.3g terms here; choose a smaller board, or fewer starts "
                       "and blocked squares",
                       task->formula.pairs * task->formula.run_terms);
}

/* Whether the formula would be past the limits even with binomials that cost next to nothing. */
static bool has_too_many_terms(const bwi_path_task *task, const bw_context *context)
{
    const bwi_formula *formula = &task->formula;
    return !task->may_use_formula ||
           !bwi_affordable(context,
                           bwi_formula_cost(formula, formula->run_terms * BWI_FAR_BINOMIAL_SECONDS,
                                            sizeof(uint64_t), 1));
}

bw_status bwi_route_admit(bwi_route route, bwi_path_task *task, mpz_srcptr modulus,
                          bw_context *context)
{
    if (bwi_affordable(context, route.cost))
        return BW_OK;
    char advice[BWI_MESSAGE_SIZE];
    advise(advice, task, context);
    const bool is_question_at_fault = has_too_many_terms(task, context);
    if (modulus != NULL) {
        if (!is_question_at_fault && task->modulus != NULL)
            BWI_TRY(bwi_parts_blame(task, context));
        return bwi_admit(context, route.cost, "the residue");
    }
    char work[PHRASE_SIZE];
    name_exact_count(work, task, context);
    bwi_set_message(context, "ask for --mod M or --digits%s%s", is_question_at_fault ? "; " : "",
                    is_question_at_fault ? advice : "");
    (void)snprintf(advice, sizeof advice, "%s", context->message);
    return bwi_admit(context, route.cost, work);
}
