/* Rows of long numbers, added as rows of words.
 *
 * Let the weights add up to at most W = 2^(62 - r), for the radix r >= 36. A carry rounds each word
 * to a multiple of 2^r and moves that into the next, once, so nothing ripples. It leaves limbs of
 * at most 2^(r - 1) + 2^(63 - r), and with what a source adds, at most 2^r. A sum is then within
 * 2^62. If a cell of w limbs is within 2^(r w - 2), its top word is within 2^(r - 2) + 2^(63 - r),
 * which rounds to 0. So no carry leaves a cell, and a row is carried as if it were one number. */
#include "base/vector.h"
#include "lattice/table/parts.h"

enum { WORD_BITS = 62, LEAST_LAYERS = 4, SPARE_BITS = 128, BISECTIONS = 40 };
enum { MEASURED_LAYERS = 8, SHORT_COUNT_BITS = 512, PENALTIES = 24 };

/* If the layers before are within c g^t, those of layer t are within c g^t times this, besides what
 * a source adds. A running sum is a count, plus its decay times an earlier sum. */
static double weight_at(const bwi_table_frame *frame, double growth)
{
    double sum = 0;
    double decay = 0;
    for (const bwi_table_step *step = frame->steps; step < frame->steps + frame->step_count;
         step++) {
        const double share = step->depth == 1 ? 1 / growth : pow(growth, -(double)step->depth);
        sum += fabs((double)step->weight) * share;
        decay = fmax(decay, (double)step->decay * share);
    }
    return sum + decay;
}

/* With weight_at(g) <= 1, induction bounds the counts by (first + gain n) g^n after n layers. */
static double bits_after(const bwi_limb_format *format, int64_t layers, bool were_reduced)
{
    const double first = were_reduced ? format->reduced_bits : 0;
    const double gained = log2(format->gain * (double)layers + 1);
    return fmax(first, gained) + were_reduced + (double)layers * format->growth;
}

size_t bwi_limb_width(const bwi_limb_format *format, int64_t layers, bool were_reduced)
{
    const double bits = bits_after(format, layers, were_reduced);
    /* A cell that never has a second limb is never carried, and may fill its word. */
    return format->widest == 1 && bits <= WORD_BITS ? 1 : (size_t)((bits + 2) / format->radix) + 1;
}

size_t bwi_limb_likely_width(const bwi_limb_format *format, int64_t layer)
{
    const double bits = format->expected_bits + (double)layer * format->expected_growth;
    const size_t proved = bwi_limb_width(format, layer + 1, false);
    return format->modulus != NULL ? proved : FLINT_MIN(proved, (size_t)(bits / format->radix) + 2);
}

/* The lower limbs are at most 2^r each, so together they are below 2 units of the top one. */
size_t bwi_limb_measure(bwi_limb_format *format, const bwi_table_frame *frame, size_t width,
                        uint64_t top)
{
    format->reduced_bits = (double)((width - 1) * format->radix + FLINT_BIT_COUNT(top + 2)) +
                           (double)(frame->depth - 1) * format->growth;
    return FLINT_MAX(width, bwi_limb_width(format, MEASURED_LAYERS, true));
}

/* Along a normal, each step falls short of the greatest gain by some d, and the steps of a walk
 * that arrives by at most `spare` in all. So for any p >= 0, the walks of t steps are at most 2^(p
 * spare) times the t-th power of the sum of weight 2^(-p d). */
static void expect_along(bwi_limb_format *format, const bwi_table_frame *frame, bw_point normal)
{
    const bwi_table_step *end = frame->steps + frame->step_count;
    const double layers = (double)frame->last_layer;
    double gain = 0;
    for (const bwi_table_step *step = frame->steps; step < end; step++)
        gain = fmax(gain, (double)bwi_point_dot(&normal, &step->by));
    const double spare = layers * gain + (double)bwi_table_support(&frame->targets, normal) +
                         (double)bwi_table_support(&frame->sources, bwi_opposite(normal));
    for (int penalty = 1; penalty <= PENALTIES && spare < layers * gain / 2; penalty++) {
        double sum = 0;
        for (const bwi_table_step *step = frame->steps; step < end; step++)
            sum += fabs((double)step->weight) *
                   exp2(penalty * ((double)bwi_point_dot(&normal, &step->by) - gain));
        const double bits = penalty * fmax(0, spare), growth = log2(fmax(1, sum));
        if (bits + layers * growth < format->expected_bits + layers * format->expected_growth) {
            format->is_narrow = true;
            format->expected_bits = bits;
            format->expected_growth = growth;
        }
    }
}

bwi_limb_format bwi_limb_format_of(const bwi_table_frame *frame, mpz_srcptr modulus)
{
    const double total = fmax(1, weight_at(frame, 1));
    double low = frame->depth == 1 ? total : 1;
    double high = total;
    for (size_t i = 0; i < BISECTIONS && low < high; i++) {
        const double middle = (low + high) / 2;
        *(weight_at(frame, middle) <= 1 ? &high : &low) = middle;
    }
    /* The margin on the growth covers the roundings in finding it. */
    bwi_limb_format format = {modulus,
                              WORD_BITS -
                                  (uint32_t)FLINT_CLOG2((ulong)total + (frame->slide_count > 0)),
                              SIZE_MAX,
                              log2(high) + 1e-9,
                              frame->leaves ? total : 1,
                              .expected_growth = log2(high)};
    const bool may_be_narrow =
        !frame->is_paths && (double)frame->last_layer * format.growth > SHORT_COUNT_BITS;
    for (size_t axis = 0; axis < frame->dimension && may_be_narrow; axis++)
        for (int64_t sign = -1; sign <= 1 && (frame->wraps >> axis & 1) == 0; sign += 2)
            expect_along(&format, frame, bwi_axis_normal(axis, sign));
    if (modulus != NULL) {
        /* The oldest layer is reduced no further than the newest. */
        format.reduced_bits =
            (double)mpz_sizeinbase(modulus, 2) + (double)(frame->depth - 1) * format.growth;
        const double bits = bits_after(&format, LEAST_LAYERS, true);
        const double spare = mpz_size(modulus) > 1 ? SPARE_BITS : 0;
        format.widest = bits <= WORD_BITS ? 1 : (size_t)((bits + spare + 2) / format.radix) + 1;
    }
    return format;
}

/* ---- Sums. One source is compiled twice: with vectors, and for any processor ---- */

enum { LANES = sizeof(bwi_word_register) / sizeof(uint64_t), BATCH = 4, PIECE = 256 };

/* So many registers at a time, from word `first` of the addends. */
BWI_INLINE void sum_registers(uint64_t *sums, const bwi_row_addend *addends, size_t count,
                              size_t first, size_t registers)
{
    bwi_word_register total[BATCH] = {{0}};
    for (const bwi_row_addend *a = addends; a < addends + count; a++) {
        const bwi_word_register *limbs = (const bwi_word_register *)(a->limbs + first);
        if (a->weight == 1)
#pragma GCC unroll 4
            for (size_t i = 0; i < registers; i++)
                total[i] += limbs[i];
        else
#pragma GCC unroll 4
            for (size_t i = 0; i < registers; i++)
                total[i] += limbs[i] * (uint64_t)a->weight;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < registers; i++)
        ((bwi_word_register *)sums)[i] = total[i];
}

BWI_INLINE void sum_words(uint64_t *sums, const bwi_row_addend *addends, size_t count, size_t first,
                          size_t words)
{
    size_t j = 0;
    for (; j + BATCH * LANES <= words; j += BATCH * LANES)
        sum_registers(sums + j, addends, count, first + j, BATCH);
    /* The last may overlap the one before. */
    for (; j < words && words >= LANES; j += LANES) {
        j = FLINT_MIN(j, words - LANES);
        sum_registers(sums + j, addends, count, first + j, 1);
    }
    for (; j < words; j++) {
        uint64_t total = 0;
        for (const bwi_row_addend *a = addends; a < addends + count; a++)
            total += a->limbs[first + j] * (uint64_t)a->weight;
        sums[j] = total;
    }
}

/* The bias makes a word positive, and its quotient the rounded one. */
BWI_INLINE void sum_and_carry(uint64_t *row, const bwi_row_addend *addends, size_t count,
                              size_t words, uint32_t radix)
{
    const uint64_t mask = (UINT64_C(1) << radix) - 1;
    const uint64_t bias = (UINT64_C(1) << 63) + (mask + 1) / 2;
    const uint64_t excess = (bias & mask) + (bias >> radix);
    _Alignas(32) uint64_t room[LANES + PIECE];
    uint64_t *sums = room + LANES;
    sums[-1] = 0;
    for (size_t first = 0; first < words; first += PIECE, row += PIECE) {
        const size_t length = FLINT_MIN(PIECE, words - first);
        sum_words(sums, addends, count, first, length);
        size_t j = 0;
        for (; j + LANES <= length; j += LANES)
            *(bwi_word_register *)(row + j) =
                ((*(const bwi_word_register *)(sums + j) + bias) & mask) +
                ((*(const bwi_word_register *)(sums + j - 1) + bias) >> radix) - excess;
        /* NOLINTBEGIN(clang-analyzer-core.*): it does not see that registers have set the sums. */
        for (; j < length; j++)
            row[j] = ((sums[j] + bias) & mask) + (((sums - 1)[j] + bias) >> radix) - excess;
        sums[-1] = sums[length - 1];
        /* NOLINTEND(clang-analyzer-core.*) */
    }
}

/* Stretch by stretch, each with the addends that cover all of it. */
BWI_INLINE void sum_row(uint64_t *row, int64_t count, bwi_row_addend *addends, size_t addend_count,
                        size_t width, uint32_t radix)
{
    bwi_row_addend *covering = addends + addend_count;
    for (int64_t low = 0, high = count; low < count; low = high, high = count) {
        size_t found = 0;
        for (const bwi_row_addend *a = addends; a < covering; a++)
            if (a->at.low > low) {
                high = FLINT_MIN(high, a->at.low);
            } else if (a->at.high > low) {
                high = FLINT_MIN(high, a->at.high);
                covering[found].limbs = a->limbs + (size_t)(low - a->at.low) * width;
                covering[found++].weight = a->weight;
            }
        const size_t words = (size_t)(high - low) * width;
        if (width == 1)
            sum_words(row + low, covering, found, 0, words);
        else
            sum_and_carry(row + (size_t)low * width, covering, found, words, radix);
    }
}

#if BWI_HAVE_VECTORS
BWI_VECTORIZED static void sum_row_vectorized(uint64_t *row, int64_t count, bwi_row_addend *addends,
                                              size_t addend_count, size_t width, uint32_t radix)
{
    sum_row(row, count, addends, addend_count, width, radix);
}
#endif

void bwi_sum_addends(uint64_t *row, int64_t count, bwi_row_addend *addends, size_t addend_count,
                     size_t width, uint32_t radix)
{
#if BWI_HAVE_VECTORS
    if (BWI_USE_VECTORS) {
        sum_row_vectorized(row, count, addends, addend_count, width, radix);
        return;
    }
#endif
    sum_row(row, count, addends, addend_count, width, radix);
}

/* ---- Values and residues ---- */

void bwi_limbs_get(fmpz_t value, const uint64_t *limbs, size_t width, uint32_t radix)
{
    fmpz_zero(value);
    for (size_t j = width; j-- > 0;) {
        fmpz_mul_2exp(value, value, radix);
        fmpz_add_si(value, value, (slong)limbs[j]);
    }
}

/* A residue need only be within M of 0. */
void bwi_limbs_reduce(uint64_t *limbs, size_t count, const bwi_limb_format *format)
{
    const size_t width = format->widest;
    const int64_t unit = INT64_C(1) << format->radix;
    const int64_t word = mpz_fits_slong_p(format->modulus) ? mpz_get_si(format->modulus) : 0;
    BWI_TEMPORARY(fmpz, value);
    BWI_TEMPORARY(fmpz, modulus);
    fmpz_set_mpz(modulus, format->modulus);
    for (uint64_t *cell = limbs; cell < limbs + count * width; cell += width)
        if (width == 1 && word != 0) {
            *cell = (uint64_t)((int64_t)*cell % word);
        } else if (width == 2 && word != 0) {
            const int64_t rest =
                (int64_t)(((bwi_i128)(int64_t)cell[1] * unit + (int64_t)cell[0]) % word);
            cell[0] = (uint64_t)(rest % unit);
            cell[1] = (uint64_t)(rest / unit);
        } else {
            bwi_limbs_get(value, cell, width, format->radix);
            fmpz_mod(value, value, modulus);
            for (size_t j = 0; j < width; j++) {
                cell[j] = fmpz_fdiv_ui(value, (ulong)unit);
                fmpz_fdiv_q_2exp(value, value, format->radix);
            }
        }
}
