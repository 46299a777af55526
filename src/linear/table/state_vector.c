/* Steps go in rounds, from one carry to the next. A limb block takes all the steps of a round while
 * it is in the cache, and only the carries join it to the others. */
#include "linear/table/state_vector.h"

#include <string.h>

#include "base/memory.h"
#include "base/wide.h"
#include "linear/tuning.h"

enum { LINE_BYTES = 64 };

/* A slice at most doubles a small table, and adds little to a large one. */
static const double GROWTH_MARGIN = 1.25;

static bwi_limb_block block_new(const bwi_state_vector *vector)
{
    const size_t words = vector->stepper.profile.largest_class * vector->layout.width;
    uint64_t *memory = bwi_new(words + LINE_BYTES / sizeof *memory, sizeof *memory);
    return (bwi_limb_block){
        memory, memory + (0 - (uintptr_t)memory) % LINE_BYTES / sizeof *memory, {0, 0}};
}

static void add_block(bwi_state_vector *vector)
{
    vector->blocks = bwi_reserve(vector->blocks, &vector->block_capacity, vector->block_count + 1,
                                 sizeof *vector->blocks);
    vector->blocks[vector->block_count++] = block_new(vector);
}

static void keep_blocks(bwi_state_vector *vector, size_t count)
{
    while (vector->block_count > count)
        bwi_free(vector->blocks[--vector->block_count].memory);
}

static void need_workspaces(bwi_state_vector *vector, size_t count)
{
    if (count <= vector->workspace_count)
        return;
    vector->workspaces = bwi_resize(vector->workspaces, count, sizeof *vector->workspaces);
    const size_t carries =
        vector->layout.word_modulus != 0 ? 0 : vector->stepper.profile.largest_class;
    while (vector->workspace_count < count)
        vector->workspaces[vector->workspace_count++] =
            (bwi_workspace){block_new(vector), bwi_new(carries, sizeof(uint64_t)), {0, 0}};
}

double bwi_state_vector_bytes(const bwi_profile *profile, const bwi_layout *layout, double blocks,
                              double threads)
{
    const double block_bytes =
        8.0 * profile->largest_class * (double)layout->width + 2 * LINE_BYTES;
    const double carry_bytes = layout->word_modulus != 0 ? 0 : 8.0 * profile->largest_class;
    return blocks * block_bytes +
           (threads < blocks ? threads : blocks) * (block_bytes + carry_bytes);
}

void bwi_state_vector_init(bwi_state_vector *vector, const bwi_system *system, double bits,
                           mpz_srcptr modulus)
{
    *vector = (bwi_state_vector){0};
    bwi_stepper_init(&vector->stepper, system);
    vector->layout = bwi_layout_choose(system, &vector->stepper.profile, bits, modulus);
}

void bwi_state_vector_start(bwi_state_vector *vector, uint32_t class_index, const uint32_t *weights)
{
    const bwi_layout *layout = &vector->layout;
    const bwi_window window =
        bwi_window_of(weights, bwi_class_size(vector->stepper.system, class_index));
    vector->class_index = class_index;
    vector->window = window;
    vector->time = 0;
    vector->headroom = layout->headroom;
    keep_blocks(vector, 0);
    add_block(vector);
    vector->blocks[0].filled = window;
    uint64_t *words = vector->blocks[0].words;
    for (size_t i = window.low; i < window.high; i++)
        words[i * layout->width] = weights[i];
    if (layout->word_modulus != 0)
        bwi_normalize_reduce(words + window.low * layout->width, window.high - window.low, layout);
}

void bwi_state_vector_clear(bwi_state_vector *vector)
{
    keep_blocks(vector, 0);
    for (size_t i = 0; i < vector->workspace_count; i++) {
        bwi_free(vector->workspaces[i].spare.memory);
        bwi_free(vector->workspaces[i].carries);
    }
    bwi_free(vector->blocks);
    bwi_free(vector->workspaces);
    bwi_stepper_clear(&vector->stepper);
}

/* ---- Between these limbs and GMP's ---- */

_Static_assert(GMP_NUMB_BITS == 64, "limbs are taken to be words");

/* Joins digits of `radix` bits, lowest first, into GMP's limbs. */
typedef struct {
    mp_limb_t *limbs;
    mp_size_t length;
    uint64_t pending;
    uint32_t pending_bits, radix;
} packer;

/* Takes the low digit of `sum`, and gives the rest. */
static inline bwi_u128 pack_digit(packer *p, bwi_u128 sum)
{
    const uint32_t radix = p->radix % 64; /* tells the compiler that the shifts are short */
    const uint64_t digit = (uint64_t)sum & ((UINT64_C(1) << radix) - 1);
    p->pending |= digit << p->pending_bits;
    p->pending_bits += radix;
    if (p->pending_bits >= 64) {
        p->limbs[p->length++] = p->pending;
        p->pending_bits -= 64;
        p->pending = digit >> (radix - p->pending_bits);
    }
    return sum >> radix;
}

/* `weights` is indexed by position, or NULL for ones. Under 2^32 weights of under 2^32 make a
 * column of at most (2^32 - 1)^2 B, with B = 2^64. With the carry, a geometric series of ratio at
 * most 2^-32, the sum is at most (2^32 - 1) 2^32 B < 2^128. */
static inline void weighted_sum(mpz_t value, const bwi_state_vector *vector,
                                const uint32_t *positions, size_t count, const uint32_t *weights)
{
    const size_t width = vector->layout.width;
    packer p = {.radix = vector->layout.radix};
    /* The last carry makes at most three digits more. */
    p.limbs =
        mpz_limbs_write(value, (mp_size_t)((vector->block_count * width + 3) * p.radix / 64 + 1));
    bwi_u128 sum = 0;
    for (size_t block = 0; block < vector->block_count; block++) {
        const uint64_t *words = vector->blocks[block].words;
        for (size_t j = 0; j < width; j++) {
            for (size_t i = 0; i < count; i++)
                sum += (bwi_u128)words[positions[i] * width + j] *
                       (weights == NULL ? 1 : weights[positions[i]]);
            sum = pack_digit(&p, sum);
        }
    }
    while (sum != 0)
        sum = pack_digit(&p, sum);
    p.limbs[p.length++] = p.pending;
    mpz_limbs_finish(value, p.length);
}

void bwi_state_vector_get(mpz_t value, const bwi_state_vector *vector, uint32_t position)
{
    weighted_sum(value, vector, &position, 1, NULL);
}

void bwi_state_vector_term(mpz_t term, const bwi_state_vector *vector)
{
    const bwi_stepper *stepper = &vector->stepper;
    const uint32_t first = stepper->end_first[vector->class_index];
    const uint32_t count = stepper->end_first[vector->class_index + 1] - first;
    if (count == 0) {
        mpz_set_ui(term, 0);
        return;
    }
    weighted_sum(term, vector, stepper->ends + first, count,
                 stepper->system->end + stepper->system->class_first[vector->class_index]);
    if (vector->layout.modulus != NULL)
        mpz_mod(term, term, vector->layout.modulus);
}

static void set_number(bwi_state_vector *vector, uint32_t position, const mpz_t value,
                       size_t blocks)
{
    const size_t width = vector->layout.width;
    const uint32_t radix = vector->layout.radix;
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
static void reduce_numbers(bwi_state_vector *vector)
{
    const size_t block_bits = vector->layout.width * vector->layout.radix;
    const size_t blocks = (mpz_sizeinbase(vector->layout.modulus, 2) + block_bits - 1) / block_bits;
    mpz_t value;
    mpz_init(value);
    for (uint32_t position = vector->window.low; position < vector->window.high; position++) {
        bwi_state_vector_get(value, vector, position);
        mpz_mod(value, value, vector->layout.modulus);
        set_number(vector, position, value, blocks);
    }
    mpz_clear(value);
    for (size_t block = 0; block < blocks; block++)
        vector->blocks[block].filled = vector->window;
    keep_blocks(vector, blocks);
}

/* ---- Stepping ---- */

typedef struct {
    bwi_state_vector *vector;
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
    return (bwi_window){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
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
static bwi_window spread(bwi_window window, const bwi_profile *profile, bwi_window bounds)
{
    if (window.high == 0)
        return window;
    return window_cut(bounds, window.low + profile->least_shift, window.high + profile->most_shift);
}

/* Moves the vector's time, class and window on by a step, without its numbers. What is left out for
 * the goal's sake can only have fed positions that cannot reach the goal either. */
static void move_window(bwi_state_vector *vector)
{
    const bwi_system *system = vector->stepper.system;
    const bwi_profile *profile = &vector->stepper.profile;
    vector->time++;
    vector->class_index = bwi_class_after(system, vector->class_index);
    const bwi_window whole = {0, bwi_class_size(system, vector->class_index)};
    vector->window = spread(vector->window, profile, whole);
    if (vector->has_goal) {
        const bwi_i128 left = vector->deadline - vector->time;
        vector->window = window_cut(vector->window, vector->goal.low - left * profile->most_shift,
                                    vector->goal.high - left * profile->least_shift);
    }
}

/* Zeroes what the block holds outside a window that is about to be written. */
static void refill(bwi_limb_block *block, bwi_window window, size_t width)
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
static void step_block(bwi_limb_block *block, bwi_workspace *space, const round_plan *round)
{
    const bwi_stepper *stepper = &round->vector->stepper;
    const size_t width = round->vector->layout.width;
    bwi_limb_block now = *block;
    bwi_limb_block next = space->spare;
    for (uint32_t s = 0; s < round->steps; s++) {
        refill(&next, spread(now.filled, &stepper->profile, round->windows[s]), width);
        bwi_stepper_apply(next.words, now.words, stepper, round->from[s], next.filled, width);
        const bwi_limb_block made = next;
        next = now;
        now = made;
    }
    *block = now;
    space->spare = next;
}

static void normalize_block(bwi_limb_block *block, bwi_workspace *space,
                            const bwi_state_vector *vector)
{
    const bwi_layout *layout = &vector->layout;
    const bwi_window window = window_hull(block->filled, space->carried);
    uint64_t *words = block->words + window.low * layout->width;
    if (layout->word_modulus != 0) {
        bwi_normalize_reduce(words, window.high - window.low, layout);
    } else {
        bwi_normalize_carry(words, space->carries + window.low, window.high - window.low, layout,
                            vector->stepper.avx2);
        space->carried = window_trim(window, space->carries, 1);
    }
    block->filled = window_trim(window, block->words, layout->width);
}

static void step_group(void *data, size_t group, uint32_t worker)
{
    (void)worker;
    const round_plan *round = data;
    const bwi_state_vector *vector = round->vector;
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
    bwi_state_vector *vector = round->vector;
    for (size_t group = 0; group < round->groups; group++) {
        bwi_workspace *space = &vector->workspaces[group];
        if (space->carried.high == 0)
            continue;
        const size_t above = group_first(round, group + 1);
        if (above == vector->block_count)
            add_block(vector);
        bwi_limb_block *block = &vector->blocks[above];
        for (size_t i = space->carried.low; i < space->carried.high; i++) {
            block->words[i * vector->layout.width] += space->carries[i];
            space->carries[i] = 0;
        }
        block->filled = window_hull(block->filled, space->carried);
        space->carried = (bwi_window){0, 0};
    }
}

/* Gives its predicted seconds. */
static double take_round(bwi_state_vector *vector, uint32_t steps, uint32_t threads)
{
    round_plan round;
    round.vector = vector;
    round.steps = steps;
    round.normalizes = steps == vector->headroom;
    vector->headroom = round.normalizes ? vector->layout.headroom : vector->headroom - steps;
    uint64_t positions = 0;
    for (uint32_t s = 0; s < steps; s++) {
        round.from[s] = vector->class_index;
        move_window(vector);
        round.windows[s] = vector->window;
        positions += vector->window.high - vector->window.low;
    }
    const double seconds =
        (double)vector->block_count * (steps * vector->layout.block_seconds +
                                       (double)positions * vector->layout.position_seconds);

    round.groups = threads < vector->block_count ? threads : vector->block_count;
    if (round.groups > 1)
        round.groups = bwi_useful_workers((uint32_t)round.groups, seconds);
    need_workspaces(vector, round.groups);
    if (round.groups == 1)
        step_group(&round, 0, 0);
    else
        bwi_parallel_for(threads, round.groups, step_group, &round);

    join_groups(&round);
    if (vector->block_count > vector->layout.most_blocks)
        reduce_numbers(vector);
    return seconds;
}

typedef struct {
    bwi_state_vector *vectors;
    const uint64_t *until;
    uint32_t threads_each;
    double seconds[2]; /* predicted, of each one's work */
} slice;

static double step_slice(bwi_state_vector *vector, uint64_t until, uint32_t threads)
{
    double seconds = 0;
    while (vector->time < until && seconds < BWI_SLICE_SECONDS) {
        const uint64_t left = until - vector->time;
        seconds += take_round(vector, left < vector->headroom ? (uint32_t)left : vector->headroom,
                              threads);
    }
    return seconds;
}

static void step_side(void *data, size_t side, uint32_t worker)
{
    (void)worker;
    slice *work = data;
    /* A copy, since two vectors that share a cache line would slow each other. */
    bwi_state_vector vector = work->vectors[side];
    work->seconds[side] = step_slice(&vector, work->until[side], work->threads_each);
    work->vectors[side] = vector;
}

/* Follows a slice of work. Growth is admitted as often as progress is reported. */
static bw_status report(bwi_state_vector *vector, double seconds, bwi_job *job)
{
    /* Exact numbers grow in step with the time, so the work grows with its square. */
    const double time = (double)vector->time;
    const double done = time < vector->horizon ? time / vector->horizon : 1;
    const double fraction = vector->layout.modulus == NULL ? done * done : done;
    BWI_TRY(bwi_job_advance(job, seconds, vector->horizon > 0 ? fraction : job->fraction));
    if (vector->admitted_bytes == 0 || job->unreported_seconds > 0)
        return BW_OK;
    const double bytes =
        bwi_state_vector_bytes(&vector->stepper.profile, &vector->layout,
                               (double)vector->block_count, (double)vector->workspace_count);
    if (bytes <= vector->admitted_bytes)
        return BW_OK;
    vector->admitted_bytes = GROWTH_MARGIN * bytes;
    return bwi_admit(job->context, (bwi_cost){0, vector->admitted_bytes}, "the growing table");
}

bw_status bwi_state_vector_advance(bwi_state_vector *vector, uint64_t until, bwi_job *job)
{
    while (vector->time < until)
        BWI_TRY(report(vector, step_slice(vector, until, job->threads), job));
    return BW_OK;
}

bw_status bwi_state_vector_advance_pair(bwi_state_vector vectors[2], const uint64_t until[2],
                                        bwi_job *job)
{
    const bwi_layout *layout = &vectors[0].layout;
    const double step_seconds =
        layout->blocks * (layout->block_seconds +
                          vectors[0].stepper.profile.largest_class * layout->position_seconds);
    const uint32_t workers =
        bwi_useful_workers(job->threads, (double)until[0] * step_seconds / 2) > 1 ? 2 : 1;
    slice work = {vectors, until, job->threads / workers, {0, 0}};
    while (vectors[0].time < until[0] || vectors[1].time < until[1]) {
        bwi_parallel_for(workers, 2, step_side, &work);
        const size_t behind = vectors[1].time < vectors[0].time;
        BWI_TRY(report(&vectors[behind], work.seconds[0] + work.seconds[1], job));
    }
    return BW_OK;
}
