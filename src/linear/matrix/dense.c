#include "linear/matrix/dense.h"

#include <flint/flint.h>
#include <flint/nmod.h>
#include <flint/nmod_vec.h>

#include "base/memory.h"
#include "base/wide.h"
#include "linear/tuning.h"

void bwi_dense_init(bwi_dense *matrix, size_t rows, size_t columns, mpz_srcptr modulus)
{
    *matrix = (bwi_dense){.rows = rows, .columns = columns, .modulus = modulus};
    if (modulus != NULL && mpz_fits_ulong_p(modulus)) {
        matrix->words = bwi_new(rows * columns, sizeof *matrix->words);
        return;
    }
    matrix->numbers = bwi_new(rows * columns, sizeof *matrix->numbers);
    for (size_t i = 0; i < rows * columns; i++)
        mpz_init(matrix->numbers + i);
}

void bwi_dense_clear(bwi_dense *matrix)
{
    for (size_t i = 0; matrix->numbers != NULL && i < matrix->rows * matrix->columns; i++)
        mpz_clear(matrix->numbers + i);
    bwi_free(matrix->numbers);
    bwi_free(matrix->words);
}

void bwi_dense_swap(bwi_dense *a, bwi_dense *b)
{
    const bwi_dense held = *a;
    *a = *b;
    *b = held;
}

void bwi_dense_set(bwi_dense *matrix, size_t row, size_t column, const mpz_t value)
{
    const size_t index = row * matrix->columns + column;
    if (matrix->words != NULL)
        matrix->words[index] = mpz_fdiv_ui(value, mpz_get_ui(matrix->modulus));
    else if (matrix->modulus != NULL)
        mpz_mod(matrix->numbers + index, value, matrix->modulus);
    else
        mpz_set(matrix->numbers + index, value);
}

void bwi_dense_get(mpz_t value, const bwi_dense *matrix, size_t row, size_t column)
{
    const size_t index = row * matrix->columns + column;
    if (matrix->words != NULL)
        mpz_set_ui(value, matrix->words[index]);
    else
        mpz_set(value, matrix->numbers + index);
}

void bwi_dense_transpose(bwi_dense *transposed, const bwi_dense *matrix)
{
    const size_t n = matrix->rows;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            if (matrix->words != NULL)
                transposed->words[i * n + j] = matrix->words[j * n + i];
            else
                mpz_set(transposed->numbers + i * n + j, matrix->numbers + j * n + i);
        }
    }
}

bool bwi_dense_is_symmetric(const bwi_dense *matrix)
{
    const size_t n = matrix->rows;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++)
            if (matrix->words != NULL
                    ? matrix->words[i * n + j] != matrix->words[j * n + i]
                    : mpz_cmp(matrix->numbers + i * n + j, matrix->numbers + j * n + i) != 0)
                return false;
    return true;
}

/* ---- Products ----
 *
 * Every entry is a dot product of two rows. A task makes a square tile of them, whose rows stay in
 * the cache. FLINT's products cannot be cancelled and do not halve a symmetric one; and the kernels
 * are not those of arith/ring, since this method checks the recurrences that use them. */

typedef uint64_t (*dot_fn)(const uint64_t *a, const uint64_t *b, size_t length, nmod_t mod);

typedef struct {
    bwi_dense *product;
    const bwi_dense *a, *b;
    bool symmetric;
    size_t side, tiles_across, first_tile;
    dot_fn dot;
    nmod_t mod;
} multiplication;

/* The sum is under length * m^2, so the word above its low 128 bits is under m. */
static uint64_t dot_words(const uint64_t *a, const uint64_t *b, size_t length, nmod_t mod)
{
    bwi_u128 sum = 0;
    ulong top = 0;
    for (size_t i = 0; i < length; i++)
        top += __builtin_add_overflow(sum, (bwi_u128)a[i] * b[i], &sum);
    ulong rest;
    NMOD_RED3(rest, top, (ulong)(sum >> 64), (ulong)sum, mod);
    return rest;
}

#if BWI_HAVE_AVX2
#include <immintrin.h>

BWI_AVX2 static uint64_t sum_of_lanes(__m256i lanes)
{
    const __m128i pair =
        _mm_add_epi64(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));
    return (uint64_t)_mm_cvtsi128_si64(pair) + (uint64_t)_mm_extract_epi64(pair, 1);
}

/* For m < 2^32. The products' high halves are summed exactly, and the products modulo 2^64. Under
 * 2^32 low halves sum to under 2^64, so the difference gives their sum exactly too. The whole is
 * under 2^32 m^2 < 2^64 m. */
BWI_AVX2 static uint64_t dot_small_words(const uint64_t *a, const uint64_t *b, size_t length,
                                         nmod_t mod)
{
    __m256i wrapped = _mm256_setzero_si256();
    __m256i highs = _mm256_setzero_si256();
    size_t i = 0;
    for (; i + 4 <= length; i += 4) {
        const __m256i products = _mm256_mul_epu32(_mm256_loadu_si256((const __m256i *)(a + i)),
                                                  _mm256_loadu_si256((const __m256i *)(b + i)));
        wrapped = _mm256_add_epi64(wrapped, products);
        highs = _mm256_add_epi64(highs, _mm256_srli_epi64(products, 32));
    }
    const uint64_t high = sum_of_lanes(highs);
    bwi_u128 sum = ((bwi_u128)high << 32) + (sum_of_lanes(wrapped) - (high << 32));
    for (; i < length; i++)
        sum += a[i] * b[i];
    ulong rest;
    NMOD_RED2(rest, (ulong)(sum >> 64), (ulong)sum, mod);
    return rest;
}
#endif

static dot_fn dot_for(uint64_t modulus)
{
#if BWI_HAVE_AVX2
    if (modulus <= UINT32_MAX && bwi_use_avx2())
        return dot_small_words;
#else
    (void)modulus;
#endif
    return dot_words;
}

static void make_entry(const multiplication *m, size_t i, size_t j, mpz_t sum)
{
    const size_t length = m->a->columns;
    const size_t index = i * m->product->columns + j;
    const size_t mirror = m->symmetric ? j * m->product->columns + i : index;
    if (m->product->words != NULL) {
        m->product->words[index] = m->product->words[mirror] =
            m->dot(m->a->words + i * length, m->b->words + j * length, length, m->mod);
        return;
    }
    mpz_set_ui(sum, 0);
    for (size_t e = 0; e < length; e++)
        mpz_addmul(sum, m->a->numbers + i * length + e, m->b->numbers + j * length + e);
    bwi_dense_set(m->product, i, j, sum);
    mpz_set(m->product->numbers + mirror, m->product->numbers + index);
}

static void make_tile(void *data, size_t task, uint32_t worker)
{
    (void)worker;
    const multiplication *m = data;
    const size_t top = (m->first_tile + task) / m->tiles_across * m->side;
    const size_t left = (m->first_tile + task) % m->tiles_across * m->side;
    mpz_t sum;
    mpz_init(sum);
    for (size_t i = top; i < top + m->side && i < m->a->rows; i++)
        for (size_t j = m->symmetric && i > left ? i : left; j < left + m->side && j < m->b->rows;
             j++)
            make_entry(m, i, j, sum);
    mpz_clear(sum);
}

static double largest_bits(const bwi_dense *matrix)
{
    size_t limbs = 0;
    for (size_t i = 0; matrix->numbers != NULL && i < matrix->rows * matrix->columns; i++)
        limbs = mpz_size(matrix->numbers + i) > limbs ? mpz_size(matrix->numbers + i) : limbs;
    return 64 * (double)limbs;
}

double bwi_dense_entry_seconds(double length, double bits, double other_bits, mpz_srcptr modulus)
{
    if (modulus != NULL && mpz_fits_ulong_p(modulus))
        return BWI_DOT_SECONDS + length * (dot_for(mpz_get_ui(modulus)) == dot_words
                                               ? BWI_WORD_TERM_SECONDS
                                               : BWI_SMALL_TERM_SECONDS);
    /* A remainder costs about two products. */
    return (length + (modulus == NULL ? 1 : 3)) * bwi_gmp_seconds(bits, other_bits);
}

bw_status bwi_dense_multiply(bwi_dense *product, const bwi_dense *a, const bwi_dense *b,
                             bool symmetric, bwi_job *job, double job_seconds)
{
    multiplication m = {
        .product = product, .a = a, .b = b, .symmetric = symmetric, .side = BWI_TILE};
    if (product->words != NULL) {
        nmod_init(&m.mod, mpz_get_ui(product->modulus));
        m.dot = dot_for(m.mod.n);
    }
    const double entry_seconds = bwi_dense_entry_seconds((double)a->columns, largest_bits(a),
                                                         largest_bits(b), product->modulus);
    while (m.side > 1 && (double)(m.side * m.side) * entry_seconds > BWI_TILE_SECONDS)
        m.side /= 2;
    m.tiles_across = (b->rows + m.side - 1) / m.side;
    const size_t tiles = m.tiles_across * ((a->rows + m.side - 1) / m.side);
    const double seconds = (double)(a->rows * b->rows) * entry_seconds / (symmetric ? 2 : 1);
    const double tile_seconds = seconds / (double)tiles;
    const uint32_t threads = bwi_useful_workers(job->threads, seconds);
    const size_t slice = threads * (size_t)ceil(BWI_SLICE_SECONDS / tile_seconds);
    for (; m.first_tile < tiles; m.first_tile += slice) {
        const size_t count = tiles - m.first_tile < slice ? tiles - m.first_tile : slice;
        bwi_parallel_for(threads, count, make_tile, &m);
        const double done = (double)count * tile_seconds;
        job->fraction = fmin(1, job->fraction + done / job_seconds);
        BWI_TRY(bwi_job_advance(job, done, job->fraction));
    }
    return BW_OK;
}
