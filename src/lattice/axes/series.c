#include "lattice/axes/series.h"

#include "arith/ring/block_products.h"

void bwi_series_work_init(bwi_series_work *work, size_t count, double seconds, const bwi_ring *ring,
                          bw_context *context)
{
    const size_t width = ring->width;
    ulong *up = bwi_ring_vector(count, ring), *down = bwi_ring_vector(count, ring);
    *work =
        (bwi_series_work){ring, width, up, down, bwi_job_of(context, "joining the axes"), seconds};
    for (size_t n = 1; n < count; n++)
        bwi_ring_set_word(down + (n - 1) * width, n, ring);
    (void)bwi_running_products(up, down, count - 1, ring);
}

void bwi_series_work_clear(bwi_series_work *work)
{
    bwi_free(work->factorials);
    bwi_free(work->inverses);
}

ulong *bwi_series_product(bwi_series_work *work, size_t first, size_t count, bwi_ring_poly a,
                          bwi_ring_poly b)
{
    enum { LEAST_REPORTED = 64 };
    ulong *product = bwi_ring_vector(count, work->ring);
    if (work->job.status == BW_OK)
        work->ring->kernel->multiply(product, first, count, a, b, work->ring);
    if (b.length >= LEAST_REPORTED || work->width > 1) {
        const double seconds = bwi_ring_product_seconds(work->ring->modulus, (double)b.length);
        work->job.fraction = fmin(1, work->job.fraction + seconds / work->seconds);
        (void)bwi_job_advance(&work->job, seconds, work->job.fraction);
    }
    return product;
}

void bwi_series_termwise(const bwi_series_work *work, ulong *a, const ulong *b, size_t count)
{
    for (size_t i = 0; i < count * work->width; i += work->width)
        bwi_ring_times(a + i, a + i, b + i, work->ring);
}

ulong *bwi_series_geometric(const bwi_series_work *work, const fmpz_t ratio, size_t count)
{
    const size_t width = work->width;
    ulong *powers = bwi_ring_vector(count + 1, work->ring);
    bwi_ring_set_word(powers, 1, work->ring);
    bwi_ring_set_fmpz(powers + width, ratio, work->ring);
    for (size_t n = 2; n < count; n++)
        bwi_ring_times(powers + n * width, powers + (n - 1) * width, powers + width, work->ring);
    return powers;
}

void bwi_series_divide(const bwi_series_work *work, ulong *a, size_t n, size_t count)
{
    for (; count > 0; count--, a += work->width) {
        bwi_ring_times(a, a, work->inverses + n * work->width, work->ring);
        bwi_ring_times(a, a, work->factorials + (n - 1) * work->width, work->ring);
    }
}

/* Newton's identities: n q(n) is the sum of -p(i) q(n - i), for the reversed polynomial q. Once
 * n = odd 2^j coefficients are known, the last 2^j are added in to the next 2^j. */
bwi_quotient bwi_series_rule(bwi_series_work *work, const ulong *power_sums, size_t order)
{
    const bwi_ring *ring = work->ring;
    const size_t width = work->width;
    BWI_FREED ulong *minus_p = bwi_ring_negated(power_sums + width, order, ring);
    BWI_FREED ulong *q = bwi_ring_vector(order + 1, ring);
    bwi_ring_set_word(q, 1, ring);
    for (size_t n = 1; n <= order && work->job.status == BW_OK; n++) {
        const size_t last = n & -n, next = FLINT_MIN(last, order + 1 - n);
        BWI_FREED ulong *added =
            bwi_series_product(work, last - 1, next, (bwi_ring_poly){minus_p, last + next - 1},
                               (bwi_ring_poly){q + (n - last) * width, last});
        bwi_ring_add(q + n * width, added, next, ring);
        bwi_series_divide(work, q + n * width, n, 1);
    }
    BWI_FREED ulong *f = bwi_ring_reversed(q, order + 1, ring);
    return bwi_quotient_of(f, order, ring);
}
