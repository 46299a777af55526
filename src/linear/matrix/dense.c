/* FLINT's products cannot be cancelled and do not halve a symmetric one; and the kernels are not
 * those of arith/ring, since this method checks the recurrences that use them. */
#include "base/vector.h"
#include "linear/matrix/matrix.h"
#include "linear/tuning.h"

/* ---- Sums of products of words ---- */

/* The sum is under length * m^2, so the word above its low 128 bits is under m. */
static uint64_t dot_words(const uint64_t *a, const uint64_t *b, size_t length, const nmod_t *word)
{
    bwi_u128 sum = 0;
    ulong top = 0;
    for (size_t i = 0; i < length; i++)
        top += __builtin_add_overflow(sum, (bwi_u128)a[i] * b[i], &sum);
    ulong rest;
    NMOD_RED3(rest, top, (ulong)(sum >> 64), (ulong)sum, *word);
    return rest;
}

#if BWI_HAVE_VECTORS

/* For m < 2^32. The products' high halves are summed exactly, and the products modulo 2^64. Under
 * 2^32 low halves sum to under 2^64, so the difference gives their sum exactly too. The whole is
 * under 2^32 m^2 < 2^64 m. */
BWI_VECTORIZED static uint64_t dot_small_words(const uint64_t *a, const uint64_t *b, size_t length,
                                               const nmod_t *word)
{
    bwi_integers wrapped = bwi_vsplat64(0);
    bwi_integers highs = bwi_vsplat64(0);
    size_t i = 0;
    for (; i + 4 <= length; i += 4) {
        const bwi_integers products =
            bwi_vmul_u32(bwi_vload_integers(a + i), bwi_vload_integers(b + i));
        wrapped = bwi_vadd64(wrapped, products);
        highs = bwi_vadd64(highs, bwi_vshift_right64(products, 32));
    }
    const uint64_t high = bwi_vsum64(highs);
    bwi_u128 sum = ((bwi_u128)high << 32) + (bwi_vsum64(wrapped) - (high << 32));
    for (; i < length; i++)
        sum += a[i] * b[i];
    ulong rest;
    NMOD_RED2(rest, (ulong)(sum >> 64), (ulong)sum, *word);
    return rest;
}
#endif

bwi_arithmetic bwi_arithmetic_modulo(mpz_srcptr modulus)
{
    bwi_arithmetic in = {{.kind = BWI_INTEGER_CELLS, .modulus = modulus},
                         .most_bits =
                             modulus == NULL ? INFINITY : (double)mpz_sizeinbase(modulus, 2)};
    if (modulus == NULL || !mpz_fits_ulong_p(modulus))
        return in;
    in.cells = (bwi_cells){.kind = BWI_WORD_CELLS, .word_modulus = mpz_get_ui(modulus)};
    nmod_init(&in.word, mpz_get_ui(modulus));
    in.dot = dot_words;
    in.term_seconds = BWI_WORD_TERM_SECONDS;
#if BWI_HAVE_VECTORS
    if (in.word.n <= UINT32_MAX && BWI_USE_VECTORS) {
        in.dot = dot_small_words;
        in.term_seconds = BWI_SMALL_TERM_SECONDS;
    }
#endif
    return in;
}

/* ---- Entries ---- */

bwi_dense bwi_dense_new(size_t rows, size_t columns, const bwi_arithmetic *in)
{
    return (bwi_dense){rows, columns, in, bwi_cell_zeros(in->cells, rows * columns)};
}

void bwi_dense_clear(bwi_dense *matrix)
{
    bwi_cell_array_clear(&matrix->entries);
}

static void reduce(mpz_t integer, const bwi_arithmetic *in)
{
    if (in->cells.modulus != NULL)
        mpz_mod(integer, integer, in->cells.modulus);
}

void bwi_dense_set_weights(bwi_dense *vector, const uint32_t *weights, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bwi_cell_set_word(vector->in->cells, bwi_dense_at(vector, i), weights[i]);
}

BWI_INLINE void copy_entry(bwi_dense *to, size_t index, const bwi_dense *from, size_t source)
{
    bwi_cell_set(to->in->cells, bwi_dense_at(to, index),
                 bwi_cell_at(to->in->cells, from->entries.items, source));
}

void bwi_dense_set_row(bwi_dense *matrix, size_t row, const bwi_dense *vector)
{
    for (size_t i = 0; i < matrix->columns; i++)
        copy_entry(matrix, row * matrix->columns + i, vector, i);
}

/* Balls that are equal but not exact may stand for different numbers. */
bool bwi_dense_equal(const bwi_dense *a, const bwi_dense *b)
{
    const bwi_cell_kind kind = a->in->cells.kind;
    if (kind == BWI_WORD_CELLS)
        return memcmp(a->entries.items, b->entries.items, a->entries.count * sizeof(uint64_t)) == 0;
    for (size_t i = 0; i < a->entries.count; i++)
        if (kind == BWI_BALL_CELLS ? !arb_eq(bwi_dense_at(a, i), bwi_dense_at(b, i))
                                   : mpz_cmp(bwi_dense_at(a, i), bwi_dense_at(b, i)) != 0)
            return false;
    return true;
}

void bwi_dense_transpose(bwi_dense *transposed, const bwi_dense *matrix)
{
    const size_t n = matrix->rows;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            copy_entry(transposed, i * n + j, matrix, j * n + i);
}

static bool is_zero(bwi_cells cells, const void *entry)
{
    return cells.kind == BWI_WORD_CELLS   ? *(const uint64_t *)entry == 0
           : cells.kind == BWI_BALL_CELLS ? arb_is_zero(entry)
                                          : mpz_size(entry) == 0;
}

/* A row has fewer than 2^64 sources, so the high word of a sum of words is below the modulus. B is
 * made from unit vectors, so most entries are often 0. */
void bwi_dense_step(bwi_dense *next, const bwi_dense *now, const bwi_system *system, void *weights,
                    uint32_t from)
{
    const bwi_arithmetic *in = now->in;
    const bwi_cells cells = in->cells;
    const uint32_t to = bwi_class_after(system, from);
    const uint32_t offset = system->class_first[from];
    const size_t *row_first = system->row_first + system->class_first[to];
    for (size_t i = 0, size = bwi_class_size(system, to); i < size; i++) {
        void *sum = bwi_dense_at(next, i);
        if (cells.kind == BWI_WORD_CELLS && system->weights == NULL) {
            bwi_u128 words = 0;
            for (size_t e = row_first[i]; e < row_first[i + 1]; e++)
                words += ((const uint64_t *)now->entries.items)[system->sources[e] - offset];
            NMOD_RED2(*(uint64_t *)sum, (ulong)(words >> 64), (ulong)words, in->word);
            continue;
        }
        bwi_cell_set_word(cells, sum, 0);
        for (size_t e = row_first[i]; e < row_first[i + 1]; e++) {
            const void *entry = bwi_cell_at(cells, now->entries.items, system->sources[e] - offset);
            if (is_zero(cells, entry))
                continue;
            if (system->weights != NULL)
                bwi_cell_addmul(cells, sum, entry,
                                bwi_cell_at(cells, weights, system->edge_weights[e]));
            else if (cells.kind == BWI_BALL_CELLS)
                arb_add(sum, sum, entry, cells.precision);
            else
                mpz_add(sum, sum, entry);
        }
        reduce(sum, in);
    }
}

/* ---- Products ----
 *
 * Every entry is a dot product of two rows. A task makes a square tile of them, whose rows stay in
 * the cache. */

typedef struct {
    bwi_dense *product;
    const bwi_dense *a, *b;
    bool symmetric;
    bwi_dense_work *work;
    size_t side, tiles_across;
    double turn_seconds; /* of a tile for each worker */
} multiplication;

/* A plain sum of balls keeps each entry accurate, and so keeps zeros exact. */
static void make_long_entry(const multiplication *m, size_t index, size_t a_first, size_t b_first)
{
    const bwi_arithmetic *in = m->product->in;
    void *sum = bwi_dense_at(m->product, index);
    const void *a = bwi_dense_at(m->a, a_first);
    const void *b = bwi_dense_at(m->b, b_first);
    if (in->cells.kind == BWI_BALL_CELLS) {
        arb_dot(sum, NULL, 0, a, 1, b, 1, (slong)m->a->columns, in->cells.precision);
        if (arb_contains_zero(sum)) /* its middle would cost time, and tell nothing */
            arb_trim(sum, sum);
        return;
    }
    mpz_set_ui(sum, 0);
    for (size_t e = 0; e < m->a->columns; e++)
        mpz_addmul(sum, (mpz_srcptr)a + e, (mpz_srcptr)b + e);
    reduce(sum, in);
}

static void make_entries(const multiplication *m, size_t top, size_t left, size_t side)
{
    const bwi_arithmetic *in = m->product->in;
    const size_t n = m->a->columns;
    const size_t right = FLINT_MIN(left + side, m->b->rows);
    for (size_t i = top; i < top + side && i < m->a->rows; i++)
        for (size_t j = m->symmetric && i > left ? i : left; j < right; j++) {
            if (in->cells.kind == BWI_WORD_CELLS)
                *(uint64_t *)bwi_dense_at(m->product, i * n + j) =
                    in->dot(bwi_dense_at(m->a, i * n), bwi_dense_at(m->b, j * n), n, &in->word);
            else
                make_long_entry(m, i * n + j, i * n, j * n);
            if (m->symmetric)
                copy_entry(m->product, j * n + i, m->product, i * n + j);
        }
}

static void make_tile(void *data, size_t tile, uint32_t worker)
{
    const multiplication *m = data;
    if (m->work->job.status == BW_OK)
        make_entries(m, tile / m->tiles_across * m->side, tile % m->tiles_across * m->side,
                     m->side);
    if (worker == 0)
        bwi_dense_work_advance(m->work, m->turn_seconds);
}

static double largest_bits(const bwi_dense *matrix)
{
    if (matrix->in->cells.kind != BWI_INTEGER_CELLS)
        return matrix->in->most_bits;
    size_t limbs = 0;
    for (size_t i = 0; i < matrix->entries.count; i++)
        limbs = FLINT_MAX(limbs, mpz_size(bwi_dense_at(matrix, i)));
    return 64 * (double)limbs;
}

void bwi_dense_work_advance(bwi_dense_work *work, double seconds)
{
    const double fraction = work->job.fraction + seconds / work->seconds;
    work->job.fraction = fraction < 1 ? fraction : 1;
    (void)bwi_job_advance(&work->job, seconds, work->job.fraction);
}

void bwi_dense_multiply(bwi_dense *product, const bwi_dense *a, const bwi_dense *b, bool symmetric,
                        bwi_dense_work *work)
{
    multiplication m = {.product = product, .a = a, .b = b, .symmetric = symmetric, .work = work};
    const double entry_seconds =
        bwi_dense_entry_seconds(a->in, (double)a->columns, largest_bits(a), largest_bits(b));
    const double seconds = (double)(a->rows * b->rows) * entry_seconds * (symmetric ? 0.5 : 1);
    if (seconds < BWI_UNTILED_SECONDS) {
        make_entries(&m, 0, 0, FLINT_MAX(a->rows, b->rows));
        bwi_dense_work_advance(work, seconds);
        return;
    }
    m.side = BWI_TILE;
    while (m.side > 1 && (double)(m.side * m.side) * entry_seconds > BWI_TILE_SECONDS)
        m.side /= 2;
    m.tiles_across = (b->rows + m.side - 1) / m.side;
    const size_t tiles = m.tiles_across * ((a->rows + m.side - 1) / m.side);
    const uint32_t threads = bwi_useful_workers(work->job.threads, seconds);
    m.turn_seconds = seconds / (double)tiles * threads;
    bwi_parallel_for(threads, tiles, make_tile, &m);
}

/* ---- Costs ---- */

double bwi_dense_entry_seconds(const bwi_arithmetic *in, double length, double bits,
                               double other_bits)
{
    if (in->cells.kind == BWI_WORD_CELLS)
        return BWI_DOT_SECONDS + length * in->term_seconds;
    /* A remainder costs about two products. */
    return (length + (isinf(in->most_bits) ? 1 : 3)) *
           bwi_gmp_seconds(fmin(bits, in->most_bits), fmin(other_bits, in->most_bits));
}

double bwi_dense_step_seconds(const bwi_arithmetic *in, const bwi_system *system, double bits)
{
    const double sums = (double)(bwi_system_edges(system) + system->states) / system->period;
    if (in->cells.kind == BWI_WORD_CELLS)
        return sums * 3 * BWI_RATE(operation);
    if (system->weights != NULL)
        return bwi_dense_entry_seconds(in, sums, bits, isinf(in->most_bits) ? FLINT_BITS : bits);
    return sums * ((in->cells.kind == BWI_BALL_CELLS ? 3 : 1) * BWI_RATE(integer_call) +
                   fmin(bits, in->most_bits) / FLINT_BITS * BWI_RATE(limb_sum));
}

double bwi_dense_entry_bytes(const bwi_arithmetic *in, double bits)
{
    if (in->cells.kind == BWI_WORD_CELLS)
        return sizeof(uint64_t);
    /* A residue keeps the room of the product that it was. */
    return (double)bwi_cell_size(in->cells) + BWI_HEAP_BLOCK_BYTES +
           fmin(bits, (in->cells.modulus == NULL ? 1 : 2) * in->most_bits) / 8;
}
