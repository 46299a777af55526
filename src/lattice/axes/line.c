/* One axis. With P its steps, each sequence of a line or a cycle is the sum of e(m) [z^m] P^n for
 * some e, by the method of images. A recurrence takes over from that once it has enough terms. */
#include "lattice/axes/series.h"

/* e(m) for |m| < count, and what it is made from. */
typedef struct {
    bwi_series_work *work;
    const bwi_axis_factor *axis;
    bool has_mirrors;
    int64_t count;
    ulong *e;
    ulong *strengths[2]; /* (down / up)^m and (up / down)^m, for m up to count */
} images;

static ulong *ratio_powers(const images *im, const fmpz_t above, const fmpz_t below)
{
    BWI_TEMPORARY(fmpz, ratio);
    fmpz_one(ratio);
    if (im->has_mirrors && !fmpz_equal(above, below)) {
        BWI_TEMPORARY(fmpz, modulus);
        fmpz_set_mpz(modulus, im->work->ring->modulus);
        (void)fmpz_invmod(ratio, below, modulus);
        fmpz_mul(ratio, ratio, above);
    }
    return bwi_series_geometric(im->work, ratio, (size_t)im->count + 1);
}

static images images_of(bwi_series_work *work, const bwi_axis_factor *axis, size_t count)
{
    const fmpz *down = axis->weights + BWI_AXIS_DOWN, *up = axis->weights + BWI_AXIS_UP;
    images made = {work, axis, !axis->wraps && !fmpz_is_zero(down) && !fmpz_is_zero(up),
                   (int64_t)count, .e = bwi_ring_vector(2 * count, work->ring)};
    made.strengths[0] = ratio_powers(&made, down, up);
    made.strengths[1] = ratio_powers(&made, up, down);
    return made;
}

static void images_clear(images *im)
{
    bwi_free(im->e);
    bwi_free(im->strengths[0]);
    bwi_free(im->strengths[1]);
}

static ulong *e_at(const images *im, int64_t m)
{
    return im->e + (size_t)(m + im->count - 1) * im->work->width;
}

/* `times` is at most a few times the count, so it is a small fmpz. */
static void add_strength(const images *im, int64_t m, slong times, int64_t exponent)
{
    if (times == 0)
        return;
    const bwi_ring *ring = im->work->ring;
    BWI_FREED ulong *scalar = bwi_ring_vector(1, ring);
    bwi_ring_set_fmpz(scalar, &(fmpz){times}, ring);
    ring->kernel->add_scaled(
        e_at(im, m), im->strengths[exponent < 0] + (size_t)FLINT_ABS(exponent) * ring->width,
        scalar, 1, ring);
}

/* The terms from h on are those of e times P^h, reversed, which is 2 h shorter. powers[i] is that
 * polynomial for h = 2^i. */
static void project(ulong *terms, bwi_series_work *work, const ulong *e, size_t count,
                    ulong *const *powers)
{
    if (count == 1 || work->job.status != BW_OK) {
        bwi_ring_copy(terms, e, 1, work->ring);
        return;
    }
    const size_t level = FLINT_BIT_COUNT(count - 1) - 1, h = (size_t)1 << level;
    project(terms, work, e + (count - h) * work->width, h, powers);
    BWI_FREED ulong *later =
        bwi_series_product(work, 2 * h, 2 * (count - h) - 1, (bwi_ring_poly){e, 2 * count - 1},
                           (bwi_ring_poly){powers[level], 2 * h + 1});
    project(terms + h * work->width, work, later, count - h, powers);
}

static void read_terms(ulong *terms, const images *im)
{
    bwi_series_work *work = im->work;
    ulong *powers[FLINT_BITS] = {bwi_ring_vector(BWI_AXIS_MOVES, work->ring)};
    for (size_t i = 0; i < BWI_AXIS_MOVES; i++)
        bwi_ring_set_fmpz(powers[0] + i * work->width, im->axis->weights + BWI_AXIS_UP - i,
                          work->ring);
    for (size_t i = 1, h = 2; h < (size_t)im->count; i++, h *= 2) {
        const bwi_ring_poly last = {powers[i - 1], h + 1};
        powers[i] = bwi_series_product(work, 0, 2 * h + 1, last, last);
    }
    project(terms, work, im->e, (size_t)im->count, powers);
    for (size_t i = 0; i < FLINT_BITS; i++)
        bwi_free(powers[i]);
}

static void extend(ulong *terms, bwi_series_work *work, const bwi_quotient *rule, size_t known,
                   size_t count)
{
    if (known >= count)
        return;
    const double seconds = bwi_ring_product_seconds(work->ring->modulus, (double)rule->order);
    for (; known < count && work->job.status == BW_OK; known += rule->order) {
        bwi_extend_terms(terms + known * work->width, FLINT_MIN(rule->order, count - known), rule);
        (void)bwi_job_advance(&work->job, seconds, work->job.fraction);
    }
}

/* ---- Walks ---- */

/* Adds to e(m) the source at a square: it is a start, or an image of one, or nothing. */
static void add_source(const images *im, int64_t m, slong sign, bwi_i128 square,
                       const int64_t starts[2])
{
    const bwi_axis_factor *axis = im->axis;
    const bwi_i128 period = axis->wraps ? axis->length : 2 * (axis->length + 1);
    bwi_i128 place = square - axis->low;
    if ((axis->wraps || im->has_mirrors) && (place < 0 || place >= period))
        place = (place % period + period) % period;
    if (im->has_mirrors && place > axis->length) {
        place = 2 * axis->length - place;
        sign = -sign;
    }
    const bwi_i128 start = axis->low + place;
    if (start >= starts[0] && start <= starts[1])
        add_strength(im, m, sign, im->has_mirrors ? (int64_t)(start - square) / 2 : 0);
}

/* A rook's matrix is w (J - 1), where J is all ones. */
static void set_rook_terms(ulong *terms, const bwi_series_work *work, const bwi_axis_factor *axis,
                           const int64_t starts[2], const int64_t ends[2], ulong shared)
{
    BWI_TEMPORARY(fmpz, term);
    fmpz_set_si(term, starts[1] - starts[0] + 1);
    fmpz_mul_si(term, term, ends[1] - ends[0] + 1);
    fmpz_sub_ui(term, term, shared);
    fmpz_mul(term, term, axis->weights + BWI_AXIS_UP);
    bwi_ring_set_word(terms, shared, work->ring);
    bwi_ring_set_fmpz(terms + work->width, term, work->ring);
}

/* e(m) sums the sources that lie m before an end, so it changes by one at either side of those. */
ulong *bwi_axis_walks(bwi_series_work *work, const bwi_axis_factor *axis, const bwi_quotient *rule,
                      const int64_t starts[2], const int64_t ends[2], size_t count)
{
    ulong *terms = bwi_ring_vector(count + 1, work->ring);
    const size_t direct = (size_t)fmin((double)count, axis->order);
    const bwi_i128 low = ends[0], high = ends[1];
    const ulong shared = /* up to 2^63 + 1 */
        (ulong)FLINT_MAX(0, FLINT_MIN(high, starts[1]) - FLINT_MAX(low, starts[0]) + 1);
    if (axis->slides) {
        set_rook_terms(terms, work, axis, starts, ends, shared);
    } else {
        BWI_SCOPED(images_clear) images im = images_of(work, axis, direct);
        bwi_ring_set_word(e_at(&im, 0), shared, work->ring);
        for (int64_t m = 1; m < im.count; m++) {
            bwi_ring_copy(e_at(&im, m), e_at(&im, m - 1), 1, work->ring);
            add_source(&im, m, 1, low - m, starts);
            add_source(&im, m, -1, high - m + 1, starts);
            bwi_ring_copy(e_at(&im, -m), e_at(&im, 1 - m), 1, work->ring);
            add_source(&im, -m, 1, high + m, starts);
            add_source(&im, -m, -1, low + m - 1, starts);
        }
        read_terms(terms, &im);
    }
    extend(terms, work, rule, direct, count);
    return terms;
}

/* ---- Eigenvalues: for even weights, they are P(exp(i t)) at some angles t ---- */

/* Twice the sum of cos(m t) over the multiples t of 2 pi / n that are between 0 and pi. */
static slong half_turn(slong n, int64_t m)
{
    return (m % n == 0 ? n : 0) - 1 - (n % 2 != 0 ? 0 : m % 2 == 0 ? 1 : -1);
}

/* A line's angles are the multiples of pi / (length + 1), or the odd ones. */
static slong twice_cosines(const images *im, int64_t m)
{
    const bwi_axis_factor *axis = im->axis;
    const slong n = (slong)axis->length;
    if (im->has_mirrors)
        return half_turn(2 * (n + 1), m) - (axis->is_even ? half_turn(n + 1, m) : 0);
    if (!axis->wraps)
        return m == 0 ? 2 * (slong)axis->order : 0;
    return (m % n == 0 ? 2 * n : 0) - (axis->is_even ? half_turn(n, m) : 0);
}

ulong *bwi_axis_power_sums(bwi_quotient *rule, bwi_series_work *work, const bwi_axis_factor *axis,
                           size_t count)
{
    const size_t order = (size_t)axis->order;
    ulong *sums = bwi_ring_vector(FLINT_MAX(count, order + 1), work->ring);
    for (int i = 0; axis->slides && i < 2; i++) {
        BWI_TEMPORARY(fmpz, root);
        fmpz_mul_si(root, axis->weights + BWI_AXIS_UP, i * (slong)axis->length - 1);
        BWI_FREED ulong *powers = bwi_series_geometric(work, root, order + 1);
        bwi_ring_add(sums, powers, order + 1, work->ring);
    }
    if (!axis->slides) {
        BWI_SCOPED(images_clear) images im = images_of(work, axis, order + 1);
        for (int64_t m = 1 - im.count; m < im.count; m++)
            add_strength(&im, m, twice_cosines(&im, m), m / 2);
        read_terms(sums, &im);
        bwi_series_divide(work, sums, 2, order + 1);
    }
    *rule = bwi_series_rule(work, sums, order);
    extend(sums, work, rule, order + 1, count);
    return sums;
}
