#include "board/moves.h"

#include "base/machine.h"

#include <flint/ulong_extras.h>

/* ---- Ranges ---- */

/* Each whole turn lands on every square once. The rest, moved to start within the first turn, are
 * below two periods, and so differ by 0, 1 or 2 periods from a step between two squares. */
bwi_unwrapped bwi_unwrap(bwi_interval steps, int64_t period)
{
    if (period == 0)
        return (bwi_unwrapped){1, {{steps, 1}}};
    const bwi_interval across = {1 - period, period - 1};
    const uint64_t turns = bwi_interval_length(steps) / (uint64_t)period;
    const uint64_t rest = bwi_interval_length(steps) % (uint64_t)period;
    bwi_unwrapped side = {turns > 0, {{across, turns}}};
    for (bwi_i128 low = bwi_floor_mod(steps.low, period); low + rest > across.low && rest > 0;
         low -= period) {
        side.runs[side.count].steps = bwi_overlap(across, (bwi_interval){low, low + rest - 1});
        side.runs[side.count++].times = 1;
    }
    return side;
}

static bwi_unwrapped side_of(bwi_interval steps, int64_t period, bool is_folded, bool backward)
{
    if (is_folded)
        return (bwi_unwrapped){1, {{{0, 0}, bwi_interval_length(steps)}}};
    return bwi_unwrap(backward ? (bwi_interval){-steps.high, -steps.low} : steps, period);
}

/* ---- Rays ---- */

/* One move of the question, with the multiples of it that a slide adds. */
struct bwi_ray {
    bwi_move move;
    bwi_vector step, leg; /* as the search applies them */
    uint64_t longest;     /* the most multiples */
    /* The true displacement is `unit` times `direction`, whose parts are coprime. Rays of one
     * direction can offer the same displacement. They stand together, from `first_rival`. */
    bwi_vector direction;
    uint64_t unit;
    size_t first_rival;
    uint64_t reached; /* multiples, from the square in hand */
};

static bwi_vector folded(bwi_heading heading, int64_t dx, int64_t dy)
{
    return (bwi_vector){heading.fold_x ? 0 : dx, heading.fold_y ? 0 : dy};
}

/* The least n >= 1 for which n offsets come back, along one axis. */
static uint64_t turn(int64_t offset, int64_t side)
{
    if (offset == 0)
        return 1;
    return side == 0 ? BWI_UNLIMITED : (uint64_t)side / n_gcd((ulong)side, bwi_magnitude(offset));
}

static uint64_t longest_slide(bwi_vector periods, bwi_vector step)
{
    const uint64_t x = turn(step.x, periods.x);
    const uint64_t y = turn(step.y, periods.y);
    uint64_t both = 0;
    if (x == BWI_UNLIMITED || y == BWI_UNLIMITED ||
        __builtin_mul_overflow(x / n_gcd(x, y), y, &both))
        return BWI_UNLIMITED;
    return both - 1;
}

static bwi_ray make_ray(bwi_vector periods, bwi_heading heading, bwi_move move)
{
    const int64_t back_x = heading.backward ? move.dx : 0;
    const int64_t back_y = heading.backward ? move.dy : 0;
    const int64_t sign = heading.backward ? -1 : 1;
    bwi_ray ray = {
        .step = folded(heading, sign * move.dx, sign * move.dy),
        .leg = folded(heading, move.dx / 2 - back_x, move.dy / 2 - back_y),
        .move = move,
        .direction = bwi_primitive(bwi_move_vector(move)),
        .unit = (uint64_t)bwi_vector_gcd(bwi_move_vector(move)),
    };
    ray.longest = move.kind == BWI_SLIDE ? longest_slide(periods, ray.step) : 1;
    return ray;
}

static int compare_directions(const void *a, const void *b)
{
    return bwi_vector_compare(((const bwi_ray *)a)->direction, ((const bwi_ray *)b)->direction);
}

static void init_weighed(bwi_move_generator *generator, bwi_heading heading)
{
    const bw_question *question = generator->instance->question;
    const bwi_vector periods = bwi_instance_periods(generator->instance);
    generator->weights =
        question->weights == NULL ? bwi_weights_new() : bwi_weights_copy(question->weights);
    generator->exit_weights =
        bwi_new(question->move_count + question->range_count, sizeof(uint32_t));
    fmpq_init(generator->legal);
    generator->sides = bwi_new(question->range_count, sizeof *generator->sides);
    for (size_t i = 0; i < question->range_count; i++)
        for (int is_y = 0; is_y < 2; is_y++)
            generator->sides[i][is_y] =
                side_of(bwi_range_on(BWI_AXES[is_y], question->ranges[i].steps),
                        is_y ? periods.y : periods.x, is_y ? heading.fold_y : heading.fold_x,
                        heading.backward);
}

void bwi_move_generator_init(bwi_move_generator *generator, const bwi_board_instance *instance,
                             bwi_heading heading)
{
    const bw_question *question = instance->question;
    *generator = (bwi_move_generator){
        .instance = instance,
        .window = instance->board,
        .onto_blocked = heading.backward && instance->free_start,
        .rays = bwi_new(question->move_count, sizeof(bwi_ray)),
        .has_only_steps = !bwi_moves_are_weighed(question),
        .landings = bwi_new(question->move_count, sizeof(bwi_vector)),
        .capacity = question->move_count,
    };
    bwi_ray *rays = generator->rays;
    if (bwi_moves_are_weighed(question))
        init_weighed(generator, heading);
    for (const bwi_move *m = question->moves; m < question->moves + question->move_count; m++) {
        if (m->kind != BWI_STEP || !bwi_moves_have_ranges(question))
            rays[generator->ray_count++] = make_ray(bwi_instance_periods(instance), heading, *m);
        generator->has_only_steps &= m->kind == BWI_STEP;
    }
    /* Steps alone are all different already. */
    if (question->has_slides)
        qsort(rays, generator->ray_count, sizeof *rays, compare_directions);
    for (size_t i = 0; i < generator->ray_count; i++) {
        const bool has_rival =
            question->has_slides && i > 0 && compare_directions(&rays[i - 1], &rays[i]) == 0;
        rays[i].first_rival = has_rival ? rays[i - 1].first_rival : i;
    }
}

void bwi_move_generator_clear(bwi_move_generator *generator)
{
    bwi_square_map_clear(&generator->map);
    bwi_free(generator->rays);
    bwi_free(generator->landings);
    if (generator->weights == NULL)
        return;
    bwi_free(generator->sides);
    bwi_weights_release(generator->weights);
    bwi_free(generator->landing_weights);
    bwi_free(generator->exit_weights);
    fmpq_clear(generator->legal);
}

BWI_INLINE bool is_blocked(const bwi_move_generator *generator, bwi_vector at)
{
    const bwi_square_map *map = &generator->map;
    return map->bits != NULL && bwi_rectangle_contains(map->window, at.x, at.y)
               ? bwi_square_map_blocks(map, (size_t)(at.x - map->window.x_min),
                                       (size_t)(at.y - map->window.y_min))
               : bwi_instance_blocks(generator->instance, at);
}

static void add_landing(bwi_move_generator *generator, bwi_vector at, uint32_t weight)
{
    size_t count = generator->count;
    BWI_APPEND(generator->landing_weights, count, generator->weight_capacity) = weight;
    BWI_APPEND(generator->landings, generator->count, generator->capacity) = at;
}

/* Whether an earlier ray has given this displacement. Comparing multiples of the two units through
 * their common divisor keeps the products below 2^64, or past any `reached`. */
static bool is_offered(const bwi_ray *rays, size_t index, uint64_t multiple)
{
    for (size_t i = rays[index].first_rival; i < index; i++) {
        const uint64_t common = n_gcd(rays[i].unit, rays[index].unit);
        const uint64_t divisor = rays[i].unit / common;
        uint64_t theirs = 0;
        if (multiple % divisor == 0 &&
            !__builtin_mul_overflow(multiple / divisor, rays[index].unit / common, &theirs) &&
            theirs <= rays[i].reached)
            return true;
    }
    return false;
}

static bool is_in_a_range(const bw_question *question, const bwi_ray *ray)
{
    bwi_vector step;
    return question->range_count > 0 &&
           !__builtin_mul_overflow(ray->move.dx, ray->reached, &step.x) &&
           !__builtin_mul_overflow(ray->move.dy, ray->reached, &step.y) &&
           bwi_question_ranges_hold(question, step);
}

/* A slide cannot come back along an axis that does not wrap. Its first landing outside stands for
 * the others, since it could slide on to them. But chances depend on them all. */
BWI_INLINE bool has_left_window(const bwi_move_generator *generator, bwi_vector at)
{
    const bw_rectangle window = generator->window;
    if (bwi_rectangle_contains(window, at.x, at.y) ||
        bwi_question_draws_legal(generator->instance->question))
        return false;
    const bwi_vector periods = bwi_instance_periods(generator->instance);
    return (periods.x == 0 && (at.x < window.x_min || at.x > window.x_max)) ||
           (periods.y == 0 && (at.y < window.y_min || at.y > window.y_max));
}

/* It is compiled twice, so that plain moves pay nothing for weights. */
BWI_INLINE bool follow(bwi_move_generator *generator, size_t index, bwi_vector at, size_t most,
                       bool is_weighed)
{
    bwi_ray *ray = &generator->rays[index];
    ray->reached = 0;
    const bwi_board_instance *instance = generator->instance;
    bwi_vector leg;
    if (ray->move.kind == BWI_LAME_STEP && bwi_instance_step(&leg, instance, at, ray->leg, 1) &&
        is_blocked(generator, leg))
        return true;
    for (bool blocked = false; !blocked && ray->reached < ray->longest;) {
        if (!bwi_instance_step(&at, instance, at, ray->step, 1)) {
            if (is_weighed)
                generator->exit_weights[generator->exits] = ray->move.weight;
            generator->exits++;
            break;
        }
        blocked = is_blocked(generator, at);
        if (blocked && !generator->onto_blocked)
            break;
        if (ray->reached++ == most && is_weighed) /* ranges may hold all its multiples */
            return false;
        if (ray->first_rival < index && is_offered(generator->rays, index, ray->reached))
            continue;
        if (generator->count == most)
            return false;
        if (!is_weighed)
            BWI_APPEND(generator->landings, generator->count, generator->capacity) = at;
        else if (!is_in_a_range(instance->question, ray))
            add_landing(generator, at, ray->move.weight);
        if (ray->longest == 1 || has_left_window(generator, at))
            break;
    }
    return true;
}

/* As `follow`, but quicker, since no step has a leg, a rival or a multiple. */
static void list_steps(bwi_move_generator *generator, bwi_vector from, size_t moves)
{
    const bwi_board_instance *instance = generator->instance;
    bwi_vector *restrict landings = generator->landings;
    size_t count = 0;
    for (size_t i = 0; i < moves; i++) {
        bwi_vector at;
        if (!bwi_instance_step(&at, instance, from, generator->rays[i].step, 1))
            generator->exits++;
        else if (generator->onto_blocked || !is_blocked(generator, at))
            landings[count++] = at;
    }
    generator->count = count;
}

/* ---- The landings of a range, as rectangles ---- */

static bool add_squares(bwi_move_generator *generator, bw_rectangle squares, uint32_t weight,
                        size_t most)
{
    const bwi_board_instance *instance = generator->instance;
    const bwi_walls walls = generator->onto_blocked ? (bwi_walls){0} : instance->walls;
    BWI_SCOPED(bwi_region_clear) bwi_region pieces = {0};
    if (generator->onto_blocked)
        bwi_region_add(&pieces, squares);
    else
        (void)bwi_instance_free_part(&pieces, instance, squares);
    for (size_t i = 0; i < pieces.count; i++) {
        const bw_rectangle r = pieces.rectangles[i];
        if (bwi_walls_area(walls, r) > 2 * (double)most)
            return false;
        for (int64_t y = r.y_min; y <= r.y_max; y++) {
            const bw_rectangle row = bwi_walls_row(walls, r, y);
            for (int64_t x = row.x_min; x <= row.x_max; x++) {
                if (generator->count == most)
                    return false;
                add_landing(generator, (bwi_vector){x, y}, weight);
            }
        }
    }
    return true;
}

static bwi_interval landings_along(bwi_interval steps, int64_t from, int64_t low, int64_t high)
{
    return bwi_overlap((bwi_interval){from + steps.low, from + steps.high},
                       (bwi_interval){low, high});
}

/* Takes the steps of a range that land on the board from those that are `left`. */
static bool add_runs(bwi_move_generator *generator, fmpz_t left, size_t index, size_t across,
                     size_t upward, bwi_vector from, size_t most)
{
    const bwi_board_instance *instance = generator->instance;
    const bwi_unwrapped *sides = generator->sides[index];
    const bw_rectangle board = instance->board;
    const bw_rectangle squares = bwi_rectangle_with_sides(
        landings_along(sides[0].runs[across].steps, from.x, board.x_min, board.x_max),
        landings_along(sides[1].runs[upward].steps, from.y, board.y_min, board.y_max));
    if (bwi_rectangle_is_empty(squares))
        return true;
    BWI_TEMPORARY(fmpz, times);
    BWI_TEMPORARY(fmpq, weight);
    BWI_TEMPORARY(fmpq, area);
    fmpz_set_ui(times, sides[0].runs[across].times);
    fmpz_mul_ui(times, times, sides[1].runs[upward].times);
    fmpq_mul_fmpz(weight, generator->weights->values + instance->question->ranges[index].weight,
                  times);
    bwi_rectangle_size(fmpq_numref(area), squares);
    fmpz_submul(left, times, fmpq_numref(area));
    if (bwi_question_draws_legal(instance->question)) {
        fmpq_zero(area);
        bwi_instance_add_free_area(fmpq_numref(area), instance, squares);
        fmpq_addmul(generator->legal, area, weight);
    }
    const bw_rectangle listed = bwi_rectangle_intersect(squares, generator->window);
    generator->has_left_out |= memcmp(&listed, &squares, sizeof squares) != 0;
    return bwi_rectangle_is_empty(listed) ||
           add_squares(generator, listed, bwi_weights_number(generator->weights, weight), most);
}

static bool add_range(bwi_move_generator *generator, size_t index, bwi_vector from, size_t most)
{
    const bwi_step_range range = generator->instance->question->ranges[index];
    BWI_TEMPORARY(fmpq, left);
    bwi_rectangle_size(fmpq_numref(left), range.steps);
    for (size_t i = 0; i < generator->sides[index][0].count; i++)
        for (size_t j = 0; j < generator->sides[index][1].count; j++)
            if (!add_runs(generator, fmpq_numref(left), index, i, j, from, most))
                return false;
    if (generator->instance->leaves && !fmpq_is_zero(left)) {
        fmpq_mul(left, left, generator->weights->values + range.weight);
        generator->exit_weights[generator->exits++] = bwi_weights_number(generator->weights, left);
    }
    return true;
}

__attribute__((noinline)) static bool list_weighed(bwi_move_generator *generator, bwi_vector from,
                                                   size_t most)
{
    for (size_t i = 0; i < generator->ray_count; i++)
        if (!follow(generator, i, from, most, true))
            return false;
    const bw_question *question = generator->instance->question;
    if (bwi_question_draws_legal(question)) {
        fmpq_set_si(generator->legal, 0, 1);
        for (size_t i = 0; i < generator->count; i++)
            fmpq_add(generator->legal, generator->legal,
                     generator->weights->values + generator->landing_weights[i]);
    }
    for (size_t i = 0; i < question->range_count; i++)
        if (!add_range(generator, i, from, most))
            return false;
    return true;
}

bool bwi_move_generator_list(bwi_move_generator *generator, bwi_vector from, size_t most)
{
    const size_t moves = generator->ray_count;
    generator->count = 0;
    generator->exits = 0;
    if (generator->has_only_steps) {
        list_steps(generator, from, moves);
        return generator->count <= most;
    }
    if (generator->weights != NULL)
        return list_weighed(generator, from, most);
    for (size_t i = 0; i < moves; i++)
        if (!follow(generator, i, from, most, false))
            return false;
    return true;
}

void bwi_move_generator_weigh(fmpq_t weight, bwi_move_generator *generator, bwi_vector from)
{
    (void)bwi_move_generator_list(generator, from, SIZE_MAX);
    if (bwi_question_draws_legal(generator->instance->question)) {
        fmpq_set(weight, generator->legal);
        return;
    }
    fmpq_set_ui(weight, generator->weights == NULL ? generator->exits : 0, 1);
    for (uint32_t i = 0; i < generator->exits && generator->weights != NULL; i++)
        fmpq_add(weight, weight, generator->weights->values + generator->exit_weights[i]);
}
