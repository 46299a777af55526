/* The study of a sequence: its handles, and what each gives in the form that users ask for. */
#include "api/study.h"
#include "plan/planner.h"
#include "recurrence/exact/term.h"

/* ---- A sequence, and which of its terms are studied ---- */

enum { LARGEST_OFFSET = 1000000000 };

static void sequence_clear(bw_sequence *sequence)
{
    bw_question_free(sequence->question);
    bwi_system_clear(&sequence->system);
    bwi_fractions_clear(&sequence->terms);
    mpz_clears(sequence->every, sequence->first, NULL);
}

/* Clear it even after a failure. */
static bw_status sequence_init(bw_sequence *sequence, const mpz_t every, const mpz_t first,
                               int64_t offset, bw_context *context)
{
    *sequence = (bw_sequence){.offset = offset};
    mpz_init_set_ui(sequence->every, 1);
    mpz_init(sequence->first);
    if (every != NULL)
        mpz_set(sequence->every, every);
    if (first != NULL)
        mpz_set(sequence->first, first);
    if (mpz_sgn(sequence->every) <= 0)
        return BWI_FAIL(context, BW_INVALID, "--every must be at least 1");
    if (mpz_sgn(sequence->first) < 0)
        return BWI_FAIL(context, BW_INVALID, "--first must not be negative");
    if (offset < -LARGEST_OFFSET || offset > LARGEST_OFFSET)
        return BWI_FAIL(context, BW_LIMIT, "the --offset of a sequence must be within 10^9 of 0");
    return BW_OK;
}

static bw_status hand_over(bw_sequence **result, bw_sequence *sequence, bw_status status)
{
    if (status == BW_OK)
        *result = bwi_duplicate(sequence, 1, sizeof *sequence);
    else
        sequence_clear(sequence);
    return status;
}

static bw_status take_direction(bw_sequence *sequence, bwi_prepared_question *prepared,
                                bw_point direction, bw_context *context)
{
    const bw_question *question = sequence->question;
    if (question->graph != NULL || question->given != NULL || bwi_point_is_zero(&direction))
        return BWI_FAIL(context, BW_INVALID, "--along needs a board, and a direction other than 0");
    sequence->direction = direction;
    const bwi_vector flat = {direction.at[0], direction.at[1]};
    if (question->space != NULL || FLINT_MIN(flat.x, flat.y) != 0 ||
        bwi_point_compare(&direction, &(bw_point){{flat.x, flat.y}}) != 0)
        return BW_OK;
    const uint32_t notes = context->notes;
    const bw_status status = bwi_whole_strip(&sequence->system, sequence->first, sequence->every,
                                             prepared, flat, context);
    context->notes = notes;
    sequence->is_constant = status == BW_OK;
    return status == BW_CANCELLED ? status : BW_OK;
}

/* On a finite board the walks have a recurrence with constant coefficients, however large, and the
 * first counts could only suggest a false one. */
static bw_status take_question(bw_sequence *sequence, const bw_question *question,
                               const bw_point *direction, bw_context *context)
{
    sequence->family = direction == NULL ? BW_WALKS : BW_PATHS;
    BWI_TRY_LOCAL(bwi_prepared_question, prepared, sequence->family, question, context);
    sequence->question = bw_question_copy(question);
    if (direction != NULL)
        return take_direction(sequence, &prepared, *direction, context);
    sequence->is_constant = question->given != NULL && question->given->equation == NULL;
    if (question->given != NULL)
        return BW_OK;
    const bw_status status = bwi_whole_system(&sequence->system, question, context);
    sequence->is_constant = status == BW_OK;
    return status == BW_LIMIT && question->board_kind == BWI_BOARD_UNBOUNDED ? BW_OK : status;
}

bw_status bw_sequence_of_counts(bw_sequence **sequence, const bw_question *question,
                                const bw_point *direction, const mpz_t every, const mpz_t first,
                                int64_t offset, bw_context *context)
{
    bw_sequence made;
    bw_status status = sequence_init(&made, every, first, offset, context);
    if (status == BW_OK)
        status = take_question(&made, question, direction, context);
    return hand_over(sequence, &made, status);
}

/* If there is no finite graph, the context still has the cause. */
bw_status bw_sequence_new(bw_sequence **sequence, const bw_question *question, const mpz_t every,
                          const mpz_t first, int64_t offset, bw_context *context)
{
    bw_sequence *made = NULL;
    BWI_TRY(bw_sequence_of_counts(&made, question, NULL, every, first, offset, context));
    if (!made->is_constant) {
        bw_sequence_free(made);
        return question->given == NULL
                   ? BW_LIMIT
                   : BWI_FAIL(context, BW_LIMIT,
                              "this needs a recurrence with constant coefficients");
    }
    *sequence = made;
    return BW_OK;
}

bw_status bwi_sequence_of_list(bw_sequence **sequence, const bwi_fractions *terms,
                               const mpz_t every, const mpz_t first, int64_t offset,
                               bw_context *context)
{
    bw_sequence made;
    bw_status status = sequence_init(&made, every, first, offset, context);
    BWI_TEMPORARY(mpz, at);
    mpz_set(at, made.first);
    for (; status == BW_OK && mpz_cmp_ui(at, terms->count) < 0; mpz_add(at, at, made.every))
        status = bwi_fractions_add(&made.terms, terms->items + mpz_get_ui(at), context);
    return hand_over(sequence, &made, status);
}

bw_status bw_sequence_of_terms(bw_sequence **sequence, const mpq_srcptr *terms, size_t count,
                               const mpz_t every, const mpz_t first, int64_t offset,
                               bw_context *context)
{
    BWI_SCOPED(bwi_fractions_clear) bwi_fractions list = {0};
    BWI_TEMPORARY(fmpq, term);
    while (list.count < count) {
        fmpq_set_mpq(term, terms[list.count]);
        BWI_TRY(bwi_fractions_add(&list, term, context));
    }
    return bwi_sequence_of_list(sequence, &list, every, first, offset, context);
}

void bw_sequence_free(bw_sequence *sequence)
{
    if (sequence != NULL)
        sequence_clear(sequence);
    bwi_free(sequence);
}

static bool is_whole(const bw_sequence *sequence)
{
    return mpz_cmp_ui(sequence->every, 1) == 0 && mpz_sgn(sequence->first) == 0;
}

bw_status bw_sequence_period(mpz_t period, uint64_t *preperiod, bool *exact,
                             const bw_sequence *sequence, const mpz_t modulus, bw_context *context)
{
    if (mpz_sgn(modulus) <= 0)
        return BWI_FAIL(context, BW_INVALID, "the modulus must be at least 1");
    if (!sequence->is_constant)
        return BWI_FAIL(
            context, BW_LIMIT,
            "a period needs a recurrence with constant coefficients, and none is known");
    const bwi_given_recurrence *given = sequence->question->given;
    if (given != NULL ? !bwi_are_invertible(given->signature, given->order + given->count, modulus)
                      : !bwi_system_is_invertible(&sequence->system, modulus))
        return bwi_fail_to_invert(context);
    BWI_SCOPED(bwi_residues_clear) bwi_residues *whole = NULL;
    BWI_SCOPED(bwi_residues_clear) bwi_residues *part = NULL;
    BWI_TRY(given != NULL
                ? bwi_residues_from_given(&whole, given, modulus, NULL, context)
                : bwi_residues_find(&whole, bwi_residues_find_plan(&sequence->system, modulus),
                                    NULL, context));
    if (!is_whole(sequence))
        BWI_TRY(bwi_residues_subsequence(&part, whole, sequence->every, sequence->first, context));
    return bwi_residues_period(period, preperiod, exact, part != NULL ? part : whole, context);
}

/* ---- Lists of integers, each with its denominator ---- */

struct bw_integers {
    size_t length;
    mpq_t items[];
};

static const fmpz ONE = 1;

static bw_integers *zeros_new(size_t length)
{
    bw_integers *list = bwi_new(1, sizeof *list + length * sizeof(mpq_t));
    for (; list->length < length; list->length++)
        mpq_init(list->items[list->length]);
    return list;
}

static bw_integers *fractions_new(const bwi_fractions *fractions)
{
    bw_integers *list = zeros_new(fractions->count);
    for (size_t i = 0; i < list->length; i++)
        fmpq_get_mpq(list->items[i], fractions->items + i);
    return list;
}

/* Item i is divided by first * step^i. */
static bw_integers *integers_new(const fmpz *items, slong length, const fmpz_t first,
                                 const fmpz_t step)
{
    bw_integers *list = zeros_new((size_t)length);
    BWI_TEMPORARY(fmpz, denominator);
    BWI_TEMPORARY(fmpq, item);
    fmpz_set(denominator, first);
    for (size_t i = 0; i < list->length; i++) {
        fmpq_set_fmpz_frac(item, items + i, denominator);
        fmpq_get_mpq(list->items[i], item);
        fmpz_mul(denominator, denominator, step);
    }
    return list;
}

bw_integers *bwi_integers_of(const fmpz_poly_t polynomial)
{
    return integers_new(polynomial->coeffs, polynomial->length, &ONE, &ONE);
}

void bw_integers_free(bw_integers *list)
{
    for (size_t i = 0; list != NULL && i < list->length; i++)
        mpq_clear(list->items[i]);
    bwi_free(list);
}

size_t bw_integers_length(const bw_integers *list)
{
    return list->length;
}

mpz_srcptr bw_integers_at(const bw_integers *list, size_t index)
{
    return mpq_numref(list->items[index]);
}

mpz_srcptr bw_integers_denominator(const bw_integers *list, size_t index)
{
    return mpq_denref(list->items[index]);
}

/* ---- Recurrences ---- */

/* If the integers have the generating function G(x), the terms have G(x / step) / first. */
static void make_constant_lists(bw_recurrence *recurrence)
{
    const bwi_linear_recurrence *sequence = &recurrence->sequence.integers;
    const fmpz *first = recurrence->sequence.first, *step = recurrence->sequence.step;
    const slong order = bwi_recurrence_order(sequence);
    BWI_TEMPORARY(fmpz_poly, numerator);
    BWI_TEMPORARY(fmpz_poly, denominator);
    bwi_recurrence_fraction(numerator, denominator, sequence);
    recurrence->initial = integers_new(sequence->terms, sequence->preperiod + order, first, step);
    recurrence->numerator = integers_new(numerator->coeffs, numerator->length, first, step);
    recurrence->denominator = integers_new(denominator->coeffs, order + 1, &ONE, step);
    fmpz_poly_neg(denominator, denominator);
    recurrence->signature = integers_new(denominator->coeffs + 1, order, step, step);
    recurrence->facts.order = (size_t)order;
}

static void make_polynomial_lists(bw_recurrence *recurrence)
{
    const bwi_scalar *scalar = &recurrence->scalar;
    bw_recurrence_facts *facts = &recurrence->facts;
    facts->kind = BW_POLYNOMIAL;
    facts->order = (size_t)bwi_scalar_order(scalar);
    facts->degree = (size_t)bwi_scalar_degree(scalar);
    recurrence->initial = fractions_new(&scalar->initial);
    recurrence->coefficients = bwi_new(facts->order + 1, sizeof(bw_integers *));
    BWI_TEMPORARY(fmpz_poly, in_n);
    for (size_t j = 0; j <= facts->order; j++) {
        fmpz_poly_taylor_shift(in_n, bwi_scalar_at(scalar, (slong)j), &(fmpz){-recurrence->offset});
        recurrence->coefficients[j] = bwi_integers_of(in_n);
    }
}

static const char SUBSEQUENCE_PROOF[] =
    "this subsequence follows from their recurrence, in lowest terms";

static bw_status reduce_given(bw_recurrence *found, const bw_sequence *sequence,
                              bw_context *context)
{
    (void)snprintf(
        found->proof, BWI_PROOF_SIZE, "the terms are defined by a recurrence of order %zu; %s",
        sequence->question->given->order,
        is_whole(sequence)
            ? "their generating function is in lowest terms, so none is shorter than this"
            : SUBSEQUENCE_PROOF);
    return bwi_rational_from_given(&found->sequence, sequence->question->given, context);
}

static bw_status find_from_system(bw_recurrence *found, const bw_sequence *sequence,
                                  bw_context *context)
{
    const bwi_table_plan plan = bwi_recurrence_find_plan(&sequence->system, context->threads);
    const uint64_t bound = plan.indexes.count / 2 * plan.indexes.stride;
    const bw_question *question = sequence->question;
    const bool has_weights =
        (question->graph != NULL ? question->graph->weights : question->weights) != NULL;
    if (bound == 0)
        (void)snprintf(found->proof, BWI_PROOF_SIZE, "no walk leads from a start to an end%s",
                       has_weights ? ", or their weights come to 0" : "");
    else
        (void)snprintf(found->proof, BWI_PROOF_SIZE,
                       "the transfer matrix bounds the order by %" PRIu64 ", so %" PRIu64
                       " exact terms decide it; %s",
                       bound, 2 * bound,
                       is_whole(sequence) ? "they obey this recurrence, and no shorter one"
                                          : SUBSEQUENCE_PROOF);
    return bwi_rational_find(&found->sequence, plan, context);
}

static bw_status find_constant(bw_recurrence *found, const bw_sequence *sequence,
                               bw_context *context)
{
    BWI_TRY((sequence->question->given != NULL ? reduce_given : find_from_system)(found, sequence,
                                                                                  context));
    return is_whole(sequence) ? BW_OK
                              : bwi_rational_decimate(&found->sequence, &found->sequence,
                                                      mpz_get_ui(sequence->every),
                                                      mpz_get_ui(sequence->first), context);
}

/* The coefficients may prove to be constant after all. */
static bw_status find_other(bw_recurrence *found, const bw_sequence *sequence, bool may_guess,
                            bw_context *context)
{
    BWI_TRY(bwi_fit_sequence(found, sequence, may_guess, context));
    if (bwi_scalar_degree(&found->scalar) > 0)
        return BW_OK;
    bwi_given_recurrence *given = bwi_scalar_constant(&found->scalar);
    const bw_status status = bwi_rational_from_given(&found->sequence, given, context);
    bwi_given_free(given);
    return status;
}

bw_status bw_recurrence_find(bw_recurrence **recurrence, const bw_sequence *sequence,
                             bool may_guess, bw_context *context)
{
    if (!mpz_fits_ulong_p(sequence->every) || !mpz_fits_ulong_p(sequence->first))
        return BWI_FAIL(context, BW_LIMIT, "--every and --first must be below 2^64");
    bw_recurrence *made = bwi_new(1, sizeof *made);
    made->offset = sequence->offset;
    made->facts.is_proved = true;
    bwi_rational_recurrence_init(&made->sequence);
    bwi_scalar_init(&made->scalar);
    const bw_status status = sequence->is_constant ? find_constant(made, sequence, context)
                                                   : find_other(made, sequence, may_guess, context);
    if (status != BW_OK) {
        bw_recurrence_free(made);
        return status;
    }
    (bwi_scalar_degree(&made->scalar) > 0 ? make_polynomial_lists : make_constant_lists)(made);
    *recurrence = made;
    return BW_OK;
}

bw_status bw_recurrence_new(bw_recurrence **recurrence, const bw_sequence *sequence,
                            bw_context *context)
{
    bw_recurrence *found = NULL;
    BWI_TRY(bw_recurrence_find(&found, sequence, false, context));
    if (found->facts.kind != BW_CONSTANT) {
        bw_recurrence_free(found);
        return BWI_FAIL(context, BW_LIMIT, "the shortest recurrence has polynomial coefficients");
    }
    *recurrence = found;
    return BW_OK;
}

void bw_recurrence_free(bw_recurrence *recurrence)
{
    if (recurrence == NULL)
        return;
    bwi_rational_recurrence_clear(&recurrence->sequence);
    bwi_scalar_clear(&recurrence->scalar);
    for (size_t j = 0; recurrence->coefficients != NULL && j <= recurrence->facts.order; j++)
        bw_integers_free(recurrence->coefficients[j]);
    bwi_free(recurrence->coefficients);
    bw_integers_free(recurrence->signature);
    bw_integers_free(recurrence->initial);
    bw_integers_free(recurrence->numerator);
    bw_integers_free(recurrence->denominator);
    bwi_free(recurrence);
}

bw_recurrence_facts bw_recurrence_describe(const bw_recurrence *recurrence)
{
    return recurrence->facts;
}

const bw_integers *bw_recurrence_coefficient(const bw_recurrence *recurrence, size_t j)
{
    return recurrence->coefficients == NULL ? NULL : recurrence->coefficients[j];
}

const bw_integers *bw_recurrence_signature(const bw_recurrence *recurrence)
{
    return recurrence->signature;
}

int64_t bw_recurrence_valid_from(const bw_recurrence *recurrence)
{
    return recurrence->offset + (int64_t)recurrence->initial->length;
}

const bw_integers *bw_recurrence_initial(const bw_recurrence *recurrence)
{
    return recurrence->initial;
}

const bw_integers *bw_recurrence_numerator(const bw_recurrence *recurrence)
{
    return recurrence->numerator;
}

const bw_integers *bw_recurrence_denominator(const bw_recurrence *recurrence)
{
    return recurrence->denominator;
}

const char *bw_recurrence_proof(const bw_recurrence *recurrence)
{
    return recurrence->proof;
}

bw_status bw_recurrence_terms(bw_integers **terms, const bw_recurrence *recurrence, size_t count,
                              bw_context *context)
{
    const bw_recurrence_facts *facts = &recurrence->facts;
    if (!facts->is_proved && count > facts->known_terms)
        return BWI_FAIL(context, BW_LIMIT,
                        "only %zu terms are known, and the rest would be a guess",
                        facts->known_terms);
    if (facts->kind == BW_POLYNOMIAL) {
        BWI_SCOPED(bwi_fractions_clear) bwi_fractions list = {0};
        BWI_TRY(bwi_scalar_terms(&list, &recurrence->scalar, count, context));
        *terms = fractions_new(&list);
        return BW_OK;
    }
    const bwi_rational_recurrence *sequence = &recurrence->sequence;
    const double bits =
        (double)fmpz_bits(sequence->first) + bwi_rational_step_bits(sequence, (double)count);
    bwi_cost cost = bwi_recurrence_expand_cost(&sequence->integers, (double)count);
    cost.bytes = 2 * cost.bytes + (double)count * (bits / 8 + BWI_HEAP_BLOCK_BYTES);
    BWI_TRY(bwi_admit(context, cost, "listing the terms"));
    BWI_TRY(bwi_progress(context, "listing the terms", 0));
    BWI_TEMPORARY(bwi_fmpz_vec, values, (slong)count);
    bwi_recurrence_expand(values->at, &sequence->integers, values->length);
    *terms = integers_new(values->at, values->length, sequence->first, sequence->step);
    return BW_OK;
}

/* ---- Factors of a denominator, in an order that does not depend on FLINT's ---- */

typedef struct {
    bw_integers *polynomial;
    size_t multiplicity;
} factor;

struct bw_factors {
    size_t count;
    factor items[];
};

static int compare_factors(const void *left, const void *right)
{
    const bw_integers *a = ((const factor *)left)->polynomial;
    const bw_integers *b = ((const factor *)right)->polynomial;
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    int order = 0;
    for (size_t i = 0; i < a->length && order == 0; i++) {
        order = mpz_cmp(bw_integers_denominator(a, i), bw_integers_denominator(b, i));
        if (order == 0)
            order = mpz_cmpabs(bw_integers_at(a, i), bw_integers_at(b, i));
        if (order == 0)
            order = mpz_cmp(bw_integers_at(a, i), bw_integers_at(b, i));
    }
    return order;
}

bw_status bw_factors_new(bw_factors **factors, const bw_recurrence *recurrence, bw_context *context)
{
    if (recurrence->facts.kind != BW_CONSTANT)
        return BWI_FAIL(context, BW_INVALID,
                        "polynomial coefficients give no denominator to factor");
    const bwi_linear_recurrence *sequence = &recurrence->sequence.integers;
    BWI_TEMPORARY(fmpz_poly_factor, found);
    BWI_TRY(bwi_polynomial_factors(found, sequence->polynomial, sequence->cycle, context));
    bw_factors *made = bwi_new(1, sizeof *made + (size_t)found->num * sizeof(factor));
    made->count = (size_t)found->num;
    for (size_t i = 0; i < made->count; i++) {
        fmpz_poly_struct *p = found->p + i;
        fmpz_poly_reverse(p, p, p->length);
        made->items[i] =
            (factor){integers_new(p->coeffs, p->length, &ONE, recurrence->sequence.step),
                     (size_t)found->exp[i]};
    }
    qsort(made->items, made->count, sizeof *made->items, compare_factors);
    *factors = made;
    return BW_OK;
}

void bw_factors_free(bw_factors *factors)
{
    for (size_t i = 0; factors != NULL && i < factors->count; i++)
        bw_integers_free(factors->items[i].polynomial);
    bwi_free(factors);
}

size_t bw_factors_count(const bw_factors *factors)
{
    return factors->count;
}

const bw_integers *bw_factors_polynomial(const bw_factors *factors, size_t index)
{
    return factors->items[index].polynomial;
}

size_t bw_factors_multiplicity(const bw_factors *factors, size_t index)
{
    return factors->items[index].multiplicity;
}
