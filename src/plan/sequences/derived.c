#include "plan/sequences/derived.h"

/* The study of a sequence has no quicker rival, so its search may go on longer. */
static const double STUDY_SEARCH_SECONDS = 0.8;

enum { LARGEST_SITE_BITS = 60 };

bool bwi_query_site(bwi_site *site, const bw_query *query, bool is_paths)
{
    const uint64_t moves = is_paths ? 0 : bwi_index_word(&query->length);
    uint64_t bits = moves;
    *site = (bwi_site){is_paths ? bwi_query_end(query) : (bw_point){{0}}, (int64_t)moves};
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++)
        bits |= bwi_magnitude(site->at.at[axis]);
    return bits >> LARGEST_SITE_BITS == 0;
}

/* The first term's board is the smallest, and its lattice leaves out whatever lies beyond it. */
static bool later_boards_differ(const bw_question *question, const bw_query *first,
                                const bwi_lattice *lattice)
{
    const bwi_lattice *space = question->space;
    const bw_box board = {.high = bwi_query_end(first)};
    bool differs =
        lattice->wraps != 0 || first->has_horse || question->blocked.count > 0 ||
        (space != NULL && (space->blocked.count > 0 || space->wall_count != lattice->wall_count));
    for (size_t i = 0; i < (space != NULL ? space->starts.count : question->starts.count); i++) {
        const bw_box box =
            space != NULL ? space->starts.at[i] : bwi_box_of(question->starts.rectangles[i]);
        differs |= !bwi_box_contains(&board, &box.high);
    }
    return differs;
}

const char *bwi_unfold_range(bwi_free_count *count, bwi_prepared_question *question,
                             const bw_query *first, const bw_query *stride, uint64_t later_terms,
                             bw_context *context)
{
    const char *obstacle = "its first term is past a limit";
    BWI_SCOPED(bwi_prepared_query_clear) bwi_prepared_query query;
    const bwi_lattice *lattice = bwi_prepared_query_init(&query, question, first, context) == BW_OK
                                     ? bwi_offer_lattice(&query, &obstacle)
                                     : NULL;
    if (lattice == NULL)
        return obstacle;
    bwi_extent extent = {later_terms, bwi_query_end(stride),
                         question->question->board_kind == BWI_BOARD_UNSET, false};
    if (!lattice->is_paths) {
        const bwi_u128 last = (bwi_u128)later_terms * bwi_index_word(&stride->length) +
                              bwi_index_word(&first->length);
        extent = (bwi_extent){.horizon = (uint64_t)FLINT_MIN(last, BWI_UNLIMITED),
                              .may_lag = bwi_index_word(&first->length) > 0};
    } else if (lattice->ends.count != 1 || bwi_box_volume(lattice->ends.at) != 1 ||
               lattice->starts.count == 0 || lattice->leaves) {
        return "its first term has no one free end";
    } else if (bwi_point_is_zero(&extent.stride)) {
        return "the end does not move";
    } else if (extent.board_grows && later_boards_differ(question->question, first, lattice)) {
        return "the board takes in more starts or blocked squares as it grows";
    }
    return bwi_lattice_unfold(count, lattice, extent);
}

static void set_size(mpz_t size, const bwi_free_count *count, bwi_site site)
{
    BWI_TEMPORARY(mpz, part);
    mpz_set_si(size, site.moves);
    for (size_t axis = 0; axis < BW_MAX_DIMENSION && count->is_paths; axis++) {
        mpz_set_si(part, count->height.at[axis]);
        mpz_mul_si(part, part, site.at.at[axis]);
        mpz_add(size, size, part);
    }
}

void bwi_free_count_scale(bwi_scale *scale, const bwi_free_count *count, int64_t moves,
                          bwi_site stride)
{
    BWI_TEMPORARY(mpz, size);
    BWI_TEMPORARY(mpz, growth);
    set_size(size, count, (bwi_site){count->end, moves});
    set_size(growth, count, stride);
    if (!fmpq_is_one(&count->factor))
        bwi_scale_multiply(scale, &count->factor, NULL, NULL);
    if (!fmpz_is_one(&count->divisor))
        bwi_scale_divide(scale, &count->divisor, size, growth);
}

static void multiply(bwi_rational_matrix *matrix, const fmpq_t factor)
{
    fmpz_poly_mat_scalar_mul_fmpz(matrix->numerator, matrix->numerator, fmpq_numref(factor));
    fmpz_poly_scalar_mul_fmpz(matrix->denominator, matrix->denominator, fmpq_denref(factor));
}

static bw_status write_out(fmpq_t value, const bwi_scale *scale, bw_context *context)
{
    BWI_TRY(bwi_scale_admit(scale, context));
    BWI_TEMPORARY(mpq, written);
    mpq_set_ui(written, 1, 1);
    bwi_scale_integer(mpq_numref(written), mpq_denref(written), scale, 1);
    fmpq_set_mpq(value, written);
    return BW_OK;
}

bw_status bwi_whole_holonomic(bwi_holonomic *sequence, const bw_question *question,
                              bw_family family, const bw_query *first, const bw_query *stride,
                              bw_context *context)
{
    BWI_TRY_LOCAL(bwi_prepared_question, prepared, family, question, context);
    BWI_LOCAL(bwi_free_count, count);
    bwi_site start, step;
    const char *obstacle =
        bwi_query_site(&start, first, family == BW_PATHS) &&
                bwi_query_site(&step, stride, family == BW_PATHS)
            ? bwi_unfold_range(&count, &prepared, first, stride, BWI_UNLIMITED, context)
            : "the terms lie too far apart";
    if (obstacle != NULL)
        return BWI_FAIL(context, BW_LIMIT, "%s", obstacle);
    start.moves -= count.lags;
    BWI_SCOPED(bwi_scale_clear) bwi_scale scale = {0};
    BWI_TEMPORARY(fmpq, weight);
    BWI_TEMPORARY(fmpq, ratio);
    bwi_free_count_scale(&scale, &count, start.moves, step);
    BWI_TRY(write_out(weight, &scale, context));
    bwi_scale_advance(&scale);
    BWI_TRY(write_out(ratio, &scale, context));
    fmpq_div(ratio, ratio, weight);
    bwi_derivation_limits limits = BWI_MOST_DERIVATION;
    limits.searching_seconds = STUDY_SEARCH_SECONDS;
    BWI_TRY(bwi_derive_sequence(sequence, NULL, &count, start.moves, step, &limits, context));
    for (size_t n = 0; n < sequence->count; n++) {
        fmpq_mul(sequence->initial + n, sequence->initial + n, weight);
        fmpq_mul(weight, weight, ratio);
    }
    multiply(&sequence->start, weight);
    multiply(&sequence->step, ratio);
    sequence->is_integral = fmpz_is_one(fmpq_denref(weight)) && fmpz_is_one(fmpq_denref(ratio));
    return BW_OK;
}

/* ---- Paths whose counts end ---- */

static uint64_t terms_on_board(const bw_question *question, bw_point first, bw_point stride)
{
    const bw_box board =
        question->space != NULL ? question->space->board : bwi_box_of(question->board);
    uint64_t terms = BWI_UNLIMITED;
    for (size_t axis = 0; axis < BW_MAX_DIMENSION; axis++) {
        const int64_t high = board.high.at[axis], at = first.at[axis], by = stride.at[axis];
        if (by > 0 && high != INT64_MAX)
            terms = FLINT_MIN(terms, at > high ? 0 : (uint64_t)((high - at) / by) + 1);
    }
    return terms;
}

static void set_dot(fmpz_t dot, const fmpz_mat_t normals, slong column, const bw_point *point)
{
    fmpz_zero(dot);
    for (slong axis = 0; axis < BW_MAX_DIMENSION; axis++)
        fmpz_addmul_si(dot, fmpz_mat_entry(normals, axis, column), point->at[axis]);
}

/* If u is normal to the steps and not to the stride, u . (end + n stride) is 0 for only one n. */
static uint64_t terms_in_span(const bwi_free_count *count, bw_point stride)
{
    BWI_TEMPORARY(fmpz_mat, steps, (slong)count->steps.count, BW_MAX_DIMENSION);
    for (slong i = 0; i < steps->r; i++)
        for (slong axis = 0; axis < BW_MAX_DIMENSION; axis++)
            fmpz_set_si(fmpz_mat_entry(steps, i, axis), count->steps.terms[i].power.at[axis]);
    BWI_TEMPORARY(fmpz_mat, normals, BW_MAX_DIMENSION, BW_MAX_DIMENSION);
    BWI_TEMPORARY(fmpz, rise);
    slong u = fmpz_mat_nullspace(normals, steps);
    while (u > 0 && fmpz_is_zero(rise))
        set_dot(rise, normals, --u, &stride);
    if (fmpz_is_zero(rise))
        return BWI_UNLIMITED;
    fmpz_neg(rise, rise);
    BWI_TEMPORARY(fmpz, n);
    uint64_t terms = 0;
    for (size_t i = 0; i < count->ends.count; i++) {
        set_dot(n, normals, u, &count->ends.terms[i].power);
        fmpz_fdiv_q(n, n, rise);
        if (fmpz_sgn(n) >= 0)
            terms = fmpz_fits_si(n) ? FLINT_MAX(terms, fmpz_get_ui(n) + 1) : BWI_UNLIMITED;
    }
    return terms;
}

uint64_t bwi_paths_before_zeros(const bw_question *question, const bw_query *first,
                                const bw_query *stride, bw_context *context)
{
    const bw_point by = bwi_query_end(stride);
    BWI_SCOPED(bwi_prepared_question_clear) bwi_prepared_question prepared;
    if (bwi_prepared_question_init(&prepared, BW_PATHS, question, context) != BW_OK ||
        question->has_ends || question->end_rule != BW_END_ANY || bwi_point_has_negative(&by))
        return BWI_UNLIMITED;
    const uint64_t on_board = prepared.question->board_kind == BWI_BOARD_UNSET
                                  ? BWI_UNLIMITED
                                  : terms_on_board(prepared.question, bwi_query_end(first), by);
    BWI_LOCAL(bwi_free_count, count);
    return on_board == BWI_UNLIMITED && bwi_unfold_range(&count, &prepared, first, stride,
                                                         BWI_UNLIMITED, context) == NULL
               ? terms_in_span(&count, by)
               : on_board;
}
