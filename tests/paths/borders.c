/* Boards with long borders and many steps, large enough for products, pieces and threads: the
 * staircases and the sweep in each frame, against a plain table. */
#include "api/counter.h"
#include "paths/staircases.h"
#include "paths/tables.h"
#include "tests/paths/routes.h"

enum { MOST_STEPS = 120 };

/* Every step raises x, or goes straight up. */
typedef struct {
    int64_t width, height;
    bwi_vector start, end, steps[MOST_STEPS];
    size_t step_count;
    long weights[MOST_STEPS];
    bool slides[MOST_STEPS];
    bool wraps_y;
    bool *is_blocked; /* column by column */
    bw_question *question;
} grid;

static void grid_init(grid *g, int64_t width, int64_t height)
{
    *g = (grid){.width = width,
                .height = height,
                .end = {width - 1, height - 1},
                .is_blocked = bwi_new((size_t)(width * height), sizeof(bool)),
                .question = bw_question_new()};
    bw_question_set_board(g->question, width, height);
}

static void grid_clear(grid *g)
{
    bwi_free(g->is_blocked);
    bw_question_free(g->question);
}

/* Unless some move has one of the displacements, or might by sliding. */
static void add_moves(grid *g, bw_rectangle r, long weight, bool slides)
{
    for (size_t i = 0; i < g->step_count; i++)
        for (int64_t dx = r.x_min; dx <= r.x_max; dx++)
            for (int64_t dy = r.y_min; dy <= r.y_max; dy++)
                if (slides || g->slides[i] ? bwi_cross(g->steps[i], (bwi_vector){dx, dy}) == 0
                                           : bwi_vector_equal(g->steps[i], (bwi_vector){dx, dy}))
                    return;
    for (int64_t dx = r.x_min; dx <= r.x_max; dx++)
        for (int64_t dy = r.y_min; dy <= r.y_max; dy++) {
            g->weights[g->step_count] = weight;
            g->slides[g->step_count] = slides;
            g->steps[g->step_count++] = (bwi_vector){dx, dy};
        }
    mpq_t fraction;
    mpq_init(fraction);
    mpq_set_si(fraction, weight, 1);
    (slides ? bw_question_add_slides : bw_question_add_steps)(g->question, r, fraction);
    mpq_clear(fraction);
}

static void add_step(grid *g, int64_t dx, int64_t dy)
{
    add_moves(g, bwi_square(dx, dy), 1, false);
}

/* Unless it holds the start or the end. */
static void block(grid *g, bw_rectangle r)
{
    if (bwi_rectangle_contains(r, g->start.x, g->start.y) ||
        bwi_rectangle_contains(r, g->end.x, g->end.y))
        return;
    bw_question_block(g->question, r);
    for (int64_t x = FLINT_MAX(r.x_min, 0); x <= r.x_max && x < g->width; x++)
        for (int64_t y = FLINT_MAX(r.y_min, 0); y <= r.y_max && y < g->height; y++)
            g->is_blocked[x * g->height + y] = true;
}

static void keep_within(grid *g, int64_t a, int64_t b)
{
    const int64_t bound = FLINT_MAX(a * g->start.x + b * g->start.y, a * g->end.x + b * g->end.y) +
                          random_between(0, 90);
    bw_question_keep_within(g->question, (bw_point){{a, b}}, bound);
    for (int64_t i = 0; i < g->width * g->height; i++)
        g->is_blocked[i] |= a * (i / g->height) + b * (i % g->height) > bound;
}

/* On either side of the line from the start to the end, as columns, corners or a thin fence. */
static void add_borders(grid *g)
{
    for (int64_t side = -1; side <= 1; side += 2) {
        const int64_t gap = random_between(2, one_in(2) ? 12 : g->height / 2 + 2);
        const int64_t kind = random_between(0, 3);
        for (int64_t x = 0, run = 0; x < g->width && kind > 0; x += run) {
            run = random_between(1, 4);
            const int64_t y =
                g->start.y + side * (gap + random_between(0, 3)) +
                (x - g->start.x) * (g->end.y - g->start.y) / FLINT_MAX(1, g->end.x - g->start.x);
            bw_rectangle r = {x, x + run - 1, y, y};
            if (kind > 1)
                *(side > 0 ? &r.y_max : &r.y_min) = side > 0 ? INT64_MAX : INT64_MIN;
            if (kind > 2 && one_in(8) && g->steps[0].y >= 0)
                *(side > 0 ? &r.x_min : &r.x_max) = side > 0 ? INT64_MIN : INT64_MAX;
            block(g, r);
        }
    }
    for (int64_t left = one_in(2) ? 0 : random_between(1, 30); left > 0; left--) {
        const int64_t x = random_between(0, g->width);
        const int64_t y = random_between(0, g->height);
        const int64_t side = one_in(8) ? 30 : 1;
        block(g, (bw_rectangle){x, x + random_between(0, side), y, y + random_between(0, side)});
    }
    if (!g->wraps_y && one_in(4))
        keep_within(g, random_between(-3, 3), random_between(-3, 3));
}

static void count_plainly(mpz_t count, const grid *g)
{
    fmpz *table = _fmpz_vec_init(g->width * g->height);
    fmpz_one(table + g->start.x * g->height + g->start.y);
    for (int64_t i = 0; i < g->width * g->height; i++)
        for (size_t j = 0; j < g->step_count && !g->is_blocked[i]; j++)
            for (int64_t times = 1; times == 1 || g->slides[j]; times++) {
                const int64_t x = i / g->height - times * g->steps[j].x;
                int64_t y = i % g->height - times * g->steps[j].y;
                if (g->wraps_y)
                    y = (y % g->height + g->height) % g->height;
                if (x < 0 || y < 0 || y >= g->height || g->is_blocked[x * g->height + y])
                    break;
                fmpz_addmul_si(table + i, table + x * g->height + y, g->weights[j]);
            }
    fmpz_get_mpz(count, table + g->end.x * g->height + g->end.y);
    _fmpz_vec_clear(table, g->width * g->height);
}

static void check_count(const mpz_t got, const mpz_t count, mpz_srcptr modulus)
{
    BWI_TEMPORARY(mpz, wanted);
    mpz_set(wanted, count);
    if (modulus != NULL)
        mpz_mod(wanted, count, modulus);
    assert_mpz_eq(got, wanted);
}

/* With any block of rows, whatever a plan would take. */
static void check_sweep(const bwi_board_instance *paths, const mpz_t count, mpz_srcptr modulus)
{
    bwi_sweep sweep = {.instance = paths, .cells = bwi_cells_modulo(modulus), .bits = 1000};
    BWI_SCOPED(bwi_scale_clear) bwi_scale scale = {0};
    sweep.scale = &scale;
    const int64_t frame = random_between(0, (int64_t)paths->cone->rising_count - 1);
    bwi_sweep_plan_frame(&sweep, paths->cone->rising[frame],
                         paths->question->range_count > 0 && one_in(2), 1);
    BWI_SCOPED(bwi_links_clear) bwi_links links = {0};
    if (sweep.cost.seconds > 0.1 || !bwi_links_init(&links, &sweep.frame))
        return;
    const bool can_share =
        links.layers == 1 && !sweep.frame.is_summed &&
        (bwi_question_is_plain(paths->question) || sweep.cells.kind == BWI_WORD_CELLS);
    sweep.block_rows = !can_share || one_in(2) ? 0 : random_between(0, FLINT_MIN(links.depth, 20));
    sweep.workers = sweep.block_rows > 4 ? 3 : 1;
    sweep.stretches = (size_t)random_between(1, 5);
    BWI_SCOPED(bwi_cell_array_clear) bwi_cell_array cell = bwi_cell_zeros(sweep.cells, 1);
    BWI_TEMPORARY(mpz, got);
    assert_ok(bwi_sweep_count(cell, &sweep, bwi_corner(paths->end_box), (bwi_vector){0, 0},
                              test_context));
    bwi_cell_get_mpz(sweep.cells, got, cell.items);
    check_count(got, count, modulus);
}

/* Says whether the staircases applied to a count that is not 0. */
static bool check_grid(grid *g)
{
    BWI_TEMPORARY(mpz, count);
    BWI_TEMPORARY(mpz, got);
    BWI_TEMPORARY(mpz, modulus);
    count_plainly(count, g);
    bw_counter *counter = NULL;
    bw_query *query = bw_query_new();
    bw_query_set_end(query, g->end.x, g->end.y);
    bw_question_add_starts(g->question, bwi_square(g->start.x, g->start.y));
    assert_ok(bw_counter_new(&counter, BW_PATHS, g->question, BW_FORM_EXACT, NULL, test_context));
    bwi_prepared_query prepared;
    assert_ok(bwi_prepared_query_init(&prepared, &counter->prepared, query, test_context));
    bwi_staircases stairs;
    const bool applies = bwi_staircases_init(&stairs, &prepared.instance) == NULL;
    for (int round = 0; round < 4; round++) {
        (one_in(2) ? random_modulus : awkward_modulus)(modulus);
        if (round == 0)
            mpz_set_ui(modulus, 998244353);
        check_sweep(&prepared.instance, count, round == 0 ? NULL : modulus);
        if (applies && mpz_size(modulus) <= 3) {
            assert_ok(bwi_staircases_count(got, &stairs, modulus, test_context));
            check_count(got, count, modulus);
        }
    }
    if (applies) {
        const bwi_traps traps = bwi_staircases_traps(&stairs);
        ck_assert((double)traps.count <= bwi_staircases_borders(&stairs).traps);
        bwi_free(traps.at);
    }
    bwi_prepared_query_clear(&prepared);
    bw_counter_free(counter);
    bw_query_free(query);
    return applies && mpz_sgn(count) != 0;
}

START_TEST(steps_on_one_line)
{
    static const bwi_vector STEPS[][4] = {
        {{1, 0}, {0, 1}},  {{1, 0}, {0, 1}},          {{1, 0}, {0, 1}},
        {{1, -1}, {1, 1}}, {{1, -1}, {1, 0}, {1, 1}}, {{1, -2}, {1, 1}, {1, 2}, {1, 0}},
        {{2, 1}, {1, 2}},  {{3, 0}, {2, 1}, {0, 3}},  {{2, -1}, {0, 1}}};
    random_restart(_i);
    int counted = 0;
    for (size_t kind = 0; kind < BWI_LENGTH(STEPS); kind++) {
        BWI_LOCAL(grid, g, random_between(1, 330), random_between(1, 330));
        for (const bwi_vector *step = STEPS[kind];
             step < STEPS[kind + 1] && (step->x != 0 || step->y != 0); step++)
            add_step(&g, step->x, step->y);
        g.start = (bwi_vector){random_between(0, g.width / 8),
                               random_between(0, g.steps[0].y < 0 ? g.height - 1 : g.height / 8)};
        g.end = g.start;
        for (int left = 2000; left > 0; left--) {
            const bwi_vector step = g.steps[random_between(0, (int64_t)g.step_count - 1)];
            if (g.end.x + step.x < g.width && g.end.y + step.y < g.height && g.end.y + step.y >= 0)
                g.end = (bwi_vector){g.end.x + step.x, g.end.y + step.y};
        }
        add_borders(&g);
        counted += check_grid(&g);
    }
    ck_assert_int_gt(counted, 0);
}
END_TEST

START_TEST(many_steps_along_long_rows)
{
    random_restart(_i);
    const int64_t along = random_between(500, 1300);
    const int64_t across = random_between(2, 24);
    BWI_LOCAL(grid, g, _i % 2 == 0 ? along : across, _i % 2 == 0 ? across : along);
    g.wraps_y = _i % 8 == 7;
    if (g.wraps_y)
        bw_question_add_rules(g.question, BW_WRAP_Y);
    for (int64_t left = random_between(2, 40); left > 0; left--) {
        const int64_t reach = one_in(2) ? 6 : one_in(2) ? 50 : along;
        const int64_t far = random_between(0, reach);
        const int64_t near = one_in(3) ? 0 : random_between(0, one_in(2) ? 2 : across);
        const bwi_vector step = _i % 2 == 0 ? (bwi_vector){far, near} : (bwi_vector){near, far};
        if (step.x > 0)
            add_step(&g, step.x, _i % 4 == 3 && one_in(3) ? -step.y : step.y);
        else if (step.y > 0 && !g.wraps_y)
            add_step(&g, 0, step.y);
    }
    add_step(&g, 1, 0);
    add_borders(&g);
    (void)check_grid(&g);
}
END_TEST

START_TEST(weights_ranges_and_slides_along_long_rows)
{
    random_restart(_i);
    const int64_t along = random_between(500, 700);
    const int64_t across = random_between(2, 8);
    BWI_LOCAL(grid, g, _i % 2 == 0 ? along : across, _i % 2 == 0 ? across : along);
    for (int64_t left = random_between(1, 5); left > 0; left--) {
        const int64_t far = random_between(one_in(4) ? -9 : 0, one_in(2)   ? 2
                                                               : one_in(4) ? along
                                                                           : 50);
        const int64_t near = random_between(far <= 0, 1);
        const bool slides = _i % 3 == 0 && !one_in(3);
        const int64_t more = _i % 3 == 1 ? random_between(0, 9) : 0;
        const bw_rectangle steps = {near, near + (more > 6), far, far + more};
        if (_i % 2 == 1 || far >= 0)
            add_moves(&g, _i % 2 == 1 ? steps : (bw_rectangle){far, far + more, near, steps.x_max},
                      _i % 5 < 2 || one_in(3) ? 1
                      : one_in(4)             ? -1
                                              : random_between(2, 9),
                      slides);
    }
    add_step(&g, 1, 0);
    add_step(&g, 0, 1);
    add_borders(&g);
    (void)check_grid(&g);
}
END_TEST

TEST_SUITE(borders)
{
    tcase_add_loop_test(tests, weights_ranges_and_slides_along_long_rows, 0, test_rounds(30));
    tcase_add_loop_test(tests, steps_on_one_line, 0, test_rounds(4));
    tcase_add_loop_test(tests, many_steps_along_long_rows, 0, test_rounds(24));
}
