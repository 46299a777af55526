#include "recurrence/holonomic/fit/relations.h"

#include "base/random.h"
#include "recurrence/tuning.h"

#include <flint/fmpq_mat.h>
#include <flint/fmpz_mat.h>
#include <flint/nmod_vec.h>

BWI_ALLOW_TEMPORARY(nmod_mat)
BWI_ALLOW_TEMPORARY(fmpq_mat)

static const char WORK[] = "fitting a recurrence";

/* A relation that is to be proved must hold at this share of the samples without being made to. */
enum { CONFIRMING_SHARE = 8 };

/* ---- From residues to integers ---- */

/* A prime that divides a denominator is as unlikely as any other unlucky one. */
static ulong residue_of(const fmpq_t value, nmod_t mod)
{
    const ulong above = fmpz_fdiv_ui(fmpq_numref(value), mod.n);
    const ulong below = fmpz_fdiv_ui(fmpq_denref(value), mod.n);
    return below <= 1 ? above : nmod_div(above, below, mod);
}

static ulong fresh_prime(void)
{
    uint64_t seed = bwi_random_seed();
    return bwi_random_prime(&seed, BWI_PRIME_BITS);
}

/* Sets a zero matrix to some fractions modulo its prime. */
typedef bw_status (*image_fn)(nmod_mat_t image, const void *data, bw_context *context);

/* Gives each row of those fractions over its common denominator. */
static bw_status lift(fmpz_mat_t rows, image_fn take_image, const void *data, bwi_cost each,
                      bw_context *context)
{
    BWI_TEMPORARY(fmpz_mat, residues, rows->r, rows->c);
    BWI_TEMPORARY(fmpq_mat, fractions, rows->r, rows->c);
    BWI_TEMPORARY(fmpz, modulus);
    fmpz_one(modulus);
    uint64_t seed = bwi_random_seed();
    for (slong primes = 1;; primes++) {
        const double held = (double)rows->r * (double)rows->c * (32 * (double)primes + 128);
        BWI_TRY(
            bwi_admit(context, (bwi_cost){each.seconds * (double)primes, each.bytes + held}, WORK));
        BWI_TEMPORARY(nmod_mat, image, rows->r, rows->c, bwi_random_prime(&seed, BWI_PRIME_BITS));
        BWI_TRY(take_image(image, data, context));
        if (primes == 1)
            fmpz_mat_set_nmod_mat_unsigned(residues, image);
        else
            fmpz_mat_CRT_ui(residues, residues, modulus, image, 0);
        fmpz_mul_ui(modulus, modulus, image->mod.n);
        if (!fmpq_mat_set_fmpz_mat_mod_fmpz(fractions, residues, modulus))
            continue;
        fmpq_mat_get_fmpz_mat_rowwise(rows, NULL, fractions);
        if (2 * (labs(fmpz_mat_max_bits(rows)) + BWI_SETTLED_BITS) < (slong)fmpz_bits(modulus))
            return BW_OK;
    }
}

static void copy_image(nmod_mat_t image, slong row, nmod_poly_t polynomial)
{
    nmod_poly_make_monic(polynomial, polynomial);
    for (slong i = 0; i < image->c; i++)
        nmod_mat_entry(image, row, i) = nmod_poly_get_coeff_ui(polynomial, i);
}

/* Of one prime, for so many values that grow up to this one. */
static double reduction_seconds(double count, const fmpq_t last)
{
    const double inverse = fmpz_is_one(fmpq_denref(last)) ? 0 : 60 * BWI_RATE(modular_product);
    return count * (BWI_RATE(integer_call) + inverse +
                    BWI_REDUCE_LIMB_SECONDS * (double)fmpq_height_bits(last) / FLINT_BITS);
}

/* ---- Interpolation modulo a prime, one sample at a time (Beckermann and Labahn) ---- */

/* The rows are a basis of all that hold at the samples taken so far. Each is kept as the sum of
 * y^j q_j(y^width), so its degree is its lead, and that of row j is j modulo the width. */
typedef struct {
    bwi_samples samples;
    nmod_poly_struct *rows;
    nmod_mat_t misses; /* by how much each row misses each sample, from the last backward */
    slong *changed;    /* how many samples had been taken when the row last changed */
    slong *confirmed;  /* how many have confirmed it since */
    slong taken;
} basis;

static const fmpq *sample_at(const bwi_samples *samples, slong back, slong j)
{
    return samples->values + (samples->end - 1 - back) * samples->stride + j * samples->gap;
}

static void basis_init(basis *b, bwi_samples samples, ulong prime)
{
    const size_t width = (size_t)samples.width;
    *b = (basis){samples, bwi_new(width, sizeof *b->rows), .changed = bwi_new(width, sizeof(slong)),
                 .confirmed = bwi_new(width, sizeof(slong))};
    nmod_mat_init(b->misses, samples.width, samples.end - samples.first, prime);
    for (slong j = 0; j < samples.width; j++) {
        nmod_poly_init(b->rows + j, prime);
        nmod_poly_set_coeff_ui(b->rows + j, j, 1);
        for (slong i = 0; i < b->misses->c; i++)
            nmod_mat_entry(b->misses, j, i) =
                j > 0 && samples.gap == -samples.stride && i + 1 < b->misses->c
                    ? nmod_mat_entry(b->misses, j - 1, i + 1)
                    : residue_of(sample_at(&samples, i, j), b->misses->mod);
    }
}

static void basis_clear(basis *b)
{
    for (slong j = 0; j < b->samples.width; j++)
        nmod_poly_clear(b->rows + j);
    nmod_mat_clear(b->misses);
    bwi_free(b->rows);
    bwi_free(b->changed);
    bwi_free(b->confirmed);
}

/* Subtracts a multiple of y^shift times a row of lower lead. */
static void subtract(nmod_poly_t row, const nmod_poly_t lower, slong shift, ulong times)
{
    _nmod_vec_scalar_addmul_nmod(row->coeffs + shift, lower->coeffs, lower->length,
                                 nmod_neg(times, row->mod), row->mod);
}

static bool meets_a_value(const basis *b, slong row)
{
    for (slong i = 0; i < b->rows[row].length; i++)
        if (b->rows[row].coeffs[i] != 0 &&
            !fmpq_is_zero(sample_at(&b->samples, b->taken, i % b->samples.width)))
            return true;
    return false;
}

/* Of the rows that miss the sample, at t = s, the lowest corrects the others, and is then
 * multiplied by t - s. */
static void take_sample(basis *b, bool is_guess)
{
    const slong width = b->samples.width, i = b->taken, left = b->misses->c - i;
    const nmod_t mod = b->misses->mod;
    slong lowest = -1;
    for (slong j = 0; j < width; j++)
        if (nmod_mat_entry(b->misses, j, i) == 0) {
            b->confirmed[j] += !is_guess || meets_a_value(b, j);
        } else {
            b->confirmed[j] = 0;
            b->changed[j] = i + 1;
            lowest = lowest < 0 || b->rows[j].length < b->rows[lowest].length ? j : lowest;
        }
    b->taken++;
    if (lowest < 0)
        return;
    nmod_poly_struct *pivot = b->rows + lowest;
    ulong *misses = &nmod_mat_entry(b->misses, lowest, i);
    const ulong inverse = n_invmod(*misses, mod.n);
    for (slong j = 0; j < width; j++) {
        ulong *others = &nmod_mat_entry(b->misses, j, i);
        const ulong times = nmod_mul(*others, inverse, mod);
        if (j != lowest && times != 0) {
            subtract(b->rows + j, pivot, 0, times);
            _nmod_vec_scalar_addmul_nmod(others, misses, left, nmod_neg(times, mod), mod);
        }
    }
    for (slong back = 1; back < left; back++)
        misses[back] = nmod_mul(misses[back], mod.n - (ulong)back, mod);
    BWI_TEMPORARY(nmod_poly, raised, mod.n);
    nmod_poly_shift_left(raised, pivot, width);
    subtract(raised, pivot, 0, (ulong)(b->samples.end - 1 - i));
    nmod_poly_swap(pivot, raised);
}

static bwi_cost relations_cost(bwi_samples samples)
{
    const double count = (double)(samples.end - samples.first);
    const double cells = count * (double)samples.width;
    const double values = samples.gap < 0 ? count : cells;
    return (bwi_cost){cells * count * BWI_RATE(modular_product) +
                          reduction_seconds(values, sample_at(&samples, 0, 0)),
                      3 * cells * sizeof(ulong)};
}

/* A guess stops as soon as some row has enough to its credit, since the samples that are left may
 * be irregular. Sets how many must confirm a row. */
static bw_status take_samples(slong *enough, basis *b, bool is_guess, bw_context *context)
{
    const slong count = b->misses->c;
    const double seconds = relations_cost(b->samples).seconds / (double)count;
    bwi_job job = bwi_job_of(context, WORK);
    for (slong most = 0; b->taken < count && (!is_guess || most < *enough);) {
        take_sample(b, is_guess);
        *enough = BWI_LEAST_SPARE_TERMS + (is_guess ? count - b->taken : count / CONFIRMING_SHARE);
        most = 0;
        for (slong j = 0; j < b->samples.width; j++)
            most = FLINT_MAX(most, b->confirmed[j]);
        BWI_TRY(bwi_job_advance(&job, seconds, (double)b->taken / (double)count));
    }
    return BW_OK;
}

void bwi_relations_clear(bwi_relations *relations)
{
    bwi_free(relations->leads);
}

static int compare_leads(const void *a, const void *b)
{
    return BWI_COMPARE(*(const slong *)a, *(const slong *)b);
}

bw_status bwi_find_relations(bwi_relations *relations, bwi_samples samples, bool is_guess,
                             bw_context *context)
{
    BWI_TRY(bwi_admit(context, relations_cost(samples), WORK));
    BWI_LOCAL(basis, b, samples, fresh_prime());
    slong enough = 1;
    BWI_TRY(take_samples(&enough, &b, is_guess, context));
    *relations = (bwi_relations){
        samples, .leads = bwi_resize(relations->leads, (size_t)samples.width, sizeof(slong))};
    for (slong j = 0; j < samples.width; j++)
        if (b.confirmed[j] >= enough) {
            relations->leads[relations->count++] = nmod_poly_degree(b.rows + j);
            relations->decisive = FLINT_MAX(relations->decisive, b.changed[j]);
        }
    qsort(relations->leads, (size_t)relations->count, sizeof(slong), compare_leads);
    return BW_OK;
}

/* Each relation loses every term that is a lower one's lead times a power of t. That leaves the one
 * reduced basis, which is the same for every prime, and has short coefficients. */
static bw_status relations_image(nmod_mat_t image, const void *data, bw_context *context)
{
    const bwi_relations *relations = data;
    const slong width = relations->samples.width, *leads = relations->leads;
    BWI_LOCAL(basis, b, relations->samples, image->mod.n);
    slong unused = 0;
    BWI_TRY(take_samples(&unused, &b, false, context));
    for (slong i = 0; i < image->r; i++) {
        nmod_poly_struct *row = b.rows + leads[i] % width;
        if (nmod_poly_degree(row) != leads[i])
            return BWI_FAIL(context, BW_MISMATCH, "two primes disagree on the recurrence");
        for (slong top = leads[i] - 1; top >= 0; top--)
            for (slong k = 0; k < i && leads[k] <= top && row->coeffs[top] != 0; k++)
                if ((top - leads[k]) % width == 0)
                    subtract(row, b.rows + top % width, top - leads[k], row->coeffs[top]);
        copy_image(image, i, row);
    }
    return BW_OK;
}

bw_status bwi_lift_relations(fmpz_poly_mat_t rows, const bwi_relations *relations,
                             bw_context *context)
{
    const slong count = fmpz_poly_mat_nrows(rows), width = relations->samples.width;
    bwi_relations decided = *relations;
    decided.samples.first = decided.samples.end - FLINT_MAX(decided.decisive, 1);
    BWI_TEMPORARY(fmpz_mat, flat, count, relations->leads[count - 1] + 1);
    BWI_TRY(lift(flat, relations_image, &decided, relations_cost(decided.samples), context));
    for (slong i = 0; i < count; i++)
        for (slong at = relations->leads[i]; at >= 0; at--)
            fmpz_poly_set_coeff_fmpz(fmpz_poly_mat_entry(rows, i, at % width), at / width,
                                     fmpz_mat_entry(flat, i, at));
    return BW_OK;
}

/* ---- Constant coefficients, whose order may be in the thousands ---- */

/* False if the polynomial fails at the last terms. */
static bool run_massey(nmod_poly_t polynomial, const bwi_fractions *terms)
{
    BWI_TEMPORARY(nmod_berlekamp_massey, massey, polynomial->mod.n);
    for (size_t i = 0; i < terms->count; i++)
        nmod_berlekamp_massey_add_point(massey, residue_of(terms->items + i, polynomial->mod));
    nmod_berlekamp_massey_reduce(massey);
    nmod_poly_set(polynomial, nmod_berlekamp_massey_V_poly(massey));
    return nmod_berlekamp_massey_R_poly(massey)->length < polynomial->length;
}

static bw_status signature_image(nmod_mat_t image, const void *terms, bw_context *context)
{
    BWI_TEMPORARY(nmod_poly, polynomial, image->mod.n);
    if (!run_massey(polynomial, terms) || polynomial->length != image->c)
        return BWI_FAIL(context, BW_MISMATCH, "two primes disagree on the recurrence");
    copy_image(image, 0, polynomial);
    return bwi_progress(context, WORK, 0);
}

bw_status bwi_find_signature(fmpz_poly_mat_t row, const bwi_fractions *terms, bw_context *context)
{
    const double count = (double)terms->count;
    const bwi_cost each = {BWI_MASSEY_SECONDS * count * 6 * log2(count) +
                               reduction_seconds(count, terms->items + terms->count - 1),
                           count * 400};
    BWI_TRY(bwi_admit(context, each, WORK));
    BWI_TEMPORARY(nmod_poly, polynomial, fresh_prime());
    const bool holds = run_massey(polynomial, terms);
    const slong order = nmod_poly_degree(polynomial);
    if (!holds || 2 * order + BWI_LEAST_SPARE_TERMS > (slong)terms->count)
        return BW_OK;
    BWI_TEMPORARY(fmpz_mat, flat, 1, order + 1);
    BWI_TRY(lift(flat, signature_image, terms, each, context));
    fmpz_poly_mat_clear(row);
    fmpz_poly_mat_init(row, 1, order + 1);
    for (slong j = 0; j <= order; j++)
        fmpz_poly_set_fmpz(fmpz_poly_mat_entry(row, 0, j), fmpz_mat_entry(flat, 0, order - j));
    return BW_OK;
}
