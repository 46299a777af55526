/* `inflow` holds what enters each square of the next row from above. */
#include "paths/bands.h"

#include <string.h>

#include <gmp.h>

#include <flint/nmod.h>
#include <flint/nmod_poly.h>
#include <flint/ulong_extras.h>

#include "base/memory.h"

typedef struct {
    const bwi_strip *strip;
    nmod_t mod;
    size_t width;
    ulong *inflow, *series;
    ulong *inverses; /* NULL if some do not exist */
} crossing;

bool bwi_next_band(bwi_band *band, const bwi_strip *strip)
{
    const bwi_region *blocked = &strip->blocked;
    band->first_row += band->rows;
    band->passed += band->count;
    band->count = 0;
    if (band->first_row > strip->last_row)
        return false;
    if (band->passed == blocked->count) {
        band->rows = strip->last_row - band->first_row + 1;
        return true;
    }
    band->blocked = blocked->rectangles + band->passed;
    while (band->passed + band->count < blocked->count &&
           band->blocked[band->count].y_min == band->first_row)
        band->count++;
    band->rows =
        (band->count > 0 ? band->blocked->y_max + 1 : band->blocked->y_min) - band->first_row;
    return true;
}

bool bwi_strip_divides(const bwi_strip *strip, uint64_t modulus)
{
    n_factor_t factors;
    n_factor_init(&factors);
    n_factor(&factors, modulus, 1);
    for (int i = 0; i < factors.num; i++)
        if (factors.p[i] <= (uint64_t)strip->last_column)
            return false;
    return true;
}

static ulong *invert_all(size_t width, nmod_t mod)
{
    ulong *inverses = bwi_new(width, sizeof *inverses);
    ulong product = 1;
    for (size_t j = 1; j < width; j++) {
        inverses[j] = product;
        product = nmod_mul(product, j, mod);
    }
    product = nmod_inv(product, mod);
    for (size_t j = width - 1; j > 0; j--) {
        inverses[j] = nmod_mul(inverses[j], product, mod);
        product = nmod_mul(product, j, mod);
    }
    return inverses;
}

/* The series of `rows` free rows. Its differential equation gives j c_j = (rows + j - 1) c_(j - 1),
 * or with the diagonal step j c_j = 2 rows c_(j - 1) + (j - 2) c_(j - 2). */
static void set_series(const crossing *job, uint64_t rows)
{
    const nmod_t mod = job->mod;
    ulong *c = job->series;
    c[0] = 1;
    if (job->inverses == NULL) {
        ulong *one_row = bwi_new(job->width, sizeof *one_row);
        for (size_t j = 0; j < job->width; j++)
            one_row[j] = (j > 0 && job->strip->has_diagonal ? 2 : 1) % mod.n;
        if (rows == 1)
            memcpy(c, one_row, job->width * sizeof *c);
        else
            _nmod_poly_pow_trunc(c, one_row, rows, (slong)job->width, mod);
        bwi_free(one_row);
        return;
    }
    const ulong height = rows % mod.n;
    for (size_t j = 1; j < job->width; j++) {
        ulong sum = nmod_mul(c[j - 1],
                             nmod_add(height, job->strip->has_diagonal ? height : j - 1, mod), mod);
        if (job->strip->has_diagonal && j > 2)
            sum = nmod_add(sum, nmod_mul(c[j - 2], j - 2, mod), mod);
        c[j] = nmod_mul(sum, job->inverses[j], mod);
    }
}

static void multiply_stretch(const crossing *job, size_t first, size_t end)
{
    size_t used = end - first;
    while (used > 0 && job->inflow[first + used - 1] == 0)
        used--;
    if (used == 0)
        return;
    ulong *factor = bwi_duplicate(job->inflow + first, used, sizeof *factor);
    _nmod_poly_mullow(job->inflow + first, job->series, (slong)(end - first), factor, (slong)used,
                      (slong)(end - first), job->mod);
    bwi_free(factor);
}

/* One row. The diagonal step also enters the column after the stretch. */
static void add_up_stretch(const crossing *job, size_t first, size_t end)
{
    const bool has_diagonal = job->strip->has_diagonal;
    ulong count = 0;
    for (size_t j = first; j < end; j++) {
        const ulong before = count;
        count = nmod_add(count, job->inflow[j], job->mod);
        job->inflow[j] = has_diagonal ? nmod_add(count, before, job->mod) : count;
    }
    job->inflow[end] = has_diagonal ? count : 0;
}

static void cross_stretches(const crossing *job, const bwi_band *band,
                            void (*cross)(const crossing *, size_t, size_t))
{
    size_t first = 0;
    for (size_t i = 0; i <= band->count; i++) {
        const size_t end = i < band->count ? (size_t)band->blocked[i].x_min : job->width;
        const size_t next = i < band->count ? (size_t)band->blocked[i].x_max + 1 : end;
        memset(job->inflow + end, 0, (next - end) * sizeof *job->inflow);
        cross(job, first, end);
        first = next;
    }
}

/* Of the last band only the count at the end is wanted, which is one sum of products. */
static ulong count_at_end(const crossing *job, const bwi_band *band)
{
    const size_t first = band->count > 0 ? (size_t)band->blocked[band->count - 1].x_max + 1 : 0;
    if (band->rows > 1)
        set_series(job, (uint64_t)band->rows - 1);
    ulong count = 0;
    ulong along_last_row = 1;
    for (size_t j = 0; first + j < job->width; j++) {
        if (j > 0 && band->rows > 1)
            along_last_row = nmod_add(along_last_row, job->series[j], job->mod);
        count = nmod_add(count, nmod_mul(job->inflow[job->width - 1 - j], along_last_row, job->mod),
                         job->mod);
    }
    return count;
}

bw_status bwi_strip_count(uint64_t *residue, const bwi_strip *strip, uint64_t modulus,
                          bw_context *context)
{
    crossing job = {.strip = strip, .width = (size_t)strip->last_column + 1};
    nmod_init(&job.mod, modulus);
    job.inflow = bwi_new(job.width + 1, sizeof *job.inflow);
    job.series = bwi_new(job.width, sizeof *job.series);
    job.inverses = bwi_strip_divides(strip, modulus) ? invert_all(job.width, job.mod) : NULL;
    job.inflow[0] = 1;
    bw_status status = BW_OK;
    bwi_band band = {0};
    while (status == BW_OK && bwi_next_band(&band, strip) &&
           band.rows <= strip->last_row - band.first_row) {
        const bool jumps = band.rows > BWI_TALLEST_STEPPED_BAND;
        if (jumps) {
            set_series(&job, (uint64_t)band.rows - 1);
            cross_stretches(&job, &band, multiply_stretch);
        }
        for (int64_t left = jumps ? 1 : band.rows; left > 0 && status == BW_OK; left--) {
            cross_stretches(&job, &band, add_up_stretch);
            status =
                bwi_progress(context, "bands", (double)band.first_row / (double)strip->last_row);
        }
    }
    if (status == BW_OK)
        *residue = count_at_end(&job, &band);
    bwi_free(job.inflow);
    bwi_free(job.series);
    bwi_free(job.inverses);
    return status;
}
