/* The planner: the one place that compares methods, admits their work, and decides when a batch has
 * paid for a table. */
#ifndef BW_PLAN_PLANNER_H
#define BW_PLAN_PLANNER_H

#include "plan/methods/method.h"

/* What any query takes besides its method. */
#define BWI_QUERY_SECONDS (2000 * BWI_RATE(operation))

/* It is never moved. */
typedef struct {
    bwi_plan best;        /* its method is NULL if none applies, or none beats the rival */
    bwi_goal goal;        /* of that plan */
    const char *obstacle; /* to the algorithm that was asked for */
    bwi_rent *rents[BWI_MAX_METHODS];
    size_t rent_count;
} bwi_choice;

/* `rival` is the cost of a way that the caller has already, or BWI_OUT_OF_REACH. */
void bwi_choice_init(bwi_choice *choice, bwi_cost rival);
void bwi_choice_clear(bwi_choice *choice);

/* Lets every method that serves the goal compete with the best so far, which may be for another
 * goal. It succeeds for work that is past the limits too. */
bw_status bwi_choose(bwi_choice *choice, bwi_prepared_query *query, const bwi_goal *goal);

bool bwi_choice_is_allowed(const bwi_choice *choice);

/* Lets it pay also towards the tables that would have served another, when it runs. */
void bwi_choice_adopt_rents(bwi_choice *choice, const bwi_choice *other);

/* Whether to take it in place of another: that has no method, or this one is allowed and better. */
bool bwi_choice_beats(const bwi_choice *choice, const bwi_choice *other);

/* If it is not: BW_INVALID for an algorithm that cannot apply, and else BW_LIMIT. */
bw_status bwi_choice_admit(const bwi_choice *choice);

/* Admits and runs the best plan. One that a dry run left as an estimate is made precise first. */
bw_status bwi_choice_run(bwi_choice *choice, bwi_destination result);

/* Chooses and runs; or in a dry run, only admits. */
bw_status bwi_reach_goal(bwi_prepared_query *query, const bwi_goal *goal, bwi_destination result);

/* The same for a goal of BWI_COUNT whose answer is not to be printed. */
bw_status bwi_reach_count(mpz_t value, bwi_prepared_query *query, const bwi_goal *goal);

/* Planning takes far longer than a look-up. So a batch first asks the methods that it has used
 * whether their tables hold the residue. */
bool bwi_recall_residue(mpz_t count, const bwi_prepared_question *question, const bw_query *query,
                        mpz_srcptr modulus);

/* The groups whose faults could spoil a plan's answer. */
uint32_t bwi_plan_groups(const bwi_plan *plan);

/* Whether a method is for such goals at all. */
bool bwi_method_serves(const bwi_method *method, const bwi_prepared_query *query,
                       const bwi_goal *goal);

/* Plans such a row of bwi_methods, priced in full if it can beat so many seconds. Clear the plan in
 * any case. */
bw_status bwi_plan_init(bwi_plan *plan, size_t row, bwi_prepared_query *query, const bwi_goal *goal,
                        double to_beat);
void bwi_plan_clear(bwi_plan *plan);

/* As bw_explain gives it. */
bw_plan bwi_plan_summary(const bwi_plan *plan);

/* ---- The drivers of what is more than one count: a range, all ends, a whole sequence ---- */

/* Streams the counts of a BWI_PROGRESSION as it goes: a reader may stop long before the last. While
 * one is being taken, *goal->used holds the groups that gave it. */
bw_status bwi_count_progression(bwi_term_fn take, void *data, bwi_prepared_question *question,
                                const bwi_goal *goal, bw_context *context);
/* The same, or for a BWI_ROUNDED_RANGE, but it takes no term unless one plan for all of them beats
 * the rival and each alone. A goal that avoids some group is a cross-check. */
bw_status bwi_try_progression(bwi_term_fn take, void *data, bwi_prepared_question *question,
                              const bwi_goal *goal, double rival_seconds, bw_context *context);
/* Predicted for so many exact counts, at least 1, together or each alone. */
double bwi_progression_seconds(bwi_prepared_question *question, const bw_query *first,
                               const bw_query *stride, uint64_t terms, bw_context *context);

/* For a goal of BWI_ALL_ENDS. A dry run takes no cell, and succeeds if the table is allowed. Under
 * BWI_ALL_DECIMALS a cell is rounded as bwi_digits has it, and is NULL if that is in doubt. */
bw_status bwi_count_all_ends(bwi_cell_fn take, void *data, bwi_prepared_question *question,
                             const bw_query *query, const bwi_goal *goal, bw_context *context);

/* The shrunk system whose a(k), for every k, counts a question's walks of k moves. It raises the
 * notes. BW_LIMIT if the graph is not finite, or is too large for its recurrence to be found. The
 * system is set only on success. */
bw_status bwi_whole_system(bwi_system *system, const bw_question *question, bw_context *context);
/* The same, into a system that is all zeros, for the paths on a uniform strip to first + i every
 * times a direction, which runs up one axis. Those two become the indexes of their counts. */
bw_status bwi_whole_strip(bwi_system *system, mpz_t first, mpz_t every,
                          bwi_prepared_question *question, bwi_vector direction,
                          bw_context *context);

#endif
