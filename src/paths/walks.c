#include "paths/walks.h"

#include "board/moves.h"

/* With k at most 2^62, every product below then fits 128 bits. */
enum { LONGEST_MOVE = 1 << 29 };

/* Of pairs of a start and an image of an end. */
enum { MOST_PAIRS = 1024 };

static const char TOO_LONG[] = "the walk reaches past 2^62";
static const char TOO_MANY[] = "the starts, the ends and their reflections are too many";

/* ---- The moves. They are sorted, so the first is a corner c of their convex hull. ---- */

static bwi_vector from_first(const bw_question *question, size_t move)
{
    const bwi_move *moves = question->moves;
    return (bwi_vector){moves[move].dx - moves[0].dx, moves[move].dy - moves[0].dy};
}

static bool lie_on_a_line(const bw_question *question)
{
    return bwi_moves_are_collinear(question, bwi_move_vector(question->moves[0]));
}

static bool counts_one_length(const bw_question *question)
{
    return !bwi_question_has(question, BW_AT_MOST) && !bwi_question_has(question, BW_FIRST_ARRIVAL);
}

static bool give_binomials(const bw_question *question)
{
    if (question->move_count <= 2 || question->move_count > 4 || lie_on_a_line(question))
        return question->move_count <= 2;
    const bwi_vector u = from_first(question, 1);
    const bwi_vector v = from_first(question, 2);
    return question->move_count == 3 ||
           bwi_vector_equal(from_first(question, 3), (bwi_vector){u.x + v.x, u.y + v.y});
}

/* Sets a linear function that every move raises by the same amount, and gives that, or 0. */
static bwi_i128 find_grading(bwi_vector *grade, const bw_question *question)
{
    const bwi_vector first = bwi_move_vector(question->moves[0]);
    *grade = first;
    if (question->move_count > 1)
        *grade = (bwi_vector){from_first(question, 1).y, -from_first(question, 1).x};
    if (bwi_dot(*grade, first) < 0)
        *grade = (bwi_vector){-grade->x, -grade->y};
    const bool sees_wrap = (grade->x != 0 && bwi_question_has(question, BW_WRAP_X)) ||
                           (grade->y != 0 && bwi_question_has(question, BW_WRAP_Y));
    return sees_wrap || !lie_on_a_line(question) ? 0 : bwi_dot(*grade, first);
}

static bool can_lift(const bw_question *question)
{
    return (question->move_count == 2 || question->move_count == 3) && lie_on_a_line(question) &&
           counts_one_length(question);
}

const char *bwi_binomial_moves_obstacle(const bw_question *question)
{
    for (const bwi_move *m = question->moves; m < question->moves + question->move_count; m++) {
        if (m->kind == BWI_SLIDE)
            return "a move slides";
        if (bwi_magnitude(m->dx) > LONGEST_MOVE || bwi_magnitude(m->dy) > LONGEST_MOVE)
            return "a move is too long";
    }
    if (question->has_long_ranges)
        return "the moves have long ranges";
    if (question->end_rule == BW_END_OFF)
        return "the walks end off the board";
    bwi_vector grade;
    if (find_grading(&grade, question) != 0 || can_lift(question))
        return NULL;
    if (!give_binomials(question))
        return "the moves are not a triangle or a parallelogram, nor three or fewer on a line";
    return counts_one_length(question) ? NULL : "the walks may stop early";
}

/* ---- What the walks can reach ---- */

typedef struct {
    bwi_axis line; /* unless it wraps, its board is only the room */
    bwi_interval reach;
    bool low_wall, high_wall; /* in reach */
    bool wraps;               /* the edges in reach are no walls, but joined */
} axis;

/* Whether every move goes one grain or none along the axis, and has its mirror image. */
static bool reflects(const bwi_axis *line, const bw_question *question)
{
    for (const bwi_move *m = question->moves; m < question->moves + question->move_count; m++) {
        const bwi_vector image = {line->f.x != 0 ? -m->dx : m->dx, line->f.y != 0 ? -m->dy : m->dy};
        if (!bwi_question_has_move(question,
                                   (bwi_move){image.x, image.y, BWI_STEP, BWI_WEIGHT_ONE}) &&
            !bwi_question_has_move(question,
                                   (bwi_move){image.x, image.y, BWI_LAME_STEP, BWI_WEIGHT_ONE}))
            return false;
    }
    return line->up == line->grain;
}

static const char *set_axis(axis *along, const bwi_board_instance *instance, bwi_vector f,
                            uint64_t k)
{
    bwi_axis *line = &along->line;
    *line = bwi_axis_of(instance->question, f);
    if (!line->wraps)
        line->board = bwi_range_on(f, instance->room);
    along->reach = bwi_axis_between(line, instance, k);
    if (along->reach.low <= INT64_MIN || along->reach.high >= INT64_MAX)
        return TOO_LONG;
    along->low_wall = along->reach.low < line->board.low;
    along->high_wall = along->reach.high > line->board.high;
    along->wraps = line->wraps && (along->low_wall || along->high_wall);
    if (along->wraps || (!along->low_wall && !along->high_wall) ||
        reflects(line, instance->question))
        return NULL;
    return "the moves are not symmetric about a wall that they reach";
}

static bool reaches_wall(const bwi_board_instance *instance, const bwi_wall *wall, uint64_t k)
{
    const bwi_axis toward = bwi_axis_of(instance->question, bwi_wall_normal(wall));
    return bwi_axis_between(&toward, instance, k).high > wall->bound;
}

/* Sets a window that holds every walk, with no blocked square in it, and the walls round it. A lame
 * step is stopped only by a square between its own two, and so never there. */
static const char *find_window(bw_rectangle *window, axis axes[2],
                               const bwi_board_instance *instance, uint64_t k)
{
    if (k > (uint64_t)BWI_MAX_COORDINATE)
        return TOO_LONG;
    for (size_t i = 0; i < 2; i++) {
        const char *obstacle = set_axis(&axes[i], instance, BWI_AXES[i], k);
        if (obstacle != NULL)
            return obstacle;
    }
    *window = bwi_rectangle_with_sides(bwi_axis_on_board(&axes[0].line, axes[0].reach),
                                       bwi_axis_on_board(&axes[1].line, axes[1].reach));
    for (size_t i = 0; i < instance->walls.count; i++) {
        const bwi_wall *wall = instance->walls.at + i;
        if (bwi_greatest_on(bwi_wall_normal(wall), *window) > wall->bound &&
            (axes[0].wraps || axes[1].wraps || reaches_wall(instance, wall, k)))
            return "a slanted wall is in reach";
    }
    return bwi_region_area(&instance->blocked, *window) > 0 ? "a blocked square is in reach" : NULL;
}

/* ---- Sums of binomials ---- */

/* The points first + j period for 0 <= j < count. */
typedef struct {
    bwi_i128 first, period, count;
} images;

/* The reflection principle. Walks from `start` keep to its class modulo the grain, and so cannot
 * pass a wall without landing on the first line of that class beyond it. Those that never do are
 * the walks on the plane to the end's images in an even number of such mirrors, less those to the
 * odd images. On an axis that wraps, they are the walks to all its translates. Gives the images
 * that k moves may get to, as displacements from the start. */
static images images_of(const axis *along, int64_t start, int64_t end, int64_t k, bool odd)
{
    const bwi_axis *line = &along->line;
    images found = {(bwi_i128)end - start, 0, odd ? 0 : 1};
    if (along->wraps) {
        found.period = line->board.high + 1;
    } else if (along->low_wall || along->high_wall) {
        const bwi_i128 low = -((start - line->board.low) / line->grain + 1) * line->grain;
        const bwi_i128 high = ((line->board.high - start) / line->grain + 1) * line->grain;
        found.first = odd ? 2 * (along->low_wall ? low : high) - found.first : found.first;
        found.period = along->low_wall && along->high_wall ? 2 * (high - low) : 0;
        found.count = 1;
    }
    if (found.period == 0 || found.count == 0)
        return found;
    found.first -= bwi_floor_div(found.first - k * line->gain.low, found.period) * found.period;
    found.count = bwi_floor_div(k * line->gain.high - found.first, found.period) + 1;
    return found;
}

typedef struct {
    const bwi_board_instance *instance;
    int64_t k;
    axis axes[2];
    bw_rectangle window;
    bwi_vector start;
    bwi_i128 pairs;
    bwi_binomial_sum *sum;
} summation;

/* A walk that moves by x, y moves by k c + i u + j v for at most one i and j. Of the k moves, i
 * hold u. Then j hold v: any of the k, or with three moves, of the others. Sets how many do, and
 * how many could but do not. False if there is no such walk. */
static bool count_moves(uint64_t held[2], uint64_t left[2], const bw_question *question, int64_t k,
                        bwi_i128 x, bwi_i128 y)
{
    const size_t moves = question->move_count;
    const bwi_vector u = moves > 1 ? from_first(question, 1) : (bwi_vector){1, 0};
    const bwi_vector v = moves > 2 ? from_first(question, 2) : (bwi_vector){-u.y, u.x};
    x -= (bwi_i128)k * question->moves[0].dx;
    y -= (bwi_i128)k * question->moves[0].dy;
    const bwi_i128 i = (x * v.y - y * v.x) / bwi_cross(u, v);
    const bwi_i128 j = (y * u.x - x * u.y) / bwi_cross(u, v);
    const bwi_i128 most_i = moves > 1 ? k : 0;
    const bwi_i128 most_j = moves == 4 ? k : moves == 3 ? k - i : 0;
    held[0] = (uint64_t)i;
    held[1] = (uint64_t)j;
    left[0] = (uint64_t)(most_i - i);
    left[1] = (uint64_t)(most_j - j);
    return 0 <= i && i <= most_i && 0 <= j && j <= most_j && i * u.x + j * v.x == x &&
           i * u.y + j * v.y == y;
}

/* Adds the walks on the plane that move by x, y. */
static void add_free_walks(summation *job, bwi_i128 x, bwi_i128 y, int sign)
{
    uint64_t held[2];
    uint64_t left[2];
    if (!count_moves(held, left, job->instance->question, job->k, x, y))
        return;
    BWI_SCOPED(bwi_binomial_sum_clear) bwi_binomial_sum one = {0};
    BWI_SCOPED(bwi_binomial_sum_clear) bwi_binomial_sum first = {0};
    bwi_binomial_sum_set_one(&one);
    bwi_binomial_sum_add_multiple(&first, &one, 1, held[0], left[0]);
    bwi_binomial_sum_add_multiple(job->sum, &first, sign, held[1], left[1]);
}

static bool add_end(void *data, bwi_vector end)
{
    summation *job = data;
    job->pairs++;
    for (unsigned odd = 0; odd < 4; odd++) {
        const images x = images_of(&job->axes[0], job->start.x, end.x, job->k, odd & 1);
        const images y = images_of(&job->axes[1], job->start.y, end.y, job->k, odd >> 1);
        job->pairs += bwi_wide_min(x.count, MOST_PAIRS) * bwi_wide_min(y.count, MOST_PAIRS);
        if (job->pairs > MOST_PAIRS)
            return false;
        for (bwi_i128 i = 0; i < x.count && y.count > 0; i++)
            for (bwi_i128 j = 0; j < y.count; j++)
                add_free_walks(job, x.first + i * x.period, y.first + j * y.period,
                               odd == 1 || odd == 2 ? -1 : 1);
    }
    return !job->sum->overflowed;
}

/* Two moves end on one line, so a long rectangle of ends that crosses it may hold few of them. */
static bool add_ends_on_line(summation *job)
{
    const bwi_region *ends = &job->instance->ends;
    const bwi_move first = job->instance->question->moves[0];
    const bwi_vector u = from_first(job->instance->question, 1);
    const bwi_i128 x = job->start.x + (bwi_i128)job->k * first.dx;
    const bwi_i128 y = job->start.y + (bwi_i128)job->k * first.dy;
    for (size_t j = 0; j < ends->count; j++) {
        const bw_rectangle r = bwi_rectangle_intersect(ends->rectangles[j], job->window);
        bwi_interval held =
            bwi_multiples_in((bwi_interval){r.x_min, r.x_max}, x, u.x, (bwi_interval){0, job->k});
        held = bwi_multiples_in((bwi_interval){r.y_min, r.y_max}, y, u.y, held);
        for (bwi_i128 i = held.low; i <= held.high; i++)
            if (!add_end(job, (bwi_vector){(int64_t)(x + i * u.x), (int64_t)(y + i * u.y)}))
                return false;
    }
    return true;
}

static bool add_start(void *data, bwi_vector start)
{
    summation *job = data;
    job->start = start;
    if (job->instance->closed)
        return add_end(job, start);
    const bool is_on_line = job->instance->question->move_count == 2 &&
                            job->instance->walls.count == 0 && !job->axes[0].wraps &&
                            !job->axes[1].wraps;
    return ++job->pairs <= MOST_PAIRS &&
           (is_on_line ? add_ends_on_line(job)
                       : bwi_instance_visit(job->instance, true, job->window, add_end, job));
}

const char *bwi_walk_binomial_sum(bwi_binomial_sum *sum, const bwi_board_instance *instance,
                                  const bwi_term_index *k)
{
    const char *obstacle = bwi_binomial_moves_obstacle(instance->question);
    if (obstacle != NULL || bwi_instance_is_empty(instance))
        return obstacle;
    if (!give_binomials(instance->question))
        return "three or more moves lie on a line";
    if (!counts_one_length(instance->question))
        return "the walks may stop early";
    summation job = {.instance = instance, .sum = sum};
    obstacle = find_window(&job.window, job.axes, instance, bwi_index_word(k));
    if (obstacle != NULL)
        return obstacle;
    job.k = (int64_t)bwi_index_word(k);
    if (bwi_instance_visit(instance, false, job.window, add_start, &job))
        return NULL;
    bwi_binomial_sum_clear(sum);
    return TOO_MANY;
}

/* ---- A weight that all share ---- */

static bool moves_weigh_alike(const bw_question *question)
{
    for (size_t i = 1; i < question->move_count; i++)
        if (question->moves[i].weight != question->moves[0].weight)
            return false;
    return true;
}

/* Whether a move's weight is the same at every square. */
static bool has_fixed_weights(const bwi_board_instance *instance)
{
    const bw_question *question = instance->question;
    if (!bwi_question_draws_legal(question))
        return true;
    const bw_rectangle board = instance->board;
    for (const bwi_move *m = question->moves; m < question->moves + question->move_count; m++)
        if ((m->dx < 0 && board.x_min != INT64_MIN) || (m->dx > 0 && board.x_max != INT64_MAX) ||
            (m->dy < 0 && board.y_min != INT64_MIN) || (m->dy > 0 && board.y_max != INT64_MAX))
            return false;
    return instance->blocked.count == 0 && instance->walls.count == 0;
}

/* For a start's chance, and each of the first few moves made so many times. */
static bool set_weight(bwi_scale *weight, const bwi_board_instance *instance,
                       const uint64_t times[3])
{
    const bw_question *question = instance->question;
    BWI_TEMPORARY(fmpq, factor);
    BWI_TEMPORARY(fmpq, total);
    for (size_t i = 0; i < question->move_count && bwi_question_draws_legal(question); i++)
        fmpq_add(total, total, question->weights->values + question->moves[i].weight);
    for (size_t i = 0; i < FLINT_MIN(question->move_count, 3) && question->weights != NULL; i++) {
        const mp_limb_t word = times[i];
        mpz_t exponent;
        fmpq_set(factor, question->weights->values + question->moves[i].weight);
        if (!fmpq_is_zero(total))
            fmpq_div(factor, factor, total);
        bwi_scale_multiply(weight, factor, mpz_roinit_n(exponent, &word, 1), NULL);
    }
    bwi_instance_start_chance(factor, instance);
    bwi_scale_multiply(weight, factor, NULL, NULL);
    return true;
}

/* With a triangle of moves or fewer, a walk's displacement tells how often it made each. Where
 * there is no walk, any weight will do. */
bool bwi_walks_weigh_alike(bwi_scale *weight, const bwi_board_instance *instance,
                           const bwi_term_index *k)
{
    const bw_question *question = instance->question;
    const uint64_t length = bwi_index_word(k);
    if (!has_fixed_weights(instance) || !counts_one_length(question) ||
        length > (uint64_t)BWI_MAX_COORDINATE)
        return false;
    if (moves_weigh_alike(question))
        return set_weight(weight, instance, (uint64_t[3]){length});
    const bw_rectangle from = instance->closed ? bwi_square(0, 0) : instance->start_box;
    const bw_rectangle to = instance->closed ? bwi_square(0, 0) : instance->end_box;
    if (question->move_count > 3 || !give_binomials(question) || !bwi_rectangle_is_square(from) ||
        !bwi_rectangle_is_square(to) || (question->rules & (BW_WRAP_X | BW_WRAP_Y)) != 0)
        return false;
    uint64_t held[2];
    uint64_t left[2];
    return !count_moves(held, left, question, (int64_t)length, (bwi_i128)to.x_min - from.x_min,
                        (bwi_i128)to.y_min - from.y_min) ||
           set_weight(weight, instance, (uint64_t[3]){left[0] - held[1], held[0], held[1]});
}

/* The formula's extent tells how often a path takes each of two steps; or how many steps it takes
 * in all, if the third lies on their line. */
bool bwi_paths_weigh_alike(bwi_scale *weight, const bwi_formula *formula)
{
    const bwi_board_instance *instance = formula->instance;
    const bwi_basis *basis = formula->basis;
    if (!has_fixed_weights(instance) || instance->leaves || instance->sums_ends ||
        !bwi_rectangle_is_square(instance->start_box))
        return false;
    if (bwi_basis_has_third(basis))
        return basis->third.x + basis->third.y == basis->scale &&
               moves_weigh_alike(instance->question) &&
               set_weight(weight, instance,
                          (uint64_t[3]){bwi_formula_steps(formula) / (uint64_t)basis->scale});
    uint64_t times[3] = {0};
    const size_t u = !bwi_vector_equal(basis->u, bwi_move_vector(instance->question->moves[0]));
    times[u] = (uint64_t)formula->extent.x;
    times[1 - u] = (uint64_t)formula->extent.y;
    return set_weight(weight, instance, times);
}

/* ---- Walks as paths ---- */

/* A step with the weight of one of the walks' moves. */
static void add_step(bw_question *paths, int64_t dx, int64_t dy, const bw_question *walks,
                     size_t move)
{
    BWI_TEMPORARY(mpq, weight);
    if (walks->weights != NULL)
        fmpq_get_mpq(weight, walks->weights->values + walks->moves[move].weight);
    bw_question_add_steps(paths, bwi_square(dx, dy), walks->weights != NULL ? weight : NULL);
}

static bool set_end(bw_query *query, bwi_i128 x, bwi_i128 y)
{
    if (x < 0 || y < 0 || x > BWI_MAX_COORDINATE || y > BWI_MAX_COORDINATE)
        return false;
    bw_query_set_end(query, (int64_t)x, (int64_t)y);
    return true;
}

/* Let the moves be c, c + a g and c + b g, where 0 < a < b are coprime. A walk of k moves goes by
 * k c + n g. Take for them the steps (b, 0), (b - a, a) and (0, b): the paths to (k b - n, n) have
 * k steps, and are those walks. Moves that are symmetric about a wall have a = 1 and b = 2. If the
 * one toward the wall is (0, 2), then x - y is twice the grains gained from it, so a start that is
 * h grains clear of the wall becomes (2 h, 0), and the wall becomes the diagonal. A second wall is
 * parallel to it. Two moves have a = b = 1, and no middle step; binomials serve them better, but
 * for the many images between two walls. */
static bw_question *lift(bw_query *query, const bwi_board_instance *instance, uint64_t k)
{
    const bw_question *question = instance->question;
    bw_rectangle window;
    axis axes[2];
    if (!can_lift(question) || bwi_question_draws_legal(question) ||
        !bwi_rectangle_is_square(instance->start_box) ||
        find_window(&window, axes, instance, k) != NULL || axes[0].wraps || axes[1].wraps)
        return NULL;
    const int walls = axes[0].low_wall + axes[0].high_wall + axes[1].low_wall + axes[1].high_wall;
    const size_t top = question->move_count - 1;
    if (top == 1 && walls < 2)
        return NULL;
    const bwi_vector last = from_first(question, top);
    const bwi_vector ratio =
        bwi_primitive((bwi_vector){bwi_vector_gcd(from_first(question, 1)), bwi_vector_gcd(last)});
    const int64_t a = ratio.x;
    const int64_t b = ratio.y;
    const bwi_vector g = {last.x / b, last.y / b};
    const bwi_vector start = bwi_corner(instance->start_box);
    const bwi_i128 x =
        (bwi_i128)instance->end_box.x_min - start.x - (bwi_i128)k * question->moves[0].dx;
    const bwi_i128 y =
        (bwi_i128)instance->end_box.y_min - start.y - (bwi_i128)k * question->moves[0].dy;
    bwi_i128 n = g.x != 0 ? x / g.x : y / g.y;
    if (n < 0 || n > (bwi_i128)k * b || n * g.x != x || n * g.y != y)
        return NULL;
    bwi_i128 clear = 0;
    bwi_i128 across = 0;
    size_t first = 0;
    if (walls > 0) {
        /* The moves differ along the wall's axis only, and the last goes toward a high wall. */
        const axis *along = &axes[g.x != 0 ? 0 : 1];
        const int64_t from = g.x != 0 ? start.x : start.y;
        clear = (along->low_wall ? from - along->line.board.low : along->line.board.high - from) /
                along->line.grain;
        across = clear + (along->line.board.high - from) / along->line.grain;
        n = along->low_wall ? b * (bwi_i128)k - n : n;
        first = along->low_wall ? top : 0;
    }
    /* Walks along a thin strip are better left on their own board, whose columns repeat. */
    bwi_vector grade;
    if (walls == 2 && (across >= BWI_MAX_COORDINATE ||
                       (across * across < k && find_grading(&grade, question) != 0)))
        return NULL;
    if (!set_end(query, b * clear + (bwi_i128)k * b - n, n))
        return NULL;
    bw_question *paths = bw_question_new();
    add_step(paths, b, 0, question, first);
    if (top == 2)
        add_step(paths, b - a, a, question, 1);
    add_step(paths, 0, b, question, top - first);
    bw_question_add_starts(paths, bwi_square((int64_t)(b * clear), 0));
    bw_question_add_rules(paths, walls > 0 ? BW_BELOW_DIAGONAL : 0);
    if (walls == 2)
        bw_question_keep_within(paths, (bw_point){{1, -1}}, (int64_t)(b * across));
    return paths;
}

/* An open side stays open, and a side past the last coordinate is past any reach. */
static int64_t shifted(int64_t coordinate, int64_t shift)
{
    return coordinate == INT64_MIN ? coordinate
                                   : (int64_t)bwi_wide_min((bwi_i128)coordinate + shift, INT64_MAX);
}

static void add_shifted(bwi_region *to, const bwi_region *from, bwi_vector shift)
{
    for (const bw_rectangle *r = from->rectangles; r < from->rectangles + from->count; r++)
        bwi_region_add(to, (bw_rectangle){shifted(r->x_min, shift.x), shifted(r->x_max, shift.x),
                                          shifted(r->y_min, shift.y), shifted(r->y_max, shift.y)});
}

/* If every move raises a function alike, a path's start and end give its number of moves, and it
 * meets its end only once. Paths end at no negative coordinate, so the board is moved along its
 * open sides. */
static bw_question *same_board(bw_query *query, const bwi_board_instance *instance, uint64_t k)
{
    const bw_question *question = instance->question;
    const bwi_vector end = bwi_corner(instance->end_box);
    bwi_vector grade;
    const bwi_i128 rise = find_grading(&grade, question);
    const bwi_i128 wanted = rise * (bwi_i128)k;
    const bwi_i128 most = bwi_instance_gain(instance, grade);
    const bwi_i128 least = bwi_dot(grade, end) - bwi_greatest_on(grade, instance->start_box);
    const bool fits = bwi_question_has(question, BW_AT_MOST)
                          ? most <= wanted
                          : most == wanted && least == wanted && k != BWI_UNLIMITED;
    if (rise == 0 || !fits || !bwi_is_in_reach(end))
        return NULL;
    const bwi_vector by = {FLINT_MAX(0, -end.x), FLINT_MAX(0, -end.y)};
    bw_query_set_end(query, end.x + by.x, end.y + by.y);
    bw_question *paths = bw_question_new();
    paths->board_kind = question->board_kind;
    paths->board = question->board;
    paths->rules = question->rules & (BW_WRAP_X | BW_WRAP_Y | BW_RANDOM_ALL | BW_RANDOM_LEGAL);
    bw_question_add_rules(paths, instance->free_start ? BW_FREE_START : 0);
    for (size_t i = 0; i < question->move_count; i++)
        add_step(paths, question->moves[i].dx, question->moves[i].dy, question, i);
    add_shifted(&paths->blocked, &instance->blocked, by);
    add_shifted(&paths->starts, &instance->starts, by);
    for (size_t i = 0; i < instance->walls.count; i++) {
        const bwi_wall *wall = instance->walls.at + i;
        const bwi_i128 bound = wall->bound + bwi_dot(bwi_wall_normal(wall), by);
        if (bwi_wide_abs(bound) > INT64_MAX) {
            bw_question_free(paths);
            return NULL;
        }
        bw_question_keep_within(paths, wall->normal, (int64_t)bound);
    }
    return paths;
}

const char *bwi_walk_as_paths(bw_question **paths, bw_query *query,
                              const bwi_board_instance *instance, const bwi_term_index *k,
                              bw_context *context)
{
    *paths = NULL;
    const char *obstacle = bwi_binomial_moves_obstacle(instance->question);
    if (obstacle != NULL)
        return obstacle;
    if (bwi_instance_is_empty(instance) || instance->closed || instance->ends_anywhere ||
        !bwi_rectangle_is_square(instance->end_box))
        return "the walks have no single end";
    bw_question *made = lift(query, instance, bwi_index_word(k));
    if (made == NULL)
        made = same_board(query, instance, bwi_index_word(k));
    if (made == NULL)
        return "the starts and the end do not fix the number of moves at k";
    if (bwi_question_prepare(made, BW_PATHS, context) != BW_OK) {
        bw_question_free(made);
        return "the same question about paths is past a limit";
    }
    *paths = made;
    return NULL;
}
