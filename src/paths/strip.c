/* Lays a strip out, and finds its stretches. */
#include "paths/strip.h"

#include "linear/graph_source.h"

/* The first also bounds p and q, so that ticks fit 128 bits. */
enum { MOST_STATES = 1 << 20, MOST_EDGES = 1 << 26, MOST_LINES = 1 << 10 };

/* Besides those that the strip's two ends need. */
enum { MOST_UNROLLED_TICKS = 256 };

#define EVENT_SECONDS (150 * BWI_RATE(operation))
#define PATTERN_ROW_SECONDS (4 * BWI_RATE(operation))

/* ---- The layout: the long axis, the rows and the clock ---- */

static bw_rectangle oriented(const bwi_strip_layout *layout, bw_rectangle r)
{
    return layout->is_transposed ? (bw_rectangle){r.y_min, r.y_max, r.x_min, r.x_max} : r;
}

static bwi_vector move_at(const bwi_strip_layout *layout, size_t i)
{
    return bwi_strip_oriented(layout, bwi_move_vector(layout->instance->question->moves[i]));
}

/* Whether a move can lead from a row to a row. */
static bool fits(const bwi_strip_layout *layout, bwi_vector move)
{
    return layout->wraps || (double)bwi_magnitude(move.y) < layout->rows;
}

static bool is_slide(const bwi_strip_layout *layout, size_t i)
{
    return layout->instance->question->moves[i].kind == BWI_SLIDE &&
           fits(layout, move_at(layout, i));
}

/* Outside the room all squares are blocked. A path may still leave the board by a move that ends
 * level with them. */
static void drop_blocked_rows(bwi_strip_layout *layout, bw_rectangle room)
{
    const bw_rectangle margin = layout->instance->leaves ? layout->span : bwi_square(0, 0);
    bw_rectangle *box = &layout->box;
    box->y_min = (int64_t)bwi_wide_max(box->y_min, (bwi_i128)room.y_min + margin.y_min);
    box->y_max = (int64_t)bwi_wide_min(box->y_max, (bwi_i128)room.y_max + margin.y_max);
}

/* Keeps the clock on which the longest move is shortest, and of those the simplest. */
static void try_clock(bwi_strip_layout *layout, bwi_i128 p, bwi_i128 q)
{
    const bwi_i128 size = bwi_wide_abs(p) + bwi_wide_abs(q);
    if (p == 0 || size > MOST_STATES)
        return;
    const bwi_vector clock = {(int64_t)p, (int64_t)q};
    bwi_i128 longest = 1;
    for (size_t i = 0; i < layout->instance->question->move_count; i++) {
        if (!fits(layout, move_at(layout, i)))
            continue;
        const bwi_i128 rise = bwi_dot(clock, move_at(layout, i));
        if (rise <= 0)
            return;
        longest = bwi_wide_max(longest, rise);
    }
    if ((double)longest < layout->longest_rise ||
        ((double)longest == layout->longest_rise &&
         size < bwi_wide_abs(layout->clock.x) + bwi_wide_abs(layout->clock.y))) {
        layout->clock = clock;
        layout->longest_rise = (double)longest;
    }
}

/* Every move raises the sum of the cone's two edges, which are among its rising functions. None of
 * those sees the way round a cylinder, so an axis that wraps is never the long one. */
static void choose_clock(bwi_strip_layout *layout)
{
    const bwi_cone *cone = layout->instance->cone;
    layout->longest_rise = INFINITY;
    for (size_t i = 0; i < cone->rising_count; i++) {
        const bwi_vector f = bwi_strip_oriented(layout, cone->rising[i]);
        try_clock(layout, f.x, f.y);
        for (size_t j = 0; j < i; j++) {
            const bwi_vector g = bwi_strip_oriented(layout, cone->rising[j]);
            try_clock(layout, (bwi_i128)f.x + g.x, (bwi_i128)f.y + g.y);
        }
    }
}

/* The first slide in the direction of move i, or the number of moves. */
static size_t first_slide_along(const bwi_strip_layout *layout, size_t i)
{
    size_t j = 0;
    while (j < layout->instance->question->move_count &&
           !(is_slide(layout, j) && bwi_cross(move_at(layout, i), move_at(layout, j)) == 0))
        j++;
    return j;
}

/* Whether move i is a slide, or a step that one offers too. */
static bool is_on_line(const bwi_strip_layout *layout, size_t i)
{
    const bw_question *question = layout->instance->question;
    const bw_rectangle step = bwi_square(question->moves[i].dx, question->moves[i].dy);
    for (size_t j = 0; j < question->move_count && question->has_slides; j++)
        if (is_slide(layout, j) && bwi_slides_into(question->moves[j], step))
            return true;
    return false;
}

/* False unless move i is the first slide on its line. Too many slides are given a period that is
 * past the limit. No move that fits is more than MOST_STATES units, since none rises by more. */
static bool find_line(bwi_slide_line *line, const bwi_strip_layout *layout, size_t i)
{
    if (!is_slide(layout, i) || first_slide_along(layout, i) != i)
        return false;
    const bwi_vector first = move_at(layout, i);
    *line = (bwi_slide_line){.unit = bwi_primitive(first),
                             .weight = layout->instance->question->moves[i].weight,
                             .period = 1};
    for (size_t j = 0; j < layout->instance->question->move_count; j++) {
        const bwi_vector move = move_at(layout, j);
        if (bwi_cross(first, move) != 0 || !fits(layout, move) || line->period > MOST_STATES ||
            !is_on_line(layout, j))
            continue;
        const int64_t times = bwi_vector_gcd(move);
        if (!is_slide(layout, j)) {
            line->longest_step = (int64_t)bwi_wide_max(line->longest_step, times);
        } else if (line->slide_count == BWI_MAX_LINE_SLIDES) {
            line->period = MOST_STATES + 1;
        } else {
            line->slides[line->slide_count++] = times;
            line->period *= times / (int64_t)bwi_wide_gcd(line->period, times);
        }
    }
    return true;
}

/* Bounds the vertices of one stage, and their edges. A row has one for each tick of the longest
 * move; and on each line, one for each tick up to the longest step and a period, and each set of
 * slides that may be alive. */
static void count_states(bwi_strip_layout *layout)
{
    const size_t moves = layout->instance->question->move_count;
    double in_row = layout->longest_rise;
    double landings = layout->has_source ? 1 + fabs((double)layout->clock.x) : 1;
    size_t lines = 0;
    bwi_slide_line line;
    for (size_t i = 0; i < moves && lines <= MOST_LINES; i++)
        if (find_line(&line, layout, i)) {
            const double sets = ldexp(1, (int)line.slide_count) - (line.longest_step == 0);
            const double places = sets * ((double)line.longest_step + (double)line.period);
            in_row += places * (double)bwi_dot(layout->clock, line.unit);
            landings += places;
            lines++;
        }
    const double sources = layout->has_source ? fabs((double)layout->clock.x) : 0;
    layout->states =
        layout->rows * in_row + sources + (layout->instance->leaves || layout->instance->sums_ends);
    layout->edges = layout->states + layout->rows * landings *
                                         (bwi_question_choices(layout->instance->question) +
                                          layout->instance->sums_ends);
    if (lines > MOST_LINES || layout->states > MOST_STATES || layout->edges > MOST_EDGES)
        layout->states = INFINITY;
}

static bwi_strip_layout layout_along(const bwi_board_instance *instance, bw_rectangle box,
                                     bw_rectangle room, bool is_transposed)
{
    bwi_strip_layout layout = {
        .states = INFINITY, .instance = instance, .is_transposed = is_transposed};
    layout.wraps = is_transposed ? instance->cone->wraps_x : instance->cone->wraps_y;
    layout.board = oriented(&layout, instance->board);
    layout.span = oriented(&layout, instance->cone->span);
    layout.starts = oriented(&layout, bwi_rectangle_intersect(instance->start_box, box));
    layout.ends = oriented(&layout, instance->end_box);
    layout.box = oriented(&layout, box);
    const bool has_starts = !bwi_rectangle_is_empty(layout.starts);
    if (!layout.wraps && has_starts)
        drop_blocked_rows(&layout, oriented(&layout, room));
    layout.rows = (double)((bwi_i128)layout.box.y_max - layout.box.y_min + 1);
    if (layout.rows > MOST_STATES)
        return layout;
    /* The outline of a long range gives its clock only if all of it counts. */
    if (instance->question->has_long_ranges && !(fits(&layout, bwi_corner(layout.span)) &&
                                                 fits(&layout, (bwi_vector){0, layout.span.y_max})))
        return layout;
    choose_clock(&layout);
    if (layout.longest_rise > MOST_STATES)
        return layout;
    layout.has_source = !bwi_rectangle_is_square(instance->start_box) || !has_starts ||
                        bwi_instance_blocks(instance, bwi_corner(instance->start_box));
    /* A path that leaves is counted one tick after its last move would land, and one to a set of
     * ends one tick after it lands. */
    const bwi_i128 last_tick =
        bwi_greatest_on(layout.clock, bwi_rectangle_intersect(layout.ends, layout.box)) +
        (instance->leaves ? (bwi_i128)layout.longest_rise + 1 : instance->sums_ends);
    layout.first_tick = has_starts ? bwi_least_on(layout.clock, layout.starts) : last_tick;
    layout.ticks = bwi_wide_max(0, last_tick - layout.first_tick);
    layout.has_source |= last_tick < layout.first_tick;
    count_states(&layout);
    return layout;
}

static double rows_of(const bwi_strip_layout *layout, const bwi_region *region)
{
    double rows = 0;
    for (size_t i = 0; i < region->count; i++) {
        const bw_rectangle r =
            bwi_rectangle_intersect(oriented(layout, region->rectangles[i]), layout->box);
        rows += bwi_rectangle_is_empty(r) ? 0 : (double)(r.y_max - r.y_min + 1);
    }
    return rows;
}

/* The board's end matters only if a path can pass it, and then come back or has left. */
static bool meets_end(const bwi_strip_layout *layout, int64_t toward, int64_t back)
{
    return toward != 0 && (back != 0 || layout->instance->leaves);
}

static double count_events(const bwi_strip_layout *layout)
{
    const bwi_board_instance *instance = layout->instance;
    const int edges = meets_end(layout, layout->span.x_min, layout->span.x_max) +
                      meets_end(layout, layout->span.x_max, layout->span.x_min) +
                      (int)FLINT_MIN(instance->walls.count, 2);
    return 2 * (rows_of(layout, &instance->blocked) + edges * layout->rows +
                (layout->has_source ? rows_of(layout, &instance->starts) : 0) +
                (instance->sums_ends ? rows_of(layout, &instance->ends) : 0));
}

bwi_strip_layout bwi_strip_layout_of(const bwi_board_instance *instance)
{
    if (bwi_instance_is_empty(instance))
        return (bwi_strip_layout){.obstacle = "there is no start, or no end"};
    if (bwi_question_draws_legal(instance->question))
        return (bwi_strip_layout){.obstacle = "the chances depend on the square"};
    if (instance->question->has_long_ranges && instance->question->has_slides)
        return (bwi_strip_layout){.obstacle = "there are both slides and long ranges"};
    const bw_rectangle box = bwi_instance_path_box(instance);
    const bw_rectangle room = bwi_instance_room(instance, box);
    const bwi_strip_layout along_x = layout_along(instance, box, room, false);
    const bwi_strip_layout along_y = layout_along(instance, box, room, true);
    bwi_strip_layout best = along_y.states < along_x.states ? along_y : along_x;
    if (isinf(best.states))
        return (bwi_strip_layout){.obstacle = "neither side is short enough for these moves"};
    best.events = count_events(&best);
    best.open_seconds = (best.events + 1) * EVENT_SECONDS +
                        fmin(best.events + 1, (double)best.ticks) * best.rows * PATTERN_ROW_SECONDS;
    return best;
}

/* ---- The stretches ---- */

typedef struct {
    bwi_i128 tick; /* from the first */
    uint32_t row;
    uint8_t flag;
} event;

typedef struct {
    const bwi_strip_layout *layout;
    event *events;
    size_t count;
} event_list;

/* Further than any tick of a square, whatever the clock. */
#define ENDLESS ((bwi_i128)1 << 90)

/* Flags the squares from x = low to high, each for the |p| ticks from its own. */
static void add_interval(event_list *list, int64_t y, bwi_i128 low, bwi_i128 high, uint8_t flag)
{
    const bwi_strip_layout *layout = list->layout;
    const bwi_i128 p = layout->clock.x;
    const bwi_i128 offset = (bwi_i128)layout->clock.y * y - layout->first_tick;
    const bwi_i128 from = bwi_wide_max(0, offset + p * (p > 0 ? low : high));
    const bwi_i128 to = offset + p * (p > 0 ? high : low) + bwi_wide_abs(p);
    const uint32_t row = (uint32_t)(y - layout->box.y_min);
    if (from >= to || from >= layout->ticks)
        return;
    list->events[list->count++] = (event){from, row, flag};
    if (to < layout->ticks)
        list->events[list->count++] = (event){to, row, flag};
}

/* No path that counts is on the board outside the box. So blocked squares that reach an end of the
 * box may as well go on, and a row that is blocked throughout makes no stretch. */
static void add_rectangle(event_list *list, bw_rectangle r, uint8_t flag)
{
    const bw_rectangle box = list->layout->box;
    r = bwi_rectangle_intersect(r, box);
    const bool goes_on = flag != BWI_START && flag != BWI_END;
    const bwi_i128 low = goes_on && r.x_min == box.x_min ? -ENDLESS : r.x_min;
    const bwi_i128 high = goes_on && r.x_max == box.x_max ? ENDLESS : r.x_max;
    for (int64_t y = r.y_min; y <= r.y_max && r.x_min <= r.x_max; y++)
        add_interval(list, y, low, high, flag);
}

static void list_events(event_list *list)
{
    const bwi_strip_layout *layout = list->layout;
    const bwi_board_instance *instance = layout->instance;
    for (size_t i = 0; i < instance->blocked.count; i++)
        add_rectangle(list, oriented(layout, instance->blocked.rectangles[i]), BWI_BLOCKED);
    for (size_t i = 0; i < instance->starts.count && layout->has_source; i++)
        add_rectangle(list, oriented(layout, instance->starts.rectangles[i]), BWI_START);
    for (size_t i = 0; i < instance->ends.count && instance->sums_ends; i++)
        add_rectangle(list, oriented(layout, instance->ends.rectangles[i]), BWI_END);
    bwi_wall walls[BWI_MAX_WALLS];
    for (size_t i = 0; i < instance->walls.count; i++) {
        const bwi_vector normal =
            bwi_strip_oriented(layout, bwi_wall_normal(instance->walls.at + i));
        walls[i] = (bwi_wall){{{normal.x, normal.y}}, instance->walls.at[i].bound};
    }
    for (int64_t y = layout->box.y_min; y <= layout->box.y_max; y++) {
        if (meets_end(layout, layout->span.x_min, layout->span.x_max))
            add_interval(list, y, -ENDLESS, (bwi_i128)layout->board.x_min - 1, BWI_OFF_BOARD);
        if (meets_end(layout, layout->span.x_max, layout->span.x_min))
            add_interval(list, y, (bwi_i128)layout->board.x_max + 1, ENDLESS, BWI_OFF_BOARD);
        bw_rectangle behind[2];
        bwi_walls_row_ends(behind, (bwi_walls){walls, instance->walls.count}, layout->box, y);
        add_rectangle(list, behind[0], BWI_BEHIND_WALL);
        add_rectangle(list, behind[1], BWI_BEHIND_WALL);
    }
}

static int compare_events(const void *a, const void *b)
{
    return BWI_COMPARE(((const event *)a)->tick, ((const event *)b)->tick);
}

/* Keeps only what the graph tells apart, so that more stretches share a matrix. */
static uint8_t simplified(uint8_t flags, const bwi_board_instance *instance)
{
    if ((flags & BWI_OFF_BOARD) != 0 && instance->leaves)
        return BWI_OFF_BOARD;
    if ((flags & ~(BWI_START | BWI_END)) == 0)
        return flags;
    return BWI_BLOCKED | (instance->free_start ? flags & BWI_START : 0);
}

/* The number of the pattern that is written after the last. It is kept if it is new. */
static size_t number_pattern(bwi_strip *strip, bwi_vertex_index *index)
{
    const uint8_t *pattern = strip->patterns + strip->pattern_count * strip->rows;
    uint64_t hash = 0;
    for (size_t row = 0; row < strip->rows; row++)
        hash = hash * 31 + pattern[row];
    for (int64_t collisions = 0;; collisions++) {
        const size_t number =
            bwi_vertex_index_number(index, (bwi_vertex){(int64_t)hash, collisions});
        if (number == strip->pattern_count)
            return strip->pattern_count++;
        if (memcmp(strip->patterns + number * strip->rows, pattern, strip->rows) == 0)
            return number;
    }
}

/* There is at least one stretch, even of no ticks. */
static bw_status make_stretches(bwi_strip *strip, const event_list *list, bw_context *context)
{
    const bwi_board_instance *instance = strip->layout.instance;
    BWI_FREED uint8_t *flags = bwi_new(strip->rows, 1);
    BWI_LOCAL(bwi_vertex_index, index, NULL, 1);
    bwi_job job = bwi_job_of(context, "finding the strip's stretches");
    size_t capacity = 0;
    size_t next = 0;
    for (bwi_i128 tick = 0; tick < strip->layout.ticks || strip->stretch_count == 0;) {
        for (; next < list->count && list->events[next].tick == tick; next++)
            flags[list->events[next].row] ^= list->events[next].flag;
        strip->patterns =
            bwi_reserve(strip->patterns, &capacity, strip->pattern_count + 1, strip->rows);
        for (size_t row = 0; row < strip->rows; row++)
            strip->patterns[strip->pattern_count * strip->rows + row] =
                simplified(flags[row], instance);
        const size_t matrix = number_pattern(strip, &index);
        if (strip->stretch_count == 0 ||
            strip->stretches[strip->stretch_count - 1].matrix != matrix)
            strip->stretches[strip->stretch_count++].matrix = matrix;
        bwi_stretch *stretch = &strip->stretches[strip->stretch_count - 1];
        const bwi_i128 until = next < list->count ? list->events[next].tick : strip->layout.ticks;
        stretch->steps += (bwi_u128)(until - tick);
        if (stretch->steps > strip->stretches[strip->longest].steps)
            strip->longest = strip->stretch_count - 1;
        tick = until;
        BWI_TRY(bwi_job_advance(&job, strip->layout.rows * PATTERN_ROW_SECONDS,
                                (double)next / (double)(list->count + 1)));
    }
    return BW_OK;
}

static void add_steps(bwi_strip *strip, bw_rectangle steps, uint32_t weight)
{
    const bw_rectangle r = oriented(&strip->layout, steps);
    for (int64_t dx = r.x_min; dx <= r.x_max; dx++)
        for (int64_t dy = r.y_min; dy <= r.y_max; dy++)
            strip->steps[strip->step_count++] = (bwi_move){dx, dy, BWI_STEP, weight};
}

static void group_moves(bwi_strip *strip)
{
    const bwi_strip_layout *layout = &strip->layout;
    const bw_question *question = layout->instance->question;
    size_t capacity = 0;
    bwi_slide_line line;
    strip->steps = bwi_new((size_t)bwi_question_choices(question), sizeof *strip->steps);
    for (size_t i = 0; i < question->range_count && question->has_long_ranges; i++)
        add_steps(strip, question->ranges[i].steps, question->ranges[i].weight);
    for (size_t i = 0; i < question->move_count && !question->has_long_ranges; i++) {
        const bwi_move move = question->moves[i];
        if (find_line(&line, layout, i))
            BWI_APPEND(strip->lines, strip->line_count, capacity) = line;
        else if (!is_on_line(layout, i))
            add_steps(strip, bwi_square(move.dx, move.dy), move.weight);
    }
}

bw_status bwi_strip_open(bwi_strip **strip, const bwi_strip_layout *layout, bw_context *context)
{
    const double stretches = fmin(layout->events, (double)layout->ticks) + 1;
    const double bytes =
        2 * layout->events * sizeof(event) +
        bwi_question_choices(layout->instance->question) * sizeof(bwi_move) +
        stretches * (sizeof(bwi_stretch) + 4 * sizeof(bwi_vertex) + 2 * layout->rows);
    BWI_TRY(bwi_admit(context, (bwi_cost){layout->open_seconds, bytes}, "the strip"));
    bwi_strip *made = *strip = bwi_new(1, sizeof *made);
    made->layout = *layout;
    made->rows = (size_t)layout->rows;
    made->stretches = bwi_new((size_t)stretches, sizeof *made->stretches);
    group_moves(made);
    BWI_FREED event *events = bwi_new((size_t)layout->events, sizeof *events);
    event_list list = {layout, events, 0};
    list_events(&list);
    qsort(events, list.count, sizeof *events, compare_events);
    BWI_TRY(make_stretches(made, &list, context));
    const double short_ticks =
        (double)((bwi_u128)layout->ticks - made->stretches[made->longest].steps);
    const double at_each_end = fabs((double)layout->clock.y) * layout->rows + layout->longest_rise;
    made->stages = short_ticks + 1;
    made->is_one_system = short_ticks <= MOST_UNROLLED_TICKS + 2 * at_each_end &&
                          made->stages * layout->edges <= MOST_EDGES;
    return BW_OK;
}

void bwi_strip_free(bwi_strip *strip)
{
    if (strip == NULL)
        return;
    bwi_free(strip->steps);
    bwi_free(strip->lines);
    bwi_free(strip->patterns);
    bwi_free(strip->stretches);
    bwi_free(strip);
}
