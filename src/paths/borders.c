/* A board in ticks and places, and the squares on which paths first go wrong.
 *
 * A step's components are within 2^10, and there are at most 2^28 ticks. So a path stays within
 * 2^38 of its start, and a place, which is at most D times the ticks, is held within 2^28 too. */
#include "paths/staircases.h"

enum { LONGEST_STEP = 1 << 10, MOST_PLACES = 1 << 28 };

static bwi_vector difference(bwi_vector a, bwi_vector b)
{
    return (bwi_vector){a.x - b.x, a.y - b.y};
}

/* For a square in the box. False if no whole tick and place name it. */
static bool locate(int64_t *tick, int64_t *place, const bwi_staircases *stairs, bwi_vector square)
{
    const bwi_vector way = difference(square, stairs->start);
    const int64_t area = (int64_t)bwi_cross(stairs->u, stairs->w);
    const int64_t along = (int64_t)bwi_cross(way, stairs->w);
    const int64_t across = (int64_t)bwi_cross(stairs->u, way);
    *tick = along / area;
    *place = across / area;
    return along % area == 0 && across % area == 0;
}

/* False unless the steps are short and on one line, which misses 0,0. */
static bool set_steps(bwi_staircases *stairs)
{
    const bw_question *question = stairs->instance->question;
    const bwi_cone *cone = stairs->instance->cone;
    const bw_rectangle short_steps = {-LONGEST_STEP, LONGEST_STEP, -LONGEST_STEP, LONGEST_STEP};
    if (question->has_slides || question->has_long_ranges ||
        !bwi_rectangle_contains(short_steps, cone->span.x_min, cone->span.y_min) ||
        !bwi_rectangle_contains(short_steps, cone->span.x_max, cone->span.y_max) ||
        bwi_cross(cone->first, cone->last) == 0)
        return false;
    const bwi_vector line = difference(cone->last, cone->first);
    int64_t spacing = 0;
    for (size_t i = 0; i < question->move_count; i++) {
        const bwi_vector aside = difference(bwi_move_vector(question->moves[i]), cone->first);
        if (bwi_cross(line, aside) != 0)
            return false;
        spacing = bwi_vector_gcd((bwi_vector){spacing, bwi_vector_gcd(aside)});
    }
    stairs->degree = bwi_vector_gcd(line) / FLINT_MAX(spacing, 1);
    stairs->u = cone->first;
    stairs->w = (bwi_vector){line.x / stairs->degree, line.y / stairs->degree};
    return true;
}

static bw_rectangle within_ticks(const bwi_staircases *stairs, int64_t ticks)
{
    const bw_rectangle span = stairs->instance->cone->span;
    return (bw_rectangle){
        stairs->start.x + ticks * span.x_min, stairs->start.x + ticks * span.x_max,
        stairs->start.y + ticks * span.y_min, stairs->start.y + ticks * span.y_max};
}

/* Paths that never turn back along an axis stay between their start and their end. */
static int cutting_edges(int64_t back, int64_t forth, bool is_low_near, bool is_high_near)
{
    return back < 0 && forth > 0 ? is_low_near + is_high_near : 0;
}

const char *bwi_staircases_init(bwi_staircases *stairs, const bwi_board_instance *instance)
{
    const bwi_cone *cone = instance->cone;
    const bwi_vector end = bwi_corner(instance->end_box);
    *stairs = (bwi_staircases){.instance = instance, .start = bwi_corner(instance->start_box)};
    if (!bwi_question_is_plain(instance->question) || cone->wraps_x || cone->wraps_y ||
        !set_steps(stairs))
        return "it is for short steps on one line, with no weights or wrapping";
    if (bwi_instance_is_empty(instance) || instance->leaves || instance->sums_ends ||
        !bwi_rectangle_is_square(instance->start_box) ||
        bwi_instance_blocks(instance, stairs->start))
        return "it is for one free start and one end";
    if (!bwi_is_in_reach(stairs->start) ||
        !bwi_rectangle_contains(within_ticks(stairs, MOST_PLACES), end.x, end.y) ||
        !locate(&stairs->ticks, &stairs->place, stairs, end) ||
        stairs->ticks > MOST_PLACES / stairs->degree || stairs->place < 0 ||
        stairs->place > stairs->degree * stairs->ticks)
        return "the end is too far, or out of the steps' reach";
    /* No polynomial goes past the end's place, so places are counted from the nearer side. */
    if (2 * stairs->place > stairs->degree * stairs->ticks) {
        stairs->u = cone->last;
        stairs->w = (bwi_vector){-stairs->w.x, -stairs->w.y};
        stairs->place = stairs->degree * stairs->ticks - stairs->place;
    }
    const bw_rectangle reach = within_ticks(stairs, stairs->ticks);
    const bw_rectangle box = stairs->box =
        bwi_rectangle_intersect(reach, bwi_instance_path_box(instance));
    const int cuts = (int)instance->walls.count +
                     cutting_edges(cone->span.x_min, cone->span.x_max, box.x_min > reach.x_min,
                                   box.x_max < reach.x_max) +
                     cutting_edges(cone->span.y_min, cone->span.y_max, box.y_min > reach.y_min,
                                   box.y_max < reach.y_max);
    stairs->cut_sides = FLINT_MIN(cuts, 2);
    return NULL;
}

/* ---- The blocked squares that a step enters from one that is not ---- */

typedef void (*entry_fn)(void *data, bw_rectangle squares);

static bw_rectangle moved(bw_rectangle r, int64_t dx, int64_t dy)
{
    return (bw_rectangle){r.x_min + dx, r.x_max + dx, r.y_min + dy, r.y_max + dy};
}

/* The gaps of one band and the rectangles of the other both go from left to right. */
static void enter_band(entry_fn visit, void *data, const bwi_band *from, bwi_move step,
                       const bwi_band *to)
{
    for (size_t gap = 0, next = 0; gap <= from->count && next < to->count;) {
        const bw_rectangle sources = bwi_band_gap(from, gap);
        const bw_rectangle landings = moved(sources, step.dx, step.dy);
        const bw_rectangle entered = bwi_rectangle_intersect(
            landings, bwi_rectangle_intersect(to->rectangles[next], to->squares));
        if (!bwi_rectangle_is_empty(entered))
            visit(data, entered);
        if (bwi_rectangle_is_empty(sources) || landings.x_max < to->rectangles[next].x_max)
            gap++;
        else
            next++;
    }
}

static void visit_entries(entry_fn visit, void *data, const bwi_staircases *stairs)
{
    const bw_question *question = stairs->instance->question;
    const bwi_region *blocked = &stairs->instance->blocked;
    bw_rectangle rest = stairs->box;
    for (bwi_band to; bwi_region_take_band(&to, blocked, &rest);)
        for (size_t i = 0; i < question->move_count && to.count > 0; i++) {
            const bwi_move step = question->moves[i];
            bw_rectangle sources =
                bwi_rectangle_intersect(moved(to.squares, -step.dx, -step.dy), stairs->box);
            for (bwi_band from; bwi_region_take_band(&from, blocked, &sources);)
                enter_band(visit, data, &from, step, &to);
        }
}

/* ---- Listing them ---- */

typedef struct {
    const bwi_staircases *stairs;
    bwi_trap *at;
    size_t count, capacity;
} trap_list;

static void add_traps(trap_list *list, int64_t tick, bwi_interval places)
{
    places = bwi_overlap(places, bwi_staircases_places(list->stairs, tick));
    for (bwi_i128 place = places.low; place <= places.high; place++)
        BWI_APPEND(list->at, list->count, list->capacity) =
            (bwi_trap){(int32_t)tick, (int32_t)place};
}

static void add_entries(void *data, bw_rectangle squares)
{
    trap_list *list = data;
    int64_t tick = 0;
    int64_t place = 0;
    for (int64_t y = squares.y_min; y <= squares.y_max; y++)
        for (int64_t x = squares.x_min; x <= squares.x_max; x++)
            if (locate(&tick, &place, list->stairs, (bwi_vector){x, y}) && tick > 0 &&
                tick <= list->stairs->ticks)
                add_traps(list, tick, (bwi_interval){place, place});
}

/* The box and the walls leave one interval of each tick. */
static void add_exits(trap_list *list)
{
    const bwi_staircases *stairs = list->stairs;
    const bw_rectangle box = stairs->box;
    bwi_interval inside = {0, 0};
    for (int64_t tick = 1; tick <= stairs->ticks && inside.low <= inside.high; tick++) {
        const bwi_interval reached = {inside.low, inside.high + stairs->degree};
        inside = bwi_multiples_in((bwi_interval){box.x_min, box.x_max},
                                  stairs->start.x + tick * stairs->u.x, stairs->w.x, reached);
        inside = bwi_multiples_in((bwi_interval){box.y_min, box.y_max},
                                  stairs->start.y + tick * stairs->u.y, stairs->w.y, inside);
        inside = bwi_walls_cut(stairs->instance->walls, stairs->start, stairs->u, tick, stairs->w,
                               inside);
        if (inside.low > inside.high) {
            add_traps(list, tick, reached);
        } else {
            add_traps(list, tick, (bwi_interval){reached.low, inside.low - 1});
            add_traps(list, tick, (bwi_interval){inside.high + 1, reached.high});
        }
    }
}

/* By counting. */
static bwi_traps sorted_by_place(const trap_list *list)
{
    const size_t places = (size_t)list->stairs->place + 1;
    const bwi_traps sorted = {bwi_new(list->count, sizeof(bwi_trap)), list->count};
    BWI_FREED size_t *firsts = bwi_new(places + 1, sizeof *firsts);
    for (size_t i = 0; i < list->count; i++)
        firsts[list->at[i].place + 1]++;
    for (size_t place = 1; place < places; place++)
        firsts[place] += firsts[place - 1];
    for (size_t i = 0; i < list->count; i++)
        sorted.at[firsts[list->at[i].place]++] = list->at[i];
    return sorted;
}

bwi_traps bwi_staircases_traps(const bwi_staircases *stairs)
{
    trap_list list = {.stairs = stairs};
    visit_entries(add_entries, &list, stairs);
    if (stairs->cut_sides > 0)
        add_exits(&list);
    const bwi_traps sorted = sorted_by_place(&list);
    bwi_free(list.at);
    return sorted;
}

/* ---- Measuring them ---- */

static void add_area(void *total, bw_rectangle squares)
{
    *(double *)total += bwi_rectangle_area(squares);
}

/* Whether a rectangle in the box goes on from one in the row below. */
static bool is_attached(const bwi_region *blocked, bw_rectangle r)
{
    return bwi_region_contains(blocked, r.x_min, r.y_min - 1) ||
           bwi_region_contains(blocked, r.x_max, r.y_min - 1) ||
           bwi_region_contains(blocked, r.x_min - 1, r.y_min - 1);
}

/* Each tick of `add_exits` widens the interval by D, and no more than that is ever cut off. */
bwi_borders bwi_staircases_borders(const bwi_staircases *stairs)
{
    const bwi_board_instance *instance = stairs->instance;
    const double ticks = (double)stairs->ticks;
    const double degree = (double)stairs->degree;
    const double spacing = fabs((double)bwi_cross(stairs->u, stairs->w));
    bwi_borders made = {.chains = stairs->cut_sides};
    visit_entries(add_area, &made.traps, stairs);
    made.length = made.traps / spacing / degree + stairs->cut_sides * ticks;
    made.traps += stairs->cut_sides > 0 ? degree * ticks + 1 : 0;
    made.area = (double)bwi_walls_count(instance->walls, stairs->box);
    for (size_t i = 0; i < instance->blocked.count; i++) {
        const bw_rectangle r =
            bwi_rectangle_intersect(instance->blocked.rectangles[i], stairs->box);
        if (bwi_rectangle_is_empty(r))
            continue;
        made.chains += !is_attached(&instance->blocked, r);
        made.area -= (double)bwi_walls_count(instance->walls, r);
    }
    const double places = (double)stairs->place + 1;
    made.area = fmin(made.area / spacing, places * (ticks + 1 - (places - 1) / degree));
    return made;
}
