/* Depth-first search from each start, remembering how many ways go on from each square. */
#include <stdlib.h>

#include "tests/paths/puzzle.h"

enum { RADIUS = 150, SIDE = 2 * RADIUS + 1, LARGEST_WEIGHT = 40, FURTHEST_END = 100 };

typedef struct {
    const puzzle *asked;
    int64_t weight_x, weight_y; /* a direction that every move advances in */
    int64_t highest;            /* that an end lies in it */
    mpq_ptr *onward;
    size_t *seen, seen_count;
} search;

static bool find_direction(int64_t *weight_x, int64_t *weight_y, const puzzle *asked)
{
    for (int64_t size = 1; size <= LARGEST_WEIGHT; size++)
        for (*weight_x = -size; *weight_x <= size; ++*weight_x)
            for (*weight_y = -size; *weight_y <= size; ++*weight_y) {
                bool advances = !(asked->rules & BW_WRAP_X && *weight_x != 0) &&
                                !(asked->rules & BW_WRAP_Y && *weight_y != 0);
                for (size_t i = 0; i < asked->move_count && advances; i++)
                    advances =
                        (asked->moves[i].dx + (*weight_x < 0 ? asked->shapes[i].wider : 0)) *
                                *weight_x +
                            (asked->moves[i].dy + (*weight_y < 0 ? asked->shapes[i].taller : 0)) *
                                *weight_y >
                        0;
                if (advances)
                    return true;
            }
    return false;
}

bool puzzle_has_cycle(const puzzle *asked)
{
    int64_t weight_x = 0;
    int64_t weight_y = 0;
    return !find_direction(&weight_x, &weight_y, asked);
}

static int64_t width_of(const puzzle *asked)
{
    return asked->board == DEFAULT_BOARD ? asked->n + 1 : asked->width;
}

static int64_t height_of(const puzzle *asked)
{
    return asked->board == DEFAULT_BOARD ? asked->m + 1 : asked->height;
}

static bool is_on_side(int64_t coordinate, int64_t side)
{
    return side == BW_SIDE_Z || (coordinate >= 0 && (side == BW_SIDE_N || coordinate < side));
}

static bool is_on_board(const puzzle *asked, int64_t x, int64_t y)
{
    if (asked->board == DEFAULT_BOARD || asked->board == FINITE_BOARD ||
        asked->board == MIXED_BOARD)
        return is_on_side(x, width_of(asked)) && is_on_side(y, height_of(asked));
    return asked->board == PLANE || (y >= 0 && (asked->board == HALF_PLANE || x >= 0));
}

static bool is_among(const bw_rectangle *rectangles, size_t count, int64_t x, int64_t y)
{
    for (const bw_rectangle *r = rectangles; r < rectangles + count; r++)
        if (r->x_min <= x && x <= r->x_max && r->y_min <= y && y <= r->y_max)
            return true;
    return false;
}

bool puzzle_blocks(const puzzle *asked, int64_t x, int64_t y)
{
    const int64_t across = llabs(x - asked->horse_x);
    const int64_t down = llabs(y - asked->horse_y);
    return (asked->has_horse && (across * down == 2 || across + down == 0)) ||
           (asked->rules & BW_BELOW_DIAGONAL && y > x) || breaks_any(&asked->walls, x, y) ||
           is_among(asked->blocks, asked->block_count, x, y);
}

static void wrap(const puzzle *asked, int64_t *x, int64_t *y)
{
    if (asked->rules & BW_WRAP_X)
        *x = (*x % width_of(asked) + width_of(asked)) % width_of(asked);
    if (asked->rules & BW_WRAP_Y)
        *y = (*y % height_of(asked) + height_of(asked)) % height_of(asked);
}

static bool is_free(const puzzle *asked, int64_t x, int64_t y)
{
    wrap(asked, &x, &y);
    return is_on_board(asked, x, y) && !puzzle_blocks(asked, x, y);
}

void puzzle_move_weight(mpq_t weight, const puzzle *asked, size_t move)
{
    const move_shape shape = asked->shapes[move];
    mpq_set_si(weight, shape.denominator == 0 ? 1 : shape.numerator,
               shape.denominator == 0 ? 1 : shape.denominator);
    mpq_canonicalize(weight);
}

static bool has_step(const puzzle *asked, size_t i, int64_t dx, int64_t dy)
{
    const plain_move move = asked->moves[i];
    return move.dx <= dx && dx <= move.dx + asked->shapes[i].wider && move.dy <= dy &&
           dy <= move.dy + asked->shapes[i].taller;
}

/* Whether a move can go by dx, dy. A slide needs its way to be free. */
static bool offers(const puzzle *asked, size_t i, int64_t x, int64_t y, int64_t dx, int64_t dy)
{
    const plain_move move = asked->moves[i];
    for (int64_t times = 1; move.slides && is_free(asked, x + times * move.dx, y + times * move.dy);
         times++)
        if (times * move.dx == dx && times * move.dy == dy)
            return true;
    return !move.slides && has_step(asked, i, dx, dy);
}

static bool is_offered_earlier(const puzzle *asked, size_t move, int64_t x, int64_t y, int64_t dx,
                               int64_t dy)
{
    for (size_t i = 0; i < move; i++)
        if (offers(asked, i, x, y, dx, dy))
            return true;
    return false;
}

static bool is_end(const puzzle *asked, int64_t x, int64_t y)
{
    if (asked->leaves || puzzle_blocks(asked, x, y))
        return false;
    if (asked->end_count == 0)
        return x == asked->n && y == asked->m;
    return llabs(x) <= FURTHEST_END && llabs(y) <= FURTHEST_END &&
           is_among(asked->ends, asked->end_count, x, y);
}

static void add_onward(mpq_t sum, search *job, int64_t x, int64_t y, uint64_t made);

/* Adds the ways that begin with one move, without its weight. Returns how many of its displacements
 * chance draws among. */
static unsigned long add_move(mpq_t sum, search *job, size_t i, int64_t x, int64_t y, uint64_t made)
{
    const puzzle *asked = job->asked;
    const plain_move move = asked->moves[i];
    unsigned long drawn = 0;
    for (int64_t dx = move.dx, dy = move.dy; move.slides && is_free(asked, x + dx, y + dy);
         dx += move.dx, dy += move.dy)
        if (!is_offered_earlier(asked, i, x, y, dx, dy)) {
            add_onward(sum, job, x + dx, y + dy, made + 1);
            drawn++;
        }
    for (int64_t dx = move.dx; !move.slides && dx <= move.dx + asked->shapes[i].wider; dx++)
        for (int64_t dy = move.dy; dy <= move.dy + asked->shapes[i].taller; dy++) {
            if (is_offered_earlier(asked, i, x, y, dx, dy))
                continue;
            int64_t next_x = x + dx;
            int64_t next_y = y + dy;
            wrap(asked, &next_x, &next_y);
            const bool stays = is_on_board(asked, next_x, next_y);
            const bool is_legal = stays && !puzzle_blocks(asked, next_x, next_y);
            if (is_legal)
                add_onward(sum, job, next_x, next_y, made + 1);
            else if (asked->leaves && !stays)
                mpz_add(mpq_numref(sum), mpq_numref(sum), mpq_denref(sum));
            drawn += is_legal || asked->rules & BW_RANDOM_ALL;
        }
    return drawn;
}

static void add_moves(mpq_t sum, search *job, int64_t x, int64_t y, uint64_t made)
{
    mpq_t all, total, part, weight;
    mpq_inits(all, total, part, weight, NULL);
    for (size_t i = 0; i < job->asked->move_count; i++) {
        puzzle_move_weight(weight, job->asked, i);
        mpq_set_ui(part, 0, 1);
        const unsigned long drawn = add_move(part, job, i, x, y, made);
        mpq_mul(part, part, weight);
        mpq_add(all, all, part);
        mpq_set_ui(part, drawn, 1);
        mpq_mul(part, part, weight);
        mpq_add(total, total, part);
    }
    if (job->asked->rules & (BW_RANDOM_ALL | BW_RANDOM_LEGAL) && mpq_sgn(total) != 0)
        mpq_div(all, all, total);
    mpq_add(sum, sum, all);
    mpq_clears(all, total, part, weight, NULL);
}

/* Walks are short, and are followed one by one. */
static void add_onward(mpq_t sum, search *job, int64_t x, int64_t y, uint64_t made)
{
    const puzzle *asked = job->asked;
    wrap(asked, &x, &y);
    if (asked->length > 0) {
        if (made < asked->length)
            add_moves(sum, job, x, y, made);
        else if (is_end(asked, x, y))
            mpz_add(mpq_numref(sum), mpq_numref(sum), mpq_denref(sum));
        return;
    }
    if (x * job->weight_x + y * job->weight_y > job->highest || llabs(x) > RADIUS ||
        llabs(y) > RADIUS)
        return;
    const size_t index = (size_t)((y + RADIUS) * SIDE + x + RADIUS);
    if (job->onward[index] == NULL) {
        job->onward[index] = malloc(sizeof(mpq_t));
        job->seen[job->seen_count++] = index;
        mpq_init(job->onward[index]);
        mpq_set_ui(job->onward[index], is_end(asked, x, y), 1);
        add_moves(job->onward[index], job, x, y, made);
    }
    mpq_add(sum, sum, job->onward[index]);
}

static int64_t toward(int64_t weight, int64_t low, int64_t high)
{
    const int64_t side = weight > 0 ? high : low;
    return weight * (side > FURTHEST_END    ? FURTHEST_END
                     : side < -FURTHEST_END ? -FURTHEST_END
                                            : side);
}

static int64_t find_highest(const search *job)
{
    const puzzle *asked = job->asked;
    int64_t highest =
        asked->leaves ? INT64_MAX : asked->n * job->weight_x + asked->m * job->weight_y;
    for (const bw_rectangle *r = asked->ends; r < asked->ends + asked->end_count; r++) {
        const int64_t own =
            toward(job->weight_x, r->x_min, r->x_max) + toward(job->weight_y, r->y_min, r->y_max);
        highest = own > highest ? own : highest;
    }
    return highest;
}

static bool is_start(const puzzle *asked, int64_t x, int64_t y)
{
    if (asked->rules & BW_FROM_ANY)
        return is_on_board(asked, x, y) && !puzzle_blocks(asked, x, y);
    const bool is_named = asked->start_count == 0
                              ? x == 0 && y == 0
                              : is_among(asked->starts, asked->start_count, x, y);
    return is_named && is_on_board(asked, x, y) &&
           (asked->rules & BW_FREE_START || !puzzle_blocks(asked, x, y));
}

void puzzle_weigh(mpq_t count, const puzzle *asked)
{
    enum { FIRST_START = -4, LAST_START = 24 };
    static mpq_ptr onward[SIDE * SIDE];
    static size_t seen[SIDE * SIDE];
    mpq_set_ui(count, 0, 1);
    unsigned long starts = 0;
    search job = {.asked = asked, .onward = onward, .seen = seen};
    (void)find_direction(&job.weight_x, &job.weight_y, asked);
    job.highest = find_highest(&job);
    for (int64_t y = FIRST_START; y <= LAST_START; y++)
        for (int64_t x = FIRST_START; x <= LAST_START; x++)
            if (is_start(asked, x, y)) {
                add_onward(count, &job, x, y, 0);
                starts++;
            }
    if (asked->rules & (BW_RANDOM_ALL | BW_RANDOM_LEGAL) && starts > 0)
        mpz_mul_ui(mpq_denref(count), mpq_denref(count), starts);
    mpq_canonicalize(count);
    for (size_t i = 0; i < job.seen_count; i++) {
        mpq_clear(onward[seen[i]]);
        free(onward[seen[i]]);
        onward[seen[i]] = NULL;
    }
}

void puzzle_count(mpz_t count, const puzzle *asked)
{
    mpq_t whole;
    mpq_init(whole);
    puzzle_weigh(whole, asked);
    mpz_swap(count, mpq_numref(whole));
    mpq_clear(whole);
}
