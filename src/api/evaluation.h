/* One query's answer in one form: by the exact count, or by a way of the form's own. */
#ifndef BW_API_EVALUATION_H
#define BW_API_EVALUATION_H

#include "api/counter.h"
#include "plan/planner.h"

/* What the cross-check has found so far: nothing, while the modulus is 0. */
typedef struct {
    mpz_t modulus, residue;
    uint32_t avoided;
    bool is_ball; /* it is to give the digits itself */
} bwi_second_route;

/* It is never moved. */
typedef struct {
    bw_counter *counter;
    const bwi_form *form;
    bwi_prepared_query query;
    bw_algorithm algorithm; /* at first, the context's */
    bool is_dry_run;
    uint32_t used;   /* the groups of the methods that the answer came from */
    bwi_scale scale; /* of the exact count */

    /* Once it is planned. The form's own way may take several tries, and `own` is for the next. */
    bwi_choice exact, own;
    bool by_exact_count, has_exact, has_own;
    bool spares_exact; /* the own way is so quick that the exact count was not priced */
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
                       .is_rounding = evaluation->form->kind == BW_FORM_DECIMAL,
                       .used = &evaluation->used,
                       .scale = &evaluation->scale};
}

/* Each of these fills a fresh answer. The first runs the plan. */
bw_status bwi_evaluation_run(bw_answer *answer, bwi_evaluation *evaluation);

/* The exact count, which is checked modulo a prime if it is large. Unless that is the form, it is
 * still to be multiplied by evaluation->scale. */
bw_status bwi_evaluation_count(bw_answer *answer, bwi_evaluation *evaluation);

/* For a form that a ball gives, by tries that are passed the evaluation. */
bw_status bwi_find_digits(bw_answer *answer, bwi_digits_try_fn attempt, bwi_evaluation *evaluation);
/* For the residue that gives trailing digits: settles their sign, and the zeros in front. */
bw_status bwi_settle_trailing(bw_answer *answer, bwi_evaluation *evaluation);
bool bwi_trailing_is_settled(const bw_counter *counter, const mpz_t residue);

/* ---- An exact count in hand: an answer that a method has filled, times a scale ---- */

/* Takes its sign, and writes the scale out if the form is the exact count. */
static inline bw_status bwi_settle_count(bw_answer *count, bwi_scale *scale, const bwi_form *form,
                                         bw_context *context)
{
    bwi_answer_take_sign(count);
    const bool is_written = scale->count == 0 || form->kind != BW_FORM_EXACT;
    return is_written ? BW_OK : bwi_answer_write_out(count, scale, context);
}
/* Whether it is large enough for its self-check: about 10,000 digits. */
bool bwi_needs_self_check(const bw_answer *count);
/* BW_MISMATCH unless it has this residue, which came by the modular route. */
bw_status bwi_check_residue(const bw_answer *count, const bwi_scale *scale, uint64_t prime,
                            uint64_t residue, bw_context *context);
/* Turns it into a form. It may spoil the scale. */
bw_status bwi_answer_of_count(bw_answer *answer, bwi_scale *scale, const bwi_form *form,
                              bw_context *context);
/* Fills a fresh answer with the part of bwi_digits that its form wants. */
void bwi_answer_of_digits(bw_answer *answer, const mpz_t digits, const bwi_form *form);

/* ---- The cross-check: any answer again, by a method of another group ---- */

/* For a planned evaluation: takes the second route first where it can, so that a check that is out
 * of reach is refused before the work. A dry run only admits it. */
bw_status bwi_cross_check_start(bwi_evaluation *evaluation);

/* BW_MISMATCH unless a second route agrees with an answer that came from the groups it has used. */
bw_status bwi_cross_check(const bw_answer *answer, bwi_evaluation *evaluation);
/* BW_MISMATCH unless it does. */
bw_status bwi_cross_check_verdict(bool agrees, bw_context *context);

#endif
