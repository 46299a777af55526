/* A question and a query made ready for the methods. The query offers its count as a term of
 * several kinds of sequence. Each offer is worked out when a method first asks for it, and is NULL,
 * with the obstacle set, if the count is no such term. */
#ifndef BW_PLAN_SEQUENCES_PREPARED_H
#define BW_PLAN_SEQUENCES_PREPARED_H

#include "lattice/derive/derive.h"
#include "paths/formula.h"
#include "paths/strip.h"
#include "plan/sequences/linear_sequence.h"

enum { BWI_MAX_METHODS = 31 };

/* Building a system, or finding its recurrence, may show a method to be far cheaper than it seemed.
 * It is done on that chance if this share of the best other method's time will do. */
#define BWI_GAMBLE_SHARE 0.2

/* What the queries of one question share. Any number of threads may use it at once. */
typedef struct {
    bw_question *question;
    const char *formula_obstacle; /* why no query's count is a sum of binomials, or NULL */
    bwi_basis basis;              /* of paths */
    bwi_acyclic paths;            /* on a graph, with a length that none of them passes */
    bwi_term_index any_length;
    bwi_sequence_store sequences;
    bwi_rent graph_rent; /* what tables with no graph have cost since one was last built */
    bwi_memo memos[BWI_MAX_METHODS];  /* whatever each method keeps for later queries */
    _Atomic uint32_t recalling_rows;  /* the set of those that have run, and can recall */
    _Atomic uint64_t underivable_end; /* the last whose system was too large: no dry run tries it */
} bwi_prepared_question;

/* Copies the question. Clear the result even after a failure. */
bw_status bwi_prepared_question_init(bwi_prepared_question *prepared, bw_family family,
                                     const bw_question *question, bw_context *context);
void bwi_prepared_question_clear(bwi_prepared_question *prepared);

typedef struct {
    bool is_tried;
    const char *obstacle;
} bwi_offer;

/* The count as a term of a sparse system: that of the board's graph, or of a strip of columns. */
typedef struct {
    bwi_linear_sequence *sequence; /* NULL until it is built */
    const bwi_term_index *k;
    bool is_strip;
    bool is_zero; /* the sequence shows that without counting */

    /* What is known before that. */
    bwi_offer estimate;
    double states, edges, starts, steps;
    double least_spare, most_spare; /* of those steps, past the fewest that reach an end */
    double build_seconds;           /* 0 if the sequence was in the cache */
    bool may_stop_short; /* no walk may last as long as `steps`, so they tell nothing of the cost */
    double least_seconds; /* of any method on a strip */
    double tried_states;  /* a search has failed to finish within so many */
} bwi_linear_term;

/* The last try at a system with polynomial coefficients, and the time of all the tries. */
typedef struct {
    bwi_derivation_limits tried;
    bool was_found; /* if it failed, then not for want of time to search */
    double seconds;
    double rival_seconds; /* if not 0, the most that a rival takes which is not yet set up */
} bwi_derivation;

/* It belongs to one thread, and is never moved. */
typedef struct {
    bwi_prepared_question *shared;
    const bw_query *query;
    bw_context *context;

    /* Set these before the first plan. A cross-check shares no sequence with other queries, and its
     * graph is neither folded nor shrunk. A walk's graph holds up to the horizon, at first k; for a
     * range it must serve the shorter walks too. */
    bool is_cross_check, is_range;
    bool is_explained; /* a dry run may take a few seconds to learn how far the ends are */
    uint64_t horizon;

    struct bwi_offers {
        bwi_offer instance, paths, formula, sum, layout, strip, piecewise, lattice, free_count;
        bwi_linear_term linear;
        bool has_index, has_chain, has_sequence;
        bool is_past_reach; /* it was refused for that, but may still be taken digit by digit */
        bwi_derivation derivation;
        bwi_strip *opened_strip;
        bw_question *paths_question;    /* that a walk has been turned into */
        const bwi_scale *common_weight; /* that the formula and the sum leave out, or NULL */
        double path_bits;
        double
            narrow_bits; /* of a count with few moves to spare, once a plan has seen that; else 0 */
        double graph_credit; /* the rent as this query began, so none of its own */
    } made;

    /* Each of these is set only once its offer has been tried. */
    bwi_board_instance instance, paths_instance;
    bwi_basis paths_basis;
    bwi_formula formula;
    bwi_binomial_sum sum;
    bwi_scale common_weight;
    bwi_strip_layout layout;
    bwi_piecewise piecewise;
    bwi_lattice lattice;
    bwi_free_count free_count;
    bwi_chain chain;
    bwi_holonomic sequence; /* of the range that this query ends */
    bwi_progression indexes;
    bwi_scale derived_weight; /* that a lattice's chain or sequence leaves out */
    bwi_term_index index;
    bw_query lengthened;            /* for paths on a graph; it borrows its length */
    char refusal[BWI_MESSAGE_SIZE]; /* of the last search that failed */
} bwi_prepared_query;

/* Refuses a query that does not fit the question. Clear the result even after a failure. */
bw_status bwi_prepared_query_init(bwi_prepared_query *prepared, bwi_prepared_question *shared,
                                  const bw_query *query, bw_context *context);
/* The same for a table of all ends, with its instance. */
bw_status bwi_prepared_table_init(bwi_prepared_query *prepared, bwi_prepared_question *shared,
                                  const bw_query *query, bw_context *context);
void bwi_prepared_query_clear(bwi_prepared_query *prepared);

static inline bool bwi_query_is_walk(const bwi_prepared_query *query)
{
    return query->shared->question->family == BW_WALKS;
}

/* The user's equation with polynomial coefficients, or NULL. */
static inline const bwi_equation *bwi_query_equation(const bwi_prepared_query *query)
{
    const bwi_given_recurrence *given = query->shared->question->given;
    return given == NULL ? NULL : given->equation;
}

/* Sets query->instance, and raises its notes. */
bw_status bwi_query_instance(bwi_prepared_query *query);

/* Paths of any length: the query's own, or some that are as many as its walks. */
const bwi_board_instance *bwi_offer_paths(bwi_prepared_query *query, const char **obstacle);

/* Those paths by inclusion and exclusion. */
bwi_formula *bwi_offer_formula(bwi_prepared_query *query, const char **obstacle);

/* A short sum of binomials; and what it takes to find one, or 0 if that is done. */
const bwi_binomial_sum *bwi_offer_binomial_sum(bwi_prepared_query *query, const char **obstacle);
double bwi_binomial_sum_seconds(bwi_prepared_query *query);

/* Those paths on a thin board. */
const bwi_strip_layout *bwi_offer_strip_layout(bwi_prepared_query *query, const char **obstacle);

/* No method on a strip is worth pricing against a quicker one. The strip must be opened for that,
 * which is a gamble. */
static inline double bwi_strip_least_seconds(const bwi_strip_layout *strip)
{
    return strip->open_seconds / BWI_GAMBLE_SHARE + 3e4 * (strip->states + 3) * BWI_RATE(operation);
}

/* The strip as stretches of like columns. Fails only if cancelled. */
bw_status bwi_offer_strip(const bwi_strip **strip, bwi_prepared_query *query,
                          const char **obstacle);

/* The same as a product of powers. */
bw_status bwi_offer_piecewise(const bwi_piecewise **piecewise, bwi_prepared_query *query,
                              const char **obstacle);

/* The query's own walks or paths, in any dimension. */
const bwi_lattice *bwi_offer_lattice(bwi_prepared_query *query, const char **obstacle);

/* The same with no walls, for this one count. */
const bwi_free_count *bwi_offer_free_count(bwi_prepared_query *query, const char **obstacle);

/* At least about the bits in the count of the paths, which are offered. */
double bwi_query_path_bits(bwi_prepared_query *query);

/* Estimates the bits in the count, from the best offer that has been made. */
double bwi_query_bits(bwi_prepared_query *query);

/* ---- A linear term ----
 * A query's count as a term of a sparse system, in four steps of rising cost. Each fills in more
 * of query->made.linear, and does nothing once that has its sequence. */

uint64_t bwi_query_end_hash(const bw_query *query);

/* Looks in the cache. */
void bwi_linear_term_find(bwi_prepared_query *query);

/* Chooses the graph source, and predicts its size. */
bw_status bwi_linear_term_estimate(bwi_prepared_query *query);

/* Whether the limits allow a graph of that size. */
bool bwi_linear_term_is_affordable(bwi_prepared_query *query);

/* Reads a strip's blocked squares, which tell its size better, and whether it is one system. */
bw_status bwi_linear_term_open(bwi_prepared_query *query);

/* For terms modulo this, or exact ones, by a method that the algorithm allows. If the graph proves
 * too large for the effort or the limits, there is still no sequence, and query->refusal says why.
 */
bw_status bwi_linear_term_build(bwi_prepared_query *query, bwi_effort effort, mpz_srcptr modulus,
                                bw_algorithm algorithm);

/* Whether one graph serves walks of every length. */
bool bwi_board_is_small(const bw_question *question);

/* How to build the system of walks up to a horizon. */
bwi_walk_system_options bwi_walk_options(const bw_question *question, uint64_t horizon,
                                         mpz_srcptr modulus, bw_algorithm algorithm);

#endif
