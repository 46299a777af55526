/* Every entry of a product is a dot product of two rows. A task makes a square tile of them, whose
 * rows stay in the cache. */
#include <math.h>

#include <gmp.h>

#include <flint/flint.h>
#include <flint/nmod.h>
#include <flint/nmod_vec.h>

#include "base/context.h"
#include "base/job.h"
#include "base/machine.h"
#include "base/wide.h"
#include "linear/matrix/dense.h"
#include "linear/product_cost.h"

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
    return (length + (modulus == NULL ? 1 : 3)) * bwi_product_seconds(bits, other_bits);
}

bw_status bwi_dense_multiply(bwi_dense *product, const bwi_dense *a, const bwi_dense *b,
                             bool symmetric, bwi_dense_job *job)
{
    multiplication m = {
        .product = product, .a = a, .b = b, .symmetric = symmetric, .side = BWI_TILE};
    if (product->words != NULL) {
        nmod_init(&m.mod, mpz_get_ui(product->modulus));
        m.dot = dot_for(m.mod.n);
    }
    const double entry_seconds = bwi_dense_entry_seconds((double)a->columns, largest_bits(a),
                                                         largest_bits(b), product->modulus);
    while (m.side > 1 && (double)(m.side * m.side) * entry_seconds > 4 * BWI_THREAD_SECONDS)
        m.side /= 2;
    m.tiles_across = (b->rows + m.side - 1) / m.side;
    const size_t tiles = m.tiles_across * ((a->rows + m.side - 1) / m.side);
    const double seconds = (double)(a->rows * b->rows) * entry_seconds / (symmetric ? 2 : 1);
    const double tile_seconds = seconds / (double)tiles;
    const uint32_t threads = seconds > BWI_THREAD_SECONDS ? job->context->threads : 1;
    const size_t slice = threads * (size_t)ceil(BWI_SLICE_SECONDS / tile_seconds);
    for (; m.first_tile < tiles; m.first_tile += slice) {
        const size_t count = tiles - m.first_tile < slice ? tiles - m.first_tile : slice;
        bwi_parallel_for(threads, count, make_tile, &m);
        job->done_seconds += (double)count * tile_seconds;
        if (job->done_seconds - job->reported_seconds >= BWI_SLICE_SECONDS) {
            job->reported_seconds = job->done_seconds;
            BWI_TRY(bwi_progress(job->context, "raising the matrix to a power",
                                 fmin(1, job->done_seconds / job->total_seconds)));
        }
    }
    return BW_OK;
}
