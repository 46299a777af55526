#include "lattice/free_count.h"
#include "tests/lattice/oracle.h"

enum { LONGEST = 7 };

/* ---- A free count, read by its definition ---- */

static void add_terms_at(fmpz_t sum, const bwi_free_count *count, const bwi_laurent *power,
                         bw_point moved_by)
{
    for (const bwi_monomial *c = power->terms; c < power->terms + power->count; c++) {
        for (size_t i = 0; i < count->ends.count; i++) {
            const bw_point m = bwi_point_add(count->ends.terms[i].power, 1, moved_by);
            if (bwi_point_compare(&m, &c->power) == 0)
                fmpz_addmul(sum, &count->ends.terms[i].coefficient, &c->coefficient);
        }
        for (size_t i = 0; i < count->tail_count; i++)
            if (c->power.at[0] >= count->tails[i].from)
                fmpz_addmul(sum, &count->tails[i].coefficient, &c->coefficient);
    }
}

static void scale_sum(fmpq_t value, const bwi_free_count *count, const fmpz_t sum, slong size)
{
    fmpq_set_fmpz_frac(value, &count->divisor, &(fmpz){1});
    fmpq_pow_si(value, value, -size);
    fmpq_mul(value, value, &count->factor);
    fmpq_mul_fmpz(value, value, sum);
}

static void free_walks(fmpq *counts, const bwi_free_count *count, size_t lengths)
{
    BWI_SCOPED(bwi_laurent_clear) bwi_laurent power = {0};
    BWI_TEMPORARY(fmpz, sum);
    bwi_laurent_add(&power, (bw_point){{0}}, &(fmpz){1});
    for (size_t k = 0; k < lengths; k++) {
        fmpz_zero(sum);
        add_terms_at(sum, count, &power, (bw_point){{0}});
        scale_sum(counts + k, count, sum, (slong)k);
        if (count->at_most && k > 0)
            fmpq_add(counts + k, counts + k, counts + k - 1);
        bwi_laurent_mul(&power, &power, &count->steps);
    }
}

/* 1/Q is the sum of the powers of 1 - Q. */
static void free_paths(fmpq_t value, const bwi_free_count *count, bw_point moved_by)
{
    BWI_SCOPED(bwi_laurent_clear) bwi_laurent power = {0};
    BWI_SCOPED(bwi_laurent_clear) bwi_laurent rest = {0};
    BWI_TEMPORARY(fmpz, sum);
    for (size_t i = 0; i < count->steps.count; i++) {
        const bwi_monomial *term = &count->steps.terms[i];
        const bool is_constant = bwi_point_compare(&term->power, &(bw_point){{0}}) == 0;
        ck_assert(is_constant ? fmpz_is_one(&term->coefficient)
                              : bwi_point_dot(&count->height, &term->power) >= 1);
        fmpz_neg(sum, &term->coefficient);
        if (!is_constant)
            bwi_laurent_add(&rest, term->power, sum);
    }
    const bw_point end = bwi_point_add(count->end, 1, moved_by);
    const bwi_i128 size = bwi_point_dot(&count->height, &end);
    fmpz_zero(sum);
    for (bwi_laurent_add(&power, (bw_point){{0}}, &(fmpz){1}); power.count > 0;) {
        add_terms_at(sum, count, &power, moved_by);
        for (size_t i = 0; i < power.count; i++)
            if (bwi_point_dot(&count->height, &power.terms[i].power) >= size)
                fmpz_zero(&power.terms[i].coefficient);
        bwi_laurent_tidy(&power);
        bwi_laurent_mul(&power, &power, &rest);
    }
    scale_sum(value, count, sum, (slong)size);
}

/* ---- Random lattices, which lean towards mirrors ---- */

static void add_wall(bwi_lattice *lattice, bw_point normal, int64_t bound)
{
    lattice->walls = bwi_resize(lattice->walls, lattice->wall_count + 1, sizeof(bwi_wall));
    lattice->walls[lattice->wall_count++] = (bwi_wall){normal, bound};
}

static void add_weighted(bwi_lattice *lattice, bw_point by, bool is_weighted)
{
    const slong numerator = random_between(1, 3) * (one_in(5) ? -1 : 1);
    (void)add_lattice_move(lattice, by, false, is_weighted ? numerator : 1,
                           is_weighted ? (ulong)random_between(1, 3) : 1);
}

static void add_random_steps(bwi_lattice *lattice)
{
    const size_t d = lattice->dimension;
    const int64_t kind = random_between(0, 5), longest = one_in(5) ? 2 : 1;
    const bool is_weighted = one_in(3);
    for (size_t axis = 0; kind <= 1 && axis < d; axis++) {
        bw_point by = {{0}};
        by.at[axis] = longest;
        add_weighted(lattice, by, is_weighted);
        by.at[axis] = -longest;
        if (kind == 0 || one_in(4))
            add_weighted(lattice, by, is_weighted);
    }
    for (size_t axis = 0; kind == 2 && axis <= d; axis++) { /* tandem walks */
        bw_point by = {{0}};
        by.at[axis] = axis < d;
        if (axis > 0)
            by.at[axis - 1] = -1;
        add_weighted(lattice, by, is_weighted);
    }
    for (int64_t n = kind >= 3 ? random_between(1, 3) : 0; n > 0; n--) {
        const bw_point by = random_point(d, -longest, longest);
        for (uint32_t signs = 0; signs < (kind == 3 ? 1 : 1U << d); signs++) {
            bw_point image = by;
            for (size_t axis = 0; axis < d; axis++)
                image.at[axis] *= signs >> axis & 1 ? -1 : 1;
            add_weighted(lattice, image, is_weighted && kind == 3);
        }
    }
    if (!lattice->is_paths && one_in(4))
        add_weighted(lattice, (bw_point){{0}}, true);
}

static void add_random_walls(bwi_lattice *lattice)
{
    for (size_t axis = 0; axis < lattice->dimension; axis++) {
        const bool wraps = !lattice->is_paths && one_in(10);
        lattice->wraps |= (uint32_t)wraps << axis;
        if (wraps || one_in(2))
            lattice->board.low.at[axis] = 0;
        if (wraps || one_in(4))
            lattice->board.high.at[axis] = random_between(2, 9);
    }
    while (lattice->dimension > 1 && one_in(3)) {
        bw_point normal = random_point(lattice->dimension, -1, one_in(6) ? 2 : 1);
        normal.at[random_between(0, (int64_t)lattice->dimension - 1)] = one_in(2) ? 1 : -1;
        add_wall(lattice, normal, random_between(0, 4));
    }
    if (one_in(8)) {
        const bw_point at = random_point(lattice->dimension, -6, 8);
        lattice->blocked = (bwi_boxes){bwi_duplicate(&(bw_box){at, at}, 1, sizeof(bw_box)), 1, 1};
    }
}

static bw_box random_box(const bwi_lattice *lattice, int64_t farthest, bool may_be_open)
{
    bw_box box;
    box.low = box.high = random_point(lattice->dimension, 0, farthest);
    const bool is_wide = one_in(may_be_open ? 2 : 5), is_all = may_be_open && one_in(3);
    for (size_t axis = 0; is_wide && axis < lattice->dimension; axis++) {
        box.high.at[axis] += random_between(0, 2);
        if (is_all || (may_be_open && one_in(2)))
            box.high.at[axis] = INT64_MAX;
        if (is_all || (may_be_open && one_in(2)))
            box.low.at[axis] = INT64_MIN;
    }
    return bwi_box_intersect(box, lattice->board);
}

static void random_walks(bwi_lattice *lattice)
{
    open_lattice(lattice, (size_t)random_between(1, 3));
    add_random_steps(lattice);
    add_random_walls(lattice);
    lattice->starts.at[0] = random_box(lattice, 2, false);
    lattice->ends.at[0] = random_box(lattice, 2, true);
    const bw_box other = random_box(lattice, 2, true);
    const bw_box shared = bwi_box_intersect(other, lattice->ends.at[0]);
    if (bwi_box_is_empty(&shared) && one_in(3))
        BWI_APPEND(lattice->ends.at, lattice->ends.count, lattice->ends.capacity) = other;
    fmpq_set_si(&lattice->start_weight, 1, (ulong)random_between(1, 3));
    lattice->at_most = one_in(5);
    lattice->closed = one_in(10);
    lattice->leaves = one_in(8);
    lattice->first_arrival = one_in(4);
    lattice->free_start = one_in(10);
    lattice->draws_legal =
        one_in(15) && (lattice->weights == NULL || !lattice->weights->has_negative);
}

/* Whether they were unfolded. */
static bool check_walks(const bwi_lattice *lattice, uint64_t horizon, size_t *terms)
{
    BWI_LOCAL(bwi_free_count, count);
    if (bwi_lattice_unfold(&count, lattice, (bwi_extent){.horizon = horizon, .may_lag = true}) !=
        NULL)
        return false;
    const slong lengths = (slong)FLINT_MIN(horizon, LONGEST) + 1;
    fmpq *got = _fmpq_vec_init(lengths), *wanted = _fmpq_vec_init(lengths);
    free_walks(got + count.lags, &count, (size_t)lengths - count.lags);
    plain_lattice_counts(wanted, lattice, (size_t)lengths);
    for (slong k = 0; k < lengths; k++)
        ck_assert_msg(fmpq_equal(got + k, wanted + k), "length %ld", k);
    _fmpq_vec_clear(got, lengths);
    _fmpq_vec_clear(wanted, lengths);
    *terms = count.ends.count + count.tail_count;
    return true;
}

START_TEST(walks_match_the_table)
{
    const int rounds = test_rounds(2500);
    int unfolded = 0, with_images = 0;
    for (int round = 0; round < rounds; round++) {
        random_restart(round);
        BWI_SCOPED(bwi_lattice_clear) bwi_lattice lattice;
        random_walks(&lattice);
        const uint64_t horizon = one_in(3) ? BWI_UNLIMITED : (uint64_t)random_between(0, LONGEST);
        size_t terms = 0;
        unfolded += check_walks(&lattice, horizon, &terms);
        with_images += terms > 1;
    }
    ck_assert_int_gt(unfolded, rounds / 4);
    ck_assert_int_gt(with_images, rounds / 12);
}
END_TEST

/* Only one step goes toward a slanted wall, or away from it. */
START_TEST(lone_steps_match_the_table)
{
    const int rounds = test_rounds(400);
    int unfolded = 0;
    for (int round = 0; round < rounds; round++) {
        random_restart(round);
        BWI_SCOPED(bwi_lattice_clear) bwi_lattice lattice;
        open_lattice(&lattice, 2);
        const int64_t slope = random_between(0, 1),
                      unit = random_between(1, 2) * (one_in(2) ? 1 : -1);
        add_wall(&lattice, (bw_point){{1, -slope}}, random_between(0, 1));
        for (int64_t level = 1; level >= -3; level--) {
            const int64_t y = random_between(-1, 1);
            if (level == 1 || level == -2 || one_in(2))
                add_weighted(&lattice, (bw_point){{level * unit + slope * y, y}}, true);
        }
        lattice.starts.at->low.at[0] = lattice.starts.at->high.at[0] = -random_between(0, 1);
        lattice.ends.at->low.at[0] = one_in(3) ? -5 : 0;
        lattice.closed = one_in(6);
        lattice.at_most = one_in(4);
        size_t terms = 0;
        unfolded += check_walks(&lattice, BWI_UNLIMITED, &terms);
    }
    ck_assert_int_gt(unfolded, rounds / 3);
}
END_TEST

/* Each step goes up the first axis, or stays level with it and goes up another. */
static void random_paths(bwi_lattice *lattice)
{
    open_lattice(lattice, (size_t)random_between(1, 3));
    lattice->is_paths = true;
    const size_t d = lattice->dimension;
    const bool is_weighted = one_in(2), has_units = one_in(2);
    for (size_t axis = 0; has_units && axis < d; axis++) {
        bw_point by = {{0}};
        by.at[axis] = 1;
        if (!one_in(6) || !add_lattice_move(lattice, by, true, 2, is_weighted ? 3 : 1))
            add_weighted(lattice, by, is_weighted);
    }
    for (int64_t n = random_between(!has_units, 2); n > 0; n--) {
        bw_point by = random_point(d, has_units ? 0 : -1, 1);
        by.at[0] = random_between(1, has_units ? 1 : 2);
        add_weighted(lattice, by, is_weighted);
        by.at[1] *= -1;
        if (!has_units)
            add_weighted(lattice, by, is_weighted);
    }
    add_random_walls(lattice);
    if (d > 1 && one_in(3))
        add_wall(lattice, (bw_point){{-1, 1}}, random_between(0, 1));
    lattice->starts.at[0] = random_box(lattice, 1, false);
    lattice->ends.at[0] = random_box(lattice, 2, false);
    if (d > 1 && !has_units && one_in(4)) {
        lattice->ends.at[0].low.at[1] = lattice->board.low.at[1];
        lattice->ends.at[0].high.at[1] = lattice->board.high.at[1];
    }
    lattice->first_arrival = one_in(10);
}

/* On a board that is cut to where paths can still come to an end. */
static void plain_paths(fmpq_t value, const bwi_lattice *lattice, bw_point moved_by, bool grows)
{
    bwi_lattice cut = *lattice;
    bw_box end = {bwi_point_add(lattice->ends.at->low, 1, moved_by),
                  bwi_point_add(lattice->ends.at->high, 1, moved_by)};
    for (size_t axis = 0; axis < cut.dimension; axis++) {
        int64_t *high = &cut.board.high.at[axis];
        *high = *high == INT64_MAX ? (axis == 0 ? end.high.at[0] + 1 : 12)
                                   : *high + grows * moved_by.at[axis];
    }
    cut.ends.at = &end;
    plain_lattice_counts(value, &cut, 1);
}

START_TEST(paths_match_the_table)
{
    const int rounds = test_rounds(800);
    int with_paths = 0, with_strides = 0;
    BWI_TEMPORARY(fmpq, got);
    BWI_TEMPORARY(fmpq, wanted);
    for (int round = 0; round < rounds; round++) {
        random_restart(round);
        BWI_SCOPED(bwi_lattice_clear) bwi_lattice lattice;
        random_paths(&lattice);
        const bwi_extent extent = {one_in(2) ? 0 : (one_in(2) ? 2 : BWI_UNLIMITED),
                                   random_point(lattice.dimension, 0, 1), one_in(2), false};
        BWI_LOCAL(bwi_free_count, count);
        if (!bwi_lattice_drop_repeats(&lattice) ||
            bwi_lattice_unfold(&count, &lattice, extent) != NULL)
            continue;
        for (uint64_t n = 0; n <= FLINT_MIN(extent.horizon, 2); n++) {
            const bw_point moved_by = bwi_point_add((bw_point){{0}}, (int64_t)n, extent.stride);
            free_paths(got, &count, moved_by);
            plain_paths(wanted, &lattice, moved_by, extent.board_grows);
            ck_assert_msg(fmpq_equal(got, wanted), "round %d, end %d", round, (int)n);
        }
        with_paths += !fmpq_is_zero(wanted);
        with_strides += !fmpq_is_zero(wanted) && extent.horizon > 0;
    }
    ck_assert_int_gt(with_paths, rounds / 5);
    ck_assert_int_gt(with_strides, rounds / 20);
}
END_TEST

/* ---- Chambers that must unfold, for every length, into so many terms ---- */

static const struct {
    size_t dimension, step_count;
    bw_point steps[8];
    size_t wall_count;
    bw_point walls[3];
    bool ends_anywhere;
    size_t terms;
} CHAMBERS[] = {
    /* Motzkin's excursions and meanders; tandem walks; Gouyou-Beauchamps's */
    {1, 3, {{{1}}, {{0}}, {{-1}}}, 1, {{{-1}}}, false, 2},
    {1, 3, {{{1}}, {{0}}, {{-1}}}, 1, {{{-1}}}, true, 2},
    {2, 3, {{{1, 0}}, {{-1, 1}}, {{0, -1}}}, 2, {{{-1, 0}}, {{0, -1}}}, false, 6},
    {2, 4, {{{1, 0}}, {{-1, 0}}, {{-1, 1}}, {{1, -1}}}, 2, {{{-1, 0}}, {{0, -1}}}, false, 8},
    /* The wazir in the quadrant, and under the diagonal, to anywhere; in an octant */
    {2, 4, {{{1, 0}}, {{-1, 0}}, {{0, 1}}, {{0, -1}}}, 2, {{{-1, 0}}, {{0, -1}}}, true, 4},
    {2, 4, {{{1, 0}}, {{-1, 0}}, {{0, 1}}, {{0, -1}}}, 1, {{{-1, 1}}}, true, 2},
    {2,
     4,
     {{{1, 0}}, {{-1, 0}}, {{0, 1}}, {{0, -1}}},
     3,
     {{{-1, 0}}, {{0, -1}}, {{-1, 1}}},
     false,
     8},
};

START_TEST(chambers_unfold)
{
    BWI_SCOPED(bwi_lattice_clear) bwi_lattice lattice;
    open_lattice(&lattice, CHAMBERS[_i].dimension);
    for (size_t i = 0; i < CHAMBERS[_i].step_count; i++)
        add_weighted(&lattice, CHAMBERS[_i].steps[i], false);
    for (size_t i = 0; i < CHAMBERS[_i].wall_count; i++)
        add_wall(&lattice, CHAMBERS[_i].walls[i], 0);
    if (CHAMBERS[_i].ends_anywhere)
        lattice.ends.at[0] = lattice.board;
    size_t terms = 0;
    ck_assert(check_walks(&lattice, BWI_UNLIMITED, &terms));
    ck_assert_uint_eq(terms, CHAMBERS[_i].terms);
}
END_TEST

/* A king, with the sides of a huge board far away, near one corner or the other. */
START_TEST(far_sides_are_dropped)
{
    BWI_SCOPED(bwi_lattice_clear) bwi_lattice lattice;
    open_lattice(&lattice, 2);
    const bw_box around = {{{-1, -1}}, {{1, 1}}};
    bw_point by = around.low;
    do
        if (by.at[0] != 0 || by.at[1] != 0)
            add_weighted(&lattice, by, false);
    while (bwi_box_next(&by, &around));
    const int64_t last = (INT64_C(1) << 62) - 1;
    lattice.ends.at[0] = lattice.board = (bw_box){{{0, 0}}, {{last, last}}};
    lattice.starts.at->low = lattice.starts.at->high = _i ? lattice.board.high : lattice.board.low;
    size_t terms = 0;
    ck_assert(check_walks(&lattice, UINT64_C(1) << 60, &terms));
    ck_assert_uint_eq(terms, 4);
}
END_TEST

TEST_SUITE(unfold)
{
    tcase_add_test(tests, walks_match_the_table);
    tcase_add_test(tests, lone_steps_match_the_table);
    tcase_add_test(tests, paths_match_the_table);
    tcase_add_loop_test(tests, chambers_unfold, 0, BWI_LENGTH(CHAMBERS));
    tcase_add_loop_test(tests, far_sides_are_dropped, 0, 2);
}
