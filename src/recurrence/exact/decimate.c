/* Every q-th term obeys the polynomial whose roots are the q-th powers of the roots. The stride is
 * taken in stages, each by the cheapest way to that polynomial, and spare factors are dropped as
 * they appear. Stages work on the tail: the part past the pre-period. */
#include "recurrence/exact/route.h"
#include "recurrence/exact/term.h"
#include "recurrence/tuning.h"

static const char WORK[] = "taking the subsequence";

/* Sets `part` from every `stride`-th of the terms. */
static void set_from_slice(bwi_linear_recurrence *part, const fmpz_poly_t annihilator,
                           const fmpz *terms, slong stride)
{
    const slong order = fmpz_poly_degree(annihilator);
    BWI_TEMPORARY(bwi_fmpz_vec, slice, order);
    for (slong i = 0; i < order; i++)
        fmpz_set(slice->at + i, terms + i * stride);
    bwi_recurrence_set(part, annihilator, 0, slice->at);
}

/* The most of `every` for which the polynomial is one in x^stride. */
static uint64_t sparse_stride(const bwi_linear_recurrence *sequence, uint64_t every)
{
    return n_gcd(fmpz_poly_deflation(sequence->polynomial), every);
}

static void take_sparse(bwi_linear_recurrence *part, const bwi_linear_recurrence *sequence,
                        uint64_t stride, uint64_t first)
{
    const fmpz *terms = sequence->terms + sequence->preperiod + first;
    if (stride == 1) {
        bwi_recurrence_set_shortest(part, sequence->polynomial, 0, terms);
        return;
    }
    BWI_TEMPORARY(fmpz_poly, dense);
    fmpz_poly_deflate(dense, sequence->polynomial, stride);
    set_from_slice(part, dense, terms, (slong)stride);
}

/* Graeffe's step. With P(x) = G(x^2) (E(x^2) + x O(x^2)), it is G(y) (E(y)^2 - y O(y)^2): taking G
 * out first keeps a pair of opposite roots from giving one square twice. */
static void square_roots(fmpz_poly_t squared, const fmpz_poly_t polynomial)
{
    BWI_TEMPORARY(fmpz_poly, even);
    BWI_TEMPORARY(fmpz_poly, odd);
    for (slong i = 0; i < polynomial->length; i++)
        fmpz_poly_set_coeff_fmpz(i % 2 == 0 ? even : odd, i / 2, polynomial->coeffs + i);
    fmpz_poly_gcd(squared, even, odd);
    fmpz_poly_div(even, even, squared);
    fmpz_poly_div(odd, odd, squared);
    fmpz_poly_sqr(even, even);
    fmpz_poly_sqr(odd, odd);
    fmpz_poly_shift_left(odd, odd, 1);
    fmpz_poly_sub(even, even, odd);
    fmpz_poly_mul(squared, squared, even);
    if (fmpz_sgn(fmpz_poly_lead(squared)) < 0)
        fmpz_poly_neg(squared, squared);
}

static void take_alternate(bwi_linear_recurrence *tail, uint64_t first)
{
    BWI_TEMPORARY(fmpz_poly, squared);
    square_roots(squared, tail->polynomial);
    BWI_TEMPORARY(bwi_fmpz_vec, terms, 2 * fmpz_poly_degree(squared));
    bwi_recurrence_expand(terms->at, tail, terms->length);
    set_from_slice(tail, squared, terms->at + first, 2);
}

/* The powers of x^stride give the new terms from the old, and likewise the new power sums of the
 * roots, from which Newton's identities give the polynomial. */
static bw_status take_by_power_sums(bwi_linear_recurrence *tail, const fmpz_poly_t step,
                                    bw_context *context)
{
    const slong order = bwi_recurrence_order(tail);
    BWI_TEMPORARY(bwi_fmpz_vec, terms, order);
    BWI_TEMPORARY(bwi_fmpz_vec, sums, order + 1);
    BWI_TEMPORARY(fmpz_poly, old_sums);
    BWI_TEMPORARY(fmpz_poly, power);
    BWI_TEMPORARY(fmpz_poly, raised);
    fmpz_poly_power_sums(old_sums, tail->polynomial, order);
    fmpz_poly_one(power);
    fmpz_poly_set_coeff_ui(raised, order, 1);
    for (slong j = 1; j <= order; j++) {
        _fmpz_vec_dot(terms->at + j - 1, power->coeffs, tail->terms, power->length);
        fmpz_poly_mul(power, power, step);
        fmpz_poly_rem_basecase(power, power, tail->polynomial);
        _fmpz_vec_dot(sums->at + j, power->coeffs, old_sums->coeffs,
                      FLINT_MIN(power->length, old_sums->length));
        fmpz *coefficient = raised->coeffs + order - j;
        _fmpz_vec_dot(coefficient, coefficient + 1, sums->at + 1, j);
        fmpz_divexact_si(coefficient, coefficient, -j);
        BWI_TRY(bwi_progress(context, WORK, (double)j / (double)order));
    }
    bwi_recurrence_set(tail, raised, 0, terms->at);
    return BW_OK;
}

static bw_status drop_terms(bwi_linear_recurrence *tail, uint64_t count, bw_context *context)
{
    BWI_LOCAL(bwi_term_index, first);
    mpz_set_ui(first.value, count);
    return bwi_exact_terms(tail->terms, tail, &first, bwi_recurrence_order(tail), context);
}

static bw_status take_any(bwi_linear_recurrence *tail, uint64_t stride, uint64_t first,
                          bw_context *context)
{
    BWI_TRY(drop_terms(tail, first, context));
    bwi_job job = bwi_job_of(context, "powering");
    BWI_TEMPORARY(fmpz_poly, step);
    bwi_power_of_x(step, tail->polynomial, stride, 1, &job);
    return job.status == BW_OK ? take_by_power_sums(tail, step, context) : job.status;
}

/* For all the stages that are left, of which the last costs most. */
static bwi_cost stages_cost(const bwi_linear_recurrence *tail, uint64_t every)
{
    const double order = (double)bwi_recurrence_order(tail);
    const double reach = order * (double)every;
    const double bits = bwi_recurrence_term_bits(tail, reach, log2(reach)) + order;
    const double whole = order * bits;
    const double bytes = 4 * BWI_PRODUCT_SPACE * (whole / 8 + 16 * order);
    if (4 * whole > BWI_MAX_BITS)
        return (bwi_cost){INFINITY, bytes};
    if ((every & (every - 1)) == 0)
        return (bwi_cost){12 * bwi_gmp_seconds(whole, whole), bytes};
    return (bwi_cost){order * order * bwi_gmp_seconds(bits / 4, bits / 2) +
                          order * bwi_gmp_seconds(whole, whole) * fmin(1, (double)every / order),
                      bytes};
}

static bw_status take_from_tail(bwi_linear_recurrence *tail, uint64_t every, uint64_t first,
                                bw_context *context)
{
    while (every > 1 && bwi_recurrence_order(tail) > 0) {
        BWI_TRY(bwi_progress(context, WORK, 0));
        uint64_t stride = sparse_stride(tail, every);
        if (stride > 1) {
            take_sparse(tail, tail, stride, first % stride);
        } else {
            BWI_TRY(bwi_admit(context, stages_cost(tail, every), WORK));
            stride = every % 2 == 0 ? 2 : every;
            if (stride == 2)
                take_alternate(tail, first % stride);
            else
                BWI_TRY(take_any(tail, stride, first % stride, context));
        }
        every /= stride;
        first /= stride;
    }
    return drop_terms(tail, first, context);
}

/* Puts the chosen terms of the pre-period, if any, back before the tail. */
static void restore_head(bwi_linear_recurrence *part, bwi_linear_recurrence *tail,
                         const bwi_linear_recurrence *sequence, uint64_t every, uint64_t first)
{
    const uint64_t preperiod = (uint64_t)sequence->preperiod;
    const slong head = first < preperiod ? (slong)((preperiod - first - 1) / every + 1) : 0;
    BWI_TEMPORARY(bwi_fmpz_vec, terms, head + bwi_recurrence_order(tail));
    for (slong i = 0; i < head; i++)
        fmpz_set(terms->at + i, sequence->terms + first + every * (uint64_t)i);
    _fmpz_vec_swap(terms->at + head, tail->terms, bwi_recurrence_order(tail));
    bwi_recurrence_set_shortest(part, tail->polynomial, head, terms->at);
}

bw_status bwi_recurrence_decimate(bwi_linear_recurrence *part,
                                  const bwi_linear_recurrence *sequence, uint64_t every,
                                  uint64_t first, bw_context *context)
{
    const uint64_t preperiod = (uint64_t)sequence->preperiod;
    const uint64_t skip =
        first >= preperiod ? first - preperiod : (every - (preperiod - first) % every) % every;
    BWI_LOCAL(bwi_linear_recurrence, tail);
    if (bwi_recurrence_order(sequence) > 0) {
        const uint64_t stride = sparse_stride(sequence, every);
        take_sparse(&tail, sequence, stride, skip % stride);
        BWI_TRY(take_from_tail(&tail, every / stride, skip / stride, context));
    }
    part->cycle = sequence->cycle / n_gcd(sequence->cycle, every);
    restore_head(part, &tail, sequence, every, first);
    return BW_OK;
}

bw_status bwi_rational_decimate(bwi_rational_recurrence *part,
                                const bwi_rational_recurrence *sequence, uint64_t every,
                                uint64_t first, bw_context *context)
{
    BWI_TRY(bwi_recurrence_decimate(&part->integers, &sequence->integers, every, first, context));
    return bwi_rational_rescale(part, sequence, every, first, context);
}

static slong order_of_class(const nmod_poly_t terms, slong order, slong first, slong every)
{
    BWI_TEMPORARY(nmod_berlekamp_massey, massey, terms->mod.n);
    for (slong i = 0; i < 2 * order; i++)
        nmod_berlekamp_massey_add_point(massey, nmod_poly_get_coeff_ui(terms, first + every * i));
    nmod_berlekamp_massey_reduce(massey);
    return nmod_poly_degree(nmod_berlekamp_massey_V_poly(massey));
}

uint64_t bwi_recurrence_degeneracy(const bwi_linear_recurrence *sequence, const bwi_term_index *k,
                                   uint64_t stride, uint64_t most)
{
    const uint64_t room = (uint64_t)INT64_MAX / stride;
    uint64_t every = (uint64_t)bwi_stride_of(sequence->polynomial);
    if (every > 1 && every <= room)
        return every;
    most = FLINT_MIN(most, room);
    const slong order = bwi_recurrence_order(sequence);
    BWI_TEMPORARY(nmod_poly, terms, BWI_FIRST_PRIME);
    BWI_TEMPORARY(nmod_poly, reversed, BWI_FIRST_PRIME);
    bwi_reduced_fraction(terms, reversed, sequence->polynomial,
                         sequence->terms + sequence->preperiod, order);
    nmod_poly_div_series(terms, terms, reversed, 2 * order * (slong)most);
    for (every = 2; every <= most; every++) {
        const uint64_t residue = bwi_index_residue_word(k, stride * every) / stride;
        const uint64_t first = (residue + every - (uint64_t)sequence->preperiod % every) % every;
        if (order_of_class(terms, order, (slong)first, (slong)every) < order)
            return every;
    }
    return 1;
}
