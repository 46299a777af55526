/* The chooser. The table wins on small or crowded boards, and is all there is for slides and
 * backward steps. The formula wins otherwise: in words where a table of factorials is at hand, and
 * as a closed form where the blocked squares lie in a few clusters. */
#ifndef BW_PATHS_ROUTE_H
#define BW_PATHS_ROUTE_H

#include "paths/task.h"

typedef enum {
    BWI_NO_PATH,
    BWI_BY_SWEEP,
    BWI_BY_FRONTIER,
    BWI_BY_BANDS,
    BWI_BY_INTEGERS,
    BWI_BY_PRIME_FACTORS,
    BWI_BY_PARTS,
    BWI_BY_BALLS
} bwi_method;

typedef struct {
    bwi_method method;
    bwi_cost cost;
} bwi_route;

/* The best route to the count, which is exact if `modulus` is NULL. Its cost may be past the
 * limits. Fails only if cancelled. */
bw_status bwi_route_choose(bwi_route *route, bwi_path_task *task, mpz_srcptr modulus,
                           bw_context *context);
/* The best route to a ball. */
bwi_route bwi_route_choose_ball(bwi_path_task *task, slong precision, const bw_context *context);

/* Whether the frontier takes the sweep's place, and whether the bands may be chosen. Neither
 * depends on the form of the answer, so that a witness can tell what is left for it. */
bool bwi_suits_frontier(bwi_path_task *task, const bw_context *context);
bool bwi_suits_bands(bwi_path_task *task);

/* Admits the route last chosen for the task. */
bw_status bwi_route_admit(bwi_route route, bwi_path_task *task, mpz_srcptr modulus,
                          bw_context *context);
/* Follows it. */
bw_status bwi_route_follow(mpz_t count, bwi_route route, bwi_path_task *task, mpz_srcptr modulus,
                           bw_context *context);

/* All three. */
bw_status bwi_path_task_count(mpz_t count, bwi_path_task *task, mpz_srcptr modulus,
                              bw_context *context);

void bwi_route_describe(bw_plan *plan, bwi_route route, bwi_path_task *task);

#endif
