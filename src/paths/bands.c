/* A strip is counted modulo a word. Any other count is put together from enough word primes. */
#include "paths/bands.h"

#include <math.h>

#include <gmp.h>

#include <flint/nmod.h>
#include <flint/ulong_extras.h>

#include "base/context.h"

/* Each prime is past 2^PRIME_BITS. The bound on the count is found in doubles, so it is given room.
 */
enum { PRIME_BITS = 62, SPARE_BITS = 64 };

static bool applies(const bwi_formula *formula)
{
    const bwi_problem *problem = formula->problem;
    return formula->basis->is_unit && bwi_is_one_square(problem->starts) &&
           !problem->below_diagonal &&
           !bwi_problem_blocks(problem, problem->starts.x_min, problem->starts.y_min) &&
           !bwi_rectangle_is_empty(formula->box) &&
           problem->blocked.count <= BWI_MOST_BAND_RECTANGLES;
}

/* The strip must be cleared even after a failure. */
static bw_status strip_init(bwi_strip *strip, const bwi_formula *formula, bw_context *context)
{
    const bwi_region *blocked = &formula->problem->blocked;
    const bw_rectangle box = formula->box;
    const bwi_vector way = {formula->end.x - box.x_min, formula->end.y - box.y_min};
    *strip = (bwi_strip){.last_column = FLINT_MIN(way.x, way.y),
                         .last_row = FLINT_MAX(way.x, way.y),
                         .has_diagonal = bwi_basis_has_third(formula->basis)};
    for (size_t i = 0; i < blocked->count; i++) {
        bw_rectangle r = bwi_rectangle_intersect(blocked->rectangles[i], box);
        if (bwi_rectangle_is_empty(r))
            continue;
        r = (bw_rectangle){r.x_min - box.x_min, r.x_max - box.x_min, r.y_min - box.y_min,
                           r.y_max - box.y_min};
        bwi_region_add(&strip->blocked,
                       way.x <= way.y ? r : (bw_rectangle){r.y_min, r.y_max, r.x_min, r.x_max});
    }
    return bwi_region_tidy(&strip->blocked,
                           (bw_rectangle){0, strip->last_column, 0, strip->last_row}, context);
}

static bool is_word(mpz_srcptr modulus)
{
    return modulus != NULL && mpz_fits_ulong_p(modulus) && mpz_cmp_ui(modulus, 1) > 0;
}

static double prime_count(double bits)
{
    return ceil((bits * (1 + 0x1p-20) + SPARE_BITS) / PRIME_BITS);
}

/* The first band multiplies a series of one term, and the last needs no product. */
static bwi_cost strip_cost(const bwi_strip *strip, double modulus_bits, bool divides)
{
    const double product = BWI_BAND_PRODUCT_SECONDS * modulus_bits;
    bwi_cost column = {BWI_BAND_SERIES_SECONDS, 3 * sizeof(ulong)};
    bool has_products = !divides;
    for (bwi_band band = {0}; bwi_next_band(&band, strip);) {
        const bool is_last = band.rows > strip->last_row - band.first_row;
        const bool jumps = band.rows > (is_last ? 1 : BWI_TALLEST_STEPPED_BAND);
        column.seconds += BWI_BAND_ROW_SECONDS * (jumps ? 1 : (double)band.rows);
        if (jumps)
            column.seconds +=
                divides ? BWI_BAND_SERIES_SECONDS : 1.5 * log2((double)band.rows) * product;
        if (jumps && band.first_row > 0 && !is_last) {
            column.seconds += product;
            has_products = true;
        }
    }
    const double width = (double)strip->last_column + 1;
    return (bwi_cost){column.seconds * width + BWI_BAND_STRIP_SECONDS,
                      (column.bytes + has_products * BWI_BAND_PRODUCT_BYTES) * width};
}

bwi_cost bwi_bands_cost(const bwi_formula *formula, mpz_srcptr modulus, double bits)
{
    bwi_cost cost = {INFINITY, 0};
    if (!applies(formula))
        return cost;
    bw_context context = {.threads = 1, .max_seconds = 1};
    bwi_strip strip;
    if (strip_init(&strip, formula, &context) == BW_OK) {
        cost = is_word(modulus) ? strip_cost(&strip, (double)mpz_sizeinbase(modulus, 2),
                                             bwi_strip_divides(&strip, mpz_get_ui(modulus)))
                                : strip_cost(&strip, PRIME_BITS, true);
        cost.seconds *= is_word(modulus) ? 1 : prime_count(bits);
    }
    bwi_region_clear(&strip.blocked);
    return cost;
}

static bw_status count_exactly(mpz_t count, const bwi_strip *strip, double bits,
                               bw_context *context)
{
    mpz_t product;
    mpz_init_set_ui(product, 1);
    mpz_set_ui(count, 0);
    nmod_t mod = {.n = UINT64_C(1) << PRIME_BITS};
    bw_status status = BW_OK;
    for (uint64_t left = (uint64_t)prime_count(bits); left > 0 && status == BW_OK; left--) {
        nmod_init(&mod, n_nextprime(mod.n, 1));
        uint64_t residue = 0;
        status = bwi_strip_count(&residue, strip, mod.n, context);
        const ulong missing = nmod_sub(residue, mpz_fdiv_ui(count, mod.n), mod);
        mpz_addmul_ui(count, product, nmod_div(missing, mpz_fdiv_ui(product, mod.n), mod));
        mpz_mul_ui(product, product, mod.n);
    }
    mpz_clear(product);
    return status;
}

bw_status bwi_bands_count(mpz_t count, const bwi_formula *formula, mpz_srcptr modulus, double bits,
                          bw_context *context)
{
    bwi_strip strip;
    bw_status status = strip_init(&strip, formula, context);
    if (status == BW_OK && is_word(modulus)) {
        uint64_t residue = 0;
        status = bwi_strip_count(&residue, &strip, mpz_get_ui(modulus), context);
        mpz_set_ui(count, residue);
    } else if (status == BW_OK) {
        status = count_exactly(count, &strip, bits, context);
        if (modulus != NULL)
            mpz_mod(count, count, modulus);
    }
    bwi_region_clear(&strip.blocked);
    return status;
}
