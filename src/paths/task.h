/* One query in hand: its instance, and whatever has been worked out about it. */
#ifndef BW_PATHS_TASK_H
#define BW_PATHS_TASK_H

#include "paths/inclusion_exclusion.h"
#include "paths/state.h"
#include "paths/sweep.h"

typedef enum { BWI_NOT_TRIED, BWI_FOUND, BWI_NOT_FOUND } bwi_finding;

/* It is never moved. */
typedef struct {
    bwi_paths *paths;
    bwi_board_instance instance;
    bool may_use_table, may_use_formula; /* by the question and the context's algorithm */
    bwi_formula formula;                 /* if it may be used */
    bwi_finding has_closed_form, is_cut_off;
    bwi_binomial_sum closed_form;
    double bits; /* negative until it is needed */
    bwi_modulus *modulus;
    bool owns_modulus;
    bwi_sweep sweep; /* as last planned */
} bwi_path_task;

/* The task must be cleared even after a failure. */
bw_status bwi_path_task_init(bwi_path_task *task, bwi_paths *paths, const bw_query *query,
                             bw_context *context);
void bwi_path_task_clear(bwi_path_task *task);

/* BW_INVALID if the context asks for a method that these paths do not have. */
bw_status bwi_paths_check_algorithm(const bwi_paths *paths, bw_context *context);

/* Each of these is worked out once, when first asked for. */
bool bwi_path_task_has_closed_form(bwi_path_task *task);
bool bwi_path_task_is_zero(bwi_path_task *task);
double bwi_path_task_bits(bwi_path_task *task);

/* Sets task->modulus, splitting it unless it is kept. */
bw_status bwi_path_task_set_modulus(bwi_path_task *task, const mpz_t value,
                                    bwi_factor_effort effort, bw_context *context);

#endif
