#include "lattice/table/table.h"
#include "tests/lattice/oracle.h"

enum { MOST_TERMS = 160 };

/* ---- Random lattices. Most are kept by some reflections, though one part may break them ---- */

typedef struct {
    size_t dimension;
    size_t twins;     /* the first so many axes may be swapped */
    uint32_t mirrors; /* a bit for each axis that may be negated */
} symmetry;

typedef struct {
    bw_point at[64];
    size_t count;
} orbit;

static void join(orbit *o, bw_point point)
{
    for (size_t i = 0; i < o->count; i++)
        if (bwi_point_compare(&o->at[i], &point) == 0)
            return;
    if (o->count < BWI_LENGTH(o->at))
        o->at[o->count++] = point;
}

static orbit orbit_of(bw_point point, symmetry s)
{
    orbit o = {{point}, 1};
    const bool is_broken = one_in(20);
    for (size_t i = 0; i < o.count && !is_broken; i++)
        for (size_t axis = 0; axis < s.dimension; axis++) {
            bw_point image = o.at[i];
            image.at[axis] *= (s.mirrors >> axis & 1) != 0 ? -1 : 1;
            join(&o, image);
            image = o.at[i];
            if (axis < s.twins)
                BWI_SWAP(int64_t, image.at[0], image.at[axis]);
            join(&o, image);
        }
    return o;
}

static symmetry random_symmetry(size_t dimension, bool may_mirror)
{
    symmetry s = {dimension, (size_t)random_between(1, (int64_t)dimension), 0};
    if (may_mirror && one_in(2))
        s.mirrors = (uint32_t)random_between(0, (1 << dimension) - 1);
    const uint32_t twins = (1U << s.twins) - 1;
    s.mirrors = (s.mirrors & 1) != 0 ? s.mirrors | twins : s.mirrors & ~twins;
    return s;
}

static bw_point sparse_point(size_t dimension, int64_t low, int64_t high)
{
    bw_point point = random_point(dimension, low, high);
    for (size_t axis = 0; axis < dimension; axis++)
        point.at[axis] *= random_between(1, (int64_t)dimension) <= 2;
    return point;
}

static void add_box(bwi_boxes *boxes, bw_box box, const bwi_lattice *lattice)
{
    box = bwi_box_intersect(box, lattice->board);
    for (size_t i = 0; i < boxes->count; i++) {
        const bw_box common = bwi_box_intersect(box, boxes->at[i]);
        if (!bwi_box_is_empty(&common))
            return;
    }
    if (!bwi_box_is_empty(&box))
        BWI_APPEND(boxes->at, boxes->count, boxes->capacity) = box;
}

/* Squares, or boxes that reach up to `longest` further along some axes. */
static void add_boxes(bwi_boxes *boxes, const bwi_lattice *lattice, symmetry s, int64_t high,
                      int64_t longest)
{
    const orbit o = orbit_of(sparse_point(s.dimension, -1, high), s);
    const bw_point sides = sparse_point(s.dimension, 0, one_in(2));
    const bool is_centred = one_in(3);
    for (size_t i = 0; i < o.count; i++)
        add_box(boxes,
                (bw_box){bwi_point_add(o.at[i], -longest * is_centred, sides),
                         bwi_point_add(o.at[i], longest, sides)},
                lattice);
}

static void set_board(bwi_lattice *lattice, symmetry s)
{
    int64_t *low = lattice->board.low.at;
    int64_t *high = lattice->board.high.at;
    for (size_t axis = 0; axis < s.dimension; axis++) {
        const bool is_mirrored = (s.mirrors >> axis & 1) != 0;
        if (axis > 0 && axis < s.twins && !one_in(10)) {
            low[axis] = low[0];
            high[axis] = high[0];
            lattice->wraps |= (lattice->wraps & 1) << axis;
            continue;
        }
        if (lattice->is_paths || one_in(3))
            high[axis] = random_between(lattice->is_paths, s.dimension > 3 ? 2 : 5);
        if (is_mirrored)
            low[axis] = high[axis] == INT64_MAX ? INT64_MIN : -high[axis];
        else if (lattice->is_paths || !one_in(4))
            low[axis] = -one_in(4);
        if (!lattice->is_paths && high[axis] != INT64_MAX && one_in(3)) {
            low[axis] = 0;
            lattice->wraps |= 1U << axis;
        }
    }
}

static void add_moves(bwi_lattice *lattice, symmetry s, const bw_point *height)
{
    const int64_t heaviest = one_in(2) ? 1 : one_in(4) ? 50000 : 3;
    const bool has_fractions = one_in(5);
    for (int64_t left = random_between(1, 5); left > 0 && lattice->move_count < 12; left--) {
        bw_point by = sparse_point(s.dimension, -1 - one_in(4), 1 + one_in(4));
        while (lattice->is_paths && bwi_point_dot(height, &by) < 1)
            by = sparse_point(s.dimension, -one_in(3), 1 + one_in(3));
        const orbit o = orbit_of(by, s);
        const slong weight = random_between(1, heaviest) * (heaviest > 1 && one_in(3) ? -1 : 1);
        const ulong denominator = has_fractions ? (ulong)random_between(1, 3) : 1;
        const bool slides = lattice->is_paths && one_in(4);
        for (size_t i = 0; i < o.count; i++)
            if (!lattice->is_paths || bwi_point_dot(height, &o.at[i]) >= 1)
                (void)add_lattice_move(lattice, o.at[i], slides, weight, denominator);
    }
}

static void add_walls(bwi_lattice *lattice, symmetry s)
{
    bw_point normal = sparse_point(s.dimension, -2, 2);
    normal.at[0] = one_in(2) ? 1 : -1;
    const orbit o = orbit_of(normal, s);
    const int64_t bound = random_between(0, 4);
    lattice->walls = bwi_new(o.count, sizeof *lattice->walls);
    for (; lattice->wall_count < o.count; lattice->wall_count++)
        lattice->walls[lattice->wall_count] = (bwi_wall){o.at[lattice->wall_count], bound};
}

static void fill_lattice(bwi_lattice *lattice, bwi_table_request *request, size_t dimension)
{
    const symmetry s = random_symmetry(dimension, !lattice->is_paths || one_in(3));
    for (size_t axis = 0; axis < dimension && lattice->is_paths; axis++)
        request->height.at[axis] = (s.mirrors >> axis & 1) != 0 ? 0
                                   : axis < s.twins             ? 1
                                                                : random_between(1, 2);
    if (lattice->is_paths && bwi_point_compare(&request->height, &(bw_point){{0}}) == 0)
        request->height.at[0] = 1;
    set_board(lattice, s);
    add_moves(lattice, s, &request->height);
    if (one_in(4))
        add_walls(lattice, s);
    if (one_in(3))
        add_boxes(&lattice->blocked, lattice, s, 3, one_in(2) ? 1 : 1000);
    lattice->starts.count = one_in(4) ? 0 : 1;
    if (lattice->starts.count == 0)
        add_boxes(&lattice->starts, lattice, s, 2, 1);
    lattice->ends.count = 0;
    if (one_in(3))
        add_box(&lattice->ends, lattice->board, lattice);
    else if (lattice->is_paths && one_in(2))
        add_box(&lattice->ends, (bw_box){lattice->board.high, lattice->board.high}, lattice);
    else
        add_boxes(&lattice->ends, lattice, s, one_in(3) ? 0 : 3, one_in(2) ? 1 : 1000);
    lattice->at_most = !lattice->is_paths && one_in(5);
    lattice->leaves = !lattice->is_paths && one_in(8);
    lattice->first_arrival = one_in(6);
    lattice->free_start = one_in(10);
    if (one_in(5))
        fmpq_set_si(&lattice->start_weight, 1, (ulong)random_between(2, 7));
}

/* ---- Comparing with the plain table ---- */

typedef struct {
    const fmpq *expected;
    mpz_srcptr modulus;
    bwi_scale scale;
    size_t taken;
} reader;

static bw_status compare_term(void *data, const mpz_t term)
{
    reader *r = data;
    BWI_TEMPORARY(mpq, expected);
    BWI_TEMPORARY(mpq, got);
    fmpq_get_mpq(expected, r->expected + r->taken++);
    mpq_set_z(got, term);
    if (r->modulus == NULL) {
        bwi_scale_integer(mpq_numref(got), mpq_denref(got), &r->scale, 1);
        bwi_scale_advance(&r->scale);
        return mpq_equal(got, expected) ? BW_OK : BW_MISMATCH;
    }
    mpz_submul(mpq_numref(expected), term, mpq_denref(expected));
    return mpz_sgn(term) >= 0 && mpz_cmp(term, r->modulus) < 0 &&
                   mpz_divisible_p(mpq_numref(expected), r->modulus)
               ? BW_OK
               : BW_MISMATCH;
}

/* Exactly, and modulo something. False if there is no table. */
static bool compare(bwi_table_request request, const fmpq *expected, int round)
{
    BWI_TEMPORARY(mpz, modulus);
    awkward_modulus(modulus);
    request.threads = test_context->threads;
    for (int is_residue = 0; is_residue < 2; is_residue++) {
        const char *obstacle = NULL;
        request.modulus = is_residue ? modulus : NULL;
        bwi_lattice_table *table = bwi_lattice_table_new(&obstacle, &request);
        if (table == NULL)
            return is_residue;
        reader r = {expected, request.modulus, {0}, 0};
        const bw_status status =
            bwi_lattice_table_run(compare_term, &r, &r.scale, table, test_context);
        const bwi_cost cost = bwi_lattice_table_cost(table);
        if (status != BW_OK || r.taken != request.terms || !isfinite(cost.seconds + cost.bytes))
            ck_abort_msg("round %d, %s: wrong at term %zu", round, is_residue ? "residue" : "exact",
                         r.taken - 1);
        bwi_scale_clear(&r.scale);
        bwi_lattice_table_free(table);
    }
    return true;
}

static bool compare_walks(bwi_table_request request, int64_t longest, int round)
{
    fmpq *all = _fmpq_vec_init(2 * MOST_TERMS);
    fmpq *chosen = all + MOST_TERMS;
    plain_lattice_counts(all, request.lattice, (size_t)longest + 1);
    request.length = (uint64_t)longest;
    request.terms = 1;
    const bool is_served = compare(request, all + longest, round);
    request.length = (uint64_t)random_between(0, longest / 2);
    request.length_stride = (uint64_t)random_between(1, 3);
    request.terms = ((uint64_t)longest - request.length) / request.length_stride + 1;
    for (uint64_t i = 0; i < request.terms; i++)
        fmpq_set(chosen + i, all + request.length + i * request.length_stride);
    (void)compare(request, chosen, round);
    _fmpq_vec_clear(all, 2 * MOST_TERMS);
    return is_served;
}

static bool compare_paths(bwi_lattice *lattice, bwi_table_request request, int round)
{
    fmpq *counts = _fmpq_vec_init(MOST_TERMS);
    plain_lattice_counts(counts, lattice, 1);
    request.terms = 1;
    const bool is_served = compare(request, counts, round);
    request.terms = (uint64_t)random_between(2, 4);
    request.end = random_point(lattice->dimension, 0, 1);
    request.end_stride = random_point(lattice->dimension, one_in(2) ? 1 : -1, 1);
    for (int64_t i = 0; i < (int64_t)request.terms; i++) {
        const bw_point end = bwi_point_add(request.end, i, request.end_stride);
        lattice->ends.count = 0;
        add_box(&lattice->ends, (bw_box){end, end}, lattice);
        plain_lattice_counts(counts + i, lattice, 1);
    }
    (void)compare(request, counts, round);
    _fmpq_vec_clear(counts, MOST_TERMS);
    return is_served;
}

START_TEST(random_lattices)
{
    static const int64_t LONGEST[] = {0, 70, 13, 6, 4, 3, 3};
    const int rounds = test_rounds(500);
    int served = 0;
    for (int round = 0; round < rounds; round++) {
        random_restart(2 * round + _i);
        const size_t dimension = (size_t)(one_in(5) ? random_between(1, 6) : random_between(1, 3));
        BWI_SCOPED(bwi_lattice_clear) bwi_lattice lattice;
        open_lattice(&lattice, dimension);
        lattice.is_paths = _i == 1;
        bwi_table_request request = {.lattice = &lattice};
        fill_lattice(&lattice, &request, dimension);
        served += lattice.is_paths
                      ? compare_paths(&lattice, request, round)
                      : compare_walks(request, random_between(0, LONGEST[dimension]), round);
    }
    ck_assert_int_ge(served, rounds * 3 / 4);
}
END_TEST

/* Long enough that the cells are widened and reduced many times, with steps of several depths. */
START_TEST(long_paths)
{
    random_restart(_i);
    BWI_SCOPED(bwi_lattice_clear) bwi_lattice lattice;
    open_lattice(&lattice, 2);
    lattice.is_paths = true;
    lattice.board = (bw_box){.high = {{40, 1}}};
    lattice.ends.at[0] = (bw_box){lattice.board.high, lattice.board.high};
    for (int i = 0; i < 4; i++)
        (void)add_lattice_move(&lattice, (bw_point){{random_between(1, 5), random_between(-1, 1)}},
                               i == 0, random_between(1, 99999) * (one_in(3) ? -1 : 1), 1);
    BWI_TEMPORARY(fmpq, count);
    plain_lattice_counts(count, &lattice, 1);
    for (int i = 0; i < 8; i++)
        ck_assert(compare((bwi_table_request){&lattice, .terms = 1, .height = {{1}}}, count, _i));
}
END_TEST

/* The slabs of these layers are shared among threads. Gessel's walks that return after 2n moves
 * number 16^n (5/6)_n (1/2)_n / ((5/3)_n (2)_n), as Kauers, Koutschan and Zeilberger proved. */
START_TEST(gessel)
{
    BWI_SCOPED(bwi_lattice_clear) bwi_lattice lattice;
    open_lattice(&lattice, 2);
    lattice.board.low = (bw_point){{0}};
    for (int64_t i = 0; i < 4; i++)
        (void)add_lattice_move(&lattice, (bw_point){{i % 2 * 2 - 1, (i % 2 * 2 - 1) * (i / 2)}},
                               false, 1, 1);
    enum { TERMS = 250 };
    fmpq *counts = _fmpq_vec_init(TERMS);
    fmpq_one(counts);
    for (slong n = 0; n + 1 < TERMS; n++) {
        fmpq_set_si(counts + n + 1, 4 * (6 * n + 5) * (2 * n + 1), (ulong)((3 * n + 5) * (n + 2)));
        fmpq_mul(counts + n + 1, counts + n + 1, counts + n);
    }
    test_context->threads = 3;
    ck_assert(
        compare((bwi_table_request){&lattice, .terms = TERMS, .length_stride = 2}, counts, 0));
    _fmpq_vec_clear(counts, TERMS);
}
END_TEST

/* Its height is 2^41, though its coordinates are both past what a table tells apart. */
START_TEST(a_far_end_is_refused)
{
    BWI_SCOPED(bwi_lattice_clear) bwi_lattice lattice;
    open_lattice(&lattice, 2);
    lattice.is_paths = true;
    const bw_point end = {{INT64_C(1) << 42, -(INT64_C(1) << 41)}};
    lattice.ends.at[0] = (bw_box){end, end};
    (void)add_lattice_move(&lattice, (bw_point){{2, -1}}, false, 1, 1);
    const char *obstacle = NULL;
    const bwi_table_request request = {&lattice, .terms = 1, .height = {{1, 1}}, .threads = 1};
    ck_assert_ptr_null(bwi_lattice_table_new(&obstacle, &request));
    ck_assert_ptr_nonnull(obstacle);
}
END_TEST

TEST_SUITE(table)
{
    tcase_add_loop_test(tests, random_lattices, 0, 2);
    tcase_add_loop_test(tests, long_paths, 0, 20);
    tcase_add_test(tests, gessel);
    tcase_add_test(tests, a_far_end_is_refused);
}
