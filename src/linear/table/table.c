/* Steps go in rounds, from one carry to the next. A limb block takes all the steps of a round while
 * it is in the cache, and only the carries join it to the others. */
#include "linear/table/table.h"

#include "linear/tuning.h"

static const char PHASE[] = "stepping the table";

/* A slice at most doubles a small table, and adds little to a large one. */
static const double GROWTH_MARGIN = 1.25;

typedef struct {
    void *memory;
    uint64_t *words;   /* within that memory, at the start of a cache line */
    bwi_window filled; /* all else is 0 */
} limb_block;

/* What one thread needs to step blocks. */
typedef struct {
    limb_block spare;
    uint64_t *carries;  /* one a position */
    bwi_window carried; /* all others are 0 */
} workspace;

/* The live class of a vector that is being stepped. Two in one cache line would slow each other. */
typedef struct {
    _Alignas(BWI_LINE_BYTES) const bwi_layout *layout;
    bwi_stepper stepper;
    bwi_cell_vector *cells; /* if the layout has them; then there are no blocks */
    uint32_t threads;
    uint32_t class_index;
    bwi_window window;    /* holds that of every block */
    uint64_t time, until; /* steps taken, and wanted */
    uint32_t headroom;    /* steps left before the next carry */
    double slice_seconds; /* predicted, of the last slice of work */

    limb_block *blocks;
    size_t block_count, block_capacity;
    workspace *workspaces;
    size_t workspace_count;

    /* If there is a deadline, only what can arrive in `goal` at that time is kept right. */
    bwi_window goal;
    uint64_t deadline;

    double admitted_bytes; /* if not 0, growth past this is admitted as it comes */
} state_vector;

static limb_block block_new(const bwi_layout *layout)
{
    const size_t words = layout->largest_class * layout->width;
    uint64_t *memory = bwi_new(words + BWI_LINE_BYTES / sizeof *memory, sizeof *memory);
    const size_t skipped = (0 - (uintptr_t)memory) % BWI_LINE_BYTES / sizeof *memory;
    return (limb_block){memory, memory + skipped, {0, 0}};
}

static void add_block(state_vector *vector)
{
    BWI_APPEND(vector->blocks, vector->block_count, vector->block_capacity) =
        block_new(vector->layout);
}

static void keep_blocks(state_vector *vector, size_t count)
{
    while (vector->block_count > count)
        bwi_free(vector->blocks[--vector->block_count].memory);
}

static void add_workspace(state_vector *vector)
{
    const size_t carries = vector->layout->word_modulus != 0 ? 0 : vector->layout->largest_class;
    vector->workspaces =
        bwi_resize(vector->workspaces, vector->workspace_count + 1, sizeof(workspace));
    vector->workspaces[vector->workspace_count++] =
        (workspace){block_new(vector->layout), bwi_new(carries, sizeof(uint64_t)), {0, 0}};
}

/* The system's start, at time 0. */
static state_vector vector_new(const bwi_layout *layout, uint64_t until, uint32_t threads)
{
    const bwi_window start = layout->start;
    state_vector vector = {.layout = layout,
                           .threads = threads,
                           .window = start,
                           .until = until,
                           .headroom = layout->headroom};
    if (layout->has_cells) {
        vector.cells = bwi_cell_vector_new(layout);
        return vector;
    }
    vector.stepper = bwi_stepper_new(layout);
    add_block(&vector);
    vector.blocks[0].filled = start;
    uint64_t *words = vector.blocks[0].words;
    for (size_t i = start.low; i < start.high; i++)
        words[i * layout->width] = layout->system->start[i];
    if (layout->word_modulus != 0)
        bwi_stepper_reduce(words + start.low * layout->width, start.high - start.low, layout);
    return vector;
}

static void vector_clear(state_vector *vector)
{
    if (vector->cells != NULL)
        bwi_cell_vector_free(vector->cells);
    keep_blocks(vector, 0);
    for (size_t i = 0; i < vector->workspace_count; i++) {
        bwi_free(vector->workspaces[i].spare.memory);
        bwi_free(vector->workspaces[i].carries);
    }
    bwi_free(vector->blocks);
    bwi_free(vector->workspaces);
    bwi_stepper_clear(&vector->stepper);
}

/* ---- Repeated edges in place of weights ---- */

/* What is stepped. Repeated edges give C D^k a(k), and a residue must be that of a(k). */
typedef struct {
    bwi_layout layout;
    bwi_system repeated;
    bool divides;
    mpz_t factor, ratio; /* if so, the inverses of C D^k and of D^stride */
} stepped_system;

static void stepped_system_init(stepped_system *stepped, const bwi_table_plan *plan)
{
    const bwi_layout *layout = &plan->layout;
    *stepped = (stepped_system){.layout = *layout};
    if (layout->repeated_edges == 0)
        return;
    (void)bwi_system_repeat_edges(&stepped->repeated, layout->system);
    stepped->layout.system = &stepped->repeated;
    stepped->divides = layout->modulus != NULL;
    if (!stepped->divides)
        return;
    BWI_TEMPORARY(fmpz, first);
    BWI_TEMPORARY(fmpz, step);
    BWI_TEMPORARY(mpz, power);
    bwi_system_denominators(first, step, layout->system);
    mpz_inits(stepped->factor, stepped->ratio, NULL);
    fmpz_get_mpz(stepped->factor, first);
    fmpz_get_mpz(stepped->ratio, step);
    (void)mpz_invert(stepped->factor, stepped->factor, layout->modulus);
    (void)mpz_invert(stepped->ratio, stepped->ratio, layout->modulus);
    mpz_powm_ui(power, stepped->ratio, plan->indexes.first, layout->modulus);
    mpz_mul(stepped->factor, stepped->factor, power);
    mpz_powm_ui(stepped->ratio, stepped->ratio, plan->indexes.stride, layout->modulus);
}

static void stepped_system_clear(stepped_system *stepped)
{
    if (stepped->layout.repeated_edges != 0)
        bwi_system_clear(&stepped->repeated);
    if (stepped->divides)
        mpz_clears(stepped->factor, stepped->ratio, NULL);
}

/* Makes a value that is read off the table the one to be given. */
static void finish(mpz_t value, const stepped_system *stepped)
{
    if (stepped->divides)
        mpz_mul(value, value, stepped->factor);
    if (stepped->layout.modulus != NULL)
        mpz_mod(value, value, stepped->layout.modulus);
}

/* ---- Between these limbs and GMP's ---- */

_Static_assert(GMP_NUMB_BITS == 64, "limbs are taken to be words");

/* Writes the low digit of `sum` at a bit of GMP's limbs, and gives the rest. The digits are written
 * in order, and each starts the limb after its own. */
static inline bwi_u128 put_digit(mp_limb_t *limbs, size_t bit, bwi_u128 sum, uint32_t radix)
{
    const uint64_t digit = (uint64_t)sum & ((UINT64_C(1) << radix) - 1);
    limbs[bit / 64] |= digit << bit % 64;
    limbs[bit / 64 + 1] = digit >> 1 >> (63 - bit % 64);
    return sum >> radix;
}

/* `weights` is indexed by position, or NULL for ones. Under 2^32 weights of under 2^32 make a
 * column of at most (2^32 - 1)^2 B, with B = 2^64. With the carry, a geometric series of ratio at
 * most 2^-32, the sum is at most (2^32 - 1) 2^32 B < 2^128. */
static inline void weighted_sum(mpz_t value, const state_vector *vector, const uint32_t *positions,
                                size_t count, const uint32_t *weights)
{
    if (vector->cells != NULL) {
        bwi_cell_vector_sum(value, vector->cells, positions, count, weights);
        return;
    }
    const size_t width = vector->layout->width;
    const uint32_t radix =
        vector->layout->radix % 64; /* tells the compiler that shifts are short */
    const size_t blocks = count > 0 ? vector->block_count : 0;
    /* The last carry makes at most three digits more. */
    mp_limb_t *limbs = mpz_limbs_write(value, (mp_size_t)((blocks * width + 3) * radix / 64 + 2));
    limbs[0] = 0;
    size_t bit = 0;
    bwi_u128 sum = 0;
    for (size_t block = 0; block < blocks; block++) {
        const uint64_t *words = vector->blocks[block].words;
        for (size_t j = 0; j < width; j++, bit += radix) {
            for (size_t i = 0; i < count; i++)
                sum += (bwi_u128)words[positions[i] * width + j] *
                       (weights == NULL ? 1 : weights[positions[i]]);
            sum = put_digit(limbs, bit, sum, radix);
        }
    }
    for (; sum != 0; bit += radix)
        sum = put_digit(limbs, bit, sum, radix);
    mpz_limbs_finish(value, (mp_size_t)(bit / 64 + 1));
}

static void get_number(mpz_t value, const state_vector *vector, uint32_t position)
{
    weighted_sum(value, vector, &position, 1, NULL);
}

static void set_number(state_vector *vector, uint32_t position, const mpz_t value, size_t blocks)
{
    const size_t width = vector->layout->width;
    const uint32_t radix = vector->layout->radix;
    size_t bit = 0;
    for (size_t block = 0; block < blocks; block++) {
        for (size_t j = 0; j < width; j++, bit += radix) {
            const mp_size_t limb = (mp_size_t)(bit / 64);
            const bwi_u128 both =
                (bwi_u128)mpz_getlimbn(value, limb + 1) << 64 | mpz_getlimbn(value, limb);
            vector->blocks[block].words[position * width + j] =
                (uint64_t)(both >> bit % 64) & ((UINT64_C(1) << radix) - 1);
        }
    }
}

/* By a modulus of several words. */
static void reduce_numbers(state_vector *vector)
{
    const size_t block_bits = vector->layout->width * vector->layout->radix;
    const size_t blocks =
        (mpz_sizeinbase(vector->layout->modulus, 2) + block_bits - 1) / block_bits;
    BWI_TEMPORARY(mpz, value);
    for (uint32_t position = vector->window.low; position < vector->window.high; position++) {
        get_number(value, vector, position);
        mpz_mod(value, value, vector->layout->modulus);
        set_number(vector, position, value, blocks);
    }
    for (size_t block = 0; block < blocks; block++)
        vector->blocks[block].filled = vector->window;
    keep_blocks(vector, blocks);
}

/* ---- Stepping ---- */

typedef struct {
    state_vector *vector;
    uint32_t steps;
    uint32_t from[BWI_MAX_HEADROOM];
    bwi_window windows[BWI_MAX_HEADROOM];
    bool normalizes;
    size_t groups; /* of consecutive blocks, each with a workspace */
} round_plan;

/* The part of `window` from `low` up to `high`. */
static inline bwi_window window_cut(bwi_window window, bwi_i128 low, bwi_i128 high)
{
    low = low > window.low ? low : window.low;
    high = high < window.high ? high : window.high;
    return low < high ? (bwi_window){(uint32_t)low, (uint32_t)high} : (bwi_window){0, 0};
}

/* The least window that holds both. */
static inline bwi_window window_hull(bwi_window a, bwi_window b)
{
    if (a.high == 0 || b.high == 0)
        return a.high == 0 ? b : a;
    return (bwi_window){FLINT_MIN(a.low, b.low), FLINT_MAX(a.high, b.high)};
}

/* The least part of a window that holds all its words that are not 0, `width` at each position. */
static inline bwi_window window_trim(bwi_window window, const uint64_t *words, size_t width)
{
    size_t low = window.low * width;
    size_t high = window.high * width;
    while (low < high && words[high - 1] == 0)
        high--;
    if (low == high)
        return (bwi_window){0, 0};
    while (words[low] == 0)
        low++;
    return (bwi_window){(uint32_t)(low / width), (uint32_t)((high - 1) / width + 1)};
}

/* The part of `bounds` that a step can lead to from a window. */
static bwi_window spread(bwi_window window, const bwi_layout *layout, bwi_window bounds)
{
    if (window.high == 0)
        return window;
    return window_cut(bounds, window.low + layout->least_shift, window.high + layout->most_shift);
}

/* Moves the vector's time, class and window on by a step, without its numbers. What is left out for
 * the goal's sake can only have fed positions that cannot reach the goal either. */
static void move_window(state_vector *vector)
{
    const bwi_layout *layout = vector->layout;
    vector->time++;
    vector->class_index = bwi_class_after(layout->system, vector->class_index);
    const bwi_window whole = {0, bwi_class_size(layout->system, vector->class_index)};
    vector->window = spread(vector->window, layout, whole);
    if (vector->deadline > 0) {
        const bwi_i128 left = vector->deadline - vector->time;
        vector->window = window_cut(vector->window, vector->goal.low - left * layout->most_shift,
                                    vector->goal.high - left * layout->least_shift);
    }
}

/* Zeroes what the block holds outside a window that is about to be written. */
static void refill(limb_block *block, bwi_window window, size_t width)
{
    const bwi_window old = block->filled;
    const size_t below = window.low < old.high ? window.low : old.high;
    const size_t above = window.high > old.low ? window.high : old.low;
    if (old.low < below)
        memset(block->words + old.low * width, 0, (below - old.low) * width * sizeof(uint64_t));
    if (above < old.high)
        memset(block->words + above * width, 0, (old.high - above) * width * sizeof(uint64_t));
    block->filled = window;
}

static size_t group_first(const round_plan *round, size_t group)
{
    return round->vector->block_count * group / round->groups;
}

/* Each block has its own window, since the numbers at the edge of what is in reach are short. */
static void step_block(limb_block *block, workspace *space, const round_plan *round)
{
    const state_vector *vector = round->vector;
    limb_block now = *block;
    limb_block next = space->spare;
    for (uint32_t s = 0; s < round->steps; s++) {
        refill(&next, spread(now.filled, vector->layout, round->windows[s]), vector->layout->width);
        bwi_stepper_apply(next.words, now.words, &vector->stepper, round->from[s], next.filled);
        BWI_SWAP(limb_block, now, next);
    }
    *block = now;
    space->spare = next;
}

static void normalize_block(limb_block *block, workspace *space, const state_vector *vector)
{
    const bwi_layout *layout = vector->layout;
    const bwi_window window = window_hull(block->filled, space->carried);
    uint64_t *words = block->words + window.low * layout->width;
    if (layout->word_modulus != 0) {
        bwi_stepper_reduce(words, window.high - window.low, layout);
    } else {
        bwi_stepper_carry(words, space->carries + window.low, window.high - window.low,
                          &vector->stepper);
        space->carried = window_trim(window, space->carries, 1);
    }
    block->filled = window_trim(window, block->words, layout->width);
}

static void step_group(void *data, size_t group, uint32_t worker)
{
    (void)worker;
    const round_plan *round = data;
    const state_vector *vector = round->vector;
    const size_t end = group_first(round, group + 1);
    for (size_t b = group_first(round, group); b < end; b++) {
        step_block(&vector->blocks[b], &vector->workspaces[group], round);
        if (round->normalizes)
            normalize_block(&vector->blocks[b], &vector->workspaces[group], vector);
    }
}

/* What came out of a group goes into the next one's lowest limbs, which gained nothing in the
 * round; what came out of the last, if anything, starts a block. */
static void join_groups(const round_plan *round)
{
    state_vector *vector = round->vector;
    for (size_t group = 0; group < round->groups; group++) {
        workspace *space = &vector->workspaces[group];
        if (space->carried.high == 0)
            continue;
        const size_t above = group_first(round, group + 1);
        if (above == vector->block_count)
            add_block(vector);
        limb_block *block = &vector->blocks[above];
        for (size_t i = space->carried.low; i < space->carried.high; i++) {
            block->words[i * vector->layout->width] += space->carries[i];
            space->carries[i] = 0;
        }
        block->filled = window_hull(block->filled, space->carried);
        space->carried = (bwi_window){0, 0};
    }
}

/* Gives its predicted seconds. */
static double take_round(state_vector *vector)
{
    const uint32_t steps = (uint32_t)FLINT_MIN(vector->until - vector->time, vector->headroom);
    round_plan round;
    round.vector = vector;
    round.steps = steps;
    round.normalizes = steps == vector->headroom;
    vector->headroom = round.normalizes ? vector->layout->headroom : vector->headroom - steps;
    uint64_t positions = 0;
    for (uint32_t s = 0; s < steps; s++) {
        round.from[s] = vector->class_index;
        move_window(vector);
        round.windows[s] = vector->window;
        positions += vector->window.high - vector->window.low;
    }
    const double seconds =
        (double)vector->block_count *
        (steps * BWI_LIMB_BLOCK_SECONDS + (double)positions * vector->layout->position_seconds);

    round.groups = FLINT_MIN(vector->threads, vector->block_count);
    if (round.groups > 1)
        round.groups = bwi_useful_workers((uint32_t)round.groups, seconds);
    while (vector->workspace_count < round.groups)
        add_workspace(vector);
    if (round.groups == 1)
        step_group(&round, 0, 0);
    else
        bwi_parallel_for(vector->threads, round.groups, step_group, &round);

    join_groups(&round);
    if (vector->block_count > vector->layout->most_blocks)
        reduce_numbers(vector);
    return seconds;
}

/* The same for one step on cells. Exact ones are priced by the size that they have reached. */
static double step_cells(state_vector *vector)
{
    const bwi_layout *layout = vector->layout;
    const uint32_t from = vector->class_index;
    move_window(vector);
    const double rows = vector->window.high - vector->window.low;
    double row_seconds = layout->position_seconds;
    if (bwi_cells_are_exact(layout->cells))
        row_seconds =
            (double)bwi_system_edges(layout->system) / layout->system->states *
            bwi_gmp_seconds(bwi_cell_vector_bits(vector->cells) / (rows + 1), layout->weight_bits);
    const double seconds = BWI_LIMB_BLOCK_SECONDS + rows * row_seconds;
    bwi_cell_vector_step(vector->cells, from, vector->window,
                         bwi_useful_workers(vector->threads, seconds));
    return seconds;
}

/* Steps one of the vectors towards its time, for as long as can go unreported. */
static void step_slice(void *vectors, size_t index, uint32_t worker)
{
    (void)worker;
    state_vector *vector = ((state_vector **)vectors)[index];
    vector->slice_seconds = 0;
    while (vector->time < vector->until && vector->slice_seconds < BWI_SLICE_SECONDS)
        vector->slice_seconds += vector->cells != NULL ? step_cells(vector) : take_round(vector);
}

/* Follows a slice of work. Growth is admitted as often as progress is reported. */
static bw_status report(state_vector *vector, double seconds, bwi_job *job)
{
    /* Exact numbers grow in step with the time, so the work grows with its square. */
    const bwi_layout *layout = vector->layout;
    const double time = (double)vector->time;
    const double done = time < layout->steps ? time / layout->steps : 1;
    BWI_TRY(bwi_job_advance(job, seconds,
                            layout->modulus == NULL && layout->cells.precision == 0 ? done * done
                                                                                    : done));
    if (vector->admitted_bytes == 0 || job->unreported_seconds > 0)
        return BW_OK;
    const double bytes = vector->cells != NULL
                             ? 2 * bwi_cell_vector_bits(vector->cells) / CHAR_BIT
                             : bwi_layout_bytes(layout, (double)vector->block_count,
                                                (double)vector->workspace_count);
    if (bytes <= vector->admitted_bytes)
        return BW_OK;
    vector->admitted_bytes = GROWTH_MARGIN * bytes;
    return bwi_admit(job->context, (bwi_cost){0, vector->admitted_bytes}, "the growing table");
}

static bw_status advance(state_vector *vector, bwi_job *job)
{
    while (vector->time < vector->until) {
        step_slice(&vector, 0, 0);
        BWI_TRY(report(vector, vector->slice_seconds, job));
    }
    return BW_OK;
}

/* ---- One term, from both ends ---- */

typedef struct {
    const state_vector *forward, *backward;
    size_t low, count, tasks;
    mpz_t *sums; /* one a worker */
    bwi_job job;
} dot_product;

static void multiply_part(void *data, size_t task, uint32_t worker)
{
    dot_product *dot = data;
    BWI_TEMPORARY(mpz, sum);
    BWI_TEMPORARY(mpz, forward);
    BWI_TEMPORARY(mpz, backward);
    for (size_t i = dot->count * task / dot->tasks; i < dot->count * (task + 1) / dot->tasks; i++) {
        get_number(forward, dot->forward, (uint32_t)(dot->low + i));
        get_number(backward, dot->backward, (uint32_t)(dot->low + i));
        mpz_addmul(sum, forward, backward);
    }
    mpz_add(dot->sums[worker], dot->sums[worker], sum);
    if (worker == 0)
        dot->job.fraction = (double)task / (double)dot->tasks;
}

/* Adds the dot product of two vectors that stand on one class. */
static bw_status meet(mpz_t term, const state_vector *forward, const state_vector *backward,
                      bw_context *context)
{
    const bwi_window both =
        window_cut(forward->window, backward->window.low, backward->window.high);
    const uint32_t count = both.high - both.low;
    const double limbs = (double)(FLINT_MAX(forward->block_count, 1) * forward->layout->width);
    const double bits = limbs * forward->layout->radix;
    const double seconds =
        count * (bwi_gmp_seconds(bits, bits) + 2 * limbs * BWI_READ_LIMB_SECONDS);
    const uint32_t workers = bwi_useful_workers(context->threads, seconds);
    const size_t tasks =
        (size_t)fmin(count, workers * ceil(seconds / workers / BWI_REPORT_SECONDS));
    const bwi_job job = {.context = seconds > BWI_REPORT_SECONDS ? context : NULL,
                         .phase = "joining the two halves"};
    BWI_FREED mpz_t *sums = bwi_new(workers, sizeof *sums);
    dot_product dot = {forward, backward, both.low, count, tasks, sums, job};
    for (size_t i = 0; i < workers; i++)
        mpz_init(sums[i]);
    bwi_job_run(&dot.job, workers, tasks, multiply_part, &dot);
    for (size_t i = 0; i < workers; i++) {
        mpz_add(term, term, sums[i]);
        mpz_clear(sums[i]);
    }
    return dot.job.status;
}

static bw_status meet_in_balls(arb_t ball, const state_vector *forward,
                               const state_vector *backward, bwi_job *job)
{
    const bwi_window both =
        window_cut(forward->window, backward->window.low, backward->window.high);
    const slong precision = forward->layout->cells.precision;
    const double seconds =
        BWI_RATE(ball_call) + bwi_gmp_seconds((double)precision, (double)precision);
    BWI_TEMPORARY(arb, left);
    BWI_TEMPORARY(arb, right);
    for (uint32_t i = both.low; i < both.high; i++) {
        bwi_cell_vector_ball(left, forward->cells, i);
        bwi_cell_vector_ball(right, backward->cells, i);
        arb_addmul(ball, left, right, precision);
        BWI_TRY(bwi_job_advance(job, seconds, 1));
    }
    return BW_OK;
}

/* a(k) is the dot product of A^(k - h) start and the transpose's h-th power on the end. With h half
 * of k, numbers reach only half their size, and each end can have a thread. It is added to
 * whichever of `term` and `ball` is not NULL. */
static bw_status add_term(mpz_ptr term, arb_ptr ball, const bwi_layout *layout, uint64_t k,
                          bw_context *context)
{
    if (layout->system->states == 0)
        return BW_OK;
    BWI_SCOPED(bwi_system_clear) bwi_system reversed = bwi_system_reverse(layout->system, k);
    const bwi_layout mirror = bwi_layout_mirror(layout, &reversed);
    const double block_seconds =
        BWI_LIMB_BLOCK_SECONDS + layout->largest_class * layout->position_seconds;
    const double seconds = layout->steps * layout->blocks * block_seconds / 2;
    const uint32_t workers = FLINT_MIN(2, bwi_useful_workers(context->threads, seconds));
    const uint32_t threads = context->threads / workers;
    BWI_SCOPED(vector_clear) state_vector forward = vector_new(layout, k - k / 2, threads);
    BWI_SCOPED(vector_clear) state_vector backward = vector_new(&mirror, k / 2, threads);
    forward.goal = mirror.start;
    backward.goal = layout->start;
    forward.deadline = backward.deadline = k;
    bwi_job job = bwi_job_of(context, PHASE);
    while (forward.time < forward.until || backward.time < backward.until) {
        bwi_parallel_for(workers, 2, step_slice, (state_vector *[]){&forward, &backward});
        BWI_TRY(report(backward.time < forward.time ? &backward : &forward,
                       forward.slice_seconds + backward.slice_seconds, &job));
    }
    return ball != NULL ? meet_in_balls(ball, &forward, &backward, &job)
                        : meet(term, &forward, &backward, context);
}

bw_status bwi_table_term(mpz_t term, const bwi_table_plan *plan, bw_context *context)
{
    BWI_LOCAL(stepped_system, stepped, plan);
    mpz_set_ui(term, 0);
    BWI_TRY(add_term(term, NULL, &stepped.layout, plan->indexes.first, context));
    finish(term, &stepped);
    return BW_OK;
}

bw_status bwi_table_ball(arb_t ball, const bwi_table_plan *plan, bw_context *context)
{
    arb_zero(ball);
    return add_term(NULL, ball, &plan->layout, plan->indexes.first, context);
}

/* ---- Forwards only ---- */

bw_status bwi_table_vector(fmpz *entries, const bwi_table_plan *plan, bw_context *context)
{
    const bwi_system *system = plan->layout.system;
    if (system->states == 0)
        return BW_OK;
    BWI_LOCAL(stepped_system, stepped, plan);
    BWI_SCOPED(vector_clear)
    state_vector vector = vector_new(&stepped.layout, plan->indexes.first, context->threads);
    bwi_job job = bwi_job_of(context, PHASE);
    BWI_TRY(advance(&vector, &job));
    _fmpz_vec_zero(entries, system->states);
    BWI_TEMPORARY(mpz, value);
    for (uint32_t i = vector.window.low; i < vector.window.high; i++) {
        get_number(value, &vector, i);
        finish(value, &stepped);
        fmpz_set_mpz(entries + system->class_first[vector.class_index] + i, value);
    }
    return BW_OK;
}

bw_status bwi_table_balls(arb_ptr balls, const bwi_table_plan *plan, bw_context *context)
{
    BWI_SCOPED(vector_clear)
    state_vector vector = vector_new(&plan->layout, plan->indexes.first, context->threads);
    bwi_job job = bwi_job_of(context, PHASE);
    BWI_TRY(advance(&vector, &job));
    balls += plan->layout.system->class_first[vector.class_index];
    for (uint32_t i = vector.window.low; i < vector.window.high; i++)
        bwi_cell_vector_ball(balls + i, vector.cells, i);
    return BW_OK;
}

/* Lists the positions with an end weight: those of class c from first[c] up to the next. */
static void list_ends(uint32_t *ends, uint32_t *first, const bwi_system *system)
{
    for (uint32_t c = 0; c < system->period; c++) {
        first[c + 1] = first[c];
        for (uint32_t position = 0; position < bwi_class_size(system, c); position++)
            if (system->end[system->class_first[c] + position] != 0)
                ends[first[c + 1]++] = position;
    }
}

bw_status bwi_table_stream(bwi_term_fn take, void *data, const bwi_table_plan *plan,
                           bw_context *context)
{
    const bwi_system *system = plan->layout.system;
    const bwi_progression indexes = plan->indexes;
    BWI_TEMPORARY(mpz, term);
    if (system->states == 0 || indexes.count == 0) {
        for (uint64_t i = 0; i < indexes.count; i++)
            BWI_TRY(take(data, term));
        return BW_OK;
    }
    BWI_LOCAL(stepped_system, stepped, plan);
    BWI_SCOPED(vector_clear)
    state_vector vector = vector_new(&stepped.layout, indexes.first, context->threads);
    vector.admitted_bytes = plan->cost.bytes;
    BWI_FREED uint32_t *ends = bwi_new(system->states, sizeof *ends);
    BWI_FREED uint32_t *first = bwi_new((size_t)system->period + 1, sizeof *first);
    list_ends(ends, first, system);
    bwi_job job = bwi_job_of(context, PHASE);
    for (uint64_t i = 0; i < indexes.count; i++) {
        BWI_TRY(advance(&vector, &job));
        const uint32_t c = vector.class_index;
        weighted_sum(term, &vector, ends + first[c], first[c + 1] - first[c],
                     system->end + system->class_first[c]);
        finish(term, &stepped);
        if (stepped.divides) {
            mpz_mul(stepped.factor, stepped.factor, stepped.ratio);
            mpz_mod(stepped.factor, stepped.factor, plan->layout.modulus);
        }
        BWI_TRY(take(data, term));
        /* A time past 2^64 never comes, but must not wrap round to one that has. */
        vector.until += FLINT_MIN(indexes.stride, UINT64_MAX - vector.until);
    }
    return BW_OK;
}

bw_status bwi_table_ball_stream(bwi_ball_fn take, void *data, const bwi_table_plan *plan,
                                bw_context *context)
{
    const bwi_system *system = plan->layout.system;
    BWI_SCOPED(vector_clear)
    state_vector vector = vector_new(&plan->layout, plan->indexes.first, context->threads);
    BWI_TEMPORARY(arb, term);
    BWI_TEMPORARY(arb, entry);
    bwi_job job = bwi_job_of(context, PHASE);
    for (uint64_t i = 0; i < plan->indexes.count; i++) {
        BWI_TRY(advance(&vector, &job));
        const uint32_t *end = system->end + system->class_first[vector.class_index];
        arb_zero(term);
        for (uint32_t position = vector.window.low; position < vector.window.high; position++) {
            if (end[position] == 0)
                continue;
            bwi_cell_vector_ball(entry, vector.cells, position);
            arb_addmul_ui(term, entry, end[position], plan->layout.cells.precision);
        }
        BWI_TRY(take(data, term));
        vector.until += FLINT_MIN(plan->indexes.stride, UINT64_MAX - vector.until);
    }
    return BW_OK;
}
