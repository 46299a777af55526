#include "paths/frontier.h"

#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/memory.h"
#include "paths/cells.h"
#include "paths/size.h"
#include "paths/square_queue.h"
#include "paths/tuning.h"

enum { MOVES_PER_REPORT = 1 << 14 };

/* A legal move. Its displacement is not wrapped: two that land alike on a cylinder both count. */
typedef struct {
    bwi_i128 dx, dy;
    bwi_vector landing;
} offer;

typedef struct {
    const bwi_board_instance *instance;
    mpz_srcptr modulus;
    mpz_ptr total;
    bwi_square_queue queue;
    offer *offers;
    size_t offer_count, offer_capacity;
} search;

static void add_count(const search *job, mpz_t sum, const mpz_t count)
{
    mpz_add(sum, sum, count);
    if (job->modulus != NULL && mpz_cmp(sum, job->modulus) >= 0)
        mpz_sub(sum, sum, job->modulus);
}

static bw_status arrive(search *job, bwi_vector square, const mpz_t count, bw_context *context)
{
    const bwi_board_instance *instance = job->instance;
    for (size_t i = 0; i < instance->cone->rising_count; i++) {
        const bwi_vector f = instance->cone->rising[i];
        if (bwi_dot(f, square) > bwi_greatest_on(f, instance->end_box))
            return BW_OK;
    }
    if (bwi_wide_max(bwi_wide_abs(square.x), bwi_wide_abs(square.y)) > BWI_MAX_COORDINATE)
        return BWI_FAIL(context, BW_LIMIT,
                        "the paths reach past the limit of 2^62 in a coordinate");
    add_count(job,
              bwi_square_queue_find(&job->queue, square, bwi_cone_height(instance->cone, square)),
              count);
    return BW_OK;
}

static int compare_offers(const void *a, const void *b)
{
    const offer *first = a;
    const offer *second = b;
    if (first->dx != second->dx)
        return first->dx < second->dx ? -1 : 1;
    return (first->dy > second->dy) - (first->dy < second->dy);
}

static void list_offers(search *job, bwi_vector square, const mpz_t count)
{
    const bwi_board_instance *instance = job->instance;
    job->offer_count = 0;
    for (size_t i = 0; i < instance->question->move_count; i++) {
        const bwi_move move = instance->question->moves[i];
        for (int64_t times = 1; times == 1 || move.kind == BWI_SLIDE; times++) {
            offer made = {.dx = (bwi_i128)move.dx * times, .dy = (bwi_i128)move.dy * times};
            const bool stays =
                bwi_instance_step(&made.landing, instance, square, bwi_move_vector(move), times);
            if (!stays && instance->leaves)
                add_count(job, job->total, count);
            if (!stays || bwi_instance_blocks(instance, made.landing))
                break;
            job->offers =
                bwi_reserve(job->offers, &job->offer_capacity, job->offer_count + 1, sizeof made);
            job->offers[job->offer_count++] = made;
        }
    }
    if (instance->cone->has_slides && job->offer_count > 1)
        qsort(job->offers, job->offer_count, sizeof *job->offers, compare_offers);
}

static bw_status enter_starts(search *job, const mpz_t one, bw_context *context)
{
    const bwi_board_instance *instance = job->instance;
    const bwi_region *starts = &instance->starts;
    for (size_t i = 0; i < starts->count; i++) {
        const bw_rectangle r = bwi_rectangle_intersect(starts->rectangles[i], instance->board);
        for (int64_t y = r.y_min; y <= r.y_max && r.x_min <= r.x_max; y++)
            for (int64_t x = r.x_min; x <= r.x_max; x++)
                if (instance->free_start || !bwi_instance_blocks(instance, (bwi_vector){x, y}))
                    BWI_TRY(arrive(job, (bwi_vector){x, y}, one, context));
    }
    return BW_OK;
}

static bw_status spread(search *job, mpz_t count, bw_context *context)
{
    const bwi_board_instance *instance = job->instance;
    const bwi_vector *edges = instance->cone->edges;
    const bwi_i128 lowest =
        bwi_least_on(edges[0], instance->start_box) + bwi_least_on(edges[1], instance->start_box);
    const double climb = (double)bwi_instance_gain(instance, edges[0]) +
                         (double)bwi_instance_gain(instance, edges[1]);
    size_t unreported = 0;
    bwi_vector square;
    while (bwi_square_queue_pop(&job->queue, &square, count)) {
        if (!instance->leaves && bwi_rectangle_contains(instance->end_box, square.x, square.y))
            add_count(job, job->total, count);
        list_offers(job, square, count);
        for (size_t i = 0; i < job->offer_count; i++)
            if (i == 0 || compare_offers(&job->offers[i - 1], &job->offers[i]) != 0)
                BWI_TRY(arrive(job, job->offers[i].landing, count, context));
        unreported += job->offer_count + 1;
        if (unreported >= MOVES_PER_REPORT) {
            const double height = (double)bwi_cone_height(instance->cone, square) - (double)lowest;
            unreported = 0;
            BWI_TRY(bwi_progress(context, "table", fmax(0, fmin(1, height / (climb + 1)))));
        }
    }
    return BW_OK;
}

bw_status bwi_frontier_count(mpz_t count, const bwi_board_instance *instance, mpz_srcptr modulus,
                             bw_context *context)
{
    search job = {.instance = instance, .modulus = modulus, .total = count};
    mpz_set_ui(count, 0);
    mpz_t passed;
    mpz_init_set_ui(passed, 1);
    bw_status status = enter_starts(&job, passed, context);
    if (status == BW_OK)
        status = spread(&job, passed, context);
    mpz_clear(passed);
    bwi_square_queue_clear(&job.queue);
    bwi_free(job.offers);
    return status;
}

/* The board, cut down by each axis that no move goes back along. */
static bw_rectangle bounding_box(const bwi_board_instance *instance)
{
    const bwi_cone *cone = instance->cone;
    bw_rectangle box = instance->leaves ? instance->end_box : instance->board;
    const bw_rectangle between = bwi_hull(instance->start_box, instance->end_box);
    if (!cone->wraps_x && (cone->span.x_min == 0 || cone->span.x_max == 0))
        box = bwi_rectangle_intersect(
            box, (bw_rectangle){between.x_min, between.x_max, INT64_MIN, INT64_MAX});
    if (!cone->wraps_y && (cone->span.y_min == 0 || cone->span.y_max == 0))
        box = bwi_rectangle_intersect(
            box, (bw_rectangle){INT64_MIN, INT64_MAX, between.y_min, between.y_max});
    return box;
}

/* The squares in reach are no more than the box holds, nor the parallelogram between the cone's
 * edges, nor than there are ways to say how often each move is made. */
static double squares_in_reach(const bwi_board_instance *instance, double starts)
{
    const bwi_vector *edges = instance->cone->edges;
    const double gains[] = {fmax(0, (double)bwi_instance_gain(instance, edges[0])),
                            fmax(0, (double)bwi_instance_gain(instance, edges[1]))};
    const double cell = fabs((double)bwi_cross(edges[0], edges[1]));
    double area = bwi_rectangle_area(bounding_box(instance));
    if (cell > 0)
        area = fmin(area, (gains[0] + 1) * (gains[1] + 1) / cell + gains[0] + gains[1] + 1);
    const double longest = bwi_paths_longest(instance);
    double tallies = starts;
    bwi_i128 spacing_x = 0;
    bwi_i128 spacing_y = 0;
    for (size_t i = 0; i < instance->question->move_count; i++) {
        tallies *= (longest + (double)i + 1) / ((double)i + 1);
        spacing_x = bwi_wide_gcd(spacing_x, instance->question->moves[i].dx);
        spacing_y = bwi_wide_gcd(spacing_y, instance->question->moves[i].dy);
    }
    if (cell > 0 && spacing_x * spacing_y > 1) {
        const bw_rectangle box = bounding_box(instance);
        tallies = fmin(tallies,
                       starts * (((double)box.x_max - (double)box.x_min) / (double)spacing_x + 1) *
                           (((double)box.y_max - (double)box.y_min) / (double)spacing_y + 1));
    }
    return fmin(area, tallies);
}

bwi_cost bwi_frontier_cost(const bwi_board_instance *instance, mpz_srcptr modulus, double bits)
{
    const bwi_cone *cone = instance->cone;
    const double starts = bwi_region_area(&instance->starts, instance->board);
    const double squares = squares_in_reach(instance, starts);
    const double longest = bwi_paths_longest(instance) + 1;
    double moves = 0;
    double rise = 0;
    for (size_t i = 0; i < instance->question->move_count; i++) {
        const bwi_move move = instance->question->moves[i];
        moves += move.kind == BWI_SLIDE ? longest : 1;
        rise = fmax(rise, (double)bwi_cone_height(cone, bwi_move_vector(move)));
    }
    /* Squares wait within one move's rise of the lowest, unless a slide or a start put them there.
     * The widest such band of a convex set holds at most twice its share. */
    const double climb = (double)bwi_instance_gain(instance, cone->edges[0]) +
                         (double)bwi_instance_gain(instance, cone->edges[1]);
    const double share = cone->has_slides ? 1 : fmin(1, 2 * rise / fmax(climb, 1));
    const bwi_cells cells = {.kind = BWI_INTEGER_CELLS, .modulus = modulus};
    const double move_seconds = BWI_FRONTIER_MOVE_SECONDS + bwi_cell_seconds(cells, bits);
    return (bwi_cost){starts * BWI_FRONTIER_MOVE_SECONDS +
                          squares * (BWI_FRONTIER_SQUARE_SECONDS + moves * move_seconds),
                      (squares * share + starts) *
                          (BWI_FRONTIER_SQUARE_BYTES + bwi_cell_bytes(cells, bits))};
}
