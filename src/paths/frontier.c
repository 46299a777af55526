#include "arith/number.h"
#include "base/random.h"
#include "board/moves.h"
#include "paths/tables.h"
#include "paths/tuning.h"

/* ---- The squares in hand, found by position and taken out from the lowest ---- */

enum { FIRST_CAPACITY = 64 };

typedef struct queued_square {
    bwi_i128 height;
    bwi_vector square;
    mpq_t count;
    struct queued_square *next_in_bucket;
} queued_square;

/* All zeros is the empty queue. */
typedef struct {
    queued_square **heap, **buckets;
    size_t count, capacity; /* of both; the capacity is a power of two */
} square_queue;

/* The pointer to a square's entry, or to the NULL that ends its bucket. */
static queued_square **place_of(const square_queue *queue, bwi_vector square)
{
    uint64_t state = (uint64_t)square.x;
    state = bwi_random_next(&state) + (uint64_t)square.y;
    queued_square **place = &queue->buckets[bwi_random_next(&state) & (queue->capacity - 1)];
    while (*place != NULL && !bwi_vector_equal((*place)->square, square))
        place = &(*place)->next_in_bucket;
    return place;
}

static void grow(square_queue *queue)
{
    queue->capacity = queue->capacity == 0 ? FIRST_CAPACITY : 2 * queue->capacity;
    queue->heap = bwi_resize(queue->heap, queue->capacity, sizeof(queued_square *));
    bwi_free(queue->buckets);
    queue->buckets = bwi_new(queue->capacity, sizeof(queued_square *));
    for (size_t i = 0; i < queue->count; i++) {
        queue->heap[i]->next_in_bucket = NULL;
        *place_of(queue, queue->heap[i]->square) = queue->heap[i];
    }
}

/* The count of a square, which enters with 0 if it is new. */
static mpq_ptr queue_find(square_queue *queue, bwi_vector square, bwi_i128 height)
{
    if (queue->count == queue->capacity)
        grow(queue);
    queued_square **place = place_of(queue, square);
    if (*place != NULL)
        return (*place)->count;
    queued_square *entry = bwi_new(1, sizeof *entry);
    entry->height = height;
    entry->square = square;
    mpq_init(entry->count);
    *place = entry;
    size_t hole = queue->count++;
    for (; hole > 0 && queue->heap[(hole - 1) / 2]->height > height; hole = (hole - 1) / 2)
        queue->heap[hole] = queue->heap[(hole - 1) / 2];
    queue->heap[hole] = entry;
    return entry->count;
}

/* For a queue that is not empty. */
static bwi_vector queue_pop(square_queue *queue, mpq_t count)
{
    queued_square **heap = queue->heap;
    queued_square *lowest = heap[0];
    queued_square *last = heap[--queue->count];
    size_t hole = 0;
    for (size_t child = 1; child < queue->count; hole = child, child = 2 * child + 1) {
        child += child + 1 < queue->count && heap[child + 1]->height < heap[child]->height;
        if (heap[child]->height >= last->height)
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = last;
    *place_of(queue, lowest->square) = lowest->next_in_bucket;
    const bwi_vector square = lowest->square;
    mpq_swap(count, lowest->count);
    mpq_clear(lowest->count);
    bwi_free(lowest);
    return square;
}

/* ---- The count ---- */

/* A legal move. Its displacement is not wrapped: two that land alike on a cylinder both count. */
typedef struct {
    bwi_i128 dx, dy;
    bwi_vector landing;
    uint32_t weight;
} offer;

typedef struct {
    const bwi_board_instance *instance;
    mpz_srcptr modulus;
    bwi_job job;
    bw_rectangle window; /* of the landings that matter */
    mpq_t total;
    mpq_t count, share; /* of the square in hand, and what one of its moves passes on */
    square_queue queue;
    offer *offers;
    size_t offer_count, offer_capacity;
} search;

static void add_share(const search *s, mpq_t sum)
{
    if (mpz_cmp_ui(mpq_denref(sum), 1) != 0 || mpz_cmp_ui(mpq_denref(s->share), 1) != 0)
        mpq_add(sum, sum, s->share);
    else
        mpz_add(mpq_numref(sum), mpq_numref(sum), mpq_numref(s->share));
    if (s->modulus != NULL && mpz_cmp(mpq_numref(sum), s->modulus) >= 0)
        mpz_sub(mpq_numref(sum), mpq_numref(sum), s->modulus);
}

static const fmpq *weight_of(const search *s, uint32_t number)
{
    return bwi_question_weight(s->instance->question, number);
}

/* Sets the share to the count times a weight. */
static void weigh(search *s, const fmpq_t weight)
{
    if (fmpq_is_one(weight)) {
        mpq_set(s->share, s->count);
        return;
    }
    fmpq_get_mpq(s->share, weight);
    if (s->modulus == NULL) {
        mpq_mul(s->share, s->share, s->count);
        return;
    }
    mpz_ptr above = mpq_numref(s->share);
    mpz_ptr below = mpq_denref(s->share);
    if (mpz_cmp_ui(s->modulus, 1) != 0 && mpz_invert(below, below, s->modulus) == 0)
        s->job.status = bwi_fail_to_invert(s->job.context);
    mpz_mul(above, above, below);
    mpz_mul(above, above, mpq_numref(s->count));
    mpz_mod(above, above, s->modulus);
    mpz_set_ui(below, 1);
}

/* Passes the share on to a square. False if the job has failed. */
static bool arrive(void *data, bwi_vector square)
{
    search *s = data;
    const bwi_cone *cone = s->instance->cone;
    for (const bwi_vector *f = cone->rising; f < cone->rising + cone->rising_count; f++)
        if (bwi_dot(*f, square) > bwi_greatest_on(*f, s->instance->end_box))
            return true;
    if (!bwi_is_in_reach(square)) {
        s->job.status = BWI_FAIL(s->job.context, BW_LIMIT,
                                 "the paths reach past the limit of 2^62 in a coordinate");
        return false;
    }
    add_share(s, queue_find(&s->queue, square, bwi_cone_height(cone, square)));
    return true;
}

static int compare_offers(const void *a, const void *b)
{
    const offer *first = a;
    const offer *second = b;
    return 2 * BWI_COMPARE(first->dx, second->dx) + BWI_COMPARE(first->dy, second->dy);
}

static void add_to_total(search *s, const fmpq_t weight)
{
    weigh(s, weight);
    add_share(s, s->total);
}

/* The steps of a range that land between two bounds, on an axis that does not wrap. */
static bwi_interval steps_between(int64_t least, int64_t most, int64_t from, int64_t low,
                                  int64_t high, bool wraps)
{
    const bwi_interval all = {least, most};
    return wraps ? all
                 : bwi_overlap(all, (bwi_interval){(bwi_i128)low - from, (bwi_i128)high - from});
}

static bw_rectangle steps_into(const search *s, bw_rectangle r, bwi_vector from, bw_rectangle to)
{
    const bwi_cone *cone = s->instance->cone;
    return bwi_rectangle_with_sides(
        steps_between(r.x_min, r.x_max, from.x, to.x_min, to.x_max, cone->wraps_x),
        steps_between(r.y_min, r.y_max, from.y, to.y_min, to.y_max, cone->wraps_y));
}

static void list_move(search *s, bwi_vector square, bwi_move move)
{
    const bwi_board_instance *instance = s->instance;
    for (int64_t times = 1; times == 1 || move.kind == BWI_SLIDE; times++) {
        offer made = {.dx = (bwi_i128)move.dx * times,
                      .dy = (bwi_i128)move.dy * times,
                      .weight = move.weight};
        const bool stays =
            bwi_instance_step(&made.landing, instance, square, bwi_move_vector(move), times);
        if (!stays && instance->leaves)
            add_to_total(s, weight_of(s, move.weight));
        if (!stays || bwi_instance_blocks(instance, made.landing))
            break;
        BWI_APPEND(s->offers, s->offer_count, s->offer_capacity) = made;
    }
}

static void list_range(search *s, bwi_vector square, bwi_step_range range)
{
    const bw_rectangle r = steps_into(s, range.steps, square, s->window);
    for (int64_t dx = r.x_min; dx <= r.x_max; dx++)
        for (int64_t dy = r.y_min; dy <= r.y_max; dy++)
            list_move(s, square, (bwi_move){dx, dy, BWI_STEP, range.weight});
    if (!s->instance->leaves)
        return;
    const bw_rectangle staying = steps_into(s, range.steps, square, s->instance->board);
    BWI_TEMPORARY(fmpq, leaving);
    BWI_TEMPORARY(fmpz, others);
    bwi_rectangle_size(fmpq_numref(leaving), range.steps);
    if (!bwi_rectangle_is_empty(staying))
        bwi_rectangle_size(others, staying);
    fmpq_sub_fmpz(leaving, leaving, others);
    fmpq_mul(leaving, leaving, weight_of(s, range.weight));
    add_to_total(s, leaving);
}

/* Each displacement once. */
static void list_offers(search *s, bwi_vector square)
{
    const bw_question *question = s->instance->question;
    s->offer_count = 0;
    for (size_t i = 0; i < question->move_count; i++)
        if (question->moves[i].kind == BWI_SLIDE || !question->has_long_ranges)
            list_move(s, square, question->moves[i]);
    for (size_t i = 0; i < question->range_count && question->has_long_ranges; i++)
        list_range(s, square, question->ranges[i]);
    if (!question->has_slides || s->offer_count < 2)
        return;
    qsort(s->offers, s->offer_count, sizeof *s->offers, compare_offers);
    size_t kept = 1;
    for (size_t i = 1; i < s->offer_count; i++)
        if (compare_offers(&s->offers[kept - 1], &s->offers[i]) != 0)
            s->offers[kept++] = s->offers[i];
    s->offer_count = kept;
}

static bw_status take_offers(search *s)
{
    const bool is_legal_only = bwi_question_draws_legal(s->instance->question);
    BWI_TEMPORARY(fmpq, legal);
    BWI_TEMPORARY(fmpq, chance);
    for (size_t i = 0; i < s->offer_count && is_legal_only; i++)
        fmpq_add(legal, legal, weight_of(s, s->offers[i].weight));
    for (size_t i = 0; i < s->offer_count; i++) {
        if (i == 0 || s->offers[i].weight != s->offers[i - 1].weight) {
            const fmpq *weight = weight_of(s, s->offers[i].weight);
            if (is_legal_only)
                fmpq_div(chance, weight, legal);
            weigh(s, is_legal_only ? chance : weight);
        }
        if (!arrive(s, s->offers[i].landing))
            break;
    }
    return s->job.status;
}

static bw_status spread(search *s)
{
    const bwi_board_instance *instance = s->instance;
    const bwi_vector *edges = instance->cone->edges;
    const double lowest = (double)(bwi_least_on(edges[0], instance->start_box) +
                                   bwi_least_on(edges[1], instance->start_box));
    const double per_height = 1 / (bwi_paths_gain(instance, 0) + bwi_paths_gain(instance, 1) + 1);
    const double move_seconds = 2 * BWI_FRONTIER_MOVE_SECONDS;
    while (s->queue.count > 0) {
        const double done = ((double)s->queue.heap[0]->height - lowest) * per_height;
        const bwi_vector square = queue_pop(&s->queue, s->count);
        if (!instance->leaves && bwi_region_contains(&instance->ends, square.x, square.y) &&
            !bwi_instance_blocks(instance, square))
            add_to_total(s, weight_of(s, BWI_WEIGHT_ONE));
        list_offers(s, square);
        BWI_TRY(take_offers(s));
        BWI_TRY(bwi_job_advance(&s->job, (double)(s->offer_count + 1) * move_seconds,
                                FLINT_MIN(done, 1)));
    }
    return BW_OK;
}

bw_status bwi_frontier_count(mpz_t count, bwi_scale *scale, const bwi_board_instance *instance,
                             mpz_srcptr modulus, bw_context *context)
{
    search s = {.instance = instance,
                .modulus = modulus,
                .job = bwi_job_of(context, "table"),
                .window = instance->board};
    if (instance->question->has_long_ranges && !bwi_question_draws_legal(instance->question))
        s.window = bwi_paths_clip(instance, bwi_instance_path_box(instance), true);
    mpq_inits(s.total, s.count, s.share, NULL);
    mpq_set_ui(s.count, 1, 1);
    BWI_TEMPORARY(fmpq, factor);
    bwi_instance_start_chance(factor, instance);
    weigh(&s, factor);
    const bool has_begun = s.job.status == BW_OK &&
                           bwi_instance_visit(instance, false, instance->start_box, arrive, &s);
    const bw_status status = has_begun ? spread(&s) : s.job.status;
    mpz_swap(count, mpq_numref(s.total));
    fmpz_one(fmpq_numref(factor));
    fmpz_set_mpz(fmpq_denref(factor), mpq_denref(s.total));
    bwi_scale_multiply(scale, factor, NULL, NULL);
    mpq_clears(s.total, s.count, s.share, NULL);
    for (size_t i = 0; i < s.queue.count; i++) {
        mpq_clear(s.queue.heap[i]->count);
        bwi_free(s.queue.heap[i]);
    }
    bwi_free(s.queue.heap);
    bwi_free(s.queue.buckets);
    bwi_free(s.offers);
    return status;
}

/* ---- The cost ---- */

/* The squares in reach are no more than the box holds, nor the parallelogram between the cone's
 * edges, nor than there are ways to say how often each move is made. */
static double squares_in_reach(const bwi_board_instance *instance, double starts)
{
    const bwi_vector *edges = instance->cone->edges;
    const double gains[] = {bwi_paths_gain(instance, 0), bwi_paths_gain(instance, 1)};
    const double cell = fabs((double)bwi_cross(edges[0], edges[1]));
    const bw_rectangle box = bwi_instance_path_box(instance);
    double area = bwi_rectangle_area(box);
    if (cell > 0)
        area = fmin(area, (gains[0] + 1) * (gains[1] + 1) / cell + gains[0] + gains[1] + 1);
    const double longest = bwi_paths_longest(instance);
    double tallies = instance->question->has_long_ranges ? INFINITY : starts;
    for (size_t i = 0; i < instance->question->move_count; i++)
        tallies *= (longest + (double)i + 1) / ((double)i + 1);
    const double grain_x = (double)bwi_axis_of(instance->question, BWI_AXES[0]).grain;
    const double grain_y = (double)bwi_axis_of(instance->question, BWI_AXES[1]).grain;
    if (cell > 0 && grain_x * grain_y > 1)
        tallies = fmin(tallies, starts * (((double)box.x_max - (double)box.x_min) / grain_x + 1) *
                                    (((double)box.y_max - (double)box.y_min) / grain_y + 1));
    return fmin(area, tallies);
}

bwi_cost bwi_frontier_cost(const bwi_board_instance *instance, mpz_srcptr modulus, double bits)
{
    const bwi_cone *cone = instance->cone;
    const double starts = bwi_region_area(&instance->starts, instance->board);
    const double squares = squares_in_reach(instance, starts);
    const double moves = bwi_paths_choices(instance);
    double rise = 0;
    for (size_t i = 0; i < instance->question->move_count; i++)
        rise = fmax(rise,
                    (double)bwi_cone_height(cone, bwi_move_vector(instance->question->moves[i])));
    /* Squares wait within one move's rise of the lowest, unless a slide or a start put them there.
     * The widest such band of a convex set holds at most twice its share. */
    const double climb = fmax(1, bwi_paths_gain(instance, 0) + bwi_paths_gain(instance, 1));
    const double share = instance->question->has_slides ? 1 : fmin(1, 2 * rise / climb);
    const bwi_cells cells = {.kind = BWI_INTEGER_CELLS, .modulus = modulus};
    double move_seconds = BWI_FRONTIER_MOVE_SECONDS + bwi_cell_seconds(cells, bits);
    const bwi_weights *weights = instance->question->weights;
    if (weights != NULL)
        move_seconds += BWI_FRONTIER_WEIGHT_SECONDS;
    /* A sum of fractions takes a greatest common divisor. */
    if (modulus == NULL && weights != NULL &&
        (weights->has_fraction || bwi_question_is_random(instance->question)))
        move_seconds += log2(bits + 2) * bwi_mul_cost(bits, 1).seconds;
    return (bwi_cost){starts * BWI_FRONTIER_MOVE_SECONDS +
                          squares * (BWI_FRONTIER_SQUARE_SECONDS + moves * move_seconds),
                      2 * moves * sizeof(offer) +
                          (squares * share + starts) *
                              (BWI_FRONTIER_SQUARE_BYTES + bwi_cell_bytes(cells, bits))};
}
