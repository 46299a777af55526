#include "walk/layers.h"

#include <math.h>

#include <flint/fmpz_vec.h>

#include "base/context.h"
#include "base/memory.h"
#include "board/impossible.h"
#include "linear/system.h"
#include "walk/cache.h"
#include "walk/tuning.h"

static const uint64_t NEVER = UINT64_MAX;

struct bwi_stack {
    bwi_stack *lower;
    bwi_all_ends_system spread;
    uint64_t height;
    fmpz *counts;  /* a vector of the system for each length */
    mpz_t modulus; /* 0 for exact counts */
};

static void free_stack(bwi_stack *stack)
{
    if (stack == NULL)
        return;
    if (stack->counts != NULL)
        _fmpz_vec_clear(stack->counts, (slong)(stack->height * stack->spread.system.states + 1));
    free_stack(stack->lower);
    bwi_all_ends_clear(&stack->spread);
    mpz_clear(stack->modulus);
    bwi_free(stack);
}

void bwi_layers_clear(bwi_layers *layers)
{
    free_stack(layers->stack);
}

/* Ends that raise a note are left to the general route. */
static bool is_served(const bw_question *question, const bw_query *query, const bw_context *context)
{
    return query->has_end && context->algorithm == BW_ALGORITHM_AUTO &&
           bwi_index_word(&query->length) < UINT64_C(1) << (BWI_LAYER_SIZES - 1) &&
           !bwi_question_has(question, BW_FIRST_ARRIVAL) &&
           bwi_rectangle_contains(question->board, query->end_x, query->end_y) &&
           !bwi_question_is_blocked(question, query->end_x, query->end_y);
}

static bool has_modulus(const bwi_stack *stack, mpz_srcptr modulus)
{
    return modulus == NULL ? mpz_sgn(stack->modulus) == 0 : mpz_cmp(stack->modulus, modulus) == 0;
}

bool bwi_layers_look_up(mpz_t count, bwi_layers *layers, const bw_question *question,
                        const bw_query *query, mpz_srcptr modulus, const bw_context *context)
{
    if (!is_served(question, query, context))
        return false;
    const uint64_t k = bwi_index_word(&query->length);
    const bwi_stack *stack = layers->stack;
    if (stack == NULL || k >= stack->height || !has_modulus(stack, modulus))
        return false;
    fmpz_t sum;
    fmpz_init(sum);
    bwi_all_ends_add_count(sum, &stack->spread, stack->counts + k * stack->spread.system.states,
                           (bwi_vector){query->end_x, query->end_y});
    fmpz_get_mpz(count, sum);
    fmpz_clear(sum);
    return true;
}

/* The lower stacks, each at most half of the next, are counted too. */
static bwi_cost fill_cost(const bwi_stack *stack)
{
    const bwi_system *system = &stack->spread.system;
    const double height = (double)stack->height;
    double bits = bwi_system_bits(system, height / 2);
    if (mpz_sgn(stack->modulus) != 0)
        bits = fmin(bits, (double)mpz_sizeinbase(stack->modulus, 2));
    const double words = bits < FLINT_BITS - 2 ? 0 : bits / FLINT_BITS + BWI_INTEGER_OVERHEAD_WORDS;
    return (bwi_cost){height * (double)bwi_system_edges(system) / system->period *
                          (BWI_LAYER_EDGE_SECONDS + words * BWI_LAYER_WORD_SECONDS),
                      2 * height * system->states * (1 + words / system->period) * sizeof(ulong)};
}

static bw_status fill(bwi_stack *stack, bw_context *context)
{
    const bwi_system *system = &stack->spread.system;
    fmpz_t modulus;
    fmpz_init(modulus);
    fmpz_set_mpz(modulus, stack->modulus);
    stack->counts = _fmpz_vec_init((slong)(stack->height * system->states + 1));
    bw_status status = BW_OK;
    for (uint64_t k = 0; k < stack->height && status == BW_OK; k++) {
        fmpz *next = stack->counts + k * system->states;
        const uint64_t live = k % system->period;
        for (uint32_t i = system->class_first[live]; i < system->class_first[live + 1]; i++) {
            if (k == 0)
                fmpz_set_ui(next + i, system->start[i]);
            for (size_t e = system->row_first[i]; k > 0 && e < system->row_first[i + 1]; e++)
                fmpz_add(next + i, next + i, next - system->states + system->sources[e]);
            if (!fmpz_is_zero(modulus))
                fmpz_mod(next + i, next + i, modulus);
        }
        status = bwi_progress(context, "tabulating", (double)k / (double)stack->height);
    }
    fmpz_clear(modulus);
    return status;
}

/* Whether to pay this now. If not, records how much must have been spent before asking again. */
static bool is_due(bwi_layers *layers, int size, bwi_cost cost, const bw_context *context)
{
    if (cost.bytes > bwi_end_cache_budget(context, BWI_LAYERS_BYTES) ||
        !bwi_affordable(context, cost))
        return false;
    if (bwi_nanoseconds(cost.seconds) <= layers->spent_nanoseconds[size])
        return true;
    layers->cost_nanoseconds[size] = bwi_nanoseconds(cost.seconds);
    return false;
}

/* For the one thread that is building, which alone changes the stack. The cost of the counts is
 * known only once the graph has been paid for. */
static bw_status reconsider(bwi_layers *layers, const bwi_board_instance *instance, int size,
                            mpz_srcptr modulus, bw_context *context)
{
    const uint64_t height = UINT64_C(1) << size;
    bwi_stack *lower = layers->stack;
    layers->cost_nanoseconds[size] = NEVER;
    if (instance->starts.count == 0 ||
        (lower != NULL && (lower->height >= height || !has_modulus(lower, modulus))))
        return BW_OK;
    BWI_TRY(bwi_check_reach(instance->question, height, context));
    const bwi_graph_estimate estimate =
        bwi_graph_estimate_of(instance, height - 1, BWI_SEEK_ANYWHERE);
    if (!is_due(layers, size, bwi_graph_cost(estimate.squares, estimate.edges), context))
        return BW_OK;
    bwi_stack *stack = bwi_new(1, sizeof *stack);
    stack->height = height;
    mpz_init(stack->modulus);
    if (modulus != NULL)
        mpz_set(stack->modulus, modulus);
    const bwi_walk_system_options options = {.horizon = height - 1, .merges = true};
    bw_status status = bwi_all_ends_build(&stack->spread, instance, options, context);
    if (status == BW_OK && is_due(layers, size, fill_cost(stack), context))
        status = fill(stack, context);
    if (status == BW_OK && stack->counts != NULL) {
        stack->lower = lower;
        layers->stack = stack;
    } else {
        free_stack(stack);
    }
    return status;
}

bw_status bwi_layers_miss(bwi_layers *layers, const bw_question *question, const bw_query *query,
                          mpz_srcptr modulus, double seconds, bw_context *context)
{
    if (!is_served(question, query, context))
        return BW_OK;
    int size = 0;
    while (bwi_index_word(&query->length) >> size != 0)
        size++;
    /* Only earlier queries count, so that one query alone never pays. */
    const uint64_t spent = atomic_fetch_add(&layers->spent_nanoseconds[size],
                                            bwi_nanoseconds(seconds + BWI_QUERY_SECONDS));
    if (spent <= layers->cost_nanoseconds[size] || atomic_exchange(&layers->is_building, true))
        return BW_OK;
    bwi_board_instance instance;
    bw_status status = bwi_instance_init(&instance, question, NULL, context);
    if (status == BW_OK)
        status = reconsider(layers, &instance, size, modulus, context);
    bwi_instance_clear(&instance);
    layers->is_building = false;
    return status == BW_CANCELLED ? status : BW_OK;
}
