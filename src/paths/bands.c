/* The board is counted modulo a word. Any other count is put together from enough word primes. */
#include "paths/formula.h"

/* Each prime is past 2^PRIME_BITS. The bound on the count comes from doubles, so it gets room. */
enum { PRIME_BITS = 62, SPARE_BITS = 64 };

/* The part from the start, at 0,0, to the end, turned if need be. */
typedef struct bwi_bands {
    bwi_region blocked;
    bw_rectangle squares;
    bw_rectangle ends; /* a set of them, on a board with nothing blocked; or none */
    bool has_diagonal;
    mpz_srcptr modulus;
    double passes; /* one for each word */
} upright_board;

typedef struct {
    bool has_diagonal;
    nmod_t mod;
    size_t width;
    ulong *inflow; /* what enters each square of the next row from above */
    ulong *series;
    ulong *inverses; /* NULL if some do not exist */
} crossing;

static uint64_t rows_of(const bwi_band *band)
{
    return (uint64_t)(band->squares.y_max - band->squares.y_min) + 1;
}

/* Whether every number up to the last column has an inverse. */
static bool has_inverses(const upright_board *board, uint64_t modulus)
{
    n_factor_t factors;
    n_factor_init(&factors);
    n_factor(&factors, modulus, 1);
    for (int i = 0; i < factors.num; i++)
        if (factors.p[i] <= (uint64_t)board->squares.x_max)
            return false;
    return true;
}

/* The series of `rows` free rows. Its differential equation gives j c_j = (rows + j - 1) c_(j - 1),
 * or with the diagonal step j c_j = 2 rows c_(j - 1) + (j - 2) c_(j - 2). */
static void set_series(const crossing *row, uint64_t rows)
{
    const nmod_t mod = row->mod;
    ulong *c = row->series;
    c[0] = 1;
    if (row->inverses == NULL) {
        BWI_FREED ulong *one_row = bwi_new(row->width, sizeof *one_row);
        for (size_t j = 0; j < row->width; j++)
            one_row[j] = (j > 0 && row->has_diagonal ? 2 : 1) % mod.n;
        if (rows == 1)
            memcpy(c, one_row, row->width * sizeof *c);
        else
            _nmod_poly_pow_trunc(c, one_row, rows, (slong)row->width, mod);
        return;
    }
    const ulong height = rows % mod.n;
    for (size_t j = 1; j < row->width; j++) {
        ulong sum =
            nmod_mul(c[j - 1], nmod_add(height, row->has_diagonal ? height : j - 1, mod), mod);
        if (row->has_diagonal && j > 2)
            sum = nmod_add(sum, nmod_mul(c[j - 2], j - 2, mod), mod);
        c[j] = nmod_mul(sum, row->inverses[j], mod);
    }
}

static void multiply_stretch(const crossing *row, size_t first, size_t end)
{
    size_t used = end - first;
    while (used > 0 && row->inflow[first + used - 1] == 0)
        used--;
    if (used == 0)
        return;
    BWI_FREED ulong *factor = bwi_duplicate(row->inflow + first, used, sizeof *factor);
    _nmod_poly_mullow(row->inflow + first, row->series, (slong)(end - first), factor, (slong)used,
                      (slong)(end - first), row->mod);
}

/* One row. The diagonal step also enters the column after the stretch. */
static void add_up_stretch(const crossing *row, size_t first, size_t end)
{
    const bool has_diagonal = row->has_diagonal;
    ulong count = 0;
    for (size_t j = first; j < end; j++) {
        const ulong before = count;
        count = nmod_add(count, row->inflow[j], row->mod);
        row->inflow[j] = has_diagonal ? nmod_add(count, before, row->mod) : count;
    }
    row->inflow[end] = has_diagonal ? count : 0;
}

static void cross_stretches(const crossing *row, const bwi_band *band,
                            void (*cross)(const crossing *, size_t, size_t))
{
    size_t first = 0;
    for (size_t i = 0; i <= band->count; i++) {
        const size_t end = i < band->count ? (size_t)band->rectangles[i].x_min : row->width;
        const size_t next = i < band->count ? (size_t)band->rectangles[i].x_max + 1 : end;
        memset(row->inflow + end, 0, (next - end) * sizeof *row->inflow);
        cross(row, first, end);
        first = next;
    }
}

/* Of the last band only the count at the end is wanted, which is one sum of products. */
static ulong count_at_end(const crossing *row, const bwi_band *band)
{
    const size_t first = band->count > 0 ? (size_t)band->rectangles[band->count - 1].x_max + 1 : 0;
    if (rows_of(band) > 1)
        set_series(row, rows_of(band) - 1);
    ulong count = 0;
    ulong along_last_row = 1;
    for (size_t j = 0; first + j < row->width; j++) {
        if (j > 0 && rows_of(band) > 1)
            along_last_row = nmod_add(along_last_row, row->series[j], row->mod);
        count = nmod_add(count, nmod_mul(row->inflow[row->width - 1 - j], along_last_row, row->mod),
                         row->mod);
    }
    return count;
}

/* Row y has the series s^(y + 1), for s = 1 / (1 - z). Rows a to b add up to (s^(b + 1) - s^a) / z.
 */
static ulong count_at_ends(const crossing *row, bw_rectangle ends)
{
    ulong count = 0;
    for (int is_near = 0; is_near <= (ends.y_min > 0); is_near++) {
        set_series(row, (uint64_t)(is_near ? ends.y_min : ends.y_max + 1));
        for (int64_t x = ends.x_min; x <= ends.x_max; x++)
            count = (is_near ? nmod_sub : nmod_add)(count, row->series[x + 1], row->mod);
    }
    return count;
}

/* For a modulus of at least 2. */
static bw_status count_modulo_word(ulong *count, const upright_board *board, nmod_t mod,
                                   bwi_job *job)
{
    const size_t width = (size_t)board->squares.x_max + 1;
    BWI_FREED ulong *inflow = bwi_new(width + 1, sizeof *inflow);
    BWI_FREED ulong *series = bwi_new(width, sizeof *series);
    BWI_FREED ulong *inverses =
        has_inverses(board, mod.n) ? bwi_new(width, sizeof *inverses) : NULL;
    /* With n = q j + r, the inverse of j is -q / r. */
    for (size_t j = 1; inverses != NULL && j < width; j++)
        inverses[j] = j == 1 ? 1 : nmod_mul(mod.n - mod.n / j, inverses[mod.n % j], mod);
    const crossing row = {board->has_diagonal, mod, width, inflow, series, inverses};
    if (!bwi_rectangle_is_empty(board->ends)) {
        *count = bwi_job_continues(job, 0) ? count_at_ends(&row, board->ends) : 0;
        return job->status;
    }
    inflow[0] = 1;
    bw_rectangle rest = board->squares;
    bwi_band band;
    while (bwi_region_take_band(&band, &board->blocked, &rest) && !bwi_rectangle_is_empty(rest)) {
        const bool jumps = rows_of(&band) > BWI_TALLEST_STEPPED_BAND;
        job->fraction = (double)band.squares.y_min / (double)board->squares.y_max;
        if (jumps) {
            if (!bwi_job_continues(job, 0))
                return job->status;
            set_series(&row, rows_of(&band) - 1);
            cross_stretches(&row, &band, multiply_stretch);
        }
        for (uint64_t left = jumps ? 1 : rows_of(&band); left > 0; left--) {
            BWI_TRY(bwi_job_advance(job, (double)width * BWI_BAND_ROW_SECONDS, job->fraction));
            cross_stretches(&row, &band, add_up_stretch);
        }
    }
    *count = bwi_job_continues(job, 0) ? count_at_end(&row, &band) : 0;
    return job->status;
}

void bwi_bands_free(void *bands)
{
    bwi_region_clear(&((upright_board *)bands)->blocked);
    bwi_free(bands);
}

/* The part of a rectangle in the formula's box, as it lies on the upright board. */
static bw_rectangle upright(const bwi_formula *formula, bw_rectangle r)
{
    const bw_rectangle box = formula->box;
    r = bwi_rectangle_intersect(r, box);
    if (bwi_rectangle_is_empty(r))
        return BWI_NO_SQUARES;
    r = (bw_rectangle){r.x_min - box.x_min, r.x_max - box.x_min, r.y_min - box.y_min,
                       r.y_max - box.y_min};
    const bool is_turned = formula->end.x - box.x_min > formula->end.y - box.y_min;
    return is_turned ? (bw_rectangle){r.y_min, r.y_max, r.x_min, r.x_max} : r;
}

/* False if the method does not apply, or the blocked squares take over a second to tidy. */
static bool board_init(upright_board *board, const bwi_formula *formula)
{
    const bwi_board_instance *instance = formula->instance;
    const bwi_region *blocked = &instance->blocked;
    const bw_rectangle box = formula->box;
    if (!formula->basis->is_unit || !bwi_rectangle_is_square(instance->start_box) ||
        instance->walls.count > 0 ||
        bwi_instance_blocks(instance, bwi_corner(instance->start_box)) ||
        bwi_rectangle_is_empty(box) || blocked->count > BWI_MOST_BAND_RECTANGLES)
        return false;
    const bwi_vector way = {formula->end.x - box.x_min, formula->end.y - box.y_min};
    *board = (upright_board){.squares = {0, FLINT_MIN(way.x, way.y), 0, FLINT_MAX(way.x, way.y)},
                             .ends = BWI_NO_SQUARES,
                             .has_diagonal = bwi_basis_has_third(formula->basis)};
    if (instance->sums_ends) {
        board->ends = upright(formula, instance->ends.rectangles[0]);
        return instance->ends.count == 1 && !bwi_rectangle_is_empty(board->ends) &&
               bwi_region_area(blocked, box) == 0;
    }
    for (size_t i = 0; i < blocked->count; i++)
        bwi_region_add(&board->blocked, upright(formula, blocked->rectangles[i]));
    bw_context context = {.threads = 1, .max_seconds = 1};
    return bwi_region_tidy(&board->blocked, board->squares, &context) == BW_OK;
}

static bool is_word(mpz_srcptr modulus)
{
    return modulus != NULL && mpz_fits_ulong_p(modulus) && mpz_cmp_ui(modulus, 1) > 0;
}

/* The first band multiplies a series of one term, and the last needs no product. */
static bwi_cost word_cost(const upright_board *board, double modulus_bits, bool divides)
{
    const double product = BWI_BAND_PRODUCT_SECONDS * modulus_bits;
    bwi_cost column = {BWI_BAND_SERIES_SECONDS, 3 * sizeof(ulong)};
    bool has_products = !divides;
    bw_rectangle rest = board->squares;
    for (bwi_band band; bwi_region_take_band(&band, &board->blocked, &rest);) {
        const bool is_last = bwi_rectangle_is_empty(rest);
        const bool jumps = rows_of(&band) > (is_last ? 1 : BWI_TALLEST_STEPPED_BAND);
        column.seconds += BWI_BAND_ROW_SECONDS * (jumps ? 1 : (double)rows_of(&band));
        if (jumps)
            column.seconds +=
                divides ? BWI_BAND_SERIES_SECONDS : 1.5 * log2((double)rows_of(&band)) * product;
        if (jumps && band.squares.y_min > 0 && !is_last) {
            column.seconds += product;
            has_products = true;
        }
    }
    const double width = (double)board->squares.x_max + 1;
    return (bwi_cost){column.seconds * width + BWI_BAND_SET_UP_SECONDS,
                      (column.bytes + has_products * BWI_BAND_PRODUCT_BYTES) * width};
}

bwi_bands *bwi_bands_plan(bwi_cost *cost, const bwi_formula *formula, mpz_srcptr modulus,
                          double bits)
{
    upright_board *board = bwi_new(1, sizeof *board);
    if (!board_init(board, formula)) {
        bwi_bands_free(board);
        return NULL;
    }
    board->modulus = modulus;
    board->passes = is_word(modulus) ? 1 : ceil((bits * (1 + 0x1p-20) + SPARE_BITS) / PRIME_BITS);
    *cost = is_word(modulus) ? word_cost(board, (double)mpz_sizeinbase(modulus, 2),
                                         has_inverses(board, mpz_get_ui(modulus)))
                             : word_cost(board, PRIME_BITS, true);
    cost->seconds *= board->passes;
    return board;
}

bw_status bwi_bands_count(mpz_t count, const bwi_bands *bands, bw_context *context)
{
    mpz_srcptr modulus = bands->modulus;
    bwi_job job = bwi_job_of(context, "bands");
    BWI_TEMPORARY(mpz, product);
    mpz_set_ui(product, 1);
    mpz_set_ui(count, 0);
    nmod_t mod = {.n = UINT64_C(1) << PRIME_BITS};
    for (uint64_t left = (uint64_t)bands->passes; left > 0; left--) {
        nmod_init(&mod, is_word(modulus) ? mpz_get_ui(modulus) : n_nextprime(mod.n, 1));
        ulong residue = 0;
        BWI_TRY(count_modulo_word(&residue, bands, mod, &job));
        const ulong missing = nmod_sub(residue, mpz_fdiv_ui(count, mod.n), mod);
        mpz_addmul_ui(count, product, nmod_div(missing, mpz_fdiv_ui(product, mod.n), mod));
        mpz_mul_ui(product, product, mod.n);
    }
    if (modulus != NULL)
        mpz_mod(count, count, modulus);
    return BW_OK;
}
