/* From the axes to the board. The terms of a product of axes are the products of theirs. Those of a
 * sum are a binomial convolution, which is a product of exponential series. The sums of the powers
 * of the eigenvalues join in the same way, and they give the board's recurrence. */
#include "lattice/axes/series.h"

/* A sequence is held as an exponential series while the axes of a sum are joined. */
typedef struct {
    bwi_series_work work;
    const bwi_axes *axes;
    bwi_quotient rules[BW_MAX_DIMENSION];
} joiner;

static void joiner_clear(joiner *j)
{
    bwi_series_work_clear(&j->work);
    for (size_t a = 0; a < BW_MAX_DIMENSION; a++)
        bwi_quotient_clear(&j->rules[a]);
}

static void convolve(bwi_series_work *work, ulong *a, const ulong *b, size_t count)
{
    BWI_FREED ulong *product =
        bwi_series_product(work, 0, count, (bwi_ring_poly){a, count}, (bwi_ring_poly){b, count});
    bwi_ring_copy(a, product, count, work->ring);
}

static void hold(joiner *j, ulong *terms, size_t count)
{
    if (!j->axes->is_product)
        bwi_series_termwise(&j->work, terms, j->work.inverses, count);
}

/* NULL stands for no axis yet. */
static void join(joiner *j, ulong **joined, const ulong *axis, size_t count)
{
    if (*joined == NULL)
        *joined = bwi_duplicate(axis, count, j->work.width * sizeof(ulong));
    else if (j->axes->is_product)
        bwi_series_termwise(&j->work, *joined, axis, count);
    else
        convolve(&j->work, *joined, axis, count);
}

static void add_constant(joiner *j, ulong *joined, size_t count)
{
    bwi_series_work *work = &j->work;
    if (j->axes->is_product)
        bwi_series_termwise(work, joined, work->inverses, count);
    if (!fmpz_is_zero(&j->axes->constant)) {
        BWI_FREED ulong *powers = bwi_series_geometric(work, &j->axes->constant, count);
        bwi_series_termwise(work, powers, work->inverses, count);
        convolve(work, joined, powers, count);
    }
    bwi_series_termwise(work, joined, work->factorials, count);
}

/* The power sums if each eigenvalue is joined with itself, so many times. */
static ulong *repeated(joiner *j, const ulong *sums, size_t times, size_t count)
{
    const bool is_product = j->axes->is_product;
    ulong *made = bwi_series_geometric(&j->work, &(fmpz){is_product ? 1 : (slong)times}, count);
    for (size_t n = 0, width = j->work.width; n < count; n++)
        bwi_series_termwise(&j->work, made + n * width, sums + n * (is_product ? times : 1) * width,
                            1);
    hold(j, made, count);
    return made;
}

/* Over the multisets of r eigenvalues they are the complete symmetric function h_r, and r h_r is
 * the sum of p_i h_(r - i). */
static ulong *kin_power_sums(joiner *j, size_t a, size_t count)
{
    const bwi_axis_factor *axis = &j->axes->at[a];
    BWI_FREED ulong *sums = bwi_axis_power_sums(&j->rules[a], &j->work, axis,
                                                count * (j->axes->is_product ? axis->kin : 1));
    ulong *h[BW_MAX_DIMENSION + 1] = {NULL};
    for (size_t r = 1; r <= axis->kin; r++) {
        h[r] = repeated(j, sums, r, count);
        for (size_t i = 1; i < r; i++) {
            BWI_FREED ulong *term = repeated(j, sums, i, count);
            join(j, &term, h[r - i], count);
            bwi_ring_add(h[r], term, count, j->work.ring);
        }
        bwi_series_divide(&j->work, h[r], r, count);
    }
    for (size_t r = 1; r < axis->kin; r++)
        bwi_free(h[r]);
    return h[axis->kin];
}

static bwi_quotient board_rule(joiner *j)
{
    const bwi_axes *axes = j->axes;
    const size_t order = (size_t)axes->order, count = order + 1;
    BWI_FREED ulong *sums = kin_power_sums(j, 0, count);
    for (size_t a = 1; a < axes->lattice->dimension; a++)
        if (axes->at[a].kin > 0) {
            BWI_FREED ulong *part = kin_power_sums(j, a, count);
            join(j, &sums, part, count);
        }
    add_constant(j, sums, count);
    if (axes->lattice->at_most) {
        BWI_FREED ulong *powers = bwi_series_geometric(&j->work, &axes->divisor, count);
        bwi_ring_add(sums, powers, count, j->work.ring);
    }
    return bwi_series_rule(&j->work, sums, order);
}

static void add_walks(ulong *terms, joiner *j, const bw_box *from, const bw_box *to, size_t count)
{
    BWI_FREED ulong *joined = NULL;
    for (size_t a = 0; a < j->axes->lattice->dimension; a++) {
        const bwi_axis_factor *axis = &j->axes->at[a];
        if ((double)count > axis->order && j->rules[a].ring == NULL)
            bwi_free(bwi_axis_power_sums(&j->rules[a], &j->work, axis, 0));
        BWI_FREED ulong *walks = bwi_axis_walks(&j->work, axis, &j->rules[a],
                                                (int64_t[]){from->low.at[a], from->high.at[a]},
                                                (int64_t[]){to->low.at[a], to->high.at[a]}, count);
        hold(j, walks, count);
        join(j, &joined, walks, count);
    }
    bwi_ring_add(terms, joined, count, j->work.ring);
}

/* The kin of all axes are divided by too. */
static double factorials_needed(double count)
{
    return fmax(count, BW_MAX_DIMENSION + 1);
}

bool bwi_axes_allow(const bwi_axes *axes, double count, const fmpz_t least_prime,
                    const mpz_t modulus)
{
    bool allows = fmpz_get_d(least_prime) >= factorials_needed(count);
    for (size_t a = 0; a < axes->lattice->dimension; a++) {
        const fmpz down = axes->at[a].weights[BWI_AXIS_DOWN], up = axes->at[a].weights[BWI_AXIS_UP];
        const fmpq inverses[] = {{1, down}, {1, up}};
        allows &= axes->at[a].wraps || fmpz_is_zero(&down) || fmpz_is_zero(&up) ||
                  fmpz_equal(&down, &up) ||
                  bwi_are_invertible(inverses, BWI_LENGTH(inverses), modulus);
    }
    return allows;
}

bw_status bwi_axes_terms(ulong *terms, bwi_quotient *rule, const bwi_axes *axes, size_t count,
                         const bwi_ring *ring, bw_context *context)
{
    const bwi_lattice *lattice = axes->lattice;
    const bwi_cost cost = bwi_axes_terms_cost(axes, (double)count, rule != NULL, ring->modulus);
    BWI_SCOPED(joiner_clear) joiner j = {.axes = axes};
    bwi_series_work_init(&j.work, (size_t)factorials_needed((double)count), cost.seconds, ring,
                         context);
    if (rule != NULL)
        *rule = board_rule(&j);
    bwi_ring_zero(terms, count, ring);
    for (size_t s = 0; s < lattice->starts.count; s++)
        for (size_t e = 0; e < lattice->ends.count && j.work.job.status == BW_OK; e++)
            add_walks(terms, &j, &lattice->starts.at[s], &lattice->ends.at[e], count);
    add_constant(&j, terms, count);
    BWI_FREED ulong *divisor = bwi_ring_vector(1, ring);
    bwi_ring_set_fmpz(divisor, &axes->divisor, ring);
    for (size_t n = 1; lattice->at_most && n < count; n++)
        ring->kernel->add_scaled(terms + n * ring->width, terms + (n - 1) * ring->width, divisor, 1,
                                 ring);
    return j.work.job.status;
}

/* Of a recursion by halves, with products of about that length on each level. */
static double halves_seconds(const mpz_t modulus, double length)
{
    double seconds = 0;
    for (uint64_t parts = 1; (double)parts <= length; parts *= 2)
        seconds += (double)parts * bwi_ring_product_seconds(modulus, length / (double)parts);
    return seconds;
}

bwi_cost bwi_axes_terms_cost(const bwi_axes *axes, double count, bool with_rule,
                             const mpz_t modulus)
{
    enum { PASSES = 10, HELD_VECTORS = 16 };
    const bwi_lattice *lattice = axes->lattice;
    const double pairs = (double)(lattice->starts.count * lattice->ends.count);
    const double product = bwi_ring_product_seconds(modulus, count);
    const double pass = count * bwi_ring_times_seconds(modulus) * PASSES;
    double seconds = (1 + with_rule) * (product + pass);
    for (const bwi_axis_factor *axis = axes->at; axis < axes->at + lattice->dimension; axis++) {
        const double direct = fmin(count, axis->order), first = halves_seconds(modulus, direct);
        const double rest = 2 * (count / direct - 1) * bwi_ring_product_seconds(modulus, direct);
        seconds += (pairs + with_rule) * (first + rest + pass + (axes->is_product ? 0 : product)) +
                   (direct < count ? 2 * first : 0);
    }
    return (bwi_cost){seconds + (with_rule ? halves_seconds(modulus, count / 2) : 0),
                      HELD_VECTORS * count * bwi_ring_element_bytes(modulus) +
                          bwi_ring_product_bytes(modulus, count)};
}
