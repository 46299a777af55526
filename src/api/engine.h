/* What walks and paths each provide. The counter makes every form of answer, and every check, out
 * of these. Queries arrive with a length that is not negative. All calls but open and close may run
 * on several threads at once. On failure their outputs may hold anything: the counter drops them.
 */
#ifndef BW_API_ENGINE_H
#define BW_API_ENGINE_H

#include "arith/number.h"
#include "base/term_index.h"
#include "board/instance.h"
#include "boardwalk.h"

/* `modulus` is at least 1, or NULL for exact counts. Calls obey the context's algorithm, admit
 * their cost before they start, and raise its notes. */
typedef struct {
    /* The prepared question outlives the state. Cheap: set-up waits for a query that needs it. */
    bw_status (*open)(void **state, const bw_question *question, bw_context *context);
    void (*close)(void *state);

    /* The cost of the call below that serves `form`: exact, residue, leading or valuation. It
     * succeeds for work that is past the limits too. */
    bw_status (*plan)(bw_plan *plan, void *state, const bw_query *query, bw_form form,
                      mpz_srcptr parameter, bw_context *context);

    /* `count` is fresh. A refusal says how many digits it would have, and names --mod and
     * --digits. */
    bw_status (*exact)(bwi_number *count, void *state, const bw_query *query, bw_context *context);
    bw_status (*residue)(mpz_t residue, void *state, const bw_query *query, const mpz_t modulus,
                         bw_context *context);

    /* These two work without the count; the counter turns to `exact` if that is cheap or they give
     * BW_LIMIT. Zero has 1 digit, leading digits 0 and valuation -1. */
    bw_status (*leading)(mpz_t digit_count, mpz_t leading, void *state, const bw_query *query,
                         uint64_t wanted, bw_context *context);
    bw_status (*valuation)(mpz_t valuation, void *state, const bw_query *query, const mpz_t prime,
                           bw_context *context);

    /* The residue again, by a route that shares no shortcut with the method `used`. BW_LIMIT if
     * there is none that is affordable. */
    bw_status (*witness)(mpz_t residue, void *state, const bw_query *query, const mpz_t modulus,
                         bw_algorithm used, bw_context *context);

    /* Streams as it goes: a reader may stop long before the last term. */
    bw_status (*range)(bwi_term_fn take, void *data, void *state, const bw_query *first,
                       const bw_query *stride, uint64_t terms, mpz_srcptr modulus,
                       bw_context *context);
    bw_status (*table)(bwi_cell_fn take, void *data, void *state, const bw_query *query,
                       mpz_srcptr modulus, bw_context *context);

    /* Only walks have this. *found is false if no end can be reached. The counter then asks for
     * the count at that length. */
    bw_status (*shortest)(mpz_t moves, bool *found, void *state, const bw_query *query,
                          bw_context *context);
} bwi_engine;

extern const bwi_engine BWI_WALK_ENGINE;
extern const bwi_engine BWI_PATHS_ENGINE;

/* Alone in its file, so that a test can link a faulty engine in its place. */
const bwi_engine *bwi_engine_for(bw_family family);

#endif
