/* Depth-first search from each start, remembering how many ways go on from each square. */
#include <stdlib.h>

#include "tests/paths/puzzle.h"

enum { RADIUS = 150, SIDE = 2 * RADIUS + 1, LARGEST_WEIGHT = 40 };

typedef struct {
    const puzzle *asked;
    int64_t weight_x, weight_y; /* a direction that every move advances in */
    mpz_ptr *onward;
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
                    advances = asked->moves[i].dx * *weight_x + asked->moves[i].dy * *weight_y > 0;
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

static bool is_on_board(const puzzle *asked, int64_t x, int64_t y)
{
    if (asked->board == DEFAULT_BOARD || asked->board == FINITE_BOARD)
        return x >= 0 && y >= 0 && x < width_of(asked) && y < height_of(asked);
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
           (asked->rules & BW_BELOW_DIAGONAL && y > x) ||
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

/* Whether a move can go by dx, dy, to a square that is free. */
static bool offers(const puzzle *asked, plain_move move, int64_t x, int64_t y, int64_t dx,
                   int64_t dy)
{
    for (int64_t times = 1; is_free(asked, x + times * move.dx, y + times * move.dy); times++) {
        if (times * move.dx == dx && times * move.dy == dy)
            return true;
        if (!move.slides)
            break;
    }
    return false;
}

static bool is_offered_earlier(const puzzle *asked, size_t move, int64_t x, int64_t y, int64_t dx,
                               int64_t dy)
{
    for (size_t i = 0; i < move; i++)
        if (offers(asked, asked->moves[i], x, y, dx, dy))
            return true;
    return false;
}

static bool repeats_a_move(const puzzle *asked, size_t move)
{
    for (size_t i = 0; i < move; i++)
        if (asked->moves[i].dx == asked->moves[move].dx &&
            asked->moves[i].dy == asked->moves[move].dy)
            return true;
    return false;
}

static void add_onward(mpz_t sum, search *job, int64_t x, int64_t y);

static void add_moves(mpz_t sum, search *job, int64_t x, int64_t y)
{
    const puzzle *asked = job->asked;
    for (size_t i = 0; i < asked->move_count; i++) {
        const plain_move move = asked->moves[i];
        int64_t next_x = x + move.dx;
        int64_t next_y = y + move.dy;
        wrap(asked, &next_x, &next_y);
        if (asked->leaves && !is_on_board(asked, next_x, next_y) && !repeats_a_move(asked, i))
            mpz_add_ui(sum, sum, 1);
        for (int64_t dx = move.dx, dy = move.dy; is_free(asked, x + dx, y + dy);
             dx += move.dx, dy += move.dy) {
            if (!is_offered_earlier(asked, i, x, y, dx, dy))
                add_onward(sum, job, x + dx, y + dy);
            if (!move.slides)
                break;
        }
    }
}

static void add_onward(mpz_t sum, search *job, int64_t x, int64_t y)
{
    const puzzle *asked = job->asked;
    wrap(asked, &x, &y);
    if (!asked->leaves && (x - asked->n) * job->weight_x + (y - asked->m) * job->weight_y > 0)
        return;
    if (llabs(x) > RADIUS || llabs(y) > RADIUS)
        return;
    const size_t index = (size_t)((y + RADIUS) * SIDE + x + RADIUS);
    if (job->onward[index] == NULL) {
        job->onward[index] = malloc(sizeof(mpz_t));
        job->seen[job->seen_count++] = index;
        mpz_init_set_ui(job->onward[index], !asked->leaves && x == asked->n && y == asked->m);
        add_moves(job->onward[index], job, x, y);
    }
    mpz_add(sum, sum, job->onward[index]);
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

void puzzle_count(mpz_t count, const puzzle *asked)
{
    enum { FIRST_START = -4, LAST_START = 24 };
    static mpz_ptr onward[SIDE * SIDE];
    static size_t seen[SIDE * SIDE];
    mpz_set_ui(count, 0);
    if (!asked->leaves &&
        (!is_on_board(asked, asked->n, asked->m) || puzzle_blocks(asked, asked->n, asked->m)))
        return;
    search job = {.asked = asked, .onward = onward, .seen = seen};
    (void)find_direction(&job.weight_x, &job.weight_y, asked);
    for (int64_t y = FIRST_START; y <= LAST_START; y++)
        for (int64_t x = FIRST_START; x <= LAST_START; x++)
            if (is_start(asked, x, y))
                add_onward(count, &job, x, y);
    for (size_t i = 0; i < job.seen_count; i++) {
        mpz_clear(onward[seen[i]]);
        free(onward[seen[i]]);
        onward[seen[i]] = NULL;
    }
}
