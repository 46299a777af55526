#include <stdlib.h>

#include "tests/walk/puzzle.h"

enum { MOST_LANDINGS = 8192, COMPARED_MULTIPLES = 100 };

typedef struct {
    int64_t x, y;
} square;

typedef struct {
    int count;
    square displacements[MOST_LANDINGS];
    const move *moves[MOST_LANDINGS];
    const move *in_hand;
} options;

static bool holds(const squares *set, square s)
{
    for (int i = 0; i < set->count; i++)
        if (set->items[i].x_min <= s.x && s.x <= set->items[i].x_max &&
            set->items[i].y_min <= s.y && s.y <= set->items[i].y_max)
            return true;
    return false;
}

static bool same(square a, square b)
{
    return a.x == b.x && a.y == b.y;
}

static square sides_of(const puzzle *p)
{
    if (p->width > 0)
        return (square){p->width, p->height};
    if (p->sides.at[0] != 0)
        return (square){p->sides.at[0], p->sides.at[1]};
    return (square){p->unbounded == BW_QUADRANT ? BW_SIDE_N : BW_SIDE_Z,
                    p->unbounded == BW_PLANE ? BW_SIDE_Z : BW_SIDE_N};
}

static bool on_side(int64_t coordinate, int64_t side)
{
    return side == BW_SIDE_Z || (coordinate >= 0 && (side == BW_SIDE_N || coordinate < side));
}

static bool on_board(const puzzle *p, square s)
{
    return on_side(s.x, sides_of(p).x) && on_side(s.y, sides_of(p).y);
}

static bool is_blocked(const puzzle *p, square s)
{
    return on_board(p, s) && (holds(&p->blocked, s) || breaks_any(&p->walls, s.x, s.y) ||
                              (p->rules & BW_BELOW_DIAGONAL && s.y > s.x));
}

bool oracle_is_blocked(const puzzle *p, int64_t x, int64_t y)
{
    return is_blocked(p, (square){x, y});
}

static square after(const puzzle *p, square from, int64_t dx, int64_t dy)
{
    const square sides = sides_of(p);
    square to = {from.x + dx, from.y + dy};
    if (p->rules & BW_WRAP_X)
        to.x = (to.x % sides.x + sides.x) % sides.x;
    if (p->rules & BW_WRAP_Y)
        to.y = (to.y % sides.y + sides.y) % sides.y;
    return to;
}

static void get_weight(mpq_t weight, const move *m)
{
    mpq_set_si(weight, m->denominator == 0 ? 1 : m->numerator,
               m->denominator == 0 ? 1 : (unsigned long)m->denominator);
    mpq_canonicalize(weight);
}

/* One move never offers a displacement twice. */
static void offer(options *legal, const puzzle *p, square from, int64_t dx, int64_t dy)
{
    for (int i = 0; i < legal->count && legal->moves[i] != legal->in_hand; i++)
        if (same(legal->displacements[i], (square){dx, dy}))
            return;
    if (legal->count == MOST_LANDINGS)
        abort();
    if (is_blocked(p, after(p, from, dx, dy)))
        return;
    legal->moves[legal->count] = legal->in_hand;
    legal->displacements[legal->count++] = (square){dx, dy};
}

static void offer_lame(options *legal, const puzzle *p, square from, move_kind kind)
{
    for (int64_t a = -1; a <= 1; a += 2)
        for (int64_t b = -1; b <= 1; b += 2) {
            if (kind == ELEPHANT && !is_blocked(p, after(p, from, a, b)))
                offer(legal, p, from, 2 * a, 2 * b);
            if (kind == HORSE && !is_blocked(p, after(p, from, a, 0)))
                offer(legal, p, from, 2 * a, b);
            if (kind == HORSE && !is_blocked(p, after(p, from, 0, b)))
                offer(legal, p, from, a, 2 * b);
        }
}

/* The legal displacements, those that leave the board among them. */
static void list_options(options *legal, const puzzle *p, square from)
{
    legal->count = 0;
    for (int i = 0; i < p->move_count; i++) {
        const move m = p->moves[i];
        legal->in_hand = &p->moves[i];
        for (int64_t x = 0; x <= m.more_x && m.kind == STEP; x++)
            for (int64_t y = 0; y <= m.more_y; y++)
                offer(legal, p, from, m.dx + x, m.dy + y);
        if (m.kind == HORSE || m.kind == ELEPHANT)
            offer_lame(legal, p, from, m.kind);
        for (int64_t n = 1; m.kind == SLIDE; n++) {
            const square to = after(p, from, n * m.dx, n * m.dy);
            if (!on_board(p, to) || is_blocked(p, to) || same(to, from))
                break;
            offer(legal, p, from, n * m.dx, n * m.dy);
        }
    }
}

static bool offers(const move *m, int64_t dx, int64_t dy)
{
    for (int64_t n = 1; m->kind == SLIDE && n <= COMPARED_MULTIPLES; n++)
        if (dx == n * m->dx && dy == n * m->dy)
            return true;
    if (m->kind == HORSE || m->kind == ELEPHANT)
        return dx * dx + dy * dy == (m->kind == HORSE ? 5 : 8);
    return m->kind == STEP && m->dx <= dx && dx <= m->dx + m->more_x && m->dy <= dy &&
           dy <= m->dy + m->more_y;
}

static bool share_a_displacement(const move *a, const move *b)
{
    for (int64_t n = 1; a->kind == SLIDE && n <= COMPARED_MULTIPLES; n++)
        if (offers(b, n * a->dx, n * a->dy))
            return true;
    for (int64_t x = 0; x <= a->more_x && a->kind == STEP; x++)
        for (int64_t y = 0; y <= a->more_y; y++)
            if (offers(b, a->dx + x, a->dy + y))
                return true;
    return false;
}

bool oracle_weights_agree(const puzzle *p)
{
    mpq_t first;
    mpq_t second;
    mpq_inits(first, second, NULL);
    bool agree = true;
    for (const move *a = p->moves; a < p->moves + p->move_count; a++)
        for (const move *b = p->moves; b < p->moves + p->move_count; b++) {
            get_weight(first, a);
            get_weight(second, b);
            agree = agree && (mpq_equal(first, second) || !share_a_displacement(a, b));
        }
    mpq_clears(first, second, NULL);
    return agree;
}

/* What the weights of a square's moves are divided by. */
static void find_divisor(mpq_t total, const options *legal, const puzzle *p, square from)
{
    static options all;
    const options *drawn = legal;
    puzzle open; /* `all` points to its moves */
    if (p->rules & BW_RANDOM_ALL) {
        open = *p;
        open.blocked.count = 0;
        open.walls.count = 0;
        open.rules &= ~(uint32_t)BW_BELOW_DIAGONAL;
        list_options(&all, &open, from);
        drawn = &all;
    }
    mpq_t weight;
    mpq_init(weight);
    mpq_set_ui(total, 0, 1);
    for (int i = 0; i < drawn->count && p->rules & (BW_RANDOM_ALL | BW_RANDOM_LEGAL); i++) {
        const square d = drawn->displacements[i];
        get_weight(weight, drawn->moves[i]);
        if (drawn == &all || on_board(p, after(p, from, d.x, d.y)))
            mpq_add(total, total, weight);
    }
    if (mpq_sgn(total) == 0)
        mpq_set_ui(total, 1, 1);
    mpq_clear(weight);
}

static bool is_end(const puzzle *p, square start, square s)
{
    if (!on_board(p, s))
        return p->end_rule == BW_END_OFF;
    /* Only the empty walk stands on a blocked square. */
    if (p->end_rule == BW_END_ANY && p->ends.count == 0)
        return true;
    if (is_blocked(p, s) || p->end_rule == BW_END_OFF)
        return false;
    return p->end_rule == BW_END_START ? same(s, start) : p->ends.count == 0 || holds(&p->ends, s);
}

static bool must_stop(const puzzle *p, square start, square s, int moves)
{
    return !on_board(p, s) || (p->rules & BW_FIRST_ARRIVAL && moves > 0 && is_end(p, start, s));
}

/* Moves *s to the next start, going through the rectangles in turn. */
static bool next_start(const puzzle *p, int *rectangle, square *s, bool *is_fresh)
{
    const bool any = p->rules & BW_FROM_ANY;
    const squares set = any ? (squares){1, {{0, p->width - 1, 0, p->height - 1}}} : p->starts;
    while (*rectangle < set.count) {
        const bw_rectangle r = set.items[*rectangle];
        if (*is_fresh)
            *s = (square){r.x_min, r.y_min};
        else
            *s = s->x < r.x_max ? (square){s->x + 1, s->y} : (square){r.x_min, s->y + 1};
        *is_fresh = s->y > r.y_max;
        *rectangle += *is_fresh;
        squares earlier = set;
        earlier.count = *rectangle;
        if (!*is_fresh && on_board(p, *s) && !holds(&earlier, *s) &&
            (!is_blocked(p, *s) || (p->rules & BW_FREE_START && !any)))
            return true;
    }
    return false;
}

static uint64_t enumerate_from(const puzzle *p, square start, square s, int moves, int k)
{
    uint64_t count = (moves == k || p->rules & BW_AT_MOST) && is_end(p, start, s);
    if (moves == k || must_stop(p, start, s, moves))
        return count;
    options legal;
    list_options(&legal, p, s);
    for (int i = 0; i < legal.count; i++)
        count += enumerate_from(p, start,
                                after(p, s, legal.displacements[i].x, legal.displacements[i].y),
                                moves + 1, k);
    return count;
}

uint64_t oracle_enumerate(const puzzle *p, int k)
{
    uint64_t count = 0;
    int rectangle = 0;
    bool is_fresh = true;
    for (square start = {0, 0}; next_start(p, &rectangle, &start, &is_fresh);)
        count += enumerate_from(p, start, start, 0, k);
    return count;
}

/* The walks so far that stand on one square. They are kept apart by their start if it matters. */
typedef struct {
    square start, at;
    mpq_t count;
} crowd;

typedef struct {
    crowd *crowds;
    size_t count;
} layer;

typedef struct {
    square start, at;
    size_t from;
    const move *by;
} arrival;

static int compare_arrivals(const void *a, const void *b)
{
    const arrival *first = a;
    const arrival *second = b;
    const int64_t differences[] = {first->start.x - second->start.x,
                                   first->start.y - second->start.y, first->at.x - second->at.x,
                                   first->at.y - second->at.y};
    for (int i = 0; i < 4; i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

static void *resized(void *items, size_t count, size_t size)
{
    items = realloc(items, (count + 1) * size);
    if (items == NULL)
        abort();
    return items;
}

static void free_layer(layer old)
{
    for (size_t i = 0; i < old.count; i++)
        mpq_clear(old.crowds[i].count);
    free(old.crowds);
}

static layer first_layer(const puzzle *p)
{
    layer first = {NULL, 0};
    int rectangle = 0;
    bool is_fresh = true;
    for (square start = {0, 0}; next_start(p, &rectangle, &start, &is_fresh);) {
        first.crowds = resized(first.crowds, first.count + 1, sizeof(crowd));
        crowd *added = &first.crowds[first.count++];
        added->start = p->end_rule == BW_END_START ? start : (square){0, 0};
        added->at = start;
        mpq_init(added->count);
    }
    for (size_t i = 0; i < first.count; i++)
        mpq_set_ui(first.crowds[i].count, 1,
                   p->rules & (BW_RANDOM_ALL | BW_RANDOM_LEGAL) ? first.count : 1);
    return first;
}

static layer next_layer(const puzzle *p, layer now, int moves)
{
    arrival *arrivals = resized(NULL, 0, sizeof(arrival));
    size_t count = 0;
    options legal;
    mpq_t factor;
    mpq_init(factor);
    for (size_t i = 0; i < now.count; i++) {
        crowd *c = &now.crowds[i];
        if (must_stop(p, c->start, c->at, moves))
            continue;
        list_options(&legal, p, c->at);
        find_divisor(factor, &legal, p, c->at);
        mpq_div(c->count, c->count, factor);
        arrivals = resized(arrivals, count + (size_t)legal.count, sizeof(arrival));
        for (int j = 0; j < legal.count; j++)
            arrivals[count++] = (arrival){
                c->start, after(p, c->at, legal.displacements[j].x, legal.displacements[j].y), i,
                legal.moves[j]};
    }
    qsort(arrivals, count, sizeof *arrivals, compare_arrivals);
    layer next = {resized(NULL, count, sizeof(crowd)), 0};
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || compare_arrivals(&arrivals[i - 1], &arrivals[i]) != 0) {
            next.crowds[next.count].start = arrivals[i].start;
            next.crowds[next.count].at = arrivals[i].at;
            mpq_init(next.crowds[next.count++].count);
        }
        mpq_ptr sum = next.crowds[next.count - 1].count;
        get_weight(factor, arrivals[i].by);
        mpq_mul(factor, factor, now.crowds[arrivals[i].from].count);
        mpq_add(sum, sum, factor);
    }
    mpq_clear(factor);
    free(arrivals);
    free_layer(now);
    return next;
}

void oracle_fractions(mpq_t *counts, const puzzle *p, int last)
{
    layer now = first_layer(p);
    for (int k = 0; k <= last; k++) {
        mpq_set_ui(counts[k], 0, 1);
        if (k > 0)
            now = next_layer(p, now, k - 1);
        if (k > 0 && p->rules & BW_AT_MOST)
            mpq_set(counts[k], counts[k - 1]);
        for (size_t i = 0; i < now.count; i++)
            if (is_end(p, now.crowds[i].start, now.crowds[i].at))
                mpq_add(counts[k], counts[k], now.crowds[i].count);
    }
    free_layer(now);
}

void oracle_counts(mpz_t *counts, const puzzle *p, int last)
{
    mpq_t *fractions = resized(NULL, (size_t)last + 1, sizeof *fractions);
    for (int k = 0; k <= last; k++)
        mpq_init(fractions[k]);
    oracle_fractions(fractions, p, last);
    for (int k = 0; k <= last; k++) {
        mpz_set_q(counts[k], fractions[k]);
        mpq_clear(fractions[k]);
    }
    free(fractions);
}

void oracle_table(oracle_cell_fn take, void *data, const puzzle *p, int k)
{
    layer now = first_layer(p);
    for (int moves = 0; moves <= k; moves++) {
        if (moves > 0)
            now = next_layer(p, now, moves - 1);
        for (size_t i = 0; i < now.count && (moves == k || p->rules & BW_AT_MOST); i++)
            if (on_board(p, now.crowds[i].at) && !is_blocked(p, now.crowds[i].at))
                take(data, now.crowds[i].at.x, now.crowds[i].at.y, now.crowds[i].count);
    }
    free_layer(now);
}
