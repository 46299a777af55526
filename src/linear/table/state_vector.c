/* Steps go in rounds, from one carry to the next. A plane takes all the steps of a round while it
 * is in the cache, and only the carries join it to the others. */
#include "linear/table/state_vector.h"

#include <string.h>

#include "base/job.h"
#include "base/memory.h"
#include "linear/system.h"
#include "linear/table/normalize.h"
#include "linear/tuning.h"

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
    front->planes[front->plane_count++] = plane_new(front);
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
            (bwi_workspace){plane_new(front), bwi_new(carries, sizeof(uint64_t)), {0, 0}};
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
    front->planes[0].filled = front->window;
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

/* The part of `bounds` that a step can lead to from a window. */
static bwi_window spread(bwi_window window, const bwi_profile *profile, bwi_window bounds)
{
    if (window.high == 0)
        return window;
    return bwi_window_cut(bounds, window.low + profile->least_shift,
                          window.high + profile->most_shift);
}

/* Moves the front's time, class and window on by a step, without its numbers. What is left out for
 * the goal's sake can only have fed positions that cannot reach the goal either. */
static void move_window(bwi_front *front)
{
    const bwi_system *system = front->stepper->system;
    const bwi_profile *profile = &front->stepper->profile;
    front->time++;
    front->class_index = bwi_class_after(system, front->class_index);
    const bwi_window whole = {0, bwi_class_size(system, front->class_index)};
    front->window = spread(front->window, profile, whole);
    if (front->has_goal) {
        const bwi_i128 left = front->deadline - front->time;
        front->window = bwi_window_cut(front->window, front->goal.low - left * profile->most_shift,
                                       front->goal.high - left * profile->least_shift);
    }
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

/* Each plane has its own window, since the numbers at the edge of what is in reach are short. */
static void step_plane(bwi_plane *plane, bwi_workspace *space, const round_plan *round)
{
    const bwi_stepper *stepper = round->front->stepper;
    const size_t width = round->front->layout.width;
    bwi_plane now = *plane;
    bwi_plane next = space->spare;
    for (uint32_t s = 0; s < round->steps; s++) {
        refill(&next, spread(now.filled, &stepper->profile, round->windows[s]), width);
        bwi_stepper_apply(next.words, now.words, stepper, round->from[s], next.filled, width);
        const bwi_plane made = next;
        next = now;
        now = made;
    }
    *plane = now;
    space->spare = next;
}

static void settle_plane(bwi_plane *plane, bwi_workspace *space, const bwi_front *front)
{
    const bwi_layout *layout = &front->layout;
    const bwi_window window = bwi_window_hull(plane->filled, space->carried);
    uint64_t *words = plane->words + window.low * layout->width;
    if (layout->word_modulus != 0) {
        bwi_settle_reduce(words, window.high - window.low, layout);
    } else {
        bwi_settle_carry(words, space->carries + window.low, window.high - window.low, layout,
                         front->stepper->avx2);
        space->carried = bwi_window_trim(window, space->carries, 1);
    }
    plane->filled = bwi_window_trim(window, plane->words, layout->width);
}

static void step_group(void *data, size_t group, uint32_t worker)
{
    (void)worker;
    const round_plan *round = data;
    const bwi_front *front = round->front;
    const size_t end = group_first(round, group + 1);
    for (size_t p = group_first(round, group); p < end; p++) {
        step_plane(&front->planes[p], &front->workspaces[group], round);
        if (round->settles)
            settle_plane(&front->planes[p], &front->workspaces[group], front);
    }
}

/* What came out of a group goes into the next one's lowest limbs, which gained nothing in the
 * round; what came out of the last, if anything, starts a plane. */
static void join_groups(const round_plan *round)
{
    bwi_front *front = round->front;
    for (size_t group = 0; group < round->groups; group++) {
        bwi_workspace *space = &front->workspaces[group];
        if (space->carried.high == 0)
            continue;
        const size_t above = group_first(round, group + 1);
        if (above == front->plane_count)
            add_plane(front);
        bwi_plane *plane = &front->planes[above];
        for (size_t i = space->carried.low; i < space->carried.high; i++) {
            plane->words[i * front->layout.width] += space->carries[i];
            space->carries[i] = 0;
        }
        plane->filled = bwi_window_hull(plane->filled, space->carried);
        space->carried = (bwi_window){0, 0};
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
