/* The study of a sequence: its handles, and what each gives in the form that users ask for. */
#include "plan/planner.h"
#include "recurrence/exact/term.h"
#include "recurrence/growth/growth.h"

/* ---- A question's system, and which of its terms are studied ---- */

struct bw_sequence {
    bwi_given_recurrence *given; /* if there is one, the system is not made */
    bwi_system system;
    bool has_weights;
    mpz_t every, first;
    int64_t offset;
};

enum { LARGEST_OFFSET = 1000000000 };

bw_status bw_sequence_new(bw_sequence **sequence, const bw_question *question, const mpz_t every,
                          const mpz_t first, int64_t offset, bw_context *context)
{
    if (every != NULL && mpz_sgn(every) <= 0)
        return BWI_FAIL(context, BW_INVALID, "--every must be at least 1");
    if (first != NULL && mpz_sgn(first) < 0)
        return BWI_FAIL(context, BW_INVALID, "--first must not be negative");
    if (offset < -LARGEST_OFFSET || offset > LARGEST_OFFSET)
        return BWI_FAIL(context, BW_LIMIT, "the --offset of a sequence must be within 10^9 of 0");
    bwi_system system = {0};
    if (question->given == NULL) {
        BWI_TRY(bwi_whole_system(&system, question, context));
    } else {
        BWI_TRY_LOCAL(bwi_prepared_question, checked, BW_WALKS, question, context);
    }
    bw_sequence *made = *sequence = bwi_new(1, sizeof *made);
    *made = (bw_sequence){.given = bwi_given_copy(question->given),
                          .system = system,
                          .has_weights = (question->graph != NULL ? question->graph->weights
                                                                  : question->weights) != NULL,
                          .offset = offset};
    mpz_init_set_ui(made->every, 1);
    mpz_init(made->first);
    if (every != NULL)
        mpz_set(made->every, every);
    if (first != NULL)
        mpz_set(made->first, first);
    return BW_OK;
}

void bw_sequence_free(bw_sequence *sequence)
{
    if (sequence == NULL)
        return;
    bwi_given_free(sequence->given);
    bwi_system_clear(&sequence->system);
    mpz_clears(sequence->every, sequence->first, NULL);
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
    const bwi_given_recurrence *given = sequence->given;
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

/* Item i is divided by first * step^i. */
static bw_integers *integers_new(const fmpz *items, slong length, const fmpz_t first,
                                 const fmpz_t step)
{
    bw_integers *list = bwi_new(1, sizeof *list + (size_t)length * sizeof(mpq_t));
    list->length = (size_t)length;
    BWI_TEMPORARY(fmpz, denominator);
    BWI_TEMPORARY(fmpq, item);
    fmpz_set(denominator, first);
    for (size_t i = 0; i < list->length; i++) {
        fmpq_set_fmpz_frac(item, items + i, denominator);
        mpq_init(list->items[i]);
        fmpq_get_mpq(list->items[i], item);
        fmpz_mul(denominator, denominator, step);
    }
    return list;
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

enum { PROOF_SIZE = 320 };

struct bw_recurrence {
    bwi_rational_recurrence sequence;
    int64_t offset;
    bw_integers *signature, *initial, *numerator, *denominator;
    char proof[PROOF_SIZE];
};

/* If the integers have the generating function G(x), the terms have G(x / step) / first. */
static void make_lists(bw_recurrence *recurrence)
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
}

static const char SUBSEQUENCE_PROOF[] =
    "this subsequence follows from their recurrence, in lowest terms";

static bw_status reduce_given(bw_recurrence *found, const bw_sequence *sequence,
                              bw_context *context)
{
    (void)snprintf(
        found->proof, PROOF_SIZE, "the terms are defined by a recurrence of order %zu; %s",
        sequence->given->order,
        is_whole(sequence)
            ? "their generating function is in lowest terms, so none is shorter than this"
            : SUBSEQUENCE_PROOF);
    return bwi_rational_from_given(&found->sequence, sequence->given, context);
}

static bw_status find_from_system(bw_recurrence *found, const bw_sequence *sequence,
                                  bw_context *context)
{
    const bwi_table_plan plan = bwi_recurrence_find_plan(&sequence->system, context->threads);
    const uint64_t bound = plan.indexes.count / 2 * plan.indexes.stride;
    if (bound == 0)
        (void)snprintf(found->proof, PROOF_SIZE, "no walk leads from a start to an end%s",
                       sequence->has_weights ? ", or their weights come to 0" : "");
    else
        (void)snprintf(found->proof, PROOF_SIZE,
                       "the transfer matrix bounds the order by %" PRIu64 ", so %" PRIu64
                       " exact terms decide it; %s",
                       bound, 2 * bound,
                       is_whole(sequence) ? "they obey this recurrence, and no shorter one"
                                          : SUBSEQUENCE_PROOF);
    return bwi_rational_find(&found->sequence, plan, context);
}

bw_status bw_recurrence_new(bw_recurrence **recurrence, const bw_sequence *sequence,
                            bw_context *context)
{
    if (!mpz_fits_ulong_p(sequence->every) || !mpz_fits_ulong_p(sequence->first))
        return BWI_FAIL(context, BW_LIMIT, "--every and --first must be below 2^64");
    bw_recurrence *made = bwi_new(1, sizeof *made);
    made->offset = sequence->offset;
    bwi_rational_recurrence_init(&made->sequence);
    bw_status status =
        (sequence->given != NULL ? reduce_given : find_from_system)(made, sequence, context);
    if (status == BW_OK && !is_whole(sequence))
        status =
            bwi_rational_decimate(&made->sequence, &made->sequence, mpz_get_ui(sequence->every),
                                  mpz_get_ui(sequence->first), context);
    if (status != BW_OK) {
        bw_recurrence_free(made);
        return status;
    }
    make_lists(made);
    *recurrence = made;
    return BW_OK;
}

void bw_recurrence_free(bw_recurrence *recurrence)
{
    if (recurrence == NULL)
        return;
    bwi_rational_recurrence_clear(&recurrence->sequence);
    bw_integers_free(recurrence->signature);
    bw_integers_free(recurrence->initial);
    bw_integers_free(recurrence->numerator);
    bw_integers_free(recurrence->denominator);
    bwi_free(recurrence);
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

/* ---- Growth ---- */

struct bw_growth {
    bwi_asymptotics asymptotics;
};

bw_status bw_growth_new(bw_growth **growth, const bw_recurrence *recurrence, uint64_t digits,
                        bw_context *context)
{
    if (digits == 0)
        return BWI_FAIL(context, BW_INVALID, "--precision must be at least 1");
    bw_growth *made = bwi_new(1, sizeof *made);
    const bw_status status = bwi_asymptotics_init(&made->asymptotics, &recurrence->sequence,
                                                  recurrence->offset, digits, context);
    if (status == BW_OK)
        *growth = made;
    else
        bw_growth_free(made);
    return status;
}

void bw_growth_free(bw_growth *growth)
{
    if (growth != NULL)
        bwi_asymptotics_clear(&growth->asymptotics);
    bwi_free(growth);
}

bw_decimal bw_growth_constant(const bw_growth *growth)
{
    return bw_growth_base(growth, growth->asymptotics.fastest);
}

bw_status bw_growth_minimal_polynomial(bw_integers **polynomial, bw_growth *growth,
                                       bw_context *context)
{
    BWI_TEMPORARY(fmpz_poly, minimal);
    BWI_TRY(bwi_asymptotics_minimal_polynomial(minimal, &growth->asymptotics, context));
    *polynomial = integers_new(minimal->coeffs, minimal->length, &ONE, &ONE);
    return BW_OK;
}

size_t bw_growth_modulus(const bw_growth *growth)
{
    return growth->asymptotics.modulus;
}

bw_decimal bw_growth_coefficient(const bw_growth *growth, size_t residue)
{
    const bwi_decimal *coefficient = &growth->asymptotics.terms[residue].coefficient;
    return (bw_decimal){coefficient->text, coefficient->is_exact};
}

size_t bw_growth_power(const bw_growth *growth, size_t residue)
{
    return (size_t)growth->asymptotics.terms[residue].power;
}

bw_decimal bw_growth_base(const bw_growth *growth, size_t residue)
{
    const bwi_decimal *base = &growth->asymptotics.terms[residue].base;
    return (bw_decimal){base->text, base->is_exact};
}
