#include "tests/paths/routes.h"

#include "api/counter.h"
#include "arith/digits.h"
#include "paths/bands.h"
#include "paths/cut_off.h"
#include "paths/forms.h"
#include "paths/frontier.h"

/* A route that would take longer is left out. */
static const double LONGEST_SECONDS = 0.02;

void check_value(const char *route, bw_status status, const mpz_t got, const mpz_t wanted,
                 const puzzle *asked)
{
    if (status != BW_OK)
        ck_abort_msg("%s failed (%s) on %s", route, bw_context_message(test_context),
                     puzzle_text(asked));
    if (mpz_cmp(got, wanted) != 0) {
        char numbers[256];
        (void)gmp_snprintf(numbers, sizeof numbers, "%Zd, not %Zd", got, wanted);
        ck_abort_msg("%s gave %s on %s", route, numbers, puzzle_text(asked));
    }
}

void random_modulus(mpz_t modulus)
{
    static const char *const MODULI[] = {"1",
                                         "2",
                                         "4",
                                         "8",
                                         "7",
                                         "27",
                                         "360",
                                         "59393",
                                         "1000007",
                                         "1000000007",
                                         "4294967296",
                                         "4294967311",
                                         "1000000000000000000",
                                         "9223372036854775783",
                                         "9223372036854775808",
                                         "18446744073709551557",
                                         "18446744073709551615",
                                         "18446744073709551616",
                                         "1000000000000000000000000000000",
                                         "170141183460469231731687303715884105727"};
    mpz_set_str(modulus, MODULI[random_between(0, sizeof MODULI / sizeof MODULI[0] - 1)], 10);
}

typedef struct {
    const puzzle *asked;
    bwi_path_task task;
    mpz_srcptr count, modulus;
    mpz_t got, wanted;
} trial;

static void check_method(trial *run, const char *name, bwi_method method, mpz_srcptr modulus)
{
    const bw_status status =
        bwi_route_follow(run->got, (bwi_route){method, {0, 0}}, &run->task, modulus, test_context);
    mpz_set(run->wanted, run->count);
    if (modulus != NULL)
        mpz_mod(run->wanted, run->count, modulus);
    check_value(name, status, run->got, run->wanted, run->asked);
}

static void check_tables(trial *run, mpz_srcptr modulus)
{
    bwi_path_task *task = &run->task;
    const bwi_cone *cone = task->instance.cone;
    for (size_t i = 0; i < cone->rising_count; i++) {
        bwi_sweep_plan_rows(&task->sweep, &task->instance, bwi_cells_modulo(modulus),
                            bwi_path_task_bits(task), cone->rising[i]);
        if (task->sweep.cost.seconds < LONGEST_SECONDS)
            check_method(run, "the sweep", BWI_BY_SWEEP, modulus);
    }
    if (bwi_frontier_cost(&task->instance, modulus, bwi_path_task_bits(task)).seconds <
        LONGEST_SECONDS)
        check_method(run, "the frontier", BWI_BY_FRONTIER, modulus);
}

static void check_units(trial *run, bwi_modulus_part *part, bwi_factorial_kind kind)
{
    bwi_path_task *task = &run->task;
    const bwi_factorial_need need = bwi_formula_need(&task->formula);
    if (bwi_factorials_build_cost(task->modulus, part, kind, need, 1).seconds > LONGEST_SECONDS)
        return;
    const bwi_p_free_factorials *units = NULL;
    bw_status status = bwi_factorials_get(&units, task->modulus, part, kind, need, test_context);
    mpz_mod(run->wanted, run->count, part->q.power);
    if (status == BW_OK && bwi_path_task_has_closed_form(task)) {
        status =
            bwi_binomial_sum_by_factorials(run->got, &task->closed_form, 0, units, test_context);
        check_value("the closed form by units", status, run->got, run->wanted, run->asked);
    }
    if (bwi_factorials_use_seconds(part, kind, need) > LONGEST_SECONDS)
        return;
    if (status == BW_OK)
        status = bwi_formula_by_factorials(run->got, &task->formula, units, 1e-7, test_context);
    check_value("the formula by units", status, run->got, run->wanted, run->asked);
    if (kind == BWI_BY_WORD_TABLE) {
        uint64_t word = 0;
        status = bwi_formula_word(&word, &task->formula, units->built, &part->q, test_context);
        mpz_set_ui(run->got, word);
        check_value("the formula in words", status, run->got, run->wanted, run->asked);
    }
}

static void check_formulas(trial *run)
{
    bwi_path_task *task = &run->task;
    check_method(run, "the exact formula", BWI_BY_INTEGERS, NULL);
    check_method(run, "the formula in integers", BWI_BY_INTEGERS, run->modulus);
    if (bwi_bands_cost(&task->formula, NULL, bwi_path_task_bits(task)).seconds < LONGEST_SECONDS)
        check_method(run, "the exact bands", BWI_BY_BANDS, NULL);
    if (bwi_bands_cost(&task->formula, run->modulus, bwi_path_task_bits(task)).seconds <
        LONGEST_SECONDS)
        check_method(run, "the bands", BWI_BY_BANDS, run->modulus);
    if (bwi_path_task_has_closed_form(task)) {
        check_method(run, "the exact prime factors", BWI_BY_PRIME_FACTORS, NULL);
        check_method(run, "the prime factors", BWI_BY_PRIME_FACTORS, run->modulus);
    }
    if (bwi_path_task_set_modulus(task, run->modulus, BWI_FACTOR_QUICK, test_context) != BW_OK)
        ck_abort_msg("the modulus was not split");
    for (size_t i = 0; i < task->modulus->part_count; i++)
        for (bwi_factorial_kind kind = 0; kind < BWI_FACTORIAL_KINDS; kind++)
            check_units(run, &task->modulus->parts[i], kind);
}

static void check_forms(trial *run)
{
    static const unsigned long PRIMES[] = {2, 3, 5, 101, 1000000007};
    const uint64_t length = (uint64_t)random_between(1, 25);
    mpz_t digits;
    mpz_t wanted_digits;
    mpz_inits(digits, wanted_digits, NULL);
    bwi_digits_of_mpz(wanted_digits, run->wanted, run->count, length);
    bw_status status = bwi_paths_leading(digits, run->got, &run->task, length, test_context);
    check_value("the leading digits", status, run->got, run->wanted, run->asked);
    check_value("the number of digits", status, digits, wanted_digits, run->asked);
    mpz_set_ui(digits, PRIMES[random_between(0, sizeof PRIMES / sizeof PRIMES[0] - 1)]);
    if (mpz_sgn(run->count) != 0) {
        mpz_set_ui(run->wanted, mpz_remove(run->wanted, run->count, digits));
        status = bwi_paths_valuation(run->got, &run->task, digits, test_context);
        check_value("the valuation", status, run->got, run->wanted, run->asked);
    }
    mpz_clears(digits, wanted_digits, NULL);
}

void check_every_route(const puzzle *asked, const mpz_t count, const mpz_t modulus)
{
    bw_counter *counter = NULL;
    bw_query *query = puzzle_query(asked);
    trial run = {.asked = asked, .count = count, .modulus = modulus};
    mpz_inits(run.got, run.wanted, NULL);
    bw_context_set_algorithm(test_context, BW_ALGORITHM_AUTO);
    if (puzzle_counter(&counter, asked, BW_FORM_EXACT, NULL) != BW_OK ||
        bwi_path_task_init(&run.task, counter->state, query, test_context) != BW_OK)
        ck_abort_msg("refused (%s): %s", bw_context_message(test_context), puzzle_text(asked));
    if (!bwi_instance_is_empty(&run.task.instance)) {
        if (mpz_sgn(count) != 0 && bwi_paths_are_cut_off(&run.task.instance))
            ck_abort_msg("wrongly cut off: %s", puzzle_text(asked));
        if ((double)mpz_sizeinbase(count, 2) > bwi_path_task_bits(&run.task) + 4)
            ck_abort_msg("longer than predicted: %s", puzzle_text(asked));
        check_tables(&run, NULL);
        check_tables(&run, modulus);
        if (run.task.may_use_formula)
            check_formulas(&run);
        check_forms(&run);
    }
    bwi_path_task_clear(&run.task);
    mpz_clears(run.got, run.wanted, NULL);
    bw_query_free(query);
    bw_counter_free(counter);
}
