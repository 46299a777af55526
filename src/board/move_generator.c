#include "board/moves.h"

#include <flint/ulong_extras.h>

/* One move of the question, with the multiples of it that a slide adds. */
struct bwi_ray {
    bwi_vector step, leg; /* as the search applies them */
    bool is_lame;
    uint64_t longest; /* the most multiples */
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
        .is_lame = move.kind == BWI_LAME_STEP,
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

void bwi_move_generator_init(bwi_move_generator *generator, const bwi_board_instance *instance,
                             bwi_heading heading)
{
    const bw_question *question = instance->question;
    *generator = (bwi_move_generator){
        .instance = instance,
        .window = instance->board,
        .onto_blocked = heading.backward && instance->free_start,
        .rays = bwi_new(question->move_count, sizeof(bwi_ray)),
        .has_only_steps = true,
        .landings = bwi_new(question->move_count, sizeof(bwi_vector)),
        .capacity = question->move_count,
    };
    bwi_ray *rays = generator->rays;
    for (size_t i = 0; i < question->move_count; i++) {
        rays[i] = make_ray(bwi_instance_periods(instance), heading, question->moves[i]);
        generator->has_only_steps &= question->moves[i].kind == BWI_STEP;
    }
    /* Steps alone are all different already. */
    if (question->has_slides)
        qsort(rays, question->move_count, sizeof *rays, compare_directions);
    for (size_t i = 0; i < question->move_count; i++) {
        const bool has_rival =
            question->has_slides && i > 0 && compare_directions(&rays[i - 1], &rays[i]) == 0;
        rays[i].first_rival = has_rival ? rays[i - 1].first_rival : i;
    }
}

void bwi_move_generator_clear(bwi_move_generator *generator)
{
    bwi_free(generator->rays);
    bwi_free(generator->landings);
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

/* A slide cannot come back along an axis that does not wrap. Its first landing outside stands for
 * the others, since it could slide on to them. */
static bool has_left_window(const bwi_move_generator *generator, bwi_vector at)
{
    const bw_rectangle window = generator->window;
    if (bwi_rectangle_contains(window, at.x, at.y))
        return false;
    const bwi_vector periods = bwi_instance_periods(generator->instance);
    return (periods.x == 0 && (at.x < window.x_min || at.x > window.x_max)) ||
           (periods.y == 0 && (at.y < window.y_min || at.y > window.y_max));
}

static bool follow(bwi_move_generator *generator, size_t index, bwi_vector at, size_t most)
{
    bwi_ray *ray = &generator->rays[index];
    ray->reached = 0;
    const bwi_board_instance *instance = generator->instance;
    bwi_vector leg;
    if (ray->is_lame && bwi_instance_step(&leg, instance, at, ray->leg, 1) &&
        bwi_instance_blocks(instance, leg))
        return true;
    for (bool blocked = false; !blocked && ray->reached < ray->longest;) {
        if (!bwi_instance_step(&at, instance, at, ray->step, 1)) {
            generator->exits++;
            break;
        }
        blocked = bwi_instance_blocks(instance, at);
        if (blocked && !generator->onto_blocked)
            break;
        ray->reached++;
        if (ray->first_rival < index && is_offered(generator->rays, index, ray->reached))
            continue;
        if (generator->count == most)
            return false;
        BWI_APPEND(generator->landings, generator->count, generator->capacity) = at;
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
        else if (generator->onto_blocked || !bwi_instance_blocks(instance, at))
            landings[count++] = at;
    }
    generator->count = count;
}

bool bwi_move_generator_list(bwi_move_generator *generator, bwi_vector from, size_t most)
{
    const size_t moves = generator->instance->question->move_count;
    generator->count = 0;
    generator->exits = 0;
    if (generator->has_only_steps) {
        list_steps(generator, from, moves);
        return generator->count <= most;
    }
    for (size_t i = 0; i < moves; i++)
        if (!follow(generator, i, from, most))
            return false;
    return true;
}
