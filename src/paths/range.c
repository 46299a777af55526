/* A range goes in runs of growing length, so that its first terms come soon however far it goes.
 * Each run is one sweep that passes all its ends, or else a count for each, whichever costs less.
 */
#include "paths/range.h"

#include "base/cost.h"
#include "base/random.h"
#include "paths/route.h"
#include "paths/size.h"

typedef struct {
    bwi_term_fn take;
    void *data;
    bwi_paths *paths;
    bw_query next;
    const bw_query *stride;
    mpz_srcptr modulus;
    mpz_t count;
} range;

/* The default board grows with the end, which changes no earlier count if no move goes back. */
static bool ends_share_a_board(const range *job)
{
    const bw_question *question = job->paths->question;
    const bwi_cone *cone = &question->cone;
    return question->end_rule != BW_END_OFF && job->next.has_end &&
           (question->board_kind != BWI_BOARD_UNSET ||
            (cone->span.x_min == 0 && cone->span.y_min == 0 && !cone->wraps_x && !cone->wraps_y));
}

static bw_status count_each(range *job, uint64_t terms, bw_context *context)
{
    bw_status status = BW_OK;
    for (uint64_t i = 0; i < terms && status == BW_OK; i++) {
        bwi_path_task task;
        status = bwi_path_task_init(&task, job->paths, &job->next, context);
        if (status == BW_OK)
            status = bwi_path_task_count(job->count, &task, job->modulus, context);
        bwi_path_task_clear(&task);
        if (status == BW_OK)
            status = job->take(job->data, job->count);
        (void)bwi_query_advance(&job->next, job->stride, 1);
    }
    return status;
}

static bw_status count_together(range *job, const bwi_sweep *sweep, uint64_t terms,
                                bw_context *context)
{
    const bwi_vector first = {job->next.end_x, job->next.end_y};
    const bwi_vector stride = {job->stride->end_x, job->stride->end_y};
    void *counts = bwi_cells_new(sweep->cells, terms);
    bw_status status = bwi_sweep_count(counts, sweep, first, stride, terms, context);
    for (uint64_t i = 0; i < terms && status == BW_OK; i++) {
        const uint32_t note =
            bwi_instance_end_note(sweep->instance, (bwi_vector){job->next.end_x, job->next.end_y});
        context->notes |= note;
        if (note != 0)
            mpz_set_ui(job->count, 0);
        else
            bwi_cell_get_mpz(sweep->cells, job->count, bwi_cell_at(sweep->cells, counts, i));
        status = job->take(job->data, job->count);
        (void)bwi_query_advance(&job->next, job->stride, 1);
    }
    bwi_cells_free(sweep->cells, counts, terms);
    return status;
}

/* Plans the sweep of the next terms as the instance of the last, with all their ends. It has no
 * finite cost if that instance is refused: counting each term then says why, in its turn. */
static void plan_together(bwi_path_task *last, range *job, uint64_t terms, bw_context *quiet)
{
    bw_query query;
    bwi_query_init(&query);
    bwi_query_set(&query, &job->next);
    (void)bwi_query_advance(&query, job->stride, terms - 1);
    const bw_status status = bwi_path_task_init(last, job->paths, &query, quiet);
    bwi_query_clear(&query);
    last->sweep.cost = (bwi_cost){INFINITY, 0};
    if (status != BW_OK)
        return;
    bwi_board_instance *instance = &last->instance;
    bwi_instance_widen_ends(instance, (bwi_vector){job->next.end_x, job->next.end_y});
    if (bwi_rectangle_is_empty(instance->end_box))
        return;
    const bwi_cells cells = bwi_cells_modulo(job->modulus);
    const double bits = bwi_paths_bits(instance);
    bwi_sweep_plan(&last->sweep, instance, cells, bits, quiet);
    last->sweep.cost.bytes += (double)terms * bwi_cell_bytes(cells, bits);
}

static bw_status route_of_term(bwi_route *route, range *job, uint64_t term, bw_context *quiet)
{
    bw_query query;
    bwi_query_init(&query);
    bwi_query_set(&query, &job->next);
    (void)bwi_query_advance(&query, job->stride, term);
    bwi_path_task task;
    bw_status status = bwi_path_task_init(&task, job->paths, &query, quiet);
    if (status == BW_OK)
        status = bwi_route_choose(route, &task, job->modulus, quiet);
    bwi_path_task_clear(&task);
    bwi_query_clear(&query);
    return status;
}

/* The terms grow, so the one in the middle stands for all. If that is 0 it says nothing of the
 * others, so more are tried, scattered since zeros can be periodic. */
static bw_status price_each(double *seconds, range *job, uint64_t terms, bw_context *quiet)
{
    bwi_route route = {BWI_NO_PATH, {0, 0}};
    uint64_t scatter = 0;
    for (uint64_t i = 0; i < FLINT_MIN(terms, BWI_PRICED_TERMS) && route.method == BWI_NO_PATH;
         i++) {
        const uint64_t offset =
            i == 0 || terms <= BWI_PRICED_TERMS ? i : bwi_random_next(&scatter) % terms;
        BWI_TRY(route_of_term(&route, job, (terms / 2 + offset) % terms, quiet));
    }
    *seconds = (double)terms * (route.cost.seconds + BWI_SWEEP_SECONDS);
    return BW_OK;
}

static double sweep_seconds(range *job, uint64_t terms, bw_context *quiet)
{
    bwi_path_task last;
    plan_together(&last, job, terms, quiet);
    const double seconds = last.sweep.cost.seconds;
    bwi_path_task_clear(&last);
    return seconds;
}

/* Sets *terms, which is at first all that are left, to how many it counts. */
static bw_status count_run(range *job, uint64_t *terms, uint64_t done, bw_context *context)
{
    bw_context quiet = *context; /* a trial's notes and messages are not the range's */
    const uint64_t grown = FLINT_MIN(done, BWI_LONGEST_RUN) * BWI_RUN_GROWTH;
    *terms = FLINT_MIN(*terms, BWI_LONGEST_RUN);
    const double first_seconds = sweep_seconds(job, 1, &quiet);
    while (*terms > FLINT_MAX(grown, 1) &&
           sweep_seconds(job, *terms, &quiet) > BWI_PROMPT_SECONDS + BWI_RUN_GROWTH * first_seconds)
        *terms = FLINT_MAX(*terms / 2, FLINT_MAX(grown, 1));
    double each_seconds = 0;
    if (price_each(&each_seconds, job, *terms, &quiet) == BW_CANCELLED)
        return BWI_FAIL(context, BW_CANCELLED, "cancelled");
    bwi_path_task last;
    plan_together(&last, job, *terms, &quiet);
    const bool is_together =
        last.sweep.cost.seconds < each_seconds && bwi_affordable(context, last.sweep.cost);
    const bw_status status = is_together ? count_together(job, &last.sweep, *terms, context)
                                         : count_each(job, *terms, context);
    bwi_path_task_clear(&last);
    return status;
}

bw_status bwi_paths_range(bwi_term_fn take, void *data, void *state, const bw_query *first,
                          const bw_query *stride, uint64_t terms, mpz_srcptr modulus,
                          bw_context *context)
{
    range job = {.take = take, .data = data, .paths = state, .stride = stride, .modulus = modulus};
    bwi_query_init(&job.next);
    bwi_query_set(&job.next, first);
    mpz_init(job.count);
    /* The first term has the smallest board, so it alone can be invalid. */
    bwi_path_task task;
    bw_status status = bwi_path_task_init(&task, state, first, context);
    bwi_path_task_clear(&task);
    /* A cross-check goes by how each term is counted alone. */
    const bool may_sweep = context->algorithm != BW_ALGORITHM_FORMULA && !context->cross_check &&
                           ends_share_a_board(&job);
    for (uint64_t done = 0, run = 0; done < terms && status == BW_OK; done += run) {
        run = terms - done;
        status = may_sweep ? count_run(&job, &run, done, context) : count_each(&job, run, context);
    }
    mpz_clear(job.count);
    bwi_query_clear(&job.next);
    return status;
}
