/* Steps go in rounds, from one carry to the next. A plane takes all the steps of a round while it
 * is in the cache, and only the carries join it to the others. */
#include "transition/front.h"

#include <string.h>

#include "core/memory.h"
#include "core/wide.h"
#include "kernel/parallel.h"
#include "transition/settle.h"
#include "transition/shape.h"
#include "transition/tuning.h"

enum { LINE_BYTES = 64 };

typedef struct {
    bwi_front *front;
    uint32_t steps;
    uint32_t from[BWI_MAX_HEADROOM];
    bwi_window windows[BWI_MAX_HEADROOM];
    bool settles;
    size_t groups; /* of consecutive planes, each with a workspace */
} round_plan;

static bwi_plane plane_new(const bwi_front *front)
{
    const size_t words = front->stepper->profile.largest_class * front->layout.width;
    uint64_t *block = bwi_new(words + LINE_BYTES / sizeof *block, sizeof *block);
    return (bwi_plane){block, block + (0 - (uintptr_t)block) % LINE_BYTES / sizeof *block, {0, 0}};
}

static void add_plane(bwi_front *front)
{
    front->planes = bwi_reserve(front->planes, &front->plane_capacity, front->plane_count + 1,
                                sizeof *front->planes);
    front->planes[front->plane_count] = plane_new(front);
    front->planes[front->plane_count++].filled = front->window;
}

static void keep_planes(bwi_front *front, size_t count)
{
    while (front->plane_count > count)
        bwi_free(front->planes[--front->plane_count].block);
}

static void need_workspaces(bwi_front *front, size_t count)
{
    if (count <= front->workspace_count)
        return;
    front->workspaces = bwi_resize(front->workspaces, count, sizeof *front->workspaces);
    const size_t carries =
        front->layout.word_modulus != 0 ? 0 : front->stepper->profile.largest_class;
    while (front->workspace_count < count)
        front->workspaces[front->workspace_count++] =
            (bwi_workspace){plane_new(front), bwi_new(carries, sizeof(uint64_t))};
}

double bwi_front_bytes(const bwi_profile *profile, const bwi_layout *layout, double planes,
                       double threads)
{
    const double plane_bytes =
        8.0 * profile->largest_class * (double)layout->width + 2 * LINE_BYTES;
    const double carry_bytes = layout->word_modulus != 0 ? 0 : 8.0 * profile->largest_class;
    return planes * plane_bytes +
           (threads < planes ? threads : planes) * (plane_bytes + carry_bytes);
}

void bwi_front_init(bwi_front *front, const bwi_stepper *stepper, const bwi_layout *layout,
                    uint32_t class_index, const uint32_t *weights)
{
    *front = (bwi_front){
        .stepper = stepper,
        .layout = *layout,
        .class_index = class_index,
        .window = bwi_window_of(weights, bwi_class_size(stepper->system, class_index)),
        .headroom = layout->headroom,
    };
    add_plane(front);
    uint64_t *words = front->planes[0].words;
    for (size_t i = front->window.low; i < front->window.high; i++)
        words[i * layout->width] = weights[i];
    if (layout->word_modulus != 0)
        bwi_settle_reduce(words + front->window.low * layout->width,
                          front->window.high - front->window.low, layout);
}

void bwi_front_clear(bwi_front *front)
{
    keep_planes(front, 0);
    for (size_t i = 0; i < front->workspace_count; i++) {
        bwi_free(front->workspaces[i].spare.block);
        bwi_free(front->workspaces[i].carries);
    }
    bwi_free(front->planes);
    bwi_free(front->workspaces);
}

/* Moves the front's time, class and window on by a step, without its numbers. What is left out for
 * the goal's sake can only have fed positions that cannot reach the goal either. */
static void move_window(bwi_front *front)
{
    const bwi_profile *profile = &front->stepper->profile;
    front->time++;
    front->class_index = bwi_class_after(front->stepper->system, front->class_index);
    if (front->window.low == front->window.high)
        return;
    const int64_t size = bwi_class_size(front->stepper->system, front->class_index);
    int64_t low = front->window.low + profile->least_shift;
    int64_t high = front->window.high + profile->most_shift;
    low = low < 0 ? 0 : low;
    high = high > size ? size : high;
    if (front->has_goal) {
        const bwi_i128 left = front->deadline - front->time;
        const bwi_i128 goal_low = front->goal.low - left * profile->most_shift;
        const bwi_i128 goal_high = front->goal.high - left * profile->least_shift;
        if (goal_low > low)
            low = goal_low > size ? size : (int64_t)goal_low;
        if (goal_high < high)
            high = goal_high < 0 ? 0 : (int64_t)goal_high;
    }
    front->window = low < high ? (bwi_window){(uint32_t)low, (uint32_t)high} : (bwi_window){0, 0};
}

/* Zeroes what the plane holds outside a window that is about to be written. */
static void refill(bwi_plane *plane, bwi_window window, size_t width)
{
    const bwi_window old = plane->filled;
    const size_t below = window.low < old.high ? window.low : old.high;
    const size_t above = window.high > old.low ? window.high : old.low;
    if (old.low < below)
        memset(plane->words + old.low * width, 0, (below - old.low) * width * sizeof(uint64_t));
    if (above < old.high)
        memset(plane->words + above * width, 0, (old.high - above) * width * sizeof(uint64_t));
    plane->filled = window;
}

static size_t group_first(const round_plan *round, size_t group)
{
    return round->front->plane_count * group / round->groups;
}

static void step_group(void *data, size_t group, uint32_t worker)
{
    (void)worker;
    const round_plan *round = data;
    const bwi_front *front = round->front;
    const bwi_layout *layout = &front->layout;
    bwi_workspace *space = &front->workspaces[group];
    const size_t low = front->window.low;
    const size_t count = front->window.high - low;
    if (round->settles && layout->word_modulus == 0)
        memset(space->carries, 0, count * sizeof *space->carries);
    const size_t end = group_first(round, group + 1);
    for (size_t p = group_first(round, group); p < end; p++) {
        bwi_plane now = front->planes[p];
        bwi_plane next = space->spare;
        for (uint32_t s = 0; s < round->steps; s++) {
            refill(&next, round->windows[s], layout->width);
            bwi_stepper_apply(next.words, now.words, front->stepper, round->from[s],
                              round->windows[s], layout->width);
            const bwi_plane made = next;
            next = now;
            now = made;
        }
        front->planes[p] = now;
        space->spare = next;
        uint64_t *words = now.words + low * layout->width;
        if (round->settles && layout->word_modulus != 0)
            bwi_settle_reduce(words, count, layout);
        else if (round->settles)
            bwi_settle_carry(words, space->carries, count, layout, front->stepper->avx2);
    }
}

/* What came out of a group goes into the next one's lowest limbs, which gained nothing in the
 * round; what came out of the last, if anything, starts a plane. */
static void join_groups(const round_plan *round)
{
    bwi_front *front = round->front;
    const size_t width = front->layout.width;
    const size_t count = front->window.high - front->window.low;
    for (size_t group = 0; group < round->groups; group++) {
        const uint64_t *carries = front->workspaces[group].carries;
        const size_t plane = group_first(round, group + 1);
        size_t i = 0;
        while (i < count && carries[i] == 0)
            i++;
        if (i == count)
            continue;
        if (plane == front->plane_count)
            add_plane(front);
        uint64_t *words = front->planes[plane].words + front->window.low * width;
        for (; i < count; i++)
            words[i * width] += carries[i];
    }
}

static void take_round(bwi_front *front, uint32_t steps, uint32_t threads)
{
    round_plan round;
    round.front = front;
    round.steps = steps;
    round.settles = steps == front->headroom;
    front->headroom = round.settles ? front->layout.headroom : front->headroom - steps;
    uint64_t positions = 0;
    for (uint32_t s = 0; s < steps; s++) {
        round.from[s] = front->class_index;
        move_window(front);
        round.windows[s] = front->window;
        positions += front->window.high - front->window.low;
    }
    const double seconds =
        (double)front->plane_count *
        (steps * BWI_PLANE_SECONDS + (double)positions * front->layout.position_seconds);
    front->unreported += seconds;

    round.groups = threads < front->plane_count ? threads : front->plane_count;
    while (round.groups > 1 && seconds < BWI_THREAD_SECONDS * (double)(round.groups - 1))
        round.groups--;
    need_workspaces(front, round.groups);
    if (round.groups == 1)
        step_group(&round, 0, 0);
    else
        bwi_parallel_for(threads, round.groups, step_group, &round);

    if (round.settles && front->layout.word_modulus == 0)
        join_groups(&round);
    if (front->plane_count > front->layout.most_planes)
        keep_planes(front, bwi_front_reduce(front));
}

void bwi_front_work(bwi_front *front, uint64_t until, uint32_t threads)
{
    while (front->time < until && front->unreported < BWI_SLICE_SECONDS) {
        const uint64_t left = until - front->time;
        take_round(front, left < front->headroom ? (uint32_t)left : front->headroom, threads);
    }
}
