/* Each hint is one change to the call, which is then planned again in a dry run. */
#include "api/evaluation.h"

static const mp_limb_t HINTED_MODULUS = 1000000007, HINTED_PLACES = 12;

/* How many of a range's last terms are tried for one that is not plainly 0. */
enum { TRIED_TERMS = 32 };

/* A count that is plainly 0 is allowed, but says nothing of any other. */
typedef enum { REFUSED, ALLOWED, PLAINLY_ZERO } outlook;

static outlook outlook_of(bw_counter *counter, const bwi_form *form, const bw_query *query,
                          bw_context *context)
{
    BWI_SCOPED(bwi_evaluation_clear) bwi_evaluation evaluation;
    const bw_status status = bwi_evaluation_init(&evaluation, counter, form, query, context);
    evaluation.is_dry_run = true;
    if (status != BW_OK || bwi_evaluation_plan(&evaluation) != BW_OK ||
        !bwi_choice_is_allowed(bwi_evaluation_choice(&evaluation)))
        return REFUSED;
    const bool is_zero = bwi_plan_is_zero(&bwi_evaluation_choice(&evaluation)->best);
    if (context->cross_check && bwi_cross_check_start(&evaluation) != BW_OK)
        return REFUSED;
    return is_zero ? PLAINLY_ZERO : ALLOWED;
}

/* The terms grow, so the last that takes any work stands for them all. */
static bool later_terms_are_allowed(bwi_call call, const bwi_form *form, bw_context *context)
{
    for (uint64_t back = 0; back < FLINT_MIN(call.later_terms, TRIED_TERMS); back++) {
        BWI_SCOPED(bwi_query_clear) bw_query term = bwi_query_copy(call.query);
        (void)bwi_query_advance(&term, call.stride, call.later_terms - back);
        const outlook found = outlook_of(call.counter, form, &term, context);
        if (found != PLAINLY_ZERO)
            return found == ALLOWED;
    }
    return call.later_terms <= TRIED_TERMS;
}

/* Some forms, and the cross-check, ask for cells one by one. On a small board one count stands for
 * them all. */
static bool table_is_allowed(bwi_call call, const bwi_form *form, bw_context *context)
{
    static const mp_limb_t ONE = 1;
    mpz_t one;
    const bw_question *question = call.counter->prepared.question;
    const bool is_residue = form->kind == BW_FORM_RESIDUE;
    const bwi_goal goal = {.kind = BWI_ALL_ENDS,
                           .algorithm = context->algorithm,
                           .modulus = form->kind == BW_FORM_EXACT   ? NULL
                                      : mpz_sgn(form->modulus) != 0 ? form->modulus
                                                                    : mpz_roinit_n(one, &ONE, 1),
                           .is_dry_run = true};
    const bool goes_by_cells = context->cross_check || !(is_residue || form->kind == BW_FORM_EXACT);
    if (goes_by_cells &&
        (!bwi_board_is_small(question) || bwi_question_has(question, BW_FIRST_ARRIVAL) ||
         (context->cross_check && !is_residue) ||
         outlook_of(call.counter, form, call.query, context) != ALLOWED))
        return false;
    return bwi_count_all_ends(NULL, NULL, &call.counter->prepared, call.query, &goal, context) ==
           BW_OK;
}

/* With no change, whether the call itself seemed to be. */
static bool is_allowed_with(uint32_t change, bwi_call call, bw_context settings)
{
    mpz_t parameter;
    const bw_form kind = change == BW_HINT_DIGITS    ? BW_FORM_DIGITS
                         : change == BW_HINT_DECIMAL ? BW_FORM_DECIMAL
                                                     : BW_FORM_RESIDUE;
    BWI_LOCAL(
        bwi_form, other, kind,
        mpz_roinit_n(parameter, kind == BW_FORM_DECIMAL ? &HINTED_PLACES : &HINTED_MODULUS, 1));
    const bwi_form *form =
        kind != BW_FORM_RESIDUE || change == BW_HINT_RESIDUE ? &other : &call.counter->form;
    settings.algorithm = change == BW_HINT_ANY_ALGORITHM ? BW_ALGORITHM_AUTO : settings.algorithm;
    settings.cross_check &= change != BW_HINT_NO_CROSS_CHECK;
    settings.max_memory = change == BW_HINT_MORE_MEMORY ? 0 : settings.max_memory;
    settings.max_seconds =
        change == BW_HINT_MORE_TIME ? BWI_LONGEST_HINTED_SECONDS : settings.max_seconds;
    if (call.is_table && change != BW_HINT_ONE_END)
        return table_is_allowed(call, form, &settings);
    return outlook_of(call.counter, form, call.query, &settings) != REFUSED &&
           later_terms_are_allowed(call, form, &settings);
}

/* The longest of 100, 200, 500, 1000 and so on that is allowed, or 0. Each is tried a little
 * shorter, so as to keep the colour of the square that the walks end on. */
static uint64_t most_moves_allowed(bwi_call call, bw_context settings)
{
    static const uint64_t LEADS[] = {100, 200, 500};
    enum { CANDIDATES = 48, COLOURS = 12, DECADE = 10 };
    const uint64_t asked = bwi_index_word(&call.query->length);
    const uint64_t colour = bwi_index_residue_word(&call.query->length, COLOURS);
    BWI_SCOPED(bwi_query_clear) bw_query shorter = *call.query;
    bwi_term_index_init(&shorter.length);
    uint64_t most = 0;
    for (size_t low = 0, high = CANDIDATES; low < high;) {
        const size_t middle = (low + high) / 2;
        const uint64_t moves =
            LEADS[middle % BWI_LENGTH(LEADS)] * n_pow(DECADE, middle / BWI_LENGTH(LEADS));
        mpz_set_ui(shorter.length.value, moves - (moves - colour) % COLOURS);
        const outlook found =
            moves < asked ? outlook_of(call.counter, &call.counter->form, &shorter, &settings)
                          : REFUSED;
        if (found == REFUSED)
            high = middle;
        else
            low = middle + 1;
        most = found == ALLOWED ? moves : most;
    }
    return most;
}

/* If the plan was within the limits, the work failed for a cause that the planner cannot see, and
 * only another form is sure to avoid it. */
bw_status bwi_with_hints(bw_status status, bwi_call call, bw_context *context)
{
    if (status != BW_LIMIT)
        return status;
    const bwi_form *form = &call.counter->form;
    const bool is_hinted_residue =
        form->kind == BW_FORM_RESIDUE && mpz_cmp_ui(form->modulus, HINTED_MODULUS) == 0;
    const bool is_of_digits = form->kind == BW_FORM_DIGITS || form->kind == BW_FORM_LEADING;
    const bool is_fraction = call.counter->may_be_fraction;
    const bwi_call refused = {
        .counter = call.counter, .query = call.query, .is_table = call.is_table};
    const bool was_foreseen = !is_allowed_with(0, refused, *context);
    const struct {
        bw_hint hint;
        bool is_a_change;
    } changes[] = {
        {BW_HINT_RESIDUE, !is_hinted_residue},
        {BW_HINT_DIGITS,
         !is_fraction && (!is_of_digits || (was_foreseen && form->wanted_digits > 1))},
        {BW_HINT_DECIMAL, is_fraction && (form->kind != BW_FORM_DECIMAL ||
                                          (was_foreseen && form->wanted_digits > HINTED_PLACES))},
        {BW_HINT_ONE_END, call.is_table},
        {BW_HINT_ANY_ALGORITHM, was_foreseen && context->algorithm != BW_ALGORITHM_AUTO},
        {BW_HINT_NO_CROSS_CHECK, was_foreseen && context->cross_check},
        {BW_HINT_MORE_MEMORY, was_foreseen && context->max_memory != 0},
        {BW_HINT_MORE_TIME, was_foreseen && context->max_seconds < BWI_LONGEST_HINTED_SECONDS}};
    context->hints = 0;
    for (size_t i = 0; i < BWI_LENGTH(changes); i++)
        if (changes[i].is_a_change && is_allowed_with(changes[i].hint, call, *context))
            context->hints |= changes[i].hint;
    const bw_question *question = call.counter->prepared.question;
    if (context->hints == 0 && was_foreseen && !call.is_table && question->family == BW_WALKS &&
        question->board_kind == BWI_BOARD_UNBOUNDED) {
        context->hinted_moves = most_moves_allowed(call, *context);
        context->hints = context->hinted_moves > 0 ? BW_HINT_FEWER_MOVES : 0;
    }
    return status;
}
