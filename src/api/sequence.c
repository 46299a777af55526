/* The study of a sequence: its handles, and what each gives in the form that users ask for. */
#include "plan/planner.h"
#include "recurrence/exact/term.h"
#include "recurrence/growth/growth.h"

/* ---- A question's system, and which of its terms are studied ---- */

struct bw_sequence {
    bwi_system system;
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
    bwi_system system;
    BWI_TRY(bwi_whole_system(&system, question, context));
    bw_sequence *made = *sequence = bwi_new(1, sizeof *made);
    *made = (bw_sequence){.system = system, .offset = offset};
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
    BWI_SCOPED(bwi_residues_clear) bwi_residues *whole = NULL;
    BWI_SCOPED(bwi_residues_clear) bwi_residues *part = NULL;
    BWI_TRY(bwi_residues_find(&whole, bwi_residues_find_plan(&sequence->system, modulus), NULL,
                              context));
    if (!is_whole(sequence))
        BWI_TRY(bwi_residues_subsequence(&part, whole, sequence->every, sequence->first, context));
    return bwi_residues_period(period, preperiod, exact, part != NULL ? part : whole, context);
}

/* ---- Lists of integers ---- */

struct bw_integers {
    size_t length;
    mpz_t items[];
};

static bw_integers *integers_new(const fmpz *items, slong length)
{
    bw_integers *list = bwi_new(1, sizeof *list + (size_t)length * sizeof(mpz_t));
    list->length = (size_t)length;
    for (size_t i = 0; i < list->length; i++) {
        mpz_init(list->items[i]);
        fmpz_get_mpz(list->items[i], items + i);
    }
    return list;
}

void bw_integers_free(bw_integers *list)
{
    for (size_t i = 0; list != NULL && i < list->length; i++)
        mpz_clear(list->items[i]);
    bwi_free(list);
}

size_t bw_integers_length(const bw_integers *list)
{
    return list->length;
}

mpz_srcptr bw_integers_at(const bw_integers *list, size_t index)
{
    return list->items[index];
}

/* ---- Recurrences ---- */

enum { PROOF_SIZE = 320 };

struct bw_recurrence {
    bwi_linear_recurrence sequence;
    int64_t offset;
    bw_integers *signature, *initial, *numerator, *denominator;
    char proof[PROOF_SIZE];
};

static void make_lists(bw_recurrence *recurrence)
{
    const bwi_linear_recurrence *sequence = &recurrence->sequence;
    const slong order = bwi_recurrence_order(sequence);
    BWI_TEMPORARY(fmpz_poly, numerator);
    BWI_TEMPORARY(fmpz_poly, denominator);
    bwi_recurrence_fraction(numerator, denominator, sequence);
    recurrence->initial = integers_new(sequence->terms, sequence->preperiod + order);
    recurrence->numerator = integers_new(numerator->coeffs, numerator->length);
    recurrence->denominator = integers_new(denominator->coeffs, order + 1);
    fmpz_poly_neg(denominator, denominator);
    recurrence->signature = integers_new(denominator->coeffs + 1, order);
}

/* The indexes are those of the terms that the recurrence was found from. */
static void describe_proof(char proof[PROOF_SIZE], const bw_sequence *sequence,
                           bwi_progression indexes)
{
    const uint64_t bound = indexes.count / 2 * indexes.stride;
    if (bound == 0) {
        (void)snprintf(proof, PROOF_SIZE, "no walk leads from a start to an end");
        return;
    }
    (void)snprintf(proof, PROOF_SIZE,
                   "the transfer matrix bounds the order by %" PRIu64 ", so %" PRIu64
                   " exact terms decide it; %s",
                   bound, 2 * bound,
                   is_whole(sequence)
                       ? "they obey this recurrence, and no shorter one"
                       : "this subsequence follows from their recurrence, in lowest terms");
}

bw_status bw_recurrence_new(bw_recurrence **recurrence, const bw_sequence *sequence,
                            bw_context *context)
{
    if (!mpz_fits_ulong_p(sequence->every) || !mpz_fits_ulong_p(sequence->first))
        return BWI_FAIL(context, BW_LIMIT, "--every and --first must be below 2^64");
    const bwi_table_plan plan = bwi_recurrence_find_plan(&sequence->system, context->threads);
    BWI_LOCAL(bwi_linear_recurrence, found);
    BWI_TRY(bwi_recurrence_find(&found, plan, context));
    if (!is_whole(sequence))
        BWI_TRY(bwi_recurrence_decimate(&found, &found, mpz_get_ui(sequence->every),
                                        mpz_get_ui(sequence->first), context));
    bw_recurrence *made = *recurrence = bwi_duplicate(
        &(bw_recurrence){.sequence = found, .offset = sequence->offset}, 1, sizeof *made);
    bwi_linear_recurrence_init(&found);
    make_lists(made);
    describe_proof(made->proof, sequence, plan.indexes);
    return BW_OK;
}

void bw_recurrence_free(bw_recurrence *recurrence)
{
    if (recurrence == NULL)
        return;
    bwi_linear_recurrence_clear(&recurrence->sequence);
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
    bwi_cost cost = bwi_recurrence_expand_cost(&recurrence->sequence, (double)count);
    cost.bytes *= 2;
    BWI_TRY(bwi_admit(context, cost, "listing the terms"));
    BWI_TRY(bwi_progress(context, "listing the terms", 0));
    BWI_TEMPORARY(bwi_fmpz_vec, values, (slong)count);
    bwi_recurrence_expand(values->at, &recurrence->sequence, values->length);
    *terms = integers_new(values->at, values->length);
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
        order = mpz_cmpabs(a->items[i], b->items[i]);
        if (order == 0)
            order = mpz_cmp(a->items[i], b->items[i]);
    }
    return order;
}

bw_status bw_factors_new(bw_factors **factors, const bw_recurrence *recurrence, bw_context *context)
{
    const bwi_linear_recurrence *sequence = &recurrence->sequence;
    BWI_TEMPORARY(fmpz_poly_factor, found);
    BWI_TRY(bwi_polynomial_factors(found, sequence->polynomial, sequence->cycle, context));
    bw_factors *made = bwi_new(1, sizeof *made + (size_t)found->num * sizeof(factor));
    made->count = (size_t)found->num;
    for (size_t i = 0; i < made->count; i++) {
        fmpz_poly_struct *p = found->p + i;
        fmpz_poly_reverse(p, p, p->length);
        made->items[i] = (factor){integers_new(p->coeffs, p->length), (size_t)found->exp[i]};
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
    const bw_status status = bwi_asymptotics_init(
        &made->asymptotics, &(bwi_rational_recurrence){recurrence->sequence, {1}, {1}, false},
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
    *polynomial = integers_new(minimal->coeffs, minimal->length);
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
