/* A given recurrence, term after term, by its coefficients that are not 0. It wins where those are
 * few and the order is long, unless k is far past it. */
#include "arith/ring/ring.h"
#include "plan/methods/rows.h"

static const char PHASE[] = "stepping the recurrence";

/* Residues are made in a window, which slides back after at least so many. */
enum { LEAST_WINDOW_TERMS = 1024 };

typedef struct {
    const bwi_given_recurrence *given;
    bwi_progression wanted;
    double step_seconds;
    size_t count;      /* of coefficients that are not 0 */
    uint32_t places[]; /* of the terms that they multiply, among the last `order` */
} steps_plan;

static const fmpq *coefficient_at(const steps_plan *steps, size_t i)
{
    return steps->given->signature + steps->given->order - 1 - steps->places[i];
}

static bool can_hold(const fmpq *values, size_t count, mpz_srcptr modulus)
{
    if (modulus != NULL)
        return bwi_are_invertible(values, count, modulus);
    while (count > 0 && fmpz_is_one(fmpq_denref(values + count - 1)))
        count--;
    return count == 0;
}

static steps_plan *new_steps(bwi_plan *plan, const bwi_given_recurrence *given)
{
    const bwi_goal *goal = plan->goal;
    steps_plan *steps = bwi_plan_data(plan, sizeof *steps + given->order * sizeof *steps->places);
    steps->given = given;
    steps->wanted = (bwi_progression){bwi_index_word(&plan->query->query->length), 1, 1};
    if (goal->kind == BWI_PROGRESSION)
        steps->wanted = (bwi_progression){bwi_index_word(&goal->first->length),
                                          bwi_index_word(&goal->stride->length), goal->terms};
    for (uint32_t place = 0; place < given->order; place++)
        if (!fmpq_is_zero(given->signature + given->order - 1 - place))
            steps->places[steps->count++] = place;
    return steps;
}

/* Each step's cost gives the time of one, and the memory of all. */
static bwi_cost residue_step_cost(const steps_plan *steps, const mpz_t modulus)
{
    const double held =
        2 * (double)(steps->given->count + steps->given->order) + LEAST_WINDOW_TERMS;
    return (bwi_cost){bwi_ring_times_seconds(modulus) +
                          (double)steps->count *
                              (BWI_RATE(operation) + bwi_ring_dot_seconds(modulus)),
                      held * bwi_ring_element_bytes(modulus)};
}

/* The terms gain at most r bits a step, where the sum of |c| 2^(-r lag) is 1. */
static double bits_per_step(const steps_plan *steps)
{
    enum { HALVINGS = 32 };
    BWI_FREED double *bits = bwi_new(steps->count + 1, sizeof *bits);
    double low = 0, high = 0;
    for (size_t i = 0; i < steps->count; i++) {
        slong exponent = 0;
        const double mantissa = fmpz_get_d_2exp(&exponent, fmpq_numref(coefficient_at(steps, i)));
        bits[i] = log2(fabs(mantissa)) + (double)exponent;
        high = fmax(high, bits[i] + 1);
    }
    for (int halving = 0; halving < HALVINGS; halving++) {
        const double rate = (low + high) / 2;
        double sum = 0;
        for (size_t i = 0; i < steps->count && sum <= 1; i++)
            sum += exp2(bits[i] - rate * (double)(steps->given->order - steps->places[i]));
        *(sum > 1 ? &low : &high) = rate;
    }
    return high;
}

static bwi_cost integer_step_cost(const steps_plan *steps, double made)
{
    const double count = (double)steps->given->count;
    double first_bits = 0;
    for (size_t n = 0; n < steps->given->count; n++)
        first_bits = fmax(first_bits, (double)fmpz_bits(fmpq_numref(steps->given->initial + n)));
    const double gained = made * bits_per_step(steps);
    bwi_cost cost = {0, count * (first_bits / 8 + sizeof(fmpz)) +
                            (fmin(count, made) + 2) * (gained / 8 + BWI_HEAP_BLOCK_BYTES)};
    for (size_t i = 0; i < steps->count; i++)
        cost.seconds += bwi_gmp_seconds((double)fmpz_bits(fmpq_numref(coefficient_at(steps, i))),
                                        first_bits + gained / 2);
    return cost;
}

static bw_status plan_steps(bwi_plan *plan)
{
    enum { STEP_OPERATIONS = 12 };
    const bwi_given_recurrence *given = plan->query->shared->question->given;
    const bwi_goal *goal = plan->goal;
    if (given == NULL || given->order == 0) {
        plan->obstacle = "it is for a given recurrence with constant coefficients";
        return BW_OK;
    }
    if (bwi_index_word(&plan->query->query->length) == BWI_UNLIMITED)
        return BW_OK;
    const double order = (double)given->order, call = BWI_RATE(integer_call);
    const double reading = BWI_QUICK_SECONDS / 4 + (order + (double)given->count) * call;
    if (bwi_plan_defers(plan, reading))
        return BW_OK;
    if (!can_hold(given->signature, given->order, goal->modulus) ||
        !can_hold(given->initial, given->count, goal->modulus)) {
        plan->obstacle = "it takes fractions only as residues";
        return BW_OK;
    }
    steps_plan *steps = new_steps(plan, given);
    bwi_progression judged = steps->wanted;
    judged.count = goal->kind == BWI_PROGRESSION ? goal->judged_terms : 1;
    const double made = fmax(0, (double)bwi_last_index(judged) + 1 - (double)given->count);
    const double least_each = goal->modulus != NULL ? BWI_RATE(operation) : call;
    if (bwi_plan_defers(plan, reading + made * (double)steps->count * least_each))
        return BW_OK;
    const bwi_cost each = goal->modulus != NULL ? residue_step_cost(steps, goal->modulus)
                                                : integer_step_cost(steps, made);
    steps->step_seconds = STEP_OPERATIONS * BWI_RATE(operation) + each.seconds;
    plan->cost = (bwi_cost){reading + made * steps->step_seconds, each.bytes};
    return BW_OK;
}

static bw_status give(const bwi_plan *plan, bwi_destination result, const mpz_t term)
{
    if (plan->goal->kind == BWI_PROGRESSION)
        return result.take_term(result.data, term);
    mpz_set(result.count->binary, term);
    return BW_OK;
}

/* Term n is at the place n modulo the length of `last`, which is that of the initial terms. */
static bw_status step_integers(const bwi_plan *plan, bwi_destination result, bwi_job *job)
{
    const steps_plan *steps = plan->data;
    const size_t length = FLINT_MAX(steps->given->count, 1), order = steps->given->order;
    BWI_TEMPORARY(bwi_fmpz_vec, last, (slong)length);
    BWI_TEMPORARY(fmpz, sum);
    BWI_TEMPORARY(mpz, term);
    for (size_t n = 0; n < length; n++)
        fmpz_set(last->at + n, fmpq_numref(steps->given->initial + n));
    for (uint64_t i = 0, n = length; i < steps->wanted.count; i++) {
        const uint64_t index = steps->wanted.first + i * steps->wanted.stride;
        for (; n <= index; n++) {
            const size_t oldest = (n - order) % length;
            fmpz_zero(sum);
            for (size_t j = 0; j < steps->count; j++) {
                const size_t place = oldest + steps->places[j];
                fmpz_addmul(sum, fmpq_numref(coefficient_at(steps, j)),
                            last->at + (place < length ? place : place - length));
            }
            fmpz_swap(sum, last->at + n % length);
            BWI_TRY(bwi_job_advance(job, steps->step_seconds,
                                    (double)n / (double)bwi_last_index(steps->wanted)));
        }
        fmpz_get_mpz(term, last->at + index % length);
        BWI_TRY(give(plan, result, term));
    }
    return BW_OK;
}

static bw_status step_residues(const bwi_plan *plan, bwi_destination result, bwi_job *job)
{
    const steps_plan *steps = plan->data;
    const size_t order = steps->given->order, row_first[] = {0, steps->count};
    BWI_LOCAL(bwi_ring, ring, plan->goal->modulus);
    BWI_FREED ulong *signature = bwi_ring_fractions(steps->given->signature, order, &ring);
    BWI_FREED ulong *factors = bwi_ring_vector(steps->count, &ring);
    for (size_t j = 0; j < steps->count; j++)
        bwi_ring_copy(factors + j * ring.width,
                      signature + (order - 1 - steps->places[j]) * ring.width, 1, &ring);
    size_t held = steps->given->count;
    const size_t room = held + order + LEAST_WINDOW_TERMS;
    BWI_FREED ulong *window = bwi_resize(bwi_ring_fractions(steps->given->initial, held, &ring),
                                         room, ring.width * sizeof(ulong));
    for (uint64_t i = 0, n = held; i < steps->wanted.count; i++) {
        const uint64_t index = steps->wanted.first + i * steps->wanted.stride;
        for (; n <= index; n++, held++) {
            if (held == room) {
                bwi_ring_copy(window, window + (held - order) * ring.width, order, &ring);
                held = order;
            }
            bwi_ring_row_sums(window + held * ring.width, 1, row_first, steps->places, factors,
                              window + (held - order) * ring.width, 0, &ring);
            BWI_TRY(bwi_job_advance(job, steps->step_seconds,
                                    (double)n / (double)bwi_last_index(steps->wanted)));
        }
        const ulong *term = window + (held - (n - index)) * ring.width;
        BWI_TRY(give(plan, result, BWI_RING_VIEW(term, &ring)));
    }
    return BW_OK;
}

static bw_status run_steps(const bwi_plan *plan, bwi_destination result)
{
    bwi_job job = bwi_job_of(plan->context, PHASE);
    return (plan->goal->modulus == NULL ? step_integers : step_residues)(plan, result, &job);
}

const bwi_method BWI_GIVEN_STEPS = {.name = "given-steps",
                                    .phrase = "the given recurrence, term after term",
                                    .algorithm = BW_ALGORITHM_DP,
                                    .goals = BWI_COUNT | BWI_PROGRESSION,
                                    .group = BWI_GROUP_GIVEN_STEPS,
                                    .plan = plan_steps,
                                    .run = run_steps};
