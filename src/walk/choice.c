#include "walk/choice.h"

#include <math.h>

#include "base/context.h"
#include "base/system.h"
#include "board/impossible.h"
#include "linear/matrix/matrix.h"
#include "linear/system.h"
#include "recurrence/exact/term.h"
#include "walk/growth.h"
#include "walk/rough.h"
#include "walk/tuning.h"

static const bwi_system *system_of(const bwi_subject *subject)
{
    return &subject->entry->model.system;
}

/* An estimate takes passes over the system, so a batch of long walks keeps its slope. */
static double count_bits(const bwi_subject *subject)
{
    bwi_entry *entry = subject->entry;
    const bwi_linear_recurrence *sequence = entry->sequence;
    const double k = bwi_index_estimate(subject->k);
    const bool is_long = k >= BWI_STEADY_GROWTH_MOVES && isfinite(k);
    if (is_long && entry->bits_per_move > 0)
        return k * entry->bits_per_move;
    const double bits = sequence == NULL
                            ? bwi_count_bits(system_of(subject), subject->k)
                            : bwi_recurrence_term_bits(sequence, k, bwi_index_bits(subject->k));
    if (is_long && isinf(bwi_system_slow_bits(system_of(subject), FLINT_BITS)))
        entry->bits_per_move = bits / k;
    return bits;
}

double bwi_subject_digits(const bwi_subject *subject)
{
    return fmax(1, ceil(count_bits(subject) * log10(2)));
}

uint64_t bwi_subject_order(const bwi_subject *subject)
{
    const bwi_linear_recurrence *sequence = subject->entry->sequence;
    return sequence != NULL ? (uint64_t)bwi_recurrence_order(sequence)
                            : system_of(subject)->order_bound;
}

/* A modulus of many words can make the integer recurrence the cheaper way to the residues. The
 * other way begins by factoring the modulus, and so does its cost function. */
static bool reduces_sequence(const bwi_subject *subject, const mpz_t modulus)
{
    if (subject->entry->sequence != NULL || mpz_size(modulus) == 1)
        return subject->entry->sequence != NULL;
    const double seconds =
        bwi_recurrence_find_cost(system_of(subject), (uint32_t)bwi_system_cores()).seconds;
    return seconds < BWI_FACTORING_SECONDS ||
           seconds < bwi_residues_from_system_cost(system_of(subject), modulus).seconds;
}

static bool is_set_up(const bwi_subject *subject, mpz_srcptr modulus)
{
    return subject->entry->sequence != NULL ||
           (modulus != NULL && bwi_entry_residues(subject->entry, modulus) != NULL);
}

bwi_cost bwi_setup_cost(const bwi_subject *subject, mpz_srcptr modulus)
{
    if (is_set_up(subject, modulus))
        return (bwi_cost){0, 0};
    if (modulus == NULL || reduces_sequence(subject, modulus))
        return bwi_recurrence_find_cost(system_of(subject), (uint32_t)bwi_system_cores());
    return bwi_residues_from_system_cost(system_of(subject), modulus);
}

static bwi_cost recurrence_term_cost(const bwi_subject *subject, mpz_srcptr modulus,
                                     uint32_t threads)
{
    const bwi_system *system = system_of(subject);
    const bwi_linear_recurrence *sequence = subject->entry->sequence;
    if (modulus != NULL)
        return bwi_residues_term_cost(bwi_subject_order(subject), system->period, modulus,
                                      subject->k);
    if (sequence != NULL)
        return bwi_exact_term_cost(sequence, subject->k, threads);
    return bwi_unseen_term_cost(system, subject->k, threads);
}

void bwi_consider(bwi_choice *best, bw_algorithm algorithm, bwi_cost cost,
                  const bw_context *context)
{
    if (bwi_is_better(cost, best->cost, context))
        *best = (bwi_choice){algorithm, cost};
}

/* A method's own cost function takes passes over the system, which a batch cannot afford for a
 * method that has no chance. */
static bool has_chance(bw_algorithm algorithm, double least_seconds, const bwi_choice *best,
                       const bw_context *context)
{
    return bwi_may_use(algorithm, context) &&
           (BWI_METHOD_FLOOR_SECONDS + least_seconds < best->cost.seconds ||
            !bwi_affordable(context, best->cost));
}

static void consider_transitions(bwi_choice *best, const bwi_subject *subject, mpz_srcptr modulus,
                                 const bw_context *context)
{
    const bwi_system *system = system_of(subject);
    const uint64_t k = bwi_index_word(subject->k);
    const double step_edges = (double)bwi_system_edges(system) / system->period;
    if (k != BWI_UNLIMITED &&
        has_chance(BW_ALGORITHM_DP, BWI_TABLE_FLOOR_SECONDS * step_edges * (double)k, best,
                   context))
        bwi_consider(best, BW_ALGORITHM_DP,
                     bwi_table_term_cost(system, k, modulus, context->threads), context);
    const double side = bwi_class_size(system, 0);
    const double products =
        side * side *
        fmax(BWI_MATRIX_FLOOR_PRODUCTS, side * (bwi_index_bits(subject->k) - log2(side + 1)));
    if (!subject->k->is_power &&
        has_chance(BW_ALGORITHM_MATRIX, BWI_MATRIX_FLOOR_SECONDS * products, best, context))
        bwi_consider(best, BW_ALGORITHM_MATRIX,
                     bwi_matrix_term_cost(system, subject->k->value, modulus, context->threads),
                     context);
}

/* Finding a recurrence takes two steps for each state, and pricing it some passes of its own. */
static double least_setup_seconds(const bwi_system *system, mpz_srcptr modulus)
{
    const bool is_word = modulus != NULL && mpz_size(modulus) == 1;
    const double steps = 2.0 * system->order_bound / system->period;
    return BWI_SETUP_FLOOR_SECONDS +
           (double)bwi_system_edges(system) *
               (BWI_TABLE_FLOOR_SECONDS * steps + (is_word ? 0 : BWI_PRICING_EDGE_SECONDS));
}

/* What a batch has spent for want of the recurrence counts towards finding it. So the batch pays
 * at most about twice what the better choice would have cost. True if it is worth finding. */
static bool consider_setup(bwi_choice *best, bwi_cost setup, const bwi_subject *subject,
                           mpz_srcptr modulus, const bw_context *context)
{
    const bwi_choice other = *best;
    const double spent = 1e-9 * (double)subject->entry->spent_nanoseconds;
    const bwi_cost term = recurrence_term_cost(subject, modulus, context->threads);
    const bwi_cost owed = {fmax(0, setup.seconds - spent), setup.bytes};
    if (bwi_is_better(bwi_cost_then(owed, term), other.cost, context) ||
        !isfinite(other.cost.seconds))
        *best = (bwi_choice){BW_ALGORITHM_RECURRENCE, bwi_cost_then(setup, term)};
    if (!bwi_affordable(context, setup))
        return false;
    if (!bwi_affordable(context, best->cost))
        return setup.seconds <= BWI_REFUSAL_SECONDS;
    return best->algorithm == BW_ALGORITHM_RECURRENCE ||
           owed.seconds <= BWI_GAMBLE_SHARE * other.cost.seconds;
}

bw_status bwi_choose(bwi_choice *choice, const bwi_subject *subject, mpz_srcptr modulus,
                     double search_seconds, bw_context *context)
{
    const bool recurs = bwi_may_use(BW_ALGORITHM_RECURRENCE, context);
    const bool is_ready = is_set_up(subject, modulus);
    *choice = (bwi_choice){recurs ? BW_ALGORITHM_RECURRENCE : context->algorithm, {INFINITY, 0}};
    if (recurs && is_ready)
        choice->cost = recurrence_term_cost(subject, modulus, context->threads);
    consider_transitions(choice, subject, modulus, context);
    const double spent = 1e-9 * (double)subject->entry->spent_nanoseconds;
    if (is_ready ||
        !has_chance(BW_ALGORITHM_RECURRENCE,
                    least_setup_seconds(system_of(subject), modulus) - spent, choice, context))
        return BW_OK;
    const bwi_choice other = *choice;
    const bwi_cost setup = bwi_setup_cost(subject, modulus);
    if (!consider_setup(choice, setup, subject, modulus, context) || modulus != NULL ||
        setup.seconds > search_seconds)
        return BW_OK;
    const bw_status status =
        bwi_entry_find_sequence(subject->entry, &subject->walks->cache, context);
    *choice = other;
    if (status != BW_OK)
        return status == BW_LIMIT && isfinite(other.cost.seconds) ? BW_OK : status;
    const bwi_cost term = recurrence_term_cost(subject, NULL, context->threads);
    if (!bwi_is_better(other.cost, term, context))
        *choice = (bwi_choice){BW_ALGORITHM_RECURRENCE, term};
    return BW_OK;
}

bw_status bwi_subject_residues(bwi_residues **residues, bwi_residues **owned,
                               const bwi_subject *subject, const mpz_t modulus, bw_context *context)
{
    bwi_entry *entry = subject->entry;
    bwi_end_cache *cache = &subject->walks->cache;
    *owned = NULL;
    *residues = bwi_entry_residues(entry, modulus);
    if (*residues != NULL)
        return BW_OK;
    if (reduces_sequence(subject, modulus)) {
        BWI_TRY(bwi_entry_find_sequence(entry, cache, context));
        BWI_TRY(
            bwi_residues_from_recurrence(residues, entry->sequence, modulus, cache->pool, context));
    } else {
        BWI_TRY(
            bwi_residues_from_system(residues, system_of(subject), modulus, cache->pool, context));
    }
    if (!bwi_entry_keep_residues(entry, cache, *residues, modulus, context))
        *owned = *residues;
    return BW_OK;
}

static bw_status recurrence_term(bwi_number *count, const bwi_subject *subject, mpz_srcptr modulus,
                                 bw_context *context)
{
    if (modulus == NULL) {
        BWI_TRY(bwi_entry_find_sequence(subject->entry, &subject->walks->cache, context));
        return bwi_exact_term(count, subject->entry->sequence, subject->k, context);
    }
    bwi_residues *residues = NULL;
    bwi_residues *owned = NULL;
    BWI_TRY(bwi_subject_residues(&residues, &owned, subject, modulus, context));
    const bw_status status = bwi_residues_term(count->binary, residues, subject->k, context);
    bwi_residues_free(owned);
    return status;
}

bw_status bwi_subject_count(bwi_number *count, double *seconds, const bwi_subject *subject,
                            mpz_srcptr modulus, bw_context *context)
{
    bwi_choice choice;
    BWI_TRY(bwi_choose(&choice, subject, modulus, INFINITY, context));
    if (!bwi_affordable(context, choice.cost)) {
        const bw_plan plan =
            bwi_make_plan(choice.algorithm, choice.cost, bwi_subject_digits(subject));
        BWI_TRY(bwi_admit_plan(&plan, bwi_need_of(modulus), context));
    }
    *seconds = choice.cost.seconds;
    if (choice.algorithm == BW_ALGORITHM_RECURRENCE)
        return recurrence_term(count, subject, modulus, context);
    subject->entry->spent_nanoseconds += bwi_nanoseconds(choice.cost.seconds);
    if (choice.algorithm == BW_ALGORITHM_MATRIX)
        return bwi_matrix_term(count->binary, system_of(subject), subject->k->value, modulus,
                               context);
    return bwi_table_term(count->binary, system_of(subject), bwi_index_word(subject->k), modulus,
                          context);
}
