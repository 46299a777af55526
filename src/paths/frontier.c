#include "base/random.h"
#include "board/moves.h"
#include "paths/tables.h"
#include "paths/tuning.h"

/* ---- The squares in hand, found by position and taken out from the lowest ---- */

enum { FIRST_CAPACITY = 64 };

typedef struct queued_square {
    bwi_i128 height;
    bwi_vector square;
    mpz_t count;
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
static mpz_ptr queue_find(square_queue *queue, bwi_vector square, bwi_i128 height)
{
    if (queue->count == queue->capacity)
        grow(queue);
    queued_square **place = place_of(queue, square);
    if (*place != NULL)
        return (*place)->count;
    queued_square *entry = bwi_new(1, sizeof *entry);
    entry->height = height;
    entry->square = square;
    mpz_init(entry->count);
    *place = entry;
    size_t hole = queue->count++;
    for (; hole > 0 && queue->heap[(hole - 1) / 2]->height > height; hole = (hole - 1) / 2)
        queue->heap[hole] = queue->heap[(hole - 1) / 2];
    queue->heap[hole] = entry;
    return entry->count;
}

/* For a queue that is not empty. */
static bwi_vector queue_pop(square_queue *queue, mpz_t count)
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
    mpz_swap(count, lowest->count);
    mpz_clear(lowest->count);
    bwi_free(lowest);
    return square;
}

/* ---- The count ---- */

/* A legal move. Its displacement is not wrapped: two that land alike on a cylinder both count. */
typedef struct {
    bwi_i128 dx, dy;
    bwi_vector landing;
} offer;

typedef struct {
    const bwi_board_instance *instance;
    mpz_srcptr modulus;
    bwi_job job;
    mpz_ptr total;
    mpz_t count; /* of the square in hand */
    square_queue queue;
    offer *offers;
    size_t offer_count, offer_capacity;
} search;

static void add_count(const search *s, mpz_t sum)
{
    mpz_add(sum, sum, s->count);
    if (s->modulus != NULL && mpz_cmp(sum, s->modulus) >= 0)
        mpz_sub(sum, sum, s->modulus);
}

/* Passes the count in hand on to a square. False if the job has failed. */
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
    add_count(s, queue_find(&s->queue, square, bwi_cone_height(cone, square)));
    return true;
}

static int compare_offers(const void *a, const void *b)
{
    const offer *first = a;
    const offer *second = b;
    return 2 * BWI_COMPARE(first->dx, second->dx) + BWI_COMPARE(first->dy, second->dy);
}

static void list_offers(search *s, bwi_vector square)
{
    const bwi_board_instance *instance = s->instance;
    s->offer_count = 0;
    for (size_t i = 0; i < instance->question->move_count; i++) {
        const bwi_move move = instance->question->moves[i];
        for (int64_t times = 1; times == 1 || move.kind == BWI_SLIDE; times++) {
            offer made = {.dx = (bwi_i128)move.dx * times, .dy = (bwi_i128)move.dy * times};
            const bool stays =
                bwi_instance_step(&made.landing, instance, square, bwi_move_vector(move), times);
            if (!stays && instance->leaves)
                add_count(s, s->total);
            if (!stays || bwi_instance_blocks(instance, made.landing))
                break;
            BWI_APPEND(s->offers, s->offer_count, s->offer_capacity) = made;
        }
    }
    if (instance->question->has_slides && s->offer_count > 1)
        qsort(s->offers, s->offer_count, sizeof *s->offers, compare_offers);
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
            add_count(s, s->total);
        list_offers(s, square);
        for (size_t i = 0; i < s->offer_count; i++)
            if ((i == 0 || compare_offers(&s->offers[i - 1], &s->offers[i]) != 0) &&
                !arrive(s, s->offers[i].landing))
                return s->job.status;
        BWI_TRY(bwi_job_advance(&s->job, (double)(s->offer_count + 1) * move_seconds,
                                FLINT_MIN(done, 1)));
    }
    return BW_OK;
}

bw_status bwi_frontier_count(mpz_t count, const bwi_board_instance *instance, mpz_srcptr modulus,
                             bw_context *context)
{
    search s = {.instance = instance,
                .modulus = modulus,
                .job = bwi_job_of(context, "table"),
                .total = count};
    mpz_set_ui(count, 0);
    mpz_init_set_ui(s.count, 1);
    const bool has_begun = bwi_instance_visit(instance, false, instance->start_box, arrive, &s);
    const bw_status status = has_begun ? spread(&s) : s.job.status;
    mpz_clear(s.count);
    for (size_t i = 0; i < s.queue.count; i++) {
        mpz_clear(s.queue.heap[i]->count);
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
    double tallies = starts;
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
    const double climb = fmax(1, bwi_paths_gain(instance, 0) + bwi_paths_gain(instance, 1));
    const double share = instance->question->has_slides ? 1 : fmin(1, 2 * rise / climb);
    const bwi_cells cells = {.kind = BWI_INTEGER_CELLS, .modulus = modulus};
    const double move_seconds = BWI_FRONTIER_MOVE_SECONDS + bwi_cell_seconds(cells, bits);
    return (bwi_cost){starts * BWI_FRONTIER_MOVE_SECONDS +
                          squares * (BWI_FRONTIER_SQUARE_SECONDS + moves * move_seconds),
                      (squares * share + starts) *
                          (BWI_FRONTIER_SQUARE_BYTES + bwi_cell_bytes(cells, bits))};
}
