/* A sparse system stepped only where a walk can still arrive. It wins if k is little more than the
 * distance from the start to an end, or if few states are on the way at any one time. */
#include "linear/corridor.h"
#include "plan/methods/rows.h"

/* False, with the obstacle set, if the terms are of no one sequence. */
static bool find_indexes(bwi_progression *indexes, bwi_plan *plan)
{
    *indexes = (bwi_progression){bwi_index_word(plan->term->k), 0, 1};
    if (plan->goal->kind != BWI_PROGRESSION)
        return true;
    const uint64_t last = indexes->first;
    BWI_SCOPED(bwi_range_indexes_clear) bwi_range_indexes range;
    if (!bwi_range_indexes_init(&range, plan))
        return false;
    plan->streams = false; /* the first term takes most of the time */
    *indexes =
        (bwi_progression){bwi_index_word(&range.first), mpz_get_ui(range.step), plan->goal->terms};
    if (indexes->first + (bwi_u128)indexes->stride * (indexes->count - 1) != last)
        plan->obstacle = "the walks have all stopped before the last term";
    return plan->obstacle == NULL;
}

static bw_status plan_corridor(bwi_plan *plan)
{
    BWI_TRY(bwi_plan_linear_term(plan));
    bwi_progression indexes;
    if (plan->term == NULL || bwi_index_word(plan->term->k) >= (uint64_t)BWI_MAX_COORDINATE ||
        !find_indexes(&indexes, plan))
        return BW_OK;
    const bwi_system *system = &plan->term->sequence->model.system;
    const uint64_t k = bwi_index_word(plan->term->k);
    /* No state is further than `states` from the start or from an end. */
    const double sums = fmax(0, (double)k - 2.0 * system->states) *
                        (double)bwi_system_edges(system) / system->period;
    if (bwi_plan_defers(plan, 2 * BWI_QUICK_SECONDS + sums * BWI_RATE(operation) +
                                  bwi_corridor_plan_seconds(system) / BWI_GAMBLE_SHARE))
        return BW_OK;
    bwi_corridor *corridor = bwi_corridor_new(system, k, bwi_goal_cells(plan->goal));
    plan->data = corridor;
    plan->free_data = bwi_corridor_free;
    plan->cost = corridor->cost;
    if (corridor->spare < k / 2)
        plan->query->made.narrow_bits = fmax(1, corridor->bits);
    return BW_OK;
}

typedef struct {
    const bwi_goal *goal;
    bwi_destination result;
} reader;

static bw_status take_cell(void *data, void *cell)
{
    const reader *to = data;
    const bwi_cells cells = bwi_goal_cells(to->goal);
    if (to->goal->kind == BWI_DIGITS) {
        bwi_digits_read(to->result.digits, cell, to->goal->precision);
        return BW_OK;
    }
    BWI_TEMPORARY(mpz, term);
    const bool is_range = to->goal->kind == BWI_PROGRESSION;
    bwi_cell_get_mpz(cells, is_range ? term : to->result.count->binary, cell);
    return is_range ? to->result.take_term(to->result.data, term) : BW_OK;
}

static bw_status run_corridor(const bwi_plan *plan, bwi_destination result)
{
    bwi_plan copy = *plan;
    bwi_progression indexes;
    (void)find_indexes(&indexes, &copy);
    bwi_plan_scale_term(plan);
    return bwi_corridor_run(take_cell, &(reader){plan->goal, result}, plan->data, indexes,
                            plan->context);
}

/* A sum here takes as long as so many of the table's, and a call to GMP as so many words. */
static bwi_system_work guess_corridor(bwi_system_size size)
{
    static const double SUM_OPERATIONS = 8, CALL_WORDS = 20;
    const double bits =
        bwi_corridor_guess_bits(size.steps, size.spare, size.edges / fmax(1, size.states));
    const double words = size.words > size.first_words ? 1 + bits / FLINT_BITS : size.words;
    const double each = size.words_per_step > 0 ? 2 * CALL_WORDS + words : SUM_OPERATIONS * words;
    return (bwi_system_work){size.edges * (size.spare / 2 + 1) * each,
                             2 * size.states + fmin(size.states, size.spare) * words};
}

const bwi_method BWI_CORRIDOR = {.name = "corridor",
                                 .phrase = "a table of the states that can still arrive",
                                 .algorithm = BW_ALGORITHM_DP,
                                 .goals = BWI_COUNT | BWI_DIGITS | BWI_PROGRESSION,
                                 .group = BWI_GROUP_CORRIDOR,
                                 .plan = plan_corridor,
                                 .run = run_corridor,
                                 .guess = guess_corridor};
