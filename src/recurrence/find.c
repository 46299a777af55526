/* From a system to its sequence, by way of exact terms from the table. */
#include "recurrence/recurrence.h"

#include <flint/fmpz_vec.h>

#include "base/context.h"
#include "linear/table/table.h"
#include "recurrence/cycle.h"
#include "recurrence/shortest.h"
#include "recurrence/tuning.h"

/* The terms off the progression are 0. Those on it obey a recurrence of order count / 2. */
typedef bwi_progression sampling;

/* A bound on the degree of the minimal polynomial of B = A^p on class 0, for the period p.
 * A is similar to A times a p-th root of unity, so its minimal polynomial is x^s g(x^p), and that
 * of B divides y^ceil(s / p) g(y). Also B = XY, where YX acts on any class we like, and
 * B^(j + 1) = X (YX)^j Y. */
static uint64_t bound_on_one_class(const bwi_system *system)
{
    uint64_t bound = ((uint64_t)system->order_bound + system->period - 1) / system->period;
    for (uint32_t c = 0; c < system->period; c++) {
        const uint64_t size = system->class_first[c + 1] - system->class_first[c];
        bound = FLINT_MIN(bound, size + (c != 0));
    }
    return bound;
}

static bool has_end(const bwi_system *system, uint32_t class)
{
    for (uint32_t i = system->class_first[class]; i < system->class_first[class + 1]; i++)
        if (system->end[i] != 0)
            return true;
    return false;
}

static sampling choose_sampling(const bwi_system *system)
{
    uint32_t live_count = 0;
    uint32_t live = 0;
    for (uint32_t c = 0; system->states > 0 && c < system->period; c++)
        if (has_end(system, c)) {
            live_count++;
            live = c;
        }
    if (live_count == 0)
        return (sampling){0, 1, 0};
    const uint64_t bound = bound_on_one_class(system);
    if (live_count == 1)
        return (sampling){live, system->period, 2 * bound};
    return (sampling){0, 1, 2 * FLINT_MIN(bound * system->period, system->order_bound)};
}

uint64_t bwi_recurrence_find_bound(const bwi_system *system)
{
    const sampling indexes = choose_sampling(system);
    return indexes.count / 2 * indexes.stride;
}

static bwi_cost cost_of(const bwi_system *system, sampling indexes, uint32_t threads)
{
    if (indexes.count == 0)
        return (bwi_cost){0, 0};
    const double count = (double)indexes.count;
    const double bits = bwi_system_bits(system, count * (double)indexes.stride);
    const bwi_cost table = bwi_table_stream_cost(system, indexes, NULL, threads);
    const bwi_cost search = bwi_shortest_annihilator_cost(count / 2, bits, threads);
    /* The terms average half the last one's size, and the first half of them is copied twice. */
    const double held = count * (0.75 * bits / 8 + 64) + 16 * count * (double)indexes.stride;
    return (bwi_cost){table.seconds + search.seconds, held + fmax(table.bytes, search.bytes)};
}

bwi_cost bwi_recurrence_find_cost(const bwi_system *system, uint32_t threads)
{
    return cost_of(system, choose_sampling(system), threads);
}

static bw_status take_term(void *data, const mpz_t term)
{
    fmpz **next = data;
    fmpz_set_mpz((*next)++, term);
    return BW_OK;
}

/* If U(y) / V(y) is in lowest terms then so is x^first U(x^p) / V(x^p): no factor is spare. */
static void spread_out(bwi_linear_recurrence *sequence, fmpz_poly_t annihilator, fmpz *sampled,
                       sampling indexes)
{
    const slong stride = (slong)indexes.stride;
    const slong order = fmpz_poly_degree(annihilator);
    fmpz *terms = _fmpz_vec_init(stride * order + 1);
    for (slong i = 0; i < order; i++)
        fmpz_swap(terms + (slong)indexes.first + stride * i, sampled + i);
    fmpz_poly_inflate(annihilator, annihilator, indexes.stride);
    bwi_recurrence_set_shortest(sequence, annihilator, 0, terms);
    _fmpz_vec_clear(terms, stride * order + 1);
}

/* No eigenvalue is larger than the longest row, R, so no coefficient is past (1 + R^p)^order. */
static double most_coefficient_bits(const bwi_system *system, sampling indexes)
{
    const double row_bits = log2((double)bwi_system_longest_row(system) + 1);
    return (double)indexes.count / 2 * (1 + (double)indexes.stride * row_bits);
}

bw_status bwi_recurrence_find(bwi_linear_recurrence *sequence, const bwi_system *system,
                              bw_context *context)
{
    const sampling indexes = choose_sampling(system);
    if (indexes.count == 0) {
        bwi_recurrence_clear(sequence);
        bwi_recurrence_init(sequence);
        return BW_OK;
    }
    BWI_TRY(
        bwi_admit(context, cost_of(system, indexes, context->threads), "finding the recurrence"));
    const slong count = (slong)indexes.count;
    fmpz *sampled = _fmpz_vec_init(count);
    fmpz *next = sampled;
    fmpz_poly_t annihilator;
    fmpz_poly_init(annihilator);
    bw_status status = bwi_table_stream(take_term, &next, system, indexes, NULL, context);
    if (status == BW_OK)
        status = bwi_shortest_annihilator(annihilator, sampled, count / 2,
                                          most_coefficient_bits(system, indexes), context);
    if (status == BW_OK) {
        spread_out(sequence, annihilator, sampled, indexes);
        sequence->cycle = bwi_system_cycle(system);
    }
    fmpz_poly_clear(annihilator);
    _fmpz_vec_clear(sampled, count);
    return status;
}
