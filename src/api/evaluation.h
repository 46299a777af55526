/* One query's answer in one form: by the exact count, or by a way of the form's own. */
#ifndef BW_API_EVALUATION_H
#define BW_API_EVALUATION_H

#include "api/counter.h"
#include "plan/planner.h"

/* What the cross-check has found so far: nothing, while the modulus is 0. */
typedef struct {
    mpz_t modulus, residue;
    uint32_t avoided;
} bwi_second_route;

/* It is never moved. */
typedef struct {
    bw_counter *counter;
    const bwi_form *form;
    bwi_prepared_query query;
    bw_algorithm algorithm; /* at first, the context's */
    bool is_dry_run;
    uint32_t used; /* the groups of the methods that the answer came from */

    /* Once it is planned. The form's own way may take several tries, and `own` is for the next. */
    bwi_choice exact, own;
    bool by_exact_count, has_exact, has_own;
    mpz_t first_power;
    double first_seconds;
    bwi_second_route second;
} bwi_evaluation;

/* Clear it even after a failure. */
bw_status bwi_evaluation_init(bwi_evaluation *evaluation, bw_counter *counter, const bwi_form *form,
                              const bw_query *query, bw_context *context);
void bwi_evaluation_clear(bwi_evaluation *evaluation);

/* Takes the better of the two ways, whether or not it is allowed. */
bw_status bwi_evaluation_plan(bwi_evaluation *evaluation);

/* Sets evaluation->exact, if the plan has left it out. */
bw_status bwi_evaluation_plan_exact(bwi_evaluation *evaluation);

static inline bwi_choice *bwi_evaluation_choice(bwi_evaluation *evaluation)
{
    return evaluation->by_exact_count ? &evaluation->exact : &evaluation->own;
}

/* The goals of the form's own first try, and how many they are. */
size_t bwi_evaluation_own_goals(bwi_goal goals[2], bwi_evaluation *evaluation);
/* In place, since a batch would stall on copying what was just written. */
static inline void bwi_evaluation_goal(bwi_goal *goal, bwi_evaluation *evaluation,
                                       bwi_goal_kind kind, mpz_srcptr modulus)
{
    *goal = (bwi_goal){.kind = kind,
                       .algorithm = evaluation->algorithm,
                       .modulus = modulus,
                       .prime = evaluation->form->parameter,
                       .is_dry_run = evaluation->is_dry_run,
                       .used = &evaluation->used};
}

/* Each of these fills a fresh answer. The first runs the plan. */
bw_status bwi_evaluation_run(bw_answer *answer, bwi_evaluation *evaluation);

/* The exact count, which is checked modulo a prime if it is large. */
bw_status bwi_evaluation_count(bw_answer *answer, bwi_evaluation *evaluation);

/* For trailing digits that may start with 0: settles how many zeros stand in front of them. */
bw_status bwi_settle_trailing(bw_answer *answer, bwi_evaluation *evaluation);
bool bwi_starts_with_zero(const bwi_form *form, const mpz_t trailing);

/* Turns an answer that holds the exact count into a form. */
bw_status bwi_answer_of_count(bw_answer *answer, const bwi_form *form, bw_context *context);

/* Whether an exact count is large enough for its self-check: about 10,000 digits. */
bool bwi_needs_self_check(const bwi_number *count);

/* BW_MISMATCH unless it has this residue, which came by the modular route. */
bw_status bwi_check_residue(const bwi_number *count, uint64_t prime, uint64_t residue,
                            bw_context *context);

/* ---- The cross-check: any answer again, by a method of another group ---- */

/* For a planned evaluation: takes the second route first where it can, so that a check that is out
 * of reach is refused before the work. A dry run only admits it. */
bw_status bwi_cross_check_start(bwi_evaluation *evaluation);

/* BW_MISMATCH unless a second route agrees with an answer that came from the groups it has used. */
bw_status bwi_cross_check(const bw_answer *answer, bwi_evaluation *evaluation);

#endif
