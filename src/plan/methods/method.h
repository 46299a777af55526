/* A method is a row: the goals it serves, a function that plans it, and one that runs that plan. */
#ifndef BW_PLAN_METHODS_METHOD_H
#define BW_PLAN_METHODS_METHOD_H

#include "plan/sequences/prepared.h"

/* What may be spent on looking for a way before work is refused, and on making a plan precise. */
#define BWI_REFUSAL_SECONDS 0.3
#define BWI_PLAN_SECONDS 0.02

typedef enum {
    BWI_COUNT = 1,       /* the count, exactly or modulo M */
    BWI_DIGITS = 2,      /* one try at its leading digits */
    BWI_VALUATION = 4,   /* one try at its valuation that sees further than a residue does */
    BWI_PROGRESSION = 8, /* the counts of a range, of which the query is the last */
    BWI_ALL_ENDS = 16,
    BWI_ALL_DECIMALS = 32, /* one try at rounding the walks to all ends */
    BWI_ROUNDED_RANGE = 64 /* the same for a range of walks; a term in doubt is NULL */
} bwi_goal_kind;

/* Methods of one group share code that could be wrong, so none of them can check another. */
typedef enum {
    BWI_GROUP_TABLE = 1 << 0,
    BWI_GROUP_REFERENCE = 1 << 1,
    BWI_GROUP_MATRIX = 1 << 2,
    BWI_GROUP_RECURRENCE = 1 << 3,
    BWI_GROUP_SWEEP = 1 << 4,
    BWI_GROUP_FRONTIER = 1 << 5,
    BWI_GROUP_BANDS = 1 << 6,
    BWI_GROUP_BINOMIALS = 1 << 7,
    BWI_GROUP_TOPOLOGICAL = 1 << 8,
    BWI_GROUP_GIVEN_STEPS = 1 << 9,
    BWI_GROUP_CORRIDOR = 1 << 10,
    BWI_GROUP_RUNNING_SUMS = 1 << 11,
    BWI_GROUP_LATTICE_TABLE = 1 << 12,
    BWI_GROUP_AXES = 1 << 13,
    BWI_GROUP_SPLITTING = 1 << 14,
    BWI_GROUP_GIANT_STEPS = 1 << 15,
    BWI_GROUP_DIGIT_BY_DIGIT = 1 << 16,
    BWI_GROUP_STAIRCASES = 1 << 17,
    /* These are no methods: two that a question was turned into for one, and a plain 0. */
    BWI_GROUP_STRIP = 1 << 18,
    BWI_GROUP_WALK_AS_PATHS = 1 << 19, /* or as binomials */
    BWI_GROUP_UNFOLDED = 1 << 20,      /* its walls taken away */
    BWI_GROUP_DERIVED = 1 << 21,       /* and then into a system with polynomial coefficients */
    BWI_GROUP_ZERO = 1 << 22
} bwi_group;

typedef struct {
    bwi_goal_kind kind;
    bw_algorithm algorithm;
    mpz_srcptr modulus; /* NULL for exact counts; for a valuation, a power of `prime` */
    mpz_srcptr prime;
    slong precision;
    uint64_t places;  /* of all decimals, or a rounded range */
    bool is_retry;    /* a residue has left the valuation in doubt, or there may be none */
    bool is_rounding; /* as in bwi_digits */
    bool may_gamble;  /* at the first try at digits, on a way that no precision may help */

    /* A range is priced by its first `judged_terms`, since its reader may stop early. */
    const bw_query *first, *stride;
    uint64_t terms, judged_terms;

    bool is_dry_run;  /* planning does no long work, so a large graph is only estimated */
    bool is_listing;  /* the choice is made, and the other methods are only shown */
    uint32_t avoided; /* groups */
    uint32_t *used;   /* if set, it gains the groups of the plan that is run */
    /* For exact counts. A method gives integers, and before it gives one, multiplies this so that
     * the count is their product. It is 1 when a run begins, and advances after each term. */
    bwi_scale *scale;
} bwi_goal;

/* Where a goal's answer goes. A number is fresh, and stays binary if there is a modulus. An exact
 * one may be negative if it is binary. */
typedef struct {
    bwi_number *count;
    bwi_digits *digits;
    bwi_valuation *valuation;
    bwi_term_fn take_term;
    bwi_cell_fn take_cell; /* all ends of paths */
    fmpz *vector;          /* all ends of walks: zeros, one for each state */
    arb_ptr balls;         /* the same for their decimals */
    void *data;
} bwi_destination;

static inline bool bwi_goal_has_balls(const bwi_goal *goal)
{
    return (goal->kind & (BWI_DIGITS | BWI_ALL_DECIMALS | BWI_ROUNDED_RANGE)) != 0;
}

/* Whether to try if a chain has mixed. */
static inline bool bwi_goal_may_mix(const bwi_goal *goal)
{
    return goal->may_gamble && goal->is_rounding;
}

static inline bwi_cells bwi_goal_cells(const bwi_goal *goal)
{
    return bwi_goal_has_balls(goal)
               ? (bwi_cells){.kind = BWI_BALL_CELLS, .precision = goal->precision}
               : bwi_cells_modulo(goal->modulus);
}

/* A sparse system that has not been built: its terms start at `first_words` and end at `words`. */
typedef struct {
    double states, edges, steps;
    double spare; /* the steps less the fewest that reach an end */
    double first_words, words_per_step, words;
} bwi_system_size;

/* In words. */
typedef struct {
    double operations, held;
} bwi_system_work;

typedef struct bwi_method bwi_method;

typedef struct {
    /* Set by the planner. */
    const bwi_method *method;
    bwi_prepared_query *query;
    const bwi_goal *goal;
    bw_context *context; /* the query's */
    bwi_memo *memo;      /* the method's own, for this question */
    double to_beat;      /* in seconds */

    /* Set by the method. The cost starts out of reach. */
    const char *obstacle; /* why it does not apply, as a clause */
    bwi_cost cost;
    double least_seconds; /* if not 0, it could not beat them, and has not been priced */
    bool has_built;   /* it stopped once it had built a system, since that changes every bound */
    bool is_estimate; /* its sequence is not built, so it cannot be run */
    bool is_refused;  /* nor can that be built: query->refusal says why */
    bool is_gamble;   /* the goal allows one, and this is it: if it fails, another plan is made */
    bool streams;     /* the terms come as they are made, so only one need be affordable */
    const bwi_linear_term *term;
    uint32_t sources; /* groups */
    /* For one count, by a method that leaves out a weight which all the walks share. The planner
     * multiplies by it, whatever the goal. */
    const bwi_scale *common_weight;

    /* The part of the cost that later queries would be spared, and what earlier ones have paid for
     * want of it. If it is provisional, the plan will be better once `set_up` has done that part.
     */
    bwi_cost setup;
    bwi_rent *rent;
    bool is_provisional;

    void *data;
    bwi_free_fn free_data; /* NULL if the plan does not own it */
} bwi_plan;

struct bwi_method {
    const char *name;
    const char *phrase;
    bw_algorithm algorithm; /* BW_ALGORITHM_AUTO is allowed under any */
    uint32_t goals;
    uint32_t group, relies_on;
    bool only_checks;

    bw_status (*plan)(bwi_plan *plan);
    bw_status (*set_up)(const bwi_plan *plan);
    /* The planner has admitted the cost. */
    bw_status (*run)(const bwi_plan *plan, bwi_destination result);
    /* Optional. Gives a residue that is a look-up in what the memo holds, with no query prepared.
     * It declines one that could raise a note or an error. */
    bool (*recall)(mpz_t count, const bwi_memo *memo, const bwi_prepared_question *question,
                   const bw_query *query, mpz_srcptr modulus);
    /* For a method on sparse systems: roughly its work, which says whether one is worth building.
     */
    bwi_system_work (*guess)(bwi_system_size size);
    /* Optional. When no method is within the limits: BW_LIMIT if it can tell the cause better. */
    bw_status (*blame)(const bwi_plan *plan);
};

/* The rows, and then NULL. Alone in its file, so that a test can link faulty ones in their place.
 */
const bwi_method *const *bwi_methods(void);

/* Pricing takes time too. A method returns as soon as it knows a bound for which this is true. */
static inline bool bwi_plan_defers(bwi_plan *plan, double least_seconds)
{
    if (least_seconds > plan->to_beat)
        plan->least_seconds = least_seconds;
    return least_seconds > plan->to_beat;
}

/* Gives the plan a zeroed block for what `run` needs. */
static inline void *bwi_plan_data(bwi_plan *plan, size_t size)
{
    plan->free_data = bwi_free;
    return plan->data = bwi_zero(bwi_resize(NULL, 1, size), size);
}

/* Turns any plan into that of a count that is plainly 0. */
void bwi_plan_zero(bwi_plan *plan);
bool bwi_plan_is_zero(const bwi_plan *plan);

/* What the query offers to a method. If that is NULL, the plan says why, and is complete. */
const bwi_board_instance *bwi_plan_paths(bwi_plan *plan);
bwi_formula *bwi_plan_formula(bwi_plan *plan);
const bwi_binomial_sum *bwi_plan_binomial_sum(bwi_plan *plan);
const bwi_lattice *bwi_plan_lattice(bwi_plan *plan);
const bwi_free_count *bwi_plan_free_count(bwi_plan *plan);
/* Whether one table of paths has the count of every query's end. */
bool bwi_path_ends_share_a_board(const bw_question *question);
/* A strip that has lost, and whose method would take so long, is not opened just to be listed. */
bool bwi_plan_spares_strip(const bwi_plan *plan, double least_seconds);
/* A small board's graph serves every length, so this defers to any method that is quick on it. */
bool bwi_plan_cedes_small_board(bwi_plan *plan);

/* Sets plan->term only if that has its sequence. Otherwise the plan is complete. */
bw_status bwi_plan_linear_term(bwi_plan *plan);
/* For a run on that system, before it gives exact integers C D^k a(k): sets the goal's scale. It
 * does nothing for other goals. */
void bwi_plan_scale_term(const bwi_plan *plan);

/* For a range on that sequence: the index of its first term, and the step to the next. */
typedef struct {
    bwi_term_index first;
    mpz_t step;
} bwi_range_indexes;

/* False, with the obstacle set, if the terms are of no one sequence. Clear them in any case. */
bool bwi_range_indexes_init(bwi_range_indexes *indexes, bwi_plan *plan);
void bwi_range_indexes_clear(bwi_range_indexes *indexes);

#endif
