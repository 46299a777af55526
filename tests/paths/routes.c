#include "tests/paths/routes.h"

#include "api/counter.h"
#include "board/moves.h"
#include "paths/tables.h"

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
    bwi_prepared_query query;
    mpz_srcptr count, modulus;
    mpz_t got, wanted;
    method_tally *tally;
} trial;

/* The planner takes one frame only. */
static void check_frames(trial *run, mpz_srcptr modulus)
{
    const bwi_board_instance *paths = &run->query.instance;
    const bwi_cells cells = bwi_cells_modulo(modulus);
    mpz_set(run->wanted, run->count);
    if (modulus != NULL)
        mpz_mod(run->wanted, run->count, modulus);
    for (size_t i = 0; i < paths->cone->rising_count; i++) {
        bwi_sweep sweep = {
            .instance = paths, .cells = cells, .bits = bwi_query_path_bits(&run->query)};
        bwi_sweep_plan_frame(&sweep, paths->cone->rising[i], false, 1);
        if (sweep.cost.seconds > LONGEST_ROUTE_SECONDS)
            continue;
        BWI_SCOPED(bwi_cell_array_clear) bwi_cell_array cell = bwi_cell_zeros(sweep.cells, 1);
        const bw_status status = bwi_sweep_count(cell, &sweep, bwi_corner(paths->end_box),
                                                 (bwi_vector){0, 0}, test_context);
        bwi_cell_get_mpz(sweep.cells, run->got, cell.items);
        check_value("the sweep", status, run->got, run->wanted, run->asked);
    }
}

static void check_factorials(trial *run, bwi_modulus *modulus, bwi_modulus_part *part,
                             bwi_factorial_kind kind)
{
    bwi_formula *formula = bwi_offer_formula(&run->query, NULL);
    const bwi_binomial_sum *sum = bwi_offer_binomial_sum(&run->query, NULL);
    const bwi_factorial_need need = bwi_formula_need(formula);
    if (bwi_factorials_price(modulus, part, kind, need, test_context).build.seconds >
        LONGEST_ROUTE_SECONDS)
        return;
    const bwi_p_free_factorials *factorials = NULL;
    bw_status status = bwi_factorials_get(&factorials, modulus, part, kind, need, test_context);
    mpz_mod(run->wanted, run->count, part->q.power);
    if (status == BW_OK && sum != NULL) {
        status = bwi_binomial_sum_by_factorials(run->got, sum, 0, factorials, test_context);
        check_value("the short sum by factorials", status, run->got, run->wanted, run->asked);
    }
    if (need.count * bwi_factorials_price(modulus, part, kind, need, test_context).call_seconds >
        LONGEST_ROUTE_SECONDS)
        return;
    bwi_formula_plan plan = bwi_formula_by_factorials(formula, &part->q, 1e-7 * need.count, 1);
    if (status == BW_OK)
        status = bwi_formula_count(run->got, formula, &plan, factorials, test_context);
    check_value("the formula by factorials", status, run->got, run->wanted, run->asked);
    run->tally->factorial_kinds[kind]++;
    if (kind == BWI_BY_WORD_TABLE) {
        plan = bwi_formula_in_words(formula, &part->q, 1);
        status = bwi_formula_count(run->got, formula, &plan, factorials, test_context);
        check_value("the formula in words", status, run->got, run->wanted, run->asked);
    }
}

/* The planner takes one kind of factorials only. */
static void check_factorial_kinds(trial *run)
{
    bwi_modulus *modulus = NULL;
    assert_ok(bwi_modulus_new(&modulus, run->modulus, BWI_FACTOR_QUICK, test_context));
    for (size_t i = 0; i < modulus->part_count; i++)
        for (bwi_factorial_kind kind = 0; kind < BWI_FACTORIAL_KINDS; kind++)
            check_factorials(run, modulus, &modulus->parts[i], kind);
    bwi_modulus_free(modulus);
}

void check_every_route(method_tally *tally, const puzzle *asked, const mpz_t count,
                       const mpz_t modulus)
{
    bw_counter *counter = NULL;
    bw_query *query = puzzle_query(asked);
    trial run = {.asked = asked, .count = count, .modulus = modulus, .tally = tally};
    mpz_inits(run.got, run.wanted, NULL);
    if (puzzle_counter(&counter, asked, BW_FORM_EXACT, NULL) != BW_OK ||
        bwi_prepared_query_init(&run.query, &counter->prepared, query, test_context) != BW_OK)
        ck_abort_msg("refused (%s): %s", bw_context_message(test_context), puzzle_text(asked));
    check_every_method(tally, counter, query, count, modulus, puzzle_text(asked));
    if (!bwi_instance_is_empty(&run.query.instance)) {
        if (mpz_sgn(count) != 0 && bwi_paths_are_cut_off(&run.query.instance))
            ck_abort_msg("wrongly cut off: %s", puzzle_text(asked));
        if ((double)mpz_sizeinbase(count, 2) > bwi_query_path_bits(&run.query) + 4)
            ck_abort_msg("longer than predicted: %s", puzzle_text(asked));
        check_frames(&run, NULL);
        check_frames(&run, modulus);
        if (bwi_offer_formula(&run.query, NULL) != NULL)
            check_factorial_kinds(&run);
    }
    bwi_prepared_query_clear(&run.query);
    mpz_clears(run.got, run.wanted, NULL);
    bw_query_free(query);
    bw_counter_free(counter);
}
